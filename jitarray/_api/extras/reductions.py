"""Reductions with NumPy's options, from which the nan functions and NumPy's own are made."""

import math
from typing import Any

from numpy.typing import DTypeLike

from ... import _dtypes, _layout
from ..._array import Array
from ..._dtypes import BOOL, DType
from ..._routines import elementwise, reduce
from ..._routines.scan import scan
from ..._routines.shape import broadcast, flatten
from ..creation import asarray
from ..data_types import astype, result_type
from ..elementwise import imag, maximum, minimum, real, sqrt
from ..searching import count_nonzero
from ..searching import where as choose
from .arguments import array_of, arrays_of, reduced_axes, stored


def mask_of(name: str, x: Array, where: Any) -> Array | None:
    """A `where` argument in the shape of `x`, or None if it keeps every element."""
    if where is True:
        return None
    mask = arrays_of(name, x, where)[1]
    if mask.dtype is not BOOL and isinstance(where, Array):
        raise TypeError(f"{name}: where must be boolean, not {mask.dtype}")
    view = elementwise.cast(mask._view, BOOL)
    return Array(view if view.shape == x.shape else broadcast(name, view, x.shape))


def _kept(x: Array, mask: Array | None, other: Any) -> Array:
    return x if mask is None else choose(mask, x, other)


def _cast(x: Array, dtype: DType) -> Array:
    return astype(x, dtype, copy=False)


def _accumulator(name: str, x: Array, dtype: Any) -> DType:
    return _dtypes.accumulator(x.dtype) if dtype is None else x.device.checked_dtype(name, dtype)


def fold(
    name: str, a: Any, axis: Any = None, dtype: Any = None, keepdims: bool = False,
    initial: Any = None, where: Any = True,
) -> Array:  # fmt: skip
    """A sum, or a product if `name` ends in "prod"."""
    x, kind = array_of(name, a), "prod" if name.endswith("prod") else "sum"
    axes, dtype = reduced_axes(name, x, axis), _accumulator(name, x, dtype)
    terms = _kept(_cast(x, dtype), mask_of(name, x, where), kind == "prod")
    result = Array(reduce.fold(kind, terms._view, dtype, axes, keepdims))
    if initial is None:
        return result
    first = asarray(initial, dtype=dtype, device=x.device)
    return result * first if kind == "prod" else result + first


def extreme(
    name: str, a: Any, axis: Any = None, keepdims: bool = False, initial: Any = None,
    where: Any = True,
) -> Array:  # fmt: skip
    """The least element, or the greatest if `name` ends in "max"."""
    x, kind = array_of(name, a), name[-3:]
    axes, mask = reduced_axes(name, x, axis), mask_of(name, x, where)
    empty = any(x.shape[k] == 0 for k in axes)
    if initial is None:
        if mask is not None:
            raise ValueError(f"{name}: where needs an initial value")
        if empty:
            raise ValueError(f"{name}: shape {x.shape} has no elements along {axis=}")
        return Array(reduce.extreme(kind, x._view, axes, keepdims))
    first = asarray(initial, dtype=x.dtype, device=x.device)
    if empty:
        return fold("sum", x, axes, x.dtype, keepdims, first)
    found = Array(reduce.extreme(kind, _kept(x, mask, first)._view, axes, keepdims))
    return (maximum if kind == "max" else minimum)(found, first)


def truth(name: str, a: Any, axis: Any = None, keepdims: bool = False, where: Any = True) -> Array:
    """Whether "any" or "all" elements are true."""
    x = array_of(name, a)
    tests = _kept(_cast(x, BOOL), mask_of(name, x, where), name == "all")
    return Array(reduce.truth(name, tests._view, reduced_axes(name, x, axis), keepdims))


def _averaged(name: str, a: Any, dtype: Any) -> tuple[Array, DType]:
    """`a` in the dtype to average in, and the dtype of the result."""
    x = array_of(name, a)
    if dtype is not None:
        x = _cast(x, x.device.checked_dtype(name, dtype))
    floats = Array(elementwise.floating(x._view))
    return _cast(floats, _dtypes.working(floats.dtype)), (floats if dtype is None else x).dtype


def _count(x: Array, mask: Array | None, axes: tuple[int, ...], keepdims: bool) -> Any:
    if mask is None:
        return math.prod(x.shape[k] for k in axes)
    return astype(count_nonzero(mask, axis=axes, keepdims=keepdims), _dtypes.real_part(x.dtype))


def mean(
    name: str, a: Any, axis: Any = None, dtype: Any = None, keepdims: bool = False,
    where: Any = True,
) -> Array:  # fmt: skip
    """The mean of the elements that `where` keeps."""
    x, dtype = _averaged(name, a, dtype)
    axes, mask = reduced_axes(name, x, axis), mask_of(name, x, where)
    if mask is None:
        return _cast(Array(reduce.mean(x._view, axes, keepdims)), dtype)
    total = fold("sum", x, axes, None, keepdims, where=mask)
    return _cast(total / _count(x, mask, axes, keepdims), dtype)


def spread(
    name: str, a: Any, axis: Any = None, dtype: Any = None, ddof: float = 0,
    keepdims: bool = False, where: Any = True, mean: Any = None, correction: float | None = None,
) -> Array:  # fmt: skip
    """A variance, or a standard deviation if `name` ends in "std"."""
    if correction is not None and ddof != 0:
        raise ValueError(f"{name}: give {ddof=} or {correction=}, not both")
    x, ddof = array_of(name, a), float(ddof if correction is None else correction)
    wanted = None if dtype is None else x.device.checked_dtype(name, dtype)
    x, own = _averaged(name, x, None)
    if wanted is not None:
        if wanted.kind not in "fc":
            raise TypeError(f"{name}: dtype must be floating, not {wanted}")
        x = _cast(x, result_type(x, wanted))
    axes, mask = reduced_axes(name, x, axis), mask_of(name, x, where)
    if mask is None and mean is None and _count(x, None, axes, keepdims) > ddof:
        result = Array(reduce.spread(name[-3:], x._view, axes, ddof, keepdims))
    else:
        result = _variance(name, x, axes, ddof, keepdims, mask, mean)
        result = sqrt(result) if name.endswith("std") else result
    return _cast(result, _dtypes.real_part(own) if wanted is None else wanted)


def _variance(
    name: str, x: Array, axes: tuple[int, ...], ddof: float, keepdims: bool, mask: Array | None,
    centre: Any,
) -> Array:  # fmt: skip
    where = True if mask is None else mask
    deviations = x - (mean(name, x, axes, None, True, where) if centre is None else centre)
    parts = [real(deviations), imag(deviations)] if x.dtype.kind == "c" else [deviations]
    squares = sum((part * part for part in parts[1:]), parts[0] * parts[0])
    total = fold("sum", squares, axes, None, keepdims, where=where)
    freedom = _count(x, mask, axes, keepdims) - ddof
    # With no degrees of freedom NumPy's var divides by 0, and its nanvar gives NaN.
    least = math.nan if name.startswith("nan") else 0.0
    if mask is None:
        return total / (freedom if freedom > 0 else least)
    return total / choose(freedom > 0, freedom, least)


def running(name: str, a: Any, axis: int | None = None, dtype: Any = None) -> Array:
    """A running sum, or a running product if `name` ends in "prod"."""
    x, kind = array_of(name, a), "prod" if name.endswith("prod") else "sum"
    view = flatten(x._view) if axis is None or not x.ndim else x._view
    axis = _layout.checked_axis(name, 0 if axis is None else axis, view.ndim)
    return Array(scan(kind, view, _accumulator(name, x, dtype), axis))


def cumsum(
    a: Array, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running sum along an axis; without an axis, of the flattened array."""
    return stored("cumsum", running("cumsum", a, axis, dtype), out)


def cumprod(
    a: Array, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running product along an axis; without an axis, of the flattened array."""
    return stored("cumprod", running("cumprod", a, axis, dtype), out)
