"""Threads, child processes and exit."""

import multiprocessing
import operator
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import jitarray as xp
from jitarray._engine.execute.launch import launch
from jitarray._runtime import backlog
from jitarray._runtime.opencl import cl
from tests.helpers import assert_same, run_python, sample, twin

THREADS = 8


@pytest.fixture
def in_threads():
    """Maps a function over the threads' numbers, switching between them as often as Python can."""
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    with ThreadPoolExecutor(THREADS) as pool:
        yield lambda function: list(pool.map(function, range(THREADS)))
    sys.setswitchinterval(before)


def mixed_work(m, x, k):
    y = x * k + 1
    for step in range(10):
        y += x >> step
        y[1:] = y[:-1]
        y[y % 3 == 0] = k
        y = m.cumulative_sum(m.sort(y)) - m.sum(y)
    return y


def test_threads_with_their_own_arrays(device, in_threads):
    hosts = [sample(5000 + k, "int64", k) for k in range(THREADS)]
    results = in_threads(lambda k: mixed_work(xp, xp.asarray(hosts[k], device=device), k))
    assert_same(results, [mixed_work(np, hosts[k], k) for k in range(THREADS)])


def test_threads_read_one_pending_array(device, in_threads):
    host = sample(5000, "int64")
    x = xp.asarray(host, device=device) * 3
    results = in_threads(lambda k: mixed_work(xp, x, k))
    assert_same(results, [mixed_work(np, host * 3, k) for k in range(THREADS)])


def test_threads_write_their_own_rows_of_one_array(device, in_threads):
    x = xp.zeros((THREADS, 5000), dtype=xp.int64, device=device)

    def count(k):
        seen = []
        for _ in range(20):
            x[k] += k
            seen.append(x[k] * 1)
        return xp.stack(seen)[:, -1]

    assert_same(in_threads(count), [k * np.arange(1, 21) for k in range(THREADS)])


def test_threads_never_draw_the_same_numbers(device, in_threads):
    rng = xp.random.default_rng(0, device=device)
    draws = in_threads(lambda k: [np.asarray(rng.integers(2**62, size=8)) for _ in range(50)])
    assert np.unique(draws).size == THREADS * 50 * 8


def test_threads_move_arrays_both_ways(families, in_threads):
    def bounce(k):
        x = xp.asarray([k], device=families["cpu"])
        for _ in range(50):
            x = x.to_device(families["gpu"]).to_device(families["cpu"])
        return int(x[0])

    assert in_threads(bounce) == list(range(THREADS))


@pytest.fixture
def markers(monkeypatch):
    """The events that end each batch of launches."""
    found, enqueue = [], cl.enqueue_marker
    monkeypatch.setattr(cl, "enqueue_marker", lambda q: found.append(enqueue(q)) or found[-1])
    return found


def test_a_few_launches_on_large_arrays_fill_a_batch(markers, monkeypatch):
    monkeypatch.setattr(backlog, "_BATCH_BYTES", {"cpu": 1 << 24, "gpu": 1 << 24})
    x = xp.asarray(np.ones(1 << 20, "float32"), device=twin())
    for _ in range(20):
        xp.sum(x)
    assert len(markers) >= 5


def test_the_queue_stays_short(markers):
    device = twin()
    slow = device.kernel("""// slow
        kernel void slow(global float *x, int n)
        { for (int i = 0; i < n; i++) x[0] = x[0] * 0.5f + 1; }""")
    block = device.pool.allocate(4)
    for _ in range(5000):
        launch(slow, 1, [block, 30_000], 4, 1)
    assert len(markers) == 4
    assert markers[-2].command_execution_status == cl.command_execution_status.COMPLETE


def test_a_spawned_worker_takes_and_gives_arrays():
    x = xp.arange(5) * 2
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert_same(pool.apply(operator.neg, (x,)), -np.arange(5) * 2)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_is_pointed_to_spawn_and_can_exit():
    code = """
        import os, pickle, sys
        x = xp.asarray([1, 2])
        y, pickled = x * 2, pickle.dumps(x)
        if os.fork() == 0:
            for use in (
                lambda: x + 1, lambda: str(y), lambda: int(x[0]), lambda: xp.sum(x),
                lambda: xp.asarray([3]), lambda: pickle.loads(pickled), xp.release_memory,
            ):
                try:
                    use()
                except RuntimeError as error:
                    print(error, flush=True)
            sys.exit(7)
        print(os.waitstatus_to_exitcode(os.wait()[1]), y)
    """
    *messages, last = run_python(code).stdout.splitlines()
    assert ["spawn" in message for message in messages] == [True] * 7
    assert last == "7 [2 4]"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_child_forked_before_the_first_array_works():
    code = """
        import os
        if os.fork() == 0:
            print(xp.asarray([1, 2]) * 3, flush=True)
            os._exit(0)
        os.wait()
    """
    assert run_python(code).stdout == "[3 6]\n"


def test_exit_with_work_still_queued():
    code = """
        x = xp.arange(1 << 20, dtype=xp.float32)
        for _ in range(100):
            x[1:] = xp.sin(x[1:])
    """
    result = run_python(code)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    "work",
    [
        "x[1:] = xp.sin(x[1:]); float(x[0])",
        "xp.asarray(host).to_device(other)",
        "xp.evaluate(xp.sin(x))",
        "x.device.kernel(f'kernel void k(global int *x) {{ *x = {time.time_ns() % 10**9}; }}')",
    ],
    ids=["read", "move", "wait", "build"],
)
def test_exit_while_a_daemon_thread_is_in_the_driver(work):
    code = f"""
        import sys, threading, time
        import numpy as np

        host, begun = np.ones(1 << 22), threading.Event()
        x = xp.asarray(host)
        other = xp.Device(x.device.handle, x.device.index)

        def work():
            while True:
                {work}
                begun.set()

        class Lingers:
            # The thread comes back from the driver while Python is being taken down.
            def __del__(self, sleep=time.sleep):
                sleep(0.3)

        sys.lingers = Lingers()
        threading.Thread(target=work, daemon=True).start()
        begun.wait()
        time.sleep(0.02)
    """
    result = run_python(code)
    assert (result.returncode, result.stderr) == (0, "")


def test_an_exit_handler_can_join_a_working_thread():
    code = """
        import atexit, threading

        go = threading.Event()
        thread = threading.Thread(target=lambda: go.wait() and print(x * 2), daemon=True)
        atexit.register(lambda: (go.set(), thread.join(), print(x * 3)))
        x = xp.asarray([1, 2])
        thread.start()
    """
    result = run_python(code)
    assert (result.returncode, result.stdout, result.stderr) == (0, "[2 4]\n[3 6]\n", "")
