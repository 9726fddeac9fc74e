import numpy as np
import pytest

import jitarray as xp

from .helpers import DTYPES, assert_same, compare, sample

SHAPES = [
    ((7,), (7,)),
    ((300, 257), (257,)),
    ((257,), (2, 257, 30)),
    ((65, 17), (17, 63)),
    ((193, 257), (257, 17)),
    ((6, 40_000), (40_000, 5)),
    ((2, 1, 9, 20), (3, 20, 33)),
    ((500, 3, 3), (500, 3, 3)),
    ((1, 30), (30, 40)),
    ((4, 0), (0, 5)),
    ((0, 4), (4, 5)),
]


@pytest.mark.parametrize("shapes", SHAPES, ids=str)
def test_shapes(device, shapes):
    # Small whole numbers make every order of summation exact.
    inputs = [(sample(shape, "int8", k) // 16).astype("float32") for k, shape in enumerate(shapes)]
    compare(device, lambda m, a, b: a @ b, *inputs)


@pytest.mark.parametrize("dtype", DTYPES)
def test_dtypes(device, dtype):
    compare(
        device,
        lambda m, a, b: a @ b,
        sample((19, 5), dtype),
        sample((5, 21), dtype, 1),
        tolerance=8,
    )


def test_strided_operands(device):
    def products(m, x):
        return (
            x.T @ x,
            x @ x.T,
            x[::-1, 1::2] @ x[3:38, ::-3],
            (x + 1) @ m.broadcast_to(x[0], (70, 70)),
        )

    compare(device, products, sample((90, 70)), tolerance=64)


@pytest.mark.parametrize("axes", [0, 1, ([2, 0], [0, 1])])
def test_tensordot(device, axes):
    inputs = sample((4, 5, 6), "int32"), sample((6, 4, 7), "int32")
    compare(device, lambda m, a, b: m.tensordot(a, b, axes=axes), *inputs)


def test_vecdot_conjugates(device):
    inputs = sample((3, 40, 5), "complex128"), sample((40, 1), "complex128")
    compare(device, lambda m, a, b: m.vecdot(a, b, axis=-2), *inputs, tolerance=16)


def test_in_place_product():
    a = xp.asarray([[1, 2], [3, 4]])
    row = a[0]
    a @= a
    assert_same(row, [7, 10])


def test_nan_stays_in_its_row(device):
    a = sample((20, 19))
    a[19, 18] = np.nan
    compare(device, lambda m, a, b: a @ b, a, sample((19, 21)), tolerance=16)
