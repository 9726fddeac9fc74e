"""Sorting, searching and sets."""

import inspect

import numpy as np
import pytest

import jitarray as xp
from jitarray._routines import radix
from jitarray._runtime.arithmetic import flushes_subnormals
from tests.helpers import DTYPES, LAYOUTS, LENGTHS, assert_same, compare, sample, twin


def with_ties(shape, dtype):
    return np.random.default_rng(0).choice(sample(40, dtype), shape)


def with_special_values(shape, dtype):
    x = np.round(sample(shape, dtype), 2)
    specials = np.array([np.nan, -np.nan, 0.0, -0.0, np.inf, -np.inf], dtype)
    x.flat[::3] = np.random.default_rng(1).choice(specials, x.flat[::3].size)
    return x


@pytest.mark.parametrize("dtype", [*DTYPES, "float16"])
def test_sorts_in_each_dtype_are_stable(device, dtype):
    compare(device, lambda m, x: (m.sort(x), m.argsort(x, stable=True)), with_ties(777, dtype))


def test_sort_lengths(device):
    for n in [0, *LENGTHS]:
        compare(device, lambda m, x: m.argsort(x, stable=True), with_ties((3, n), "int32"))


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8", "int32", "uint64"])
def test_sorts_of_each_kind_of_shape_keep_every_bit(device, dtype):
    floating = np.dtype(dtype).kind == "f"
    shapes = [(300, 9), (70, 64), (70, 65), (9, 96), (9, 97), (3, 2048), (2, 65_537)]
    for shape in shapes:
        x = with_special_values(shape, dtype) if floating else sample(shape, dtype)
        for descending in (False, True):
            order = np.argsort((-x if floating else ~x) if descending else x, stable=True)
            array = xp.asarray(x, device=device)
            assert_same(xp.argsort(array, descending=descending), order)
            values = np.asarray(xp.sort(array, descending=descending))
            assert values.tobytes() == np.take_along_axis(x, order, -1).tobytes()


def test_long_sorts_of_patterned_input(device):
    for x in (np.arange(200_001), np.arange(131_073)[::-1] // 3, np.full(65_537, -1)):
        compare(device, lambda m, x: m.argsort(x[1:], stable=True), x.astype("int32"))


@pytest.mark.parametrize("dtype", ["int16", "float32", "float64"])
def test_passes_that_look_back_are_one_launch_each(families, dtype, monkeypatch):
    device = families["gpu"]
    if "NVIDIA" not in device.platform:
        if "Intel" not in device.platform or device.type != "cpu":
            pytest.skip("work-groups may not be able to wait for each other here")
        monkeypatch.setattr(radix, "_has_ballots", lambda device: True)
        assert inspect.unwrap(radix._looks_back)(device)
        monkeypatch.setattr(radix, "_has_ballots", lambda device: False)
        monkeypatch.setattr(radix, "_looks_back", lambda device: True)
    monkeypatch.setattr(radix, "_LONG_SWEEP", 1 << 12)
    for shape in ((3, 30_001), (122_880,)):
        x = sample(shape, dtype) if dtype == "int16" else with_special_values(shape, dtype)
        array = xp.asarray(x, device=device)
        with xp.profile() as counts:
            order = xp.argsort(array, descending=True)
        assert counts.launches == 2 + x.itemsize
        assert_same(order, np.argsort(~x if dtype == "int16" else -x, stable=True))


def test_a_small_sort_is_one_launch(device):
    x = xp.asarray(sample((5, 300), "float32"), device=device)
    with xp.profile() as counts:
        xp.argsort(x)
    assert (counts.launches, counts.downloads) == (1, 0)


@pytest.mark.parametrize("layout", ["contiguous", "reversed", "permuted"])
def test_sorts_along_each_axis(device, layout):
    def sort(m, x):
        return [m.argsort(LAYOUTS[layout](m, x), axis=axis, stable=True) for axis in range(3)]

    compare(device, sort, with_ties((2, 6, 257), "int32"))


def test_nan_sorts_last_and_zeros_tie(device):
    x = xp.asarray([np.nan, 0.0, -np.inf, -np.nan, -0.0, 0.0, np.inf, 1.0, -0.0], device=device)
    assert_same(xp.argsort(x), [2, 1, 4, 5, 8, 7, 6, 0, 3])
    assert_same(xp.argsort(x, descending=True), [6, 7, 1, 4, 5, 8, 2, 0, 3])


@pytest.mark.parametrize("dtype", ["float32", "float64", "complex64"])
@pytest.mark.parametrize("family", ["cpu", "gpu"])
def test_subnormals_keep_their_order_where_arithmetic_flushes_them(family, dtype, monkeypatch):
    monkeypatch.setenv("PYOPENCL_BUILD_OPTIONS", "-cl-denorms-are-zero")
    device = twin(family)
    if not flushes_subnormals(device) or (dtype == "float64" and not device.has_float64):
        pytest.skip("this driver ignores the option, or has no float64")
    steps = np.array([-3, -1, -0.0, 0, 1, 2, 5, np.inf, np.nan], np.finfo(dtype).dtype)
    parts = np.random.default_rng(0).choice(steps * np.finfo(dtype).smallest_subnormal, 1200)
    x = parts.view(dtype)[:600]
    for rows in (x.reshape(-1, 6), x):
        compare(device, lambda m, x: m.argsort(x, stable=True), rows)
        order = xp.argsort(xp.asarray(rows, device=device), descending=True)
        assert_same(order, np.argsort(-rows, stable=True))
    for side in ("left", "right"):
        compare(device, lambda m, x, side=side: m.searchsorted(m.sort(x), x, side=side), x)
    x = x[~np.isnan(x)]
    compare(device, lambda m, x: (*m.unique_all(x), m.isin(x, x[:3])), x)


@pytest.mark.parametrize("side", ["left", "right"])
def test_searchsorted(device, side):
    def search(m, x, queries):
        by_sorter = m.searchsorted(x, queries, side=side, sorter=m.argsort(x))
        return (
            by_sorter,
            m.searchsorted(m.sort(x), queries.T, side=side),
            m.searchsorted(m.sort(x), 0.25),
        )

    values = np.append(with_ties(500, "float64"), np.nan)
    compare(device, search, values, np.append(values[-99:], 7).reshape(4, 25))


@pytest.mark.parametrize("dtype", ["float16", "int32", "complex64"])
def test_searchsorted_lengths(device, dtype):
    for length, queries in ((0, 3), (1, 63), (2, 64), (3, 65), (255, 0), (256, 257), (1025, 999)):
        inputs = np.sort(with_ties(length + 1, dtype)), with_ties(queries, dtype)
        compare(device, lambda m, x, q: m.searchsorted(x[1:], q), *inputs)


def test_searching_for_an_integer_outside_the_dtype():
    compare(None, lambda m, x: m.searchsorted(x, 1000), np.array([1, 5], "int8"))


@pytest.mark.parametrize("shape", [(2, 6, 257), (), (0, 2)])
def test_unique(device, shape):
    x = np.asarray(with_ties(shape, "int32"))
    compare(device, lambda m, x: (*m.unique_all(x), *m.unique_counts(x)[1:]), x)
    assert_same(xp.unique_values(xp.asarray(x, device=device)), np.unique(x))


def test_each_nan_is_unique_and_zeros_are_one_value():
    values, counts = xp.unique_counts(xp.asarray([np.nan, 0.0, np.nan, -0.0]))
    assert_same((values, counts), ([0.0, np.nan, np.nan], [2, 1, 1]))


def test_isin(device):
    x = with_ties((30, 50), "int16")
    compare(device, lambda m, x: (m.isin(x, x[0, :9]), m.isin(x, x[0, :0], invert=True)), x)
    large = xp.asarray([2**64 - 1, 2**62 + 1, 5], dtype=xp.uint64, device=device)
    assert_same(xp.isin(xp.asarray([-1, 2**62, 5], device=device), large), [False, False, True])


@pytest.mark.parametrize("shape", [(70_000,), (2, 6, 257), (0, 3)])
def test_nonzero(device, shape):
    compare(
        device,
        lambda m, x: (*m.nonzero(x), m.count_nonzero(x, axis=0)),
        sample(shape, "bool") * 1.5,
    )


@pytest.mark.parametrize("dtype", ["int8", "float16", "float32", "float64", "complex128"])
def test_masks_of_each_density(device, dtype):
    for size in (1, 15, 16, 17, 4095, 4097, 65_536, 140_001):
        x, chance = sample(size + 1, dtype), np.random.default_rng(size).random(size + 1)
        for density in (0, 0.001, 0.5, 1):
            mask = chance < density
            compare(device, lambda m, x, k: (x[1:][k[:-1]], x[:-1][k[1:]]), x, mask)


def test_a_mask_takes_no_room_for_ranks(device):
    x = xp.asarray(sample(1 << 20, "float32"), device=device)
    mask = xp.asarray(np.arange(1 << 20) % 100 == 0, device=device)
    with xp.profile() as counts:
        xp.evaluate(x[mask])
    assert counts.peak_bytes < 1 << 16
    assert counts.downloads == 1


@pytest.mark.parametrize(
    "shape",
    [(999, 5), (70, 17), (9, 1000), (3, 4097), (2, 16_385), (700, 3), (9000, 21), (300, 1100)],
)
def test_running_sums_are_nearly_exact_along_each_axis(device, shape):
    x = sample(shape, "float32") + np.float32(100)
    for axis in (0, 1):
        result = np.asarray(xp.cumulative_sum(xp.asarray(x, device=device), axis=axis))
        np.testing.assert_allclose(result, np.cumsum(x, axis, "float64"), rtol=2**-23)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_long_running_products(device, dtype):
    x = np.random.default_rng(0).choice([1, -1] if dtype == "float32" else [1, 1j], (2, 17_001))
    x = (x * np.resize([0.5, 2], x.shape[1])).astype(dtype)
    compare(device, lambda m, x: (m.cumulative_prod(x, axis=1), m.cumulative_prod(x.T, axis=0)), x)


def test_a_running_sum_is_spoiled_only_from_an_infinity_on(device):
    x = np.ones(40_000, "float32")
    x[[20_005, 30_003]] = np.inf, -np.inf
    compare(device, lambda m, x: m.cumulative_sum(x), x)
    compare(device, lambda m, x: m.cumulative_sum(x[:2000]), np.ones(2000, "float16"))
