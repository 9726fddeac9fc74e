"""Our arrays beside other libraries' objects give what ndarrays give."""

# The cases use these.
# ruff: noqa: F401

from fractions import Fraction

import matplotlib.figure
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import unyt
import xarray as xr
from scipy import signal
from sklearn.metrics.pairwise import chi2_kernel
from sklearn.utils import check_array

import jitarray as xp
from tests.expressions import lines
from tests.helpers import assert_same

CASES = """
    (x * unyt.km + x * unyt.m).to('m'), x * (nd * unyt.km), nd * unyt.km / x,
    m.multiply(x, nd * unyt.s), m.concatenate([nd * unyt.m, nd * unyt.m]),
    m.sqrt(nd * unyt.m ** 2), m.mean(nd * unyt.m), square * np.matrix(np.ones((3, 3))),
    np.matrix(np.eye(3)) * square, m.multiply(square, np.matrix(nd)), x + masked, masked * x,
    m.add(x, masked), m.sum(masked), np.add(x, masked), x == masked, x == range(1, 4),
    x + range(3), x[1] == Fraction(2), x * Fraction(1, 2), x == [1, None, 3],
    square @ scipy.sparse.csr_array(np.eye(3)), scipy.sparse.csr_array(np.eye(3)) @ x,
    series.iloc[x > 1], series[x > 1], series.loc[x > 1], frame[x > 1], frame.iloc[x > 1, 0],
    series.iloc[x - 1], frame.loc[x > 1, 'a'], frame.iloc[:, x[:2] > 1], series.where(x > 1),
    series.index[x > 1], series.isin(x), pd.Series([0, 1, 2]).isin(x),
    pd.Series([1.0, np.nan]).isin(x * np.nan), series.isin(list(x)), x + series, series * x,
    x > series, m.sqrt(series), m.add(series, series[::-1]), frame * x[:2], frame.add(x, axis=0),
    m.mean(pd.Series([1, np.nan])), m.sum(frame, axis=0), m.cumsum(series),
    m.round(series / 3, 1), m.clip(series, 0, 1), m.where(series > 1, 1, 0),
    m.concatenate([series, x]), m.dot(series, x), m.asarray(frame), m.sort(series), pd.Series(x),
    pd.DataFrame(square), pd.DataFrame({'a': x}), pd.Index(x), frame.assign(c=x), pd.unique(x),
    pd.isna(x), pd.cut(x, 2).codes, frame.T @ square, series.reindex(x), pd.to_numeric(x),
    series + x[0], frame.assign(c=x[1] * 1.0) * 1.0, m.exp(labelled).data, m.mean(labelled).data,
    (x + labelled).data, m.where(labelled > 1, x, 0),
"""


def _outcome(code, m):
    names = {"m": m, "x": m.asarray([1, 2, 3]), "square": m.arange(9.0).reshape(3, 3)}
    names |= {"nd": np.array([1.0, 2, 4]), "masked": np.ma.masked_less([0, 1, 2], 1)}
    names |= {"series": pd.Series([2, 0, 5]), "frame": pd.DataFrame({"a": [1, 2, 3], "b": 0.5})}
    return eval(code, globals() | names | {"labelled": xr.DataArray([1.0, 2, 3])})


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize("code", lines(CASES))
def test_agrees_with_an_ndarray_in_its_place(code):
    for ours, theirs in zip(_outcome(code, xp), _outcome(code, np), strict=True):
        if isinstance(ours, xp.Array):
            assert type(theirs) is np.ndarray or isinstance(theirs, np.generic)
            assert_same(ours, theirs)
        else:
            assert (type(ours), repr(ours)) == (type(theirs), repr(theirs))


def test_masks_select_what_pandas_writes():
    series, x = pd.Series([1, 2, 3]), xp.asarray([1, 2, 3])
    series.iloc[x > 2] = 0
    series[x < 2] = 9
    assert series.tolist() == [9, 2, 0]


def test_in_place_operators_ask_the_other_operand():
    x = xp.asarray([1.0, 2])
    with pytest.raises(unyt.exceptions.UnitOperationError):
        x += np.ones(2) * unyt.km
    x += pd.Series([1, 1])
    x += range(2)
    assert_same(xp.asarray(x), [2.0, 4])


def test_a_type_that_opts_out_gets_the_operator():
    class Other:
        __array_ufunc__ = None

        def __radd__(self, other):
            return "mine"

    x = xp.ones(2)
    assert x + Other() == "mine"
    with pytest.raises(TypeError):
        x += Other()


def test_matplotlib_reads_an_array_once():
    axes = matplotlib.figure.Figure().subplots()
    host = np.random.default_rng(0).random((200, 3))
    x = xp.asarray(host)
    assert len(axes.boxplot(x)["boxes"]) == len(axes.violinplot(x)["bodies"]) == 3
    with xp.profile() as profile:
        counts = axes.hist(x[:, 0])[0]
    assert profile.downloads <= 2
    np.testing.assert_array_equal(counts, np.histogram(host[:, 0])[0])


def test_xarray_finds_the_date_of_a_maximum():
    dates = pd.date_range("2020-01-01", periods=3)
    host = np.array([[1.0, 5, 2], [np.nan, 0, 3], [np.nan] * 3])
    ours, theirs = (
        xr.DataArray(data, {"time": dates}, ("x", "time")).idxmax("time")
        for data in (xp.asarray(host), host)
    )
    np.testing.assert_array_equal(ours, theirs)


def test_a_metric_that_wants_a_writable_buffer_gets_one():
    host = np.arange(6.0).reshape(3, 2)
    np.testing.assert_array_equal(chi2_kernel(xp.asarray(host)), chi2_kernel(host))
    assert not check_array(xp.asarray(host)).flags.writeable


@pytest.mark.parametrize("function", [signal.sosfilt, signal.sosfiltfilt])
def test_a_filter_that_wants_writable_sections_gets_them(function):
    sections, data = signal.butter(4, 0.2, output="sos"), np.sin(np.arange(50.0))
    result = function(xp.asarray(sections), xp.asarray(data))
    np.testing.assert_allclose(np.asarray(result), function(sections, data), 1e-12)
