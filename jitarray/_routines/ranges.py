"""Arrays that are computed from their own indices."""

import math
from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._dtypes import INT64, DType, Scalar
from .._engine.nodes import View, iota_node
from .._engine.record import copy_node
from .._kernels.fused import IOTA
from .._layout import Shape, Strides
from .._runtime.device import Device
from .elementwise import apply, cast, where
from .host import constant


def iota(
    device: Device,
    shape: Shape,
    strides: Strides | None = None,
    offset: int = 0,
    dtype: DType = INT64,
) -> View:
    """The integers offset + sum(index * stride); by default, each element's place in C order."""
    if strides is None:
        return View(device, iota_node(dtype, shape, _layout.contiguous_strides(shape), offset))
    # A storage may hold only an iota in C order, since its views add their own strides.
    with device.lock:
        return View(
            device, copy_node(device, iota_node(dtype, shape, strides, offset), dtype, shape)
        )


def known_range(x: View) -> tuple[int, int] | None:
    """The least value and the one after the greatest, if `x` is a part of a pending `arange`."""
    # Another thread could compute the node, which resets its offset.
    with x.device.lock:
        node = x.storage.node
        if node.op is not IOTA or node.dtype is not x.dtype or not x.size:
            return None
        return _layout.extent(x.shape, x.strides, x.offset + node.offset)


def diagonal_numbers(device: Device, rows: int, columns: int) -> View:
    """A matrix of column minus row."""
    return iota(device, (rows, columns), (-1, 1))


def _steps(
    name: str,
    device: Device,
    start: Scalar,
    step: Scalar,
    count: int,
    dtype: DType,
    single: bool = False,
) -> View:
    """start + k * step, in `single` precision or in the widest that the device has."""
    device.pool.check_fits(_layout.checked_shape(name, count)[0] * dtype.itemsize)
    working = _dtypes.default_for(start + step + 0.0, device.has_float64 and not single)
    return apply("add", apply("multiply", cast(iota(device, (count,)), working), step), start)


def arange(device: Device, start: float, stop: float, step: float, dtype: DType) -> View:
    """The values from `start` up to `stop`, `step` apart."""
    if step == 0:
        raise ZeroDivisionError("arange: step is 0")
    exact = all(isinstance(value, int) for value in (start, stop, step))
    length = -((start - stop) // step) if exact else (stop - start) / step
    if not exact and not math.isfinite(length):
        raise ValueError(f"arange: no finite length from {start} to {stop} in steps of {step}")
    # The quotient may underflow to 0 where the range still holds its start.
    holds_start = start < stop if step > 0 else start > stop
    (count,) = _layout.checked_shape("arange", max(int(holds_start), math.ceil(length)))
    if count <= 1:
        return constant("arange", device, start if count else 0, dtype, (count,))
    if dtype.kind not in "iu":
        # Like NumPy, go by the distance between the first two values.
        return cast(_steps("arange", device, start, (start + step) - start, count, dtype), dtype)
    device.pool.check_fits(count * dtype.itemsize)
    start, step = int(start), int(start + step) - int(start)
    # As in NumPy, the first two values must fit, and the rest wrap.
    for value in (start, start + step):
        _dtypes.convert_scalar("arange", value, dtype)
    if step == 1 and dtype is INT64:
        return iota(device, (count,), offset=start)
    # Wrapping arithmetic is exact for every integer dtype.
    places = cast(iota(device, (count,)), _dtypes.UINT64)
    return cast(apply("add", apply("multiply", places, step % 2**64), start % 2**64), dtype)


def linspace(
    device: Device,
    start: Scalar,
    stop: Scalar,
    count: int,
    endpoint: bool,
    dtype: DType,
    single: bool,
) -> View:
    """`count` evenly spaced values."""
    intervals = max(1, count - endpoint)
    length: Any = stop - start
    single = single and abs(length) <= float(np.finfo(np.float32).max)
    length = float(np.float32(length)) if single else length
    values = _steps("linspace", device, start, length / intervals, count, dtype, single)
    if endpoint and count > 1:
        values = where(apply("equal", iota(device, (count,)), count - 1), stop, values)
    return cast(apply("floor", values) if dtype.kind in "iu" else values, dtype)
