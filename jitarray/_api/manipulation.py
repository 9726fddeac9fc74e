"""Manipulation functions. Those that only rearrange axes give views, which write through."""

import math
from collections.abc import Sequence

from .. import _layout
from .._array import Array
from .._lazy import record
from .._lazy.graph import View
from .._routines import join
from .._routines import shape as shapes
from .._routines.host import view_of, views_of


def _pieces(name: str, arrays: Sequence[Array]) -> list[View]:
    pieces = views_of(name, *arrays)
    if not pieces:
        raise ValueError(f"{name}: needs at least one array")
    return pieces


def broadcast_arrays(*arrays: Array) -> tuple[Array, ...]:
    """Views of the arrays in their common shape. A stretched view is read-only."""
    name = "broadcast_arrays"
    views = views_of(name, *arrays)
    shape = _layout.broadcast_shapes(name, *(view.shape for view in views))
    return tuple(Array(x if x.shape == shape else shapes.broadcast(name, x, shape)) for x in views)


def broadcast_shapes(*shapes: Sequence[int]) -> tuple[int, ...]:
    """The shape that arrays of these shapes broadcast to."""
    name = "broadcast_shapes"
    return _layout.broadcast_shapes(name, *(_layout.checked_shape(name, shape) for shape in shapes))


def broadcast_to(x: Array, /, shape: Sequence[int]) -> Array:
    """A read-only view stretched to `shape`."""
    name = "broadcast_to"
    return Array(shapes.broadcast(name, view_of(name, x), _layout.checked_shape(name, shape)))


def concat(arrays: Sequence[Array], /, *, axis: int | None = 0) -> Array:
    """The arrays joined along an axis; with None, flattened first."""
    pieces = _pieces("concat", arrays)
    if axis is None:
        pieces, axis = [shapes.flatten(piece) for piece in pieces], 0
    return Array(
        join.concat("concat", pieces, _layout.checked_axis("concat", axis, pieces[0].ndim))
    )


def expand_dims(x: Array, /, axis: int | Sequence[int] = 0) -> Array:
    """A view with new axes of size 1, at these places of the result."""
    name = "expand_dims"
    view, axes = view_of(name, x), _layout.integers(name, axis)
    result = shapes.expand(view, _layout.checked_axes(name, axes, view.ndim + len(axes)))
    _layout.checked_shape(name, result.shape)
    return Array(result)


def flip(x: Array, /, *, axis: int | Sequence[int] | None = None) -> Array:
    """A view with the elements in reverse order along some axes; by default, all."""
    view = view_of("flip", x)
    axes = _layout.checked_axes("flip", axis, view.ndim)
    return Array(view)[
        (*(slice(None, None, -1 if k in axes else 1) for k in range(view.ndim)), ...)
    ]


def moveaxis(x: Array, source: int | Sequence[int], destination: int | Sequence[int], /) -> Array:
    """A view with some axes at new places."""
    view = view_of("moveaxis", x)
    old, new = (_layout.checked_axes("moveaxis", axes, view.ndim) for axes in (source, destination))
    if len(old) != len(new):
        raise ValueError(f"moveaxis: {source} and {destination} differ in length")
    return Array(shapes.move_axes(view, old, new))


def permute_dims(x: Array, /, axes: Sequence[int]) -> Array:
    """A view with the axes in a new order."""
    view = view_of("permute_dims", x)
    order = _layout.checked_axes("permute_dims", axes, view.ndim)
    if len(order) != view.ndim:
        raise ValueError(f"permute_dims: axes {axes} don't match shape {view.shape}")
    return Array(shapes.permute(view, order))


def repeat(x: Array, repeats: int | Array, /, *, axis: int | None = None) -> Array:
    """Each element repeated along an axis; without an axis, in the flattened array."""
    view = view_of("repeat", x)
    if axis is None:
        view, axis = shapes.flatten(view), 0
    return Array(join.repeat(view, repeats, _layout.checked_axis("repeat", axis, view.ndim)))


def reshape(x: Array, /, shape: int | Sequence[int], *, copy: bool | None = None) -> Array:
    """The elements in a new shape, of which one size may be -1. A view, if the strides allow."""
    view, sizes = view_of("reshape", x), _layout.integers("reshape", shape)
    if sizes.count(-1) == 1 and (known := -math.prod(sizes)) > 0:
        sizes = _layout.with_item(sizes, sizes.index(-1), view.size // known)
    if math.prod(sizes) != view.size or -1 in sizes:
        raise ValueError(f"reshape: shape {view.shape} can't become {shape}")
    sizes = _layout.checked_shape("reshape", sizes)
    if copy is False and shapes.try_reshape(view, sizes) is None:
        raise ValueError(
            f"reshape: this view of shape {view.shape} can't become {shape} without a copy"
        )
    return Array(shapes.reshape(record.copy(view) if copy else view, sizes))


def roll(
    x: Array, /, shift: int | Sequence[int], *, axis: int | Sequence[int] | None = None
) -> Array:
    """The elements shifted along some axes, wrapping around; without an axis, in C order."""
    view, shifts = view_of("roll", x), _layout.integers("roll", shift)
    if axis is None:
        return Array(shapes.reshape(join.roll(shapes.flatten(view), {0: sum(shifts)}), view.shape))
    axes = [_layout.checked_axis("roll", k, view.ndim) for k in _layout.integers("roll", axis)]
    (count,) = _layout.broadcast_shapes("roll", (len(shifts),), (len(axes),))
    totals = dict.fromkeys(axes, 0)
    for k in range(count):
        totals[axes[k % len(axes)]] += shifts[k % len(shifts)]
    return Array(join.roll(view, totals))


def squeeze(x: Array, /, axis: int | Sequence[int] | None = None) -> Array:
    """A view without some axes of size 1; by default, all of them."""
    view = view_of("squeeze", x)
    single = [k for k, size in enumerate(view.shape) if size == 1]
    axes = single if axis is None else _layout.checked_axes("squeeze", axis, view.ndim)
    if not set(axes) <= set(single):
        raise ValueError(f"squeeze: axis {axis} of shape {view.shape} doesn't have size 1")
    return Array(shapes.permute(view, [k for k in range(view.ndim) if k not in axes]))


def stack(arrays: Sequence[Array], /, *, axis: int = 0) -> Array:
    """Arrays of one shape, joined along a new axis."""
    pieces = _pieces("stack", arrays)
    return Array(
        join.stack("stack", pieces, _layout.checked_axis("stack", axis, pieces[0].ndim + 1))
    )


def tile(x: Array, repetitions: Sequence[int], /) -> Array:
    """The whole array repeated along each axis."""
    view, counts = view_of("tile", x), _layout.checked_shape("tile", repetitions)
    view = shapes.expand(view, range(len(counts) - view.ndim))
    return Array(
        join.repeat_evenly("tile", view, (1,) * (view.ndim - len(counts)) + counts, whole=True)
    )


def unstack(x: Array, /, *, axis: int = 0) -> tuple[Array, ...]:
    """A view for each index along an axis."""
    view = view_of("unstack", x)
    axis = _layout.checked_axis("unstack", axis, view.ndim)
    return tuple(Array(shapes.pick(view, axis, index)) for index in range(view.shape[axis]))
