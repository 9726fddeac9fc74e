"""The laws of vectors, which lie along the last axis: their checks and their methods."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from ... import _layout
from ..._array import Array
from ..._dtypes import INT64
from ..._engine.execute.compute import block_of
from ..._errors import warn
from ..._layout import Shape
from ..._routines.shape import stretched
from ..creation import zeros
from ..elementwise import exp, maximum, sqrt
from ..linalg.solvers import cholesky
from ..linalg.spectral import eigh, svd
from ..searching import where
from . import laws
from .call import Call, Size
from .source import Source, Value

# How far NumPy lets probabilities add up to more than 1.
_EXCESS = 1e-12


def _check_axes(call: Call, label: str, x: Value, ndim: int) -> None:
    if np.ndim(x) != ndim:
        raise ValueError(f"{call.name}: {label} must be {ndim}-dimensional, not {np.shape(x)}")


def _computed(x: Array, shape: Shape) -> Array:
    """A contiguous array in memory. A draw's kernel is slow to build, so it should see no other."""
    view = stretched(x._view, shape)
    block_of(view, "a law of vectors needed it")
    return Array(view)


def _shared_out(source: Source, total: Value, weights: Array, split: Callable[..., Array]) -> Array:
    """Counts that add up to `total`. Each round splits every group of categories in two.

    `split` takes a source, the groups' counts and the weights of their two halves. It gives the
    counts of the first halves.
    """
    pairs = []
    counts = zeros((*source.shape, weights.shape[-1]), INT64, device=weights.device)
    while (length := weights.shape[-1]) > 1:
        kept = (length + 1) // 2
        pairs.append((kept, weights[..., kept:], weights[..., : length - kept]))
        weights = weights[..., :kept].copy()
        weights[..., : length - kept] += pairs[-1][1]
    counts[..., :1] = total[..., None] if isinstance(total, Array) else total
    for start, leaving, staying in reversed(pairs):
        groups = leaving.shape[-1]
        shape = (*source.shape, groups)
        operands = (_computed(x, shape) for x in (counts[..., :groups], leaving, staying))
        moved = _computed(split(source._replace(shape=shape), *operands), shape)
        counts[..., start : start + groups] = moved
        counts[..., :groups] -= moved
    return counts


def _with_replacement(source: Source, n: Array, first: Array, second: Array) -> Array:
    return laws.binomial(source, n, first / (first + second), second / (first + second))


def _without_replacement(source: Source, n: Array, first: Array, second: Array) -> Array:
    return source.hypergeometric(first, second, n)


def multinomial(call: Call, n: Any, pvals: Any, size: Size) -> Array:
    trials, p = call.natural("n", n), call.chance("pvals", pvals)
    if not np.ndim(p) or not p.shape[-1]:
        raise ValueError(f"{call.name}: pvals needs a last axis with entries, got {np.shape(p)}")
    last, rest = p[..., -1], 1 - p[..., :-1].sum(-1)
    rounding = 4 * float(np.finfo(call.dtype).eps)
    message = "the pvals but the last must sum to at most 1, got {0}"
    call.require("less_equal", 1 - rest, 1 + max(_EXCESS, rounding), message)
    shape = call.shape(size, trials, last)
    # The last category takes what the others leave, unless that is only their rounding.
    weights = p.copy()
    weights[..., -1] = where(abs(rest - last) <= rounding, last, maximum(rest, 0))
    return call.sample(_shared_out, shape, trials, weights, _with_replacement)


def multivariate_hypergeometric(call: Call, colors: Any, nsample: Any, size: Size) -> Array:
    sample, items = call.natural("nsample", nsample), call.natural("colors", colors)
    _check_axes(call, "colors", items, 1)
    if np.ndim(sample) or np.asarray(nsample).dtype.kind not in "biu":
        raise ValueError(f"{call.name}: nsample must be an integer, got {nsample!r}")
    given = (colors if isinstance(colors, Array) else np.asarray(colors)).dtype
    if items.size and given.kind not in "iu":
        raise ValueError(f"{call.name}: colors must be integers, not {given}")
    # In floats first, where the sum can't wrap.
    message = "colors must sum to less than {1}, got {0}"
    call.require("less", items.astype(call.dtype).sum(), laws.MOST_ITEMS, message)
    call.require("less_equal", sample, items.sum(), "can't take {0} from a population of {1}")
    return call.sample(_shared_out, call.shape(size), sample, items, _without_replacement)


def _normalised_gammas(source: Source, alpha: Array) -> Array:
    gamma, present = laws.Gamma.drawn(source, alpha), alpha != 0
    # Small shapes may all underflow, so each row is scaled by its largest factor.
    least = where(present, alpha, math.inf).min(initial=1)
    waits = _computed(where(present, gamma.wait * (least / alpha), math.inf), source.shape)
    factors = exp((waits.min(-1, keepdims=True, initial=math.inf) - waits) / least)
    terms = _computed(gamma.body * factors, source.shape)
    return where(present, terms / terms.sum(-1, keepdims=True), 0)


def dirichlet(call: Call, alpha: Value, size: Size) -> Array:
    _check_axes(call, "alpha", alpha, 1)
    shape = _layout.checked_shape(call.name, (*call.shape(size), alpha.size))
    return call.sample(_normalised_gammas, shape, alpha)


def _square_root(cov: Array, method: str, tol: float) -> tuple[Array, Array | None]:
    """A matrix F with cov = F @ F.T, and whether cov is fit to have one."""
    if method == "cholesky":
        return cholesky(cov), None
    vectors, values = svd(cov)[:2] if method == "svd" else eigh(cov)[::-1]
    factor = vectors * sqrt(abs(values))
    # Rounding alone must not count against a matrix, whatever its scale and precision.
    slack = tol + abs(values).max() * (8 * len(cov) * float(np.finfo(cov.dtype).eps))
    if method == "eigh":
        return factor, (values >= -slack).all()
    return factor, (abs(factor @ factor.T - cov) <= slack + tol * abs(cov)).all()


def multivariate_normal(
    call: Call, mean: Any, cov: Any, size: Size, check_valid: str, tol: float, method: str
) -> Array:
    for label, given, allowed in (
        ("method", method, ("svd", "eigh", "cholesky")),
        ("check_valid", check_valid, ("warn", "raise", "ignore")),
    ):
        if given not in allowed:
            raise ValueError(f"{call.name}: {label} must be one of {allowed}, not {given!r}")
    centre, spread = call.real(mean), call.real(cov)
    _check_axes(call, "mean", centre, 1)
    if np.shape(spread) != 2 * centre.shape or not centre.size:
        shapes = f"{centre.shape} and {np.shape(spread)}"
        raise ValueError(f"{call.name}: mean and cov need shapes (n,) and (n, n), got {shapes}")
    shape = _layout.checked_shape(call.name, (*call.shape(size), centre.size))
    factor, valid = _square_root(spread, method, tol)
    if check_valid != "ignore" and valid is not None and not valid:
        message = f"{call.name}: cov is not symmetric and positive semidefinite"
        if check_valid == "raise":
            raise ValueError(message)
        warn(message, RuntimeWarning)
    rows = call.sample(Source.normal, (math.prod(shape[:-1]), centre.size))
    return (rows @ factor.T + centre).reshape(shape)
