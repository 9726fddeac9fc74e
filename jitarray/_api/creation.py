"""Creation functions. Their arrays are filled on the device, when a value is first needed."""

import math
import operator
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import BOOL, DType, Scalar
from .._lazy import record
from .._lazy.graph import View, allocate
from .._routines import host, join, ranges, sharing
from .._routines import shape as shapes
from .._routines.elementwise import apply, cast, warn_if_imaginary_lost, where
from .._runtime.device import Device
from .._runtime.discovery import checked_device
from .._runtime.foreign import is_pyopencl_array


def placement(name: str, dtype: Any, device: Any, default: Scalar = 0.0) -> tuple[DType, Device]:
    """The dtype and the device that a call asks for; without a dtype, that of `default`."""
    device = checked_device(name, device)
    if dtype is None:
        return _dtypes.default_for(default, device.has_float64), device
    return device.checked_dtype(name, dtype), device


def number_of(name: str, value: Any) -> Any:
    """A Python scalar, a NumPy scalar or a 0-d array, as a Python scalar."""
    if type(value) in host.PYTHON_SCALARS:
        return value
    array = host.host_array(name, value)
    if array.ndim:
        raise TypeError(f"{name}: expected a number, got an array of shape {array.shape}")
    return array.item()


def _first_array(obj: Any) -> Array | None:
    """The first element of nested lists, if it is one of our arrays."""
    while isinstance(obj, list | tuple) and obj:
        obj = obj[0]
    return obj if isinstance(obj, Array) else None


def _converted(obj: Any, dtype: DType | None, device: Device) -> View:
    """`obj` in a dtype and on a device. An array that is so already gives its own view."""
    if isinstance(obj, Array):
        if dtype is not None:
            warn_if_imaginary_lost("asarray", obj.dtype, dtype)
        if obj.device is not device:
            return host.move("asarray", obj._view, device, dtype)
        return obj._view if dtype is None else cast(obj._view, dtype)
    if _first_array(obj) is None:
        return host.from_host("asarray", obj, dtype, device)
    return join.stack("asarray", [_converted(piece, dtype, device) for piece in obj], 0)


def _shared(obj: Any, dtype: DType | None, device: Device) -> Array:
    """`obj` without a copy."""
    reason: str | None
    if isinstance(obj, Array):
        data: Any = obj
        reason = None if obj.device is device else f"the array is on {obj.device}"
    elif isinstance(obj, list | tuple | range | int | float | complex | np.generic):
        raise ValueError(f"asarray: copy=False is impossible for a {type(obj).__name__}")
    else:
        data = host.host_array("asarray", obj)
        reason = sharing.obstacle(device, data)
    if dtype is not None and dtype != data.dtype:
        reason = f"{data.dtype} must be converted to {dtype}"
    if reason:
        raise ValueError(f"asarray: copy=False is impossible, since {reason}")
    if isinstance(obj, Array):
        return obj
    return Array(sharing.from_shared_host(device, np.asarray(obj, copy=False)))


def asarray(
    obj: Any,
    /,
    *,
    dtype: DTypeLike | None = None,
    device: Device | None = None,
    copy: bool | None = None,
) -> Array:
    """An array from a scalar, nested lists, a buffer, an ndarray or another array.

    Host data is copied, unless `copy` is False: then a CPU device shares its memory. A pyopencl
    array is shared, as by `from_pyopencl`.
    """
    if is_pyopencl_array(obj):
        obj = Array(sharing.from_pyopencl("asarray", obj))
    first = _first_array(obj)
    device = checked_device("asarray", device, None if first is None else first.device)
    wanted = None if dtype is None else device.checked_dtype("asarray", dtype)
    if copy is False:
        return _shared(obj, wanted, device)
    view = _converted(obj, wanted, device)
    if isinstance(obj, Array) and view is obj._view:
        return Array(record.copy(view)) if copy else obj
    return Array(view)


def _filled(name: str, shape: Any, value: Any, dtype: Any, device: Any) -> Array:
    """An array of one value. None leaves it undefined."""
    shape = _layout.checked_shape(name, shape)
    if value is not None and type(value) not in host.PYTHON_SCALARS:
        source = asarray(value, dtype=dtype, device=device)._view
        return Array(record.copy(shapes.broadcast(name, source, shape)))
    dtype, device = placement(name, dtype, device, 0.0 if value is None else value)
    device.pool.check_fits(math.prod(shape) * dtype.itemsize)
    # Kernels count on a bool being 0 or 1.
    if value is None and dtype is not BOOL:
        return Array(allocate(device, dtype, shape))
    return Array(host.constant(name, device, False if value is None else value, dtype, shape))


def _filled_like(name: str, x: Array, value: Any, dtype: Any, device: Any) -> Array:
    view = host.view_of(name, x)
    device = checked_device(name, device, view.device)
    return _filled(name, view.shape, value, view.dtype if dtype is None else dtype, device)


def empty(
    shape: int | Sequence[int], *, dtype: DTypeLike | None = None, device: Device | None = None
) -> Array:
    """An array with undefined contents."""
    return _filled("empty", shape, None, dtype, device)


def empty_like(
    x: Array, /, *, dtype: DTypeLike | None = None, device: Device | None = None
) -> Array:
    """An array like `x`, with undefined contents."""
    return _filled_like("empty_like", x, None, dtype, device)


def zeros(
    shape: int | Sequence[int], *, dtype: DTypeLike | None = None, device: Device | None = None
) -> Array:
    """An array of zeros."""
    return _filled("zeros", shape, 0.0, dtype, device)


def zeros_like(
    x: Array, /, *, dtype: DTypeLike | None = None, device: Device | None = None
) -> Array:
    """An array like `x`, of zeros."""
    return _filled_like("zeros_like", x, 0.0, dtype, device)


def ones(
    shape: int | Sequence[int], *, dtype: DTypeLike | None = None, device: Device | None = None
) -> Array:
    """An array of ones."""
    return _filled("ones", shape, 1.0, dtype, device)


def ones_like(
    x: Array, /, *, dtype: DTypeLike | None = None, device: Device | None = None
) -> Array:
    """An array like `x`, of ones."""
    return _filled_like("ones_like", x, 1.0, dtype, device)


def _fill_value(name: str, value: Any) -> Any:
    if value is None:
        raise TypeError(f"{name}: fill_value must be a number, not None")
    return value


def full(
    shape: int | Sequence[int],
    fill_value: Scalar,
    *,
    dtype: DTypeLike | None = None,
    device: Device | None = None,
) -> Array:
    """An array with `fill_value` in every element."""
    return _filled("full", shape, _fill_value("full", fill_value), dtype, device)


def full_like(
    x: Array, /, fill_value: Scalar, *, dtype: DTypeLike | None = None, device: Device | None = None
) -> Array:
    """An array like `x`, with `fill_value` in every element."""
    return _filled_like("full_like", x, _fill_value("full_like", fill_value), dtype, device)


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DTypeLike | None = None,
    device: Device | None = None,
) -> Array:
    """Values `step` apart, from `start` up to but not including `stop`."""
    bounds = (0, start, step) if stop is None else (start, stop, step)
    start, stop, step = (number_of("arange", value) for value in bounds)
    dtype, device = placement("arange", dtype, device, 0 * (start + stop + step))
    return Array(ranges.arange(device, start, stop, step, dtype))


def linspace(
    start: complex,
    stop: complex,
    /,
    num: int,
    *,
    dtype: DTypeLike | None = None,
    device: Device | None = None,
    endpoint: bool = True,
) -> Array:
    """`num` evenly spaced values from `start` to `stop`."""
    ends = [end.dtype for end in (start, stop) if hasattr(end, "dtype")]
    start, stop = number_of("linspace", start) * 1.0, number_of("linspace", stop) * 1.0
    dtype, device = placement("linspace", dtype, device, start + stop)
    (count,) = _layout.checked_shape("linspace", operator.index(num))
    # As in NumPy, float32 ends give float32 steps. The edges of a histogram depend on it.
    single = bool(ends) and np.result_type(*ends, dtype) == dtype == np.float32
    return Array(ranges.linspace(device, start, stop, count, bool(endpoint), dtype, single))


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike | None = None,
    device: Device | None = None,
) -> Array:
    """A matrix with ones on diagonal `k` and zeros elsewhere."""
    dtype, device = placement("eye", dtype, device)
    rows, columns = _layout.checked_shape("eye", (n_rows, n_rows if n_cols is None else n_cols))
    device.pool.check_fits(rows * columns * dtype.itemsize)
    on_diagonal = apply("equal", ranges.diagonal_numbers(device, rows, columns), operator.index(k))
    return Array(cast(on_diagonal, dtype))


def _triangle(name: str, x: Array, comparison: str, k: int) -> Array:
    view = host.view_of(name, x)
    if view.ndim < 2:
        raise ValueError(f"{name}: needs at least 2 dimensions, got shape {view.shape}")
    diagonals = ranges.diagonal_numbers(view.device, *view.shape[-2:])
    return Array(where(apply(comparison, diagonals, operator.index(k)), view, False))


def tril(x: Array, /, *, k: int = 0) -> Array:
    """Each matrix with zeros above diagonal `k`."""
    return _triangle("tril", x, "less_equal", k)


def triu(x: Array, /, *, k: int = 0) -> Array:
    """Each matrix with zeros below diagonal `k`."""
    return _triangle("triu", x, "greater_equal", k)


def meshgrid(*arrays: Array, indexing: Literal["xy", "ij"] = "xy") -> tuple[Array, ...]:
    """Coordinate arrays from coordinate vectors."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: indexing must be 'xy' or 'ij', not {indexing!r}")
    vectors = [shapes.flatten(view) for view in host.views_of("meshgrid", *arrays)]
    # Swapping the first two axes is its own inverse, so this maps both ways.
    axes = list(range(len(vectors)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    shape = _layout.checked_shape("meshgrid", [vectors[k].size for k in axes])
    lines = (shapes.expand(vector, set(axes) - {axis}) for vector, axis in zip(vectors, axes))
    return tuple(Array(record.copy(shapes.broadcast("meshgrid", line, shape))) for line in lines)
