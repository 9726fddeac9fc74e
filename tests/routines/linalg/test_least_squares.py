"""lstsq, and the options of linalg that the tables' small matrices can't reach."""

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import assert_same, compare, sample


def lstsq(m, a, b):
    return m.linalg.lstsq(a, b)


@pytest.mark.parametrize("shape", [(3000, 7), (50, 40), (20, 45)], ids=str)
@pytest.mark.parametrize("sides", [(), (3,)], ids=str)
@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_shapes(device, shape, sides, dtype):
    a, b = sample(shape, dtype), sample((shape[0], *sides), dtype, 1)
    compare(device, lstsq, a, b, tolerance=512)


def test_a_deficient_rank_gives_the_shortest_solution(device):
    a = sample((900, 3)) @ sample((3, 6), seed=1)
    compare(device, lstsq, a, sample(900, seed=2), tolerance=512)


def test_many_rows_of_float32_keep_their_small_singular_values():
    a = sample((200_000, 2), "float32") * np.float32([1, 1e-3])
    compare(None, lambda m, a, b: lstsq(m, a, b)[::2], a, a @ np.float32([1, 500]), tolerance=8)


@pytest.mark.parametrize("scales", [(1e200, 1e-100), (1e-200, 1e-200), (1e-150, 1e150)])
def test_extreme_scales(scales):
    a, b = sample((60, 4)), sample(60, seed=1)
    x = xp.linalg.lstsq(a * scales[0], b * scales[1])[0]
    assert_same(x, np.linalg.lstsq(a, b)[0] * (scales[1] / scales[0]), tolerance=64)


@pytest.mark.parametrize("rows", [9, 3000])
def test_nan_in_one_side_spoils_only_its_solution(device, rows):
    a, b = sample((rows, 3)), sample((rows, 2), seed=1)
    expected = np.linalg.lstsq(a, b)
    b[4, 0] = np.nan
    on_device = xp.asarray(a, device=device)
    both, alone = xp.linalg.lstsq(on_device, b), xp.linalg.lstsq(on_device, b[:, 0])
    assert xp.isnan(both[0][:, 0]).all() and xp.isnan(alone[0]).all()
    assert_same((both[0][:, 1], alone[3]), (expected[0][:, 1], expected[3]), tolerance=64)


@pytest.mark.parametrize("shape", [(1500, 5), (2, 150, 140), (30, 200)], ids=str)
def test_r_alone_and_the_reflectors_are_lapacks(device, shape):
    def use(m, a):
        return m.linalg.qr(a, "r"), m.linalg.qr(a, "raw")

    compare(device, use, 1e30 * sample(shape), tolerance=4096)


def test_a_chain_takes_its_cheapest_order():
    tall, wide = xp.asarray(sample((2000, 2))), xp.asarray(sample((2, 2000)))
    with xp.profile() as profile:
        result = xp.linalg.multi_dot([tall, wide, tall, wide, tall])
        xp.evaluate(result)
    assert profile.peak_bytes < 2000 * 2000
    assert_same(result, np.asarray(tall @ (wide @ tall) @ (wide @ tall)), tolerance=64)


def test_a_write_to_a_flattened_factor_arrives():
    a = xp.asarray(sample((40, 40)))
    for factor in (*xp.linalg.qr(a), *xp.linalg.eigh(a), *xp.linalg.svd(a), *xp.linalg.eig(a)):
        factor.ravel()[0] = 9
        assert factor.item(0) == 9
