"""Describes the kernels that pending arrays would run, without running them."""

from collections.abc import Sequence

from .._kernels.fused import LOAD
from . import map_plan
from .evaluate import choose_outputs, plan_for
from .general_plan import GeneralPlan
from .graph import Node, View
from .trace import Trace


def _describe_kernel(view: View, trace: Trace, outputs: list[Node]) -> str:
    plan = plan_for(trace, outputs, rehearsal=True)
    family = "GPU" if view.device.gpu_kernels else "CPU"
    lines = [f"1 kernel of the {family} family on {view.device}"]
    if isinstance(plan, GeneralPlan):
        lines.append("  the general kernel runs it, as it is small or new; its own is shown below")
        program, results = tuple(trace.instructions), tuple(map(trace.positions.get, outputs))
        plan = map_plan.plan(view.device, program, results, outputs[0].shape, tuple(trace.layouts))
    lines += [
        f"  operations: {', '.join(node.op for node in trace.operations) or 'none'}",
        f"  vector width {plan.loop.width}, {plan.groups} work-groups, {len(outputs)} outputs",
    ]
    for node in trace.reads:
        cut = f", cut off because {node.block.origin}" if node.block.origin else ""
        lines.append(f"  in{trace.positions[node]}: {node.dtype} {node.shape}{cut}")
    return "\n".join((*lines, "", plan.source))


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
            else:
                trace = Trace(view.device, (node,))
                outputs = choose_outputs(node, trace.needed_later(), wanted)
                covered.update(outputs)
                text = _describe_kernel(view, trace, outputs)
        sections.append(f"array {number}, {view.dtype} {view.shape}: {text}")
    return "\n".join(sections)
