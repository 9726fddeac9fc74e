"""Gives NumPy's test modules jitarray wherever they import NumPy, as `jitarray run` does."""

import builtins
import os
import signal
from types import SimpleNamespace

import numpy as np
import numpy.ma.testutils
import pytest

import jitarray
from jitarray._api import fallback, registry

from .selection import keep

_SECONDS = 180
_MODULES = ["", "fft", "lib", "lib.stride_tricks", "linalg", "random", "testing"]
_import = builtins.__import__
_fell_back: set[str] = set()


def _submodule(package, path):
    for name in filter(None, path.split(".")):
        package = getattr(package, name)
    return package


def _replacements():
    """Ours for each of NumPy's public objects. The tests take them from private modules too."""
    found = {}
    for path in _MODULES:
        theirs, ours = _submodule(np, path), _submodule(jitarray, path)
        found[id(theirs)] = ours
        names = [name for name in ours.__all__ if hasattr(theirs, name)]
        found |= {id(getattr(theirs, name)): getattr(ours, name) for name in names}
    # The tests of files use this one, which knows an array only by its type.
    check = numpy.ma.testutils.assert_equal
    return found | {id(check): jitarray.testing._comparing(check)}


_OURS = _replacements()


def _importing(name, globals=None, locals=None, fromlist=(), level=0):
    module, importer = _import(name, globals, locals, fromlist, level), (globals or {})
    is_test = importer.get("__name__", "").rpartition(".")[2].startswith("test_")
    if not is_test or name.partition(".")[0] != "numpy" or level:
        return module
    if not fromlist:
        return jitarray
    found = {each: getattr(module, each) for each in fromlist if hasattr(module, each)}
    return SimpleNamespace(**{each: _OURS.get(id(value), value) for each, value in found.items()})


def _noting(name, reason, nbytes):
    _fell_back.add(name)


def _give_up(*details):
    raise TimeoutError(f"the test took over {_SECONDS} s")


def pytest_addoption(parser):
    parser.addoption("--sample", type=int, default=1)
    parser.addoption("--any-wording", action="store_true")


def pytest_configure(config):
    registry.stands_in_for_numpy = True
    builtins.__import__, fallback._announce = _importing, _noting
    signal.signal(signal.SIGALRM, _give_up)
    raises, exact = pytest.raises, np.testing.assert_raises_regex
    if any_wording := config.getoption("--any-wording"):
        pytest.raises = lambda *args, match=None, **kwargs: raises(*args, **kwargs)

    def raises_regex(kind, words, *args, **kwargs):
        # One class checks a message in its body, where a failure would stop the whole run.
        strict = not any_wording and "PYTEST_CURRENT_TEST" in os.environ
        return exact(kind, words if strict else "", *args, **kwargs)

    np.testing.assert_raises_regex = raises_regex


def pytest_collection_modifyitems(config, items):
    # It tests LAPACK in a forked child, which would go on to run all the later tests.
    keep(config, items, lambda item: item.name != "test_xerbla_override")
    for kind in {item.cls for item in items}:
        # NumPy's own is a builtin, so it doesn't become a method.
        if getattr(kind, "array", None) is jitarray.array:
            kind.array = staticmethod(jitarray.array)


@pytest.fixture(autouse=True)
def _watch(json_metadata):
    _fell_back.clear()
    signal.alarm(_SECONDS)
    yield
    signal.alarm(0)
    json_metadata["fallbacks"] = sorted(_fell_back)
