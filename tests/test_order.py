"""Sorting, searching and sets."""

import numpy as np
import pytest

import jitarray as xp

from .helpers import DTYPES, LAYOUTS, LENGTHS, assert_same, compare, sample


def with_ties(shape, dtype):
    return np.random.default_rng(0).choice(sample(40, dtype), shape)


@pytest.mark.parametrize("dtype", DTYPES)
def test_sorts_in_each_dtype_are_stable(device, dtype):
    compare(device, lambda m, x: (m.sort(x), m.argsort(x, stable=True)), with_ties(777, dtype))


def test_sort_lengths(device):
    for n in [0, *LENGTHS]:
        compare(device, lambda m, x: m.argsort(x, stable=True), with_ties((3, n), "int32"))


@pytest.mark.parametrize("layout", ["contiguous", "reversed", "permuted"])
def test_sorts_along_each_axis(device, layout):
    def sort(m, x):
        return [m.argsort(LAYOUTS[layout](m, x), axis=axis, stable=True) for axis in range(3)]

    compare(device, sort, with_ties((2, 6, 257), "int32"))


def test_nan_sorts_last_and_zeros_tie(device):
    x = xp.asarray([np.nan, 0.0, -np.inf, -np.nan, -0.0, 0.0, np.inf, 1.0, -0.0], device=device)
    assert_same(xp.argsort(x), [2, 1, 4, 5, 8, 7, 6, 0, 3])
    assert_same(xp.argsort(x, descending=True), [6, 7, 1, 4, 5, 8, 2, 0, 3])


@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted(device, side):
    def search(m, x, queries):
        by_sorter = m.searchsorted(x, queries, side=side, sorter=m.argsort(x))
        return (
            by_sorter,
            m.searchsorted(m.sort(x), queries.T, side=side),
            m.searchsorted(m.sort(x), 0.25),
        )

    values = np.append(with_ties(500, "float64"), np.nan)
    compare(device, search, values, np.append(values[-99:], 7).reshape(4, 25))


def test_searching_for_an_integer_outside_the_dtype():
    compare(None, lambda m, x: m.searchsorted(x, 1000), np.array([1, 5], "int8"))


@pytest.mark.parametrize("shape", [(2, 6, 257), (), (0, 2)])
def test_unique(device, shape):
    x = np.asarray(with_ties(shape, "int32"))
    compare(device, lambda m, x: (*m.unique_all(x), *m.unique_counts(x)[1:]), x)
    assert_same(xp.unique_values(xp.asarray(x, device=device)), np.unique(x))


def test_each_nan_is_unique_and_zeros_are_one_value():
    values, counts = xp.unique_counts(xp.asarray([np.nan, 0.0, np.nan, -0.0]))
    assert_same((values, counts), ([0.0, np.nan, np.nan], [2, 1, 1]))


def test_isin(device):
    x = with_ties((30, 50), "int16")
    compare(device, lambda m, x: (m.isin(x, x[0, :9]), m.isin(x, x[0, :0], invert=True)), x)
    large = xp.asarray([2**64 - 1, 2**62 + 1, 5], dtype=xp.uint64, device=device)
    assert_same(xp.isin(xp.asarray([-1, 2**62, 5], device=device), large), [False, False, True])


@pytest.mark.parametrize("shape", [(70_000,), (2, 6, 257), (0, 3)])
def test_nonzero(device, shape):
    compare(
        device,
        lambda m, x: (*m.nonzero(x), m.count_nonzero(x, axis=0)),
        sample(shape, "bool") * 1.5,
    )
