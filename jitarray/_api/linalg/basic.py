"""The functions of linalg that need no factorisation."""

import operator
from collections.abc import Sequence

from numpy.typing import DTypeLike

from ... import _layout
from ..._array import Array
from ..._dtypes import FLOAT16
from ..._lazy.graph import View
from ..._lazy.record import copy
from ..._routines import join
from ..._routines.elementwise import apply, cast, common_dtype
from ..._routines.host import view_of, views_of
from ..._routines.linalg import norms
from ..._routines.shape import expand, pick
from ..statistical import sum as total


def cross(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The cross product of the vectors along an axis of size 3. The other axes broadcast."""
    views = views_of("cross", x1, x2)
    axes = [_layout.checked_axis("cross", axis, x.ndim) for x in views]
    shapes = f"shapes {views[0].shape} and {views[1].shape}"
    if any(x.shape[k] != 3 for x, k in zip(views, axes)):
        raise ValueError(f"cross: {shapes} must both have size 3 along {axis=}")
    if common_dtype(views[0].device, views).kind == "b":
        raise TypeError("cross: not defined for bool and bool")
    a, b = ([pick(x, k, index) for index in range(3)] for x, k in zip(views, axes))
    try:
        others = _layout.broadcast_shapes("cross", a[0].shape, b[0].shape)
    except ValueError:
        raise ValueError(f"cross: {shapes} could not be broadcast together") from None
    components = [
        apply("subtract", apply("multiply", a[i], b[j]), apply("multiply", a[j], b[i]))
        for i, j in ((1, 2), (2, 0), (0, 1))
    ]
    return Array(join.stack("cross", components, operator.index(axis) % (len(others) + 1)))


def diagonal_view(name: str, x: Array, offset: int) -> View:
    """A view of one diagonal of each matrix."""
    view, offset = view_of(name, x), operator.index(offset)
    if view.ndim < 2:
        raise ValueError(f"{name}: needs at least 2 dimensions, got shape {view.shape}")
    (rows, columns), (down, across) = view.shape[-2:], view.strides[-2:]
    row, column = max(0, -offset), max(0, offset)
    length = max(0, min(rows - row, columns - column))
    shift = row * down + column * across if length else 0
    return view.restride((*view.shape[:-2], length), (*view.strides[:-2], down + across), shift)


def diagonal(x: Array, /, *, offset: int = 0) -> Array:
    """A copy of one diagonal of each matrix. A positive `offset` lies above the main one."""
    return Array(copy(diagonal_view("diagonal", x, offset)))


def outer(x1: Array, x2: Array, /) -> Array:
    """The matrix of products of each element of one vector with each of another."""
    a, b = views_of("outer", x1, x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer: needs two vectors, got shapes {a.shape} and {b.shape}")
    return Array(apply("multiply", expand(a, [1]), b))


def trace(x: Array, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of one diagonal of each matrix, in the dtype that `sum` would give."""
    view = diagonal_view("trace", x, offset)
    dtype = None if dtype is None else view.device.checked_dtype("trace", dtype)
    return total(Array(view), axis=-1, dtype=dtype)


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
    return Array(cast(norm, FLOAT16) if view.dtype is FLOAT16 else norm)
