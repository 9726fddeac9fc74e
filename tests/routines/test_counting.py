"""Unique values and membership by tables, and histograms."""

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import assert_same, compare, sample, twin


def near(dtype, end, size=5000):
    """Integers within 100 of the "min" or the "max" of their dtype, with gaps."""
    steps = (np.random.default_rng(0).integers(0, 34, size) * 3).astype(dtype)
    return np.iinfo(dtype).min + steps if end == "min" else np.iinfo(dtype).max - steps


@pytest.mark.parametrize(
    ("dtype", "end"), [("int8", "min"), ("int64", "min"), ("int64", "max"), ("uint64", "max")]
)
def test_integers_of_a_small_range(device, dtype, end):
    x = near(dtype, end).reshape(50, 100)
    compare(device, lambda m, x: (m.unique(x), *m.unique_all(x.T), *m.unique_inverse(x)), x)
    others = np.concatenate([x.ravel(), sample(99, dtype), ~x[0]])
    for tests in (x[0, :20], x[0, :3], x[0, :20].astype("int64"), x[0, :20].astype("uint64")):
        expected = [value in set(tests.tolist()) for value in others.tolist()]
        assert_same(xp.isin(xp.asarray(others, device=device), tests), expected)


def test_bools_and_wide_ranges(device):
    for x in (sample(5000, "bool"), np.ones(5000, bool), sample(5000, "int64"), np.full(5000, -7)):
        compare(device, lambda m, x: (*m.unique_all(x), m.isin(x, x[:30])), x)


def test_labels_are_counted_and_not_sorted(device):
    x = xp.asarray(near("int32", "max"), device=device)
    with xp.profile() as profile:
        xp.evaluate(*xp.unique(x, False, True, True), xp.isin(x, x[:50]))
    assert "radix/" not in str(profile)
    with xp.profile() as profile:
        xp.unique(x)
    assert profile.downloads == 2


def test_a_few_floats_are_looked_for_one_by_one(device):
    x = np.random.default_rng(0).choice([0.0, -0.0, np.nan, 1.5, 2], 5000)
    compare(device, lambda m, x: m.isin(x, [np.nan, 0, 2]), x)


@pytest.mark.parametrize("shape", [(5000, 3), (40, 37)])
def test_unique_rows(device, shape):
    x = np.random.default_rng(0).choice([0.0, -0.0, 1, np.nan], shape, p=[0.48, 0.48, 0.03, 0.01])
    compare(device, lambda m, x: m.unique(x, True, True, True, axis=0), x)


def around_edges(edges, dtype):
    """The edges, and their neighbours in a dtype."""
    if np.dtype(dtype).kind == "i":
        return (edges.astype(dtype) + np.array([[-1], [0], [1]], dtype)).ravel()
    x = edges.astype(dtype)
    neighbours = (np.nextafter(x, -np.inf), x, np.nextafter(x, np.inf))
    return np.concatenate([*neighbours, np.array([np.nan, np.inf, -np.inf], dtype)])


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int32"])
def test_elements_on_and_beside_the_edges(device, dtype):
    for count, ends in ((1, (0, 1)), (7, (-0.3, 1.1)), (100, (-50, 50)), (49, (1000, 1100))):
        edges = np.linspace(*ends, count + 1)
        x = around_edges(edges, dtype)
        own = np.histogram_bin_edges(x, count, ends)
        expected = np.histogram(x, own)
        assert_same(xp.histogram(xp.asarray(x, device=device), count, ends), expected)
        for given in (edges, np.delete(edges, 1), np.repeat(edges, 2)):
            compare(device, lambda m, x, given=given: m.histogram(x, given), x)


@pytest.mark.parametrize("dtype", ["float32", "int32"])
def test_edges_in_float64_on_a_device_without_it(dtype):
    device = twin()
    device.has_float64 = False
    for edges in (
        np.linspace(0.1, 0.9, 9),
        np.linspace(2**29, 2**29 + 999, 8),
        np.geomspace(0.1, 1e9),
    ):
        x = around_edges(edges, dtype)
        for given in (edges, np.array([-np.inf, *edges, np.inf])):
            counts, _ = xp.histogram(xp.asarray(x, device=device), given)
            assert_same(counts, np.histogram(x, given)[0])


def test_equal_bins_take_no_search_and_no_sort(device):
    x = xp.asarray(sample(5000, "float32"), device=device)
    with xp.profile() as profile:
        xp.evaluate(*xp.histogram(x, 30), *xp.histogram(x, np.arange(-3, 4)))
    assert "searchsorted" not in str(profile)
    assert "radix/" not in str(profile)


def test_large_histograms(device):
    def histograms(m, x, y):
        grid = m.histogram2d(x, y, (90, 70), weights=y, density=True)
        return *m.histogram(x, 5000), *m.histogram(x, "stone"), *m.histogram(x, weights=y), *grid

    compare(device, histograms, sample(20_000), sample(20_000, seed=1) ** 2, tolerance=64)
