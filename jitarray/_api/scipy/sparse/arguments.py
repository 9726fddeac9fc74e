"""The arguments of the sparse classes: shapes, dtypes, vectors, and all that makes an array."""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as np

from .... import _dtypes, _layout
from ...._array import Array
from ...._dtypes import FLOAT16, INT32, INT64, DType
from ...._errors import Unsupported
from ...._layout import Shape
from ...._runtime.device import Device
from ...arguments import device_among, placement
from ...creation import asarray
from .matrix import Matrix, empty, from_dense
from .pattern import Pattern
from .vectors import filled, index_dtype, typed


def is_scalar(x: Any) -> bool:
    return not x.ndim if isinstance(x, Array | np.ndarray) else np.isscalar(x)


def is_integer(x: Any) -> bool:
    return x.dtype.kind in "iu" and not x.ndim if hasattr(x, "ndim") else hasattr(x, "__index__")


def as_2d(shape: Shape) -> tuple[int, int]:
    """A vector is held as a matrix of one row."""
    return (1, shape[0]) if len(shape) == 1 else (shape[0], shape[1])


def checked_shape(name: str, shape: Any) -> Shape:
    """A shape for an array of the class of this name."""
    shape = _layout.integers(name, shape)
    if len(shape) > 2 and name == "coo_array":
        raise Unsupported(f"{name}: shape {shape} has more than two axes")
    ranks = (1, 2) if name in ("csr_array", "coo_array") else (2,)
    if len(shape) not in ranks or min(shape) < 0 or max(shape) >= 2**63:
        raise ValueError(f"{name}: can't have shape {shape}")
    return shape


def resolved_shape(name: str, given: tuple[Any, ...], size: int) -> Shape:
    """The shape that `reshape` is asked for, in which one size may be negative."""
    if not given:
        raise TypeError(f"{name}: needs a shape")
    shape = _layout.integers(name, given[0] if len(given) == 1 else given)
    known = [each for each in shape if each >= 0]
    product: int = math.prod(known)
    if len(known) == len(shape) - 1 and product:
        shape = tuple(size // product if each < 0 else each for each in shape)
    if math.prod(shape) != size or min(shape, default=0) < 0:
        raise ValueError(f"{name}: {size} elements don't fit shape {shape}")
    return shape


def checked_dtype(name: str, dtype: Any, device: Device) -> DType:
    """A dtype for the values; for None, the default one."""
    if dtype is not None and (np.dtype(dtype).kind not in "biufc" or np.dtype(dtype) == FLOAT16):
        raise ValueError(f"{name}: a sparse array can't hold {np.dtype(dtype)}")
    return placement(name, None if dtype is float else dtype, device)[0]


def values_of(name: str, values: Any, dtype: Any, device: Device) -> Array:
    """Values on a device, in `dtype` if that is given."""
    if not isinstance(values, Array) and (dtype is None or not isinstance(values, list | tuple)):
        found = np.asarray(values)
        if found.dtype.kind not in "biufc" and dtype is None:
            raise ValueError(f"{name}: a sparse array can't hold {found.dtype}")
        if not isinstance(values, list | tuple):
            values = found if found.dtype.kind in "biufc" else found.astype(dtype)
    wanted = None if dtype is None else checked_dtype(name, dtype, device)
    result = asarray(values, wanted, device=device)
    checked_dtype(name, result.dtype, device)
    return result


def indices_of(values: Any, device: Device) -> Array:
    """Indices on a device, as int32 or int64."""
    result = asarray(
        np.asarray(values) if isinstance(values, np.ndarray) else values, device=device
    )
    return typed(result, INT32 if np.can_cast(result.dtype, INT32) else INT64)


def _reach(name: str, indices: Array) -> int:
    if not indices.size:
        raise ValueError(f"{name}: without entries, it needs a shape")
    return int(indices.max()) + 1


def checked(name: str, matrix: Matrix) -> Matrix:
    """A matrix whose vectors fit together, without what lies beyond its last compressed row."""
    pattern, data, flipped = matrix
    rows, columns = pattern.rows, pattern.columns
    if pattern.compressed and rows.size and {rows.ndim, columns.ndim, data.ndim} == {1}:
        count = int(rows[-1])
        if 0 <= count < len(columns):
            pattern = Pattern(rows, columns[:count], pattern.shape, True)
        data = data[:count] if 0 <= count < len(data) else data
    pattern.facts()
    if data.shape != pattern.columns.shape:
        raise ValueError(f"{name}: values of shape {data.shape} for indices of {columns.shape}")
    return Matrix(pattern, data, flipped)


def _made(
    name: str, data: Array, rows: Array, columns: Array, shape: tuple[int, int], compressed: bool
) -> Matrix:
    least = index_dtype(*shape, data.size)
    wide = INT64 if INT64 in (rows.dtype, columns.dtype) else least
    pattern = Pattern(typed(rows, wide), typed(columns, wide), shape, compressed)
    pattern, data, _ = checked(name, Matrix(pattern, data))
    # SciPy's matrices narrow their indices, and its arrays keep them.
    return Matrix(
        pattern.copy(least) if name.endswith("matrix") and wide is not least else pattern, data
    )


def from_coordinates(
    name: str, values: Any, coords: Any, shape: Any, dtype: Any, device: Device
) -> tuple[Matrix, Shape]:
    coords = [indices_of(each, device) for each in coords]
    shape = checked_shape(name, [_reach(name, each) for each in coords] if shape is None else shape)
    if len(coords) != len(shape):
        raise ValueError(f"{name}: {len(coords)} arrays of indices for shape {shape}")
    rows = coords[0] if len(shape) == 2 else filled(device, 0, coords[0].dtype, *coords[0].shape)
    data = values_of(name, values, dtype, device)
    return _made(name, data, rows, coords[-1], as_2d(shape), False), shape


def from_compressed(
    name: str, vectors: tuple[Any, ...], shape: Any, dtype: Any, device: Device, flipped: bool
) -> tuple[Matrix, Shape]:
    data = values_of(name, vectors[0], dtype, device)
    indices, offsets = (indices_of(each, device) for each in vectors[1:])
    if {data.ndim, indices.ndim, offsets.ndim} != {1} or len(data) != len(indices):
        shapes = data.shape, indices.shape, offsets.shape
        raise ValueError(f"{name}: data, indices and indptr can't have shapes {shapes}")
    if shape is None:
        shape = (len(offsets) - 1, _reach(name, indices))[:: -1 if flipped else 1]
    shape = checked_shape(name, shape)
    height, width = as_2d(shape)
    stored = (width, height) if flipped else (height, width)
    return _made(name, data, offsets, indices, stored, True)._replace(flipped=flipped), shape


def from_scipy(name: str, x: Any, dtype: Any, device: Device) -> tuple[Matrix, Shape]:
    x = x if x.format in ("csr", "csc", "coo") else x.tocsr()
    if x.format == "coo":
        return from_coordinates(name, x.data, x.coords, x.shape, dtype, device)
    vectors = x.data, x.indices, x.indptr
    return from_compressed(name, vectors, x.shape, dtype, device, x.format == "csc")


def from_tuple(name: str, given: tuple[Any, ...], shape: Any, dtype: Any) -> tuple[Matrix, Shape]:
    """A shape, values with coordinates, or the three vectors of the class's own format."""
    device = device_among(name, given)
    if all(map(is_integer, given)):
        shape = checked_shape(name, tuple(map(operator.index, given)))
        return empty(device, checked_dtype(name, dtype, device), as_2d(shape)), shape
    if len(given) == 2:
        return from_coordinates(name, given[0], given[1], shape, dtype, device)
    if len(given) != 3 or name.startswith("coo"):
        error = TypeError if name.startswith("coo") else ValueError
        raise error(f"{name}: can't be made of this tuple of {len(given)} items")
    return from_compressed(name, given, shape, dtype, device, name.startswith("csc"))


def from_array(name: str, x: Any, dtype: Any, device: Device) -> tuple[Matrix, Shape]:
    half = getattr(x, "dtype", None) == FLOAT16 and dtype is not None
    lacks = getattr(x, "dtype", None) in (_dtypes.FLOAT64, _dtypes.COMPLEX128)
    dense = values_of(
        name, x, dtype if half or (lacks and not device.has_float64) else None, device
    )
    shape = (1, 1, *dense.shape)[-2:] if name.endswith("matrix") and dense.ndim < 2 else dense.shape
    if not shape or (len(shape) > 2 and name == "coo_matrix"):
        raise (ValueError if not shape else TypeError)(f"{name}: can't have shape {shape}")
    matrix = from_dense(dense.reshape(as_2d(checked_shape(name, shape))))
    return matrix.with_data(values_of(name, matrix.data, dtype, device)), shape
