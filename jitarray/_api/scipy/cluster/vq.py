"""Vector quantisation and k-means. A seed picks the same first centres as in SciPy."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ...._array import Array
from ...._errors import warn
from ...._routines import distance, scatter_add
from ...._routines.elementwise import widened
from ... import elementwise as ew
from ...arguments import ArrayLike, view_of
from ...covariance import cov
from ...creation import asarray, zeros_like
from ...data_types import result_type
from ...joining import stack
from ...linalg.solvers import cholesky
from ...linalg.spectral import svd
from ...manipulation import atleast_2d
from ...searching import where
from ..checks import check_values, generator_of
from ..host import replaces, theirs


def _floats(name: str, values: ArrayLike, finite: bool, like: Array | None = None) -> Array:
    x = Array(widened(view_of(name, values, None if like is None else like.device)))
    check_values(name, finite, x)
    return x


def _rows(name: str, x: Array) -> Array:
    if x.dtype.kind == "c":
        raise TypeError(f"{name}: needs real observations, got {x.dtype}")
    if x.ndim not in (1, 2):
        raise ValueError(f"{name}: needs a vector or a matrix, got shape {x.shape}")
    return x if x.ndim == 2 else x[:, None]


def _centres(name: str, data: Array, book: Array) -> Array:
    if data.ndim != book.ndim or data.shape[1:] != book.shape[1:] or not book.size:
        raise ValueError(f"{name}: centres of shape {book.shape} don't fit data {data.shape}")
    return _rows(name, book)


class _Observations:
    """Rows of data, laid out once for any number of searches."""

    def __init__(self, name: str, data: Array, book: Array) -> None:
        self.name, self.rows = name, _rows(name, data)
        if not data.size:
            raise ValueError(f"{name}: has no observations, in shape {data.shape}")
        self._tiles = distance.tiled(self.rows.astype(result_type(data, book), copy=False)._view)

    def nearest(self, centres: Array) -> tuple[Array, Array]:
        """Each row's label, and its squared distance from that centre."""
        centres = centres.astype(self._tiles.values.dtype, copy=False)
        labels, squares = distance.nearest(self._tiles, centres._view)
        return Array(labels), Array(squares)

    def means(self, labels: Array, k: int) -> tuple[Array, Array]:
        """Each cluster's mean, and whether it has members."""
        empty = zeros_like(self.rows, shape=(k, self.rows.shape[1]))
        sums = scatter_add.add_along(
            self.name, empty._view, labels[:, None]._view, self.rows._view, 0
        )
        counts = Array(scatter_add.count_uses(self.name, labels._view, k))
        return Array(sums) / counts[:, None].astype(empty.dtype), counts > 0


@replaces("scipy.cluster.vq")
def whiten(obs: ArrayLike, check_finite: bool | None = None) -> Array:
    """Each column over its standard deviation. A constant one stays as it is, with a warning."""
    checks = check_finite is None or check_finite
    x = _floats("whiten", obs, checks)
    spread = x.std(axis=0)
    if checks and (constant := int((spread == 0).sum())):
        warn(f"whiten: {constant} constant columns are left unscaled", RuntimeWarning)
    return x / where(spread == 0, 1, spread)


@replaces("scipy.cluster.vq")
def vq(obs: ArrayLike, code_book: ArrayLike, check_finite: bool = True) -> tuple[Array, Array]:
    """For each observation, the index of the nearest code as an int32, and the distance to it."""
    data = _floats("vq", obs, check_finite, code_book if isinstance(code_book, Array) else None)
    book = _centres("vq", data, _floats("vq", code_book, check_finite, data))
    if not len(data):
        return zeros_like(data, "int32", shape=0), zeros_like(
            data, result_type(data, book), shape=0
        )
    labels, squares = _Observations("vq", data, book).nearest(book)
    return labels.copy(), ew.sqrt(squares)


def _some_points(data: _Observations, k: int, rng: Any) -> Array:
    return data.rows[rng.choice(len(data.rows), size=k, replace=False)]


def _like_the_data(data: _Observations, k: int, rng: Any) -> Array:
    """Draws from the normal distribution with the data's mean and covariance."""
    x = data.rows
    (count, features), mean = x.shape, x.mean(axis=0)
    if features > count:
        _, sizes, axes = svd(x - mean, full_matrices=False)
        root = sizes[:, None] * axes / math.sqrt(count - 1)
    else:
        covariance = atleast_2d(cov(x.T))
        root = ew.sqrt(covariance) if features == 1 else cholesky(covariance).T
    draws = asarray(rng.standard_normal((k, len(root))), x.dtype, device=x.device)
    return draws @ root + mean


def _spread_out(data: _Observations, k: int, rng: Any) -> Array:
    """k-means++: a row's chance grows as its squared distance from the centres so far."""
    count, draw = len(data.rows), rng.integers if hasattr(rng, "integers") else rng.randint
    centres, squares = [data.rows[int(draw(count))]], None
    for _ in range(k - 1):
        latest = data.nearest(centres[-1][None])[1]
        squares = latest if squares is None else ew.minimum(squares, latest)
        totals = squares.cumsum()
        chosen = (totals < totals[-1] * float(rng.uniform())).sum()
        centres.append(data.rows[chosen])
    return stack(centres)


_STARTS: dict[str, Callable[[_Observations, int, Any], Array]] = {
    "random": _like_the_data, "points": _some_points, "++": _spread_out,
}  # fmt: skip


def _count(name: str, k: float) -> int:
    if (count := int(k)) < 1:
        raise ValueError(f"{name}: needs at least one cluster, got {k}")
    return count


def _size_and_number(k: ArrayLike) -> tuple[int, Any]:
    """How many values `k` has, and the value if it is one."""
    values = k if isinstance(k, Array) else np.asarray(k)
    return values.size, values.item() if values.size == 1 else None


@replaces("scipy.cluster.vq")
def kmeans2(
    data: ArrayLike, k: ArrayLike, iter: int = 10, thresh: float = 1e-5, minit: str = "random",
    missing: str = "warn", check_finite: bool = True, *, rng: Any = None, seed: Any = None,
) -> tuple[Array, Array]:  # fmt: skip
    """The centres after `iter` of Lloyd's steps, and the labels that made them.

    `k` is a count or the first centres. An empty cluster gives one warning, at the end.
    """
    name = "kmeans2"
    if int(iter) < 1 or missing not in ("warn", "raise"):
        raise ValueError(f"{name}: needs iter >= 1, and 'warn' or 'raise'; got {iter}, {missing!r}")
    x, (size, number) = _floats(name, data, check_finite), _size_and_number(k)
    if minit == "matrix" or size != 1:
        centres = _centres(name, x, _floats(name, k, check_finite, x))
        points = _Observations(name, x, centres)
    else:
        if (count := _count(name, number)) != number:
            warn(f"{name}: k is {number}, which is taken as {count}", UserWarning)
        if minit not in _STARTS:
            raise ValueError(f"{name}: minit must be 'matrix' or one of {[*_STARTS]}: {minit!r}")
        points = _Observations(name, x, x)
        centres = _STARTS[minit](points, count, generator_of(name, rng, seed))
    complete: Any = True
    for _ in range(iter):
        labels = points.nearest(centres)[0]
        means, used = points.means(labels, len(centres))
        centres, complete = where(used[:, None], means, centres.astype(x.dtype)), used & complete
    if not complete.all():
        message = f"{name}: cluster {int(complete.argmin())} had no members; try another start"
        if missing == "raise":
            raise theirs("scipy.cluster.vq").ClusterError(message)
        warn(message, UserWarning)
    return centres.reshape(-1, *x.shape[1:]), labels.copy()


def _settled(points: _Observations, centres: Array, thresh: float) -> tuple[Array, Array]:
    """Lloyd's steps until the mean distance stops falling. Empty clusters are dropped."""
    before, change = math.inf, math.inf
    while True:
        labels, squares = points.nearest(centres)
        distortion = ew.sqrt(squares).mean()
        if not change > thresh:
            return centres, distortion
        means, used = points.means(labels, len(centres))
        centres, change, before = means[used], abs(before - float(distortion)), float(distortion)


@replaces("scipy.cluster.vq")
def kmeans(
    obs: ArrayLike, k_or_guess: ArrayLike, iter: int = 20, thresh: float = 1e-5,
    check_finite: bool = True, *, rng: Any = None, seed: Any = None,
) -> tuple[Array, Array]:  # fmt: skip
    """The best centres from `iter` random starts, or from a guess, and their mean distance."""
    name = "kmeans"
    x, (size, number) = _floats(name, obs, check_finite), _size_and_number(k_or_guess)
    if iter < 1 or (size == 1 and number != int(number)):
        raise ValueError(f"{name}: needs iter >= 1 and a whole k, got {iter} and {k_or_guess}")
    if size == 1:
        points, random = _Observations(name, x, x), generator_of(name, rng, seed)
        guesses = [_some_points(points, _count(name, number), random) for _ in range(iter)]
    else:
        guesses = [_centres(name, x, _floats(name, k_or_guess, check_finite, x))]
        points = _Observations(name, x, guesses[0])
    runs = (_settled(points, guess, thresh) for guess in guesses)
    centres, distortion = min(runs, key=lambda run: float(run[1]))
    return centres.reshape(-1, *x.shape[1:]), distortion
