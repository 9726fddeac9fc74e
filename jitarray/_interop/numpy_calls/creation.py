"""NumPy's functions that make an array like another, or ask about one without reading it."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ..._api import creation
from ..._api.data_types import astype
from ..._array import Array
from ..._kernels.fused import LOAD
from ..._routines import host, sharing
from ..._runtime.device import Device

# `order` is accepted and ignored throughout: it changes no value.


def _like(
    make: Callable[..., Array], a: Array, dtype: Any = None, order: Any = None, subok: bool = True,
    shape: Any = None, device: Any = None,
) -> Array:  # fmt: skip
    shape, dtype = a.shape if shape is None else shape, a.dtype if dtype is None else dtype
    return make(shape, dtype=dtype, device=a.device if device is None else device)


def refuse_fields(dtype: Any) -> None:
    """Dask asks `empty_like` for a structured array, and leaves the device unless that fails."""
    if isinstance(dtype, list):
        raise TypeError(f"empty_like: jitarray has no structured dtype {dtype}; use numpy.empty")


def _full_like(a: Array, fill_value: Any, **options: Any) -> Array:
    return _like(partial(creation.full, fill_value=fill_value), a, **options)


def _by_dtype(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    return function(*(x.dtype if isinstance(x, Array) else x for x in args), **options)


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


def _overlap(function: Callable[..., bool], a: Any, b: Any, *args: Any, **options: Any) -> bool:
    if isinstance(a, Array) and isinstance(b, Array) and _in_one_buffer(a, b):
        if not a.size or not b.size:
            return False
        # Only addresses are compared, so this memory is never touched.
        nodes = a._view.storage.node, b._view.storage.node
        memory = np.empty(max(math.prod(n.shape) * n.dtype.itemsize for n in nodes), np.uint8)
        a, b = (host.strided(memory, x._view, x._view.offset) for x in (a, b))
    a, b = _host_memory(a), _host_memory(b)
    return a is not None and b is not None and function(a, b, *args, **options)


TABLE: dict[Any, Callable[..., Any]] = {
    np.empty_like: partial(_like, creation.empty),
    np.zeros_like: partial(_like, creation.zeros),
    np.ones_like: partial(_like, creation.ones),
    np.full_like: _full_like,
    np.copy: lambda a, order=None: creation.asarray(a, copy=True),
    np.astype: astype,
    **{f: partial(_by_dtype, f) for f in (np.result_type, np.can_cast)},
    **{f: partial(_overlap, f) for f in (np.shares_memory, np.may_share_memory)},
}


def _converted(
    always: bool | None, device: Device, a: Any, dtype: Any = None, order: Any = None,
    *, subok: bool = False, **options: Any,
) -> Array:  # fmt: skip
    return creation.asarray(a, dtype=dtype, device=device, **{"copy": always, **options})


def _shaped(
    make: Callable[..., Array], device: Device, shape: Any, dtype: Any = None, order: Any = None
) -> Array:
    return make(shape, dtype=dtype, device=device)


def _full(device: Device, shape: Any, fill_value: Any, *args: Any, **options: Any) -> Array:
    return _shaped(partial(creation.full, fill_value=fill_value), device, shape, *args, **options)


def _eye(
    device: Device, N: int, M: Any = None, k: int = 0, dtype: Any = None, order: Any = None
) -> Array:
    return creation.eye(N, M, k=k, dtype=dtype, device=device)


def _arange(
    device: Device, start: Any = 0, stop: Any = None, step: Any = None, dtype: Any = None
) -> Array:
    return creation.arange(start, stop, 1 if step is None else step, dtype=dtype, device=device)


_FROM_HOST = """
    ascontiguousarray asfortranarray frombuffer fromfile fromfunction fromiter fromstring genfromtxt
    identity loadtxt require tri
"""

# The functions that take `like=`. Ours take its device first; without one, the result is uploaded.
WITH_LIKE: dict[Any, Callable[..., Array] | None] = {
    **{getattr(np, name): None for name in _FROM_HOST.split()},
    np.array: partial(_converted, True),
    np.asarray: partial(_converted, None),
    np.asanyarray: partial(_converted, None),
    np.empty: partial(_shaped, creation.empty),
    np.zeros: partial(_shaped, creation.zeros),
    np.ones: partial(_shaped, creation.ones),
    np.full: _full,
    np.eye: _eye,
    np.arange: _arange,
}
