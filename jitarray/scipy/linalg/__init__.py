"""Factorisations, solvers and the matrix exponential."""

from ..._api.scipy.host import missing_names as _missing_names
from ..._api.scipy.linalg.basic import det, inv, norm, solve
from ..._api.scipy.linalg.exponential import expm
from ..._api.scipy.linalg.factors import (
    cho_factor,
    cho_solve,
    cholesky,
    lu,
    lu_factor,
    lu_solve,
    solve_triangular,
)
from ..._api.scipy.linalg.orthogonal import qr
from ..._api.scipy.linalg.spectral import diagsvd, eigh, eigvalsh, lstsq, pinv, pinvh, svd, svdvals

__all__ = [
    "cho_factor",
    "cho_solve",
    "cholesky",
    "det",
    "diagsvd",
    "eigh",
    "eigvalsh",
    "expm",
    "inv",
    "lstsq",
    "lu",
    "lu_factor",
    "lu_solve",
    "norm",
    "pinv",
    "pinvh",
    "qr",
    "solve",
    "solve_triangular",
    "svd",
    "svdvals",
]
__getattr__ = _missing_names("scipy.linalg", "find_best_blas_type get_blas_funcs get_lapack_funcs")
