"""Resampling by splines."""

import numpy as np
import pytest
import scipy
from scipy import ndimage as theirs

import jitarray as xp
from jitarray.scipy import ndimage as ours
from tests.helpers import assert_same, sample

MODES = ("constant", "nearest", "mirror", "reflect", "wrap", "grid-wrap", "grid-constant")
# Before 1.18, SciPy's splines miss their own knots on a short axis in these modes.
INEXACT = ("nearest", "reflect") if np.lib.NumpyVersion(scipy.__version__) < "1.18.0" else ()


def check(device, name, x, *arguments, tolerance=512, **options):
    result = getattr(ours, name)(xp.asarray(x, device=device), *arguments, **options)
    assert_same(result, getattr(theirs, name)(x, *arguments, **options), tolerance)


@pytest.mark.parametrize(("family", "order"), [*(("cpu", k) for k in range(6)), ("gpu", 3)])
def test_every_mode_near_and_far(families, family, order):
    # Halves of an element, where the modes and the roundings turn, and points in between.
    points = np.hstack([np.mgrid[-30:30:0.5, -9:9:0.5].reshape(2, -1), 20 * sample((2, 999))])
    for mode in (each for each in MODES if order < 2 or each not in INEXACT):
        for shape in ((11, 7), (2, 1)):
            options = {"order": order, "mode": mode, "cval": -2.5}
            check(families[family], "map_coordinates", sample(shape), points, **options)


@pytest.mark.parametrize("mode", ["mirror", "nearest", "grid-wrap"])
def test_coefficients(mode):
    if mode in INEXACT:
        pytest.skip("this SciPy is no reference")
    for order in (2, 5):
        check(None, "spline_filter", sample((3, 70, 5)), order, mode=mode, tolerance=32)
    check(None, "spline_filter1d", sample((90, 9), "float32").T, 3, 0, mode=mode, tolerance=32)


def test_affine_maps(device):
    image, volume = sample((45, 150), "float32"), sample((6, 9, 7))
    for angle in (33, 90, -200.5):
        check(device, "rotate", image[::-1], angle, tolerance=1)
    check(device, "rotate", volume, 71, (0, 1), False, mode="nearest")
    check(device, "zoom", image, (0.7, 1.9), mode="reflect", grid_mode=True, tolerance=1)
    check(device, "zoom", volume, 1.5, prefilter=False)
    check(device, "shift", volume, (0.5, -2, 1.25), mode="wrap")
    check(device, "affine_transform", volume, sample((3, 2)), 3, (5, 300))
    check(device, "affine_transform", volume, np.eye(4) + np.eye(4, k=1) / 3)
    check(device, "affine_transform", volume[0, 0], [0.3], -1, (300,), order=1)


def test_integers_round_and_saturate_as_in_scipy():
    image = sample((30, 40), "uint8")
    for order in (1, 3):
        check(None, "zoom", image, (88 / 30, 235 / 40), order=order)
    check(None, "rotate", image, 10, output=np.int8)
    check(None, "shift", image, 2.2, mode="grid-constant", cval=300)


def test_points_on_an_edge_or_a_half_round_as_in_scipy():
    for angle in (45, -225):
        check(None, "rotate", sample((8, 8), "uint8"), angle, order=0)
    check(None, "map_coordinates", np.ones((3, 3), bool), 50 * sample((2, 999)), None, 1, "nearest")
    assert ours.zoom(sample((25, 100)), (xp.float32(0.1), np.uint8(3))).shape == (2, 300)


def test_nan_spoils_all_of_its_spline():
    planes = sample((2, 150, 9))
    planes[0, 3, 4] = np.nan
    check(None, "rotate", planes, 10, (1, 2))
    check(None, "spline_filter1d", planes, 3, 1)


def test_complex_numbers_and_outputs():
    z = sample((9, 8), "complex128")
    x, expected = xp.asarray(z), theirs.shift(z, 1.5, cval=1 + 2j)
    assert ours.shift(x, 1.5, x, cval=1 + 2j) is x
    assert_same(x, expected, tolerance=64)
    assert ours.zoom(np.ones((0, 3)), 2).shape == (0, 6)


@pytest.mark.parametrize("mode", MODES)
def test_wild_coordinates_stay_in_bounds(device, mode):
    points = np.array([[np.nan, np.inf, -np.inf, 1e300, -1e18, 3e9], [1.0] * 6])
    x = xp.ones((5, 4), device=device)
    result = np.asarray(ours.map_coordinates(x, points, mode=mode, cval=1))
    np.testing.assert_allclose(result, [1 if mode == "constant" else np.nan] * 3 + [1] * 3)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda m, x: m.shift(x, 1, order=6), RuntimeError),
        (lambda m, x: m.shift(x, (1, 2, 3)), RuntimeError),
        (lambda m, x: m.zoom(x, 2, mode="edge"), RuntimeError),
        (lambda m, x: m.rotate(x, 5, (0, 2)), ValueError),
        (lambda m, x: m.map_coordinates(x, [[1.0]]), RuntimeError),
        (lambda m, x: m.affine_transform(x, np.ones((3, 3))), ValueError),
    ],
)
def test_errors_have_scipys_types(call, error):
    for module in (ours, theirs):
        with pytest.raises(error):
            call(module, np.ones((4, 4)))
