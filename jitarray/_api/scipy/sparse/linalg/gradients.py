"""Conjugate gradients, and their stabilised form for any matrix."""

import math
from typing import Any

from ....._array import Array
from ....._engine.nodes import View
from ....._engine.record import copy
from ....._routines.linalg.krylov import Gradients
from ....arguments import ArrayLike
from ...host import replaces
from .steps import Steps, epsilon, inner, kept, real_inner
from .system import Callback, System


def _as_reals(x: Array) -> View:
    """With a Hermitian matrix, the parts of complex numbers act as a real vector."""
    return x._view if x.dtype.kind == "f" else x.copy().view(x.real.dtype)._view


@replaces("scipy.sparse.linalg")
def cg(
    A: Any, b: ArrayLike, x0: ArrayLike = None, *, rtol: float = 1e-5, atol: float = 0.0,
    maxiter: int | None = None, M: Any = None, callback: Callback = None,
) -> tuple[Array, int]:  # fmt: skip
    """Conjugate gradients, for a positive definite `A`. `info` is 0, or `maxiter` if it ran out."""
    system = System("cg", A, b, x0, M)
    tolerance, x = system.tolerance(rtol, atol), system.x
    if not system.size:
        return system.b, 0
    maxiter = 10 * len(x) if maxiter is None else maxiter
    state = Gradients(copy(_as_reals(x)), copy(_as_reals(system.r)), tolerance)
    x, r, p = (Array(each).view(x.dtype) for each in (state.x, state.r, state.p))
    ahead, due = system.ahead(callback), 0
    for step in range(maxiter):
        # Steps after the solution change nothing, so the host asks only now and then.
        if step in (due, maxiter - 1):
            if state.is_done():
                return x, 0
            due += min(2 * ahead - 1, 1 + step // 4)
        state.turn(None if system.m is None else _as_reals(system.precondition(r)))
        state.advance(_as_reals(system.times(p)))
        if callback:
            callback(x)
    return x, maxiter


def _stabilised_halves(system: System) -> Steps:
    """Van der Vorst's method. The figures of each half step are a squared residual and divisors."""
    x, r, shadow = system.x, system.r, system.r
    p, rho = r, inner(r, r)
    yield x, [real_inner(r, r), abs(rho), abs(rho) * 0 + 1]
    while True:
        kept(x)
        y = system.precondition(p)
        v = system.times(y)
        overlap = inner(shadow, v)
        alpha = rho / overlap
        s, halfway = kept(r - alpha * v), x + alpha * y
        yield halfway, [real_inner(s, s), abs(overlap)]
        z = system.precondition(s)
        t = system.times(z)
        omega = inner(t, s) / inner(t, t)
        x, r, before = halfway + omega * z, kept(s - omega * t), rho
        rho = inner(shadow, r)
        yield x, [real_inner(r, r), abs(rho), abs(omega)]
        p = kept(r + (rho / before * (alpha / omega)) * (p - omega * v))


@replaces("scipy.sparse.linalg")
def bicgstab(
    A: Any, b: ArrayLike, x0: ArrayLike = None, *, rtol: float = 1e-5, atol: float = 0.0,
    maxiter: int | None = None, M: Any = None, callback: Callback = None,
) -> tuple[Array, int]:  # fmt: skip
    """Stabilised biconjugate gradients. `info` is as for `cg`, or -10 or -11 for a breakdown."""
    system = System("bicgstab", A, b, x0, M)
    tolerance, x, least = system.tolerance(rtol, atol), system.x, epsilon(system.b) ** 2
    if not system.size:
        return system.b, 0
    maxiter = 10 * len(x) if maxiter is None else maxiter
    halves = system.read(_stabilised_halves(system), 2 * maxiter + 1, callback)
    for half, (latest, (squares, *divisors)) in enumerate(halves):
        if half % 2 and not divisors[0]:
            return x, -11
        x = latest
        if half and not half % 2 and callback:
            callback(x)
        if half == 2 * maxiter:
            break
        if math.sqrt(squares) < tolerance:
            return x, 0
        if not half % 2 and min(divisors) < least:
            return x, -10 if divisors[0] < least else -11
    return x, maxiter
