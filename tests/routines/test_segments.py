import numpy as np
import pytest

import jitarray as xp
from jitarray._array import Array
from jitarray._routines.segments import Segments
from tests.helpers import sample

# Short and empty segments, a crowd of empty ones, and some that are cut into pieces.
LENGTHS = [*np.random.default_rng(0).integers(0, 9, 900), 70_001, *[0] * 3000, 255, 256, 1025, 0]
NUMPY = {"sum": np.add, "min": np.minimum, "max": np.maximum}


def reduced(device, op, offsets, values, indices=None, weights=None):
    def view(x):
        return None if x is None else xp.asarray(x, device=device)._view

    plan = Segments(view(offsets), len(values if indices is None else indices))
    return np.asarray(Array(plan.reduce(op, view(values), view(indices), view(weights))))


@pytest.mark.parametrize(
    ("op", "dtype", "columns", "gathers"),
    [
        ("sum", "float32", (), True),
        ("sum", "float32", (23,), True),
        ("sum", "complex64", (), True),
        ("sum", "int8", (), False),
        ("max", "float32", (), False),
        ("min", "int8", (3, 7), False),
    ],
)
@pytest.mark.parametrize("lengths", [LENGTHS, LENGTHS[:900]], ids=["skewed", "short"])
def test_segments_match_numpy(device, op, dtype, columns, gathers, lengths):
    offsets = 300 + np.cumsum([0, *lengths])
    count = offsets[-1] + 600
    terms = values = sample((50 if gathers else count, *columns), dtype)
    indices = weights = None
    if op == "max":
        values[::997] = np.nan
    if gathers:
        indices, weights = sample(count, "int32") % 50, sample(count, dtype)
        terms = (values[indices].T * weights).T.astype(np.result_type(dtype, float))
    neutral = {"sum": 0, "min": 127, "max": -np.inf}[op]
    parts = np.split(terms, offsets)[1:-1]
    expected = [NUMPY[op].reduce(part, 0, terms.dtype, initial=neutral) for part in parts]
    result = reduced(device, op, offsets, values, indices, weights)
    assert result.dtype == dtype
    np.testing.assert_allclose(result, expected, rtol=1e-4, atol=1e-3)


@pytest.mark.parametrize("offsets", [[0, 3, 2], [-1, 2, 3], [0, 2, 6]])
def test_bad_offsets_are_refused(device, offsets):
    with pytest.raises(ValueError, match="offsets"):
        reduced(device, "sum", offsets, np.ones(5, "f4"))


def test_a_bad_index_names_the_last_row(device):
    indices, values = np.array([-5, 2**31 - 1, 0], "i4"), np.array([1, 10], "f4")
    assert reduced(device, "sum", [0, 3], values, indices, np.ones(3, "f4")).tolist() == [21]
