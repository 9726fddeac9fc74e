"""Records which public functions each test calls on jitarray arrays, and what they download."""

import functools
import inspect
import sys
import traceback

import pytest

import jitarray
from jitarray._engine import known
from jitarray._runtime import transfer

_LIBRARIES = ("scipy", "sklearn")
# Test code that a library ships outside its tests folders.
_TEST_TOOLS = ("estimator_checks", "_testing", "conftest")
# For each function in the running test: the bytes of its largest argument and largest download,
# and whether it stored a result on the device.
_calls: dict[str, dict[str, int]] = {}


def pytest_addoption(parser):
    parser.addoption("--sample", type=int, default=1, help="run a fixed one in this many tests")


@functools.cache
def _public_name(module, name):
    """The name under the shortest public module that has it, or None."""
    parts = module.split(".")
    for depth in range(2, len(parts) + 1):
        if parts[0] not in _LIBRARIES or parts[depth - 1].startswith(("_", "externals")):
            break
        public = ".".join(parts[:depth])
        found = vars(sys.modules[public]).get(name) if public in sys.modules else None
        exported = name in getattr(sys.modules.get(public), "__all__", ())
        if exported and callable(found) and getattr(found, "__name__", None) == name:
            return f"{public}.{name}"
    return None


def _name_of(frame):
    """The public class or function that a frame runs, directly or as its decorator."""
    local = frame.f_locals
    if name := _public_name(type(local.get("self")).__module__, type(local.get("self")).__name__):
        return name
    wrapped = (local.get(name) for name in frame.f_code.co_freevars)
    functions = [(f.__module__, f.__name__) for f in wrapped if inspect.isfunction(f)]
    own = frame.f_globals["__name__"], frame.f_code.co_name
    # scipy.special wraps each ufunc in an object that has its name.
    held = own[0], getattr(local.get("self"), "name", "") if "special" in own[0] else ""
    return next(filter(None, (_public_name(str(m), n) for m, n in (own, held, *functions))), None)


def _caller():
    """The outermost public function under the test's own code."""
    frames = []
    for frame, _ in traceback.walk_stack(sys._getframe()):
        module = frame.f_globals.get("__name__", "")
        if ".tests." in module or module.endswith(_TEST_TOOLS):
            break
        if module.startswith(_LIBRARIES):
            frames.append(frame)
    return next(filter(None, map(_name_of, reversed(frames))), None)


def _note(what, amount):
    name = _caller() or ""
    # Some of scikit-learn's tests turn dispatch off, to compare.
    if name.startswith("sklearn") and not sys.modules["sklearn"].get_config()["array_api_dispatch"]:
        return
    if name:
        sizes = _calls.setdefault(name, {"argument": 0, "download": 0, "stored": 0})
        sizes[what] = max(sizes[what], amount)


class _WatchedBuffers:
    """Small work waits on the tape, so its launch may come after the function has returned."""

    def __init__(self, buffers):
        self._buffers = buffers

    def __getattr__(self, name):
        return getattr(self._buffers, name)

    def allocate(self, nbytes):
        _note("stored", 1)
        return self._buffers.allocate(nbytes)


def pytest_configure():
    namespace, download = jitarray.Array.__array_namespace__, transfer.download

    @functools.wraps(namespace)
    def watched_namespace(array, /, **options):
        _note("argument", array.nbytes)
        return namespace(array, **options)

    def watched_download(device, block, first, host):
        # Libraries read single values all the time, for their checks and branches.
        _note("download", host.nbytes if host.size > 1 else 0)
        download(device, block, first, host)

    jitarray.Array.__array_namespace__, transfer.download = watched_namespace, watched_download
    pool = jitarray.__array_namespace_info__().default_device().pool
    pool._pool = _WatchedBuffers(pool._pool)
    # Reading ahead would make single values look like arrays.
    known._LONGEST_RUN = 1


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    _calls.clear()
    try:
        return (yield)
    finally:
        item.user_properties.append(("calls", dict(_calls)))
