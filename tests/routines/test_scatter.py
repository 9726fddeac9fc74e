"""Adding and writing at indices."""

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import DTYPES, LAYOUTS, assert_same, compare, sample


def indices_into(slots, shape, dtype="int64"):
    return np.random.default_rng(1).integers(-slots, slots, shape).astype(dtype)


def whole(shape, dtype, seed=0):
    """Values whose sums are exact in any order."""
    x = sample(shape, dtype, seed)
    return np.round(x * 4) if x.dtype.kind in "fc" else x


def index_add(m, x, indices, values, axis=0):
    if m is xp:
        return xp.index_add(x, indices, values, axis)
    np.add.at(x := x.copy(), (slice(None),) * (axis % x.ndim) + (indices,), values)
    return x


def scatter_add(m, x, indices, values, axis=-1):
    if m is xp:
        return xp.scatter_add(x, indices, values, axis)
    key = list(np.indices(x.shape, sparse=True))
    key[axis] = indices
    np.add.at(x := x.copy(), tuple(key), values)
    return x


@pytest.mark.parametrize("dtype", [*DTYPES, "float16"])
def test_index_add_in_each_dtype(device, dtype):
    for count in (30, 9000):
        inputs = whole((40, 21), dtype), indices_into(40, count), whole((count, 21), dtype, 1)
        compare(device, index_add, *inputs)


@pytest.mark.parametrize("slots", [1, 255, 257, 70_000, 131_073])
def test_index_add_sizes(device, slots):
    for count in (0, 1, 8, 9, 65, 2049, 4097, 8191, 8192, 20_001):
        inputs = whole(slots, "float32"), indices_into(slots, count), whole(count, "float32", 1)
        compare(device, index_add, *inputs)


def test_indices_that_turn_negative_late(device):
    indices = np.append(np.abs(indices_into(49, 20_002)), [-3, 5] * 9)
    inputs = whole(50, "float32"), indices, whole(indices.size + 1, "float32")
    compare(device, lambda m, x, k, v: index_add(m, x, k, v[1:]), *inputs)


def test_rows_into_a_table_beyond_the_cache(device):
    inputs = whole((7001, 21), "float32"), indices_into(7001, 5000), whole((5000, 21), "float32")
    compare(device, index_add, *inputs)


@pytest.mark.parametrize("axis", [0, 1, -1])
def test_index_add_broadcasts_values(device, axis):
    x, indices = whole((5, 6, 7), "float32"), indices_into(5, (2, 9), "int32")
    shape = np.take(x, indices, axis).shape
    for values in (shape, shape[1:], (*shape[:-1], 1), ()):
        compare(device, lambda *a: index_add(*a, axis), x, indices, whole(values, "float32"))
    compare(device, lambda m, x: index_add(m, x, [1, 1, -1], 2, axis), x)
    compare(device, lambda m, x: index_add(m, x, 3, 0.5, axis), x)


@pytest.mark.parametrize("layout", ["offset", "reversed", "permuted", "broadcast"])
def test_adding_views(device, layout):
    def add(m, *arrays):
        views = [LAYOUTS[layout](m, a) for a in arrays]
        return *(scatter_add(m, *views, axis) for axis in range(3)), *arrays

    shape = (5, 6, 7)
    compare(device, add, whole(shape, "float32"), indices_into(4, shape), whole(shape, "float32"))


@pytest.mark.parametrize(
    ("shape", "index_shape", "axis"),
    [
        ((900, 4), (900, 11), 1),
        ((3, 4), (3, 17_000), 1),
        ((3, 4), (1, 17_000), 1),
        ((4, 3, 5), (20, 1, 5), 0),
        ((1, 4, 1), (3, 20, 2), 1),
        ((0, 4), (0, 3), 1),
    ],
)
def test_scatter_add_shapes(device, shape, index_shape, axis):
    x, indices = whole(shape, "float32"), indices_into(4, index_shape)
    values = whole(np.take_along_axis(x, indices, axis).shape, "float32", 1)
    compare(device, lambda *a: scatter_add(*a, axis), x, indices, values)


def test_a_crowded_slot_is_accurate_and_repeats(device):
    values = np.abs(sample(2_000_000, "float32"))
    inputs = [xp.asarray(a, device=device) for a in (np.zeros(3, "f4"), values > -1, values)]
    inputs[1] = xp.astype(inputs[1], xp.int64)
    first = xp.index_add(*inputs)
    assert_same(first, np.float32([0, values.sum(dtype="f8"), 0]), tolerance=4)
    assert_same(xp.index_add(*inputs), first)


@pytest.mark.parametrize("dtype", ["int32", "int64"])
def test_integers_wrap_and_carry_without_a_sort(device, dtype):
    limits, generator = np.iinfo(dtype), np.random.default_rng(0)
    for slots in (3, 9001):
        x, values = (
            generator.integers(limits.min, limits.max, (2, n), dtype) for n in (slots, 30_001)
        )
        values[0] %= 7
        compare(device, scatter_add, x, indices_into(slots, values.shape), values - 3)
    x, indices, values = (
        xp.asarray(a, device=device) for a in (x[0], indices_into(9, 30_001), values[0])
    )
    with xp.profile() as counts:
        xp.index_add(x, indices, values)
    assert counts.launches <= 3
    with pytest.raises(IndexError, match="index -9 is out"):
        xp.index_add(x[:8], xp.minimum(indices, 0), values)


def test_a_column_has_the_same_sums_alone_and_in_rows(families):
    for slots, count in ((3, 512), (700, 513), (40, 70_001)):
        arrays = (
            sample((slots, 5), "float32"),
            indices_into(slots, count),
            sample((count, 5), "float32"),
        )
        x, indices, values = (xp.asarray(a, device=families["gpu"]) for a in arrays)
        rows = np.asarray(xp.index_add(x[:, :4], indices, values[:, :4]))
        alone = np.asarray(xp.index_add(x[:, 2], indices, values[:, 2]))
        assert alone.tobytes() == rows[:, 2].tobytes()


def test_rows_that_start_at_any_offset(device):
    def add(m, x, indices, values):
        return [
            index_add(m, x, indices, m.reshape(values[k : k + 800], (100, 8))) for k in range(3)
        ]

    compare(device, add, whole((70, 8), "float32"), indices_into(70, 100), whole(802, "float32"))


def test_other_slots_keep_their_bits(device):
    x = xp.asarray(np.float32([-0.0, 1, 2]), device=device)
    result = np.asarray(xp.index_add(x, np.tile([1, 2], 9000), np.tile([np.inf, 1], 9000)))
    assert result.tobytes() == np.float32([-0.0, np.inf, 9002]).tobytes()


@pytest.mark.parametrize("function", [xp.index_add, xp.scatter_add, xp.put_along_axis])
def test_bad_indices_write_nothing(device, function):
    for slots, count in ((5, 3), (5, 9000), (200_000, 9000), (0, 1)):
        x = xp.ones(slots, dtype=xp.float32, device=device)
        for bad in (np.int64(slots), np.int64(-slots - 1), np.int64(-(2**63)), ~np.uint64(0)):
            indices = np.append(np.zeros(count - 1, bad.dtype), bad)
            with pytest.raises(IndexError, match=f"{function.__name__}: index {bad} is out"):
                function(x, indices, 2, 0)
        with pytest.raises(IndexError, match="must be integers"):
            function(x, [0.0], 2, 0)
        assert_same(x, np.ones(slots, "float32"))


def test_bad_arguments():
    x = xp.zeros((2, 3), dtype=xp.int32)
    with pytest.raises(TypeError, match="index_add: can't add float64 values"):
        xp.index_add(x, [0], 0.5)
    with pytest.raises(ValueError, match=r"index_add: shape \(2,\) could not be broadcast"):
        xp.index_add(x, [0], [1, 2])
    with pytest.raises(np.exceptions.AxisError):
        xp.index_add(x, [0], 1, axis=2)
    with pytest.raises(ValueError, match="differ in rank"):
        xp.scatter_add(x, [0], 1)
    with pytest.raises(IndexError, match="don't fit"):
        xp.put_along_axis(x, [[0]] * 3, 1, 1)
    with pytest.raises(ValueError, match="read-only"):
        xp.put_along_axis(xp.broadcast_to(x, (2, 2, 3)), [0], 1, None)


@pytest.mark.parametrize("layout", ["contiguous", "inner offset", "permuted"])
def test_put_along_axis_keeps_the_last_value(device, layout):
    def put(m, x, indices, values):
        view, before = LAYOUTS[layout](m, x), x + 0
        for axis in range(3):
            key = tuple(slice(None if k == axis else n) for k, n in enumerate(view.shape))
            m.put_along_axis(view, indices[key], values[key], axis)
        m.put_along_axis(view, indices[:1, :1, :2], 7, -1)
        return x, before

    shape = (9, 9, 9)
    compare(device, put, sample((4, 5, 7)), indices_into(4, shape), sample(shape, seed=1))


@pytest.mark.parametrize("layout", ["offset", "reversed", "permuted"])
def test_put_along_the_flattened_array(device, layout):
    x, indices, values = sample((4, 5, 7)), indices_into(100, 300), sample(300, seed=1)
    result = xp.asarray(x, device=device)
    xp.put_along_axis(LAYOUTS[layout](xp, result), indices, values, None)
    LAYOUTS[layout](np, x).flat[indices] = values
    assert_same(result, x)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int32", "int64"])
def test_bincount(device, dtype):
    def count(m, x, weights):
        return m.bincount(x), m.bincount(x, weights, 300), m.bincount(x[:0], minlength=2)

    for bins, size in ((7, 1), (200, 20_000), (4095, 9000), (4096, 9000), (70_000, 9000)):
        x = np.append(np.abs(indices_into(bins, size - 1)), bins).astype(dtype)
        compare(device, count, x, whole(size, "float32"))


@pytest.mark.parametrize(
    ("error", "arguments"),
    [
        (ValueError, ([1, -2],)),
        (ValueError, ([[1]],)),
        (ValueError, ([1], [1, 2])),
        (ValueError, ([1], None, -1)),
        (ValueError, ([2**62],)),
        (TypeError, (np.ones(2),)),
        (TypeError, ([1], np.array([1j]))),
    ],
)
def test_bincount_refuses(error, arguments):
    with pytest.raises(error, match="bincount"):
        xp.bincount(*arguments)


def test_a_gpu_keeps_the_order_of_indices_until_they_are_written(families):
    places, values = sample(20_000, "int64") % 50, sample(20_000, "float32")
    index, x = (xp.asarray(a, device=families["gpu"]) for a in (places, values))

    def sums(slots):
        with xp.profile() as counts:
            return np.asarray(xp.index_add(x[:slots] * 0, index, x)), counts

    (first, fresh), _, (third, kept) = sums(50), sums(50), sums(50)
    np.testing.assert_array_equal(first, third)
    assert kept.launches < fresh.launches - 2
    used = xp.memory_stats(x.device).used_bytes
    xp.release_memory(x.device)
    assert xp.memory_stats(x.device).used_bytes <= used - index.nbytes
    sums(50), sums(50)
    index[7] = places[7] = (places[7] + 1) % 50
    np.testing.assert_allclose(sums(50)[0], np.bincount(places, values), atol=1e-4)
    for _ in range(3):
        with pytest.raises(IndexError):
            sums(49)
