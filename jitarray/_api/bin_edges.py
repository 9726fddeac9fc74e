"""The edges of a histogram's bins: a table on the host, made from a few statistics of the data."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import FLOAT64, INT64
from .._errors import Unsupported, warn
from .._routines import bins as binning
from .._routines import host, sort
from .._routines.elementwise import widened
from .._routines.host import HostArray
from .._routines.sets import bounds
from .creation import asarray
from .joining import concat
from .quantiles import percentile

_Ends = tuple[Any, Any]


def _distance(low: Any, high: Any) -> Any:
    """high - low, with no overflow for integers."""
    whole = all(isinstance(end, int | np.integer) for end in (low, high))
    return int(high) - int(low) if whole else high - low


def _outer_edges(name: str, x: Array, given: Any) -> _Ends:
    """The range that was given, or else that of the data. It is never a single point."""
    if given is None:
        low, high = bounds(x._view) if x.size else (0, 1)
    else:
        ends = np.asarray(given) if isinstance(given, Array) else given
        low, high = (np.asarray(end)[()] if isinstance(end, Array) else end for end in ends)
    if not (np.isfinite(low) and np.isfinite(high)):
        raise ValueError(f"{name}: the range [{low}, {high}] is not finite")
    if low > high:
        raise ValueError(f"{name}: the range [{low}, {high}] runs backwards")
    return (low - 0.5, high + 0.5) if low == high else (low, high)


def _bin_count(name: str, bins: Any) -> int:
    """A number of bins, checked."""
    try:
        count = operator.index(bins)
    except TypeError:
        raise TypeError(f"{name}: a number of bins must be an integer, not {bins!r}") from None
    if count < 1:
        raise ValueError(f"{name}: the number of bins must be positive, not {count}")
    return _layout.checked_shape(name, count)[0]


def _given_edges(name: str, bins: Any) -> HostArray:
    """Edges from the caller, checked."""
    edges = host.host_array(name, bins)
    if _dtypes.canonical(name, edges.dtype).kind == "c":
        raise Unsupported(f"{name}: needs real edges, not {edges.dtype}")
    if edges.ndim != 1:
        raise ValueError(f"{name}: the edges must be a vector, not of shape {edges.shape}")
    if (edges[1:] < edges[:-1]).any():
        raise ValueError(f"{name}: the edges must not decrease, got {edges}")
    return edges


def _equal_edges(name: str, x: Array, ends: _Ends, count: int) -> HostArray:
    dtype = _dtypes.canonical(name, np.result_type(*ends, x.dtype))
    edges = np.linspace(*ends, count + 1, dtype=dtype if dtype.kind == "f" else FLOAT64)
    if not (edges[1:] > edges[:-1]).all():
        raise ValueError(
            f"{name}: {edges.dtype} can't tell {count} bins from {ends[0]} to {ends[1]} apart"
        )
    return edges


class _Sample:
    """The data within a range, and each rule's width for its bins. A width of 0 means one bin."""

    def __init__(self, name: str, x: Array, ends: _Ends, own: _Ends) -> None:
        self.name, self.x, self.size, self.ends, self.span = name, x, x.size, ends, _distance(*own)

    def sqrt(self) -> Any:
        return self.span / np.sqrt(self.size)

    def sturges(self) -> Any:
        return self.span / (np.log2(self.size) + 1)

    def rice(self) -> Any:
        return self.span / (2 * self.size ** (1 / 3))

    def scott(self) -> Any:
        return (24 * math.sqrt(math.pi) / self.size) ** (1 / 3) * np.asarray(self.x.std())[()]

    def fd(self) -> Any:
        lower, upper = np.asarray(percentile(self.x, [25, 75])).astype(FLOAT64)
        return 2 * (upper - lower) * self.size ** (-1 / 3)

    def auto(self) -> Any:
        return min(self.sturges(), max(self.fd(), self.sqrt() / 2))

    def doane(self) -> Any:
        n, x = self.size, Array(widened(self.x._view))
        if n < 3 or not self.span:
            return 0
        skew = float((((x - x.mean()) / x.std()) ** 3).mean())
        error = math.sqrt(6 * (n - 2) / ((n + 1) * (n + 3)))
        width = self.span / (1 + np.log2(n) + np.log2(1 + abs(skew) / error))
        return width if math.isfinite(skew) else 0

    def stone(self) -> Any:
        """The width with the least cross-validated error. One sort serves all the candidates."""
        if not self.span:
            return 0
        n, device = self.size, self.x.device
        counts = np.arange(1, max(100, math.isqrt(n)) + 1)
        starts = [_equal_edges(self.name, self.x, self.ends, k)[:-1] for k in counts.tolist()]
        x, edges, _ = binning.comparable(self.x._view, np.concatenate(starts))
        table = host.from_host(self.name, edges, None, device)
        before = Array(sort.search(sort.sort(x, 0)[0], table))
        # A candidate's last bin ends with the data, though the next one starts from 0 again.
        lasts = asarray(counts.cumsum() - 1, INT64, device=device)
        after = concat([before[1:], before[:1]])
        after[lasts] = n
        squares = np.diff(np.asarray(((after - before) ** 2).cumsum()[lasts]), prepend=0)
        best = int(counts[np.argmin((2 - (n + 1) * (squares / n**2)) * counts)])
        if best == counts[-1]:
            message = (
                f"{self.name}: the best number of bins may be above the {best} that were tried"
            )
            warn(message, RuntimeWarning)
        return self.span / best


_RULES: dict[str, Callable[[_Sample], Any]] = {
    rule: getattr(_Sample, rule) for rule in "auto doane fd rice scott sqrt stone sturges".split()
}


def _estimated(name: str, x: Array, rule: str, given: Any) -> tuple[_Ends, int]:
    ends = _outer_edges(name, x, given)
    if given is not None:
        x = x[(x >= ends[0]) & (x <= ends[1])]
    width = _RULES[rule](_Sample(name, x, ends, bounds(x._view))) if x.size else 0
    if not width:
        return ends, 1
    width = max(width, 1) if x.dtype.kind in "iu" else width
    return ends, _bin_count(name, math.ceil(_distance(*ends) / width))


def edges_for(name: str, x: Array, bins: Any, given: Any, weighted: bool) -> HostArray:
    """The edges for a vector, from a rule's name, a number of bins, or the edges themselves."""
    if isinstance(bins, str):
        if bins not in _RULES:
            raise ValueError(f"{name}: the rule {bins!r} is not one of {', '.join(_RULES)}")
        if weighted:
            raise TypeError(f"{name}: the rule {bins!r} takes no weights")
        return _equal_edges(name, x, *_estimated(name, x, bins, given))
    if np.ndim(bins):
        return _given_edges(name, bins)
    count = _bin_count(name, bins)
    return _equal_edges(name, x, _outer_edges(name, x, given), count)


def grid_edges(name: str, x: Array, bins: Any, given: Any) -> HostArray:
    """The edges along one axis of a grid. Their dtype follows the range alone, as in NumPy."""
    if np.ndim(bins):
        return _given_edges(name, bins)
    if bins < 1:
        raise ValueError(f"{name}: the number of bins must be positive, not {bins}")
    return np.linspace(*_outer_edges(name, x, given), _bin_count(name, bins) + 1)
