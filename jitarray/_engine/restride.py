"""Takes a view of a pending array without computing that array, where nothing would be gained."""

import math
from collections.abc import Sequence

from .. import _layout
from .._kernels.fused import IOTA, SCALAR, TABLE
from .._kernels.ops import OPS
from . import policy
from .nodes import Node, View, iota_node, scalar_node


def restrided(view: View) -> Node | None:
    """The view's own graph, if its storage is large and made from indices alone, as a draw is."""
    root = view.storage.node
    size = math.prod(root.shape)
    if root.reads or not policy.worth_restriding(size, view.size, root.runs):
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


def permuted(view: View) -> Node | None:
    """The view's own graph, if it is the whole of a result that isn't in C order."""
    root, axes = view.storage.node, view.storage.axes
    if axes is None or len(axes) != len(root.shape) or view.offset:
        return None
    strides = _layout.contiguous_strides(root.shape)
    if (view.shape, view.strides) != (_picked(root.shape, axes, 1), _picked(strides, axes, 0)):
        return None
    root.runs += 1
    return None if policy.worth_a_kernel(root.cost, root.runs) else _permuted(root, axes, {})


def _picked(values: Sequence[int], axes: Sequence[int], missing: int) -> tuple[int, ...]:
    padded = (*[missing] * (len(axes) - len(values)), *values)
    return tuple(padded[k] for k in axes)


def _permuted(node: Node, axes: Sequence[int], done: dict[Node, Node]) -> Node:
    if not node.shape or node in done:
        return done.get(node, node)
    shape = _picked(node.shape, axes, 1)
    if node.inputs:
        inputs = tuple(_permuted(source, axes, done) for source in node.inputs)
        result = Node(node.op, node.dtype, shape, inputs, OPS[node.op].cost)
    elif node.op is SCALAR:
        result = scalar_node(node.value, node.dtype, shape)
    elif node.op is IOTA:
        result = iota_node(node.dtype, shape, _picked(node.strides, axes, 0), node.offset)
    else:
        strides = () if node.op is TABLE else _picked(node.strides, axes, 0)
        result = Node(node.op, node.dtype, shape)
        result.read_from(node.block, strides, node.offset, node.op)
    done[node] = result
    return result
