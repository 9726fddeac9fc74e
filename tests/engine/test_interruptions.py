"""An exception at any point, as from a signal handler, leaves each step done or not done."""

import signal
import sys
from itertools import count

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import assert_same, twin

N = 5000


class Interruption(BaseException):
    pass


def interrupted(action, after):
    """Whether `action` ran more than `after` of jitarray's lines, and was stopped there."""
    lines = count()

    def trace(frame, event, _):
        if "jitarray" not in frame.f_code.co_filename:
            return None
        if event == "line" and next(lines) == after:
            raise Interruption
        return trace

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        action()
    except Interruption:
        return True
    finally:
        sys.settrace(before)
    return False


@pytest.fixture(scope="module", params=[None, "cpu"])
def own_device(request):
    """A tracer can leave a lock taken, so no other test shares the device."""
    return twin(request.param)


def test_a_step_that_overwrites_its_input_happens_once(own_device):
    for after in count():
        x = xp.asarray(np.zeros(N), device=own_device) + 1
        if not interrupted(lambda x=x: xp.evaluate(x), after):
            break
        assert_same(x, np.ones(N))
    assert after > 50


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
