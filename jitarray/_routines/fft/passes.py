"""Transforms of smooth lengths: Stockham's method, with radices as large as a tile can hold."""

import math

from ..._kernels.fft import pass_source
from ..._lazy.tiling import divide_up
from . import tables
from .factors import pass_lengths
from .lines import Lines, lanes, new_lines

# The longest line in a CPU's tile, and the vectors and the bytes that the tile holds at most.
_CPU_LENGTH = 2048
_CPU_TILE_VECTORS = 8192
_CPU_TILE_BYTES = 512 << 10
_CPU_MOST_PARTS = 32
# With too few lines to fill the lanes, a longer line is quicker in two passes.
_CPU_LONE_LENGTH = 512
_GPU_TILE_BYTES = 32 << 10
# What a work-group tries to take from each place in memory that it visits.
_CPU_RUN_BYTES = 256
_GPU_RUN_BYTES = 64
# Work-groups for each compute unit, below which tiles shrink.
_GROUPS_PER_UNIT = 4


def transform_smooth(x: Lines, sign: int, scale: float) -> Lines:
    """The transform of each line, times `scale`. A `sign` of -1 gives the inverse's sum."""
    outer, n, inner = x.outer, x.length, x.inner
    lengths = pass_lengths(n, _longest_pass(x))
    for length in lengths[:-1]:
        x = _run_pass(x, length, sign, 1.0)
    return _run_pass(x, lengths[-1], sign, scale).reshaped(outer, n, inner)


def _longest_pass(x: Lines) -> int:
    width = lanes(x.device, x.dtype)
    if width == 1:
        if x.inner == 1 and x.length * x.dtype.itemsize <= _GPU_TILE_BYTES:
            return x.length
        return _GPU_TILE_BYTES // _GPU_RUN_BYTES
    lone = 2 * x.outer * x.inner <= width and x.length <= _CPU_LENGTH
    return _CPU_LONE_LENGTH if lone else _CPU_LENGTH


def _gpu_tile(x: Lines, length: int, lines: int) -> tuple[int, int]:
    """The numbers that a tile has room for, and the most lines that it should take."""
    device, capacity = x.device, _GPU_TILE_BYTES // x.dtype.itemsize
    run = 1 if x.inner == 1 and length == x.length else _GPU_RUN_BYTES // x.dtype.itemsize
    # Enough for full runs of memory, and for a butterfly or so for each item.
    least = max(run, 4 * device.group_size // length)
    wanted = max(least, lines // (_GROUPS_PER_UNIT * device.compute_units))
    return capacity, min(wanted, capacity // length, device.group_size, 2 * lines - 1)


def _cpu_tile(x: Lines, length: int, lines: int) -> tuple[int, int]:
    """The vectors that a tile has room for, and the most lines that it should take."""
    width, itemsize = lanes(x.device, x.dtype), x.dtype.itemsize
    vectors = min(_CPU_TILE_VECTORS, _CPU_TILE_BYTES // (width * itemsize))
    # Short lines go together too, to spread the cost of starting a work-group.
    run = 1 if x.inner == 1 and length == x.length else _CPU_RUN_BYTES // itemsize
    wanted = max(run, width * (_CPU_MOST_PARTS * 4 // length))
    shared_out = lines // (_GROUPS_PER_UNIT * x.device.compute_units)
    parts = min(min(wanted, shared_out) // width, vectors // length, _CPU_MOST_PARTS)
    # Each part has a spare place.
    return vectors + _CPU_MOST_PARTS, max(1, parts) * width


def _run_pass(x: Lines, length: int, sign: int, scale: float) -> Lines:
    """Take one factor out of the lines' length, and move it to the inner axis."""
    device, dtype, rest = x.device, x.dtype, x.length // length
    lines, width = math.prod((x.outer, rest, x.inner)), lanes(device, dtype)
    # Larger butterflies would spill from the registers.
    radix = 16 if width == 1 and dtype.itemsize == 8 else 8
    capacity, most_lines = (_gpu_tile if width == 1 else _cpu_tile)(x, length, lines)
    shift = most_lines.bit_length() - 1
    if rest == 1 and x.spare:
        result = x.reshaped(x.outer, 1, length * x.inner)
    else:
        result = new_lines(device, dtype, x.outer, rest, length * x.inner)
    stages = tables.stages(device, dtype, length, radix)
    # The last pass reads no twiddles, so any block can stand in.
    twiddles = tables.twiddles(device, dtype, length, rest) if rest > 1 else (stages[1], 0)
    shape = (lines, length, rest, x.inner, shift)
    source = pass_source(dtype, width, device.group_size, capacity, radix, device.can_prefetch)
    device.kernel(source).launch(
        divide_up(lines, 1 << shift),
        device.group_size,
        (*x.place, result.block, *shape, *stages, *twiddles, sign, scale),
        2 * x.nbytes,
    )
    return result
