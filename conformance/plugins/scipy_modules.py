"""Gives SciPy's test modules `jitarray.scipy` wherever they import SciPy. NumPy stays NumPy.

The `xp` fixture is jitarray, in the tests that SciPy keeps for NumPy too. Assertions compare copies
on the host, with their dtypes and shapes.
"""

import builtins
import importlib
import re
import signal
import sys
from pathlib import Path
from types import ModuleType

import numpy as np
import pytest
import scipy

import jitarray
import jitarray.scipy
from jitarray import _dtypes, testing
from jitarray._api import fallback

from ..scipy_modules import FILES
from .selection import keep

_SECONDS = 180
_MODULES = "cluster.vq fft linalg ndimage signal sparse sparse.linalg spatial.distance special"
_OUR_CODE = str(Path(jitarray.__file__).with_name("_api") / "scipy")
_import = builtins.__import__
_fell_back: set[str] = set()


class _Seen(ModuleType):
    """One of SciPy's modules as a test sees it."""

    def __init__(self, module):
        super().__init__(module.__name__)
        self._module = module

    def __getattr__(self, name):
        return _for_tests(getattr(self._module, name))


def _replacements():
    """Ours for each of SciPy's public objects. The tests take them from private modules too."""
    found = {}
    for name in _MODULES.split():
        theirs = importlib.import_module(f"scipy.{name}")
        ours = importlib.import_module(f"jitarray.scipy.{name}")
        for each in filter(lambda each: hasattr(theirs, each), theirs.__all__):
            original, value = getattr(theirs, each), getattr(ours, each)
            if value is not original and not isinstance(value, ModuleType):
                # SciPy's marks look a function up in this table.
                if original in (table := scipy._lib._array_api.xp_capabilities_table):
                    table[value] = table[original]
                found[id(original)] = value
    # Most tests of the transforms import them from SciPy's backend.
    backend = getattr(scipy.fft, "_duccfft", None) or scipy.fft._pocketfft
    for each in filter(lambda each: hasattr(backend, each), jitarray.scipy.fft.__all__):
        found[id(getattr(backend, each))] = getattr(jitarray.scipy.fft, each)
    # The sparse tests loop over this list, whose long doubles would send each one to the host.
    dtypes = scipy.sparse._sputils.supported_dtypes
    found[id(dtypes)] = [each for each in dtypes if each not in (np.longdouble, np.clongdouble)]
    is_scalar = scipy.sparse._sputils.isscalarlike
    found[id(is_scalar)] = testing._comparing(is_scalar)
    # Without SCIPY_ARRAY_API, SciPy's own would take our array for an ndarray.
    found[id(scipy._lib._array_api._xp_copy_to_numpy)] = np.array
    return found


def _comparing(check):
    def call(*args, **kwargs):
        __tracebackhide__ = True
        return testing._comparing(check)(*args, **kwargs | ({"xp": np} if "xp" in kwargs else {}))

    return call


def _for_tests(value):
    if isinstance(value, ModuleType):
        return _Seen(value) if value.__name__.partition(".")[0] == "scipy" else value
    if re.match(r"(xp_)?assert_(?!raises|warns|no_|dealloc)\w", getattr(value, "__name__", "")):
        return _comparing(value)
    return _OURS.get(id(value), value)


def _is_instance(value, kinds):
    """The sparse tests have no `xp`, and tell a dense result by its being an ndarray."""
    return isinstance(value, kinds) or isinstance(testing._on_host(value), kinds)


def _importing(name, globals=None, locals=None, fromlist=(), level=0):
    module, importer = _import(name, globals, locals, fromlist, level), (globals or {})
    is_test = importer.get("__name__", "").rpartition(".")[2].startswith("test_")
    if importer.get("__name__", "").startswith("scipy.sparse.tests."):
        importer["isinstance"] = _is_instance
    is_watched = module.__name__.partition(".")[0] == "scipy" or module is np.testing
    return _Seen(module) if is_test and is_watched else module


def _note_fallback(name, reason, nbytes):
    _fell_back.add("a dtype" if _dtypes.WAY_ROUND in str(reason) else name)


def _give_up(*details):
    raise TimeoutError(f"the test took over {_SECONDS} s")


_OURS = _replacements()


def pytest_addoption(parser):
    parser.addoption("--sample", type=int, default=1)


def pytest_configure(config):
    builtins.__import__ = _importing
    fallback._announce = _note_fallback
    np.testing.assert_equal = _comparing(np.testing.assert_equal)
    signal.signal(signal.SIGALRM, _give_up)
    # Our messages are our own, so only the type of an error or a warning is compared.
    raises, warns, regex = pytest.raises, pytest.warns, np.testing.assert_raises_regex
    pytest.raises = lambda *args, match=None, **kwargs: raises(*args, **kwargs)
    pytest.warns = lambda *args, match=None, **kwargs: warns(*args, **kwargs)
    pytest.ExceptionInfo.match = lambda self, regexp: True
    np.testing.assert_raises_regex = lambda kind, _, *args, **more: regex(kind, "", *args, **more)


@pytest.hookimpl(tryfirst=True)
def pytest_fixture_setup(fixturedef, request):
    if fixturedef.argname == "xp":
        fixturedef.cached_result = jitarray, fixturedef.cache_key(request), None
        return jitarray


def pytest_collection_modifyitems(config, items):
    def wanted(item):
        file, _, test = item.nodeid.partition("::")
        return any(name == file and re.search(pattern, test) for name, pattern in FILES)

    keep(config, items, wanted)


@pytest.fixture(autouse=True)
def _watch(json_metadata):
    def note(frame, event, arg):
        file = frame.f_code.co_filename
        if file.startswith(_OUR_CODE) and not file.endswith("host.py"):
            json_metadata["reached"] = True
            sys.setprofile(None)

    json_metadata["reached"] = False
    _fell_back.clear()
    signal.alarm(_SECONDS)
    sys.setprofile(note)
    yield
    sys.setprofile(None)
    signal.alarm(0)
    json_metadata["fallbacks"] = sorted(_fell_back)
