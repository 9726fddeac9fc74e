"""Writing and adding at indices: the counterparts of `take` and `take_along_axis`."""

import math
import operator
from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import INT64
from .._engine.nodes import View
from .._layout import Shape
from .._routines import gather, host, reduce
from .._routines.bounds import checked_indices
from .._routines.elementwise import cast, operands_of
from .._routines.indexing import put_flat
from .._routines.ranges import iota
from .._routines.scatter_add import add_along, count_uses
from .._routines.shape import broadcast, expand, flatten, permute, reshape
from .arguments import ArrayLike, values_for, views_of, writing
from .registry import mirrors

__all__ = ["bincount", "index_add", "put_along_axis", "scatter_add"]

_KINDS = {"b": 0, "i": 1, "u": 1, "f": 2, "c": 3}


def _operands(name: str, x: Any, indices: Any, values: Any) -> tuple[View, View, View]:
    """The views for a sum. `values` takes the dtype of `x`, unless it is of a higher kind."""
    device = host.device_of(name, (x, indices, values))
    view, places = (host.view_of(name, each, device) for each in (x, indices))
    _, (_, addends) = operands_of(name, (view, values))
    dtype = addends.dtype if isinstance(addends, View) else np.dtype(type(addends))
    # An empty list has no dtype of its own.
    is_empty = isinstance(addends, View) and not addends.size
    if _KINDS[dtype.kind] > _KINDS[view.dtype.kind] and not is_empty:
        raise TypeError(f"{name}: can't add {dtype} values to an array of {view.dtype}")
    if not isinstance(addends, View):
        addends = host.constant(name, device, addends, view.dtype)
    return view, places if places.size else cast(places, INT64), cast(addends, view.dtype)


def _shape_along(name: str, x: View, indices: View, axis: int) -> Shape:
    """The shape of what `take_along_axis` would give."""
    if x.ndim != indices.ndim:
        raise ValueError(f"{name}: shapes {x.shape} and {indices.shape} differ in rank")
    try:
        return _layout.broadcast_shapes(name, _layout.with_item(x.shape, axis, 1), indices.shape)
    except ValueError:
        raise IndexError(
            f"{name}: indices of shape {indices.shape} don't fit {x.shape} along axis {axis}"
        ) from None


def index_add(x: Array, indices: Array, values: Array | complex, axis: int = 0) -> Array:
    """A copy of `x` with `values` added at `indices` along an axis. Repeated indices add up.

    `values` broadcasts to the shape of `take(x, indices, axis=axis)`.
    """
    name = "index_add"
    view, places, addends = _operands(name, x, indices, values)
    axis = _layout.checked_axis(name, axis, view.ndim)
    addends = broadcast(name, addends, view.shape[:axis] + places.shape + view.shape[axis + 1 :])
    addends = reshape(addends, _layout.with_item(view.shape, axis, places.size))
    places = expand(flatten(places), [k for k in range(view.ndim) if k != axis])
    return Array(add_along(name, view, places, addends, axis))


def scatter_add(x: Array, indices: Array, values: Array | complex, axis: int = -1) -> Array:
    """A copy of `x` with `values` added where `take_along_axis(x, indices, axis=axis)` reads.

    Repeated indices add up. `values` broadcasts to the shape of that result.
    """
    name = "scatter_add"
    view, places, addends = _operands(name, x, indices, values)
    axis = _layout.checked_axis(name, axis, view.ndim)
    shape = _shape_along(name, view, places, axis)
    addends = broadcast(name, addends, shape)
    # Where `x` is broadcast against the indices, all of them go to its one row.
    merged = [k for k in range(view.ndim) if k != axis and view.shape[k] != shape[k]]
    if merged:
        places = broadcast(name, places, shape)
        places, addends = (_merge_axes(each, merged, axis) for each in (places, addends))
    return Array(add_along(name, view, places, addends, axis))


def _merge_axes(x: View, merged: list[int], axis: int) -> View:
    """`x` with the elements of the `merged` axes along `axis`, and size 1 in their place."""
    moved = sorted([*merged, axis])
    order = [k for j in range(x.ndim) for k in (moved if j == axis else [j] * (j not in merged))]
    shape = tuple(1 if k in merged else n for k, n in enumerate(x.shape))
    length = math.prod(x.shape[k] for k in moved)
    return reshape(permute(x, order), _layout.with_item(shape, axis, length))


@mirrors(np.put_along_axis)
def put_along_axis(arr: ArrayLike, indices: ArrayLike, values: ArrayLike, axis: int | None) -> None:
    """Write `values` into `arr` where `take_along_axis(arr, indices, axis=axis)` reads.

    With `axis=None`, indices count through the flattened array. Of repeats, the last value stays.
    """
    name = "put_along_axis"
    with writing(name, arr, indices, values) as array:
        view, places = views_of(name, array, indices)
        # Each element's place in C order. It is pending, so it takes no memory.
        numbers = iota(view.device, (view.size,) if axis is None else view.shape)
        axis = _layout.checked_axis(name, 0 if axis is None else axis, numbers.ndim)
        shape = _shape_along(name, numbers, places, axis)
        written = broadcast(name, values_for(name, view, values), shape)
        places = places if places.size else cast(places, INT64)
        places = checked_indices(name, places, numbers.shape[axis], axis)
        put_flat(view, gather.addresses_along(numbers, places, axis), written)


@mirrors(np.bincount)
def bincount(x: ArrayLike, /, weights: ArrayLike = None, minlength: int = 0) -> Array:
    """How often each of 0, 1, 2, ... occurs in `x`, or the sum of the `weights` at its places."""
    name = "bincount"
    view, *given = views_of(name, x, *([] if weights is None else [weights]))
    device, minlength = view.device, operator.index(minlength)
    if view.ndim != 1:
        raise ValueError(f"{name}: x must be a vector, not of shape {view.shape}")
    if view.dtype.kind not in "biu" and (view.size or not isinstance(x, list | tuple)):
        raise TypeError(f"{name}: x must hold integers, not {view.dtype}")
    if minlength < 0:
        raise ValueError(f"{name}: minlength must not be negative, got {minlength}")
    if given and given[0].shape != view.shape:
        raise ValueError(f"{name}: weights of shape {given[0].shape} don't fit {view.shape}")
    if given and given[0].dtype.kind == "c":
        raise TypeError(f"{name}: weights must be real, not {given[0].dtype}")
    if not view.size:
        return Array(host.constant(name, device, 0, INT64, (minlength,)))

    # As an unsigned number a negative one is the largest, so one pass finds either.
    largest = host.item(reduce.extreme("max", cast(view, _dtypes.UINT64)))
    if largest >= 2**63 and view.dtype.kind == "i":
        raise ValueError(f"{name}: x must not be negative, but holds {largest - 2**64}")
    (bins,) = _layout.checked_shape(name, max(largest + 1, minlength))
    places = cast(view, INT64) if view.dtype.kind == "b" else view
    if not given:
        return Array(count_uses(name, places, bins))
    dtype = _dtypes.default_for(0.0, device.has_float64)
    zeros = host.constant(name, device, 0, dtype, (bins,))
    return Array(add_along(name, zeros, places, cast(given[0], dtype), 0))
