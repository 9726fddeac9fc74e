"""Elementwise work on sparse arrays."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .... import _layout
from ...._array import Array
from ...._dtypes import FLOAT64, DType, nearest
from ...._layout import Shape
from ...._routines.host import PYTHON_SCALARS
from ... import elementwise
from ...arguments import device_among
from ...creation import asarray
from ...manipulation import broadcast_to
from ...mathematical import round as rounded
from ...registry import FUNCTIONS
from .arguments import as_2d, checked_dtype, is_scalar
from .base import Sparse, is_sparse
from .lending import warn_of_cost
from .matrix import Matrix, common_dtype, from_dense, merged
from .vectors import filled, typed

_Pair = Callable[[Any, Any], Any]


def dense_operand(self: Sparse, other: Any) -> Array | None:
    """An operand on the array's device, or None if it is no array."""
    if not isinstance(other, Array | list | tuple):
        other = np.asarray(other)
        if other.dtype == object and not other.ndim:
            return None
    device = device_among(self._kind(), [self._held.data, other])
    return other if isinstance(other, Array) else asarray(other, device=device)


def stretched(matrix: Matrix, shape: tuple[int, int]) -> Matrix:
    """A matrix with its one row or column repeated to fill a shape."""
    zeros = [filled(matrix.data.device, 0, np.dtype(int), size) for size in shape]
    if matrix.shape[0] != shape[0]:
        matrix = matrix.take_rows(zeros[0])
    return matrix if matrix.shape[1] == shape[1] else matrix.T.take_rows(zeros[1]).T


def _function(name: str) -> Callable[[Any], Any]:
    def method(self: Arithmetic) -> Any:
        return self._mapped(FUNCTIONS[getattr(np, name)], is_linear=False)

    method.__name__, method.__doc__ = name, f"`{name}` of each element."
    return method


def _comparison(op: _Pair) -> Callable[[Any, Any], Any]:
    def method(self: Arithmetic, other: Any) -> Any:
        if op in (operator.eq, operator.ne) and is_sparse(other) and other.shape != self._shape:
            return op is operator.ne
        return self._with(op.__name__, op, other)

    return method


class Arithmetic(Sparse):
    """Operators, comparisons, and the functions that keep zero."""

    def _compressed_format(self) -> str:
        return "csc" if self.format == "csc" else "csr"

    def _mapped(self, function: Callable[[Array], Array], is_linear: bool = True) -> Any:
        """A function of the stored values. Unless it is linear, duplicates are summed first."""
        matrix = self._matrix if is_linear else self._matrix.summed()
        data = function(matrix.data)
        return self._result(matrix.with_data(typed(data, common_dtype(data.device, data.dtype))))

    def _merged(self, name: str, function: _Pair, other: Any) -> Any:
        matrix, shape = self._operand(other)
        if shape != self._shape:
            raise ValueError(f"{name}: shapes {self._shape} and {shape} differ")
        result = merged(function, self._matrix, matrix).without_zeros()
        return self._result(result, self._compressed_format())

    def _with(self, name: str, function: _Pair, other: Any) -> Any:
        """A comparison or an extreme, which is sparse unless the other operand is dense."""
        if is_sparse(other) and not function(0, 0):
            return self._merged(name, function, other)
        if is_sparse(other):
            if other.shape != self._shape:
                raise ValueError(f"{name}: shapes {self._shape} and {other.shape} differ")
            value: Any = self._operand(other)[0].dense()
        elif (value := dense_operand(self, other)) is None:
            return NotImplemented
        elif value.ndim:
            return self._dense_result(function(self.toarray(), value))
        else:
            value = other if type(other) in PYTHON_SCALARS else value
            if not function(filled(self.device, 0, self.dtype), value):
                summed = self._matrix.summed()
                result = summed.with_data(function(summed.data, value)).without_zeros()
                return self._result(result, self._compressed_format())
        warn_of_cost(f"{name}: the zeros of a sparse array give a value too, so all are stored")
        result = from_dense(function(self._matrix.dense(), value))
        keeps_format = not is_sparse(other) and result.data.dtype.kind != "b"
        return self._result(result, self.format if keeps_format else self._compressed_format())

    __eq__ = _comparison(operator.eq)
    __ne__ = _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def _extreme(self, function: Any, other: Any) -> Any:
        if (result := self._with(function.__name__, function, other)) is NotImplemented:
            raise NotImplementedError(f"{function.__name__}: can't take a {type(other).__name__}")
        return result

    def maximum(self, other: Any) -> Any:
        return self._extreme(elementwise.maximum, other)

    def minimum(self, other: Any) -> Any:
        return self._extreme(elementwise.minimum, other)

    def _sum_with(self, name: str, function: _Pair, other: Any, is_negated: bool = False) -> Any:
        if is_sparse(other):
            return self._merged(name, function, other)
        if is_scalar(other):
            if other != 0:
                raise NotImplementedError(f"{name}: {other} would make a sparse array dense")
            return -self if is_negated else self.copy()
        if not isinstance(other, Array | np.ndarray):
            return NotImplemented
        dense = broadcast_to(dense_operand(self, other), self._shape)
        return self._dense_result(function(self.toarray(), dense))

    def __add__(self, other: Any) -> Any:
        return self._sum_with("add", operator.add, other)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return self._sum_with("subtract", _difference if is_sparse(other) else operator.sub, other)

    def __rsub__(self, other: Any) -> Any:
        subtract = _difference if is_sparse(other) else operator.sub
        return self._sum_with("subtract", lambda a, b: subtract(b, a), other, is_negated=True)

    def _broadcast_with(self, shape: Shape) -> Shape:
        return _layout.broadcast_shapes("multiply", self._shape, shape)

    def multiply(self, other: Any) -> Any:
        """The elementwise product, which broadcasts and stays sparse."""
        if is_scalar(other):
            return self._mapped(lambda data: data * other)
        if is_sparse(other):
            matrix, shape = self._operand(other)
            shape = self._broadcast_with(shape)
            if matrix.shape == self._held.shape:
                result = merged(operator.mul, self._matrix, matrix)
            else:
                # Of two stretched operands, the one that is only looked up needs no memory.
                pair = sorted((self._matrix, matrix), key=lambda each: each.shape != as_2d(shape))
                result = stretched(pair[0], as_2d(shape)).summed()
                rows, columns, data = result.entries()
                height, width = pair[1].shape
                result = result.with_data(data * pair[1].values_at(rows % height, columns % width))
            return self._result(result.without_zeros(), self._compressed_format(), shape)
        if (dense := dense_operand(self, other)) is None:
            return NotImplemented
        shape = self._broadcast_with(dense.shape)
        if dense.ndim > 2 or (self._held.shape == (1, 1) and dense.size != 1):
            return self.toarray() * dense
        result = stretched(self._matrix, as_2d(shape))
        rows, columns, data = result.entries()
        data = data * broadcast_to(dense, as_2d(shape))[rows, columns]
        data = typed(data, common_dtype(data.device, data.dtype))
        return self._result(result.with_data(data), "" if dense.size == 1 else "coo", shape)

    __mul__ = __rmul__ = multiply

    def _quotient_dtype(self) -> DType:
        wide = self.dtype if self.dtype.kind == "c" else FLOAT64
        return nearest(wide, self.device.has_float64)

    def __truediv__(self, other: Any) -> Any:
        if is_scalar(other):
            return self._mapped(lambda data: typed(data, self._quotient_dtype()) * (1 / other))
        if is_sparse(other):
            if other.shape != self._shape:
                raise ValueError(f"divide: shapes {self._shape} and {other.shape} differ")
            divisor = self._operand(other)[0].dense().reshape(self._shape)
            return self._dense_result(typed(self.toarray(), self._quotient_dtype()) / divisor)
        dense = dense_operand(self, other)
        return NotImplemented if dense is None else self.multiply(1 / dense)

    def __imul__(self, other: Any) -> Any:  # type: ignore[misc]
        if not is_scalar(other):
            return NotImplemented
        self.data *= other
        return self

    def __itruediv__(self, other: Any) -> Any:
        return self.__imul__(1.0 / other) if is_scalar(other) else NotImplemented

    def __neg__(self) -> Any:
        if self.dtype.kind == "b":
            raise NotImplementedError("negative: not defined for a sparse array of bool")
        return self._mapped(operator.neg)

    def __abs__(self) -> Any:
        return self._mapped(abs, is_linear=False)

    def __round__(self, ndigits: int = 0) -> Any:
        return self._mapped(lambda data: rounded(data, ndigits), is_linear=False)

    def power(self, n: Any, dtype: Any = None) -> Any:
        """Each element to the power of a scalar other than 0."""
        if not is_scalar(n) or not n:
            raise NotImplementedError(f"power: the exponent must be a scalar but 0, not {n}")
        dtype = self.dtype if dtype is None else checked_dtype("power", dtype, self.device)
        return self._mapped(lambda data: typed(data, dtype) ** n, is_linear=False)

    __pow__ = power

    def conjugate(self, copy: bool = True) -> Any:
        return self._mapped(Array.conj) if self.dtype.kind == "c" else self.asformat(None, copy)

    conj = conjugate

    @property
    def real(self) -> Any:
        """The real parts, whose values are a view of this array's."""
        return self._viewing(self._matrix.data.real)

    @property
    def imag(self) -> Any:
        return self._viewing(self._matrix.data.imag)

    def _viewing(self, data: Array) -> Any:
        result = self.copy()
        result.data = data
        return result

    arcsin, arcsinh, arctan, arctanh = map(_function, ["arcsin", "arcsinh", "arctan", "arctanh"])
    sin, sinh, tan, tanh, sqrt = map(_function, ["sin", "sinh", "tan", "tanh", "sqrt"])
    ceil, floor, rint, trunc, sign = map(_function, ["ceil", "floor", "rint", "trunc", "sign"])
    deg2rad, rad2deg, expm1, log1p = map(_function, ["deg2rad", "rad2deg", "expm1", "log1p"])


def _difference(a: Array, b: Array) -> Array:
    """NumPy refuses to subtract bools, and SciPy's sparse arrays tell whether they differ."""
    return a != b if a.dtype.kind == b.dtype.kind == "b" else a - b
