"""Times a kernel's row in this process: inputs on the device, warm calls, and their median."""

import statistics
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np

import jitarray
from jitarray._runtime.opencl import cl

from . import peers
from .checks import Leeway, Wrong, check, named, usual_leeway
from .row import Random, Row


def _is_building() -> bool:
    return any(thread.name == "jitarray build" for thread in threading.enumerate())


def median_ms(run: Callable, seconds: float, warm_ups: int = 2, calls: int = 5) -> float:
    """The median of at least so many calls, after a first call and at least `warm_ups` more."""
    run()
    # Meanwhile recurring work gets its own kernels, and the last library's BLAS threads go idle.
    deadline = time.perf_counter() + seconds / 2
    while warm_ups > 0 or time.perf_counter() < deadline or _is_building():
        run()
        warm_ups -= 1
    times: list[float] = []
    deadline = time.perf_counter() + seconds
    while len(times) < calls or time.perf_counter() < deadline:
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e3


def copy_bandwidth(device: jitarray.Device, size: int, seconds: float) -> float:
    """GB/s, read plus written, of the driver's own copy of a float32 input. Timed like a row."""
    data = Random((size,)).draw(np.random.default_rng(0))
    source, target = (cl.Buffer(device.context, 0, data.nbytes) for _ in range(2))
    cl.enqueue_copy(device.queue, source, data)

    def copy() -> None:
        cl.enqueue_copy(device.queue, target, source)
        device.queue.finish()

    return 2 * data.nbytes / median_ms(copy, seconds) / 1e6


def counted(call: Callable) -> tuple[object, dict]:
    """What one of our calls returns, and what `profile` counts in it."""
    with jitarray.profile() as counts:
        returned = call()
    if counts.fallbacks:
        raise Wrong(f"{counts.fallbacks} of its calls ran on the host")
    downloads = (event.nbytes for event in counts.events if event.kind == "download")
    figures = {"launches": counts.launches, "peak_bytes": counts.peak_bytes}
    return returned, figures | {"largest_download": max(downloads, default=0)}


def _failure(error: Exception) -> str:
    return f"{type(error).__name__}: {error}".splitlines()[0]


class _Trial:
    """A row's three steps. Only `time` uses a device."""

    def __init__(self, row: Row) -> None:
        generator = np.random.default_rng(0)
        self.row, self.inputs = row, [spec.draw(generator) for spec in row.inputs]
        # In double precision, so that the reference's own rounding doesn't count.
        precise = (
            a.astype(np.result_type(a, "f8") if a.dtype.kind in "fc" else a.dtype)
            for a in self.inputs
        )
        self.expected = named(row.invariant(*named(row.function(np, *precise)).values()))
        self.runs: dict[str, dict] = {}
        self.results: dict[str, list[np.ndarray]] = {}

    def time(self, name: str, library: peers.Library, timer: Callable) -> None:
        function, wait = library.function(self.row), library.wait
        if not function:
            return
        inputs = [a if self.row.from_host else library.upload(a) for a in self.inputs]

        def call() -> tuple:
            returned = function(*inputs)
            returned = returned if isinstance(returned, tuple) else (returned,)
            wait(*returned)
            return returned

        run = self.runs[name] = {}
        try:
            run["ms"] = timer(call)
            # After the timing, so that the kernels that are checked are those that were timed.
            returned, counts = counted(call) if name == peers.OURS else (call(), {})
            results = self.results[name] = [library.fetch(value) for value in returned]
            run |= counts | {"bytes": sum(a.nbytes for a in (*self.inputs, *results))}
        except Exception as error:  # The other rows go on, and the report names this one.
            run["failure"] = _failure(error)

    def check(self) -> dict[str, dict]:
        for name, results in self.results.items():
            leeway = usual_leeway(self.inputs, peer=name != peers.OURS)
            leeway = Leeway(max(leeway.tolerance, self.row.tolerance))
            try:
                comparable = named(self.row.invariant(*results))
                self.runs[name]["error"] = check(comparable, self.expected, leeway)
            except Wrong as error:
                self.runs[name]["failure"] = _failure(error)
        return self.runs


def measure(
    rows: list[Row], names: list[str], gpu: bool, timer: Callable, jobs: int = 1
) -> Iterator[tuple[str, dict[str, dict]]]:
    """Each row's name, and each library's run of it.

    `jobs` rows at a time are prepared and checked side by side. Nothing runs beside a timing.
    """
    with ThreadPoolExecutor(jobs) as pool:
        for first in range(0, len(rows), jobs):
            trials = list(pool.map(_Trial, rows[first : first + jobs]))
            for trial in trials:
                for name in names:
                    trial.time(name, peers.load(name, gpu), timer)
            yield from zip([t.row.name for t in trials], list(pool.map(_Trial.check, trials)))
            del trials, trial


def timer_for(group: str, seconds: float, brief: bool) -> Callable:
    if brief:
        return partial(median_ms, seconds=seconds, warm_ups=0, calls=1)
    # A product that recurs is tuned during its first dozen calls.
    return partial(median_ms, seconds=seconds, warm_ups=12 if group.startswith("matmul") else 2)
