"""Special functions against mpmath, and against SciPy at the edges of their domains."""

import inspect
import itertools
import math
import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import special as scipy_special

import jitarray as xp
from jitarray._kernels.special_ops import WIDENED
from tests.helpers import twin

from .cases import COMPLEX_NAMES, errors

NAMES = [name for name in xp.special.__all__ if name != "digamma"]
DIRECT = [name for name in NAMES if name not in WIDENED]
EDGES = [-np.inf, -3, -2, -1.5, -1, -0.25, -0.0, 0, 0.25, 0.5, 1, 2, 3, 40, np.inf, np.nan]


def arity(name):
    return len(inspect.signature(getattr(xp.special, name)).parameters) - 1


def assert_within(bound, name, dtype, device=None):
    count = 6 if name.startswith(("betainc", "fdtr")) else 12 if name in WIDENED else 60
    arguments, error = errors(name, dtype, count, device)
    assert error.size >= count
    worst = np.argmax(error)
    assert error[worst] <= bound, arguments[:, worst].tolist()


@pytest.mark.parametrize("name", NAMES)
def test_float64(name):
    assert_within(1e-12 if name in WIDENED else 4e-15, name, "float64")


@pytest.mark.parametrize("name", [*DIRECT, "stdtr"])
def test_float32(name):
    assert_within(6e-8 if name in WIDENED else 2e-6, name, "float32")


@pytest.mark.parametrize("name", ["gammaincc", "betainc", "stdtrit", "binom"])
def test_float32_without_float64(name):
    device = twin()
    device.has_float64 = False
    assert_within(5e-5, name, "float32", device)
    code = getattr(xp.special, name)(*[xp.ones(9, device=device)] * arity(name))
    assert "kernel void" in xp.explain(code)
    assert "double" not in xp.explain(code)


@pytest.mark.parametrize("name", COMPLEX_NAMES)
def test_complex128(name):
    assert_within(1e-12 if name == "gamma" else 1e-13, name, "complex128")


@pytest.mark.parametrize("name", ["erf", "xlogy"])
def test_complex64(name):
    assert_within(2e-6, name, "complex64")


def on_grid(name, values, dtype):
    reference = getattr(scipy_special, name)
    arguments = np.array(list(itertools.product(values, repeat=arity(name))), dtype).T.copy()
    result = getattr(xp.special, name)(*map(xp.asarray, arguments))
    with np.errstate(all="ignore"):
        return arguments, np.asarray(result), reference(*arguments)


@pytest.mark.parametrize(
    ("name", "dtype"), [*((n, "float64") for n in NAMES), *((n, "float32") for n in DIRECT)]
)
def test_edges_match_scipy(name, dtype):
    arguments, result, expected = on_grid(name, EDGES, dtype)
    if name == "binom":
        # For an infinite n and a negative k, SciPy gives NaN or the limit, 0.
        expected[(arguments[0] == np.inf) & (arguments[1] < 0)] = 0
    tolerance = 1e-12 if dtype == "float64" else 1e-4
    np.testing.assert_allclose(result, expected, tolerance, np.finfo(dtype).tiny, strict=True)
    if name != "binom":
        zero = expected == 0
        np.testing.assert_array_equal(np.signbit(result[zero]), np.signbit(expected[zero]))


@pytest.mark.parametrize("name", COMPLEX_NAMES)
def test_complex_axes_and_poles_match_scipy(name):
    parts = itertools.product([-30, -2, -1, 0, 0.5, 1, np.nan], [-1, 0, 1, 20, np.nan])
    _, result, expected = on_grid(name, [complex(*pair) for pair in parts], "complex128")
    finite = np.isfinite(expected)
    np.testing.assert_array_equal(np.isfinite(result), finite)
    np.testing.assert_allclose(result[finite], expected[finite], 1e-12)


def test_whole_numbers_are_exact():
    factorials = xp.special.gamma(xp.arange(1.0, 24.0))
    assert np.asarray(factorials).tolist() == [math.factorial(n) for n in range(23)]
    n, k = np.mgrid[:51, :51].reshape(2, -1)
    result = xp.special.binom(xp.asarray(n * 1.0), xp.asarray(k * 1.0))
    assert np.asarray(result).tolist() == list(map(math.comb, n, k))


@pytest.mark.parametrize("lower", ["gammainc", "chdtr", "betainc", "fdtr"])
def test_tails_add_up_for_extreme_arguments(lower):
    values = [1e-300, 1e-20, 0.3, 1 - 1e-16, 1, 2.5, 712, 1e18, 1e155, 1e300]
    arguments, first, _ = on_grid(lower, values, "float64")
    second = on_grid(lower + "c", values, "float64")[1]
    valid = arguments[-1] <= (1 if lower == "betainc" else np.inf)
    assert np.all(first[valid] >= 0)
    np.testing.assert_allclose((first + second)[valid], 1, 1e-13)


def test_the_tables_are_what_the_script_derives():
    script = runpy.run_path(Path(__file__).parents[3] / "scripts/special_tables.py")
    assert script["TARGET"].read_text(encoding="utf-8") == script["text"]()
