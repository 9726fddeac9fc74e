"""Finding devices, the memory pool and the kernel cache."""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import jitarray as xp
from jitarray._runtime import discovery, disk_cache, transfer

from .helpers import assert_same, run_python, sample, twin

DEFAULT = "print(xp.__array_namespace_info__().default_device())"


def test_import_touches_no_driver():
    result = run_python(
        "from jitarray._runtime import discovery; print(discovery._listed.cache_info().misses)"
    )
    assert result.stdout == "0\n"


def test_the_device_setting():
    device = xp.__array_namespace_info__().default_device()
    for query in (str(device.index), f" {device.platform.upper()} "):
        assert run_python(DEFAULT, JITARRAY_DEVICE=query).stdout == f"{device}\n"
    message = run_python(DEFAULT, JITARRAY_DEVICE="abacus").stderr
    assert "JITARRAY_DEVICE='abacus'" in message
    assert device.name in message


def test_no_device_says_what_to_install(tmp_path):
    message = run_python("xp.ones(1)", OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES="").stderr
    assert "Found: none" in message
    assert "jitarray[cpu]" in message


def test_a_broken_device_is_passed_over_with_its_reason(monkeypatch):
    handle = xp.__array_namespace_info__().default_device().handle
    broken, working = discovery.Candidate(handle, 0), discovery.Candidate(handle, 1)
    with monkeypatch.context() as patch:
        patch.setattr(
            transfer, "_INCREMENT", "kernel void increment(global int *x) { unknown_name; }"
        )
        assert broken.open() is None
    monkeypatch.setattr(discovery, "candidates", lambda: (broken, working))
    assert discovery.devices() == (working.open(),)
    assert "is broken" in str(broken)
    assert "unknown_name" in str(broken)


def test_the_device_report():
    result = subprocess.run([sys.executable, "-m", "jitarray"], capture_output=True, text=True)
    assert result.returncode == 0
    assert "works" in result.stdout
    assert "Default: Device(" in result.stdout


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_is_pointed_to_spawn():
    code = """
        import os
        x = xp.asarray([1, 2])
        if os.fork() == 0:
            try:
                x + 1
            except RuntimeError as error:
                print(error, flush=True)
            os._exit(0)
        os.wait()
    """
    assert "spawn" in run_python(code).stdout


def builds():
    """How many builds a fixed piece of work takes on a newly opened device."""
    with xp.profile() as p:
        assert_same(xp.asarray([1, 2], device=twin()) * 3, [3, 6])
    return p.compiles


def test_the_disk_cache_serves_and_heals(tmp_path, monkeypatch):
    xp.ones(1)
    monkeypatch.setenv("JITARRAY_CACHE_DIR", str(tmp_path))
    assert [builds(), builds()] == [1, 0]
    (path,) = tmp_path.iterdir()
    path.write_bytes(path.read_bytes()[:-10])
    assert [builds(), builds()] == [1, 0]


def test_an_unwritable_cache_warns_once(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("JITARRAY_CACHE_DIR", str(tmp_path / "file" / "cache"))
    monkeypatch.setattr(disk_cache, "_warned", False)
    with pytest.warns(UserWarning, match="JITARRAY_CACHE_DIR") as caught:
        assert [builds(), builds()] == [1, 1]
    assert len(caught) == 1


def test_the_pool_reuses_buffers_up_to_its_cap():
    device = twin()
    pool = device.pool
    pool.held_limit = 10_000_000
    for _ in range(5):
        xp.empty(2**20, dtype=xp.int8, device=device)
    assert 2**20 <= pool.held_bytes < 2**21
    for megabytes in range(1, 9):
        xp.empty(megabytes * 10**6, dtype=xp.int8, device=device)
    xp.empty(1, device=device)
    assert pool.held_bytes <= pool.held_limit


def test_work_goes_on_after_memory_runs_out():
    device = twin()
    device.pool.capacity = device.pool.held_limit = 1_000_000
    kept = xp.asarray(np.ones(100_000), device=device)
    with pytest.raises(MemoryError, match="800,000 bytes"):
        xp.evaluate(kept + 1)
    assert float(xp.sum(kept)) == 100_000


def test_threads_share_arrays(device):
    host = sample(5000, "int64")
    x = xp.asarray(host, device=device)
    with ThreadPoolExecutor(4) as pool:
        totals = list(pool.map(lambda k: int(xp.sum(x * k + 1)), range(200)))
    assert totals == [np.sum(host * k + 1) for k in range(200)]


@pytest.fixture
def single():
    """A device that has no float64, whatever its hardware."""
    device = twin()
    device.has_float64 = False
    return device


def test_without_float64_defaults_are_single_and_no_kernel_says_double(single):
    info = xp.__array_namespace_info__()
    assert info.default_dtypes(device=single)["real floating"] == xp.float32
    assert "complex128" not in info.dtypes(device=single)
    n = xp.arange(1, 40, device=single)
    floats = [
        n / 2,
        xp.sin(n),
        xp.mean(n),
        xp.std(n),
        n * np.float64(2),
        xp.asarray([0.5], device=single),
    ]
    floats += [
        xp.linspace(0, 1, 5, device=single),
        xp.abs(xp.sqrt(n * 1j)),
        xp.cumulative_sum(n * 1.0),
    ]
    xp.evaluate(*floats)
    assert {x.dtype for x in floats} == {np.dtype("float32")}
    assert not any("double" in source for source in single._kernels)


def test_without_float64_nothing_is_narrowed_in_silence(single):
    for make in (
        lambda: xp.zeros(2, dtype=xp.float64, device=single),
        lambda: xp.ones(2).to_device(single),
        lambda: xp.ones(()).to_device(single),
        lambda: xp.asarray(np.ones(2), device=single),
    ):
        with pytest.raises(TypeError, match="no double precision"):
            make()
    assert_same(xp.asarray(np.ones(2), dtype=xp.float32, device=single), np.ones(2, "float32"))
