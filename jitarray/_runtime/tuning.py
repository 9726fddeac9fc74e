"""Finds the fastest of several kernels for work that recurs, and keeps the choice on disk.

Tuning runs no extra work: once a kind of work has recurred, its next calls each use another
candidate and are timed. So the candidates must give the same bits.
"""

import time
from collections.abc import Callable, Sequence

from . import disk_cache
from .device import Device

_CALLS_BEFORE_TUNING = 3
_ROUNDS = 2
# The first candidate is the shipped choice. Another must beat it by more than the noise.
_MARGIN = 0.9


class Tuner:
    """The choice among `sources` for one kind of work on one device."""

    def __init__(self, device: Device, kind: str, sources: Sequence[str]) -> None:
        self._device, self._sources = device, sources
        self._key = device.cache_key(f"tuning for {device.compute_units} units", kind, *sources)
        saved = disk_cache.load(self._key)
        self.choice = saved[0] if saved else None
        self._calls = 0
        self._best = [float("inf")] * len(sources)

    def run(self, launch: Callable[[int], None], work: int) -> None:
        """Call `launch` with a candidate's number. Times are compared per unit of `work`."""
        trial = self._calls - _CALLS_BEFORE_TUNING
        self._calls += 1
        if self.choice is None:
            self._device.pool.spoil_recording()
        if self.choice is not None or trial < 0:
            launch(self.choice or 0)
            return
        device, candidate = self._device, trial % len(self._sources)
        device.kernel(self._sources[candidate])
        device.finish()
        start = time.perf_counter()
        launch(candidate)
        device.finish()
        cost = (time.perf_counter() - start) / work * (1 if candidate else _MARGIN)
        self._best[candidate] = min(self._best[candidate], cost)
        if trial + 1 >= _ROUNDS * len(self._sources):
            self.choice = self._best.index(min(self._best))
            disk_cache.store(self._key, bytes([self.choice]))
