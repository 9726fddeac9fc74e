"""The dtypes, and the functions on them."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes
from .._array import Array
from .._dtypes import DType, Scalar
from .._routines import host
from .._runtime.device import Device
from .._runtime.discovery import checked_device
from .._scalar import same_kind
from .arguments import converted, view_of
from .creation import copied
from .registry import mirrors

__all__ = [
    "astype", "can_cast", "common_type", "finfo", "iinfo", "isdtype", "min_scalar_type",
    "result_type",
]  # fmt: skip

_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "c",
    "numeric": "iufc",
}


class finfo:
    """The limits of a floating dtype, or of the parts of a complex one, as Python numbers."""

    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType

    def __init__(self, dtype: DTypeLike | Array | Scalar) -> None:
        if _dtype_of(dtype).kind not in "fc":
            raise ValueError(f"finfo: {_dtype_of(dtype)} is not a floating dtype")
        self._info = np.finfo(_dtype_of(dtype))

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(self._info, name)
        return value.item() if isinstance(value, np.generic) else value

    def __repr__(self) -> str:
        return repr(self._info)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, finfo) and self.dtype == other.dtype

    def __hash__(self) -> int:
        return hash(self.dtype)


def iinfo(int_type: DTypeLike | Array | int) -> "np.iinfo[Any]":
    """The limits of an integer dtype."""
    dtype = _dtype_of(int_type)
    if dtype.kind not in "iu":
        raise ValueError(f"iinfo: {dtype} is not an integer dtype")
    return np.iinfo(dtype)


def _dtype_of(value: Any) -> DType:
    if isinstance(value, Array | np.ndarray | np.generic):
        return value.dtype
    return np.dtype(type(value) if type(value) in host.PYTHON_SCALARS else value)


@mirrors(np.astype)
def astype(
    x: Array, dtype: DTypeLike, /, *, copy: bool = True, device: Device | None = None
) -> Array:
    """`x` cast to `dtype`. With `copy` False, `x` itself if nothing changes."""
    view = view_of("astype", x)
    device = checked_device("astype", device, view.device)
    target = device.checked_dtype("astype", dtype)
    if device is not view.device:
        return same_kind(x, converted("astype", Array(view), target, device))
    if not copy and target is view.dtype and isinstance(x, Array):
        return x
    return same_kind(x, copied(view, "K", target, "astype"))


@mirrors(np.can_cast)
def can_cast(from_: DTypeLike | Array, to: DTypeLike, casting: Any = "safe") -> bool:
    """Whether one dtype can be cast to another; by default, without loss."""
    if not isinstance(from_, Array):
        return np.can_cast(from_, to, casting)
    too_wide = np.dtype(to) in (np.float64, np.complex128) and not from_.device.has_float64
    return not too_wide and np.can_cast(from_.dtype, to, casting)


def isdtype(dtype: DTypeLike, kind: DTypeLike | tuple[DTypeLike, ...]) -> bool:
    """Whether `dtype` is a given dtype, of a named kind such as "integral", or any of a tuple."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, one) for one in kind)
    if not isinstance(kind, str):
        return np.dtype(dtype) == np.dtype(kind)
    if kind not in _KINDS:
        raise ValueError(f"isdtype: kind {kind!r} is not one of {', '.join(map(repr, _KINDS))}")
    return np.dtype(dtype).kind in _KINDS[kind]


@mirrors(np.result_type)
def result_type(*arrays_and_dtypes: Array | Scalar | DTypeLike) -> DType:
    """The dtype that arrays, dtypes and Python scalars promote to."""
    if not arrays_and_dtypes:
        raise ValueError("result_type: needs at least one array or dtype")
    given: list[Any] = [
        x if type(x) in host.PYTHON_SCALARS else _dtype_of(x) for x in arrays_and_dtypes
    ]
    has_float64 = all(x.device.has_float64 for x in arrays_and_dtypes if isinstance(x, Array))
    found = np.result_type(*given)
    return _dtypes.nearest(found, has_float64) if _dtypes.is_available(found, True) else found


@mirrors(np.common_type)
def common_type(*arrays: Any) -> type[np.inexact[Any]]:
    """The floating scalar type that holds all the arrays. Integers count as float64."""
    return np.common_type(*(np.empty(0, x.dtype) for x in arrays))


@mirrors(np.min_scalar_type)
def min_scalar_type(a: Any, /) -> DType:
    """The smallest dtype that holds a number. For an array with axes, its own."""
    if isinstance(a, Array):
        return a.dtype if a.ndim else np.min_scalar_type(a.item())
    return np.min_scalar_type(a)
