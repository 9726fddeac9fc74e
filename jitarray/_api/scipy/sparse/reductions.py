"""Sums, extremes and counts of sparse arrays."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from .... import _dtypes, _layout
from ...._array import Array
from ...._dtypes import INT64
from ...._errors import Unsupported
from ... import elementwise
from ...arguments import stored
from ...searching import where
from .arguments import checked_dtype
from .base import Sparse
from .matrix import Matrix, from_dense
from .vectors import at, filled, steps, typed

_NO_PLACE = 2**63 - 1


def _of_rows(op: str, matrix: Matrix, values: Array) -> Array:
    """The sum or an extreme in each row of a CSR matrix, of a value for each entry."""
    return Array(matrix.pattern.segments().reduce(op, values._view))


def _lengths(matrix: Matrix) -> Array:
    return matrix.pattern.rows[1:] - matrix.pattern.rows[:-1]


def _stored_extremes(op: str, matrix: Matrix, skips_nan: bool) -> Array:
    data = matrix.data
    if not skips_nan or data.dtype.kind not in "fc":
        return _of_rows(op, matrix, data)
    is_nan = elementwise.isnan(data)
    best = _of_rows(op, matrix, where(is_nan, math.inf if op == "min" else -math.inf, data))
    return where(_of_rows("min", matrix, is_nan), math.nan, best)


def _extremes(name: str, matrix: Matrix, explicit: bool) -> Array:
    """The extreme of each row of a canonical matrix."""
    op, skips_nan, lengths = name[-3:], name.startswith("nan"), _lengths(matrix)
    best = where(lengths > 0, _stored_extremes(op, matrix, skips_nan), False)
    if explicit:
        return best
    join = getattr(elementwise, f"f{op}" if skips_nan else f"{op}imum")
    return where(lengths < matrix.shape[1], join(best, False), best)


def _places_of_extremes(op: str, matrix: Matrix, explicit: bool) -> Array:
    """The first column with the extreme of each row of a canonical matrix."""
    (rows, columns, data), lengths = matrix.entries(), typed(_lengths(matrix), INT64)
    best, columns = _of_rows(op, matrix, data), typed(columns, INT64)
    is_best = (data == at(best, rows)) | (data != data)
    first = where(lengths > 0, _of_rows("min", matrix, where(is_best, columns, _NO_PLACE)), 0)
    if explicit:
        return first
    # The first gap is where an entry first lies beyond its rank in the row.
    ranks = steps(data.device, len(data)) - at(matrix.pattern.rows, rows)
    gap = _of_rows("min", matrix, where(columns > ranks, ranks, _NO_PLACE))
    gap = elementwise.minimum(gap, lengths)
    wins = (best > 0 if op == "max" else best < 0) | (lengths == matrix.shape[1])
    return where(wins, first, where(best == 0, elementwise.minimum(first, gap), gap))


def _extreme_method(name: str) -> Any:
    def method(
        self: Reductions, axis: Any = None, out: Any = None, *, explicit: bool = False
    ) -> Any:
        if out is not None:
            raise ValueError(f"{name}: a sparse array takes no out")
        axis = self._axis(name, axis)
        if 0 in (self._shape if axis is None else self._shape[axis : axis + 1]):
            raise ValueError(f"{name}: shape {self._shape} has no elements along axis {axis}")
        if name.startswith("arg"):
            return self._place_of_extreme(name[3:], axis, explicit)
        return self._extreme_value(name, axis, explicit)

    method.__name__ = name
    method.__doc__ = f"`{name}` of all elements, or with `explicit`, of the stored ones."
    return method


class Reductions(Sparse):
    """Results along an axis are dense, except for extremes, as in SciPy."""

    def _axis(self, name: str, axis: Any) -> int | None:
        """The one axis of two that is reduced, or None for all."""
        if isinstance(axis, list) or type(axis) is bool:
            raise TypeError(f"{name}: axis must be an integer or a tuple, not {axis!r}")
        axes = _layout.checked_axes(name, axis, self.ndim)
        if not axes:
            raise ValueError(f"{name}: a sparse array needs an axis, not {axis}")
        return None if len(axes) == self.ndim else axes[0]

    def _across(self, axis: int) -> Matrix:
        """The matrix whose rows lie along an axis."""
        return self._matrix if axis else self._matrix.T

    def _along(self, x: Array, axis: int) -> Any:
        return self._dense_result(x[:, None] if axis and self._is_matrix else x)

    def _sums(self, name: str, axis: Any, dtype: Any, out: Any) -> Any:
        axis, matrix = self._axis(name, axis), self._matrix
        wanted = None if dtype is None else checked_dtype(name, dtype, self.device)
        # Duplicates are one element, which wraps and is cast as a whole.
        if self.dtype.kind not in "fc" or (wanted and not np.can_cast(self.dtype, wanted)):
            matrix = matrix.summed()
        if name == "mean":
            count = math.prod(self._shape) if axis is None else self._shape[axis]
            data = matrix.data * (1.0 / count)
        else:
            data = typed(matrix.data, wanted or self.dtype)
        matrix = matrix.with_data(typed(data, _dtypes.accumulator(data.dtype)))
        if axis is None:
            result = matrix.data.sum()
        else:
            rows = (matrix if axis else matrix.T).grouped()
            result = _of_rows("sum", rows, rows.data)
        result = result if wanted is None else result.astype(wanted)
        if out is None:
            return result[()] if axis is None else self._along(result, axis)
        if self._is_matrix:
            result = result.reshape((-1, 1) if axis else (1, -1))
        stored(name, result, np.asarray(out) if isinstance(out, np.matrix) else out)
        return out

    def sum(self, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
        return self._sums("sum", axis, dtype, out)

    def mean(self, axis: Any = None, dtype: Any = None, out: Any = None) -> Any:
        return self._sums("mean", axis, dtype, out)

    def _extreme_value(self, name: str, axis: int | None, explicit: bool) -> Any:
        if axis is None:
            data = self._matrix.summed().data
            if not len(data):
                return filled(self.device, 0, self.dtype)[()]
            op = name[-3:]
            join = getattr(elementwise, f"f{op}" if name.startswith("nan") else f"{op}imum")
            best = join.reduce(data)
            return best if explicit or len(data) == math.prod(self._shape) else join(best, False)
        row = from_dense(_extremes(name, self._across(axis).canonical(), explicit)[None])
        if not self._is_matrix:
            return self._result(row, "coo", row.shape[1:])
        return self._result(row.T if axis else row, "coo")

    def _place_of_extreme(self, op: str, axis: int | None, explicit: bool) -> Any:
        if axis is not None:
            places = _places_of_extremes(op, self._across(axis).canonical(), explicit)
            return self._along(places, axis)
        matrix, size = self._matrix.canonical(), math.prod(self._shape)
        if explicit:
            # As in SciPy, this counts the stored values only.
            return int(getattr(matrix.data, f"arg{op}")())
        if size >= 2**63:
            raise Unsupported(f"arg{op}: shape {self._shape} has too many elements to number")
        return int(_places_of_extremes(op, matrix.reshaped((1, size)).canonical(), False)[0])

    max, min, nanmax, nanmin = map(_extreme_method, ["max", "min", "nanmax", "nanmin"])
    argmax, argmin = map(_extreme_method, ["argmax", "argmin"])

    def _counts(self, name: str, matrix: Matrix, axis: Any) -> Any:
        if (axis := self._axis(name, axis)) is None:
            return len(matrix.data)
        return typed(_lengths((matrix if axis else matrix.T).grouped()), INT64)

    def count_nonzero(self, axis: Any = None) -> Any:
        return self._counts("count_nonzero", self._matrix.summed().without_zeros(), axis)

    def diagonal(self, k: int = 0) -> Array:
        return self._matrix.values_at(*self._diagonal_places("diagonal", k))

    def _diagonal_places(self, name: str, k: int) -> tuple[Array, Array]:
        if self.ndim != 2:
            raise ValueError(f"{name}: needs two axes, got shape {self._shape}")
        top, left = (-int(k), 0) if k < 0 else (0, int(k))
        sizes = self._shape[0] - top, self._shape[1] - left
        along = steps(self.device, int(np.clip(sizes, 0, None).min()))
        return along + top, along + left

    def trace(self, offset: int = 0) -> Array:
        return self.diagonal(offset).sum()
