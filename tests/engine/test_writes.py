"""Views write through, and laziness can't be observed."""

import copy
import signal

import numpy as np
import pytest

import jitarray as xp
from jitarray._runtime.program import Kernel
from tests.helpers import assert_same, compare, sample

VIEWS = {
    "slice": lambda m, x: x[1:, ::2],
    "row": lambda m, x: x[2],
    "element": lambda m, x: x[2, 3, ...],
    "permute_dims": lambda m, x: m.permute_dims(x, (1, 0))[1:],
    "flip": lambda m, x: m.flip(x, axis=1)[:, :2],
    "squeeze": lambda m, x: m.squeeze(x[:1], axis=0),
    "expand_dims": lambda m, x: m.expand_dims(x, axis=1),
    "diagonal": lambda m, x: m.reshape(x, (-1,))[::7],
    "unstack": lambda m, x: m.unstack(x, axis=1)[4],
}


@pytest.mark.parametrize("pending", [False, True])
@pytest.mark.parametrize("view", VIEWS)
def test_views_write_through_both_ways(device, view, pending):
    def program(m, x):
        x = x * 2 if pending else x
        part = VIEWS[view](m, x)
        part += 10
        x *= 3
        return x, part

    compare(device, program, sample((6, 6)))


def test_pending_results_keep_their_inputs(device):
    def program(m, x, indices, mask):
        results = [
            x + 1,
            x[::2] * 2,
            x[indices],
            m.where(mask, x, 0),
            x[3],
            m.asarray(x, copy=True),
        ]
        x[1:] = 7
        indices[0] = 5
        mask[:4] = True
        x += 1
        return [*results, x]

    compare(device, program, sample(40), np.array([3, 1, 9]), sample(40, "bool"))


@pytest.mark.parametrize("side", [5, 130])
def test_overlapping_updates_read_the_old_values(device, side):
    def program(m, a):
        a += a.T
        a[1:] = a[:-1]
        a[:, :-1] -= a[:, 1:]
        a[::-1] = a
        a[1:] *= a[1]
        a[[0, 1]] = a[[1, 0]]
        a[0, 0], a[1, 1] = a[1, 1], a[0, 0]
        return a

    compare(device, program, sample((side, side)))


def test_a_value_outlives_a_write_to_its_own_input(device):
    def program(m, x):
        value = x[1:] * 2
        later = value + 1
        x[1:] = value
        x[1:] += 5
        return x, value, later

    compare(device, program, sample(50))


@pytest.mark.parametrize(
    "make",
    [
        lambda x: +x,
        lambda x: xp.astype(x, x.dtype),
        lambda x: xp.clip(x),
        lambda x: xp.roll(x, 0),
        lambda x: xp.tile(x, (1,)),
        lambda x: xp.concat([x]),
        lambda x: xp.sum(x, axis=()),
        lambda x: xp.reshape(x, (4,), copy=True),
        lambda x: xp.meshgrid(x)[0],
        copy.copy,
        copy.deepcopy,
    ],
)
def test_a_computed_result_never_aliases_its_input(make):
    x = xp.asarray([1.0, 2.0, 3.0, 4.0])
    make(x)[:2] = 0
    assert_same(x, [1.0, 2.0, 3.0, 4.0])


def test_in_place_chains_stay_pending(device):
    x = xp.asarray(sample(100), device=device)
    with xp.profile() as p:
        x += 1
        x *= x
        x[x > 2] = 0
        xp.evaluate(x)
    assert p.launches == 1


def random_step(m, arrays, choice):
    """One step of a random program. `choice` holds its random numbers."""
    kind, first, second, target, start, other = choice
    a, b = arrays[first % 4], arrays[second % 4]
    here, there = slice(start % 9, start % 9 + 30), slice(other % 9, other % 9 + 30)
    match kind % 9:
        case 0:
            arrays[target % 4] = a + b
        case 1:
            a += b
        case 2:
            a[here] = b[there]
        case 3:
            a[here] -= b[there] * 3
        case 4:
            arrays[target % 4] = a[::-1]
        case 5:
            a[a > b] = start
        case 6:
            arrays[target % 4] = a * m.sum(b)
        case 7:
            a[[start % 40, other % 40]] = b[[other % 40, 0]]
        case 8:
            np.asarray(a)


@pytest.mark.parametrize("seed", range(3))
def test_random_programs(families, seed):
    for choices in np.random.default_rng(seed).integers(0, 1000, (6, 25, 6)).tolist():

        def program(m, *inputs, choices=choices):
            arrays = list(inputs)
            for choice in choices:
                random_step(m, arrays, choice)
            return arrays

        compare(families["cpu"], program, *(sample(40, "int64", k) for k in range(4)))


def test_any_byte_but_zero_is_true_in_a_view_of_another_dtype(device):
    values = np.array([0, 255, 2, 0, 1] * 20, "uint8")
    viewed = xp.asarray(values, device=device).view(bool)
    written = xp.zeros(100, dtype=bool, device=device)
    written.view("uint8")[...] = values
    for mask in (viewed, written):
        numbers = xp.arange(100, device=device)
        found = numbers[mask], xp.sum(mask), ~mask, mask[numbers] + 0
        assert_same(found, (*values.nonzero(), np.int64(60), values == 0, (values > 0) + 0))


def test_views_in_two_dtypes_overlap_like_any_others(device):
    def run(m, x):
        halves = x.view("int32")
        before = x + 0
        halves[:40_000] = x
        x[1:] += halves[1:40_000]
        return before, x

    compare(device, run, np.arange(40_000))


def test_such_bytes_are_not_passed_on_by_kernels_that_only_move_or_reduce_them(device):
    values = np.array([0, 2, 255, 0, 4] * 400, "uint8")
    viewed, truth = xp.asarray(values, device=device).view(bool), values != 0
    backwards = xp.arange(2000, device=device)[::-1]
    for found, expected in [
        (xp.concat([viewed, viewed]), np.concat([truth, truth])),
        (viewed[backwards], truth[::-1].copy()),
        (xp.any(viewed), np.array(True)),
    ]:
        assert_same(found.view("uint8"), expected.view("uint8"))
    assert int(xp.argmax(viewed)) == 1


def test_ctrl_c_after_a_launch_that_overwrites_its_input_does_not_repeat_the_work(monkeypatch):
    reusing = xp.asarray(np.zeros(5000, "int32")) + 1
    target = xp.asarray(np.zeros(9, "int32"))
    value = target[1:] + 1
    launch = Kernel.enqueue

    def interrupted(*arguments):
        launch(*arguments)
        signal.raise_signal(signal.SIGINT)

    # A process in the background starts with Ctrl-C ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with monkeypatch.context() as patch:
        patch.setattr(Kernel, "enqueue", interrupted)
        with pytest.raises(KeyboardInterrupt):
            xp.evaluate(reusing)
        with pytest.raises(KeyboardInterrupt):
            target[1:] = value
            xp.evaluate(target)
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert_same((reusing, value), (np.ones(5000, "int32"), np.ones(8, "int32")))


@pytest.mark.parametrize(
    "write", ["x[:, 3] = x[:, 2] * 2", "x[::2, 1::2] = x[1::2, ::2]", "x[1:, 0] += x[:-1, -1]"]
)
def test_a_write_between_the_elements_that_it_reads_needs_no_temporary(device, write):
    host = sample((6, 8))
    x = xp.asarray(host, device=device)
    with xp.profile() as counts:
        exec(write, {"x": x})
    exec(write, {"x": host})
    assert counts.peak_bytes == 0
    assert_same(x, host)


@pytest.mark.parametrize(
    ("target", "source", "is_apart"),
    [
        (np.s_[4], np.s_[1], True),
        (np.s_[:, 2], np.s_[:, 5], True),
        (np.s_[4], np.s_[4], False),
        (np.s_[4, 1:], np.s_[4, :-1], False),
        (np.s_[2, :6], np.s_[:, 3], False),
        (np.s_[2], np.s_[2, 3], False),
    ],
)
def test_an_operand_is_stored_only_if_the_write_would_change_it(device, target, source, is_apart):
    def update(x):
        term = 3 * x[source]
        x[target] -= term
        return term

    host = sample((6, 8))
    x = xp.asarray(host, device=device)
    with xp.profile() as counts:
        term = update(x)
    assert (counts.peak_bytes == 0) is is_apart
    expected = update(host)
    x[source] = host[source] = 7
    assert_same((x, term), (host, expected))


def test_an_update_by_its_own_row_and_column_stores_no_whole_temporary(device):
    def eliminate(m, a):
        before = a[5:, 2] + 1
        a[1:] -= m.outer(a[1:, 0], a[0])
        a[:, 1:] /= a[:, 1:2]
        a[1:] = a[7] + a[1:, 3:4]
        return m.concat([a.ravel(), before])

    host = sample((200, 210))
    compare(device, eliminate, host)
    a = xp.asarray(host, device=device)
    with xp.profile() as p:
        a[1:] -= xp.outer(a[1:, 0], a[0])
        xp.evaluate(a)
    assert p.peak_bytes < a.nbytes / 10 or device.ends_long_loops
