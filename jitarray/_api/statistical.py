"""Statistical functions."""

from collections.abc import Sequence
from typing import Any, TypeAlias

from numpy.typing import DTypeLike

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import DType
from .._lazy.graph import View
from .._routines import join, reduce
from .._routines.host import constant, view_of
from .._routines.scan import scan
from .._routines.shape import flatten

Axes: TypeAlias = int | Sequence[int] | None


def _accumulating(name: str, x: Array, dtype: Any) -> tuple[View, DType]:
    view = view_of(name, x)
    if dtype is None:
        return view, _dtypes.accumulator(view.dtype)
    return view, view.device.checked_dtype(name, dtype)


def _cumulative(kind: str, x: Array, axis: int | None, dtype: Any, include_initial: bool) -> Array:
    name = f"cumulative_{kind}"
    view, dtype = _accumulating(name, x, dtype)
    if axis is None and view.ndim > 1:
        raise ValueError(f"{name}: an array of shape {view.shape} needs an axis")
    view = view if view.ndim else flatten(view)
    axis = _layout.checked_axis(name, 0 if axis is None else axis, view.ndim)
    result = scan(kind, view, dtype, axis)
    if include_initial:
        shape = _layout.with_item(view.shape, axis, 1)
        initial = constant(name, view.device, kind == "prod", dtype, shape)
        result = join.concat(name, [initial, result], axis)
    return Array(result)


def cumulative_prod(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
) -> Array:
    """The running product along an axis; with `include_initial`, after a leading 1."""
    return _cumulative("prod", x, axis, dtype, include_initial)


def cumulative_sum(
    x: Array,
    /,
    *,
    axis: int | None = None,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
) -> Array:
    """The running sum along an axis; with `include_initial`, after a leading 0."""
    return _cumulative("sum", x, axis, dtype, include_initial)


def max(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The greatest element, or NaN if there is one."""
    return Array(reduce.extreme("max", view_of("max", x), axis, keepdims))


def mean(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The arithmetic mean."""
    return Array(reduce.mean(view_of("mean", x), axis, keepdims))


def min(x: Array, /, *, axis: Axes = None, keepdims: bool = False) -> Array:
    """The least element, or NaN if there is one."""
    return Array(reduce.extreme("min", view_of("min", x), axis, keepdims))


def prod(
    x: Array, /, *, axis: Axes = None, dtype: DTypeLike | None = None, keepdims: bool = False
) -> Array:
    """The product of the elements."""
    return Array(reduce.fold("prod", *_accumulating("prod", x, dtype), axis, keepdims))


def _spread(
    name: str, x: Array, axis: Axes, correction: float, ddof: float, keepdims: bool
) -> Array:
    if correction and ddof:
        raise ValueError(f"{name}: give correction={correction} or ddof={ddof}, not both")
    return Array(reduce.spread(name, view_of(name, x), axis, float(correction or ddof), keepdims))


def std(
    x: Array,
    /,
    *,
    axis: Axes = None,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float = 0,
) -> Array:
    """The standard deviation, with N - `correction` as the divisor. NumPy calls that `ddof`."""
    return _spread("std", x, axis, correction, ddof, keepdims)


def sum(
    x: Array, /, *, axis: Axes = None, dtype: DTypeLike | None = None, keepdims: bool = False
) -> Array:
    """The sum of the elements. Its accuracy doesn't fall with their number."""
    return Array(reduce.fold("sum", *_accumulating("sum", x, dtype), axis, keepdims))


def var(
    x: Array,
    /,
    *,
    axis: Axes = None,
    correction: float = 0.0,
    keepdims: bool = False,
    ddof: float = 0,
) -> Array:
    """The variance, with N - `correction` as the divisor. NumPy calls that `ddof`."""
    return _spread("var", x, axis, correction, ddof, keepdims)
