"""Utility functions."""

from collections.abc import Sequence

from .. import _layout
from .._array import Array
from .._lazy.record import copy
from .._routines import join, reduce
from .._routines.elementwise import neighbours
from .._routines.host import view_of, views_of
from .._routines.shape import broadcast


def all(x: Array, /, *, axis: int | Sequence[int] | None = None, keepdims: bool = False) -> Array:
    """Whether every element is true."""
    return Array(reduce.truth("all", view_of("all", x), axis, keepdims))


def any(x: Array, /, *, axis: int | Sequence[int] | None = None, keepdims: bool = False) -> Array:
    """Whether some element is true."""
    return Array(reduce.truth("any", view_of("any", x), axis, keepdims))


def diff(
    x: Array,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: Array | None = None,
    append: Array | None = None,
) -> Array:
    """The `n`-th differences along an axis, after adding `prepend` and `append` at its ends."""
    if n < 0:
        raise ValueError(f"diff: n must not be negative, got {n}")
    view = view_of("diff", x)
    axis = _layout.checked_axis("diff", axis, view.ndim)
    pieces = views_of("diff", *(piece for piece in (prepend, view, append) if piece is not None))
    if n and len(pieces) > 1:
        edge = _layout.with_item(view.shape, axis, 1)
        pieces = [piece if piece.ndim else broadcast("diff", piece, edge) for piece in pieces]
        view = join.concat("diff", pieces, axis)
    for _ in range(min(n, view.shape[axis])):
        view = neighbours("not_equal" if view.dtype.kind == "b" else "subtract", view, axis)
    return Array(view if n and view.size else copy(view))
