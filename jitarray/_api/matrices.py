"""Diagonals and triangles."""

import operator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import INT64
from .._engine.nodes import View
from .._engine.write import write
from .._routines import indexing, ranges, shape
from .._routines.elementwise import apply, cast, where
from .._runtime.device import Device
from . import reductions
from .arguments import (
    ArrayLike,
    Order,
    Out,
    axis_order,
    order_letter,
    placement,
    values_for,
    view_of,
    writing,
)
from .creation import zeros
from .registry import mirrors

__all__ = [
    "diag", "diagflat", "diagonal", "eye", "fill_diagonal", "identity", "trace", "tri", "tril",
    "triu", "vander",
]  # fmt: skip


def _banded(
    name: str, test: str, rows: Any, columns: Any, k: int, dtype: Any, device: Any, like: Any
) -> View:
    """Ones where column minus row compares with `k` in some way."""
    dtype, device = placement(name, dtype, device, like)
    rows, columns = _layout.checked_shape(name, (rows, rows if columns is None else columns))
    device.pool.check_fits(rows * columns * dtype.itemsize)
    return cast(
        apply(test, ranges.diagonal_numbers(device, rows, columns), operator.index(k)), dtype
    )


@mirrors(np.eye)
def eye(
    N: int, M: int | None = None, k: int = 0, dtype: DTypeLike | None = None, order: Order = "C", *,
    device: Device | None = None, like: Any = None,
) -> Array:  # fmt: skip
    """A matrix with ones on diagonal `k` and zeros elsewhere."""
    axes = axis_order(order_letter("eye", order, "C", "CF"), 2)
    return Array(shape.laid_out(_banded("eye", "equal", N, M, k, dtype, device, like), axes))


@mirrors(np.identity)
def identity(n: int, dtype: DTypeLike | None = None, *, like: Any = None) -> Array:
    """The square matrix with ones on its diagonal."""
    return Array(_banded("identity", "equal", n, n, 0, dtype, None, like))


@mirrors(np.tri)
def tri(
    N: int, M: int | None = None, k: int = 0, dtype: DTypeLike | None = None, *, like: Any = None
) -> Array:
    """A matrix with ones on and below diagonal `k`."""
    return Array(_banded("tri", "less_equal", N, M, k, dtype, None, like))


def _triangle(name: str, m: ArrayLike, comparison: str, k: int) -> Array:
    view = view_of(name, m)
    if not view.ndim:
        raise TypeError(f"{name}: needs at least 1 dimension, got shape ()")
    diagonals = ranges.diagonal_numbers(view.device, *(view.shape * 2)[-2:])
    return Array(where(apply(comparison, diagonals, operator.index(k)), view, False))


@mirrors(np.tril)
def tril(m: ArrayLike, k: int = 0) -> Array:
    """Each matrix with zeros above diagonal `k`."""
    return _triangle("tril", m, "less_equal", k)


@mirrors(np.triu)
def triu(m: ArrayLike, k: int = 0) -> Array:
    """Each matrix with zeros below diagonal `k`."""
    return _triangle("triu", m, "greater_equal", k)


def _diagonal(
    name: str, x: View, offset: int, axes: tuple[int, int], writable: bool = False
) -> View:
    if x.ndim < 2:
        raise ValueError(f"{name}: needs at least 2 dimensions, got shape {x.shape}")
    x = shape.move_axes(x, _layout.checked_axes(name, axes, x.ndim), (x.ndim - 2, x.ndim - 1))
    (rows, columns), (down, across) = x.shape[-2:], x.strides[-2:]
    row, column = max(0, -operator.index(offset)), max(0, operator.index(offset))
    length = max(0, min(rows - row, columns - column))
    shift = row * down + column * across if length else 0
    return x.restride((*x.shape[:-2], length), (*x.strides[:-2], down + across), shift, writable)


@mirrors(np.diagonal)
def diagonal(a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A read-only view of a diagonal, along the last axis. A positive `offset` lies above."""
    return Array(_diagonal("diagonal", view_of("diagonal", a), offset, (axis1, axis2)))


@mirrors(np.trace)
def trace(
    a: ArrayLike, offset: int = 0, axis1: int = 0, axis2: int = 1, dtype: DTypeLike | None = None,
    out: Out = None,
) -> Array:  # fmt: skip
    """The sum of a diagonal."""
    line = _diagonal("trace", view_of("trace", a), offset, (axis1, axis2))
    return reductions.fold("trace", line, -1, dtype, out)


@mirrors(np.diag)
def diag(v: ArrayLike, k: int = 0) -> Array:
    """A matrix with a vector on diagonal `k`, or a read-only view of that diagonal of a matrix."""
    view = view_of("diag", v)
    if view.ndim == 2:
        return Array(_diagonal("diag", view, k, (0, 1)))
    if view.ndim != 1:
        raise ValueError(f"diag: needs a vector or a matrix, got shape {view.shape}")
    result = zeros((view.size + abs(operator.index(k)),) * 2, view.dtype, device=view.device)
    write(_diagonal("diag", result._view, k, (0, 1), writable=True), view)
    return result


@mirrors(np.diagflat)
def diagflat(v: ArrayLike, k: int = 0) -> Array:
    """A matrix with the flattened array on diagonal `k`."""
    return diag(shape.flatten(view_of("diagflat", v)), k)


@mirrors(np.fill_diagonal)
def fill_diagonal(a: ArrayLike, val: ArrayLike, wrap: bool = False) -> None:
    """Write values along the main diagonal. With `wrap`, it begins again in a tall matrix."""
    name = "fill_diagonal"
    with writing(name, a, val) as array:
        x = array._view
        if x.ndim < 2 or (x.ndim > 2 and len(set(x.shape)) > 1):
            raise ValueError(f"{name}: needs a matrix or axes of one size, got shape {x.shape}")
        values, line = values_for(name, x, val), x.restride((min(x.shape),), (sum(x.strides),))
        if wrap and x.ndim == 2 and x.size:
            places = ranges.arange(x.device, 0, x.size, x.shape[1] + 1, INT64)
            indexing.put_cyclically(x, places, values, may_repeat=False)
        elif values.size in (1, line.size):
            write(line, shape.flatten(values))
        else:
            indexing.put_cyclically(
                line, ranges.iota(x.device, line.shape), values, may_repeat=False
            )


@mirrors(np.vander)
def vander(x: ArrayLike, N: int | None = None, increasing: bool = False) -> Array:
    """A matrix with a column for each of the first `N` powers of a vector; by default, falling."""
    view = view_of("vander", x)
    if view.ndim != 1:
        raise ValueError(f"vander: needs a vector, got shape {view.shape}")
    rows, columns = _layout.checked_shape("vander", (view.size, view.size if N is None else N))
    dtype = _dtypes.nearest(np.promote_types(view.dtype, INT64), view.device.has_float64)
    is_first = apply("equal", ranges.iota(view.device, (columns,)), 0)
    factors = where(
        is_first, True, shape.broadcast("vander", shape.expand(view, [1]), (rows, columns))
    )
    powers = reductions.running("cumprod", factors, 1, dtype)
    return powers if increasing else powers[:, ::-1].copy()
