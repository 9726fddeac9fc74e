"""How special functions promote, broadcast and fuse, and how SciPy reaches them."""

import numpy as np
import pytest
from scipy import special as scipy_special
from scipy import stats

import jitarray as xp
from tests.helpers import LAYOUTS, assert_same, sample

from .cases import Draws, real_arguments


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("bool", "float32"),
        ("int16", "float32"),
        ("int32", "float64"),
        ("uint64", "float64"),
        ("float16", "float32"),
    ],
)
def test_promotion(given, expected):
    x = np.array([0, 1, 1], given)
    assert_same(xp.special.erf(xp.asarray(x)), scipy_special.erf(x.astype(expected)), 2)


def test_python_scalars_are_weak():
    x = np.array([1e-30, 0.5, 3], "float32")
    expected = scipy_special.gammainc(float(np.float32(1.1)), x.astype("float64"))
    result = np.asarray(xp.special.gammainc(1.1, xp.asarray(x)))
    np.testing.assert_allclose(result, expected.astype("float32"), 2e-7, strict=True)
    assert xp.special.xlogy(np.float64(2), xp.asarray(x)).dtype == xp.float64
    assert_same(xp.special.xlogy(2j, xp.asarray(x)), 2j * np.log(x), 4)


def test_scalars_lists_and_empty_arrays():
    assert_same(xp.special.ndtr(0), np.float64(0.5))
    assert_same(xp.special.xlogy([[0], [2]], np.array([1.0, 0])), [[0, 0], [0, -np.inf]])
    assert xp.special.betainc(xp.ones((0, 1)), xp.ones(3), 0.5).shape == (0, 3)


@pytest.mark.parametrize("layout", ["strided", "transposed", "broadcast"])
def test_layouts(device, layout):
    x = sample((3, 20, 37))
    result = xp.special.erfc(LAYOUTS[layout](xp, xp.asarray(x, device=device)))
    assert_same(result, scipy_special.erfc(LAYOUTS[layout](np, x)), 4)


@pytest.mark.parametrize("name", ["betainc", "stdtrit", "binom", "gamma", "ndtri"])
def test_results_ignore_their_neighbours(device, name):
    with np.errstate(all="ignore"):
        arguments = np.array(real_arguments(name, Draws("float64", 10)))
    arguments[0, ::7], arguments[-1, ::11] = np.nan, np.inf
    order = np.random.default_rng(0).permutation(arguments.shape[1])

    def run(columns, device):
        arrays = (xp.asarray(x.copy(), device=device) for x in columns)
        return getattr(xp.special, name)(*arrays)

    straight = np.asarray(run(arguments, device))
    assert_same(run(arguments[:, order], device), straight[order])
    np.testing.assert_allclose(straight, np.asarray(run(arguments, None)), 1e-12, 1e-300)


def test_fuses_into_a_reduction(device):
    host = sample(100_000)
    x = xp.asarray(host, device=device)
    with xp.profile() as plain:
        float(xp.sum(x))
    with xp.profile() as p:
        total = float(xp.sum(xp.special.entr(xp.special.ndtr(2 * x))))
    assert p.launches == plain.launches
    assert total == pytest.approx(scipy_special.entr(scipy_special.ndtr(2 * host)).sum(), 1e-13)


@pytest.mark.parametrize("module", [xp, np])
def test_out(module):
    x, out = np.array([0.5, 1, 2]), module.zeros((2, 3))
    result = scipy_special.erf(xp.asarray(x), out=out)
    expected = np.broadcast_to(scipy_special.erf(x), (2, 3))
    assert_same((result, xp.asarray(out)), (expected, expected), 2)


def test_errors():
    x = xp.ones(3)
    with pytest.raises(TypeError, match="gammaln: not defined for complex128"):
        xp.special.gammaln(x * 1j)
    with pytest.raises(ValueError, match=r"stdtr: .*\(3,\).*\(4,\)"):
        xp.special.stdtr(x, xp.ones(4))
    with pytest.raises(ValueError, match=r"erf: a result of shape \(3,\) doesn't fit"):
        xp.special.erf(x, out=xp.ones(1))
    with pytest.raises(TypeError, match="erf: can't cast float64"):
        xp.special.erf(x, out=xp.arange(3))
    with pytest.raises(TypeError, match="erf: out must be an array"):
        xp.special.erf(x, out=[0, 0, 0])


@pytest.mark.parametrize("test", [stats.ttest_ind, stats.pearsonr])
def test_scipy_keeps_data_and_p_values_on_the_device(test):
    a, noise = sample((500, 60)), sample((500, 60), seed=1)
    strength = np.linspace(0, 5, 500)[:, None]
    b = noise + strength * (a + 1)
    x, y = xp.asarray(a), xp.asarray(b)
    with xp.profile() as p:
        result = test(x, y, axis=1)
        xp.evaluate(result.statistic, result.pvalue)
    # SciPy reads a few single elements, to choose its branches.
    assert p.downloaded_bytes <= 8 * p.downloads < 500
    expected = test(a, b, axis=1)
    assert_same(result.statistic, expected.statistic, 64)
    assert isinstance(result.pvalue, xp.Array)
    np.testing.assert_allclose(np.asarray(result.pvalue), expected.pvalue, 1e-10)
