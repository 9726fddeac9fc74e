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
    rebuilt: dict[Node, Node | None] = {}

    def rebuild(node: Node) -> Node | None:
        if not node.shape:
            return node
        if node.shape != root.shape:
            return None
        if node.op is IOTA and _layout.is_contiguous(node.shape, node.strides):
            return iota_node(node.dtype, view.shape, view.strides, node.offset + view.offset)
        for source in node.inputs:
            if source not in rebuilt:
                rebuilt[source] = rebuild(source)
        inputs = tuple(filter(None, map(rebuilt.get, node.inputs)))
        if not inputs or len(inputs) < len(node.inputs):
            return None
        return Node(node.op, node.dtype, view.shape, inputs, OPS[node.op].cost)

    if result := rebuild(root):
        root.runs += view.size / size
    return result
