"""The arguments that NumPy's functions have in common: arrays, `out`, `where` and `order`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeAlias

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import BOOL, DType, Scalar
from .._engine.nodes import View
from .._engine.write import write
from .._errors import Unsupported
from .._routines import host, indexing, join
from .._routines.elementwise import Operand, cast, warn_if_imaginary_lost
from .._routines.host import PYTHON_SCALARS, Handle, device_of
from .._routines.shape import broadcast, order_of
from .._runtime.device import Device
from .._runtime.discovery import checked_device
from .._scalar import unwrapped, wrap
from .fallback import changes
from .registry import is_subclass, refuse_foreign

# One of our arrays, or whatever NumPy makes an array of.
ArrayLike: TypeAlias = Any
# One of our arrays, an ndarray or None.
Out: TypeAlias = Any
Axes: TypeAlias = int | Sequence[int] | None
Order: TypeAlias = str | None

_CASTINGS = ("no", "equiv", "safe", "same_kind", "unsafe")


def converted(name: str, obj: Any, dtype: DType | None, device: Device, depth: int = 0) -> View:
    """`obj` on a device, and in a dtype. An array that is on it gives its own view, uncast."""
    if isinstance(obj, Array):
        if dtype is not None:
            warn_if_imaginary_lost(name, obj.dtype, dtype)
        if obj.device is not device:
            return host.move(name, obj._view, device, dtype)
        return obj._view
    if depth > _layout.MAX_DIMENSIONS or not isinstance(host.first_element(name, obj), Array):
        return host.from_host_in_order(name, obj, dtype, device)
    pieces = [converted(name, piece, dtype, device, depth + 1) for piece in obj]
    return join.stack(name, pieces if dtype is None else [cast(x, dtype) for x in pieces], 0)


def view_of(name: str, value: ArrayLike, device: Device | None = None) -> View:
    """An array's view. Anything else is copied to `device`."""
    if isinstance(value, Handle):
        return value._view
    if type(value) is View:
        return value
    refuse_foreign(name, value, "__array_function__")
    return converted(name, value, None, device or device_among(name, (value,)))


def device_among(name: str, values: Sequence[Any]) -> Device:
    """The device of the arrays among `values`, or at the start of a list there."""
    return device_of(name, [host.first_element(name, value) for value in values])


def views_of(name: str, *values: ArrayLike) -> list[View]:
    """The views of arrays that are used together."""
    if views := host.on_one_device(values):
        return views
    views = [value._view if isinstance(value, Handle) else value for value in values]
    device = device_among(name, views)
    return [view_of(name, value, device) for value in views]


def operands_of(name: str, *values: ArrayLike) -> list[Operand]:
    """`views_of`, except that Python scalars stay as they are, since their dtype is weak."""
    device = device_among(name, values)
    return [x if type(x) in PYTHON_SCALARS else view_of(name, x, device) for x in values]


def array_of(name: str, value: ArrayLike) -> Array:
    """`value` itself if it is one of our arrays, else a copy."""
    return value if isinstance(value, Array) else Array(view_of(name, value))


def arrays_of(name: str, *values: ArrayLike) -> list[Array]:
    """The values as arrays on one device. Ours are returned as they are."""
    pairs = zip(values, views_of(name, *values))
    return [value if isinstance(value, Array) else Array(view) for value, view in pairs]


def values_for(name: str, x: View, values: ArrayLike) -> View:
    """Values that are to be stored in `x`, in its dtype. A Python integer must fit."""
    device_among(name, (x, values))
    try:
        return cast(converted(name, values, x.dtype, x.device), x.dtype)
    except Unsupported:
        # Objects such as fractions may still be numbers.
        return host.from_host(name, np.asarray(values, x.dtype), x.dtype, x.device)


def number_of(name: str, value: Any) -> Any:
    """A Python scalar, a NumPy scalar or a 0-d array, as a Python scalar."""
    if type(value) in PYTHON_SCALARS:
        return value
    array = value if isinstance(value, Array) else host.host_array(name, value)
    if array.ndim:
        raise TypeError(f"{name}: expected a number, got an array of shape {array.shape}")
    return array.item()


def placement(
    name: str, dtype: Any, device: Any, like: Any = None, default: Scalar = 0.0
) -> tuple[DType, Device]:
    """The dtype and the device that a call asks for; without a dtype, that of `default`."""
    device = checked_device(name, device, like.device if isinstance(like, Array) else None)
    if dtype is None:
        return _dtypes.default_for(default, device.has_float64), device
    return device.checked_dtype(name, dtype), device


def reduced_axes(name: str, x: Array | View, axis: Any) -> tuple[int, ...]:
    """The axes that a reduction covers. NumPy lets a 0-d array have axis 0."""
    if axis is None:
        return tuple(range(len(x.shape)))
    if not x.ndim and isinstance(axis, int) and axis in (0, -1):
        return ()
    return _layout.checked_axes(name, axis, x.ndim)


def order_letter(name: str, order: Order, default: str, allowed: str = "CFAK") -> str:
    """An `order` argument as a capital letter."""
    if order is not None and not isinstance(order, str):
        raise TypeError(f"{name}: order must be a str, not {type(order).__name__}")
    letter = default if order is None else order.upper()
    if len(letter) != 1 or letter not in allowed:
        raise ValueError(f"{name}: order must be one of {', '.join(allowed)}, not {order!r}")
    return letter


def is_fortran(x: View) -> bool:
    """Whether the elements lie with no gaps, the first axis fastest."""
    return not x.size or _layout.is_contiguous(x.shape[::-1], x.strides[::-1])


def is_c(x: View) -> bool:
    """Whether the elements lie with no gaps, the last axis fastest."""
    return not x.size or _layout.is_contiguous(x.shape, x.strides)


def axis_order(letter: str, ndim: int, *likes: View) -> Sequence[int] | None:
    """A result's axes from slowest to fastest, or None for C order. "A" and "K" follow `likes`."""
    if ndim < 2 or letter == "C":
        return None
    if letter == "K":
        order = order_of(*likes)
        if order is None or len(order) == ndim:
            return order
    fortran = letter == "F" or (all(map(is_fortran, likes)) and not all(map(is_c, likes)))
    return range(ndim)[::-1] if fortran else None


def check_casting(name: str, casting: Any) -> None:
    """Refuse a `casting` argument that names no rule."""
    if casting not in _CASTINGS:
        error = ValueError if isinstance(casting, str) else TypeError
        raise error(f"{name}: casting must be one of {_CASTINGS}, not {casting!r}")


def check_cast(name: str, source: DType, target: DType, casting: Any) -> None:
    """Refuse a cast that a `casting` argument rules out."""
    check_casting(name, casting)
    if source is not target and not np.can_cast(source, target, casting):
        raise TypeError(f"{name}: can't cast {source} to {target} with {casting=}")


def mask_of(name: str, x: Array | View, where: Any) -> View | None:
    """A `where` argument in the shape of `x`, or None if it keeps every element."""
    if where is True:
        return None
    mask = view_of(name, where, device_among(name, (x, where)))
    if mask.dtype is not BOOL and isinstance(where, Array | np.ndarray) and mask.ndim:
        raise TypeError(f"{name}: where must be boolean, not {mask.dtype}")
    mask = cast(mask, BOOL)
    return mask if mask.shape == x.shape else broadcast(name, mask, x.shape)


def check_target(name: str, target: Any, role: str = "out") -> None:
    """Refuse what can't be written to."""
    if is_subclass(type(target)) or not isinstance(target, Array | np.ndarray):
        refuse_foreign(name, target, "__array_ufunc__")
        raise TypeError(f"{name}: {role} must be an array, not a {type(target).__name__}")
    if not (target._view.writable if isinstance(target, Array) else target.flags.writeable):
        raise ValueError(f"{name}: the array of shape {target.shape} is read-only")


@contextmanager
def writing(name: str, target: Any, *others: Any) -> Iterator[Array]:
    """The array that a function changes in place, safe from other threads meanwhile.

    An ndarray is copied to the device of `others`, and gets the changes at the end.
    """
    check_target(name, target, "the target")
    x = arrays_of(name, target, *(each for each in others if isinstance(each, Array)))[0]
    before = None if x is target else np.array(target, x.dtype)
    with x.device.lock:
        yield x
    if before is not None:
        after = host.to_host(x._view)
        np.copyto(target, after, where=changes(after, before))


def stored(
    name: str, result: Array | View, out: Out, casting: Any = "unsafe", where: Any = True
) -> Array:
    """`result` as NumPy returns it; or `out`, after writing `result` to it where a mask holds."""
    if out is None:
        return unwrapped(result) if isinstance(result, Array) else wrap(result)
    view = view_of(name, result)
    check_target(name, out)
    if view.shape != out.shape:
        raise ValueError(f"{name}: a result of shape {view.shape} doesn't fit out {out.shape}")
    check_cast(name, view.dtype, out.dtype, casting)
    if not isinstance(out, Array):
        np.copyto(out, host.to_host(view), "unsafe", np.asarray(where))
        return out
    device_of(name, (view, out))
    warn_if_imaginary_lost(name, view.dtype, out.dtype)
    if (mask := mask_of(name, out, where)) is None:
        write(out._view, view)
    else:
        indexing.write_where(out._view, mask, view)
    return out
