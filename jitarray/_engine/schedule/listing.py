"""Lays a graph out as a program, with the arguments that a kernel of its own takes."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from ..._kernels.fused import IOTA, LOAD, SCALAR, Instruction
from ..._layout import Shape, Strides
from ..._runtime.device import Device
from ..._runtime.memory import Block
from ..nodes import Node

# An operand's shape, its strides, and its distance from an address that suits any vector.
Layout: TypeAlias = tuple[Shape, Strides, int]
_WIDEST_VECTOR = 16


def misalignment(device: Device, block: Block, offset: int) -> int:
    """The last part of a Layout. Only the GPU family cares; host memory may start anywhere."""
    if not device.gpu_kernels:
        return 0
    return 1 if block.host is not None else offset % _WIDEST_VECTOR


class Listing:
    """The instructions for the nodes under some roots, each after its inputs."""

    __slots__ = ("arguments", "device", "instructions", "layouts", "positions", "results")

    def __init__(self, device: Device, roots: Sequence[Node]) -> None:
        self.device = device
        self.positions: dict[Node, int] = {}
        self.instructions: list[Instruction] = []
        self.layouts: list[Layout] = []
        self.arguments: list[Any] = []
        self.results = tuple([self.position_of(root) for root in roots])

    def position_of(self, node: Node) -> int:
        """Where a node's instruction is, after adding it if need be."""
        position = self.positions.get(node)
        if position is not None:
            return position
        op = node.op
        instruction: list[Any] = [op, node.dtype]
        if node.inputs:
            for source in node.inputs:
                instruction.append(self.position_of(source))
            # A copy computes nothing, so kernels that differ only by one are the same kernel.
            if op == "copy":
                self.positions[node] = instruction[2]
                return instruction[2]
        elif op is SCALAR:
            value = node.value
            self.arguments += (value.real, value.imag) if type(value) is complex else (value,)
        elif op is IOTA:
            self.arguments.append(node.offset)
            self.layouts.append((node.shape, node.strides, 0))
        else:
            self.arguments += (node.block, node.offset)
            if op is LOAD:
                distance = misalignment(self.device, node.block, node.offset)
                self.layouts.append((node.shape, node.strides, distance))
        position = self.positions[node] = len(self.instructions)
        self.instructions.append(tuple(instruction))
        return position
