"""Scales matrices by powers of two, which is exact, to keep squares within the dtype's range."""

from ..._engine.nodes import View
from .. import reduce
from ..elementwise import apply, combine, part


def safe_scale(x: View, axes: tuple[int, ...] = (1, 2)) -> View:
    """For each non-empty matrix, a normal power of two that brings its largest part near 1.

    The reduced axes stay, with size 1. The scale is 1 for zeros, infinity and NaN.
    """
    if x.dtype.kind == "f":
        sizes = apply("abs", x)
    else:
        sizes = apply("maximum", apply("abs", part("real", x)), apply("abs", part("imag", x)))
    largest = reduce.extreme("max", sizes, axes, keepdims=True)
    return combine("scale", "unit_scale", x.device, (largest,), (largest.dtype,) * 2)


def scaled(x: View, scale: View, undo: bool = False) -> View:
    """`x` times a real scale or, with `undo`, divided by it. A complex `x` scales part by part."""
    factor = apply("divide", 1.0, scale) if undo else scale
    if x.dtype.kind == "f":
        return apply("multiply", x, factor)
    return combine("scale", "scale", x.device, (x, factor), (x.dtype, factor.dtype, x.dtype))
