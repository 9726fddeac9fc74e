"""Joining, splitting and repeating arrays, and adding and removing elements."""

import itertools
import operator
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _layout
from .._array import Array
from .._dtypes import BOOL, INT64
from .._engine.nodes import View, allocate
from .._routines import host, indexing, join, shape, sort
from .._routines.bounds import out_of_bounds
from .._routines.elementwise import apply, cast, cast_in_order, common_dtype
from .._routines.ranges import iota
from .arguments import (
    ArrayLike,
    Out,
    array_of,
    check_cast,
    check_target,
    stored,
    values_for,
    view_of,
    views_of,
)
from .manipulation import COLUMNS, LAYERS, ROWS, VECTORS, moveaxis, raised, ravel
from .registry import mirrors

__all__ = [
    "append", "array_split", "block", "column_stack", "concat", "concatenate", "delete", "dsplit",
    "dstack", "hsplit", "hstack", "insert", "repeat", "resize", "split", "stack", "tile",
    "trim_zeros", "unstack", "vsplit", "vstack",
]  # fmt: skip

Arrays = Sequence[ArrayLike] | Array


def _pieces(name: str, arrays: Iterable[ArrayLike]) -> list[View]:
    if isinstance(arrays, Iterator | set | dict):
        raise TypeError(f"{name}: needs a sequence of arrays, not a {type(arrays).__name__}")
    pieces = views_of(name, *arrays)
    if not pieces:
        raise ValueError(f"{name}: needs at least one array")
    return pieces


def _weakened(arrays: Arrays, pieces: list[View], wanted: Any) -> list[View]:
    """Python's numbers take the result's dtype, if it is of their kind or a higher one."""
    given: list[Any] = [
        x if type(x) in (int, float, complex) else p for x, p in zip(arrays, pieces)
    ]
    device = pieces[0].device
    dtype = (
        common_dtype(device, given) if wanted is None else device.checked_dtype("concat", wanted)
    )
    return [
        piece if x is piece or np.result_type(dtype, x) != dtype
        else host.constant("concat", device, x, dtype)
        for x, piece in zip(given, pieces)
    ]  # fmt: skip


def _joined(name: str, pieces: list[View], axis: int, out: Out, dtype: Any, casting: Any) -> Array:
    device = pieces[0].device
    if out is not None:
        if dtype is not None:
            raise TypeError(f"{name}: give out or dtype, not both")
        check_target(name, out)
        dtype = out.dtype
    if not pieces[0].ndim:
        raise ValueError(f"{name}: 0-d arrays have no axis to be joined along")
    axis = _layout.checked_axis(name, axis, pieces[0].ndim)
    if dtype is not None or casting != "same_kind":
        dtype = common_dtype(device, pieces) if dtype is None else device.checked_dtype(name, dtype)
        for piece in pieces:
            check_cast(name, piece.dtype, dtype, casting)
        pieces = [cast_in_order(piece, dtype) for piece in pieces]
    return stored(name, join.concat_in_order(name, pieces, axis), out)


@mirrors(np.concatenate)
def concatenate(
    arrays: Arrays, /, axis: int | None = 0, out: Out = None, *, dtype: DTypeLike | None = None,
    casting: Any = "same_kind",
) -> Array:  # fmt: skip
    """The arrays joined along an axis; with None, flattened first."""
    pieces = _pieces("concat", arrays)
    if axis is None:
        wanted = getattr(out, "dtype", None) if dtype is None else dtype
        pieces, axis = [shape.flatten(piece) for piece in _weakened(arrays, pieces, wanted)], 0
    return _joined("concat", pieces, axis, out, dtype, casting)


concat = concatenate


@mirrors(np.stack)
def stack(
    arrays: Arrays, axis: int = 0, out: Out = None, *, dtype: DTypeLike | None = None,
    casting: Any = "same_kind",
) -> Array:  # fmt: skip
    """Arrays of one shape, joined along a new axis."""
    pieces = _pieces("stack", arrays)
    join.check_same("stack", pieces)
    axis = _layout.checked_axis("stack", axis, pieces[0].ndim + 1)
    if out is None and dtype is None and casting == "same_kind" and not shape.order_of(*pieces):
        # Without new views, pending pieces fuse into their copies.
        return Array(join.stack("stack", pieces, axis))
    return _joined("stack", [shape.expand(x, [axis]) for x in pieces], axis, out, dtype, casting)


def _stacked(name: str, new_axes: list[Any], axis: int, tup: Arrays, *options: Any) -> Array:
    pieces = [x._view for x in raised(name, new_axes, _pieces(name, tup))]
    return _joined(name, pieces, min(axis, pieces[0].ndim - 1), None, *options)


@mirrors(np.vstack)
def vstack(tup: Arrays, *, dtype: DTypeLike | None = None, casting: Any = "same_kind") -> Array:
    """The arrays one below another. A vector is a row."""
    return _stacked("vstack", ROWS, 0, tup, dtype, casting)


@mirrors(np.hstack)
def hstack(tup: Arrays, *, dtype: DTypeLike | None = None, casting: Any = "same_kind") -> Array:
    """The arrays side by side; vectors, end to end."""
    return _stacked("hstack", VECTORS, 1, tup, dtype, casting)


@mirrors(np.dstack)
def dstack(tup: Arrays) -> Array:
    """The arrays joined along the third axis."""
    return _stacked("dstack", LAYERS, 2, tup, None, "same_kind")


@mirrors(np.column_stack)
def column_stack(tup: Arrays) -> Array:
    """The arrays side by side. A vector is a column."""
    return _stacked("column_stack", COLUMNS, 1, tup, None, "same_kind")


def _leaves(arrays: Any, depth: int = 0) -> Iterator[tuple[int, Any]]:
    """The arrays within nested lists, each with the depth at which it lies."""
    if isinstance(arrays, tuple):
        raise TypeError("block: blocks are arranged by lists, not by tuples")
    if not isinstance(arrays, list):
        yield depth, arrays
        return
    if not arrays or depth >= _layout.MAX_DIMENSIONS:
        raise ValueError(f"block: a list at depth {depth} is empty, or nests too deeply")
    for each in arrays:
        yield from _leaves(each, depth + 1)


@mirrors(np.block)
def block(arrays: Any) -> Array:
    """An array put together from nested lists of blocks. The innermost join along the last axis."""
    depths, leaves = zip(*_leaves(arrays))
    if len(set(depths)) > 1:
        raise ValueError(f"block: the blocks lie at several depths, {sorted(set(depths))}")
    views = views_of("block", *leaves)
    ndim, remaining = max(depths[0], *(x.ndim for x in views)), iter(views)

    def joined(part: Any, axis: int) -> View:
        if axis == ndim:
            x = next(remaining)
            return shape.expand(x, range(ndim - x.ndim)) if x.ndim < ndim else x
        return join.concat_in_order("block", [joined(each, axis + 1) for each in part], axis)

    result = Array(joined(arrays, ndim - depths[0]))
    return result if depths[0] else result.copy()


@mirrors(np.unstack)
def unstack(x: ArrayLike, /, *, axis: int = 0) -> tuple[Array, ...]:
    """A view for each index along an axis; for a vector, a scalar."""
    return tuple(moveaxis(x, axis, 0))


def _split(name: str, ary: ArrayLike, sections: Any, axis: int, least: int = 0) -> list[Array]:
    x = array_of(name, ary)
    if x.ndim < least:
        raise ValueError(f"{name}: needs at least {least} dimensions, got shape {x.shape}")
    axis = _layout.checked_axis(name, axis, x.ndim)
    size = x.shape[axis]
    if np.ndim(sections):
        cuts = [0, *_layout.integers(name, host.host_array(name, sections).tolist()), size]
    else:
        count = int(sections)
        if count <= 0 and (count or name == "array_split"):
            raise ValueError(f"{name}: the number of sections must be positive, not {count}")
        each, extra = divmod(size, count)
        if extra and name != "array_split":
            raise ValueError(f"{name}: size {size} doesn't split into {count} equal sections")
        cuts = [k * each + min(k, extra) for k in range(count + 1)]
    return [x[(slice(None),) * axis + (slice(*ends),)] for ends in itertools.pairwise(cuts)]


@mirrors(np.split)
def split(ary: ArrayLike, indices_or_sections: ArrayLike, axis: int = 0) -> list[Array]:
    """Views of a number of equal parts along an axis, or of the parts between some indices."""
    return _split("split", ary, indices_or_sections, axis)


@mirrors(np.array_split)
def array_split(ary: ArrayLike, indices_or_sections: ArrayLike, axis: int = 0) -> list[Array]:
    """`split`, except that the first parts may be one longer than the rest."""
    return _split("array_split", ary, indices_or_sections, axis)


@mirrors(np.vsplit)
def vsplit(ary: ArrayLike, indices_or_sections: ArrayLike) -> list[Array]:
    """`split` between rows."""
    return _split("vsplit", ary, indices_or_sections, 0, least=2)


@mirrors(np.hsplit)
def hsplit(ary: ArrayLike, indices_or_sections: ArrayLike) -> list[Array]:
    """`split` between columns, or between the elements of a vector."""
    return _split("hsplit", ary, indices_or_sections, int(np.ndim(ary) > 1), least=1)


@mirrors(np.dsplit)
def dsplit(ary: ArrayLike, indices_or_sections: ArrayLike) -> list[Array]:
    """`split` along the third axis."""
    return _split("dsplit", ary, indices_or_sections, 2, least=3)


@mirrors(np.tile)
def tile(A: ArrayLike, reps: int | Sequence[int]) -> Array:
    """The whole array repeated along each axis."""
    view, counts = view_of("tile", A), _layout.checked_shape("tile", reps)
    view = shape.expand(view, range(len(counts) - view.ndim))
    counts = (1,) * (view.ndim - len(counts)) + counts
    if all(count == 1 for count in counts):
        return Array(view).copy("K")
    return Array(join.repeat_evenly("tile", view, counts, whole=True))


@mirrors(np.repeat)
def repeat(a: ArrayLike, repeats: ArrayLike, axis: int | None = None) -> Array:
    """Each element repeated along an axis; without an axis, in the flattened array."""
    view, counts = views_of("repeat", a, repeats)
    if axis is None or not view.ndim:
        view, axis = shape.flatten(view), axis or 0
    if not isinstance(repeats, Array | np.ndarray) and counts.dtype.kind == "f":
        counts = cast(counts, INT64)
    return Array(join.repeat(view, counts, _layout.checked_axis("repeat", axis, view.ndim)))


@mirrors(np.resize)
def resize(a: ArrayLike, new_shape: int | Sequence[int]) -> Array:
    """A new array of some shape, filled with the elements of `a` over and over."""
    x, sizes = view_of("resize", a), _layout.checked_shape("resize", new_shape)
    if not x.size:
        return Array(host.constant("resize", x.device, 0, x.dtype, sizes))
    return Array(indexing.take_flat(x, apply("remainder", iota(x.device, sizes), x.size)))


@mirrors(np.append)
def append(arr: ArrayLike, values: ArrayLike, axis: int | None = None) -> Array:
    """A copy with `values` at the end of an axis; without an axis, both flattened."""
    return concatenate(views_of("append", arr, values), axis)


def _lines(name: str, arr: ArrayLike, axis: int | None) -> tuple[Array, int]:
    x = array_of(name, arr)
    return (ravel(x), 0) if axis is None else (x, _layout.checked_axis(name, axis, x.ndim))


def _like_input(result: Array, x: Array) -> Array:
    return Array(shape.laid_out(result._view, range(x.ndim)[::-1] if x.flags.fnc else None))


def _places(name: str, x: Array, obj: Any, axis: int) -> Array:
    """A slice, a mask or indices along an axis, as indices."""
    if isinstance(obj, slice):
        return Array(iota(x.device, (x.shape[axis],)))[obj]
    places = Array(views_of(name, x, obj)[1])
    if places.dtype is BOOL:
        if places.ndim != 1 or (name == "delete" and places.size != x.shape[axis]):
            raise ValueError(f"{name}: a mask of shape {places.shape} doesn't fit {x.shape}")
        return places.nonzero()[0]
    if places.dtype.kind not in "iu" and (places.size or isinstance(obj, Array | np.ndarray)):
        raise IndexError(f"{name}: indices must be integers, not {places.dtype}")
    return places.astype(INT64)


@mirrors(np.delete)
def delete(arr: ArrayLike, obj: Any, axis: int | None = None) -> Array:
    """A copy without the elements that indices, a slice or a mask name along an axis."""
    x, axis = _lines("delete", arr, axis)
    size, before = x.shape[axis], (slice(None),) * axis
    if type(obj) is int or isinstance(obj, np.integer):
        if not -size <= obj < size:
            raise out_of_bounds("delete", int(obj), size, axis)
        parts = slice(int(obj) % size), slice(int(obj) % size + 1, None)
        return _like_input(concatenate([x[(*before, part)] for part in parts], axis), x)
    kept = Array(host.constant("delete", x.device, True, BOOL, (size,)))
    kept[_places("delete", x, obj, axis).ravel()] = False
    return _like_input(x[(*before, kept)], x)


@mirrors(np.insert)
def insert(arr: ArrayLike, obj: Any, values: ArrayLike, axis: int | None = None) -> Array:
    """A copy with `values` before the elements that indices, a slice or a mask name."""
    x, axis = _lines("insert", arr, axis)
    places, size = _places("insert", x, obj, axis), x.shape[axis]
    if places.ndim > 1:
        raise ValueError(f"insert: the indices must be a vector, not of shape {places.shape}")
    if (outside := (places < -size) | (places > size)).any():
        raise out_of_bounds("insert", int(places[outside][0]), size, axis)
    places = places + (places < 0) * size
    new, before = Array(values_for("insert", x._view, values)), (slice(None),) * axis
    if places.size == 1:
        new = new.reshape((1,) * (x.ndim - new.ndim) + new.shape)
        # At a single index, the values are those of whole slices.
        new, at = new if places.ndim else moveaxis(new, 0, axis), operator.index(places.item())
        filled = Array(
            allocate(x.device, x.dtype, _layout.with_item(x.shape, axis, new.shape[axis]))
        )
        filled[...] = new
        pieces = x[(*before, slice(at))], filled, x[(*before, slice(at, None))]
        return _like_input(concatenate(pieces, axis), x)
    # Each value moves up by one for each that goes in before it.
    order = Array(sort.sort(places._view, 0, with_places=True)[1])
    places[order] += Array(iota(x.device, places.shape))
    result = Array(
        allocate(x.device, x.dtype, _layout.with_item(x.shape, axis, size + places.size))
    )
    old = Array(host.constant("insert", x.device, True, BOOL, (size + places.size,)))
    old[places] = False
    result[(*before, places)], result[(*before, old)] = new, x
    return _like_input(result, x)


@mirrors(np.trim_zeros)
def trim_zeros(filt: ArrayLike, trim: str = "fb", axis: Any = None) -> Any:
    """A view without the zeros at the front ("f") and the back ("b") of some axes."""
    x, ends = array_of("trim_zeros", filt), trim.lower()
    if ends not in ("f", "b", "fb", "bf"):
        raise ValueError(f"trim_zeros: trim must be 'f', 'b' or both, not {trim!r}")
    key = [slice(None)] * x.ndim
    for k in _layout.checked_axes("trim_zeros", axis, x.ndim):
        (used,) = x.any(tuple(j for j in range(x.ndim) if j != k)).nonzero()
        first, last = (int(used[0]), int(used[-1]) + 1) if used.size else (0, 0)
        key[k] = slice(first * ("f" in ends), last if "b" in ends or not used.size else None)
    if isinstance(filt, list | tuple) and x.ndim == 1:
        return filt[key[0]]
    return x[(*key, ...)]
