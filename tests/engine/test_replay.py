"""A device plays a routine's launches again, on other buffers and with the same bits."""

import numpy as np
import pytest

import jitarray as xp
from jitarray._engine.execute.replay import replayed
from jitarray._routines import host
from tests.helpers import assert_same, sample, with_tape


@pytest.fixture(scope="module", params=["cpu", "gpu"])
def taped(request):
    return with_tape(request.param)


def results(function, a, device):
    found = function(xp.asarray(a, device=device))
    return [np.asarray(each) for each in (found if isinstance(found, tuple) else [found])]


def check_played(device, function, n):
    device.recordings.clear()
    a, other = (x @ x.T + np.eye(n) for x in (sample((n, n), seed=k) for k in range(2)))
    first = results(function, a, device)
    results(function, other, device)
    assert device.recordings
    assert all(device.recordings.values())
    np.testing.assert_equal(results(function, a, device), first)


@pytest.mark.parametrize(
    "function",
    [
        lambda a: xp.linalg.solve(a, a[0] + 1),
        xp.linalg.inv,
        xp.linalg.cholesky,
        lambda a: (*xp.linalg.qr(a), xp.linalg.svdvals(a)),
    ],
    ids=["solve", "inv", "cholesky", "reflectors"],
)
def test_a_factorisation_gives_the_same_bits(taped, function):
    check_played(taped, function, 200)


def test_a_tridiagonal_form_gives_the_same_bits():
    check_played(with_tape("gpu"), xp.linalg.eigvalsh, 70)


def calls_of(taped, change, arrays):
    calls = []

    @replayed
    def routine(view):
        calls.append(view)
        change(xp.Array(view))

    for x in arrays:
        routine(x._view)
    return len(calls)


def test_python_runs_twice_for_each_layout(taped):
    def halve_often(x):
        for _ in range(30):
            x[1:] = x[:-1] * 0.5

    hosts = [sample(n, seed=k) for k, n in enumerate([40, 40, 40, 41, 40])]
    arrays = [xp.asarray(each, device=taped) for each in hosts]
    earlier = [x + 1 for x in arrays]
    assert [float(x[9]) for x in arrays] == [each[9] for each in hosts]
    assert calls_of(taped, halve_often, arrays) == 3
    assert_same(earlier, [each + 1 for each in hosts])
    for x, each in zip(arrays, hosts):
        halve_often(each)
        assert_same((x, x[9]), (each, each[9]))


@pytest.mark.parametrize("kind", ["a read", "another array", "a whole write"])
def test_what_cannot_be_played_is_run(taped, kind):
    other = xp.asarray(np.ones(3), device=taped)

    def change(x):
        if kind == "a whole write":
            x += 1
        else:
            x[:2] += host.to_host(x._view)[2] if kind == "a read" else other[:2]

    arrays = [xp.asarray(np.ones(3), device=taped) for _ in range(4)]
    assert calls_of(taped, change, arrays) == 4
    assert [float(x[0]) for x in arrays] == [2] * 4
