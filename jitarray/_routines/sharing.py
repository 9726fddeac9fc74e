"""Memory that jitarray and other code both use, as `copy=False` asks."""

from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._engine.execute.compute import block_of, release_readers
from .._engine.nodes import View, allocate, load_node, over_block
from .._runtime import foreign, transfer
from .._runtime.device import Device
from .._runtime.memory import Block
from .host import HostArray, strided


def obstacle(device: Device, host: HostArray | None = None) -> str | None:
    """Why a device can't work on host memory, or on this array's, in place. None if it can."""
    if not transfer.shares_host_memory(device):
        return f"{device} doesn't share memory with the host"
    if host is None:
        return None
    if not _dtypes.is_available(host.dtype, device.has_float64):
        return f"dtype {host.dtype.str} must be converted"
    if not host.flags.aligned or any(stride % host.itemsize for stride in host.strides):
        return "the array's elements aren't aligned"
    return None


def from_shared_host(device: Device, host: HostArray) -> View:
    """A view of the memory of an array that has no `obstacle`."""
    dtype = _dtypes.canonical("asarray", host.dtype)
    if not host.size:
        return allocate(device, dtype, host.shape)
    strides = tuple(stride // host.itemsize for stride in host.strides)
    first, last = _layout.extent(host.shape, strides)
    backwards = tuple(axis for axis, stride in enumerate(strides) if stride < 0)
    ascending = np.flip(host, backwards) if backwards else host
    span = np.lib.stride_tricks.as_strided(ascending, (last - first,), (host.itemsize,))
    view = over_block(device, transfer.share(device, span), dtype, span.shape)
    return view.restride(host.shape, strides, -first, host.flags.writeable)


def _wait_for_users(device: Device, block: Block) -> None:
    """Let the work that any code has queued on a block end."""
    block.wait_for_others()
    device.finish()


def _rehouse(view: View, block: Block) -> Block:
    node = view.storage.node
    view.storage.replace(load_node(block, node.dtype, node.shape))
    return block


def to_shared_host(view: View, refusal: type[Exception] = ValueError) -> HostArray:
    """An ndarray over a view's memory. Its storage moves to host memory the first time."""
    device = view.device
    if not view.size:
        return np.empty(view.shape, view.dtype)
    with device.lock:
        block = block_of(view, "it was shared with the host")
        if block.shared and block.host is None:
            raise refusal("copy=False is impossible, since other OpenCL code has the buffer")
        if block.host is None:
            memory = np.empty(block.nbytes, np.uint8)
            transfer.download(device, block, 0, memory)
            block = _rehouse(view, transfer.share(device, memory))
        _wait_for_users(device, block)
    result = strided(block.host, view, view.offset)
    if not view.writable:
        result.flags.writeable = False
    return result


def to_shared_buffer(view: View) -> Block:
    """A view's block, complete, for other OpenCL code to use from now on."""
    device = view.device
    with device.lock:
        block = release_readers(view)
        _wait_for_users(device, block)
        if block.shared:
            return block
        return _rehouse(view, transfer.exposed(device, block.buffer, block.nbytes))


def to_pyopencl(name: str, view: View) -> Any:
    """A pyopencl array over a view's memory."""
    if not view.writable:
        raise ValueError(f"{name}: pyopencl has no read-only arrays; convert a copy")
    itemsize = view.dtype.itemsize
    return foreign.array_over(
        view.device,
        to_shared_buffer(view),
        shape=view.shape,
        dtype=view.dtype,
        strides=tuple(stride * itemsize for stride in view.strides),
        offset=view.offset * itemsize if view.size else 0,
    )


def from_pyopencl(name: str, array: Any) -> View:
    """A view of the memory of a pyopencl array."""
    device = foreign.device_of(array)
    dtype = device.checked_dtype(name, array.dtype)
    shape, itemsize = _layout.checked_shape(name, array.shape), dtype.itemsize
    if not array.size:
        return allocate(device, dtype, shape)
    block = foreign.block_of_array(name, device, array)
    aligned = block.host is None or not block.host.ctypes.data % dtype.alignment
    aligned = aligned and not any(n % itemsize for n in (array.offset, *array.strides))
    if dtype != array.dtype or not aligned:
        raise ValueError(f"{name}: the elements must be aligned and in native byte order")
    strides, offset = (
        tuple(int(n) // itemsize for n in array.strides),
        int(array.offset) // itemsize,
    )
    memory = over_block(device, block, dtype, (block.nbytes // itemsize,))
    first, last = _layout.extent(shape, strides, offset)
    if first < 0 or last > memory.size:
        raise ValueError(f"{name}: shape {shape} reaches outside a buffer of {block.nbytes} bytes")
    return memory.restride(shape, strides, offset, foreign.is_writable(block))
