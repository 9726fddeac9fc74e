"""Launches, builds, transfers and memory, as `profile` gathers them."""

import json
import os
import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from .callers import calling_line

Kind: TypeAlias = Literal["launch", "compile", "upload", "download", "move", "fallback"]


class Event(NamedTuple):
    """One thing that a device did."""

    kind: Kind
    # What a kernel computes, or the function that fell back; empty for a transfer.
    label: str
    # The line of user or library code behind it.
    caller: str
    # In seconds; `start` is on the clock of time.perf_counter.
    start: float
    seconds: float
    nbytes: int
    device: str
    thread: int


@dataclass(eq=False)
class Profile:
    """What happened inside a `with profile()` block, on every device and thread."""

    launches: int = 0
    compiles: int = 0
    uploads: int = 0
    downloads: int = 0
    uploaded_bytes: int = 0
    downloaded_bytes: int = 0
    peak_bytes: int = 0
    events: list[Event] = field(default_factory=list, repr=False)
    moves: int = 0
    fallbacks: int = 0
    _live_bytes: int = field(default=0, repr=False)

    def _add(self, event: Event) -> None:
        self.events.append(event)
        if event.kind == "launch":
            self.launches += 1
        elif event.kind == "compile":
            self.compiles += 1
        elif event.kind == "upload":
            self.uploads += 1
            self.uploaded_bytes += event.nbytes
        elif event.kind == "move":
            self.moves += 1
        elif event.kind == "fallback":
            self.fallbacks += 1
        else:
            self.downloads += 1
            self.downloaded_bytes += event.nbytes

    def _allocated(self, nbytes: int) -> None:
        self._live_bytes += nbytes
        self.peak_bytes = max(self.peak_bytes, self._live_bytes)

    def _totals(self, kind: Kind, by: str) -> list[tuple[float, int, int, str]]:
        """The seconds, bytes and count for each label or caller, slowest first."""
        groups = defaultdict(list)
        for event in self.events:
            if event.kind == kind:
                groups[getattr(event, by)].append(event)
        totals = (
            (sum(e.seconds for e in events), sum(e.nbytes for e in events), len(events), name)
            for name, events in groups.items()
        )
        return sorted(totals, reverse=True)

    def __str__(self) -> str:
        lines = [
            f"{self.launches} launches, {self.compiles} compiles, {self.uploads} uploads, "
            f"{self.downloads} downloads, peak {self.peak_bytes / 1e6:.1f} MB",
            f"{'launches':>9} {'ms':>10} {'GB/s':>12}  kernel",
        ]
        for seconds, nbytes, count, label in self._totals("launch", "label"):
            rate = nbytes / seconds / 1e9 if seconds else 0.0
            lines.append(f"{count:9} {seconds * 1e3:10.3f} {rate:12.1f}  {label}")
        for kind in ("fallback", "download", "upload", "move", "compile"):
            if totals := self._totals(kind, "caller"):
                unit = "" if kind == "compile" else "bytes"
                lines.append(f"{kind + 's':>9} {'ms':>10} {unit:>12}  caused by")
            for seconds, nbytes, count, caller in totals:
                size = f"{nbytes:,}" if unit else ""
                lines.append(f"{count:9} {seconds * 1e3:10.3f} {size:>12}  {caller}")
        return "\n".join(lines)

    def save_trace(self, path: str | os.PathLike[str]) -> None:
        """Write the events in Chrome's trace format, which https://ui.perfetto.dev opens."""
        origin = min((event.start for event in self.events), default=0.0)
        slices = [
            {
                "name": f"{event.kind} {event.label}".strip().removeprefix("launch "),
                "cat": event.kind,
                "ph": "X",
                "ts": (event.start - origin) * 1e6,
                "dur": event.seconds * 1e6,
                "pid": os.getpid(),
                "tid": event.thread,
                "args": {"caller": event.caller, "bytes": event.nbytes, "device": event.device},
            }
            for event in self.events
        ]
        Path(path).write_text(json.dumps({"traceEvents": slices}), encoding="utf-8")


active: list[Profile] = []
_own_checks = threading.local()


def watching() -> list[Profile]:
    """The profiles that this thread's work counts in."""
    return [] if getattr(_own_checks, "running", False) else active


class Origin(NamedTuple):
    """Whom a piece of work is for."""

    profiles: list[Profile]
    caller: str


def origin() -> Origin:
    """The open profiles and the line that is running, for work that another thread will do."""
    profiles = list(watching())
    return Origin(profiles, calling_line() if profiles else "")


def note(
    kind: Kind, device: object, seconds: float, nbytes: int = 0, label: str = "",
    of: Origin | None = None,
) -> None:  # fmt: skip
    """Tell the open profiles of something that has just ended."""
    if of or active:
        start, thread = time.perf_counter() - seconds, threading.get_native_id()
        profiles, caller = of or origin()
        for profile in profiles:
            profile._add(Event(kind, label, caller, start, seconds, nbytes, str(device), thread))


@contextmanager
def paused() -> Iterator[None]:
    """Keep jitarray's own checks of a device out of the user's counts."""
    before, _own_checks.running = getattr(_own_checks, "running", False), True
    try:
        yield
    finally:
        _own_checks.running = before
