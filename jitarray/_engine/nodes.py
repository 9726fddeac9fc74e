"""Nodes, storages and views.

A *node* is a value: a leaf, or an operation on other nodes. It may change how it is obtained, as
when it is computed and becomes a load, but never what it is. A *storage* is the mutable cell that
arrays share; it points at a node. A *view* is a storage with a shape, strides and an offset.
Its dtype is the node's, unless it reinterprets the bytes.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from .. import _layout
from .._dtypes import DType
from .._hot import Real, Word
from .._kernels.fused import IOTA, LOAD, SCALAR
from .._layout import Shape, Strides, size_of
from .._plumbing import Link, link, nobody
from .._runtime.device import Device
from .._runtime.memory import Block
from .._runtime.program import Change
from . import policy

# The one operation that no kernel has. Its input is a load, and its value each axis's shift.
ROLL = "roll"

_MEMORY: Word = 1
_SHARED: Word = 2
_ROLLED: Word = 4
_LOAD_WEIGHT: Word = policy.LOAD_WEIGHT
_LOAD_COST: Word = policy.LOAD_COST
_OF_A_LOAD = ("op", "inputs", "weight", "cost", "reads", "runs", "block", "strides", "offset")
# The users of a number in one operation, which never changes and so need not know them.
_UNTRACKED: list[Any] = []


class Node:
    """A value with a dtype and a shape."""

    __slots__ = (
        "__weakref__", "block", "cost", "dtype", "inputs", "offset", "op", "owner", "reads",
        "runs", "shape", "strides", "users", "value", "weight",
    )  # fmt: skip

    shape: Shape
    inputs: tuple[Node, ...]
    # Upper bounds for the whole graph under the node.
    weight: Word
    cost: Word
    # _MEMORY and _SHARED, for the kinds of block that the graph under the node reads, and _ROLLED.
    reads: Word
    # How often it, or a part of it, has been computed and thrown away while still needed.
    runs: Real
    # Set on the leaves that have them.
    block: Block
    strides: Strides
    offset: int
    value: Any

    def __init__(
        self, op: str, dtype: DType, shape: Shape, inputs: tuple[Node, ...] = (), cost: Word = 0
    ) -> None:
        self.op = op
        self.dtype = dtype
        self.shape = shape
        self.owner: Link = nobody
        # Weak references to the nodes that take this one as an input. Every load of a block
        # shares the block's list, so a write finds its readers whatever view they came through.
        self.users: list[Link] = []
        self.inputs = inputs
        weight: Word = 1
        reads: Word = 0
        runs: Real = 0
        node: Node
        for node in inputs:
            weight += node.weight
            cost += node.cost
            reads |= node.reads
            runs = max(runs, node.runs)
            users = node.users
            if users is not _UNTRACKED:
                count: Word = len(users)
                if count and users[count - 1]() is None:
                    users[count - 1] = link(self)
                    continue
                users.append(link(self))
                count += 1
                # Pruning when the count has doubled takes constant time for each user.
                if count >= 64 and not count & (count - 1):
                    _prune(users)
        self.weight, self.cost, self.reads, self.runs = weight, cost, reads, runs

    def read_from(self, block: Block, strides: Strides, offset: int, op: str) -> Node:
        """Become a LOAD or a TABLE of `block`, letting go of any inputs."""
        # An exception can land between any two lines, so one line makes the change.
        block.readers.extend(self.users)
        self.block, users = block, block.readers
        self.op, self.inputs, self.strides, self.offset, self.users = op, (), strides, offset, users
        self.weight, self.cost, self.runs = _LOAD_WEIGHT, _LOAD_COST, 0
        self.reads = _SHARED if block.shared else _MEMORY
        return self

    def reads_shared_memory(self) -> bool:
        return self.reads & _SHARED != 0

    def may_roll(self) -> bool:
        """Whether the graph under it had a roll, which may have been computed since."""
        return self.reads & _ROLLED != 0

    def become_constant(self, value: Any) -> None:
        """Take a value that the host has computed, letting go of any inputs."""
        self.value, self.op, self.inputs = value, SCALAR, ()
        self.weight, self.cost, self.reads, self.runs = 1, 0, 0, 0

    def becoming(self, model: Node) -> list[Change]:
        """The changes that make this node like a load, for a launch to make as it starts."""
        return [(self, name, getattr(model, name)) for name in _OF_A_LOAD]


def pending(users: list[Link]) -> list[Node]:
    """The users that are alive and still to be computed."""
    found = []
    for user in users:
        node: Node | None = user()
        if node is not None and node.inputs:
            found.append(node)
    return found


def _links_to(nodes: list[Node]) -> list[Link]:
    links = []
    node: Node
    for node in nodes:
        links.append(link(node))
    return links


def _prune(users: list[Link]) -> None:
    live = pending(users)
    # Shrinking by less than half would bring the next pruning too soon for constant time.
    if 2 * len(live) <= len(users):
        users[:] = _links_to(live)


def has_user_outside(users: list[Link], nodes: Collection[Node]) -> bool:
    """Whether a pending user isn't among `nodes`. It drops the finished ones that it passes."""
    for k in range(len(users) - 1, -1, -1):
        node: Node | None = users[k]()
        if node is None or not node.inputs:
            del users[k]
        elif node not in nodes:
            return True
    return False


def scalar_node(value: Any, dtype: DType, shape: Shape = ()) -> Node:
    """A constant. `value` comes from `convert_scalar`."""
    node = Node(SCALAR, dtype, shape)
    node.value, node.weight = value, 1 + (type(value) is complex)
    return node


def number_node(value: Any, dtype: DType) -> Node:
    """A constant that is only ever the input of one operation."""
    node: Node = Node.__new__(Node)
    node.op, node.dtype, node.shape, node.value = SCALAR, dtype, (), value
    node.owner, node.inputs, node.users = nobody, (), _UNTRACKED
    node.weight, node.cost, node.reads, node.runs = 1 + (type(value) is complex), 0, 0, 0
    return node


def iota_node(dtype: DType, shape: Shape, strides: Strides, offset: int = 0) -> Node:
    """The integers offset + sum(index * stride)."""
    node = Node(IOTA, dtype, shape)
    node.strides, node.offset, node.weight = strides, offset, _LOAD_WEIGHT
    return node


def load_node(
    block: Block, dtype: DType, shape: Shape, strides: Strides | None = None, offset: int = 0
) -> Node:
    """Elements of `block`; by default, those that fill it in C order."""
    # What `__init__` and `read_from` would do, in half their time. Every launch makes a few.
    node: Node = Node.__new__(Node)
    node.op, node.dtype, node.shape = LOAD, dtype, shape
    node.block, node.offset, node.users = block, offset, block.readers
    node.strides = _layout.contiguous_strides(shape) if strides is None else strides
    node.owner, node.inputs, node.runs = nobody, (), 0
    node.weight, node.cost = _LOAD_WEIGHT, _LOAD_COST
    node.reads = _SHARED if block.shared else _MEMORY
    return node


def roll_node(load: Node, shifts: tuple[int, ...]) -> Node:
    """The elements of a load, moved on along each axis by less than its size."""
    node = Node(ROLL, load.dtype, load.shape, (load,), policy.ROLL_COST)
    node.value, node.weight, node.reads = shifts, 2 * _LOAD_WEIGHT, load.reads | _ROLLED
    return node


def leads_only_to(users: list[Link], last: Node | None) -> bool:
    """Whether all pending users are steps on the way to `last`, which nothing else needs.

    It makes no objects, and gives up where the way forks. It drops the finished users.
    """
    k: Word
    for k in range(len(users) - 1, -1, -1):
        node: Node | None = users[k]()
        if node is None or not node.inputs:
            del users[k]
            continue
        if last is None or not last.inputs:
            return False
        while node is not last:
            if node is None or len(node.users) != 1 or node.owner() or not node.inputs:
                return False
            node = node.users[0]()
    return last is None or last.owner() is not None or not last.users


def dependents(block: Block) -> list[Node]:
    """The pending nodes that must be computed before `block` may change.

    On each path up from the block this is the first node that a storage owns or that has no user.
    """
    stack = pending(block.readers)
    if not stack:
        block.readers.clear()
        return stack
    if 2 * len(stack) < len(block.readers):
        block.readers[:] = _links_to(stack)
    found, seen = [], set()
    while stack:
        node: Node = stack.pop()
        if node not in seen:
            seen.add(node)
            users = None if node.owner() else pending(node.users)
            if users:
                stack += users
            else:
                found.append(node)
    return found


def only_needed_by(block: Block, traced: Collection[Node], outputs: Collection[Node]) -> bool:
    """Whether nothing will read a block once these outputs, of these operations, are stored."""
    stack, seen = [block.readers], set(outputs)
    while stack:
        users = stack.pop()
        if has_user_outside(users, traced):
            return False
        for node in pending(users):
            if node not in seen:
                if node.owner():
                    return False
                seen.add(node)
                stack.append(node.users)
    return True


class Storage:
    """The contents that an array and its views share: `node`'s elements in C order."""

    __slots__ = ("__weakref__", "array", "axes", "is_scalar", "node")

    is_scalar: bool
    node: Node

    def __init__(self, node: Node) -> None:
        # The array that was made with it, and whether that is a scalar, which no view may change.
        self.array: Link | None = None
        self.is_scalar = False
        # If that array shows the node's axes in another order: for each of its own, the node's.
        self.axes: Sequence[int] | None = None
        self._take(node)

    def _take(self, node: Node) -> None:
        node.owner = link(self)
        if node.op is LOAD:
            node.block.owner = node.owner
        self.node = node

    def replace(self, node: Node) -> None:
        """Take new contents. Readers of the old ones keep them."""
        old = self.node
        # In this order, Ctrl-C can't leave the contents without an owner.
        self._take(node)
        old.owner = nobody
        if old.op is LOAD:
            old.block.owner = nobody


class View:
    """An array as the layers below `Array` see it."""

    __slots__ = (
        "device", "dtype", "like", "load", "ndim", "offset", "shape", "size", "source", "storage",
        "strides", "whole", "writable",
    )  # fmt: skip

    device: Device
    storage: Storage
    shape: Shape
    strides: Strides
    offset: Word
    ndim: Word
    size: Word
    whole: bool
    writable: bool

    def __init__(self, device: Device, node: Node) -> None:
        """A new array with the value of a node that no storage owns."""
        self.device = device
        self.storage = Storage(node)
        self.dtype = node.dtype
        self.shape = shape = node.shape
        self.ndim, self.size = len(shape), size_of(shape)
        self.strides = _layout.contiguous_strides(shape)
        self.offset = 0
        # Whether it shows every element of the storage once, in order.
        self.whole = True
        self.writable = True
        # The last node made for it, so that `v * v` reads once.
        self.load: Link = nobody
        # The storage's pending node that it was made from, unless it is a plain load.
        self.source: Link = nobody
        # For a routine's own temporary, which is always in C order: the strides of the array that
        # it was made from. A reduction of it follows those.
        self.like: Strides | None = None

    @property
    def nbytes(self) -> int:
        return self.size * self.dtype.itemsize

    def restride(
        self, shape: Shape, strides: Strides, shift: Word = 0, writable: bool = True
    ) -> View:
        """Another view of the same storage, starting `shift` elements after this one."""
        view: View = View.__new__(View)
        view.device, view.storage, view.dtype = self.device, self.storage, self.dtype
        view.shape, view.strides, view.offset = shape, strides, self.offset + shift
        view.ndim, view.size = len(shape), size_of(shape)
        view.whole = (
            view.offset == 0
            and self.dtype is self.storage.node.dtype
            and view.size == size_of(self.storage.node.shape)
            and _layout.is_contiguous(shape, strides)
        )
        view.writable = self.writable and writable
        view.load, view.source, view.like = nobody, nobody, None
        return view

    def is_in_c_order(self) -> bool:
        """Whether no axis moves through memory faster than a later one."""
        later: Word = 0
        for axis in range(self.ndim - 1, -1, -1):
            stride: Word = abs(self.strides[axis])
            if stride and self.shape[axis] > 1:
                if stride < later:
                    return False
                later = stride
        return True

    def made_from(self, source: View) -> View:
        """Note the array that most of this new one's elements come from."""
        if self.ndim > 1 and not (
            source.whole and source.like is None and source.size == self.size
        ):
            steps = source.like or source.strides
            self.like = _layout.broadcast_strides(source.shape, steps, self.shape)
        return self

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
        block = device.pool.allocate(size_of(shape) * dtype.itemsize)
    return over_block(device, block, dtype, shape)
