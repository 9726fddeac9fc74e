"""Linear operators, and iterative methods for them."""

from ..._api.scipy.host import missing_names as _missing_names
from ..._api.scipy.sparse.linalg.direct import factorized, spilu, splu  # noqa: F401
from ..._api.scipy.sparse.linalg.gmres import gmres
from ..._api.scipy.sparse.linalg.gradients import bicgstab, cg
from ..._api.scipy.sparse.linalg.least_squares import lsqr
from ..._api.scipy.sparse.linalg.matrices import aslinearoperator
from ..._api.scipy.sparse.linalg.minres import minres
from ..._api.scipy.sparse.linalg.norms import norm
from ..._api.scipy.sparse.linalg.operators import LinearOperator
from ..._api.scipy.sparse.linalg.spectra import eigsh, svds

__all__ = [
    "LinearOperator",
    "aslinearoperator",
    "bicgstab",
    "cg",
    "eigsh",
    "gmres",
    "lsqr",
    "minres",
    "norm",
    "svds",
]
__getattr__ = _missing_names("scipy.sparse.linalg")
