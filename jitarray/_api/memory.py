"""Beyond the standard: how much of a device's memory jitarray uses."""

import math
import numbers

from .._runtime.device import Device
from .._runtime.discovery import checked_device
from .._runtime.memory import MemoryStats

__all__ = ["memory_stats", "release_memory", "set_memory_limit"]


def set_memory_limit(nbytes: float | None, /, device: Device | str | None = None) -> None:
    """Raise MemoryError instead of using more than `nbytes` on a device. None lifts the limit."""
    if nbytes is not None:
        if not isinstance(nbytes, numbers.Real) or isinstance(nbytes, bool):
            raise TypeError(f"set_memory_limit: expected a number of bytes, got {nbytes!r}")
        if not 1 <= nbytes < math.inf:
            raise ValueError(f"set_memory_limit: expected at least 1 byte or None, got {nbytes!r}")
    chosen = checked_device("set_memory_limit", device)
    with chosen.lock:
        chosen.pool.set_limit(None if nbytes is None else int(nbytes))


def memory_stats(device: Device | str | None = None) -> MemoryStats:
    """A device's `used_bytes`, `cached_bytes`, `peak_bytes` and `limit_bytes`."""
    chosen = checked_device("memory_stats", device)
    with chosen.lock:
        return chosen.pool.stats()


def release_memory(device: Device | str | None = None) -> None:
    """Wait for a device, and give its driver back the buffers that are cached for reuse."""
    chosen = checked_device("release_memory", device)
    with chosen.lock:
        chosen.flush()
        chosen.pool.release()
