"""What all launch plans share: vector widths, addressing, and the kernel's geometry argument."""

import struct
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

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
# Plans of each kind that are kept. A loop over a matrix's triangle takes a few for each row.
KEPT_PLANS = 1 << 14
# Enough scalar loads in flight to keep a GPU's memory busy.
SPREAD_WIDTH = 4
# Leaves room for a complex element's two parts, and for stepping past the end.
_MAX_32_BIT = 1 << 29


def power_of_two(at_least: int) -> int:
    return 1 << (max(at_least, 1) - 1).bit_length()


def size_of(axes: Sequence[Axis]) -> int:
    total = 1
    for size, _ in axes:
        total *= size
    return total


def axes_of(shape: Shape, layouts: Sequence[Layout]) -> list[Axis]:
    """Each axis of `shape`, with every operand's stride along it."""
    strides = [_layout.broadcast_strides(own, steps, shape) for own, steps, _ in layouts]
    return list(zip(shape, zip(*strides)))


@lru_cache(maxsize=1024)
def vector_width(device: Device, program: Program, outputs: tuple[DType, ...]) -> int:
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
    sizes, strides = zip(*lanes)
    dense = _layout.contiguous_strides(sizes)
    access = [CONTIGUOUS if m == dense else STRIDED if any(m) else BROADCAST for m in zip(*strides)]
    return Axes(rows, steps, lanes, tuple(access))


def generalize(axes: Axes) -> Axes:
    """The same walk by a kernel that assumes nothing of the layouts."""
    operands = len(axes.access)
    lanes = pad(axes.lanes, _GENERAL_RANK, operands)
    return axes._replace(lanes=lanes, access=(STRIDED,) * operands)


@lru_cache(maxsize=1024)
def loads_of(program: Program) -> tuple[int, ...]:
    """Which of a program's operands are loads. The others are ranges of indices."""
    kinds = [op for op, *_ in program if op in (LOAD, IOTA)]
    return tuple([k for k, op in enumerate(kinds) if op == LOAD])


def must_spread(
    device: Device, program: Program, axes: Axes, layouts: Sequence[Layout], width: int
) -> bool:
    """Whether a GPU kernel has a contiguous operand whose vectors aren't all aligned."""
    if not device.gpu_kernels:
        return False
    outer = axes.rows + axes.steps
    for k in (*loads_of(program), len(layouts) - 1):
        if axes.access[k] == CONTIGUOUS:
            if layouts[k][2] % width:
                return True
            for _, strides in outer:
                if strides[k] % width:
                    return True
    return False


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
        if size >= self.threads_across:
            return self
        lanes = self.lanes // self.threads_across * size if self.single else self.lanes
        return self._replace(lanes=lanes, threads_across=size)

    def counts(self, axes: Axes) -> tuple[int, int, int]:
        """How many tiles cover the rows, the steps and the lanes."""
        down = divide_up(size_of(axes.rows), self.rows)
        deep = divide_up(size_of(axes.steps), self.steps)
        return down, deep, divide_up(size_of(axes.lanes), self.lanes)


def _field_names(ranks: tuple[int, ...], access: tuple[str, ...]) -> tuple[str, ...]:
    """The names of what `_fields` gives."""
    names = ["tiles_across", "tiles_deep", "across_shift"]
    for name, rank in zip(("row", "step", "lane"), ranks):
        names += f"{name}s", f"tile_{name}s"
        moving = [k for k, each in enumerate(access) if name != "lane" or each == STRIDED]
        for axis in range(rank):
            names += [f"{name}{axis}_{part}" for part in ("size", "shift", "magic") if axis]
            names += [f"{name}{axis}_stride{operand}" for operand in moving]
    return tuple(names)


def _fields(axes: Axes, tile: Tile, deep: int, across: int, bits: int) -> list[int]:
    """The geometry that a kernel takes."""
    fields = [across, deep, tile.threads_across.bit_length() - 1]
    for group, share in zip(axes[:3], tile[:3]):
        fields += size_of(group), share
        for axis, (size, strides) in enumerate(group):
            if axis:
                # n // size == (n * magic) >> (bits - 1 + shift) for every n below 2**(bits - 1).
                shift = (size - 1).bit_length()
                fields += size, shift, divide_up(1 << (bits - 1 + shift), size)
            if group is axes.lanes:
                fields += [step for step, each in zip(strides, axes.access) if each == STRIDED]
            else:
                fields += strides
    return fields


def _reach(axes: list[Axis]) -> int:
    """The most that an index, or any operand's address, moves over the axes."""
    reaches = [0] * len(axes[0][1])
    for size, strides in axes:
        for k, stride in enumerate(strides):
            reaches[k] += (size - 1) * abs(stride)
    return max(size_of(axes), *reaches)


def _argument_bytes(program: Program) -> int:
    """An upper bound on all but the geometry."""
    words = {LOAD: 2, TABLE: 2, IOTA: 1}
    leaves = (
        1 + (dtype.kind == "c") if op == SCALAR else words.get(op, 0) for op, dtype, *_ in program
    )
    return 8 * (sum(leaves) + policy.MAX_OUTPUTS + 2)


@lru_cache(maxsize=1024)
def _loop(
    device: Device, program: Program, group_size: int, width: int, spread: bool, bits: int,
    walk: tuple[tuple[int, int, int], tuple[str, ...], tuple[str, ...]],
    square: tuple[bool, tuple[int, ...], int],
) -> Loop:  # fmt: skip
    """What a kernel's source knows. Plans that differ only in their sizes share one."""
    (ranks, access, more_fields), (mirrored, staged, side) = walk, square
    fields = (*_field_names(ranks, access), *more_fields)
    return Loop(
        gpu=device.gpu_kernels,
        group_size=group_size,
        width=width,
        spread=spread,
        mirrored=mirrored,
        prefetch=device.can_prefetch and not device.gpu_kernels,
        index_type="int" if bits == 32 else "long",
        row_rank=ranks[0],
        step_rank=ranks[1],
        lane_rank=ranks[2],
        access=access,
        staged=staged,
        side=side,
        fields=fields,
        fields_in_buffer=len(fields) * bits // 8 + _argument_bytes(program) > policy.ARGUMENT_BYTES,
    )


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
        tile = tile.for_group(group_size)
        bits = 32 if _reach(axes.rows + axes.steps + axes.lanes) < _MAX_32_BIT else 64
        down, deep, across = tile.counts(axes)
        self.groups = down * deep * across
        fields = [*_fields(axes, tile, deep, across, bits), *self._more_fields.values()]
        layout, mask = f"={len(fields)}{'I' if bits == 32 else 'Q'}", (1 << bits) - 1
        self.geometry = struct.pack(layout, *[field & mask for field in fields])
        ranks = len(axes.rows), len(axes.steps), len(axes.lanes)
        walk = ranks, axes.access, tuple(self._more_fields)
        mirrored = tile.transposed and ranks[0] == 1 and down == across
        square = mirrored, tile.staged, tile.lanes if tile.staged else 0
        self.loop = _loop(device, program, group_size, width, spread, bits, walk, square)
        self.source = self._source_for(self.loop)

    def source_with(self, group_size: int) -> str:
        """The source for work-groups of this size, which the plan then has."""
        if group_size != self.loop.group_size:
            self._arrange(group_size)
        return self.source
