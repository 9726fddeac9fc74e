"""Elementwise kernels on every length, offset and layout."""

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import LAYOUTS, LENGTHS, WIDTHS, assert_same, compare, sample


@pytest.mark.parametrize("dtype", WIDTHS)
def test_lengths_and_offsets(device, dtype):
    x = sample(max(LENGTHS) + 20, dtype)
    for offset in (0, 1, 4, 16):
        for n in LENGTHS:
            compare(device, lambda m, x, part=slice(offset, offset + n): x[part] + x[part], x)


@pytest.mark.parametrize("dtype", WIDTHS)
def test_a_write_touches_nothing_beside_its_target(device, dtype):
    def write(m, x, y, part):
        x[part] = -y[part]
        return x

    x, y = sample(1100, dtype), sample(1100, dtype, 1)
    for start in (0, 1, 16):
        for n in (n for n in LENGTHS if n < 1050):
            compare(device, lambda m, x, y, s=slice(start, start + n): write(m, x, y, s), x, y)


@pytest.mark.parametrize("dtype", WIDTHS)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_reading_each_layout(device, layout, dtype):
    view = LAYOUTS[layout]
    for shape in [(2, 6, 257), (3, 70, 128), (2, 3, 5)]:
        other = sample(view(np, np.empty(shape)).shape, dtype, 1)
        compare(device, lambda m, x, y: view(m, x) - y, sample(shape, dtype), other)


@pytest.mark.parametrize("dtype", ["int8", "complex64"])
@pytest.mark.parametrize("layout", [name for name in LAYOUTS if name != "broadcast"])
def test_writing_each_layout(device, layout, dtype):
    def write(m, x, y):
        target = LAYOUTS[layout](m, x)
        target += y
        return x

    x = sample((2, 6, 257), dtype)
    compare(device, write, x, sample(LAYOUTS[layout](np, x).shape, dtype, 1))


@pytest.mark.parametrize(
    "shapes",
    [
        ((300, 257), (257,)),
        ((300, 257), (300, 1)),
        ((999, 3), (3,)),
        ((40, 1, 64), (1, 50, 1)),
        ((5000,), ()),
    ],
)
def test_broadcasting(device, shapes):
    compare(device, lambda m, a, b: a * b, *(sample(shape, "float32") for shape in shapes))


@pytest.mark.parametrize("side", [33, 64, 250, 515])
def test_transposed_operand(device, side):
    compare(device, lambda m, a: a + a.T, sample((side, side), "float32"))


def test_many_axes(device):
    order = (3, 7, 0, 11, 5, 9, 1, 10, 2, 6, 4, 8)
    compare(device, lambda m, x: m.permute_dims(x, order) + x, sample((2,) * 12, "int32"))


def test_more_elements_than_32_bit_indices_hold(device):
    x = xp.broadcast_to(xp.asarray([[1], [2], [3]], dtype=xp.int8, device=device), (3, 2**28))
    assert_same(xp.sum(x, axis=1), np.array([1, 2, 3]) * 2**28)


@pytest.mark.parametrize("shape", [(0,), (3, 0), (0, 4, 2), ()])
def test_empty_and_0d_arrays(device, shape):
    compare(device, lambda m, x: m.asarray(x * 2 + x), sample(shape))


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_more_transposed_operands_than_local_memory_holds(device, dtype):
    inputs = [sample((3, 70, 130), dtype, seed) for seed in range(9)]
    compare(device, lambda m, *xs: sum(x.mT for x in xs), *inputs)
