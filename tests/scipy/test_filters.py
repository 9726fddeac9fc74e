import numpy as np
import pytest
from scipy import ndimage as theirs

import jitarray as xp
from jitarray._routines.window import ranks, slide
from jitarray.scipy import ndimage as ours
from tests.helpers import assert_same, sample

MODES = ["reflect", "constant", "nearest", "mirror", "wrap"]
# Long rows, short ones, one row, axes shorter than a window, and more axes than one kernel has.
SHAPES = [(7, 531), (23, 37), (130, 3), (1201,), (2, 1, 5), (5, 9, 35)]
# For what only puts together kernels that other tests run in both families.
one_family = pytest.mark.parametrize("device", ["gpu"], indirect=True)


def check(device, name, x, *args, tolerance=0, **kwargs):
    result = getattr(ours, name)(xp.asarray(x, device=device), *args, **kwargs)
    assert_same(result, getattr(theirs, name)(x, *args, **kwargs), tolerance)


def footprint(shape, seed=1):
    table = sample(shape, seed=seed) > -0.4
    table.flat[0] = True
    return table


def exact(device):
    if not device.has_float64:
        pytest.skip("SciPy's integers come of sums in float64")


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_every_mode_and_shape(device, shape, mode):
    x, edge = sample(shape, "float32"), {"mode": mode, "cval": 0.5}
    size, origin = (2, 3, 4)[-x.ndim :], (-1, 1, -2)[-x.ndim :]
    for name in ("correlate", "convolve"):
        check(device, name, x, sample(size), origin=origin, tolerance=8, **edge)
        check(device, f"{name}1d", x, sample(14), 0, origin=-3, tolerance=8, **edge)
    check(device, "gaussian_filter", x, 2.5, tolerance=8, **edge)
    check(device, "uniform_filter", x, size, origin=origin, tolerance=8, **edge)
    check(device, "minimum_filter", x, footprint=footprint(size), origin=origin, **edge)
    check(device, "minimum_filter", x, size, origin=origin, **edge)
    check(device, "percentile_filter", x, 30, size, origin=origin, **edge)


@pytest.mark.parametrize("mode", ["reflect", "constant"])
def test_integers_are_scipys(device, mode):
    exact(device)
    # A flat part makes sums that lie on an integer, so the order of terms shows.
    x, edge = sample((40, 70), "uint8"), {"mode": mode, "cval": 300.5}
    x[5:30, 9:60] = 200
    for sigma in (0.7, 1, 2, 3.1, 9):
        check(device, "gaussian_filter", x, sigma, **edge)
    check(device, "correlate", x, np.full((3, 3), 1 / 9), **edge)
    check(device, "correlate1d", x, np.arange(1, 5) / 10, **edge)
    check(device, "uniform_filter", x, (7, 53), **edge)
    for name in ("sobel", "prewitt", "laplace"):
        check(device, name, x, **edge)


@one_family
def test_our_scalars_and_arrays_are_settings_like_numpys(device):
    exact(device)
    x, sigmas = np.full((9, 40), 111, "uint8"), np.float32([1.3, 2.7])
    expected, on_device = theirs.gaussian_filter(x, sigmas), xp.asarray(x, device=device)
    for given in (sigmas, xp.asarray(sigmas), list(xp.asarray(sigmas))):
        assert_same(ours.gaussian_filter(on_device, given), expected)


@one_family
def test_a_dilation_over_axes_out_of_order(device):
    x, table = sample((5, 3, 6), "float32"), footprint((3, 2))
    check(device, "grey_dilation", x, footprint=table, axes=(2, 0))
    check(device, "binary_dilation", x > 1, table, axes=(2, 0))


@one_family
def test_whole_weights_are_exact_on_any_device(device):
    x = sample((9, 40), "int32") >> 6
    check(device, "sobel", x)
    check(device, "uniform_filter1d", x, 45)


@one_family
def test_derivatives(device):
    x = sample((21, 33), "float32")
    check(device, "gaussian_filter", x, (1, 2), (3, 1), mode=["wrap", "mirror"], tolerance=16)
    check(device, "gaussian_filter1d", x, 2, 0, 2, radius=3, tolerance=16)
    check(device, "gaussian_laplace", x, 1.5, axes=[1], tolerance=16)
    check(device, "gaussian_gradient_magnitude", x, 1.5, tolerance=16)
    for name in ("generic_laplace", "generic_gradient_magnitude"):
        result = getattr(ours, name)(xp.asarray(x, device=device), ours.sobel)
        assert_same(result, getattr(theirs, name)(x, theirs.sobel), 16)


@one_family
def test_complex_input_and_weights(device):
    z, weights = sample((9, 20), "complex64"), sample((2, 3), "complex128")
    check(device, "correlate", z, weights, mode="constant", cval=1 + 2j, tolerance=16)
    check(device, "convolve1d", z.real, weights[0], tolerance=16)
    check(device, "uniform_filter", z, 3, tolerance=16)


def test_axes_and_layouts(device):
    x = sample((4, 7, 3, 30), "float32")
    check(device, "correlate", x, sample((2, 3, 2, 3)), tolerance=16)
    check(device, "correlate", x, sample((2, 3)), origin=(1, 0), axes=(1, 0), tolerance=16)
    check(device, "minimum_filter", np.asfortranarray(x), (3, 2), axes=(-1, 1))
    strided = ours.median_filter(xp.asarray(x, device=device)[1, ::-2, :, 3:], 3, axes=2)
    assert_same(strided, theirs.median_filter(x[1, ::-2, :, 3:], 3, axes=2))
    check(device, "gaussian_filter", x[:, :0], 1)
    check(device, "median_filter", x[:0], 3)
    check(device, "gaussian_filter", x[0, 0, 0, 0, ...], 1)


@pytest.mark.parametrize("size", [41, 144, 1000])
def test_long_runs(device, size):
    x = sample((3, 1100), "float32")
    for mode in ("mirror", "constant"):
        edge = {"mode": mode, "cval": -0.25, "origin": -7}
        check(device, "uniform_filter1d", x + 1, size, tolerance=16, **edge)
        check(device, "minimum_filter1d", x.T, size, 0, **edge)
        check(device, "rank_filter", np.round(3 * x[0]), size // 3, size, **edge)
    check(device, "median_filter", x.T[:600], (size, 1))


@pytest.mark.parametrize("count", range(2, 17))
def test_a_network_selects_from_every_mix_of_zeros_and_ones(count):
    bits = np.arange(1 << count) >> np.arange(count)[:, None] & 1
    for rank in {1, count // 2, count - 2}:
        wires = list(bits)
        for a, b in ranks._comparisons(count, rank):
            wires[a], wires[b] = wires[a] & wires[b], wires[a] | wires[b]
        assert (wires[rank] == (bits.sum(0) >= count - rank)).all()


def test_ranks_by_network_and_by_bits(device):
    x = sample((150, 151), "float32")
    check(device, "median_filter", x, 5)
    check(device, "rank_filter", x[:30], -9, footprint=footprint((13, 15)), mode="wrap")
    check(device, "median_filter", sample((20, 40), "int16"), 4, mode="constant", cval=-7)


def test_nan_stays_in_its_windows_and_ranks_last(device):
    x = sample((150, 151), "float32")
    x[::7, ::3], x[::5, ::4], x[1::9] = -np.nan, np.inf, np.nan
    on_device = xp.asarray(x, device=device)
    for size in ((5, 5), (2, 3), (1, 71)):
        padded = np.pad(x, [(n // 2, (n - 1) // 2) for n in size], "symmetric")
        windows = np.lib.stride_tricks.sliding_window_view(padded, size).reshape(*x.shape, -1)
        assert_same(ours.median_filter(on_device, size), np.sort(windows)[..., np.prod(size) // 2])
        assert_same(ours.minimum_filter(on_device, size), windows.min(-1))
        assert_same(xp.isnan(ours.uniform_filter(on_device, size)), np.isnan(windows).any(-1))


@one_family
def test_a_fill_beyond_the_dtype(device):
    x = sample((6, 20), "uint8")
    check(device, "minimum_filter", x, 3, mode="constant", cval=np.inf)
    check(device, "minimum_filter", x, footprint=np.eye(3), mode="constant", cval=260)


def test_wide_indices(device):
    window = slide.Window(np.array([[-(2**40) - 1]]), "wrap")
    x = xp.arange(64, dtype=xp.int32, device=device)
    assert_same(xp.Array(slide.extended(x._view, window, x.dtype, x.shape)[0]), np.roll(x, 1))


@one_family
def test_output_is_filled_even_if_it_is_the_input(device):
    x = sample((12, 40), "float32")
    expected, on_device = theirs.median_filter(x, 3), xp.asarray(x, device=device)
    pending, host = on_device + 1, np.zeros((40, 12), ">f4").T
    assert ours.median_filter(on_device, 3, output=host) is host
    assert ours.median_filter(on_device, 3, output=on_device) is on_device
    assert_same((on_device, xp.asarray(host), pending), (expected, expected, x + 1))
    ours.gaussian_filter(on_device, 0)[...] = 0
    assert_same(on_device, expected)


@one_family
def test_a_pending_input_costs_one_pass_and_tables_are_kept(device):
    x = xp.asarray(sample((40, 70), "float32"), device=device)
    xp.evaluate(ours.gaussian_filter(x, 0.3))
    with xp.profile() as counts:
        xp.evaluate(ours.gaussian_filter(2 * x + 1, 0.3))
    assert (counts.launches, counts.uploads, counts.downloads) == (3, 0, 0)


@pytest.mark.parametrize("kind", ["gaussian", "uniform", "ellipsoid", "shift"])
@one_family
def test_fourier_filters(device, kind):
    z = sample((5, 8), "complex64")
    check(device, f"fourier_{kind}", z, (1.5, 2), tolerance=16)
    check(device, f"fourier_{kind}", z, 2.5, 9, 0, tolerance=16)


@one_family
def test_a_ball_in_three_axes(device):
    check(device, "fourier_ellipsoid", sample((3, 40, 5), "float32"), (1, 0.7, 2), tolerance=64)


@pytest.mark.parametrize("memory", [2**30, 2000])
@one_family
def test_vectorized_filter(device, memory):
    x, more = sample((9, 20), "float32"), {"batch_memory": memory, "origin": (0, 1)}
    check(device, "vectorized_filter", x, np.max, size=(2, 3), axes=(1, 0), **more)
    check(device, "vectorized_filter", x, np.max, footprint=np.eye(3), mode="mirror", **more)


@pytest.mark.parametrize(
    ("name", "args", "kwargs"),
    [
        ("correlate", [np.ones(3)], {}),
        ("correlate", [np.ones((3, 3))], {"origin": 2}),
        ("correlate1d", [[]], {}),
        ("convolve1d", [[1, 2]], {"origin": 1}),
        ("gaussian_filter", [1], {"mode": "edge"}),
        ("gaussian_filter", [(1, 2, 3)], {}),
        ("gaussian_filter", [1], {"axes": (0, 0)}),
        ("uniform_filter", [], {"output": np.zeros(3)}),
        ("minimum_filter", [], {"footprint": np.zeros((2, 2))}),
        ("median_filter", [], {}),
        ("rank_filter", [9, 3], {}),
        ("percentile_filter", [101, 3], {}),
    ],
)
def test_errors_have_scipys_types(name, args, kwargs):
    x = np.ones((4, 5), "float32")
    with pytest.raises((RuntimeError, ValueError)) as expected:
        getattr(theirs, name)(x, *args, **kwargs)
    with pytest.raises(expected.type, match=name):
        getattr(ours, name)(x, *args, **kwargs)
