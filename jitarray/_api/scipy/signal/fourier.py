"""Resampling and analytic signals, by way of the whole spectrum."""

import operator
from typing import Any

import numpy as np

from ...._array import Array
from ...._dtypes import complex_dtype
from ... import fft
from ...arguments import ArrayLike
from ...creation import zeros
from ...manipulation import roll
from ...ranges import arange
from ...searching import where
from ..host import replaces
from .arguments import (
    check_choice,
    companion,
    designed,
    from_last,
    inexact,
    signal_of,
    to_last,
)  # fmt: skip


def doubled(spectrum: Array, points: int) -> Array:
    """The last axis of an `rfft`, with each term doubled that stands for a pair."""
    terms = arange(spectrum.shape[-1], device=spectrum.device)
    return where((terms > 0) & (2 * terms < points), spectrum + spectrum, spectrum)


@replaces("scipy.signal")
def hilbert(x: ArrayLike, N: int | None = None, axis: int = -1) -> Array:
    """The analytic signal of `N` points: its imaginary part is the Hilbert transform of `x`."""
    x, axis = signal_of("hilbert", x, axis)
    points = x.shape[axis] if N is None else N
    if x.dtype.kind == "c" or points < 1:
        raise ValueError(f"hilbert: needs at least one real point, got {points} of {x.dtype}")
    spectrum = fft.rfft(inexact("hilbert", to_last(x, axis)), points)
    return from_last(fft.ifft(doubled(spectrum, points), points), axis)


def _weights(x: Array, window: Any) -> Array:
    """A factor for each frequency along the last axis."""
    length = x.shape[-1]
    if callable(window):
        window = window(np.fft.fftfreq(length))
    elif not hasattr(window, "shape"):
        window = np.fft.fftshift(designed(length, "get_window", window, length))
    elif window.shape != (length,):
        raise ValueError(f"resample: a window of shape {window.shape} doesn't fit {length} samples")
    return companion("resample", x, window)


@replaces("scipy.signal")
def resample(
    x: ArrayLike, num: int, t: ArrayLike = None, axis: int = 0, window: Any = None,
    domain: str = "time",
) -> Array | tuple[Array, Array]:  # fmt: skip
    """A periodic signal at `num` points, from its cut or padded spectrum. With `t`, their times."""
    name = "resample"
    check_choice(name, "domain", domain, ("time", "freq"))
    x, axis = signal_of(name, x, axis, t, window)
    x, length = inexact(name, to_last(x, axis)), x.shape[axis]
    # As in SciPy, a `num` that is a NumPy integer makes the result double.
    gain, num = num / (length or 1), operator.index(num)
    if num < 1:
        raise (ValueError if num else ZeroDivisionError)(f"{name}: can't make {num} points")
    weights = None if window is None else _weights(x, window)
    shared = min(length, num)
    # The term that one spectrum has once, and the other at both signs of frequency.
    middle = shared // 2 if shared % 2 == 0 and num != length else None
    if domain == "time" and x.dtype.kind != "c":
        spectrum = fft.rfft(x)[..., : shared // 2 + 1]
        if weights is not None:
            even = (weights + roll(weights[::-1], 1)) / 2
            spectrum *= even[: shared // 2 + 1]
        if middle is not None:
            spectrum[..., middle] *= 2 if num < length else 0.5
        y = fft.irfft(spectrum * gain, num)
    else:
        given = fft.fft(x) if domain == "time" else x
        given = (given if weights is None else given * weights) * gain
        spectrum = zeros((*x.shape[:-1], num), complex_dtype(given.dtype), device=x.device)
        ahead, behind = shared // 2 + 1, (shared - 1) // 2
        spectrum[..., :ahead] = given[..., :ahead]
        spectrum[..., num - behind :] = given[..., length - behind :]
        if middle is not None and num < length:
            spectrum[..., middle] += given[..., -middle]
        elif middle is not None:
            spectrum[..., middle] = spectrum[..., -middle] = given[..., middle] / 2
        y = fft.ifft(spectrum)
    if t is None:
        return from_last(y, axis)
    first, second = companion(name, x, t[:2])
    times = first + (second - first) * (length / num) * arange(num, device=x.device)
    return from_last(y, axis), times
