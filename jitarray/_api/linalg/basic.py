"""The functions of linalg that need no factorisation."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from ... import _layout
from ..._array import Array
from ..._dtypes import FLOAT16
from ..._routines.elementwise import cast
from ..._routines.linalg import norms
from ..._scalar import wrap
from .. import linear_algebra, matrices
from ..arguments import ArrayLike, view_of, views_of
from ..registry import mirrors


@mirrors(np.linalg.cross)
def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The cross product of the vectors along an axis of size 3. The other axes broadcast."""
    return linear_algebra.cross(x1, x2, axis=axis)


@mirrors(np.linalg.diagonal)
def diagonal(x: ArrayLike, /, *, offset: int = 0) -> Array:
    """A read-only view of a diagonal of each matrix. A positive `offset` lies above."""
    return matrices.diagonal(x, offset, -2, -1)


@mirrors(np.linalg.outer)
def outer(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The matrix of products of each element of one vector with each of another."""
    a, b = views_of("outer", x1, x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer: needs two vectors, got shapes {a.shape} and {b.shape}")
    return linear_algebra.outer(a, b)


@mirrors(np.linalg.trace)
def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of one diagonal of each matrix, in the dtype that `sum` would give."""
    return matrices.trace(x, offset, -2, -1, dtype)


@mirrors(np.linalg.matmul)
def matmul(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The matrix product. Leading axes broadcast."""
    return linear_algebra.matmul(x1, x2)


@mirrors(np.linalg.vecdot)
def vecdot(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The dot product along an axis, with `x1` conjugated."""
    return linear_algebra.vecdot(x1, x2, axis=axis)


@mirrors(np.linalg.vector_norm)
def vector_norm(
    x: Array,
    /,
    *,
    axis: int | Sequence[int] | None = None,
    keepdims: bool = False,
    ord: float = 2,
) -> Array:
    """The norm of any real order over some axes. It overflows only if the result itself does."""
    view = view_of("vector_norm", x)
    axes = _layout.checked_axes("vector_norm", axis, view.ndim)
    if ord is not None and not hasattr(ord, "__float__"):
        raise ValueError(f"vector_norm: ord must be a real number, not {ord!r}")
    norm = norms.vector_norm(view, axes, keepdims, 2 if ord is None else float(ord))
    return wrap(cast(norm, FLOAT16) if view.dtype is FLOAT16 else norm)
