"""Chooses between the general kernel, which is already built, and a specialised one.

Tiny work always takes the general kernel. Larger work takes it until the time that it has lost
there nears that of a build, but only where the two give the same bits: in elementwise work, and
in reductions of integers.
"""

import math
from functools import lru_cache

from .._kernels import general
from .._kernels.fused import Program
from .._kernels.reducers import Pass
from .._layout import Shape
from .._runtime.device import Device
from . import general_plan, map_plan
from .general_plan import GeneralPlan
from .tiling import Plan
from .trace import Layout

_TINY = 2048
# The parts of a large reduction cost little beside its first pass.
_TINY_PARTS = 1 << 15
# What an expression may spend on the general kernel, in steps times elements, on a CPU and on a
# GPU: about 20 ms. A launch counts for at least a share of it.
_ALLOWANCE = {False: 1 << 24, True: 1 << 29}
_MOST_LAUNCHES = 32


@lru_cache(maxsize=4096)
def _spent(device: Device, program: Program) -> list[int]:
    return [0]


def _could_pay(device: Device, program: Program, size: int) -> bool:
    return _spent(device, program)[0] + size * len(program) <= _ALLOWANCE[device.gpu_kernels]


def _pay(device: Device, program: Program, plan: GeneralPlan) -> GeneralPlan:
    least = _ALLOWANCE[device.gpu_kernels] // _MOST_LAUNCHES
    _spent(device, program)[0] += max(plan.work, least)
    return plan


def for_map(
    device: Device,
    program: Program,
    results: tuple[int, ...],
    shape: Shape,
    layouts: tuple[Layout, ...],
    target: Layout | None = None,
    scatter: bool = False,
    rehearsal: bool = False,
) -> Plan | GeneralPlan:
    """The launch that `map_plan.plan` describes. A `rehearsal` doesn't count as a use."""
    size, arguments = math.prod(shape), (device, program, results, shape, layouts, target, scatter)
    may_try = device.uses_general_kernel and (size <= _TINY or _could_pay(device, program, size))
    if may_try and (plan := general_plan.for_map(*arguments)):
        return plan if size <= _TINY or rehearsal else _pay(device, program, plan)
    return map_plan.plan(*arguments)


def is_tiny_reduction(device: Device, stage: Pass, size: int, count: int) -> bool:
    """Whether a pass always runs on the general kernel, so that its order of terms is fixed."""
    if stage.reads_states:
        # On a GPU, the second pass is a fair part of a large reduction's time.
        tiny = count <= general.KEPT // 2 and size <= (_TINY if device.gpu_kernels else _TINY_PARTS)
    else:
        tiny = count <= general.KEPT and size <= 2 * _TINY
    return tiny and device.uses_general_kernel and general_plan.can_reduce(stage)


def for_whole_reduction(
    device: Device,
    program: Program,
    results: tuple[int, ...],
    shape: Shape,
    layouts: tuple[Layout, ...],
    stage: Pass,
) -> GeneralPlan | None:
    """A first pass over every axis, if the general kernel should run it. It writes parts."""
    exact = stage.dtype.kind in "biu" and not stage.name.startswith("arg")
    if not (exact and device.uses_general_kernel and general_plan.can_reduce(stage)):
        return None
    if not _could_pay(device, program, math.prod(shape)):
        return None
    axes = tuple(range(len(shape)))
    plan = general_plan.for_reduction(device, program, results, shape, layouts, axes, stage)
    return plan and _pay(device, program, plan)
