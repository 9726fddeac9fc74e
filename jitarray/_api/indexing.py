"""Indexing functions."""

from .. import _layout
from .._array import Array
from .._dtypes import INT64
from .._routines import gather, indexing
from .._routines.elementwise import cast
from .._routines.host import views_of
from .._routines.shape import flatten


def take(x: Array, indices: Array, /, *, axis: int | None = None) -> Array:
    """The elements at `indices` along an axis; without an axis, of the flattened array."""
    view, places = views_of("take", x, indices)
    if axis is None:
        view, axis = flatten(view), 0
    axis = _layout.checked_axis("take", axis, view.ndim)
    # An empty list has no dtype of its own.
    places = places if places.size else cast(places, INT64)
    places = gather.checked_indices("take", places, view.shape[axis], axis)
    return Array(indexing.take(view, places, axis))


def take_along_axis(x: Array, indices: Array, /, *, axis: int = -1) -> Array:
    """For each position along the other axes, the elements at its own `indices`."""
    name = "take_along_axis"
    view, places = views_of(name, x, indices)
    if view.ndim != places.ndim:
        raise ValueError(f"{name}: shapes {view.shape} and {places.shape} differ in rank")
    axis = _layout.checked_axis(name, axis, view.ndim)
    places = gather.checked_indices(name, places, view.shape[axis], axis)
    return Array(gather.take_along(view, places, axis))
