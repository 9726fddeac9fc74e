"""Finds the array size from which jitarray, on the default device, is faster than NumPy."""

import argparse
from fractions import Fraction
from functools import partial
from pathlib import Path

import jitarray

from . import elementwise_rows, order_rows, results
from .kernels import measure, median_ms
from .peers import OURS

_ROWS = ("x + y", "GELU", "sum", "std", "cumulative_sum", "sort")
_SIZES = [1 << power for power in range(8, 25)]


def from_size(ratios: dict[int, float]) -> int | None:
    """The least size at which, and above which, we are at least as fast."""
    last_loss = max((size for size, ratio in ratios.items() if ratio < 1), default=0)
    return min((size for size in ratios if size > last_loss), default=None)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.crossover", description=__doc__)
    parser.add_argument("--output", type=Path, help="a JSON file for `benchmarks.report`")
    output = parser.parse_args().output
    device = jitarray.__array_namespace_info__().default_device()
    found = results.start(device, Fraction(1)) | {"crossover": {}}
    # An expression leaves the general kernel within 32 calls.
    timer = partial(median_ms, seconds=0.1, warm_ups=33)
    for name in _ROWS:
        ratios = {}
        for size in _SIZES:
            groups = elementwise_rows.groups(size) | order_rows.groups(size)
            chosen = [row for rows in groups.values() for row in rows if row.name == name]
            ((_, runs),) = measure(chosen, [OURS, "NumPy"], device.type == "gpu", timer)
            if failures := [run["failure"] for run in runs.values() if "failure" in run]:
                raise SystemExit(f"{name} on {size} elements: {failures[0]}")
            ratios[size] = runs["NumPy"]["ms"] / runs[OURS]["ms"]
            if min(list(ratios.values())[-3:]) > 1.5:
                break
        size = found["crossover"][name] = from_size(ratios)
        if output:
            results.write(found, output)
        print(f"{name:16}", f"from {size:,} elements" if size else "never", flush=True)


if __name__ == "__main__":
    main()
