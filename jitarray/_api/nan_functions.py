"""Reductions that skip NaN. The test for NaN fuses into the reduction."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._array import Array
from . import reductions
from .arguments import ArrayLike, Axes, Out, array_of, mask_of, reduced_axes, stored
from .elementwise import isnan
from .registry import mirrors
from .searching import where as choose

__all__ = [
    "nanargmax", "nanargmin", "nancumprod", "nancumsum", "nanmax", "nanmean", "nanmin", "nanprod",
    "nanstd", "nansum", "nanvar",
]  # fmt: skip


def _replaced(name: str, a: Any, value: float) -> Array:
    x = array_of(name, a)
    return choose(isnan(x), value, x) if x.dtype.kind in "fc" else x


def _numbers(name: str, x: Array, dtype: Any, out: Out, where: Any) -> Any:
    """`where`, narrowed to the elements that aren't NaN."""
    if x.dtype.kind not in "fc":
        return where
    for role, given in (("dtype", dtype), ("out", getattr(out, "dtype", None))):
        if given is not None and np.dtype(given).kind not in "fc":
            raise TypeError(f"{name}: {role} must be floating for {x.dtype}, not {np.dtype(given)}")
    mask = mask_of(name, x, where)
    return ~isnan(x) if mask is None else Array(mask) & ~isnan(x)


def _loser(name: str, x: Array) -> Any:
    """The value that no other loses to."""
    bound = -math.inf if name.endswith("max") else math.inf
    return complex(bound, bound) if x.dtype.kind == "c" else bound


def _extreme(
    name: str, a: Any, axis: Axes, out: Out, keepdims: bool, initial: Any, where: Any
) -> Array:
    x = array_of(name, a)
    loser, starts_with_nan = _loser(name, x), initial is not None and bool(initial != initial)
    first = loser if starts_with_nan else initial
    found = reductions.extreme(name, _replaced(name, x, loser), axis, None, keepdims, first, where)
    if x.dtype.kind in "fc" and (initial is None or starts_with_nan):
        empty = reductions.truth("all", isnan(x), axis, None, keepdims, where)
        found = choose(empty, math.nan, found)
    return stored(name, found, out)


def _place(name: str, a: Any, axis: int | None, out: Out, keepdims: bool) -> Array:
    x = array_of(name, a)
    axes = reduced_axes(name, x, axis)
    if any(x.shape[k] == 0 for k in axes):
        raise ValueError(f"{name}: shape {x.shape} has no elements along {axis=}")
    if x.dtype.kind in "fc" and isnan(x).all(axes).any():
        raise ValueError(f"{name}: All-NaN slice encountered in shape {x.shape} along {axis=}")
    return reductions.place(name, _replaced(name, x, _loser(name, x)), axis, out, keepdims)


def _spread(
    name: str, a: Any, axis: Axes, dtype: Any, out: Out, ddof: float, keepdims: bool, where: Any,
    mean: Any, correction: float | None,
) -> Array:  # fmt: skip
    if ddof and correction is not None:
        raise ValueError(f"{name}: give {ddof=} or {correction=}, not both")
    x = array_of(name, a)
    mask = _numbers(name, x, dtype, out, where)
    return reductions.spread(name, x, axis, dtype, out, ddof, keepdims, mask, mean, correction)


@mirrors(np.nansum)
def nansum(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, out: Out = None,
    keepdims: bool = False, initial: Any = None, where: ArrayLike = True,
) -> Array:  # fmt: skip
    """The sum, with NaN counted as 0."""
    x = _replaced("nansum", a, 0)
    return reductions.fold("nansum", x, axis, dtype, out, keepdims, initial, where)


@mirrors(np.nanprod)
def nanprod(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, out: Out = None,
    keepdims: bool = False, initial: Any = None, where: ArrayLike = True,
) -> Array:  # fmt: skip
    """The product, with NaN counted as 1."""
    x = _replaced("nanprod", a, 1)
    return reductions.fold("nanprod", x, axis, dtype, out, keepdims, initial, where)


@mirrors(np.nanmin)
def nanmin(
    a: ArrayLike, axis: Axes = None, out: Out = None, keepdims: bool = False,
    initial: Any = None, where: ArrayLike = True,
) -> Array:  # fmt: skip
    """The least element that isn't NaN, or NaN if there is none."""
    return _extreme("nanmin", a, axis, out, keepdims, initial, where)


@mirrors(np.nanmax)
def nanmax(
    a: ArrayLike, axis: Axes = None, out: Out = None, keepdims: bool = False,
    initial: Any = None, where: ArrayLike = True,
) -> Array:  # fmt: skip
    """The greatest element that isn't NaN, or NaN if there is none."""
    return _extreme("nanmax", a, axis, out, keepdims, initial, where)


@mirrors(np.nanargmin)
def nanargmin(
    a: ArrayLike, axis: int | None = None, out: Out = None, *, keepdims: bool = False
) -> Array:
    """The index of the least element that isn't NaN. Raises ValueError if there is none."""
    return _place("nanargmin", a, axis, out, keepdims)


@mirrors(np.nanargmax)
def nanargmax(
    a: ArrayLike, axis: int | None = None, out: Out = None, *, keepdims: bool = False
) -> Array:
    """The index of the greatest element that isn't NaN. Raises ValueError if there is none."""
    return _place("nanargmax", a, axis, out, keepdims)


@mirrors(np.nanmean)
def nanmean(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, out: Out = None,
    keepdims: bool = False, *, where: ArrayLike = True,
) -> Array:  # fmt: skip
    """The mean of the elements that aren't NaN."""
    x = array_of("nanmean", a)
    mask = _numbers("nanmean", x, dtype, out, where)
    return reductions.mean("nanmean", x, axis, dtype, out, keepdims, mask)


@mirrors(np.nanvar)
def nanvar(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, out: Out = None,
    ddof: float = 0, keepdims: bool = False, *, where: ArrayLike = True,
    mean: ArrayLike = None, correction: float | None = None,
) -> Array:  # fmt: skip
    """The variance of the N elements that aren't NaN, with N - `ddof` as the divisor."""
    return _spread("nanvar", a, axis, dtype, out, ddof, keepdims, where, mean, correction)


@mirrors(np.nanstd)
def nanstd(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, out: Out = None,
    ddof: float = 0, keepdims: bool = False, *, where: ArrayLike = True,
    mean: ArrayLike = None, correction: float | None = None,
) -> Array:  # fmt: skip
    """The standard deviation of the N elements that aren't NaN, with N - `ddof` as the divisor."""
    return _spread("nanstd", a, axis, dtype, out, ddof, keepdims, where, mean, correction)


@mirrors(np.nancumsum)
def nancumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None, out: Out = None
) -> Array:
    """The running sum, with NaN counted as 0."""
    x = _replaced("nancumsum", a, 0)
    return reductions.running("nancumsum", x, axis, dtype, out)


@mirrors(np.nancumprod)
def nancumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None, out: Out = None
) -> Array:
    """The running product, with NaN counted as 1."""
    x = _replaced("nancumprod", a, 1)
    return reductions.running("nancumprod", x, axis, dtype, out)
