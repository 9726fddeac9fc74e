"""MINRES, from Paige and Saunders (1975)."""

import math
from typing import Any

from ....._array import Array
from ....._errors import Unsupported
from .... import elementwise as ew
from ....arguments import ArrayLike
from ....creation import zeros_like
from ...host import replaces
from .steps import Steps, epsilon, inner, kept, real_inner
from .system import Callback, System


def _minimal_residuals(system: System, y: Array, beta: Array, shift: float) -> Steps:
    """Paige and Saunders's method: Lanczos's process, and a reflection for each of its columns."""
    x, r, earlier = system.x, system.r, zeros_like(y)
    w, w_before, residual = earlier, earlier, beta
    c, s, near, far = beta * 0 - 1, beta * 0, beta * 0, beta * 0
    while True:
        v = kept(y / beta)
        q = system.times(v)
        q = (q - shift * v if shift else q) - beta * earlier
        alpha, earlier = real_inner(v, q), v if y is r else kept(r / beta)
        r = kept(q - alpha * earlier)
        y = system.precondition(r)
        square = real_inner(r, y)
        beta = kept(ew.sqrt(square))
        above, pivot = c * near + s * alpha, kept(s * near - c * alpha)
        gamma = kept(ew.maximum(ew.hypot(pivot, beta), epsilon(x)))
        w, w_before = kept((v - far * w_before - above * w) / gamma), w
        near, far, c, s = map(kept, (-c * beta, s * beta, pivot / gamma, beta / gamma))
        x, residual = kept(x + (c * residual) * w), kept(s * residual)
        yield x, [alpha, square, pivot, near, gamma, residual, real_inner(x, x)]


def _check_symmetry(system: System, y: Array) -> None:
    eps = epsilon(y)
    for role, product, v in ("A", system.times, y), ("M", system.precondition, system.r):
        once = product(v)
        square, crossed = complex(inner(once, once)), complex(inner(v, product(once)))
        if abs(square - crossed) > (square.real + eps) * eps ** (1 / 3):
            raise ValueError(f"minres: {role} isn't symmetric")


@replaces("scipy.sparse.linalg")
def minres(
    A: Any, b: ArrayLike, x0: ArrayLike = None, *, rtol: float = 1e-5, shift: float = 0.0,
    maxiter: int | None = None, M: Any = None, callback: Callback = None, show: bool = False,
    check: bool = False,
) -> tuple[Array, int]:  # fmt: skip
    """Minimal residuals, for (A - shift) x = b with a Hermitian `A`. `show` falls back."""
    if show:
        raise Unsupported("minres: only SciPy prints a log")
    system = System("minres", A, b, x0, M)
    x, y, eps = system.x, system.precondition(system.r), epsilon(system.b)
    start = real_inner(system.r, y)
    if (square := float(start)) < 0:
        raise ValueError(f"minres: M isn't positive definite, since r M r is {square}")
    if not square or not system.size:
        return system.b if square else x, 0
    if check:
        _check_symmetry(system, y)
    maxiter, first = 5 * len(x) if maxiter is None else maxiter, math.sqrt(square)
    total, least, most = 0.0, math.inf, 0.0
    steps = system.read(
        _minimal_residuals(system, y, ew.sqrt(start), float(shift)), maxiter, callback
    )
    for step, (x, (alpha, following, pivot, near, gamma, residual, x_squares)) in enumerate(steps):
        if following < 0:
            raise ValueError(f"minres: M isn't positive definite, since r M r is {following}")
        if callback:
            callback(x)
        total, square = total + alpha * alpha + square + following, following
        least, most, a_norm = min(least, gamma), max(most, gamma), math.sqrt(total)
        reach, slope = a_norm * math.sqrt(x_squares), math.hypot(pivot, near)
        # Rounding is reason enough to stop early, but doesn't count as success in the last step.
        goal = rtol if step == maxiter - 1 else max(rtol, eps / 2)
        is_solved = (reach and residual <= goal * reach) or slope <= goal * a_norm
        is_eigenvector = not step and math.sqrt(following) <= 10 * eps * first
        if is_solved or is_eigenvector or reach * eps >= first or most * eps >= least / 10:
            return x, 0
    return x, max(0, maxiter)
