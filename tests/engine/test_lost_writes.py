"""A write arrives, or raises."""

import operator
import random
import sys
import threading
import warnings

import numpy as np
import pytest
import scipy.ndimage
import xarray as xr

import jitarray as xp
from tests.expressions import check
from tests.helpers import assert_same


def _iterate(x):
    for v in np.nditer(x, op_flags=["readwrite"]):
        v[...] = 0


@pytest.mark.parametrize(
    "write",
    [
        lambda x: np.asarray(x).fill(0),
        lambda x: np.asarray(x.T, float).fill(0),
        lambda x: np.asarray(x).setflags(write=True),
        lambda x: xr.DataArray(x).values.fill(0),
        lambda x: np.lib.stride_tricks.as_strided(x).fill(0),
        lambda x: scipy.ndimage.gaussian_filter(np.eye(2), 1, output=np.asarray(x)),
        lambda x: np.asarray(x.flat).fill(0),
        _iterate,
    ],
)
def test_the_implicit_host_copy_is_read_only(write):
    with pytest.raises(ValueError, match=r"read-only|WRITEABLE"):
        write(xp.ones((2, 2)))


def test_a_filter_cannot_fill_a_copy_of_its_output():
    for function in (scipy.ndimage.gaussian_filter, scipy.ndimage.zoom):
        with pytest.raises(ValueError, match="assign the result"):
            function(xp.eye(2), 1, output=xp.ones((2, 2)))


def test_copies_that_numpy_makes_too_are_writable():
    x = xp.ones(2)
    for copy in (np.array(x), np.asarray(x, int), np.asarray(x, copy=True), x.to_numpy()):
        copy[0] = 5
    assert_same(x, [1.0, 1])


@pytest.mark.parametrize(
    "code",
    [
        "m.imag(z)[...] = 0; m.real(x)[0] = 1; None",
        "r = z * 2; m.real(r)[0] = 1; r",
        "r = m.sort(x, axis=0); r.ravel()[0] = 9; r",
        "r = x.T * 2; r.T.ravel()[0] = 9; r.ravel()[1] = 9; r",
        "r = m.sum(cube.T, axis=1); r.T.ravel()[0] = 9; r",
        "r = m.quantile(cube, [0.2, 0.7], axis=0); r.ravel()[0] = 9; r",
    ],
)
def test_a_result_is_a_view_where_numpys_is(code):
    check(code)


@pytest.mark.parametrize("name", ["qr", "eigh", "svd", "eig"])
def test_factors_are_contiguous(name):
    for factor in getattr(xp.linalg, name)(xp.asarray(np.arange(9.0).reshape(3, 3) ** 2)):
        factor.ravel()[0] = 9
        assert factor[(0,) * factor.ndim] == 9


@pytest.mark.parametrize("name", ["mean", "var", "std"])
def test_an_ndarrays_mean_cannot_leave_its_sums_in_out(name):
    host, x = np.arange(12.0).reshape(6, 2), xp.zeros(6)
    with pytest.raises(TypeError, match=r"numpy\.mean\(a, out=x\)"):
        getattr(host, name)(axis=1, out=x)
    assert_same(x, np.zeros(6))
    assert_same(getattr(np, name)(host, axis=1, out=x), getattr(host, name)(axis=1))
    assert_same(host.sum(axis=1, out=x), host.sum(axis=1))


@pytest.mark.parametrize("generator", [np.random.default_rng(0), np.random.RandomState(0)])
def test_numpys_shuffle_cannot_lose_a_row(generator):
    x = xp.arange(20).reshape(10, 2)
    with warnings.catch_warnings(action="ignore"), pytest.raises(TypeError, match="shuffle"):
        generator.shuffle(x)
    assert_same(x, np.arange(20).reshape(10, 2))


def test_rows_assigned_in_python_act_as_in_numpy():
    def program(x):
        x[0], x[1] = x[1], x[0]
        x[2] += x[3]
        operator.setitem(x, 4, x[5])
        random.Random(0).shuffle(x)
        return x

    assert_same(program(xp.arange(20).reshape(10, 2)), program(np.arange(20).reshape(10, 2)))


_REST = np.arange(1000) >= 500
_PLACES = np.flatnonzero(_REST)


@pytest.mark.parametrize("shared", [False, True])
@pytest.mark.parametrize(
    "write",
    [
        lambda x: x.__setitem__(_REST, 2),
        lambda x: np.copyto(x, 2, where=_REST),
        lambda x: np.add(x, 1, out=x, where=_REST),
        lambda x: np.put(x, _PLACES, 2),
        lambda x: np.putmask(x, _REST, 2),
        lambda x: np.add.at(x, _PLACES, 1),
        lambda x: np.maximum.at(x, _PLACES, 1),
        lambda x: np.nan_to_num(x, copy=False),
        lambda x: np.add(x, np.ones(1000, object), out=x, where=_REST, casting="unsafe"),
    ],
)
def test_threads_that_write_different_elements_lose_nothing(host_sharing_device, write, shared):
    host, done = np.zeros(1000), threading.Event()
    x = xp.asarray(host, copy=False if shared else None)
    write(x)

    def keep_writing():
        while not done.is_set():
            write(x)

    interval, thread = sys.getswitchinterval(), threading.Thread(target=keep_writing)
    sys.setswitchinterval(1e-5)
    thread.start()
    try:
        for k in range(500):
            (host if shared and k % 50 else x)[k] = 7
    finally:
        done.set()
        thread.join()
        sys.setswitchinterval(interval)
    assert_same(x[:500], np.full(500, 7.0))
