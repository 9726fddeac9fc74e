"""Beyond the standard: where and when work runs, and seeing what it would run."""

from collections.abc import Iterator
from contextlib import contextmanager

from .._array import Array
from .._engine import explain as explanation
from .._engine.execute import compute
from .._engine.nodes import View
from .._runtime import counters, discovery
from .._runtime.device import Device, opened_devices

__all__ = ["default_device", "evaluate", "explain", "profile"]


def _views(name: str, arrays: tuple[Array, ...]) -> list[View]:
    for array in arrays:
        if not isinstance(array, Array):
            raise TypeError(f"{name}: expected jitarray arrays, got a {type(array).__name__}")
    return [array._view for array in arrays]


def evaluate(*arrays: Array) -> None:
    """Compute these arrays and wait for their devices. Only timing needs this."""
    compute.evaluate(_views("evaluate", arrays))


def explain(*arrays: Array) -> str:
    """The kernels that `evaluate` would run: their vector widths, each cut's reason, the source."""
    return explanation.explain(_views("explain", arrays))


def _launch_tapes() -> None:
    for device in opened_devices():
        if device.tape is not None:
            with device.lock:
                device.flush()


@contextmanager
def profile() -> Iterator[counters.Profile]:
    """Count and time the work started inside a `with` block.

    The result has `launches`, `compiles` (builds from source), `uploads`, `downloads`, `moves`
    (between devices), `fallbacks` (calls that ran in NumPy), `uploaded_bytes`, `downloaded_bytes`,
    `peak_bytes` (the most that the block's own allocations held at once), `events` and
    `save_trace(path)`. Printing it shows the time and GB/s of each kernel, and the line of code
    behind each fallback, transfer and build. A tape of small operations counts as one launch. Each
    launch is waited for, so the block runs a little slower.
    """
    _launch_tapes()
    result = counters.Profile()
    counters.active.append(result)
    try:
        yield result
    finally:
        try:
            _launch_tapes()
        finally:
            counters.active.remove(result)


@contextmanager
def default_device(device: Device | str, /) -> Iterator[Device]:
    """Make new arrays on `device` inside a `with` block, in this thread or asyncio task only."""
    chosen = discovery.checked_device("default_device", device)
    token = discovery.chosen_device.set(chosen)
    try:
        yield chosen
    finally:
        discovery.chosen_device.reset(token)
