"""Recursive and polyphase filters, and the linear recurrence under them."""

import numpy as np
import pytest
import scipy.signal

import jitarray as xp
from jitarray._routines import recurrence
from jitarray.scipy import signal
from tests.helpers import sample
from tests.scipy.signal_helpers import agrees

SOS = scipy.signal.butter(4, 0.1, output="sos")
FIRST_ORDER = [0.5, 0.5], [1, -0.9]


@pytest.fixture
def in_chunks(monkeypatch):
    monkeypatch.setattr(recurrence, "_CPU_LENGTH", 1024)


def carries(device, *coefficients, x):
    """Whether lfilter took the way that is parallel along time."""
    with xp.profile() as profile:
        xp.evaluate(signal.lfilter(*coefficients, xp.asarray(x, device=device)))
    return "recurrence/carry" in str(profile)


@pytest.mark.parametrize(
    ("shape", "axis"),
    [((5003,), 0), ((3, 1501), 1), ((1501, 3), 0), ((3, 33, 77), 1), ((37, 1), 1)],
)
def test_sections_with_states(device, in_chunks, shape, axis):
    zi = sample((2, *shape[:axis], 2, *shape[axis + 1 :]), seed=1)
    agrees(device, "sosfilt", SOS, sample(shape), axis, zi)


@pytest.mark.parametrize("padtype", ["odd", "even", "constant", None])
def test_forward_and_back(device, in_chunks, padtype):
    agrees(device, "sosfiltfilt", SOS, sample((2, 4001))[:, ::-2], padtype=padtype)
    agrees(device, "filtfilt", *FIRST_ORDER, sample((40, 3)), 0, padtype, 7)
    agrees(device, "filtfilt", sample(9), 2, sample(40), padtype=padtype)


@pytest.mark.parametrize(("irlen", "dtype"), [(None, "float64"), (30, "float32")])
def test_gustafssons_method(irlen, dtype):
    b, a = np.array(FIRST_ORDER, dtype)
    agrees(None, "filtfilt", b, a, sample((2, 90), dtype), method="gust", irlen=irlen)


def test_a_cascade_too_long_for_one_kernel(device, monkeypatch):
    monkeypatch.setattr(recurrence, "_MOST_SECTIONS", 2)
    agrees(device, "sosfilt", np.tile(SOS, (3, 1)), sample(90), zi=sample((6, 2)))


@pytest.mark.parametrize(("taps", "feedback"), [(1, 1), (40, 1), (40, 2), (3, 41)])
@pytest.mark.parametrize("length", [5, 150])
def test_direct_forms_with_states(device, taps, feedback, length):
    a, zi = np.append(50, sample(feedback - 1)), sample((1, max(taps, feedback) - 1))
    agrees(device, "lfilter", sample(taps), a, sample((2, length)), zi=zi)


def test_complex_coefficients(device, in_chunks):
    agrees(device, "lfilter", [1, 1j], [1, -0.7 + 0.7j], sample(3001, "complex128"), zi=[2j])


def test_chunks_are_as_accurate_as_steps(device, in_chunks):
    # The powers of this resonator have entries in the hundreds, whose products cancel.
    b, a, x = [1e-4, 0, 0], [1, -2 * 0.9999 * np.cos(0.004), 0.9999**2], sample(30_001, "float32")
    b, a = np.float32(b), np.float32(a)
    exact = scipy.signal.lfilter(b, a, x.astype(float))
    ours = np.asarray(signal.lfilter(b, a, xp.asarray(x, device=device)))
    assert carries(device, b, a, x=x)
    assert abs(ours - exact).max() < 3 * abs(scipy.signal.lfilter(b, a, x) - exact).max()


@pytest.mark.parametrize("system", [scipy.signal.butter(6, 0.004), ([1, 1], [1, -1.3])])
def test_ill_conditioned_and_unstable_filters_take_serial_steps(device, in_chunks, system):
    assert not carries(device, *system, x=sample(4000))
    # SciPy's compiler may fuse its multiplications, and then the errors aren't the same.
    (b, a), x = system, sample(4000)
    state, expected = np.zeros(len(a)), []
    with np.errstate(all="ignore"):
        for value in x:
            expected.append(y := state[0] + b[0] * value)
            state[:-1] = state[1:] + value * np.array(b[1:]) - y * np.array(a[1:])
    np.testing.assert_array_equal(signal.lfilter(b, a, xp.asarray(x, device=device)), expected)


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("pole", [0.01, -0.9])
def test_a_bad_sample_spoils_what_follows_it_as_in_scipy(device, in_chunks, value, pole):
    x = sample((2, 9000))
    x[1, 1234] = value
    agrees(device, "lfilter", [1, 1], [1, -pole], x)


def test_a_decay_keeps_its_relative_accuracy(device, in_chunks):
    y = signal.lfilter([1.0, 0], [1, -0.9], xp.asarray(np.eye(1, 5000)[0], device=device))
    np.testing.assert_allclose(y, 0.9 ** np.arange(5000), 1e-12)


@pytest.mark.parametrize(("up", "down", "taps"), [(1, 1, 11), (3, 2, 61), (2, 7, 5), (9, 1, 4)])
def test_upfirdn(device, up, down, taps):
    x = sample((301, 2))
    x[100, 1] = np.nan
    agrees(device, "upfirdn", sample(taps), x, up, down, 0)
    agrees(device, "resample_poly", x, up, down)


@pytest.mark.parametrize(
    "mode", "constant wrap edge smooth symmetric reflect antisymmetric antireflect line".split()
)
def test_upfirdn_beyond_the_ends(mode):
    agrees(None, "upfirdn", sample(40), sample((2, 7)), 2, 3, mode=mode, cval=1.5)


def test_complex_taps_and_backgrounds():
    agrees(None, "upfirdn", sample(7, "complex128"), sample(30, "complex128"), 2, 3)
    agrees(None, "resample_poly", sample(50) + 9, 2, 3, padtype="mean")


@pytest.mark.parametrize("zero_phase", [True, False])
@pytest.mark.parametrize("ftype", ["iir", "fir", scipy.signal.dlti([0.1, 0.1], [1, -0.5])])
def test_decimate(ftype, zero_phase):
    agrees(None, "decimate", sample((2, 101)), 3, 4, ftype, zero_phase=zero_phase)


def test_empty_signals():
    assert signal.sosfilt(SOS, xp.zeros((0, 9))).shape == (0, 9)
    y, final = signal.lfilter(*FIRST_ORDER, xp.zeros(0), zi=[3.0])
    assert (y.tolist(), final.tolist()) == ([], [3.0])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda x: signal.lfilter([1], [0, 1], x), ValueError, r"lfilter: a\[0\]"),
        (lambda x: signal.lfilter(*FIRST_ORDER, x, zi=[1, 2]), ValueError, r"not \(2,\)"),
        (lambda x: signal.lfilter([1], [1, 2], [1, 2]), NotImplementedError, "not int64"),
        (lambda x: signal.sosfilt(2 * SOS, x), ValueError, "begin with 1"),
        (lambda x: signal.sosfiltfilt(SOS, x), ValueError, "9 samples are too few for padlen=15"),
        (lambda x: signal.filtfilt([1], [1, -1], x), ValueError, "never settles"),
        (lambda x: signal.upfirdn([1], x, 0), ValueError, "got 0 and 1"),
        (lambda x: signal.upfirdn([1], x, 2, 2**62), ValueError, "upfirdn"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call(xp.ones(9))


def test_integers_are_padded_and_levelled_in_their_own_dtype():
    x = sample(90, "int16")
    agrees(None, "sosfiltfilt", SOS, x)
    agrees(None, "resample_poly", x, 2, 3, padtype="maximum")


def test_a_design_takes_our_arrays_among_ndarrays():
    b, a, places = *scipy.signal.butter(2, 0.2), np.linspace(0, 3, 5)
    found = signal.freqz(b, xp.asarray(a), xp.asarray(places))
    np.testing.assert_array_equal(found[1], scipy.signal.freqz(b, a, places)[1])
