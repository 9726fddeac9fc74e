"""Hermitian eigenproblems, singular values, and least squares."""

import math
from typing import Any

import numpy as np

from ...._array import Array
from ...._routines.linalg.spectral import from_lower
from ...._scalar import unwrapped
from ...arguments import ArrayLike, array_of
from ...creation import zeros_like
from ...linalg import solvers, spectral
from ...linalg.least_squares import fit
from ...manipulation import atleast_1d
from ...matrices import eye
from ...searching import where
from ..host import replaces
from .arguments import check_matrices, matrices, operands, system
from .factors import substituted

_DRIVERS = {False: (None, "evr", "evx", "ev", "evd"), True: (None, "gvx", "gv", "gvd")}


def _generalised(a: Array, b: Array, kind: int, values_only: bool) -> tuple[Array, Array | None]:
    """With b = L Lᴴ, each type is a standard problem. Only lower triangles are read."""
    if b.shape[-2:] != a.shape[-2:] or kind not in (1, 2, 3):
        raise ValueError(f"eigh: can't solve type {kind!r} for shapes {a.shape} and {b.shape}")
    a, factor, leading, shaped = system("eigh", a, solvers.cholesky(b))
    a, adjoint = Array(from_lower(a._view)), factor.conj().mT
    if kind == 1:
        reduced = substituted(
            factor, substituted(factor, a, (True, False)).conj().mT, (True, False)
        )
    else:
        reduced = adjoint @ a @ factor
    if values_only:
        return spectral.eigvalsh(shaped(reduced)), None
    values, vectors = spectral.eigh(reduced)
    vectors = factor @ vectors if kind == 3 else substituted(adjoint, vectors, (False, False))
    return values.reshape(*leading, a.shape[1]), shaped(vectors)


def _subset(values: Array, by_index: Any, by_value: Any) -> slice:
    if by_index is not None:
        low, high = map(int, by_index)
        if by_value is not None or not 0 <= low <= high < values.shape[-1]:
            raise ValueError(
                f"eigh: of {values.shape[-1]} values, can't take {by_index}, {by_value}"
            )
        return slice(low, high + 1)
    low, high = by_value
    if not low < high:
        raise ValueError(f"eigh: subset_by_value is an empty range, {by_value}")
    ends = [(values <= bound).sum(axis=-1) for bound in (low, high)]
    if any(end.min() != end.max() for end in ends):
        raise ValueError(f"eigh: the matrices differ in which values lie in {by_value}")
    return slice(*(int(end.min()) for end in ends))


@replaces("scipy.linalg")
def eigh(
    a: ArrayLike, b: ArrayLike = None, *, lower: bool = True, eigvals_only: bool = False,
    overwrite_a: bool = False, overwrite_b: bool = False, type: int = 1, check_finite: bool = True,
    subset_by_index: Any = None, subset_by_value: Any = None, driver: str | None = None,
) -> Any:  # fmt: skip
    """Rising eigenvalues and their vectors, for a x = w x or, with a positive definite `b`, for
    a x = w b x (type 1), a b x = w x (2) or b a x = w x (3). A subset costs as much as all."""
    in_part = subset_by_index is not None or subset_by_value is not None
    if driver not in (drivers := _DRIVERS[b is not None][: -2 if in_part else None]):
        raise ValueError(f"eigh: for this problem, driver must be in {drivers}, got {driver!r}")
    given = operands("eigh", check_finite, *([a] if b is None else [a, b]))
    for x in given:
        check_matrices("eigh", x)
    a, *others = given if lower else (x.conj().mT for x in given)
    if others:
        values, vectors = _generalised(a, others[0], type, eigvals_only)
    else:
        values, vectors = (spectral.eigvalsh(a), None) if eigvals_only else spectral.eigh(a)
    if in_part and values.size:
        kept = _subset(values, subset_by_index, subset_by_value)
        values, vectors = values[..., kept], None if vectors is None else vectors[..., kept]
    return values if eigvals_only else (values, vectors)


@replaces("scipy.linalg")
def eigvalsh(
    a: ArrayLike, b: ArrayLike = None, *, lower: bool = True, overwrite_a: bool = False,
    overwrite_b: bool = False, type: int = 1, check_finite: bool = True,
    subset_by_index: Any = None, subset_by_value: Any = None, driver: str | None = None,
) -> Array:  # fmt: skip
    """The eigenvalues that `eigh` gives."""
    return eigh(
        a, b, lower=lower, eigvals_only=True, type=type, check_finite=check_finite,
        subset_by_index=subset_by_index, subset_by_value=subset_by_value, driver=driver,
    )  # fmt: skip


@replaces("scipy.linalg")
def svd(
    a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, overwrite_a: bool = False,
    check_finite: bool = True, lapack_driver: str = "gesdd",
) -> Any:  # fmt: skip
    """U, the falling singular values and Vh; without `compute_uv`, the values alone."""
    if lapack_driver not in ("gesdd", "gesvd"):
        error = ValueError if isinstance(lapack_driver, str) else TypeError
        raise error(f"svd: lapack_driver must be 'gesdd' or 'gesvd', got {lapack_driver!r}")
    found = spectral.svd(matrices("svd", a, check_finite, square=False), full_matrices, compute_uv)
    return tuple(found) if compute_uv else found


@replaces("scipy.linalg")
def svdvals(a: ArrayLike, overwrite_a: bool = False, check_finite: bool = True) -> Array:
    """The singular values of each matrix, in falling order."""
    return spectral.svdvals(matrices("svdvals", a, check_finite, square=False))


@replaces("scipy.linalg")
def diagsvd(s: ArrayLike, M: int, N: int) -> Array:
    """The M x N matrices with the singular values `s` on their diagonals."""
    values = array_of("diagsvd", s)
    if values.shape[-1:] != (min(M, N),):
        raise ValueError(f"diagsvd: a {M} x {N} matrix has no diagonal of shape {values.shape}")
    spread = values[..., None] if M < N else values[..., None, :]
    return where(eye(M, N, dtype=bool, device=values.device), spread, values.dtype.type(0))


def _pseudo_inverse(
    name: str, u: Array, values: Array, v: Array, atol: Any, rtol: Any, return_rank: bool
) -> Any:
    atol = 0.0 if atol is None else atol
    rtol = max(u.shape[-2], v.shape[-2]) * float(np.finfo(u.dtype).eps) if rtol is None else rtol
    if atol < 0 or rtol < 0:
        raise ValueError(f"{name}: a tolerance is negative: {atol=}, {rtol=}")
    kept = abs(values) > atol + rtol * abs(values).max(axis=-1, keepdims=True, initial=0)
    inverse = (v * where(kept, 1 / values, 0)[..., None, :]) @ u.conj().mT
    return (inverse, kept.sum(axis=-1)) if return_rank else inverse


@replaces("scipy.linalg")
def pinv(
    a: ArrayLike, *, atol: float | None = None, rtol: float | None = None,
    return_rank: bool = False, check_finite: bool = True,
) -> Any:  # fmt: skip
    """The pseudo-inverse, without the singular values up to atol + rtol times the largest."""
    u, values, vh = spectral.svd(matrices("pinv", a, check_finite, square=False), False)
    return _pseudo_inverse("pinv", u, values, vh.conj().mT, atol, rtol, return_rank)


@replaces("scipy.linalg")
def pinvh(
    a: ArrayLike, atol: float | None = None, rtol: float | None = None, lower: bool = True,
    return_rank: bool = False, check_finite: bool = True,
) -> Any:  # fmt: skip
    """`pinv` for Hermitian matrices, from one triangle."""
    values, vectors = spectral.eigh(matrices("pinvh", a, check_finite), "L" if lower else "U")
    return _pseudo_inverse("pinvh", vectors, values, vectors, atol, rtol, return_rank)


@replaces("scipy.linalg")
def lstsq(
    a: ArrayLike, b: ArrayLike, cond: float | None = None, overwrite_a: bool = False,
    overwrite_b: bool = False, check_finite: bool = True, lapack_driver: str | None = None,
) -> tuple[Array, Array, Array, Array | None]:  # fmt: skip
    """The shortest x that brings a @ x nearest to `b`; the residuals, rank and singular values.

    Every driver takes the singular value decomposition.
    """
    if lapack_driver not in (None, "gelsd", "gelsy", "gelss"):
        raise ValueError(f"lstsq: lapack_driver can't be {lapack_driver!r}")
    a, b = operands("lstsq", check_finite, a, b)
    check_matrices("lstsq", a, square=False)
    left, right, leading, shaped = system("lstsq", a, atleast_1d(b))
    eps = float(np.finfo(a.dtype).eps)
    cutoff = eps if cond is None else float(cond) if cond >= 0 else eps / 2
    x, misses, kept, values = map(Array, fit(left._view, right._view, cutoff))
    (rows, columns), rank, terse = a.shape[-2:], kept.sum(axis=1), lapack_driver == "gelsy"
    if rows > columns and not terse:
        squares = (misses * misses.conj()).sum(axis=1)
        residuals = where(rank[:, None] < columns, math.nan, squares).reshape(
            leading + b.shape[1:][-1:]
        )
    else:
        residuals = zeros_like(x, shape=(*leading, 0))
    values = values.reshape(*leading, min(rows, columns))
    return (
        shaped(x),
        unwrapped(residuals),
        unwrapped(rank.reshape(leading)),
        None if terse else values,
    )
