"""The linear algebra functions of the main namespace."""

import math
from collections.abc import Sequence

from .. import _dtypes, _layout
from .._array import Array
from .._routines import matmul as products
from .._routines import reduce, shape
from .._routines.elementwise import apply, cast, common_dtype
from .._routines.host import view_of, views_of


def matmul(x1: Array, x2: Array, /) -> Array:
    """The matrix product. Leading axes broadcast."""
    return Array(products.matmul(*views_of("matmul", x1, x2)))


def matrix_transpose(x: Array, /) -> Array:
    """A view with the last two axes swapped."""
    return Array(shape.transpose_matrices("matrix_transpose", view_of("matrix_transpose", x)))


def tensordot(x1: Array, x2: Array, /, *, axes: int | Sequence[Sequence[int]] = 2) -> Array:
    """The sum of products over pairs of axes: the last `axes` of `x1` and the first of `x2`."""
    name = "tensordot"
    a, b = views_of(name, x1, x2)
    if not isinstance(axes, Sequence):
        if axes < 0:
            raise ValueError(f"{name}: axes must not be negative, got {axes}")
        axes = range(-axes, 0), range(axes)
    of_a, of_b = (_layout.checked_axes(name, given, x.ndim) for given, x in zip(axes, (a, b)))
    summed = [a.shape[k] for k in of_a]
    if summed != [b.shape[k] for k in of_b]:
        raise ValueError(f"{name}: axes {of_a} of {a.shape} don't match axes {of_b} of {b.shape}")
    a = shape.move_axes(a, of_a, range(a.ndim - len(summed), a.ndim))
    b = shape.move_axes(b, of_b, range(len(summed)))
    left, inner, right = a.shape[: a.ndim - len(summed)], math.prod(summed), b.shape[len(summed) :]
    a, b = shape.reshape(a, (math.prod(left), inner)), shape.reshape(b, (inner, math.prod(right)))
    return Array(shape.reshape(products.matmul(a, b), left + right))


def vecdot(x1: Array, x2: Array, /, *, axis: int = -1) -> Array:
    """The dot product along an axis, with `x1` conjugated."""
    views = views_of("vecdot", x1, x2)
    a, b = (
        shape.move_axes(x, [_layout.checked_axis("vecdot", axis, x.ndim)], [x.ndim - 1])
        for x in views
    )
    if a.shape[-1] != b.shape[-1]:
        raise ValueError(
            f"vecdot: shapes {views[0].shape} and {views[1].shape} differ along {axis=}"
        )
    _layout.broadcast_shapes("vecdot", a.shape, b.shape)
    dtype = common_dtype(a.device, views)
    working = _dtypes.working(dtype)
    terms = apply("multiply", apply("conj", a) if a.dtype.kind == "c" else a, cast(b, working))
    return Array(cast(reduce.fold("sum", terms, working, -1), dtype))
