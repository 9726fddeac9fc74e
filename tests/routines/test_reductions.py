import math

import numpy as np
import pytest

import jitarray as xp
from jitarray._engine.schedule import reduce_plan
from jitarray._kernels.fused import LOAD
from jitarray._kernels.reducers import Pass
from jitarray._layout import contiguous_strides
from tests.helpers import (
    DTYPES,
    LAYOUTS,
    LENGTHS,
    REALS,
    WIDTHS,
    assert_same,
    compare,
    sample,
    twin,
)

AXES = [None, 0, 1, 2, (0, 1), (0, 2), (1, 2)]
SHAPES = [(70_001, 3), (3, 70_001), (5000, 128), (300, 1100), (1500, 17), (2, 2)]


@pytest.mark.parametrize("dtype", DTYPES)
def test_each_reduction_in_each_dtype(device, dtype):
    x = sample(77, dtype)
    for name in (
        "sum",
        "prod",
        "max",
        "min",
        "argmax",
        "argmin",
        "all",
        "any",
        "mean",
        "var",
        "std",
    ):
        compare(device, lambda m, x, name=name: getattr(m, name)(x), x, tolerance=64)


@pytest.mark.parametrize("dtype", WIDTHS)
def test_lengths_and_offsets(device, dtype):
    x = sample(max(LENGTHS) + 1, "int8").astype(dtype)
    for start in (0, 1):
        for n in LENGTHS:
            part = slice(start, start + n)
            compare(device, lambda m, x, s=part: (m.sum(x[s], dtype=dtype), m.argmax(x[s])), x)


@pytest.mark.parametrize("name", ["sum", "argmin"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_axis_of_every_layout(device, layout, name):
    def reduce(m, x):
        axes = AXES if name == "sum" else AXES[:4]
        return [getattr(m, name)(LAYOUTS[layout](m, x), axis=axis) for axis in axes]

    compare(device, reduce, sample((2, 6, 257), "int8").astype("float32"))


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("axis", [0, 1])
def test_tall_and_wide_arrays(device, shape, axis):
    def reduce(m, x):
        return m.sum(x, axis=axis), m.max(x, axis=axis, keepdims=True), m.argmax(x, axis=axis)

    x = sample(shape, "int8").astype("float64")
    compare(device, reduce, x)
    compare(device, lambda m, x: m.std(x, axis=axis, correction=1), x, tolerance=2000)


@pytest.mark.parametrize("axis", [0, 1])
def test_long_float32_statistics_with_a_large_mean(device, axis):
    host = np.moveaxis(sample((2_000_000, 2)) + 10_000, 0, axis).astype("float32", order="C")
    x = xp.asarray(host, device=device)
    for name in ("sum", "mean", "var"):
        exact = getattr(np, name)(host.astype("float64"), axis=axis).astype("float32")
        assert_same(getattr(xp, name)(x, axis=axis), exact, tolerance=4)


@pytest.mark.parametrize("dtype", REALS)
def test_nan_and_ties(device, dtype):
    def reduce(m, x):
        return [getattr(m, name)(x) for name in ("max", "min", "argmax", "argmin", "sum")]

    for background in (0, np.inf, -np.inf):
        for value in (np.nan, 1, -1):
            x = np.full(70_000, background, dtype)
            x[[33_001, 33_017, 69_999]] = value
            compare(device, reduce, x)


def test_a_product_survives_parts_that_overflow(device):
    x = np.tile(np.float32([2.0**100, 2.0**-100]), 1000)
    assert float(xp.prod(xp.asarray(x, device=device))) == 1


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (1, 3), (3, 1)])
def test_empty_and_single_axes(shape):
    for name in ("sum", "prod", "all", "any", "mean", "var", "count_nonzero"):
        compare(
            None, lambda m, x, name=name: getattr(m, name)(x, axis=0), sample(shape), tolerance=8
        )


@pytest.mark.parametrize(("rows", "launches"), [(8192, 1), (8193, 2)])
def test_a_gpu_splits_only_a_long_reduction(families, rows, launches):
    host = sample((rows, 8), "int64")
    x = xp.asarray(host, device=families["gpu"])
    with xp.profile() as counts:
        total = xp.sum(x, axis=0)
    assert counts.launches == launches
    assert_same(total, host.sum(axis=0))


@pytest.mark.parametrize(("shape", "axes"), [((2**33,), (0,)), ((2**26, 128), (0,))])
def test_no_item_gets_more_rounds_than_rusticl_runs(shape, axes):
    device, dtype = twin("gpu"), np.dtype("float32")
    device.compute_units, device.ends_long_loops = 1, True
    layouts, stage = ((shape, contiguous_strides(shape), 0),), Pass("sum", dtype, dtype, False)
    plan = reduce_plan.plan(
        device, ((LOAD, dtype),), (0,), shape, layouts, layouts[0][1], axes, stage
    ).plan
    assert 2**33 / (plan.groups * device.group_size * plan.loop.width) < 65535


def test_sums_repeat_bit_for_bit(device):
    x = xp.asarray(sample(1_000_003, "float32"), device=device)
    assert len({float(xp.sum(x)) for _ in range(5)}) == 1


@pytest.mark.parametrize("dtype", DTYPES)
def test_scans_in_each_dtype(device, dtype):
    compare(device, lambda m, x: m.cumulative_sum(x), sample(5000, dtype), tolerance=200)
    compare(device, lambda m, x: m.cumulative_prod(x, dtype=dtype), sample(40, dtype), tolerance=40)


@pytest.mark.parametrize("layout", ["contiguous", "reversed", "permuted"])
def test_scans_along_each_axis(device, layout):
    def scan(m, x):
        return [
            m.cumulative_sum(LAYOUTS[layout](m, x), axis=k, include_initial=k == 1)
            for k in range(3)
        ]

    compare(device, scan, sample((2, 70, 257), "int64"))


def test_scan_lengths(device):
    for n in [0, *LENGTHS]:
        compare(device, lambda m, x: m.cumulative_sum(x), sample(n, "int64"))


def test_a_long_float32_scan_stays_accurate(device):
    x = np.full(3_000_000, 0.1, "float32")
    exact = np.cumsum(x, dtype="float64").astype("float32")
    assert_same(xp.cumulative_sum(xp.asarray(x, device=device)), exact, tolerance=2)


PENDING = {
    "plain": lambda x: x * 2,
    "offset": lambda x: x[1:, 1:] - x[:-1, :-1],
    "strided": lambda x: -x[::-1, ::2],
    "broadcast": lambda x: x - x[0],
    "transposed": lambda x: x.T * 2,
    "reordered": lambda x: xp.ascontiguousarray(x.T),
    "mixed widths": lambda x: (x * x.astype("complex128")).real.astype(x.dtype) * xp.sign(x),
    "draw": lambda x: xp.random.default_rng(0, device=x.device).standard_normal(x.shape, x.dtype),
}


@pytest.mark.parametrize("pending", PENDING.values(), ids=PENDING)
@pytest.mark.parametrize(("dtype", "shape"), [("float32", (301, 700)), ("float64", (9000, 21))])
def test_computing_its_input_changes_no_bit_of_a_reduction(device, pending, dtype, shape):
    # Terms of many sizes that nearly cancel, so that even a compensated sum shows their order.
    half = sample(math.prod(shape) // 2, dtype)
    half *= 2.0 ** np.random.default_rng(0).integers(-40, 40, half.size)
    x = xp.asarray(np.append(half, -half[::-1]).reshape(shape), device=device)
    for function, axis in [(xp.sum, None), (xp.sum, 0), (xp.sum, 1), (xp.prod, None)]:
        terms = pending(x) if function is xp.sum else xp.tanh(pending(x)) * 0.01 + 1
        before = function(terms, axis=axis)
        xp.evaluate(terms)
        assert_same(function(terms, axis=axis), before)


def test_a_reduction_of_any_layout_stores_no_terms(device):
    x = xp.asarray(sample((301, 700), "float32"), device=device)
    with xp.profile() as counts:
        xp.evaluate(xp.prod(x - x[0]), xp.var(x.T), xp.sum(x[1:, 1:] * x[:-1, :-1]))
    assert counts.peak_bytes < x.nbytes / 10


@pytest.mark.parametrize(
    ("name", "dtype"), [("sum", "float32"), ("prod", "complex64"), ("argmin", "int8")]
)
def test_a_cpu_gives_a_row_the_same_bits_alone_and_among_others(families, name, dtype):
    x, reduce = xp.asarray(sample((37, 70), dtype), device=families["cpu"]), getattr(xp, name)
    together = reduce(x, axis=1)
    assert_same(together, np.array([np.asarray(reduce(row)) for row in x]))
    assert_same(together, getattr(np, name)(np.asarray(x), axis=1), tolerance=256)
