"""Medians and quantiles. Each lane gives up its elements of a few ranks, which are then blended."""

import math
from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import FLOAT64, INT64
from .._routines import gather, host, select, shape, sort
from .._routines.elementwise import floating
from .._routines.host import HostArray
from .._routines.ranges import iota
from .._scalar import wrap
from .arguments import ArrayLike, Axes, Out, array_of, arrays_of, check_target, stored
from .creation import asarray, full
from .elementwise import ceil, frexp, isfinite, isnan, ldexp, maximum, minimum
from .quantile_ranks import DISCRETE, METHODS, least_sums, ranks_of
from .reductions import finished
from .registry import mirrors
from .searching import count_nonzero, where
from .statistical import weights_along

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]

# A table with this many ranks costs less than reading from the device.
_SMALL_TABLE = 4096


class _Lanes:
    """An array as a matrix, with a row for each result of a reduction."""

    def __init__(self, name: str, a: Any, axis: Axes, keepdims: bool) -> None:
        self.name, self.x = name, array_of(name, a)
        x = self.x
        self.axes = axes = _layout.checked_axes(name, axis, x.ndim)
        self.length = math.prod(x.shape[k] for k in axes)
        sizes = [1 if k in axes else n for k, n in enumerate(x.shape)]
        self.shape = tuple(n for k, n in enumerate(sizes) if keepdims or k not in axes)
        self.skips_nan = name.startswith("nan") and x.dtype.kind in "fc"
        # A lane's order doesn't matter, so it follows the memory, which may save a copy.
        self._inner = sorted(axes, key=lambda k: -abs(x._view.strides[k]))
        self.rows = self.as_rows(x)

    def as_rows(self, x: Array) -> Array:
        kept = [k for k in range(x.ndim) if k not in self.axes]
        count = math.prod(x.shape[k] for k in kept)
        return Array(shape.reshape(x._view.permute([*kept, *self._inner]), (count, self.length)))

    def counts(self) -> Array:
        """A column with the number of elements in each row that aren't NaN."""
        return count_nonzero(~isnan(self.rows), axis=1, keepdims=True)

    def at(self, ranks: Array) -> Array:
        return Array(select.at_ranks(self.rows._view, ranks._view, not self.skips_nan))

    def table(self, values: HostArray, dtype: Any = None) -> Array:
        return asarray(values, dtype, device=self.x.device)

    def undefined(self, leading: tuple[int, ...] = ()) -> Array:
        dtype = floating(self.x._view).dtype
        return full(leading + self.shape, math.nan, dtype=dtype, device=self.x.device)


def _median(name: str, a: Any, axis: Axes, out: Out, keepdims: bool) -> Array:
    lanes = _Lanes(name, a, axis, keepdims)
    if not lanes.length:
        return stored(name, lanes.undefined(), out)
    counts = lanes.counts() if lanes.skips_nan else lanes.length
    pair = lanes.at(maximum(counts + Array(iota(lanes.x.device, (1, 2), offset=-1)), 0) // 2)
    dtype = floating(pair._view).dtype
    low, high = (pair[:, k].astype(_dtypes.working(dtype), copy=False) for k in range(2))
    middle = where(low == high, low, (low + high) / 2).astype(dtype, copy=False)
    result = shape.reshape(middle._view, lanes.shape)
    if len(lanes.axes) > 1:
        return stored(name, result, out)
    return finished(name, result, lanes.x._view, lanes.axes, out)


def _fractions(name: str, q: Any, x: Array) -> HostArray:
    """`q` on the host, checked, and on a scale from 0 to 1."""
    top, values = 100 if name.endswith("percentile") else 1, host.host_array(name, q)
    if "c" in (x.dtype.kind, values.dtype.kind):
        raise TypeError(f"{name}: needs real numbers, got {x.dtype} and q of {values.dtype}")
    if values.ndim > 2:
        raise ValueError(f"{name}: q may have at most 2 dimensions, not shape {values.shape}")
    if not ((values >= 0) & (values <= top)).all():
        raise ValueError(f"{name}: q must be in the range [0, {top}], got {values}")
    _dtypes.canonical(name, values.dtype)
    return np.asarray(values / 100) if top == 100 else values


def _ranks(lanes: _Lanes, method: str, q: HostArray, dtype: Any) -> tuple[Array, Array]:
    """`ranks_of` for each lane. The host works on at most the square root of the array's size."""
    # Where lanes are many or short, each looks its count up in a table of all that are possible.
    looks_up = lanes.skips_nan and (
        lanes.length <= len(lanes.rows) or lanes.length * q.size <= _SMALL_TABLE
    )
    if looks_up:
        counts = np.arange(lanes.length + 1)[:, None]
    else:
        counts = np.asarray(lanes.counts() if lanes.skips_nan else [[lanes.length]])
    found = ranks_of(method, counts, q)
    ranks, shares = lanes.table(found[0]), lanes.table(found[1], dtype)
    if looks_up:
        own = lanes.counts()._view
        ranks, shares = (Array(gather.take_along(x._view, own, 0)) for x in (ranks, shares))
    return ranks, shares


def _unweighted(lanes: _Lanes, q: HostArray, method: str, weak: bool) -> Array:
    x = lanes.x
    dtype = floating(x._view).dtype
    if not weak:
        given = q.dtype if q.dtype.kind == "f" else FLOAT64
        dtype = _dtypes.nearest(np.result_type(x.dtype, given), x.device.has_float64)
    if method == "linear" and q.dtype.kind != "f":
        method = "lower"
    working = _dtypes.working(dtype)
    ranks, share = _ranks(lanes, method, q, working)
    found = lanes.at(ranks)
    if method in DISCRETE:
        return found
    low, high = (part.astype(working) for part in (found[:, : q.size], found[:, q.size :]))
    gap = high - low
    # Starting from the nearer end keeps the result between the two.
    values = where(share < 0.5, low + gap * share, high - gap * (1 - share))
    return values.astype(dtype, copy=False)


def _weighted(lanes: _Lanes, q: HostArray, weights: Array) -> Array:
    """In each lane, the first element at which the share of the weights so far reaches `q`."""
    name, rows = lanes.name, lanes.rows
    ordered, places = map(Array, sort.sort(rows._view, 1, with_places=True))
    weights = Array(gather.take_along(lanes.as_rows(weights)._view, places._view, 1))
    kept = where(isnan(ordered), False, weights) if lanes.skips_nan else weights
    real = _dtypes.default_for(0.0, rows.device.has_float64)
    totals = kept.sum(axis=1, dtype=real, keepdims=True)
    unfit = ~isfinite(totals) | (totals == 0)
    if lanes.skips_nan:
        unfit &= ~isnan(ordered[:, :1])
    if (unfit | (weights < 0).any(axis=1, keepdims=True)).any():
        raise ValueError(f"{name}: a lane's weights must be at least 0, with a finite sum above 0")
    if real is FLOAT64:
        sums, dtype = kept.cumsum(axis=1, dtype=real), q.dtype if q.dtype.kind == "f" else real
        shares = (sums / sums[:, -1:]).astype(dtype, copy=False)
        # Elements without weight never count, even for a q of 0.
        levels, goals = where(shares == 0, -1, shares), lanes.table(q, dtype)
    else:
        # Sums in float32 would miss ranks. As integers of 61 bits they are as exact as float64.
        if kept.dtype.kind == "f":
            kept = ceil(ldexp(kept.astype(real, copy=False), 61 - frexp(totals)[1]))
        levels = kept.cumsum(axis=1, dtype=INT64)
        goals = lanes.table(least_sums(np.asarray(levels[:, -1:]), q))
    if len(rows) == 1:
        ranks = Array(sort.search(levels[0]._view, goals._view))
    else:
        ranks = count_nonzero(levels[:, None, :] < goals[..., None], axis=2)
    values = Array(gather.take_along(ordered._view, minimum(ranks, lanes.length - 1)._view, 1))
    last = ordered[:, -1:]
    return values if lanes.skips_nan else where(isnan(last), last, values)


def _quantile(
    name: str, a: Any, q: Any, axis: Axes, out: Out, method: str, keepdims: bool, weights: Any
) -> Array:
    if method not in METHODS:
        raise ValueError(f"{name}: method {method!r} is not one of {', '.join(METHODS)}")
    if weights is not None and method != "inverted_cdf":
        raise ValueError(f"{name}: only method 'inverted_cdf' takes weights, not {method!r}")
    x = arrays_of(name, a, *(each for each in (q, weights) if isinstance(each, Array)))[0]
    lanes, fractions = _Lanes(name, x, axis, keepdims), _fractions(name, q, x)
    leading, row = fractions.shape, fractions.reshape(1, -1)
    if weights is not None:
        weights = weights_along(name, x, arrays_of(name, x, weights)[1], axis)
    if not lanes.length:
        return stored(name, lanes.undefined(leading), out)
    if weights is None:
        values = _unweighted(lanes, row, method, type(q) in (int, float))
    else:
        values = _weighted(lanes, row, weights)
    # In memory, NumPy has the axes of `q` last where it goes lane by lane, and else first.
    if name.startswith("nan") and weights is None:
        by_lane = shape.reshape(values._view, lanes.shape + leading)
        sources = range(len(lanes.shape), by_lane.ndim)
        result = shape.move_axes(by_lane, sources, range(len(leading)))
    else:
        result = shape.reshape(shape.laid_out(values.T._view, None), leading + lanes.shape)
    if out is None:
        # With weights, NumPy gives a 0-d array and not a scalar.
        return wrap(result) if weights is None else Array(result)
    check_target(name, out)
    casting = "unsafe" if name.startswith("nan") or method in DISCRETE else "same_kind"
    return stored(name, shape.broadcast(name, result, out.shape), out, casting)


@mirrors(np.median)
def median(
    a: ArrayLike, axis: Axes = None, out: Out = None, overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:  # fmt: skip
    """The middle element, or the mean of the middle two. Any NaN gives NaN."""
    return _median("median", a, axis, out, keepdims)


@mirrors(np.nanmedian)
def nanmedian(
    a: ArrayLike, axis: Axes = None, out: Out = None, overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:  # fmt: skip
    """The median of the elements that aren't NaN."""
    return _median("nanmedian", a, axis, out, keepdims)


@mirrors(np.quantile)
def quantile(
    a: ArrayLike, q: Any, axis: Axes = None, out: Out = None,
    overwrite_input: bool = False, method: str = "linear", keepdims: bool = False, *,
    weights: ArrayLike = None,
) -> Array:  # fmt: skip
    """The values below which the fractions `q` of the data lie. The axes of `q` come first.

    `method` is any of NumPy's, and "inverted_cdf" takes `weights`. Any NaN gives NaN.
    """
    return _quantile("quantile", a, q, axis, out, method, keepdims, weights)


@mirrors(np.nanquantile)
def nanquantile(
    a: ArrayLike, q: Any, axis: Axes = None, out: Out = None,
    overwrite_input: bool = False, method: str = "linear", keepdims: bool = False, *,
    weights: ArrayLike = None,
) -> Array:  # fmt: skip
    """`quantile` of the elements that aren't NaN."""
    return _quantile("nanquantile", a, q, axis, out, method, keepdims, weights)


@mirrors(np.percentile)
def percentile(
    a: ArrayLike, q: Any, axis: Axes = None, out: Out = None,
    overwrite_input: bool = False, method: str = "linear", keepdims: bool = False, *,
    weights: ArrayLike = None,
) -> Array:  # fmt: skip
    """`quantile` with `q` from 0 to 100."""
    return _quantile("percentile", a, q, axis, out, method, keepdims, weights)


@mirrors(np.nanpercentile)
def nanpercentile(
    a: ArrayLike, q: Any, axis: Axes = None, out: Out = None,
    overwrite_input: bool = False, method: str = "linear", keepdims: bool = False, *,
    weights: ArrayLike = None,
) -> Array:  # fmt: skip
    """`nanquantile` with `q` from 0 to 100."""
    return _quantile("nanpercentile", a, q, axis, out, method, keepdims, weights)
