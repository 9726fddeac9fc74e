"""Statistics of labelled elements."""

import numpy as np
import pytest
from scipy import ndimage as theirs

import jitarray as xp
from jitarray.scipy import ndimage as ours
from tests.helpers import assert_same, sample

pytestmark = pytest.mark.filterwarnings("ignore:invalid value:RuntimeWarning")

VALUES = sample((37, 41)) + 3
LABELS = sample((37, 41), "int32", 1) % 12 - 1
CHOICES = {
    "all": (None, None),
    "positive": (LABELS, None),
    "one": (LABELS, 4),
    "several": (LABELS, [7, 0, 3, 7, 10]),
    "broadcast": (LABELS[0], [2, 5]),
    "far apart": (LABELS * 10**6, [5 * 10**6, -(10**6)]),
    "floats": (LABELS / 2, [0.5, 3.0]),
}
STATISTICS = ("sum_labels", "mean", "variance", "standard_deviation", "minimum", "maximum")


def both(name, values, *arguments, device=None):
    result = getattr(ours, name)(xp.asarray(values, device=device), *arguments)
    return result, getattr(theirs, name)(values, *arguments)


@pytest.mark.parametrize("choice", CHOICES)
def test_statistics(choice):
    for name in (*STATISTICS, "median"):
        assert_same(*both(name, VALUES, *CHOICES[choice]), tolerance=64)
    result, expected = both("extrema", VALUES, *CHOICES[choice])
    assert_same(result[:2], expected[:2])
    assert result[2:] == expected[2:]
    result, expected = both("center_of_mass", VALUES, *CHOICES[choice])
    assert type(result) is type(expected)
    np.testing.assert_allclose(result, expected, rtol=1e-13)


def test_centres_for_a_table_of_labels():
    np.testing.assert_allclose(*both("center_of_mass", VALUES, LABELS, [[1, 2, 3], [4, 5, 6]]))


def test_the_gpu_family(families):
    for name in ("sum_labels", "maximum"):
        assert_same(*both(name, VALUES, *CHOICES["several"], device=families["gpu"]), tolerance=64)


def test_missing_labels_and_nan():
    values, index = np.where(VALUES > 5.5, np.nan, VALUES), [40, *range(11), -5]
    for name in STATISTICS:
        assert_same(*both(name, values, LABELS, index), tolerance=64)
    assert np.isnan(ours.median(VALUES, LABELS, [1, 40]).tolist()).tolist() == [False, True]
    assert ours.maximum(VALUES, LABELS, np.array([], int)).shape == (0,)


def test_positions_of_equal_values():
    values, labels = [1.0, 1, 5, 5, 1, 5], [1, 1, 1, 1, 2, 2]
    assert ours.extrema(values, labels, [1, 2])[2:] == ([(0,), (4,)], [(3,), (5,)])
    assert ours.maximum_position(values, labels, 1) == (2,)


def test_histograms():
    assert_same(*both("histogram", VALUES, 1, 4, 7, LABELS, 3))
    result, expected = both("histogram", VALUES, 1, 4, 7, LABELS, [9, 2, 9, 50])
    assert result[3] is None
    assert_same(list(result[:3]), list(expected[:3]))
