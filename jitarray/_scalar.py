"""What stands where NumPy gives a scalar: a 0-d array that is a number to Python."""

import math
import numbers
from functools import cache
from typing import Any

import numpy as np

from ._array import Array, hold
from ._dtypes import DType
from ._engine.nodes import View
from ._engine.record import copy, item

# Programs tell a number from a sequence by asking for these.
_HIDDEN = frozenset(("__len__", "__iter__", "__contains__"))


def _on_host(name: str) -> Any:
    """A method that reads the value, and leaves the answer to NumPy's scalar."""

    def method(self: "ArrayScalar", *args: Any) -> Any:
        return getattr(self._value(), name)(*args)

    method.__name__ = name
    return method


class ArrayScalar(Array):
    """An element or a whole reduction. It stays on the device until its value is needed.

    In-place operators make a new scalar and views are copies, so only `s[...] = v` changes one.
    """

    __slots__ = ()

    def __getattribute__(self, name: str) -> Any:
        if name in _HIDDEN:
            raise AttributeError(f"a scalar has no {name}")
        return _attribute(self, name)

    # None tells `len`, `iter` and the classes of `collections.abc` that there is no such method.
    __len__ = __iter__ = __contains__ = None  # type: ignore[assignment]

    def _value(self) -> Any:
        return self._view.dtype.type(item(self._view))

    def __hash__(self) -> int:
        value = item(self._view)
        # Python hashes a NaN by its identity.
        return hash(value) if value == value else object.__hash__(self)

    __repr__, __str__, __format__ = map(_on_host, ("__repr__", "__str__", "__format__"))


_attribute = Array.__getattribute__


class ComplexScalar(ArrayScalar):
    """A scalar of a complex dtype. As in `numbers`, the real ones derive from it."""

    __slots__ = ()


class RealScalar(ComplexScalar):
    """A scalar of a real floating dtype."""

    __slots__ = ()
    is_integer, as_integer_ratio, hex = map(_on_host, ("is_integer", "as_integer_ratio", "hex"))

    def __floor__(self) -> int:
        return math.floor(item(self._view))

    def __ceil__(self) -> int:
        return math.ceil(item(self._view))

    def __trunc__(self) -> int:
        return math.trunc(item(self._view))


class IntegerScalar(RealScalar):
    """A scalar of an integer dtype."""

    __slots__ = ()
    bit_count, denominator = _on_host("bit_count"), 1

    @property
    def numerator(self) -> int:
        return item(self._view)

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.numerator, 1


numbers.Complex.register(ComplexScalar)
numbers.Real.register(RealScalar)
numbers.Integral.register(IntegerScalar)
_KINDS = {"b": ArrayScalar, "i": IntegerScalar, "u": IntegerScalar, "f": RealScalar}


@cache
def _class_of(dtype: DType) -> type:
    return _KINDS.get(dtype.kind, ComplexScalar)


def array_of(view: View) -> Array:
    """`Array(view)`, in half the time."""
    kind: type = Array
    result: Any = kind.__new__(kind)  # type: ignore[call-overload]
    hold(result, view)
    return result


def wrap(view: View) -> Array:
    """A result as NumPy returns it: a scalar if it has no axes."""
    if view.ndim:
        return array_of(view)
    view = view if view.storage.array is None else copy(view)
    kind: type = _class_of(view.dtype)
    result: Any = kind.__new__(kind)  # type: ignore[call-overload]
    hold(result, view)
    view.storage.is_scalar = True
    return result


def unwrapped(x: Array) -> Array:
    """`wrap`, for a result that is an array already."""
    return x if x.ndim or isinstance(x, ArrayScalar) else wrap(x._view)


def same_kind(x: Any, view: View) -> Array:
    """A result that is a scalar only if it has no axes and `x` is a scalar too."""
    return wrap(view) if isinstance(x, (ArrayScalar, np.generic)) else Array(view)


def is_instance(value: Any, kinds: Any) -> bool:
    """`isinstance`, by which our scalar is also of the types that NumPy's is, such as `float`."""
    if isinstance(value, kinds):
        return True
    return isinstance(value, ArrayScalar) and isinstance(value.dtype.type(), kinds)
