"""Chooses the loop and the tiles of an elementwise kernel."""

import math
from functools import lru_cache, partial

from ... import _layout
from ..._kernels import fused
from ..._kernels.fused import IOTA, LOAD, STRIDED, Program
from ..._layout import Axis, Shape, divide_up
from ..._runtime.device import Device
from . import tiling
from .listing import Layout
from .tiling import Axes, Plan, Tile

# Elements for one CPU work-item: enough to hide the cost of starting it.
_CPU_TILE = 8192
# Vectors for one GPU work-item, on arrays that fill the device anyway.
_GPU_REPEATS = 4
_GPU_FULL = 1 << 22
# A transposed operand is read in blocks, so that each cache line is used up while it is near.
_TRANSPOSED_SIDE = 64
# Bytes for each place of such a block that fit the 32 KB of local memory that OpenCL guarantees,
# at the full side and at half of it.
_STAGED_BYTES, _STAGED_BYTES_AT_HALF = 6, 24


def _transposed_axis(axes: list[Axis]) -> int | None:
    """An outer axis along which some operand lies closer together than along the lanes."""
    for operand, lane_stride in enumerate(axes[-1][1]):
        for axis, (_, strides) in enumerate(axes[:-1]):
            if 0 < abs(strides[operand]) < abs(lane_stride):
                return axis
    return None


def _split(axes: list[Axis], operands: int, width: int) -> tuple[Axes, bool]:
    """The rows and the lanes, and whether an operand is transposed."""
    flat = tiling.group_axes([], [], axes, operands)
    if len(axes) <= 1 and STRIDED not in flat.access:
        return flat, False
    if tiling.size_of(axes) <= tiling.SMALL:
        return tiling.generalize(flat), False
    length = axes[-1][0]
    if length < 4 * width and length % width:
        # Rows this short would leave most lanes idle, so let the vectors run across their ends.
        return flat, False
    rows, transposed = axes[:-1], _transposed_axis(axes)
    if transposed is not None:
        rows.append(rows.pop(transposed))
    return tiling.group_axes(rows, [], axes[-1:], operands), transposed is not None


def _only_broadcasts_stray(flat: Axes) -> bool:
    """Whether every operand that isn't contiguous over the whole array is a broadcast one."""
    strided = [k for k, access in enumerate(flat.access) if access == STRIDED]
    return all(any(not strides[k] for _, strides in flat.lanes) for k in strided)


def _square_tile(device: Device, program: Program, axes: Axes, width: int) -> Tile:
    side = _TRANSPOSED_SIDE
    # The bytes of an element of each staged operand.
    staged: dict[int, int] = {}
    if device.gpu_kernels:
        operands = [(op, dtype) for op, dtype, *_ in program if op in (LOAD, IOTA)]
        for k, (op, dtype) in enumerate(operands):
            transposed = op == LOAD and 0 < abs(axes.rows[-1][1][k]) < abs(axes.lanes[0][1][k])
            if transposed and sum(staged.values()) + dtype.itemsize <= _STAGED_BYTES_AT_HALF:
                staged[k] = dtype.itemsize
        side //= 1 if sum(staged.values()) <= _STAGED_BYTES else 2
    return Tile(side, 1, side, min(device.group_size, side // width), True, tuple(staged))


def _tile(device: Device, axes: Axes, width: int) -> Tile:
    length = tiling.size_of(axes.lanes)
    if not device.gpu_kernels:
        return Tile(max(1, _CPU_TILE // length), 1, _CPU_TILE)
    across = device.group_size
    if axes.rows:
        across = min(across, tiling.power_of_two(divide_up(length, width)))
    repeats = _GPU_REPEATS if length * tiling.size_of(axes.rows) >= _GPU_FULL else 1
    return Tile(device.group_size // across, 1, across * width * repeats, across)


@lru_cache(maxsize=tiling.KEPT_PLANS)
def plan(
    device: Device,
    program: Program,
    results: tuple[int, ...],
    shape: Shape,
    layouts: tuple[Layout, ...],
    target: Layout | None = None,
    scatter: bool = False,
) -> Plan:
    """The launch that computes `results`. The outputs are in C order, unless like `target`.

    With `scatter`, the results are a value and the address to store it at.
    """
    layouts = (*layouts, target or (shape, _layout.contiguous_strides(shape), 0))
    outputs = tuple([program[k][1] for k in results[: 1 if scatter else None]])
    width = tiling.vector_width(device, program, outputs)
    in_output_order = sorted(tiling.axes_of(shape, layouts), key=lambda axis: -abs(axis[1][-1]))
    collapsed = _layout.collapse(in_output_order)
    axes, transposed = _split(collapsed, len(layouts), width)
    spread = tiling.must_spread(device, program, axes, layouts, width)
    if spread and _only_broadcasts_stray(
        flat := tiling.group_axes([], [], collapsed, len(layouts))
    ):
        # Rows of an odd length start unaligned, but vectors that run across their ends needn't.
        axes, transposed = flat, False
        spread = tiling.must_spread(device, program, axes, layouts, width)
    if spread:
        width = tiling.SPREAD_WIDTH
    tile = _square_tile(device, program, axes, width) if transposed else _tile(device, axes, width)
    if scatter:
        source_for = partial(fused.scatter_source, program, results[0], results[1])
    else:
        source_for = partial(fused.elementwise_source, program, results)
    result = Plan(device, program, axes, tile, width, spread, source_for, device.group_size)
    result.bytes_written = math.prod(shape) * sum(dtype.itemsize for dtype in outputs)
    return result
