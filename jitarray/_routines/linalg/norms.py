"""Vector norms whose intermediate sums neither overflow nor underflow."""

import math

from ..._dtypes import real_part
from ..._engine.nodes import View
from .. import reduce
from ..elementwise import apply, cast, part, where, widened
from ..host import constant
from ..power import power
from ..shape import reshape
from .scaling import safe_scale, scaled


def vector_norm(x: View, axes: tuple[int, ...], keepdims: bool, ord: float) -> View:
    """The norm of order `ord` over distinct, non-negative axes, in a real floating dtype."""
    x = widened(x)
    sizes = enumerate(x.shape)
    shape = tuple(1 if k in axes else n for k, n in sizes if keepdims or k not in axes)
    if not x.size:
        if ord == -math.inf and not all(x.shape[k] for k in axes):
            raise ValueError(f"vector_norm: shape {x.shape} has no least element along axes {axes}")
        empty = math.inf if ord < 0 else 0
        return constant("vector_norm", x.device, empty, real_part(x.dtype), shape)
    if ord == 2:
        return _euclidean(x, axes, shape)
    if ord == 0:
        return _sum(cast(apply("not_equal", x, 0), real_part(x.dtype)), axes, shape)
    if ord == 1:
        return _sum(apply("abs", x), axes, shape)
    if math.isinf(ord):
        return reduce.extreme("max" if ord > 0 else "min", apply("abs", x), axes, keepdims)
    return _general(apply("abs", x), axes, shape, ord)


def _sum(terms: View, axes: tuple[int, ...], shape: tuple[int, ...]) -> View:
    return reshape(reduce.fold("sum", terms, terms.dtype, axes), shape)


def _euclidean(x: View, axes: tuple[int, ...], shape: tuple[int, ...]) -> View:
    scale = safe_scale(x, axes)
    x = scaled(x, scale)
    if x.dtype.kind == "c":
        squares = apply("add", apply("square", part("real", x)), apply("square", part("imag", x)))
    else:
        squares = apply("square", x)
    return apply("divide", apply("sqrt", _sum(squares, axes, shape)), reshape(scale, shape))


def _general(sizes: View, axes: tuple[int, ...], shape: tuple[int, ...], ord: float) -> View:
    if -0.5 <= ord < 1:
        # These powers shrink the range, and terms too small to survive scaling still count.
        return power(_sum(power(sizes, ord), axes, shape), 1 / ord)
    # The dominant term must be exactly 1, or a high order would still take it out of range.
    dominant = reduce.extreme("max" if ord > 0 else "min", sizes, axes, keepdims=True)
    usable = apply("logical_and", apply("greater", dominant, 0), apply("isfinite", dominant))
    unit = where(usable, dominant, 1)
    total = _sum(power(apply("divide", sizes, unit), ord), axes, shape)
    return apply("multiply", power(total, 1 / ord), reshape(unit, shape))
