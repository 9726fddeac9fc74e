"""NumPy's linalg, which includes the standard's extension of that name."""

from numpy.linalg import LinAlgError

from ._api.left_out import missing_names
from ._api.linalg.basic import cross, diagonal, matmul, multi_dot, outer, trace, vecdot
from ._api.linalg.eig import eig, eigvals
from ._api.linalg.least_squares import lstsq
from ._api.linalg.norms import cond, matrix_norm, norm, vector_norm
from ._api.linalg.qr import qr
from ._api.linalg.solvers import (
    cholesky,
    det,
    inv,
    matrix_power,
    slogdet,
    solve,
    tensorinv,
    tensorsolve,
)
from ._api.linalg.spectral import eigh, eigvalsh, matrix_rank, pinv, svd, svdvals
from ._api.linear_algebra import tensordot
from ._api.manipulation import matrix_transpose

__all__ = [
    "LinAlgError",
    "cholesky",
    "cond",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "lstsq",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "multi_dot",
    "norm",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "tensorinv",
    "tensorsolve",
    "trace",
    "vecdot",
    "vector_norm",
]
__getattr__ = missing_names("numpy.linalg")
