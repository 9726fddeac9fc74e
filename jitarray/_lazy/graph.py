"""Nodes, storages and views.

A *node* is a value: a leaf, or an operation on other nodes. It may change how it is obtained, as
when it is computed and becomes a load, but never what it is. A *storage* is the mutable cell that
arrays share; it points at a node. A *view* is a storage with a shape, strides and an offset.
Its dtype is the node's, unless it reinterprets the bytes.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any
from weakref import ref

from .. import _layout
from .._dtypes import DType
from .._kernels.fused import IOTA, LOAD, SCALAR
from .._layout import Shape, Strides
from .._runtime.device import Device
from .._runtime.memory import Block, no_owner
from .._runtime.program import Change
from . import policy

MEMORY, SHARED = 1, 2


class Node:
    """A value with a dtype and a shape."""

    __slots__ = (
        "__weakref__", "block", "cost", "dtype", "inputs", "offset", "op", "owner", "reads",
        "runs", "shape", "strides", "users", "value", "weight",
    )  # fmt: skip

    inputs: tuple[Node, ...]
    # Upper bounds for the whole graph under the node.
    weight: int
    cost: int
    # MEMORY and SHARED, for the kinds of block that the graph under the node reads.
    reads: int
    # How often it, or a part of it, has been computed and thrown away while still needed.
    runs: float
    # Set on the leaves that have them.
    block: Block
    strides: Strides
    offset: int
    value: Any

    def __init__(
        self, op: str, dtype: DType, shape: Shape, inputs: tuple[Node, ...] = (), cost: int = 0
    ) -> None:
        self.op = op
        self.dtype = dtype
        self.shape = shape
        self.owner: Callable[[], Storage | None] = no_owner
        # Weak references to the nodes that take this one as an input. Every load of a block
        # shares the block's list, so a write finds its readers whatever view they came through.
        self.users: list[ref[Node]] = []
        if inputs:
            self.connect(inputs, cost)
        else:
            self.inputs, self.weight, self.cost, self.reads, self.runs = (), 1, 0, 0, 0

    def connect(self, inputs: tuple[Node, ...], cost: int) -> None:
        """Take inputs, as an operation of this cost."""
        self.inputs = inputs
        weight, reads, runs = 1, 0, 0.0
        for node in inputs:
            weight += node.weight
            if type(node) is Number:
                continue
            cost += node.cost
            reads |= node.reads
            if node.runs > runs:
                runs = node.runs
            users = node.users
            if users and users[-1]() is None:
                users.pop()
            users.append(ref(self))
            count = len(users)
            if count >= 64 and not count & (count - 1):
                _prune(users)
        self.weight, self.cost, self.reads, self.runs = weight, cost, reads, runs

    def read_from(self, block: Block, strides: Strides, offset: int, op: str = LOAD) -> Node:
        """Become a load of `block`, letting go of any inputs."""
        # An exception can land between any two lines, so one line makes the change.
        block.readers.extend(self.users)
        self.block, users = block, block.readers
        self.op, self.inputs, self.strides, self.offset, self.users = op, (), strides, offset, users
        self.weight, self.cost, self.runs = policy.LOAD_WEIGHT, policy.LOAD_COST, 0
        self.reads = SHARED if block.shared else MEMORY
        return self

    def becoming(self, model: Node) -> list[Change]:
        """The changes that make this node like another, for a launch to make as it starts."""
        names = ("op", "inputs", "weight", "cost", "reads", "runs")
        places = ("block", "strides", "offset") if model.op is LOAD else ()
        return [(self, name, getattr(model, name)) for name in names + places]

    def live_users(self) -> Iterator[Node]:
        """The pending nodes that take this one as an input."""
        return _pending(self.users)


class Number(Node):
    """A real Python scalar in one operation. It never changes, so it keeps no list of users."""

    __slots__ = ()
    op, shape, inputs, weight, cost, reads, runs = SCALAR, (), (), 1, 0, 0, 0

    def __init__(self, value: Any, dtype: DType) -> None:
        self.value = value
        self.dtype = dtype


def _pending(users: list[ref[Node]]) -> Iterator[Node]:
    return (node for user in users if (node := user()) is not None and node.inputs)


def _prune(users: list[ref[Node]]) -> None:
    live = [ref(node) for node in _pending(users)]
    # Shrinking by less than half would bring the next pruning too soon for constant time.
    if 2 * len(live) <= len(users):
        users[:] = live


def scalar_node(value: Any, dtype: DType, shape: Shape = ()) -> Node:
    """A constant. `value` comes from `convert_scalar`."""
    node = Node(SCALAR, dtype, shape)
    node.value = value
    if dtype.kind == "c":
        node.weight = 2
    return node


def iota_node(dtype: DType, shape: Shape, strides: Strides, offset: int = 0) -> Node:
    """The integers offset + sum(index * stride)."""
    node = Node(IOTA, dtype, shape)
    node.strides, node.offset, node.weight = strides, offset, policy.LOAD_WEIGHT
    return node


def load_node(
    block: Block, dtype: DType, shape: Shape, strides: Strides | None = None, offset: int = 0
) -> Node:
    """Elements of `block`; by default, those that fill it in C order."""
    # What `__init__` and `read_from` would do, in half their time. Every launch makes a few.
    node = Node.__new__(Node)
    node.op, node.dtype, node.shape = LOAD, dtype, shape
    node.block, node.offset, node.users = block, offset, block.readers
    node.strides = _layout.contiguous_strides(shape) if strides is None else strides
    node.owner, node.inputs, node.runs = no_owner, (), 0
    node.weight, node.cost = policy.LOAD_WEIGHT, policy.LOAD_COST
    node.reads = SHARED if block.shared else MEMORY
    return node


def dependents(block: Block, stop_at: Collection[Node] = ()) -> list[Node]:
    """The pending nodes that must be computed before `block` may change.

    On each path up from the block this is the first node that a storage owns, that is in
    `stop_at`, or that has no user.
    """
    found, seen, stack = [], set(), list(_pending(block.readers))
    while stack:
        node = stack.pop()
        if node not in seen:
            seen.add(node)
            if node.owner() or node in stop_at or not (users := list(node.live_users())):
                found.append(node)
            else:
                stack.extend(users)
    return found


class Storage:
    """The contents that an array and its views share: `node`'s elements in C order."""

    __slots__ = ("__weakref__", "array", "axes", "is_scalar", "node")

    def __init__(self, node: Node) -> None:
        # The array that was made with it, and whether that is a scalar, which no view may change.
        self.array: Callable[[], Any] | None = None
        self.is_scalar = False
        # If that array shows the node's axes in another order: for each of its own, the node's.
        self.axes: Sequence[int] | None = None
        self._take(node)

    def _take(self, node: Node) -> None:
        node.owner = ref(self)
        if node.op is LOAD:
            node.block.owner = node.owner
        self.node = node

    def replace(self, node: Node) -> None:
        """Take new contents. Readers of the old ones keep them."""
        old = self.node
        # In this order, Ctrl-C can't leave the contents without an owner.
        self._take(node)
        old.owner = no_owner
        if old.op is LOAD:
            old.block.owner = no_owner


@lru_cache(maxsize=4096)
def _in_order(shape: Shape) -> tuple[Strides, int, int]:
    """The strides, the number of axes and the size of a new array, in one lookup."""
    return _layout.contiguous_strides(shape), len(shape), math.prod(shape)


class View:
    """An array as the layers below `Array` see it."""

    __slots__ = (
        "device", "dtype", "load", "ndim", "offset", "shape", "size", "source", "storage",
        "strides", "whole", "writable",
    )  # fmt: skip

    def __init__(self, device: Device, node: Node) -> None:
        """A new array with the value of a node that no storage owns."""
        self.device = device
        self.storage = Storage(node)
        self.dtype = node.dtype
        self.shape = shape = node.shape
        self.strides, self.ndim, self.size = _in_order(shape)
        self.offset = 0
        # Whether it shows every element of the storage once, in order.
        self.whole = True
        self.writable = True
        # The last node made for it, so that `v * v` reads once.
        self.load: Callable[[], Node | None] = no_owner
        # The storage's pending node that it was made from, unless it is a plain load.
        self.source: Callable[[], Node | None] = no_owner

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    def restride(
        self, shape: Shape, strides: Strides, shift: int = 0, writable: bool = True
    ) -> View:
        """Another view of the same storage, starting `shift` elements after this one."""
        view = View.__new__(View)
        view.device, view.storage, view.dtype = self.device, self.storage, self.dtype
        view.shape, view.strides, view.offset = shape, strides, self.offset + shift
        view.ndim, view.size = len(shape), math.prod(shape)
        view.whole = (
            view.offset == 0
            and self.dtype is self.storage.node.dtype
            and view.size == math.prod(self.storage.node.shape)
            and _layout.is_contiguous(shape, strides)
        )
        view.writable = self.writable and writable
        view.load = view.source = no_owner
        return view

    def of_storage(self) -> View:
        """A view of the whole storage."""
        view, node = self.restride((), (), -self.offset), self.storage.node
        view.dtype = node.dtype
        # Memory from outside may have been shared for reading only.
        view.writable = self.writable or not (node.op is LOAD and node.block.shared)
        return view.restride(node.shape, _layout.contiguous_strides(node.shape))

    def permute(self, axes: Sequence[int]) -> View:
        """The view whose axes are these axes of this one. Any left out must have size 1."""
        shape, strides = self.shape, self.strides
        return self.restride(tuple([shape[k] for k in axes]), tuple([strides[k] for k in axes]))


def over_block(device: Device, block: Block, dtype: DType, shape: Shape) -> View:
    """A new array whose elements fill `block`."""
    return View(device, load_node(block, dtype, shape))


def allocate(device: Device, dtype: DType, shape: Shape) -> View:
    """A new array with undefined contents."""
    with device.lock:
        block = device.pool.allocate(math.prod(shape) * dtype.itemsize)
    return over_block(device, block, dtype, shape)
