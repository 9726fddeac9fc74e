"""Computes pending nodes. Callers hold the device's lock."""

from collections.abc import Collection, Sequence

from ... import _layout
from ..._kernels.fused import LOAD
from ..._runtime.device import Device
from ..._runtime.memory import Block
from ..._runtime.program import Change
from .. import policy
from ..nodes import Node, View, dependents, load_node
from ..schedule import boxes
from ..schedule.outputs import choose_outputs, spare_blocks
from ..schedule.trace import Trace, Work
from .choice import run_map

OVERWRITTEN = "its input was about to be overwritten"


def _output_block(device: Device, output: Node, size: int, spare: list[Node]) -> Block:
    itemsize = output.dtype.itemsize
    node: Node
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
    size = _layout.size_of(root.shape)
    if not size:
        _store([root], [device.pool.allocate(0)], reason)
        return
    if root.may_roll() and _computed_in_boxes(device, root, size, reason):
        return
    trace = Trace((root,))
    later = trace.needed_later() if len(trace.operations) > 1 else []
    outputs: list[Node] = [root]
    if len(later) > 1 or (later and later[0] is not root):
        outputs = choose_outputs(root, later, wanted)
    # Where loops are cut short, a launch can raise after it has written its outputs.
    reuses = may_overwrite and size >= policy.REUSED_ELEMENTS and not device.ends_long_loops
    spare: list[Node] = spare_blocks(trace, outputs) if reuses else []
    node: Node
    offered = len(spare)
    blocks = [_output_block(device, output, size, spare) for output in outputs]
    for node in later:
        node.runs += 1
    if len(outputs) > 1:
        trace = Trace(tuple(outputs))
    work = Work(trace, trace.roots, root.shape, size, blocks)
    if len(spare) == offered:
        run_map(device, work)
        _store(outputs, blocks, reason)
    else:
        # Work that was still pending after it overwrote its input would run again on its result.
        work.changes = [each for pair in zip(outputs, blocks) for each in _storing(*pair, reason)]
        run_map(device, work)


def _computed_in_boxes(device: Device, root: Node, size: int, reason: str) -> bool:
    """`compute`, for a graph that turns out to have rolls."""
    rolls = boxes.rolls_under(root)
    while policy.too_many_boxes(boxes.count(root.shape, rolls), len(rolls), size):
        compute(device, rolls.pop(), "it was one of too many rolls")
    if not rolls:
        return False
    _without_recurring(device, Trace((root,)), root)
    block = device.pool.allocate(size * root.dtype.itemsize)
    for box in boxes.boxes(root.shape, boxes.rolls_under(root)):
        run_map(device, boxes.work_for(root, box, block))
    # An allocation on the way may have computed it.
    if root.op is not LOAD:
        _store([root], [block], reason)
    return True


def store_if_rolled(device: Device, root: Node) -> bool:
    """Only `compute` takes rolls, so other work begins with this. Returns whether it stored."""
    if not (root.may_roll() and boxes.rolls_under(root)):
        return False
    compute(device, root, "it has a roll, which fuses only with elementwise work")
    return True


def _storing(node: Node, block: Block, reason: str) -> list[Change]:
    """What `_store` does, as data. A reused block's readers were this kernel's own nodes."""
    changes = node.becoming(load_node(block, node.dtype, node.shape))
    changes += (block, "owner", node.owner), (block, "origin", reason)
    return [*changes, (block, "readers", node.users), (node, "users", node.users)]


def _store(outputs: list[Node], blocks: list[Block], reason: str) -> None:
    for k in range(len(outputs)):
        node: Node = outputs[k]
        block: Block = blocks[k]
        block.owner, block.origin = node.owner, reason
        node.read_from(block, _layout.contiguous_strides(node.shape), 0, LOAD)


def trace_for_kernel(device: Device, roots: tuple[Node, ...], trace: Trace | None) -> Trace:
    """The trace for a kernel that has no spare outputs, after storing what recurs too often."""
    root: Node
    for root in roots:
        if store_if_rolled(device, root):
            trace = None
    return _without_recurring(device, trace or Trace(roots), None)


def _without_recurring(device: Device, trace: Trace, output: Node | None) -> Trace:
    later = trace.needed_later()
    node: Node
    for node in later:
        if node.runs > 1 and node is not output and policy.worth_a_kernel(node.cost, node.runs + 1):
            compute(device, node, "it was being computed again and again")
            return _without_recurring(device, Trace(trace.roots), output)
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


def block_of_target(view: View) -> Block:
    """The block of a view that is about to be written."""
    node = view.storage.node
    block = node.block if node.op is LOAD else block_of(view, "it was written to")
    if view.dtype is not node.dtype:
        block.retyped = True
    return block


def release_readers(view: View) -> Block:
    """Compute all that still reads a view's storage, and return its block."""
    block = block_of_target(view)
    if block.readers:
        for reader in dependents(block):
            compute(view.device, reader, OVERWRITTEN)
    return block


def evaluate(views: Sequence[View]) -> None:
    """Compute arrays and wait for their devices."""
    wanted = {view.storage.node: view for view in views}
    # Heaviest first, so that an array inside another's graph comes out of the same pass.
    for node in sorted(wanted, key=lambda node: -node.weight):
        device = wanted[node].device
        with device.lock:
            compute(device, node, "", wanted)
    for device in {view.device for view in views}:
        device.finish()
