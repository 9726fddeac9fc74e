"""Converts and checks the parameters of random draws. Python numbers are checked with no kernel."""

import math
import operator
from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._dtypes import BOOL, INT64, DType
from .._engine.nodes import View
from .._layout import Shape
from .._runtime.device import Device
from . import host, reduce
from .elementwise import Operand, apply, cast
from .gather import compress
from .shape import broadcast, pick

_ON_HOST = {"less": operator.lt, "less_equal": operator.le, "equal": operator.eq}


def on_device(name: str, value: Any, device: Device, dtype: DType | None = None) -> View:
    """An array on the generator's device. Host data is copied there, in `dtype`."""
    if not isinstance(value, host.Handle):
        return host.from_host(name, value, dtype, device)
    if value._view.device is not device:
        raise ValueError(
            f"{name}: the generator is on {device} and the array on {value._view.device}. "
            "Move the array with to_device."
        )
    return value._view


def _real_valued(name: str, value: Any) -> Any:
    """One of our arrays, an ndarray with axes, or a Python number."""
    if type(value) in (int, float):
        return value
    data: Any = value if isinstance(value, host.Handle) else host.host_array(name, value)
    if data.dtype.kind == "c":
        raise TypeError(f"{name}: parameters must be real, not {data.dtype}")
    return data.item() if data.ndim == 0 and isinstance(data, np.ndarray) else data


def real(name: str, value: Any, device: Device, dtype: DType | None = None) -> Operand:
    """A Python float, or an array of a floating dtype: without one, the device's default."""
    value = _real_valued(name, value)
    dtype = _dtypes.default_for(0.0, device.has_float64) if dtype is None else dtype
    if isinstance(value, int | float):
        return float(value)
    return cast(on_device(name, value, device, dtype), dtype)


def whole(name: str, value: Any, device: Device) -> Operand:
    """A Python integer or an array of integers. As in NumPy, floats are truncated."""
    value = _real_valued(name, value)
    if isinstance(value, int | float):
        if isinstance(value, float) and not math.isfinite(value):
            raise ValueError(f"{name}: expected an integer, got {value}")
        return int(value)
    if value.dtype.kind in "iu":
        return on_device(name, value, device)
    floats = real(name, value, device)
    require(name, "less", apply("abs", floats), 2.0**63, "an integer of size {0} doesn't fit int64")
    return cast(on_device(name, value, device, INT64), INT64)


def shape_for(name: str, size: Any, *parameters: Operand) -> Shape:
    """The shape of a draw: `size`, or without one, that which the parameters broadcast to."""
    shape = _layout.broadcast_shapes(name, *(x.shape for x in parameters if isinstance(x, View)))
    if size is None:
        return shape
    size = _layout.checked_shape(name, size)
    if not _layout.can_broadcast(shape, size):
        raise ValueError(
            f"{name}: parameters of shape {shape} could not be broadcast to size {size}"
        )
    return size


def _counterexample(name: str, op: str, a: Any, b: Any, wanted: bool) -> list[Any]:
    """The first pair of elements for which a comparison doesn't give `wanted`, if there is one."""
    if not isinstance(a, View) and not isinstance(b, View):
        return [] if _ON_HOST[op](a, b) == wanted else [a, b]
    wrong = apply("logical_not", apply(op, a, b)) if wanted else apply(op, a, b)
    if not host.item(reduce.truth("any", wrong)):
        return []
    return [
        host.item(pick(compress(broadcast(name, x, wrong.shape), wrong), 0, 0))
        if isinstance(x, View)
        else x
        for x in (a, b)
    ]


def require(
    name: str, op: str, a: Operand, b: Operand, message: str, error: type[Exception] = ValueError
) -> None:
    """Raise unless a comparison holds everywhere. NaN fails. `message` takes the two values."""
    if found := _counterexample(name, op, a, b, True):
        raise error(f"{name}: {message.format(*found)}")


def refuse(name: str, op: str, a: Operand, b: Operand, message: str) -> None:
    """Raise ValueError if a comparison holds anywhere. NaN passes."""
    if found := _counterexample(name, op, a, b, False):
        raise ValueError(f"{name}: {message.format(*found)}")


def check_integer_range(
    name: str, low: Operand, high: Operand, dtype: DType, endpoint: bool
) -> None:
    """Refuse a range that is empty, or that `dtype` can't hold."""
    least, most = (0, 1) if dtype is BOOL else _dtypes.integer_range(dtype)
    require(name, "less_equal", least, low, f"low={{1}} is out of bounds for {dtype}")
    limit = most if endpoint else most + 1
    require(name, "less_equal", high, limit, f"high={{0}} is out of bounds for {dtype}")
    order = "less_equal" if endpoint else "less"
    require(name, order, low, high, "the range from low={0} to high={1} is empty")


def distribution(name: str, p: Any, population: int, device: Device) -> View:
    """A probability for each member of a population."""
    given = _real_valued(name, p)
    result = real(name, given, device)
    if not isinstance(result, View) or result.shape != (population,):
        raise ValueError(f"{name}: p must have shape {(population,)}, got {np.shape(given)}")
    require(name, "less_equal", 0.0, result, "p must lie in [0, 1], got {1}")
    epsilon = max(float(np.finfo(x.dtype).eps) for x in (given, result) if x.dtype.kind == "f")
    total = host.item(reduce.fold("sum", result, result.dtype))
    if not abs(total - 1) <= math.sqrt(epsilon):
        raise ValueError(f"{name}: p must sum to 1, got {total}")
    return result
