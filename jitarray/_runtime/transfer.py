"""Copies between the host and a device, and buffers that the two share."""

import os
import time
from functools import cache, partial
from typing import Any

import numpy as np

from . import counters, staging
from .device import Device
from .memory import Block
from .opencl import cl

# A GPU's driver stages what is mapped in host memory, so a move maps this much at a time.
_MOVED_BYTES = 64 << 20
_COPIES_AHEAD = 64
# An upload of up to this size goes from a copy, so that a loop with host operands never waits.
_SMALL_BYTES = 1 << 15
_INCREMENT = """// probe
kernel void increment(global uchar *x) { x[get_global_id(0) + 1] += 1; }"""
_HOST_CANNOT_READ = cl.mem_flags.HOST_NO_ACCESS | cl.mem_flags.HOST_WRITE_ONLY


class HostBuffer(cl.Buffer):
    """A buffer over an ndarray. pyopencl lets go of the ndarray even if kernels still use it."""

    _queue: Any = None

    def outlive_work_on(self, queue: Any) -> None:
        """Our own launches on shared memory are waited for, but those of other code are not."""
        self._queue, self._process = queue, os.getpid()

    def __del__(self) -> None:
        # A forked child would wait for ever.
        if self._queue is not None and self._process == os.getpid():
            self._queue.finish()


def _send(device: Device, buffer: Any, data: bytes) -> None:
    """Queue a copy from the host, which waits for no earlier work."""
    if len(device.copies) >= _COPIES_AHEAD:
        device.copies.popleft().wait()
    copy = partial(cl.enqueue_copy, device.queue, buffer, data, is_blocking=False)
    device.copies.append(device.pool.attempt("copy from the host", copy))


class Stream:
    """A buffer that describes launches."""

    def __init__(self, device: Device, nbytes: int) -> None:
        create = partial(cl.Buffer, device.context, cl.mem_flags.READ_ONLY, nbytes)
        self._device, self._buffer = device, device.pool.attempt("describe a launch", create)

    def send(self, data: bytes) -> Any:
        """The buffer, which holds `data` for the launch that is queued next."""
        _send(self._device, self._buffer, data)
        if recording := self._device.pool.recording:
            recording.sent(self, data, self._buffer)
        return self._buffer


def _fresh(device: Device, nbytes: int) -> Block:
    """A block to copy into. A command on the tape may still use its buffer, so that goes first."""
    block = device.pool.allocate(nbytes)
    device.flush()
    return block


def _write(device: Device, block: Block, first: int, host: np.ndarray[Any, Any]) -> None:
    # A driver may put off finding a buffer's memory until this first use.
    copy = partial(cl.enqueue_copy, device.queue, block.buffer, host, dst_offset=first)
    device.pool.attempt("copy from the host", copy)


def _readable(device: Device, block: Block, first: int, nbytes: int) -> tuple[Any, int]:
    """A buffer and an offset at which the host may read a part of a block."""
    block.wait_for_others()
    if not (block.shared and block.buffer.flags & _HOST_CANNOT_READ):
        return block.buffer, first
    copy = _fresh(device, nbytes).buffer
    cl.enqueue_copy(device.queue, copy, block.buffer, byte_count=nbytes, src_offset=first)
    return copy, 0


def _off_the_tape(device: Device, nbytes: int) -> Block:
    """`_fresh`, which takes a little more memory and lets the tape grow."""
    block = device.pool.allocate(nbytes)
    while device.tape is not None and device.tape.keeps(block):
        block = device.pool.allocate(nbytes)
    return block


def upload(device: Device, host: np.ndarray[Any, Any]) -> Block:
    """A new block with the bytes of a contiguous array, which may change once this returns."""
    is_small = host.nbytes <= _SMALL_BYTES
    with device.lock:
        device.pool.spoil_recording()
        block = (_off_the_tape if is_small else _fresh)(device, host.nbytes)
        start = time.perf_counter()
        if device.staging and host.nbytes >= staging.LEAST_BYTES:
            copy = partial(device.staging.write, block, np.frombuffer(host, np.uint8))
            device.pool.attempt("copy from the host", copy)
        elif not is_small:
            _write(device, block, 0, host)
        elif host.nbytes:
            _send(device, block.buffer, host.tobytes())
    counters.note("upload", device, time.perf_counter() - start, host.nbytes)
    return block


def download(device: Device, block: Block, first: int, host: np.ndarray[Any, Any]) -> None:
    """Fill a contiguous array from a block, beginning at byte `first`."""
    with device.lock:
        device.pool.spoil_recording()
        device.flush()
        start = time.perf_counter()
        if device.type == "cpu":
            device.backlog.join()
        if host.nbytes:
            buffer, first = _readable(device, block, first, host.nbytes)
            if device.staging and host.nbytes >= staging.LEAST_BYTES:
                copy = partial(device.staging.read, buffer, first, np.frombuffer(host, np.uint8))
                device.pool.attempt("copy to the host", copy)
            else:
                cl.enqueue_copy(device.queue, host, buffer, src_offset=first)
    if counters.active:
        counters.note("download", device, time.perf_counter() - start, host.nbytes)


def move(source: Device, block: Block, first: int, nbytes: int, target: Device) -> Block:
    """A new block on `target` with `nbytes` of a block, from byte `first`. Callers hold both locks.

    Each device has a context of its own, and OpenCL copies between buffers only within one. So the
    target's driver reads the source where its own driver maps it.
    """
    copy = _fresh(target, nbytes)
    source.flush()
    start = time.perf_counter()
    for done in range(0, nbytes, _MOVED_BYTES):
        size = min(_MOVED_BYTES, nbytes - done)
        buffer, offset = _readable(source, block, first + done, size)
        part = (buffer, cl.map_flags.READ, offset, (size,), np.dtype("u1"))
        mapping = partial(cl.enqueue_map_buffer, source.queue, *part)
        mapped = source.pool.attempt("map an array to move it", mapping)[0]
        with mapped.base:
            _write(target, copy, done, mapped)
    if block.shared:
        # Unmapping is only queued, and another queue must not write a buffer that is still mapped.
        source.queue.finish()
    counters.note("move", target, time.perf_counter() - start, nbytes)
    return copy


def share(device: Device, host: np.ndarray[Any, Any]) -> Block:
    """A block over the memory of a contiguous, non-empty array."""
    access = cl.mem_flags.READ_WRITE if host.flags.writeable else cl.mem_flags.READ_ONLY
    create = partial(HostBuffer, device.context, access | cl.mem_flags.USE_HOST_PTR, hostbuf=host)
    with device.lock:
        device.pool.check_fits(host.nbytes)
        buffer = device.pool.attempt("share host memory", create)
    block = exposed(device, buffer, host.nbytes)
    block.host = host
    return block


def exposed(device: Device, buffer: Any, nbytes: int) -> Block:
    """A block over a buffer that code outside jitarray may read or write at any time."""
    block = Block(buffer, nbytes)
    block.shared = True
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
            device.kernel(_INCREMENT).probe(block)
            if host[2] != value + 1:
                return False
    return True


def self_test(device: Device) -> None:
    """Build and run a kernel, since a driver may list a device that can do neither."""
    handle = device.handle
    if handle.profile == "EMBEDDED_PROFILE" and "cles_khr_int64" not in handle.extensions:
        raise RuntimeError("it has no 64-bit integers, which jitarray's kernels need")
    host = np.array([1, 2], np.uint8)
    with counters.paused():
        block = upload(device, host)
        device.kernel(_INCREMENT).probe(block)
        download(device, block, 0, host)
    if host.tolist() != [1, 3]:
        raise RuntimeError(f"a test kernel gave {host.tolist()} instead of [1, 3]")
