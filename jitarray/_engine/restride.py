"""Fuses through a view of a pending array, by giving the view a graph of its own."""

from functools import lru_cache

from .. import _layout
from .._kernels.fused import IOTA, SCALAR, TABLE
from .._kernels.ops import OPS
from .._layout import Shape, Strides
from . import policy
from .nodes import Node, View, iota_node, load_node, scalar_node
from .schedule.trace import Trace


def restrided(view: View) -> Node | None:
    """The view's own graph. None if the array is better stored, or if no strides can express it."""
    root = view.storage.node
    size = _layout.size_of(root.shape)
    if root.may_roll():
        return None
    if _is_the_result(view):
        if policy.worth_a_kernel(root.cost, root.runs + 1):
            return None
        later = [root]
    elif policy.worth_restriding(size, view.size, root.runs, bool(root.reads)):
        trace = Trace((root,))
        later = trace.needed_later()
        if root.reads and not _reads_well(view, trace, later):
            return None
    else:
        return None
    if result := _rebuilt(root, view, {}):
        for node in later:
            node.runs += view.size / size
    return result


def _is_the_result(view: View) -> bool:
    """Whether a view is the whole of a result that isn't in C order."""
    root, axes = view.storage.node, view.storage.axes
    if axes is None or len(axes) != len(root.shape) or view.offset or not view.size:
        return False
    strides = _layout.contiguous_strides(root.shape)
    return list(zip(view.shape, view.strides)) == [(root.shape[k], strides[k]) for k in axes]


def _reads_well(view: View, trace: Trace, later: list[Node]) -> bool:
    """Whether reading a graph's inputs through a view beats storing its value."""
    root, array = view.storage.node, view.storage.array
    # An array that still has a name will likely be sliced again, as by a stencil.
    if view.size < _layout.size_of(root.shape) and array is not None and array() is not None:
        return False
    # A transposed operand is slow, so one must not turn into several.
    if len(set(trace.reads)) > 1 and not view.is_in_c_order():
        return False
    return not any(policy.worth_an_output(n.cost, n.runs + 1) for n in later if n is not root)


def _rebuilt(node: Node, view: View, done: dict[Node, Node]) -> Node | None:
    if not node.shape or node in done:
        return done.get(node, node)
    if node.inputs:
        inputs = [_rebuilt(source, view, done) for source in node.inputs]
        if not all(inputs):
            return None
        result = Node(node.op, node.dtype, view.shape, (*filter(None, inputs),), OPS[node.op].cost)
    elif node.op is SCALAR:
        result = scalar_node(node.value, node.dtype, view.shape)
    elif node.op is TABLE:
        result = Node(TABLE, node.dtype, view.shape).read_from(node.block, (), node.offset, TABLE)
    else:
        whole = view.storage.node.shape
        steps = _layout.broadcast_strides(node.shape, node.strides, whole)
        moved = _through(whole, steps, view.shape, view.strides, view.offset)
        if moved is None:
            return None
        strides, offset = moved[0], node.offset + moved[1]
        if node.op is IOTA:
            result = iota_node(node.dtype, view.shape, strides, offset)
        else:
            result = load_node(node.block, node.dtype, view.shape, strides, offset)
    done[node] = result
    return result


@lru_cache(maxsize=1024)
def _through(
    whole: Shape, steps: Strides, shape: Shape, strides: Strides, offset: int
) -> tuple[Strides, int] | None:
    """The strides and the shift at which a view of an array finds an operand that has `steps`.

    The operand moves evenly along each of a few runs of axes. Each axis of the view must stay
    within one of those.
    """
    result, shift, span = [0] * len(shape), 0, 1
    left = {axis for axis, size in enumerate(shape) if size > 1 and strides[axis]}
    for length, (step,) in reversed(_layout.collapse(zip(whole, zip(steps)))):
        first = last = offset // span % length
        shift += first * step
        for axis in [axis for axis in left if abs(strides[axis]) < span * length]:
            if strides[axis] % span:
                return None
            left.remove(axis)
            result[axis] = strides[axis] // span * step
            reach = strides[axis] // span * (shape[axis] - 1)
            first, last = first + min(reach, 0), last + max(reach, 0)
        if first < 0 or last >= length:
            return None
        span *= length
    return tuple(result), shift
