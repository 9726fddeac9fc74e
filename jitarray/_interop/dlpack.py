"""DLPack. NumPy builds and reads the capsules."""

import ctypes
from enum import IntEnum
from types import SimpleNamespace
from typing import Any

import numpy as np

from .._api.creation import asarray
from .._array import Array
from .._engine.nodes import View
from .._engine.record import copy as copy_of
from .._routines import host, sharing
from .._runtime import discovery
from .._runtime.device import Device
from .._runtime.discovery import checked_device


class DeviceType(IntEnum):
    CPU = 1
    CUDA_HOST = 3
    OPENCL = 4
    ROCM_HOST = 11


_HOST = (DeviceType.CPU, 0)
_HOST_MEMORY = (DeviceType.CPU, DeviceType.CUDA_HOST, DeviceType.ROCM_HOST)


class _Tensor(ctypes.Structure):
    """DLPack's DLTensor."""

    _fields_ = (
        ("data", ctypes.c_void_p),
        ("device_type", ctypes.c_int32),
        ("device_id", ctypes.c_int32),
        ("ndim", ctypes.c_int32),
        ("dtype", ctypes.c_uint32),
        ("shape", ctypes.c_void_p),
        ("strides", ctypes.c_void_p),
        ("byte_offset", ctypes.c_uint64),
    )


class _VersionedTensor(ctypes.Structure):
    """DLPack's DLManagedTensorVersioned."""

    _fields_ = (
        ("version", ctypes.c_uint32 * 2),
        ("context", ctypes.c_void_p),
        ("deleter", ctypes.c_void_p),
        ("flags", ctypes.c_uint64),
        ("tensor", _Tensor),
    )


_IS_COPIED = 1 << 1
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def _has_flags(max_version: Any) -> bool:
    """Whether a consumer knows DLPack 1, whose tensors can be marked read-only or copied."""
    return max_version is not None and max_version[0] >= 1


def _capsule(array: host.HostArray, max_version: Any, copied: bool) -> tuple[Any, _Tensor]:
    """NumPy's capsule for an array, and the tensor inside it."""
    capsule = array.__dlpack__(max_version=max_version)
    if _has_flags(max_version):
        managed = _VersionedTensor.from_address(_capsule_pointer(capsule, b"dltensor_versioned"))
        managed.flags |= _IS_COPIED * copied
        tensor = managed.tensor
    else:
        tensor = _Tensor.from_address(_capsule_pointer(capsule, b"dltensor"))
    if not array.size:
        # DLPack asks for this, and NumPy leaves it out.
        tensor.data = None
    return capsule, tensor


def dlpack_device(device: Device) -> tuple[int, int]:
    """A device as DLPack names it."""
    return _HOST if device.type == "cpu" else (DeviceType.OPENCL, device.index)


def _export_buffer(view: View, max_version: Any, copied: bool) -> Any:
    block, itemsize = sharing.to_shared_buffer(view), view.dtype.itemsize
    # An ndarray whose "address" is the cl_mem. Nothing reads through it; it keeps the block alive.
    interface = {
        "version": 3,
        "data": (block.buffer.int_ptr, not view.writable),
        "typestr": view.dtype.str,
        "shape": view.shape,
        "strides": tuple(stride * itemsize for stride in view.strides),
    }
    stand_in = np.asarray(SimpleNamespace(__array_interface__=interface, block=block))
    capsule, tensor = _capsule(stand_in, max_version, copied)
    tensor.device_type, tensor.device_id = dlpack_device(view.device)
    tensor.byte_offset = view.offset * itemsize if view.size else 0
    return capsule


def export(view: View, stream: Any, max_version: Any, dl_device: Any, copy: bool | None) -> Any:
    """What `__dlpack__` returns. All work on the array is complete by then."""
    own = dlpack_device(view.device)
    target = own if dl_device is None else tuple(dl_device)
    if stream is not None and (target == _HOST or stream != -1):
        allowed = "None on a CPU" if target == _HOST else "None or -1"
        raise ValueError(f"__dlpack__: stream must be {allowed}, not {stream!r}")
    if target == _HOST:
        if copy is not False:
            data = host.to_host(view)
            # A consumer that asked for no copy or move would expect its writes to reach the array.
            if copy is None and target == own and _has_flags(max_version):
                data.flags.writeable = False
            return _capsule(data, max_version, True)[0]
        if reason := sharing.obstacle(view.device):
            raise BufferError(f"__dlpack__: copy=False is impossible, since {reason}")
        return _capsule(sharing.to_shared_host(view, BufferError), max_version, False)[0]
    if target != own:
        raise BufferError(f"__dlpack__: can't export from {view.device} to DLPack device {target}")
    if copy is None:
        copy = not view.writable and not _has_flags(max_version)
    return _export_buffer(copy_of(view) if copy else view, max_version, bool(copy))


def _on_host(x: Any, copy: bool | None) -> host.HostArray:
    """An ndarray with a producer's data, over the same memory where that is possible."""
    if isinstance(x, np.ma.MaskedArray) or (isinstance(x, np.ndarray) and not x.dtype.isnative):
        # A capsule has no place for a mask or a byte order.
        return host.host_array("from_dlpack", x)
    options: dict[str, Any] = {"copy": False} if copy is False else {}
    if x.__dlpack_device__()[0] != DeviceType.CPU:
        options["device"] = "cpu"
    try:
        return np.from_dlpack(x, **options)
    except TypeError:
        # Producers older than the 2023 standard take neither option, and never copy.
        return np.from_dlpack(x)


def _device_like(x: Any) -> Device:
    """The default device, unless only another is of the producer's kind."""
    kind = "cpu" if x.__dlpack_device__()[0] in _HOST_MEMORY else "gpu"
    default = discovery.default_device()
    if default.type == kind:
        return default
    opened = (each.open() for each in discovery.candidates() if each.type == kind)
    return next(filter(None, opened), default)


def from_dlpack(x: Any, /, *, device: Device | None = None, copy: bool | None = None) -> Array:
    """An array with the data of any DLPack producer.

    One of our own arrays shares its storage. Host data is copied, unless `copy` is False.
    Without a `device`, the result is on a CPU or a GPU as `x` is, if there is one.
    """
    if isinstance(x, Array):
        target = checked_device("from_dlpack", device, x.device)
        if copy is False and target is not x.device:
            raise BufferError(f"from_dlpack: moving from {x.device} to {target} takes a copy")
        result = asarray(x, device=target, copy=copy)
        return result[...] if result is x else result
    if not hasattr(x, "__dlpack__"):
        raise AttributeError(f"from_dlpack: a {type(x).__name__} has no __dlpack__ method")
    target = _device_like(x) if device is None else checked_device("from_dlpack", device)
    data = _on_host(x, copy)
    if copy is not False:
        return Array(host.from_host("from_dlpack", data, None, target))
    if reason := sharing.obstacle(target, data):
        raise BufferError(f"from_dlpack: copy=False is impossible, since {reason}")
    return Array(sharing.from_shared_host(target, data))
