"""Questions about an array that its elements don't come into."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _layout
from .._array import Array
from .._kernels.fused import LOAD
from .._layout import Shape
from .._routines import host, sharing
from .._scalar import ArrayScalar
from .arguments import ArrayLike, Axes
from .registry import mirrors

__all__ = [
    "iscomplexobj", "isrealobj", "isscalar", "may_share_memory", "ndim", "shape", "shares_memory",
    "size",
]  # fmt: skip


def _described(a: ArrayLike) -> Any:
    return a if isinstance(a, Array) or hasattr(a, "shape") else np.asarray(a)


@mirrors(np.shape)
def shape(a: ArrayLike) -> Shape:
    """The size of each axis."""
    return _described(a).shape


@mirrors(np.ndim)
def ndim(a: ArrayLike) -> int:
    """The number of axes."""
    return len(shape(a))


@mirrors(np.size)
def size(a: ArrayLike, axis: Axes = None) -> int:
    """The number of elements, in all or along some axes."""
    sizes = shape(a)
    return math.prod(sizes[k] for k in _layout.checked_axes("size", axis, len(sizes)))


@mirrors(np.iscomplexobj)
def iscomplexobj(x: ArrayLike) -> bool:
    """Whether the dtype is complex."""
    return x.dtype.kind == "c" if isinstance(x, Array) else np.iscomplexobj(x)


@mirrors(np.isrealobj)
def isrealobj(x: ArrayLike) -> bool:
    """Whether the dtype isn't complex."""
    return not iscomplexobj(x)


def isscalar(element: Any) -> bool:
    """Whether it is a number or a string, and no array."""
    return isinstance(element, ArrayScalar) or np.isscalar(element)


def _host_memory(x: Any) -> Any:
    """An ndarray over the memory of `x`, or None if that is the device's alone."""
    if not isinstance(x, Array):
        return x
    node = x._view.storage.node
    on_host = node.op is LOAD and node.block.host is not None
    return sharing.to_shared_host(x._view) if on_host else None


def _in_one_buffer(a: Array, b: Array) -> bool:
    nodes = a._view.storage.node, b._view.storage.node
    computed = all(node.op is LOAD for node in nodes)
    return nodes[0] is nodes[1] or (computed and len({n.block.buffer.int_ptr for n in nodes}) == 1)


def _overlap(function: Callable[..., bool], a: Any, b: Any, max_work: int) -> bool:
    if isinstance(a, Array) and isinstance(b, Array) and _in_one_buffer(a, b):
        if not a.size or not b.size:
            return False
        # Only addresses are compared, so this memory is never touched.
        nodes = a._view.storage.node, b._view.storage.node
        memory = np.empty(max(math.prod(n.shape) * n.dtype.itemsize for n in nodes), np.uint8)
        a, b = (host.strided(memory, x._view, x._view.offset) for x in (a, b))
    a, b = _host_memory(a), _host_memory(b)
    return a is not None and b is not None and function(a, b, max_work=max_work)


@mirrors(np.shares_memory)
def shares_memory(a: ArrayLike, b: ArrayLike, /, max_work: int = -1) -> bool:
    """Whether two arrays have an element in common."""
    return _overlap(np.shares_memory, a, b, max_work)


@mirrors(np.may_share_memory)
def may_share_memory(a: ArrayLike, b: ArrayLike, /, max_work: int = 0) -> bool:
    """Whether the stretches of memory that two arrays span overlap."""
    return _overlap(np.may_share_memory, a, b, max_work)
