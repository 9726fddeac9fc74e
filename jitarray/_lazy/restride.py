"""Takes a view of a pending array without computing that array, where nothing would be gained."""

import math

from .. import _layout
from .._kernels.fused import IOTA
from .._kernels.ops import OPS
from . import policy
from .graph import Node, View, iota_node


def restrided(view: View) -> Node | None:
    """The view's own graph, if its storage is large and made from indices alone, as a draw is."""
    root = view.storage.node
    size = math.prod(root.shape)
    if root.held or not policy.worth_restriding(size, view.size, root.runs):
        return None
    if result := _rebuilt(root, view, {}):
        root.runs += view.size / size
    return result


def _rebuilt(node: Node, view: View, done: dict[Node, Node | None]) -> Node | None:
    if not node.shape:
        return node
    if node.shape != view.storage.node.shape:
        return None
    if node.op is IOTA and _layout.is_contiguous(node.shape, node.strides):
        return iota_node(node.dtype, view.shape, view.strides, node.offset + view.offset)
    for source in node.inputs:
        if source not in done:
            done[source] = _rebuilt(source, view, done)
    inputs = tuple(filter(None, map(done.get, node.inputs)))
    if not inputs or len(inputs) < len(node.inputs):
        return None
    return Node(node.op, node.dtype, view.shape, inputs, OPS[node.op].cost)
