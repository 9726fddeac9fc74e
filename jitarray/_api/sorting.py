"""Sorting functions. Every sort is stable, and puts NaN last in either direction."""

from .. import _layout
from .._array import Array
from .._routines import sort as sorts
from .._routines.host import view_of
from .._routines.shape import flatten


def _sorted(name: str, x: Array, axis: int | None, descending: bool) -> Array:
    view = view_of(name, x)
    if axis is None:
        view, axis = flatten(view), 0
    axis = _layout.checked_axis(name, axis, view.ndim)
    return Array(sorts.sort(view, axis, bool(descending), with_places=name == "argsort")[-1])


def argsort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """The indices that sort `x` along an axis."""
    return _sorted("argsort", x, axis, descending)


def sort(x: Array, /, *, axis: int = -1, descending: bool = False, stable: bool = True) -> Array:
    """A copy sorted along an axis."""
    return _sorted("sort", x, axis, descending)
