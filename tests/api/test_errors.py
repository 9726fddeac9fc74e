"""Bad input gets NumPy's type of error, with the function's name and the offending values."""

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import assert_same

CASES = [
    ("x + xp.ones(4)", ValueError, r"add: shapes \(2, 3\), \(4,\)"),
    ("x & x", TypeError, "bitwise_and: .*float64"),
    ("n + 300", OverflowError, "add: .*300.*int8"),
    ("n ** -1", ValueError, "pow: .*-1"),
    ("n ** (n - 2)", ValueError, "pow: .*-1"),
    ("n += 0.5", TypeError, "add: .*float64.*int8"),
    ("x[0] += x", ValueError, r"add: .*\(2, 3\)"),
    ("x[0] = xp.ones(2)", ValueError, r"\(2,\).*\(3,\)"),
    ("x[[0, 1]] = xp.ones(2)", ValueError, r"\(2,\).*\(2, 3\)"),
    ("n[0] = 300", OverflowError, "300"),
    ("x[0] = 1j", TypeError, "1j"),
    ("xp.broadcast_to(x, (2, 2, 3))[0] = 0", ValueError, "read-only"),
    ("x @ x", ValueError, r"matmul: shapes \(2, 3\) and \(2, 3\)"),
    ("xp.sum(x, axis=2)", np.exceptions.AxisError, "sum: axis 2"),
    ("xp.sum(x, axis=(0, 0))", ValueError, "sum: repeated"),
    ("xp.max(x[:0])", ValueError, r"max: shape \(0, 3\)"),
    ("xp.reshape(x, (4, -1))", ValueError, r"reshape: .*\(2, 3\).*\(4, -1\)"),
    ("xp.reshape(x.T, (6,), copy=False)", ValueError, "without a copy"),
    ("xp.concat([x, n])", ValueError, r"concat: shapes \(2, 3\) and \(3,\)"),
    ("xp.repeat(n, -n)", ValueError, "repeat: .*-1"),
    ("xp.zeros(-1)", ValueError, "zeros: .*negative"),
    ("xp.zeros((2**40, 2**40))", ValueError, "zeros: .*limit"),
    ("xp.zeros(2**45)", MemoryError, "bytes.*limited to"),
    ("xp.arange(2**45)", MemoryError, "bytes.*limited to"),
    ("xp.evaluate(xp.broadcast_to(n[0], (2**45,)) + 1)", MemoryError, "bytes.*limited to"),
    ("xp.zeros(2, dtype='U3')", TypeError, "zeros: .*U3"),
    ("xp.zeros(2, device='no such device')", ValueError, "zeros: .*no such device.*Found"),
    ("xp.asarray([1], copy=False)", ValueError, "asarray: copy=False"),
    ("xp.asarray(x, dtype=xp.int8, copy=False)", ValueError, "asarray: copy=False"),
    ("bool(x)", ValueError, r"\(2, 3\)"),
    ("float(n)", TypeError, r"\(3,\)"),
]


@pytest.mark.parametrize(("code", "error", "message"), CASES, ids=[case[0] for case in CASES])
def test_an_error_leaves_every_array_as_it_was(code, error, message):
    x, n = xp.ones((2, 3)), xp.ones(3, dtype=xp.int8)
    with pytest.raises(error, match=message):
        exec(code, {"xp": xp, "x": x, "n": n})
    assert_same((x + 0, n), (np.ones((2, 3)), np.ones(3, "int8")))


@pytest.mark.parametrize("code", ["a + b", "a[b]", "a[:] = b", "a @ b", "xp.concat([a, b])"])
def test_two_devices_are_both_named(families, code):
    a, b = (xp.zeros(2, dtype=xp.int64, device=device) for device in families.values())
    with pytest.raises(ValueError, match=r"two devices, Device\(.*\) and Device\("):
        exec(code, {"xp": xp, "a": a, "b": b})


def test_dropping_an_imaginary_part_warns():
    with pytest.warns(np.exceptions.ComplexWarning):
        assert_same(xp.astype(xp.asarray([1 + 2j]), xp.float64), [1.0])


def test_messages_have_the_words_that_libraries_look_for():
    with pytest.raises(ValueError, match="could not be broadcast together"):
        xp.ones(2) + xp.ones(3)
    x = xp.arange(3)
    with pytest.raises(TypeError, match="can't cast float64 to int64"):
        x += 0.5


def test_counts_whose_sum_overflows():
    for counts in ([2**62] * 4 + [3], np.array([2**64 - 1, 2, 0, 0, 0], "uint64")):
        with pytest.raises(ValueError, match="repeats add up to more than"):
            xp.repeat(xp.arange(5), xp.asarray(counts))


def test_a_list_that_contains_itself():
    for start in ([], [1], [xp.ones(1)]):
        start += [start, start]
        for call in (xp.asarray, xp.sum, xp.ones(3).__getitem__, xp.ones(3).__add__):
            with pytest.raises(ValueError):
                call(start)
