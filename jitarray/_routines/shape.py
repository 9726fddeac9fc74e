"""Views that rearrange axes."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

from .. import _layout
from .._dtypes import DType
from .._engine.nodes import View
from .._engine.record import copy, copy_node, node_of
from .._layout import Shape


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
    """`View.permute`, as a function."""
    return view.permute(axes)


def unpermute(result: View, order: Sequence[int]) -> View:
    """A new array that was computed with its axes in `order`, with each back in its place."""
    axes = _layout.inverse(order)
    if result.whole and result.shape == result.storage.node.shape:
        result.storage.axes = axes
    return permute(result, axes)


def order_of(*views: View) -> tuple[int, ...] | None:
    """The order of axes, slowest first, of a result that lies in memory like these. None is C."""
    layouts = {(view.shape, view.strides): None for view in views}
    return _layout.memory_order(*layouts) if layouts else None


def laid_out(view: View, order: Sequence[int] | None) -> View:
    """`view` if its elements lie with no gaps and its axes in this order; else such a copy."""
    moved = view if order is None else permute(view, order)
    if _layout.is_contiguous(moved.shape, moved.strides):
        return view
    return copy(view) if order is None else unpermute(copy(moved), order)


def in_order(order: Sequence[int] | None, compute: Callable[..., View], *operands: Any) -> View:
    """An elementwise `compute` of views and scalars, whose result has its axes in this order."""
    if order is None:
        return compute(*operands)
    # Or the error would show the shapes permuted.
    _layout.broadcast_shapes("operands", *[x.shape for x in operands if type(x) is View])
    moved = (
        permute(expand(x, range(len(order) - x.ndim)), order) if type(x) is View and x.ndim else x
        for x in operands
    )
    return unpermute(compute(*moved), order)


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
    return view.restride(shape, strides, 0, writable=False)


def stretched(view: View, shape: Shape, dtype: DType | None = None) -> View:
    """A new array with a view's elements, which must broadcast to `shape`. It fuses."""
    device = view.device
    with device.lock:
        dtype = view.dtype if dtype is None else dtype
        return View(device, copy_node(device, node_of(view), dtype, shape))


def around(shape: Shape, axis: int) -> tuple[int, int, int]:
    """The number of elements before, along and after an axis."""
    return math.prod(shape[:axis]), shape[axis], math.prod(shape[axis + 1 :])
