"""Arrays of indices."""

import math
from collections.abc import Sequence
from typing import Literal

import numpy as np

from .. import _layout
from .._array import Array
from .._dtypes import INT64
from .arguments import ArrayLike, array_of
from .registry import mirrors

__all__ = ["unravel_index"]


@mirrors(np.unravel_index)
def unravel_index(
    indices: ArrayLike, shape: int | Sequence[int], order: Literal["C", "F"] = "C"
) -> tuple[Array, ...]:
    """For each axis of `shape`, the index that each flat index has along it."""
    name = "unravel_index"
    flat, sizes = array_of(name, indices), _layout.checked_shape(name, shape)
    if flat.dtype.kind not in "biu":
        raise TypeError(f"{name}: indices must be integers, not {flat.dtype}")
    if order not in ("C", "F"):
        raise ValueError(f"{name}: order must be 'C' or 'F', not {order!r}")
    flat = flat.astype(INT64)
    if (outside := (flat < 0) | (flat >= math.prod(sizes))).any():
        raise ValueError(f"{name}: index {flat[outside][0]} is out of bounds for shape {sizes}")
    direction = 1 if order == "C" else -1
    steps = _layout.contiguous_strides(sizes[::direction])[::direction]
    return tuple(flat // step % size for step, size in zip(steps, sizes))
