"""Reductions with NumPy's options, from which the public functions and ufuncs' methods are made."""

import math
import operator
from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import BOOL, INT64, DType
from .._engine.nodes import View
from .._errors import Unsupported
from .._routines import reduce
from .._routines.elementwise import apply, cast, floating, part, warn_if_imaginary_lost
from .._routines.elementwise import where as choose
from .._routines.scan import scan
from .._routines.shape import flatten, laid_out, order_of, unpermute
from .._scalar import wrap
from .arguments import (
    Out,
    check_target,
    mask_of,
    reduced_axes,
    stored,
    values_for,
    view_of,
    views_of,
)


def finished(name: str, result: View, x: View, axes: tuple[int, ...], out: Out) -> Array:
    """A reduction of `x` as NumPy returns it, with its axes in the order of those of `x`."""
    if out is not None:
        return stored(name, result, out)
    if result.ndim > 1 and not x.is_in_c_order() and (order := order_of(x)):
        kept = [k for k in range(x.ndim) if k not in axes or result.ndim == x.ndim]
        result = laid_out(result, [kept.index(k) for k in order if k in kept])
    return wrap(result)


def _kept(x: View, mask: View | None, other: Any) -> View:
    return x if mask is None else choose(mask, x, other)


def working_dtype(name: str, x: View, dtype: Any, out: Out, default: DType) -> DType:
    """The dtype to reduce in: the one asked for, else one that holds both `x` and `out`."""
    if dtype is not None:
        dtype = x.device.checked_dtype(name, dtype)
        warn_if_imaginary_lost(name, x.dtype, dtype)
        return dtype
    if out is None:
        return default
    check_target(name, out)
    common = _dtypes.canonical(name, np.promote_types(x.dtype, out.dtype))
    return _dtypes.nearest(common, x.device.has_float64)


def start_of(name: str, x: View, initial: Any) -> View:
    """An `initial` argument in the dtype of `x`."""
    first = values_for(name, x, initial)
    if first.ndim:
        raise ValueError(f"{name}: initial must be a number, not of shape {first.shape}")
    return first


def fold(
    name: str, a: Any, axis: Any = None, dtype: Any = None, out: Out = None, keepdims: bool = False,
    initial: Any = None, where: Any = True,
) -> Array:  # fmt: skip
    """A sum, or a product if `name` ends in "prod"."""
    x, kind = view_of(name, a), "prod" if name.endswith("prod") else "sum"
    axes = reduced_axes(name, x, axis)
    dtype = working_dtype(name, x, dtype, out, _dtypes.accumulator(x.dtype))
    terms = x if where is True else choose(mask_of(name, x, where), cast(x, dtype), kind == "prod")
    result = reduce.fold(kind, terms, dtype, axes, keepdims)
    if initial is not None:
        op = "multiply" if kind == "prod" else "add"
        result = apply(op, result, start_of(name, result, initial))
    return finished(name, result, x, axes, out)


def extreme(
    name: str, a: Any, axis: Any = None, out: Out = None, keepdims: bool = False,
    initial: Any = None, where: Any = True,
) -> Array:  # fmt: skip
    """The least element, or the greatest if `name` ends in "max"."""
    x, kind = view_of(name, a), name[-3:]
    axes, mask = reduced_axes(name, x, axis), mask_of(name, x, where)
    empty = not x.size and any(x.shape[k] == 0 for k in axes)
    if initial is None:
        if mask is not None:
            raise ValueError(f"{name}: where needs an initial value")
        if empty:
            raise ValueError(f"{name}: shape {x.shape} has no elements along {axis=}")
        return finished(name, reduce.extreme(kind, x, axes, keepdims), x, axes, out)
    first = start_of(name, x, initial)
    if empty:
        return fold("sum", x, axes, x.dtype, out, keepdims, Array(first))
    found = reduce.extreme(kind, _kept(x, mask, first), axes, keepdims)
    return finished(name, apply(f"{kind}imum", found, first), x, axes, out)


def place(name: str, a: Any, axis: Any, out: Out, keepdims: bool) -> Array:
    """The index of the least element, or of the greatest if `name` ends in "max"."""
    x = view_of(name, a)
    if axis is not None:
        axis = reduced_axes(name, x, operator.index(axis))
    return stored(name, reduce.extreme(name[-6:], x, axis, keepdims), out, "same_kind")


def truth(
    name: str, a: Any, axis: Any = None, out: Out = None, keepdims: bool = False, where: Any = True
) -> Array:
    """Whether "any" or "all" elements are true."""
    x = view_of(name, a)
    axes, tests = reduced_axes(name, x, axis), cast(x, BOOL)
    tests = _kept(tests, mask_of(name, x, where), name == "all")
    return finished(name, reduce.truth(name, tests, axes, keepdims), x, axes, out)


def _count(x: View, mask: View | None, axes: tuple[int, ...], keepdims: bool) -> Any:
    if mask is None:
        return math.prod(x.shape[k] for k in axes)
    return cast(reduce.fold("sum", mask, INT64, axes, keepdims), _dtypes.real_part(x.dtype))


def _mean(x: View, axes: tuple[int, ...], keepdims: bool, mask: View | None) -> View:
    if mask is None:
        return reduce.noted_mean(x, axes, keepdims)
    total = reduce.fold("sum", choose(mask, x, 0), x.dtype, axes, keepdims)
    return apply("divide", total, _count(x, mask, axes, keepdims))


def _averaged(x: View) -> tuple[View, DType]:
    """`x` in the dtype to average in, and the dtype of the result."""
    floats = floating(x)
    return cast(floats, _dtypes.working(floats.dtype)), floats.dtype


def mean(
    name: str, a: Any, axis: Any = None, dtype: Any = None, out: Out = None, keepdims: bool = False,
    where: Any = True,
) -> Array:  # fmt: skip
    """The mean of the elements that `where` keeps."""
    x = view_of(name, a)
    axes = _layout.checked_axes(name, axis, x.ndim)
    wanted = working_dtype(name, x, dtype, out, x.dtype)
    terms, own = _averaged(cast(x, wanted))
    result = _mean(terms, axes, keepdims, mask_of(name, x, where))
    return finished(name, cast(result, own if dtype is None else wanted), x, axes, out)


def spread(
    name: str, a: Any, axis: Any = None, dtype: Any = None, out: Out = None, ddof: float = 0,
    keepdims: bool = False, where: Any = True, mean: Any = None, correction: float | None = None,
) -> Array:  # fmt: skip
    """A variance, or a standard deviation if `name` ends in "std"."""
    if correction is not None and ddof:
        raise ValueError(f"{name}: give {ddof=} or {correction=}, not both")
    given, ddof = view_of(name, a), float(correction or ddof)
    x, own = _averaged(given)
    wanted = _dtypes.real_part(own) if dtype is None else x.device.checked_dtype(name, dtype)
    if wanted.kind not in "fc":
        raise Unsupported(f"{name}: dtype must be floating, not {wanted}")
    x = cast(x, _dtypes.canonical(name, np.promote_types(x.dtype, wanted)))
    axes, mask = _layout.checked_axes(name, axis, x.ndim), mask_of(name, x, where)
    if mask is None and mean is None:
        result = reduce.spread(name[-3:], x, axes, ddof, keepdims)
    else:
        centre = _mean(x, axes, True, mask) if mean is None else views_of(name, x, mean)[1]
        result = _variance(apply("subtract", x, centre), axes, ddof, keepdims, mask)
        result = apply("sqrt", result) if name.endswith("std") else result
    return finished(name, cast(result, wanted), given, axes, out)


def _variance(
    deviations: View, axes: tuple[int, ...], ddof: float, keepdims: bool, mask: View | None
) -> View:
    squares = apply("square", part("real", deviations))
    if deviations.dtype.kind == "c":
        squares = apply("add", squares, apply("square", part("imag", deviations)))
    total = reduce.fold("sum", _kept(squares, mask, 0), squares.dtype, axes, keepdims)
    count = _count(squares, mask, axes, keepdims)
    if mask is None:
        return apply("divide", total, count - ddof if count > ddof else math.nan)
    freedom = choose(apply("greater", count, ddof), apply("subtract", count, ddof), math.nan)
    return apply("divide", total, freedom)


def running(
    name: str, a: Any, axis: int | None = None, dtype: Any = None, out: Out = None
) -> Array:
    """A running sum, or a running product if `name` ends in "prod"."""
    x, kind = view_of(name, a), "prod" if name.endswith("prod") else "sum"
    x = flatten(x) if axis is None or not x.ndim else x
    axis = _layout.checked_axis(name, 0 if axis is None else axis, x.ndim)
    dtype = working_dtype(name, x, dtype, out, _dtypes.accumulator(x.dtype))
    return stored(name, scanned(kind, x, dtype, axis), out)


def scanned(kind: str, x: View, dtype: DType, axis: int) -> View:
    """A scan that goes through `x` in the order of its memory, and lies there as `x` does."""
    if order := order_of(x):
        return unpermute(scan(kind, x.permute(order), dtype, order.index(axis)), order)
    return scan(kind, x, dtype, axis)
