"""Parts a graph with rolls into boxes, within each of which a roll is a plain load.

So `u + roll(u, 1)` takes no copy, and no kernel has to wrap an index round.
"""

from itertools import pairwise, product
from math import prod

from ..._hot import Word
from ..._kernels.fused import IOTA, SCALAR, TABLE
from ..._layout import Shape, contiguous_strides, size_of
from ..._runtime.memory import Block
from ..nodes import ROLL, Node, iota_node, load_node, scalar_node
from .trace import Trace, Work

# The start and the stop along each axis.
Box = tuple[tuple[int, int], ...]


def rolls_under(root: Node) -> list[Node]:
    """The pending rolls in a graph."""
    node: Node
    rolls = []
    for node in Trace((root,)).operations if root.may_roll() else ():
        if node.op is ROLL:
            rolls.append(node)
    return rolls


def _edges(shape: Shape, rolls: list[Node]) -> list[list[int]]:
    """For each axis, its ends and the places where a roll wraps round."""
    edges = [{0, size} for size in shape]
    roll: Node
    for roll in rolls:
        for axis, shift in enumerate(roll.value, len(shape) - len(roll.shape)):
            edges[axis].add(shift)
    return [sorted(each) for each in edges]


def count(shape: Shape, rolls: list[Node]) -> int:
    """How many boxes there are."""
    return prod([len(each) - 1 for each in _edges(shape, rolls)])


def boxes(shape: Shape, rolls: list[Node]) -> list[Box]:
    """The boxes that cover a result."""
    return list(product(*map(pairwise, _edges(shape, rolls))))


def work_for(root: Node, box: Box, block: Block) -> Work:
    """The work that writes one box of a node's value to its place in `block`."""
    part = _cropped(root, box, {})
    work = Work(Trace((part,)), (part,), part.shape, size_of(part.shape), [block])
    work.strides = strides = contiguous_strides(root.shape)
    work.offset = sum([side[0] * stride for side, stride in zip(box, strides)])
    return work


def _cropped(node: Node, box: Box, done: dict[Node, Node]) -> Node:
    """A new graph for the elements of `node` that broadcast to a box."""
    if not node.shape:
        return node
    if node in done:
        return done[node]
    leaf: Node = node.inputs[0] if node.op is ROLL else node
    has_place = not leaf.inputs and leaf.op is not SCALAR and leaf.op is not TABLE
    offset: Word = leaf.offset if has_place else 0
    shape: Shape = ()
    axis: Word
    for axis in range(len(node.shape)):
        size = node.shape[axis]
        start, stop = box[len(box) - len(node.shape) + axis] if size > 1 else (0, 1)
        shape += (stop - start,)
        if has_place:
            start = start if leaf is node else (start - node.value[axis]) % size
            offset += start * leaf.strides[axis]
    if leaf.inputs:
        inputs = tuple([_cropped(source, box, done) for source in node.inputs])
        result = Node(node.op, node.dtype, shape, inputs)
    elif leaf.op is SCALAR:
        result = scalar_node(node.value, node.dtype, shape)
    elif leaf.op is TABLE:
        result = Node(TABLE, node.dtype, shape).read_from(node.block, (), node.offset, TABLE)
    elif leaf.op is IOTA:
        result = iota_node(node.dtype, shape, node.strides, offset)
    else:
        result = load_node(leaf.block, node.dtype, shape, leaf.strides, offset)
    done[node] = result
    return result
