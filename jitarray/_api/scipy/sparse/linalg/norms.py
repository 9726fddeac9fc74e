"""Norms of sparse arrays."""

import math
import operator
from typing import Any

from ..... import _layout
from ....._array import Array
from ....linalg.norms import vector_norm
from ....linalg.spectral import svdvals
from ...host import replaces
from ..base import is_sparse
from ..classes import csr_array
from .spectra import svds


def _of_vectors(x: Any, axis: int, ord: Any) -> Array:
    if isinstance(ord, str):
        raise ValueError(f"norm: a vector's ord must be a number, not {ord!r}")
    if ord == 0:
        return x.count_nonzero(axis=axis)
    sizes, ord = abs(x), 2 if ord is None else ord
    if not math.isinf(ord):
        return sizes.power(ord).sum(axis=axis) ** (1 / ord)
    extremes = sizes.max(axis=axis) if ord > 0 else sizes.min(axis=axis)
    return extremes.toarray() if is_sparse(extremes) else extremes


@replaces("scipy.sparse.linalg")
def norm(x: Any, ord: Any = None, axis: Any = None) -> Array:
    """A norm of a sparse matrix, or of its rows or columns."""
    if not is_sparse(x):
        raise TypeError(f"norm: needs a sparse array, got a {type(x).__name__}")
    x = csr_array(x, copy=True)
    x.sum_duplicates()
    if axis is None and ord in (None, "fro", "f"):
        return vector_norm(x.data)
    given = axis if axis is None or isinstance(axis, tuple) else operator.index(axis)
    axes = _layout.checked_axes("norm", given, x.ndim)
    if x.dtype.kind != "c" and ord != 2:
        x = x.astype("float64" if x.device.has_float64 else "float32")
    if len(axes) == 1:
        return _of_vectors(x * 1.0, axes[0], ord)
    if ord == -2:
        raise NotImplementedError("norm: finds no least singular value; see svds")
    if not axes or ord not in (None, "fro", "f", 2, 1, -1, math.inf, -math.inf):
        raise ValueError(f"norm: has no {ord=} over the axes {axes}")
    if ord == 2:
        return (svds(x * 1.0, 1, rng=0)[1] if min(x.shape) > 1 else svdvals(x.toarray() * 1.0))[0]
    if ord in (None, "fro", "f"):
        return vector_norm(x.data)
    sums = abs(x).sum(axis=axes[math.isinf(ord)])
    return sums.max() if ord > 0 else sums.min()
