"""The linalg extension of the standard."""

from numpy.linalg import LinAlgError

from ._api.left_out import missing_names
from ._api.linalg.basic import cross, diagonal, matmul, outer, trace, vecdot, vector_norm
from ._api.linalg.eig import eig, eigvals
from ._api.linalg.qr import qr
from ._api.linalg.solvers import cholesky, det, inv, matrix_power, slogdet, solve
from ._api.linalg.spectral import eigh, eigvalsh, matrix_norm, matrix_rank, pinv, svd, svdvals
from ._api.linear_algebra import tensordot
from ._api.manipulation import matrix_transpose

__all__ = [
    "LinAlgError",
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "inv",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "matrix_transpose",
    "outer",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svdvals",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]
__getattr__ = missing_names("numpy.linalg")
