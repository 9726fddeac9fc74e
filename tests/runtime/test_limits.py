"""Under lowered limits, of a device or of each kernel, launches fit and results stay right."""

import zlib

import numpy as np
import pytest

import jitarray as xp
from jitarray._routines.fft import fitted
from jitarray._runtime.opencl import cl
from jitarray._runtime.program import Kernel
from tests.helpers import assert_same, compare, sample, twin
from tests.kernels.test_every_kernel import TOUR, visit

INFO = cl.kernel_work_group_info
DRIVERS_SHARE = 256


def limited(monkeypatch, family, device_items=1024, kernel_items=1024, local_bytes=32 << 10):
    """A device that reports these limits, and refuses a launch beyond them.

    `kernel_items` may be a function of the kernel's name.
    """
    query, launch = cl.Kernel.get_work_group_info, Kernel.enqueue

    def lowered(kernel, what, handle):
        real = query(kernel, what, handle)
        if what != INFO.WORK_GROUP_SIZE:
            return real
        own = kernel_items(kernel.function_name) if callable(kernel_items) else kernel_items
        return min(real, own, device_items)

    def checked(self, groups, group_size, *others):
        if isinstance(self._kernel, cl.Kernel):
            handle = self.device.handle
            assert group_size <= lowered(self._kernel, INFO.WORK_GROUP_SIZE, handle), self.label
            used = query(self._kernel, INFO.LOCAL_MEM_SIZE, handle)
            assert used + DRIVERS_SHARE <= local_bytes, self.label
        launch(self, groups, group_size, *others)

    # The default device is opened first, with its true limits.
    twin()
    monkeypatch.setattr(cl.Device, "max_work_group_size", device_items)
    monkeypatch.setattr(cl.Device, "local_mem_size", local_bytes)
    monkeypatch.setattr(cl.Kernel, "get_work_group_info", lowered)
    monkeypatch.setattr(Kernel, "enqueue", checked)
    return twin(family)


def uneven(name):
    """Kernels that work together get different limits, not all of them powers of two."""
    return (2, 12, 64, 192)[zlib.crc32(name.encode()) % 4]


@pytest.mark.parametrize("stop", [s for s in TOUR if s not in ("functions", "special", "svd")])
def test_kernels_with_limits_of_their_own(monkeypatch, stop):
    visit(stop, limited(monkeypatch, "gpu", kernel_items=uneven))


@pytest.mark.parametrize("items", [1, 8, 64])
@pytest.mark.parametrize("stop", ["transpose", "reduce", "mask", "scan", "sort", "matmul", "fft"])
def test_a_device_with_small_groups(monkeypatch, stop, items):
    visit(stop, limited(monkeypatch, "gpu", device_items=items))


@pytest.mark.parametrize("limit", [{"device_items": 1}, {"kernel_items": 8}])
def test_a_cpu_with_small_groups(monkeypatch, limit):
    device = limited(monkeypatch, "cpu", **limit)
    for stop in ("sort", "scatter", "solve"):
        visit(stop, device)


def test_the_general_kernel_with_a_limit_of_its_own(monkeypatch):
    device = limited(monkeypatch, "gpu", kernel_items=8)
    device.uses_general_kernel = twin().uses_general_kernel
    for stop in ("map", "short rows"):
        visit(stop, device)


def test_a_radix_sort_needs_both_of_its_kernels_to_fit(monkeypatch):
    device = limited(monkeypatch, "gpu", kernel_items=lambda name: 128 if "move" in name else 256)
    compare(device, lambda m, x: m.argsort(x, stable=True), sample(5000, "float32"))
    compare(device, lambda m, x: m.bincount(x), sample(20_000, "int32") % 5000)


def test_tall_columns_in_small_groups(monkeypatch):
    device = limited(monkeypatch, "gpu", device_items=8)
    compare(device, lambda m, x: m.matmul(*m.linalg.qr(x)), sample((700, 5), "f4"), tolerance=64)


@pytest.mark.parametrize("shape", [(3, 4096), (3, 3840), (2, 512, 40), (2, 490, 40)])
def test_transforms_leave_the_driver_some_local_memory(monkeypatch, shape):
    monkeypatch.setattr(fitted, "_MOST_CALLS", 2)
    monkeypatch.setattr(fitted, "_are_building", lambda *_: False)
    device, x = limited(monkeypatch, "gpu"), sample(shape, "complex64")
    # The second call has kernels of its own.
    for _ in range(2):
        compare(device, lambda m, x: m.fft.fft(x, axis=1), x, tolerance=16)


def test_a_reduction_with_large_states_fits_local_memory(monkeypatch):
    device = limited(monkeypatch, "gpu")
    if not device.has_float64:
        pytest.skip("needs float64")

    def draws():
        return xp.random.default_rng(0, device=device).random((300, 700)) * 1j

    for axis in (0, None):
        expected = np.asarray(draws()).sum(axis=axis)
        assert_same(xp.sum(draws(), axis=axis), expected, tolerance=64)


def test_a_roomy_device_keeps_its_whole_tiles_and_groups(monkeypatch):
    device = limited(monkeypatch, "gpu", kernel_items=256, local_bytes=48 << 10)
    x = xp.asarray(sample((3, 4096), "complex64"), device=device)
    with xp.profile() as counts:
        xp.evaluate(xp.fft.fft(x), xp.sum(x, axis=1))
    assert counts.launches == 2
    assert {kernel.group_size for kernel in device.loaded_kernels} == {256}
