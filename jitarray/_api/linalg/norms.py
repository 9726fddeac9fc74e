"""Norms of vectors and matrices, and condition numbers."""

import math
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.linalg import LinAlgError

from ... import _layout
from ..._array import Array
from ..._dtypes import FLOAT16
from ..._engine.nodes import View
from ..._routines import reduce
from ..._routines.elementwise import apply, cast_in_order, where
from ..._routines.host import constant
from ..._routines.linalg import lu, norms
from ..._routines.shape import expand, move_axes, order_of, pick, unpermute
from ..arguments import ArrayLike, Axes, view_of
from ..reductions import finished
from ..registry import mirrors
from .arguments import stack_of, unstacked
from .spectral import singular_values

MatrixOrder: TypeAlias = float | Literal["fro", "nuc"] | None


def _over_axes(x: View, axes: tuple[int, ...], ord: float) -> View:
    """A vector norm, which walks through `x` in the order of its memory."""
    if x.ndim < 2 or not (order := order_of(x)):
        return norms.vector_norm(x, axes, False, ord)
    found = norms.vector_norm(x.permute(order), tuple(map(order.index, axes)), False, ord)
    kept = [k for k in order if k not in axes]
    return unpermute(found, [sorted(kept).index(k) for k in kept]) if len(kept) > 1 else found


def _returned(name: str, found: View, x: View, axes: tuple[int, ...], keepdims: bool) -> Array:
    found = cast_in_order(found, FLOAT16) if x.dtype is FLOAT16 else found
    return finished(name, expand(found, axes) if keepdims else found, x, axes, None)


def _of_vectors(name: str, x: View, axes: tuple[int, ...], ord: Any) -> View:
    if ord is not None and not hasattr(ord, "__float__"):
        raise ValueError(f"{name}: a vector's ord must be a real number, not {ord!r}")
    return _over_axes(x, axes, 2 if ord is None else float(ord))


def _of_matrices(name: str, x: View, axes: tuple[int, ...], ord: Any) -> View:
    if ord in (None, "fro", "f"):
        return _over_axes(x, axes, 2)
    rows, columns = x.ndim - 2, x.ndim - 1
    matrices = move_axes(x, axes, (rows, columns))
    if ord in ("nuc", 2, -2):
        sizes = singular_values(name, matrices)
    elif ord in (1, -1, math.inf, -math.inf):
        sizes = _over_axes(matrices, (rows if ord in (1, -1) else columns,), 1)
    else:
        raise ValueError(f"{name}: matrices take 'fro', 'nuc', ±1, ±2 or ±inf as ord, not {ord!r}")
    if ord == "nuc":
        return reduce.fold("sum", sizes, sizes.dtype, -1)
    if sizes.shape[-1]:
        return reduce.extreme("max" if ord > 0 else "min", sizes, -1)
    if ord < 0:
        raise ValueError(f"{name}: shape {x.shape} has no values to take the smallest of")
    return constant(name, x.device, 0, sizes.dtype, sizes.shape[:-1])


@mirrors(np.linalg.vector_norm)
def vector_norm(
    x: ArrayLike, /, *, axis: Axes = None, keepdims: bool = False, ord: float = 2
) -> Array:
    """The norm of any real order over some axes. It overflows only if the result itself does."""
    name = "vector_norm"
    view = view_of(name, x)
    axes = _layout.checked_axes(name, axis, view.ndim)
    return _returned(name, _of_vectors(name, view, axes, ord), view, axes, keepdims)


@mirrors(np.linalg.matrix_norm)
def matrix_norm(x: ArrayLike, /, *, keepdims: bool = False, ord: MatrixOrder = "fro") -> Array:
    """A norm of each matrix.

    `ord` is "fro" for the Frobenius norm, "nuc" for the sum of the singular values, 2 for the
    largest of them, 1 for the largest column sum of magnitudes and inf for the largest row sum.
    -2, -1 and -inf give the smallest instead.
    """
    name = "matrix_norm"
    view = view_of(name, x)
    axes = _layout.checked_axes(name, (-2, -1), view.ndim)
    return _returned(name, _of_matrices(name, view, axes, ord), view, axes, keepdims)


@mirrors(np.linalg.norm)
def norm(x: ArrayLike, ord: MatrixOrder = None, axis: Any = None, keepdims: bool = False) -> Array:
    """`vector_norm` over one axis, or `matrix_norm` over two. With neither option, over all."""
    view = view_of("norm", x)
    if axis is not None and not isinstance(axis, tuple):
        if not hasattr(axis, "__int__"):
            raise TypeError(f"norm: axis must be an integer or a tuple of them, got {axis!r}")
        axis = int(axis)
    axes = _layout.checked_axes("norm", axis, view.ndim)
    if len(axes) == 1 or (ord is None and axis is None):
        found = _of_vectors("norm", view, axes, ord)
    elif len(axes) == 2:
        found = _of_matrices("norm", view, axes, ord)
    else:
        raise ValueError(f"norm: needs one or two axes, got shape {view.shape} and {axis=}")
    return _returned("norm", found, view, axes, keepdims)


def _finite(a: View) -> tuple[View, View]:
    """The matrices with zeros in place of those that aren't finite, and which ones are."""
    finite = reduce.truth("all", apply("isfinite", a), (1, 2))
    return where(expand(finite, [1, 2]), a, 0), finite


@mirrors(np.linalg.cond)
def cond(x: ArrayLike, p: MatrixOrder = None) -> Array:
    """The norm of order `p` of each matrix times that of its inverse. By default, `p` is 2.

    A singular matrix gives infinity, as does one that holds infinity. One with NaN gives NaN.
    """
    by_values = p in (None, 2, -2)
    given, leading = stack_of("cond", x, square=not by_values)
    if 0 in given.shape[1:]:
        raise LinAlgError(f"cond: matrices of shape {given.shape[1:]} have no condition number")
    a = _finite(given)[0]
    if by_values or not a.size:
        values = singular_values("cond", a)
        ends = pick(values, 1, 0), pick(values, 1, values.shape[1] - 1)
        ratio = apply("divide", *(ends[::-1] if p == -2 else ends))
    else:
        found = lu.solve(a, None)
        inverse, finite = _finite(found.solution)
        sizes = (_of_matrices("cond", each, (1, 2), p) for each in (a, inverse))
        ratio = where(apply("greater", finite, found.singular), apply("multiply", *sizes), math.inf)
    has_nan = reduce.truth("any", apply("isnan", given), (1, 2))
    ratio = where(has_nan, math.nan, where(apply("isnan", ratio), math.inf, ratio))
    return unstacked(ratio, leading)
