"""The rows on random numbers. Each library has its own stream, so the checks are statistical."""

import math
from fractions import Fraction
from functools import partial

import numpy as np

from .checks import Wrong
from .row import Row

_POINTS = 1 << 28
# A correct generator strays this many standard errors about twice in 10^9 checks.
_ERRORS = 6


def pi(xp, points, dtype):
    rng = xp.random.default_rng(0)
    x, y = rng.random(points, dtype=dtype), rng.random(points, dtype=dtype)
    return 4 * xp.mean(x * x + y * y < 1)


def normal(xp, size):
    return xp.random.default_rng(0).standard_normal(size, dtype=xp.float32)


def _near_pi(points, estimate):
    error = math.sqrt(math.pi * (4 - math.pi) / points)
    if not abs(estimate - math.pi) < _ERRORS * error:
        raise Wrong(f"{estimate} from {points} points is too far from pi")
    return np.asarray(math.pi)


def _is_normal(values):
    for edge in (-3, -1, 0, 0.5, 2):
        share, expected = np.mean(values < edge), math.erfc(-edge / math.sqrt(2)) / 2
        if not abs(share - expected) < _ERRORS * math.sqrt(expected * (1 - expected) / values.size):
            raise Wrong(f"a share of {share} lies under {edge}, not {expected}")
    return np.asarray(values.shape)


def groups(size: int, shrink: Fraction) -> dict[str, list[Row]]:
    """The group, with a fill of `size` elements. The points for pi are divided by `shrink`."""
    points = _POINTS // shrink
    rows = [
        Row(
            f"pi, {d}", partial(pi, points=points, dtype=d), (), invariant=partial(_near_pi, points)
        )
        for d in ("float64", "float32")
    ]
    fill = Row("standard_normal", partial(normal, size=size), (), invariant=_is_normal)
    return {"Random": [*rows, fill]}
