"""Single values that the host already has, and the arithmetic on them that needs no device.

A program that branches on values reads one element after another, and each read is a round trip.
So a block remembers the elements that were read, until something writes to it. An operation on such
values alone is done here, but only where the bits are sure to be a kernel's. Callers hold the lock.
"""

import operator
from array import array
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from .. import _dtypes
from .._dtypes import BOOL, FLOAT32, DType
from .._kernels.fused import LOAD, SCALAR
from .._runtime import transfer
from .._runtime.device import Device
from .._runtime.memory import Block
from .nodes import Node

# A block that is read again and again is read in longer runs, and remembers this much at most.
_LONGEST_RUN, _MOST_SEEN = 256, 1 << 17
# A pending value of up to this weight, from this many blocks, costs fewer round trips on the host.
_MOST_WEIGHT, _MOST_BLOCKS = 16, 2

_Function = Callable[..., Any]
COMPARISONS: dict[str, _Function] = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
}
_SAME: dict[str, _Function] = {"copy": operator.pos, "cast": operator.pos, **COMPARISONS}
_ARITHMETIC: dict[str, _Function] = {
    "add": operator.add,
    "subtract": operator.sub,
    "multiply": operator.mul,
    "negative": operator.neg,
    "abs": operator.abs,
}
_BITWISE: dict[str, _Function] = {
    "bitwise_and": operator.and_,
    "bitwise_or": operator.or_,
    "bitwise_xor": operator.xor,
}
_OF_INTEGERS: dict[str, _Function] = {
    **_SAME,
    **_ARITHMETIC,
    **_BITWISE,
    "bitwise_invert": operator.invert,
    "bitwise_left_shift": operator.lshift,
    "bitwise_right_shift": operator.rshift,
    "floor_divide": operator.floordiv,
    "remainder": operator.mod,
    "maximum": max,
    "minimum": min,
}
_OF_BOOLS: dict[str, _Function] = {
    **_SAME,
    **_BITWISE,
    **{op.replace("bitwise", "logical"): function for op, function in _BITWISE.items()},
    "bitwise_invert": operator.not_,
    "logical_not": operator.not_,
}
_OF_KIND = {"b": _OF_BOOLS, "i": _OF_INTEGERS, "u": _OF_INTEGERS}
_OF_FLOATS: dict[str, _Function] = {**_SAME, **_ARITHMETIC, "divide": operator.truediv}
# By the operands' dtype.
_FUNCTIONS: dict[DType, Any] = {
    d: _OF_KIND.get(d.kind, _OF_FLOATS) for d in _dtypes.ALL if d.kind != "c"
}
_RANGES: dict[DType, Any] = {d: _dtypes.integer_range(d) for d in _dtypes.ALL if d.kind in "iu"}


@cache
def _limits_of(dtype: DType) -> tuple[Any, Any] | None:
    """An integer's range, or a float's least normal number: devices differ on smaller ones."""
    if dtype not in _FUNCTIONS:
        return None
    return _RANGES.get(dtype) or (float(np.finfo(dtype).smallest_normal), None)


@cache
def _function_for(op: str, dtype: DType) -> _Function | None:
    return _FUNCTIONS[dtype].get(op)


def seen_at(block: Block, dtype: DType, offset: int) -> Any:
    """An element that the host has read or written since the block last changed; else None."""
    if block.seen is None or block.seen_as is not dtype:
        return None
    return _as_stored(block.seen.get(offset), dtype)


def read(device: Device, block: Block, dtype: DType, offset: int) -> Any:
    """An element of a block, as a Python scalar."""
    seen = block.seen
    if seen is None or block.seen_as is not dtype or len(seen) > _MOST_SEEN:
        seen = {}
    elif offset in seen:
        return seen[offset]
    run = min(_LONGEST_RUN, 4 ** len(seen).bit_length())
    first = offset - offset % run
    host = np.empty(min(run, block.nbytes // dtype.itemsize - first), dtype)
    transfer.download(device, block, first * dtype.itemsize, host)
    seen.update(enumerate(host.tolist(), first))
    if not block.shared:
        block.seen, block.seen_as = seen, dtype
    return seen[offset]


def note_write(block: Block, offset: int, node: Node) -> None:
    """Remember a constant that was just written to one element of a block that the host reads."""
    if block.seen is not None and block.seen_as is node.dtype:
        value = value_of(node)
        if value is not None:
            block.seen[offset] = bool(value) if node.dtype is BOOL else value


def _as_stored(value: Any, dtype: DType) -> Any:
    """A number as `dtype` holds it. None for a subnormal, or a NaN, whose bits may change."""
    if value is None or dtype is BOOL:
        return None if value is None else 1 if value else 0
    limits: tuple[Any, Any] | None = _limits_of(dtype)
    if limits is None:
        return None
    low, high = limits
    if high is not None:
        return value if low <= value <= high else (value - low) % (high - low + 1) + low
    stored = array("f", (value,))[0] if dtype is FLOAT32 else float(value)
    return stored if not value or abs(stored) > low else None


def value_of(node: Node) -> Any:
    """The value of a 0-d node, if the host has it and may compute with it; else None."""
    if node.op is SCALAR:
        return _as_stored(node.value, node.dtype)
    return seen_at(node.block, node.dtype, node.offset) if node.op is LOAD else None


def computed(device: Device, op: str, dtype: DType, inputs: tuple[Node, ...]) -> Any:
    """An operation on 0-d nodes, if the host has their values and can match a kernel; else None."""
    first: Node = inputs[0]
    last: Node = inputs[-1]
    a = value_of(first)
    b = a if a is None or last is first else value_of(last)
    if b is None:
        return None
    function = _function_for(op, first.dtype)
    if function is None:
        return None
    if len(inputs) == 1:
        if op == "cast" and dtype is not BOOL:
            is_float = type(a) is float
            # Python would round a long integer twice on its way to float32.
            if (is_float and dtype in _RANGES) or not (
                is_float or dtype in _RANGES or abs(a) < 2**53
            ):
                return None
        return _as_stored(function(a), dtype)
    if op in ("bitwise_left_shift", "bitwise_right_shift"):
        if not 0 <= b < 8 * dtype.itemsize:
            return None
    elif op in ("divide", "floor_divide", "remainder") and (
        not b or (dtype is FLOAT32 and not device.divides_exactly)
    ):
        return None
    return _as_stored(function(a, b), dtype)


def settle(device: Device, node: Node) -> None:
    """Make a small pending 0-d node a constant, by reading its inputs, if that is quicker."""
    blocks: set[Block] = set()
    if node.weight <= _MOST_WEIGHT and _is_for_host(node, blocks) and len(blocks) <= _MOST_BLOCKS:
        _settle(device, node)


def _is_for_host(node: Node, blocks: set[Block]) -> bool:
    if node.shape or node.dtype not in _FUNCTIONS:
        return False
    if not node.inputs:
        if node.op is LOAD and value_of(node) is None:
            blocks.add(node.block)
        return node.op is LOAD or node.op is SCALAR
    for source in node.inputs:
        if not _is_for_host(source, blocks):
            return False
    return node.op in _FUNCTIONS[node.inputs[0].dtype]


def _settle(device: Device, node: Node) -> None:
    if node.op is LOAD:
        read(device, node.block, node.dtype, node.offset)
    elif node.inputs:
        for source in node.inputs:
            _settle(device, source)
        value = computed(device, node.op, node.dtype, node.inputs)
        if value is not None:
            node.become_constant(value)
