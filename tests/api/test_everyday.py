"""NumPy's everyday names."""

import numpy as np
import pytest

import jitarray as xp
from jitarray._api.quantile_ranks import METHODS
from tests.expressions import INPUTS, check, lines, outcome
from tests.helpers import assert_same, compare, sample

ON_DEVICE = """
    m.median(x), m.median(x, 0), m.median(x[:, :5], 1, keepdims=True), m.median(gaps, axis=1)
    m.median(cube, (2, 0)), m.median(k, 1), m.median(x[0, 0]), m.median(x[:0], 0)
    m.median(x[:0], 1)
    m.median(x[:, :5] * 0 + 1.7e308, 1), m.median([1.0, np.inf, np.inf])
    m.nanmedian(gaps, 0), m.nanmedian(gaps, 1, keepdims=True)
    m.quantile(x, 0.3), m.quantile(gaps, [0, 0.3, 1], 1), m.percentile(x, 30, 0, keepdims=True)
    m.quantile(cube, [[0.1], [0.9]], (0, 2), keepdims=True), m.quantile(k, 0.3, 1, method="lower")
    m.quantile(single, 0.3, 1), m.quantile(k, 0.3, 1)
    m.nanquantile(gaps, [0.2, 0.7], 0), m.nanpercentile(gaps, [20, 70], 0)
    m.nansum(gaps, 0), m.nanprod(gaps, 0), m.nansum(k), m.nansum(gaps, 0, initial=2, where=mask)
    m.nanmin(gaps, 0), m.nanmax(gaps, 0, keepdims=True), m.nanmax(gaps, 0, initial=0.5)
    m.nanmean(gaps, 0), m.nanmean(k), m.nanmean(gaps[:0], 0)
    m.nanvar(gaps, 0, ddof=3), m.nanstd(gaps, 0, correction=1), m.nanvar(x, 0, ddof=4)
    m.nanvar(z + gaps, 0), m.nanvar(gaps, 0, mean=v[None])
    m.nancumsum(gaps), m.nancumprod(gaps, 1), m.cumsum(k), m.cumprod(x, 1)
    m.nansum(gaps, 0, out=v) is v
    m.pad(x, 1), m.pad(x, ((1, 0), (2, 3)), constant_values=((1, 2), (3, 4))), m.pad(x[:0], 1)
    m.pad(x[0, 0], 2), m.pad(x, 0, "wrap"), m.pad(x[:0], ((0, 0), (1, 1)), "edge")
    m.pad(x, 1, "empty")[1:-1, 1:-1], m.pad(x[:1], 2, "reflect")
    m.pad(x, (1, 3), "linear_ramp", end_values=(1, -2)), m.pad(k[0], 3, "linear_ramp")
    m.pad(v, 2, "maximum"), m.pad(v, 2, "minimum", stat_length=(2, 9)), m.pad(k, 1, "mean")
    m.pad(v, 2, "median", stat_length=3), m.pad(gaps[0, 1:4], (0, 7), "reflect", reflect_type="odd")
    m.einsum("ij,kj", x, y), m.einsum("ij,kj->ki", x, y), m.einsum("ij,ij", x, y), m.einsum("ba", x)
    m.einsum("ii", square), m.einsum("ii,ij->j", square, x), m.einsum("i,j", v, v)
    m.einsum("...j,jk", cube, x), m.einsum("b...,b...->...", x[:, None], square[:, :, None])
    m.einsum("bij,bkj->kbi", cube, cube), m.einsum("ij,ij->i", x, y[:, :1]), m.einsum(",i", 2.0, v)
    m.einsum("ab,cd,bc,d->a", square, x, square, v, optimize=True), m.einsum("ij,ik", x[:0], y[:0])
    m.einsum(x, [0, 1], y, [2, 1]), m.einsum(x, [..., 30], v, [30], [...])
    m.einsum("ij,kj", mask, mask), m.einsum("ij->i", mask), m.einsum("ij->i", k, dtype=float)
    m.einsum("ii->i", square)[:] = 1; m.einsum("ij->i", x[:, :1])[:] = 1; None
    m.swapaxes(cube, 0, -1)[0] = 0; m.swapaxes(cube, 1, 1)
    m.isclose(x, x + y * 1e-5), m.isclose(gaps, gaps, equal_nan=True), m.isclose(x, y, 0.5, abs(v))
    m.isclose(x / 0, y / 0), m.isclose(1.0, x / 0), m.isclose(k, 3), m.isclose(single, 0.1257302)
    m.lib.stride_tricks.sliding_window_view(x, (2, 3))
    m.lib.stride_tricks.sliding_window_view(x, 2, 0)
"""


@pytest.mark.parametrize("code", lines(ON_DEVICE))
def test_agrees_with_numpy_and_downloads_nothing(code):
    check(code)


@pytest.mark.parametrize(
    ("code", "flags"),
    [
        ("m.nanargmax(gaps, 1), m.nanargmin(gaps, keepdims=True)", 2),
        ("m.allclose(x, y), m.allclose(x, x + 1e-9)", 2),
        ("m.unravel_index(k, (2, 3, 2)), m.unravel_index(k, (2, 3, 2), 'F')", 2),
        ("m.quantile(x, abs(v) / 9, 0)", 1),
        ("m.quantile(x, [0, 0.4, 1], 1, method='inverted_cdf', weights=k)", 1),
        ("m.nanquantile(gaps, [0, 0.4, 1], 1, method='inverted_cdf', weights=k + 1)", 1),
        ("m.quantile(x, [0, 0.4, 1], 1, method='inverted_cdf', weights=k[0])", 1),
    ],
)
def test_reads_only_flags(code, flags):
    check(code, downloads=flags)


@pytest.mark.parametrize("method", METHODS)
def test_quantile_methods(method):
    q = np.arange(41) / 40
    for count in (1, 4, 5):
        compare(
            None, lambda m, x: m.quantile(x, q, 1, method=method), sample((3, count)), tolerance=8
        )
    compare(None, lambda m, x: m.nanquantile(x, q, 1, method=method), INPUTS["gaps"], tolerance=8)


@pytest.mark.parametrize("mode", ["edge", "wrap", "reflect", "symmetric"])
def test_pads_narrower_and_wider_than_the_array(mode):
    kinds = [{}, {"reflect_type": "odd"}] if mode in ("reflect", "symmetric") else [{}]
    for options in kinds:
        for widths in ((2, 3), (4, 5), (0, 17)):
            x = INPUTS["k"][:, :3]
            assert_same(xp.pad(x, widths, mode, **options), np.pad(x, widths, mode, **options))


def test_pad_by_axis():
    assert_same(xp.pad(INPUTS["x"], {-1: (1, 2)}), np.pad(INPUTS["x"], ((0, 0), (1, 2))))


def test_long_lanes_in_both_families(device):
    x = sample((3, 5001))
    x[x > 1] = np.nan
    compare(device, lambda m, x: (m.nanmedian(x, 1), m.nanmean(x, 1)), x, tolerance=64)


def test_einsum_orders_its_products_and_stores_no_outer_one():
    a, b, v = sample((600, 2)), sample((2, 600), seed=1), sample(600)
    arrays = [xp.asarray(each) for each in (a, b, v)]
    with xp.profile() as profile:
        result = xp.einsum("ij,jk,k->i", *arrays)
        xp.evaluate(result)
    assert profile.peak_bytes < 600 * 600
    assert_same(result, a @ (b @ v), tolerance=64)


ERRORS = {
    ValueError: """
        m.quantile(x, 1.5)
        m.percentile(x, [50, np.nan])
        m.nanquantile(x, 0.5, method="best")
        m.quantile(x, 0.5, weights=k)
        m.quantile(x, 0.5, 1, method="inverted_cdf", weights=-k[0])
        m.quantile(x, 0.5, 1, method="inverted_cdf", weights=0 * k[0])
        m.nanargmax(gaps, 0)
        m.nanmin(x[:0])
        m.nanvar(x, ddof=1, correction=1)
        m.nansum(x, 0, out=y)
        m.pad(x, -1)
        m.pad(x, (1, 2, 3))
        m.pad(x, 1, "mirror")
        m.pad(x, 1, "edge", constant_values=1)
        m.pad(x[:0], 1, "wrap")
        m.einsum("ij,jk", x, y)
        m.einsum("ii", x)
        m.einsum("ijk", x)
        m.einsum("ij,jk", x)
        m.einsum("ij->ii", x)
        m.einsum("ij->k", x)
        m.einsum("...j->j", x)
        m.einsum("i1", x)
        m.unravel_index(k, (2, 5))
        m.isclose(x, square)
    """,
    TypeError: """
        m.quantile(z, 0.5)
        m.pad(x, 1.5)
        m.unravel_index(x, 3)
        m.einsum("ij->i", x, dtype=int)
    """,
    np.exceptions.AxisError: """
        m.median(x, 2)
        m.nanmean(x, 2)
        m.swapaxes(x, 0, 2)
    """,
}


@pytest.mark.parametrize(("error", "code"), [(e, c) for e in ERRORS for c in lines(ERRORS[e])])
def test_errors_name_the_function(error, code):
    with pytest.raises(error, match=f"^{code[2 : code.index('(')]}: "):
        outcome(code)
