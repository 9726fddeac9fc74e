"""Counts of launches, builds, transfers and memory, gathered by `profile`."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass
class KernelTotals:
    launches: int = 0
    seconds: float = 0.0
    nbytes: int = 0


@dataclass(eq=False)
class Profile:
    """What happened inside a `with profile()` block, on every device and thread."""

    launches: int = 0
    compiles: int = 0
    uploads: int = 0
    downloads: int = 0
    peak_bytes: int = 0
    _kernels: dict[str, KernelTotals] = field(default_factory=dict, repr=False)
    _live_bytes: int = field(default=0, repr=False)

    def _launched(self, label: str, seconds: float, nbytes: int) -> None:
        self.launches += 1
        totals = self._kernels.setdefault(label, KernelTotals())
        totals.launches += 1
        totals.seconds += seconds
        totals.nbytes += nbytes

    def _allocated(self, nbytes: int) -> None:
        self._live_bytes += nbytes
        self.peak_bytes = max(self.peak_bytes, self._live_bytes)

    def __str__(self) -> str:
        lines = [
            f"{self.launches} launches, {self.compiles} compiles, {self.uploads} uploads, "
            f"{self.downloads} downloads, peak {self.peak_bytes / 1e6:.1f} MB",
            f"{'launches':>8} {'ms':>10} {'GB/s':>8}  kernel",
        ]
        for label, totals in sorted(self._kernels.items(), key=lambda item: -item[1].seconds):
            rate = totals.nbytes / totals.seconds / 1e9 if totals.seconds else 0.0
            lines.append(f"{totals.launches:8} {totals.seconds * 1e3:10.3f} {rate:8.1f}  {label}")
        return "\n".join(lines)


active: list[Profile] = []


@contextmanager
def profile() -> Iterator[Profile]:
    """Count and time the work started inside a `with` block.

    The result has `launches`, `compiles` (builds from source), `uploads`, `downloads` and
    `peak_bytes` (the most that the block's own allocations held at once). Printing it shows the
    time and GB/s of each kernel. Each launch is waited for, so the block runs a little slower.
    """
    result = Profile()
    active.append(result)
    try:
        yield result
    finally:
        active.remove(result)


@contextmanager
def paused() -> Iterator[None]:
    """Keep jitarray's own checks of a device out of the user's counts."""
    profiles = active.copy()
    active.clear()
    try:
        yield
    finally:
        active[:0] = profiles
