"""Computes pending nodes. Callers hold the device's lock."""

import math
from collections.abc import Collection, Sequence

from .. import _layout
from .._kernels.fused import LOAD
from .._runtime.device import Device
from .._runtime.memory import Block
from .._runtime.program import Change
from . import choice, policy
from .general_plan import GeneralPlan
from .graph import Node, View, dependents, load_node
from .tiling import Plan
from .trace import Trace


def choose_outputs(root: Node, later: list[Node], wanted: Collection[Node]) -> list[Node]:
    """The root, and those of the nodes needed `later` that are worth writing in the same pass."""
    outputs = [root]
    for node in later:
        fits = node is not root and node.shape == root.shape
        if fits and (node in wanted or policy.worth_an_output(node.cost, node.runs + 1)):
            outputs.append(node)
    return outputs[: policy.MAX_OUTPUTS]


def plan_for(trace: Trace, outputs: Sequence[Node], rehearsal: bool = False) -> Plan | GeneralPlan:
    """The launch that writes each of `outputs` to a block of its own."""
    program, layouts = tuple(trace.instructions), tuple(trace.layouts)
    results, shape = tuple([trace.positions[node] for node in outputs]), outputs[0].shape
    return choice.for_map(trace.device, program, results, shape, layouts, None, False, rehearsal)


def _spare_blocks(trace: Trace, outputs: Sequence[Node]) -> list[Node]:
    """Loads of blocks that nothing will read again, and that are read where they'd be written."""
    shape = outputs[0].shape
    in_step = (LOAD, shape, _layout.contiguous_strides(shape), 0)
    spare: dict[Block, Node | None] = {}
    for node in trace.dead_reads:
        fits = (node.op, node.shape, node.strides, node.offset) == in_step
        fits = fits and node.block.nbytes == math.prod(shape) * node.dtype.itemsize
        spare[node.block] = node if fits and spare.get(node.block, node) else None
    return [
        node
        for block, node in spare.items()
        if node and all(reader in outputs for reader in dependents(block, outputs))
    ]


def _output_block(device: Device, output: Node, size: int, spare: list[Node]) -> Block:
    itemsize = output.dtype.itemsize
    for node in spare:
        if node.dtype.itemsize == itemsize:
            spare.remove(node)
            return node.block
    return device.pool.allocate(size * itemsize)


def compute(
    device: Device,
    root: Node,
    reason: str,
    wanted: Collection[Node] = (),
    may_overwrite: bool = True,
) -> None:
    """Turn a node into a load of a block that holds its value."""
    if root.op is LOAD:
        return
    size = math.prod(root.shape)
    if not size:
        _store([root], [device.pool.allocate(0)], reason)
        return
    trace = Trace(device, (root,))
    later = trace.needed_later() if len(trace.operations) > 1 else []
    outputs = choose_outputs(root, later, wanted) if later else [root]
    # Where loops are cut short, a launch can raise after it has written its outputs.
    reuses = trace.dead_reads and size >= policy.REUSED_ELEMENTS and not device.ends_long_loops
    spare = _spare_blocks(trace, outputs) if reuses and may_overwrite else []
    offered = len(spare)
    blocks = [_output_block(device, node, size, spare) for node in outputs]
    plan = plan_for(trace, outputs)
    for node in later:
        node.runs += 1
    if len(spare) == offered:
        plan.launch(trace, blocks, 0)
        _store(outputs, blocks, reason)
    else:
        # Work that was still pending after it overwrote its input would run again on its result.
        changes = [change for pair in zip(outputs, blocks) for change in _storing(*pair, reason)]
        plan.launch(trace, blocks, 0, changes=changes)


def _storing(node: Node, block: Block, reason: str) -> list[Change]:
    """What `_store` does, as data. A reused block's readers were this kernel's own nodes."""
    changes = node.becoming(load_node(block, node.dtype, node.shape))
    changes += (block, "owner", node.owner), (block, "origin", reason)
    return [*changes, (block, "readers", node.users), (node, "users", node.users)]


def _store(outputs: Sequence[Node], blocks: Sequence[Block], reason: str) -> None:
    strides = _layout.contiguous_strides(outputs[0].shape)
    for node, block in zip(outputs, blocks):
        block.owner, block.origin = node.owner, reason
        node.read_from(block, strides, 0)


def trace_for_kernel(device: Device, roots: Sequence[Node], trace: Trace | None = None) -> Trace:
    """The trace for a kernel that has no spare outputs, after storing what recurs too often."""
    trace = trace or Trace(device, roots)
    later = trace.needed_later()
    for node in later:
        if policy.worth_a_kernel(node.cost, node.runs + 1):
            compute(device, node, "it was being computed again and again")
            return trace_for_kernel(device, roots)
    for node in later:
        node.runs += 1
    return trace


def block_of(view: View, reason: str) -> Block:
    """The block that holds a view's storage, computed now if need be."""
    with view.device.lock:
        node = view.storage.node
        if node.op is not LOAD:
            compute(view.device, node, reason)
        return node.block


def evaluate(views: Sequence[View]) -> None:
    """Compute arrays and wait for their devices."""
    if len(views) == 1:
        block_of(views[0], "")
        views[0].device.finish()
        return
    wanted = {view.storage.node: view for view in views}
    # Heaviest first, so that an array inside another's graph comes out of the same pass.
    for node in sorted(wanted, key=lambda node: -node.weight):
        device = wanted[node].device
        with device.lock:
            compute(device, node, "", wanted)
    for device in {view.device for view in views}:
        device.finish()
