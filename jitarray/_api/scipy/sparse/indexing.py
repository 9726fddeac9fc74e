"""Reading and writing parts of sparse arrays."""

from __future__ import annotations

import operator
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from .... import _layout
from ...._array import Array
from ...._dtypes import INT64
from ...._errors import Unsupported
from ...._layout import Shape
from ...._routines.bounds import checked_indices, out_of_bounds
from ...._runtime.device import Device
from ...arguments import values_for
from ...creation import asarray
from ...manipulation import broadcast_arrays, broadcast_to
from ...searching import nonzero
from .arguments import as_2d, is_integer
from .base import Sparse, is_sparse
from .lending import warn_of_cost
from .matrix import Matrix, compressed, from_dense, listed, merged
from .vectors import at, filled, rank_in, runs, sorted_with_order, steps, typed

# What is taken of one axis. The indices are valid, and count from the front.
Part = int | range | Array


class Key(NamedTuple):
    rows: Part
    columns: Part
    # The result's, by NumPy's rules.
    shape: Shape


def _items(key: Any, device: Device) -> Iterator[Any]:
    """The items of a key, with lists as arrays."""
    for item in key if isinstance(key, tuple) else (key,):
        if item is None or item is ... or isinstance(item, slice):
            yield item
        elif is_sparse(item):
            if item.dtype.kind != "b":
                raise IndexError(f"indexing: a sparse index must be of bool, not {item.dtype}")
            yield item
        elif is_integer(item):
            yield operator.index(item)
        else:
            try:
                array = asarray(
                    np.asarray(item) if isinstance(item, np.ndarray) else item, device=device
                )
            except (TypeError, ValueError):
                array = None
            if array is None or not array.ndim:
                raise IndexError(f"indexing: {item!r} is no index")
            yield array if array.size or array.dtype.kind == "b" else typed(array, INT64)


def _is_mask(item: Any) -> bool:
    return hasattr(item, "dtype") and item.dtype.kind == "b"


def _parsed(key: Any, sizes: Shape, device: Device) -> Key:
    items = list(_items(key, device))
    used = sum(x.ndim if _is_mask(x) else x is not None and x is not ... for x in items)
    dots = [k for k, item in enumerate(items) if item is ...] or [len(items)]
    if used > len(sizes) or len(dots) > 1:
        raise IndexError(f"indexing: too many indices for shape {sizes}")
    items[dots[0] : dots[0] + 1] = [slice(None)] * (len(sizes) - used)
    parts: list[Part] = []
    shape: list[int] = []
    # Where the shape of the arrays goes in the result's.
    place = None
    for item in items:
        if item is None:
            shape.append(1)
            continue
        axis = len(parts)
        if isinstance(item, slice):
            parts.append(picked := range(sizes[axis])[item])
            shape.append(len(picked))
        elif isinstance(item, int):
            if not -sizes[axis] <= item < sizes[axis]:
                raise out_of_bounds("indexing", item, sizes[axis], axis)
            parts.append(item % sizes[axis])
        elif _is_mask(item):
            if item.shape != sizes[axis : axis + item.ndim]:
                raise IndexError(f"indexing: a mask of shape {item.shape} doesn't fit {sizes}")
            found = item.nonzero() if is_sparse(item) else nonzero(item)
            parts += [asarray(each, INT64, device=device) for each in found]
        else:
            parts.append(Array(checked_indices("indexing", item._view, sizes[axis], axis)))
        if place is None and isinstance(parts[-1], Array):
            place = len(shape)
    if place is not None:
        shapes = [part.shape for part in parts if isinstance(part, Array)]
        try:
            shape[place:place] = _layout.broadcast_shapes("indexing", *shapes)
        except ValueError as error:
            raise IndexError(str(error)) from None
    return Key(parts[0] if len(parts) == 2 else 0, parts[-1], tuple(shape))


def _listing(part: Part, device: Device) -> Array:
    if isinstance(part, range):
        return steps(device, len(part)) * part.step + part.start
    return part if isinstance(part, Array) else filled(device, part, INT64)


def _places(key: Key, device: Device) -> list[Array]:
    """The row and the column of every element that a key names."""
    rows, columns = _listing(key.rows, device), _listing(key.columns, device)
    if isinstance(key.rows, range) or isinstance(key.columns, range):
        rows = rows.reshape(rows.shape + (1,) * columns.ndim)
    return list(broadcast_arrays(rows, columns))


def _is_grid(key: Key) -> bool:
    """Whether a key takes all of some columns from each of some rows."""
    rows, columns, _ = key
    if isinstance(rows, Array) and isinstance(columns, Array):
        return rows.ndim == 2 and rows.shape[1] == 1 and columns.size == columns.shape[-1]
    return True


def _taken(matrix: Matrix, rows: Part, columns: Part) -> Matrix:
    """The entries where some rows and some columns cross."""
    if matrix.flipped:
        return _taken(matrix.T, columns, rows).T
    (height, width), device = matrix.shape, matrix.data.device
    if isinstance(rows, range) and rows == range(height):
        matrix = matrix.grouped()
    else:
        matrix = matrix.take_rows(_listing(rows, device).reshape(-1))
    columns = range(columns, columns + 1) if isinstance(columns, int) else columns
    if isinstance(columns, range):
        if columns == range(width):
            return matrix
        start, step = columns.start, columns.step
        moved = typed(matrix.pattern.columns, INT64) - start
        inside = (moved >= 0 if step > 0 else moved <= 0) & (abs(moved) < len(columns) * abs(step))
        pattern, data, _ = matrix.kept(inside if step == 1 else inside & (moved % step == 0))
        moved = typed(pattern.columns, INT64) - start
        indices = pattern.rows, moved if step == 1 else moved // step
        return compressed(*indices, data, (matrix.shape[0], len(columns)))
    pattern, data, _ = matrix
    ordered, order = sorted_with_order(columns.reshape(-1), width)
    bounds = (rank_in(ordered, pattern.columns, right) for right in (False, True))
    starts, owners, places = runs(*bounds)
    indices = at(starts, pattern.rows), at(order, places)
    return compressed(*indices, at(data, owners), (matrix.shape[0], columns.size))


def _written(
    matrix: Matrix, rows: Array, columns: Array, values: Array, adds_zeros: bool
) -> Matrix:
    """Write to the entries that exist, in place. Gives a new matrix if that isn't all."""
    if matrix.flipped:
        result = _written(matrix.T, columns, rows, values, adds_zeros)
        return matrix if result.pattern is matrix.pattern else result.T
    pattern, order, duplicates = matrix.pattern.canonical(0)
    if duplicates:
        matrix, order = matrix.canonical(), None
    places = (pattern or matrix.pattern).locate(rows, columns)
    if (exists := places >= 0).all():
        matrix.data[places if order is None else at(order, places)] = values
        return matrix
    matrix.data[places[exists] if order is None else at(order, places[exists])] = values[exists]
    rows, columns, values = rows[~exists], columns[~exists], values[~exists]
    # Of the values for one place, the last stays.
    new = listed(rows, columns, values, matrix.shape).canonical()
    slots = typed(new.pattern.locate(rows, columns), INT64)
    new = new.with_data(new.data.copy())
    new.data[slots] = values
    new = new if adds_zeros else new.without_zeros()
    return merged(operator.add, matrix, new) if len(new.data) else matrix


class Indexing(Sparse):
    """Keys are NumPy's, and a sparse array of bool is a mask too."""

    def __getitem__(self, key: Any) -> Any:
        matrix, found = self._matrix, _parsed(key, self._shape, self.device)
        if len(found.shape) > 2:
            error = Unsupported if self._kind() == "coo_array" else IndexError
            raise error(f"indexing: the result would have shape {found.shape}")
        if not found.shape:
            return matrix.values_at(*_places(found, self.device))[()]
        shape = found.shape
        if self._is_matrix and len(shape) == 1:
            is_column = isinstance(found.columns, int)
            shape = (shape[0], 1) if is_column else (1, shape[0])
        if _is_grid(found):
            part = _taken(matrix, found.rows, found.columns)
        else:
            values = matrix.values_at(*_places(found, self.device))
            if values.ndim == 1 and values.size and self.format != "coo":
                return self._dense_result(values.reshape(shape))
            part = from_dense(values.reshape(as_2d(shape)))
        if part.shape == shape or (self.ndim == 1 and len(shape) == 1):
            return self._result(part, shape=shape)
        return self._result(part.reshaped(as_2d(shape)), "coo", shape)

    def __iter__(self) -> Iterator[Any]:
        if self.format == "coo" or self.ndim == 1:
            return map(self.__getitem__, range(self._shape[0]))
        matrix, shape = self.tocsr()._matrix, (1, self._shape[1])[not self._is_matrix :]
        rows = (_taken(matrix, k, range(shape[-1])) for k in range(self._shape[0]))
        return (self._result(row, "csr", shape) for row in rows)

    def _write(self, rows: Array, columns: Array, values: Array, adds_zeros: bool = True) -> bool:
        """Returns whether there are more entries than before."""
        before = self._matrix
        rows, columns, values = (each.reshape(-1) for each in (rows, columns, values))
        if (
            rows.size
            and (after := _written(before, rows, columns, values, adds_zeros)) is not before
        ):
            self._held = self._own(after.as_format(self.format))
        return len(self._held.data) > len(before.data)

    def __setitem__(self, key: Any, x: Any) -> None:
        rows, columns = _places(found := _parsed(key, self._shape, self.device), self.device)
        if is_sparse(x):
            dense: Any = self._operand(x)[0].dense()
        else:
            dense = np.asarray(x) if isinstance(x, np.ndarray) else x
        values = Array(values_for("assignment", self._held.data._view, dense)).copy()
        if values.squeeze().shape != rows.squeeze().shape:
            if is_sparse(x) and not values.size:
                return
            # One column of a matrix is a column, though the key's shape has one axis.
            is_column = isinstance(found.columns, int) and values.ndim == 2
            values = broadcast_to(
                values, (*rows.shape, 1) if is_column else (1, 1, *rows.shape)[-max(2, rows.ndim) :]
            )
        adds_zeros = not is_sparse(x) and self.format != "coo"
        if self._write(rows, columns, values, adds_zeros) and self.format != "coo":
            warn_of_cost(f"Changing the sparsity structure of a {self._kind()} copies all of it")

    def setdiag(self, values: Any, k: int = 0) -> None:
        """Write a scalar to a diagonal, or a vector to as much of it as both have."""
        rows, columns = self._diagonal_places("setdiag", k)
        if k and not -self._shape[0] < k < self._shape[1]:
            raise ValueError(f"setdiag: shape {self._shape} has no diagonal {k}")
        given = Array(values_for("setdiag", self._held.data._view, values)).copy()
        given = given[: len(rows)].reshape(-1) if given.ndim else broadcast_to(given, rows.shape)
        self._write(rows[: len(given)], columns[: len(given)], given)
