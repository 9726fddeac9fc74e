"""Makes programs from source, or from the disk cache, at once or in the background."""

from __future__ import annotations

import os
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias

from . import counters, disk_cache
from .adapt import adapted
from .counters import Origin
from .opencl import POCL, cl

if TYPE_CHECKING:
    from .device import Device

# A program, and perhaps a function that puts it in the disk cache after its first launch.
Built: TypeAlias = tuple[Any, Callable[[], None] | None]
# One core stays with the program that is waiting for them.
_MOST_THREADS = max(1, min(8, (os.cpu_count() or 1) - 1))
_MOST_WAITING = 32
_threads: list[threading.Thread] = []
_waiting: deque[Build] = deque()


class BuildError(RuntimeError):
    """A driver refused a source text. The message is the compiler's log."""


def label_of(source: str) -> str:
    """What a kernel computes, from the comment that opens its source."""
    return source.partition("\n")[0].removeprefix("// ")


def _built(device: Device, *contents: Any) -> Any:
    """The program for a source text, or for a list of devices and one of binaries."""
    # pyopencl's public `build` warns of any log, and Intel writes one for a clean kernel too.
    # Silencing that takes the process's warning filters, which no thread may swap.
    program = cl._cl._Program(device.context, *contents)
    options = [*device.build_options, *os.environ.get("PYOPENCL_BUILD_OPTIONS", "").split()]
    try:
        program._build(options=" ".join(options).encode(), devices=[device.handle])
    except cl.Error as error:
        log = program.get_build_info(device.handle, cl.program_build_info.LOG)
        raise BuildError(str(log).strip() or error) from None
    return program


def build(device: Device, source: str, origin: Origin | None = None) -> Built:
    """The program for a source text. Any thread may call this, without the device's lock."""
    start, text = time.perf_counter(), adapted(device, source)
    key = device.cache_key(text)
    if binary := disk_cache.load(key):
        with suppress(cl.Error, BuildError):
            return _built(device, [device.handle], [binary]), None
    try:
        program = _built(device, text)
    except cl.Error as error:
        raise BuildError(error) from None
    seconds = time.perf_counter() - start
    counters.note("compile", device, seconds, label=label_of(source), of=origin)

    def store() -> None:
        place = program.get_info(cl.program_info.DEVICES).index(device.handle)
        disk_cache.store(key, program.get_info(cl.program_info.BINARIES)[place])

    # PoCL does half of its compiling at a launch. A binary taken earlier would lack that.
    if device.platform == POCL:
        return program, store
    store()
    return program, None


class Build:
    """A build in the background. Python waits at exit only for those that have begun."""

    def __init__(self, device: Device, source: str) -> None:
        self._built: Built | None = None
        self._arguments = device, source, counters.origin()
        self._ended = threading.Event()
        _waiting.append(self)

    @staticmethod
    def has_room() -> bool:
        """Whether another may be asked for."""
        return len(_waiting) < _MOST_WAITING

    def run(self) -> None:
        # Whoever needs the kernel builds it again, and gets the error.
        with suppress(Exception):
            self._built = build(*self._arguments)
        self._ended.set()

    def has_ended(self) -> bool:
        """Whether it is time to call `result`. Asking finds a thread for the builds that wait."""
        if not threading.main_thread().is_alive():
            return True
        _threads[:] = [thread for thread in _threads if thread.is_alive()]
        if _waiting and len(_threads) < _MOST_THREADS:
            thread = threading.Thread(target=_run_waiting, name="jitarray build", daemon=False)
            # No thread can start once Python has begun to exit.
            with suppress(RuntimeError):
                thread.start()
                _threads.append(thread)
        return self._ended.is_set()

    def result(self) -> Built | None:
        """Wait for the program. None if the build failed, or hadn't begun and now never will."""
        try:
            _waiting.remove(self)
        except ValueError:
            self._ended.wait()
        return self._built


def _run_waiting() -> None:
    with suppress(IndexError):
        while threading.main_thread().is_alive():
            _waiting.popleft().run()
