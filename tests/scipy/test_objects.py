"""Labels, their boxes, and distance transforms."""

import numpy as np
import pytest
from scipy import ndimage as theirs

import jitarray as xp
from jitarray._routines import components
from jitarray.scipy import ndimage as ours
from tests.helpers import assert_same, sample

SHAPES = [(300,), (67, 131), (200, 3), (1, 64), (70, 1), (9, 13, 70), (4, 5, 3, 33), (1,), (0, 3)]


def noise(shape, density, seed=0):
    return np.random.default_rng(seed).random(shape) < density


def blobs(shape):
    return theirs.gaussian_filter(sample(shape), 9) > 0


def check_labels(device, mask, structure=None):
    labels, count = ours.label(xp.asarray(mask, device=device), structure)
    expected = theirs.label(mask, structure)
    assert count == expected[1]
    assert_same(labels, expected[0])


@pytest.mark.parametrize("shape", SHAPES)
def test_labels_with_any_structure(device, shape, monkeypatch):
    monkeypatch.setattr(components, "_SLAB_WORDS", 4)
    monkeypatch.setattr(components, "_SEAMS_PER_SLAB", 1)
    cube = (3,) * len(shape)
    halves = [noise(cube, 0.6 / len(shape), seed) for seed in range(8)]
    for structure in [None, np.ones(cube), *(half | np.flip(half) for half in halves)]:
        for density in (0, 0.15, 0.55, 0.9, 1):
            check_labels(device, noise(shape, density), structure)


def test_labels_of_long_winding_parts(device, monkeypatch):
    snake = np.ones((301, 257), bool)
    snake[:, 1::2] = False
    snake[0, 1::4] = snake[-1, 3::4] = True
    # As on a driver that ends long loops, so that uniting takes several launches.
    monkeypatch.setattr(components, "_budget", lambda device: 40)
    for mask in (snake, snake.T, blobs((300, 301)), noise((300, 301), 0.6)):
        check_labels(device, mask)


def test_label_fills_an_output_and_refuses_a_narrow_one():
    values = sample((80, 50), "float32").clip(0)[::-1, ::2]
    x, (expected, count) = xp.asarray(values), theirs.label(values)
    assert ours.label(x, output=x) == count > 127
    assert_same(x, expected.astype("float32"))
    with pytest.raises(RuntimeError, match="int8 can't hold"):
        ours.label(values, output=np.int8)
    with pytest.raises(AssertionError, match="symmetric"):
        ours.label(values, np.tri(3))


@pytest.mark.parametrize("shape", [(3000,), (31, 45), (5, 6, 17), ()])
def test_boxes(device, shape):
    labels = np.asarray(sample(shape, "int32") % 400 - 20)
    for most in (0, 30):
        found = ours.find_objects(xp.asarray(labels, device=device), most)
        assert found == theirs.find_objects(labels, most)


def test_value_indices():
    x = sample((13, 7), "int32") % 9 - 3
    result, expected = (module.value_indices(x, ignore_value=2) for module in (ours, theirs))
    assert list(result) == list(expected)
    assert_same(list(result.values()), list(expected.values()))


@pytest.mark.parametrize("shape", [*SHAPES, (40, 700)])
def test_distances_and_nearest_zeros(device, shape):
    for mask in (*(noise(shape, density) for density in (0, 0.5, 0.99, 0.9997, 1)), blobs(shape)):
        x = xp.asarray(mask, device=device)
        expected = theirs.distance_transform_edt(mask, return_indices=True)
        assert_same(ours.distance_transform_edt(x, return_indices=True), expected)
        assert_same(ours.distance_transform_edt(x), expected[0])
        for sampling in (0.3, [2.5, 0.7, 1.1, 3][: len(shape)]):
            result = ours.distance_transform_edt(x, sampling)
            assert_same(result, theirs.distance_transform_edt(mask, sampling), tolerance=4)


def test_distances_whose_squares_need_64_bits():
    mask = np.ones((3, 50_000), bool)
    mask[1, 7] = False
    result = ours.distance_transform_edt(mask)
    assert_same(result, theirs.distance_transform_edt(mask))


@pytest.mark.parametrize("metric", ["taxicab", "chessboard"])
def test_other_metrics(metric):
    for mask in (noise((9, 13, 70), 0.995), noise((67, 131), 0.9), np.ones((2, 3), bool)):
        result = ours.distance_transform_cdt(mask, metric)
        assert_same(result, theirs.distance_transform_cdt(mask, metric))


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "chessboard"])
def test_the_zeros_that_brute_force_finds(metric):
    for mask in (noise((5, 13, 20), 0.97), np.ones((2, 3), bool)):
        result, expected = (
            module.distance_transform_bf(mask, metric, return_indices=True)
            for module in (ours, theirs)
        )
        assert_same(result, expected)


def test_distances_fill_outputs():
    mask, distances, indices = noise((20, 30), 0.9), xp.empty((20, 30)), np.empty((2, 20, 30), "i4")
    assert ours.distance_transform_edt(mask, None, True, True, distances, indices) is None
    expected = theirs.distance_transform_edt(mask, return_indices=True)
    assert_same((distances, xp.asarray(indices)), expected)
    with pytest.raises(RuntimeError, match="distances needs shape"):
        ours.distance_transform_edt(mask, distances=distances.T)
