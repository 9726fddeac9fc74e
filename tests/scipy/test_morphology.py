import numpy as np
import pytest
from scipy import ndimage as theirs

import jitarray as xp
from jitarray.scipy import ndimage as ours
from tests.helpers import assert_same, sample
from tests.scipy.test_filters import check, footprint, one_family

GREY = [name for name in theirs.__all__ if name.startswith(("grey", "morph")) or "tophat" in name]
STRUCTURES = [None, footprint((2, 3)), np.ones((6, 9)), footprint((9, 9)), np.zeros((3, 3))]


def blobs(shape, share=0.5):
    smooth = theirs.gaussian_filter(sample(shape), 1.5)
    return smooth < np.quantile(smooth, share)


@pytest.mark.parametrize("structure", STRUCTURES, ids=np.shape)
@pytest.mark.parametrize("kind", ["erosion", "dilation", "opening", "closing"])
def test_binary(device, kind, structure):
    x, name = blobs((45, 83), 0.9 if kind in ("erosion", "opening") else 0.1), f"binary_{kind}"
    check(device, name, x, structure)
    check(device, name, x, structure, origin=(-1, 1), border_value=1)
    check(device, name, x, structure, 3, mask=footprint(x.shape), brute_force=True)


@pytest.mark.parametrize("structure", [None, np.ones((3, 3)), np.ones((1, 5)), [[0, 1, 1]]])
@one_family
def test_until_nothing_changes(device, structure):
    x, seeds = blobs((45, 83)), sample((45, 83)) > 2.5
    for border in (0, 1):
        check(device, "binary_propagation", seeds, structure, x, border_value=border)
        check(device, "binary_erosion", ~seeds, structure, 0, x, border_value=border)
    check(device, "binary_fill_holes", x, structure)
    check(device, "binary_dilation", seeds, structure, 10**9, x)


@one_family
def test_a_flood_takes_few_launches_however_long_its_way(device):
    maze = np.ones((61, 61), bool)
    maze[1::4, 1:], maze[3::4, :-1] = False, False
    seed = xp.asarray(np.arange(maze.size).reshape(maze.shape) == 0, device=device)
    with xp.profile() as counts:
        assert_same(ours.binary_propagation(seed, mask=maze), maze)
    assert counts.launches < 60


@one_family
def test_other_axes_dtypes_and_outputs(device):
    x = blobs((6, 11, 30))
    check(device, "binary_opening", x * np.float32(0.5))
    check(device, "binary_fill_holes", x, axes=(1, 2))
    check(device, "binary_hit_or_miss", x, [[1, 1]], [[1, 0, 0, 0]], origin2=(0, 1), axes=(0, 2))
    check(device, "binary_closing", x[:0], iterations=0)
    output = xp.asarray(x, dtype=xp.uint8, device=device)
    assert ours.binary_fill_holes(output, output=output) is None
    assert_same(output, theirs.binary_fill_holes(x).astype("uint8"))


@pytest.mark.parametrize("name", GREY)
@one_family
def test_grey(device, name):
    x, heights = sample((19, 45), "uint8"), np.arange(6).reshape(2, 3) + 2
    check(device, name, x, (4, 3), mode=["wrap", "mirror"], origin=(1, -1))
    check(device, name, x, footprint=footprint((4, 3)), mode="constant", cval=9)
    check(device, name, x, structure=heights, origin=(-1, 1))


def test_heights_over_floats(device):
    x, heights = sample((19, 45), "float32"), np.arange(6).reshape(2, 3) / 4
    check(device, "grey_erosion", x, None, footprint((2, 3)), heights)


def test_structures():
    for rank, connectivity in ((0, 1), (1, 0), (2, 1), (3, 2)):
        expected = theirs.generate_binary_structure(rank, connectivity)
        assert np.array_equal(ours.generate_binary_structure(rank, connectivity), expected)
    structure = footprint((2, 3))
    result, origin = ours.iterate_structure(structure, 3, (0, 1))
    assert_same(result, theirs.iterate_structure(structure, 3))
    assert origin == [0, 3]
