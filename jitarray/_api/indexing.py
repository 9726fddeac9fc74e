"""Reading and writing the elements that indices or conditions name."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

import numpy as np

from .. import _layout
from .._array import Array
from .._dtypes import BOOL, INT64
from .._engine.nodes import View
from .._engine.write import write
from .._routines import gather, host, indexing, join
from .._routines.bounds import checked_indices
from .._routines.elementwise import apply, cast, common_dtype, where
from .._routines.ranges import iota
from .._routines.shape import expand, flatten, reshape, stretched
from .arguments import (
    ArrayLike,
    Out,
    check_cast,
    mask_of,
    operands_of,
    stored,
    values_for,
    view_of,
    views_of,
    writing,
)
from .registry import mirrors

__all__ = [
    "choose", "compress", "copyto", "extract", "place", "put", "putmask", "select", "take",
    "take_along_axis",
]  # fmt: skip

# Past this many choices, one copy of them all and a gather cost less than a test for each.
_FEW_CHOICES = 8


def integer_places(name: str, places: View, given: Any) -> View:
    """Indices in an integer dtype. As in NumPy, bools count, and so do the floats of a list."""
    if places.dtype.kind in "iu":
        return places
    if places.dtype.kind != "b" and isinstance(given, Array | np.ndarray) and places.size:
        raise TypeError(f"{name}: indices must be integers, not {places.dtype}")
    return cast(places, INT64)


def within(name: str, places: View, size: int, mode: str, axis: int = 0) -> View:
    """Valid, non-negative indices. `mode` says whether others "raise", "wrap" or "clip"."""
    if mode not in ("raise", "wrap", "clip"):
        raise ValueError(f"{name}: mode must be 'raise', 'wrap' or 'clip', not {mode!r}")
    if mode == "raise" or not size:
        return checked_indices(name, places, size, axis)
    places = cast(places, INT64)
    if mode == "wrap":
        return apply("remainder", places, size)
    return apply("minimum", apply("maximum", places, 0), size - 1)


@mirrors(np.take)
def take(
    a: ArrayLike, indices: ArrayLike, axis: int | None = None, out: Out = None, mode: str = "raise"
) -> Array:
    """The elements at `indices` along an axis; without an axis, of the flattened array."""
    x, places = views_of("take", a, indices)
    places = integer_places("take", places, indices)
    if axis is None:
        return stored("take", indexing.take_flat(x, within("take", places, x.size, mode)), out)
    x = x if x.ndim else flatten(x)
    axis = _layout.checked_axis("take", axis, x.ndim)
    places = within("take", places, x.shape[axis], mode, axis)
    return stored("take", indexing.take(x, places, axis), out)


@mirrors(np.take_along_axis)
def take_along_axis(arr: ArrayLike, indices: ArrayLike, axis: int | None = -1) -> Array:
    """For each position along the other axes, the elements at its own `indices`."""
    name = "take_along_axis"
    view, places = views_of(name, arr, indices)
    if axis is None:
        view, axis = flatten(view), 0
    if view.ndim != places.ndim:
        raise ValueError(f"{name}: shapes {view.shape} and {places.shape} differ in rank")
    axis = _layout.checked_axis(name, axis, view.ndim)
    places = checked_indices(name, places, view.shape[axis], axis)
    return Array(gather.take_along(view, places, axis))


@mirrors(np.compress)
def compress(condition: ArrayLike, a: ArrayLike, axis: int | None = None, out: Out = None) -> Array:
    """The elements along an axis where a vector holds; without an axis, of the flattened array."""
    mask, x = views_of("compress", condition, a)
    if mask.ndim != 1:
        raise ValueError(f"compress: the condition must be a vector, not of shape {mask.shape}")
    return take(x, gather.nonzero(mask)[0], axis, out)


@mirrors(np.extract)
def extract(condition: ArrayLike, arr: ArrayLike) -> Array:
    """A vector of the elements where `condition` holds, both flattened."""
    mask, x = views_of("extract", condition, arr)
    return compress(flatten(mask), x)


@mirrors(np.choose)
def choose(a: ArrayLike, choices: Any, out: Out = None, mode: str = "raise") -> Array:
    """At each place, the element of the choice that `a` names there. They all broadcast."""
    name, options = "choose", list(choices)
    if not options:
        raise ValueError(f"{name}: needs at least one choice")
    places, *operands = operands_of(name, view_of(name, a) if np.isscalar(a) else a, *options)
    assert isinstance(places, View)
    try:
        places = within(name, integer_places(name, places, a), len(options), mode)
    except IndexError as error:
        raise ValueError(error) from None
    if mode == "raise" and np.any(np.less(a, 0)):
        raise ValueError(f"{name}: a negative number names no choice")
    dtype = common_dtype(places.device, operands)
    views = [
        x if isinstance(x, View) else host.constant(name, places.device, x, dtype) for x in operands
    ]
    shape = _layout.broadcast_shapes(name, places.shape, *(x.shape for x in views))
    if len(views) <= _FEW_CHOICES:
        result = stretched(views[0], shape, dtype)
        for k, x in enumerate(views[1:], 1):
            result = where(apply("equal", places, k), x, result)
    else:
        own = _layout.broadcast_shapes(name, *(x.shape for x in views))
        table = join.stack(name, [stretched(x, own, dtype) for x in views], 0)
        table = expand(table, range(1, 1 + len(shape) - len(own)))
        places = expand(places, range(1 + len(shape) - places.ndim))
        result = reshape(gather.take_along(table, places, 0), shape)
    return stored(name, result, out)


@mirrors(np.select)
def select(
    condlist: Sequence[ArrayLike], choicelist: Sequence[ArrayLike], default: ArrayLike = 0
) -> Array:
    """At each place, the element of the choice for the first condition that holds, or `default`."""
    count = len(condlist)
    if count != len(choicelist) or not count:
        raise ValueError(f"select: got {count} conditions and {len(choicelist)} choices")
    operands = operands_of("select", *condlist, *choicelist, default)
    masks, (*choices, last) = views_of("select", *operands[:count]), operands[count:]
    if any(mask.dtype is not BOOL for mask in masks):
        raise TypeError(f"select: conditions must be boolean, not {[x.dtype for x in masks]}")
    device = masks[0].device
    dtype = common_dtype(device, operands[count:])
    first = (
        cast(last, dtype)
        if isinstance(last, View)
        else host.constant("select", device, last, dtype)
    )
    pairs = reversed(list(zip(masks, choices)))
    return Array(reduce(lambda rest, pair: where(pair[0], pair[1], rest), pairs, first))


@mirrors(np.put)
def put(a: ArrayLike, ind: ArrayLike, v: ArrayLike, mode: str = "raise") -> None:
    """Write values at places in the C order of `a`. They begin again if there are too few."""
    with writing("put", a, ind, v) as array:
        x, places = views_of("put", array, ind)
        places = within("put", flatten(integer_places("put", places, ind)), x.size, mode)
        indexing.put_cyclically(x, places, values_for("put", x, v))


def _mask_and_values(name: str, x: View, mask: ArrayLike, values: ArrayLike) -> tuple[View, View]:
    tests = cast(views_of(name, x, mask)[1], BOOL)
    if tests.size != x.size:
        raise ValueError(f"{name}: a mask of shape {tests.shape} doesn't fit {x.shape}")
    if isinstance(values, Array | np.ndarray) and values.ndim:
        check_cast(name, values.dtype, x.dtype, "safe")
    return reshape(tests, x.shape), values_for(name, x, values)


@mirrors(np.putmask)
def putmask(a: ArrayLike, /, mask: ArrayLike, values: ArrayLike) -> None:
    """Where a mask holds, write the value of that place. The values repeat to fill `a`."""
    with writing("putmask", a, mask, values) as array:
        x = array._view
        tests, source = _mask_and_values("putmask", x, mask, values)
        if source.size == 1:
            indexing.write_where(x, tests, reshape(source, ()))
        elif source.size:
            turns = apply("remainder", iota(x.device, x.shape), source.size)
            indexing.write_where(x, tests, indexing.take_flat(source, turns))


@mirrors(np.place)
def place(arr: ArrayLike, mask: ArrayLike, vals: ArrayLike) -> None:
    """Write values one after another where a mask holds. They begin again if there are too few."""
    with writing("place", arr, mask, vals) as array:
        tests, values = _mask_and_values("place", array._view, mask, vals)
        places = gather.Selection(tests).places()
        if places.size and not values.size:
            raise ValueError("place: there are no values to write")
        indexing.put_cyclically(array._view, places, values, may_repeat=False)


@mirrors(np.copyto)
def copyto(
    dst: ArrayLike, src: ArrayLike, casting: Any = "same_kind", where: ArrayLike = True
) -> None:
    """Write `src` to `dst` where a mask holds. Both broadcast."""
    with writing("copyto", dst, src, where) as array:
        x, source = operands_of("copyto", array, src)
        assert isinstance(x, View)
        own = source.dtype if isinstance(source, View) else common_dtype(x.device, (x, source))
        check_cast("copyto", own, x.dtype, casting)
        values = indexing.fitted(
            values_for("copyto", x, Array(source) if isinstance(source, View) else source), x.shape
        )
        if (mask := mask_of("copyto", x, where)) is None:
            write(x, values)
        else:
            indexing.write_where(x, mask, values)
