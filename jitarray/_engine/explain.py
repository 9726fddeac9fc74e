"""Describes the kernels that pending arrays would run, without running them."""

from collections.abc import Sequence
from math import prod

from .._kernels.fused import LOAD
from .._layout import size_of
from . import policy
from .execute import choice
from .execute.tape import tape_of
from .nodes import Node, View
from .schedule import boxes
from .schedule.listing import Listing
from .schedule.outputs import choose_outputs
from .schedule.trace import Trace, Work


def _general_use(view: View, work: Work, listing: Listing) -> str:
    """What the general kernel would have to do with the work."""
    device = view.device
    is_small = choice.is_small(device, work)
    builds = is_small or choice.builds_general(device)
    if not device.uses_general_kernel or not tape_of(device).would_take(work, builds):
        return ""
    if is_small:
        return "it is small, so it goes on the tape, which the general kernel runs"
    if choice.is_new(device, tuple(listing.instructions), work.size):
        return "it is new, so the general kernel runs it"
    return ""


def _describe_kernel(view: View, work: Work) -> str:
    device, trace, outputs = view.device, work.trace, work.roots
    listing = Listing(device, outputs)
    plan = choice.map_plan_for(device, work, listing, tuple(listing.instructions))
    lines = [f"1 kernel of the {'GPU' if device.gpu_kernels else 'CPU'} family on {device}"]
    if use := _general_use(view, work, listing):
        lines.append(f"  {use}; its own kernel is shown below")
    lines += [
        f"  operations: {', '.join(node.op for node in trace.operations) or 'none'}",
        f"  vector width {plan.loop.width}, {plan.groups} work-groups, {len(outputs)} outputs",
    ]
    for node in dict.fromkeys(trace.reads):
        cut = f", cut off because {node.block.origin}" if node.block.origin else ""
        lines.append(f"  in{listing.positions[node]}: {node.dtype} {node.shape}{cut}")
    return "\n".join((*lines, "", plan.source))


def _describe_boxes(view: View, rolls: list[Node]) -> str:
    root = view.storage.node
    count = boxes.count(root.shape, rolls)
    if policy.too_many_boxes(count, len(rolls), size_of(root.shape)):
        return f"its {len(rolls)} rolls would part it into {count} boxes, so some are stored first"
    largest = max(boxes.boxes(root.shape, rolls), key=lambda box: prod(b - a for a, b in box))
    # Any block of ours is aligned as the result's will be.
    kernel = _describe_kernel(view, boxes.work_for(root, largest, rolls[0].inputs[0].block))
    return f"its rolls part it into {count} boxes, and the largest is {kernel}"


def explain(views: Sequence[View]) -> str:
    """One section for each view, in the order that `evaluate` would take them."""
    wanted = {view.storage.node for view in views}
    sections, covered = [], set()
    for number, view in sorted(enumerate(views), key=lambda item: -item[1].storage.node.weight):
        with view.device.lock:
            node = view.storage.node
            if node.op is LOAD:
                because = f", because {node.block.origin}" if node.block.origin else ""
                text = f"already computed{because}"
            elif 0 in node.shape:
                text = "empty, so no kernel runs"
            elif node in covered:
                text = "an output of a kernel above"
            elif rolls := boxes.rolls_under(node):
                text = _describe_boxes(view, rolls)
            else:
                outputs = choose_outputs(node, Trace((node,)).needed_later(), wanted)
                covered.update(outputs)
                trace = Trace(tuple(outputs))
                work = Work(trace, trace.roots, node.shape, size_of(node.shape), [])
                text = _describe_kernel(view, work)
        sections.append(f"array {number}, {view.dtype} {view.shape}: {text}")
    return "\n".join(sections)
