"""Which values a kernel stores, and which of its inputs' blocks they may take over."""

import math
from collections.abc import Collection, Sequence

from ... import _layout
from ..._kernels.fused import LOAD
from ..._runtime.memory import Block
from .. import policy
from ..nodes import Node, only_needed_by
from .trace import Trace


def choose_outputs(root: Node, later: list[Node], wanted: Collection[Node]) -> list[Node]:
    """The root, and those of the nodes needed `later` that are worth writing in the same pass."""
    outputs = [root]
    for node in later:
        fits = node is not root and node.shape == root.shape
        if fits and (node in wanted or policy.worth_an_output(node.cost, node.runs + 1)):
            outputs.append(node)
    return outputs[: policy.MAX_OUTPUTS]


def spare_blocks(trace: Trace, outputs: Sequence[Node]) -> list[Node]:
    """Loads of blocks that nothing will read again, and that are read where they'd be written."""
    dead = [node for node in trace.reads if node.block.owner() is None and not node.block.shared]
    if not dead:
        return dead
    shape = outputs[0].shape
    in_step = (LOAD, shape, _layout.contiguous_strides(shape), 0)
    spare: dict[Block, Node | None] = {}
    for node in dead:
        fits = (node.op, node.shape, node.strides, node.offset) == in_step
        fits = fits and node.block.nbytes == math.prod(shape) * node.dtype.itemsize
        spare[node.block] = node if fits and spare.get(node.block, node) else None
    traced = set(trace.operations)
    return [load for load in spare.values() if load and only_needed_by(load.block, traced, outputs)]
