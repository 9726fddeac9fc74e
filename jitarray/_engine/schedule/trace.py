"""What one kernel is to do: the nodes that it computes, and where their values go."""

from __future__ import annotations

import math

from ..._hot import Word
from ..._kernels.fused import IOTA, SCALAR
from ..._kernels.reducers import Pass
from ..._layout import Shape, Strides
from ..._runtime.memory import Block
from ..._runtime.program import Change
from ..nodes import Node, has_user_outside


class Trace:
    """The nodes under some roots."""

    __slots__ = ("operations", "reads", "roots", "uses")

    def __init__(self, roots: tuple[Node, ...]) -> None:
        self.roots = roots
        # The nodes that have inputs, each after its own.
        self.operations: list[Node] = []
        # How often each of those is used here. One that can have only one use is left out.
        self.uses: dict[Node, int] | None = None
        # The nodes that read a block, once for each use.
        self.reads: list[Node] = []
        for root in roots:
            self.visit(root)

    def visit(self, node: Node) -> None:
        if node.inputs:
            if len(node.users) > 1 or len(self.roots) > 1:
                if self.uses is None:
                    self.uses = {}
                uses: Word = self.uses.get(node, 0)
                self.uses[node] = uses + 1
                if uses:
                    return
            for source in node.inputs:
                self.visit(source)
            self.operations.append(node)
        elif node.op is not SCALAR and node.op is not IOTA:
            self.reads.append(node)

    def bytes_read(self) -> int:
        """The least that the kernel must read."""
        sizes: dict[Block, int] = {}
        for node in set(self.reads):
            nbytes = math.prod(node.shape) * node.dtype.itemsize
            sizes[node.block] = sizes.get(node.block, 0) + nbytes
        return sum([min(size, block.nbytes) for block, size in sizes.items()])

    def needed_later(self) -> list[Node]:
        """The operations that an array, or a node outside this trace, still needs. Last first."""
        found, inside = [], set(self.operations) if self.uses else ()
        node: Node
        for node in reversed(self.operations):
            if node.owner() or (len(node.users) > 1 and has_user_outside(node.users, inside)):
                found.append(node)
        return found


class Work:
    """One kernel's work: it reads what `trace` does, and writes `blocks`.

    As it stands, it writes each root to its block in C order. A write to part of an array sets
    `strides` and `offset`. A scatter's roots are a value and the address to store it at. A
    reduction folds the roots over `axes`, `count` terms into each result.
    """

    __slots__ = (
        "axes", "blocks", "changes", "copied", "copy_of", "count", "divisor", "offset", "roots",
        "scatters", "shape", "size", "stage", "strides", "trace",
    )  # fmt: skip

    trace: Trace
    blocks: list[Block]
    shape: Shape
    size: Word
    count: Word
    offset: Word
    roots: tuple[Node, ...]
    scatters: bool

    def __init__(
        self, trace: Trace, roots: tuple[Node, ...], shape: Shape, size: Word, blocks: list[Block]
    ) -> None:
        self.trace, self.roots, self.blocks = trace, roots, blocks
        self.shape, self.size = shape, size
        self.strides: Strides | None = None
        self.offset = 0
        self.scatters = False
        self.stage: Pass | None = None
        self.axes: tuple[int, ...] = ()
        self.count = 0
        self.divisor: float = 1
        # What becomes of the graph, if and only if the work is queued.
        self.changes: list[Change] | None = None
        # The commonest such change, which a tape makes faster: a node becomes a copy of this input.
        self.copied: Node | None = None
        self.copy_of: tuple[Node, ...] = ()

    def all_changes(self) -> list[Change] | None:
        if self.copied is None:
            return self.changes
        return [(self.copied, "op", "copy"), (self.copied, "inputs", self.copy_of)]
