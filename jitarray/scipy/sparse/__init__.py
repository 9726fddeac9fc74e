"""Sparse arrays and matrices. The DIA, LIL, DOK and BSR classes are SciPy's own, on the host."""

from ..._api.scipy.host import missing_names as _missing_names
from ..._api.scipy.sparse.blocks import block_array, block_diag, bmat, hstack, vstack
from ..._api.scipy.sparse.classes import (
    coo_array,
    coo_matrix,
    csc_array,
    csc_matrix,
    csr_array,
    csr_matrix,
    issparse,
    isspmatrix,
    isspmatrix_coo,
    isspmatrix_csc,
    isspmatrix_csr,
    sparray,
    spmatrix,
)
from ..._api.scipy.sparse.construction import (
    diags,
    diags_array,
    eye,
    eye_array,
    find,
    identity,
    kron,
    kronsum,
    spdiags,
    tril,
    triu,
)
from ..._api.scipy.sparse.random import rand, random, random_array

__all__ = [
    "block_array", "block_diag", "bmat", "coo_array", "coo_matrix", "csc_array", "csc_matrix",
    "csr_array", "csr_matrix", "diags", "diags_array", "eye", "eye_array", "find", "hstack",
    "identity", "issparse", "isspmatrix", "isspmatrix_coo", "isspmatrix_csc", "isspmatrix_csr",
    "kron", "kronsum", "rand", "random", "random_array", "sparray", "spdiags", "spmatrix", "tril",
    "triu", "vstack",
]  # fmt: skip
__getattr__ = _missing_names(
    "scipy.sparse",
    "get_index_dtype isspmatrix_bsr isspmatrix_dia isspmatrix_dok isspmatrix_lil",
)
