"""Runs a reduction, with its input's pending operations fused into it. Callers hold the lock."""

from functools import cache

from ..._dtypes import INT64, UINT64, DType
from ..._hot import Word
from ..._kernels import general
from ..._kernels.fused import LOAD
from ..._kernels.reducers import Pass
from ..._layout import Strides, divide_up, size_of
from ..._runtime.device import Device
from ..._runtime.memory import Block
from ..nodes import Node, load_node
from ..schedule import reduce_plan
from ..schedule.listing import Listing
from ..schedule.trace import Work
from . import choice
from .compute import compute, trace_for_kernel
from .tape import Tape, tape_of

# Reductions of up to this many elements go on the tape, on a CPU and on a GPU. Only the shape
# decides that, since the order of a sum's terms follows from it.
_SMALL = {False: 1 << 14, True: 1 << 12}
# The same for the parts of a large one. On a GPU they are a fair share of its time.
_SMALL_PARTS = {False: 1 << 15, True: 1 << 11}
# The terms for each work-group, where the general kernel takes a large first pass.
_SHARE = {False: 1 << 14, True: 1 << 11}


@cache
def _has_reducer(stage: Pass) -> bool:
    """Whether the general kernel can do a pass."""
    name, dtype, _, reads_states = stage
    if dtype.kind == "c":
        return name in ("sum", "mean")
    if name not in general.REDUCERS or (reads_states and name not in ("sum", "mean", "max", "min")):
        return False
    # Its integers are signed.
    return dtype is not UINT64 or name == "sum"


@cache
def _result_of(stage: Pass) -> tuple[DType, int, int]:
    """The results' dtype, the bytes of each, and the commands that a tape needs for them."""
    result = INT64 if stage.name.startswith("arg") else stage.dtype
    return result, result.itemsize, 2 if stage.dtype.kind == "c" else 1


def reduce(
    device: Device,
    roots: tuple[Node, ...],
    walk: Strides,
    axes: tuple[int, ...],
    stage: Pass,
    results: Word,
    scalars: tuple[float, float],
) -> Block:
    """A block with the `results`. `scalars` are a count and a divisor.

    The terms are met in the order that suits an array with the strides `walk`.
    """
    root: Node = roots[0]
    size = size_of(root.shape)
    work = Work(trace_for_kernel(device, roots, None), roots, root.shape, size, [])
    work.stage, work.axes, work.count, work.divisor = stage, axes, size // results, scalars[1]
    gpu, may_be_general = device.gpu_kernels, device.uses_general_kernel and _has_reducer(stage)
    itemsize: Word
    result, itemsize, halves = _result_of(stage)
    if may_be_general and size <= (_SMALL_PARTS if stage.reads_states else _SMALL)[gpu]:
        work.blocks.append(device.pool.allocate(results * itemsize))
        tape: Tape = tape_of(device)
        if tape.add(work, size, 0) and (halves == 1 or tape.add(work, size, 1)):
            return work.blocks[0]
        if root.op is not LOAD:
            compute(device, root, "the general kernel lacks one of its operations")
            return reduce(device, roots, walk, axes, stage, results, scalars)

    name, dtype, _, reads_states = stage
    listing = Listing(device, roots)
    program, parts = tuple(listing.instructions), 0
    dtypes: tuple[DType, ...] = (result,)
    is_exact = dtype.kind in "biu" and not name.startswith("arg") and not reads_states
    layouts = tuple(listing.layouts)
    problem = device, program, listing.results, work.shape, layouts, walk, axes, stage
    if (may_be_general and is_exact and results == 1) and (
        choice.is_new(device, program, size)
        or choice.is_building(device, reduce_plan.plan(*problem).plan, program, size)
    ):
        parts = divide_up(size, _SHARE[gpu])
        work.blocks = [device.pool.allocate(parts * itemsize)]
        parts *= choice.stand_in(device, program, work, _SHARE[gpu])
    if not parts:
        plan, parts, dtypes = reduce_plan.plan(*problem)
        work.blocks = [device.pool.allocate(parts * results * each.itemsize) for each in dtypes]
        choice.launch(device, plan, listing, work, scalars)
    if parts == 1:
        return work.blocks[0]
    states = [load_node(block, each, (parts, results)) for block, each in zip(work.blocks, dtypes)]
    second = Pass(name, dtype, stage.place, True)
    return reduce(device, tuple(states), (results, 1), (0,), second, results, scalars)
