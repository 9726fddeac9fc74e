"""The functions of linalg that rest on the LU and Cholesky factorisations."""

import math
import operator
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from ... import _layout
from ..._array import Array
from ..._dtypes import real_part
from ..._engine.nodes import View, allocate
from ..._engine.record import copy
from ..._layout import Shape
from ..._routines.elementwise import apply, cast, common_dtype, widened
from ..._routines.host import constant, to_host
from ..._routines.linalg import lu
from ..._routines.linalg.cholesky import cholesky as factor
from ..._routines.matmul import matmul
from ..._routines.ranges import diagonal_numbers
from ..._routines.shape import (
    broadcast,
    expand,
    flatten,
    in_order,
    laid_out,
    move_axes,
    order_of,
    pick,
    reshape,
)
from ..arguments import ArrayLike, view_of, views_of
from ..registry import mirrors
from .arguments import check_square, stack_of, unstacked


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


def _check(name: str, failed: View, leading: Shape, problem: str) -> None:
    """Read one flag for each matrix, and name the first that failed."""
    flags = to_host(failed)
    if np.count_nonzero(flags):
        index = tuple(map(int, np.unravel_index(flags.argmax(), leading)))
        which = f" at index {index} of a stack of shape {leading}" if leading else ""
        raise LinAlgError(f"{name}: {problem}{which}")


@mirrors(np.linalg.cholesky)
def cholesky(x: ArrayLike, /, *, upper: bool = False) -> Array:
    """The lower triangular L with x = L Lᴴ or, with `upper`, Lᴴ. Reads only that triangle of `x`.

    Raises LinAlgError if a matrix is not positive definite.
    """
    a, leading = stack_of("cholesky", x, square=True)
    if not a.size:
        return unstacked(copy(a), leading)
    result, failed = factor(a, bool(upper))
    _check("cholesky", failed, leading, "Matrix is not positive definite")
    return unstacked(result, leading)


def _determinants(name: str, x: ArrayLike) -> tuple[lu.Determinants, Shape]:
    a, leading = stack_of(name, x, square=True)
    if a.size:
        return lu.determinants(a), leading
    empty_product = (1, a.dtype), (1, a.dtype), (0, real_part(a.dtype))
    results = (constant(name, a.device, *each, a.shape[:1]) for each in empty_product)
    return lu.Determinants(*results), leading


@mirrors(np.linalg.det)
def det(a: ArrayLike) -> Array:
    """The determinant of each matrix. The product of the pivots can't overflow on the way."""
    found, leading = _determinants("det", a)
    return unstacked(found.values, leading)


@mirrors(np.linalg.slogdet)
def slogdet(a: ArrayLike) -> SlogdetResult:
    """The sign of each determinant and the logarithm of its modulus: 0 and -inf if it is zero."""
    found, leading = _determinants("slogdet", a)
    return SlogdetResult(unstacked(found.signs, leading), unstacked(found.logarithms, leading))


def _solved(name: str, a: View, b: View | None, leading: Shape) -> View:
    found = lu.solve(a, b)
    _check(name, found.singular, leading, "Singular matrix")
    return found.solution


def _inverse(name: str, x: ArrayLike) -> View:
    a, leading = stack_of(name, x, square=True)
    return reshape(_solved(name, a, None, leading) if a.size else copy(a), leading + a.shape[1:])


@mirrors(np.linalg.inv)
def inv(a: ArrayLike) -> Array:
    """The inverse of each matrix. Raises LinAlgError if one is singular."""
    return Array(_inverse("inv", a))


@mirrors(np.linalg.solve)
def solve(a: ArrayLike, b: ArrayLike) -> Array:
    """The solution of a @ x = b. Only a 1-d `b` is a vector, and leading axes broadcast.

    Raises LinAlgError if a matrix is singular.
    """
    return Array(_solution("solve", *views_of("solve", a, b)))


def _solution(name: str, a: View, b: View) -> View:
    a, b = widened(a), widened(b)
    check_square(name, a)
    mismatch = not b.ndim or b.shape[-min(2, b.ndim)] != a.shape[-1]
    pairs = zip(reversed(a.shape[:-2]), reversed(b.shape[:-2]))
    if mismatch or any(p != q and 1 not in (p, q) for p, q in pairs):
        raise ValueError(f"{name}: shapes {a.shape} and {b.shape} don't match")
    dtype = common_dtype(a.device, (a, b))
    a, b = cast(a, dtype), cast(b, dtype)
    if b.ndim == 1:
        return pick(_solve_stacks(name, a, expand(b, [1])), a.ndim - 1, 0)
    return _solve_stacks(name, a, b)


def _solve_stacks(name: str, a: View, b: View) -> View:
    leading, n = a.shape[:-2], a.shape[-1]
    stack = _layout.broadcast_shapes(name, leading, b.shape[:-2])
    if b.shape[:-2] != stack:
        b = broadcast(name, b, stack + b.shape[-2:])
    if not a.size or 0 in stack:
        return allocate(b.device, b.dtype, b.shape)
    # Right-hand sides that share a matrix become more columns, so that it is factored once.
    own = (1,) * (len(stack) - len(leading)) + leading
    shared = [axis for axis, size in enumerate(stack) if size != own[axis]]
    beside_columns = range(b.ndim - 1 - len(shared), b.ndim - 1)
    if shared:
        b = move_axes(b, shared, beside_columns)
    count = math.prod(leading)
    sides = reshape(b, (count, n, b.size // (count * n)))
    x = reshape(_solved(name, reshape(a, (count, n, n)), sides, leading), b.shape)
    return copy(move_axes(x, beside_columns, shared)) if shared else x


def _as_square(name: str, x: View, split: int) -> View:
    """A matrix whose rows are the first `split` axes."""
    rows, columns = math.prod(x.shape[:split]), math.prod(x.shape[split:])
    if rows != columns:
        raise LinAlgError(f"{name}: {x.shape[:split]} and {x.shape[split:]} differ in size")
    return reshape(x, (rows, columns))


@mirrors(np.linalg.tensorsolve)
def tensorsolve(a: ArrayLike, b: ArrayLike, axes: Sequence[int] | None = None) -> Array:
    """The x with tensordot(a, x, x.ndim) = b, after moving `axes` of `a` to its end."""
    name = "tensorsolve"
    left, right = views_of(name, a, b)
    for_end = () if axes is None else _layout.checked_axes(name, axes, left.ndim)
    left = move_axes(left, for_end, range(left.ndim - len(for_end), left.ndim))
    solution = _solution(name, _as_square(name, left, right.ndim), flatten(right))
    return Array(reshape(solution, left.shape[right.ndim :]))


@mirrors(np.linalg.tensorinv)
def tensorinv(a: ArrayLike, ind: int = 2) -> Array:
    """The inverse with respect to `tensordot` over `ind` axes."""
    x = view_of("tensorinv", a)
    if ind < 1:
        raise ValueError(f"tensorinv: ind must be positive, got {ind}")
    inverse = _inverse("tensorinv", _as_square("tensorinv", x, ind))
    return Array(reshape(inverse, x.shape[ind:] + x.shape[:ind]))


@mirrors(np.linalg.matrix_power)
def matrix_power(a: ArrayLike, n: int) -> Array:
    """Each matrix to an integer power, by repeated squaring. A negative `n` inverts it first."""
    base = view_of("matrix_power", a)
    check_square("matrix_power", base)
    try:
        n = operator.index(n)
    except TypeError:
        raise TypeError(f"matrix_power: the exponent must be an integer, not {n!r}") from None
    if n == 0:
        identity = apply("equal", diagonal_numbers(base.device, *base.shape[-2:]), 0)
        identities = copy(broadcast("matrix_power", identity, base.shape), base.dtype)
        return Array(laid_out(identities, order_of(base)))
    if n == 1:
        return Array(in_order(order_of(base), copy, base))
    if n < 0:
        base = _inverse("matrix_power", base)
    result = base
    for bit in f"{abs(n):b}"[1:]:
        result = matmul(result, result)
        if bit == "1":
            result = matmul(result, base)
    return Array(result)
