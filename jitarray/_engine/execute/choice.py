"""Runs work on the general kernel, or on a specialised one.

Small work always goes on the tape. Larger work takes the general kernel until the time that it has
lost there nears that of a build, and then until that build has ended. It does so only where the
two give the same bits: in elementwise work, and in reductions of integers. If the general kernel
has yet to be built, the first few expressions get their own instead.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from ..._hot import Word
from ..._kernels.fused import Program
from ..._runtime import counters, transfer
from ..._runtime.device import Device
from ..._runtime.memory import Block
from ..nodes import Node
from ..schedule import map_plan
from ..schedule.listing import Listing, misalignment
from ..schedule.tiling import Plan
from ..schedule.trace import Work
from .tape import Tape, tape_of

# Small work has up to this many elements or, on a CPU, steps times elements. One core does that in
# the time that Python needs for a launch. Work that would cut a tape short costs two launches.
_SMALL, _SMALL_CPU_WORK = 2048, 1 << 17
# What an expression may spend on the general kernel, in steps times elements, on a CPU and on a
# GPU: about 20 ms. A launch counts for at least a share of it.
_ALLOWANCE = {False: 1 << 26, True: 1 << 29}
_MOST_LAUNCHES = 32
# A build in the background slows a CPU's kernels. Beside a GPU it costs only the writing of its
# source, so it begins this many times sooner.
_SOONER = {False: 1, True: 8}
# A build of the general kernel takes about as long as this many specialised ones.
_WORTH_OF_GENERAL = 6
# The elements for one work-group of a large command.
_SHARE = {False: 1 << 14, True: 1 << 9}


@lru_cache(maxsize=4096)
def _spent(device: Device, program: Program) -> list[int]:
    return [0]


def is_small(device: Device, work: Work) -> bool:
    """Whether elementwise work belongs on the tape."""
    if work.size <= _SMALL:
        return True
    steps: Word = len(work.trace.operations) + len(work.trace.reads) + len(work.roots)
    tape: Tape = tape_of(device)
    launches: Word = 1 if tape.commands is None else 2
    return work.size <= launches * _SMALL_CPU_WORK // steps and not device.gpu_kernels


def is_new(device: Device, program: Program, size: int, sooner: int = 1) -> bool:
    """Whether an expression has not yet earned a kernel of its own."""
    spent = _spent(device, program)[0] + size * len(program)
    return spent * sooner <= _ALLOWANCE[device.gpu_kernels]


def is_building(device: Device, plan: Plan, program: Program, size: int) -> bool:
    """Whether to go on without a plan's kernel, whose build this starts in the background."""
    is_cheap = plan.kernel is None and size * len(program) <= _ALLOWANCE[device.gpu_kernels]
    return is_cheap and device.is_building(plan.source)


def builds_general(device: Device) -> bool:
    """Whether large elementwise work would wait for a build of the general kernel."""
    return tape_of(device).passed_on >= _WORTH_OF_GENERAL


def stand_in(device: Device, program: Program, work: Work, share: int) -> bool:
    """Run large work on the general kernel, if that can do it."""
    tape: Tape = tape_of(device)
    device.pool.spoil_recording()
    # A reduction's second pass needs that kernel anyway.
    if not tape.add(work, share, 0, work.stage is not None or builds_general(device)):
        tape.passed_on += 1
        _spent(device, program)[0] += _ALLOWANCE[device.gpu_kernels]
        return False
    least = _ALLOWANCE[device.gpu_kernels] // _MOST_LAUNCHES
    _spent(device, program)[0] += max(work.size * len(program), least)
    return True


def map_plan_for(device: Device, work: Work, listing: Listing, program: Program) -> Plan:
    """The specialised launch for elementwise work."""
    target = None
    if work.strides is not None:
        target = work.shape, work.strides, misalignment(device, work.blocks[0], work.offset)
    layouts = tuple(listing.layouts)
    return map_plan.plan(
        device, program, listing.results, work.shape, layouts, target, work.scatters
    )


def run_map(device: Device, work: Work) -> None:
    """Queue elementwise work."""
    block: Block
    is_element = work.size == 1 and work.strides is not None
    for block in work.blocks:
        root: Node = work.roots[0]
        block.forget(work.offset if is_element else None, root.dtype)
    general = device.uses_general_kernel
    if general and is_small(device, work):
        tape: Tape = tape_of(device)
        if tape.add(work, work.size, 0):
            return
        general = False
    listing = Listing(device, work.roots)
    program, share = tuple(listing.instructions), _SHARE[device.gpu_kernels]
    if general and is_new(device, program, work.size, _SOONER[device.gpu_kernels]):
        if stand_in(device, program, work, share):
            return
        general = False
    plan = map_plan_for(device, work, listing, program)
    stands_in = general and is_building(device, plan, program, work.size)
    if not (stands_in and stand_in(device, program, work, share)):
        launch(device, plan, listing, work, (work.offset,))


def launch(
    device: Device, plan: Plan, listing: Listing, work: Work, scalars: tuple[float, ...]
) -> None:
    """Queue a specialised kernel. The scalars follow its outputs."""
    # First, since its build may arrange the plan anew.
    if plan.kernel is None:
        plan.kernel = device.fitted_kernel(plan.source_with, plan.loop.group_size)
    geometry: Any = plan.geometry
    if plan.loop.fields_in_buffer:
        geometry = transfer.upload(device, np.frombuffer(geometry, np.uint8))
    nbytes = work.trace.bytes_read() + plan.bytes_written if counters.active else 8 * work.size
    arguments = [geometry, *listing.arguments, *work.blocks, *scalars]
    device.flush()
    plan.kernel.enqueue(
        plan.groups, plan.kernel.group_size, arguments, nbytes, "", work.all_changes()
    )
