"""Powers of a filter's transition matrix: what becomes of its state over many steps of silence.

Squaring magnifies rounding errors, by far the most in the filters that need care. So these small
tables are made in decimals of 60 digits.
"""

import decimal
from functools import lru_cache, reduce
from typing import Any, NamedTuple

import numpy as np

from .._dtypes import DType, real_part
from .host import HostArray

# Whatever falls below this range can't bring even the largest float up to the smallest.
_PRECISE = decimal.Context(60, decimal.ROUND_HALF_EVEN, Emin=-600, Emax=999_999, traps=[])
_exact: Any = np.frompyfunc(decimal.Decimal.from_float, 1, 1)


class Powers(NamedTuple):
    """`table[level]` is a power's high and low parts. A state is forgotten after `memory` steps."""

    table: HostArray
    memory: int


def _matrix(taps: HostArray) -> HostArray:
    """One step. A complex state is two real ones."""
    sections, _, count = taps.shape
    parts = 2 if taps.dtype.kind == "c" else 1
    turns = np.stack((taps.real, -taps.imag, taps.imag, taps.real), -1).astype(float)
    factors = _exact(turns.reshape(*taps.shape, 2, 2)[..., :parts, :parts])
    size = sections * (count - 1) * parts
    states = _exact(np.eye(size)).reshape(sections, count - 1, parts, size)
    value, rows = states[0, 0] * 0, []
    for (b, a), z in zip(factors, states):
        before, value = value, z[0] + b[0] @ value
        rows += [b[k] @ before - a[k] @ value + z[k : k + 1].sum(0) for k in range(1, count)]
    return np.concatenate(rows)


@lru_cache(64)
def powers(
    taps: bytes, dtype: DType, sections: int, chunk: int, run: int, levels: int
) -> Powers | None:
    """For `chunk` steps, and `run` times as many at each later level.

    None if the filter is unstable, or magnifies errors so much that only serial steps give what
    serial steps give.
    """
    real = real_part(dtype)
    most_growth = float(np.finfo(real).eps) ** -0.5
    spans = [chunk * run**level for level in range(levels)]
    with decimal.localcontext(_PRECISE), np.errstate(all="ignore"):
        squares = [_matrix(np.frombuffer(taps, dtype).reshape(sections, 2, -1))]
        while len(squares) < spans[-1].bit_length() and squares[-1].any():
            squares.append(squares[-1] @ squares[-1])
            # The diagonal, unlike a norm, doesn't depend on how the states are scaled.
            if not abs(squares[-1].diagonal().astype(float)).max() < most_growth:
                return None
        memory = spans[-1] if squares[-1].any() else 1 << (len(squares) - 1)
        table = []
        for span in spans:
            chosen = [square for bit, square in enumerate(squares) if span >> bit & 1]
            power = squares[-1] if span >> len(squares) or memory < span else reduce(np.dot, chosen)
            high = power.astype(real)
            table.append((high, (power - _exact(high.astype(float))).astype(real)))
    return Powers(np.array(table), memory) if np.isfinite(np.array(table)).all() else None
