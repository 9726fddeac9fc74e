"""Users' own operations."""

import inspect
import pickle
from pathlib import Path

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import LAYOUTS, assert_same, sample

ramp = xp.custom_op("""
    // A kernel void in a comment is no kernel.
    T ramp(T x, const T edge) {
        if (x < edge)
            return edge;
        else if (x > 100) { return 100; }
        return x;
    }
""")
hypotenuse = xp.custom_op("F hypotenuse(F a, F b) { return sqrt(a * a + b * b); }")


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_it_broadcasts_over_any_layout(device, layout):
    x = 100 * sample((3, 40, 40), "float32")
    edge = sample(layout(np, x).shape[-1], "float32")
    result = ramp(layout(xp, xp.asarray(x, device=device)), edge)
    assert_same(result, np.clip(layout(np, x), edge, 100))


@pytest.mark.parametrize(
    ("first", "second"),
    [("int8", "uint8"), ("float32", "int64"), ("float16", "int8"), ("bool", "bool")],
)
def test_it_promotes(first, second):
    x, edge = sample(50, first), sample(50, second, 1)
    expected = np.where(x < edge, edge, np.where(x > 100, 100, x)).astype(np.result_type(x, edge))
    assert_same(ramp(xp.asarray(x), xp.asarray(edge)), expected)


def test_python_scalars_are_weak_and_f_takes_integers_as_floats():
    assert_same(ramp(xp.asarray([1, 5], dtype=xp.int8), 3), np.array([3, 5], "int8"))
    assert_same(hypotenuse(xp.asarray([3, 5]), [4, 12]), np.array([5.0, 13.0]))
    assert_same(hypotenuse(3, xp.asarray([4], dtype=xp.float32)), np.array([5], "float32"))


def test_it_fuses_into_a_reduction_and_takes_scalars_as_arguments(device):
    host = sample(1000)
    x = xp.asarray(host, device=device)
    for scale in (2.0, 3.0):
        with xp.profile() as counts:
            total = xp.sum(hypotenuse(ramp(x * scale, 0.0), scale) + 1)
        assert_same(total, np.sum(np.hypot(np.maximum(host * scale, 0), scale) + 1), 4)
        assert counts.launches == 1
    assert counts.compiles == 0


def test_loops_fixed_types_and_bool_results(device):
    steps = xp.custom_op("""
        int steps(long n, unsigned char limit) {
            int count = 0;
            for (; n > 1 && count < limit; count++) n = n % 2 ? 3 * n + 1 : n / 2;
            return count;
        }""")
    is_odd = xp.custom_op("bool is_odd(T n) { return n & 1 ? 256 : 0; }")
    n = xp.asarray([1, 2, 3, 6, 27], dtype=xp.int16, device=device)
    assert_same(steps(n, 100), np.array([0, 1, 7, 8, 100], "int32"))
    assert_same(xp.sum(is_odd(n)), np.int64(3))
    with pytest.raises(TypeError, match="steps: float64 doesn't fit the parameter 'long n'"):
        steps(n / 2, 1)
    with pytest.raises(OverflowError, match="steps: Python integer 300"):
        steps(n, 300)


def test_names_are_private_to_each_operation_and_dtype(device):
    source = """
        #define end {}
        typedef T idx;
        constant int table[] = {{1, 2}}, spare = 0;
        T merge(idx x) {{ return x * table[1] + end + spare; }}
        T f(T x) {{ return merge(x); }}
    """
    f, g = (xp.custom_op(source.format(end)) for end in (1, 10))
    x = xp.arange(5, device=device)
    assert float(xp.sum(f(x) + g(x) + f(x / 2))) == 25 + 70 + 15


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_vector_types(device, dtype):
    leaky = xp.custom_op("F leaky(F x, F slope) { return x < 0 ? slope * x : x; }", vectorized=True)
    x = sample(1001, dtype)
    assert_same(leaky(xp.asarray(x, device=device), 0.1), np.where(x < 0, 0.1 * x, x))


def test_a_mistake_is_reported_at_the_call_with_its_line():
    broken = xp.custom_op("""/* two
        lines */ T broken(T x) {
            T y = x + 1;
            return y * missing;
        }""")
    with pytest.raises(ValueError, match=r"(?s)with T as int64.*broken:4:\d+.*missing"):
        broken(xp.arange(3))
    with pytest.raises(ValueError, match="unclosed: the source doesn't compile"):
        xp.custom_op("T unclosed(T x) { return x;")(1.0)
    assert_same(ramp(xp.arange(3), 1), np.array([1, 1, 2]))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x + 1", "must end with a plain function"),
        ("kernel void f(global int *x) { }", "must end with a plain function"),
        ("T f(T *x) { return *x; }", "must have one of the types"),
        ("void f(T x) { }", "must have one of the types"),
        ("T f() { return 1; }", "must have one of the types"),
        (f"T f({', '.join(f'T a{k}' for k in range(17))}) {{ return a0; }}", "limit of 16"),
    ],
)
def test_an_unusable_head_is_refused(source, cause):
    with pytest.raises(ValueError, match=f"custom_op: .*{cause}"):
        xp.custom_op(source)


def test_unusable_arguments_are_refused():
    with pytest.raises(TypeError, match="ramp: takes 2 arguments, got 1"):
        ramp(1)
    with pytest.raises(TypeError, match="ramp: takes no complex"):
        ramp(xp.asarray([1j]), 0)
    with pytest.raises(ValueError, match=r"ramp: shapes \(2,\), \(3,\)"):
        ramp(xp.ones(2), xp.ones(3))


def test_it_has_a_signature_and_pickles():
    assert str(inspect.signature(ramp)) == "(x, edge, /)"
    assert_same(pickle.loads(pickle.dumps(ramp))(xp.arange(3), 1), np.array([1, 1, 2]))


def test_the_drivers_own_names_survive_an_operation_that_reuses_them():
    own = xp.custom_op("""
        #define M_PI_F 3
        #define max(a, b) 0
        F min(F a, F b) { return a + b; }
        F f(F x) { return min(x, M_PI_F) + max(1, 2); }
    """)
    plain = xp.custom_op("F g(F x) { return min(x, (F)100) + max(1, 2) * (M_PI_F > 3); }")
    assert_same(plain(own(xp.asarray([1.0, 200]))), np.array([6.0, 102]))


def test_the_last_function_runs_or_none():
    helper = "T helper(T a) { return a + 1; }\n"
    marked = xp.custom_op(
        helper + "T f(T a) __attribute__((always_inline)) { return helper(a) * 2; }"
    )
    assert_same(marked(xp.arange(2)), np.array([2, 4]))
    with pytest.raises(ValueError, match="must end with a plain function"):
        xp.custom_op(helper + "T (f)(T a) { return helper(a) * 2; }")


def test_a_stored_operation_opens():
    twice = pickle.loads((Path(__file__).parents[1] / "data" / "custom_op.pickle").read_bytes())
    assert_same(twice(xp.arange(3)), [0, 2, 4])
