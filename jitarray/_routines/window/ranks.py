"""The element of one rank in each window. NaN comes last, as in a sort."""

from functools import cache

import numpy as np

from ... import _dtypes
from ..._dtypes import BOOL, INT32, UINT64
from ..._engine.execute.launch import launch_items
from ..._engine.nodes import View, allocate
from ..._kernels.source import fixed
from ..._layout import divide_up, with_item
from ..shape import move_axes, narrow
from ..sort import sort_rows
from .slide import Method, Window, extended, slide

# A network is built for one number of taps and one rank, which only this much work repays.
_LARGEST_NETWORK, _WORTH_A_NETWORK = 128, 1 << 19
# From this size, a run along one axis is quicker to sort.
_LONG_RUN_BYTES = 256
# The pieces in which runs are sorted hold this many times a run.
_PIECE = 4
# The runs that a GPU's work-item walks over.
_GPU_STRETCH = 128


def ranked(x: View, window: Window, rank: int) -> View:
    """The tap at place `rank` of the sorted window."""
    count = len(window.offsets)
    keys = _dtypes.canonical("rank", f"i{x.dtype.itemsize}") if x.dtype.kind == "f" else x.dtype
    if not x.size:
        return allocate(x.device, x.dtype, x.shape)
    if count > min(_LARGEST_NETWORK, _LONG_RUN_BYTES // keys.itemsize):
        spread = np.ptp(window.offsets, axis=0)
        if spread.sum() == spread.max() == count - 1 and not x.device.ends_long_loops:
            return _along_runs(x, window, int(spread.argmax()), rank)
    if count <= _LARGEST_NETWORK and x.size * count >= _WORTH_A_NETWORK:
        options = ("length", count), ("rank", rank), ("comparisons", _comparisons(count, rank))
        return slide(Method("network", keys, options, results=1), x, window, x.dtype)
    # Each tap is read once for each bit, so the edges and the keys are made beforehand.
    bits = 1 if x.dtype is BOOL else 8 * keys.itemsize
    counting = Method("fold", keys, (("op", "rank"), ("weighted", False)), passes=bits)
    return slide(counting, *extended(x, window, keys, x.shape), x.dtype, (rank, bits), x.shape)


@cache
def _comparisons(count: int, rank: int) -> tuple[tuple[int, int], ...]:
    """The pairs of Batcher's odd-even merge sort on which the element at `rank` depends."""
    pairs = []
    for run in (1 << level for level in range((count - 1).bit_length())):
        for gap in (run >> level for level in range(run.bit_length())):
            lows = (a for a in range(gap % run, count - gap) if (a - gap % run) // gap % 2 == 0)
            pairs += [(a, a + gap) for a in lows if a // (2 * run) == (a + gap) // (2 * run)]
    needed, kept = {rank}, []
    for pair in reversed(pairs):
        if needed.intersection(pair):
            needed.update(pair)
            kept.append(pair)
    return tuple(reversed(kept))


def _along_runs(x: View, window: Window, axis: int, rank: int) -> View:
    """`ranked` for a long run on one axis: sorts overlapping pieces, and walks through each."""
    device, length, last = x.device, len(window.offsets), x.ndim - 1
    pieces = divide_up(x.shape[axis], (_PIECE - 1) * length)
    runs = divide_up(x.shape[axis], pieces)
    size = runs + length - 1
    wider, _ = extended(x, window, x.dtype, with_item(x.shape, axis, pieces * runs))
    rows = move_axes(wider, [axis], [last])
    *outer, step = rows.strides
    rows = rows.restride((*rows.shape[:-1], pieces, size), (*outer, runs * step, step))
    ordered, places = sort_rows(rows, False, INT32)
    orders = allocate(device, INT32, rows.shape)
    inverting = device.kernel(fixed("window/invert", INT32))
    launch_items(inverting, rows.size, (places, orders, size), 2 * orders.nbytes)
    result = allocate(device, x.dtype, (*rows.shape[:-2], pieces * runs))
    stretch = max(_GPU_STRETCH, length // 8) if device.gpu_kernels else runs
    stretches = divide_up(runs, stretch)
    marks = allocate(device, UINT64, (rows.size // size * stretches, divide_up(size, 64)))
    arguments = (
        ordered,
        orders,
        marks,
        result,
        size,
        length,
        rank,
        stretch,
        stretches,
        marks.shape[1],
    )
    walking = device.kernel(fixed("window/walk", x.dtype))
    launch_items(walking, marks.shape[0], arguments, 3 * ordered.nbytes)
    return move_axes(narrow(result, last, 0, x.shape[axis]), [last], [axis])
