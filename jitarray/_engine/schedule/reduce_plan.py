"""Chooses the loop and the tiles of a reduction kernel.

The order of the terms decides how floats round, and whether an input is pending must change no bit.
So for floats all that bears on the order is chosen for the input as it would lie if it were stored,
and whatever is fused in is then addressed within that loop.
"""

import math
import sys
from functools import lru_cache
from typing import NamedTuple

from ... import _layout
from ..._dtypes import BOOL, FLOAT64, DType
from ..._kernels import ops, reducers
from ..._kernels.fused import LOAD, STRIDED, Loop, Program
from ..._kernels.reducers import Pass
from ..._layout import Axis, Shape, Strides, divide_up
from ..._runtime.device import Device
from . import tiling
from .listing import Layout
from .tiling import Axes, Plan, Tile, power_of_two, size_of

# Elements for one CPU work-item, and the vectors of results that it keeps in the nearest cache.
_CPU_TILE = 32768
_CPU_VECTORS = 32
# Work-groups for each GPU compute unit, and the vectors that pay for an item's share of merging.
_GPU_GROUPS = 16
_GPU_VECTORS = 8
_WARP = 32
# Up to these many elements, in all and for each result, a second launch costs more than it saves.
_GPU_UNSPLIT, _GPU_UNSPLIT_STEPS = 1 << 18, 1 << 13
# A tile takes at least this many steps, so that the parts stay small beside the input.
_MIN_STEPS = 256
# One work-group merges all the parts of a result.
_MAX_PARTS = 4096
# Where loops are cut short, the cost that one item takes on. An operation that loops runs a few
# rounds for each unit of its cost, so this leaves a wide margin.
_LOOP_ALLOWANCE = 4096
# A user's operation may loop as long as any of ours.
_USERS_COST = 256


class Reduction(NamedTuple):
    plan: Plan
    # With one part the kernel writes the results; with more, a buffer for each field of the state.
    parts: int
    outputs: tuple[DType, ...]


def _ordered(program: Program, layouts: tuple[Layout, ...], axes: list[Axis]) -> list[int]:
    """The axes from slowest to fastest in the memory of the largest input."""
    order = [axis for axis, (size, _) in enumerate(axes) if size > 1]
    if len(order) > 1 and (loads := tiling.loads_of(program)):
        largest = max(loads, key=lambda k: math.prod(size for size, strides in axes if strides[k]))
        order.sort(key=lambda axis: -(abs(axes[axis][1][largest]) or math.inf))
    return order


def _parted(
    axes: list[Axis], order: list[int], reduced_axes: tuple[int, ...]
) -> tuple[list[Axis], list[Axis]]:
    """The kept axes and the reduced ones, in order."""
    kept = [axes[axis] for axis in order if axis not in reduced_axes]
    return kept, [axes[axis] for axis in order if axis in reduced_axes]


def _split(
    device: Device, kept: list[Axis], reduced: list[Axis], innermost_kept: bool, width: int
) -> tuple[Axes, bool]:
    """The rows, steps and lanes, and whether the lanes run across the reduced axes."""
    operands = len(reduced[0][1])
    along = tiling.group_axes(kept, [], reduced, operands)
    is_flat = not kept and len(reduced) == 1 and STRIDED not in along.access
    if is_flat or size_of(kept) * size_of(reduced) <= tiling.SMALL:
        return along, False
    if innermost_kept:
        across = device.gpu_kernels or size_of(kept) >= width or size_of(reduced) < width
    else:
        across = size_of(reduced) < 2 * width and size_of(kept) >= width
    vectored = kept if across else reduced
    # A short last axis would leave most lanes idle, so the vectors then run across its ends.
    split = len(vectored) - 1 if vectored[-1][0] >= 2 * width else 0
    outer, lanes = vectored[:split], vectored[split:]
    rows, steps = (outer, reduced) if across else (kept, outer)
    return tiling.group_axes(rows, steps, lanes, operands), across


def _most_vectors(device: Device, program: Program) -> int:
    """How many vectors one item may fold. This overrides all that keeps the parts few."""
    if not device.ends_long_loops:
        return sys.maxsize
    rows = [ops.OPS[op] for op, _, *inputs in program if inputs]
    cost = sum(_USERS_COST if row.definition else row.cost for row in rows)
    return divide_up(_LOOP_ALLOWANCE, max(1, cost))


def _tile_along(device: Device, axes: Axes, width: int, may_split: bool, most: int) -> Tile:
    rows, steps, length = map(size_of, axes[:3])
    if device.gpu_kernels:
        vectors = divide_up(length, width)
        across = power_of_two(min(vectors, divide_up(vectors * steps, _GPU_VECTORS)))
        across = min(device.group_size, across) if axes.rows else device.group_size
        tile_rows = device.group_size // across
        wanted = _GPU_GROUPS * device.compute_units // divide_up(rows, tile_rows)
        share = max(across * width * _GPU_VECTORS, steps * length // max(1, wanted))
    else:
        # Interleaved rows share cache lines, so one work-item takes the same stretch of each.
        together = min(rows, width) if STRIDED in axes.access else 1
        across, share = 1, _CPU_TILE // together
        tile_rows = max(together, _CPU_TILE // (steps * length))
    share = max(share, divide_up(steps * length, _MAX_PARTS)) if may_split else steps * length
    stride = across * width
    vectors = min(divide_up(min(length, share), stride), most)
    tile_steps = max(1, min(share // length, most // vectors))
    return Tile(tile_rows, tile_steps, vectors * stride, across)


def _tile_across(device: Device, axes: Axes, width: int, may_split: bool, most: int) -> Tile:
    rows, steps, length = map(size_of, axes[:3])
    if device.gpu_kernels:
        vectors, group = divide_up(length, width), device.group_size
        down = min(max(1, group // _WARP), power_of_two(steps // _GPU_VECTORS))
        across = min(group // down, power_of_two(vectors))
        # With few results and no second pass, narrow tiles are the only way to fill the device.
        while not may_split and across > 1 and rows * vectors < across * device.compute_units:
            across //= 2
        tile_rows, tile_lanes = 1, across * width
        wanted = _GPU_GROUPS * device.compute_units // (rows * divide_up(length, tile_lanes))
        tile_steps = max(group // across * _GPU_VECTORS, steps // max(1, wanted))
    else:
        across, tile_lanes = 1, _CPU_VECTORS * width
        tile_steps = _CPU_TILE // max(width, min(length, tile_lanes))
        tile_rows = max(1, tile_steps // steps)
    tile_steps = max(tile_steps, _MIN_STEPS, divide_up(steps, _MAX_PARTS)) if may_split else steps
    tile_steps = min(tile_steps, device.group_size // across * most)
    return Tile(tile_rows, tile_steps, tile_lanes, across, single=device.gpu_kernels)


@lru_cache(maxsize=1024)
def _states(device: Device, stage: Pass, width: int) -> tuple[int, DType, tuple[DType, ...]]:
    """The most items whose states fit in local memory; the result's dtype, and the state's."""
    rule = reducers.reducer(stage.name, stage.dtype, width, stage.place)
    sizes = [field.dtype.itemsize * width for field in rule.fields]
    state_bytes = divide_up(sum(sizes), max(sizes)) * max(sizes)
    items = min(device.group_size, power_of_two(device.local_room // state_bytes + 1) // 2)
    return items, rule.result, tuple(field.dtype for field in rule.fields)


def _order_matters(program: Program, result: int, stage: Pass) -> bool:
    op, dtype, *inputs = program[result]
    # Doubles count exactly.
    counts = op == "cast" and program[inputs[0]][1] is BOOL and dtype is FLOAT64
    if counts and stage.name in ("sum", "mean"):
        return False
    return stage.dtype.kind in "fc" and not stage.name.startswith("arg")


def _cut(axes: list[Axis], inner: int) -> tuple[list[Axis], list[Axis]]:
    """The outer axes, and the last ones, which hold `inner` elements."""
    k = len(axes)
    while inner > 1:
        k -= 1
        inner //= axes[k][0]
    return _layout.collapse(axes[:k]), _layout.collapse(axes[k:])


def _regrouped(model: Axes, across: bool, kept: list[Axis], reduced: list[Axis]) -> Axes:
    """The walk of `model`, for other operands."""
    operands, small = len(reduced[0][1]), size_of(kept + reduced) <= tiling.SMALL
    outer, lanes = _cut(kept if across else reduced, size_of(model.lanes))
    rows, steps = (outer, _layout.collapse(reduced)) if across else (_layout.collapse(kept), outer)
    axes = tiling.group_axes(rows, steps, lanes, operands)
    if small and (rows or STRIDED in axes.access):
        return tiling.generalize(axes._replace(rows=tiling.pad(rows, 2, operands)))
    return axes


@lru_cache(maxsize=tiling.KEPT_PLANS)
def plan(
    device: Device,
    program: Program,
    results: tuple[int, ...],
    shape: Shape,
    layouts: tuple[Layout, ...],
    walk: Strides,
    reduced_axes: tuple[int, ...],
    stage: Pass,
) -> Reduction:
    """The launch that reduces `results` over some axes, which hold at least two elements.

    `walk` has the strides that the terms would have if they were stored.
    """
    kept_shape = tuple([1 if axis in reduced_axes else size for axis, size in enumerate(shape)])
    count = math.prod(kept_shape)
    # Each part's results follow the last one's, so their number decides the alignment.
    layouts = (*layouts, (kept_shape, _layout.contiguous_strides(kept_shape), count))
    rounds = _order_matters(program, results[0], stage)
    model: Program = ((LOAD, stage.dtype),) if rounds else program
    model_layouts = ((shape, walk, 0), layouts[-1]) if rounds else layouts
    model_axes = tiling.axes_of(shape, model_layouts)
    order = _ordered(model, model_layouts, model_axes)

    width = tiling.vector_width(device, model, (stage.dtype,))
    kept, reduced = _parted(model_axes, order, reduced_axes)
    kept, reduced = _layout.collapse(kept), _layout.collapse(reduced)
    modelled, across = _split(device, kept, reduced, order[-1] not in reduced_axes, width)
    kept, reduced = _parted(tiling.axes_of(shape, layouts), order, reduced_axes)
    axes = _regrouped(modelled, across, kept, reduced)
    # Strided lanes load one by one anyway, and neighbouring items then share cache lines.
    strided = device.gpu_kernels and across and STRIDED in axes.access
    spread = strided or tiling.must_spread(device, program, axes, layouts, width)
    if spread:
        # Floats never have more lanes than this.
        width = min(width, tiling.SPREAD_WIDTH)
    size = math.prod(shape)
    short = device.gpu_kernels and size <= _GPU_UNSPLIT and size // count <= _GPU_UNSPLIT_STEPS
    may_split = not (stage.reads_states or short)
    most = _most_vectors(device, program)
    if across:
        tile = _tile_across(device, modelled, width, may_split, most)
    else:
        tile = _tile_along(device, modelled, width, may_split, most)
    _, deep, wide = tile.counts(axes)
    parts = deep if across else deep * wide

    vectors = 0 if not across else 1 if device.gpu_kernels else _CPU_VECTORS

    def source_for(loop: Loop) -> str:
        return reducers.reduction_source(program, results, loop, stage, vectors, parts == 1)

    group_size, dtype, fields = _states(device, stage, width)
    result = Plan(device, program, axes, tile, width, spread, source_for, group_size, results=count)
    outputs = (dtype,) if parts == 1 else fields
    result.bytes_written = parts * count * sum([each.itemsize for each in outputs])
    return Reduction(result, parts, outputs)
