"""NumPy's smaller functions at larger sizes, on other devices, and where they call Python."""

import math

import numpy as np
import pytest
import scipy.special

import jitarray as xp
from jitarray._api import fallback
from jitarray._api.left_out import LEFT_OUT
from tests.helpers import assert_same, compare, sample, twin

COORDINATES = np.cumsum(sample(300) ** 2 + 0.5)
CALLS = {
    "gradient": lambda m, x: [*m.gradient(x, 0.5, COORDINATES), m.gradient(x.T, 2, edge_order=2)],
    "trapezoid": lambda m, x: [m.trapezoid(x, COORDINATES), m.trapezoid(x, dx=3, axis=0)],
    "unwrap": lambda m, x: [m.unwrap(x * 3), m.unwrap((x * 9).astype(int), axis=0, period=8)],
    "packbits": lambda m, x: [m.packbits(x > 0), m.packbits(x > 0, 0), m.packbits(x.T > 0, 1)],
    "unpackbits": lambda m, x: [
        m.unpackbits(x.view("u1")[1:, 3:], k, -5, "little") for k in (0, 1)
    ],
    "piecewise": lambda m, x: m.piecewise(x, [x < -1, x > 1], [m.cumsum, 2, m.negative]),
    "apply_over_axes": lambda m, x: m.apply_over_axes(m.max, x, (1, 0)),
    "triangles": lambda m, x: [x[m.triu_indices_from(x, 3)], x[m.diag_indices_from(x[:, :67])]],
    "ix_": lambda m, x: x[m.ix_([5, 1], x[0] > 0)],
    "r_": lambda m, x: [m.r_[:3, x[0], 1.5], m.c_[x, 0:1:67j]],
    "mgrid": lambda m, x: m.mgrid[x.min() : x.max() : 9j, :3] + x[0, 0],
    "emath": lambda m, x: [m.emath.logn(3, x), m.emath.power(x, 2)],
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_the_data_stays_on_its_device(device, call):
    compare(device, call, sample((67, 300)), tolerance=200)
    x = xp.asarray(sample((67, 300)), device=device)
    with xp.profile() as profile:
        results = list(fallback.leaves(call(xp, x)))
        xp.evaluate(*results)
    assert {result.device for result in results} == {device}
    assert profile.downloaded_bytes < 100


@pytest.fixture(scope="module")
def single():
    device = twin()
    device.has_float64 = False
    return device


@pytest.mark.parametrize(
    "code",
    [
        "m.gradient(m.arange(5) ** 2, [0, 1, 3, 4, 9], edge_order=2)",
        "m.trapezoid([[1, 2, 4]], m.arange(3))",
        "m.unwrap([0, 7, 14])",
        "m.i0([1, 2])",
        "m.blackman(9)",
        "m.kaiser(9, 120)",
        "m.mgrid[0:1:3j, :2:0.5]",
        "m.r_[0:1:3j, 2.5, [1.5]]",
        "m.fromfunction(m.hypot, (2, 3))",
        "m.emath.sqrt([-1, 4])",
        "m.vectorize(math.sqrt)(m.arange(3))",
        "m.apply_along_axis(np.mean, 0, m.indices((2, 3)))",
        "m.loadtxt(['1 2.5'])",
        "m.genfromtxt(['1.5 2.5'], None)",
        "m.fromstring('1 2.5', sep=' ')",
    ],
)
def test_defaults_without_float64(single, code):
    with xp.default_device(single):
        result = eval(code, {"m": xp, "math": math, "np": np})
    expected = eval(code, {"m": np, "math": math, "np": np})
    assert_same(result, expected.astype("complex64" if "emath" in code else "float32"), 64)


def test_float64_is_never_narrowed_or_misread(single, tmp_path):
    data = np.array([0.1, 0.2])
    np.save(tmp_path / "x.npy", data)
    data.tofile(tmp_path / "x")
    with xp.default_device(single):
        for read in (
            lambda: xp.load(tmp_path / "x.npy"),
            lambda: xp.fromfile(tmp_path / "x"),
            lambda: xp.frombuffer(data.tobytes(), float),
        ):
            with pytest.raises(TypeError, match="no double precision"):
                read()
        for result in xp.vectorize(abs)(data), xp.vectorize(abs, ["float64"])([0.1, 0.2]):
            np.testing.assert_array_equal(result, data, strict=True)


@pytest.mark.parametrize("name", ["bartlett", "blackman", "hamming", "hanning", "kaiser"])
def test_a_long_window_is_symmetric_and_needs_no_upload(name):
    arguments = (10_001, 14.0) if name == "kaiser" else (10_001,)
    with xp.profile() as profile:
        window = getattr(xp, name)(*arguments)
        assert (window == window[::-1]).all()
    assert profile.uploads == 0
    assert_same(window, getattr(np, name)(*arguments), tolerance=32)


def test_kaiser_does_not_overflow():
    x = 1000 * np.sqrt(1 - np.linspace(-1, 1, 101) ** 2)
    expected = scipy.special.i0e(x) / scipy.special.i0e(1000) * np.exp(x - 1000)
    assert_same(xp.kaiser(101, 1000), expected, tolerance=2000)


@pytest.mark.parametrize(
    "call",
    [
        lambda x: xp.vectorize(abs)(x),
        lambda x: xp.apply_along_axis(abs, 1, x),
        lambda x: np.apply_along_axis(abs, 1, x),
        lambda x: xp.pad(abs(x), 0, lambda *_: None),
    ],
)
def test_a_python_loop_warns_and_returns_to_the_device(monkeypatch, call):
    monkeypatch.setattr(fallback, "_warned", set())
    data = sample((2, 70_000))
    x = xp.asarray(data, device=twin())
    with pytest.warns(xp.HostFallbackWarning, match="calls Python"):
        result = call(x)
    assert result.device is x.device
    assert_same(result, abs(data))


def test_a_function_in_a_loop_may_use_ours_or_give_objects():
    x = xp.arange(3.0)
    assert_same(xp.vectorize(lambda v: xp.sqrt(v) + x[1])(x * x), [1.0, 2.0, 3.0])
    assert_same(xp.apply_along_axis(lambda row: xp.sum(row * x), 1, [[1, 2, 3]]), [8.0])
    assert xp.vectorize(str)(x).tolist() == ["0.0", "1.0", "2.0"]
    assert xp.frompyfunc(math.factorial, 1, 1)(xp.array([3, 30]))[1] == math.factorial(30)


@pytest.mark.parametrize("name", LEFT_OUT)
def test_a_name_that_is_left_out_says_why(name):
    with pytest.raises(AttributeError, match=f"leaves out {LEFT_OUT[name]}"):
        getattr(xp, name)


def test_large_integers_keep_every_bit():
    times = xp.asarray([6, 3, 1, 0]) + 2**62
    assert xp.gradient(xp.asarray([6.0, 3, 1, 0]), times).tolist() == pytest.approx([1] * 4)
    a, b = xp.asarray([2**64 - 1, 2**53 + 1], xp.uint64), xp.asarray([-1, 2**53, 2**53 + 1])
    found = xp.intersect1d(a, b, return_indices=True)
    assert [each.tolist() for each in found] == [[2**53 + 1], [1], [2]]
    assert xp.intersect1d(b, a).tolist() == [2**53 + 1]


def test_corners_that_numpy_has_mended():
    assert xp.i0([np.inf, -np.inf]).tolist() == [np.inf] * 2
    assert xp.require(xp.ones((2, 3)), None, "FORTRAN").flags.f_contiguous
    phases = xp.asarray([0, 3], xp.float32)
    assert xp.unwrap(phases, np.float64(3 + 1e-8), period=4).tolist() == [0, -1]
