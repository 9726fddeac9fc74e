"""Medians and quantiles. Each lane is sorted, and the neighbours of a rank are gathered."""

import math
from types import ModuleType
from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import FLOAT32, FLOAT64, INT64
from .._routines import gather, host, shape, sort
from .._routines.elementwise import floating
from . import elementwise
from .arguments import ArrayLike, Axes, Out, array_of, arrays_of, stored
from .creation import asarray, full
from .data_types import astype, result_type
from .elementwise import isfinite, isnan
from .mathematical import clip
from .quantile_ranks import DISCRETE, METHODS, rank_of
from .registry import mirrors
from .searching import count_nonzero, where
from .statistical import cumulative_sum

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]


class _Lanes:
    """An array as a matrix, with a row for each result of a reduction."""

    def __init__(self, name: str, a: Any, axis: Axes, keepdims: bool) -> None:
        self.x = x = array_of(name, a)
        self.axes = axes = _layout.checked_axes(name, axis, x.ndim)
        self.length = math.prod(x.shape[k] for k in axes)
        sizes = [1 if k in axes else n for k, n in enumerate(x.shape)]
        self.shape = tuple(n for k, n in enumerate(sizes) if keepdims or k not in axes)
        self.skips_nan = name.startswith("nan") and x.dtype.kind in "fc"

    def rows(self, x: Array) -> Array:
        moved = shape.move_axes(x._view, self.axes, range(x.ndim - len(self.axes), x.ndim))
        return Array(shape.reshape(moved, (math.prod(self.shape), self.length)))

    def sorted(self, with_places: bool = False) -> list[Array]:
        return list(map(Array, sort.sort(self.rows(self.x)._view, 1, with_places=with_places)))

    def counts(self, ordered: Array) -> Any:
        """How many elements of each row count, as an integer or a column."""
        if self.skips_nan:
            return count_nonzero(~isnan(ordered), axis=1, keepdims=True)
        return self.length

    def result(self, values: Array, ordered: Array, leading: tuple[int, ...] = ()) -> Array:
        """A column of values for each quantile, in the shape of the result."""
        if ordered.dtype.kind in "fc" and not self.skips_nan:
            last = ordered[:, -1:]
            values = where(isnan(last), last, values)
        return Array(shape.reshape(shape.laid_out(values.T._view, None), leading + self.shape))

    def undefined(self, leading: tuple[int, ...] = ()) -> Array:
        dtype = floating(self.x._view).dtype
        return full(leading + self.shape, math.nan, dtype=dtype, device=self.x.device)


def _at(ordered: Array, ranks: Any, counts: Any) -> Array:
    """The elements of each row at whole ranks, which are first brought within its count."""
    if isinstance(ranks, Array):
        places = clip(clip(astype(ranks, INT64), None, counts - 1), 0)
    else:
        table = np.clip(ranks, 0, counts - 1).astype(INT64).reshape(1, -1)
        places = asarray(table, device=ordered.device)
    return Array(gather.take_along(ordered._view, places._view, 1))


def _median(name: str, a: Any, axis: Axes, keepdims: bool) -> Array:
    lanes = _Lanes(name, a, axis, keepdims)
    if not lanes.length:
        return lanes.undefined()
    (ordered,) = lanes.sorted()
    counts, dtype = lanes.counts(ordered), floating(ordered._view).dtype
    low, high = (
        astype(_at(ordered, rank, counts), _dtypes.working(dtype))
        for rank in ((counts - 1) // 2, counts // 2)
    )
    middle = where(low == high, low, (low + high) / 2)
    return lanes.result(astype(middle, dtype), ordered)


def _fractions(name: str, q: Any, x: Array) -> Any:
    """`q` checked, and on a scale from 0 to 1. It stays on the host if it came from there."""
    top = 100 if name.endswith("percentile") else 1
    values = arrays_of(name, x, q)[1] if isinstance(q, Array) else host.host_array(name, q)
    if "c" in (x.dtype.kind, values.dtype.kind):
        raise TypeError(f"{name}: needs real numbers, got {x.dtype} and q of {values.dtype}")
    inside = (values >= 0) & (values <= top)
    if count_nonzero(~inside) if isinstance(inside, Array) else not inside.all():
        raise ValueError(f"{name}: q must be in the range [0, {top}], got {q}")
    return values / 100 if top == 100 else values


def _quantile(
    name: str, a: Any, q: Any, axis: Axes, method: str, keepdims: bool, weights: Any
) -> Array:
    if method not in METHODS:
        raise ValueError(f"{name}: method {method!r} is not one of {', '.join(METHODS)}")
    if weights is not None and method != "inverted_cdf":
        raise ValueError(f"{name}: only method 'inverted_cdf' takes weights, not {method!r}")
    lanes = _Lanes(name, arrays_of(name, a, q)[0] if isinstance(q, Array) else a, axis, keepdims)
    x, fractions = lanes.x, _fractions(name, q, lanes.x)
    leading, given = fractions.shape, fractions.dtype
    if not lanes.length:
        return lanes.undefined(leading)
    real = _dtypes.default_for(0.0, x.device.has_float64)
    # A rank that is whole in the precision of `q` may not be so in a higher one.
    on_host = not (lanes.skips_nan or weights is not None or isinstance(q, Array))
    ranked = given if given is FLOAT32 else FLOAT64 if on_host else real
    module: ModuleType = np
    if not on_host:
        module, row = elementwise, asarray(fractions, dtype=ranked, device=x.device)
        fractions = Array(shape.reshape(row._view, (1, row.size)))
    else:
        fractions = np.reshape(fractions, (1, -1)).astype(ranked)
    if weights is not None:
        return _weighted(name, lanes, fractions, weights, leading)

    (ordered,) = lanes.sorted()
    counts = lanes.counts(ordered)
    size = astype(counts, ranked) if lanes.skips_nan else counts
    rank = rank_of(module, method, size, fractions)
    if method in DISCRETE or (method == "linear" and given.kind != "f"):
        return lanes.result(_at(ordered, rank, counts), ordered, leading)
    weak = type(q) in (int, float) or given.kind != "f"
    dtype = floating(x._view).dtype if weak else result_type(x, given)
    below, working = module.floor(rank), _dtypes.working(dtype)
    low, high = (astype(_at(ordered, each, counts), working) for each in (below, below + 1))
    share, gap = asarray(rank - below, dtype=working, device=x.device), high - low
    # Starting from the nearer end keeps the result between the two.
    values = where(share < 0.5, low + gap * share, high - gap * (1 - share))
    return lanes.result(astype(values, dtype), ordered, leading)


def _weighted(name: str, lanes: _Lanes, q: Array, weights: Any, leading: tuple[int, ...]) -> Array:
    x, axes = lanes.x, lanes.axes
    weights = astype(arrays_of(name, x, weights)[1], q.dtype)
    if weights.shape == x.shape:
        weights = lanes.rows(weights)
    elif weights.shape == tuple(x.shape[k] for k in axes):
        weights = Array(shape.reshape(weights._view, (1, lanes.length)))
    else:
        raise ValueError(f"{name}: weights of shape {weights.shape} don't fit {x.shape} on {axes=}")
    if count_nonzero(~(weights >= 0)):
        raise ValueError(f"{name}: weights must not be negative or NaN")
    ordered, places = lanes.sorted(with_places=True)
    weights = Array(gather.take_along(weights._view, places._view, 1))
    sums = cumulative_sum(where(isnan(ordered), 0, weights) if lanes.skips_nan else weights, axis=1)
    totals = sums[:, -1:]
    if count_nonzero((~isfinite(totals) | (totals == 0)) & ~isnan(ordered[:, :1])):
        raise ValueError(f"{name}: the weights of a lane must have a finite, positive sum")
    shares = (sums / totals)[:, None, :]
    ranks = count_nonzero((shares < q[..., None]) | (shares == 0), axis=2)
    return lanes.result(_at(ordered, ranks, lanes.counts(ordered)), ordered, leading)


@mirrors(np.median)
def median(
    a: ArrayLike, axis: Axes = None, out: Out = None, overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:  # fmt: skip
    """The middle element, or the mean of the middle two. Any NaN gives NaN."""
    return stored("median", _median("median", a, axis, keepdims), out)


@mirrors(np.nanmedian)
def nanmedian(
    a: ArrayLike, axis: Axes = None, out: Out = None, overwrite_input: bool = False,
    keepdims: bool = False,
) -> Array:  # fmt: skip
    """The median of the elements that aren't NaN."""
    return stored("nanmedian", _median("nanmedian", a, axis, keepdims), out)


@mirrors(np.quantile)
def quantile(
    a: ArrayLike, q: Any, axis: Axes = None, out: Out = None,
    overwrite_input: bool = False, method: str = "linear", keepdims: bool = False, *,
    weights: ArrayLike = None,
) -> Array:  # fmt: skip
    """The values below which the fractions `q` of the data lie. The axes of `q` come first.

    `method` is any of NumPy's, and "inverted_cdf" takes `weights`. Any NaN gives NaN.
    """
    result = _quantile("quantile", a, q, axis, method, keepdims, weights)
    return stored("quantile", result, out)


@mirrors(np.nanquantile)
def nanquantile(
    a: ArrayLike, q: Any, axis: Axes = None, out: Out = None,
    overwrite_input: bool = False, method: str = "linear", keepdims: bool = False, *,
    weights: ArrayLike = None,
) -> Array:  # fmt: skip
    """`quantile` of the elements that aren't NaN."""
    result = _quantile("nanquantile", a, q, axis, method, keepdims, weights)
    return stored("nanquantile", result, out)


@mirrors(np.percentile)
def percentile(
    a: ArrayLike, q: Any, axis: Axes = None, out: Out = None,
    overwrite_input: bool = False, method: str = "linear", keepdims: bool = False, *,
    weights: ArrayLike = None,
) -> Array:  # fmt: skip
    """`quantile` with `q` from 0 to 100."""
    result = _quantile("percentile", a, q, axis, method, keepdims, weights)
    return stored("percentile", result, out)


@mirrors(np.nanpercentile)
def nanpercentile(
    a: ArrayLike, q: Any, axis: Axes = None, out: Out = None,
    overwrite_input: bool = False, method: str = "linear", keepdims: bool = False, *,
    weights: ArrayLike = None,
) -> Array:  # fmt: skip
    """`nanquantile` with `q` from 0 to 100."""
    result = _quantile("nanpercentile", a, q, axis, method, keepdims, weights)
    return stored("nanpercentile", result, out)
