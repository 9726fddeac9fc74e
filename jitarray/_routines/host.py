"""Turns users' objects into views, and views into host values."""

import time
from collections.abc import Iterable
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from .. import _dtypes, _layout
from .._dtypes import DType
from .._engine import policy, record
from .._engine.execute.compute import block_of
from .._engine.nodes import View, over_block, scalar_node
from .._engine.record import item as item
from .._engine.write import write
from .._errors import Unsupported
from .._layout import Shape
from .._runtime import counters, transfer
from .._runtime.device import Device
from .._runtime.discovery import default_device
from .._runtime.foreign import is_pyopencl_array
from .shape import order_of, unpermute

HostArray: TypeAlias = np.ndarray[Any, Any]

PYTHON_SCALARS = frozenset((bool, int, float, complex))
# NumPy's scalars that every device holds, and with True, those that one with float64 does.
NUMPY_SCALARS = {
    has_float64: {d.type: d for d in _dtypes.ALL if _dtypes.is_available(d, has_float64)}
    for has_float64 in (False, True)
}
# A strided view within this many bytes is read with its gaps, which takes no kernel.
_SMALL_SPAN = 1 << 16
# From this size, a device that can write host memory does so sooner than its driver copies.
_WORTH_SHARING = 1 << 24


class Handle:
    """The base of `Array`, by which this layer knows one."""

    __slots__ = ("_view",)
    _view: View


def view_in(value: Any) -> View | None:
    """The view that `value` is or has; None if it isn't ours."""
    if type(value) is View:
        return value
    if not isinstance(value, Handle):
        return None
    handle: Handle = value
    return handle._view


def device_of(name: str, values: Iterable[Any]) -> Device:
    """The one device that the arrays among `values` are on; the default if there are none."""
    device = None
    for value in values:
        view = view_in(value)
        if view is not None and view.device is not device:
            if device is not None:
                raise ValueError(
                    f"{name}: the arrays are on two devices, {device} and {view.device}. "
                    "Move one with to_device."
                )
            device = view.device
    return default_device() if device is None else device


def on_one_device(values: tuple[Any, ...]) -> list[View]:
    """The views of `values`, if they are all our arrays on one device; else none."""
    views: list[View] = []
    first: View | None = None
    for value in values:
        view = view_in(value)
        first = view if first is None else first
        if view is None or first is None or view.device is not first.device:
            return []
        views.append(view)
    return views


@cache
def _python_type(dtype: DType) -> type:
    """Calling it on NumPy's scalar takes a tenth of the time of `item`."""
    return type(dtype.type().item())


def view_of(name: str, value: Any, device: Device | None = None) -> View:
    """An array's view. Anything else is copied to `device`."""
    view = view_in(value)
    if view is not None:
        return view
    device = device or default_device()
    dtype = NUMPY_SCALARS[device.has_float64].get(type(value))
    if dtype is not None:
        return constant(name, device, _python_type(dtype)(value), dtype)
    return from_host_in_order(name, value, None, device)


def views_of(name: str, *values: Any) -> list[View]:
    """The views of arrays that are used together."""
    device = device_of(name, values)
    return [view_of(name, value, device) for value in values]


def constant(name: str, device: Device, value: Any, dtype: DType, shape: Shape = ()) -> View:
    """An array filled with a Python scalar. It takes no memory until it is written to."""
    return View(device, scalar_node(_dtypes.convert_scalar(name, value, dtype), dtype, shape))


def first_element(name: str, value: Any) -> Any:
    """The first element of nested lists. It refuses a list that begins with itself."""
    for _ in range(_layout.MAX_DIMENSIONS + 1):
        if not (isinstance(value, (list, tuple)) and value):
            return value
        value = value[0]
    raise ValueError(f"{name}: the lists nest deeper than the limit of {_layout.MAX_DIMENSIONS}")


def host_array(name: str, value: Any, dtype: DType | None = None) -> HostArray:
    """`value` as an ndarray of numbers."""
    if isinstance(value, np.ma.MaskedArray):
        raise TypeError(f"{name}: masked arrays are not supported; pass array.filled(value)")
    if is_pyopencl_array(value):
        raise TypeError(f"{name}: convert a pyopencl array with from_pyopencl first")
    first_element(name, value)
    try:
        # Only lists take the dtype here, so that their integers are checked and keep every bit.
        host = np.asarray(value, dtype if isinstance(value, list | tuple | range) else None)
    except (ValueError, OverflowError) as error:
        raise type(error)(f"{name}: {error}") from None
    if host.dtype.kind not in "biufc":
        held = "strings" if host.dtype.kind in "SUT" else f"elements of dtype {host.dtype}"
        given = f"a {type(value).__name__} with {held}"
        raise Unsupported(f"{name}: expected numbers, got {given}. {_dtypes.WAY_ROUND}")
    return host


def from_host(name: str, value: Any, dtype: DType | None, device: Device) -> View:
    """A new array with a copy of host data."""
    if type(value) in PYTHON_SCALARS:
        if dtype is None:
            dtype = _dtypes.default_for(value, device.has_float64)
        return constant(name, device, value, dtype)
    host = host_array(name, value, dtype)
    own = host.dtype.newbyteorder("=")
    if _dtypes.is_available(own, device.has_float64):
        sent = _dtypes.canonical(name, own)
    elif dtype is not None:
        sent = dtype
    elif isinstance(value, list | tuple | np.generic):
        sent = _dtypes.nearest(_dtypes.canonical(name, own), device.has_float64)
    else:
        sent = device.checked_dtype(name, own)
    if host.ndim == 0:
        view = constant(name, device, host.item(), sent)
    else:
        device.pool.check_fits(host.size * sent.itemsize)
        host = np.ascontiguousarray(host, sent)
        # Kernels count on a bool being 0 or 1, but Pillow's masks, for one, hold 255.
        if sent is _dtypes.BOOL and host.view(np.uint8).max(initial=0) > 1:
            return record.copy(from_host(name, host.view(np.uint8), sent, device), dtype)
        view = over_block(device, transfer.upload(device, host), sent, host.shape)
    return view if dtype is None or dtype is sent else record.copy(view, dtype)


def from_host_in_order(name: str, value: Any, dtype: DType | None, device: Device) -> View:
    """`from_host`, with the axes in the order that they have in the host's memory."""
    if getattr(value, "ndim", 0) > 1:
        value = host_array(name, value)
        if order := _layout.memory_order((value.shape, value.strides)):
            return unpermute(from_host(name, value.transpose(order), dtype, device), order)
    return from_host(name, value, dtype, device)


def to_host_in_order(view: View) -> HostArray:
    """`to_host`, with the axes in the order that they have in the device's memory."""
    if view.ndim > 1 and (order := order_of(view)):
        return to_host(view.permute(order)).transpose(_layout.inverse(order))
    return to_host(view)


def to_host(view: View) -> HostArray:
    """A new C-ordered ndarray with a view's elements."""
    device, itemsize = view.device, view.dtype.itemsize
    result = np.empty(view.shape, view.dtype)
    if result.size <= 1:
        result[...] = item(view) if result.size else 0
        return result
    with device.lock:
        if result.nbytes >= _WORTH_SHARING and transfer.shares_host_memory(device):
            _write_into(result, view)
            return result
        first, last = _layout.extent(view.shape, view.strides, view.offset)
        if (
            _layout.is_contiguous(view.shape, view.strides)
            or (last - first) * itemsize > _SMALL_SPAN
        ):
            block, offset = record.dense(view, "it was read")
            transfer.download(device, block, offset * itemsize, result)
        else:
            span = np.empty(last - first, view.dtype)
            transfer.download(device, block_of(view, "it was read"), first * itemsize, span)
            result[...] = strided(span, view, view.offset - first)
    return result


def _write_into(result: HostArray, view: View) -> None:
    """Fill a new ndarray by a kernel, which uses every core and takes pending work along."""
    device, node = view.device, view.storage.node
    # Work that has been thrown away before is likely to be wanted again.
    if node.runs or policy.worth_an_output(node.cost, 1):
        block_of(view, "it was read")
    start = time.perf_counter()
    write(over_block(device, transfer.share(device, result), view.dtype, view.shape), view)
    counters.note("download", device, time.perf_counter() - start, result.nbytes)


def strided(memory: HostArray, view: View, offset: int) -> HostArray:
    """An ndarray over `memory` with a view's shape and strides."""
    itemsize = view.dtype.itemsize
    strides = tuple(stride * itemsize for stride in view.strides)
    return np.ndarray(view.shape, view.dtype, memory, offset * itemsize, strides)


def move(name: str, view: View, device: Device, dtype: DType | None = None) -> View:
    """A copy on another device."""
    source = view.device
    if not _dtypes.is_available(view.dtype, device.has_float64):
        if dtype is None:
            device.checked_dtype(name, view.dtype)
        view = record.copy(view, dtype)
    # In one order, or two threads that move in opposite directions would wait for each other.
    first, second = sorted((source, device), key=id)
    with first.lock, second.lock:
        block, offset = record.dense(view, "it was moved to another device")
        copy = transfer.move(source, block, offset * view.dtype.itemsize, view.nbytes, device)
    moved = over_block(device, copy, view.dtype, view.shape)
    return moved if dtype is None or dtype is view.dtype else record.copy(moved, dtype)
