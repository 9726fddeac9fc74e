"""Lays a graph out as a program, with the arguments that its kernel takes."""

import math
from collections.abc import Iterable
from typing import Any, TypeAlias

from .._kernels.fused import IOTA, LOAD, SCALAR, Instruction
from .._layout import Shape, Strides
from .._runtime.device import Device
from .._runtime.memory import Block
from .graph import Node, Number

# An operand's shape, its strides, and its distance from an address that suits any vector.
Layout: TypeAlias = tuple[Shape, Strides, int]
_WIDEST_VECTOR = 16


def misalignment(device: Device, block: Block, offset: int) -> int:
    """The last part of a Layout. Only the GPU family cares; host memory may start anywhere."""
    if not device.gpu_kernels:
        return 0
    return 1 if block.host is not None else offset % _WIDEST_VECTOR


class Trace:
    """The nodes under some roots, each after its inputs."""

    __slots__ = (
        "arguments",
        "dead_reads",
        "device",
        "instructions",
        "layouts",
        "operations",
        "positions",
        "reads",
    )

    def __init__(self, device: Device, roots: Iterable[Node]) -> None:
        self.device = device
        self.positions: dict[Node, int] = {}
        self.instructions: list[Instruction] = []
        self.layouts: list[Layout] = []
        self.arguments: list[Any] = []
        # The nodes that have inputs, and those that read a block.
        self.operations: list[Node] = []
        self.reads: list[Node] = []
        # The reads of blocks that only pending nodes keep alive.
        self.dead_reads: list[Node] = []
        for root in roots:
            if root not in self.positions:
                self._visit(root)

    def _visit(self, node: Node) -> int:
        positions, op = self.positions, node.op
        instruction: Instruction = (op, node.dtype)
        if node.inputs:
            for source in node.inputs:
                if type(source) is Number:
                    # The commonest leaf, which only this node uses, takes a short way.
                    instruction += (len(self.instructions),)
                    self.instructions.append((SCALAR, source.dtype))
                    self.arguments.append(source.value)
                else:
                    position = positions.get(source)
                    instruction += (self._visit(source) if position is None else position,)
            self.operations.append(node)
            # A copy computes nothing, so kernels that differ only by one are the same kernel.
            if op == "copy":
                positions[node] = instruction[2]
                return instruction[2]
        elif op is SCALAR:
            value = node.value
            self.arguments += (value.real, value.imag) if type(value) is complex else (value,)
        elif op is IOTA:
            self.arguments.append(node.offset)
            self.layouts.append((node.shape, node.strides, 0))
        else:
            block, offset = node.block, node.offset
            self.reads.append(node)
            if block.owner() is None and not block.shared:
                self.dead_reads.append(node)
            self.arguments += (block, offset)
            if op is LOAD:
                aligned = not offset and block.host is None
                distance = 0 if aligned else misalignment(self.device, block, offset)
                self.layouts.append((node.shape, node.strides, distance))
        position = positions[node] = len(self.instructions)
        self.instructions.append(instruction)
        return position

    def bytes_read(self) -> int:
        """The least that the kernel must read."""
        sizes: dict[Block, int] = {}
        for node in self.reads:
            sizes[node.block] = (
                sizes.get(node.block, 0) + math.prod(node.shape) * node.dtype.itemsize
            )
        return sum(min(size, block.nbytes) for block, size in sizes.items())

    def needed_later(self) -> list[Node]:
        """The operations that an array, or a node outside this trace, still needs. Last first."""
        positions = self.positions
        return [
            node
            for node in reversed(self.operations)
            if node.owner()
            or (len(node.users) > 1 and any(user not in positions for user in node.live_users()))
        ]
