"""Convolution, spectra, smoothing and peaks."""

import numpy as np
import pytest
import scipy.signal

import jitarray as xp
from jitarray._api.scipy.signal import sums
from jitarray.scipy import signal
from tests.helpers import assert_same, sample
from tests.scipy.signal_helpers import agrees

MODES = ["full", "same", "valid"]


@pytest.mark.parametrize("method", ["direct", "fft"])
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(
    "shapes", [[(9,), (4,)], [(4,), (10,)], [(9, 6), (2, 3)], [(2, 4), (7, 5)]]
)
def test_convolve_and_correlate(shapes, mode, method):
    a, b = sample(shapes[0]), sample(shapes[1], seed=1)
    agrees(None, "convolve", a, b, mode, method)
    agrees(None, "correlate", a + 1j, b * (1 + 2j), mode, method)


@pytest.mark.parametrize("boundary", ["fill", "wrap", "symm"])
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", ["convolve2d", "correlate2d"])
def test_matrices(name, mode, boundary):
    a, b = sample((7, 5)), sample((2, 4), seed=1)
    agrees(None, name, a, b, mode, boundary, 2)
    agrees(None, name, b, a, mode, boundary, 2)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("axes", [None, 1])
def test_blocks(monkeypatch, mode, axes):
    monkeypatch.setattr(sums, "_LEAST_BLOCK", 16)
    agrees(None, "oaconvolve", sample((70, 131)), sample((2 if axes is None else 1, 3)), mode, axes)


def test_integers_stay_exact(monkeypatch):
    monkeypatch.setattr(sums, "gain_of_transforms", lambda *_: 9)
    small, large = np.arange(20) % 7, (np.arange(20) << 26) + 1
    assert signal.choose_conv_method(small, small) == "fft"
    for x in (small, large):
        np.testing.assert_array_equal(signal.convolve(x, x), np.convolve(x, x), strict=True)


def test_transforms_work_in_the_dtype_of_direct_sums():
    loud, x, taps = sample(40, "int16"), sample(40, "float32"), sample(9)
    assert_same(signal.convolve(loud, loud, method="fft"), np.convolve(loud, loud))
    assert_same(signal.convolve(x, taps, method="fft"), np.convolve(x, taps), 50)


def test_long_signals_take_transforms_and_short_taps_do_not():
    x = xp.zeros(100_000)
    assert [signal.choose_conv_method(x, y) for y in (x, x[:9])] == ["fft", "direct"]


def test_auto_keeps_a_nan_in_its_place(monkeypatch):
    monkeypatch.setattr(sums, "gain_of_transforms", lambda *_: 9)
    x = np.where(np.arange(9) == 4, np.nan, 1)
    np.testing.assert_array_equal(signal.convolve(x, np.ones(4)), np.convolve(x, np.ones(4)))
    with pytest.warns(RuntimeWarning, match="spread NaN"):
        signal.convolve(x, np.ones(4), method="fft")


@pytest.mark.parametrize(
    "options",
    [
        {"fs": 3.0, "nperseg": 16},
        {"nperseg": 15, "noverlap": 4, "detrend": "linear", "scaling": "spectrum"},
        {"window": np.arange(1.0, 13), "nfft": 16, "return_onesided": False},
        {"nperseg": 16, "detrend": lambda x: x - x.max()},
    ],
)
def test_spectra(options):
    x, y = sample((2, 101)), sample(101, seed=1)
    agrees(None, "welch", x, **options)
    agrees(None, "csd", x, y[:90] + 0 * x[:, :90], **options)
    agrees(None, "spectrogram", x.T, axis=0, **options)


def test_other_spectra():
    x, y = sample((2, 101)), sample(101, seed=1)
    agrees(None, "csd", x, y, nperseg=16, average="median")
    agrees(None, "coherence", x, y, nperseg=16)
    agrees(None, "periodogram", x, nfft=16)
    agrees(None, "spectrogram", x, nperseg=16, mode="magnitude")


def test_spectra_of_integers_keep_their_weak_terms():
    x = np.int16(32_000 * np.cos(0.7 * np.arange(101) + 1))
    ours, theirs = (module.welch(x, 1, ("kaiser", 14), 64)[1] for module in (signal, scipy.signal))
    np.testing.assert_allclose(np.asarray(ours), theirs, 1e-6, strict=True)
    agrees(None, "spectrogram", x // 16_000 + 30_000, nperseg=60)
    agrees(None, "stft", x, nperseg=64, boundary="odd")


def test_scalars_as_options():
    x, half = sample(31), xp.float64(0.5)
    assert_same(
        signal.savgol_filter(x, xp.int64(8), 3, 1, half),
        scipy.signal.savgol_filter(x, 8, 3, 1, 0.5),
        500,
    )
    assert signal.resample(np.float32(x), np.int64(12)).dtype == np.float64


@pytest.mark.parametrize("convert", [np.array, xp.array])
def test_detrend_in_place(convert):
    signal.detrend(x := convert(sample((15, 3))), 0, overwrite_data=True)
    assert_same(xp.asarray(x), scipy.signal.detrend(sample((15, 3)), 0), 500)


@pytest.mark.parametrize("boundary", ["zeros", "odd", "even", "constant", None])
def test_stft(boundary):
    agrees(None, "stft", sample((2, 101)), nperseg=16, noverlap=11, boundary=boundary)


def test_istft():
    z = sample((7, 9, 2), "complex128")
    agrees(None, "istft", z, noverlap=11, time_axis=0, freq_axis=1)
    with pytest.warns(UserWarning, match="NOLA"):
        signal.istft(z.T, noverlap=0)


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
@pytest.mark.parametrize(("length", "num"), [(16, 12), (12, 16), (15, 16), (16, 15)])
def test_resample(dtype, length, num):
    agrees(None, "resample", sample((length, 2), dtype), num, np.arange(2.0), window="hann")


def test_hilbert_and_detrend():
    x = sample((15, 3))
    agrees(None, "hilbert", x, axis=0)
    agrees(None, "hilbert", x, 16, 0)
    agrees(None, "detrend", x, 0, bp=[1, 6])


@pytest.mark.parametrize("mode", ["interp", "mirror"])
def test_smoothing(mode):
    x = sample((31, 5))
    agrees(None, "savgol_filter", x, 8, 3, 1, 0.5, 0, mode)
    agrees(None, "medfilt", x, [5, 3])
    agrees(None, "medfilt2d", x)


@pytest.mark.parametrize("wlen", [None, 41])
def test_peaks_among_plateaus_and_nan(wlen):
    x = np.round(np.cumsum(sample(5001)))
    x[[700, 3000]] = np.nan, np.inf
    anything = dict.fromkeys(["threshold", "prominence", "plateau_size"], (None, None))
    height = np.linspace(-60, 0, 5001), 1e9
    agrees(None, "find_peaks", x, height, wlen=wlen, width=2, **anything)


@pytest.mark.parametrize("slope", [0, 1])
def test_distance(device, slope):
    x = sample(5001) + slope * np.arange(5001)
    agrees(device, "find_peaks", x, distance=20.5)


def test_peaks_that_are_given():
    x = sample(300)
    peaks = np.flatnonzero((x[1:-1] > x[:-2]) & (x[1:-1] > x[2:])) + 1
    agrees(None, "peak_prominences", x, peaks, 7)
    agrees(None, "peak_widths", x, peaks, 1.0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda x: signal.peak_prominences(x, [9]), "has 9, beyond 9 samples"),
        (lambda x: signal.peak_widths(x, [4], 0.5, ([1.0], [5], [6])), "at 4 isn't between"),
        (lambda x: signal.welch(x, nperseg=4, noverlap=4), "noverlap=4"),
        (lambda x: signal.convolve(x, x, "most"), "not 'most'"),
        (lambda x: signal.detrend(x * np.nan), "NaN"),
        (lambda x: signal.medfilt(x, 4), "odd"),
    ],
)
def test_errors(call, message):
    with pytest.raises(ValueError, match=message):
        call(xp.ones(9))
