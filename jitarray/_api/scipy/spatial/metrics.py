"""Each metric, in terms of sums over the features of two points."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...._array import Array
from ...._routines.distance import pair_sums
from ... import elementwise as ew
from ...arguments import ArrayLike, view_of
from ...covariance import cov
from ...joining import concat, stack
from ...linalg.norms import vector_norm
from ...linalg.solvers import inv
from ...manipulation import atleast_2d
from ...searching import where

_Change = Callable[[Array], Array]


@dataclass
class Pairs:
    """Two sets of points. If they are the same object, each pair counts once."""

    name: str
    a: Array
    b: Array

    def sums(
        self, term: str, w: Array | None = None, change: _Change | None = None,
        other: _Change | None = None, **options: Any,
    ) -> Array:  # fmt: skip
        """The weighted sums of a term, after a `change` to the points, or an `other` one to `b`."""
        a, condensed = change(self.a) if change else self.a, self.a is self.b
        b = other(self.b) if other else a if condensed else change(self.b) if change else self.b
        weights = None if w is None else w._view
        return Array(pair_sums(term, a._view, b._view, condensed, weights, **options))

    def array(self, value: ArrayLike) -> Array:
        """A metric's parameter, beside the points."""
        return Array(view_of(self.name, value, self.a.device)).astype(self.a.dtype, copy=False)

    def per_feature(self, role: str, value: ArrayLike) -> Array:
        """A parameter that has a number for each feature."""
        if (values := self.array(value)).shape != self.a.shape[1:]:
            shapes = f"{values.shape}, for points of shape {self.a.shape}"
            raise ValueError(f"{self.name}: {role} has shape {shapes}")
        return values

    def pooled(self) -> Array:
        """All of the points."""
        return self.a if self.a is self.b else concat([self.a, self.b])

    def total(self, w: Array | None) -> Any:
        """The weight of all features."""
        return self.a.shape[1] if w is None else w.sum()


def _minkowski(pairs: Pairs, w: Array | None = None, p: float = 2.0) -> Array:
    if not (p := float(p)) > 0:
        raise ValueError(f"{pairs.name}: p must be positive, got {p}")
    if p in (1, 2, math.inf):
        return METRICS[{1.0: "cityblock", 2.0: "euclidean"}.get(p, "chebyshev")](pairs, w)
    return pairs.sums("power", w, power=p) ** (1 / p)


def _chebyshev(pairs: Pairs, w: Array | None = None) -> Array:
    return pairs.sums("largest", None, None if w is None else lambda x: where(w > 0, x, 0))


def _seuclidean(pairs: Pairs, V: ArrayLike = None) -> Array:
    variances = pairs.pooled().var(axis=0, ddof=1) if V is None else pairs.per_feature("V", V)
    return pairs.sums("square", 1 / variances, root=True)


def _mahalanobis(pairs: Pairs, VI: ArrayLike = None) -> Array:
    points = pairs.pooled()
    count, features = points.shape
    if VI is None and count <= features:
        raise ValueError(
            f"{pairs.name}: {count} points in {features} dimensions don't determine VI"
        )
    inverse = atleast_2d(inv(atleast_2d(cov(points.T))) if VI is None else pairs.array(VI))
    if inverse.shape != (features, features):
        raise ValueError(f"{pairs.name}: VI has shape {inverse.shape}, for {features} features")
    # Far from the origin, the products would round away their differences.
    centre = where(ew.isfinite(points), points, 0).sum(axis=0) / max(1, count)

    def beside_product(x: Array) -> Array:
        return stack([x, (x - centre) @ inverse], axis=-1).reshape(len(x), 2 * features)

    return pairs.sums("paired", None, beside_product, root=True)


def _angle(centred: bool, pairs: Pairs, w: Array | None = None) -> Array:
    """1 - cos is half the squared distance between unit vectors, which doesn't cancel."""

    def unit(x: Array) -> Array:
        if centred:
            x = x - (x if w is None else x * w).sum(axis=1, keepdims=True) / pairs.total(w)
        x = x if w is None else x * ew.sqrt(w)
        return x / vector_norm(x, axis=1, keepdims=True)

    return ew.minimum(pairs.sums("square", None, unit) / 2, 2)


def _jensenshannon(pairs: Pairs) -> Array:
    def shares(x: Array) -> Array:
        total = x.sum(axis=1, keepdims=True)
        return where((x < 0) | (total == 0), -1, x / total)

    # A row that is no distribution has a negative share, and is infinitely far from any.
    return ew.sqrt(ew.maximum(pairs.sums("entropy", None, shares), 0) / 2)


def _truths(x: Array) -> Array:
    return (x != 0).astype(x.dtype)


def _falsehoods(x: Array) -> Array:
    return (x == 0).astype(x.dtype)


def _shared(pairs: Pairs, w: Array | None) -> Array:
    return pairs.sums("product", w, _truths)


def _differing(pairs: Pairs, w: Array | None) -> Array:
    return pairs.sums("square", w, _truths)


def _jaccard(pairs: Pairs, w: Array | None = None) -> Array:
    differing = _differing(pairs, w)
    return where(differing == 0, 0, differing / (differing + _shared(pairs, w)))


def _dice(pairs: Pairs, w: Array | None = None) -> Array:
    if w is not None:
        differing = pairs.sums("unequal", w)
        return differing / (differing + 2 * _shared(pairs, w))
    # Without weights, SciPy takes the values as degrees of truth.
    only_a = pairs.sums("product", None, None, lambda x: 1 - x)
    differing = only_a + pairs.sums("product", None, lambda x: 1 - x, lambda x: x)
    return differing / (differing + 2 * pairs.sums("product"))


def _rogerstanimoto(pairs: Pairs, w: Array | None = None) -> Array:
    differing = _differing(pairs, w)
    return 2 * differing / (pairs.total(w) + differing)


def _sokalsneath(pairs: Pairs, w: Array | None = None) -> Array:
    twice = 2 * _differing(pairs, w)
    return twice / (twice + _shared(pairs, w))


def _yule(pairs: Pairs, w: Array | None = None) -> Array:
    only_a = pairs.sums("product", w, _truths, _falsehoods)
    against = only_a * pairs.sums("product", w, _falsehoods, _truths)
    agreeing = _shared(pairs, w) * pairs.sums("product", w, _falsehoods)
    return where(against == 0, 0, 2 * against / (agreeing + against))


def _braycurtis(pairs: Pairs, w: Array | None = None) -> Array:
    return pairs.sums("gap", w) / pairs.sums("gap", w, None, ew.negative)


def _hamming(pairs: Pairs, w: Array | None = None) -> Array:
    return pairs.sums("unequal", w) / pairs.total(w)


def _russellrao(pairs: Pairs, w: Array | None = None) -> Array:
    return (pairs.total(w) - _shared(pairs, w)) / pairs.total(w)


def _one_sum(term: str, root: bool = False) -> Callable[..., Array]:
    def metric(pairs: Pairs, w: Array | None = None) -> Array:
        return pairs.sums(term, w, root=root)

    return metric


METRICS: dict[str, Callable[..., Array]] = {
    "braycurtis": _braycurtis,
    "canberra": _one_sum("relative"),
    "chebyshev": _chebyshev,
    "cityblock": _one_sum("gap"),
    "correlation": partial(_angle, True),
    "cosine": partial(_angle, False),
    "dice": _dice,
    "euclidean": _one_sum("square", root=True),
    "hamming": _hamming,
    "jaccard": _jaccard,
    "jensenshannon": _jensenshannon,
    "mahalanobis": _mahalanobis,
    "minkowski": _minkowski,
    "rogerstanimoto": _rogerstanimoto,
    "russellrao": _russellrao,
    "seuclidean": _seuclidean,
    "sokalsneath": _sokalsneath,
    "sqeuclidean": _one_sum("square"),
    "yule": _yule,
}
