"""Changing an array's shape and the order of its axes. These give views, which write through."""

import math
import operator
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from .. import _layout
from .._array import Array
from .._engine import record
from .._engine.nodes import View
from .._layout import Shape
from .._routines import shape as shapes
from .._scalar import same_kind
from .arguments import (
    ArrayLike,
    Axes,
    Order,
    array_of,
    arrays_of,
    axis_order,
    order_letter,
    reduced_axes,
    view_of,
    views_of,
)
from .registry import mirrors

__all__ = [
    "atleast_1d", "atleast_2d", "atleast_3d", "broadcast_arrays", "broadcast_shapes",
    "broadcast_to", "expand_dims", "flip", "fliplr", "flipud", "matrix_transpose", "moveaxis",
    "permute_dims", "ravel", "reshape", "roll", "rollaxis", "rot90", "squeeze", "swapaxes",
    "transpose",
]  # fmt: skip


def new_sizes(name: str, x: View, shape: Any) -> Shape:
    """A shape for the elements of `x`, in which one negative size stands for what is left."""
    sizes = _layout.integers(name, shape)
    unknown = [k for k, size in enumerate(sizes) if size < 0]
    if len(unknown) == 1 and (known := math.prod(sizes) // sizes[unknown[0]]):
        sizes, unknown = _layout.with_item(sizes, unknown[0], x.size // known), []
    if math.prod(sizes) != x.size or unknown:
        raise ValueError(f"{name}: shape {x.shape} can't become {shape}")
    return _layout.checked_shape(name, sizes)


def _reversed(x: View) -> View:
    return x.permute(range(x.ndim)[::-1])


@mirrors(np.reshape)
def reshape(
    a: ArrayLike, /, shape: int | Sequence[int], order: Order = "C", *, copy: bool | None = None
) -> Array:
    """The elements in a new shape, of which one size may be -1. A view, if the strides allow."""
    x = view_of("reshape", a)
    sizes, letter = new_sizes("reshape", x, shape), order_letter("reshape", order, "C", "CFA")
    fortran = letter == "F" or (letter == "A" and axis_order("A", x.ndim, x) is not None)
    view, wanted = (_reversed(x), sizes[::-1]) if fortran else (x, sizes)
    if copy is False and shapes.try_reshape(view, wanted) is None:
        raise ValueError(
            f"reshape: this view of shape {x.shape} can't become {shape} without a copy"
        )
    view = shapes.reshape(record.copy(view) if copy else view, wanted)
    return same_kind(a, _reversed(view) if fortran else view)


@mirrors(np.ravel)
def ravel(a: ArrayLike, order: Order = "C") -> Array:
    """The elements along one axis. A view, if they lie in that order with no gaps."""
    x = view_of("ravel", a)
    axes = axis_order(order_letter("ravel", order, "C"), x.ndim, x)
    return Array(shapes.flatten(shapes.laid_out(x if axes is None else x.permute(axes), None)))


@mirrors(np.transpose)
def transpose(a: ArrayLike, axes: Sequence[int] | None = None) -> Array:
    """A view with the axes in a new order; by default, reversed."""
    x = view_of("transpose", a)
    order = range(x.ndim)[::-1] if axes is None else _layout.checked_axes("transpose", axes, x.ndim)
    if len(order) != x.ndim:
        raise ValueError(f"transpose: axes {axes} don't match shape {x.shape}")
    return same_kind(a, x.permute(order))


permute_dims = transpose


@mirrors(np.matrix_transpose, np.linalg.matrix_transpose)
def matrix_transpose(x: ArrayLike, /) -> Array:
    """A view with the last two axes swapped."""
    return Array(shapes.transpose_matrices("matrix_transpose", view_of("matrix_transpose", x)))


@mirrors(np.moveaxis)
def moveaxis(a: ArrayLike, source: int | Sequence[int], destination: int | Sequence[int]) -> Array:
    """A view with some axes at new places."""
    view = view_of("moveaxis", a)
    old, new = (_layout.checked_axes("moveaxis", axes, view.ndim) for axes in (source, destination))
    if len(old) != len(new):
        raise ValueError(f"moveaxis: {source} and {destination} differ in length")
    return Array(shapes.move_axes(view, old, new))


@mirrors(np.rollaxis)
def rollaxis(a: ArrayLike, axis: int, start: int = 0) -> Array:
    """A view with one axis moved to just before the axis `start`."""
    x = view_of("rollaxis", a)
    axis = _layout.checked_axis("rollaxis", axis, x.ndim)
    start = x.ndim if start == x.ndim else _layout.checked_axis("rollaxis", start, x.ndim)
    return Array(shapes.move_axes(x, [axis], [start - (axis < start)]))


@mirrors(np.swapaxes)
def swapaxes(a: ArrayLike, axis1: int, axis2: int) -> Array:
    """A view with two axes swapped."""
    view = view_of("swapaxes", a)
    first, second = (_layout.checked_axis("swapaxes", k, view.ndim) for k in (axis1, axis2))
    order = list(range(view.ndim))
    order[first], order[second] = second, first
    return Array(view.permute(order))


@mirrors(np.expand_dims)
def expand_dims(a: ArrayLike, axis: int | Sequence[int] = 0) -> Array:
    """A view with new axes of size 1, at these places of the result."""
    name = "expand_dims"
    view, axes = view_of(name, a), _layout.integers(name, axis)
    result = shapes.expand(view, _layout.checked_axes(name, axes, view.ndim + len(axes)))
    _layout.checked_shape(name, result.shape)
    return Array(result)


@mirrors(np.squeeze)
def squeeze(a: ArrayLike, axis: Axes = None) -> Array:
    """A view without some axes of size 1; by default, all of them."""
    view = view_of("squeeze", a)
    single = [k for k, size in enumerate(view.shape) if size == 1]
    axes = single if axis is None else reduced_axes("squeeze", view, axis)
    if not set(axes) <= set(single):
        raise ValueError(f"squeeze: axis {axis} of shape {view.shape} doesn't have size 1")
    return same_kind(a, view.permute([k for k in range(view.ndim) if k not in axes]))


# The axes that each way of raising an array's rank adds to one of 0, 1 and 2 dimensions.
VECTORS, ROWS, COLUMNS = [(0,)], [(0, 1), (0,)], [(0, 1), (1,)]
LAYERS = [(0, 1, 2), (0, 2), (2,)]


def raised(name: str, new_axes: list[Any], arrays: Sequence[ArrayLike]) -> list[Array]:
    """The arrays with the axes that one of those tables adds."""
    pieces = arrays_of(name, *arrays)
    return [expand_dims(x, new_axes[x.ndim]) if x.ndim < len(new_axes) else x for x in pieces]


def _at_least(name: str, new_axes: list[Any], arrays: Sequence[ArrayLike]) -> Any:
    results = raised(name, new_axes, arrays)
    return results[0] if len(results) == 1 else tuple(results)


@mirrors(np.atleast_1d)
def atleast_1d(*arys: ArrayLike) -> Any:
    """Each array with at least one axis. Several give a tuple."""
    return _at_least("atleast_1d", VECTORS, arys)


@mirrors(np.atleast_2d)
def atleast_2d(*arys: ArrayLike) -> Any:
    """Each array with at least two axes; a vector becomes a row. Several give a tuple."""
    return _at_least("atleast_2d", ROWS, arys)


@mirrors(np.atleast_3d)
def atleast_3d(*arys: ArrayLike) -> Any:
    """Each array with at least three axes; a matrix becomes a layer. Several give a tuple."""
    return _at_least("atleast_3d", LAYERS, arys)


@mirrors(np.broadcast_arrays)
def broadcast_arrays(*args: ArrayLike, subok: bool = False) -> tuple[Array, ...]:
    """Views of the arrays in their common shape. A stretched view is read-only."""
    name = "broadcast_arrays"
    views = views_of(name, *args)
    shape = _layout.broadcast_shapes(name, *(view.shape for view in views))
    # An ndarray was copied, so a write to its result would not reach it.
    return tuple(
        Array(
            x
            if x.shape == shape and not isinstance(given, np.ndarray)
            else shapes.broadcast(name, x, shape)
        )
        for given, x in zip(args, views)
    )


def broadcast_shapes(*args: int | Sequence[int]) -> tuple[int, ...]:
    """The shape that arrays of these shapes broadcast to."""
    name = "broadcast_shapes"
    return _layout.broadcast_shapes(name, *(_layout.checked_shape(name, shape) for shape in args))


@mirrors(np.broadcast_to)
def broadcast_to(array: ArrayLike, shape: int | Sequence[int], subok: bool = False) -> Array:
    """A read-only view stretched to `shape`."""
    name = "broadcast_to"
    return Array(shapes.broadcast(name, view_of(name, array), _layout.checked_shape(name, shape)))


@mirrors(np.flip)
def flip(m: ArrayLike, axis: Axes = None) -> Array:
    """A view with the elements in reverse order along some axes; by default, all."""
    x = array_of("flip", m)
    axes = _layout.checked_axes("flip", axis, x.ndim)
    return x[tuple([slice(None, None, -1 if k in axes else 1) for k in range(x.ndim)])]


@mirrors(np.flipud)
def flipud(m: ArrayLike) -> Array:
    """A view with the rows in reverse order."""
    return flip(m, 0)


@mirrors(np.fliplr)
def fliplr(m: ArrayLike) -> Array:
    """A view with the columns in reverse order."""
    return flip(m, 1)


@mirrors(np.rot90)
def rot90(m: ArrayLike, k: int = 1, axes: Sequence[int] = (0, 1)) -> Array:
    """A view turned by `k` quarter turns, from the first of two axes towards the second."""
    x = array_of("rot90", m)
    if len(axes) != 2:
        raise ValueError(f"rot90: needs two axes, got {axes}")
    first, second = _layout.checked_axes("rot90", axes, x.ndim)
    # Programs pass an angle divided by 90.
    turns = (int(k) if isinstance(k, Real) and k % 1 == 0 else operator.index(k)) % 4
    flipped = flip(x, [(), (second,), (first, second), (first,)][turns])
    return swapaxes(flipped, first, second) if turns % 2 else flipped


@mirrors(np.roll)
def roll(a: ArrayLike, shift: int | Sequence[int], axis: Axes = None) -> Array:
    """The elements shifted along some axes, wrapping around; without an axis, in C order."""
    view, shifts = view_of("roll", a), _layout.integers("roll", shift)
    if axis is None:
        return Array(shapes.reshape(record.roll(shapes.flatten(view), [sum(shifts)]), view.shape))
    axes = [_layout.checked_axis("roll", k, view.ndim) for k in _layout.integers("roll", axis)]
    (count,) = _layout.broadcast_shapes("roll", (len(shifts),), (len(axes),))
    order, totals = shapes.order_of(view), [0] * view.ndim
    for k in range(count):
        totals[axes[k % len(axes)]] += shifts[k % len(shifts)]
    if order is None:
        return Array(record.roll(view, totals))
    rolled = record.roll(view.permute(order), [totals[axis] for axis in order])
    return Array(shapes.unpermute(rolled, order))
