"""The LU and Cholesky factorisations, and solutions from their triangles."""

from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from ...._array import Array
from ...._routines.linalg import lu as elimination
from ...._routines.linalg import triangular
from ...arguments import ArrayLike, view_of
from ...creation import zeros_like
from ...indexing import take_along_axis
from ...linalg import solvers
from ...manipulation import atleast_2d
from ...matrices import eye, tril, triu
from ...ranges import arange
from ..checks import check_values
from ..host import replaces
from .arguments import check_matrices, matrices, operands, stacked, system, warn_of_accuracy


def substituted(a: Array, b: Array, *triangles: tuple[bool, bool]) -> Array:
    """For stacks, `b` over triangles of `a`: whether each is lower, and has a unit diagonal."""
    x = b.copy(order="C")
    with x.device.lock:
        for lower, unit in triangles if x.size else ():
            triangular.solve(a._view, x._view, lower, unit)
    return x


def _turned(name: str, a: Array, trans: Any) -> tuple[Array, bool]:
    """The matrices that `trans` asks for, and whether they are transposed."""
    if trans not in (0, 1, 2, "N", "T", "C"):
        raise ValueError(f"{name}: trans must be 0, 1, 2, 'N', 'T' or 'C', got {trans!r}")
    if trans in (0, "N"):
        return a, False
    return (a.conj() if trans in (2, "C") else a).mT, True


@replaces("scipy.linalg")
def solve_triangular(
    a: ArrayLike, b: ArrayLike, trans: int | str = 0, lower: bool = False,
    unit_diagonal: bool = False, overwrite_b: bool = False, check_finite: bool = True,
) -> Array:  # fmt: skip
    """The solution of a @ x = b, from one triangle of `a`, or of its transpose or adjoint."""
    name = "solve_triangular"
    a, b = operands(name, check_finite, a, b)
    check_matrices(name, a)
    a, b, _, shaped = system(name, a, b)
    if b.size and not unit_diagonal and not (diagonal := a.diagonal(0, 1, 2)).all():
        place = int((diagonal == 0).argmax()) % a.shape[1]
        raise LinAlgError(f"{name}: Singular matrix, with a zero at place {place} of its diagonal")
    a, transposed = _turned(name, a, trans)
    return shaped(substituted(a, b, (bool(lower) != transposed, bool(unit_diagonal))))


def _eliminated(a: Array) -> tuple[Array, Array, Any]:
    """The packed factors, the swaps, and which matrices have a zero pivot."""
    leading, steps = a.shape[:-2], min(a.shape[-2:])
    if not a.size:
        return a.copy(), zeros_like(a, "int32", shape=(*leading, steps)), np.False_
    packed, swaps, singular = map(Array, elimination.factor(stacked(a, leading)._view))
    return packed.reshape(a.shape), swaps.reshape(*leading, steps), singular


def _row_order(swaps: Array, n: int, inverse: bool) -> Array:
    stack = stacked(swaps, swaps.shape[:-1], 1).astype("int32", copy=False)
    if not stack.size:
        return zeros_like(stack, shape=(*swaps.shape[:-1], n)) + arange(
            n, dtype="int32", device=swaps.device
        )
    return Array(elimination.row_order(stack._view, n, inverse)).reshape(*swaps.shape[:-1], n)


@replaces("scipy.linalg")
def lu_factor(
    a: ArrayLike, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[Array, Array]:
    """L and U in one matrix, and the row that each step swapped in. Warns of a zero pivot."""
    packed, swaps, singular = _eliminated(matrices("lu_factor", a, check_finite, square=False))
    if singular.any():
        warn_of_accuracy(f"lu_factor: a matrix of shape {packed.shape[-2:]} has a zero pivot")
    return packed, swaps


@replaces("scipy.linalg")
def lu_solve(
    lu_and_piv: tuple[ArrayLike, ArrayLike], b: ArrayLike, trans: int = 0,
    overwrite_b: bool = False, check_finite: bool = True,
) -> Array:  # fmt: skip
    """The solution of a @ x = b, from what `lu_factor` gave. Bad swaps raise IndexError."""
    name = "lu_solve"
    a, b = operands(name, False, lu_and_piv[0], b)
    swaps = Array(view_of(name, lu_and_piv[1], a.device))
    check_values(name, check_finite, b)
    check_matrices(name, a)
    if swaps.shape[-1:] != a.shape[-1:]:
        raise ValueError(f"{name}: swaps of shape {swaps.shape} don't fit the factors {a.shape}")
    a, b, leading, shaped = system(name, a, b, swaps.shape[:-1])
    a, transposed = _turned(name, a, trans)
    order = _row_order(stacked(swaps, leading, 1), a.shape[1], transposed)[..., None]
    if transposed:
        return shaped(take_along_axis(substituted(a, b, (True, False), (False, True)), order, 1))
    return shaped(substituted(a, take_along_axis(b, order, 1), (True, True), (False, False)))


@replaces("scipy.linalg")
def lu(
    a: ArrayLike, permute_l: bool = False, overwrite_a: bool = False, check_finite: bool = True,
    p_indices: bool = False,
) -> tuple[Array, ...]:  # fmt: skip
    """P, L and U with a = P @ L @ U; P as indices of L's rows; with `permute_l`, P @ L and U."""
    packed, swaps, _ = _eliminated(matrices("lu", a, check_finite, square=False))
    rows, steps = packed.shape[-2], swaps.shape[-1]
    lower = tril(packed[..., :steps], -1) + eye(rows, steps, 0, packed.dtype, device=packed.device)
    upper, order = triu(packed[..., :steps, :]), _row_order(swaps, rows if steps else 0, True)
    if permute_l:
        return take_along_axis(lower, order[..., None], -2) if steps else lower, upper
    if not p_indices:
        chosen = order[..., None] == arange(order.shape[-1], device=order.device)
        order = chosen.astype(packed.real.dtype)
    return order, lower, upper


@replaces("scipy.linalg")
def cholesky(
    a: ArrayLike, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> Array:
    """The upper triangular U with a = Uᴴ U or, with `lower`, Uᴴ. Reads only that triangle."""
    x = atleast_2d(*operands("cholesky", check_finite, a))
    check_matrices("cholesky", x)
    return solvers.cholesky(x, upper=not lower)


@replaces("scipy.linalg")
def cho_factor(
    a: ArrayLike, lower: bool = False, overwrite_a: bool = False, check_finite: bool = True
) -> tuple[Array, Any]:
    """The arguments for `cho_solve`. The factor's other triangle holds zeros."""
    factor = cholesky(a, lower, check_finite=check_finite)
    return factor, np.full(factor.shape[:-2], lower) if factor.ndim > 2 else lower


def from_cholesky(factor: Array, b: Array, lower: bool) -> Array:
    """For stacks, the solution from a Cholesky factor."""
    left, right = (factor, factor.conj().mT) if lower else (factor.conj().mT, factor)
    return substituted(right, substituted(left, b, (True, False)), (False, False))


@replaces("scipy.linalg")
def cho_solve(
    c_and_lower: tuple[ArrayLike, Any], b: ArrayLike, overwrite_b: bool = False,
    check_finite: bool = True,
) -> Array:  # fmt: skip
    """The solution of a @ x = b, from what `cho_factor` gave."""
    factor, b = operands("cho_solve", check_finite, c_and_lower[0], b)
    check_matrices("cho_solve", factor)
    if (lower := np.asarray(c_and_lower[1], bool)).any() != lower.all() and lower.size:
        raise ValueError(f"cho_solve: the factors must all be lower or all upper, got {lower}")
    factor, b, _, shaped = system("cho_solve", factor, b)
    return shaped(from_cholesky(factor, b, bool(lower.any())))
