"""Adds nodes to the graph, within the policy's limits. Callers hold the device's lock."""

from collections.abc import Sequence
from functools import cache
from operator import add, attrgetter, mod, sub
from typing import Any

from .. import _layout
from .._dtypes import BOOL, DType, real_part
from .._hot import Word
from .._kernels.fused import IOTA, LOAD, SCALAR, TABLE
from .._kernels.ops import OPS
from .._layout import Shape
from .._plumbing import link, nobody
from .._runtime.device import Device
from .._runtime.memory import Block
from . import known, policy
from .execute import dead_inputs as dead_inputs  # It hooks itself into the pools.
from .execute.compute import block_of, compute
from .nodes import ROLL, Node, View, iota_node, load_node, roll_node, scalar_node
from .restride import restrided

_MAX_BROADCAST_COST: Word = policy.MAX_BROADCAST_COST


def node_of(view: View) -> Node:
    """The node for a view's present value."""
    node = view.storage.node
    if view.whole and node.shape == view.shape:
        return node
    if node.op is LOAD:
        return _load(view)
    if node.dtype is not view.dtype:
        return _pending_part(view) or _load(view)
    if node.op is SCALAR:
        return scalar_node(node.value, node.dtype, view.shape)
    if node.op is IOTA:
        return iota_node(node.dtype, view.shape, view.strides, view.offset + node.offset)
    if node.op == "copy" and view.size == 1:
        # One element of a pending copy is at hand in the original.
        source = node.inputs[0]
        if source.op is LOAD and source.shape == node.shape:
            offset = source.offset + _layout.address(view.offset, source.shape, source.strides)
            return _claimed(load_node(source.block, view.dtype, view.shape, view.strides, offset))
    if node.inputs and (view.storage.axes or _layout.size_of(node.shape) >= policy.LARGE_GRAPH):
        own: Node | None = view.load() if view.source() is node else None
        if own := own if own and own.inputs else restrided(view):
            view.load, view.source = link(own), link(node)
            return _claimed(own)
    return _load(view)


def _pending_part(view: View) -> Node | None:
    """The node for a view that is the whole real or imaginary part of a pending array."""
    node = view.storage.node
    if view.dtype is not real_part(node.dtype) or view.shape != node.shape:
        return None
    doubled = tuple(2 * stride for stride in _layout.contiguous_strides(node.shape))
    if view.offset > 1 or view.strides != doubled:
        return None
    return record(view.device, ("real", "imag")[view.offset], view.dtype, view.shape, (node,))


def _claimed(node: Node) -> Node:
    """A copy of a node that no storage protects.

    The caller may compute its other operands before it records anything on this one. The copy is
    a pending reader meanwhile, so those kernels don't take the node's block for a spare one.
    """
    return Node("copy", node.dtype, node.shape, (node,))


def _load(view: View) -> Node:
    node = view.storage.node
    block = node.block if node.op is LOAD else block_of(view, "a view of it was used")
    load: Node | None = view.load()
    if load is None or load.op is not LOAD or load.block is not block:
        load = load_node(block, view.dtype, view.shape, view.strides, view.offset)
        view.load, view.source = link(load), nobody
    return load


def table_of(view: View, gathered: Shape) -> Node:
    """A node that lets a gather read a view's storage, at addresses relative to the view."""
    block = block_of(view, "it was indexed with an array")
    return Node(TABLE, view.dtype, gathered).read_from(block, (), view.offset, TABLE)


@cache
def _cost_of(op: str) -> int:
    return policy.ROLL_COST if op is ROLL else OPS[op].cost


def record(device: Device, op: str, dtype: DType, shape: Shape, inputs: tuple[Node, ...]) -> Node:
    """An operation on nodes that broadcast to `shape`. It is pending, unless the host can do it."""
    if not shape and len(inputs) <= 2:
        value = known.computed(device, op, dtype, inputs)
        if value is not None:
            return scalar_node(value, dtype)
    node = Node(op, dtype, shape, inputs, _cost_of(op))
    source: Node
    for source in inputs if shape else ():
        costly = source.cost > _MAX_BROADCAST_COST and source.shape is not shape
        if costly and source.inputs and _layout.size_of(source.shape) < _layout.size_of(shape):
            compute(device, source, "it was broadcast, and is too costly to repeat")
            _measure(node)
    if node.weight > policy.MAX_WEIGHT:
        _cut_to_size(device, node)
    if node.reads_shared_memory():
        compute(device, node, "it read memory that other code can write")
    return node


def _measure(node: Node) -> None:
    """Replace a node's estimates with true figures."""
    weight: Word = 0
    cost: Word = 0
    each: Node
    seen, found = {node}, [node]
    for each in found:
        if each.inputs:
            # Each roll of one load becomes a load of its own.
            weight += policy.LOAD_WEIGHT if each.op is ROLL else 1
            cost += _cost_of(each.op)
            for source in each.inputs:
                if source not in seen:
                    seen.add(source)
                    found.append(source)
        else:
            weight += each.weight
            cost += each.cost
    node.weight, node.cost = weight, cost


_weight_of = attrgetter("weight")


def _cut_to_size(device: Device, node: Node) -> None:
    _measure(node)
    while node.weight > policy.CUT_WEIGHT:
        heaviest = max(node.inputs, key=_weight_of)
        compute(device, heaviest, "its graph reached the size limit")
        _measure(node)


def cast_node(device: Device, node: Node, dtype: DType) -> Node:
    """`node` in another dtype."""
    return node if node.dtype is dtype else record(device, "cast", dtype, node.shape, (node,))


def copy_node(device: Device, node: Node, dtype: DType, shape: Shape) -> Node:
    """A new node, fit for a storage of its own, with the value of `node` cast and broadcast."""
    if node.op is SCALAR and node.dtype is dtype:
        return scalar_node(node.value, dtype, shape)
    return record(device, "copy" if node.dtype is dtype else "cast", dtype, shape, (node,))


def copy(view: View, dtype: DType | None = None) -> View:
    """A new array with a view's value."""
    device = view.device
    with device.lock:
        dtype = view.dtype if dtype is None else dtype
        return View(device, copy_node(device, node_of(view), dtype, view.shape)).made_from(view)


def roll(view: View, shifts: Sequence[int]) -> View:
    """A new array with a view's elements moved on along each axis, wrapping round."""
    device, shape = view.device, view.shape
    if view.size <= 1:
        return copy(view)
    with device.lock:
        node: Node = view.storage.node
        if node.op is ROLL and view.whole and node.shape == shape:
            shifts, node = [*map(add, shifts, node.value)], node.inputs[0]
        else:
            node = _load(view)
        left = [*map(mod, shifts, shape)]
        while True:
            axes = [axis for axis in range(len(shape)) if left[axis]][: policy.MAX_ROLLED_AXES]
            now = tuple([left[axis] if axis in axes else 0 for axis in range(len(shape))])
            node, left = roll_node(node, now), [*map(sub, left, now)]
            if any(left) or view.size < policy.WORTH_A_PASS or node.reads_shared_memory():
                compute(device, node, "it was rolled")
            if not any(left):
                return View(device, node)


def item(view: View) -> Any:
    """The value of a one-element view, as a Python scalar."""
    device = view.device
    with device.lock:
        node: Node = node_of(view)
        if node.inputs and not node.shape:
            known.settle(device, node)
        # Libraries test single elements all the time, so a copy or a truth test runs no kernel.
        while node.op == "copy" or (node.op == "cast" and node.dtype is view.dtype is BOOL):
            node = node.inputs[0]
        if node.inputs:
            block_of(view, "it was read")
            node = node_of(view)
        value = known.value_of(node)
        if node.op is LOAD and value is None:
            value = known.read(device, node.block, node.dtype, node.offset)
        elif value is None:
            value = node.dtype.type(node.value if node.op is SCALAR else node.offset).item()
    return bool(value) if view.dtype is BOOL else value


def dense(view: View, reason: str) -> tuple[Block, int]:
    """A block and an offset at which a view's elements lie in C order."""
    if not _layout.is_contiguous(view.shape, view.strides) or _may_hold_any_byte(view):
        view = copy(view)
    return block_of(view, reason), view.offset


def _may_hold_any_byte(view: View) -> bool:
    """Hand-written kernels count on a bool being 0 or 1, and a copy makes it so."""
    node = view.storage.node
    foreign = node.op is LOAD and (node.block.shared or node.block.retyped)
    return view.dtype is BOOL and (foreign or node.dtype is not BOOL)
