"""Spectra in the course of time, and the way back from them."""

from typing import Any

from .... import _layout
from ...._array import Array
from ...._errors import warn
from ... import fft
from ...arguments import ArrayLike, array_of
from ...calculus import unwrap
from ...creation import zeros
from ...elementwise import sqrt
from ...manipulation import broadcast_to, moveaxis
from ...mathematical import angle
from ...padding import pad
from ...ranges import arange
from ...searching import where
from ..host import replaces
from .arguments import ENDS, check_choice, extended, from_last, inexact, signal_of, to_last
from .fourier import doubled
from .segments import as_samples, points_for, power, rounded, segments_for, step_for, window_for

# A sample whose windows' squares add up to less is taken as lost.
_LEAST_WEIGHT = 1e-10


def _in_time(
    name: str, x: ArrayLike, fs: float, window: Any, nperseg: int | None, noverlap: int | None,
    nfft: int | None, detrend: Any, one_sided: bool, scaling: str, axis: int, mode: str,
    boundary: str | None = None, padded: bool = False,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """The frequencies, the times, and what `mode` asks for of each segment's spectrum."""
    given_axis = int(axis)
    x, axis = signal_of(name, x, given_axis, window)
    if not x.size:
        return (zeros(x.shape, device=x.device),) * 3
    x = to_last(x, axis)
    if one_sided and x.dtype.kind == "c":
        warn(
            f"{name}: the spectrum of {x.dtype} data has two sides, and both are kept", UserWarning
        )
        one_sided = False
    share = 2 if name == "stft" else 8
    options = window, nperseg, noverlap, nfft, one_sided, share
    segments = segments_for(name, as_samples(name, x, x), *options)
    size, step = segments.window.size, segments.step
    edge = 0 if boundary is None else size // 2
    spare = (size - x.shape[-1] - 2 * edge) % step % size if padded else 0
    if boundary in (None, "zeros"):
        x = extended(x, edge, edge + spare)
    else:
        x = extended(extended(x, edge, edge, ENDS[str(boundary)]), 0, spare)

    def in_place(pieces: Array) -> Array:
        """A function finds the samples on the axis that they came from."""
        return moveaxis(array_of(name, detrend(from_last(pieces, given_axis))), given_axis, -1)

    flatten = in_place if callable(detrend) else detrend
    pieces = segments.cut(as_samples(name, x, x))
    values = segments.spectra(pieces, flatten, segments.scale(name, scaling, fs))
    if mode == "psd":
        values = doubled(power(values), segments.points) if one_sided else power(values)
    elif mode != "complex":
        values = abs(values) if mode == "magnitude" else angle(values)
    starts = arange(values.shape[-2], device=x.device) * step
    times = (starts + (size / 2 if boundary is None else 0.0)) / float(fs)
    values = rounded(name, values, x)
    values = unwrap(values) if mode == "phase" else values
    return segments.frequencies(fs), times, moveaxis(values, -1, axis)


@replaces("scipy.signal")
def spectrogram(
    x: ArrayLike, fs: float = 1.0, window: Any = ("tukey_periodic", 0.25),
    nperseg: int | None = None, noverlap: int | None = None, nfft: int | None = None,
    detrend: Any = "constant", return_onesided: bool = True, scaling: str = "density",
    axis: int = -1, mode: str = "psd",
) -> tuple[Array, Array, Array]:  # fmt: skip
    """The frequencies, the times, and each segment's spectrum, with time as the last axis."""
    check_choice("spectrogram", "mode", mode, ("psd", "complex", "magnitude", "angle", "phase"))
    options = window, nperseg, noverlap, nfft, detrend, return_onesided, scaling
    return _in_time("spectrogram", x, fs, *options, axis, mode)


@replaces("scipy.signal")
def stft(
    x: ArrayLike, fs: float = 1.0, window: Any = "hann_periodic", nperseg: int = 256,
    noverlap: int | None = None, nfft: int | None = None, detrend: Any = False,
    return_onesided: bool = True, boundary: str | None = "zeros", padded: bool = True,
    axis: int = -1, scaling: str = "spectrum",
) -> tuple[Array, Array, Array]:  # fmt: skip
    """The frequencies, the times, and each segment's transform, with time as the last axis."""
    check_choice("stft", "scaling", scaling, ("spectrum", "psd"))
    check_choice("stft", "boundary", boundary, (*ENDS, "zeros", None))
    scaling = "density" if scaling == "psd" else scaling
    options = window, nperseg, noverlap, nfft, detrend, return_onesided, scaling
    return _in_time("stft", x, fs, *options, axis, "complex", boundary, padded)


def _overlapped(pieces: Array, step: int) -> Array:
    """The sum of the segments along the last two axes, each `step` later than the one before."""
    *outer, count, size = pieces.shape
    layers = _layout.divide_up(size, step)
    view = pad(pieces, {-2: (layers - 1,) * 2, -1: (0, layers * step - size)})._view
    # Each stretch of one step is the sum of a diagonal of the segments' stretches.
    *strides, row, sample = view.strides
    shape = (*outer, count + layers - 1, layers, step)
    strides += [row, step * sample - row, sample]
    sums = Array(view.restride(shape, tuple(strides), (layers - 1) * row, False)).sum(-2)
    return sums.reshape(*outer, shape[-3] * step)[..., : size + (count - 1) * step]


@replaces("scipy.signal")
def istft(
    Zxx: ArrayLike, fs: float = 1.0, window: Any = "hann_periodic", nperseg: int | None = None,
    noverlap: int | None = None, nfft: int | None = None, input_onesided: bool = True,
    boundary: bool = True, time_axis: int = -1, freq_axis: int = -2, scaling: str = "spectrum",
) -> tuple[Array, Array]:  # fmt: skip
    """The times, and the signal whose `stft` is nearest to `Zxx`."""
    name = "istft"
    check_choice(name, "scaling", scaling, ("spectrum", "psd"))
    spectra = inexact(name, array_of(name, Zxx))
    time_axis, freq_axis = _layout.checked_axes(
        name, (int(time_axis), int(freq_axis)), spectra.ndim
    )
    spectra = moveaxis(spectra, (time_axis, freq_axis), (-2, -1))
    implied = 2 * (spectra.shape[-1] - 1) if input_onesided else spectra.shape[-1]
    weights = window_for(name, spectra, window, implied if nperseg is None else nperseg)
    size, step = weights.size, step_for(name, weights.size, noverlap)
    if nfft is None:
        nfft = implied + (input_onesided and size == implied + 1)
    inverse = fft.irfft if input_onesided else fft.ifft
    pieces = inverse(spectra, points_for(name, size, nfft))[..., :size]
    weights = weights.real if input_onesided else weights
    scale = weights.sum() if scaling == "spectrum" else sqrt(float(fs) * (weights * weights).sum())
    x = _overlapped(pieces * (weights * scale), step)
    norm = _overlapped(broadcast_to(weights * weights, pieces.shape[-2:]), step)
    if boundary:
        x, norm = (each[..., size // 2 : -(size // 2)] for each in (x, norm))
    is_covered = norm.real > _LEAST_WEIGHT
    if not is_covered.all():
        warn(f"{name}: the windows miss some samples, which fails the NOLA condition", UserWarning)
    x = x / where(is_covered, norm, 1)
    x = from_last(x, time_axis - (freq_axis < time_axis))
    # As in SciPy, the times are as many as the result's first axis is long.
    return arange(x.shape[0], device=x.device) / float(fs), x
