"""Hermitian eigenvalues, singular values, and the functions that follow from them."""

import math
from typing import Literal, NamedTuple

import numpy as np

from ... import _layout
from ..._array import Array
from ..._dtypes import FLOAT16, INT64
from ..._layout import Shape
from ..._lazy.graph import View
from ..._routines import reduce
from ..._routines.elementwise import apply, cast, where, widened
from ..._routines.host import constant
from ..._routines.linalg import spectral
from ..._routines.linalg.norms import vector_norm
from ..._routines.linalg.scaling import scaled
from ..._routines.matmul import adjoint, matmul
from ..._routines.shape import expand, narrow, pick, reshape
from ..._scalar import wrap
from ..arguments import view_of, views_of
from ..registry import mirrors
from .arguments import stack_of, unstacked


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


def _normalised(name: str, x: Array | View, hermitian: bool = False) -> tuple[View, View, Shape]:
    """The scaled matrices of `x`, a column of their scales, and their leading axes."""
    a, leading = stack_of(name, x, square=hermitian)
    a, scale = spectral.normalised(name, spectral.from_lower(a) if hermitian else a)
    return a, pick(scale, 2, 0), leading


@mirrors(np.linalg.eigh)
def eigh(x: Array, /) -> EighResult:
    """The eigenvalues of Hermitian matrices, in rising order, and orthonormal eigenvectors.

    Only the lower triangle is read. NaN or infinity in it raises `LinAlgError`.
    """
    a, scale, leading = _normalised("eigh", x, hermitian=True)
    values, vectors = spectral.eigh(a)
    values = scaled(values, scale, undo=True)
    return EighResult(unstacked(values, leading), unstacked(vectors, leading))


@mirrors(np.linalg.eigvalsh)
def eigvalsh(x: Array, /) -> Array:
    """The eigenvalues of Hermitian matrices, in rising order. Only the lower triangle is read."""
    a, scale, leading = _normalised("eigvalsh", x, hermitian=True)
    return unstacked(scaled(spectral.eigenvalues(a), scale, undo=True), leading)


@mirrors(np.linalg.svd)
def svd(x: Array, /, *, full_matrices: bool = True) -> SVDResult:
    """The factors of x = (U * S) @ Vh, with the singular values S in falling order.

    U and Vh are square with `full_matrices`, and else have one vector for each value. NaN or
    infinity raises `LinAlgError`.
    """
    a, scale, leading = _normalised("svd", x)
    u, values, v = spectral.svd(a, full_matrices)
    factors = u, scaled(values, scale, undo=True), adjoint(v)
    return SVDResult(*(unstacked(factor, leading) for factor in factors))


def _singular_values(name: str, x: Array | View) -> View:
    a, scale, leading = _normalised(name, x)
    values = scaled(spectral.singular_values(a), scale, undo=True)
    return reshape(values, leading + values.shape[1:])


@mirrors(np.linalg.svdvals)
def svdvals(x: Array, /) -> Array:
    """The singular values of each matrix, in falling order."""
    return Array(_singular_values("svdvals", x))


def _tolerance(name: str, x: View, rtol: float | Array | None) -> float | View:
    """`rtol` or its default, ready to multiply the largest singular value of each matrix."""
    if rtol is None:
        return max(x.shape[-2:]) * float(np.finfo(x.dtype).eps)
    if isinstance(rtol, int | float):
        return float(rtol)
    tolerance = views_of(name, x, rtol)[1]
    if tolerance.dtype.kind == "c":
        raise TypeError(f"{name}: rtol must be real, not {tolerance.dtype}")
    _layout.broadcast_shapes(name, x.shape[:-2], tolerance.shape)
    return expand(tolerance, [tolerance.ndim])


def _significant(values: View, tolerance: float | View) -> View:
    largest = narrow(values, values.ndim - 1, 0, min(1, values.shape[-1]))
    return apply("greater", values, apply("multiply", largest, tolerance))


@mirrors(np.linalg.matrix_rank)
def matrix_rank(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """The number of singular values above `rtol` times the largest, for each matrix.

    `rtol` broadcasts against the stack. Its default is max(M, N) times the dtype's epsilon.
    """
    view = widened(view_of("matrix_rank", x))
    if view.ndim < 2:
        return wrap(cast(reduce.truth("any", view), INT64))
    tolerance = _tolerance("matrix_rank", view, rtol)
    a, _, leading = _normalised("matrix_rank", view)
    values = spectral.singular_values(a)
    values = reshape(values, leading + values.shape[1:])
    return wrap(reduce.fold("sum", _significant(values, tolerance), INT64, -1))


@mirrors(np.linalg.pinv)
def pinv(x: Array, /, *, rtol: float | Array | None = None) -> Array:
    """The Moore-Penrose pseudo-inverse of each matrix.

    Singular values up to `rtol` times the largest count as zero. `rtol` broadcasts against the
    stack. Its default is max(M, N) times the dtype's epsilon.
    """
    view = widened(view_of("pinv", x))
    a, scale, leading = _normalised("pinv", view)
    tolerance = _tolerance("pinv", view, rtol)
    u, values, v = (reshape(f, leading + f.shape[1:]) for f in spectral.svd(a, full=False))
    inverses = where(_significant(values, tolerance), apply("reciprocal", values), 0)
    product = matmul(scaled(v, expand(inverses, [inverses.ndim - 1])), adjoint(u))
    return Array(scaled(product, reshape(scale, (*leading, 1, 1))))


@mirrors(np.linalg.matrix_norm)
def matrix_norm(
    x: Array, /, *, keepdims: bool = False, ord: float | Literal["fro", "nuc"] | None = "fro"
) -> Array:
    """A norm of each matrix.

    `ord` is "fro" for the Frobenius norm, "nuc" for the sum of the singular values, 2 for the
    largest of them, 1 for the largest column sum of magnitudes and inf for the largest row sum.
    -2, -1 and -inf give the smallest instead.
    """
    given = view_of("matrix_norm", x)
    view = widened(given)
    if view.ndim < 2:
        raise np.exceptions.AxisError(-2, view.ndim, "matrix_norm")
    rows, columns = view.ndim - 2, view.ndim - 1
    if ord in (None, "fro", "f"):
        norm = vector_norm(view, (rows, columns), False, 2)
    elif ord == "nuc":
        values = _singular_values("matrix_norm", view)
        norm = reduce.fold("sum", values, values.dtype, -1)
    elif ord in (2, -2):
        norm = _extreme(_singular_values("matrix_norm", view), ord == 2, view.shape)
    elif ord in (1, -1, math.inf, -math.inf):
        sums = vector_norm(view, (rows if ord in (1, -1) else columns,), False, 1)
        norm = _extreme(sums, ord in (1, math.inf), view.shape)
    else:
        raise ValueError(f"matrix_norm: ord must be 'fro', 'nuc', ±1, ±2 or ±inf, not {ord!r}")
    norm = cast(norm, FLOAT16) if given.dtype is FLOAT16 else norm
    return wrap(expand(norm, [rows, columns]) if keepdims else norm)


def _extreme(sizes: View, largest: bool, shape: Shape) -> View:
    if sizes.shape[-1]:
        return reduce.extreme("max" if largest else "min", sizes, -1)
    if not largest:
        raise ValueError(f"matrix_norm: shape {shape} has no values to take the smallest of")
    return constant("matrix_norm", sizes.device, 0, sizes.dtype, sizes.shape[:-1])
