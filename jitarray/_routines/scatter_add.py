"""Adds values into the slots that indices name, in an order that is the same in every run."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import _dtypes
from .._dtypes import BOOL, INT32, INT64, UINT32, UINT64, DType
from .._engine.execute.compute import block_of
from .._engine.execute.launch import launch, launch_items
from .._engine.nodes import View, allocate
from .._engine.record import copy, dense
from .._kernels.source import fixed
from .._layout import divide_up
from .._runtime.memory import Block
from . import radix, reduce, sort
from .bounds import checked_indices
from .elementwise import apply, cast, where
from .host import constant, item
from .shape import broadcast, narrow, permute, reshape

_REASON = "it took part in a scatter-add"
# On a CPU, a chunk of indices gets a table of its own if it has this many for each slot.
_USES_PER_SLOT = 16
_CPU_CHUNK = 4096
_CACHE_BYTES = 1 << 19
# Every owner of a range of slots reads all the indices, so more of them would gain little.
_MAX_OWNERS = 8
# The sorted indices for a GPU's item. It takes more of long runs of wide rows, for fewer launches.
_GPU_CHUNK, _GPU_WIDE_CHUNK, _WIDE = 8, 32, 8
# The sorted indices for a work-group, where each moves one number.
_TILE = _GPU_CHUNK**3
_CARRIED_COUNT = 1 << 14
# Atomics beat a sort while the table stays in a GPU's cache.
_ATOMIC_BYTES = 1 << 25
_GROUPS_PER_UNIT = 8
# A GPU counts up to this many slots in local memory, a chunk of the indices in each work-group.
_LOCAL_SLOTS = 4096
_COUNTED_CHUNK = 1 << 14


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


def _add_in_order(x: View, indices: View, values: View) -> tuple[View, View]:
    """The sums on a CPU, which adds each slot's values in their order; whether an index is bad."""
    device, (outer, slots, inner), count = x.device, x.shape, indices.shape[1]
    outside = constant("scatter", device, 0, INT32)
    chunks = max(1, count // max(_CPU_CHUNK, _USES_PER_SLOT * slots))
    in_cache = slots * inner * x.dtype.itemsize <= _CACHE_BYTES
    shared = chunks == 1 and not in_cache and count * inner > _CPU_CHUNK
    owners = min(_MAX_OWNERS, divide_up(device.compute_units, outer)) if shared else 1
    rows_per_item = divide_up(_CPU_CHUNK, count * inner)

    tables = allocate(device, x.dtype, (chunks, *x.shape)) if chunks > 1 else copy(x)
    inner *= _parts(x.dtype)
    source = fixed(
        "add_in_order",
        _added_as(x.dtype),
        rows=inner > 1,
        long_indices=indices.dtype is INT64,
        prefetch=device.can_prefetch,
    )
    arguments = (
        tables,
        outside,
        *dense(indices, _REASON),
        count * (indices.shape[0] > 1),
        *_addends(values),
        *(outer, count, slots, inner, chunks, owners, rows_per_item, int(in_cache)),
    )
    items = divide_up(outer, rows_per_item) * chunks * owners
    launch(device.kernel(source), items, arguments, indices.nbytes + values.nbytes, 1)
    if chunks > 1:
        is_bool = x.dtype is BOOL
        sums = reduce.truth("any", tables, 0) if is_bool else reduce.fold("sum", tables, x.dtype, 0)
        # Adding 0 would change a -0 that no index names.
        tables = where(sums, apply("add", x, sums), x)
    return tables, outside


class _Order(NamedTuple):
    """Rows of indices in rising order."""

    keys: View
    # Where each was, or its value.
    companions: View
    carries_values: bool
    # Whether an index was out of bounds.
    outside: View


def _sorted(indices: View, slots: int, values: View | None) -> _Order:
    """Values as small as their places take their seats in the sort, which saves a random read."""
    device, count = indices.device, indices.shape[1]
    slot_dtype = INT32 if max(slots, count) < 2**31 else INT64
    outside = constant("scatter", device, 0, INT32)
    valid, bits = allocate(device, slot_dtype, indices.shape), (slots - 1).bit_length()
    check = device.kernel(fixed("checked_slots", indices.dtype, long_slots=slot_dtype is INT64))
    arguments = (*dense(indices, _REASON), valid, outside, slots)
    launch_items(check, valid.size, arguments, indices.nbytes + valid.nbytes)
    fits = values and (values.size, values.dtype.itemsize) == (valid.size, 4) and values.strides[1]
    if values and fits and count >= _CARRIED_COUNT and radix.can_sort(valid, slot_dtype):
        keys, carried = radix.sort_pairs(valid, values, bits)
        return _Order(keys, reshape(carried, values.shape), True, outside)
    keys, places = sort.sort_rows(valid, False, slot_dtype, bits)
    return _Order(keys, places, False, outside)


def _order_of(indices: View, slots: int, values: View) -> _Order:
    """A loop adds at the same indices, so from their second use their block keeps the order."""
    block = block_of(indices, _REASON)
    key = indices.dtype, indices.shape, indices.strides, indices.offset, slots
    if block.shared:
        return _sorted(indices, slots, values)
    if block.seen_as is _Order and (noted := block.seen) and noted[0] == key:
        noted[1] = noted.get(1) or _sorted(indices, slots, None)
        return noted[1]
    block.seen = None
    block.seen_as = _Order
    block.seen = {0: key}
    return _sorted(indices, slots, values)


def _add_sorted(x: View, indices: View, values: View) -> tuple[View, View]:
    """The same on a GPU: sort the indices, then add up each run of equal ones as a tree."""
    device, (outer, slots, inner), count = x.device, x.shape, indices.shape[1]
    order = _order_of(indices, slots, values)
    keys, places = (block_of(view, _REASON) for view in order[:2])
    permuted, slot_dtype = not order.carries_values, order.keys.dtype
    values = values if permuted else order.companions

    result, dtype, inner = copy(x), _added_as(x.dtype), inner * _parts(x.dtype)
    addends, index_step = _addends(values), count * (indices.shape[0] > 1)
    long_indices = slot_dtype is INT64
    in_tiles = inner == 1 and count >= _TILE
    if in_tiles:
        width, chunk = 1, _TILE
        kernel = device.fitted_kernel(
            lambda size: fixed("add_tiles", dtype, group=size, long_indices=long_indices),
            _TILE // _GPU_CHUNK,
        )
    else:
        long_runs = inner >= _WIDE and count >= _GPU_WIDE_CHUNK * slots
        chunk = _GPU_WIDE_CHUNK if long_runs else _GPU_CHUNK
        # A vector must be aligned.
        widest = 1 if addends.block.shared else min(4, 16 // dtype.itemsize)
        width = math.gcd(inner, addends.offset, widest)
        kernel = device.kernel(
            fixed("add_runs", dtype, width, chunk=chunk, long_indices=long_indices)
        )
        inner, addends = inner // width, _Addends(addends.block, *(n // width for n in addends[1:]))
    while True:
        chunks = divide_up(count, chunk)
        items = outer * chunks * inner
        left_keys = device.pool.allocate(outer * chunks * slot_dtype.itemsize)
        left_sums = device.pool.allocate(items * width * dtype.itemsize)
        inputs = (keys, places, int(permuted), index_step, *addends)
        arguments = (result, *inputs, left_keys, left_sums, count, slots)
        if in_tiles:
            launch(kernel, items, (*arguments, chunks), chunk * left_sums.nbytes)
        else:
            launch_items(kernel, items, (*arguments, inner, chunks), chunk * left_sums.nbytes)
        if chunks == 1:
            return result, order.outside
        keys, addends = left_keys, _Addends(left_sums, 0, chunks * inner, inner)
        permuted, index_step, count = False, chunks, chunks


def _add_atomically(x: View, indices: View, values: View) -> tuple[View, View]:
    """The same for integers, which need no order."""
    device, (_, slots, inner), count = x.device, x.shape, indices.shape[1]
    result, outside = copy(x), constant("scatter", device, 0, INT32)
    dtype, long_indices = _added_as(x.dtype), indices.dtype is INT64
    kernel = device.fitted_kernel(
        lambda size: fixed("add_atomically", dtype, group=size, long_indices=long_indices)
    )
    rounds = divide_up(values.size, _GROUPS_PER_UNIT * device.compute_units * kernel.group_size)
    chunk = min(rounds * kernel.group_size, _COUNTED_CHUNK)
    inputs = (*dense(indices, _REASON), count * (indices.shape[0] > 1), *_addends(values))
    arguments = (result, outside, *inputs, count, slots, inner, chunk, values.size)
    launch(kernel, divide_up(values.size, chunk), arguments, indices.nbytes + values.nbytes)
    return result, outside


def _method_for(x: View, values: View) -> Callable[[View, View, View], tuple[View, View]]:
    if not x.device.gpu_kernels:
        return _add_in_order
    has_atomics = x.dtype.kind in "iu" and x.dtype.itemsize >= 4
    fits = x.nbytes <= _ATOMIC_BYTES and values.size < 2**31
    return _add_atomically if has_atomics and fits else _add_sorted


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
    # So that no large unsigned index wraps to a valid negative one.
    signed = apply("minimum", indices, 2**63 - 1) if indices.dtype is UINT64 else indices
    signed = signed if signed.dtype is INT32 else cast(signed, INT64)
    with device.lock:
        sums, outside = _method_for(tables, values)(tables, signed, values)
    if item(outside):
        checked_indices(name, indices, slots, axis)
    sums = reshape(sums, tuple(x.shape[k] for k in order))
    return cast(permute(sums, [order.index(k) for k in range(x.ndim)]), x.dtype)


def count_uses(name: str, indices: View, slots: int) -> View:
    """How often each slot occurs in a non-empty vector of valid, non-negative indices."""
    device = indices.device
    if not device.gpu_kernels or slots > _LOCAL_SLOTS:
        ones = broadcast(name, constant(name, device, 1, INT64), indices.shape)
        return add_along(name, constant(name, device, 0, INT64, (slots,)), indices, ones, 0)
    groups = divide_up(indices.size, _COUNTED_CHUNK)
    counts = allocate(device, UINT32, (groups, slots))
    options = {"most_bins": _LOCAL_SLOTS, "chunk": _COUNTED_CHUNK}
    with device.lock:
        arguments = (*dense(indices, _REASON), indices.size, counts, slots)
        kernel = device.fitted_kernel(
            lambda size: fixed("histogram", indices.dtype, 1, group=size, **options)
        )
        launch(kernel, groups, arguments, indices.nbytes)
    return reduce.fold("sum", counts, INT64, 0)
