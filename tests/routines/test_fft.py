import math

import numpy as np
import pytest
import scipy.fft
import scipy.signal

import jitarray as xp
from jitarray._kernels.fft import RADIX_BITS
from jitarray._routines.fft import factors, fitted, passes, relay, tables
from tests.helpers import COMPLEX, DTYPES, LAYOUTS, assert_same, compare, sample, twin

ONE_AXIS = ["fft", "ifft", "rfft", "irfft", "hfft", "ihfft"]
MANY_AXES = ["fftn", "ifftn", "rfftn", "irfftn"]
TAKE_REALS = {"rfft", "ihfft", "rfftn"}
NORMS = ["backward", "ortho", "forward", None]


def signal(name, shape, dtype="complex128", seed=0):
    """Random input for a function, with the precision of `dtype`."""
    return sample(shape, np.finfo(dtype).dtype if name in TAKE_REALS else dtype, seed)


def assert_accurate(result, name, x, **options):
    """The error's norm, and its largest element, are small multiples of eps * log n."""
    function = getattr(np.fft, name)
    wide = np.clongdouble if x.dtype.kind == "c" else np.longdouble
    usual, exact = function(x, **options), function(x.astype(wide), **options)
    assert (result.shape, result.dtype) == (usual.shape, usual.dtype)
    error, size = np.abs(np.asarray(result) - exact), np.abs(exact)
    bound = np.finfo(usual.dtype).eps * (1 + math.log2(max(x.size, exact.size)) / 4)
    assert np.linalg.norm(error.ravel()) <= bound * np.linalg.norm(size.ravel()), (x.shape, options)
    assert error.max() <= 2 * bound * size.max(), (x.shape, options)


def check(device, name, x, **options):
    result = getattr(xp.fft, name)(xp.asarray(x, device=device), **options)
    assert_accurate(result, name, x, **options)


def check_both_ways(device, shape, dtype, axis=-1):
    for name in ("fft", "ifft", "rfft", "irfft"):
        check(device, name, signal(name, shape, dtype), n=shape[axis], axis=axis)


@pytest.mark.parametrize("dtype", COMPLEX)
def test_every_short_length(device, dtype):
    for n in range(1, 101):
        check_both_ways(device, (3, n), dtype)


@pytest.mark.parametrize("dtype", COMPLEX)
def test_lengths_around_each_threshold(device, dtype):
    around = [n + d for n in (256, 512, 1024, 2048, 4096) for d in (-1, 0, 1, 2)]
    smooth = [504, 525, 2025, 2058, 2187, 2401, 3125, 4050, 4116, 8192, 8232]
    for n in around + smooth:
        check_both_ways(device, (n,), dtype)
        if factors.is_smooth(n):
            check_both_ways(device, (9, n), dtype)


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("n", [100003, 3 * 65539, 3**11, 405000])
def test_long_transforms(device, dtype, n):
    check_both_ways(device, (n,), dtype)


@pytest.mark.parametrize("dtype", COMPLEX)
@pytest.mark.parametrize("n", [1, 4, 7, 8, 11, 16, 30, 512, 525, 2100])
def test_batches_on_both_sides_of_the_axis(device, dtype, n):
    sides = [(1, 2), (15, 1), (16, 1), (17, 1), (7, 3), (1, 16), (3, 17), (2, 40)]
    for outer, inner in sides + [(257, 1), (1, 257), (1500, 1)] * (n <= 30):
        check_both_ways(device, (outer, n, inner), dtype, axis=1)
    if n >= 512:
        # Enough lines for full tiles, some of which straddle two planes.
        check(device, "fft", sample((2, n, 150), dtype), axis=1)


@pytest.mark.parametrize("dtype", COMPLEX)
def test_many_passes(device, dtype, monkeypatch):
    monkeypatch.setattr(passes, "_longest_pass", lambda lines: 20)
    monkeypatch.setattr(passes, "_plan", passes._plan.__wrapped__)
    for shape in [(1, 4096, 1), (3, 5040, 1), (2, 2**7 * 3**3, 5), (1, 7**4, 20), (2, 1009, 1)]:
        check_both_ways(device, shape, dtype, axis=1)


@pytest.fixture
def impatient_device(monkeypatch):
    """A GPU that starts to build a shape's kernels at its second transform, and waits for them."""
    device = twin("gpu")
    device.compute_units = 1
    monkeypatch.setattr(fitted, "_MOST_CALLS", 2)
    monkeypatch.setattr(fitted, "_RELAYED_BYTES", 0)
    monkeypatch.setattr(device, "is_building", lambda source: False)
    return device


def launched(function, x, **options):
    """The kinds of transform kernel that a call launches, and its result."""
    with xp.profile() as p:
        result = np.asarray(function(x, **options))
    labels = [event.label.split()[0] for event in p.events if event.kind == "launch"]
    return [label for label in labels if label.startswith("fft/")], result


@pytest.mark.parametrize(
    ("name", "shape", "dtype", "options", "launches"),
    [
        ("ifft", (3, 8400), "complex128", {}, 2),
        ("fft", (2048, 9), "complex64", {"axis": 0}, 1),
        ("fft", (5, 101), "complex64", {}, 1),
        ("ifft", (2, 1031, 3), "complex64", {"axis": 1}, 3),
        ("rfft", (5, 101), "complex64", {}, 2),
        ("rfft", (3, 15750), "complex64", {}, 2),
        ("rfftn", (12, 1000), "complex64", {}, 2),
        ("irfftn", (30, 64), "complex64", {}, 2),
    ],
)
def test_fitted_kernels_take_over_with_the_same_bits(
    impatient_device, name, shape, dtype, options, launches
):
    host, function = signal(name, shape, dtype), getattr(xp.fft, name)
    # Signed zeros must come out alike too.
    host[0] = -0.0
    x, options = xp.asarray(host, device=impatient_device), {**options, "norm": "ortho"}
    kernels, first = launched(function, x, **options)
    assert "fft/pass_fitted" not in kernels
    assert_accurate(first, name, host, **options)
    # The third call takes the short way, which rows with gaps between them can't.
    wider = xp.asarray(np.concatenate([host, host], axis=1), device=impatient_device)
    for array in (x, x, wider[:, shape[1] :]):
        kernels, result = launched(function, array, **options)
        assert len(kernels) == launches
        assert "fft/pass" not in kernels
        assert result.tobytes() == first.tobytes()
    assert_same(x, host)


@pytest.mark.parametrize(("name", "n"), [("fft", 4099), ("rfft", 20000)])
def test_a_relay_takes_one_launch(impatient_device, monkeypatch, name, n):
    if not relay.can_relay(impatient_device):
        pytest.skip("work-groups wait for each other only on NVIDIA")
    monkeypatch.setattr(fitted, "_RELAYED_BYTES", 1 << 20)
    host, function = signal(name, (3, n), "complex64"), getattr(xp.fft, name)
    first = launched(function, xp.asarray(host, device=impatient_device))[1]
    assert_accurate(first, name, host)
    # Each call finds another's numbers in the scratch, and needs the tally cleared.
    for factor in (2, 4, 8):
        kernels, result = launched(function, xp.asarray(host * factor, device=impatient_device))
        assert kernels == ["fft/pass_fitted"]
        np.testing.assert_array_equal(result, first * factor)


def test_calls_near_a_fitted_one_are_not_mistaken_for_it(impatient_device):
    reals, numbers = sample((3, 64), "float32"), sample((3, 33), "complex64")
    cases = [
        ("rfft", reals, {}), ("ihfft", reals, {}), ("rfft", reals[:, :63], {"n": 64}),
        ("rfft", reals.T, {"axis": 0}), ("irfft", numbers, {}), ("hfft", numbers, {}),
        ("irfft", numbers, {"n": 65}), ("irfft", numbers.real, {}),
        ("irfft", reals + 0j, {"n": 64}),
    ]  # fmt: skip
    for name, x, options in cases:
        for _ in range(3 if not options and name in ("rfft", "irfft") else 1):
            check(impatient_device, name, x.copy(), **options)


def test_the_general_kernel_stands_in_during_a_build(impatient_device, monkeypatch):
    asked, x = [], xp.asarray(sample((5, 240), "complex64"), device=impatient_device)
    monkeypatch.setattr(impatient_device, "is_building", lambda source: not asked.append(source))
    for calls in range(3):
        assert launched(xp.fft.fft, x)[0] == ["fft/pass"]
        assert len(asked) == calls


def test_the_stages_of_every_pass_fit_their_word():
    # A tile's lengths in double and in single precision, with their largest radix.
    cases = ((n, largest) for largest in (8, 16) for n in range(1, 256 * largest + 1))
    for n, largest in (case for case in cases if factors.is_smooth(case[0])):
        rounds = factors.rounds(n, largest)
        assert max(map(math.prod, rounds)) <= largest
        assert math.prod(stages := sum(rounds, ())) == n
        assert len(stages) * RADIX_BITS <= 64


def test_pass_lengths_are_few_and_within_the_limit():
    for n, limit, count in [(2**22, 2048, 2), (2**24, 512, 3), (202500, 512, 2), (7**7, 512, 3)]:
        lengths = factors.pass_lengths(n, limit)
        assert (math.prod(lengths), len(lengths)) == (n, count)
        assert max(lengths) <= limit


def test_convolution_lengths_waste_little():
    for least in range(1, 5000):
        size = factors.smooth_length(least)
        assert factors.is_smooth(size)
        assert least <= size <= least * 9 / 8


@pytest.mark.parametrize("name", ONE_AXIS)
def test_n_axis_and_norm(device, name):
    x = signal(name, (5, 12, 9))
    for axis in (0, -2, 2):
        for n, norm in zip([None, 1, 2, 4, 7, 11, 20, 23], NORMS * 2):
            check(device, name, x, n=n, axis=axis, norm=norm)


@pytest.mark.parametrize("name", MANY_AXES)
@pytest.mark.parametrize("norm", NORMS[:3])
def test_s_axes_and_norm(device, name, norm):
    x = signal(name, (5, 12, 9))
    cases = [
        (None, None), (None, (0,)), (None, [2, 0]), (None, (-1, 0, 1)), ((4, 16), (2, 1)),
        ([-1, 7], (0, 1)), ((3, -1), (1, 2)), ((11, 1, 6), (1, 0, 2)), ((6, 8), (1, 1)),
    ]  # fmt: skip
    for s, axes in cases:
        check(device, name, x, s=s, axes=axes, norm=norm)
    result = getattr(xp.fft, name)(xp.asarray(x, device=device), s=(6, 10), norm=norm)
    assert_accurate(result, name, x, s=(6, 10), axes=(1, 2), norm=norm)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_strides_and_the_input_is_left_alone(device, layout):
    for name in ("fft", "rfft", "irfft", "fftn", "irfftn"):
        x = signal(name, (4, 6, 11))
        array = xp.asarray(x, device=device)
        for options in [{}] if name in MANY_AXES else [{"axis": 0}, {"axis": 1}, {"n": 8}]:
            result = getattr(xp.fft, name)(LAYOUTS[layout](xp, array), **options)
            assert_accurate(result, name, LAYOUTS[layout](np, x), **options)
            result[...] += 1
            assert_same(array, x)


def test_pending_input_keeps_its_value(device):
    x = sample((4, 16), "complex128")
    doubled = xp.asarray(x, device=device) * 2
    reader = doubled + 1
    assert_accurate(xp.fft.fftn(doubled), "fftn", x * 2)
    assert_same((doubled, reader), (x * 2, x * 2 + 1))


def test_shared_host_memory_with_the_least_alignment(host_sharing_device):
    memory = sample(66)
    for start in (0, 1):
        reals = memory[start : start + 64]
        for name, x in (("rfft", reals), ("fft", reals.view("complex128"))):
            before = x.copy()
            assert_accurate(getattr(xp.fft, name)(xp.asarray(x, copy=False)), name, before)
            np.testing.assert_array_equal(x, before)


@pytest.mark.parametrize("dtype", DTYPES)
def test_promotion(dtype):
    x = sample((3, 10), dtype)
    for name in ONE_AXIS + MANY_AXES:
        if x.dtype.kind != "c" or name not in TAKE_REALS:
            check(None, name, x)


@pytest.mark.parametrize("name", ONE_AXIS)
def test_empty_arrays(device, name):
    for shape, n in [((0, 6), None), ((0, 6), 9), ((3, 0), 4)]:
        result = getattr(xp.fft, name)(xp.asarray(signal(name, shape), device=device), n=n)
        expected = getattr(np.fft, name)(signal(name, (shape[0], 6)) * 0, n=n)
        assert_same(result, expected)


def test_no_axes_gives_a_copy():
    x = xp.asarray([1j, 2])
    xp.fft.fftn(x, axes=())[0] = 5
    assert_same(xp.fft.ifftn(x, axes=()), np.array([1j, 2]))


@pytest.mark.parametrize("n", [16, 15, 13, 2205])
@pytest.mark.parametrize("name", ["fft", "rfft", "irfft"])
def test_rows_do_not_affect_each_other(device, name, n):
    x = signal(name, (20, n))
    clean = np.asarray(getattr(xp.fft, name)(xp.asarray(x, device=device), n=n))
    x[1, 1], x[4, 2], x[17] = np.nan, np.inf, x[17] * 1e200
    result = np.asarray(getattr(xp.fft, name)(xp.asarray(x, device=device), n=n))
    others = np.setdiff1d(range(20), [1, 4, 17])
    np.testing.assert_array_equal(result[others], clean[others])
    assert np.isnan(result[1]).all()
    assert not np.isfinite(result[4]).any()


@pytest.mark.parametrize("n", [2, 8, 9, 13, 22, 2205, 2 * 1031, 3 * 1031])
def test_terms_that_must_be_real(device, n):
    ends = [0] if n % 2 else [0, n // 2]
    spectrum = np.array(xp.fft.rfft(xp.asarray(sample(n), device=device)))
    assert not spectrum.imag[ends].any()
    expected = xp.fft.irfft(xp.asarray(spectrum, device=device), n=n)
    spectrum.imag[ends] = np.nan
    assert_same(xp.fft.irfft(xp.asarray(spectrum, device=device), n=n), expected)


def test_new_lengths_build_nothing(device):
    def transform(lengths):
        for n in lengths:
            x = xp.asarray(sample((2, n), "float32"), device=device)
            xp.evaluate(xp.fft.irfft(xp.fft.rfft(x), n=n))

    transform([16, 15, 22, 2205])
    built = len(device._kernels)
    transform([2, 6, 49, 97, 1000, 4099, 3**8, 11 * 13 * 17, 30000])
    assert len(device._kernels) == built


def test_passes_and_memory(device):
    rows = xp.asarray(sample((64, 1024), "complex64"), device=device)
    reals = xp.asarray(sample((64, 1024), "float32"), device=device)
    cases = [
        (lambda: xp.fft.fft(rows), 1, 1),
        (lambda: xp.fft.ifft(rows[:, 100:], n=512, norm="ortho"), 1, 0.5),
        (lambda: xp.fft.fft(rows.mT, axis=0), 1, 1),
        (lambda: xp.fft.fft(xp.reshape(rows, (-1,))), 2, 1),
        (lambda: xp.fft.fftn(rows), 2, 1),
        (lambda: xp.fft.rfft(reals), 2, 1.01),
    ]
    for run, launches, copies in cases:
        run()
        with xp.profile() as p:
            xp.evaluate(run())
        assert (p.launches, p.uploads, p.downloads) == (launches, 0, 0)
        assert p.peak_bytes <= copies * 8 * rows.size


def test_tables_stay_within_their_cap(monkeypatch):
    cap, device = 600_000, twin()
    monkeypatch.setattr(tables, "_MAX_BYTES", cap)
    for n in (5003, 5009, 5011, 20011, 5003):
        check(device, "fft", sample(n, "complex128"))
        assert 0 < sum(map(tables._cost, device.pool.tables.values())) <= cap


@pytest.mark.parametrize("name", ["fftfreq", "rfftfreq"])
def test_frequencies(device, name):
    for n, d in [(1, 1.0), (2, 3), (7, 0.1), (10, -2.5), (1001, 1 / 3)]:
        expected = getattr(np.fft, name)(n, d)
        result = getattr(xp.fft, name)(n, d=d, device=device)
        assert result.device is device
        assert_same(result, expected)
        single = getattr(xp.fft, name)(n, d=d, dtype=xp.float32, device=device)
        assert_same(single, expected.astype("float32"))


@pytest.mark.parametrize("name", ["fftshift", "ifftshift"])
def test_shifts(name):
    for axes in (None, 1, (0, -1), [2, 2], ()):
        shift = lambda m, x, axes=axes: getattr(m.fft, name)(x, axes=axes)  # noqa: E731
        compare(None, shift, sample((4, 5, 7), "int32"))


@pytest.mark.parametrize(
    ("name", "options", "error", "shown"),
    [
        ("fft", {"n": 0}, ValueError, "0"),
        ("ifft", {"n": -1}, ValueError, "-1"),
        ("fft", {"n": 2.0}, TypeError, "2.0"),
        ("fft", {"n": 2**62}, ValueError, str(2**62)),
        ("fft", {"axis": 2}, IndexError, "2"),
        ("hfft", {"norm": "unit"}, ValueError, "unit"),
        ("irfft", {"axis": 0}, ValueError, "0"),
        ("rfft", {}, TypeError, "complex128"),
        ("fftn", {"s": (2, 2), "axes": (0,)}, ValueError, r"\(2, 2\)"),
        ("fftn", {"s": (2, -2), "axes": (0, 1)}, ValueError, "-2"),
        ("ifftn", {"s": (2, 2, 2)}, IndexError, "-3"),
        ("irfftn", {"axes": ()}, IndexError, r"\(1, 4\)"),
        ("fftshift", {"axes": 2}, IndexError, "2"),
    ],
)
def test_bad_arguments(name, options, error, shown):
    with pytest.raises(error, match=f"^{name}: .*{shown}"):
        getattr(xp.fft, name)(xp.ones((1, 4), dtype=xp.complex128), **options)


def test_bad_frequencies_and_sizes():
    with pytest.raises(ValueError, match=r"^fftfreq: .*int32"):
        xp.fft.fftfreq(4, dtype=xp.int32)
    with pytest.raises(ValueError, match=r"^rfftfreq: .*4\.5"):
        xp.fft.rfftfreq(4.5)
    with pytest.raises(ZeroDivisionError, match=r"^fftfreq: "):
        xp.fft.fftfreq(4, d=0)
    with pytest.raises(MemoryError):
        xp.fft.fft(xp.ones(4), n=2**50)


@pytest.mark.parametrize("name", [*ONE_AXIS, *MANY_AXES, "fft2", "irfft2", "hfftn", "ihfftn"])
def test_scipy_fft(device, name):
    x = signal("rfft" if name == "ihfftn" else name, (3, 10, 13))
    function = getattr(scipy.fft, name)
    size = (9, 12) if name[-1] in "n2" else 12
    for arguments in [(), (size,)]:
        result = function(xp.asarray(x, device=device), *arguments)
        assert_same(result, function(x, *arguments), tolerance=8)


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex128"])
@pytest.mark.parametrize("mode", ["full", "same", "valid"])
def test_fftconvolve(device, dtype, mode):
    a, b = sample(1000, dtype), sample(117, dtype, seed=1)
    image, window = sample((40, 31), dtype), sample((6, 5), dtype, seed=1)
    for pair, expected in [
        ((a, b), np.convolve(a, b, mode)),
        ((image, window), scipy.signal.convolve2d(image, window, mode)),
    ]:
        result = scipy.signal.fftconvolve(*(xp.asarray(x, device=device) for x in pair), mode)
        assert_same(result, expected, tolerance=8)
