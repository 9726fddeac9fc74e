"""An exception at any point, as from a signal handler, leaves each step done or not done."""

import signal
import sys
from itertools import count

import numpy as np
import pytest

import jitarray as xp
from jitarray._engine import policy
from tests.helpers import assert_same, looks_inside_the_core, twin

N = 5000


class Interruption(BaseException):
    pass


def stop():
    raise Interruption


def interrupted(action, after, handler=stop):
    """Whether `action` ran more than `after` of jitarray's lines. `handler` is called there."""
    lines = count()

    def trace(frame, event, _):
        if "jitarray" not in frame.f_code.co_filename:
            return None
        if event == "line" and next(lines) == after:
            handler()
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    except Interruption:
        return True
    finally:
        sys.settrace(before)
    return next(lines) > after


@pytest.fixture(scope="module", params=[None, "cpu"])
def own_device(request):
    """A tracer can leave a lock taken, so no other test shares the device."""
    return twin(request.param)


@looks_inside_the_core
def test_a_step_that_overwrites_its_input_happens_once(own_device):
    for after in count():
        x = xp.asarray(np.zeros(N), device=own_device) + 1
        if not interrupted(lambda x=x: xp.evaluate(x), after):
            break
        assert_same(x, np.ones(N))
    assert after > 50


@looks_inside_the_core
def test_a_write_of_a_value_that_reads_its_target_happens_once(own_device):
    for after in count():
        x = xp.asarray(np.zeros(N), device=own_device)
        value = x[1:] + 1
        stopped = interrupted(lambda x=x, value=value: x.__setitem__(slice(1, None), value), after)
        assert_same(value, np.ones(N - 1))
        assert set(x[1:].tolist()) in ({0}, {1})
        if not stopped:
            break
    assert after > 50


@looks_inside_the_core
def test_a_write_that_sets_a_row_aside_or_rolls_happens_once(monkeypatch):
    monkeypatch.setattr(policy, "WORTH_A_PASS", 2)
    device, host = twin(), np.arange(24.0).reshape(6, 4)
    # Every fifth line, since there are thousands.
    for after in count(0, 5):
        x = xp.asarray(host, device=device)
        value, rolled = x + x[0], xp.roll(x, 1, 0) + x
        stopped = interrupted(lambda x=x, value=value: x.__setitem__(np.s_[:5], value[:5]), after)
        stopped |= interrupted(lambda x=x: x[:5].__isub__(x[1]), after)
        assert_same((value, rolled), (host + host[0], np.roll(host, 1, 0) + host))
        first = [host[:5], host[:5] + host[0]]
        assert x[:5].tolist() in [each.tolist() for a in first for each in (a, a - a[1])]
        if not stopped:
            break
    assert after > 50


@looks_inside_the_core
@pytest.mark.parametrize("reads", [False, True])
def test_a_handler_may_use_the_tape_at_any_line(reads):
    device = twin()
    x, y = (xp.asarray(np.zeros(4), device=device) for _ in range(2))

    def step():
        x[1:] += 1
        device.finish()

    def handler():
        y[:2] += 2
        if reads:
            y.tolist()

    step()
    for after in count():
        if not interrupted(step, after, handler):
            break
    assert_same((x, y), (np.array([0.0, 1, 1, 1]) * (after + 2), np.array([2.0, 2, 0, 0]) * after))


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs timers")
def test_a_handler_that_raises_leaves_the_count_right():
    def handler(*details):
        raise Interruption

    before, others = signal.signal(signal.SIGALRM, handler), signal.getsignal(signal.SIGINT)
    state = [(xp.asarray(np.zeros(N)), 0)]
    xp.evaluate(state[0][0] + 1)
    try:
        for delay in np.linspace(1e-5, 3e-4, 300):
            with pytest.raises(Interruption):
                signal.setitimer(signal.ITIMER_REAL, delay, 0.05)
                while True:
                    state[0] = state[0][0] + 1, state[0][1] + 1
                    xp.evaluate(state[0][0])
            signal.setitimer(signal.ITIMER_REAL, 0)
            assert float(state[0][0][-1]) == state[0][1]
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert signal.getsignal(signal.SIGINT) is others
