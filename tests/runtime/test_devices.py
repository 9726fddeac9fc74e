"""Finding devices, and devices without float64."""

import subprocess
import sys

import numpy as np
import pytest

import jitarray as xp
from jitarray.__main__ import main
from jitarray._runtime import discovery, transfer
from jitarray._runtime.opencl import cl
from tests.helpers import assert_same, run_python, twin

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


def test_a_device_that_fails_a_query_does_not_hide_the_others():
    code = """
        from types import SimpleNamespace
        from jitarray._runtime.opencl import cl

        class Mute:
            def __getattr__(self, name):
                raise cl.LogicError(cl._cl._ErrorRecord("clGetDeviceInfo", -30, ""))

        real = cl.get_platforms()
        cl.get_platforms = lambda: [SimpleNamespace(get_devices=lambda: [Mute()]), *real]
        print(xp.asarray([1, 2]) * 3)
    """
    assert run_python(code).stdout == "[3 6]\n"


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


FP = cl.device_fp_config


@pytest.mark.parametrize(
    ("fact", "value", "reason"),
    [
        ("single_fp_config", FP.ROUND_TO_ZERO | FP.INF_NAN, "rounds toward zero"),
        ("single_fp_config", FP.ROUND_TO_NEAREST, "no NaN or infinity"),
        ("local_mem_size", 16384, "16,384 bytes of local memory"),
    ],
)
def test_an_unfit_device_is_passed_over_with_its_reason(monkeypatch, fact, value, reason):
    candidate = discovery.Candidate(xp.__array_namespace_info__().default_device().handle, 0)
    monkeypatch.setattr(cl.Device, fact, value)
    assert candidate.open() is None
    assert reason in str(candidate)


@pytest.mark.parametrize("short", [False, True])
def test_the_report_names_what_the_arithmetic_lacks(monkeypatch, capsys, short):
    device = xp.__array_namespace_info__().default_device()
    if device.type != "cpu" or not device.handle.single_fp_config & FP.DENORM:
        pytest.skip("needs a driver with exact arithmetic, which flushes when asked to")
    monkeypatch.setattr(discovery, "candidates", lambda: (discovery.Candidate(device.handle, 0),))
    if short:
        monkeypatch.setenv("PYOPENCL_BUILD_OPTIONS", "-cl-denorms-are-zero")
        promised = FP.ROUND_TO_NEAREST | FP.INF_NAN | FP.DENORM
        monkeypatch.setattr(cl.Device, "single_fp_config", promised)
        monkeypatch.setattr(cl.Platform, "name", "Another")
    monkeypatch.setattr("sys.argv", ["jitarray"])
    assert main() == 0
    report = capsys.readouterr().out
    assert ("division and sqrt" in report, "flush subnormal" in report) == (short, short)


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
