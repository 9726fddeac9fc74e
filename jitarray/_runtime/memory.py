"""Device memory: blocks, and the pool that they come from."""

import weakref
from collections.abc import Callable
from typing import Any

from . import counters
from .opencl import cl, cl_tools

# Freed buffers are kept, since fresh ones cost page faults or 140 µs. This caps their share of
# the device's memory.
_HELD_SHARE = 0.25


def no_owner() -> None:
    """Stands in for a dead weak reference."""


class Block:
    """One device buffer."""

    __slots__ = (
        "__weakref__", "buffer", "host", "nbytes", "origin", "other_queue", "owner", "readers",
        "retyped", "shared",
    )  # fmt: skip

    def __init__(self, buffer: Any, nbytes: int) -> None:
        self.buffer = buffer
        self.nbytes = nbytes
        # Whether code outside jitarray can see the memory, and the ndarray over it, if any.
        self.shared = False
        self.host: Any = None
        # The queue on which outside code works on the buffer, if it isn't the device's.
        self.other_queue: Any = None
        # Kept by the lazy layer: the storage that holds the block, the pending nodes that read
        # it, and the reason for the cut that made it.
        self.owner: Callable[[], Any] = no_owner
        self.readers: list[Any] = []
        self.origin = ""
        # Whether it was written through a view with another dtype.
        self.retyped = False

    def wait_for_others(self) -> None:
        """Let outside code finish the work that it has queued on the buffer."""
        if self.other_queue is not None:
            self.other_queue.finish()


class Pool:
    """Hands out blocks, reusing freed buffers."""

    def __init__(self, queue: Any, device_name: str) -> None:
        # An immediate allocator fails at the call; NVIDIA's driver would fail at some later launch.
        self._pool = cl_tools.MemoryPool(cl_tools.ImmediateAllocator(queue))
        self._device_name = device_name
        self.capacity: int = queue.device.global_mem_size
        self.largest: int = queue.device.max_mem_alloc_size
        self.held_limit = int(self.capacity * _HELD_SHARE)

    @property
    def held_bytes(self) -> int:
        """The bytes of freed buffers that wait for reuse."""
        return self._pool.managed_bytes - self._pool.active_bytes

    def check_fits(self, nbytes: int) -> None:
        """Refuse a size that no buffer on this device can have."""
        if nbytes > self.largest:
            raise MemoryError(
                f"can't allocate {nbytes:,} bytes on {self._device_name}: "
                f"one array is limited to {self.largest:,} bytes"
            )

    def allocate(self, nbytes: int) -> Block:
        """A block with undefined contents."""
        pool = self._pool
        if nbytes > self.largest:
            self.check_fits(nbytes)
        try:
            if pool.managed_bytes + nbytes > self.held_limit:
                self._make_room(nbytes)
            # OpenCL has no empty buffers.
            block = Block(pool.allocate(nbytes or 1), nbytes)
        except (cl.Error, MemoryError) as error:
            raise MemoryError(
                f"can't allocate {nbytes:,} bytes on {self._device_name}: "
                f"{pool.active_bytes:,} of its {self.capacity:,} bytes are in use"
            ) from error
        for profile in counters.active and counters.watching():
            profile._allocated(nbytes)
            weakref.finalize(block, profile._allocated, -nbytes)
        return block

    def _make_room(self, nbytes: int) -> None:
        pool = self._pool
        if self.held_bytes > self.held_limit or pool.managed_bytes + nbytes > self.capacity:
            pool.free_held()
        # A CPU driver would overcommit, and the system would then kill the process.
        if pool.active_bytes + nbytes > self.capacity:
            raise MemoryError
