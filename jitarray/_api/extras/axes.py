"""Swapping axes, and turning flat indices into one for each axis."""

import math
from collections.abc import Sequence
from typing import Literal

from ... import _layout
from ..._array import Array
from ..._dtypes import INT64
from ..._routines.shape import permute
from ..data_types import astype
from ..utility import any as any_true
from .arguments import array_of


def swapaxes(a: Array, axis1: int, axis2: int) -> Array:
    """A view with two axes swapped."""
    view = array_of("swapaxes", a)._view
    first, second = (_layout.checked_axis("swapaxes", k, view.ndim) for k in (axis1, axis2))
    order = list(range(view.ndim))
    order[first], order[second] = second, first
    return Array(permute(view, order))


def unravel_index(
    indices: Array | int, shape: int | Sequence[int], order: Literal["C", "F"] = "C"
) -> tuple[Array, ...]:
    """For each axis of `shape`, the index that each flat index has along it."""
    name = "unravel_index"
    flat, sizes = array_of(name, indices), _layout.checked_shape(name, shape)
    if flat.dtype.kind not in "biu":
        raise TypeError(f"{name}: indices must be integers, not {flat.dtype}")
    if order not in ("C", "F"):
        raise ValueError(f"{name}: order must be 'C' or 'F', not {order!r}")
    flat = astype(flat, INT64)
    if any_true(outside := (flat < 0) | (flat >= math.prod(sizes))):
        raise ValueError(f"{name}: index {flat[outside][0]} is out of bounds for shape {sizes}")
    direction = 1 if order == "C" else -1
    steps = _layout.contiguous_strides(sizes[::direction])[::direction]
    return tuple(flat // step % size for step, size in zip(steps, sizes))
