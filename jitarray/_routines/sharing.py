"""Memory that jitarray and other code both use, as `copy=False` asks."""

import numpy as np

from .. import _dtypes, _layout
from .._lazy.evaluate import block_of
from .._lazy.graph import View, allocate, load_node, over_block
from .._lazy.write import release_readers
from .._runtime import transfer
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


def _rehouse(view: View, block: Block) -> Block:
    view.storage.replace(load_node(block, view.dtype, view.storage.node.shape))
    return block


def to_shared_host(view: View) -> HostArray:
    """An ndarray over a view's memory. Its storage moves to host memory the first time."""
    device = view.device
    if not view.size:
        return np.empty(view.shape, view.dtype)
    with device.lock:
        block = block_of(view, "it was shared with the host")
        if block.host is None:
            memory = np.empty(block.nbytes // view.dtype.itemsize, view.dtype)
            transfer.download(device, block, 0, memory)
            block = _rehouse(view, transfer.share(device, memory))
    result = strided(block.host, view, view.offset)
    if not view.writable:
        result.flags.writeable = False
    return result


def to_shared_buffer(view: View) -> Block:
    """A view's block, complete, for other OpenCL code to use from now on."""
    device = view.device
    with device.lock:
        block = release_readers(view)
        device.finish()
        if block.shared:
            return block
        return _rehouse(view, transfer.exposed(device, block.buffer, block.nbytes))
