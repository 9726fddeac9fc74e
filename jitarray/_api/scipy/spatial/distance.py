"""Distances between all pairs of points."""

import inspect
import math
from typing import Any

from .... import _dtypes
from ...._array import Array
from ...._errors import Unsupported
from ...._routines.gather import gather
from ...._routines.ranges import iota
from ... import elementwise as ew
from ...arguments import ArrayLike, Out, array_of, arrays_of, check_target, stored
from ...creation import zeros_like
from ...searching import where
from ..host import replaces
from .metrics import METRICS, Pairs

_SHORT_NAMES = {
    "chebyshev": "chebychev cheby cheb ch", "cityblock": "cblock cb c", "correlation": "co",
    "cosine": "cos", "euclidean": "euclid eu e", "hamming": "matching hamm ha h",
    "jaccard": "jacc ja j", "jensenshannon": "js", "mahalanobis": "mahal mah",
    "minkowski": "pnorm mi m", "seuclidean": "se s", "sqeuclidean": "sqeuclid sqe",
}  # fmt: skip
_FULL_NAMES = {short: name for name, each in _SHORT_NAMES.items() for short in each.split()}


def _points(name: str, x: Array) -> Array:
    if x.ndim != 2:
        raise ValueError(f"{name}: needs a matrix with a row for each point, got shape {x.shape}")
    if x.dtype.kind == "c":
        raise ValueError(f"{name}: needs real points, got {x.dtype}")
    return Array(x.astype(_dtypes.default_for(0.0, x.device.has_float64), copy=False)._view)


def _distances(pairs: Pairs, metric: Any, out: Out, options: dict[str, Any]) -> Array:
    name = pairs.name
    if callable(metric) or (isinstance(metric, str) and metric.startswith("test_")):
        raise Unsupported(f"{name}: the metric {metric!r} is a Python function")
    if not isinstance(metric, str):
        raise TypeError(f"{name}: metric must be a name or a function, got {metric!r}")
    if not (function := METRICS.get(_FULL_NAMES.get(metric.lower(), metric.lower()))):
        raise ValueError(f"{name}: metric must be one of {', '.join(METRICS)}, not {metric!r}")
    if (w := options.pop("w", None)) is not None:
        options["w"] = pairs.per_feature("w", w)
        if (options["w"] < 0).any():
            raise ValueError(f"{name}: w has a negative weight, {options['w'].min()}")
    if options and (extra := options.keys() - [*inspect.signature(function).parameters][1:]):
        raise TypeError(f"{name}: the metric {metric!r} takes no {', '.join(sorted(extra))}")
    result = function(pairs, **options)
    if out is not None:
        check_target(name, out)
        if out.dtype != result.dtype or not out.flags.c_contiguous:
            raise ValueError(f"{name}: out must be {result.dtype} in C order, got {out.dtype}")
    return stored(name, result, out)


@replaces("scipy.spatial.distance")
def cdist(
    XA: ArrayLike, XB: ArrayLike, metric: Any = "euclidean", *, out: Out = None, **kwargs: Any
) -> Array:
    """The distance from each row of `XA` to each row of `XB`. A callable metric falls back."""
    a, b = (_points("cdist", x) for x in arrays_of("cdist", XA, XB))
    if a.shape[1] != b.shape[1]:
        raise ValueError(f"cdist: shapes {a.shape} and {b.shape} differ in their columns")
    return _distances(Pairs("cdist", a, b), metric, out, kwargs)


@replaces("scipy.spatial.distance")
def pdist(X: ArrayLike, metric: Any = "euclidean", *, out: Out = None, **kwargs: Any) -> Array:
    """The part of `cdist(X, X)` above the diagonal, row by row."""
    x = _points("pdist", array_of("pdist", X))
    return _distances(Pairs("pdist", x, x), metric, out, kwargs)


def _to_matrix(x: Array) -> Array:
    n = math.isqrt(2 * x.size) + 1
    if n * (n - 1) != 2 * x.size:
        raise ValueError(f"squareform: no number of points has {x.size} pairs")
    if not x.size:
        return zeros_like(x, shape=(1, 1))
    down, across = (Array(iota(x.device, (n, n), steps)) for steps in ((1, 0), (0, 1)))
    i, j = ew.minimum(down, across), ew.maximum(down, across)
    places = ew.maximum(i * n - ((i + 1) * (i + 2) >> 1) + j, 0)
    values = Array(gather(x._view, (places * x._view.strides[0])._view))
    return where(down == across, x.dtype.type(0), values)


def _to_vector(x: Array, checks: bool) -> Array:
    if x.shape[0] != x.shape[1]:
        raise ValueError(f"squareform: needs a square matrix, got shape {x.shape}")
    if checks and ((x != x.T).any() | x.diagonal().any()):
        raise ValueError("squareform: the matrix must be symmetric, with zeros on its diagonal")
    return x[Array(iota(x.device, x.shape, (-1, 1))) > 0]


@replaces("scipy.spatial.distance")
def squareform(X: ArrayLike, force: str = "no", checks: bool = True) -> Array:
    """A symmetric matrix from the vector that `pdist` gives, or the other way round."""
    x = array_of("squareform", X)
    x = x if x.ndim else x.reshape(1)
    if x.ndim not in {"tomatrix": (1,), "tovector": (2,)}.get(force.lower(), (1, 2)):
        raise ValueError(f"squareform: can't convert shape {x.shape} with {force=}")
    return _to_matrix(x) if x.ndim == 1 else _to_vector(x, checks)
