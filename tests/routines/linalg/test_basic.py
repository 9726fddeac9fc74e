import math

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import LAYOUTS, assert_same, compare, sample

from .matrices import FLOATING, exact

ORDERS = [2, 1, 0, -1, 3, 0.5, -0.25, -2.5, math.inf, -math.inf]


@pytest.mark.parametrize(
    ("first", "second", "axis"),
    [((3,), (3,), -1), ((5, 1, 3), (4, 3), -1), ((2, 3, 4), (3, 1), -2), ((3, 4), (3, 2, 4), 0)],
)
def test_cross(device, first, second, axis):
    a, b = sample(first), sample(second, seed=1)
    compare(device, lambda m, a, b: m.linalg.cross(a, b, axis=axis), a, b)


@pytest.mark.parametrize("dtypes", [("int8", "int8"), ("uint8", "int16"), ("complex64", "float64")])
@pytest.mark.parametrize("name", ["cross", "outer"])
def test_products_promote_and_wrap(name, dtypes):
    a, b = (sample(3, dtype, seed) for seed, dtype in enumerate(dtypes))
    compare(None, lambda m, a, b: getattr(m.linalg, name)(a, b[::-1]), a, b, tolerance=2)


@pytest.mark.parametrize("layout", ["contiguous", "reversed", "permuted", "broadcast"])
def test_diagonal_and_trace(device, layout):
    def both(m, x):
        x, offsets = LAYOUTS[layout](m, x), (-100, -4, -1, 0, 2, 5, 6, 100)
        return [f(x, offset=k) for f in (m.linalg.diagonal, m.linalg.trace) for k in offsets]

    compare(device, both, sample((3, 4, 6), "int16"))


def test_trace_takes_a_dtype():
    compare(None, lambda m, x: m.linalg.trace(x, dtype=m.int8), sample((5, 5), "int16"))


def test_results_do_not_alias_the_input():
    x = xp.asarray([[2.0]])
    results = [xp.linalg.norm(x, 1), xp.linalg.trace(x), xp.linalg.vector_norm(x, ord=math.inf)]
    x[0, 0] = 5
    assert [float(xp.sum(result)) for result in results] == [2, 2, 2]


def test_empty_arrays():
    compare(None, lambda m, x: m.linalg.cross(x, x), np.zeros((0, 3)))
    compare(None, lambda m, x: m.linalg.outer(x[:0], x), np.ones(3))
    compare(None, lambda m, x: (m.linalg.diagonal(x), m.linalg.trace(x)), np.zeros((2, 0, 3)))
    for ord, expected in [(2, 0.0), (0, 0.0), (math.inf, 0.0), (-1, math.inf)]:
        assert_same(xp.linalg.vector_norm(xp.zeros((2, 0)), axis=1, ord=ord), [expected] * 2)


@pytest.mark.parametrize("ord", ORDERS)
def test_vector_norm_orders(device, ord):
    x = sample((7, 40))
    x[1, 3], x[2, 4], x[3, 5], x[4], x[5] = 0, np.inf, np.nan, 0, np.inf
    compare(device, lambda m, x: m.linalg.vector_norm(x, axis=1, ord=ord), x, tolerance=16)


@pytest.mark.parametrize("axis", [None, 0, (2, -3), ()])
@pytest.mark.parametrize("keepdims", [False, True])
def test_vector_norm_axes(axis, keepdims):
    def norm(m, x):
        return m.linalg.vector_norm(x, axis=axis, keepdims=keepdims)

    compare(None, norm, sample((3, 4, 5)), tolerance=4)


def test_vector_norm_of_integers_does_not_wrap():
    compare(None, lambda m, x: m.linalg.vector_norm(x, ord=1), np.array([-128, -128], "int8"))


@pytest.mark.parametrize("dtype", FLOATING)
@pytest.mark.parametrize("ord", [2, 3, -2, 5000])
def test_vector_norm_at_the_ends_of_the_range(dtype, ord):
    info = np.finfo(dtype)
    scales = np.array([info.max / 32, 1, info.smallest_normal * 4096])[:, None]
    x = (sample((3, 20), dtype) * scales).astype(dtype)
    sizes = np.abs(exact(x))
    largest = sizes.max(axis=1)
    expected = np.sum((sizes / largest[:, None]) ** ord, axis=1) ** (1 / np.longdouble(ord))
    result = np.asarray(xp.linalg.vector_norm(xp.asarray(x), axis=1, ord=ord))
    assert result.dtype == info.dtype
    assert np.max(np.abs(result / (expected * largest) - 1)) < 8 * info.eps


@pytest.mark.parametrize(
    ("name", "shapes", "options", "message"),
    [
        ("cross", [(2,), (3,)], {}, r"\(2,\) and \(3,\)"),
        ("cross", [(2, 3), (4, 3)], {}, r"\(2, 3\) and \(4, 3\)"),
        ("cross", [(3,), (3, 3)], {"axis": -2}, "axis -2"),
        ("diagonal", [(3,)], {}, r"\(3,\)"),
        ("trace", [()], {}, r"\(\)"),
        ("outer", [(2, 2), (3,)], {}, r"\(2, 2\) and \(3,\)"),
        ("vector_norm", [(3,)], {"ord": "fro"}, "'fro'"),
        ("vector_norm", [(3,)], {"axis": 1}, "axis 1"),
        ("vector_norm", [(0,)], {"ord": -math.inf}, r"\(0,\)"),
    ],
)
def test_errors(name, shapes, options, message):
    with pytest.raises(ValueError, match=f"^{name}: .*{message}"):
        getattr(xp.linalg, name)(*map(xp.ones, shapes), **options)
