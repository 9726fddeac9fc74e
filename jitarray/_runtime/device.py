"""A device: its queue, memory pool, built kernels and the facts that shape them."""

import ctypes
import os
import weakref
from collections import deque
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any, NoReturn

from .. import _config, _dtypes
from .._errors import Unsupported
from .._plumbing import Lock
from . import build_settings, workspace
from .backlog import Backlog
from .builds import Build
from .essentials import Essentials
from .memory import Pool
from .opencl import POCL, cl
from .program import Kernel
from .staging import Staging

FORK_MESSAGE = (
    "jitarray can't be used in a process that was forked after OpenCL started. Start workers "
    "with 'spawn', as in multiprocessing.get_context('spawn')."
)
# The CPU drivers that we know: each runs work-groups on a thread for each compute unit.
_THREADED = ("Intel(R) OpenCL", POCL)
# What OpenCL's full profile guarantees, and every kernel is written to fit.
_LEAST_LOCAL_BYTES = 32 << 10
# A driver's own use of local memory counts against the same limit.
_DRIVERS_LOCAL_BYTES = 1 << 10


def _check_usable(handle: Any) -> None:
    """Refuse a device on which kernels would give wrong results, or couldn't run."""
    name, offered, kinds = handle.name.strip(), handle.single_fp_config, cl.device_fp_config
    if not offered & kinds.ROUND_TO_NEAREST:
        raise RuntimeError(f"{name} rounds toward zero, and jitarray needs rounding to nearest")
    if not offered & kinds.INF_NAN:
        raise RuntimeError(f"{name} has no NaN or infinity, which jitarray's kernels need")
    if handle.local_mem_size < _LEAST_LOCAL_BYTES:
        raise RuntimeError(
            f"{name} has {handle.local_mem_size:,} bytes of local memory, "
            f"and jitarray's kernels need {_LEAST_LOCAL_BYTES:,}"
        )


class Device(Essentials):
    """An OpenCL device that arrays live on. `__array_namespace_info__().devices()` lists them."""

    def __init__(
        self, handle: Any, index: int, family: str | None = None, context: Any = None
    ) -> None:
        _check_usable(handle)
        self.handle = handle
        self.index = index
        self.name: str = handle.name.strip()
        self.platform: str = handle.platform.name.strip()
        self.type = "cpu" if handle.type & cl.device_type.CPU else "gpu"
        self.has_float64 = "cl_khr_fp64" in handle.extensions
        self.compute_units: int = handle.max_compute_units
        self.local_bytes: int = handle.local_mem_size
        self.vector_bytes: int = 4 * handle.native_vector_width_float
        # Mesa's CPU driver ends a work-item's loops after 65,535 rounds, which only GPU kernels
        # stay under. See loop_guard.py. It also gets the CPU family's scans wrong.
        self.ends_long_loops = "llvmpipe" in self.name
        # Whether to launch the GPU family of kernels, and its work-group size: a power of two.
        family = family or _config.forced_family()
        self.gpu_kernels = self.ends_long_loops or (family or self.type) == "gpu"
        # A family is forced in order to test its specialised kernels. Mesa 22.3's Rusticl crashes
        # in the general kernel, and builds quickly enough to do without it.
        self.uses_general_kernel = family is None and self.platform != "rusticl"
        most_items = min(256, handle.max_work_group_size, handle.max_work_item_sizes[0])
        self.most_items: int = 1 << (most_items.bit_length() - 1)
        self.group_size = self.most_items if self.gpu_kernels else 1

        # What a built binary depends on. One CPU name can stand for several instruction sets.
        facts = (self.platform, handle.platform.version, self.name, handle.driver_version)
        self.identity = " | ".join((*facts, str(self.vector_bytes)))
        exact = handle.single_fp_config & cl.device_fp_config.CORRECTLY_ROUNDED_DIVIDE_SQRT
        # Intel's CPU runtime takes this option without advertising it.
        exact = exact or (self.type == "cpu" and "Intel" in self.platform)
        self.divides_exactly = bool(exact)
        # None until `arithmetic.flushes_subnormals` has checked the driver's promise.
        keeps_subnormals = handle.single_fp_config & cl.device_fp_config.DENORM
        self.flushes: bool | None = None if keeps_subnormals else True
        # Without -w, PoCL prints a count of warnings about wide vectors for each build.
        self.build_options = ["-w", *(["-cl-fp32-correctly-rounded-divide-sqrt"] if exact else [])]

        # OpenCL's own prefetch does nothing on these drivers, but both take Clang's.
        self.can_prefetch = self.type == "cpu" and self.platform in _THREADED
        # The bytes that a work-item can have in `workspace`. With none, it makes do with its stack.
        self.slot_bytes = workspace.SLOT_BYTES if self.can_prefetch else 0

        self._note = "" if context is None else f", in the context at {context.int_ptr:#x}"
        self.context = cl.Context([handle]) if context is None else context
        self.queue = cl.CommandQueue(self.context, handle)
        self.pool = Pool(self)
        self.backlog = Backlog(self.queue, self.type)
        is_apart = self.type == "gpu" and not handle.host_unified_memory
        self.staging = Staging(self.queue) if is_apart else None
        # Guards the queue, the kernels' arguments and the graph of this device's pending arrays.
        self.lock = Lock()
        # Queued copies from the host. Each keeps its bytes alive, and waits as it is dropped.
        self.copies: deque[Any] = deque()
        self._kernels: dict[str, Kernel] = {}
        self.loaded_kernels: deque[Kernel] = deque()
        self._builds: dict[str, Build] = {}
        # The engine's commands that have yet to be launched. Anything else must follow them.
        self.tape = None
        # The engine's recordings of routines, oldest first.
        self.recordings: dict[Any, Any] = {}
        _opened.add(self)

    def __repr__(self) -> str:
        return f"Device({self.index}: {self.name}, {self.platform}{self._note})"

    def __deepcopy__(self, memo: Any) -> "Device":
        return self

    @property
    def local_room(self) -> int:
        """The bytes of local memory that a kernel may declare."""
        return self.local_bytes - _DRIVERS_LOCAL_BYTES

    @cached_property
    def timed_queue(self) -> Any:
        """A second queue that times its launches, which would slow the usual one."""
        properties = cl.command_queue_properties.PROFILING_ENABLE
        return cl.CommandQueue(self.context, self.handle, properties=properties)

    @cached_property
    def workspace(self) -> tuple[Any, ...]:
        """The last arguments of a kernel that has `slot_bytes`. Callers hold the lock."""
        create = partial(workspace.create, self.context, self.compute_units)
        return self.pool.attempt("allocate scratch memory", create) if self.slot_bytes else ()

    def kernel(self, source: str) -> Kernel:
        """The kernel in `source`, built on first use."""
        with self.lock:
            if source not in self._kernels:
                self._kernels[source] = Kernel(self, source, self._builds.pop(source, None))
            return self._kernels[source]

    def has_kernel(self, source: str) -> bool:
        """Whether `kernel` has been asked for this source."""
        return source in self._kernels

    def is_building(self, source: str) -> bool:
        """Whether `kernel` would wait for a build, which this starts in the background."""
        if source in self._kernels:
            return False
        if source not in self._builds:
            if not Build.has_room():
                return True
            self._builds[source] = Build(self, source)
        return not self._builds[source].has_ended()

    def fitted_kernel(self, source_for: Callable[[int], str], wanted: int = 0) -> Kernel:
        """The kernel for the largest `group_size` that it can run with, up to `wanted` or ours.

        A kernel's own limit, which only a build tells, may be under the device's.
        """
        size = min(wanted or self.group_size, self.group_size)
        while (kernel := self.kernel(source_for(size))).most_items < size:
            size = kernel.most_items
        kernel.group_size = size
        return kernel

    def cache_key(self, *texts: str) -> str:
        """The name in the disk cache for what this device's compiler makes of `texts`."""
        return "\n".join((self.identity, build_settings.key(), *self.build_options, *texts))

    def flush(self) -> None:
        """Launch what is on the tape. Callers hold the lock."""
        if self.tape is not None:
            self.tape.flush()

    def finish(self) -> None:
        """Wait for all queued work."""
        with self.lock:
            self.flush()
            self.queue.finish()

    def checked_dtype(self, name: str, dtype: Any) -> _dtypes.DType:
        """A dtype that the user named, refused if this device lacks it."""
        result = _dtypes.canonical(name, dtype)
        if not _dtypes.is_available(result, self.has_float64):
            raise Unsupported(
                f"{name}: {self} has no double precision, so it can't hold {result}. "
                f"Ask for dtype={_dtypes.nearest(result, False)}, or choose another device."
            )
        return result


class _ForkedLock:
    """Replaces a device's lock in a forked child, where the driver's threads are gone."""

    def __enter__(self) -> NoReturn:
        raise RuntimeError(FORK_MESSAGE)

    def __exit__(self, *details: object) -> None:
        pass


_opened: weakref.WeakSet[Device] = weakref.WeakSet()


def opened_devices() -> list[Device]:
    """Every Device that this process has."""
    return list(_opened)


def _disable_devices() -> None:
    for device in _opened:
        device.lock = _ForkedLock()
        # Never freed, not even at exit: on NVIDIA that would crash, and free the parent's memory.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(device))


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disable_devices)
