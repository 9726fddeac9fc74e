"""Reductions that skip NaN. The test for NaN fuses into the reduction."""

import math
from typing import Any

from numpy.typing import DTypeLike

from ..._array import Array
from ..._routines import reduce
from ..elementwise import isnan
from ..searching import where as choose
from ..statistical import Axes
from . import reductions
from .arguments import array_of, reduced_axes, stored


def _replaced(name: str, a: Any, value: float) -> Array:
    x = array_of(name, a)
    return choose(isnan(x), value, x) if x.dtype.kind in "fc" else x


def _numbers(name: str, x: Array, where: Any) -> Any:
    """`where`, narrowed to the elements that aren't NaN."""
    if x.dtype.kind not in "fc":
        return where
    mask = reductions.mask_of(name, x, where)
    return ~isnan(x) if mask is None else mask & ~isnan(x)


def _loser(name: str, x: Array) -> Any:
    """The value that no other loses to."""
    bound = -math.inf if name.endswith("max") else math.inf
    return complex(bound, bound) if x.dtype.kind == "c" else bound


def _extreme(name: str, a: Any, axis: Axes, keepdims: bool, initial: Any, where: Any) -> Array:
    x = array_of(name, a)
    loser, starts_with_nan = _loser(name, x), isinstance(initial, float) and math.isnan(initial)
    first = loser if starts_with_nan else initial
    found = reductions.extreme(name, _replaced(name, x, loser), axis, keepdims, first, where)
    if x.dtype.kind not in "fc" or not (initial is None or starts_with_nan):
        return found
    return choose(reductions.truth("all", isnan(x), axis, keepdims, where), math.nan, found)


def _place(name: str, a: Any, axis: int | None, keepdims: bool) -> Array:
    x = array_of(name, a)
    axes = reduced_axes(name, x, axis)
    if any(x.shape[k] == 0 for k in axes):
        raise ValueError(f"{name}: shape {x.shape} has no elements along {axis=}")
    if x.dtype.kind in "fc" and reductions.truth("any", reductions.truth("all", isnan(x), axes)):
        raise ValueError(f"{name}: All-NaN slice encountered in shape {x.shape} along {axis=}")
    return Array(
        reduce.extreme(name[3:], _replaced(name, x, _loser(name, x))._view, axes, keepdims)
    )


def _spread(
    name: str, a: Any, axis: Axes, dtype: Any, ddof: float, keepdims: bool, where: Any, *rest: Any
) -> Array:
    x = array_of(name, a)
    return reductions.spread(name, x, axis, dtype, ddof, keepdims, _numbers(name, x, where), *rest)


def nansum(
    a: Array, axis: Axes = None, dtype: DTypeLike | None = None, out: Array | None = None,
    keepdims: bool = False, initial: complex | None = None, where: Array | bool = True,
) -> Array:  # fmt: skip
    """The sum, with NaN counted as 0."""
    x = _replaced("nansum", a, 0)
    return stored(
        "nansum", reductions.fold("nansum", x, axis, dtype, keepdims, initial, where), out
    )


def nanprod(
    a: Array, axis: Axes = None, dtype: DTypeLike | None = None, out: Array | None = None,
    keepdims: bool = False, initial: complex | None = None, where: Array | bool = True,
) -> Array:  # fmt: skip
    """The product, with NaN counted as 1."""
    x = _replaced("nanprod", a, 1)
    return stored(
        "nanprod", reductions.fold("nanprod", x, axis, dtype, keepdims, initial, where), out
    )


def nanmin(
    a: Array, axis: Axes = None, out: Array | None = None, keepdims: bool = False,
    initial: complex | None = None, where: Array | bool = True,
) -> Array:  # fmt: skip
    """The least element that isn't NaN, or NaN if there is none."""
    return stored("nanmin", _extreme("nanmin", a, axis, keepdims, initial, where), out)


def nanmax(
    a: Array, axis: Axes = None, out: Array | None = None, keepdims: bool = False,
    initial: complex | None = None, where: Array | bool = True,
) -> Array:  # fmt: skip
    """The greatest element that isn't NaN, or NaN if there is none."""
    return stored("nanmax", _extreme("nanmax", a, axis, keepdims, initial, where), out)


def nanargmin(
    a: Array, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False
) -> Array:
    """The index of the least element that isn't NaN. Raises ValueError if there is none."""
    return stored("nanargmin", _place("nanargmin", a, axis, keepdims), out)


def nanargmax(
    a: Array, axis: int | None = None, out: Array | None = None, *, keepdims: bool = False
) -> Array:
    """The index of the greatest element that isn't NaN. Raises ValueError if there is none."""
    return stored("nanargmax", _place("nanargmax", a, axis, keepdims), out)


def nanmean(
    a: Array, axis: Axes = None, dtype: DTypeLike | None = None, out: Array | None = None,
    keepdims: bool = False, *, where: Array | bool = True,
) -> Array:  # fmt: skip
    """The mean of the elements that aren't NaN."""
    x = array_of("nanmean", a)
    result = reductions.mean("nanmean", x, axis, dtype, keepdims, _numbers("nanmean", x, where))
    return stored("nanmean", result, out)


def nanvar(
    a: Array, axis: Axes = None, dtype: DTypeLike | None = None, out: Array | None = None,
    ddof: float = 0, keepdims: bool = False, *, where: Array | bool = True,
    mean: Array | None = None, correction: float | None = None,
) -> Array:  # fmt: skip
    """The variance of the N elements that aren't NaN, with N - `ddof` as the divisor."""
    result = _spread("nanvar", a, axis, dtype, ddof, keepdims, where, mean, correction)
    return stored("nanvar", result, out)


def nanstd(
    a: Array, axis: Axes = None, dtype: DTypeLike | None = None, out: Array | None = None,
    ddof: float = 0, keepdims: bool = False, *, where: Array | bool = True,
    mean: Array | None = None, correction: float | None = None,
) -> Array:  # fmt: skip
    """The standard deviation of the N elements that aren't NaN, with N - `ddof` as the divisor."""
    result = _spread("nanstd", a, axis, dtype, ddof, keepdims, where, mean, correction)
    return stored("nanstd", result, out)


def nancumsum(
    a: Array, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running sum, with NaN counted as 0."""
    x = _replaced("nancumsum", a, 0)
    return stored("nancumsum", reductions.running("nancumsum", x, axis, dtype), out)


def nancumprod(
    a: Array, axis: int | None = None, dtype: DTypeLike | None = None, out: Array | None = None
) -> Array:
    """The running product, with NaN counted as 1."""
    x = _replaced("nancumprod", a, 1)
    return stored("nancumprod", reductions.running("nancumprod", x, axis, dtype), out)
