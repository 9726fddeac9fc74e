"""The dtypes, and the functions on them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes
from .._array import Array
from .._dtypes import DType, Scalar
from .._lazy import record
from .._routines import host
from .._routines.elementwise import warn_if_imaginary_lost
from .._runtime.device import Device
from .._runtime.discovery import checked_device

_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}


@dataclass(frozen=True)
class FloatInfo:
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


@dataclass(frozen=True)
class IntegerInfo:
    bits: int
    max: int
    min: int
    dtype: DType


def _dtype_of(value: Any) -> DType:
    return value.dtype if isinstance(value, Array | np.ndarray | np.generic) else np.dtype(value)


def astype(
    x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: Device | None = None
) -> Array:
    """`x` cast to `dtype`. With `copy` False, `x` itself if nothing changes."""
    view = host.view_of("astype", x)
    device = checked_device("astype", device, view.device)
    target = device.checked_dtype("astype", dtype)
    warn_if_imaginary_lost("astype", view.dtype, target)
    if device is not view.device:
        return Array(host.move("astype", view, device, target))
    if not copy and target is view.dtype and isinstance(x, Array):
        return x
    return Array(record.copy(view, target))


def can_cast(from_: DTypeLike | Array, to: DTypeLike, /) -> bool:
    """Whether promotion allows one dtype to be cast to another."""
    target = np.dtype(to)
    if isinstance(from_, Array) and not _dtypes.is_available(target, from_.device.has_float64):
        return False
    return bool(np.can_cast(_dtype_of(from_), target))


def finfo(type: DTypeLike | Array, /) -> FloatInfo:
    """The limits of a floating dtype, or of the parts of a complex one."""
    dtype = _dtype_of(type)
    if dtype.kind not in "fc":
        raise ValueError(f"finfo: {dtype} is not a floating dtype")
    info = np.finfo(dtype)
    eps, most, least, normal = map(float, (info.eps, info.max, info.min, info.smallest_normal))
    return FloatInfo(info.bits, eps, most, least, normal, info.dtype)


def iinfo(type: DTypeLike | Array, /) -> IntegerInfo:
    """The limits of an integer dtype."""
    dtype = _dtype_of(type)
    if dtype.kind not in "iu":
        raise ValueError(f"iinfo: {dtype} is not an integer dtype")
    info = np.iinfo(dtype)
    return IntegerInfo(info.bits, info.max, info.min, dtype)


def isdtype(dtype: DTypeLike, kind: DTypeLike | tuple[DTypeLike, ...]) -> bool:
    """Whether `dtype` is a given dtype, of a named kind such as "integral", or any of a tuple."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, one) for one in kind)
    if not isinstance(kind, str):
        return np.dtype(dtype) == np.dtype(kind)
    if kind not in _KINDS:
        raise ValueError(f"isdtype: kind {kind!r} is not one of {', '.join(map(repr, _KINDS))}")
    return np.dtype(dtype).kind in _KINDS[kind]


def result_type(*arrays_and_dtypes: Array | Scalar | DTypeLike) -> DType:
    """The dtype that arrays, dtypes and Python scalars promote to."""
    if not arrays_and_dtypes:
        raise ValueError("result_type: needs at least one array or dtype")
    given: list[Any] = [
        x if type(x) in host.PYTHON_SCALARS else _dtype_of(x) for x in arrays_and_dtypes
    ]
    has_float64 = all(x.device.has_float64 for x in arrays_and_dtypes if isinstance(x, Array))
    return _dtypes.nearest(np.result_type(*given), has_float64)
