"""Sums, products, extremes, averages and variances."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _layout
from .._array import Array
from .._dtypes import default_for
from .._routines import join
from .._routines.elementwise import common_dtype
from .._routines.host import constant
from .._routines.shape import expand
from . import reductions
from .arguments import ArrayLike, Axes, Out, array_of, arrays_of, stored, view_of
from .elementwise import subtract
from .manipulation import broadcast_to
from .registry import mirrors, recent

__all__ = [
    "amax", "amin", "average", "cumprod", "cumsum", "cumulative_prod", "cumulative_sum", "max",
    "mean", "min", "minmax", "prod", "ptp", "std", "sum", "var",
]  # fmt: skip


@mirrors(np.sum)
def sum(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, out: Out = None,
    keepdims: bool = False, initial: Any = None, where: ArrayLike = True,
) -> Array:  # fmt: skip
    """The sum of the elements. Its accuracy doesn't fall with their number."""
    return reductions.fold("sum", a, axis, dtype, out, keepdims, initial, where)


@mirrors(np.prod)
def prod(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, out: Out = None,
    keepdims: bool = False, initial: Any = None, where: ArrayLike = True,
) -> Array:  # fmt: skip
    """The product of the elements."""
    return reductions.fold("prod", a, axis, dtype, out, keepdims, initial, where)


@mirrors(np.max, np.amax)
def max(
    a: ArrayLike, axis: Axes = None, out: Out = None, keepdims: bool = False, initial: Any = None,
    where: ArrayLike = True,
) -> Array:  # fmt: skip
    """The greatest element, or NaN if there is one."""
    return reductions.extreme("max", a, axis, out, keepdims, initial, where)


@mirrors(np.min, np.amin)
def min(
    a: ArrayLike, axis: Axes = None, out: Out = None, keepdims: bool = False, initial: Any = None,
    where: ArrayLike = True,
) -> Array:  # fmt: skip
    """The least element, or NaN if there is one."""
    return reductions.extreme("min", a, axis, out, keepdims, initial, where)


amax, amin = max, min


@mirrors(recent("minmax"))
def minmax(
    a: ArrayLike, axis: Axes = None, out: tuple[Out, Out] | None = None, keepdims: bool = False,
    initial: Any = None, where: ArrayLike = True,
) -> tuple[Array, Array]:  # fmt: skip
    """`min` and `max`, in a pass each. `out` is a pair, and `initial` may be one."""
    x, starts = array_of("minmax", a), initial if isinstance(initial, tuple) else (initial,) * 2
    if out is not None and not isinstance(out, tuple):
        raise TypeError(f"minmax: out must be a tuple, not a {type(out).__name__}")
    targets = (None, None) if out is None else out
    if len(targets) != 2 or len(starts) != 2:
        raise ValueError(f"minmax: {len(targets)} outputs and {len(starts)} starts aren't pairs")
    # The first output may be a part of the input.
    x = x if out is None else x.copy()
    least = reductions.extreme("min", x, axis, targets[0], keepdims, starts[0], where)
    return least, reductions.extreme("max", x, axis, targets[1], keepdims, starts[1], where)


@mirrors(np.ptp)
def ptp(a: ArrayLike, axis: Axes = None, out: Out = None, keepdims: bool = False) -> Array:
    """The greatest element minus the least."""
    x = array_of("ptp", a)
    return subtract(max(x, axis, None, keepdims), min(x, axis, None, keepdims), out)


@mirrors(np.mean)
def mean(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, out: Out = None,
    keepdims: bool = False, *, where: ArrayLike = True,
) -> Array:  # fmt: skip
    """The arithmetic mean."""
    return reductions.mean("mean", a, axis, dtype, out, keepdims, where)


@mirrors(np.var)
def var(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, out: Out = None,
    ddof: float = 0, keepdims: bool = False, *, where: ArrayLike = True, mean: ArrayLike = None,
    correction: float | None = None,
) -> Array:  # fmt: skip
    """The variance, with N - `ddof` as the divisor. The standard calls that `correction`."""
    return reductions.spread("var", a, axis, dtype, out, ddof, keepdims, where, mean, correction)


@mirrors(np.std)
def std(
    a: ArrayLike, axis: Axes = None, dtype: DTypeLike | None = None, out: Out = None,
    ddof: float = 0, keepdims: bool = False, *, where: ArrayLike = True, mean: ArrayLike = None,
    correction: float | None = None,
) -> Array:  # fmt: skip
    """The square root of `var`."""
    return reductions.spread("std", a, axis, dtype, out, ddof, keepdims, where, mean, correction)


def weights_along(name: str, x: Array, weights: Array, axis: Axes) -> Array:
    """Weights for all of `x`, or for its axes `axis` alone, lined up with `x`."""
    if weights.shape == x.shape:
        return weights
    if axis is None:
        raise TypeError(f"{name}: weights of shape {weights.shape} for {x.shape} need an axis")
    axes = _layout.checked_axes(name, axis, x.ndim)
    if weights.shape != tuple(x.shape[k] for k in axes):
        raise ValueError(f"{name}: weights of shape {weights.shape} don't fit {x.shape} on {axes=}")
    in_order = weights._view.permute(_layout.inverse(axes))
    return Array(expand(in_order, [k for k in range(x.ndim) if k not in axes]))


@mirrors(np.average)
def average(
    a: ArrayLike, axis: Axes = None, weights: ArrayLike = None, returned: bool = False, *,
    keepdims: bool = False,
) -> Any:  # fmt: skip
    """The weighted mean; with `returned`, also the sum of the weights."""
    if weights is None:
        x = array_of("average", a)
        result = mean(x, axis, keepdims=keepdims)
        total = Array(constant("average", x.device, x.size / (result.size or 1), result.dtype))
    else:
        x, w = arrays_of("average", a, weights)
        widest = [constant("average", x.device, 0, default_for(0.0, x.device.has_float64))]
        dtype = common_dtype(x.device, [x._view, w._view, *widest * (x.dtype.kind in "biu")])
        w = weights_along("average", x, w, axis).astype(dtype, copy=False)
        total = sum(w, axis, keepdims=keepdims)
        if (total == 0).any():
            raise ZeroDivisionError("average: the weights sum to zero")
        result = sum(x * w, axis, keepdims=keepdims) / total
    return (result, broadcast_to(total, result.shape).copy()[()]) if returned else result


@mirrors(np.cumsum)
def cumsum(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None, out: Out = None
) -> Array:
    """The running sum along an axis; without an axis, of the flattened array."""
    return reductions.running("cumsum", a, axis, dtype, out)


@mirrors(np.cumprod)
def cumprod(
    a: ArrayLike, axis: int | None = None, dtype: DTypeLike | None = None, out: Out = None
) -> Array:
    """The running product along an axis; without an axis, of the flattened array."""
    return reductions.running("cumprod", a, axis, dtype, out)


def _cumulative(name: str, x: Any, axis: int | None, dtype: Any, out: Out, initial: bool) -> Array:
    view = view_of(name, x)
    if axis is None and view.ndim > 1:
        raise ValueError(f"{name}: an array of shape {view.shape} needs an axis")
    if not initial:
        return reductions.running(name, view, axis, dtype, out)
    result = reductions.running(name, view, axis, dtype)._view
    axis = _layout.checked_axis(name, axis or 0, result.ndim)
    shape = _layout.with_item(result.shape, axis, 1)
    first = constant(name, view.device, name.endswith("prod"), result.dtype, shape)
    return stored(name, join.concat(name, [first, result], axis), out)


@mirrors(np.cumulative_sum)
def cumulative_sum(
    x: ArrayLike, /, *, axis: int | None = None, dtype: DTypeLike | None = None, out: Out = None,
    include_initial: bool = False,
) -> Array:  # fmt: skip
    """The running sum along an axis; with `include_initial`, after a leading 0."""
    return _cumulative("cumulative_sum", x, axis, dtype, out, include_initial)


@mirrors(np.cumulative_prod)
def cumulative_prod(
    x: ArrayLike, /, *, axis: int | None = None, dtype: DTypeLike | None = None, out: Out = None,
    include_initial: bool = False,
) -> Array:  # fmt: skip
    """The running product along an axis; with `include_initial`, after a leading 1."""
    return _cumulative("cumulative_prod", x, axis, dtype, out, include_initial)
