"""float16: stored as half, computed in float32, rounded after each step."""

import pickle

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import DTYPES, LAYOUTS, assert_same, compare, sample

EVERY_HALF = np.arange(2**16, dtype=np.uint16).view(np.float16)
PARTNERS = np.random.default_rng(0).permutation(EVERY_HALF)


def test_every_bit_pattern_survives_copies_and_widening(device):
    x = xp.asarray(EVERY_HALF, device=device)
    moved = xp.where(xp.asarray(True, device=device), xp.flip(x), x)
    np.testing.assert_array_equal(np.asarray(moved).view("u2"), EVERY_HALF[::-1].view("u2"))
    compare(device, lambda m, x: (m.astype(x, m.float32), m.astype(x, m.float64)), EVERY_HALF)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_narrowing_rounds_once_to_nearest_even(device, dtype):
    finite = np.sort(EVERY_HALF[np.isfinite(EVERY_HALF)]).astype(dtype)
    ties = np.append((finite[1:] + finite[:-1]) / 2, np.array([65520, -65520], dtype))
    extremes = np.array([np.nan, np.inf, np.finfo(dtype).max, np.finfo(dtype).tiny], dtype)
    x = np.concatenate([ties, np.nextafter(ties, np.inf), np.nextafter(ties, -np.inf), extremes])
    compare(device, lambda m, x: m.astype(x, m.float16), x)


@pytest.mark.filterwarnings("ignore::numpy.exceptions.ComplexWarning")
@pytest.mark.parametrize("dtype", DTYPES)
def test_casts_and_promotion(device, dtype):
    halves, other = np.abs(20 * sample(100)).astype("float16"), sample(100, dtype)
    compare(
        device, lambda m, h, x: (m.astype(x, m.float16), m.astype(h, x.dtype), h + x), halves, other
    )


@pytest.mark.parametrize(
    "name",
    "add subtract multiply divide maximum copysign nextafter less equal remainder".split(),
)
def test_exact_operations_match_numpy(device, name):
    compare(device, lambda m, a, b: getattr(m, name)(a, b), EVERY_HALF, PARTNERS)


def test_functions_of_one_operand(device):
    for name in ("sqrt", "abs", "negative", "floor", "round", "sign", "isnan", "signbit"):
        compare(device, lambda m, x, name=name: getattr(m, name)(x), EVERY_HALF)
    for name in ("exp", "log", "tanh", "sin"):
        result = np.asarray(getattr(xp, name)(xp.asarray(EVERY_HALF, device=device)))
        with np.errstate(all="ignore"):
            exact = getattr(np, name)(EVERY_HALF.astype("f8")).astype("f2")
        np.testing.assert_array_max_ulp(result, exact, 1)


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_fused_chain_rounds_each_step(device, layout):
    x = sample((5, 70, 70), "float16")
    compare(device, lambda m, x: (layout(m, x) * 0.1 + 3) / 1.7 - 1e-4, x)


def test_sums_and_products_accumulate_in_float32(device):
    x = (1 + sample((6000, 3)) / 4).astype("float16")
    on_device = xp.asarray(x, device=device)
    for name in ("sum", "mean", "var", "std", "max"):
        expected = getattr(np, name)(x.astype("f8"), axis=0).astype("f2")
        assert_same(getattr(xp, name)(on_device, axis=0), expected)
    gram = (x.astype("f8").T @ x.astype("f8")).astype("f2")
    assert_same(on_device.T @ on_device, gram, 1)
    assert_same(xp.vecdot(on_device, on_device, axis=0), np.diagonal(gram), 1)
    assert_same(xp.linalg.vector_norm(on_device * 100), np.float16(np.linalg.norm(x * 1e2j)), 1)
    assert_same(xp.cumulative_sum(on_device, axis=0), np.cumsum(x, 0, "f8").astype("f2"), 1)


def test_order_and_indexing(device):
    def run(m, x):
        x[x > 100] = 0.1
        order = m.argsort(x, stable=True)
        ordered = x[order]
        return order, m.sort(x), m.argmax(x), m.searchsorted(ordered, x), m.concat([x, ordered])

    compare(device, run, PARTNERS[:5000])


def test_factorisations_and_transforms_answer_in_single_precision(device):
    a = sample((8, 8), "float16")
    x, single = xp.asarray(a, device=device), a.astype("f4")
    assert_same(xp.linalg.inv(x), np.linalg.inv(single), 100)
    assert_same(xp.linalg.svdvals(x), np.linalg.svdvals(single), 10)
    assert_same(xp.fft.rfft(x), np.fft.rfft(single), 10)


def test_creation_scalars_and_storage():
    assert_same(xp.full(3, 1e6, dtype=xp.float16), np.full(3, np.inf, "f2"))
    assert_same(xp.linspace(0, 1, 7, dtype="float16"), np.linspace(0, 1, 7, dtype="f2"))
    x = xp.asarray([0.1, 2], dtype=xp.float16)
    assert float(x[0]) == float(np.float16(0.1))
    assert_same(pickle.loads(pickle.dumps(x)), np.asarray(x))
    assert_same(xp.from_dlpack(np.asarray(x)), np.asarray(x))
    assert xp.finfo(x).eps == 2**-10


def test_only_float16_input_gives_float16():
    assert "float16" not in xp.__array_namespace_info__().dtypes()
    assert xp.exp(xp.asarray([20], dtype=xp.uint8)).dtype == xp.float32
