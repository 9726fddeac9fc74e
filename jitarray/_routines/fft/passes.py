"""Transforms of smooth lengths: Stockham's method, with radices as large as a tile can hold."""

import math
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from ..._dtypes import DType
from ..._engine.execute.launch import launch
from ..._kernels.fft import pass_source
from ..._kernels.fft_fitted import Rounds
from ..._layout import divide_up
from ..._runtime.device import Device
from ..._runtime.program import Kernel
from . import tables
from .factors import pass_lengths, radices, rounds
from .lines import Lines, lanes

# The longest line in a CPU's tile, the vectors that the tile holds at most, and its bytes in the
# device's workspace and on a stack.
_CPU_LENGTH = 2048
_CPU_TILE_VECTORS = 8192
_CPU_TILE_BYTES, _STACK_TILE_BYTES = 512 << 10, 256 << 10
_CPU_MOST_PARTS = 32
# With too few lines to fill the lanes, a longer line is quicker in two passes.
_CPU_LONE_LENGTH = 512
_GPU_TILE_BYTES = 32 << 10
# What a work-group tries to take from each place in memory that it visits. A GPU takes less to
# save a pass: its fitted kernels hold twice the tile.
_CPU_RUN_BYTES = 256
_GPU_RUN_BYTES, _GPU_LEAST_RUN_BYTES = 64, 16
# Work-groups for each compute unit, below which tiles shrink.
_GROUPS_PER_UNIT = 4

# A transform's part in a larger one, which bears on a GPU's passes.
Role: TypeAlias = Literal["alone", "to untangle", "turning back"]


class Shape(NamedTuple):
    """All that the passes depend on."""

    device: Device
    dtype: DType
    outer: int
    length: int
    inner: int


class _Pass(NamedTuple):
    """Takes one factor out of the lines' length, and moves it to the inner axis."""

    kernel: Kernel
    groups: int
    radices: tuple[int, ...]
    # As the kernel takes them.
    lines: int
    length: int
    rest: int
    inner: int
    shift: int


def transform_smooth(x: Lines, sign: int, scale: float, role: Role = "alone") -> Lines:
    """The transform of each line, times `scale`. A `sign` of -1 gives the inverse's sum."""
    device, dtype, outer, n, inner, block, offset, pitch, spare = x
    nbytes, scratch = x.nbytes, () if device.gpu_kernels else device.workspace
    passes = _plan(device, dtype, outer, n, inner, role)
    for kernel, groups, factors, lines, length, rest, across, shift in passes:
        result = block if rest == 1 and spare else device.pool.allocate(nbytes)
        stages = tables.stages(device, dtype, factors)
        # The last pass reads no twiddles, so any block can stand in.
        ending: tables.Table = stages[1], 0, sign, scale
        if rest > 1:
            ending = *tables.twiddles(device, dtype, length, rest), sign, 1.0
        arguments = block, offset, pitch, result, lines, length, rest, across, shift
        launch(kernel, groups, arguments + stages + ending + scratch, 2 * nbytes)
        block, offset, pitch, spare = result, 0, n * inner, True
    return Lines(device, dtype, outer, n, inner, block, 0, n * inner, True)


def gpu_rounds(x: Shape, role: Role) -> list[Rounds]:
    """The stages of each of a GPU's passes. The general and the fitted kernels take the same."""
    limit = _longest_pass(x)
    # A fitted kernel holds each line together with its mirror image.
    if role == "to untangle" and x.length > limit:
        limit //= 2
    # Then a convolution's inverse starts on the very lines that its forward transform ends on.
    step = -1 if role == "turning back" else 1
    lengths = pass_lengths(x.length, limit)
    return [rounds(length, _largest_radix(x))[::step] for length in lengths[::step]]


def _largest_radix(x: Shape) -> int:
    # Larger butterflies would spill from the registers.
    return 16 if lanes(x.device, x.dtype) == 1 and x.dtype.itemsize == 8 else 8


@lru_cache(maxsize=1024)
def _plan(device: Device, dtype: DType, outer: int, n: int, inner: int, role: Role) -> list[_Pass]:
    x, passes, width = Shape(device, dtype, outer, n, inner), [], lanes(device, dtype)
    radix = _largest_radix(x)
    if width == 1:
        options = _gpu_tile_bytes(device) // dtype.itemsize, radix, False, 0
        stages = [sum(each, ()) for each in gpu_rounds(x, role)]
    else:
        # Each part has a spare place.
        vectors = cpu_vectors(device, dtype) + _CPU_MOST_PARTS
        options = vectors, radix, device.can_prefetch, device.slot_bytes
        stages = [radices(length, radix) for length in pass_lengths(n, _longest_pass(x))]
    kernel = device.fitted_kernel(lambda size: pass_source(dtype, width, size, *options))
    for factors in stages:
        length = math.prod(factors)
        rest = x.length // length
        lines = x.outer * rest * x.inner
        if width == 1:
            most_lines = _gpu_lines(x, length, lines, kernel.group_size)
        else:
            most_lines = _cpu_lines(x, length, lines)
        shift = most_lines.bit_length() - 1
        groups = divide_up(lines, 1 << shift)
        passes.append(_Pass(kernel, groups, factors, lines, length, rest, x.inner, shift))
        x = x._replace(length=rest, inner=length * x.inner)
    return passes


def _longest_pass(x: Shape) -> int:
    width = lanes(x.device, x.dtype)
    if width == 1:
        room = _gpu_tile_bytes(x.device)
        if x.inner == 1 and x.length * x.dtype.itemsize <= room:
            return x.length
        return room // _GPU_LEAST_RUN_BYTES
    lone = 2 * x.outer * x.inner <= width and x.length <= _CPU_LENGTH
    return min(_CPU_LONE_LENGTH if lone else _CPU_LENGTH, cpu_vectors(x.device, x.dtype))


def cpu_vectors(device: Device, dtype: DType) -> int:
    """How many vectors of complex numbers a CPU's tile holds."""
    room = _CPU_TILE_BYTES if device.slot_bytes else _STACK_TILE_BYTES
    return min(_CPU_TILE_VECTORS, room // (lanes(device, dtype) * dtype.itemsize))


def _gpu_tile_bytes(device: Device) -> int:
    # A multiple of 16 numbers, since the tile's places are shuffled within such runs.
    return min(_GPU_TILE_BYTES, device.local_room // 256 * 256)


def _gpu_lines(x: Shape, length: int, lines: int, group: int) -> int:
    """The most lines that a tile should take."""
    device, capacity = x.device, _gpu_tile_bytes(x.device) // x.dtype.itemsize
    run = 1 if x.inner == 1 and length == x.length else _GPU_RUN_BYTES // x.dtype.itemsize
    # Enough for full runs of memory, and for a butterfly or so for each item.
    least = max(run, 4 * group // length)
    wanted = max(least, lines // (_GROUPS_PER_UNIT * device.compute_units))
    return min(wanted, capacity // length, group, 2 * lines - 1)


def _cpu_lines(x: Shape, length: int, lines: int) -> int:
    """The most lines that a tile should take."""
    width, itemsize, vectors = (
        lanes(x.device, x.dtype),
        x.dtype.itemsize,
        cpu_vectors(x.device, x.dtype),
    )
    # Short lines go together too, to spread the cost of starting a work-group.
    run = 1 if x.inner == 1 and length == x.length else _CPU_RUN_BYTES // itemsize
    wanted = max(run, width * (_CPU_MOST_PARTS * 4 // length))
    shared_out = lines // (_GROUPS_PER_UNIT * x.device.compute_units)
    parts = min(min(wanted, shared_out) // width, vectors // length, _CPU_MOST_PARTS)
    return max(1, parts) * width
