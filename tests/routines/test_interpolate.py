import numpy as np
import pytest

from tests.helpers import compare, sample


def interp(m, *arrays):
    return m.interp(*arrays), m.interp(*arrays, left=-7, right=8)


@pytest.mark.parametrize("length", [1, 2, 3, 128, 129, 5000])
@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_it_gives_numpys_bits(device, length, dtype):
    points, values, x = np.sort(sample(length)), sample(length, dtype, 1), 2 * sample(3001, seed=2)
    queries = np.concatenate([x, np.sort(x), np.sort(x)[::-1], points])
    compare(device, interp, queries, points, values)


def test_repeated_points_and_values_that_are_not_finite(device):
    inf, nan = np.inf, np.nan
    points = np.array([-inf, 0, 1, 1, 1, 2, 3, 4, 5, 6, 7, inf])
    values = np.array([1, 2, 3, 4, 5, inf, inf, 1, nan, 2, -inf, 3])
    queries = np.concatenate([np.arange(-2, 9, 0.125), [nan] * 200, [inf, -inf, nan, 2.5]])
    compare(device, interp, queries, points, values)


def test_views_and_pending_arrays(device):
    def use(m, x):
        return m.interp(x.T[::2] * 2, m.sort(x[0])[3::2], x[1, :2:-2])

    compare(device, use, sample((30, 41)))
