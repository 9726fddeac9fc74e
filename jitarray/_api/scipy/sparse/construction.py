"""Functions that build sparse arrays. Where SciPy's give DIA by default, these give CSR."""

from __future__ import annotations

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from ...._array import Array
from ...._dtypes import FLOAT64, INT64, DType
from ...._errors import Unsupported, warn
from ...._routines.host import first_element
from ...._runtime.device import Device
from ...arguments import device_among
from ...joining import concatenate
from ...manipulation import broadcast_to
from ..host import replaces
from .arguments import checked_dtype, checked_shape, is_scalar, values_of
from .base import Sparse, is_sparse, matrix_of, wrapped
from .classes import sparray
from .matrix import Matrix, common_dtype, empty, listed, merged
from .vectors import filled, steps, typed

public = replaces("scipy.sparse")
_UNSET: Any = object()


def device_for(name: str, inputs: Sequence[Any]) -> Device:
    return device_among(name, [x.data if isinstance(x, Sparse) else x for x in inputs])


def finished(matrix: Matrix, is_matrix: bool, format: str | None, *inputs: Matrix) -> Any:
    """A new array or matrix in any format. An array keeps the wide indices of its inputs."""
    is_wide = not is_matrix and any(each.pattern.columns.dtype is INT64 for each in inputs)
    matrix = matrix.as_format(format if format in ("csr", "csc", "coo") else matrix.format)
    own = Matrix(
        matrix.pattern.copy(INT64 if is_wide else None), matrix.data.copy(), matrix.flipped
    )
    return wrapped(own, own.shape, is_matrix).asformat(format)


def gives_matrix(name: str, inputs: Sequence[Any]) -> bool:
    """Whether the result is a `_matrix`, as it is unless an input is a sparse array."""
    if not any(map(is_sparse, inputs)):
        warn(
            f"{name}: SciPy is switching to the sparse array interface for dense inputs. "
            "Make one of them a sparse array or matrix, to choose the result's class.",
            DeprecationWarning,
        )
    return not any(isinstance(x, sparray) for x in inputs)


def matrices(name: str, inputs: Sequence[Any], is_matrix: bool) -> list[Matrix]:
    """Inputs of two axes, on one device. For a `_matrix`, a vector counts as a row."""
    device, kind = device_for(name, inputs), "coo_matrix" if is_matrix else "coo_array"
    found = [matrix_of(kind, x, device) for x in inputs]
    if any(len(shape) != 2 for _, shape in found):
        raise Unsupported(f"{name}: not all of the shapes {[s for _, s in found]} have two axes")
    return [matrix for matrix, _ in found]


def joined(
    parts: Sequence[tuple[Array, Array, Array]], shape: tuple[int, int], dtype: DType
) -> Matrix:
    """The matrix with the entries of all the parts."""
    rows, columns, data = zip(*parts)
    return listed(
        concatenate(rows), concatenate(columns), concatenate([typed(x, dtype) for x in data]), shape
    )


def _banded(
    diagonals: Sequence[Array], offsets: Sequence[int], shape: tuple[int, int], dtype: DType,
    device: Device,
) -> Matrix:  # fmt: skip
    """A CSR matrix without zeros, with each vector from the start of its diagonal."""
    if len(set(offsets)) < len(offsets):
        raise ValueError(f"diags: the offsets {offsets} repeat")
    parts = [empty(device, dtype, shape).entries()]
    for offset, values in sorted(zip(offsets, diagonals), key=lambda pair: pair[0]):
        along = steps(device, len(values))
        parts.append((along + max(0, -offset), along + max(0, offset), values))
    return joined(parts, shape, dtype).without_zeros().canonical()


def _diagonals(name: str, diagonals: Any, offsets: Any, shape: Any, dtype: Any) -> Matrix:
    if is_scalar(offsets):
        if len(diagonals) and not is_scalar(diagonals[0]):
            raise ValueError(f"{name}: {len(diagonals)} diagonals, and only the offset {offsets}")
        diagonals, offsets = [diagonals], [offsets]
    device, offsets = device_for(name, list(diagonals)), [int(each) for each in offsets]
    given = None if dtype is _UNSET else dtype
    if any(first_element(name, each) is None for each in diagonals):
        raise TypeError(f"{name}: None is no value for a diagonal")
    vectors = [values_of(name, each, given, device) for each in diagonals]
    vectors = [x if x.ndim else x[None] for x in vectors]
    if len(vectors) != len(offsets) or any(x.size != x.shape[-1] for x in vectors):
        raise ValueError(f"{name}: needs a vector for each of the offsets {offsets}")
    if shape is None:
        shape = (vectors[0].size + abs(offsets[0]),) * 2
    height, width = checked_shape("csr_matrix", shape)
    found = common_dtype(device, *(x.dtype for x in vectors))
    if dtype is _UNSET and any(x.dtype.kind not in "fc" for x in vectors):
        own, found = found, common_dtype(device, found, FLOAT64)
        if own is not found:
            message = f"{name}: {own} is cast to {found}, which SciPy will stop doing; give a dtype"
            warn(message, FutureWarning)
    for k, (x, offset) in enumerate(zip(vectors, offsets)):
        length = min(height + offset, width - offset, height, width)
        if length < 0 or (x.size < length and x.size != 1):
            raise ValueError(f"{name}: {x.size} values don't fit diagonal {offset} of {shape}")
        vectors[k] = broadcast_to(x.reshape(-1)[:length], (length,))
    return _banded(vectors, offsets, (height, width), found, device)


@public
def diags_array(
    diagonals: Any, /, *, offsets: Any = 0, shape: Any = None, format: str | None = None,
    dtype: Any = _UNSET,
) -> Any:  # fmt: skip
    """An array with vectors or scalars on some diagonals."""
    return finished(_diagonals("diags_array", diagonals, offsets, shape, dtype), False, format)


@public
def diags(
    diagonals: Any, offsets: Any = 0, shape: Any = None, format: str | None = None,
    dtype: Any = _UNSET,
) -> Any:  # fmt: skip
    """`diags_array`, as a matrix."""
    return finished(_diagonals("diags", diagonals, offsets, shape, dtype), True, format)


@public
def spdiags(data: Any, diags: Any, m: Any = None, n: Any = None, format: str | None = None) -> Any:
    """A matrix with a row of `data` on each diagonal, every value in its own column."""
    device = device_among("spdiags", [data])
    table, offsets = values_of("spdiags", data, None, device), np.atleast_1d(diags).tolist()
    table = table if table.ndim > 1 else table.reshape(1, -1)
    if table.ndim != 2 or len(table) != len(offsets):
        raise ValueError(f"spdiags: data of shape {table.shape} for the diagonals {offsets}")
    shape = (table.shape[1],) * 2 if m is None and n is None else m if n is None else (m, n)
    height, width = checked_shape("csr_matrix", shape)
    vectors = [row[max(0, k) : max(0, min(width, height + k))] for row, k in zip(table, offsets)]
    return finished(_banded(vectors, offsets, (height, width), table.dtype, device), True, format)


def _eye(m: Any, n: Any, k: int, dtype: DType, device: Device) -> Matrix:
    height, width = checked_shape("csr_matrix", (int(m), int(m if n is None else n)))
    if (length := min(height + k, width - k, height, width)) < 0:
        raise ValueError(f"eye: shape {height, width} has no diagonal {k}")
    return _banded([filled(device, 1, dtype, length)], [k], (height, width), dtype, device)


def _new_eye(m: Any, n: Any, k: int, dtype: Any) -> Matrix:
    device = device_among("eye", [])
    return _eye(m, n, operator.index(k), checked_dtype("eye", dtype, device), device)


@public
def eye_array(
    m: int, n: int | None = None, *, k: int = 0, dtype: Any = float, format: str | None = None
) -> Any:
    """An array with ones on diagonal `k`."""
    return finished(_new_eye(m, n, k, dtype), False, format)


@public
def eye(
    m: int, n: int | None = None, k: int = 0, dtype: Any = float, format: str | None = None
) -> Any:
    """`eye_array`, as a matrix."""
    return finished(_new_eye(m, n, k, dtype), True, format)


@public
def identity(n: int, dtype: Any = "d", format: str | None = None) -> Any:
    """The square matrix with ones on its diagonal."""
    return eye(n, n, 0, float if dtype == "d" else dtype, format)


def _kron(a: Matrix, b: Matrix) -> Matrix:
    (*outer, factors), (*inner, values) = a.entries(), b.entries()
    height, width = checked_shape("coo_matrix", [m * n for m, n in zip(a.shape, b.shape)])
    rows, columns = (
        (typed(x, INT64)[:, None] * size + y).reshape(-1)
        for x, y, size in zip(outer, inner, b.shape)
    )
    return listed(rows, columns, (factors[:, None] * values).reshape(-1), (height, width))


@public
def kron(A: Any, B: Any, format: str | None = None) -> Any:
    """The Kronecker product. By default it is COO, also where SciPy's is BSR."""
    is_matrix = gives_matrix("kron", (A, B))
    a, b = matrices("kron", (A, B), is_matrix)
    return finished(_kron(a, b), is_matrix, format, a)


@public
def kronsum(A: Any, B: Any, format: str | None = None) -> Any:
    """The Kronecker sum of two square arrays."""
    is_matrix = gives_matrix("kronsum", (A, B))
    a, b = matrices("kronsum", (A, B), is_matrix)
    if a.shape != a.T.shape or b.shape != b.T.shape:
        raise ValueError(f"kronsum: needs square arrays, got shapes {a.shape} and {b.shape}")
    device = a.data.device
    dtype = common_dtype(device, a.data.dtype, b.data.dtype)
    like_a, like_b = (_eye(each.shape[0], None, 0, dtype, device) for each in (a, b))
    total = merged(operator.add, _kron(like_b, a), _kron(b, like_a))
    return finished(total.without_zeros(), is_matrix, format)


def _triangle(name: str, keeps: Any, A: Any, k: int, format: str | None) -> Any:
    is_matrix = gives_matrix(name, [A])
    (matrix,) = matrices(name, [A], is_matrix)
    rows, columns, _ = matrix.entries()
    part = matrix.kept(keeps(typed(columns, INT64) - rows, k))
    return finished(part, is_matrix, format or "coo", matrix)


@public
def tril(A: Any, k: int = 0, format: str | None = None) -> Any:
    """The entries on and below diagonal `k`."""
    return _triangle("tril", operator.le, A, k, format)


@public
def triu(A: Any, k: int = 0, format: str | None = None) -> Any:
    """The entries on and above diagonal `k`."""
    return _triangle("triu", operator.ge, A, k, format)


@public
def matrix_transpose(A: Any) -> Any:
    return A.mT


@public
def find(A: Any) -> tuple[Array, ...]:
    """The rows, the columns and the values of the elements that aren't zero."""
    matrix, _ = matrix_of("coo_array", A, device_for("find", [A]))
    return tuple(each.copy() for each in matrix.canonical().without_zeros().entries())
