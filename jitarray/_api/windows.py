"""Windows that taper a signal. Each is symmetric, and is computed from its indices."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _dtypes
from .._array import Array
from . import elementwise as e
from .arguments import number_of
from .creation import ones
from .ranges import arange
from .registry import mirrors
from .special import i0e

__all__ = ["bartlett", "blackman", "hamming", "hanning", "kaiser"]


def _window(name: str, M: Any, height: Callable[[Array], Array]) -> Array:
    """`height` at `M` evenly spaced places from -1 to 1."""
    _dtypes.canonical(name, np.asarray(M).dtype)
    count = float(number_of(name, M))
    if count <= 1:
        return ones(int(count == 1))
    return height(arange(1 - count, count, 2) / (count - 1))


@mirrors(np.bartlett)
def bartlett(M: int) -> Array:
    """The triangular window of `M` points, with zeros at its ends."""
    return _window("bartlett", M, lambda t: 1 - abs(t))


@mirrors(np.blackman)
def blackman(M: int) -> Array:
    """Blackman's window of `M` points: a sum of two cosines."""
    return _window(
        "blackman", M, lambda t: 0.42 + 0.5 * e.cos(math.pi * t) + 0.08 * e.cos(math.tau * t)
    )


@mirrors(np.hamming)
def hamming(M: int) -> Array:
    """Hamming's window of `M` points: a cosine that ends at 0.08."""
    return _window("hamming", M, lambda t: 0.54 + 0.46 * e.cos(math.pi * t))


@mirrors(np.hanning)
def hanning(M: int) -> Array:
    """Hann's window of `M` points: a cosine that ends at 0."""
    return _window("hanning", M, lambda t: 0.5 + 0.5 * e.cos(math.pi * t))


@mirrors(np.kaiser)
def kaiser(M: int, beta: float) -> Array:
    """Kaiser's window of `M` points. A greater `beta` makes it narrower."""
    peak = abs(float(number_of("kaiser", beta)))

    def height(t: Array) -> Array:
        # Scaled, since i0 itself overflows float32 at 92.
        x = peak * e.sqrt(1 - t * t)
        return i0e(x) / i0e(peak) * e.exp(x - peak)

    return _window("kaiser", M, height)
