"""The pool, its limit, and running out."""

import gc
from types import SimpleNamespace

import numpy as np
import pytest

import jitarray as xp
from jitarray._runtime import transfer
from jitarray._runtime.opencl import cl
from tests.helpers import assert_same, twin

MB = 10**6


@pytest.fixture
def device():
    return twin()


def block(device, megabytes):
    return xp.empty(megabytes * MB, dtype=xp.int8, device=device)


def test_statistics_follow_arrays_and_release_empties_the_pool(device):
    kept, freed = block(device, 1), block(device, 4)
    assert xp.memory_stats(device)[:3] == (5 * MB, 0, 5 * MB)
    del freed
    stats = xp.memory_stats(device)
    assert (stats.used_bytes, stats.peak_bytes) == (kept.size, 5 * MB)
    assert 4 * MB <= stats.cached_bytes < 4.5 * MB
    xp.release_memory(device)
    assert xp.memory_stats(device) == (MB, 0, 5 * MB, device.handle.global_mem_size)


def test_release_drops_the_tables_of_transforms(device):
    x = xp.asarray(np.ones(1000, "complex64"), device=device)
    xp.fft.fft(x)
    assert xp.memory_stats(device).used_bytes > 8000
    xp.release_memory(device)
    assert xp.memory_stats(device).used_bytes == 8000
    assert abs(complex(xp.fft.fft(x)[0]) - 1000) < 1e-3


def test_a_freed_buffer_is_used_again(device):
    for _ in range(5):
        block(device, 1)
    assert MB <= xp.memory_stats(device).cached_bytes < 2 * MB


def test_changing_sizes_keep_the_pool_under_its_cap(device):
    xp.set_memory_limit(40 * MB, device)
    for megabytes in [*range(1, 9), 30, 20, 35]:
        kept = block(device, megabytes)
        assert xp.memory_stats(device).cached_bytes <= min(10 * MB, 40 * MB - kept.size)
        del kept


def test_work_goes_on_past_the_limit_and_the_limit_lifts(device):
    xp.set_memory_limit(1e6, device)
    kept = xp.asarray(np.ones(200_000, "int32"), device=device)
    pending = kept + 1
    with pytest.raises(MemoryError, match=r"800,000 bytes .* the limit is 1,000,000"):
        xp.evaluate(pending)
    with pytest.raises(MemoryError):
        xp.sort(kept)
    assert int(xp.sum(kept)) == 200_000
    xp.set_memory_limit(None, device)
    assert_same(pending, np.full(200_000, 2, "int32"))


def test_garbage_is_collected_before_giving_up(device):
    xp.set_memory_limit(10 * MB, device)
    gc.disable()
    try:
        cycle = [block(device, 8)]
        cycle.append(cycle)
        del cycle
        assert block(device, 8).size == 8 * MB
    finally:
        gc.enable()


def failing(function, times, status="MEM_OBJECT_ALLOCATION_FAILURE"):
    """`function`, but for its first calls, at which the driver reports `status`."""
    left = iter(range(times))
    kind = cl.MemoryError if status.startswith("MEM") else cl.RuntimeError

    def call(*arguments, **options):
        if next(left, None) is not None:
            raise kind(cl._cl._ErrorRecord("clTest", getattr(cl.status_code, status), ""))
        return function(*arguments, **options)

    return call


@pytest.mark.parametrize("status", ["MEM_OBJECT_ALLOCATION_FAILURE", "OUT_OF_RESOURCES"])
@pytest.mark.parametrize("on_tape", [False, True])
def test_a_launch_without_memory_gets_one_more_try(device, monkeypatch, status, on_tape):
    device.uses_general_kernel &= on_tape
    x = xp.asarray([1, 2], device=device)
    xp.evaluate(x + 1)
    (kernel,) = device._kernels.values()
    place = (cl, "enqueue_nd_range_kernel") if device.uses_general_kernel else (kernel, "_kernel")
    launch = getattr(*place)
    monkeypatch.setattr(*place, failing(launch, 1, status))
    block(device, 4)
    assert_same(x + 1, [2, 3])
    assert xp.memory_stats(device).cached_bytes < MB
    monkeypatch.setattr(*place, failing(launch, 2, status))
    y = x + 2
    with pytest.raises(MemoryError, match="can't launch"):
        xp.evaluate(y)
    assert_same(y, [3, 4])


@pytest.mark.parametrize(
    ("limit", "error"),
    [("4GB", TypeError), (True, TypeError), (0, ValueError), (-1, ValueError),
     (0.5, ValueError), (np.nan, ValueError)],
)  # fmt: skip
def test_a_bad_limit_changes_nothing(device, limit, error):
    xp.set_memory_limit(np.int64(MB), device)
    with pytest.raises(error, match="set_memory_limit"):
        xp.set_memory_limit(limit, device)
    assert xp.memory_stats(device).limit_bytes == MB


@pytest.mark.parametrize(
    "status", ["MEM_OBJECT_ALLOCATION_FAILURE", "OUT_OF_RESOURCES", "OUT_OF_HOST_MEMORY"]
)
@pytest.mark.parametrize(
    ("function", "work"),
    [("enqueue_copy", transfer.upload),
     ("enqueue_copy", lambda device, host: transfer.Stream(device, 24).send(host.tobytes())),
     ("enqueue_map_buffer", lambda device, host: xp.asarray(host).to_device(device))],
)  # fmt: skip
def test_a_transfer_without_memory_gets_one_more_try(device, monkeypatch, status, function, work):
    real = getattr(cl, function)
    monkeypatch.setattr(cl, function, failing(real, 1, status))
    work(device, np.arange(3))
    monkeypatch.setattr(cl, function, failing(real, 2, status))
    with pytest.raises(MemoryError, match=status):
        work(device, np.arange(3))


def test_other_failures_are_not_blamed_on_memory(device):
    allocate = failing(None, 2, "DEVICE_NOT_AVAILABLE")
    device.pool._pool = SimpleNamespace(allocate=allocate, managed_bytes=0, active_bytes=0)
    with pytest.raises(cl.Error, match="DEVICE_NOT_AVAILABLE"):
        block(device, 1)


def test_the_largest_array_fits_a_buffer_after_rounding(device):
    pool = device.pool._pool
    rounded = pool.alloc_size(pool.bin_number(device.pool.largest))
    assert rounded <= device.handle.max_mem_alloc_size < 1.07 * device.pool.largest


def test_a_device_without_64_bit_integers_fails_its_test(device):
    device.handle = SimpleNamespace(profile="EMBEDDED_PROFILE", extensions="cl_khr_icd")
    with pytest.raises(RuntimeError, match="no 64-bit integers"):
        transfer.self_test(device)


def test_pending_results_keep_few_dead_inputs(device):
    host = np.arange(MB // 4) % 2.0
    results = [sum(xp.asarray(host, device=device) for _ in range(20)) > 10 for _ in range(10)]
    assert xp.memory_stats(device).peak_bytes < 40 * MB
    for result in results:
        assert_same(result, host > 0)


def test_slivers_keep_few_dead_arrays(device):
    history = [xp.asarray(np.full(MB, k), device=device)[5] * 2 for k in range(40)]
    assert xp.memory_stats(device).peak_bytes < 50 * MB
    assert history == list(range(0, 80, 2))


def test_pending_work_runs_before_an_allocation_is_refused(device):
    xp.set_memory_limit(20 * MB, device)
    host = np.arange(MB // 8.0)
    masks = [xp.asarray(host, device=device) > k for k in range(130)]
    assert xp.memory_stats(device).peak_bytes <= 20 * MB
    assert [int(xp.sum(mask)) for mask in masks] == [host.size - k - 1 for k in range(130)]


def test_inputs_that_die_together_make_way_too(device):
    xp.set_memory_limit(20 * MB, device)
    inputs = [xp.asarray(np.full(MB // 8, k), device=device) for k in range(18)]
    masks = [x > 3 for x in inputs]
    del inputs
    assert block(device, 15).size == 15 * MB
    assert [bool(mask[0]) for mask in masks] == [k > 3 for k in range(18)]


def test_a_result_larger_than_its_dead_inputs_stays_pending(device):
    column = xp.asarray(np.ones((10**6, 1)), device=device)
    table = column * column.T
    del column
    xp.release_memory(device)
    assert "already computed" not in xp.explain(table)


def test_sizes_that_never_recur_leave_little_in_the_pool(device):
    for k in range(150):
        xp.empty(int(MB * 1.03**k), dtype=xp.int8, device=device)
        stats = xp.memory_stats(device)
        assert stats.cached_bytes <= 70 * MB + 2 * stats.peak_bytes


def test_sizes_that_recur_stay_in_the_pool(device):
    for _ in range(4):
        for megabytes in range(20, 60, 4):
            block(device, megabytes)
    assert xp.memory_stats(device).cached_bytes >= sum(range(20, 60, 4)) * MB
