"""LSQR, from Paige and Saunders (1982)."""

import math
from itertools import islice
from typing import Any

import numpy as np

from ..... import _dtypes
from ....._array import Array
from ....._errors import Unsupported
from .... import elementwise as ew
from ....arguments import ArrayLike
from ....creation import zeros
from ....searching import where
from ...host import replaces
from .matrices import device_for, matrix_of
from .operators import LinearOperator, as_array
from .steps import Steps, kept, length, read, real_inner, steps_ahead


def _normalised(x: Array) -> tuple[Array, Array]:
    size = kept(length(kept(x)))
    return kept(x / where(size > 0, size, 1)), size


def _bidiagonal_steps(a: LinearOperator, r: Array, x: Array, damp: float, calc_var: bool) -> Steps:
    """Golub and Kahan's process, with rotations that take out the damping and the lower band."""
    u, beta = _normalised(r)
    v, alpha = _normalised(a.rmatvec(u))
    w, diagonal, left = v, alpha, beta
    variances = zeros(len(x), x.real.dtype, device=x.device)
    yield (x, variances), [alpha, beta]
    while True:
        u, beta = _normalised(a.matvec(v) - alpha * u)
        v, alpha = _normalised(a.rmatvec(u) - beta * v)
        damped = ew.hypot(diagonal, damp) if damp > 0 else diagonal
        lost, left = kept(left * damp / damped), left * (diagonal / damped)
        rho = kept(ew.hypot(damped, beta))
        c, s = kept(damped / rho), kept(beta / rho)
        phi, theta, diagonal, left = map(kept, (c * left, s * alpha, -c * alpha, s * left))
        if calc_var:
            variances = kept(variances + (w / rho) ** 2)
        figures = [
            alpha,
            beta,
            rho,
            theta,
            phi,
            left,
            lost if damp > 0 else s * 0,
            real_inner(w, w),
        ]
        x, w = kept(x + (phi / rho) * w), kept(v - (theta / rho) * w)
        yield (x, variances), figures


class _SolutionNorm:
    """The length of the change to x, from a second set of rotations of the bidiagonal matrix."""

    def __init__(self) -> None:
        self.settled_squares, self._c, self._s, self._z = 0.0, -1.0, 0.0, 0.0

    def after(self, rho: float, theta: float, phi: float) -> float:
        pivot, side = -self._c * rho, phi - self._s * rho * self._z
        estimate = math.hypot(math.sqrt(self.settled_squares), side / pivot)
        size = math.hypot(pivot, theta)
        self._c, self._s, self._z = pivot / size, theta / size, side / size
        self.settled_squares += self._z * self._z
        return estimate


@replaces("scipy.sparse.linalg")
def lsqr(
    A: Any, b: ArrayLike, damp: float = 0.0, atol: float = 1e-6, btol: float = 1e-6,
    conlim: float = 1e8, iter_lim: int | None = None, show: bool = False, calc_var: bool = False,
    x0: ArrayLike = None,
) -> tuple[Any, ...]:  # fmt: skip
    """The x with the least |A x - b|² + damp² |x - x0|². `show` falls back.

    Returns x, istop, itn, r1norm, r2norm, anorm, acond, arnorm, xnorm and var, as SciPy does.
    """
    if show:
        raise Unsupported("lsqr: only SciPy prints a log")
    device = device_for("lsqr", A, b, x0)
    a, b = matrix_of("lsqr", A, device, square=False), as_array(b, device)
    if b.size != a.shape[0] or max(b.shape, default=1) != b.size:
        raise ValueError(f"lsqr: A has shape {a.shape}, and b {b.shape}")
    widest, damp = _dtypes.default_for(0.0, device.has_float64), float(damp)
    b, eps = b.reshape(-1) * 1.0, float(np.finfo(widest).eps)
    x = zeros(a.shape[1], widest, device=device) if x0 is None else as_array(x0, device) * 1.0
    limit = 2 * len(x) if iter_lim is None else iter_lim
    steps = _bidiagonal_steps(a, b if x0 is None else b - a.matvec(x), x, damp, calc_var)
    found = read(islice(steps, 1 + max(0, math.ceil(limit))), steps_ahead(x, a))
    (x, var), (before, r2norm) = next(found)
    bnorm, r1norm, arnorm = float(length(b)), r2norm, before * r2norm
    istop, itn, anorm, acond, xnorm, inverse_norm, lost_norm = 0, 0, 0.0, 0.0, 0.0, 0.0, 0.0
    solution = _SolutionNorm()
    for itn, ((x, var), figures) in enumerate(found if arnorm else (), 1):  # noqa: B007
        alpha, beta, rho, theta, phi, left, lost, w_squares = figures
        anorm, before = math.hypot(anorm, before, beta, damp) if beta > 0 else anorm, alpha
        inverse_norm = math.hypot(inverse_norm, math.sqrt(w_squares) / rho)
        acond, xnorm = anorm * inverse_norm, solution.after(rho, theta, phi)
        lost_norm, arnorm = math.hypot(lost_norm, lost), abs(alpha * beta / rho * phi)
        r1norm = r2norm = math.hypot(left, lost_norm)
        if damp > 0:
            square = r2norm * r2norm - damp * damp * solution.settled_squares
            r1norm = math.copysign(math.sqrt(abs(square)), square)
        reach, slope, inverse = anorm * xnorm, arnorm / (anorm * r2norm + eps), 1 / (acond + eps)
        reasons = (
            r2norm <= btol * bnorm + atol * reach, slope <= atol, 0 < inverse * conlim <= 1,
            r2norm <= (bnorm + reach) * eps / 2, slope <= eps / 2, inverse <= eps / 2, itn >= limit,
        )  # fmt: skip
        if any(reasons):
            istop = reasons.index(True) + 1
            break
    return x, istop, itn, r1norm, r2norm, anorm, acond, arnorm, xnorm, var
