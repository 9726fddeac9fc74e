"""Ten times the arrays cost about ten times the work, counted in lines of Python."""

import sys

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import looks_inside_the_core

pytestmark = looks_inside_the_core


def lines_run(action):
    lines, before = 0, sys.gettrace()

    def trace(frame, event, _):
        nonlocal lines
        lines += 1
        return trace if "_engine" in frame.f_code.co_filename else None

    sys.settrace(trace)
    try:
        action()
    finally:
        sys.settrace(before)
    return lines


def write_each_element(n):
    x = xp.asarray(np.arange(n))
    for i, value in enumerate(list(x)):
        x[i] = value * 2
    assert x.tolist() == list(range(0, 2 * n, 2))


def evaluate_many_readers(n):
    x = xp.asarray(np.zeros(5000))
    results = [x + i for i in range(n)]
    del x
    xp.evaluate(*results)
    assert [float(each[-1]) for each in results] == list(range(n))


def write_after_readers_have_gone(n):
    x = xp.asarray(np.arange(n))
    elements = list(x)
    x[0] = 1
    del elements
    for i in range(n):
        x[i] = 1


@pytest.mark.parametrize(
    "program", [write_each_element, evaluate_many_readers, write_after_readers_have_gone]
)
def test_work_grows_in_proportion(program):
    program(3)
    assert lines_run(lambda: program(600)) < 12 * lines_run(lambda: program(60))
