"""Views that rearrange axes."""

import math
from collections.abc import Collection, Sequence

from .. import _layout
from .._layout import Shape
from .._lazy.graph import View
from .._lazy.record import copy


def try_reshape(view: View, shape: Shape) -> View | None:
    """A view in a shape of the same size, if the strides allow one."""
    if 0 in shape or _layout.is_contiguous(view.shape, view.strides):
        return view.restride(shape, _layout.contiguous_strides(shape))
    strides = _layout.reshaped_strides(view.shape, view.strides, shape)
    return None if strides is None else view.restride(shape, strides)


def reshape(view: View, shape: Shape) -> View:
    """The elements in a shape of the same size: a view if possible, else a copy."""
    if shape == view.shape:
        return view
    return try_reshape(view, shape) or reshape(copy(view), shape)


def flatten(view: View) -> View:
    """The elements along one axis."""
    return reshape(view, (view.size,))


def permute(view: View, axes: Sequence[int]) -> View:
    """The view whose axes are these axes of `view`. Any left out must have size 1."""
    shape, strides = view.shape, view.strides
    return view.restride(tuple([shape[k] for k in axes]), tuple([strides[k] for k in axes]))


def move_axes(view: View, sources: Sequence[int], destinations: Sequence[int]) -> View:
    """A view with some axes at new places, and the rest in their old order."""
    order = [axis for axis in range(view.ndim) if axis not in sources]
    for destination, source in sorted(zip(destinations, sources)):
        order.insert(destination, source)
    return permute(view, order)


def transpose_matrices(name: str, view: View) -> View:
    """A view with the last two axes swapped."""
    if view.ndim < 2:
        raise ValueError(f"{name}: needs at least 2 dimensions, got shape {view.shape}")
    shape, strides = view.shape, view.strides
    return view.restride(shape[:-2] + shape[:-3:-1], strides[:-2] + strides[:-3:-1])


def expand(view: View, axes: Collection[int]) -> View:
    """A view with axes of size 1 at these places of the result."""
    shape, strides = list(view.shape), list(view.strides)
    for axis in sorted(axes):
        shape.insert(axis, 1)
        strides.insert(axis, 0)
    return view.restride(tuple(shape), tuple(strides))


def narrow(view: View, axis: int, start: int, stop: int) -> View:
    """A view of a range of one axis, which lies within its bounds."""
    shape = _layout.with_item(view.shape, axis, stop - start)
    return view.restride(shape, view.strides, start * view.strides[axis])


def pick(view: View, axis: int, index: int) -> View:
    """A view at one index of an axis, without that axis."""
    others = [k for k in range(view.ndim) if k != axis]
    return permute(narrow(view, axis, index, index + 1), others)


def broadcast(name: str, view: View, shape: Shape) -> View:
    """A read-only view stretched to `shape`."""
    if not _layout.can_broadcast(view.shape, shape):
        raise ValueError(f"{name}: shape {view.shape} could not be broadcast to {shape}")
    strides = _layout.broadcast_strides(view.shape, view.strides, shape)
    return view.restride(shape, strides, writable=False)


def around(shape: Shape, axis: int) -> tuple[int, int, int]:
    """The number of elements before, along and after an axis."""
    return math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :])
