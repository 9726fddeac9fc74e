"""What `--report` prints: where the time went, and which lines left the device."""

import time
from collections import defaultdict
from dataclasses import dataclass

from .._runtime.counters import Event, Profile

_LINES = 10


@dataclass
class _Total:
    count: int = 0
    seconds: float = 0
    nbytes: int = 0


class Report(Profile):
    """A profile that keeps totals and no events, since a program may launch for hours."""

    def __init__(self) -> None:
        super().__init__()
        self._start = time.perf_counter()
        self._kinds: dict[str, _Total] = defaultdict(_Total)
        self._lines: dict[tuple[str, str], _Total] = defaultdict(_Total)

    def _add(self, event: Event) -> None:
        line = f"{event.caller} ({event.label})" if event.kind == "fallback" else event.caller
        for total in (self._kinds[event.kind], self._lines[event.kind, line]):
            total.count += 1
            total.seconds += event.seconds
            total.nbytes += event.nbytes

    def __str__(self) -> str:
        lines = [f"jitarray: {time.perf_counter() - self._start:.3f} s in all"]
        for kind, words in (
            ("launch", "on the device, in {:,} launches"),
            ("compile", "building {:,} kernels"),
            ("upload", "in {:,} uploads"),
            ("download", "in {:,} downloads"),
            ("fallback", "in {:,} host fallbacks"),
        ):
            total = self._kinds[kind]
            lines.append(f"{total.seconds:12.3f} s {words.format(total.count)}")
        for kind in ("fallback", "download"):
            found = [(total, line) for (each, line), total in self._lines.items() if each == kind]
            found.sort(key=lambda pair: (-pair[0].nbytes, -pair[0].count))
            if found:
                lines.append(f"{kind + 's':>12} {'bytes':>15} {'s':>9}  caused by")
            for total, line in found[:_LINES]:
                lines.append(f"{total.count:12,} {total.nbytes:15,} {total.seconds:9.3f}  {line}")
        return "\n".join(lines)
