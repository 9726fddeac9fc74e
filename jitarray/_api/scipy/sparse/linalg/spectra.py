"""A few eigenvalues or singular values, by Lanczos's method with thick restarts (Wu and Simon).

The basis stays on the device. The host decomposes its projection, of `ncv` rows.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..... import _dtypes
from ....._array import Array
from ....._errors import Unsupported, warn
from ....._runtime.device import Device
from ....arguments import ArrayLike
from ....creation import asarray, empty_like
from ....matrices import eye
from ...checks import generator_of
from ...host import replaces, theirs
from ...linalg.factors import lu_factor, lu_solve
from ...linalg.spectral import eigh, svd, svdvals
from .matrices import MatrixOperator, device_for, matrix_of
from .operators import LinearOperator, as_array
from .steps import Product, arnoldi, epsilon, orthogonalised, read, steps_ahead

# Up to this order, a sparse matrix that must be inverted is factorised as a dense one.
_DENSE_UP_TO = 2048
# For each `which`, what is least for the most wanted of rising values.
_RANKS: dict[str, Callable[[Any], Any]] = {
    "LM": lambda w: -abs(w), "SM": abs, "LA": np.negative, "SA": np.positive,
    "BE": lambda w: np.minimum(np.arange(len(w)) + 0.5, np.arange(len(w))[::-1]),
}  # fmt: skip


class _Problem(NamedTuple):
    """An operator that is Hermitian in a metric, and the wanted values in terms of its own."""

    product: Product
    metric: Product | None = None
    restored: Callable[[Any], Any] = np.positive


def _start(name: str, v0: ArrayLike, n: int, dtype: Any, device: Device, rng: Any) -> Array:
    dtype = _dtypes.nearest(
        np.dtype(dtype if np.dtype(dtype).char in "fdFD" else float), device.has_float64
    )
    v = as_array(rng.uniform(-1, 1, n) if v0 is None else v0, device).reshape(-1)
    if len(v) != n:
        raise ValueError(f"{name}: v0 has {len(v)} elements, and needs {n}")
    return v.astype(dtype)


def _extend(
    problem: _Problem, basis: Array, projection: Any, first: int, ahead: int, rng: Any
) -> None:
    """Fill the basis after row `first`, and the lower triangle of the projection."""
    # The user's function may write to its argument.
    product = problem.product if ahead > 1 else lambda v: problem.product(v.copy())
    while first < len(basis) - 1:
        for j, column in read(arnoldi(product, basis, first, problem.metric), ahead):
            # The entries above these are known already, and more exactly.
            projection[j : j + 2, j], first = np.real(column[-2:]), j + 1
            if not (size := math.hypot(*map(abs, column))) < math.inf:
                raise theirs("scipy.sparse.linalg").ArpackError(-9999, {-9999: "NaN or infinity"})
            if abs(column[-1]) <= 4 * epsilon(basis) * size:
                # The space is invariant, so any other direction will do.
                fresh = _start("eigsh", None, basis.shape[1], basis.dtype, basis.device, rng)
                basis[first] = orthogonalised(fresh, basis[:first], problem.metric)[0]
                projection[first, j] = 0
                break


def _lanczos(
    name: str, problem: _Problem, start: Array, k: int, which: str, ncv: int | None,
    maxiter: int | None, tol: float, ahead: int, rng: Any,
) -> tuple[Array, Array]:  # fmt: skip
    """The wanted values in rising order, and their vectors as columns."""
    n, eps = len(start), epsilon(start)
    size = min(n, max(2 * k + 1, 20) if ncv is None else ncv)
    maxiter = 10 * n if maxiter is None else maxiter
    if maxiter < 1 or (size <= k and size < n) or which not in _RANKS:
        raise ValueError(f"{name}: can't find {k} values with {which=}, {ncv=} and {maxiter=}")
    basis, first = empty_like(start, shape=(size + 1, n)), 0
    basis[0] = orthogonalised(start, basis[:0], problem.metric)[0]
    projection = np.zeros((size + 1, size))
    for step in range(maxiter):
        _extend(problem, basis, projection, first, ahead, rng)
        values, vectors = np.linalg.eigh(projection[:size])
        order = np.argsort(_RANKS[which](values), kind="stable")
        couplings = projection[size, -1] * vectors[-1] * (size < n)
        bounds = max(tol, eps / 2) * np.maximum(abs(values), eps ** (2 / 3) * abs(values).max())
        found = order[:k][(abs(couplings) <= bounds)[order[:k]]]
        if len(found) == k or step == maxiter - 1:
            break
        first = k + (size - k) // 3 + min(len(found), (size - k - 1) // 3)
        basis[:first] = vectors[:, order[:first]].T.astype(start.dtype) @ basis[:size]
        basis[first] = basis[size]
        projection[...] = 0
        projection[:first, :first] = np.diag(values[order[:first]])
        projection[first, :first] = couplings[order[:first]]
    found = found[np.argsort(problem.restored(values[found]))]
    restored = asarray(problem.restored(values[found]), start.real.dtype, device=start.device)
    columns = (vectors[:, found].T.astype(start.dtype) @ basis[:size]).T
    if len(found) < k:
        message = f"{name} found {len(found)} of {k} values in {maxiter} restarts"
        raise theirs("scipy.sparse.linalg").ArpackNoConvergence(message, restored, columns)
    return restored, columns


def _inverse(given: Any, like: Array, *terms: tuple[float, LinearOperator | None]) -> Product:
    """The operator that was given, or the inverse of a weighted sum. None is the identity."""
    if given is not None:
        return matrix_of("eigsh", given, like.device).matvec
    operators = [a for _, a in terms if a is not None]
    is_dense = all(isinstance(a, MatrixOperator) and isinstance(a.A, Array) for a in operators)
    if len(like) > _DENSE_UP_TO and not is_dense:
        raise Unsupported("eigsh: the device has no sparse factorisation; give OPinv or Minv")
    identity = eye(len(like), dtype=like.dtype, device=like.device)
    factors = lu_factor(sum(f * (identity if a is None else _dense(a, identity)) for f, a in terms))
    return lambda v: lu_solve(factors, v, check_finite=False)


def _dense(a: LinearOperator, identity: Array) -> Array:
    if not isinstance(a, MatrixOperator):
        return a.matmat(identity)
    return a.A if isinstance(a.A, Array) else a.A.toarray()


def _transformed(
    a: LinearOperator, m: LinearOperator | None, sigma: Any, mode: str, inverse: Any, like: Array
) -> _Problem:
    metric = None if m is None else m.matvec
    if sigma is None:
        solve = None if m is None else _inverse(inverse, like, (1, m))
        return _Problem(a.matvec if solve is None else lambda v: solve(a.matvec(v)), metric)
    if mode not in ("normal", "buckling", "cayley") or (
        mode != "normal" and like.dtype.kind == "c"
    ):
        raise ValueError(f"eigsh: mode can't be {mode!r} for {like.dtype}")
    shift, mass = float(sigma), metric or (lambda v: v)
    shifted = _inverse(inverse, like, (1, a), (-shift, m))
    if mode == "normal":
        return _Problem(lambda v: shifted(mass(v)), metric, lambda w: shift + 1 / w)
    if mode == "buckling":
        return _Problem(lambda v: shifted(a.matvec(v)), a.matvec, lambda w: shift * w / (w - 1))
    return _Problem(
        lambda v: shifted(a.matvec(v) + shift * mass(v)),
        metric,
        lambda w: shift * (w + 1) / (w - 1),
    )


@replaces("scipy.sparse.linalg")
def eigsh(
    A: Any, k: int = 6, M: Any = None, sigma: float | None = None, which: str = "LM",
    v0: ArrayLike = None, ncv: int | None = None, maxiter: int | None = None, tol: float = 0,
    return_eigenvectors: bool = True, Minv: Any = None, OPinv: Any = None, mode: str = "normal",
    rng: Any = None,
) -> Any:  # fmt: skip
    """`k` eigenvalues of A x = w M x for a Hermitian `A`, in rising order, and their vectors.

    A large sparse problem with `sigma` but no `OPinv`, or with `M` but no `Minv`, falls back.
    """
    device = device_for("eigsh", A, M, v0, Minv, OPinv)
    a, m = matrix_of("eigsh", A, device), None if M is None else matrix_of("eigsh", M, device)
    n, inverse = a.shape[0], Minv if sigma is None else OPinv
    if k < 1 or (m is not None and m.shape != a.shape):
        raise ValueError(f"eigsh: can't find {k} values of {a} with M = {m}")
    if k >= n:
        warn(f"eigsh: {k=} asks for all {n} values, which is a task for eigh", RuntimeWarning)
        if not isinstance(A, Array | np.ndarray) or not isinstance(M, Array | np.ndarray | None):
            raise TypeError(f"eigsh: only dense matrices can give all of their {n} values")
        return eigh(A, M, eigvals_only=not return_eigenvectors)
    if (Minv is not None and (M is None or sigma is not None)) or (
        OPinv is not None and sigma is None
    ):
        raise ValueError(f"eigsh: OPinv goes with a sigma, and Minv with an M and none; {sigma=}")
    random = generator_of("eigsh", np.random.default_rng() if rng is None else rng, None)
    start = _start("eigsh", v0, n, a.dtype, device, random)
    if which == "BE" and start.dtype.kind == "c":
        raise ValueError(f"eigsh: which can't be 'BE' for {start.dtype}")
    problem = _transformed(a, m, sigma, mode, inverse, start)
    ahead = steps_ahead(start[:1], a, m) if inverse is None else 1
    found = _lanczos("eigsh", problem, start, k, which, ncv, maxiter, tol, ahead, random)
    if return_eigenvectors:
        return found
    # Alone, they come as ARPACK gives them: the most wanted last.
    is_ranked = sigma is None and which != "BE"
    return found[0][(-_RANKS[which](found[0])).argsort()] if is_ranked else found[0]


def _whole(role: str, value: Any, low: int, high: float = math.inf) -> int:
    if int(value) != value or not low <= value <= high:
        raise ValueError(f"svds: {role} must be a whole number from {low} to {high}, got {value}")
    return int(value)


@replaces("scipy.sparse.linalg")
def svds(
    A: Any, k: int = 6, ncv: int | None = None, tol: float = 0, which: str = "LM",
    v0: ArrayLike = None, maxiter: int | None = None, return_singular_vectors: bool | str = True,
    solver: str = "arpack", rng: Any = None, options: Any = None, *, random_state: Any = None,
) -> Any:  # fmt: skip
    """The `k` largest or smallest singular values, rising, as u, s and vh.

    Every `solver` is Lanczos's method on the smaller of AᴴA and AAᴴ.
    """
    solver, which, wanted = str(solver).lower(), str(which).upper(), return_singular_vectors
    if solver not in ("arpack", "lobpcg", "propack") or which not in ("LM", "SM"):
        raise ValueError(f"svds: has no {solver=} with {which=}")
    if not 0 <= tol < math.inf or wanted not in {True, False, "u", "vh"}:
        raise ValueError(f"svds: can't take {tol=} with {return_singular_vectors=}")
    device = device_for("svds", A, v0)
    a = matrix_of("svds", A, device, square=False)
    if a.dtype == bool:
        raise ValueError("svds: needs numbers, got bool")
    n, is_wide = min(a.shape), a.shape[0] < a.shape[1]
    k, tall = _whole("k", k, 1, n - (solver != "propack")), a.H if is_wide else a
    ncv = None if ncv is None or solver != "arpack" else _whole("ncv", ncv, k + 1, n - 1)
    maxiter = None if maxiter is None else _whole("maxiter", maxiter, 1)
    if v0 is not None:
        v0, length = as_array(v0, device), a.shape[0] if solver == "propack" else n
        if v0.dtype.kind not in "fc" or v0.shape != (length,):
            raise ValueError(f"svds: v0 must be {length} floats, got {v0.shape} of {v0.dtype}")
        v0 = v0 if length == n else a.rmatvec(v0)
    random = generator_of("svds", rng, random_state)
    start = _start("svds", v0, n, a.dtype, device, random)
    problem, ahead = _Problem(lambda v: tall.rmatvec(tall.matvec(v))), steps_ahead(start[:1], a)
    space = _lanczos("svds", problem, start, k, which, ncv, maxiter, tol * tol, ahead, random)[1]
    # Squaring lost half the digits of the small values, which the matrix itself gives back.
    image = tall.matmat(space)
    if not wanted:
        return svdvals(image)[::-1]
    u, values, turn = svd(image, full_matrices=False)
    u, v = (u, space @ turn.conj().T)[:: -1 if is_wide else 1]
    left, right = u[:, ::-1], v[:, ::-1].conj().T
    return None if wanted == "vh" else left, values[::-1], None if wanted == "u" else right
