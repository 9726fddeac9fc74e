"""The methods that a loop calls most, for the operands that need no one else's say.

They are apart from `operators`, which has the rest, since this module is in the compiled core.
"""

from collections.abc import Callable
from typing import Any

from .._array import Array
from .._engine.nodes import View
from .._engine.record import item
from .._engine.write import write
from .._routines import indexing
from .._routines.elementwise import apply_to_one, apply_to_pair, in_c_order
from .._routines.host import PYTHON_SCALARS, Handle, view_in
from .._scalar import array_of, wrap

Method = Callable[[Any, Any], Any]


def _applied(compute: str | Method, takes_numbers: bool, a: Any, b: Any) -> View | None:
    """The result of a row of the table, or of a function. None if the operands need more care."""
    if not (in_c_order(a) and in_c_order(b)):
        return None
    if isinstance(compute, str):
        return apply_to_pair(compute, a, b)
    first, second = view_in(a), view_in(b)
    if first is None or second is None:
        return compute(a, b) if takes_numbers else None
    return compute(first, second)


def called(row: str, inputs: tuple[Any, ...], out: Any) -> Array | None:
    """A ufunc of one or two inputs that is a row of the table. None if they need more care."""
    if len(inputs) == 2:
        result = _applied(row, True, inputs[0], inputs[1])
    else:
        view = view_in(inputs[0])
        result = apply_to_one(row, view) if view is not None and view.is_in_c_order() else None
    if result is None or out is None:
        return None if result is None else wrap(result)
    return out if type(out) is Array and _stored(result, out._view) else None


def _stored(result: View, target: View) -> bool:
    """Write a new result to an array, if it fits as it is."""
    fits = result.device is target.device and result.dtype is target.dtype and target.writable
    if fits and result.shape == target.shape:
        write(target, result, True)
        return True
    return False


def operator_method(
    compute: str | Method, takes_numbers: bool, swap: bool, otherwise: Method
) -> Method:
    """An operator of arrays."""

    def method(self: Any, other: Any, /) -> Any:
        a, b = (other, self) if swap else (self, other)
        result = _applied(compute, takes_numbers, a, b)
        return otherwise(self, other) if result is None else wrap(result)

    return method


def in_place_method(compute: str | Method, takes_numbers: bool, otherwise: Method) -> Method:
    """As `operator_method`, for `x += y`. `otherwise` also gets each case that may be an error."""

    def method(self: Handle, other: Any, /) -> Any:
        target = self._view
        result = _applied(compute, takes_numbers, self, other) if target.writable else None
        return self if result is not None and _stored(result, target) else otherwise(self, other)

    return method


def unless_sequence(multiply: Method) -> Method:
    """`[0] * n` repeats the list, which Python does if `n` leaves it to the list."""

    def method(self: Handle, other: Any, /) -> Any:
        if isinstance(other, (list, tuple, str, bytes)):
            return NotImplemented
        return multiply(self, other)

    return method


def getitem(self: Handle, key: Any, /) -> Array:
    view: View = indexing.get(self._view, key)
    return array_of(view) if view.ndim or indexing.has_ellipsis(key) else wrap(view)


def setitem_method(prepared: Callable[[Any, Any, Any], Any]) -> Callable[[Any, Any, Any], None]:
    """`x[key] = value`. `prepared` gets a value that isn't ours, or that is another row of `x`."""

    def method(self: Handle, key: Any, value: Any, /) -> None:
        view = view_in(value)
        if view is not None:
            is_plain = type(key) is not int or view.storage is not self._view.storage
        else:
            is_plain = type(value) in PYTHON_SCALARS
        indexing.assign(self._view, key, value if is_plain else prepared(self._view, key, value))

    return method


def number_of(x: Handle, name: str) -> Any:
    """The value of a 0-d array."""
    if x._view.ndim:
        raise TypeError(f"{name}: only a 0-d array converts to a scalar, not shape {x._view.shape}")
    return item(x._view)


def truth(self: Handle, /) -> bool:
    if self._view.size != 1:
        shape = self._view.shape
        raise ValueError(f"bool: the truth of shape {shape} is ambiguous; use any or all")
    return bool(item(self._view))


def index(self: Handle, /) -> int:
    if self._view.dtype.kind not in "iu":
        raise TypeError(f"index: only an integer array can be an index, not {self._view.dtype}")
    return number_of(self, "index")
