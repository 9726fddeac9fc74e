"""Searching functions."""

from collections.abc import Sequence
from typing import Literal

from .._array import Array
from .._dtypes import BOOL, INT64, Scalar
from .._routines import elementwise, gather, reduce, sort
from .._routines.elementwise import cast
from .._routines.host import view_of
from .indexing import take


def argmax(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The index of the first NaN, else of the first greatest element."""
    return Array(reduce.extreme("argmax", view_of("argmax", x), axis, keepdims))


def argmin(x: Array, /, *, axis: int | None = None, keepdims: bool = False) -> Array:
    """The index of the first NaN, else of the first least element."""
    return Array(reduce.extreme("argmin", view_of("argmin", x), axis, keepdims))


def count_nonzero(
    x: Array, /, *, axis: int | Sequence[int] | None = None, keepdims: bool = False
) -> Array:
    """The number of elements that aren't zero."""
    return Array(reduce.fold("sum", cast(view_of("count_nonzero", x), BOOL), INT64, axis, keepdims))


def nonzero(x: Array, /) -> tuple[Array, ...]:
    """For each axis, the indices of the elements that aren't zero."""
    view = view_of("nonzero", x)
    if not view.ndim:
        raise ValueError("nonzero: a 0-d array has no indices")
    return tuple(map(Array, gather.nonzero(view)))


def searchsorted(
    x1: Array,
    x2: Array | float,
    /,
    *,
    side: Literal["left", "right"] = "left",
    sorter: Array | None = None,
) -> Array:
    """Where each element of `x2` would go in the sorted vector `x1`."""
    name = "searchsorted"
    if side not in ("left", "right"):
        raise ValueError(f"{name}: side must be 'left' or 'right', not {side!r}")
    ordered = view_of(name, x1)
    if ordered.ndim != 1:
        raise ValueError(f"{name}: x1 must be a vector, not of shape {ordered.shape}")
    if sorter is not None:
        permuted = take(Array(ordered), sorter)._view
        if permuted.shape != ordered.shape:
            raise ValueError(
                f"{name}: a sorter of shape {permuted.shape} doesn't fit {ordered.shape}"
            )
        ordered = permuted
    ordered, queries = elementwise.comparable(name, ordered, x2)
    dtype = elementwise.common_dtype(ordered.device, (ordered, queries))
    return Array(sort.search(cast(ordered, dtype), cast(queries, dtype), side == "right"))


def where(condition: Array, x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """`x1` where `condition` holds, else `x2`."""
    return Array(elementwise.where(condition, x1, x2))
