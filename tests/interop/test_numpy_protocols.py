"""NumPy's functions and ufuncs, called on our arrays."""

import warnings
from collections import deque

import numpy as np
import pandas as pd
import pytest
import scipy.special

import jitarray as xp
from jitarray._api import fallback
from jitarray._interop import numpy_protocols
from jitarray._routines import reduce
from tests.expressions import INPUTS, check, lines, outcome
from tests.helpers import assert_same, twin

ON_DEVICE = """
    np.exp(x), nd + x, np.float64(2) * x, np.logical_and(x, k), np.fmax(gaps, x), np.degrees(x)
    np.add(k, 1, dtype="float32"), np.divmod(k, 3), np.matmul(square, x), np.vecdot(x, y, axis=0)
    np.add(x, v, out=y) is y, np.add(v, 1, x) is x, np.add(k, 0.5, k, casting="unsafe", where=mask)
    np.add.reduce(x), np.maximum.reduce(x, 0, initial=0), np.logical_or.reduce(mask, axis=None)
    np.tensordot(x, y, np.ones((2, 1), int))
    np.ravel(v[::2])[0] = 1; np.nanmin(gaps, 0, initial=np.nan, where=mask)
    np.add.accumulate(x), np.add.outer(v, x), np.add.reduce(x, out=v) is v
    np.sum(a=x, axis=0, dtype=None, out=None), np.nanmean(gaps, 0), np.std(x, 0, ddof=1)
    np.ptp(x, 0)
    np.amax(x, (0,)), np.nansum(gaps, 0, float), np.quantile(x, q=0.3), np.mean(x, 0, None, v) is v
    np.concatenate([x, nd]), np.concatenate((x, y), None), np.stack([x, k], 1), np.append(v, 1.0)
    np.vstack([x, v]), np.hstack([v, v]), np.hstack([x, y]), np.dstack([v, v])
    np.column_stack([v, v])
    np.atleast_1d(v[0]), np.atleast_2d(v, x), np.atleast_3d(x), np.expand_dims(x, 1)
    np.rollaxis(cube, 2)
    np.split(x, 2), np.array_split(v, 4), np.hsplit(x, [1]), np.vsplit(x, 2), np.dsplit(cube, 2)
    np.split(x, 2)[1][0] = 9; np.transpose(y)[0] = 9; np.real(z)[0] = 9; np.flipud(k)[0] = 9; None
    np.flip(x), np.fliplr(x), np.roll(v, 2), np.tile(v, 2), np.broadcast_to(v, (2, 6), subok=True)
    np.diag(v, -1), np.diag(x, 1), np.tril(x, 1), np.triu(v), np.linalg.diagonal(cube), np.trace(x)
    np.where(mask, x, 0), np.clip(x, None, 0), np.around(z, 1), np.angle(z), np.isreal(z)
    np.diff(x)
    np.sort(x, None), np.argsort(x, kind="stable"), np.searchsorted(nd[0, :1], v)
    np.partition(x, 2)[:, 2], np.partition(x, [0, -1], None)[::23]
    np.argpartition(v, -2)[-2], np.argpartition(x, 1, axis=0)[1]
    np.isin(k, [1, 3])
    np.pad(x, 1, mode="edge"), np.lib.stride_tricks.sliding_window_view(x, 2, axis=1)
    np.zeros_like(x, shape=(0, 2)), np.ones_like(k, float, "C"), np.full_like(k, 2.5), np.copy(x)
    np.empty_like(x, shape=0, dtype=int, order="C"), np.full_like(x, fill_value=1, shape=2)
    np.asarray(nd, like=x), np.array([1, 2], like=x), np.ones(2, int, like=x)
    np.full(2, 1.5, like=x)
    np.arange(1, 7, 2, like=x), np.arange(0, 2, 1, "int8", like=x), np.eye(2, k=1, like=x)
    np.identity(2, like=x)
    np.asarray(x, like=x) is x
    np.shape(x), np.ndim(x), np.size(x, 1), np.result_type(single, 1.0, k), np.can_cast(k, "int8")
    np.iscomplexobj(z), np.isrealobj(z), np.common_type(single), np.shares_memory(x, nd)
    np.shares_memory(x[0], x.T), np.shares_memory(v[::2], v[1::2]), np.may_share_memory(x, y)
    np.dot(cube, x), np.inner(x, y), np.vdot(z, z), np.outer(x, v), np.tensordot(x, y, (1, 1))
    np.einsum("ij,kj", x, y, optimize=True), np.cross(x[:3], y[:3], axis=0)
    np.dot(x, v, out=y[0, :4])
    np.linalg.norm(cube), np.linalg.norm(x, 1), np.linalg.norm(x, 1, 0)
    np.linalg.norm(cube, 1, (2, 0), True)
    np.fft.fft(z, 4, 0), np.fft.rfft2(x), np.fft.fftshift(v)
    np.copyto(x, v); np.copyto(y, 2, where=mask); np.fill_diagonal(square, 7)
    np.nan_to_num(gaps / 0, posinf=5, neginf=-5), np.nan_to_num(gaps, False, 3) is gaps
"""


@pytest.mark.parametrize("code", lines(ON_DEVICE))
def test_stays_on_the_device(code):
    check(code)


# These read a count, or whether an index is out of bounds or a matrix is singular.
READ_FLAGS = """
    np.where(mask), np.argwhere(mask), np.flatnonzero(mask), np.compress(mask[0], x, 1)
    np.take(x, [0, 5]), np.take_along_axis(x, i[:, None], 1), np.average(x, 1, weights=abs(v))
    np.unique(k), np.unique(gaps, True, True, True), np.unique(gaps, equal_nan=False)
    np.power(k, k - 3, out=np.zeros_like(k), where=k > 3)
    np.bincount(i), np.bincount(i, v[:4], 6), np.put_along_axis(x, i[:, None], 9, 1)
    np.add.at(x, i, v), np.add.at(y, (i, [0, 1, 0, 1]), 2.0), np.array_equal(gaps, gaps, True)
    np.linalg.pinv(x), np.linalg.pinv(x, 0.5), np.sort(np.linalg.eigvals(square + square.T).real)
    np.linalg.solve(square, x), np.linalg.slogdet(square), np.linalg.qr(x, "r")
    np.linalg.eigvalsh(square, "U"), np.linalg.svd(x, compute_uv=False)
    np.linalg.matrix_rank(x, 1.5)
"""


@pytest.mark.parametrize("code", lines(READ_FLAGS))
def test_reads_only_single_values(code, monkeypatch):
    monkeypatch.delattr(numpy_protocols, "on_host")
    check(code, downloads=outcome(code)[2].downloads)


def _agree_on_host(result, expected):
    np.testing.assert_equal(result, expected)
    assert type(result) is type(expected)


@pytest.mark.parametrize(
    ("code", "downloads"),
    [
        ("np.where(mask, 'a', 'b')", 1),
        ("np.zeros_like(x, dtype=object)", 1),
        ("np.add(x, np.ma.masked_less(nd, 0))", 1),
        ("np.block([[x, y], [y, nd.astype(object)]])", 2),
        ("np.var(k, dtype=int)", 1),
        ("np.copyto(x, nd.astype(object), 'unsafe', mask)", 2),
        ("np.add(x, nd.astype(object), out=y, casting='unsafe') is y", 2),
        ("np.add.at(v, i, np.ones(4, object))", 2),
    ],
)
def test_what_we_lack_runs_on_host_copies_and_writes_through(code, downloads):
    check(code, downloads, agree=_agree_on_host)


@pytest.mark.parametrize(
    ("error", "code"),
    [
        (ValueError, "np.atleast_3d(x, np.array('a'))[0][0] = 1; None"),
        (ValueError, "np.broadcast_arrays(x, nd)[1][0] = 1; None"),
        (ValueError, "np.put(np.broadcast_to(v, (2, 6)), 0, 1)"),
        (ValueError, "np.maximum.at(np.broadcast_to(v, (2, 6)), 0, 9)"),
        (ValueError, "np.add(x, y, out=v)"),
        (ValueError, "np.sum(x, 1, out=v)"),
        (TypeError, "np.add(x, y, out=k)"),
        (TypeError, "np.copyto(k, x)"),
        (TypeError, "np.random.default_rng(0).permuted(x, out=x)"),
        (OverflowError, "np.add(k, 300, out=k, dtype='uint8', casting='unsafe')"),
        (IndexError, "np.add.at(x, k, 1)"),
    ],
)
def test_a_write_that_cannot_arrive_raises(error, code):
    with pytest.raises(error):
        outcome(code)


def test_an_ndarray_can_be_written_to():
    check("nd += x; np.sum(x, 0, out=nd[0]); np.copyto(nd[1], v)", downloads=3)


@pytest.mark.parametrize("error", [TypeError, OverflowError])
def test_a_fault_of_ours_is_not_hidden_by_the_host(monkeypatch, error):
    def broken(*args):
        raise error("a fault")

    monkeypatch.setattr(reduce, "fold", broken)
    for call in (np.sum, np.add.reduce):
        with pytest.raises(error, match="a fault"):
            call(xp.ones(3))


def test_a_large_fallback_warns_once_for_each_function(monkeypatch):
    monkeypatch.setattr(fallback, "_warned", set())
    large, small = xp.zeros(125_001), xp.zeros(125_000)
    with warnings.catch_warnings(record=True, action="always") as caught:
        for x in (small, large, large):
            np.zeros_like(x, "U1"), np.ones_like(x, "U1")
    assert [str(each.message).split()[0] for each in caught] == ["zeros_like", "ones_like"]
    assert {(each.category, each.filename) for each in caught} == {
        (xp.HostFallbackWarning, __file__)
    }


def test_the_warning_can_be_an_error_every_time(monkeypatch):
    monkeypatch.setattr(fallback, "_warned", set())
    x = xp.zeros(10**6)
    with warnings.catch_warnings(action="error"), xp.profile() as profile:
        for _ in range(2):
            with pytest.raises(xp.HostFallbackWarning, match=r"8\.0 MB.*dtype <U1"):
                np.zeros_like(x, "U1")
    assert profile.downloads == 0


def test_our_own_spelling_refuses_what_is_left_out():
    for call in (lambda: xp.zeros(2, "M8[s]"), lambda: xp.ones(2).astype(str)):
        with pytest.raises(TypeError, match="Keep strings, dates"):
            call()
    with pytest.raises(AttributeError, match=r"leaves out long double\. Use numpy\.longdouble"):
        xp.longdouble  # noqa: B018


def test_an_option_that_ours_lacks_goes_to_numpy(monkeypatch):
    monkeypatch.setitem(numpy_protocols.FUNCTIONS, np.sum, lambda a: None)
    assert np.sum(xp.ones(3), initial=1) == 4


def test_what_numpy_passes_for_a_missing_option_is_no_option():
    assert np.sum(xp.ones((2, 2)), 0, None, None, np._NoValue, where=np._NoValue).shape == (2,)


def test_refusals_that_dask_counts_on():
    with pytest.raises(ValueError, match="out of bounds"):
        np.partition(xp.ones(3), 3)
    with pytest.raises(TypeError, match="structured"):
        np.empty_like(xp.ones(3), dtype=[("a", int)])


def test_numpy_shuffles_a_vector_in_place_and_warns_that_it_may_not():
    with pytest.warns(UserWarning, match="shuffling"):
        check("np.random.default_rng(0).shuffle(v)")


def test_host_operands_and_like_follow_the_device():
    device = twin()
    code = "np.dot(nd, v), np.searchsorted(nd[0], v), np.ones(2, like=x), np.tri(2, like=x), nd + x"
    assert {result.device for result in outcome(code, device)[0]} == {device}


def test_arrays_in_other_containers():
    rows = deque([xp.asarray([1, 2]), xp.asarray([3, 4])])
    np.testing.assert_array_equal(np.concatenate(rows, dtype=object), [1, 2, 3, 4])


def test_memory_shared_with_an_ndarray(host_sharing_device):
    host = np.zeros(4)
    x = xp.asarray(host, copy=False)
    assert np.shares_memory(x[1:], host[:2])
    assert not np.shares_memory(x[2:], host[:2])


def test_scipy_ufuncs():
    x = xp.asarray(INPUTS["v"])
    with xp.profile() as profile:
        result = scipy.special._ufuncs.expit(x)
    assert profile.downloads == 0
    assert_same(result, scipy.special.expit(INPUTS["v"]), tolerance=8)
    np.testing.assert_array_equal(scipy.special.dawsn(x), scipy.special.dawsn(INPUTS["v"]))


def test_other_array_types_get_their_turn():
    class Other:
        def __array_ufunc__(self, *args, **options):
            return "ufunc"

        def __array_function__(self, *args):
            return "function"

    x = xp.ones(2)
    assert (np.add(x, Other()), np.concatenate([x, Other()])) == ("ufunc", "function")
    pd.testing.assert_series_equal(np.add(x, pd.Series([1.0, 2])), pd.Series([2.0, 3]))


def test_cases_that_only_numpy_itself_gets_right():
    def run(x):
        np.add.at(x, [0, 0], np.int64(-1))
        flat = np.ravel(np.broadcast_to(x, (2, 4)), "K")
        return x, flat, np.less(x, 300, dtype=bool), np.var(x[1:], dtype=int)

    values = np.array([1, 2, 4, 9], "uint8")
    for found, expected in zip(run(xp.asarray(values)), run(values), strict=True):
        np.testing.assert_array_equal(np.asarray(found), expected)
