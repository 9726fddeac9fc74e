"""DLPack, copy=False, and moves between devices."""

import ctypes
from types import SimpleNamespace

import array_api_strict
import numpy as np
import pytest

import jitarray as xp
from jitarray._interop import dlpack
from jitarray._runtime import discovery
from jitarray._runtime.opencl import cl
from tests.helpers import DTYPES, assert_same, sample, twin


@pytest.mark.parametrize("dtype", DTYPES)
def test_dlpack_copies_by_default(dtype):
    host = sample((4, 5), dtype)
    original = host.copy()
    x = xp.from_dlpack(host.T)
    host[...] = 0
    exported = np.from_dlpack(x, device="cpu")
    x[...] = 0
    np.testing.assert_array_equal(exported, original.T, strict=True)


def test_dlpack_from_another_library():
    assert_same(xp.from_dlpack(array_api_strict.asarray([1, 2])), [1, 2])


def test_our_own_arrays_share_storage(device):
    x = xp.zeros(3, device=device)
    xp.from_dlpack(x)[0] = 1
    xp.from_dlpack(x, copy=True)[1] = 1
    assert_same(x, [1.0, 0, 0])


def test_moves_between_any_two_devices(families):
    host, devices = (
        sample((3, 4), "float32"),
        [*families.values(), *xp.__array_namespace_info__().devices()],
    )
    for source in devices:
        x = xp.asarray(host, device=source).T
        for target in devices:
            for moved in (
                x.to_device(target),
                xp.from_dlpack(x, device=target),
                xp.asarray(x, device=target),
            ):
                assert moved.device is target
                assert_same(moved, host.T)


@pytest.mark.parametrize("share", [xp.asarray, xp.from_dlpack])
@pytest.mark.parametrize("key", [np.s_[...], np.s_[::-1, 1::2]])
def test_shared_imports_see_writes_in_program_order(host_sharing_device, share, key):
    host = sample((6, 50))[key]
    original = host.copy()
    x = share(host, copy=False)
    before = x * 2
    host += 1
    assert_same((before, x), (original * 2, original + 1))
    x *= 3
    np.testing.assert_array_equal(host, (original + 1) * 3)


@pytest.mark.parametrize("share", [np.asarray, np.from_dlpack])
def test_shared_exports_see_writes_in_program_order(host_sharing_device, share):
    x = xp.arange(6.0)
    before = x + 0
    host = share(x[::-2], copy=False)
    host[0] = 50
    x += 1
    np.testing.assert_array_equal(host, [51, 4, 2])
    assert_same(before, np.arange(6.0))


def test_read_only_memory_stays_so(host_sharing_device):
    x = xp.asarray(np.frombuffer(bytes(16)), copy=False)
    with pytest.raises(ValueError, match="read-only"):
        x[0] = 1
    assert not np.asarray(x, copy=False).flags.writeable


def test_memory_that_needs_converting_is_not_shared(host_sharing_device):
    with pytest.raises(ValueError, match=">f8 must be converted"):
        xp.asarray(np.ones(2, ">f8"), copy=False)


@pytest.fixture
def gpu():
    """A device that calls itself a GPU, whatever its hardware."""
    device = twin()
    device.type = "gpu"
    return device


def test_a_gpu_gives_the_host_only_copies(gpu):
    x = xp.ones(3, device=gpu)
    assert x.__dlpack_device__() == (4, gpu.index)
    np.testing.assert_array_equal(np.from_dlpack(x, device="cpu"), [1, 1, 1])
    with pytest.raises(BufferError, match="doesn't share memory"):
        np.from_dlpack(x, device="cpu", copy=False)
    with pytest.raises(ValueError, match="doesn't share memory"):
        xp.asarray(np.ones(3), device=gpu, copy=False)


def tensor_in(capsule):
    return dlpack._Tensor.from_address(dlpack._capsule_pointer(capsule, b"dltensor"))


def is_read_only(x, **options):
    # NumPy before 2.2.5 makes every import read-only, so this reads the flag itself.
    capsule = x.__dlpack__(max_version=(1, 0), **options)
    address = dlpack._capsule_pointer(capsule, b"dltensor_versioned")
    return bool(dlpack._VersionedTensor.from_address(address).flags & 1)


def test_only_an_implicit_copy_is_read_only(host_sharing_device, gpu):
    x = xp.ones(3)
    with pytest.raises(ValueError, match="read-only"):
        np.from_dlpack(x)[0] = 0
    assert is_read_only(x) and is_read_only(x, dl_device=(1, 0))
    assert not is_read_only(x, copy=True) and not is_read_only(x.to_device(gpu), dl_device=(1, 0))
    # A consumer from before DLPack 1 can't be told, and still gets its copy.
    capsule = x.__dlpack__()
    assert ctypes.c_double.from_address(tensor_in(capsule).data).value == 1
    assert not is_read_only(x, copy=False)


def test_the_host_takes_no_stream(host_sharing_device, gpu):
    x, y = xp.ones(3), xp.ones(3, device=gpu)
    for stream in (-1, 0, 1):
        for array, target in [(x, None), (x, (1, 0)), (y, (1, 0))]:
            with pytest.raises(ValueError, match=f"stream must be None on a CPU, not {stream}"):
                array.__dlpack__(stream=stream, dl_device=target)
    capsule = y.__dlpack__(stream=-1)
    assert tensor_in(capsule).device_type == 4
    with pytest.raises(ValueError, match="None or -1, not 1"):
        y.__dlpack__(stream=1)


def test_a_gpu_exports_its_opencl_buffer(gpu):
    x = xp.arange(10.0, device=gpu)
    before = x + 0
    capsule = x[2::3].__dlpack__()
    tensor = tensor_in(capsule)
    assert (tensor.device_type, tensor.byte_offset) == (4, 16)
    assert [ctypes.c_int64.from_address(at).value for at in (tensor.shape, tensor.strides)] == [
        3,
        3,
    ]
    cl.enqueue_copy(gpu.queue, cl.Buffer.from_int_ptr(tensor.data), np.array([-1.0]), dst_offset=16)
    assert_same((x[2], before[2]), (-1.0, 2.0))


@pytest.mark.parametrize("copy", [None, False, True])
def test_an_empty_export_has_no_data_pointer(host_sharing_device, gpu, copy):
    for device in (host_sharing_device, gpu):
        capsule = xp.ones((4, 3), device=device)[2:2].__dlpack__(copy=copy)
        assert (tensor_in(capsule).data, tensor_in(capsule).byte_offset) == (None, 0)
    assert np.from_dlpack(xp.ones((0, 3)), copy=copy).shape == (0, 3)


def test_an_old_consumer_gets_a_copy_of_a_read_only_buffer(gpu):
    x = xp.broadcast_to(xp.arange(2.0, device=gpu), (3, 2))
    capsule, host = x.__dlpack__(), np.empty((3, 2))
    cl.enqueue_copy(gpu.queue, host, cl.Buffer.from_int_ptr(tensor_in(capsule).data))
    assert_same(x, host)
    with pytest.raises(BufferError):
        x.__dlpack__(copy=False)


class OldProducer:
    """Has the `__dlpack__` of the standards before 2023."""

    def __init__(self, host, device_type):
        self.host, self.device_type = host, device_type

    def __dlpack__(self, *, stream=None):
        return self.host.__dlpack__()

    def __dlpack_device__(self):
        return self.device_type, 0


@pytest.mark.parametrize("device_type", [1, 3], ids=["plain", "pinned"])
def test_dlpack_from_an_old_producer(host_sharing_device, device_type):
    host = np.zeros(2)
    copied, shared = (xp.from_dlpack(OldProducer(host, device_type), copy=c) for c in (None, False))
    host += 1
    assert_same((copied, shared), (np.zeros(2), host))


def test_an_import_keeps_its_kind_of_device(gpu, monkeypatch):
    cpu, other_cpu = twin(), twin()
    cpu.type = other_cpu.type = "cpu"
    host = np.arange(3, dtype="int32")
    pinned, cuda = OldProducer(host, 3), OldProducer(host, 2)
    for listed, default, x, expected in [
        ([gpu, cpu], gpu, host, cpu),
        ([gpu, cpu], gpu, pinned, cpu),
        ([gpu, cpu], cpu, cuda, gpu),
        ([gpu, cpu, other_cpu], other_cpu, host, other_cpu),
        ([gpu], gpu, host, gpu),
        ([cpu], cpu, cuda, cpu),
    ]:
        found = [SimpleNamespace(type=each.type, open=lambda d=each: d) for each in listed]
        broken = [SimpleNamespace(type=kind, open=lambda: None) for kind in ("cpu", "gpu")]
        monkeypatch.setattr(discovery, "candidates", lambda listing=broken + found: listing)
        with xp.default_device(default):
            assert xp.from_dlpack(x).device is expected
            assert xp.from_dlpack(x, device=gpu).device is gpu
            assert_same(xp.from_dlpack(x), host)


def test_dlpack_takes_an_ndarray_in_the_other_byte_order():
    assert_same(
        xp.from_dlpack(np.arange(3, dtype=np.dtype("i4").newbyteorder())), np.arange(3, dtype="i4")
    )


def test_dlpack_does_not_drop_a_mask():
    with pytest.raises(TypeError, match="from_dlpack: masked arrays"):
        xp.from_dlpack(np.ma.array([1, 2], mask=[False, True]))
