"""The name `ndarray`, for the tests of type that NumPy programs make."""

import types
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._array import Array
from .._errors import Unsupported
from .._scalar import ArrayScalar
from . import registry
from .arguments import Order
from .creation import Size, empty

__all__ = ["ndarray"]


class _IsArray(type):
    def __new__(cls, name: str, bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        if not any(type(base) is cls for base in bases):
            return super().__new__(cls, name, bases, body)
        if not registry.stands_in_for_numpy:
            raise Unsupported("ndarray: it can't be subclassed; derive from numpy.ndarray instead")
        return type(name, tuple(np.ndarray if type(base) is cls else base for base in bases), body)

    def __instancecheck__(cls, value: Any) -> bool:
        return cls.__subclasscheck__(type(value))

    def __subclasscheck__(cls, kind: type) -> bool:
        return issubclass(kind, Array | np.ndarray) and not issubclass(kind, ArrayScalar)

    def __eq__(cls, other: object) -> bool:
        return other is cls or other is Array or other is np.ndarray

    def __hash__(cls) -> int:
        return hash(Array)


class ndarray(Array, metaclass=_IsArray):
    """For `isinstance`: our arrays and NumPy's, but no scalar. Calling it is `empty`."""

    def __new__(
        cls, shape: Size, dtype: DTypeLike | None = None, buffer: Any = None, offset: int = 0,
        strides: Any = None, order: Order = None,
    ) -> Any:  # fmt: skip
        if cls is ndarray and buffer is None and strides is None:
            return empty(shape, dtype, order)
        if not registry.stands_in_for_numpy:
            raise Unsupported("ndarray: for a buffer, use asarray(numpy.ndarray(...), copy=False)")
        kind: Any = np.ndarray if cls is ndarray else cls
        return np.ndarray.__new__(kind, shape, dtype, buffer, offset, strides, order)  # type: ignore[arg-type]

    __class_getitem__ = classmethod(types.GenericAlias)  # type: ignore[var-annotated]
