"""NumPy's functions that reduce, order and round."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ... import _layout
from ..._api import elementwise, searching, sets, sorting, statistical, utility
from ..._api.data_types import astype, result_type
from ..._api.elementwise import imag, isnan, minimum, real
from ..._api.extras import closeness, nan_reductions, quantiles, reductions, scatter
from ..._api.extras.arguments import arrays_of
from ..._array import Array
from ..._routines.elementwise import floating, from_parts
from ..._routines.host import PYTHON_SCALARS

# The greatest power of ten that a float64 holds exactly.
_EXACT_DECIMALS = 22
_SORT_KINDS = (None, "quicksort", "mergesort", "heapsort", "stable")


def _ptp(a: Array, **options: Any) -> Array:
    return reductions.extreme("max", a, **options) - reductions.extreme("min", a, **options)


def _average(a: Any, axis: Any = None, weights: Any = None, keepdims: bool = False) -> Array:
    if weights is None:
        return reductions.mean("average", a, axis, None, keepdims)
    x, w = arrays_of("average", a, weights)
    if w.shape != x.shape:
        if not isinstance(axis, int) or w.shape != x.shape[axis:][:1]:
            return NotImplemented
        w = w.reshape(-1, *[1] * (x.ndim - 1 - axis % x.ndim))[(None,) * (axis % x.ndim)]
    w = astype(w, result_type(Array(floating(x._view)), w))
    total = statistical.sum(w, axis=axis, keepdims=keepdims)
    if utility.any(total == 0):
        raise ZeroDivisionError("average: the weights sum to zero")
    return statistical.sum(x * w, axis=axis, keepdims=keepdims) / total


def _sorted(function: Callable[..., Array], a: Array, kind: Any = None, **options: Any) -> Array:
    """Every kind of sort is a stable one."""
    return function(a, **options) if kind in _SORT_KINDS and a.ndim else NotImplemented


def _partitioned(
    function: Callable[..., Array], a: Array, kth: Any, axis: int | None = -1
) -> Array:
    """A sorted array is partitioned at every place."""
    places = np.asarray(kth)
    if not a.ndim or places.dtype.kind not in "iu" or places.ndim > 1:
        return NotImplemented
    if axis is None:
        a, axis = a.ravel(), 0
    size = a.shape[_layout.checked_axis("partition", axis, a.ndim)]
    if a.size and ((places < -size) | (places >= size)).any():
        raise ValueError(f"partition: kth {kth} is out of bounds for size {size}")
    return function(a, axis=axis)


def _searchsorted(a: Any, v: Any, **options: Any) -> Array:
    return searching.searchsorted(*arrays_of("searchsorted", a, v), **options)


def _unique(
    ar: Array, return_index: bool = False, return_inverse: bool = False,
    return_counts: bool = False, equal_nan: bool = True,
) -> Any:  # fmt: skip
    wanted = return_index, return_inverse, return_counts
    values, *others = sets.unique_all(ar) if any(wanted) else (sets.unique_values(ar),)
    # The standard's functions count each NaN as a value of its own, and put them last.
    nans = int(searching.count_nonzero(isnan(values))) if equal_nan and ar.dtype.kind in "fc" else 0
    if nans > 1:
        size = values.size - nans + 1
        values = values[:size]
        if others:
            others = [others[0][:size], minimum(others[1], size - 1), others[2][:size]]
            others[2][-1] = nans
    return (values, *(x for x, keep in zip(others, wanted) if keep)) if others else values


def _clip(
    a: Any, a_min: Any = None, a_max: Any = None, *, min: Any = None, max: Any = None
) -> Array:
    """Unlike the standard's, this promotes `a` with its bounds."""
    if (min is not None or max is not None) and (a_min is not None or a_max is not None):
        return NotImplemented
    bounds = (min if a_min is None else a_min, max if a_max is None else a_max)
    given = [bound for bound in bounds if bound is not None]
    x, *arrays = arrays_of("clip", a, *given)
    kinds = [bound if type(bound) in PYTHON_SCALARS else each for bound, each in zip(given, arrays)]
    return elementwise.clip(astype(x, result_type(x, *kinds), copy=False), *bounds)


def _round(a: Array, decimals: int = 0) -> Array:
    kind = a.dtype.kind
    if kind == "b" or abs(decimals) > _EXACT_DECIMALS:
        return NotImplemented
    if not decimals or (kind in "iu" and decimals > 0):
        return elementwise.round(a)
    if kind == "c":
        parts = (_round(part(a), decimals)._view for part in (real, imag))
        return Array(from_parts(next(parts), next(parts), a.dtype))
    scale = 10.0 ** abs(decimals)
    if decimals > 0:
        return elementwise.round(a * scale) / scale
    return astype(elementwise.round(a / scale) * scale, a.dtype)


def _array_equal(a1: Any, a2: Any, equal_nan: bool = False) -> bool:
    a, b = arrays_of("array_equal", a1, a2)
    if a.shape != b.shape:
        return False
    return bool(utility.all((a == b) | (isnan(a) & isnan(b)) if equal_nan else a == b))


def _is_infinity(value: float, x: Array) -> Array:
    return NotImplemented if x.dtype.kind == "c" else x == value


def _angle(z: Array, deg: bool = False) -> Array:
    radians = elementwise.atan2(imag(z), real(z))
    return radians * (180 / math.pi) if deg else radians


def _isin(element: Any, test_elements: Any, invert: bool = False, kind: Any = None) -> Array:
    return sets.isin(*arrays_of("isin", element, test_elements), invert=invert)


_SAME = {
    closeness: "allclose isclose",
    nan_reductions: """nanargmax nanargmin nancumprod nancumsum nanmax nanmean nanmin nanprod
        nanstd nansum nanvar""",
    quantiles: "median nanmedian nanpercentile nanquantile percentile quantile",
    reductions: "cumprod cumsum",
    scatter: "bincount",
    searching: "argmax argmin count_nonzero",
    sets: "unique_all unique_counts unique_inverse unique_values",
    statistical: "cumulative_prod cumulative_sum",
    utility: "diff",
}
_NAMED: dict[Callable[..., Array], str] = {
    reductions.fold: "sum prod",
    reductions.extreme: "max min amax amin",
    reductions.truth: "any all",
    reductions.mean: "mean",
    reductions.spread: "var std",
}

TABLE: dict[Any, Callable[..., Any]] = {
    **{
        getattr(np, k): getattr(module, k) for module, names in _SAME.items() for k in names.split()
    },
    **{getattr(np, k): partial(ours, k) for ours, names in _NAMED.items() for k in names.split()},
    np.ptp: _ptp,
    np.average: _average,
    np.sort: partial(_sorted, sorting.sort),
    np.argsort: partial(_sorted, sorting.argsort),
    np.partition: partial(_partitioned, sorting.sort),
    np.argpartition: partial(_partitioned, sorting.argsort),
    np.searchsorted: _searchsorted,
    np.unique: _unique,
    np.isin: _isin,
    np.clip: _clip,
    np.round: _round,
    np.around: _round,
    np.array_equal: _array_equal,
    np.isposinf: partial(_is_infinity, math.inf),
    np.isneginf: partial(_is_infinity, -math.inf),
    np.iscomplex: lambda x: imag(x) != 0,
    np.angle: _angle,
}
