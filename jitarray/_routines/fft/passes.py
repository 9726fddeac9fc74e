"""Transforms of smooth lengths: Stockham's method, with radices as large as a tile can hold."""

import math

from ..._kernels.fft import pass_source
from ..._lazy.tiling import divide_up
from . import tables
from .factors import pass_lengths
from .lines import Lines, lanes, new_lines

# A CPU's tile holds lines of this length, one in each lane, and fits the second-level cache.
_CPU_LENGTH = 2048
# With too few lines to fill the lanes, a longer line is quicker in two passes.
_CPU_LONE_LENGTH = 512
_GPU_TILE_BYTES = 32768
# A GPU takes at least this much from each place in memory that it visits.
_GPU_RUN_BYTES = 64
# Work-groups for each compute unit, below which a GPU's tiles shrink.
_GPU_GROUPS = 4


def transform_smooth(x: Lines, sign: int, scale: float) -> Lines:
    """The transform of each line, times `scale`. A `sign` of -1 gives the inverse's sum."""
    outer, n, inner = x.outer, x.length, x.inner
    lengths = pass_lengths(n, _longest_pass(x))
    for length in lengths[:-1]:
        x = _run_pass(x, length, sign, 1.0)
    return _run_pass(x, lengths[-1], sign, scale).reshaped(outer, n, inner)


def _longest_pass(x: Lines) -> int:
    if x.device.gpu_kernels:
        if x.inner == 1 and x.length * x.dtype.itemsize <= _GPU_TILE_BYTES:
            return x.length
        return _GPU_TILE_BYTES // _GPU_RUN_BYTES
    lone = 2 * x.outer * x.inner <= lanes(x.device, x.dtype) and x.length <= _CPU_LENGTH
    return _CPU_LONE_LENGTH if lone else _CPU_LENGTH


def _gpu_tile_lines(x: Lines, length: int, lines: int) -> int:
    """The lines that a work-group takes: a power of two."""
    device, itemsize = x.device, x.dtype.itemsize
    whole_rows = x.inner == 1 and length == x.length
    # Enough for full runs of memory, and for a butterfly or so for each item.
    least = max(1 if whole_rows else _GPU_RUN_BYTES // itemsize, 4 * device.group_size // length)
    wanted = max(least, lines // (_GPU_GROUPS * device.compute_units))
    count = min(wanted, _GPU_TILE_BYTES // (itemsize * length), device.group_size, 2 * lines - 1)
    return 1 << (count.bit_length() - 1)


def _run_pass(x: Lines, length: int, sign: int, scale: float) -> Lines:
    """Take one factor out of the lines' length, and move it to the inner axis."""
    device, dtype, rest = x.device, x.dtype, x.length // length
    lines, width = math.prod((x.outer, rest, x.inner)), lanes(device, dtype)
    # Larger butterflies would spill from the registers.
    radix = 16 if device.gpu_kernels and dtype.itemsize == 8 else 8
    if device.gpu_kernels:
        capacity, per_group = _GPU_TILE_BYTES // dtype.itemsize, _gpu_tile_lines(x, length, lines)
    else:
        capacity, per_group = _CPU_LENGTH, width
    if rest == 1 and x.spare:
        result = x.reshaped(x.outer, 1, length * x.inner)
    else:
        result = new_lines(device, dtype, x.outer, rest, length * x.inner)
    stages = tables.stages(device, dtype, length, radix)
    # The last pass reads no twiddles, so any block can stand in.
    twiddles = tables.twiddles(device, dtype, length, rest) if rest > 1 else (stages[1], 0)
    shape = (lines, length, rest, x.inner, per_group.bit_length() - 1)
    device.kernel(pass_source(dtype, width, device.group_size, capacity, radix)).launch(
        divide_up(lines, per_group),
        device.group_size,
        (*x.place, result.block, *shape, *stages, *twiddles, sign, scale),
        2 * x.nbytes,
    )
    return result
