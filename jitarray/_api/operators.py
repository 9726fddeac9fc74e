"""The operators of arrays and of scalars. Each is a ufunc, unless the other operand has a say."""

from __future__ import annotations

import dis
import operator
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from .._array import Array, extends
from .._dtypes import BOOL, is_available
from .._engine.nodes import View
from .._engine.write import write
from .._errors import Unsupported
from .._routines import host, indexing
from .._routines.host import PYTHON_SCALARS, Handle
from .._scalar import ArrayScalar, wrap
from . import dispatch, linear_algebra
from . import elementwise as e
from .arguments import check_cast, values_for
from .creation import full_like
from .dispatch import number_of
from .fallback import on_host
from .mathematical import round as rounded
from .registry import has_its_own, is_scipys_sparse, is_subclass, needs_host_copies
from .ufunc import ufunc

_Operator: TypeAlias = "Callable[[Any, Any], Array]"


def _defers_to(other: Any, in_place: bool) -> bool:
    """Whether an ndarray would leave an operator to the other operand's own method (NEP 13)."""
    if hasattr(type(other), "__array_ufunc__"):
        return other.__array_ufunc__ is None and not in_place
    return getattr(other, "__array_priority__", 0) > 0


def _is_numeric(x: Array, other: Any) -> bool:
    if isinstance(host.first_element("operator", other), Array):
        return True
    dtype = np.asarray(other).dtype
    return dtype.kind in "biufc" and is_available(dtype.newbyteorder("="), has_float64=True)


def _with_another(f: ufunc, python: Any, x: Array, other: Any, swap: bool, out: Any) -> Any:
    """An operator whose other operand is neither our array nor a Python number."""
    pair, kind = (other, x) if swap else (x, other), type(other)
    options = {} if out is None else {"out": out}
    if is_scipys_sparse(other):
        # Its own operators take no dense array but an ndarray.
        return on_host(f.__name__, f"the other operand is a {kind.__name__}", python, *pair)
    if _defers_to(other, out is not None):
        return NotImplemented
    if has_its_own("__array_ufunc__", kind) and not needs_host_copies(kind):
        return f.original(*pair, **options)
    if f in (e.equal, e.not_equal) and (other is None or isinstance(other, str | bytes)):
        if isinstance(x, ArrayScalar):
            return NotImplemented
        return full_like(x, f is e.not_equal, BOOL)[()]
    if not (is_subclass(kind) or needs_host_copies(kind)):
        try:
            return f.run(pair, **options) if options else wrap(f.apply(*pair))
        except Unsupported:
            if _is_numeric(x, other):
                raise
    return on_host(f.__name__, f"the other operand is a {kind.__name__}", python, *pair)


def _operator(f: ufunc, python: Any, swap: bool = False) -> _Operator:
    apply = f.apply

    def method(self: Array, other: Any, /) -> Array:
        if isinstance(other, Handle) or type(other) in PYTHON_SCALARS:
            return wrap(apply(other, self) if swap else apply(self, other))
        return _with_another(f, python, self, other, swap, None)

    return dispatch.operator_method(f.row or f.compute, not f.signature, swap, method)


def _in_place(f: ufunc, python: Any) -> _Operator:
    name, apply = f.__name__, f.apply

    def method(self: Array, other: Any, /) -> Array:
        if not (isinstance(other, Handle) or type(other) in PYTHON_SCALARS):
            return _with_another(f, python, self, other, False, self)
        target = self._view
        indexing.check_writable(name, target)
        result = apply(self, other)
        if result.shape != target.shape:
            raise ValueError(f"{name}: a result of shape {result.shape} doesn't fit {target.shape}")
        if result.dtype is not target.dtype:
            check_cast(name, result.dtype, target.dtype, "same_kind")
        write(target, result, temporary=True)
        return self

    return dispatch.in_place_method(f.row or f.compute, not f.signature, method)


def _forms(f: ufunc, name: str) -> tuple[_Operator, _Operator, _Operator]:
    python, in_place = getattr(operator, f"__{name}__"), getattr(operator, f"__i{name}__")
    return _operator(f, python), _operator(f, python, swap=True), _in_place(f, in_place)


def _refuse_hidden_swap(x: View, value: View) -> None:
    """NumPy's `shuffle` swaps the rows of anything but an ndarray by `x[i], x[j] = x[j], x[i]`.

    That loses a row where rows are views. Written in Python, it does so with an ndarray too.
    """
    frame: Any = sys._getframe()
    # The compiled core has no frames, so they can't be counted.
    while frame.f_globals.get("__name__") in (__name__, dispatch.__name__):
        frame = frame.f_back
    code, names = frame.f_code.co_code, frame.f_code.co_names
    if value.shape != x.shape[1:] or dis.opname[code[frame.f_lasti]] == "STORE_SUBSCR":
        return
    if not any("setitem" in name for name in names):
        raise TypeError(
            "assignment: compiled code, such as NumPy's shuffle, is about to swap rows of this "
            "array, which would lose one. Use jitarray.random's shuffle, or assign a copy."
        )


def _assigned(x: View, key: Any, value: Any) -> Any:
    """A value for `x[key] = value`, as one of ours."""
    if isinstance(value, Handle):
        _refuse_hidden_swap(x, value._view)
        return value
    if isinstance(value, np.number) and is_available(value.dtype, x.device.has_float64):
        return wrap(host.view_of("assignment", value, x.device))
    return values_for("assignment", x, value)


@extends(Array)
class Operators(Handle):
    __add__, __radd__, __iadd__ = _forms(e.add, "add")
    __sub__, __rsub__, __isub__ = _forms(e.subtract, "sub")
    __mul__, __rmul__, __imul__ = _forms(e.multiply, "mul")
    __truediv__, __rtruediv__, __itruediv__ = _forms(e.divide, "truediv")
    __floordiv__, __rfloordiv__, __ifloordiv__ = _forms(e.floor_divide, "floordiv")
    __mod__, __rmod__, __imod__ = _forms(e.remainder, "mod")
    __pow__, __rpow__, __ipow__ = _forms(e.pow, "pow")
    __matmul__, __rmatmul__, __imatmul__ = _forms(linear_algebra.matmul, "matmul")
    __and__, __rand__, __iand__ = _forms(e.bitwise_and, "and")
    __or__, __ror__, __ior__ = _forms(e.bitwise_or, "or")
    __xor__, __rxor__, __ixor__ = _forms(e.bitwise_xor, "xor")
    __lshift__, __rlshift__, __ilshift__ = _forms(e.left_shift, "lshift")
    __rshift__, __rrshift__, __irshift__ = _forms(e.right_shift, "rshift")
    __lt__ = _operator(e.less, operator.lt)
    __le__ = _operator(e.less_equal, operator.le)
    __gt__ = _operator(e.greater, operator.gt)
    __ge__ = _operator(e.greater_equal, operator.ge)
    __eq__ = _operator(e.equal, operator.eq)  # type: ignore[assignment]
    __ne__ = _operator(e.not_equal, operator.ne)  # type: ignore[assignment]

    def __abs__(self, /) -> Array:
        return wrap(e.abs.apply(self))

    def __neg__(self, /) -> Array:
        return wrap(e.negative.apply(self))

    def __pos__(self, /) -> Array:
        return wrap(e.positive.apply(self))

    def __invert__(self, /) -> Array:
        return wrap(e.invert.apply(self))

    def __divmod__(self, other: Any, /) -> tuple[Array, Array]:
        return self // other, self % other

    def __rdivmod__(self, other: Any, /) -> tuple[Array, Array]:
        return other // self, other % self

    __getitem__, __setitem__ = dispatch.getitem, dispatch.setitem_method(_assigned)
    __bool__, __index__ = dispatch.truth, dispatch.index

    def __delitem__(self, key: Any, /) -> None:
        raise ValueError("del: an array can't lose elements in place; use delete")

    def __len__(self) -> int:
        if not self._view.shape:
            raise TypeError("len: a 0-d array has no length")
        return self._view.shape[0]

    def __iter__(self) -> Iterator[Array]:
        # pandas makes a list of an array that it doesn't know, and finds NaN only among floats.
        if sys._getframe(1).f_globals.get("__name__", "").startswith("pandas."):
            return iter(np.asarray(self))
        return map(self.__getitem__, range(len(self)))

    def __contains__(self, value: Any) -> bool:
        return bool(np.any(self == value))

    def __int__(self, /) -> int:
        return int(number_of(self, "int"))

    def __float__(self, /) -> float:
        return float(number_of(self, "float"))

    def __complex__(self, /) -> complex:
        return complex(number_of(self, "complex"))

    def __round__(self, ndigits: int | None = None, /) -> Any:
        if self._view.dtype is BOOL:
            raise TypeError("round: not defined for bool")
        if ndigits is None or self._view.shape:
            return round(number_of(self, "round"))
        return rounded(self, ndigits)


ArrayScalar.__mul__ = dispatch.unless_sequence(Operators.__mul__)
ArrayScalar.__rmul__ = dispatch.unless_sequence(Operators.__rmul__)
for _name in "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift".split():
    setattr(ArrayScalar, f"__i{_name}__", getattr(ArrayScalar, f"__{_name}__"))
