"""Hermitian eigenvalues, singular values, and the functions that follow from them."""

from typing import Any, NamedTuple

import numpy as np

from ... import _layout
from ..._array import Array
from ..._dtypes import INT64
from ..._engine.nodes import View
from ..._layout import Shape
from ..._routines import gather, reduce
from ..._routines.elementwise import apply, cast, where, widened
from ..._routines.linalg import spectral
from ..._routines.linalg.scaling import scaled
from ..._routines.linalg.stacks import transposed
from ..._routines.matmul import adjoint, matmul
from ..._routines.shape import expand, narrow, pick, reshape, transpose_matrices
from ..._routines.sort import sort
from ..._scalar import wrap
from ..arguments import ArrayLike, view_of, views_of
from ..registry import mirrors
from .arguments import stack_of, unstacked


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _normalised(name: str, x: ArrayLike, triangle: str | None = None) -> tuple[View, View, Shape]:
    """The scaled matrices of `x`, a column of their scales, and their leading axes.

    With a `triangle`, "L" or "U", they are the Hermitian matrices that it defines.
    """
    a, leading = stack_of(name, x, square=triangle is not None)
    if triangle:
        a = spectral.from_lower(a) if triangle == "L" else _from_upper(a)
    a, scale = spectral.normalised(name, a)
    return a, pick(scale, 2, 0), leading


def _from_upper(a: View) -> View:
    mirrored = spectral.from_lower(transposed(a))
    return apply("conj", mirrored) if a.dtype.kind == "c" else mirrored


def _triangle(name: str, letter: Any) -> str:
    if letter not in ("L", "U", "l", "u"):
        raise ValueError(f"{name}: UPLO must be 'L' or 'U', got {letter!r}")
    return letter.upper()


@mirrors(np.linalg.eigh)
def eigh(a: ArrayLike, UPLO: str = "L") -> EighResult:
    """The eigenvalues of Hermitian matrices, in rising order, and orthonormal eigenvectors.

    Only the lower triangle is read, or with `UPLO="U"` the upper. NaN or infinity in it raises
    `LinAlgError`.
    """
    stack, scale, leading = _normalised("eigh", a, _triangle("eigh", UPLO))
    values, vectors = spectral.eigh(stack)
    values = scaled(values, scale, undo=True)
    return EighResult(unstacked(values, leading), unstacked(vectors, leading))


@mirrors(np.linalg.eigvalsh)
def eigvalsh(a: ArrayLike, UPLO: str = "L") -> Array:
    """The eigenvalues that `eigh` gives."""
    stack, scale, leading = _normalised("eigvalsh", a, _triangle("eigvalsh", UPLO))
    return unstacked(scaled(spectral.eigenvalues(stack), scale, undo=True), leading)


def _hermitian_svd(a: View) -> tuple[View, View, View]:
    """U, the singular values and V, from the eigenvalues. V takes their signs."""
    values, vectors = spectral.eigh(a)
    sizes, places = sort(apply("abs", values), 1, descending=True, with_places=True)
    u = gather.take_along(vectors, expand(places, [1]), 2)
    signs = apply("copysign", 1.0, gather.take_along(values, places, 1))
    return u, sizes, scaled(u, expand(signs, [1]))


def _values(a: View, hermitian: bool) -> View:
    if hermitian:
        return sort(apply("abs", spectral.eigenvalues(a)), 1, descending=True)[0]
    return spectral.singular_values(a)


def singular_values(name: str, x: ArrayLike, hermitian: bool = False) -> View:
    """The singular values of each matrix, in falling order."""
    a, scale, leading = _normalised(name, x, "L" if hermitian else None)
    values = scaled(_values(a, hermitian), scale, undo=True)
    return reshape(values, leading + values.shape[1:])


@mirrors(np.linalg.svd)
def svd(
    a: ArrayLike, full_matrices: bool = True, compute_uv: bool = True, hermitian: bool = False
) -> Any:
    """The factors of a = (U * S) @ Vh, with the singular values S in falling order.

    U and Vh are square with `full_matrices`, and else have one vector for each value. Without
    `compute_uv`, the result is S alone. With `hermitian`, only the lower triangle is read. NaN or
    infinity raises `LinAlgError`.
    """
    if not compute_uv:
        return Array(singular_values("svd", a, hermitian))
    stack, scale, leading = _normalised("svd", a, "L" if hermitian else None)
    u, values, v = _hermitian_svd(stack) if hermitian else spectral.svd(stack, full_matrices)
    if hermitian:
        # In NumPy this one is a transposed view.
        conjugates = unstacked(apply("conj", v), leading)._view
        vh = Array(transpose_matrices("svd", conjugates))
    else:
        vh = unstacked(adjoint(v), leading)
    values = scaled(values, scale, undo=True)
    return SVDResult(unstacked(u, leading), unstacked(values, leading), vh)


@mirrors(np.linalg.svdvals)
def svdvals(x: ArrayLike, /) -> Array:
    """The singular values of each matrix, in falling order."""
    return Array(singular_values("svdvals", x))


def _tolerance(name: str, x: View, **choices: ArrayLike) -> float | View:
    """The one of `choices` that was given, or the default, lined up with the singular values."""
    given = {keyword: value for keyword, value in choices.items() if value is not None}
    if len(given) > 1:
        raise ValueError(f"{name}: give {' or '.join(given)}, not both")
    if not given:
        return max(x.shape[-2:]) * float(np.finfo(x.dtype).eps)
    keyword, value = given.popitem()
    if isinstance(value, int | float):
        return float(value)
    tolerance = views_of(name, x, value)[1]
    if tolerance.dtype.kind == "c":
        raise TypeError(f"{name}: {keyword} must be real, not {tolerance.dtype}")
    _layout.broadcast_shapes(name, x.shape[:-2], tolerance.shape)
    return expand(tolerance, [tolerance.ndim])


def significant(values: View, tolerance: float | View) -> View:
    """Which singular values lie above `tolerance` times the largest."""
    largest = narrow(values, values.ndim - 1, 0, min(1, values.shape[-1]))
    return apply("greater", values, apply("multiply", largest, tolerance))


@mirrors(np.linalg.matrix_rank)
def matrix_rank(
    A: ArrayLike, tol: ArrayLike = None, hermitian: bool = False, *, rtol: ArrayLike = None
) -> Array:
    """The number of singular values above `tol`, or `rtol` times the largest, for each matrix.

    Both broadcast against the stack. The default `rtol` is max(M, N) times the dtype's epsilon.
    """
    name = "matrix_rank"
    view = widened(view_of(name, A))
    if view.ndim < 2:
        return wrap(cast(reduce.truth("any", view), INT64))
    tolerance = _tolerance(name, view, tol=tol, rtol=rtol)
    if tol is None:
        # Left scaled, since the largest might overflow.
        stack, _, leading = _normalised(name, view, "L" if hermitian else None)
        values = _values(stack, hermitian)
        counted = significant(reshape(values, leading + values.shape[1:]), tolerance)
    else:
        counted = apply("greater", singular_values(name, view, hermitian), tolerance)
    return wrap(reduce.fold("sum", counted, INT64, -1))


@mirrors(np.linalg.pinv)
def pinv(
    a: ArrayLike, rcond: ArrayLike = None, hermitian: bool = False, *, rtol: ArrayLike = None
) -> Array:
    """The Moore-Penrose pseudo-inverse of each matrix.

    Singular values up to `rtol` times the largest count as zero. `rtol`, or by its older name
    `rcond`, broadcasts against the stack. Its default is max(M, N) times the dtype's epsilon.
    """
    view = widened(view_of("pinv", a))
    stack, scale, leading = _normalised("pinv", view, "L" if hermitian else None)
    tolerance = _tolerance("pinv", view, rcond=rcond, rtol=rtol)
    factors = _hermitian_svd(stack) if hermitian else spectral.svd(stack, full=False)
    u, values, v = (reshape(f, leading + f.shape[1:]) for f in factors)
    inverses = where(significant(values, tolerance), apply("reciprocal", values), 0)
    product = matmul(scaled(v, expand(inverses, [inverses.ndim - 1])), adjoint(u))
    return Array(scaled(product, reshape(scale, (*leading, 1, 1))))
