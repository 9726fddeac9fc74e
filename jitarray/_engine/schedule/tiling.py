"""What all launch plans share: vector widths, addressing, and the kernel's geometry argument."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ... import _layout
from ..._dtypes import DType
from ..._kernels import random_ops
from ..._kernels.fused import (
    BROADCAST,
    CONTIGUOUS,
    IOTA,
    LOAD,
    SCALAR,
    STRIDED,
    TABLE,
    Loop,
    Program,
)
from ..._layout import Axis, Shape, divide_up
from ..._runtime.device import Device
from ..._runtime.program import Kernel
from .. import policy
from .listing import Layout

# Under this many elements, a layout that isn't plainly contiguous gets one general kernel:
# a build would cost far more than a specialised one saves.
SMALL = 1024
_GENERAL_RANK = 3
# Enough scalar loads in flight to keep a GPU's memory busy.
SPREAD_WIDTH = 4
# Leaves room for a complex element's two parts, and for stepping past the end.
_MAX_32_BIT = 1 << 29


def power_of_two(at_least: int) -> int:
    return 1 << (max(at_least, 1) - 1).bit_length()


def size_of(axes: Sequence[Axis]) -> int:
    return math.prod(size for size, _ in axes)


def axes_of(shape: Shape, layouts: Sequence[Layout]) -> list[Axis]:
    """Each axis of `shape`, with every operand's stride along it."""
    strides = [_layout.broadcast_strides(own, steps, shape) for own, steps, _ in layouts]
    return [(size, tuple(steps[axis] for steps in strides)) for axis, size in enumerate(shape)]


def vector_width(device: Device, program: Program, outputs: Sequence[DType]) -> int:
    """The lanes that suit the dtypes and the device."""
    dtypes = [*(dtype for _, dtype, *_ in program), *outputs]
    widest = max(dtype.itemsize for dtype in dtypes)
    # A complex vector is loaded as twice the lanes, and OpenCL stops at 16.
    most = 8 if any(dtype.kind == "c" for dtype in dtypes) else 16
    if any(op in random_ops.ROWS for op, *_ in program):
        # A draw is a long chain of multiplications, and its lanes share blocks.
        return 4 if device.gpu_kernels else most
    if not device.gpu_kernels:
        # Two registers a value hide the latency of one. Under 8 lanes PoCL's functions differ.
        return min(most, max(8, 2 * device.vector_bytes // widest))
    moved = [*(dtype for op, dtype, *_ in program if op == LOAD), *outputs]
    # 16-byte accesses reach the memory's limit. Past 32 bytes a value, registers run short.
    wanted = 16 // max((dtype.itemsize for dtype in moved), default=4)
    return max(2, min(most, wanted, 32 // widest))


class Axes(NamedTuple):
    """The three groups of axes that a fused kernel walks, and how operands move along the lanes."""

    rows: list[Axis]
    steps: list[Axis]
    lanes: list[Axis]
    access: tuple[str, ...]


def pad(axes: list[Axis], rank: int, operands: int) -> list[Axis]:
    """`axes` with leading axes of size 1, so that more shapes share a kernel."""
    return [(1, (0,) * operands)] * (rank - len(axes)) + axes


def group_axes(rows: list[Axis], steps: list[Axis], lanes: list[Axis], operands: int) -> Axes:
    """Classify each operand by its strides along `lanes`."""
    lanes = lanes or [(1, (1,) * operands)]
    dense = _layout.contiguous_strides(tuple(size for size, _ in lanes))
    moves = [tuple(strides[operand] for _, strides in lanes) for operand in range(operands)]
    access = (CONTIGUOUS if m == dense else STRIDED if any(m) else BROADCAST for m in moves)
    return Axes(rows, steps, lanes, tuple(access))


def generalize(axes: Axes) -> Axes:
    """The same walk by a kernel that assumes nothing of the layouts."""
    operands = len(axes.access)
    lanes = pad(axes.lanes, _GENERAL_RANK, operands)
    return axes._replace(lanes=lanes, access=(STRIDED,) * operands)


def must_spread(
    device: Device, program: Program, axes: Axes, layouts: Sequence[Layout], width: int
) -> bool:
    """Whether a GPU kernel has a contiguous operand whose vectors aren't all aligned."""
    iotas = [op == IOTA for op, *_ in program if op in (LOAD, IOTA)]
    return device.gpu_kernels and any(
        layouts[k][2] % width or any(strides[k] % width for _, strides in axes.rows + axes.steps)
        for k, (access, is_iota) in enumerate(zip(axes.access, [*iotas, False]))
        if access == CONTIGUOUS and not is_iota
    )


class Tile(NamedTuple):
    """The share of one work-group, and how many of its work-items lie along the lanes."""

    rows: int
    steps: int
    lanes: int
    threads_across: int = 1
    # A square tile, for operands that are transposed; and those of them that a GPU stages.
    transposed: bool = False
    staged: tuple[int, ...] = ()
    # Each item takes a single vector of the lanes, instead of looping over the tile's.
    single: bool = False

    def for_group(self, size: int) -> "Tile":
        """The tile for a work-group that may be smaller than planned. Its steps stay the same."""
        across = min(self.threads_across, size)
        lanes = self.lanes // self.threads_across * across if self.single else self.lanes
        return self._replace(lanes=lanes, threads_across=across)

    def counts(self, axes: Axes) -> tuple[int, int, int]:
        """How many tiles cover the rows, the steps and the lanes."""
        down, deep, across = (divide_up(size_of(group), n) for group, n in zip(axes[:3], self[:3]))
        return down, deep, across


def _fields(axes: Axes, tile: Tile, bits: int) -> dict[str, int]:
    _, deep, across = tile.counts(axes)
    fields = {
        "tiles_across": across,
        "tiles_deep": deep,
        "across_shift": tile.threads_across.bit_length() - 1,
    }
    for name, group, share in zip(("row", "step", "lane"), axes[:3], tile[:3]):
        fields[f"{name}s"], fields[f"tile_{name}s"] = size_of(group), share
        for axis, (size, strides) in enumerate(group):
            if axis:
                # n // size == (n * magic) >> (bits - 1 + shift) for every n below 2**(bits - 1).
                shift = (size - 1).bit_length()
                fields[f"{name}{axis}_size"], fields[f"{name}{axis}_shift"] = size, shift
                fields[f"{name}{axis}_magic"] = divide_up(1 << (bits - 1 + shift), size)
            for operand, stride in enumerate(strides):
                if name != "lane" or axes.access[operand] == STRIDED:
                    fields[f"{name}{axis}_stride{operand}"] = stride
    return fields


def _argument_bytes(program: Program) -> int:
    """An upper bound on all but the geometry."""
    words = {LOAD: 2, TABLE: 2, IOTA: 1}
    leaves = (
        1 + (dtype.kind == "c") if op == SCALAR else words.get(op, 0) for op, dtype, *_ in program
    )
    return 8 * (sum(leaves) + policy.MAX_OUTPUTS + 2)


class Plan:
    """A launch with all but its buffers, offsets and scalars settled."""

    def __init__(
        self,
        device: Device,
        program: Program,
        axes: Axes,
        tile: Tile,
        width: int,
        spread: bool,
        source_for: Callable[[Loop], str],
        group_size: int,
        **more_fields: int,
    ) -> None:
        self.device, self._source_for, self._more_fields = device, source_for, more_fields
        self._work = program, axes, tile, width, spread
        self._arrange(group_size)
        # Filled in by the planner.
        self.bytes_written = 0
        # Filled in by the first launch.
        self.kernel: Kernel | None = None

    def _arrange(self, group_size: int) -> None:
        """Settle all that depends on the size of a work-group."""
        device, (program, axes, tile, width, spread) = self.device, self._work
        tile, every = tile.for_group(group_size), axes.rows + axes.steps + axes.lanes
        reaches = (sum((n - 1) * abs(s[k]) for n, s in every) for k in range(len(axes.access)))
        bits = 32 if max([size_of(every), *reaches]) < _MAX_32_BIT else 64
        fields = _fields(axes, tile, bits) | self._more_fields
        down, deep, across = tile.counts(axes)
        self.groups = down * deep * across
        self.geometry = np.array([v % 2**bits for v in fields.values()], f"uint{bits}")
        self.loop = Loop(
            gpu=device.gpu_kernels,
            group_size=group_size,
            width=width,
            spread=spread,
            mirrored=tile.transposed and len(axes.rows) == 1 and down == across,
            prefetch=device.can_prefetch and not device.gpu_kernels,
            index_type="int" if bits == 32 else "long",
            row_rank=len(axes.rows),
            step_rank=len(axes.steps),
            lane_rank=len(axes.lanes),
            access=axes.access,
            staged=tile.staged,
            side=tile.lanes if tile.staged else 0,
            fields=tuple(fields),
            fields_in_buffer=self.geometry.nbytes + _argument_bytes(program)
            > policy.ARGUMENT_BYTES,
        )
        self.packed = self.geometry.tobytes()
        self.source = self._source_for(self.loop)

    def source_with(self, group_size: int) -> str:
        """The source for work-groups of this size, which the plan then has."""
        if group_size != self.loop.group_size:
            self._arrange(group_size)
        return self.source
