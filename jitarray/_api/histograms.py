"""Histograms. Equal bins are computed, and others are found by bisection."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import INT32, INT64
from .._errors import Unsupported
from .._routines import bins as binning
from .._routines.elementwise import apply, cast, common_dtype
from .._routines.host import HostArray
from .._routines.shape import flatten, reshape
from .arguments import ArrayLike, arrays_of, device_among, view_of
from .bin_edges import edges_for, grid_edges
from .creation import asarray, zeros
from .fallback import leaves
from .registry import mirrors
from .searching import searchsorted

__all__ = ["digitize", "histogram", "histogram2d", "histogram_bin_edges", "histogramdd"]


def _arrays(name: str, values: Sequence[Any], *others: Any) -> list[Array]:
    """The values on the device that they share with the arrays among `others`."""
    device = device_among(name, [*values, *(x for x in leaves(others) if isinstance(x, Array))])
    return [Array(view_of(name, value, device)) for value in values]


def _real(name: str, x: Array) -> Array:
    if x.dtype.kind == "c":
        raise Unsupported(f"{name}: needs real numbers, not {x.dtype}")
    return x.astype(np.uint8) if x.dtype.kind == "b" else x


def _vectors(name: str, a: Any, bins: Any, weights: Any) -> tuple[Array, Array | None]:
    x, *given = _arrays(name, [a] if weights is None else [a, weights], bins)
    if given and given[0].shape != x.shape:
        raise ValueError(f"{name}: weights of shape {given[0].shape} don't fit {x.shape}")
    x, *given = (Array(flatten(each._view)) for each in (_real(name, x), *given))
    return x, given[0] if given else None


def _on_device(table: HostArray, like: Array, bins: Any = None) -> Array:
    """A table beside `like`, unless `bins` holds it there already."""
    if isinstance(bins, Array) and bins.ndim:
        return bins
    dtype = _dtypes.nearest(table.dtype.newbyteorder("="), like.device.has_float64)
    return asarray(table, dtype, device=like.device)


def _widths(edges: HostArray, like: Array) -> Array:
    return _on_device(np.diff(edges).astype(float), like)


def _totals(
    name: str, columns: list[Array], edges: list[HostArray], weights: Array | None
) -> Array:
    """The count or the weight in each cell of a grid with an axis for each column."""
    shape = _layout.checked_shape(name, [max(0, len(each) - 1) for each in edges])
    count = math.prod(shape)
    if not count:
        return zeros(shape, INT64 if weights is None else weights.dtype, device=columns[0].device)
    (cells, inside), *others = (binning.bins_of(name, x._view, e) for x, e in zip(columns, edges))
    cells = cast(cells, INT32 if count < 2**31 else INT64)
    for size, (bins, within) in zip(shape[1:], others):
        cells = apply("add", apply("multiply", cells, size), bins)
        inside = apply("logical_and", inside, within)
    found = binning.totals(name, cells, inside, count, None if weights is None else weights._view)
    return Array(reshape(found, shape))


@mirrors(np.histogram_bin_edges)
def histogram_bin_edges(
    a: ArrayLike, bins: ArrayLike = 10, range: Any = None, weights: ArrayLike = None
) -> Array:
    """The edges that `histogram` would use."""
    name = "histogram_bin_edges"
    x, weights = _vectors(name, a, bins, weights)
    return _on_device(edges_for(name, x, bins, range, weights is not None), x, bins)


@mirrors(np.histogram)
def histogram(
    a: ArrayLike, bins: ArrayLike = 10, range: Any = None, density: bool | None = None,
    weights: ArrayLike = None,
) -> tuple[Array, Array]:  # fmt: skip
    """The number or the total weight of the elements in each bin, and the bins' edges.

    `bins` is a number of equal bins over `range`, the name of one of NumPy's rules for that number,
    or the edges. Only the last bin includes its upper edge. With `density`, the integral is 1.
    """
    x, weights = _vectors("histogram", a, bins, weights)
    edges = edges_for("histogram", x, bins, range, weights is not None)
    totals = _totals("histogram", [x], [edges], weights)
    if density:
        totals = totals / _widths(edges, x) / totals.sum()
    return totals, _on_device(edges, x, bins)


def _grid(
    name: str, columns: list[Array], bins: Any, ranges: Any, density: Any, weights: Any
) -> tuple[Array, list[Array]]:
    if not columns:
        raise ValueError(f"{name}: the points have no coordinates")
    first, count = columns[0], len(columns)
    if any(x.ndim != 1 or x.shape != first.shape for x in columns):
        shapes = [x.shape for x in columns]
        raise ValueError(f"{name}: the coordinates must be vectors of one length, not {shapes}")
    bins = bins if _length(bins) is not None else [bins] * count
    ranges = [None] * count if ranges is None else ranges
    if len(bins) != count or len(ranges) != count:
        given = f"{len(bins)} bins and {len(ranges)} ranges"
        raise ValueError(f"{name}: got {given} for points with {count} coordinates")
    dtype = common_dtype(first.device, [x._view for x in columns])
    columns = [_real(name, x.astype(dtype, copy=False)) for x in columns]
    real = _dtypes.default_for(0.0, first.device.has_float64)
    if weights is not None:
        weights = arrays_of(name, first, weights)[1]
        if weights.dtype.kind == "c":
            raise TypeError(f"{name}: weights must be real, not {weights.dtype}")
        if weights.shape != first.shape:
            raise ValueError(f"{name}: weights of shape {weights.shape} don't fit {first.shape}")
        weights = weights.astype(real, copy=False)
    edges = [grid_edges(name, *each) for each in zip(columns, bins, ranges)]
    totals = _totals(name, columns, edges, weights).astype(real, copy=False)
    if density:
        total = totals.sum()
        for axis, each in enumerate(edges):
            totals = totals / _widths(each, first).reshape(-1, *[1] * (count - 1 - axis))
        totals = totals / total
    return totals, [_on_device(table, first, each) for table, each in zip(edges, bins)]


def _length(value: Any) -> int | None:
    return len(value) if hasattr(value, "__len__") and getattr(value, "ndim", 1) != 0 else None


@mirrors(np.histogramdd)
def histogramdd(
    sample: ArrayLike, bins: ArrayLike = 10, range: Any = None, density: bool | None = None,
    weights: ArrayLike = None,
) -> tuple[Array, list[Array]]:  # fmt: skip
    """The histogram of points on a grid, as floats, and the edges along each axis.

    `sample` is a matrix with a row for each point, or a list with a vector for each coordinate.
    `range` has an entry for each coordinate, and `bins` has too unless it is one number.
    """
    name = "histogramdd"
    if isinstance(sample, list | tuple) and sample and np.ndim(sample[0]):
        columns = _arrays(name, sample, bins, weights)
    else:
        (points,) = _arrays(name, [sample], bins, weights)
        columns = list(points.T) if points.ndim > 1 else [points.reshape(-1)]
    return _grid(name, columns, bins, range, density, weights)


@mirrors(np.histogram2d)
def histogram2d(
    x: ArrayLike, y: ArrayLike, bins: ArrayLike = 10, range: Any = None,
    density: bool | None = None, weights: ArrayLike = None,
) -> tuple[Array, Array, Array]:  # fmt: skip
    """`histogramdd` for two coordinates. One vector of more than two edges serves both."""
    columns = _arrays("histogram2d", [x, y], bins, weights)
    bins = bins if _length(bins) in (None, 1, 2) else [bins, bins]
    totals, (across, along) = _grid("histogram2d", columns, bins, range, density, weights)
    return totals, across, along


@mirrors(np.digitize)
def digitize(x: ArrayLike, bins: ArrayLike, right: bool = False) -> Array:
    """For each element, how many of the rising or falling edges `bins` come before it.

    An element on an edge goes with the greater values; with `right`, with the lesser.
    """
    values, edges = arrays_of("digitize", x, bins)
    if "c" in (values.dtype.kind, edges.dtype.kind):
        raise TypeError(f"digitize: needs real numbers, got {values.dtype} and {edges.dtype}")
    if edges.ndim != 1:
        raise ValueError(f"digitize: bins must be a vector, not of shape {edges.shape}")
    earlier, later = edges[:-1], edges[1:]
    falls = bool((later < earlier).any())
    if falls and (later > earlier).any():
        raise ValueError(f"digitize: bins must only rise or only fall, got {edges}")
    places = searchsorted(edges[::-1] if falls else edges, values, "left" if right else "right")
    return edges.size - places if falls else places
