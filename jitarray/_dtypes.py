"""The supported dtypes, their defaults and the conversion of Python scalars."""

import math
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from ._errors import Unsupported

DType: TypeAlias = np.dtype[Any]
Scalar: TypeAlias = bool | int | float | complex

BOOL = np.dtype("bool")
INT32 = np.dtype("int32")
INT64 = np.dtype("int64")
UINT32 = np.dtype("uint32")
UINT64 = np.dtype("uint64")
FLOAT16 = np.dtype("float16")
FLOAT32 = np.dtype("float32")
FLOAT64 = np.dtype("float64")
COMPLEX64 = np.dtype("complex64")
COMPLEX128 = np.dtype("complex128")

# The standard's dtypes. Every device also holds float16.
ALL: tuple[DType, ...] = (
    BOOL,
    *(np.dtype(f"{kind}{size}") for kind in "iu" for size in (1, 2, 4, 8)),
    FLOAT32,
    FLOAT64,
    COMPLEX64,
    COMPLEX128,
)
# Equal dtypes may be distinct objects (long and long long); with one object each, `is` works.
_CANONICAL = {dtype: dtype for dtype in (*ALL, FLOAT16)}
_SINGLE: dict[DType, DType] = {FLOAT64: FLOAT32, COMPLEX128: COMPLEX64}
_INTEGER_RANGES = {d: (np.iinfo(d).min, np.iinfo(d).max) for d in ALL if d.kind in "iu"}
_ACCUMULATORS = {"b": INT64, "i": INT64, "u": UINT64}
_FLOAT32_MAX = float(np.finfo(FLOAT32).max)
WAY_ROUND = (
    "Keep strings, dates, records, objects and long doubles in NumPy: its own functions take "
    "jitarray's arrays too."
)


def canonical(name: str, dtype: Any) -> DType:
    """The supported dtype that `dtype` stands for, in native byte order."""
    given = np.dtype(dtype)
    if (found := _CANONICAL.get(given if given.isnative else given.newbyteorder("="))) is None:
        names = ", ".join(d.name for d in _CANONICAL)
        raise Unsupported(
            f"{name}: dtype {np.dtype(dtype)} is not supported; use one of {names}. {WAY_ROUND}"
        )
    return found


def is_available(dtype: DType, has_float64: bool) -> bool:
    """Whether a device can hold `dtype`."""
    return dtype in _CANONICAL and (has_float64 or dtype not in _SINGLE)


def nearest(dtype: DType, has_float64: bool) -> DType:
    """The dtype to compute in where NumPy's rules give `dtype`."""
    return _CANONICAL[dtype] if has_float64 or dtype not in _SINGLE else _SINGLE[dtype]


def working(dtype: DType) -> DType:
    """The dtype that arithmetic on `dtype` runs in."""
    return FLOAT32 if dtype is FLOAT16 else dtype


def real_part(dtype: DType) -> DType:
    """The dtype of a complex dtype's parts; any other dtype as it is."""
    if dtype.kind != "c":
        return dtype
    return FLOAT32 if dtype == COMPLEX64 else FLOAT64


def complex_dtype(dtype: DType) -> DType:
    """The complex dtype with the precision of a floating one."""
    return COMPLEX128 if real_part(dtype) is FLOAT64 else COMPLEX64


def default_for(value: Scalar, has_float64: bool) -> DType:
    """The dtype that a Python scalar has on its own."""
    if type(value) is int and value >= 2**63:
        return UINT64
    return nearest(np.dtype(type(value)), has_float64)


@cache
def accumulator(dtype: DType) -> DType:
    """The default dtype of a sum or a product."""
    return _ACCUMULATORS.get(dtype.kind, dtype)


def integer_range(dtype: DType) -> tuple[int, int]:
    """The least and greatest value of an integer dtype."""
    return _INTEGER_RANGES[dtype]


@cache
def _plain_values(dtype: DType, kind: Any) -> tuple[Any, Any] | None:
    """The values of a Python type that a kernel takes as they are, if any."""
    if kind is float and dtype.kind == "f" and dtype is not FLOAT16:
        return (-math.inf, math.inf) if dtype is FLOAT64 else (-_FLOAT32_MAX, _FLOAT32_MAX)
    return _INTEGER_RANGES.get(dtype) if kind is int else None


def convert_scalar(name: str, value: Any, dtype: DType) -> Any:
    """A Python scalar as a kernel takes it for `dtype`. An integer that doesn't fit is an error."""
    given: Any = type(value)
    plain: tuple[Any, Any] | None = _plain_values(dtype, given)
    if plain is not None and plain[0] <= value <= plain[1]:
        return value
    kind = dtype.kind
    if kind == "c":
        value, part = complex(value), real_part(dtype)
        return complex(
            convert_scalar(name, value.real, part), convert_scalar(name, value.imag, part)
        )
    if kind == "b":
        return int(bool(value))
    if type(value) is complex:
        raise TypeError(f"{name}: can't convert {value} to {dtype}")
    if kind == "f":
        value = float(value)
        if dtype is FLOAT16 or (dtype is FLOAT32 and abs(value) > _FLOAT32_MAX):
            with np.errstate(over="ignore"):
                return float(dtype.type(value))
        return value
    value = int(value)
    low, high = _INTEGER_RANGES[dtype]
    if not low <= value <= high:
        raise OverflowError(f"{name}: Python integer {value} is out of bounds for {dtype}")
    return value
