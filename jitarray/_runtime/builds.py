"""Makes programs from source, or from the disk cache, at once or in the background."""

from __future__ import annotations

import os
import threading
import time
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
_MOST_BUILDS = max(1, min(8, (os.cpu_count() or 1) - 1))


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
    """A build on a thread of its own. Python waits for it before it exits."""

    _threads: list[threading.Thread] = []  # noqa: RUF012

    def __init__(self, device: Device, source: str) -> None:
        self._built: Built | None = None
        arguments = device, source, counters.origin()
        self._thread = threading.Thread(None, self._run, "jitarray build", arguments, daemon=False)
        # No thread can start once Python has begun to exit.
        with suppress(RuntimeError):
            self._thread.start()
            self._threads.append(self._thread)

    def _run(self, device: Device, source: str, origin: Origin) -> None:
        # Whoever needs the kernel builds it again, and gets the error.
        with suppress(Exception):
            self._built = build(device, source, origin)

    @classmethod
    def has_room(cls) -> bool:
        """Whether another may start."""
        cls._threads[:] = [thread for thread in cls._threads if thread.is_alive()]
        return len(cls._threads) < _MOST_BUILDS

    def has_ended(self) -> bool:
        return not self._thread.is_alive()

    def result(self) -> Built | None:
        """Wait for the program. None if the build failed."""
        if self._thread.is_alive():
            self._thread.join()
        return self._built
