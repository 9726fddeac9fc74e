"""How a signal is cut into overlapping segments, which are windowed and transformed."""

from typing import Any, NamedTuple

import numpy as np

from ...._array import Array
from ...._dtypes import complex_dtype, real_part
from ...._errors import warn
from ... import fft
from ...arguments import view_of
from ...creation import ones
from ...elementwise import sqrt
from .arguments import as_type, beside, check_choice, designed, frames, inexact, promoted
from .trends import detrend as less_trend

_DEFAULT_SIZE = 256


def rounded(name: str, x: Array, *signals: Array) -> Array:
    """`x` in the precision of the spectra of some signals."""
    dtype = promoted(name, *signals, np.complex64)
    return as_type(x, dtype if x.dtype.kind == "c" else real_part(dtype))


def as_samples(name: str, x: Array, *signals: Array) -> Array:
    """`x` in the precision that those spectra are computed in, which for integers is double."""
    return rounded(name, x, *(inexact(name, each) for each in signals))


def window_for(name: str, x: Array, window: Any, size: int | None) -> Array:
    """A named or given window, in the precision of `x`."""
    if size is not None and (size := int(size)) < 1:
        raise ValueError(f"{name}: nperseg must be at least 1, got {size}")
    if size and isinstance(window, str) and window == "boxcar":
        return ones(size, real_part(x.dtype), device=x.device)
    if isinstance(window, str | tuple):
        window = designed(size or 0, "get_window", window, size)
    window = window if isinstance(window, Array) else np.asarray(window)
    if window.ndim != 1 or not window.size or size not in (None, window.size):
        raise ValueError(f"{name}: a window of shape {window.shape} doesn't fit nperseg={size}")
    return beside(x, window, (complex_dtype if window.dtype.kind == "c" else real_part)(x.dtype))


def step_for(name: str, size: int, noverlap: int | None) -> int:
    """The distance between segments."""
    step = size - (size // 2 if noverlap is None else int(noverlap))
    if step < 1:
        raise ValueError(f"{name}: noverlap={noverlap} must be under nperseg={size}")
    return step


def points_for(name: str, size: int, nfft: int | None) -> int:
    """The length of a segment's transform."""
    if nfft is not None and nfft < size:
        raise ValueError(f"{name}: nfft={nfft} must be at least nperseg={size}")
    return size if nfft is None else int(nfft)


class Segments(NamedTuple):
    """Segments along the last axis."""

    window: Array
    step: int
    points: int
    is_one_sided: bool

    def cut(self, x: Array) -> Array:
        return frames(x, x.ndim - 1, self.window.size, self.step)

    def spectra(self, pieces: Array, detrend: Any, scale: Array) -> Array:
        """The transforms of what `cut` gave. A function as `detrend` takes them all at once."""
        if callable(detrend):
            pieces = Array(view_of("detrend", detrend(pieces), pieces.device))
        elif detrend:
            pieces = less_trend(pieces, type=detrend)
        pieces = pieces * (self.window * scale)
        return (
            fft.rfft(pieces.real, self.points)
            if self.is_one_sided
            else fft.fft(pieces, self.points)
        )

    def scale(self, name: str, scaling: str, fs: float) -> Array:
        """The factor for amplitudes."""
        check_choice(name, "scaling", scaling, ("density", "spectrum"))
        if scaling == "spectrum":
            return 1 / abs(self.window.sum())
        return 1 / sqrt(power(self.window).sum() * float(fs))

    def frequencies(self, fs: float) -> Array:
        make = fft.rfftfreq if self.is_one_sided else fft.fftfreq
        return make(self.points, 1 / float(fs), self.window.device)


def power(z: Array) -> Array:
    """The squared modulus."""
    return z.real * z.real + z.imag * z.imag if z.dtype.kind == "c" else z * z


def segments_for(
    name: str, x: Array, window: Any, nperseg: int | None, noverlap: int | None, nfft: int | None,
    is_one_sided: bool, overlap_share: int = 2,
) -> Segments:  # fmt: skip
    """The segments that a call asks for. By default, they overlap by one in `overlap_share`."""
    length = x.shape[-1]
    if isinstance(window, str | tuple):
        nperseg = _DEFAULT_SIZE if nperseg is None else int(nperseg)
        if nperseg > length:
            warn(f"{name}: nperseg={nperseg} is cut to the signal's length, {length}", UserWarning)
            nperseg = length
    weights = window_for(name, x, window, nperseg)
    size = weights.size
    if size > length:
        raise ValueError(f"{name}: a window of {size} samples is longer than the signal's {length}")
    step = step_for(name, size, size // overlap_share if noverlap is None else noverlap)
    return Segments(weights, step, points_for(name, size, nfft), bool(is_one_sided))
