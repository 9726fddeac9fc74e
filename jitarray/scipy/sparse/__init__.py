"""Sparse arrays and matrices. DIA, LIL, DOK and BSR derive from SciPy's classes, on the host."""

from typing import Any as _Any

from ..._api.scipy.host import missing_names as _missing_names
from ..._api.scipy.sparse import host_formats as _host_formats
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
    matrix_transpose,
    spdiags,
    tril,
    triu,
)
from ..._api.scipy.sparse.random import rand, random, random_array

__all__ = [
    "block_array", "block_diag", "bmat", "coo_array", "coo_matrix", "csc_array", "csc_matrix",
    "csr_array", "csr_matrix", "diags", "diags_array", "eye", "eye_array", "find", "hstack",
    "identity", "issparse", "isspmatrix", "isspmatrix_coo", "isspmatrix_csc", "isspmatrix_csr",
    "kron", "kronsum", "matrix_transpose", "rand", "random", "random_array", "sparray", "spdiags",
    "spmatrix", "tril", "triu", "vstack",
]  # fmt: skip
_theirs = _missing_names(
    "scipy.sparse",
    "get_index_dtype isspmatrix_bsr isspmatrix_dia isspmatrix_dok isspmatrix_lil",
)


def __getattr__(name: str) -> _Any:
    return _host_formats.host_class(name) if name in _host_formats.NAMES else _theirs(name)
