import numpy as np
import pytest

import jitarray as xp
from jitarray.lib.stride_tricks import as_strided
from tests.helpers import assert_same, compare, sample


def test_overlapping_windows_of_a_pending_array(device):
    def use(m, x):
        windows = m.lib.stride_tricks.as_strided((x * 2)[5:], (500, 40), (12, 4))
        return windows.max(1), windows + 1

    compare(device, use, sample(2000, "int32"))


def test_a_write_reaches_all_of_the_storage():
    def write(m, x):
        before = x + 0
        m.lib.stride_tricks.as_strided(x[1, 1:2].imag, (3,), (5 * 16,))[...] = 7
        m.lib.stride_tricks.as_strided(x[3], (2, 2), (-128, 32))[...] += 1
        return x, before

    compare(None, write, sample((4, 4), "complex128"))


@pytest.mark.parametrize("strides", [(8, 8), (0, 8)])
def test_a_view_that_overlaps_itself_refuses_writes(strides):
    x = xp.arange(6)
    view = as_strided(x, (3, 3), strides)
    with pytest.raises(ValueError, match="read-only"):
        view += 1
    with pytest.raises(ValueError, match="writeable"):
        view.flags.writeable = True
    assert_same(x, np.arange(6))


@pytest.mark.parametrize(
    ("shape", "strides", "problem"),
    [
        ((5,), (8,), "out of bounds"),
        ((4,), (-8,), "out of bounds"),
        ((2, 2), (2**62, 2**62), "out of bounds"),
        ((2,), (12,), "multiples of 8"),
    ],
)
def test_a_view_stays_on_the_elements_of_its_storage(shape, strides, problem):
    with pytest.raises(ValueError, match=problem):
        as_strided(xp.arange(6)[2:4], shape, strides, check_bounds=False)


def test_the_copy_of_an_ndarray_loses_no_write_and_hides_no_gap():
    data = np.asfortranarray(sample((3, 4)))
    view = as_strided(data, (5,), (16,))
    assert_same(view, np.lib.stride_tricks.as_strided(data, (5,), (16,)))
    assert not view.flags.writeable
    with pytest.raises(TypeError, match="gaps"):
        as_strided(data[::2], (2,), (8,))
