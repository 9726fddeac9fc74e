"""The rows on NumPy's routines beyond the standard."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from .row import Random, Row

_PATCH = 16


@dataclass(frozen=True)
class Labels:
    """An input: a square image of patches, each with one of 1,000 labels."""

    side: int

    def draw(self, generator: np.random.Generator) -> np.ndarray:
        patches = generator.integers(1000, size=(self.side // _PATCH,) * 2, dtype=np.int32)
        return patches.repeat(_PATCH, 0).repeat(_PATCH, 1)


def _sides(x: np.ndarray) -> tuple:
    """The order within each side of a partition is arbitrary."""
    middle = len(x) // 2
    return np.sort(x[:middle]), x[middle], np.sort(x[middle + 1 :])


def groups(shrink: Fraction) -> dict[str, list[Row]]:
    """The group, on 2^24 elements divided by `shrink`."""
    size = (1 << 24) // shrink
    x, double = Random((size,)), Random((size,), "float64")
    knots = Random((1000,), "float64", ascending=True), Random((1000,), "float64")
    rows = [
        Row("histogram, 256 bins", lambda xp, x: xp.histogram(x, 256), (double,)),
        Row("unique of labels", lambda xp, a: xp.unique(a), (Labels(math.isqrt(size)),)),
        Row("median", lambda xp, x: xp.median(x), (Random((size,), low=0),)),
        Row("partition", lambda xp, x: xp.partition(x, len(x) // 2), (x,), invariant=_sides),
        Row("interp, 1,000 knots", lambda xp, *inputs: xp.interp(*inputs), (double, *knots)),
        Row("convolve, 101 taps", lambda xp, x, taps: xp.convolve(x, taps), (x, Random((101,)))),
        Row("cov, 64 variables", lambda xp, a: xp.cov(a), (Random((64, size // 64), "float64"),)),
    ]
    return {"Routines": rows}
