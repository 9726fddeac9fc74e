"""Cosine transforms, distances, pivots and Krylov methods."""

from jitarray._routines.linalg import krylov

SHRUNK = [(krylov, "_CHUNKS", {False: (256, 2), True: (256, 2)})]
# SciPy's distances are float64, as are ours where the device has it.
TOUR = {
    "cosine planes": "s.fft.dctn(r(3, 34)), s.fft.idctn(r(3, 34))",
    "cosine lines": "x = r(18, 20); s.fft.dctn(x), s.fft.idstn(x)",
    "distances": "x = r(19, 3); d = s.spatial.distance; "
    "m.astype(d.cdist(x, r(70, 3)), m.float32), m.astype(d.pdist(x), m.float32)",
    "nearest centre": "s.cluster.vq.vq(r(70, 3), r(9, 3))",
    "pivots": "s.linalg.lu_solve(s.linalg.lu_factor(p(9)), r(9))",
    "krylov": "it = s.sparse.linalg; b = r(300); "
    "a = it.LinearOperator((300, 300), lambda v: 3 * v + v[::-1], dtype='f4'); "
    "it.cg(a, b)[0], it.gmres(a, b, restart=2)[0]",
}
