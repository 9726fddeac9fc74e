"""Simulates the Gray-Scott reaction on a grid, and saves a picture of the pattern.

The feed rate rises from left to right, so the picture passes from spots to stripes to holes.
"""

import argparse
import time

import numpy as np
from matplotlib.image import imsave

import jitarray as xp


def laplacian(a):
    return a[:-2, 1:-1] + a[2:, 1:-1] + a[1:-1, :-2] + a[1:-1, 2:] - 4 * a[1:-1, 1:-1]


def simulate(height, width, steps):
    seeds = xp.random.default_rng(0).bernoulli(0.1, (height // 8, width // 8))
    v = 0.3 * xp.astype(xp.repeat(xp.repeat(seeds, 8, axis=0), 8, axis=1), xp.float32)
    u, v = xp.pad(1 - 2 * v, 1, constant_values=1), xp.pad(v, 1)
    feed = xp.linspace(0.022, 0.052, width, dtype=xp.float32)
    inner = slice(1, -1), slice(1, -1)
    for _ in range(steps):
        reaction = u[inner] * v[inner] ** 2
        next_u = u[inner] + 0.16 * laplacian(u) - reaction + feed * (1 - u[inner])
        next_v = v[inner] + 0.08 * laplacian(v) + reaction - (feed + 0.06) * v[inner]
        u[inner], v[inner] = next_u, next_v
    # The fixed border feeds a bright rim, which would outshine the pattern.
    return v[8:-8, 8:-8]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("picture", nargs="?", default="reaction_diffusion.png")
    parser.add_argument("--steps", type=int, default=8000)
    options = parser.parse_args()
    start = time.perf_counter()
    pattern = np.asarray(simulate(160, 880, options.steps))
    print(f"{options.steps:,} steps took {time.perf_counter() - start:.1f} s")
    imsave(options.picture, pattern, cmap="magma")
    print(f"Saved {options.picture}")
