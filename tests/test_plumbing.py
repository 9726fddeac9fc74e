"""Links and the lock behave alike in the compiled core and in Python."""

import gc
import signal
import threading
import time

import pytest

import jitarray as xp
from jitarray._plumbing import Lock, is_word


def in_another_thread(function):
    found = []
    thread = threading.Thread(target=lambda: found.append(function()))
    thread.start()
    thread.join()
    return found[0]


def is_free(lock):
    def attempt():
        return lock.acquire(timeout=0.01) and lock.release() is None

    return in_another_thread(attempt)


def test_the_lock_is_held_until_its_last_release():
    lock = Lock()
    with lock:
        with lock:
            assert not in_another_thread(lambda: lock.acquire(blocking=False))
        assert not is_free(lock)
    assert is_free(lock)
    with pytest.raises(RuntimeError):
        lock.release()


def test_threads_take_turns():
    lock, total = Lock(), [0]

    def add():
        for _ in range(300):
            with lock:
                seen = total[0]
                time.sleep(0)
                total[0] = seen + 1

    threads = [threading.Thread(target=add) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert total == [1200]


def test_a_signal_ends_a_wait_and_leaves_the_lock_usable():
    lock, taken, done = Lock(), threading.Event(), threading.Event()

    def keep():
        with lock:
            taken.set()
            done.wait()

    thread = threading.Thread(target=keep)
    thread.start()
    taken.wait()
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.05)
            lock.acquire()
    finally:
        signal.signal(signal.SIGALRM, before)
        done.set()
    thread.join()
    assert is_free(lock)


def test_only_an_int_is_a_word():
    assert [is_word(each) for each in (-5, 2**61, True, 1.0, None)] == [True, True] + [False] * 3


def test_a_view_outlives_an_array_that_died_in_a_cycle():
    views = []
    for k in range(50):
        cycle = [xp.arange(5.0) + k]
        cycle.append(cycle)
        views.append(cycle[0][1:])
    del cycle
    gc.collect()
    others = [xp.zeros(7) for _ in range(100)]
    assert [view.base.tolist()[0] for view in views] == list(range(50)) and others
