"""Solutions, inverses, determinants and norms."""

from typing import Any

import numpy as np

from .... import _dtypes
from ...._array import Array
from ...arguments import ArrayLike, array_of
from ...joining import concat
from ...linalg import norms, solvers
from ...manipulation import atleast_1d, atleast_2d
from ...matrices import eye, tril, triu
from ..checks import check_values
from ..host import replaces
from .arguments import check_matrices, matrices, operands, system, warn_of_accuracy
from .factors import from_cholesky, solve_triangular

_STRUCTURES = {
    None: "gen", "general": "gen", "banded": "gen", "symmetric": "sym", "hermitian": "her",
    "positive definite": "pos", "diagonal": (0, 0), "tridiagonal": (1, 1),
    "upper triangular": (0, None), "lower triangular": (None, 0),
}  # fmt: skip


def _assumed(name: str, a: Array, assume_a: str | None, lower: bool) -> tuple[Array, Any]:
    """The matrices that the part of `a` which is read stands for, and their structure."""
    structure = _STRUCTURES.get(assume_a, assume_a)
    if structure not in _STRUCTURES.values():
        raise ValueError(f"{name}: assume_a must be one of {[*_STRUCTURES]}, got {assume_a!r}")
    if isinstance(structure, tuple):
        below, above = structure
        a = a if below is None else triu(a, -below)
        return a if above is None else tril(a, above), structure
    if structure != "gen":
        half, strict = (tril(a), tril(a, -1)) if lower else (triu(a), triu(a, 1))
        a = half + (strict if structure == "sym" else strict.conj()).mT
    return a, structure


def _solved(name: str, a: Array, b: Array, structure: Any) -> Array:
    if structure == "pos":
        factor, b, _, shaped = system(name, solvers.cholesky(a), b)
        return shaped(from_cholesky(factor, b, lower=True))
    if isinstance(structure, tuple) and 0 in structure:
        return solve_triangular(a, b, lower=structure[1] == 0, check_finite=False)
    return solvers.solve(a, b)


def _check_condition(name: str, a: Array, inverse_norms: Array) -> None:
    condition = float((abs(a).sum(axis=-1).max(axis=-1) * inverse_norms).max())
    if condition * float(np.finfo(a.dtype).eps) > 1:
        warn_of_accuracy(f"{name}: the condition number is at least {condition:.3g}")


@replaces("scipy.linalg")
def solve(
    a: ArrayLike, b: ArrayLike, lower: bool = False, overwrite_a: bool = False,
    overwrite_b: bool = False, check_finite: bool = True, assume_a: str | None = None,
    transposed: bool = False,
) -> Array:  # fmt: skip
    """The solution of a @ x = b. Warns if a lower bound on the condition number passes 1 / eps."""
    a, b = operands("solve", check_finite, a, b)
    a, b = atleast_2d(a), atleast_1d(b)
    check_matrices("solve", a)
    if transposed and a.dtype.kind == "c":
        raise NotImplementedError(f"solve: `transposed` is ambiguous for {a.dtype}")
    a, structure = _assumed("solve", a, assume_a, lower)
    if transposed:
        a, structure = a.mT, structure[::-1] if isinstance(structure, tuple) else structure
    if a.size == 1 and b.size:
        return b * solvers.inv(a).reshape((1,) * (a.ndim - (b.ndim == 1)))
    n, columns = a.shape[-1], b[:, None] if b.ndim == 1 else b
    if columns.shape[-2] != n or not a.size or not b.size:
        _, empty, _, shaped = system("solve", a, b)
        return shaped(empty.copy())
    # Two more right-hand sides, of size 1, show how much the inverse magnifies.
    probes = np.sign(np.sin(np.outer(np.arange(1, n + 1) ** 2, [1.0, 0.0]) + 1)).astype(b.dtype)
    sides = concat([columns, np.broadcast_to(probes, (*columns.shape[:-1], 2))], axis=-1)
    x = _solved("solve", a, sides, structure)
    _check_condition("solve", a, abs(x[..., -2:]).max(axis=(-2, -1)))
    return (x[..., 0] if b.ndim == 1 else x[..., :-2]).copy()


@replaces("scipy.linalg")
def inv(
    a: ArrayLike, overwrite_a: bool = False, check_finite: bool = True, *,
    assume_a: str | None = None, lower: bool = False,
) -> Array:  # fmt: skip
    """The inverse of each matrix. Warns if the condition number passes 1 / eps."""
    if assume_a not in (*_STRUCTURES, *_STRUCTURES.values()):
        raise KeyError(f"inv: assume_a can't be {assume_a!r}")
    x, structure = _assumed("inv", matrices("inv", a, check_finite), assume_a, lower)
    if not x.size:
        return x.copy()
    inverse = _solved("inv", x, eye(x.shape[-1], dtype=x.dtype, device=x.device), structure)
    _check_condition("inv", x, abs(inverse).sum(axis=-1).max(axis=-1))
    return inverse


@replaces("scipy.linalg")
def det(a: ArrayLike, overwrite_a: bool = False, check_finite: bool = True) -> Array:
    """The determinant of each matrix, in double precision if the device has it."""
    x = matrices("det", a, check_finite)
    widest = _dtypes.nearest(np.promote_types(x.dtype, np.float64), x.device.has_float64)
    return solvers.det(x.astype(widest, copy=False))


@replaces("scipy.linalg")
def norm(
    a: ArrayLike, ord: Any = None, axis: Any = None, keepdims: bool = False,
    check_finite: bool = True,
) -> Array:  # fmt: skip
    """`jitarray.linalg.norm`, which first refuses NaN and infinity."""
    x = array_of("norm", a)
    check_values("norm", check_finite, x)
    return norms.norm(x, ord, axis, keepdims)
