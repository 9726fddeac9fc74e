"""Small operations share launches, and keep their order among all other work."""

from itertools import pairwise

import numpy as np
import pytest

import jitarray as xp
from jitarray._kernels import general
from tests.helpers import assert_same, compare, sample, twin, with_tape


@pytest.fixture(scope="module", params=["cpu", "gpu"])
def device(request):
    device = with_tape(request.param)
    if not device.uses_general_kernel:
        pytest.skip("this driver has no tape")
    return device


def eliminate(m, a):
    for i in range(len(a)):
        for j in range(i):
            a[i, j] -= a[i, :j] @ a[:j, j]
            a[i, j] /= a[j, j]
        a[i, i:] -= a[i, :i] @ a[:i, i:]
    return a


def test_a_scalar_loop_takes_a_launch_for_hundreds_of_writes(device):
    with xp.profile() as counts:
        compare(device, eliminate, sample((50, 50)) + 50 * np.eye(50), tolerance=16)
    assert counts.launches < 50 * 49 / 100 and counts.downloads == 1


def test_joining_many_pieces_takes_few_launches(device):
    with xp.profile() as counts:
        compare(device, lambda m, x: m.concat([x[k : k + 3] * k for k in range(900)]), sample(999))
    assert counts.launches < 9


def test_more_arrays_than_the_kernel_has_buffers(device):
    def rotate(m, *arrays):
        for a, b in pairwise(arrays):
            a[1:] += b[:-1]
        return arrays

    compare(device, rotate, *(sample(5, seed=k) for k in range(3 * general.BUFFERS)))


def test_a_buffer_that_the_tape_reads_may_die_and_be_used_again(device):
    total = xp.asarray(np.zeros(50), device=device)
    for k in range(40):
        total[k:] += xp.asarray(np.full(50, k + 0.0), device=device)[k:]
        if k % 7 == 0:
            xp.sort(xp.asarray(sample(50), device=device))
            device.pool.free_held()
    assert_same(total, np.cumsum(np.append(np.arange(40.0), np.zeros(10))))


def test_small_host_operands_do_not_end_the_tape(device):
    host, x = np.zeros(50), xp.zeros(51, device=device)
    with xp.profile() as counts:
        for k in range(200):
            host[:] = k
            x[1:] += host
    assert_same(x[1:], np.full(50, 199 * 100.0))
    assert counts.launches < 15


def test_a_few_large_formulas_do_not_wait_for_the_general_kernel(device):
    x = xp.asarray(sample(200_000), device=with_tape())

    def is_general(steps):
        y = x
        for _ in range(steps):
            y = y * x
        said = "general kernel" in xp.explain(y)
        with xp.profile() as counts:
            xp.evaluate(y)
        assert said == any("general" in each.label for each in counts.events)
        return said

    assert [is_general(steps) for steps in (1, 1, 2, 3, 4, 5, 6, 7, 1)] == [*[0] * 7, 1, 0]


def test_large_work_follows_the_tape(device):
    def alternate(m, x):
        for k in range(40):
            x[k] = x[k + 1] + 1
            x[1:] = x[1:] + x[k] % 3
        return x

    compare(device, alternate, sample(200_000, "int32"))


def test_a_write_to_shared_memory_does_not_wait_on_the_tape(host_sharing_device):
    host = np.zeros(4)
    x = xp.asarray(host, copy=False)
    x[1:] += 2
    assert host.tolist() == [0, 2, 2, 2]


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_ten_times_the_steps_take_no_more_builds(dtype):
    def kernels(steps):
        x = xp.asarray(sample(1000, dtype), device=twin())
        for halves in np.random.default_rng(0).random(steps) < 0.5:
            x = x * 0.5 if halves else x + 1
        xp.evaluate(x)
        return len(x.device._kernels)

    assert kernels(10_000) <= kernels(1000) < 20


def test_modest_work_between_small_writes_stays_on_a_cpus_tape():
    def relax(m, u):
        for _ in range(20):
            old = u.copy()
            u[1:-1] = (old[2:] + old[:-2]) * 0.5
            u[0] = u[1]
        return u

    device = with_tape("cpu")
    if not device.uses_general_kernel:
        pytest.skip("this driver has no tape")
    with xp.profile() as counts:
        compare(device, relax, sample(35_000))
    assert counts.launches <= 10
