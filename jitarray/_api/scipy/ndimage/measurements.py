"""Statistics of labelled elements. Positions are tuples on the host, as in SciPy."""

import math
import operator
from typing import Any, TypeAlias

import numpy as np

from .... import _layout
from ...._array import Array
from ...._dtypes import INT64
from ...._routines import bins as binning
from ...._routines.gather import gather
from ...._routines.ranges import iota
from ...._routines.sort import sort
from ...._routines.splines import precision
from ...._scalar import unwrapped
from ... import elementwise, quantiles
from ...arguments import ArrayLike, number_of, view_of
from ...joining import stack
from ...searching import flatnonzero, where
from .arguments import Function, named, public
from .groups import Groups

# One tuple of indices, or a list of them.
Positions: TypeAlias = Any


def _taken(x: Array, places: Array) -> Array:
    """A vector's elements at valid places."""
    return Array(gather(x._view, (places * x._view.strides[0])._view))


def _chosen(groups: Groups) -> Array:
    return groups.values if groups.mask is None else groups.values[groups.mask]


def _totals(groups: Groups, terms: Array | None = None) -> Array:
    """The sum of the terms, or the count, of the one group or in each slot."""
    if groups.is_single:
        if terms is None:
            whole = Array(iota(groups.device, (), offset=groups.values.size))
            count = whole if groups.mask is None else groups.mask.sum()
            return count.astype(precision(groups.device))
        return terms.sum(where=True if groups.mask is None else groups.mask)
    if terms is not None and terms.dtype.kind == "c":
        raise TypeError(f"{groups.name}: with several labels the input must be real, not complex")
    return groups.totals(None if terms is None else terms.astype(precision(groups.device)))


def _answers(groups: Groups, totals: Array) -> Array:
    if groups.is_single:
        return unwrapped(totals)
    return groups.answers(totals.astype(precision(groups.device)))


@public
def sum_labels(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The sum for each label in `index`; without that, of all whose label is above 0."""
    groups = Groups("sum_labels", input, labels, index)
    return _answers(groups, _totals(groups, groups.values))


@public
def sum(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """`sum_labels`, by its older name."""
    return sum_labels(input, labels, index)


@public
def mean(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The mean for each label in `index`."""
    groups = Groups("mean", input, labels, index)
    return _answers(groups, _totals(groups, groups.values) / _totals(groups))


@public
def variance(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The variance for each label in `index`, in two passes."""
    groups = Groups("variance", input, labels, index)
    counts = _totals(groups)
    means = _totals(groups, groups.values) / counts
    centred = groups.values - (means if groups.is_single else groups.of_elements(means))
    return _answers(groups, _totals(groups, centred * centred.conj()) / counts)


@public
def standard_deviation(
    input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None
) -> Array:
    """The square root of `variance`."""
    return elementwise.sqrt(variance(input, labels, index))


@public
def center_of_mass(
    input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None
) -> Positions:
    """The mean position for each label in `index`, with the input as weights."""
    groups = Groups("center_of_mass", input, labels, index)
    dtype, mass, centres = precision(groups.device), _totals(groups, groups.values), []
    for axis, size in enumerate(groups.shape):
        shape = _layout.with_item((1,) * len(groups.shape), axis, size)
        places = Array(iota(groups.device, shape)).astype(dtype)
        moments = groups.values.reshape(groups.shape) * places
        centres.append(_answers(groups, _totals(groups, moments.reshape(-1)) / mass))
    found = np.asarray(stack(centres))
    return tuple(found) if groups.is_single else [*map(tuple, found.T)]


def _extreme(groups: Groups, op: str, with_place: bool = False) -> tuple[Array, Any]:
    """The "min" or the "max", and its place in C order. A missing label has 0 for both."""
    if groups.is_single:
        chosen = _chosen(groups)
        place = getattr(chosen, f"arg{op}")() if with_place else None
        if with_place and groups.mask is not None:
            place = flatnonzero(groups.mask)[place]
        return getattr(chosen, op)(), place
    x, (places, starts, segments) = groups.values, groups.segments
    if not x.size:
        zeros = groups.asked * 0
        return zeros.astype(x.dtype), zeros
    # With several labels, SciPy takes NaN for the largest of values.
    skips_nan = op == "min" and x.dtype.kind == "f"
    terms = where(x != x, math.inf, x) if skips_nan else x
    best = Array(segments.reduce(op, terms._view, places._view))
    is_present, place = starts[1:] > starts[:-1], None
    if with_place or skips_nan:
        own = (
            _taken(best, groups.slots.astype(INT64).clip(None, groups.count - 1))
            if best.size
            else x
        )
        numbers = Array(iota(groups.device, x.shape))
        if op == "min":
            ranks = where(x == own, numbers, numbers + x.size)
        else:
            ranks = where((x == own) | (x != x), numbers, 0)
        place = where(is_present, Array(segments.reduce(op, ranks._view, places._view)) % x.size, 0)
        best, place = _taken(x, place), groups.answers(place)
    return groups.answers(where(is_present, best, x.dtype.type(0))), place


def _positions(groups: Groups, places: Array) -> Positions:
    found = np.unravel_index(np.asarray(places), groups.shape)
    return found if groups.is_single else [*zip(*map(np.ravel, found))]


@public
def minimum(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The least value for each label in `index`."""
    return _extreme(Groups("minimum", input, labels, index), "min")[0]


@public
def maximum(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The greatest value for each label in `index`."""
    return _extreme(Groups("maximum", input, labels, index), "max")[0]


def _position(op: str, doc: str) -> Function:
    name = f"{op}imum_position"

    def function(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Positions:
        groups = Groups(name, input, labels, index)
        return _positions(groups, _extreme(groups, op, True)[1])

    return named(function, name, doc)


minimum_position = _position("min", "Where the least value is; of equal ones, the first.")
maximum_position = _position(
    "max", "Where the greatest value is; of equal ones the first, or the last for several labels."
)


@public
def extrema(
    input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None
) -> tuple[Array, Array, Positions, Positions]:
    """`minimum`, `maximum`, `minimum_position` and `maximum_position`."""
    groups = Groups("extrema", input, labels, index)
    (low, low_place), (high, high_place) = (_extreme(groups, op, True) for op in ("min", "max"))
    return low, high, _positions(groups, low_place), _positions(groups, high_place)


@public
def median(input: ArrayLike, labels: ArrayLike = None, index: ArrayLike = None) -> Array:
    """The median for each label in `index`. A missing label has NaN."""
    groups = Groups("median", input, labels, index)
    if groups.is_single:
        return quantiles.median(_chosen(groups))
    x = groups.values
    dtype = x.dtype if x.dtype.kind in "fc" else precision(groups.device)
    if not x.size:
        return groups.asked.astype(dtype) * math.nan
    rising, by_value = map(Array, sort(x._view, 0, with_places=True))
    places, starts = groups.ordered(_taken(groups.slots, by_value)._view)
    first, counts = groups.answers(starts), groups.answers(starts[1:] - starts[:-1])
    low, high = (
        _taken(rising, _taken(places, (first + half // 2).clip(0, x.size - 1))).astype(dtype)
        for half in (counts - 1, counts)
    )
    return where(counts > 0, (low + high) / 2, math.nan)


@public
def histogram(
    input: ArrayLike, min: float, max: float, bins: int, labels: ArrayLike = None,
    index: ArrayLike = None,
) -> Any:  # fmt: skip
    """Counts in equal bins. For several labels, an ndarray of our arrays, with None if missing."""
    name = "histogram"
    if labels is None and index is not None:
        raise ValueError(f"{name}: an index needs labels, got index={index}")
    bins = operator.index(bins)
    edges = np.linspace(number_of(name, min), number_of(name, max), bins + 1)
    if bins < 1 or edges[0] > edges[-1]:
        raise ValueError(f"{name}: can't make {bins} bins from {min} up to {max}")
    groups = Groups(name, input, labels, index)
    found, inside = map(Array, binning.bins_of(name, groups.values._view, edges))
    if groups.is_single:
        if index is not None and groups.mask is not None and not groups.mask.any():
            return None
        inside = inside if groups.mask is None else inside & groups.mask
        return Array(binning.totals(name, found._view, inside._view, bins, None))
    # Rows only for the labels that are asked for, however far apart they are.
    slots, rows = np.unique(np.asarray(groups.asked), return_inverse=True)
    row_of = np.full(groups.count + 1, slots.size)
    row_of[slots] = np.arange(slots.size)
    own_rows = groups.of_elements(Array(view_of(name, row_of, groups.device)))
    cells = own_rows * (bins + 1) + where(inside, found, bins)
    count = slots.size * (bins + 1)
    table = Array(binning.totals(name, cells._view, (cells < count)._view, count, None))
    table = table.reshape(slots.size, bins + 1)
    is_present, result = np.asarray(table.any(1)), np.empty(rows.size, object)
    for k, row in enumerate(rows.ravel().tolist()):
        result[k] = table[row, :bins] if is_present[row] else None
    return result.reshape(groups.asked.shape)
