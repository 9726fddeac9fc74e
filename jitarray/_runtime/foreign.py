"""Buffers that belong to a `pyopencl.array.Array`, and such arrays over ours."""

import sys
import threading
from typing import Any

from . import discovery, transfer
from .device import Device, opened_devices
from .memory import Block
from .opencl import cl

_lock = threading.Lock()
# Devices over users' contexts. They are kept, so that each builds its kernels once.
_adopted: list[Device] = []


def is_pyopencl_array(value: Any) -> bool:
    # The module is slow to import, and nobody can have an array without it.
    module = sys.modules.get("pyopencl.array")
    return module is not None and isinstance(value, module.Array)


def device_of(array: Any) -> Device:
    """The device in whose context an array lies. A user's context gets a Device of its own."""
    handle = array.context.devices[0] if array.queue is None else array.queue.device
    with _lock:
        for device in opened_devices():
            if device.context == array.context and device.handle == handle:
                return device
        index = next((c.index for c in discovery.candidates() if c.handle == handle), 0)
        _adopted.append(Device(handle, index, context=array.context))
        return _adopted[-1]


def block_of_array(name: str, device: Device, array: Any) -> Block:
    """A block over the whole buffer of a non-empty array."""
    buffer = array.base_data
    if not isinstance(array.base_data, cl.MemoryObjectHolder):
        raise TypeError(f"{name}: needs an array in a buffer, not in a {type(buffer).__name__}")
    if buffer.flags & cl.mem_flags.WRITE_ONLY:
        raise ValueError(f"{name}: the buffer is WRITE_ONLY, so no kernel may read it")
    array.finish()
    block = transfer.exposed(device, buffer, buffer.get_info(cl.mem_info.SIZE))
    if buffer.flags & cl.mem_flags.USE_HOST_PTR:
        # Unlike a driver's own memory, this may not be aligned for vectors.
        block.host = buffer.get_host_array(block.nbytes, "u1")
    if array.queue is not None and array.queue != device.queue:
        block.other_queue = array.queue
    return block


def is_writable(block: Block) -> bool:
    return not block.buffer.get_info(cl.mem_info.FLAGS) & cl.mem_flags.READ_ONLY


def array_over(device: Device, block: Block, **layout: Any) -> Any:
    """A pyopencl array on the queue that outside code uses for this block."""
    from pyopencl.array import Array

    if isinstance(block.buffer, transfer.HostBuffer):
        block.buffer.outlive_work_on(block.other_queue or device.queue)
    # A second object for our queue: after a `with` block on one, its `finish` does nothing.
    queue = block.other_queue or cl.CommandQueue.from_int_ptr(device.queue.int_ptr)
    return Array(queue, data=block.buffer, **layout)
