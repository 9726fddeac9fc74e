"""Products of vectors and matrices."""

import math
import operator
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._engine.nodes import View
from .._routines import join, reduce, shape
from .._routines import matmul as products
from .._routines.elementwise import apply, cast, common_dtype
from .._scalar import wrap
from .arguments import ArrayLike, Out, check_target, stored, views_of
from .elementwise import multiply
from .generalized import gufunc, numpys
from .registry import mirrors

__all__ = [
    "cross", "dot", "inner", "kron", "matmul", "matvec", "outer", "tensordot", "vdot", "vecdot",
    "vecmat",
]  # fmt: skip


def _conjugate(x: View) -> View:
    return apply("conj", x) if x.dtype.kind == "c" else x


def _sum_of_products(a: View, b: View) -> View:
    """Along the last axis, in one fused pass."""
    dtype = a.dtype if a.dtype is b.dtype else common_dtype(a.device, (a, b))
    working = _dtypes.working(dtype)
    return cast(reduce.fold("sum", apply("multiply", a, cast(b, working)), working, -1), dtype)


def _check(name: str, a: View, b: View, ranks: tuple[int, int], axis: int) -> None:
    """Refuse operands of these core ranks, unless the last axis of `a` fits `axis` of `b`."""
    if a.ndim < ranks[0] or b.ndim < ranks[1] or a.shape[-1] != b.shape[axis]:
        raise ValueError(f"{name}: shapes {a.shape} and {b.shape} differ along the axis to sum")
    _layout.broadcast_shapes(name, a.shape[: -ranks[0]], b.shape[: -ranks[1]])


def _vecdot(a: View, b: View) -> View:
    _check("vecdot", a, b, (1, 1), -1)
    result = _sum_of_products(_conjugate(a), b)
    if result.ndim < 2:
        return result
    stacks = (x.restride(x.shape[:-1], x.strides[:-1]) for x in (a, b))
    return shape.laid_out(result, shape.order_of(*stacks))


def _matvec(a: View, b: View) -> View:
    _check("matvec", a, b, (2, 1), -1)
    return _vectors_by_matrices(b, shape.transpose_matrices("matvec", a))


def _vecmat(a: View, b: View) -> View:
    _check("vecmat", a, b, (1, 2), -2)
    return _vectors_by_matrices(_conjugate(a), b)


def _vectors_by_matrices(vectors: View, matrices: View) -> View:
    # Vectors that share one matrix make a matrix product, which is much faster.
    if matrices.ndim == 2:
        return products.matmul(vectors, matrices)
    rows = products.matmul(shape.expand(vectors, [vectors.ndim - 1]), matrices)
    return shape.pick(rows, rows.ndim - 2, 0)


matmul = gufunc(np.matmul, products.matmul, "The matrix product. Leading axes broadcast.")
vecdot = gufunc(np.vecdot, _vecdot, "The dot product along an axis, with `x1` conjugated.")
matvec = gufunc(numpys("matvec", "(m,n),(n)->(m)"), _matvec, "Each matrix times its vector.")
vecmat = gufunc(
    numpys("vecmat", "(n),(n,m)->(m)"), _vecmat, "Each vector, conjugated, times its matrix."
)


def _contracted(name: str, a: View, b: View, axes: Any) -> View:
    if not np.iterable(axes):
        if (axes := operator.index(axes)) < 0:
            raise ValueError(f"{name}: axes must not be negative, got {axes}")
        axes = range(-axes, 0), range(axes)
    if len(axes := tuple(axes)) != 2:
        raise ValueError(f"{name}: axes must be a number or a pair, got {axes}")
    of_a, of_b = (_layout.checked_axes(name, given, x.ndim) for given, x in zip(axes, (a, b)))
    summed = [a.shape[k] for k in of_a]
    if summed != [b.shape[k] for k in of_b]:
        raise ValueError(f"{name}: axes {of_a} of {a.shape} don't match axes {of_b} of {b.shape}")
    a = shape.move_axes(a, of_a, range(a.ndim - len(summed), a.ndim))
    b = shape.move_axes(b, of_b, range(len(summed)))
    left, inner, right = a.shape[: a.ndim - len(summed)], math.prod(summed), b.shape[len(summed) :]
    a, b = shape.reshape(a, (math.prod(left), inner)), shape.reshape(b, (inner, math.prod(right)))
    return shape.reshape(products.matmul(a, b), left + right)


@mirrors(np.tensordot, np.linalg.tensordot)
def tensordot(a: ArrayLike, b: ArrayLike, axes: int | Sequence[Any] = 2) -> Array:
    """The sum of products over pairs of axes: the last `axes` of `a` and the first of `b`."""
    first, second = views_of("tensordot", a, b)
    return Array(_contracted("tensordot", first, second, axes))


def _over_one_axis(name: str, axis: int, first: Any, second: Any) -> View:
    """Sums over the last axis of one and over `axis` of the other, or the only one that it has."""
    a, b = views_of(name, first, second)
    if not a.ndim or not b.ndim:
        return multiply.apply(a, b)
    axis = max(axis, -b.ndim)
    if a.shape[-1] != b.shape[axis]:
        raise ValueError(f"{name}: shapes {a.shape} and {b.shape} don't match")
    if b.ndim == 1 or (b.ndim == 2 and axis == -2):
        return products.matmul(a, b)
    return _contracted(name, a, b, ([-1], [axis]))


@mirrors(np.dot)
def dot(a: ArrayLike, b: ArrayLike, out: Out = None) -> Array:
    """The sums of products over the last axis of `a` and the second to last of `b`."""
    result = _over_one_axis("dot", -2, a, b)
    if out is None:
        return wrap(result)
    check_target("dot", out)
    if out.dtype != result.dtype:
        raise ValueError(f"dot: out must have the result's dtype {result.dtype}, not {out.dtype}")
    stored("dot", result, out)
    return out if out.ndim else wrap(result)


@mirrors(np.inner)
def inner(a: ArrayLike, b: ArrayLike, /) -> Array:
    """The sums of products over the last axes."""
    return wrap(_over_one_axis("inner", -1, a, b))


@mirrors(np.vdot)
def vdot(a: ArrayLike, b: ArrayLike, /) -> Array:
    """The dot product of the flattened arrays, with `a` conjugated."""
    first, second = views_of("vdot", a, b)
    if first.size != second.size:
        raise ValueError(f"vdot: shapes {first.shape} and {second.shape} differ in size")
    return wrap(_sum_of_products(_conjugate(shape.flatten(first)), shape.flatten(second)))


@mirrors(np.outer)
def outer(a: ArrayLike, b: ArrayLike, out: Out = None) -> Array:
    """The matrix of products of each element of `a` with each of `b`."""
    first, second = map(shape.flatten, views_of("outer", a, b))
    return multiply(shape.expand(first, [1]), second, out)


@mirrors(np.kron)
def kron(a: ArrayLike, b: ArrayLike) -> Array:
    """The Kronecker product: for each element of `a`, a block that holds it times `b`."""
    first, second = views_of("kron", a, b)
    if not first.ndim or not second.ndim:
        return multiply(first, second)
    ndim = max(first.ndim, second.ndim)
    first, second = (shape.expand(x, range(ndim - x.ndim)) for x in (first, second))
    sizes = _layout.checked_shape("kron", map(operator.mul, first.shape, second.shape))
    # Axes of size 1 go, or twice as many axes might pass the limit.
    used = [k for k in range(ndim) if sizes[k] != 1]
    first = shape.expand(first.permute(used), range(1, 2 * len(used), 2))
    second = shape.expand(second.permute(used), range(0, 2 * len(used), 2))
    # NumPy's result follows the operands' layout only where that takes no copy.
    blocks = shape.try_reshape(multiply.apply(first, second), sizes)
    return Array(blocks or shape.reshape(apply("multiply", first, second), sizes))


@mirrors(np.cross)
def cross(
    a: ArrayLike, b: ArrayLike, axisa: int = -1, axisb: int = -1, axisc: int = -1,
    axis: int | None = None,
) -> Array:  # fmt: skip
    """The cross product of the vectors along an axis of size 3. The other axes broadcast."""
    views = views_of("cross", a, b)
    *given, axisc = (axisa, axisb, axisc) if axis is None else (axis,) * 3
    axes = [_layout.checked_axis("cross", k, x.ndim) for k, x in zip(given, views)]
    shapes = f"shapes {views[0].shape} and {views[1].shape}"
    if any(x.shape[k] != 3 for x, k in zip(views, axes)):
        raise ValueError(f"cross: {shapes} must both have size 3 along axes {axes}")
    if common_dtype(views[0].device, views).kind == "b":
        raise TypeError("cross: not defined for bool and bool")
    u, v = ([shape.pick(x, k, index) for index in range(3)] for x, k in zip(views, axes))
    try:
        others = _layout.broadcast_shapes("cross", u[0].shape, v[0].shape)
    except ValueError:
        raise ValueError(f"cross: {shapes} could not be broadcast together") from None
    components = [
        apply("subtract", apply("multiply", u[i], v[j]), apply("multiply", u[j], v[i]))
        for i, j in ((1, 2), (2, 0), (0, 1))
    ]
    result = join.stack("cross", components, len(others))
    place = _layout.checked_axis("cross", axisc, result.ndim)
    return Array(shape.move_axes(result, [len(others)], [place]))
