"""Narrows a suite to the tests that run on jitarray."""

import re
import zlib

import pytest


def use_for_fixture(metafunc, fixture, value):
    """Give a parametrized fixture this one value, unless the test names values of its own."""
    marks = metafunc.definition.iter_markers("parametrize")
    named = {name for mark in marks for name in re.findall(r"\w+", str(mark.args[:1]))}
    if fixture in metafunc.fixturenames and fixture not in named:
        # pytest leaves out a fixture's own values only for a test that has this mark.
        cases = [pytest.param(value, id="jitarray")]
        metafunc.definition.add_marker(pytest.mark.parametrize(fixture, cases, indirect=True))


def keep(config, items, wanted):
    """Leave the wanted tests, or a sample of them that is the same in every run."""
    step = config.getoption("--sample", 1)
    items[:] = [i for i in items if wanted(i) and not zlib.crc32(i.nodeid.encode()) % step]
