"""Spectral densities, averaged over segments."""

from typing import Any

import numpy as np

from .... import _layout
from ...._array import Array
from ...._routines.elementwise import from_parts
from ...arguments import ArrayLike, arrays_of, view_of
from ...creation import zeros
from ...joining import stack
from ...manipulation import moveaxis
from ...quantiles import median
from ..host import replaces
from .arguments import along, check_choice, extended, from_last, signal_of, to_last
from .fourier import doubled
from .segments import as_samples, power, rounded, segments_for


def _average(values: Array, average: str) -> Array:
    """Over the segments, which are the last axis but one."""
    count = values.shape[-2]
    if average == "mean":
        return values.mean(-2)
    if values.dtype.kind == "c":
        real, imag = (_average(part, average)._view for part in (values.real, values.imag))
        return Array(from_parts(real, imag, values.dtype))
    # The expected median of exponential variables of mean 1 is an alternating harmonic sum.
    terms = np.arange(1, count + count % 2)
    return median(values, axis=-2) / float((np.where(terms % 2, 1, -1) / terms).sum())


def _densities(
    name: str, given: list[ArrayLike], fs: float, window: Any, nperseg: int | None,
    noverlap: int | None, nfft: int | None, detrend: Any, one_sided: bool, scaling: str, axis: int,
    average: str, with_own: bool = False,
) -> tuple[Array, ...]:  # fmt: skip
    """The frequencies, and one signal's density or the cross density of two; then their own."""
    check_choice(name, "average", average, ("mean", "median"))
    if len(given) > 1 and given[0] is given[1]:
        given = given[:1]
    axis = int(axis)
    arrays = [signal_of(name, x, axis, window, *given) for x in given]
    signals = [to_last(*each) for each in arrays]
    outer = _layout.broadcast_shapes(name, *[x.shape[:-1] for x in signals])
    lengths = [x.shape[-1] for x in signals]
    if not all(x.size for x in signals):
        nothing = from_last(zeros((*outer, min(lengths)), device=signals[0].device), axis)
        return (nothing,) * (4 if with_own else 2)
    samples = [
        extended(as_samples(name, x, *signals), 0, max(lengths) - x.shape[-1]) for x in signals
    ]
    one_sided = one_sided and all(x.dtype.kind != "c" for x in signals)
    segments = segments_for(name, samples[0], window, nperseg, noverlap, nfft, one_sided)
    if segments.window.dtype.kind == "c":
        if one_sided:
            raise ValueError(f"{name}: a complex window needs return_onesided=False")
        segments = segments._replace(window=segments.window.conj())

    def one_by_one(pieces: Array) -> Array:
        each = [view_of(name, detrend(x.copy()), x.device) for x in moveaxis(pieces, -2, 0)]
        return stack([Array(view) for view in each], axis=-2)

    scale, flatten = segments.scale(name, scaling, fs), one_by_one if callable(detrend) else detrend
    spectra = [segments.spectra(segments.cut(x), flatten, scale) for x in samples]
    products = [power(spectra[0]) if len(spectra) == 1 else spectra[0].conj() * spectra[1]]
    products += [power(spectra[0]), power(spectra[-1])] if with_own else []
    means = [rounded(name, _average(product, average), *signals) for product in products]
    means = [doubled(each, segments.points) if one_sided else each for each in means]
    return segments.frequencies(fs), *(from_last(each, axis) for each in means)


@replaces("scipy.signal")
def csd(
    x: ArrayLike, y: ArrayLike, fs: float = 1.0, window: Any = "hann_periodic",
    nperseg: int | None = None, noverlap: int | None = None, nfft: int | None = None,
    detrend: Any = "constant", return_onesided: bool = True, scaling: str = "density",
    axis: int = -1, average: str = "mean",
) -> tuple[Array, ...]:  # fmt: skip
    """The frequencies, and the average of conj(X) * Y over the segments' spectra."""
    options = window, nperseg, noverlap, nfft, detrend, return_onesided, scaling
    return _densities("csd", [x, y], fs, *options, axis, average)


@replaces("scipy.signal")
def welch(
    x: ArrayLike, fs: float = 1.0, window: Any = "hann_periodic", nperseg: int | None = None,
    noverlap: int | None = None, nfft: int | None = None, detrend: Any = "constant",
    return_onesided: bool = True, scaling: str = "density", axis: int = -1, average: str = "mean",
) -> tuple[Array, ...]:  # fmt: skip
    """The frequencies, and the average power of overlapping segments."""
    options = window, nperseg, noverlap, nfft, detrend, return_onesided, scaling
    return _densities("welch", [x], fs, *options, axis, average)


@replaces("scipy.signal")
def periodogram(
    x: ArrayLike, fs: float = 1.0, window: Any = "boxcar", nfft: int | None = None,
    detrend: Any = "constant", return_onesided: bool = True, scaling: str = "density",
    axis: int = -1,
) -> tuple[Array, ...]:  # fmt: skip
    """The frequencies, and the power of the signal as one segment, cut or padded to `nfft`."""
    x, axis = signal_of("periodogram", x, axis, window)
    x, window = along(x, axis, nfft), "boxcar" if window is None else window
    options = window, x.shape[axis], 0, nfft, detrend, return_onesided, scaling
    return _densities("periodogram", [x], fs, *options, axis, "mean")


@replaces("scipy.signal")
def coherence(
    x: ArrayLike, y: ArrayLike, fs: float = 1.0, window: Any = "hann_periodic",
    nperseg: int | None = None, noverlap: int | None = None, nfft: int | None = None,
    detrend: Any = "constant", axis: int = -1,
) -> tuple[Array, Array]:  # fmt: skip
    """The frequencies, and the squared cross density over the product of the signals' own."""
    name, signals = "coherence", arrays_of("coherence", x, y)
    options = fs, window, nperseg, noverlap, nfft, detrend, True, "density", axis, "mean"
    if len({each.shape[axis] for each in signals}) == 1:
        frequencies, cross, *own = _densities(name, signals, *options, with_own=True)
    else:
        # The shorter signal's own density is without the zeros that pad it.
        frequencies, cross = _densities(name, signals, *options)
        own = [_densities(name, [each], *options)[1] for each in signals]
    return frequencies, abs(cross) ** 2 / own[0] / own[1]
