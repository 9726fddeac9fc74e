"""Matrix products of sparse arrays."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np

from ...._array import Array
from ...._errors import Unsupported
from ...._layout import Shape, divide_up
from ...._routines.shape import permute
from ...._routines.sparse import RowProduct
from ...._scalar import wrap
from ...elementwise import isfinite, minimum
from ...joining import concatenate
from .arguments import is_scalar
from .arithmetic import dense_operand
from .base import Sparse, is_sparse
from .matrix import Matrix, common_dtype, compressed, from_dense
from .pattern import CANONICAL
from .vectors import at, offsets_of, rank_in, runs, steps, typed

# Rows are multiplied in batches of about this many terms, which bounds the memory.
_BATCH = 1 << 24
# A term that is listed and sorted costs as much as this many of a product with a dense matrix.
_TERM_COST = 32
_FEW_MARKS = 1 << 20


def _listed_product(a: Matrix, b: Matrix) -> Matrix:
    """List every term of a product of two CSR matrices, then sum those at each place."""
    inner, offsets = a.pattern.columns, b.pattern.rows
    starts, owners, places = runs(at(offsets, inner), at(offsets[1:], inner))
    terms = at(a.data, owners) * at(b.data, places)
    indices = at(starts, a.pattern.rows), at(b.pattern.columns, places)
    return compressed(*indices, terms, (a.shape[0], b.shape[1])).canonical().without_zeros()


def _marked_product(a: Matrix, b: Matrix, cuts: Array) -> Matrix:
    """Add up each row's terms as they come, which suits a CPU."""
    indices = [each._view for x in (a, b) for each in (x.pattern.rows, x.pattern.columns)]
    product = RowProduct(indices, cuts._view, b.shape[1])
    offsets = offsets_of(Array(product.counts()))
    columns, data = product.entries(a.data._view, b.data._view, offsets._view, int(offsets[-1]))
    return compressed(
        offsets, Array(columns), Array(data), (a.shape[0], b.shape[1])
    ).without_zeros()


def sparse_product(a: Matrix, b: Matrix) -> Matrix:
    """The product, without stored zeros."""
    if a.format == b.format == "csc":
        return sparse_product(b.T, a.T).T
    device = a.data.device
    dtype = common_dtype(device, a.data.dtype, b.data.dtype)
    a, b = (each.with_data(typed(each.data, dtype)).grouped() for each in (a, b))
    (height, depth), width = a.shape, b.shape[1]
    lengths = b.pattern.rows[1:] - b.pattern.rows[:-1]
    before = at(offsets_of(at(lengths, a.pattern.columns)), a.pattern.rows)
    terms, cells = int(before[-1]), (height + depth) * width
    # A work-item's marks must not outweigh its terms.
    items = min(2 * device.compute_units, (terms + _FEW_MARKS) // max(1, width))
    if terms and items and not device.gpu_kernels:
        cuts = rank_in(before, steps(device, items + 1) * divide_up(terms + 1, items))
        return _marked_product(a, b, minimum(cuts, height))
    is_dense = len(a.data) * width + 4 * cells < _TERM_COST * terms and cells < 8 * _BATCH
    # An infinite value would make NaN of the other matrix's zeros.
    if is_dense and isfinite(a.data).all():
        return from_dense(Array(a.times(b.dense()._view)))
    if terms <= _BATCH:
        return _listed_product(a, b)
    cuts = rank_in(before, steps(device, terms // _BATCH + 1) * _BATCH).tolist()
    batches = [steps(device, high - low) + low for low, high in pairwise([*cuts, height])]
    parts = [_listed_product(a.take_rows(rows), b) for rows in batches if len(rows)]
    counts = concatenate([each.pattern.rows[1:] - each.pattern.rows[:-1] for each in parts])
    columns = concatenate([each.pattern.columns for each in parts])
    data = concatenate([each.data for each in parts])
    return compressed(offsets_of(counts), columns, data, (height, width), CANONICAL)


def _check_shapes(left: Shape, right: Shape) -> None:
    if left[-1] != right[0]:
        raise ValueError(f"matmul: shapes {left} and {right} don't fit")


class Products(Sparse):
    """`@`, with a sparse or a dense array on either side."""

    def _product(self, other: Any, is_right: bool) -> Any:
        """`self @ other`, or if `is_right`, the reverse."""
        if is_scalar(other):
            raise ValueError(f"matmul: can't take the scalar {other}; use *")
        if is_sparse(other):
            return self._sparse_product(other, is_right)
        if (dense := dense_operand(self, other)) is None:
            return NotImplemented
        x, matrix = dense._view, self._matrix
        if x.ndim > 2:
            error = Unsupported if self._kind() == "coo_array" else ValueError
            raise error(f"matmul: the dense array has shape {x.shape}, with more than two axes")
        _check_shapes(*((x.shape, self._shape) if is_right else (self._shape, x.shape)))
        if is_right:
            rows = (matrix.T if self.ndim == 2 else matrix).times(permute(x, range(x.ndim)[::-1]))
            result = wrap(rows).T if self.ndim == 2 else wrap(rows)[0]
        else:
            result = wrap(matrix.times(x)) if self.ndim == 2 else wrap(matrix.times(x))[0]
        return self._dense_result(result) if isinstance(other, np.matrix) else result

    def _sparse_product(self, other: Any, is_right: bool) -> Any:
        operands = [(self._matrix, self._shape), self._operand(other)]
        (a, left), (b, right) = operands[::-1] if is_right else operands
        _check_shapes(left, right)
        product, shape = sparse_product(a, b if len(right) == 2 else b.T), left[:-1] + right[1:]
        if not shape:
            return product.dense()[0, 0]
        if len(shape) == 1:
            return self._result(product if len(left) == 1 else product.T, "coo", shape)
        return self._result(product, "csc" if a.format == "csc" else "csr", shape)

    def __matmul__(self, other: Any) -> Any:
        if type(other) is Array and len(self._shape) == 2:
            # An iterative solver's step, with no more Python than it needs.
            x, matrix = other._view, self._matrix
            if x.shape == self._shape[1:] and x.device is matrix.data._view.device:
                return Array(matrix.times(x))
        return self._product(other, is_right=False)

    def __rmatmul__(self, other: Any) -> Any:
        return self._product(other, is_right=True)

    def dot(self, other: Any) -> Any:
        """`@`, or `*` for a scalar."""
        if np.ndim(other) > 2 if not is_sparse(other) else other.ndim > 2:
            raise Unsupported("dot: the other array has more than two axes")
        return self.multiply(other) if is_scalar(other) else self @ other
