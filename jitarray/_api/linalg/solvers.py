"""The functions of linalg that rest on the LU and Cholesky factorisations."""

import math
import operator
from typing import NamedTuple

import numpy as np
from numpy.linalg import LinAlgError

from ... import _layout
from ..._array import Array
from ..._dtypes import real_part
from ..._layout import Shape
from ..._lazy.graph import View, allocate
from ..._lazy.record import copy
from ..._routines.elementwise import apply, cast, common_dtype, widened
from ..._routines.host import constant, to_host
from ..._routines.linalg import lu
from ..._routines.linalg.cholesky import cholesky as factor
from ..._routines.matmul import matmul
from ..._routines.ranges import diagonal_numbers
from ..._routines.shape import broadcast, expand, move_axes, pick, reshape
from ..arguments import view_of, views_of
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
def cholesky(x: Array, /, *, upper: bool = False) -> Array:
    """The lower triangular L with x = L Lᴴ or, with `upper`, Lᴴ. Reads only that triangle of `x`.

    Raises LinAlgError if a matrix is not positive definite.
    """
    a, leading = stack_of("cholesky", x, square=True)
    if not a.size:
        return unstacked(copy(a), leading)
    result, failed = factor(a, bool(upper))
    _check("cholesky", failed, leading, "Matrix is not positive definite")
    return unstacked(result, leading)


def _determinants(name: str, x: Array) -> tuple[lu.Determinants, Shape]:
    a, leading = stack_of(name, x, square=True)
    if a.size:
        return lu.determinants(a), leading
    empty_product = (1, a.dtype), (1, a.dtype), (0, real_part(a.dtype))
    results = (constant(name, a.device, *each, a.shape[:1]) for each in empty_product)
    return lu.Determinants(*results), leading


@mirrors(np.linalg.det)
def det(x: Array, /) -> Array:
    """The determinant of each matrix. The product of the pivots can't overflow on the way."""
    found, leading = _determinants("det", x)
    return unstacked(found.values, leading)


@mirrors(np.linalg.slogdet)
def slogdet(x: Array, /) -> SlogdetResult:
    """The sign of each determinant and the logarithm of its modulus: 0 and -inf if it is zero."""
    found, leading = _determinants("slogdet", x)
    return SlogdetResult(unstacked(found.signs, leading), unstacked(found.logarithms, leading))


def _solved(name: str, a: View, b: View | None, leading: Shape) -> View:
    found = lu.solve(a, b)
    _check(name, found.singular, leading, "Singular matrix")
    return found.solution


def _inverse(name: str, x: Array | View) -> View:
    a, leading = stack_of(name, x, square=True)
    return reshape(_solved(name, a, None, leading) if a.size else copy(a), leading + a.shape[1:])


@mirrors(np.linalg.inv)
def inv(x: Array, /) -> Array:
    """The inverse of each matrix. Raises LinAlgError if one is singular."""
    return Array(_inverse("inv", x))


@mirrors(np.linalg.solve)
def solve(x1: Array, x2: Array, /) -> Array:
    """The solution of x1 @ x = x2. Only a 1-d `x2` is a vector, and leading axes broadcast.

    Raises LinAlgError if a matrix is singular.
    """
    a, b = map(widened, views_of("solve", x1, x2))
    check_square("solve", a)
    mismatch = not b.ndim or b.shape[-min(2, b.ndim)] != a.shape[-1]
    pairs = zip(reversed(a.shape[:-2]), reversed(b.shape[:-2]))
    if mismatch or any(p != q and 1 not in (p, q) for p, q in pairs):
        raise ValueError(f"solve: shapes {a.shape} and {b.shape} don't match")
    dtype = common_dtype(a.device, (a, b))
    a, b = cast(a, dtype), cast(b, dtype)
    if b.ndim == 1:
        return Array(pick(_solve_stacks(a, expand(b, [1])), a.ndim - 1, 0))
    return Array(_solve_stacks(a, b))


def _solve_stacks(a: View, b: View) -> View:
    leading, n = a.shape[:-2], a.shape[-1]
    stack = _layout.broadcast_shapes("solve", leading, b.shape[:-2])
    if b.shape[:-2] != stack:
        b = broadcast("solve", b, stack + b.shape[-2:])
    if not b.size:
        return allocate(b.device, b.dtype, b.shape)
    # Right-hand sides that share a matrix become more columns, so that it is factored once.
    own = (1,) * (len(stack) - len(leading)) + leading
    shared = [axis for axis, size in enumerate(stack) if size != own[axis]]
    beside_columns = range(b.ndim - 1 - len(shared), b.ndim - 1)
    if shared:
        b = move_axes(b, shared, beside_columns)
    count = math.prod(leading)
    sides = reshape(b, (count, n, b.size // (count * n)))
    x = reshape(_solved("solve", reshape(a, (count, n, n)), sides, leading), b.shape)
    return copy(move_axes(x, beside_columns, shared)) if shared else x


@mirrors(np.linalg.matrix_power)
def matrix_power(x: Array, n: int, /) -> Array:
    """Each matrix to an integer power, by repeated squaring. A negative `n` inverts it first."""
    base = view_of("matrix_power", x)
    check_square("matrix_power", base)
    try:
        n = operator.index(n)
    except TypeError:
        raise TypeError(f"matrix_power: the exponent must be an integer, not {n!r}") from None
    if n == 0:
        identity = apply("equal", diagonal_numbers(base.device, *base.shape[-2:]), 0)
        return Array(copy(broadcast("matrix_power", identity, base.shape), base.dtype))
    if n == 1:
        return Array(copy(base))
    if n < 0:
        base = _inverse("matrix_power", base)
    result = base
    for bit in f"{abs(n):b}"[1:]:
        result = matmul(result, result)
        if bit == "1":
            result = matmul(result, base)
    return Array(result)
