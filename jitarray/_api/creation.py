"""Arrays from a shape and a value, or from existing data. They are filled when first needed."""

import math
import operator
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _layout
from .._array import Array
from .._dtypes import BOOL, DType
from .._engine import record
from .._engine.nodes import View, allocate
from .._errors import Unsupported
from .._routines import host, reduce, sharing
from .._routines import shape as shapes
from .._routines.elementwise import apply, warn_if_imaginary_lost
from .._runtime.device import Device
from .._runtime.discovery import checked_device
from .._runtime.foreign import is_pyopencl_array
from .._scalar import ArrayScalar
from . import registry
from .arguments import (
    ArrayLike,
    Order,
    axis_order,
    converted,
    is_c,
    is_fortran,
    order_letter,
    placement,
    view_of,
)
from .registry import is_subclass, mirrors, refuse_foreign

__all__ = [
    "array", "asanyarray", "asarray", "asarray_chkfinite", "ascontiguousarray", "asfortranarray",
    "copy", "empty", "empty_like", "full", "full_like", "ones", "ones_like", "require",
    "zeros", "zeros_like",
]  # fmt: skip

Size = int | Sequence[int]


def satisfies(x: View, letter: str) -> bool:
    """Whether an array is in an order already."""
    return letter in "AK" or (is_c if letter == "C" else is_fortran)(x)


def copied(x: View, letter: str, dtype: DType | None = None, name: str = "copy") -> View:
    """A copy in an order, and perhaps in another dtype."""
    if dtype is not None:
        warn_if_imaginary_lost(name, x.dtype, dtype)
    if x.ndim < 2 or (x.whole and letter != "F"):
        return record.copy(x, dtype)
    return shapes.in_order(axis_order(letter, x.ndim, x), partial(record.copy, dtype=dtype), x)


def _shared(name: str, obj: Any, dtype: DType | None, letter: str, device: Device) -> Array:
    """`obj` without a copy."""
    reason: str | None
    if isinstance(obj, Array):
        data: Any = obj
        reason = None if obj.device is device else f"the array is on {obj.device}"
    elif isinstance(obj, list | tuple | range | int | float | complex | np.generic):
        raise ValueError(f"{name}: copy=False is impossible for a {type(obj).__name__}")
    else:
        data = host.host_array(name, obj)
        reason = sharing.obstacle(device, data)
    if dtype is not None and dtype != data.dtype:
        reason = f"{data.dtype} must be converted to {dtype}"
    if letter in "CF" and not data.flags[letter]:
        reason = f"the array isn't in order {letter}"
    if reason:
        raise ValueError(f"{name}: copy=False is impossible, since {reason}")
    if isinstance(obj, Array):
        return obj
    return Array(sharing.from_shared_host(device, np.asarray(obj, copy=False)))


def _made(
    name: str, obj: Any, dtype: Any, order: Order, device: Any, copy: bool | None, like: Any = None
) -> Array:
    if is_pyopencl_array(obj):
        obj = Array(sharing.from_pyopencl(name, obj))
    if registry.stands_in_for_numpy and is_subclass(type(obj)):
        # The script asks to drop a mask, which is otherwise refused.
        obj = np.asarray(obj)
    first, letter = host.first_element(name, obj), order_letter(name, order, "K")
    near = like if isinstance(like, Array) else first if isinstance(first, Array) else None
    device = checked_device(name, device, None if near is None else near.device)
    wanted = None if dtype is None else device.checked_dtype(name, dtype)
    if copy is not None and not copy:
        return _shared(name, obj, wanted, letter, device)
    view = converted(name, obj, wanted, device)
    is_own = isinstance(obj, Array) and view is obj._view
    changes = (wanted is not None and wanted is not view.dtype) or not satisfies(view, letter)
    if changes or (is_own and copy):
        order_of_copy = axis_order(letter, view.ndim, view)
        return Array(shapes.in_order(order_of_copy, partial(record.copy, dtype=wanted), view))
    return obj if is_own and not isinstance(obj, ArrayScalar) else Array(view)


def _with_rank(x: Array, ndim: int) -> Array:
    if x.ndim >= ndim:
        return x
    _layout.checked_shape("array", (1,) * ndim)
    return Array(shapes.expand(x._view, range(ndim - x.ndim)))


@mirrors(np.asarray)
def asarray(
    a: ArrayLike, dtype: DTypeLike | None = None, order: Order = None, *,
    device: Device | None = None, copy: bool | None = None, like: Any = None,
) -> Array:  # fmt: skip
    """An array from a scalar, nested lists, a buffer, an ndarray or another array.

    Host data is copied, unless `copy` is False: then a CPU device shares its memory. A pyopencl
    array is shared, as by `from_pyopencl`.
    """
    if type(a) is Array and dtype is order is device is copy is like is None:
        return a
    return _made("asarray", a, dtype, order, device, copy, like)


@mirrors(np.array)
def array(
    object: ArrayLike, dtype: DTypeLike | None = None, *, copy: bool | None = True,
    order: Order = "K", subok: bool = False, ndmin: int = 0, ndmax: int = 0,
    device: Device | None = None, like: Any = None,
) -> Array:  # fmt: skip
    """`asarray`, but a copy by default, and with at least `ndmin` axes."""
    if subok and is_subclass(type(object)):
        refuse_foreign("array", object, "__array_function__")
    result = _made("array", object, dtype, order, device, copy, like)
    if ndmax and result.ndim > ndmax:
        raise ValueError(f"array: shape {result.shape} has more axes than {ndmax=}")
    return _with_rank(result, operator.index(ndmin))


@mirrors(np.asanyarray)
def asanyarray(
    a: ArrayLike, dtype: DTypeLike | None = None, order: Order = None, *,
    device: Device | None = None, copy: bool | None = None, like: Any = None,
) -> Array:  # fmt: skip
    """`asarray`, except that a subclass of ndarray, such as a masked array, stays what it is."""
    return array(a, dtype, copy=copy, order=order, subok=True, device=device, like=like)


@mirrors(np.ascontiguousarray)
def ascontiguousarray(a: ArrayLike, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """An array in C order with at least one axis; `a` itself if it is one."""
    return _with_rank(_made("ascontiguousarray", a, dtype, "C", None, None, like), 1)


@mirrors(np.asfortranarray)
def asfortranarray(a: ArrayLike, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """An array in Fortran order with at least one axis; `a` itself if it is one."""
    return _with_rank(_made("asfortranarray", a, dtype, "F", None, None, like), 1)


@mirrors(np.asarray_chkfinite)
def asarray_chkfinite(a: ArrayLike, dtype: DTypeLike | None = None, order: Order = None) -> Array:
    """`asarray`, but it raises ValueError for infinity and NaN."""
    result = _made("asarray_chkfinite", a, dtype, order, None, None)
    if not host.item(reduce.truth("all", apply("isfinite", result))):
        raise ValueError("asarray_chkfinite: the array holds infinity or NaN")
    return result


_REQUIREMENTS = {"C_CONTIGUOUS": "C", "CONTIGUOUS": "C", "F_CONTIGUOUS": "F", "FORTRAN": "F"}
_REQUIREMENTS |= {"ALIGNED": "A", "WRITEABLE": "W", "OWNDATA": "O", "ENSUREARRAY": "E"}
_REQUIREMENTS |= {letter: letter for letter in _REQUIREMENTS.values()}


@mirrors(np.require)
def require(
    a: ArrayLike, dtype: DTypeLike | None = None, requirements: Any = None, *, like: Any = None
) -> Array:
    """An array with the flags that `requirements` names; `a` itself if it has them."""
    is_one = isinstance(requirements, str) and requirements.upper() in _REQUIREMENTS
    listed = [requirements] if is_one else requirements or ()
    wanted = {_REQUIREMENTS[each.upper()] for each in listed}
    if {"C", "F"} <= wanted:
        raise ValueError("require: an array can't be in both C and Fortran order")
    order = next(iter(wanted & {"C", "F"}), "A")
    result = array(a, dtype, copy=None, order=order, subok="E" not in wanted, like=like)
    return result if all(result.flags[k] for k in wanted - {"E"}) else result.copy(order)


@mirrors(np.copy)
def copy(a: ArrayLike, order: Order = "K", subok: bool = False) -> Array:
    """A new array with the same elements."""
    return array(a, order=order, subok=subok)


def _filled(
    name: str, shape: Any, value: Any, dtype: Any, order: Any, device: Any, like: Any = None
) -> Array:
    """An array of one value, where None leaves it undefined. `order` may list its axes."""
    shape = _layout.checked_shape(name, shape)
    if order is None or isinstance(order, str):
        order = axis_order(order_letter(name, order, "C", "CF"), len(shape))
    sizes = shape if order is None else tuple(shape[k] for k in order)
    if value is not None and type(value) not in host.PYTHON_SCALARS:
        source = shapes.broadcast(
            name, _made(name, value, dtype, None, device, None, like)._view, shape
        )
        return Array(shapes.in_order(order, record.copy, source))
    dtype, device = placement(name, dtype, device, like, 0.0 if value is None else value)
    device.pool.check_fits(math.prod(shape) * dtype.itemsize)
    # Kernels count on a bool being 0 or 1.
    if value is None and dtype is not BOOL:
        view = allocate(device, dtype, sizes)
    else:
        view = host.constant(name, device, False if value is None else value, dtype, sizes)
    return Array(view if order is None else shapes.unpermute(view, order))


def _filled_like(
    name: str, a: Any, value: Any, dtype: Any, order: Order, subok: bool, shape: Any, device: Any
) -> Array:
    if isinstance(a, np.ndarray) and not (subok and is_subclass(type(a))):
        # Only its shape and its strides matter, so it isn't copied.
        dtype, letter = a.dtype if dtype is None else dtype, order_letter(name, order, "K")
        x = host.constant(name, checked_device(name, device), 0, BOOL)
        x = x.restride(a.shape, tuple(stride // (a.itemsize or 1) for stride in a.strides))
    else:
        x, letter = view_of(name, a), order_letter(name, order, "K")
    sizes = x.shape if shape is None else _layout.checked_shape(name, shape)
    axes = axis_order(letter, len(sizes), x) if letter != "K" or len(sizes) == x.ndim else None
    device = checked_device(name, device, x.device)
    return _filled(name, sizes, value, x.dtype if dtype is None else dtype, axes, device)


def _fill_value(name: str, value: Any) -> Any:
    if value is None:
        raise Unsupported(f"{name}: fill_value must be a number, not None")
    return value


@mirrors(np.empty)
def empty(
    shape: Size, dtype: DTypeLike | None = None, order: Order = "C", *,
    device: Device | None = None, like: Any = None,
) -> Array:  # fmt: skip
    """An array with undefined contents."""
    return _filled("empty", shape, None, dtype, order, device, like)


@mirrors(np.zeros)
def zeros(
    shape: Size, dtype: DTypeLike | None = None, order: Order = "C", *,
    device: Device | None = None, like: Any = None,
) -> Array:  # fmt: skip
    """An array of zeros."""
    return _filled("zeros", shape, 0.0, dtype, order, device, like)


@mirrors(np.ones)
def ones(
    shape: Size, dtype: DTypeLike | None = None, order: Order = "C", *,
    device: Device | None = None, like: Any = None,
) -> Array:  # fmt: skip
    """An array of ones."""
    return _filled("ones", shape, 1.0, dtype, order, device, like)


@mirrors(np.full)
def full(
    shape: Size, fill_value: ArrayLike, dtype: DTypeLike | None = None, order: Order = "C", *,
    device: Device | None = None, like: Any = None,
) -> Array:  # fmt: skip
    """An array with `fill_value` in every element."""
    return _filled("full", shape, _fill_value("full", fill_value), dtype, order, device, like)


@mirrors(np.empty_like)
def empty_like(
    prototype: ArrayLike, dtype: DTypeLike | None = None, order: Order = "K", subok: bool = True,
    shape: Size | None = None, *, device: Device | None = None,
) -> Array:  # fmt: skip
    """An array like another, with undefined contents."""
    if isinstance(dtype, list) and isinstance(prototype, Array):
        # Dask asks for this, and leaves the device unless it fails.
        raise TypeError(f"empty_like: jitarray has no structured dtype {dtype}; use numpy.empty")
    return _filled_like("empty_like", prototype, None, dtype, order, subok, shape, device)


@mirrors(np.zeros_like)
def zeros_like(
    a: ArrayLike, dtype: DTypeLike | None = None, order: Order = "K", subok: bool = True,
    shape: Size | None = None, *, device: Device | None = None,
) -> Array:  # fmt: skip
    """An array like `a`, of zeros."""
    return _filled_like("zeros_like", a, 0.0, dtype, order, subok, shape, device)


@mirrors(np.ones_like)
def ones_like(
    a: ArrayLike, dtype: DTypeLike | None = None, order: Order = "K", subok: bool = True,
    shape: Size | None = None, *, device: Device | None = None,
) -> Array:  # fmt: skip
    """An array like `a`, of ones."""
    return _filled_like("ones_like", a, 1.0, dtype, order, subok, shape, device)


@mirrors(np.full_like)
def full_like(
    a: ArrayLike, fill_value: ArrayLike, dtype: DTypeLike | None = None, order: Order = "K",
    subok: bool = True, shape: Size | None = None, *, device: Device | None = None,
) -> Array:  # fmt: skip
    """An array like `a`, with `fill_value` in every element."""
    value = _fill_value("full_like", fill_value)
    return _filled_like("full_like", a, value, dtype, order, subok, shape, device)
