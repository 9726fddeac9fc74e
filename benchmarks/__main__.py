"""Times jitarray on the default device beside the installed peers. Writes JSON and a chart."""

import argparse
import json
import statistics
import time
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_info
from tqdm import tqdm

import jitarray
from jitarray._runtime.opencl import cl

from . import (
    algebra_rows,
    dask_rows,
    elementwise_rows,
    first_run,
    order_rows,
    peers,
    random_rows,
    workload_rows,
)
from .report import draw_chart
from .row import Random, Row

_SIZES = {"cpu": 1 << 24, "gpu": 1 << 27}
_TRANSPOSE = "a + a.T"
# Against the largest element of NumPy's result.
_TOLERANCE = 2e-5


def median_ms(run: Callable, seconds: float, warm_ups: int = 2) -> float:
    """The median time of at least five calls, after at least `warm_ups` that aren't timed."""
    # Meanwhile recurring work gets its own kernels, and the last library's BLAS threads go idle.
    deadline = time.perf_counter() + seconds / 2
    while warm_ups > 0 or time.perf_counter() < deadline:
        run()
        warm_ups -= 1
    times: list[float] = []
    device = jitarray.__array_namespace_info__().default_device()
    deadline = time.perf_counter() + seconds
    while len(times) < 5 or time.perf_counter() < deadline:
        kernels, start = len(device._kernels), time.perf_counter()
        run()
        elapsed = time.perf_counter() - start
        # An expression may leave the general kernel as late as its 32nd use. That call isn't warm.
        if len(device._kernels) == kernels:
            times.append(elapsed)
        else:
            deadline += elapsed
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


def comparable(row: Row, result: object) -> np.ndarray:
    return row.invariant(*map(np.asarray, result if isinstance(result, tuple) else (result,)))


def check(name: str, result: np.ndarray, expected: np.ndarray) -> None:
    if result.shape != expected.shape:
        raise AssertionError(f"{name}: shape {result.shape} differs from NumPy's {expected.shape}")
    if expected.dtype.kind in "fc":
        agrees = np.max(np.abs(result - expected)) <= _TOLERANCE * np.max(np.abs(expected))
    else:
        agrees = np.array_equal(result, expected)
    if not agrees:
        raise AssertionError(f"{name}: the result differs from NumPy's")


def measure(row: Row, others: list[peers.Library], timer: Callable) -> dict:
    generator = np.random.default_rng(0)
    inputs = [spec.draw(generator) for spec in row.inputs]
    # In double precision, since NumPy's own float32 sums down a long column lose three digits.
    precise = [a.astype(np.result_type(a, "f8")) if a.dtype.kind in "fc" else a for a in inputs]
    expected = comparable(row, row.function(np, *precise))
    record = {"row": row.name, "ms": {}}
    for library in (peers.OURS, *others):
        if function := library.prepare(row):
            run = partial(function, *map(library.upload, inputs))
            if library is peers.OURS:
                with jitarray.profile() as counts:
                    result = run()
                result = comparable(row, result)
                check(row.name, result, expected)
                record["bytes"] = sum(a.nbytes for a in (*inputs, result))
                record |= {"launches": counts.launches, "peak_bytes": counts.peak_bytes}
                downloads = (event.nbytes for event in counts.events if event.kind == "download")
                record["largest_download"] = max(downloads, default=0)
            record["ms"][library.name] = timer(run)
    return record


def ratios(record: dict, bandwidth: float | None) -> dict[str, float]:
    """How many times as fast as each peer a row is; with a bandwidth, what share it reaches."""
    times = dict(record["ms"])
    ours = times.pop(peers.OURS.name)
    result = {name: ms / ours for name, ms in times.items()}
    if times:
        result["best peer"] = min(result.values())
    if bandwidth:
        key = "copy bandwidth, transpose" if record["row"] == _TRANSPOSE else "copy bandwidth"
        result[key] = record["bytes"] / ours / 1e6 / bandwidth
    return result


def summarize(records: list[dict]) -> dict[str, dict]:
    """For each peer, the geometric mean of the rows' ratios, and the worst row."""
    summary = {}
    for peer in dict.fromkeys(name for record in records for name in record["ratios"]):
        by_row = {r["row"]: r["ratios"][peer] for r in records if peer in r["ratios"]}
        worst = min(by_row, key=by_row.__getitem__)
        mean = statistics.geometric_mean(by_row.values())
        summary[peer] = {"mean": mean, "worst": by_row[worst], "worst_row": worst}
    return summary


def _counts(record: dict) -> str:
    if "builds" in record:
        return "{} builds; then {builds} and {ms:.0f} ms".format(
            record["builds"], **record["filled_cache"]
        )
    return f"{record['launches']} launches, peak {record['peak_bytes'] / 1e6:.1f} MB"


def run_group(
    name: str, group: list[Row], device_type: str, bandwidth: float, options: argparse.Namespace
) -> dict:
    others = peers.installed(device_type, name)
    # A product that recurs is tuned during its first dozen calls.
    warm_ups = 12 if name.startswith("matmul") else 2
    timer = partial(median_ms, seconds=options.seconds, warm_ups=warm_ups)
    names = [library.name for library in (peers.OURS, *others)]
    print(f"\n{name + ', ms':26}", *(f"{n:>10}" for n in names))
    records = []
    for row in tqdm(group, name, leave=False, disable=None):
        if name == first_run.GROUP:
            record = first_run.measure(row.name, others, device_type, options.shrink)
        else:
            record = measure(row, others, timer)
        record["ratios"] = ratios(record, bandwidth if name == "Streaming" else None)
        records.append(record)
        times = (f"{record['ms'][n]:10.3f}" if n in record["ms"] else " " * 10 for n in names)
        tqdm.write(" ".join((f"{row.name:26}", *times, "", _counts(record))))
    summary = summarize(records)
    for peer, figures in summary.items():
        print("  {mean:.2f} x {0}; worst {worst:.2f}, {worst_row}".format(peer, **figures))
    versions = {library.name: library.module.__version__ for library in (peers.OURS, *others)}
    return {"versions": versions, "rows": records, "summary": summary}


def every_group(gpu: bool, size: int, shrink: Fraction) -> dict[str, list[Row]]:
    groups = elementwise_rows.groups(size) | order_rows.groups(size, shrink)
    groups |= random_rows.groups(size, shrink) | algebra_rows.groups(gpu, shrink)
    groups |= workload_rows.groups(gpu, shrink) | dask_rows.groups(gpu, size)
    return groups | {first_run.GROUP: groups["Real work"]}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("groups", nargs="*", help="the starts of groups' names; by default, all")
    parser.add_argument("--shrink", type=Fraction, default=1, help="divides sizes; 0.1 grows them")
    parser.add_argument("--seconds", type=float, default=0.5, help="for each row and library")
    parser.add_argument("--output", type=Path, default=Path("benchmark.json"))
    options = parser.parse_args()

    device = jitarray.__array_namespace_info__().default_device()
    size = _SIZES[device.type] // options.shrink
    groups = every_group(device.type == "gpu", size, options.shrink)
    starts = tuple(start.lower() for start in options.groups) or ("",)
    for start in starts:
        if not any(name.lower().startswith(start) for name in groups):
            parser.error(f"no group starts with {start!r}; they are {list(groups)}")
    bandwidth = copy_bandwidth(device, size, options.seconds)
    print(f"{device}: {size:,} elements, copies at {bandwidth:.0f} GB/s")
    report = {"device": device.identity, "size": size, "copy_gb_per_s": bandwidth, "groups": {}}
    report["blas"] = [
        pool.get("architecture") for pool in threadpool_info() if pool["user_api"] == "blas"
    ]
    for name, group in groups.items():
        if name.lower().startswith(starts):
            report["groups"][name] = run_group(name, group, device.type, bandwidth, options)
            # A run that is cut short keeps the groups that it finished.
            options.output.write_text(json.dumps(report, indent=1), encoding="utf-8")
    draw_chart([report], options.output.with_suffix(".png"))


if __name__ == "__main__":
    main()
