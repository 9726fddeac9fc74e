"""Medians, quantiles and partitions of rows that are long enough for selection."""

import numpy as np
import pytest

import jitarray as xp
from jitarray._api.quantile_ranks import METHODS
from jitarray._routines import select
from tests.helpers import assert_same, compare, sample, twin

FRACTIONS = [0, 0.3, 0.5, 1]


@pytest.fixture
def short_tiles(monkeypatch):
    monkeypatch.setattr(select, "_CPU_TILE", 1000)
    monkeypatch.setattr(select, "_GPU_SHORTEST", 300)
    monkeypatch.setattr(select, "_GPU_SHARE", 2)


@pytest.fixture(scope="module")
def single():
    """A device without float64."""
    device = twin()
    device.has_float64 = False
    return device


def hard_rows(length, dtype):
    """Random, sorted, constant, tied, clustered and extreme values."""
    x, generator = sample(length, dtype), np.random.default_rng(length)
    bits = x.view(f"u{x.itemsize}")
    rows = [x, np.sort(x), np.full_like(x, x[0]), generator.choice(x[:3], length)]
    if x.dtype.kind in "iu":
        info = np.iinfo(dtype)
        rows += [x % 5, generator.choice(np.array([info.min, info.max], dtype), length)]
    elif x.dtype.kind == "f":
        tiny = np.finfo(dtype).smallest_subnormal
        specials = np.array([-np.inf, np.inf, 0.0, -0.0, tiny, -tiny, np.nan, -np.nan], dtype)
        # Neighbours that differ in their last bits need every round.
        rows += [np.where(x > 2, x, (bits[0] ^ (bits & 3)).view(dtype))]
        rows += [generator.choice(specials[:n], length) for n in (6, 8)]
        rows += [np.where(x > 1, np.nan, x), np.full_like(x, np.nan)]
    return np.stack(rows)


@pytest.mark.filterwarnings("ignore:All-NaN")
@pytest.mark.parametrize("dtype", ["bool", "int8", "float16", "float32", "uint32", "int64", "f8"])
def test_selection_finds_what_a_sort_would(device, short_tiles, dtype):
    for length in (333, 2049):
        x = hard_rows(length, dtype)
        with xp.profile() as profile:
            for function in ("quantile", "nanquantile"):
                found = getattr(xp, function)(
                    xp.asarray(x, device=device), FRACTIONS, 1, method="lower"
                )
                assert_same(found, getattr(np, function)(x, FRACTIONS, 1, method="lower"))
        assert "select/" in str(profile)
        assert "radix/" not in str(profile)


@pytest.mark.parametrize("dtype", ["uint8", "float32", "float64"])
@pytest.mark.parametrize("kth", [0, -1, 170, [300, 5, 6, 5]])
def test_partitions(device, short_tiles, dtype, kth):
    for length in (333, 2049):
        x = hard_rows(length, dtype)
        array, ordered = xp.asarray(x.T, device=device), np.sort(x)
        places = np.asarray(xp.argpartition(array, kth, 0)).T
        assert (np.sort(places) == np.arange(length)).all()
        values = np.asarray(xp.partition(array, kth, 0)).T
        assert values.tobytes() == np.take_along_axis(x, places, 1).tobytes()
        for k in np.atleast_1d(kth):
            np.testing.assert_array_equal(values[:, k], ordered[:, k])
            np.testing.assert_array_equal(np.sort(values[:, :k]), ordered[:, :k])


def test_a_long_median_reads_nothing_and_copies_nothing(device):
    x = sample((500, 600), "float32")
    array = xp.asarray(x, device=device)
    with xp.profile() as profile:
        result = xp.median(array.T), xp.nanmedian(array[1:])
        xp.evaluate(*result)
    assert profile.downloads == 0
    assert profile.peak_bytes < x.nbytes / 8
    assert_same(result, (np.median(x), np.median(x[1:])))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int64"])
def test_ranks_are_found_in_the_precision_of_q(method, dtype):
    if dtype == "float16" and np.lib.NumpyVersion(np.__version__) < "2.6.0":
        pytest.skip("this NumPy rounds the ranks to float16")
    x, q = np.arange(101.0), np.arange(101).astype(dtype)
    gaps = np.append(x, [np.nan] * 3)
    expected = np.percentile(x, q, method=method)
    for given in (q, xp.asarray(q), list(q)):
        assert_same(xp.percentile(x, given, method=method), expected, tolerance=1)
        assert_same(xp.nanpercentile(gaps, given, method=method), expected, tolerance=1)
    if dtype != "int64":
        assert_same(xp.quantile(x, xp.asarray(q / 100), method=method), expected, tolerance=1)


def test_percentiles_in_float32_that_are_whole_ranks():
    q = np.array([5, 7, 13], "float32")
    assert_same(xp.percentile(xp.arange(101), q, method="higher"), [5, 7, 13])


def test_a_float16_q_works_where_float16_cant_hold_the_rank():
    assert_same(xp.quantile(xp.arange(100_001), np.float16(0.75), method="lower"), 75_000)


@pytest.mark.filterwarnings("ignore:All-NaN")
@pytest.mark.parametrize("shape", [(3, 101), (40, 26)])
@pytest.mark.parametrize("method", ["higher", "lower", "inverted_cdf", "closest_observation"])
def test_ranks_need_no_float64(single, method, shape):
    x, q = sample(shape, "float32"), (np.arange(101) / 100).tolist()
    x[np.arange(shape[1]) < np.arange(shape[0])[:, None]] = np.nan
    compare(single, lambda m, x: m.nanquantile(x, q, 1, method=method), x)


def test_ranks_beyond_float32s_integers(single):
    # Only the element of rank 2**24 + 1 is 1.
    x = xp.sign(xp.arange(2**24 + 5, device=single) - (2**24 + 1)).astype(xp.float16) + 1
    assert float(xp.nanquantile(x, (2**24 + 1) / (2**24 + 4), method="nearest")) == 1


@pytest.mark.parametrize("dtype", ["int32", "float32"])
@pytest.mark.parametrize("shape", [(100,), (3, 100)])
def test_weighted_ranks_need_no_float64(single, shape, dtype):
    x, ones = sample(shape, "float32"), np.ones(100, dtype)
    uneven = np.where(np.arange(100) % 7 == 0, 2**26, np.arange(100) % 3).astype(dtype)
    shares = np.cumsum(uneven[np.argsort(x.reshape(-1, 100)[0])], dtype=float) / uneven.sum(
        dtype=float
    )
    for weights, q in (
        (ones, np.arange(101) * 0.01),
        (uneven, shares),
        (uneven, shares.astype("f4")),
    ):
        options = {"method": "inverted_cdf", "weights": weights}
        compare(single, lambda m, x, q=q, options=options: m.quantile(x, q, -1, **options), x)


@pytest.mark.parametrize("dtype", ["float32", "uint8"])
def test_the_largest_of_long_rows(device, dtype):
    a = sample((2, 5000), dtype)
    expected = np.sort(a)[:, ::-1]
    if dtype == "float32":
        a[a == expected[:, -1:]] = np.nan
    x = xp.asarray(a, device=device)
    values, places = xp.top_k(x, 9)
    assert_same((values, xp.take_along_axis(x, places, 1)), [expected[:, :9]] * 2)
    assert_same(xp.partition(x, 70, descending=True)[:, 70], expected[:, 70])
