"""Adds values into the slots that indices name, in an order that is the same in every run."""

import math
from typing import NamedTuple

import numpy as np

from .. import _dtypes
from .._dtypes import BOOL, INT32, INT64, UINT64, DType
from .._kernels.source import fixed
from .._lazy.evaluate import block_of
from .._lazy.graph import View, allocate
from .._lazy.record import copy, dense
from .._lazy.tiling import divide_up
from .._runtime.memory import Block
from . import reduce, sort
from .elementwise import apply, cast, where
from .gather import checked_indices
from .host import constant, item
from .shape import broadcast, narrow, permute, reshape

_REASON = "it took part in a scatter-add"
# On a CPU, a chunk of indices gets a table of its own if it has this many for each slot.
_USES_PER_SLOT = 16
_CPU_CHUNK = 4096
_CACHE_BYTES = 1 << 19
# Every owner of a range of slots reads all the indices, so more of them would gain little.
_MAX_OWNERS = 8
_GPU_CHUNK = 8


class _Addends(NamedTuple):
    """Values of shape (outer, count, inner) as kernels take them. Complex ones count as two."""

    block: Block
    offset: int
    outer_step: int
    step: int


def _parts(dtype: DType) -> int:
    return 2 if dtype.kind == "c" else 1


def _added_as(dtype: DType) -> DType:
    return np.dtype(f"u{dtype.itemsize}") if dtype.kind == "i" else _dtypes.real_part(dtype)


def _unstretched(x: View, axes: range) -> View:
    """`x` with size 1 along those of `axes` that are broadcast."""
    for axis in axes:
        if not x.strides[axis]:
            x = narrow(x, axis, 0, 1)
    return x


def _addends(values: View) -> _Addends:
    values = _unstretched(values, range(2))
    block, offset = dense(values, _REASON)
    outer, count, inner = values.shape
    steps = (count * inner * (outer > 1), inner * (count > 1))
    return _Addends(block, *(n * _parts(values.dtype) for n in (offset, *steps)))


def _add_in_order(x: View, indices: View, values: View) -> tuple[View, bool]:
    """The sums on a CPU, and whether an index was out of bounds."""
    device, (outer, slots, inner), count = x.device, x.shape, indices.shape[1]
    if indices.dtype is UINT64:
        indices = apply("minimum", indices, 2**63 - 1)
    indices = indices if indices.dtype is INT32 else cast(indices, INT64)
    chunks = max(1, count // max(_CPU_CHUNK, _USES_PER_SLOT * slots))
    in_cache = slots * inner * x.dtype.itemsize <= _CACHE_BYTES
    shared = chunks == 1 and not in_cache and count * inner > _CPU_CHUNK
    owners = min(_MAX_OWNERS, divide_up(device.compute_units, outer)) if shared else 1
    rows_per_item = divide_up(_CPU_CHUNK, count * inner)

    tables = allocate(device, x.dtype, (chunks, *x.shape)) if chunks > 1 else copy(x)
    outside, inner = constant("index", device, 0, INT32), inner * _parts(x.dtype)
    source = fixed(
        "add_in_order",
        _added_as(x.dtype),
        rows=inner > 1,
        long_indices=indices.dtype is INT64,
        prefetch=device.can_prefetch,
    )
    arguments = (
        *(block_of(view, _REASON) for view in (tables, outside)),
        *dense(indices, _REASON),
        count * (indices.shape[0] > 1),
        *_addends(values),
        *(outer, count, slots, inner, chunks, owners, rows_per_item, int(in_cache)),
    )
    items = divide_up(outer, rows_per_item) * chunks * owners
    device.kernel(source).launch(items, 1, arguments, indices.nbytes + values.nbytes)
    if chunks > 1:
        is_bool = x.dtype is BOOL
        sums = reduce.truth("any", tables, 0) if is_bool else reduce.fold("sum", tables, x.dtype, 0)
        # Adding 0 would change a -0 that no index names.
        tables = where(sums, apply("add", x, sums), x)
    return tables, bool(item(outside))


def _add_sorted(x: View, indices: View, values: View) -> View:
    """The sums on a GPU, for valid indices: sort them, then add up each run as a tree."""
    device, (outer, slots, inner), count = x.device, x.shape, indices.shape[1]
    slot_dtype = INT32 if max(slots, count) < 2**31 else INT64
    ordered = sort.sort_rows(cast(indices, slot_dtype), False, slot_dtype, (slots - 1).bit_length())
    keys, places = (block_of(view, _REASON) for view in ordered)
    result, dtype, inner = copy(x), _added_as(x.dtype), inner * _parts(x.dtype)
    tables, addends = block_of(result, _REASON), _addends(values)
    source = fixed("add_runs", dtype, chunk=_GPU_CHUNK, long_indices=slot_dtype is INT64)
    permuted, index_step = 1, count * (indices.shape[0] > 1)
    while True:
        chunks = divide_up(count, _GPU_CHUNK)
        items = outer * chunks * inner
        left_keys = device.pool.allocate(outer * chunks * slot_dtype.itemsize)
        left_sums = device.pool.allocate(items * dtype.itemsize)
        arguments = (tables, keys, places, permuted, index_step, *addends, left_keys, left_sums)
        device.kernel(source).launch_items(
            items, (*arguments, count, slots, inner, chunks), _GPU_CHUNK * left_sums.nbytes
        )
        if chunks == 1:
            return result
        keys, addends = left_keys, _Addends(left_sums, 0, chunks * inner, inner)
        permuted, index_step, count = 0, chunks, chunks


def add_along(name: str, x: View, indices: View, values: View, axis: int) -> View:
    """`x` plus `values` at `indices` along an axis. The indices are not yet checked.

    `values` has the dtype of `x`, and its shape but for the axis. `indices` has the same rank, and
    broadcasts to `values`.
    """
    device, slots = x.device, x.shape[axis]
    if not x.size or not values.size or indices.dtype.kind not in "iu":
        checked_indices(name, indices, slots, axis)
        return copy(x)
    # The axes along which the indices vary go in front, so that each index moves a whole row.
    others = [k for k in range(x.ndim) if k != axis]
    indices = broadcast(name, indices, values.shape)
    front = [k for k in others if k < axis or (indices.strides[k] and x.shape[k] > 1)]
    order = [*front, axis, *(k for k in others if k not in front)]
    outer, count = math.prod(x.shape[k] for k in front), values.shape[axis]
    inner, working = x.size // (outer * slots), _dtypes.working(x.dtype)

    indices = _unstretched(reshape(permute(indices, [*front, axis]), (outer, count)), range(1))
    tables = reshape(permute(cast(x, working), order), (outer, slots, inner))
    values = reshape(permute(cast(values, working), order), (outer, count, inner))
    with device.lock:
        if device.gpu_kernels:
            sums = _add_sorted(tables, checked_indices(name, indices, slots, axis), values)
        else:
            sums, outside = _add_in_order(tables, indices, values)
            if outside:
                checked_indices(name, indices, slots, axis)
    sums = reshape(sums, tuple(x.shape[k] for k in order))
    return cast(permute(sums, [order.index(k) for k in range(x.ndim)]), x.dtype)
