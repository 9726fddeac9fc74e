"""Finds the OpenCL devices, tests them, and picks the default."""

import os
import threading
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from typing import Any

from .. import _config
from . import build_settings, pocl_folder, shutdown, transfer
from .device import FORK_MESSAGE, Device
from .opencl import POCL, cl

ADVICE = (
    "For a GPU, install its vendor's driver with OpenCL support. For an x86-64 CPU, run "
    'pip install "jitarray[cpu]"; for any CPU, install PoCL (Debian: pocl-opencl-icd). '
    "If OCL_ICD_FILENAMES or OCL_ICD_VENDORS is set, jitarray adds no driver of its own."
)
_lock = threading.RLock()
chosen_device: ContextVar[Device | None] = ContextVar("jitarray default device", default=None)
_process_default: Device | None = None


class Candidate:
    """A device that a driver lists. It may not work."""

    def __init__(self, handle: Any, index: int) -> None:
        self.handle = handle
        self.index = index
        self.type = "cpu" if handle.type & cl.device_type.CPU else "gpu"
        self.description = f"{handle.name.strip()}, {handle.platform.name.strip()}"
        self.problem = ""
        self._device: Device | None = None

    def open(self) -> Device | None:
        """The device, tested on first use. None if it is broken; `problem` then says how."""
        with _lock:
            if self._device is None and not self.problem:
                try:
                    device = Device(self.handle, self.index)
                    transfer.self_test(device)
                    self._device = device
                except (cl.Error, RuntimeError, MemoryError) as error:
                    self.problem = " ".join(str(error).split()) or type(error).__name__
            return self._device

    def matches(self, query: str) -> bool:
        """Whether a lower-case query names this device's type, its index or part of its name."""
        if query in ("cpu", "gpu"):
            return query == self.type
        return int(query) == self.index if query.isdecimal() else query in self.description.lower()

    def __str__(self) -> str:
        line = f"{self.index}: {self.description} ({self.type.upper()})"
        return f"{line} is broken: {self.problem}" if self.problem else line


def _rank(handle: Any) -> tuple[bool, ...]:
    """Sorts GPUs first, discrete before integrated, then Intel's runtime: the fastest for CPUs."""
    is_gpu = bool(handle.type & cl.device_type.GPU)
    integrated = is_gpu and bool(handle.host_unified_memory)
    lacks_double = "cl_khr_fp64" not in handle.extensions
    is_cpu = bool(handle.type & cl.device_type.CPU)
    return not is_gpu, not is_cpu, integrated, lacks_double, "Intel" not in handle.platform.name


@cache
def _listed() -> tuple[int, tuple[Candidate, ...]]:
    """The process that started the drivers, and their devices."""
    shutdown.stop_threads_at_exit(_lock)
    build_settings.note()
    ranked: dict[int, tuple[tuple[bool, ...], Any]] = {}
    # The loader reports "no platform" and "no device" as errors, and may list a platform twice.
    with pocl_folder.offered(), suppress(cl.Error):
        for platform in cl.get_platforms():
            with suppress(cl.Error):
                for handle in platform.get_devices():
                    # A device that can't even be asked about itself must not hide the others.
                    with suppress(cl.Error):
                        ranked[handle.int_ptr] = _rank(handle), handle
    best_first = sorted(ranked.values(), key=lambda pair: pair[0])
    listed = tuple(Candidate(handle, k) for k, (_, handle) in enumerate(best_first))
    if not any(POCL in candidate.description for candidate in listed):
        pocl_folder.remove()
    return os.getpid(), listed


def candidates() -> tuple[Candidate, ...]:
    """Every listed device, best first."""
    with _lock:
        process, listed = _listed()
    if process != os.getpid():
        raise RuntimeError(FORK_MESSAGE)
    return listed


def devices() -> tuple[Device, ...]:
    """Every working device, best first."""
    return tuple(device for candidate in candidates() if (device := candidate.open()))


def _first_working(query: str) -> Device | None:
    matching = (c for c in candidates() if c.matches(query.strip().lower()))
    return next(filter(None, map(Candidate.open, matching)), None)


def _found() -> str:
    return "Found: " + ("; ".join(map(str, candidates())) or "none")


def default_device() -> Device:
    """The device of new arrays in this thread or task."""
    return chosen_device.get() or _process_default or _best_device()


def set_process_default(device: Device | None) -> None:
    """Replace the best device as the default of every thread. None undoes it."""
    global _process_default
    _process_default = device


@cache
def _best_device() -> Device:
    """The best working device among those that JITARRAY_DEVICE names."""
    query = _config.device_query()
    device = _first_working(query)
    if device is None:
        wanted = f" that matches JITARRAY_DEVICE={query!r}" if query else ""
        raise RuntimeError(f"jitarray has no working OpenCL device{wanted}. {_found()}. {ADVICE}")
    return device


def checked_device(name: str, device: Any, fallback: Device | None = None) -> Device:
    """The device that a `device=` argument means: a Device, or a query as in JITARRAY_DEVICE."""
    if isinstance(device, Device):
        return device
    if device is None:
        return fallback or default_device()
    if not isinstance(device, str):
        raise ValueError(f"{name}: {device!r} is not a jitarray device")
    # "cpu" must not move an array from one CPU driver to another.
    current = fallback or default_device()
    found = current if device.lower() == current.type else _first_working(device)
    if found is None:
        raise ValueError(f"{name}: no working device matches {device!r}. {_found()}")
    return found
