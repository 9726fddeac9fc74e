"""What jitarray.scipy.special adds to jitarray.special."""

import numpy as np
import pytest
import scipy.special

import jitarray as xp
from jitarray.scipy import special
from jitarray.testing import assert_allclose
from tests.helpers import sample

ROWS = np.array([[1e3, 1e3, -3], [0, -40, -np.inf], [-np.inf] * 3, [np.inf, 1, 2], [np.nan, 1, 2]])


@pytest.mark.parametrize("name", ["logsumexp", "softmax", "log_softmax"])
def test_sums_of_exponentials(name):
    for x, axis in (ROWS, 1), (sample((5, 3)), None):
        with np.errstate(all="ignore"):
            expected = getattr(scipy.special, name)(x, axis)
        assert_allclose(getattr(special, name)(x, axis), expected, 1e-14, strict=True)


def test_weights_and_signs():
    options = {"b": np.array([1.0, -2, 0]), "return_sign": True, "axis": 1, "keepdims": True}
    assert_allclose(special.logsumexp(ROWS, **options), scipy.special.logsumexp(ROWS, **options))


def test_every_function_of_ours_is_there():
    assert set(xp.special.__all__) < set(special.__all__)
    out = np.zeros(2)
    assert special.j0([0.0, 5.0], out) is out
    assert_allclose(out, scipy.special.j0([0, 5]))


def test_a_ufuncs_other_keywords_fall_back():
    out = special.k0(xp.ones(2), out=xp.zeros(2), where=[True, False])
    assert_allclose(out, [scipy.special.k0(1), 0])
