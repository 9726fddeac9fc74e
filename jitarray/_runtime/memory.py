"""Device memory: blocks, and the pool that they come from."""

import gc
import weakref
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from .._hot import Word
from .._plumbing import Link, nobody
from . import counters
from .counters import active
from .opencl import cl, cl_tools

# Freed buffers are kept, since fresh ones cost page faults or 140 µs. This caps their share of
# the memory that we may use.
_HELD_SHARE = 0.25
# Freed buffers of sizes that don't recur may take this much, or as much as was lately in use.
_STRAY_BYTES = 64 << 20
_MOST_SIZES = 4096
# A handle takes as long to make as a small operation, but keeping one keeps its memory.
_KEPT_HANDLES, _KEPT_HANDLE_BYTES = 256, 1 << 16
# Dead inputs are looked for among blocks of this size or more, after this much has been allocated.
TRACKED_BYTES, REVIEW_BYTES = 1 << 10, 4 << 20
# Drivers report a lack of memory in three ways, and only the first becomes a cl.MemoryError.
_NO_MEMORY = (
    cl.status_code.MEM_OBJECT_ALLOCATION_FAILURE,
    cl.status_code.OUT_OF_RESOURCES,
    cl.status_code.OUT_OF_HOST_MEMORY,
)


def lacks_memory(error: Exception) -> bool:
    """Whether freeing memory might mend what raised this."""
    return (
        error.code in _NO_MEMORY if isinstance(error, cl.Error) else isinstance(error, MemoryError)
    )


class Block:
    """One device buffer."""

    __slots__ = (
        "__weakref__", "address", "buffer", "checked", "host", "mean", "nbytes", "origin",
        "other_queue", "owner", "reach", "readers", "retyped", "seen", "seen_as", "shared",
        "slot", "slots",
    )  # fmt: skip

    nbytes: Word
    shared: bool
    retyped: bool
    slot: Word
    checked: Word

    def __init__(self, buffer: Any, nbytes: Word) -> None:
        self.buffer = buffer
        self.nbytes = nbytes
        # Whether code outside jitarray can see the memory, and the ndarray over it, if any.
        self.shared = False
        self.host: Any = None
        # The queue on which outside code works on the buffer, if it isn't the device's.
        self.other_queue: Any = None
        # Kept by the engine: the storage that holds the block, the pending nodes that read
        # it, and the reason for the cut that made it.
        self.owner: Link = nobody
        self.readers: list[Any] = []
        self.origin = ""
        # Whether it was written through a view with another dtype.
        self.retyped = False
        # The driver's handle for the buffer, once a tape has asked for it.
        self.address: int | None = None
        # Its place among the buffers of the last tape that used it, and that tape's table of them.
        self.slot = 0
        self.slots: dict[int, int] | None = None
        # What the host has learnt of the contents since they were last written: elements by their
        # offsets, and their dtype; or what a routine has noted, and its mark.
        self.seen: dict[int, Any] | None = None
        self.seen_as: Any = None
        # The same for contents that are indices: a bound on them, and what their checks have cost.
        self.reach: int | None = None
        self.checked = 0
        # And the last mean that was taken of them, with what it covers.
        self.mean: Any = None

    def forget(self, offset: int | None, dtype: Any) -> None:
        """Drop what the host has seen, before a write: all of it, or only one element."""
        self.reach, self.checked, self.mean = None, 0, None
        if offset is None or dtype is not self.seen_as:
            self.seen = None
        elif self.seen:
            self.seen.pop(offset, None)

    def wait_for_others(self) -> None:
        """Let outside code finish the work that it has queued on the buffer."""
        if self.other_queue is not None:
            self.other_queue.finish()


class MemoryStats(NamedTuple):
    """What jitarray has allocated on one device."""

    # In arrays, pending results' inputs and tables.
    used_bytes: int
    # Freed, and kept for reuse.
    cached_bytes: int
    # The most that has been in use at once.
    peak_bytes: int
    limit_bytes: int


# The engine adds what frees those of some blocks that only pending results keep alive.
reviewers: list[Callable[[Any, list[Block], bool], None]] = []


class Pool:
    """Hands out blocks, reusing freed buffers."""

    __slots__ = (
        "_blocks", "_device", "_device_name", "_handles", "_new_sizes", "_old_sizes", "_peak",
        "_pool", "_queue", "_recent_peak", "_reviewing", "_stray_bytes", "_until_review",
        "capacity", "held_limit", "largest", "recording", "tables",
    )  # fmt: skip

    _recent_peak: Word
    _until_review: Word

    def __init__(self, device: Any) -> None:
        queue, self._device = device.queue, weakref.ref(device)
        # An immediate allocator fails at the call; NVIDIA's driver would fail at some later launch.
        self._pool = cl_tools.MemoryPool(cl_tools.ImmediateAllocator(queue))
        self._queue, self._device_name = queue, repr(device)
        self._peak = 0
        self._blocks: list[weakref.ref[Block]] = []
        self._until_review, self._reviewing = REVIEW_BYTES, False
        # Since the freed buffers were last given back: the most in use, and the sizes and the bytes
        # of fresh buffers. The sizes from before that are those that recur.
        self._recent_peak = self._stray_bytes = 0
        self._new_sizes: set[int] = set()
        self._old_sizes: set[int] = set()
        # Blocks that are kept only to save making them again, such as the FFT's twiddles.
        self.tables: OrderedDict[Any, Any] = OrderedDict()
        # By their addresses, the small buffers that `retained` has handed out.
        self._handles: dict[Any, Any] = {}
        # While the engine records a routine, what hears of each allocation and launch.
        self.recording: Any = None
        # The pool asks the driver for the top of a size's bin, which must be within its limit too.
        first_too_large = self._pool.bin_number(queue.device.max_mem_alloc_size + 1)
        self.largest: int = self._pool.alloc_size(first_too_large - 1)
        self.set_limit(None)

    def set_limit(self, nbytes: int | None) -> None:
        """Use at most this much, or with None the whole device."""
        whole = self._queue.device.global_mem_size
        self.capacity: int = whole if nbytes is None else min(nbytes, whole)
        self.held_limit = int(self.capacity * _HELD_SHARE)
        self._until_review = 0
        if self._pool.managed_bytes > self.capacity:
            self.free_held()

    @property
    def used_bytes(self) -> int:
        return self._pool.active_bytes

    @property
    def held_bytes(self) -> int:
        """The bytes of freed buffers that wait for reuse."""
        pool = self._pool
        # The difference also has the few per cent by which the pool rounds sizes up.
        return pool.managed_bytes - pool.active_bytes if pool.held_blocks else 0

    def stats(self) -> MemoryStats:
        return MemoryStats(self._pool.active_bytes, self.held_bytes, self._peak, self.capacity)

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
        self._until_review -= nbytes
        reviews: bool = self._until_review < 0
        if reviews:
            self._review(urgent=False)
        # A review comes well before the limit, so tiny blocks can skip the checks between two.
        is_tiny = nbytes < TRACKED_BYTES and not reviews
        managed = 0 if is_tiny else pool.managed_bytes
        if not is_tiny and managed + nbytes > self.held_limit:
            self._make_room(nbytes)
        try:
            # OpenCL has no empty buffers.
            buffer = pool.allocate(nbytes or 1)
        except (cl.Error, MemoryError) as error:
            if not lacks_memory(error):
                raise
            self._flush()
            buffer = self.retry(f"allocate {nbytes:,} bytes", partial(pool.allocate, nbytes or 1))
        block = Block(buffer, nbytes)
        if self.recording is not None:
            self.recording.allocated(block)
        if nbytes >= TRACKED_BYTES:
            self._blocks.append(weakref.ref(block))
        if (used := pool.active_bytes) > self._recent_peak:
            self._recent_peak, self._peak = used, max(used, self._peak)
        if not is_tiny and pool.managed_bytes > managed and nbytes not in self._old_sizes:
            self._count_stray(nbytes)
        for profile in counters.watching() if active else ():
            profile._allocated(nbytes)
            weakref.finalize(block, profile._allocated, -nbytes)
        return block

    def spoil_recording(self) -> None:
        """What comes next is not to be played again."""
        if self.recording is not None:
            self.recording.is_whole = False

    def retained(self, block: Block) -> Any:
        """A block's buffer, which stays valid after the pool has taken it back."""
        address: Any = block.address
        handle = self._handles.get(address)
        if handle is None:
            handle = cl.Buffer.from_int_ptr(address)
            if block.nbytes <= _KEPT_HANDLE_BYTES:
                if len(self._handles) >= _KEPT_HANDLES:
                    self._handles.clear()
                self._handles[address] = handle
        return handle

    def _count_stray(self, nbytes: int) -> None:
        """Note a fresh buffer of a new size. Too many of those, once freed, are given back."""
        self._stray_bytes += nbytes
        if len(self._new_sizes) < _MOST_SIZES:
            self._new_sizes.add(nbytes)
        if min(self._stray_bytes, self.held_bytes) > max(_STRAY_BYTES, self._recent_peak):
            self.free_held()
            earlier = self._old_sizes if len(self._old_sizes) < _MOST_SIZES else set()
            self._old_sizes, self._new_sizes = earlier | self._new_sizes, set()
            self._recent_peak, self._stray_bytes = self.used_bytes, 0

    def _review(self, urgent: bool) -> None:
        """Look for dead inputs. That takes time for each block, so it waits for more growth."""
        if self._reviewing:
            return
        try:
            self._reviewing = True
            self._blocks = [each for each in self._blocks if each() is not None]
            for let_go in reviewers:
                let_go(self._device(), [b for each in self._blocks if (b := each())], urgent)
        finally:
            self._reviewing = False
        used = self.used_bytes
        self._until_review = min(max(REVIEW_BYTES, used // 4), (self.capacity - used) // 4)

    def release(self) -> None:
        """Give the driver back all that no array needs."""
        self.tables.clear()
        for each in self._blocks:
            # What a routine has noted there may hold other blocks.
            if (block := each()) is not None and type(block.seen_as) is type:
                block.seen = None
        gc.collect()
        self._review(urgent=True)
        self.free_held()

    def attempt(self, what: str, action: Callable[[], Any]) -> Any:
        """Do something for which the driver may need memory."""
        try:
            return action()
        except (cl.Error, MemoryError) as error:
            if not lacks_memory(error):
                raise
        return self.retry(what, action)

    def retry(self, what: str, action: Callable[[], Any]) -> Any:
        """A second try at something for which the driver had no memory."""
        try:
            self.release()
            return action()
        except (cl.Error, MemoryError) as error:
            if not lacks_memory(error):
                raise
            # OUT_OF_RESOURCES has other causes too, so the driver's words stay in sight.
            raise MemoryError(f"{self._full(what)} ({error})") from error

    def free_held(self) -> None:
        """Give the driver back the freed buffers alone, which is quick."""
        # A driver keeps a released buffer until the launches that use it have run.
        self._queue.finish()
        self._handles.clear()
        self._pool.free_held()

    def _flush(self) -> None:
        """A tape keeps the buffers that it uses, so launch it before giving any back."""
        if device := self._device():
            device.flush()

    def _make_room(self, nbytes: int) -> None:
        pool = self._pool
        # A CPU driver would overcommit, and the system would then kill the process.
        if pool.active_bytes + nbytes > self.capacity:
            self._flush()
            self.release()
            if pool.active_bytes + nbytes > self.capacity:
                raise self._full(f"allocate {nbytes:,} bytes")
        held = self.held_bytes
        if held > self.held_limit or (held and pool.managed_bytes + nbytes > self.capacity):
            self.free_held()

    def _full(self, what: str) -> MemoryError:
        return MemoryError(
            f"can't {what} on {self._device_name}: {self._pool.active_bytes:,} bytes are in use, "
            f"and the limit is {self.capacity:,}"
        )
