"""Searching functions."""

from typing import Any, Literal

import numpy as np

from .._array import Array
from .._dtypes import BOOL, INT64
from .._engine.nodes import View
from .._routines import elementwise, gather, join, shape, sort
from .._routines.elementwise import cast
from .._scalar import wrap
from . import reductions
from .arguments import ArrayLike, Axes, Out, array_of, operands_of, view_of
from .indexing import take
from .registry import mirrors

__all__ = [
    "argmax", "argmin", "argwhere", "count_nonzero", "flatnonzero", "nonzero", "searchsorted",
    "where",
]  # fmt: skip

_ABSENT: Any = np._NoValue


@mirrors(np.argmax)
def argmax(
    a: ArrayLike, axis: int | None = None, out: Out = None, *, keepdims: bool = False
) -> Array:
    """The index of the first NaN, else of the first greatest element."""
    return reductions.place("argmax", a, axis, out, keepdims)


@mirrors(np.argmin)
def argmin(
    a: ArrayLike, axis: int | None = None, out: Out = None, *, keepdims: bool = False
) -> Array:
    """The index of the first NaN, else of the first least element."""
    return reductions.place("argmin", a, axis, out, keepdims)


@mirrors(np.count_nonzero)
def count_nonzero(a: ArrayLike, axis: Axes = None, *, keepdims: bool = False) -> Array:
    """The number of elements that aren't zero."""
    tests = array_of("count_nonzero", a).astype(BOOL, copy=False)
    return reductions.fold("count_nonzero", tests, axis, INT64, None, keepdims)


@mirrors(np.nonzero)
def nonzero(a: ArrayLike) -> tuple[Array, ...]:
    """For each axis, the indices of the elements that aren't zero."""
    view = view_of("nonzero", a)
    if not view.ndim:
        raise ValueError("nonzero: a 0-d array has no indices")
    return tuple(map(Array, gather.nonzero(view)))


@mirrors(np.flatnonzero)
def flatnonzero(a: ArrayLike) -> Array:
    """The places in C order of the elements that aren't zero."""
    return Array(gather.Selection(cast(view_of("flatnonzero", a), BOOL)).places())


@mirrors(np.argwhere)
def argwhere(a: ArrayLike) -> Array:
    """A row of indices for each element that isn't zero."""
    x = view_of("argwhere", a)
    rows = Array(join.stack("argwhere", gather.nonzero(x if x.ndim else shape.flatten(x)), 0)).T
    return rows if x.ndim else rows[:, :0]


@mirrors(np.searchsorted)
def searchsorted(
    a: ArrayLike, v: ArrayLike, side: Literal["left", "right"] = "left", sorter: ArrayLike = None
) -> Array:
    """Where each element of `v` would go in the sorted vector `a`."""
    name = "searchsorted"
    if side not in ("left", "right"):
        raise ValueError(f"{name}: side must be 'left' or 'right', not {side!r}")
    ordered, queries = operands_of(name, a, v)
    ordered = view_of(name, ordered)
    if ordered.ndim != 1:
        raise ValueError(f"{name}: needs a sorted vector, not shape {ordered.shape}")
    if sorter is not None:
        permuted = take(Array(ordered), sorter)._view
        if permuted.shape != ordered.shape:
            raise ValueError(
                f"{name}: a sorter of shape {permuted.shape} doesn't fit {ordered.shape}"
            )
        ordered = permuted
    ordered, queries = elementwise.comparable(name, ordered, queries)
    dtype = elementwise.common_dtype(ordered.device, (ordered, queries))
    return wrap(sort.search(cast(ordered, dtype), cast(queries, dtype), side == "right"))


@mirrors(np.where)
def where(condition: ArrayLike, x: ArrayLike = _ABSENT, y: ArrayLike = _ABSENT, /) -> Any:
    """`x` where `condition` holds, else `y`. Without the two, `nonzero` of the condition."""
    if x is _ABSENT:
        return nonzero(condition)
    if y is _ABSENT:
        raise ValueError("where: give both x and y, or neither")
    operands = operands_of("where", condition, x, y)
    views = [each for each in operands if isinstance(each, View)]
    order = None if all(view.whole for view in views) else shape.order_of(*views)
    return Array(shape.in_order(order, elementwise.where, *operands))
