"""NumPy's functions that rearrange, join and select elements."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ... import _layout
from ..._api import creation, indexing, manipulation, searching
from ..._api.data_types import astype, result_type
from ..._api.elementwise import clip
from ..._api.extras import axes, padding, stride_tricks
from ..._api.extras.arguments import arrays_of
from ..._api.extras.creation import diag
from ..._api.linalg.basic import diagonal_view
from ..._api.linear_algebra import matrix_transpose
from ..._api.manipulation import concat, expand_dims, moveaxis, permute_dims
from ..._array import Array
from ..._dtypes import INT64


def _transpose(a: Array, axes: Any = None) -> Array:
    return a.T if axes is None else permute_dims(a, axes)


def _reshape(
    a: Array, shape: Any = None, order: str | None = "C", newshape: Any = None, copy: Any = None
) -> Array:
    sizes = _layout.integers("reshape", newshape if shape is None else shape)
    if order == "A":
        in_c, in_fortran = (_layout.is_contiguous(x.shape, x._view.strides) for x in (a, a.T))
        order = "F" if in_fortran and not in_c else "C"
    if order == "F":
        return manipulation.reshape(a.T, sizes[::-1], copy=copy).T
    if order not in ("C", None):
        raise ValueError(f"reshape: order must be 'C', 'F' or 'A', not {order!r}")
    return manipulation.reshape(a, sizes, copy=copy)


def _ravel(a: Array, order: str | None = "C") -> Any:
    if order == "K":
        strides = a._view.strides
        if any(size > 1 and not stride for size, stride in zip(a.shape, strides)):
            return NotImplemented
        a, order = permute_dims(a, sorted(range(a.ndim), key=lambda k: -abs(strides[k]))), "C"
    flat = _reshape(a, a.size, order)
    # Unlike reshape, NumPy's ravel gives a view only if that is contiguous.
    return flat if _layout.is_contiguous(flat.shape, flat._view.strides) else flat.copy()


def _joined(
    join: Callable[..., Array], arrays: Any, axis: int | None = 0, *, dtype: Any = None,
    casting: Any = "same_kind",
) -> Array:  # fmt: skip
    pieces = arrays_of(join.__name__, *arrays)
    dtype = result_type(*pieces) if dtype is None else dtype
    if not all(np.can_cast(piece.dtype, dtype, casting) for piece in pieces):
        return NotImplemented
    return join([astype(piece, dtype, copy=False) for piece in pieces], axis=axis)


# The axes that each way of raising an array's rank adds to one of 0, 1 and 2 dimensions.
_VECTORS, _ROWS, _COLUMNS = [(0,)], [(0, 1), (0,)], [(0, 1), (1,)]
_LAYERS = [(0, 1, 2), (0, 2), (2,)]


def _raised(new_axes: list[Any], *arrays: Any) -> list[Array]:
    pieces = arrays_of("atleast", *arrays)
    return [expand_dims(x, new_axes[x.ndim]) if x.ndim < len(new_axes) else x for x in pieces]


def _at_least(new_axes: list[Any], *arrays: Any) -> Any:
    # An ndarray among them must come back as a view of itself.
    if not all(isinstance(array, Array) for array in arrays):
        return NotImplemented
    results = _raised(new_axes, *arrays)
    return results[0] if len(results) == 1 else tuple(results)


def _stacked(new_axes: list[Any], axis: int, arrays: Any, **options: Any) -> Array:
    pieces = _raised(new_axes, *arrays)
    return _joined(concat, pieces, min(axis, pieces[0].ndim - 1), **options)


def diagonal(a: Array, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
    """A read-only view, as NumPy gives."""
    if a.ndim < 2:
        raise ValueError(f"diagonal: needs at least 2 dimensions, got shape {a.shape}")
    moved = moveaxis(a, _layout.checked_axes("diagonal", (axis1, axis2), a.ndim), (-2, -1))
    view = diagonal_view("diagonal", moved, offset)
    return Array(view.restride(view.shape, view.strides, writable=False))


def _triangle(function: Callable[..., Array], m: Array, k: int = 0) -> Array:
    return function(manipulation.broadcast_to(m, m.shape * 2) if m.ndim == 1 else m, k=k)


def _take(a: Any, indices: Any, axis: int | None = None, mode: str = "raise") -> Array:
    a, places = arrays_of("take", a, indices)
    if not a.ndim or mode not in ("raise", "wrap", "clip"):
        return NotImplemented
    if places.dtype.kind not in "iu":
        if places.dtype.kind != "b" and places.size:
            return NotImplemented
        places = astype(places, INT64)
    size = a.size if axis is None else a.shape[_layout.checked_axis("take", axis, a.ndim)]
    if mode != "raise" and size:
        places = astype(places, INT64)
        places = places % size if mode == "wrap" else clip(places, 0, size - 1)
    return indexing.take(a, places, axis=axis)


def _take_along_axis(arr: Any, indices: Any, axis: int | None = -1) -> Array:
    x, places = arrays_of("take_along_axis", arr, indices)
    if axis is None:
        x, axis = _ravel(x), 0
    return indexing.take_along_axis(x, places, axis=axis)


def _compress(condition: Any, a: Any, axis: int | None = None) -> Array:
    mask, x = arrays_of("compress", condition, a)
    return _take(x, searching.nonzero(mask)[0], axis) if mask.ndim == 1 else NotImplemented


def _where(condition: Any, *choices: Any) -> Any:
    return searching.where(condition, *choices) if choices else searching.nonzero(condition)


def _argwhere(a: Array) -> Array:
    return manipulation.stack(searching.nonzero(a), axis=1) if a.ndim else NotImplemented


def _broadcast_arrays(*arrays: Any) -> Any:
    views = manipulation.broadcast_arrays(*arrays)
    # An ndarray was copied, so a write to its result would not reach it.
    return tuple(
        view if isinstance(given, Array) else manipulation.broadcast_to(view, view.shape)
        for given, view in zip(arrays, views)
    )


# NumPy's own code for these uses only attributes, methods, indexing and functions that we have.
_DUCK_TYPED = """
    shape ndim size iscomplexobj isrealobj common_type real imag isreal split array_split hsplit
    vsplit dsplit rollaxis flatnonzero tril_indices_from triu_indices_from
""".split()
_SAME = "broadcast_to expand_dims flip moveaxis repeat roll squeeze tile unstack".split()

TABLE: dict[Any, Callable[..., Any]] = {
    **{getattr(np, name): getattr(np, name).__wrapped__ for name in _DUCK_TYPED},
    **{getattr(np, name): getattr(manipulation, name) for name in _SAME},
    np.transpose: _transpose,
    np.matrix_transpose: matrix_transpose,
    np.swapaxes: axes.swapaxes,
    np.reshape: _reshape,
    np.ravel: _ravel,
    np.flipud: partial(manipulation.flip, axis=0),
    np.fliplr: partial(manipulation.flip, axis=1),
    np.broadcast_arrays: _broadcast_arrays,
    np.meshgrid: creation.meshgrid,
    np.atleast_1d: partial(_at_least, _VECTORS),
    np.atleast_2d: partial(_at_least, _ROWS),
    np.atleast_3d: partial(_at_least, _LAYERS),
    np.concatenate: partial(_joined, concat),
    np.stack: partial(_joined, manipulation.stack),
    np.vstack: partial(_stacked, _ROWS, 0),
    np.hstack: partial(_stacked, _VECTORS, 1),
    np.dstack: partial(_stacked, _LAYERS, 2),
    np.column_stack: partial(_stacked, _COLUMNS, 1),
    np.append: lambda arr, values, axis=None: _joined(concat, (arr, values), axis),
    np.pad: padding.pad,
    np.lib.stride_tricks.sliding_window_view: lambda *args, writeable=False, **options: (
        NotImplemented if writeable else stride_tricks.sliding_window_view(*args, **options)
    ),
    np.diagonal: diagonal,
    np.diag: diag,
    np.tril: partial(_triangle, creation.tril),
    np.triu: partial(_triangle, creation.triu),
    np.take: _take,
    np.take_along_axis: _take_along_axis,
    np.compress: _compress,
    np.where: _where,
    np.nonzero: searching.nonzero,
    np.argwhere: _argwhere,
    np.unravel_index: axes.unravel_index,
}
