import operator

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import COMPLEX, DTYPES, INTEGERS, REALS, assert_same, compare, sample

EXACT_UNARY = """
    abs bitwise_invert ceil conj floor imag isfinite isinf isnan logical_not negative positive
    real round sign signbit sqrt square trunc reciprocal
""".split()
EXACT_BINARY = """
    add subtract multiply divide floor_divide remainder maximum minimum copysign nextafter
    bitwise_and bitwise_or bitwise_xor bitwise_left_shift bitwise_right_shift equal not_equal
    less less_equal greater greater_equal logical_and logical_or logical_xor
""".split()
FUNCTIONS = """
    acos acosh asin asinh atan atanh cos cosh exp expm1 log log1p log2 log10 sin sinh tan tanh
""".split()


def edge_values(dtype):
    dtype = np.dtype(dtype)
    if dtype.kind == "b":
        return np.array([False, True])
    if dtype.kind in "iu":
        info = np.iinfo(dtype)
        small = np.array([0, 1, 2, 7, info.bits - 1, info.bits, -1, -2, -7]).astype(dtype)
        return np.append(small, np.array([info.min, info.max], dtype))
    info = np.finfo(dtype)
    sizes = [
        0,
        0.5,
        1,
        1.5,
        2.5,
        7,
        info.smallest_subnormal,
        info.smallest_normal,
        info.max,
        np.inf,
    ]
    return np.array([*sizes, *np.negative(sizes), np.nan], dtype)


def pairs(dtype):
    """Every pair of edge values, then random ones."""
    grids = np.meshgrid(edge_values(dtype), edge_values(dtype))
    return [np.append(grid, sample(300, dtype, seed)) for seed, grid in enumerate(grids)]


def numpy_result(name, *inputs):
    """NumPy's result, or None if NumPy refuses the dtype or answers in float16."""
    try:
        with np.errstate(all="ignore"):
            result = getattr(np, name)(*inputs)
    except TypeError:
        return None
    return None if result.dtype == np.float16 else result


def ulp_error(result, exact):
    """The largest error in units of the last place. Values that aren't finite must match."""
    result = np.asarray(result)
    with np.errstate(all="ignore"):
        rounded = exact.astype(result.dtype)
        finite = np.isfinite(rounded)
        np.testing.assert_array_equal(result[~finite], rounded[~finite])
        return np.max(np.abs(result - exact)[finite] / np.spacing(np.abs(rounded))[finite])


@pytest.mark.parametrize("dtype", ["bool", *INTEGERS, *REALS])
def test_exact_operations_match_numpy(device, dtype):
    a, b = pairs(dtype)
    for name in EXACT_UNARY + EXACT_BINARY:
        inputs = (a, b) if name in EXACT_BINARY else (a,)
        if name == "floor_divide":
            inputs = [x[np.isfinite(a) & np.isfinite(b)] for x in inputs]
        if name == "reciprocal" and a.dtype.kind != "f":
            inputs = [a[a != 0]]
        expected = numpy_result(name, *inputs)
        if expected is not None:
            result = getattr(xp, name)(*(xp.asarray(x, device=device) for x in inputs))
            np.testing.assert_array_equal(np.asarray(result), expected, name, strict=True)


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("name", FUNCTIONS)
def test_real_functions_stay_within_4_ulp(device, name, dtype):
    generator = np.random.default_rng(0)
    scales = 10.0 ** generator.uniform(-12, 12, 20_000)
    near_one = 1 + sample(2000) * 1e-3
    mixed = [sample(20_000), 30 * sample(20_000), sample(20_000) * scales, near_one, -near_one]
    x = np.concatenate([edge_values(dtype), *mixed, np.arange(1, 3000) * (np.pi / 2)]).astype(dtype)
    # Tiny, huge and special values share vectors.
    x = generator.permutation(x)
    result = getattr(xp, name)(xp.asarray(x, device=device))
    exact = numpy_result(name, x.astype(np.longdouble))
    assert ulp_error(result, exact) <= 4
    np.testing.assert_array_equal(
        np.signbit(np.asarray(result))[exact == 0], np.signbit(exact[exact == 0])
    )


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize(("name", "bound"), [("atan2", 4), ("hypot", 4), ("pow", 16)])
def test_real_functions_of_two_stay_within_their_bound(device, name, bound, dtype):
    a, b = pairs(dtype)
    result = getattr(xp, name)(xp.asarray(a, device=device), xp.asarray(b, device=device))
    assert (
        ulp_error(result, numpy_result(name, a.astype(np.longdouble), b.astype(np.longdouble)))
        <= bound
    )


@pytest.mark.parametrize("dtype", REALS)
def test_logaddexp(device, dtype):
    compare(
        device,
        lambda m, a, b: m.logaddexp(a, b),
        sample(99, dtype),
        sample(99, dtype, 1),
        tolerance=4,
    )
    ends = np.array([np.inf, -np.inf, np.nan], dtype)
    compare(device, lambda m, a: m.logaddexp(a[:, None], a), ends)


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("name", [*FUNCTIONS, "sqrt", "abs", "sign", "reciprocal", "square"])
def test_complex_functions(device, name, dtype):
    z = np.concatenate([sample(200, dtype) * scale for scale in (1e-6, 1, 15)])
    result = np.asarray(getattr(xp, name)(xp.asarray(z, device=device)))
    exact = getattr(np, name)(z.astype(np.clongdouble))
    # NumPy's own log1p rounds 1 + z first.
    floor = 1e-18 if name == "log1p" else 0
    assert np.all(np.abs(result - exact) <= 8 * np.finfo(dtype).eps * np.abs(exact) + 1000 * floor)


@pytest.mark.parametrize("dtype", COMPLEX)
def test_complex_arithmetic_and_order(device, dtype):
    a, b = sample(99, dtype), sample(99, dtype, 1)
    for op in (operator.add, operator.sub, operator.mul, operator.truediv, operator.pow):
        compare(device, lambda m, a, b, op=op: op(a, b), a, b, tolerance=16)
    compare(device, lambda m, a, b: (a == b, a < b, m.maximum(a, b), m.conj(a), m.imag(a)), a, b)


inf, nan = float("inf"), float("nan")


@pytest.mark.parametrize(
    ("name", "z", "expected"),
    [
        ("sqrt", complex(-4, -0.0), complex(0, -2)),
        ("sqrt", complex(nan, inf), complex(inf, inf)),
        ("exp", complex(-inf, nan), complex(0, 0)),
        ("expm1", complex(-inf, inf), complex(-1, 0)),
        ("log", complex(-0.0, 0), complex(-inf, np.pi)),
        ("tanh", complex(inf, 1), complex(1, 0)),
        ("acos", complex(0, nan), complex(np.pi / 2, nan)),
        ("atanh", complex(1, 0), complex(inf, 0)),
    ],
)
def test_complex_special_cases(name, z, expected):
    result = complex(getattr(xp, name)(xp.asarray([z]))[0])
    np.testing.assert_array_equal([result.real, result.imag], [expected.real, expected.imag])


def test_floor_divide_with_infinities_follows_the_standard():
    result = xp.asarray([inf, -inf, 1.0, -1.0]) // xp.asarray([2.0, 2.0, -inf, inf])
    assert_same(result, [inf, -inf, -0.0, -0.0])


@pytest.mark.parametrize("dtype", REALS)
@pytest.mark.parametrize("exponent", [2, 3, 4, 0.5, -1])
def test_fixed_powers_give_the_general_kernels_bits(dtype, exponent):
    x = xp.asarray(pairs(dtype)[0])
    general = x ** xp.asarray(np.full(x.shape, exponent, dtype))
    assert np.asarray(general).tobytes() == np.asarray(x**exponent).tobytes()
    assert "pow(" not in xp.explain(x**exponent)


@pytest.mark.parametrize("dtype", ["complex64", "complex128"])
def test_a_complex_square_is_numpys_however_its_exponent_is_given(dtype):
    parts = [0.0, -0.0, 1.5, -2.0, 3e18]
    host = np.array([complex(a, b) for a in parts for b in parts[:4]], dtype)
    z = xp.asarray(host)
    assert "c_pow" not in xp.explain(z**2)
    squares = np.asarray(z**2)
    assert squares.tobytes() == np.asarray(z ** xp.asarray(np.full(z.shape, 2, dtype))).tobytes()
    np.testing.assert_array_equal(squares, host**2)


@pytest.mark.parametrize("dtype", ["int8", "uint16", "int64"])
def test_integer_powers_wrap_exactly(device, dtype):
    compare(device, lambda m, a, b: a**b, sample(99, dtype), (np.arange(99) % 70).astype(dtype))


@pytest.mark.parametrize("source", DTYPES)
def test_casts(device, source):
    x = sample(70, source)
    x = (x * 1000).astype(source) if x.dtype.kind in "fc" else x
    for target in DTYPES:
        if x.dtype.kind != "c" or np.dtype(target).kind in "bc":
            truncated = x.dtype.kind == "f" and target in INTEGERS
            expected = (x.astype("int64") if truncated else x).astype(target)
            assert_same(xp.astype(xp.asarray(x, device=device), target), expected)


@pytest.mark.parametrize("first", DTYPES)
def test_promotion_is_numpys(first):
    a = np.ones(2, first)
    for b in [
        *(np.ones(2, dtype) for dtype in DTYPES),
        True,
        2,
        2.5,
        2j,
        np.float32(2),
        np.int16(2),
    ]:
        ours = xp.asarray(b) if isinstance(b, np.ndarray) else b
        for op in (operator.mul, operator.truediv, operator.eq):
            assert op(xp.asarray(a), ours).dtype == op(a, b).dtype
            assert op(ours, xp.asarray(a)).dtype == op(b, a).dtype


def test_scalars_keep_every_bit():
    assert int(xp.zeros((), dtype=xp.int64) + (2**63 - 1)) == 2**63 - 1
    assert int(xp.zeros((), dtype=xp.uint64) + (2**64 - 1)) == 2**64 - 1
    assert float(xp.ones(()) * 0.1) == 0.1
    assert float(1 / (xp.ones(()) * -0.0)) == -inf


def test_integer_comparisons_are_exact(device):
    signed, unsigned = (
        np.array([-1, 2**63 - 1, 2**62 + 1]),
        np.array([2**64 - 1, 2**63, 2**62], "uint64"),
    )
    for op in (operator.lt, operator.ge, operator.eq):
        compare(device, lambda m, a, b, op=op: (op(a, b), op(b, a)), signed, unsigned)
        compare(device, lambda m, a, op=op: (op(a, 1000), op(-1000, a)), sample(9, "int8"))


def test_clip_keeps_nan_and_promotes(device):
    x = np.array([-3, nan, 0.2, 9], "float32")
    compare(
        device, lambda m, x: (m.clip(x, 0, 1), m.clip(x, nan, 1), m.clip(x, max=0.5), m.clip(x)), x
    )
    compare(device, lambda m, x: (m.clip(x, -1000, 5), m.clip(x, 0.5, 7.5)), sample(9, "int8"))
    assert xp.clip(xp.asarray(x), xp.zeros(4)).dtype == xp.float64


@pytest.mark.parametrize("dtype", REALS)
def test_fused_and_stepwise_bits_agree(device, dtype):
    inputs = [sample(1000, dtype, seed) for seed in range(3)]
    compare(
        device, lambda m, a, b, c: m.sqrt(m.abs(a * b - c)) / (a * a + c) + (a + 1e8 - 1e8), *inputs
    )


@pytest.mark.parametrize("name", ["exp", "tanh", "sin", "log1p", "asin"])
def test_a_value_does_not_depend_on_its_place(device, name):
    x = xp.asarray(np.append(sample(500, "float32"), np.float32([1e9, nan, inf])), device=device)
    function = getattr(xp, name)
    whole = np.asarray(function(x))
    for part in (slice(3, None), slice(None, 37), slice(None, None, -3)):
        assert_same(function(x[part]), whole[part])


@pytest.mark.parametrize("dtype", REALS)
def test_the_cosine_of_a_tiny_angle_is_one(device, dtype):
    x = np.geomspace(1e-30, 6e-9, 5000, dtype=dtype)
    assert_same(xp.cos(xp.asarray(x, device=device)), np.ones_like(x))


def test_an_exponent_that_is_a_view_in_another_dtype():
    def run(m, x):
        return x ** m.asarray(2 + 0j).imag, x ** m.asarray(-1, dtype="i1").view("u1")

    compare(None, run, np.array([1, 3]))


def test_a_negative_integer_power_is_no_error_in_an_empty_result():
    compare(None, lambda m, x: (x[:0] ** -1, x[:0, None] ** x), np.array([2, -1]))


def test_a_clip_bound_past_the_dtype_does_not_cut_the_other_bound():
    x = xp.asarray([1, 200], dtype="uint8")
    assert_same(xp.clip(x, 300.5, 1000), [300.5, 300.5])
    assert_same(xp.clip(x, -1000, 1000), np.array([1, 200], "uint8"))
    assert_same(xp.clip(x, xp.asarray([900, 5]), 300), np.clip(np.asarray(x), [900, 5], 300))


def test_a_scalar_clip_bound_takes_the_dtype_of_all_three_operands():
    def run(m, x, high):
        return m.clip(x, 200, 300.5), m.clip(x, 0.1, high), m.clip(x, 200, high)

    compare(None, run, sample(9, "int8"), sample(9, "float32"))
