import numpy as np
import pytest

import jitarray as xp
from jitarray._routines import gemm
from jitarray._routines.matmul import subtract_product

from .helpers import DTYPES, assert_same, compare, sample, twin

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
    ((3, 5000), (5000, 4)),
    ((1000, 64), (64, 5)),
    ((400, 300), (300, 1100)),
    ((70, 130, 20), (20, 140)),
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
    def multiply(m, x):
        return (
            x.T @ x,
            x @ x.T,
            x[::-1, 1::2] @ x[3:38, ::-3],
            (x + 1) @ m.broadcast_to(x[0], (70, 70)),
        )

    compare(device, multiply, sample((90, 70)), tolerance=64)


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


def whole_numbers(shape, dtype, seed=0):
    return np.round(4 * sample(shape, dtype, seed))


@pytest.mark.parametrize("dtype", ["float64", "complex64"])
def test_transposed_operands_are_not_copied(device, dtype):
    a, b = whole_numbers((300, 150), dtype), whole_numbers((140, 300), dtype, 1)
    x, y = xp.asarray(a, device=device), xp.asarray(b, device=device)
    with xp.profile() as p:
        result = x.T @ y.T
    assert (p.launches, p.peak_bytes) == (1, 150 * 140 * a.itemsize)
    assert_same(result, a.T @ b.T)


@pytest.mark.parametrize("shape", [(20_001, 67), (150, 700)])
def test_a_matrix_by_its_own_transpose(device, shape):
    compare(device, lambda m, x: (x.T @ x, x[1:].T @ x[:-1]), whole_numbers(shape, "float32"))


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
@pytest.mark.parametrize("cut", [1, 3, 40])
def test_subtracting_a_product_within_one_storage(device, dtype, cut):
    def update(m, x):
        before = x + 0
        for y in (x, x.mT, x[:, :6, :6]):
            c, a, b = y[:, cut:, cut:], y[:, cut:, :cut], y[:, :cut, cut:]
            if m is np:
                c -= a @ b
            else:
                subtract_product(c._view, a._view, b._view)
        return before, x

    compare(device, update, whole_numbers((2, 90, 110), dtype), tolerance=8)


@pytest.mark.parametrize("vector_bytes", [16, 64])
def test_kernels_for_other_instruction_sets(vector_bytes):
    device = twin("cpu")
    device.vector_bytes = vector_bytes
    compare(device, lambda m, a: (a @ a, a.T @ a), whole_numbers((270, 270), "float32"))


@pytest.mark.parametrize("family", ["cpu", "gpu"])
def test_tuning_keeps_the_bits_and_is_remembered(family, tmp_path, monkeypatch):
    monkeypatch.setenv("JITARRAY_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(gemm, "_WORTH_TUNING", {False: 0, True: 0})
    monkeypatch.setattr(gemm, "_gpu_kind", lambda *sizes: "large")

    def kernels_used(calls):
        device = twin(family)
        a = xp.asarray(sample((150, 600), "float32"), device=device)
        b = xp.asarray(sample((600, 200), "float32"), device=device)
        assert len({np.asarray(a @ b).tobytes() for _ in range(calls)}) == 1
        return sum("void matmul" in source for source in device._kernels)

    assert kernels_used(3) == 1
    assert kernels_used(12) > 1
    assert kernels_used(12) == 1
