"""Grids and arrays of indices: what they cost, and where they are made."""

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import assert_same, compare, sample

GRIDS = {
    "indices": lambda m: m.indices((700, 900)),
    "sparse": lambda m: m.multiply(*m.indices((700, 900), sparse=True)),
    "mgrid": lambda m: m.mgrid[:700, 5:1805:2],
    "ogrid": lambda m: m.multiply(*m.ogrid[:700, -900:0]),
    "fromfunction": lambda m: m.fromfunction(lambda y, x: y * x, (700, 900), dtype=int),
}


@pytest.mark.parametrize("make", GRIDS.values(), ids=GRIDS)
def test_a_grid_fuses_and_takes_no_memory(make):
    with xp.profile() as profile:
        total = int(make(xp).sum())
    assert total == make(np).sum()
    assert (profile.uploads, profile.peak_bytes < 700 * 900) == (0, True)


def test_the_planes_of_a_grid_are_views():
    def write(m):
        grid = m.mgrid[:3, :4]
        y, x = grid
        y -= 1
        x[0] = 9
        return grid

    compare(None, write)


def test_a_grid_that_cannot_fit_is_refused():
    with pytest.raises(MemoryError):
        xp.mgrid[: 10**7, : 10**7]
    with pytest.raises(ValueError, match=r"indices.*limit"):
        xp.indices((2**31, 2**31))


@pytest.mark.parametrize("notation", [xp.mgrid, xp.ogrid, xp.r_, xp.c_])
def test_a_slice_needs_a_stop(notation):
    with pytest.raises(TypeError, match="with a stop"):
        notation[:]


def test_flat_indices_check_their_bounds_with_one_read(device):
    shape, flat = (70, 2**33, 9), sample(5000, "uint32").astype("int64") * 1000
    places = [xp.asarray(x, device=device) for x in np.unravel_index(flat, shape)]
    with xp.profile() as profile:
        result = xp.ravel_multi_index(places, shape)
    assert profile.downloads == 1
    assert_same(result, flat)
    places[2][4000] = 9
    with pytest.raises(ValueError, match=r"index 9 .* \(70, 8589934592, 9\)"):
        xp.ravel_multi_index(places, shape)


def test_broadcast_moves_no_data():
    x = xp.ones((300, 1))
    with xp.profile() as profile:
        assert xp.broadcast(x, np.ones(200), [[["a"]]]).shape == (1, 300, 200)
    assert (profile.uploads, profile.downloads, profile.launches) == (0, 0, 0)
