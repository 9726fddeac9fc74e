"""Sorting functions. Every sort is stable, and puts NaN last in either direction."""

from typing import Any

import numpy as np

from .. import _layout
from .._array import Array
from .._routines import host
from .._routines import sort as sorts
from .._routines.shape import flatten, laid_out, order_of
from .arguments import ArrayLike, view_of
from .registry import mirrors

__all__ = ["argpartition", "argsort", "partition", "sort"]


def _sorted(name: str, a: Any, axis: int | None, kind: Any, order: Any, descending: Any) -> Array:
    x, with_places = view_of(name, a), name.startswith("arg")
    if order is not None:
        raise ValueError(f"{name}: order names fields, and {x.dtype} has none")
    if kind is not None and kind[:1].lower() not in tuple("qmhs"):
        raise ValueError(f"{name}: there is no kind {kind!r}")
    if axis is None or (with_places and not x.ndim):
        x, axis = flatten(x), 0
    axis = _layout.checked_axis(name, axis, x.ndim)
    result = sorts.sort(x, axis, bool(descending), with_places)[-1]
    return Array(laid_out(result, None if with_places else order_of(x)))


@mirrors(np.sort)
def sort(
    a: ArrayLike, axis: int | None = -1, kind: str | None = None, order: None = None, *,
    stable: bool | None = True, descending: bool = False,
) -> Array:  # fmt: skip
    """A copy sorted along an axis; with None, flattened."""
    return _sorted("sort", a, axis, kind, order, descending)


@mirrors(np.argsort)
def argsort(
    a: ArrayLike, axis: int | None = -1, kind: str | None = None, order: None = None, *,
    stable: bool | None = True, descending: bool = False,
) -> Array:  # fmt: skip
    """The indices that sort `a` along an axis."""
    return _sorted("argsort", a, axis, kind, order, descending)


def _partitioned(name: str, a: Any, kth: Any, axis: int | None, order: Any) -> Array:
    """A sorted array is partitioned at every place."""
    result, places = _sorted(name, a, axis, None, order, False), host.host_array(name, kth)
    if places.dtype.kind not in "iu":
        raise TypeError(f"{name}: kth must be integers, not {places.dtype}")
    size = result.shape[axis or 0]
    if result.size and ((places < -size) | (places >= size)).any():
        raise ValueError(f"{name}: kth {kth} is out of bounds for size {size}")
    return result


@mirrors(np.partition)
def partition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: int | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> Array:
    """A copy with the elements at `kth` where a sort puts them, and none greater before them."""
    return _partitioned("partition", a, kth, axis, order)


@mirrors(np.argpartition)
def argpartition(
    a: ArrayLike,
    kth: ArrayLike,
    axis: int | None = -1,
    kind: str = "introselect",
    order: None = None,
) -> Array:
    """The indices that `partition` the array."""
    return _partitioned("argpartition", a, kth, axis, order)
