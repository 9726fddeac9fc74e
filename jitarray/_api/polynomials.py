"""Polynomials as vectors of coefficients, with the highest power first."""

from typing import Any

import numpy as np
from numpy import poly1d

from .. import _dtypes
from .._array import Array
from .._errors import warn
from .._routines import host
from .._routines.elementwise import floating
from . import elementwise as e
from .arguments import ArrayLike, array_of, arrays_of
from .convolution import convolve
from .creation import ones, ones_like, zeros, zeros_like
from .joining import concatenate, stack
from .linalg.eig import eigvals
from .linalg.least_squares import lstsq
from .linalg.norms import norm
from .linalg.solvers import inv
from .matrices import eye
from .ranges import arange
from .registry import mirrors, refuse_foreign
from .sorting import sort

__all__ = [
    "poly", "poly1d", "polyadd", "polyder", "polydiv", "polyfit", "polyint", "polymul", "polysub",
    "polyval", "roots",
]  # fmt: skip

# What `polydiv` takes for zero at the head of a remainder.
_NEGLIGIBLE = 1e-8


def _plain(p: ArrayLike) -> ArrayLike:
    """A `poly1d`'s coefficients. Its doubles are defaults, which a device without them narrows."""
    if not isinstance(p, poly1d):
        return p
    return p.coeffs if isinstance(p.coeffs, Array) else list(p.coeffs)


def _coefficients(name: str, *values: ArrayLike) -> list[Array]:
    return [x if x.ndim else x.reshape(1) for x in arrays_of(name, *map(_plain, values))]


def _vectors(name: str, *values: ArrayLike) -> list[Array]:
    found = _coefficients(name, *values)
    for p in found:
        if p.ndim > 1:
            raise ValueError(f"{name}: the coefficients must be a vector, got shape {p.shape}")
    return found


def _like(result: Array, *inputs: ArrayLike) -> Any:
    """A `poly1d`, with its coefficients on the host, if one was given."""
    return poly1d(np.array(result)) if any(isinstance(p, poly1d) for p in inputs) else result


def _floating(x: Array) -> Array:
    return x if x.dtype.kind in "fc" else Array(floating(x._view))


def _leading(mask: Array) -> int:
    """How many elements come before the first true one."""
    return int(concatenate([mask, ones(1, bool, device=mask.device)]).argmax())


@mirrors(np.poly)
def poly(seq_of_zeros: ArrayLike) -> Any:
    """The monic polynomial with these roots, or with the eigenvalues of a square matrix as roots.

    It is real if the roots come in exact pairs of conjugates.
    """
    (z,) = _coefficients("poly", seq_of_zeros)
    if z.ndim > 1:
        if z.ndim > 2 or z.shape[0] != z.shape[1] or not z.size:
            raise ValueError(f"poly: needs a vector or a square matrix, got shape {z.shape}")
        z = eigvals(z)
    if not z.size:
        return 1.0
    if z.dtype.char not in "fdFD":
        z = z.astype(_dtypes.default_for(0.0, z.device.has_float64))
    product, *factors = stack([ones_like(z), -z], 1)
    for factor in factors:
        product = convolve(product, factor)
    is_real = z.dtype.kind == "c" and (sort(z) == sort(e.conj(z))).all()
    return (product.real if is_real else product).copy()


@mirrors(np.roots)
def roots(p: ArrayLike) -> Array:
    """The roots, as the eigenvalues of a companion matrix. They are real if they and `p` are."""
    (c,) = _vectors("roots", p)
    first, at_zero = _leading(c != 0), _leading(c[::-1] != 0)
    degree = len(c) - first - at_zero - 1
    if degree < 1:
        return zeros(0 if degree else at_zero, device=c.device)
    c = _floating(c[first : first + degree + 1])
    below = eye(degree - 1, degree, dtype=c.dtype, device=c.device)
    found = eigvals(concatenate([-c[None, 1:] / c[0], below]))
    if c.dtype.kind != "c" and not found.imag.any():
        found = found.real
    return concatenate([found, zeros(at_zero, found.dtype, device=c.device)])


@mirrors(np.polyval)
def polyval(p: ArrayLike, x: ArrayLike) -> Any:
    """The value at `x` by Horner's rule, which fuses. If `x` is a `poly1d`, the composition."""
    given = _plain(p)
    if isinstance(x, poly1d):
        composed = _vectors("polyval", given, x)[0][:0]
        for c in _vectors("polyval", given)[0]:
            composed = polyadd(polymul(composed, _plain(x)), c)
        return _like(composed, x)
    if isinstance(x, Array) and not isinstance(host.first_element("polyval", given), Array):
        # Coefficients on the host, as a `poly1d` passes its own, are scalars to the kernel. So they
        # need no upload, and work on a device without float64.
        refuse_foreign("polyval", given, "__array_function__")
        terms: Any = host.host_array("polyval", given)
    else:
        terms, x = arrays_of("polyval", given, x)
    if not terms.ndim:
        raise TypeError("polyval: p must be a sequence of coefficients, got one number")
    value = zeros_like(x)
    for c in terms:
        value = value * x + c
    return value


def _aligned(name: str, a1: ArrayLike, a2: ArrayLike) -> list[Array]:
    """Both, with zeros before the shorter."""
    pair = _coefficients(name, a1, a2)
    length = max(map(len, pair))
    return [
        concatenate([zeros(length - len(p), p.dtype, device=p.device), p]) if len(p) < length else p
        for p in pair
    ]


@mirrors(np.polyadd)
def polyadd(a1: ArrayLike, a2: ArrayLike) -> Any:
    """The sum of two polynomials."""
    return _like(e.add(*_aligned("polyadd", a1, a2)), a1, a2)


@mirrors(np.polysub)
def polysub(a1: ArrayLike, a2: ArrayLike) -> Any:
    """The difference of two polynomials."""
    return _like(e.subtract(*_aligned("polysub", a1, a2)), a1, a2)


def _trimmed(p: Array, counts: Array) -> Array:
    """`p` from the first coefficient that counts, or else its last."""
    return p[min(_leading(counts), len(p) - 1) :] if len(p) else zeros_like(p, shape=1)


@mirrors(np.polymul)
def polymul(a1: ArrayLike, a2: ArrayLike) -> Any:
    """The product of two polynomials, without their leading zeros."""
    first, second = (_trimmed(p, p != 0) for p in _vectors("polymul", a1, a2))
    return _like(convolve(first, second), a1, a2)


@mirrors(np.polydiv)
def polydiv(u: ArrayLike, v: ArrayLike) -> tuple[Any, Any]:
    """The quotient and the remainder. Leading terms of the remainder up to 1e-8 are dropped."""
    rest, divisor = map(_floating, _vectors("polydiv", u, v))
    rest = rest.astype((rest[0] + divisor[0]).dtype)
    steps, inverse = len(rest) - len(divisor) + 1, 1.0 / divisor[0]
    quotient = zeros_like(rest, shape=max(1, steps))
    for k in range(steps):
        quotient[k] = term = inverse * rest[k]
        rest[k : k + len(divisor)] -= term * divisor
    return _like(quotient, u, v), _like(_trimmed(rest, ~(abs(rest) <= _NEGLIGIBLE)), u, v)


def _times(name: str, m: Any) -> int:
    if (times := int(m)) < 0:
        raise ValueError(f"{name}: m must not be negative, got {m}")
    return times


@mirrors(np.polyder)
def polyder(p: ArrayLike, m: int = 1) -> Any:
    """The `m`-th derivative."""
    c = array_of("polyder", _plain(p))
    for _ in range(_times("polyder", m)):
        c = c[:-1] * arange(len(c) - 1, 0, -1, device=c.device)
    return _like(c, p)


@mirrors(np.polyint)
def polyint(p: ArrayLike, m: int = 1, k: ArrayLike = None) -> Any:
    """The `m`-th antiderivative. `k` has a constant for each step, or one for all."""
    c, constants = _coefficients("polyint", p, 0.0 if k is None else k)
    if (times := _times("polyint", m)) > 1 and len(constants) == 1:
        constants = constants * ones(times, device=c.device)
    if len(constants) < times:
        raise ValueError(f"polyint: k needs 1 or {times} constants, got {len(constants)}")
    for step in range(times):
        c = concatenate([c / arange(len(c), 0, -1, device=c.device), constants[step : step + 1]])
    return _like(c, p)


@mirrors(np.polyfit)
def polyfit(
    x: ArrayLike, y: ArrayLike, deg: int, rcond: float | None = None, full: bool = False,
    w: ArrayLike = None, cov: bool | str = False,
) -> Any:  # fmt: skip
    """The polynomial of degree `deg` with the least squared error, for `y` or each of its columns.

    Each error is multiplied by `w` first. `full` adds `lstsq`'s other results and `rcond`. Else
    `cov` adds the coefficients' covariance: scaled by the residuals, unless it is "unscaled".
    """
    points, values, *weights = map(_floating, arrays_of("polyfit", x, y, *[w] * (w is not None)))
    if deg < 0:
        raise ValueError(f"polyfit: deg must not be negative, got {deg}")
    shapes = [each.shape for each in (points, values, *weights)]
    if points.ndim != 1 or not points.size or values.ndim > 2 or values.shape[:1] != points.shape:
        raise TypeError(f"polyfit: needs a vector x and a row of y for each, got shapes {shapes}")
    if weights and weights[0].shape != points.shape:
        raise TypeError(f"polyfit: needs one weight for each point, got shapes {shapes}")
    count, order = len(points), int(deg) + 1
    if rcond is None:
        rcond = count * np.finfo(points.dtype).eps
    # The powers have the dtype that `vander` gives, and each lies in one piece.
    widest = _dtypes.nearest(np.promote_types(points.dtype, np.int64), points.device.has_float64)
    powers = [ones_like(points, widest) * weights[0] if weights else ones_like(points, widest)]
    for _ in range(order - 1):
        powers.append(powers[-1] * points)
    basis = stack(powers[::-1])
    lengths = norm(basis, axis=1)
    if weights:
        values = (values.T * weights[0]).T.astype(values.dtype, copy=False)
    basis = basis / lengths[:, None]
    fitted, residuals, rank, singular = lstsq(basis.T, values, rcond)
    fitted = fitted / (lengths[:, None] if values.ndim == 2 else lengths)
    if full:
        return fitted, residuals, rank, singular, rcond
    if int(rank) < order:
        message = f"polyfit: the fit is poorly conditioned, with rank {int(rank)} of {order}"
        warn(message, np.exceptions.RankWarning)
    if not cov:
        return fitted
    spread = inv(basis @ basis.T) / (lengths[:, None] * lengths)
    spread = spread[..., None] if values.ndim == 2 else spread
    if cov == "unscaled":
        return fitted, spread
    if count <= order:
        raise ValueError(f"polyfit: scaling cov needs more than {order} points, got {count}")
    return fitted, spread * (residuals / (count - order))
