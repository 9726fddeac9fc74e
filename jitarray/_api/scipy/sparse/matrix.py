"""A sparse matrix as the algorithms see it: always two axes, with none of SciPy's conventions."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .... import _dtypes
from ...._array import Array
from ...._dtypes import INT64, DType
from ...._engine.nodes import View
from ...._routines.elementwise import cast
from ...._runtime.device import Device
from ...searching import flatnonzero, nonzero, where
from ...sets import unique
from .pattern import CANONICAL, UNSORTED, Pattern, Regrouped
from .repeated import Product
from .vectors import at, filled, offsets_of, put, rank_in, runs, spread, typed

_FEW_ROWS = 1 << 22


class Matrix(NamedTuple):
    """Values at a pattern's entries, or if `flipped`, the transpose of that.

    A result may share its vectors with an operand.
    """

    pattern: Pattern
    data: Array
    flipped: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        height, width = self.pattern.shape
        return (width, height) if self.flipped else (height, width)

    @property
    def format(self) -> str:
        return ("csc" if self.flipped else "csr") if self.pattern.compressed else "coo"

    @property
    def T(self) -> Matrix:
        return Matrix(self.pattern, self.data, not self.flipped)

    def with_data(self, data: Array) -> Matrix:
        return Matrix(self.pattern, data, self.flipped)

    def entries(self) -> tuple[Array, Array, Array]:
        """The rows, the columns and the values."""
        rows, columns = self.pattern.coordinates()
        return (columns, rows, self.data) if self.flipped else (rows, columns, self.data)

    def _regrouped(self, how: Regrouped) -> Matrix:
        pattern, order, duplicates = how
        if duplicates is None:
            return Matrix(pattern or self.pattern, at(self.data, order))
        sums = duplicates.reduce("sum", self.data._view, None if order is None else order._view)
        return Matrix(pattern or self.pattern, Array(sums))

    def grouped(self) -> Matrix:
        """As CSR, with its duplicates."""
        return self._regrouped(self.pattern.grouped(self.flipped))

    def canonical(self) -> Matrix:
        """As CSR, sorted and without duplicates."""
        return self._regrouped(self.pattern.canonical(self.flipped))

    def summed(self) -> Matrix:
        """Sorted and without duplicates, in whichever format is nearest."""
        if self.flipped:
            return self.T.summed().T
        if self.pattern.compressed or self.shape[0] < max(_FEW_ROWS, 4 * len(self.data)):
            return self.canonical()
        # Most rows are empty, and their offsets might not even fit.
        rows, columns, data = self.entries()
        used = unique(rows)
        narrow = listed(rank_in(used, rows), columns, data, (len(used), self.shape[1]))
        rows, columns, data = narrow.canonical().entries()
        return listed(at(used, rows), columns, data, self.shape, CANONICAL)

    def as_format(self, format: str) -> Matrix:
        if format == self.format:
            return self
        if format != "coo":
            return self.canonical() if format == "csr" else self.T.canonical().T
        pattern = self.pattern
        ordering = pattern.facts().get(("ordering",), UNSORTED)
        listed = Pattern(*pattern.coordinates(), pattern.shape, False, ordering)
        return Matrix(listed, self.data, self.flipped)

    def kept(self, mask: Array) -> Matrix:
        """Only the entries where a mask holds."""
        pattern, places = self.pattern, flatnonzero(mask)
        if len(places) == len(mask):
            return self
        rows = (
            at(offsets_of(mask), pattern.rows) if pattern.compressed else at(pattern.rows, places)
        )
        ordering = CANONICAL if pattern.facts().get(("ordering",)) == CANONICAL else UNSORTED
        vectors = rows, at(pattern.columns, places)
        fewer = Pattern.made(*vectors, pattern.shape, pattern.compressed, ordering)
        return Matrix(fewer, at(self.data, places), self.flipped)

    def without_zeros(self) -> Matrix:
        return self.kept(self.data != 0)

    def dense(self) -> Array:
        (rows, columns, data), (height, width) = self.summed().entries(), self.shape
        data.device.pool.check_fits(height * width * data.itemsize)
        places = typed(rows, INT64) * width + columns
        return spread(data, places, height * width).reshape(height, width)

    def values_at(self, rows: Array, columns: Array) -> Array:
        """The elements at valid coordinates of one shape."""
        if self.flipped:
            return self.T.values_at(columns, rows)
        pattern, data, _ = self.canonical()
        if not len(data):
            return filled(data.device, 0, data.dtype, *rows.shape)
        places = pattern.locate(rows, columns)
        return where(places >= 0, at(data, where(places >= 0, places, 0)), False)

    def take_rows(self, rows: Array) -> Matrix:
        """As CSR, the rows at valid indices."""
        pattern, data, _ = self.grouped()
        offsets, _, places = runs(at(pattern.rows, rows), at(pattern.rows[1:], rows))
        shape, ordering = (len(rows), self.shape[1]), UNSORTED
        if pattern.facts().get(("ordering",)) == CANONICAL:
            ordering = CANONICAL
        return compressed(offsets, at(pattern.columns, places), at(data, places), shape, ordering)

    def reshaped(self, shape: tuple[int, int], order: str = "C") -> Matrix:
        """As COO."""
        if order == "F":
            return self.T.reshaped((shape[1], shape[0])).T
        rows, columns, data = self.entries()
        places = typed(rows, INT64) * self.shape[1] + columns
        return listed(places // shape[1], places % shape[1], data, shape)

    def times(self, x: View) -> View:
        """The product with a vector or a matrix. Called again, it is one launch for even rows."""
        own, data = self.pattern, self.data
        own.facts()
        prepared = own.products.get(self.flipped)
        if prepared is None or not prepared.is_for(data):
            pattern, values, _ = self.grouped()
            prepared = own.products[self.flipped] = Product(pattern, values, data, not prepared)
        is_same = x.dtype is data.dtype
        return prepared(x if is_same else cast(x, common_dtype(x.device, data.dtype, x.dtype)))


def common_dtype(device: Device, *dtypes: DType) -> DType:
    """The dtype that holds all of these. No sparse array has float16."""
    return _dtypes.working(_dtypes.nearest(np.result_type(*dtypes), device.has_float64))


def listed(
    rows: Array, columns: Array, data: Array, shape: tuple[int, int], ordering: int = UNSORTED
) -> Matrix:
    """A COO matrix, from valid indices."""
    return Matrix(Pattern.made(rows, columns, shape, False, ordering), data)


def compressed(
    offsets: Array, columns: Array, data: Array, shape: tuple[int, int], ordering: int = UNSORTED
) -> Matrix:
    """A CSR matrix, from valid indices."""
    return Matrix(Pattern.made(offsets, columns, shape, True, ordering), data)


def empty(device: Device, dtype: DType, shape: tuple[int, int]) -> Matrix:
    none = filled(device, 0, INT64, 0)
    return listed(none, none.copy(), filled(device, 0, dtype, 0), shape, CANONICAL)


def from_dense(x: Array) -> Matrix:
    rows, columns = nonzero(x)
    return listed(rows, columns, x[rows, columns], (x.shape[0], x.shape[1]), CANONICAL)


def merged(function: Callable[[Array, Array], Array], a: Matrix, b: Matrix) -> Matrix:
    """A function of two matrices of one shape, at each place where either has an entry."""
    if a.flipped:
        return merged(function, a.T, b.T).T
    a, b = a.canonical(), b.canonical()
    if a.pattern is b.pattern:
        return a.with_data(function(a.data, b.data))
    b_rows, b_columns, _ = b.entries()
    in_a = a.pattern.locate(b_rows, b_columns)
    # An entry moves on by one for each that only `b` has, and that comes before it.
    added = offsets_of(in_a < 0)
    b_places = where(in_a < 0, ~in_a, in_a) + added[:-1]
    count = len(a.data) + int(added[-1])
    if count == len(a.data):
        return a.with_data(function(a.data, spread(b.data, b_places, count)))
    a_places = flatnonzero(~spread(in_a < 0, b_places, count))
    columns = spread(a.pattern.columns, a_places, count)
    put(columns, b_places, b_columns)
    data = function(spread(a.data, a_places, count), spread(b.data, b_places, count))
    offsets = a.pattern.rows + at(added, b.pattern.rows)
    return compressed(offsets, columns, data, a.shape, CANONICAL)
