"""Arrays of indices."""

import math
import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, Literal

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import BOOL, INT64
from .._layout import Shape, Strides
from .._routines import gather, ranges
from .._routines.elementwise import apply
from .._routines.shape import expand
from .._runtime.device import Device
from .._runtime.discovery import default_device
from .arguments import ArrayLike, array_of, arrays_of, device_among, order_letter
from .creation import ones
from .indexing import within
from .registry import mirrors
from .searching import nonzero

__all__ = [
    "diag_indices", "diag_indices_from", "ix_", "mask_indices", "ravel_multi_index",
    "tril_indices", "tril_indices_from", "triu_indices", "triu_indices_from", "unravel_index",
]  # fmt: skip

Indices = tuple[Array, ...]


def _sizes_and_steps(name: str, shape: Any, order: str) -> tuple[Shape, Strides]:
    """A shape and its strides. No array needs to have it, so only int64 limits its size."""
    sizes, most = _layout.integers(name, shape), _dtypes.integer_range(INT64)[1]
    if min(sizes, default=0) < 0:
        raise ValueError(f"{name}: shape {sizes} has a negative dimension")
    if math.prod(filter(None, sizes)) > most:
        raise ValueError(f"{name}: shape {sizes} has more than {most} elements")
    direction = 1 if order_letter(name, order, "C", "CF") == "C" else -1
    return sizes, _layout.contiguous_strides(sizes[::direction])[::direction]


def _integers(name: str, x: Array) -> Array:
    if x.dtype.kind not in "biu":
        raise TypeError(f"{name}: indices must be integers, not {x.dtype}")
    return x.astype(INT64, copy=False)


def _check_bounds(name: str, pairs: Sequence[tuple[Array, int]], sizes: Shape) -> None:
    """Refuse indices outside their ranges. It reads one flag for them all."""
    masks = [(x < 0) | (x >= size) for x, size in pairs]
    if masks and reduce(operator.or_, masks).any():
        index = next(x[mask][0] for (x, _), mask in zip(pairs, masks) if mask.any())
        raise ValueError(f"{name}: index {index} is out of bounds for shape {sizes}")


@mirrors(np.unravel_index)
def unravel_index(
    indices: ArrayLike, shape: int | Sequence[int], order: Literal["C", "F"] = "C"
) -> Indices:
    """For each axis of `shape`, the index that each flat index has along it."""
    name = "unravel_index"
    flat = _integers(name, array_of(name, indices))
    sizes, steps = _sizes_and_steps(name, shape, order)
    _check_bounds(name, [(flat, math.prod(sizes))], sizes)
    if flat.ndim and not sizes:
        raise ValueError(f"{name}: shape () takes one index, not an array of shape {flat.shape}")
    return tuple(flat // step % size for step, size in zip(steps, sizes))


@mirrors(np.ravel_multi_index)
def ravel_multi_index(
    multi_index: Sequence[ArrayLike] | Array, dims: int | Sequence[int],
    mode: str | Sequence[str] = "raise", order: Literal["C", "F"] = "C",
) -> Array:  # fmt: skip
    """The flat indices for an array of indices along each axis of shape `dims`.

    `mode` says whether those out of bounds "raise", "wrap" or "clip", for all axes or for each.
    """
    name = "ravel_multi_index"
    sizes, steps = _sizes_and_steps(name, dims, order)
    given = [_integers(name, x) for x in arrays_of(name, *multi_index)]
    modes = [mode] * len(sizes) if isinstance(mode, str) else list(mode)
    if not len(given) == len(modes) == len(sizes) > 0:
        raise ValueError(f"{name}: {len(given)} indices with {mode=} don't fit shape {sizes}")
    if 0 in sizes and 0 not in _layout.broadcast_shapes(name, *(x.shape for x in given)):
        raise ValueError(f"{name}: shape {sizes} has no elements")
    places = [
        x if how == "raise" else Array(within(name, x._view, size or 1, how))
        for x, size, how in zip(given, sizes, modes)
    ]
    flat = reduce(operator.add, map(operator.mul, places, steps))
    if flat.size:
        strict = [(x, size) for x, size, how in zip(given, sizes, modes) if how == "raise"]
        _check_bounds(name, strict, sizes)
    return flat


@mirrors(np.ix_)
def ix_(*args: ArrayLike) -> Indices:
    """Vectors of indices or masks, each along an axis of its own, so that they select a block."""
    results = []
    for axis, (given, x) in enumerate(zip(args, arrays_of("ix_", *args))):
        if x.ndim != 1:
            raise ValueError(f"ix_: needs vectors, got shape {x.shape}")
        if x.dtype is BOOL:
            (x,) = nonzero(x)
        elif not x.size and not isinstance(given, Array | np.ndarray):
            x = x.astype(INT64)
        results.append(Array(expand(x._view, set(range(len(args))) - {axis})))
    return tuple(results)


@mirrors(np.diag_indices)
def diag_indices(n: int, ndim: int = 2) -> Indices:
    """The indices of the main diagonal of an array with `ndim` axes of size `n`."""
    return (Array(ranges.arange(default_device(), 0, operator.index(n), 1, INT64)),) * ndim


@mirrors(np.diag_indices_from)
def diag_indices_from(arr: ArrayLike) -> Indices:
    """`diag_indices` for an array."""
    name, shape = "diag_indices_from", np.shape(arr)
    if len(shape) < 2 or len(set(shape)) > 1:
        raise ValueError(f"{name}: needs two or more axes of one size, got shape {shape}")
    return (Array(ranges.iota(device_among(name, (arr,)), shape[:1])),) * len(shape)


def _triangle(name: str, test: str, shape: Any, k: int, device: Device) -> Indices:
    """The places where column minus row compares with `k` in some way."""
    sizes = _layout.checked_shape(name, shape)
    if len(sizes) != 2:
        raise ValueError(f"{name}: needs a matrix, got shape {sizes}")
    mask = apply(test, ranges.diagonal_numbers(device, *sizes), operator.index(k))
    return tuple(map(Array, gather.nonzero(mask)))


@mirrors(np.tril_indices)
def tril_indices(n: int, k: int = 0, m: int | None = None) -> Indices:
    """The indices on and below diagonal `k` of a matrix with `n` rows and `m` columns."""
    return _triangle("tril_indices", "less_equal", (n, n if m is None else m), k, default_device())


@mirrors(np.triu_indices)
def triu_indices(n: int, k: int = 0, m: int | None = None) -> Indices:
    """The indices on and above diagonal `k` of a matrix with `n` rows and `m` columns."""
    shape = n, n if m is None else m
    return _triangle("triu_indices", "greater_equal", shape, k, default_device())


@mirrors(np.tril_indices_from)
def tril_indices_from(arr: ArrayLike, k: int = 0) -> Indices:
    """`tril_indices` for a matrix."""
    name = "tril_indices_from"
    return _triangle(name, "less_equal", np.shape(arr), k, device_among(name, (arr,)))


@mirrors(np.triu_indices_from)
def triu_indices_from(arr: ArrayLike, k: int = 0) -> Indices:
    """`triu_indices` for a matrix."""
    name = "triu_indices_from"
    return _triangle(name, "greater_equal", np.shape(arr), k, device_among(name, (arr,)))


@mirrors(np.mask_indices)
def mask_indices(n: int, mask_func: Callable[[Array, Any], ArrayLike], k: Any = 0) -> Indices:
    """The indices that `mask_func(matrix, k)` keeps of a square matrix, as `triu` would."""
    return nonzero(mask_func(ones((n, n), INT64), k))
