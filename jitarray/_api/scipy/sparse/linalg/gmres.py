"""Restarted GMRES, from Saad and Schultz (1986)."""

import math
from typing import Any

import numpy as np

from ....._array import Array
from ....._errors import warn
from ....arguments import ArrayLike
from ....creation import empty_like
from ...host import replaces
from .steps import arnoldi, epsilon, length
from .system import Callback, System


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
    system: System, basis: Array, r: Array, target: float, most: int, report: Callback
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
    callback: Callback = None, callback_type: str | None = None,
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
