"""Copies between the host and a device, and buffers that the two share."""

import time
from functools import cache
from typing import Any

import numpy as np

from . import counters
from .device import Device
from .memory import Block
from .opencl import cl

# A GPU's driver stages what is mapped in host memory, so a move maps this much at a time.
_MOVED_BYTES = 64 << 20
_INCREMENT = """// probe
kernel void increment(global uchar *x) { x[get_global_id(0) + 1] += 1; }"""


def upload(device: Device, host: np.ndarray[Any, Any]) -> Block:
    """A new block with the bytes of a contiguous array. The copy is complete on return."""
    start = time.perf_counter()
    with device.lock:
        block = device.pool.allocate(host.nbytes)
        if host.nbytes:
            cl.enqueue_copy(device.queue, block.buffer, host)
    counters.note("upload", device, time.perf_counter() - start, host.nbytes)
    return block


def download(device: Device, block: Block, first: int, host: np.ndarray[Any, Any]) -> None:
    """Fill a contiguous array from a block, beginning at byte `first`."""
    start = time.perf_counter()
    with device.lock:
        if host.nbytes:
            block.wait_for_others()
            cl.enqueue_copy(device.queue, host, block.buffer, src_offset=first)
    if counters.active:
        counters.note("download", device, time.perf_counter() - start, host.nbytes)


def move(source: Device, block: Block, first: int, nbytes: int, target: Device) -> Block:
    """A new block on `target` with `nbytes` of a block, from byte `first`. Callers hold both locks.

    Each device has a context of its own, and OpenCL copies between buffers only within one. So the
    target's driver reads the source where its own driver maps it.
    """
    start = time.perf_counter()
    copy = target.pool.allocate(nbytes)
    block.wait_for_others()
    for done in range(0, nbytes, _MOVED_BYTES):
        shape = (min(_MOVED_BYTES, nbytes - done),)
        mapped: Any = cl.enqueue_map_buffer(
            source.queue, block.buffer, cl.map_flags.READ, first + done, shape, np.dtype("u1")
        )[0]
        with mapped.base:
            cl.enqueue_copy(target.queue, copy.buffer, mapped, dst_offset=done)
    counters.note("move", target, time.perf_counter() - start, nbytes)
    return copy


def table(device: Device, host: np.ndarray[Any, Any]) -> Any:
    """A small buffer that describes a launch. Unlike an upload, it waits for no queued work."""
    flags = cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR
    return cl.Buffer(device.context, flags, hostbuf=host)


def share(device: Device, host: np.ndarray[Any, Any]) -> Block:
    """A block over the memory of a contiguous, non-empty array."""
    access = cl.mem_flags.READ_WRITE if host.flags.writeable else cl.mem_flags.READ_ONLY
    with device.lock:
        device.pool.check_fits(host.nbytes)
        buffer = cl.Buffer(device.context, access | cl.mem_flags.USE_HOST_PTR, hostbuf=host)
    block = exposed(device, buffer, host.nbytes)
    block.host = host
    return block


def exposed(device: Device, buffer: Any, nbytes: int) -> Block:
    """A block over a buffer that code outside jitarray may read or write at any time."""
    block = Block(buffer, nbytes)
    block.shared = device.has_shared_blocks = True
    return block


@cache
def shares_host_memory(device: Device) -> bool:
    """Whether kernels work on host memory in place. OpenCL lets a driver keep a copy, so try it."""
    if device.type != "cpu":
        return False
    host = np.zeros(3, np.uint8)
    block = share(device, host[1:])
    with counters.paused():
        for value in (10, 20):
            host[2] = value
            device.kernel(_INCREMENT).launch(1, 1, [block], 1)
            if host[2] != value + 1:
                return False
    return True


def self_test(device: Device) -> None:
    """Build and run a kernel, since a driver may list a device that can do neither."""
    host = np.array([1, 2], np.uint8)
    with counters.paused():
        block = upload(device, host)
        device.kernel(_INCREMENT).launch(1, 1, [block], 1)
        download(device, block, 0, host)
    if host.tolist() != [1, 3]:
        raise RuntimeError(f"a test kernel gave {host.tolist()} instead of [1, 3]")
