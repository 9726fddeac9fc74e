"""The door for hand-written kernels, and downloads that a kernel makes."""

import ast

import numpy as np
import pytest

import jitarray as xp
from jitarray import _hot
from jitarray._engine.execute.launch import launch_items
from jitarray._routines import host
from jitarray._runtime import transfer
from tests.helpers import assert_same, sample, twin

COPY = """// copy
kernel void copy(global const int *from, global int *to, const long count)
{ if (get_global_id(0) < count) to[get_global_id(0)] = from[get_global_id(0)]; }"""


def test_only_execute_hands_an_arrays_work_to_the_driver():
    callers = {
        path.relative_to(_hot.PACKAGE).parent.as_posix()
        for path in _hot.PACKAGE.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if getattr(node, "attr", "") in ("enqueue", "enqueue_nd_range_kernel", "probe")
    }
    assert callers == {"_engine/execute", "_runtime"}


def test_a_kernels_parameters_declare_what_it_writes(device):
    source = xp.asarray(np.arange(9, dtype="int32"), device=device) + 1
    target = xp.asarray(np.full(9, 5, "int32"), device=device)
    xp.evaluate(source)
    before = target * 2
    assert (int(source[3]), int(target[3])) == (4, 5)
    launch_items(device.kernel(COPY), 9, [source._view, target._view], 72)
    with xp.profile() as counts:
        assert int(source[3]) == 4
    assert counts.downloads == 0
    assert int(target[3]) == 4
    assert_same(before, np.full(9, 10, "int32"))


@pytest.fixture
def writes_to_host(monkeypatch):
    device = twin("cpu")
    if not transfer.shares_host_memory(device):
        pytest.skip("this driver keeps a copy of host memory")
    monkeypatch.setattr(host, "_WORTH_SHARING", 1)
    return device


@pytest.mark.parametrize("dtype", ["bool", "int8", "float16", "float32", "complex64"])
def test_a_large_download_takes_no_memory_of_the_device(writes_to_host, dtype):
    data = sample((37, 50), dtype)
    x = xp.asarray(data, device=writes_to_host)
    for make in (lambda a: a, lambda a: a[::-2, 3:], lambda a: a.T, lambda a: a + a[0]):
        with xp.profile() as counts:
            found = np.array(make(x))
        assert (counts.downloads, counts.peak_bytes) == (1, 0)
        assert found.tobytes() == make(data).tobytes()
        found[...] = 0
    assert_same(x, data)


def test_a_result_that_is_downloaded_again_is_stored(writes_to_host):
    x = xp.asarray(np.arange(99), device=writes_to_host)
    y = x + 1
    for _ in range(2):
        assert np.array_equal(np.asarray(y), np.arange(1, 100))
    with xp.profile() as counts:
        xp.evaluate(y)
    assert counts.launches == 0
