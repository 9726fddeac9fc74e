"""Iterative solvers of square systems. Each returns x and SciPy's `info`."""

import math
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from ..... import _dtypes
from ....._array import Array
from ....._errors import Unsupported, warn
from .... import elementwise as ew
from ....arguments import ArrayLike
from ....creation import empty_like, zeros_like
from ...host import replaces
from .matrices import device_for, matrix_of
from .operators import LinearOperator, as_array
from .steps import Steps, arnoldi, epsilon, inner, kept, length, read, real_inner, steps_ahead

_Callback: TypeAlias = Callable[[Any], Any] | None


class System:
    """A x = b, with a first guess and a preconditioner, in one floating dtype."""

    def __init__(self, name: str, A: Any, b: ArrayLike, x0: ArrayLike, M: Any) -> None:
        device = device_for(name, A, b, x0, M)
        self.name, self.a = name, matrix_of(name, A, device)
        if M is None and hasattr(A, "psolve"):
            M = LinearOperator(self.a.shape, A.psolve, dtype=self.a.dtype)  # type: ignore[call-arg]
        self.m = None if M is None else matrix_of(name, M, device)
        if self.m is not None and self.m.shape != self.a.shape:
            raise ValueError(f"{name}: A has shape {self.a.shape}, and M {self.m.shape}")
        b = self._vector("b", as_array(b, device))
        given = map(np.dtype, (self.a.dtype, b.dtype))
        dtype = np.result_type(*(each if each.char in "fdFD" else float for each in given))
        self.b = b.astype(_dtypes.nearest(dtype, device.has_float64))
        self.x, self.r = zeros_like(self.b), self.b
        if isinstance(x0, str) and x0 != "Mb":
            raise ValueError(f"{name}: x0 must be a vector or 'Mb', got {x0!r}")
        if x0 is not None:
            guess = self.precondition(self.b) if isinstance(x0, str) else as_array(x0, device)
            self.x = self._vector("x0", guess).astype(self.b.dtype)
            self.r = self.b - self.times(self.x) if self.x.any() else self.b
        self.size = float(length(self.b))

    def _vector(self, role: str, x: Array) -> Array:
        n = self.a.shape[0]
        if x.shape not in ((n,), (n, 1)):
            raise ValueError(f"{self.name}: A has shape {self.a.shape}, and {role} {x.shape}")
        return x.reshape(n)

    def times(self, x: Array) -> Array:
        return self._product(self.a, x)

    def precondition(self, x: Array) -> Array:
        return x if self.m is None else self._product(self.m, x)

    def _product(self, operator: LinearOperator, x: Array) -> Array:
        if operator._is_plain:
            return operator.matvec(x).astype(x.dtype, casting="same_kind", copy=False)
        # The user's function may write to its argument, or return a buffer that it uses again.
        return operator.matvec(x.copy()).astype(x.dtype, casting="same_kind")

    def tolerance(self, rtol: float, atol: Any) -> float:
        """The residual's length that ends an iteration."""
        if atol is None or isinstance(atol, str) or atol < 0:
            raise ValueError(f"{self.name}: atol must be a number, and not negative, got {atol!r}")
        return max(float(atol), float(rtol) * self.size)

    def read(self, steps: Steps, count: int, callback: _Callback) -> Iterator[Any]:
        """The first `count` steps, with their figures on the host."""
        ahead = 1 if callback else steps_ahead(self.b, self.a, self.m)
        return read(islice(steps, max(0, count)), ahead)


def _conjugate_gradients(system: System) -> Steps:
    x, r, p, before = system.x, system.r, None, None
    while True:
        squares = real_inner(r, r)
        yield x, [squares]
        # In this order, each vector takes the place of its last value.
        kept(x)
        z = system.precondition(r)
        rho = squares if z is r else inner(r, z)
        p = z if p is None else kept(z + (rho / before) * p)
        del z
        q = system.times(p)
        alpha = rho / inner(p, q)
        x, r, before = x + alpha * p, r - alpha * q, rho
        del q
        kept(r)


@replaces("scipy.sparse.linalg")
def cg(
    A: Any, b: ArrayLike, x0: ArrayLike = None, *, rtol: float = 1e-5, atol: float = 0.0,
    maxiter: int | None = None, M: Any = None, callback: _Callback = None,
) -> tuple[Array, int]:  # fmt: skip
    """Conjugate gradients, for a positive definite `A`. `info` is 0, or `maxiter` if it ran out."""
    system = System("cg", A, b, x0, M)
    tolerance, x = system.tolerance(rtol, atol), system.x
    if not system.size:
        return system.b, 0
    maxiter = 10 * len(x) if maxiter is None else maxiter
    steps = system.read(_conjugate_gradients(system), maxiter + 1, callback)
    for step, (x, (squares,)) in enumerate(steps):
        if step and callback:
            callback(x)
        if step < maxiter and math.sqrt(squares) < tolerance:
            return x, 0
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
    maxiter: int | None = None, M: Any = None, callback: _Callback = None,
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


class _Projection:
    """The small least-squares problem of GMRES, which rotations keep triangular."""

    def __init__(self, size: float) -> None:
        self._columns: list[list[Any]] = []
        self._rotations: list[tuple[Any, Any]] = []
        self._side: list[Any] = [size]

    def add(self, column: list[Any]) -> float:
        """Take in a column of the Hessenberg matrix. Returns the least residual."""
        for k, (c, s) in enumerate(self._rotations):
            top, bottom = column[k : k + 2]
            column[k : k + 2] = c.conjugate() * top + s * bottom, c * bottom - s * top
        top, bottom = column[-2], abs(column[-1])
        size = math.hypot(abs(top), bottom)
        c, s = (top / size, bottom / size) if size else (1.0, 0.0)
        self._columns.append([*column[:-2], size])
        self._rotations.append((c, s))
        self._side[-1:] = c.conjugate() * self._side[-1], -s * self._side[-1]
        return abs(self._side[-1])

    def weights(self) -> list[Any]:
        """Those of the basis's rows in the best step."""
        y = self._side[:-1]
        for k, column in reversed([*enumerate(self._columns)]):
            y[k] = y[k] / column[k] if column[k] else 0.0
            y[:k] = (each - y[k] * entry for each, entry in zip(y[:k], column))
        return y


def _gmres_cycle(
    system: System, basis: Array, r: Array, target: float, most: int, report: _Callback
) -> tuple[Array, int, float, bool]:
    """The best step within a Krylov space; its size; the residual's estimate; whether it closed."""
    z = system.precondition(r)
    size = length(z)
    basis[0], projection, estimate, closed = z / size, _Projection(float(size)), 0.0, False
    steps = arnoldi(lambda v: system.precondition(system.times(v)), basis, 0)
    for _, column in system.read(steps, most, report):
        closed = abs(column[-1]) <= epsilon(r) * math.hypot(*map(abs, column))
        estimate = projection.add([*column[:-1], 0.0 if closed else column[-1]])
        if report:
            report(np.float64(estimate / system.size))
        if closed or estimate <= target:
            break
    weights = np.array(projection.weights(), r.dtype)
    return weights @ basis[: len(weights)], len(weights), estimate, closed


@replaces("scipy.sparse.linalg")
def gmres(
    A: Any, b: ArrayLike, x0: ArrayLike = None, *, rtol: float = 1e-5, atol: float = 0.0,
    restart: int | None = None, maxiter: int | None = None, M: Any = None,
    callback: _Callback = None, callback_type: str | None = None,
) -> tuple[Array, int]:  # fmt: skip
    """Restarted GMRES, preconditioned on the left. `maxiter` counts cycles of `restart` steps.

    The callback gets "x" after each cycle, or the "pr_norm" after each step. So does a "legacy"
    one, with which `maxiter` counts steps.
    """
    if callback_type not in (None, "x", "pr_norm", "legacy"):
        raise ValueError(f"gmres: callback_type can't be {callback_type!r}")
    if callback is not None and callback_type is None:
        warn("gmres: name a callback_type; SciPy will change its default", DeprecationWarning)
    system = System("gmres", A, b, x0, M)
    tolerance, x, r = system.tolerance(rtol, atol), system.x, system.r
    if not system.size or float(length(r)) < tolerance:
        return x if system.size else system.b, 0
    maxiter, restart = (
        10 * len(x) if maxiter is None else maxiter,
        20 if restart is None else restart,
    )
    if min(maxiter, restart) < 1:
        raise ValueError(f"gmres: needs at least one step, got {maxiter=} and {restart=}")
    basis = empty_like(x, shape=(min(restart, len(x)) + 1, len(x)))
    left = maxiter if callback and callback_type in (None, "legacy") else maxiter * restart
    report = None if callback_type == "x" else callback
    # A cycle sees only the preconditioned residual, so its target is adjusted by the true one.
    caution = 1.0
    target = float(length(system.precondition(system.b))) * min(1.0, tolerance / system.size)
    for _ in range(maxiter):
        step, taken, estimate, closed = _gmres_cycle(
            system, basis, r, target, min(left, restart), report
        )
        x, left = x + step, left - taken
        r = system.b - system.times(x)
        residual = float(length(r))
        if callback and callback_type == "x":
            callback(x)
        if residual <= tolerance:
            return x, 0
        if closed or not left:
            break
        caution = max(epsilon(x), caution / 4) if estimate <= target else min(1.0, 1.5 * caution)
        target = estimate * min(caution, tolerance / residual)
    return x, maxiter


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
    maxiter: int | None = None, M: Any = None, callback: _Callback = None, show: bool = False,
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
