"""A built kernel, and the calls of the driver that run it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, compress, starmap
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from . import counters
from .builds import Build, Built, build, label_of
from .loop_guard import Guard
from .memory import Block, lacks_memory
from .opencl import cl

if TYPE_CHECKING:
    from .device import Device

_CPU_ITEMS_PER_GROUP = 16
# A loaded kernel takes about 2 MB on Intel. The oldest make way, and come back from the disk cache.
MAX_LOADED = 512
_SCALAR_TYPES = {
    "char": "i1", "uchar": "u1", "short": "i2", "ushort": "u2", "int": "i4", "uint": "u4",
    "long": "i8", "ulong": "u8", "float": "f4", "double": "f8",
}  # fmt: skip


# An object, one of its attributes, and a new value for it.
Change: TypeAlias = tuple[object, str, object]


def _argument_dtype(parameter: str) -> np.dtype[Any] | None:
    """None for a buffer. A struct is passed as raw bytes."""
    return None if "*" in parameter else np.dtype(_SCALAR_TYPES.get(parameter.split()[-2], "V1"))


class Kernel:
    """The one kernel of a source text, built for a device."""

    def __init__(self, device: Device, source: str, started: Build | None = None) -> None:
        self._name, _, listed = source.partition("kernel void ")[2].partition(")")[0].partition("(")
        parameters = listed.split(",")
        self.device, self._source = device, source
        self.label = label_of(source)
        self._dtypes = [_argument_dtype(parameter) for parameter in parameters]
        # For each parameter, whether it points to memory that the kernel may change.
        self.writes = [
            "*" in each and "const" not in each.split("*")[0].split() for each in parameters
        ]
        self._kernel: Any = None
        self._unstored: Callable[[], None] | None = None
        # A power of two. No launch may have larger groups.
        limit = self._load(started.result() if started else None)
        self.most_items = min(device.most_items, 1 << (limit.bit_length() - 1))
        # For any kernel whose source leaves it open, and for one from `Device.fitted_kernel`.
        self.group_size = min(device.group_size, self.most_items)
        # On a CPU, small groups share the work out well and still spread the cost of starting one.
        wanted = device.group_size if device.gpu_kernels else _CPU_ITEMS_PER_GROUP
        self.items_per_group = min(wanted, self.most_items)

    def _load(self, built: Built | None = None) -> int:
        """Make the kernel ready, and return the driver's limit on its work-groups."""
        program, store = built or build(self.device, self._source)
        kernel: Any = cl.Kernel(program, self._name)
        query = cl.kernel_work_group_info.WORK_GROUP_SIZE
        limit: int = kernel.get_work_group_info(query, self.device.handle)
        guarded = self.device.ends_long_loops
        # Without the types, pyopencl spends 40 µs of each launch on finding them.
        kernel.set_scalar_arg_dtypes(self._dtypes + [None] * guarded)
        if guarded:
            kernel = Guard(self.device, kernel, self.label)
        loaded = self.device.loaded_kernels
        self._kernel = kernel
        loaded.append(self)
        if len(loaded) > MAX_LOADED:
            loaded.popleft()._kernel = None
        self._unstored = store
        return limit

    def _enqueue_and_change(self, changes: Sequence[Change], queue: Any, *arguments: Any) -> Any:
        """No Python runs between the launch and the changes, so no signal handler can part them."""
        self._kernel.set_args(*arguments[2:])
        unless_called_off = compress([(queue, self._kernel, *arguments[:2])], changes)
        launch = starmap(cl.enqueue_nd_range_kernel, unless_called_off)
        done = deque(chain(launch, starmap(setattr, changes)))
        return done[0] if done else None

    def _store_after(self, event: Any) -> None:
        store, self._unstored = self._unstored, None
        # An error from here on would be taken for a failed launch, which may be tried again.
        with suppress(cl.Error):
            event.wait()
            if store:
                store()

    def probe(self, block: Block) -> None:
        """Run a test of the device itself, as one work-item on a block that no array has."""
        with self.device.lock:
            self.device.flush()
            self.enqueue(1, 1, [block], block.nbytes, "", None)

    def enqueue(
        self, groups: int, group_size: int, arguments: Sequence[Any], nbytes: int, label: str,
        changes: Sequence[Change] | None,
    ) -> None:  # fmt: skip
        """Hand the driver `groups` work-groups. Only the engine's `execute` may, under the lock.

        `nbytes` is their traffic, for `profile` and the backlog. `changes` are made if and only if
        the launch is, whatever exception comes meanwhile. Emptying them calls the launch off.
        """
        device = self.device
        values, shared = [*arguments], False
        block: Block
        for k in range(len(values)):
            if type(values[k]) is Block:
                block = values[k]
                values[k] = block.buffer
                if block.shared:
                    shared = True
                    block.wait_for_others()
        if device.pool.recording is not None:
            device.pool.recording.launched(self, groups, group_size, values, nbytes, label)
        sizes = (groups * group_size,), (group_size,)
        if self._kernel is None:
            self._load()
        run = self._kernel if changes is None else partial(self._enqueue_and_change, changes)
        if counters.active:
            self._launch_timed(partial(run, device.timed_queue, *sizes, *values), nbytes, label)
            return
        backlog = device.backlog
        backlog.room -= nbytes + backlog.launch_bytes
        if backlog.room < 0:
            backlog.catch_up(nbytes)
        try:
            event = run(device.queue, *sizes, *values)
        except cl.Error as error:
            if not lacks_memory(error):
                raise
            again = partial(run, device.queue, *sizes, *values)
            event = device.pool.retry(f"launch {self.label!r}", again)
        finally:
            # Also after Ctrl-C, or the kernel could go on writing memory that the user sees.
            if shared:
                device.queue.finish()
        if self._unstored and event is not None:
            self._store_after(event)

    def _launch_timed(self, launch: Callable[[], Any], nbytes: int, label: str) -> None:
        self.device.queue.finish()
        try:
            event = self.device.pool.attempt(f"launch {self.label!r}", launch)
        finally:
            self.device.timed_queue.finish()
        if event is None:
            return
        seconds = (event.profile.end - event.profile.start) * 1e-9
        counters.note("launch", self.device, seconds, nbytes, label or self.label)
        if self._unstored:
            self._store_after(event)
