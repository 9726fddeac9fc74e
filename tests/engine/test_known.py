"""Elements that the host has read cost no second round trip, and are never out of date."""

import operator
import warnings
from itertools import product

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import INTEGERS, REALS, assert_same, compare, sample
from tests.kernels.test_elementwise import edge_values

DTYPES = ["bool", *INTEGERS, *REALS]
_COMPARISONS = "equal not_equal less less_equal greater greater_equal"
_ARITHMETIC = f"{_COMPARISONS} add subtract multiply negative abs"
_BITWISE = "bitwise_and bitwise_or bitwise_xor bitwise_invert"
_OF_INTEGERS = f"{_ARITHMETIC} {_BITWISE} left_shift right_shift floor_divide mod maximum minimum"
ON_THE_HOST = {
    "b": f"{_COMPARISONS} {_BITWISE} logical_and logical_or logical_xor logical_not",
    "i": _OF_INTEGERS,
    "u": _OF_INTEGERS,
    "f": f"{_ARITHMETIC} divide",
}


def test_a_loop_that_branches_on_elements_waits_a_few_times():
    def bubble(m, x):
        for stop in range(len(x) - 1, 0, -1):
            for k in range(stop):
                if x[k] + 1 > x[k + 1] + 1:
                    x[k], x[k + 1] = x[k + 1], x[k]
        return x

    with xp.profile() as counts:
        compare(None, bubble, sample(60))
    assert counts.downloads < 10


WRITES = {
    "constant": "x[2] = 7",
    "computed": "x[2] = m.sqrt(x[3] * 4.0)",
    "cast": "x[2] = m.asarray(7.9)",
    "slice": "x[1:] = 7",
    "overlap": "x[1:] = x[:-1]",
    "whole": "x += 1",
    "mask": "x[x > 1] = 7",
    "indices": "x[[2, 4]] = 7",
    "at": "m.add.at(x, [2, 2], 1)",
    "bytes": "x.view('int8')[8] = 7",
    "sort": "x[::-1].sort()",
    "out": "m.cumsum(x, out=x)",
}


@pytest.mark.parametrize("size", [9, 70_000])
@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_every_write_is_seen(write, size):
    def elements(m):
        x = m.asarray(np.arange(size, dtype="int32"))
        before = [x[k] for k in range(9) if int(x[k]) >= 0]
        exec(write, {"m": m, "x": x})
        return [int(each) for each in (*before, *x[:9], x[2] + 1)]

    assert elements(xp) == elements(np)


def test_shared_memory_is_read_each_time(host_sharing_device):
    host = np.zeros(4)
    x = xp.asarray(host, copy=False)
    for value in range(5):
        host[1] = value
        assert float(x[1]) == value


def as_bits(x):
    host = np.asarray(x)
    return np.where(host != host, np.ones_like(host), host).tobytes(), (host != host).tobytes()


@pytest.mark.parametrize("dtype", DTYPES)
def test_the_host_gives_the_bits_of_a_kernel(dtype):
    values = np.append(edge_values(dtype), sample(3, dtype))
    a, b = (np.array(each) for each in zip(*product(values, values)))
    calls = [getattr(xp, name) for name in ON_THE_HOST[np.dtype(dtype).kind].split()]
    calls += [operator.methodcaller("astype", target) for target in DTYPES]
    for call in calls:
        operands = (a, b) if getattr(call, "nin", 1) == 2 else (values,)
        with warnings.catch_warnings(action="error"), xp.profile() as counts:
            singly = [np.asarray(call(*map(xp.asarray, each))) for each in zip(*operands)]
        assert as_bits(singly) == as_bits(call(*map(xp.asarray, operands))), call
        is_float_to_integer = dtype in REALS and singly[0].dtype.kind in "iu"
        assert is_float_to_integer or counts.downloads < len(singly), call


@pytest.mark.parametrize("size", [9, 70_000])
@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_indices_are_checked_again_after_every_write(write, size):
    def gathered(m):
        x, table = m.asarray(np.arange(size, dtype="int32") % 4), m.arange(4) * 10
        found = [table[x].tolist() for _ in range(2)]
        exec(write, {"m": m, "x": x})
        try:
            return [*found, table[x].tolist()]
        except IndexError:
            return found

    assert gathered(xp) == gathered(np)


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_a_spread_takes_no_mean_from_before_a_write(write):
    x = xp.asarray(np.arange(70_000.0) ** 2)
    mean = xp.mean(x)
    exec(write, {"m": xp, "x": x})
    mean[...] = np.nan
    assert float(xp.std(x)) == float(xp.std(xp.asarray(np.asarray(x))))


@pytest.mark.parametrize("axis", [None, 0, 1])
def test_a_spread_takes_the_mean_that_came_before_it(device, axis):
    x = xp.asarray(sample((300, 400)) + 1e6, device=device)
    with xp.profile() as alone:
        expected = np.asarray(xp.std(x, axis))
    xp.mean(x[1:], axis), xp.mean(x, axis)[...].fill(np.nan)
    with xp.profile() as after:
        assert_same(xp.std(x, axis), expected)
    assert sum(e.nbytes for e in after.events) < 0.6 * sum(e.nbytes for e in alone.events)
    xp.mean(x[::-1], axis)
    assert_same(xp.std(x, axis), expected)


def test_the_same_indices_are_checked_once(device):
    def smooth(m, places, x):
        for _ in range(20):
            x = x[places] + 1
            m.sum(x)
        return x

    with xp.profile() as counts:
        compare(device, smooth, np.arange(200_000) * 7 % 200_000, sample(200_000))
    assert counts.downloads == 2


def test_a_few_indices_are_checked_without_a_launch_each():
    def rows(m, places, x):
        return m.stack([m.sum(x[places[k : k + 3]]) for k in range(200)])

    places = np.arange(203) * 7 % 50
    with xp.profile() as counts:
        compare(None, rows, places, sample(50, "int64"))
    assert counts.downloads < 5
    with pytest.raises(IndexError, match="index 49"):
        xp.zeros(49)[xp.asarray(places)[5:9]]
