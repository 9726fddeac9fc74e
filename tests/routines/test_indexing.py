import numpy as np
import pytest

import jitarray as xp
from tests.helpers import LAYOUTS, WIDTHS, assert_same, compare, sample

SHAPE = (4, 6, 257)
s = np.s_
KEYS = [
    s[1],
    s[-1, 2, 3],
    s[..., None, ::-2],
    s[5:1, 100:],
    s[np.int64(2), np.array(1)],
    s[()],
    s[[3, 0, 3]],
    s[[]],
    s[:, [1, -1], [0, 256]],
    s[[0, 1], :, [5, 5]],
    s[0, :, np.array([[1, 2], [2, 4]])],
    s[:, 0, None, [7, 8]],
    s[:, [1, 2], ..., [3, 4]],
    s[np.array([[0], [3]], "uint8"), np.array([1, 2, 1], "int16")],
    s[..., np.arange(600) % 257],
    s[sample(SHAPE, "bool")],
    s[sample(SHAPE[:2], "bool")],
    s[1:, sample(SHAPE[1:], "bool")],
    s[[True, False, True, False], 2:, [9, 10]],
    s[True],
    s[0, False],
]


def native(m, key, x):
    """The key with its ndarrays as arrays of the namespace."""
    parts = key if isinstance(key, tuple) else (key,)
    return tuple(m.asarray(p, device=x.device) if isinstance(p, np.ndarray) else p for p in parts)


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_reading(device, key):
    compare(device, lambda m, x: (x[key], x[native(m, key, x)]), sample(SHAPE, "float32"))


@pytest.mark.parametrize("key", KEYS, ids=range(len(KEYS)))
def test_writing(device, key):
    def write(m, x, y, values):
        x[native(m, key, x)] = values
        y[key] = 1.5
        return x, y

    x = sample(SHAPE, "float32")
    compare(device, write, x, x, sample(x[key].shape, "float32", 1))


@pytest.mark.parametrize("dtype", WIDTHS)
def test_the_last_of_repeated_indices_stays(device, dtype):
    def write(m, x, indices, values):
        x[::-1][indices] = values
        return x

    indices = np.random.default_rng(0).integers(-50, 50, 20_000)
    compare(device, write, sample(50, dtype), indices, sample(20_000, dtype, 1))


@pytest.mark.parametrize("layout", ["contiguous", "reversed", "permuted"])
def test_take(device, layout):
    def take(m, x, indices, along):
        x = LAYOUTS[layout](m, x)
        return m.take(x, indices, axis=1), m.take(x, indices), m.take_along_axis(x, along, axis=-1)

    compare(device, take, sample(SHAPE), np.array([3, -1, 0, 0]), np.array([[[5, -2, 0]]]))


def test_values_are_cast_and_broadcast():
    def write(m, x):
        x[0] = 2.9
        x[1] = [1, 2, 3]
        x[2] = m.asarray([[[4.5, -5.5, 6]]])
        return x

    compare(None, write, sample((3, 3), "int32"))


def test_anything_with_index_is_an_integer():
    class Two:
        def __index__(self):
            return 2

    x = xp.arange(5)
    assert_same((x[Two()], x[Two() :], x[xp.asarray(1) : x[3]]), (2, [2, 3, 4], [1, 2]))


@pytest.mark.parametrize(
    "key", [4, -5, (0, 0, 0), [0, 4], np.array([2**64 - 1], "uint64"), 1.5, [0.5], "a", (..., ...),
            [True, False], ([0, 1], [0, 1, 2])],
)  # fmt: skip
def test_a_bad_key_raises_and_writes_nothing(key):
    x = xp.zeros((4, 3))
    for form in (key, native(xp, key, x)):
        with pytest.raises(IndexError):
            x[form]
        with pytest.raises(IndexError):
            x[form] = 1
    assert_same(x, np.zeros((4, 3)))


def test_an_index_error_shows_the_index():
    with pytest.raises(IndexError, match=r"take: index -9 is out of bounds for axis 0 with size 4"):
        xp.take(xp.zeros(4), xp.asarray([1, -9, 12]))


RANGE_KEYS = [
    lambda i: (i[:4],),
    lambda i: (i[:4], i[4:0:-1]),
    lambda i: (i[1:4], slice(None, None, -2), i[::2]),
    lambda i: (..., i[4::-2], i[2:]),
    lambda i: (2, None, i[1:], ..., i[:4]),
    lambda i: (slice(1, 3), i[3:4], i[1:2]),
    lambda i: (slice(1, 3), i[3:4], i[1:3]),
    lambda i: (i[:3], [1, 1, 0]),
]


@pytest.mark.parametrize("key", RANGE_KEYS)
def test_ranges_as_indices_read_a_copy_and_write_from_old_values(key):
    def run(m, x):
        x = m.permute_dims(x, (2, 0, 1))[:, ::-1]
        taken = x[key(m.arange(5))]
        x[key(m.arange(5))] = m.flip(x[key(m.arange(5))]) + 1
        taken[0] = 0
        return taken, x

    compare(None, run, sample((6, 7, 5), "int32"))


def test_a_range_as_an_index_needs_no_check_on_the_device(device):
    x = xp.asarray(sample((5, 5)), device=device)
    with xp.profile() as counts:
        steps = xp.arange(5, device=device)
        x[steps, steps[::-1]] = steps
    assert (counts.launches, counts.downloads) == (1, 0)
    assert_same(xp.linalg.diagonal(xp.flip(x, axis=1)), np.arange(5.0))
    with pytest.raises(IndexError, match="index 5 is out of bounds"):
        x[xp.arange(1, 6, device=device)]

    def run(m, x, repeats):
        steps, values = m.arange(-2, 3, device=x.device), m.arange(5.0, device=x.device)
        x[steps[2:3], repeats] = values
        x[m.broadcast_to(steps[3], (5,)), repeats] = values
        x[m.broadcast_to(steps[4:], (5,)), repeats] = values
        return x[steps]

    compare(device, run, sample((5, 5)), np.array([1, 1, 0, 1, 0]))


@pytest.mark.parametrize("size", [50, 200_000])
def test_a_mask_is_counted_once_until_it_changes(device, size):
    def select(m, x, y):
        mask = x > 0
        found = [x[mask], y[mask]]
        x[mask] = y[mask] + 1
        mask[3] = ~mask[3]
        found.append(x[mask])
        mask[1:] = mask[:-1]
        return *found, y[mask], y[:9][mask[:9]]

    with xp.profile() as counts:
        compare(device, select, sample(size), sample(size, seed=1))
    assert sum(event.kind == "download" and event.nbytes == 8 for event in counts.events) == 4


def test_places_from_a_sort_or_a_mask_need_no_check_until_they_change(device):
    host = sample(300)
    x = xp.asarray(host, device=device)
    order, (places,) = xp.argsort(x), xp.nonzero(x > 0)
    with xp.profile() as counts:
        found = x[order], x[places]
    assert counts.downloads == 0
    assert_same(found, (np.sort(host), host[host > 0]))
    for indices in (order, places):
        with pytest.raises(IndexError, match="out of bounds"):
            x[:200][indices]
        indices[5] = 300
        with pytest.raises(IndexError, match="index 300 is out of bounds"):
            x[indices]


@pytest.mark.parametrize("rows", [[3], [-1, 2], [4, 4], [0, 2, 4], [5, -3, 1], [-1, 0, 1]])
def test_a_short_list_of_indices_reads_a_copy_and_writes_in_order(device, rows):
    def work(m, a):
        taken, diagonal = a[rows], a[rows, rows[::-1]]
        a[rows] = a[rows[::-1]] + 1
        a[:, rows] = m.arange(len(rows), like=a)
        taken[0] = 9
        return m.concat([a.ravel(), taken.ravel(), diagonal, a[rows, 1], a[rows, [2]]])

    compare(device, work, sample((6, 6)))


def test_swapping_two_rows_uploads_nothing(device):
    host = sample((6, 6))
    a = xp.asarray(host, device=device)
    with xp.profile() as p:
        a[[1, 4]] = a[[4, 1]]
        xp.evaluate(a)
    assert not p.uploads
    assert_same(a, host[[0, 4, 2, 3, 1, 5]])
