"""A fault in the kernel cache costs a build, and at most one warning."""

import errno
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import jitarray as xp
from jitarray._runtime import build_settings, disk_cache, program
from jitarray._runtime.opencl import cl
from jitarray._runtime.tuning import Tuner
from tests.helpers import assert_same, run_python, twin

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    xp.ones(1)
    monkeypatch.setenv("JITARRAY_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(disk_cache, "_warned", False)
    monkeypatch.setattr(disk_cache, "_unmeasured", 0)
    monkeypatch.setattr(build_settings, "_seen", dict(build_settings._seen))
    return tmp_path / "cache"


def builds(driver=""):
    """How many builds a fixed piece of work takes on a newly opened device."""
    device = twin("gpu")
    device.identity += driver
    with xp.profile() as p:
        assert_same(xp.asarray([1, 2], device=device) * 3, [3, 6])
    return p.compiles


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-10], lambda data: b"", lambda data: data[:99] + data[100:]]
)
def test_it_serves_and_heals(folder, damage):
    assert [builds(), builds()] == [1, 0]
    (path,) = folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [builds(), builds()] == [1, 0]


def test_old_kernels_are_unloaded_and_come_back_without_a_build(folder, monkeypatch):
    monkeypatch.setattr(program, "MAX_LOADED", 2)
    x = xp.asarray([1, 2], device=twin("gpu"))
    with xp.profile() as p:
        for _ in range(2):
            assert_same([x + x, -x, x * x], [[2, 4], [-1, -2], [1, 4]])
    assert p.compiles == 3
    assert sum(kernel._kernel is not None for kernel in x.device._kernels.values()) == 2


def test_another_driver_version_builds_its_own(folder):
    assert [builds(), builds("2"), builds(), builds("2")] == [1, 1, 0, 0]


def doubled_subnormal():
    if twin().type != "cpu" or not twin().handle.single_fp_config & cl.device_fp_config.DENORM:
        pytest.skip("needs a driver that flushes subnormals when asked to, and only then")
    return np.asarray(xp.asarray(np.float32([1e-40, 1]), device=twin("gpu")) * 2)[0]


def test_a_run_with_other_build_options_does_not_spoil_later_ones(folder, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PYOPENCL_BUILD_OPTIONS", "-cl-denorms-are-zero")
        assert doubled_subnormal() == 0
    assert doubled_subnormal() == np.float32(1e-40) * 2


def test_a_binary_under_a_key_without_the_settings_is_not_found(folder, monkeypatch):
    def first_releases_key(device, source):
        return "\n".join((device.identity, *device.build_options, source))

    with monkeypatch.context() as patch:
        patch.setenv("PYOPENCL_BUILD_OPTIONS", "-cl-denorms-are-zero")
        patch.setattr(xp.Device, "cache_key", first_releases_key)
        assert doubled_subnormal() == 0
    assert doubled_subnormal() == np.float32(1e-40) * 2


@pytest.mark.parametrize(
    "name",
    [
        "POCL_EXTRA_BUILD_FLAGS",
        "AMD_OCL_BUILD_OPTIONS_APPEND",
        "CL_CONFIG_LLVM_OPTIONS",
        "OCLGRIND_BUILD_OPTIONS",
    ],
)
def test_a_drivers_setting_counts_even_once_it_is_gone(folder, monkeypatch, name):
    device = twin()
    keys = [device.cache_key("source")]
    monkeypatch.setenv(name, "-O0")
    keys.append(device.cache_key("source"))
    monkeypatch.delenv(name)
    keys.append(device.cache_key("source"))
    assert len(set(keys)) == 3


def test_a_tuned_choice_holds_only_for_its_settings_and_cores(folder, monkeypatch):
    device = twin()
    disk_cache.store(Tuner(device, "work", ["a", "b"])._key, bytes([1]))
    assert Tuner(device, "work", ["a", "b"]).choice == 1
    with monkeypatch.context() as patch:
        patch.setenv("PYOPENCL_BUILD_OPTIONS", "-cl-opt-disable")
        assert Tuner(device, "work", ["a", "b"]).choice is None
    device.compute_units += 1
    assert Tuner(device, "work", ["a", "b"]).choice is None


def test_a_binary_that_the_driver_refuses_is_built_again(folder, monkeypatch):
    monkeypatch.setattr(disk_cache, "load", lambda key: b"no program" * 100)
    assert builds() == 1


def test_a_file_is_no_good_under_another_name(folder):
    disk_cache.store("a", b"code")
    disk_cache._path("a").rename(disk_cache._path("b"))
    assert disk_cache.load("b") is None


@posix_only
def test_it_is_private(folder, monkeypatch):
    disk_cache.store("a", b"code")
    path = disk_cache._path("a")
    assert (folder.stat().st_mode & 0o777, path.stat().st_mode & 0o777) == (0o700, 0o600)
    path.chmod(0o666)
    assert disk_cache.load("a") is None
    path.chmod(0o400)
    assert disk_cache.load("a") == b"code"
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert disk_cache.load("a") is None


def test_the_cap_drops_what_was_used_longest_ago_and_nothing_of_the_users(folder, monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_BYTES", 10_000)
    folder.mkdir()
    (folder / "weights.bin").write_bytes(bytes(50_000))
    for number in range(40):
        disk_cache.store(str(number), bytes(500))
        os.utime(disk_cache._path(str(number)), (number, number))
        assert disk_cache.load("0")
        assert sum(path.stat().st_size for path in folder.iterdir()) <= 60_000
    assert [bool(disk_cache.load(key)) for key in ("1", "39")] == [False, True]
    assert (folder / "weights.bin").exists()


def test_a_folder_that_cannot_be_made_warns_once(folder):
    folder.touch()
    with pytest.warns(UserWarning, match="JITARRAY_CACHE_DIR") as caught:
        assert [builds(), builds()] == [1, 1]
    assert len(caught) == 1


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_disk_still_serves_and_warns_once(folder, monkeypatch, code):
    def refuse(*arguments):
        raise OSError(code, os.strerror(code))

    builds()
    monkeypatch.setattr(os, "replace", refuse)
    monkeypatch.setattr(os, "utime", refuse)
    with pytest.warns(UserWarning, match=os.strerror(code)) as caught:
        assert [builds(), builds("2"), builds("2")] == [0, 1, 1]
    assert (len(caught), len(list(folder.iterdir()))) == (1, 1)


def test_racing_processes_leave_whole_files(folder):
    code = """
        from jitarray._runtime import disk_cache
        for k in range(300):
            disk_cache.store("shared", bytes([k % 256]) * 100_000)
            assert len(set(disk_cache.load("shared"))) == 1
        print(xp.asarray([1, 2]) * 3)
    """
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: run_python(code, JITARRAY_KERNELS="gpu"), range(3)))
    assert [(result.stdout, result.stderr) for result in results] == [("[3 6]\n", "")] * 3
    assert {path.suffix for path in folder.iterdir()} == {".bin"}
    assert builds() == 0
