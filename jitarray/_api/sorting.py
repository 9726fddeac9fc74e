"""Sorting functions. Every sort is stable, and puts NaN last in either direction."""

import operator
from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import COMPLEX64, INT64
from .._engine.nodes import View
from .._routines import gather, host, select
from .._routines import sort as sorts
from .._routines.elementwise import apply, cast_in_order
from .._routines.shape import flatten, laid_out, move_axes, narrow, order_of, pick, reshape
from .._scalar import wrap
from .arguments import ArrayLike, view_of, views_of
from .registry import mirrors, recent

__all__ = ["argpartition", "argsort", "lexsort", "partition", "sort", "sort_complex", "top_k"]


def _along(name: str, a: Any, axis: int | None, order: Any) -> tuple[View, int]:
    """The array and the axis to put in order."""
    x = view_of(name, a)
    if order is not None:
        raise ValueError(f"{name}: order names fields, and {x.dtype} has none")
    if axis is None or (name.startswith("arg") and not x.ndim):
        x, axis = flatten(x), axis or 0
    return x, _layout.checked_axis(name, axis, x.ndim)


def _finished(name: str, result: View, x: View) -> Array:
    return Array(laid_out(result, None if name.startswith("arg") else order_of(x)))


def _sorted(
    name: str, a: Any, axis: int | None, kind: Any, order: Any, stable: Any, descending: Any
) -> Array:
    x, axis = _along(name, a, axis, order)
    if kind is not None:
        if not isinstance(kind, str):
            raise TypeError(f"{name}: kind must be a str, not {type(kind).__name__}")
        if kind[:1].lower() not in tuple("qmhs"):
            raise ValueError(f"{name}: there is no kind {kind!r}")
        if stable is not None or descending is not None:
            raise ValueError(f"{name}: {kind=} can't go with {stable=} or {descending=}")
    return _finished(name, sorts.sort(x, axis, bool(descending), name == "argsort")[-1], x)


@mirrors(np.sort)
def sort(
    a: ArrayLike, axis: int | None = -1, kind: str | None = None, order: None = None, *,
    stable: bool | None = None, descending: bool | None = None,
) -> Array:  # fmt: skip
    """A copy sorted along an axis; with None, flattened. It is stable whatever is asked for."""
    return _sorted("sort", a, axis, kind, order, stable, descending)


@mirrors(np.argsort)
def argsort(
    a: ArrayLike, axis: int | None = -1, kind: str | None = None, order: None = None, *,
    stable: bool | None = None, descending: bool | None = None,
) -> Array:  # fmt: skip
    """The indices that sort `a` along an axis. Equal elements keep their order."""
    return _sorted("argsort", a, axis, kind, order, stable, descending)


@mirrors(np.sort_complex)
def sort_complex(a: ArrayLike) -> Array:
    """A complex copy, sorted along the last axis by real and then by imaginary part."""
    x = _sorted("sort_complex", a, -1, None, None, None, None)._view
    if x.dtype.kind == "c":
        return Array(x)
    narrow = x.dtype.kind in "iu" and x.dtype.itemsize <= 2
    dtype = COMPLEX64 if narrow else _dtypes.default_for(0j, x.device.has_float64)
    return Array(cast_in_order(x, dtype))


@mirrors(np.lexsort)
def lexsort(keys: ArrayLike, axis: int = -1) -> Array:
    """The indices that sort by the last key, its ties by the key before, and so on."""
    name = "lexsort"
    if isinstance(keys, list | tuple):
        views = views_of(name, *keys)
    else:
        table = view_of(name, keys)
        views = [pick(table, 0, k) for k in range(table.shape[0] if table.ndim else 0)]
    if not views:
        raise TypeError(f"{name}: needs a sequence of at least one key")
    first, *others = views
    if any(key.shape != first.shape for key in others):
        raise ValueError(f"{name}: the keys differ in shape: {[key.shape for key in views]}")
    axis = _layout.checked_axis(name, axis, max(1, first.ndim))
    if not first.ndim:
        return wrap(host.constant(name, first.device, 0, INT64))
    _, places = sorts.sort(first, axis, with_places=True)
    for key in others:
        _, moves = sorts.sort(gather.take_along(key, places, axis), axis, with_places=True)
        places = gather.take_along(places, moves, axis)
    return Array(laid_out(places, None))


def _turned(x: View) -> View:
    """Real numbers in the opposite order, with NaN still last. Doing it twice changes nothing."""
    return apply("negative" if x.dtype.kind == "f" else "bitwise_invert", x)


def _partitioned(
    name: str, a: Any, kth: Any, axis: int | None, kind: Any, order: Any, descending: Any
) -> Array:
    (x, axis), ranks = _along(name, a, axis, order), host.host_array(name, kth)
    length, with_places = x.shape[axis], name == "argpartition"
    if kind != "introselect":
        error = ValueError if isinstance(kind, str) else TypeError
        raise error(f"{name}: kind must be 'introselect', not {kind!r}")
    if ranks.dtype.kind not in "iu":
        error = ValueError if ranks.dtype.kind == "b" else TypeError
        raise error(f"{name}: kth must be integers, not {ranks.dtype}")
    if ranks.ndim > 1:
        raise ValueError(f"{name}: kth must be a number or a vector, not of shape {ranks.shape}")
    if x.size and ((ranks < -length) | (ranks >= length)).any():
        raise ValueError(f"{name}: kth {kth} is out of bounds for size {length}")
    if not select.is_quicker(x, length, ranks.size) or (descending and x.dtype.kind == "c"):
        # A sorted array is partitioned at every place.
        return _finished(name, sorts.sort(x, axis, bool(descending), with_places)[-1], x)
    moved = move_axes(_turned(x) if descending else x, [axis], [x.ndim - 1])
    wanted = host.from_host(name, np.unique(ranks.astype(INT64) % length)[None], None, x.device)
    rows = select.partition(reshape(moved, (x.size // length, length)), wanted, with_places)
    rows = _turned(rows) if descending and not with_places else rows
    return _finished(name, move_axes(reshape(rows, moved.shape), [x.ndim - 1], [axis]), x)


@mirrors(np.partition)
def partition(
    a: ArrayLike, kth: ArrayLike, axis: int | None = -1, kind: str = "introselect",
    order: None = None, descending: bool | None = None,
) -> Array:  # fmt: skip
    """A copy with the elements at `kth` where a sort puts them, and none greater before them."""
    return _partitioned("partition", a, kth, axis, kind, order, descending)


@mirrors(np.argpartition)
def argpartition(
    a: ArrayLike, kth: ArrayLike, axis: int | None = -1, kind: str = "introselect",
    order: None = None, descending: bool | None = None,
) -> Array:  # fmt: skip
    """The indices that `partition` the array."""
    return _partitioned("argpartition", a, kth, axis, kind, order, descending)


@mirrors(recent("top_k"))
def top_k(
    a: ArrayLike, k: int, /, *, axis: int | None = -1, mode: str = "largest", sorted: bool = True
) -> tuple[Array, Array]:
    """The `k` largest or smallest elements along an axis, and their indices. NaN comes last."""
    (x, axis), k, largest = _along("top_k", a, axis, None), operator.index(k), mode == "largest"
    if mode not in ("largest", "smallest"):
        raise ValueError(f"top_k: mode must be 'largest' or 'smallest', not {mode!r}")
    if k < 0 or (x.size and k > x.shape[axis]):
        raise ValueError(f"top_k: can't take {k} of {x.shape[axis]} elements")
    every = _partitioned("argpartition", x, max(0, k - 1), axis, "introselect", None, largest)
    places = narrow(every._view, axis, 0, min(k, x.shape[axis]))
    if sorted:
        moves = sorts.sort(gather.take_along(x, places, axis), axis, largest, True)[-1]
        places = gather.take_along(places, moves, axis)
    return Array(gather.take_along(x, places, axis)), Array(places).copy()
