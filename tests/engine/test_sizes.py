"""Many axes, operands, steps and elements. JITARRAY_TEST_LARGE=1 adds tests that take 9 GB."""

import gc
import os

import numpy as np
import pytest

import jitarray as xp
from jitarray._engine.nodes import Node
from tests.helpers import assert_same, compare, looks_inside_the_core, sample

large = pytest.mark.skipif(
    os.environ.get("JITARRAY_TEST_LARGE") != "1", reason="needs JITARRAY_TEST_LARGE=1"
)


@pytest.mark.parametrize("shape", [(3, 2) * 6, (2, 1, 1, 1) * 16], ids=["12", "64"])
def test_axes_that_cannot_be_collapsed(device, shape):
    def run(m, x, y):
        last, total = x.ndim - 1, x.T + y
        x.T[y > 0] = 7
        return (
            total,
            x,
            m.sum(x.T * y, axis=tuple(range(3, x.ndim, 8))),
            m.take(total, np.array([1, 0, 1]), axis=last),
            m.concat([x.T, y], axis=last),
        )

    compare(device, run, sample(shape, "int32"), sample(shape[::-1], "int32", 1))


def test_strides_that_exceed_the_bytes_for_arguments(device):
    def run(m, *arrays):
        generator = np.random.default_rng(0)
        return sum(m.permute_dims(x, generator.permutation(14).tolist()) for x in arrays)

    compare(device, run, *(sample((2,) * 14, "int64", k) for k in range(20)))


@pytest.mark.parametrize(
    "error, name, call",
    [
        (ValueError, "zeros", lambda x: xp.zeros((1,) * 65)),
        (ValueError, "stack", lambda x: xp.stack([x, x])),
        (ValueError, "expand_dims", lambda x: xp.expand_dims(x, axis=0)),
        (IndexError, "index", lambda x: x[None]),
        (IndexError, "index", lambda x: x[xp.zeros((2, 2), dtype=int)]),
        (ValueError, "take", lambda x: xp.take(x, xp.zeros((2, 2), dtype=int), axis=0)),
    ],
)
def test_a_65th_axis_is_refused(error, name, call):
    with pytest.raises(error, match=f"{name}: 65 dimensions exceed the limit of 64"):
        call(xp.zeros((1,) * 64))


def test_hundreds_of_pieces():
    def run(m, *pieces):
        ragged = [piece[: k % 7] + k for k, piece in enumerate(pieces)]
        return m.concat(ragged), m.stack(pieces, axis=1)

    compare(None, run, *(sample(7, "int32", k) for k in range(700)))


def test_hundreds_of_operands_in_a_balanced_expression():
    def run(m, *terms):
        while len(terms) > 1:
            terms = [a * b + 1 for a, b in zip(terms[::2], terms[1::2])]
        return terms[0]

    compare(None, run, *(sample(50, "int32", k) for k in range(512)))


@pytest.mark.parametrize(
    "step, count",
    [
        (lambda x, y: x * 3 + y, 100_000),
        (lambda x, y: x * x + 1, 10_000),
        (lambda x, y: x[::-1] + y[5], 2000),
    ],
    ids=["chain", "shared", "views"],
)
@looks_inside_the_core
def test_a_loop_that_is_never_read_keeps_nothing_of_its_past(step, count):
    def nodes():
        return sum(isinstance(each, Node) for each in gc.get_objects())

    def run(m, x, y):
        before = nodes()
        for _ in range(count):
            x = step(x, y)
        assert nodes() - before < 200
        return x

    with xp.profile() as counts:
        compare(None, run, sample(100, "int64"), sample(100, "int64", 1))
    assert counts.peak_bytes < 10 * 800


def test_sizes_that_no_device_holds_are_refused():
    with pytest.raises(ValueError, match="exceeds the limit"):
        xp.zeros((2**30, 2**30))
    huge = xp.broadcast_to(xp.ones((), dtype="int8"), (2**45,))
    for call in (
        lambda x: xp.evaluate(x + 1),
        lambda x: xp.concat([x, x]),
        xp.sort,
        xp.cumulative_sum,
        xp.nonzero,
    ):
        with xp.profile() as counts, pytest.raises(MemoryError, match="limited to"):
            call(huge)
        assert counts.launches == 0
    assert_same(huge[-3:] + 1, np.full(3, 2, "int8"))


def test_a_few_indices_into_a_large_array_need_no_table_of_its_size(device, monkeypatch):
    x = xp.asarray(np.zeros((1000, 1000), "int8"), device=device)
    rows, columns = np.array([[5, 999, 5], [0, 5, 999]]), np.array([7, 0, 7])
    values = np.arange(1, 7, dtype="int8").reshape(2, 3)
    monkeypatch.setattr(device.pool, "largest", x.nbytes)
    x[rows, columns] = values
    expected = np.zeros((1000, 1000), "int8")
    expected[rows, columns] = values
    assert_same(x, expected)


# The large array repeats 0 to 100, so any part of it is known without a copy on the host.
PERIOD, SIDE = 101, 46_460
SIZE = SIDE * SIDE
PLACES = np.concatenate([np.arange(-300, 300) + at for at in (300, 2**30, 2**31, SIZE - 300)])


def known(places):
    return (places % PERIOD).astype("int8")


def samples(x):
    """The elements of a contiguous array at PLACES, read without a kernel."""
    flat = xp.reshape(x, (-1,))
    return np.concatenate([np.asarray(flat[at : at + 600]) for at in PLACES[::600]])


@pytest.fixture(params=["default", "gpu"])
def roomy(request, families):
    """A device, once the pools have let go of what earlier tests used."""
    devices = {"default": xp.__array_namespace_info__().default_device(), "gpu": families["gpu"]}
    gc.collect()
    for device in devices.values():
        device.pool.release()
    return devices[request.param]


@pytest.fixture
def big(roomy):
    x = xp.tile(xp.arange(PERIOD, dtype="int8", device=roomy), (SIZE // PERIOD,))
    xp.evaluate(x)
    return x


@large
def test_large_elementwise(big):
    np.testing.assert_array_equal(samples(big * 3 - 1), known(PLACES) * 3 - 1)
    np.testing.assert_array_equal(samples(+big[::-1]), known(SIZE - 1 - PLACES))
    square, (rows, columns) = xp.reshape(big, (SIDE, SIDE)), np.divmod(PLACES, SIDE)
    np.testing.assert_array_equal(
        samples(square.T - square[:, 5:6]), known(columns * SIDE + rows) - known(rows * SIDE + 5)
    )
    # Few elements, far apart: the general kernel's work on a device that has it.
    assert_same(big[:: 2**21 + 1] + 0, known(np.arange(0, SIZE, 2**21 + 1)))


@large
def test_large_reductions(big):
    assert int(xp.sum(big)) == SIZE * 50
    assert int(xp.count_nonzero(big >= 0)) == SIZE
    assert float(xp.mean(xp.astype(big, "float32"))) == pytest.approx(50, rel=2e-7)
    square = xp.reshape(big, (SIDE, SIDE))
    assert_same(xp.sum(square, axis=0), np.arange(SIDE) % PERIOD * SIDE)
    assert_same(xp.sum(square, axis=1), np.full(SIDE, 50 * SIDE))
    big[2**31 + 5], big[-2] = 127, -1
    assert (int(xp.argmax(big)), int(xp.argmin(big))) == (2**31 + 5, SIZE - 2)


@large
def test_large_indexing(big):
    places = xp.asarray(PLACES, device=big.device)
    assert_same((big[places], xp.take(big, places - SIZE)), (known(PLACES),) * 2)
    big[places] = -big[places] - 1
    np.testing.assert_array_equal(samples(big), -known(PLACES) - 1)
    assert_same(xp.nonzero(big < 0)[0], PLACES)
    assert_same(big[big < 0], -known(PLACES) - 1)
    big[big < 0] = 1
    assert_same(big[places], np.ones(PLACES.size, "int8"))


@large
def test_a_mask_that_selects_more_than_31_bits_count(big):
    big[0] = -1
    np.testing.assert_array_equal(samples(big[big >= 0]), known(PLACES + 1)[:-1])


@large
def test_large_concat(big):
    joined = xp.concat([big[-7:], big[:-7]])
    np.testing.assert_array_equal(samples(joined), known(PLACES - 7))


@large
def test_large_scan(roomy, host_sharing_device):
    # Zeros that were never written take no memory, which leaves room for the result.
    steps = np.zeros(SIZE, "int32")
    steps[PLACES] = 1
    totals = xp.cumulative_sum(xp.asarray(steps, device=roomy, copy=False), dtype="int32")
    np.testing.assert_array_equal(samples(totals), np.arange(PLACES.size) + 1)


@large
@pytest.mark.parametrize("rows", [1, 2, SIDE])
@pytest.mark.parametrize("roomy", ["default"], indirect=True)
def test_large_sort(big, rows):
    length = SIZE // rows
    ordered = xp.sort(xp.reshape(big, (rows, length)))
    np.testing.assert_array_equal(samples(ordered), PLACES % length // (length // PERIOD))


@large
def test_large_searchsorted(roomy):
    # Each of 0 to 100 in turn, then 101 for the last 7.
    steps = xp.arange(PERIOD, dtype="int8", device=roomy)[:, None]
    ordered = xp.reshape(xp.broadcast_to(steps, (PERIOD, SIZE // PERIOD)), (-1,))
    ordered[-7:] = PERIOD
    queries = xp.asarray([-1, 50, 100, 101], dtype="int8", device=roomy)
    run = SIZE // PERIOD
    assert_same(xp.searchsorted(ordered, queries), [0, 50 * run, 100 * run, SIZE - 7])
    assert_same(xp.searchsorted(ordered, queries, side="right"), [0, 51 * run, SIZE - 7, SIZE])
