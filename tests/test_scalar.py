"""Elements and whole reductions act as NumPy's scalars do, and are still 0-d arrays."""

# The questions use these.
# ruff: noqa: F401

import copy
import math
import numbers
import operator
import pickle
import statistics
from collections.abc import Hashable, Iterable, Sized
from decimal import Decimal
from fractions import Fraction

import array_api_compat
import numpy as np
import pytest

import jitarray as xp

from .helpers import assert_same

VALUES = [np.True_, np.int8(-3), np.uint64(2**63 + 1), np.float16(2.5), np.float32(0.1)]
VALUES += [np.float64(2.675), np.complex128(1 + 2j)]
QUESTIONS = """
    hash(s), repr(s), str(s), f"{s}", f"{s:>8}", bool(s), complex(s), s.item(), {s: 1}[s.item()]
    [isinstance(s, k) for k in (numbers.Number, numbers.Real, numbers.Integral, Hashable)]
    isinstance(s, Iterable), isinstance(s, Sized), hasattr(s, "__len__"), hasattr(s, "__iter__")
    np.iterable(s), np.ndim(s), m.isscalar(s), isinstance(s, m.ndarray)
    len(s)
    list(s)
    1 in s
    s[0]
    operator.index(s)
    [0] * s if abs(s) < 9 else 0
    s * (1, 2) if abs(s) < 9 else 0
    s * "ab" if abs(s) < 9 else 0
    s == None, s != "text", s in [None, "text"]
    s == Fraction(5, 2), s == Decimal("2.5"), Fraction(-3) == s
    s + [1, 2]
    round(s)
    round(s, 2) if s.dtype.kind in "if" else 0
    s.is_integer()
    (math.floor(s), math.ceil(s)) if s.dtype.kind in "if" else 0
    s.as_integer_ratio() if s.dtype.kind == "f" else 0
    s.bit_count(), s.denominator, Fraction(s) == s
    divmod(s, 2), divmod(7, s)
    statistics.fmean([s, s]) if s.dtype.kind != "c" else 0
    pickle.loads(pickle.dumps(s)), copy.copy(s), copy.deepcopy(s), s.copy(), s.T, s.real, s.conj()
    s.astype("complex64"), s.reshape(()), s[()], s[...], s[None], m.asarray(s), m.squeeze(s)
"""


def _answer(question, s, m):
    def plain(value):
        if isinstance(value, tuple | list):
            return type(value)(map(plain, value))
        if isinstance(value, xp.Array | np.ndarray | np.generic):
            is_array = type(value) in (xp.Array, np.ndarray)
            return (
                value.tolist() if value.dtype == bool else (is_array, value.dtype, value.tolist())
            )
        return value

    try:
        return plain(eval(question, globals() | {"s": s, "m": m}))
    except (TypeError, IndexError, AttributeError) as error:
        return type(error)


@pytest.mark.parametrize("question", [line.strip() for line in QUESTIONS.strip().splitlines()])
def test_a_scalar_answers_as_numpys_does(question):
    for value in VALUES:
        assert _answer(question, xp.asarray([value])[0], xp) == _answer(question, value, np), value


def test_in_place_operators_make_a_new_value():
    x, total, history = xp.asarray([1, 2, 3]), 0, []
    for v in x:
        total += v
        history.append(total)
    assert history == [1, 3, 6]
    x[1] *= 1.5
    assert_same(x, [1, 3, 3])
    before = total
    total /= 4
    total += x
    assert before == 6
    assert_same(total, [2.5, 4.5, 4.5])


def test_a_0_d_array_stays_an_array():
    x = same = xp.asarray(1)
    x += 1
    assert same == 2
    with pytest.raises(TypeError, match="unhashable"):
        hash(x)


def test_as_an_index_it_gives_a_view():
    m = xp.asarray([[1, 2], [5, 6], [3, 4]])
    m[xp.argmax(m[:, 0])][0] = 99
    m[xp.asarray(0)][0] = 77
    assert_same(m, [[1, 2], [99, 6], [3, 4]])


def test_no_view_of_it_changes_it():
    s = xp.sum(xp.asarray([1j, 2]))
    for view in (s[...], s[None], s.reshape(1), xp.asarray(s), xp.atleast_2d(s), xp.ravel(s)):
        view += 1
    np.asarray(s)[...] = 0
    assert s == 2 + 1j


def test_it_is_a_0_d_array_to_the_standard():
    s = xp.mean(xp.arange(4))
    assert isinstance(s, xp.Array)
    assert array_api_compat.array_namespace(s) is xp
    assert xp.asarray(s, copy=False) is s
    s[...] = 5
    s[s > 1] = s + 1
    assert s == 6


def test_it_stays_on_the_device_until_it_is_read():
    x = xp.asarray(np.arange(100.0))
    with xp.profile() as profile:
        total = x[3]
        for k in range(10):
            total += x[k] * xp.max(x)
        x[0] = round(total, 1)
    assert profile.downloads == 0
    assert x[0] == 3 + 45 * 99


def test_as_keys():
    x = xp.asarray([1.0, 2, np.nan, 2])
    assert {v: k for k, v in enumerate(x[:2])} == {1: 0, 2: 1}
    nan = x[2]
    assert nan in {nan}
    assert len(set(x)) == 3


@pytest.mark.parametrize("m", [np, xp])
def test_an_integer_element_refuses_a_scalar_that_it_cannot_hold(m):
    x = xp.zeros(2, "int8")
    with pytest.raises(ValueError, match="NaN"):
        x[0] = m.asarray([np.nan])[0]
    with pytest.raises(OverflowError):
        x[:] = m.sum(m.asarray([100, 200]))
    x[1] = m.asarray([-2.9])[0]
    assert_same(x, np.array([0, -2], "int8"))


def test_a_range_of_indices_wraps_a_scalar_as_any_array_of_them_does():
    x, expected = xp.zeros((3, 2), "int8"), np.zeros((3, 2), "int8")
    x[xp.arange(3), -1] = xp.asarray([300])[0]
    expected[np.arange(3), -1] = np.asarray([300])[0]
    assert_same(x, expected)
