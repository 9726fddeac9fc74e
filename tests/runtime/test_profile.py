"""What `profile` tells of each event, and the choice of default device."""

import asyncio
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

import jitarray as xp
from tests.helpers import assert_same, run_python, sample, twin


def next_line():
    frame = sys._getframe(1)
    return f"{__file__}:{frame.f_lineno + 1} in {frame.f_code.co_name}"


def test_it_names_the_line_behind_a_transfer():
    with xp.profile() as p:
        up = next_line()
        x = xp.asarray(np.ones(1000))
        down = next_line()
        np.asarray(x + 1)
    seen = [(e.kind, e.caller, e.nbytes) for e in p.events if e.kind != "compile"]
    assert seen == [("upload", up, 8000), ("launch", down, 16000), ("download", down, 8000)]
    assert p.uploaded_bytes == p.downloaded_bytes == 8000
    assert f"8,000  {down}" in str(p)


def test_it_names_a_librarys_line_and_the_users():
    x = xp.asarray(sample(100))
    with xp.profile() as p:
        line = next_line()
        stats.describe(x)
    callers = [event.caller for event in p.events if event.kind == "download"]
    assert callers
    assert all(c.startswith("scipy/") and c.endswith(f", from {line}") for c in callers)


def test_it_names_the_line_behind_a_build(tmp_path):
    code = "with xp.profile() as p:\n    y = xp.arange(5) * 2\n    xp.evaluate(y)\nprint(p)"
    lines = run_python(code, JITARRAY_CACHE_DIR=str(tmp_path)).stdout.splitlines()
    assert lines[-2].split() == ["compiles", "ms", "caused", "by"]
    assert lines[-1].split()[::2] == ["1", "<string>:4", "<module>"]


def test_the_trace_has_a_slice_for_each_event(tmp_path):
    with xp.profile() as p:
        float(xp.sum(xp.exp(xp.asarray(sample(100)))))
    p.save_trace(tmp_path / "trace.json")
    slices = json.loads((tmp_path / "trace.json").read_bytes())["traceEvents"]
    assert len(slices) == 3 + p.compiles
    assert [s["name"][:8] for s in slices if s["cat"] != "compile"] == [
        "upload",
        "sum(exp)",
        "download",
    ]
    assert all(s["ph"] == "X" and s["dur"] > 0 for s in slices)
    # Perfetto drops slices of one thread that overlap without nesting.
    assert all(a["ts"] + a["dur"] <= b["ts"] for a, b in pairwise(slices))


def test_default_device_holds_inside_its_block_only():
    usual, other = xp.zeros(1).device, twin()
    with xp.default_device(other):
        assert xp.__array_namespace_info__().default_device() is other
        assert xp.asarray([1]).device is other
        with pytest.raises(ZeroDivisionError), xp.default_device(usual):
            assert xp.ones(1).device is usual
            raise ZeroDivisionError
        assert_same(xp.ones(2) + xp.ones(2, device=other), np.full(2, 2.0))
    assert xp.ones(1).device is usual
    with pytest.raises(ValueError, match="default_device: no working device matches 'abacus'"):
        xp.default_device("abacus").__enter__()


def test_default_device_is_private_to_a_thread_or_a_task(families):
    usual = xp.zeros(1).device
    with ThreadPoolExecutor(1) as pool:
        pool.submit(int).result()
        with xp.default_device(families["cpu"]):
            assert pool.submit(xp.ones, 1).result().device is usual

    async def made_on(device):
        with xp.default_device(device):
            await asyncio.sleep(0)
            return xp.ones(1).device

    async def both():
        return await asyncio.gather(*map(made_on, families.values()))

    assert asyncio.run(both()) == list(families.values())
