"""The matrix exponential, by scaling and squaring as in Al-Mohy and Higham (2009)."""

import math

import numpy as np
from numpy.linalg import LinAlgError

from ...._array import Array
from ...._routines.elementwise import widened
from ...._routines.linalg import lu
from ... import elementwise as ew
from ...arguments import ArrayLike, view_of
from ...creation import zeros_like
from ...matrices import eye, tril, triu
from ...searching import where
from ..host import replaces
from .arguments import stacked

# The numerator of Padé's approximant of this degree, which is exact to double precision up to the
# radius; and the first coefficient of its error.
_DEGREE, _RADIUS = 13, 4.25
_TERMS = [math.comb(_DEGREE, k) / math.perm(2 * _DEGREE, k) for k in range(_DEGREE + 1)]
_ERROR = 1 / (math.comb(2 * _DEGREE, _DEGREE) * math.factorial(2 * _DEGREE + 1))


def _log_norms(a: Array) -> Array:
    """Base-2 logarithms of the 1-norms, in the shape (stack, 1, 1)."""
    return ew.log2(abs(a).sum(axis=1, keepdims=True).max(axis=2, keepdims=True))


def _halvings(log_size: Array) -> Array:
    return where(ew.isfinite(log_size), ew.maximum(ew.ceil(log_size), 0), 0)


def _halved(a: Array, times: Array) -> Array:
    return a * ew.exp2(-times)


def _rounding_bound(a: Array, log_norms: Array) -> Array:
    """The logarithm of the scale at which the error's first term, in |a|, is lost in rounding."""
    sizes = _halved(abs(a), log_norms)
    row, log_power = sizes.sum(axis=1, keepdims=True), zeros_like(log_norms)
    for step in range(2 * _DEGREE):
        row = row @ sizes
        if step % 2:
            largest = row.max(axis=2, keepdims=True)
            row, log_power = row / where(largest > 0, largest, 1), log_power + ew.log2(largest)
    allowed = math.log2(float(np.finfo(a.dtype).eps) / 2 / _ERROR)
    return log_norms + (log_power - allowed) / (2 * _DEGREE)


def _approximant(a: Array, powers: list[Array]) -> Array:
    """Padé's, from the powers 0, 2, 4 and 6."""

    def polynomial(terms: list[float]) -> Array:
        high = sum(term * power for term, power in zip(terms[4:], powers[1:]))
        return powers[3] @ high + sum(term * power for term, power in zip(terms, powers))

    even, odd = polynomial(_TERMS[::2]), a @ polynomial(_TERMS[1::2])
    # As a change to the identity, so that zeros give it exactly.
    return powers[0] + Array(lu.solve((even - odd)._view, (2 * odd)._view).solution)


def _with_exact_bands(x: Array, a: Array, upper: Array, lower: Array) -> Array:
    """x = exp(a), with each triangular matrix's diagonal and the band beside it put right."""
    n, diagonal = a.shape[1], a.diagonal(0, 1, 2)
    down, across = diagonal[:, :, None], diagonal[:, None, :]
    larger, gap = where(down.real > across.real, down, across), down - across
    gap = where(gap.real > 0, -gap, gap)
    slope = ew.exp(larger) * where(gap == 0, 1, ew.expm1(gap) / gap)
    bands = [eye(n, k=k, dtype=bool, device=a.device) for k in (0, 1, -1)]
    x = where((upper & bands[1]) | (lower & bands[2]), where(a == 0, 0, a * slope), x)
    return where((upper | lower) & bands[0], ew.exp(down), x)


def _exponentials(a: Array) -> Array:
    # First by as much as keeps the powers finite.
    log_norms = _log_norms(a)
    early = _halvings(log_norms - np.finfo(a.dtype).maxexp // 8)
    small = _halved(a, early)
    powers = [eye(a.shape[1], dtype=a.dtype, device=a.device), small @ small]
    powers += [powers[1] @ powers[1]]
    powers += [powers[1] @ powers[2]]
    # The powers' norms bound the error, and may be far below the norm's powers.
    reach = ew.maximum(_log_norms(powers[2]) / 4, _log_norms(powers[3]) / 6) - math.log2(_RADIUS)
    late = _halvings(ew.maximum(reach, _rounding_bound(a, log_norms) - early))
    scaled = [powers[0], *(_halved(powers[k], 2 * k * late) for k in (1, 2, 3))]
    x, left = _approximant(_halved(small, late), scaled), early + late
    upper, lower = (~part.any(axis=(1, 2), keepdims=True) for part in (tril(a, -1), triu(a, 1)))
    has_triangles = bool((upper | lower).any())
    for step in range(int(left.max()) + 1):
        if step:
            x, left = where(left > 0, x @ x, x), ew.maximum(left - 1, 0)
        if has_triangles:
            x = _with_exact_bands(x, _halved(a, left), upper, lower)
    return x


@replaces("scipy.linalg")
def expm(A: ArrayLike) -> Array:
    """The exponential of each matrix."""
    a = Array(widened(view_of("expm", A)))
    a = a.reshape(1, 1) if a.size == 1 and a.ndim < 2 else a
    if a.ndim < 2 or a.shape[-1] != a.shape[-2]:
        raise LinAlgError(f"expm: needs square matrices, got shape {a.shape}")
    if not a.size or a.shape[-1] == 1:
        return ew.exp(a)
    return _exponentials(stacked(a, a.shape[:-2])).reshape(a.shape)
