import numpy as np
import pytest

import jitarray as xp
from jitarray._routines import convolve
from tests.helpers import assert_same, compare, sample

MODES = ("full", "same", "valid")
# Around the tiles of both families, their runs of taps, and the slices.
SIZES = [(1, 1), (2, 5), (64, 4), (129, 128), (1023, 2), (300, 3000), (5000, 257), (4100, 4097)]


def every_form(m, a, v):
    return [f(a, v, mode) for f in (m.convolve, m.correlate) for mode in MODES]


def whole_numbers(size, dtype, seed=0):
    """So small that every order of summation is exact."""
    return np.round(2 * sample(size, dtype, seed))


@pytest.mark.parametrize("sizes", SIZES, ids=str)
@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_sizes(device, sizes, dtype):
    compare(device, every_form, *(whole_numbers(n, dtype, k) for k, n in enumerate(sizes)))


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int32", "int64"])
def test_integers_wrap(device, dtype):
    compare(device, every_form, sample(2500, dtype), sample(70, dtype, 1))


def test_a_sum_of_bools_does_not_wrap(device):
    a = np.arange(3000) % 1500 < 600
    compare(device, every_form, a, np.ones(256, bool))


@pytest.mark.parametrize("dtype", ["float32", "bool"])
def test_taps_that_take_several_launches(device, monkeypatch, dtype):
    monkeypatch.setattr(convolve, "_MIN_SLICE", 40)
    monkeypatch.setattr(convolve, "_MAX_SLICE", 7)
    a, v = (sample(n, "int8", n) // 16 for n in (400, 333))
    a, v = (x.astype(dtype) if dtype == "float32" else x > 6 for x in (a, v))
    compare(device, every_form, a, v)


def test_nan_and_infinity_reach_only_their_own_terms(device):
    a, v = whole_numbers(3000, "float32") + 20, whole_numbers(9, "float32") + 20
    holed, spiked = a.copy(), v.copy()
    holed[[0, 1500]], holed[[700, 2999]], spiked[0] = np.nan, np.inf, -np.inf
    compare(device, every_form, holed, v)
    compare(device, every_form, a, spiked)


def test_a_term_has_the_same_bits_in_every_mode_and_family(families):
    a, v = sample(2000, "float32"), sample(300, "float32", 1)
    full, other = (xp.convolve(xp.asarray(a, device=each), v) for each in families.values())
    assert_same(other, np.asarray(full))
    assert_same(xp.convolve(a[37:], v, "valid"), np.asarray(full)[37 + 299 : 2000])


def test_views_and_pending_arrays(device):
    def use(m, x):
        return m.convolve(x[::-2], x[5:9] * 2), m.correlate(x[3:], x[3:], "same")

    compare(device, use, whole_numbers(700, "float32"))


def test_a_long_sum_stays_accurate_in_little_memory(device):
    a, v = (xp.full(n, 0.1, dtype="float32", device=device) for n in (100_600, 100_000))
    with xp.profile() as profile:
        result = xp.convolve(a, v, "valid")
    exact = 100_000 * float(np.float32(0.1)) ** 2
    assert_same(result, np.full(601, exact, "float32"), tolerance=32)
    assert profile.peak_bytes < 8 * a.nbytes
