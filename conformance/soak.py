"""Runs mixed work with ever-changing shapes, and prints how the process's memory develops.

It fails if the last quarter of the run takes over a tenth more memory than the second did. The
first quarter fills the caches of kernels and plans.
"""

import argparse
import sys
import time

import numpy as np
import psutil

import jitarray as xp

_REPORTS = 20


def work(generator: np.random.Generator, rng: xp.random.Generator) -> None:
    rows, columns = int(generator.integers(2, 3000)), int(generator.integers(2, 100))
    x = xp.asarray(generator.random((rows, columns), "float32"))
    y = xp.exp(x * generator.random()) + rng.random(columns, dtype=xp.float32)
    y[1:] -= y[:-1]
    y = (y - xp.mean(y, axis=0)) / (xp.std(y, axis=1, keepdims=True) + 1)
    gram = y.T @ y + xp.eye(columns, dtype=y.dtype)
    picked = xp.concat([y[y > 0], xp.take(x[:, 0], xp.argsort(y[:, -1]))])
    spectrum = xp.fft.rfft(xp.cumulative_sum(picked), n=1024 * int(generator.integers(1, 4)))
    float(xp.sum(xp.linalg.solve(gram, x[0])) + xp.max(xp.abs(spectrum)))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance.soak", description=__doc__)
    parser.add_argument("--minutes", type=float, default=10)
    seconds = parser.parse_args().minutes * 60 / _REPORTS
    generator, rng = np.random.default_rng(0), xp.random.default_rng(0)
    rounds, sizes = 0, []
    print("rounds, builds, MB of the process, MB of arrays, MB in the pool")
    device = xp.__array_namespace_info__().default_device()
    for _ in range(_REPORTS):
        end = time.monotonic() + seconds
        while time.monotonic() < end:
            work(generator, rng)
            rounds += 1
        sizes.append(psutil.Process().memory_info().rss)
        megabytes = (f"{size / 1e6:8.1f}" for size in (sizes[-1], *xp.memory_stats()[:2]))
        print(f"{rounds:8} {len(device._kernels):5}", *megabytes, flush=True)
    quarters = np.max(np.reshape(sizes, (4, -1)), axis=1)
    return int(quarters[3] > 1.1 * quarters[1])


if __name__ == "__main__":
    sys.exit(main())
