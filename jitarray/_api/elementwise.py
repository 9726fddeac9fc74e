"""Elementwise functions. Each records its work, which runs fused when a value is needed."""

from .._array import Array
from .._dtypes import Scalar
from .._lazy.record import copy
from .._routines import elementwise
from .._routines.elementwise import apply, binary
from .._routines.host import view_of
from .._routines.power import power


def abs(x: Array, /) -> Array:
    """The absolute value."""
    return Array(apply("abs", x))


def acos(x: Array, /) -> Array:
    """The inverse cosine."""
    return Array(apply("acos", x))


def acosh(x: Array, /) -> Array:
    """The inverse hyperbolic cosine."""
    return Array(apply("acosh", x))


def add(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 + x2"""
    return Array(binary("add", x1, x2))


def asin(x: Array, /) -> Array:
    """The inverse sine."""
    return Array(apply("asin", x))


def asinh(x: Array, /) -> Array:
    """The inverse hyperbolic sine."""
    return Array(apply("asinh", x))


def atan(x: Array, /) -> Array:
    """The inverse tangent."""
    return Array(apply("atan", x))


def atan2(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """The angle of the point (x2, x1)."""
    return Array(binary("atan2", x1, x2))


def atanh(x: Array, /) -> Array:
    """The inverse hyperbolic tangent."""
    return Array(apply("atanh", x))


def bitwise_and(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 & x2"""
    return Array(binary("bitwise_and", x1, x2))


def bitwise_invert(x: Array, /) -> Array:
    """Every bit flipped."""
    return Array(apply("bitwise_invert", x))


def bitwise_left_shift(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 << x2"""
    return Array(binary("bitwise_left_shift", x1, x2))


def bitwise_or(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 | x2"""
    return Array(binary("bitwise_or", x1, x2))


def bitwise_right_shift(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 >> x2"""
    return Array(binary("bitwise_right_shift", x1, x2))


def bitwise_xor(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 ^ x2"""
    return Array(binary("bitwise_xor", x1, x2))


def ceil(x: Array, /) -> Array:
    """The least whole number that is not below `x`."""
    return Array(apply("ceil", x))


def clip(x: Array, /, min: Array | float | None = None, max: Array | float | None = None) -> Array:
    """`x` kept between `min` and `max`. NaN in any of the three gives NaN."""
    return Array(elementwise.clip(view_of("clip", x), min, max))


def conj(x: Array, /) -> Array:
    """The complex conjugate."""
    return Array(apply("conj", x))


def copysign(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """The size of `x1` with the sign of `x2`."""
    return Array(binary("copysign", x1, x2))


def cos(x: Array, /) -> Array:
    """The cosine."""
    return Array(apply("cos", x))


def cosh(x: Array, /) -> Array:
    """The hyperbolic cosine."""
    return Array(apply("cosh", x))


def divide(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 / x2"""
    return Array(binary("divide", x1, x2))


def equal(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 == x2"""
    return Array(binary("equal", x1, x2))


def exp(x: Array, /) -> Array:
    """The exponential."""
    return Array(apply("exp", x))


def expm1(x: Array, /) -> Array:
    """exp(x) - 1, accurate near 0."""
    return Array(apply("expm1", x))


def floor(x: Array, /) -> Array:
    """The greatest whole number that is not above `x`."""
    return Array(apply("floor", x))


def floor_divide(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 // x2. An integer divided by zero gives 0."""
    return Array(binary("floor_divide", x1, x2))


def greater(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 > x2"""
    return Array(binary("greater", x1, x2))


def greater_equal(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 >= x2"""
    return Array(binary("greater_equal", x1, x2))


def hypot(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """sqrt(x1**2 + x2**2), without overflow on the way."""
    return Array(binary("hypot", x1, x2))


def imag(x: Array, /) -> Array:
    """A copy of the imaginary part."""
    return Array(elementwise.part("imag", view_of("imag", x)))


def isfinite(x: Array, /) -> Array:
    """Whether each element is neither infinite nor NaN."""
    return Array(apply("isfinite", x))


def isinf(x: Array, /) -> Array:
    """Whether each element is infinite."""
    return Array(apply("isinf", x))


def isnan(x: Array, /) -> Array:
    """Whether each element is NaN."""
    return Array(apply("isnan", x))


def less(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 < x2"""
    return Array(binary("less", x1, x2))


def less_equal(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 <= x2"""
    return Array(binary("less_equal", x1, x2))


def log(x: Array, /) -> Array:
    """The natural logarithm."""
    return Array(apply("log", x))


def log10(x: Array, /) -> Array:
    """The logarithm to base 10."""
    return Array(apply("log10", x))


def log1p(x: Array, /) -> Array:
    """log(1 + x), accurate near 0."""
    return Array(apply("log1p", x))


def log2(x: Array, /) -> Array:
    """The logarithm to base 2."""
    return Array(apply("log2", x))


def logaddexp(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """log(exp(x1) + exp(x2)), without overflow on the way."""
    return Array(binary("logaddexp", x1, x2))


def logical_and(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """Whether both are true."""
    return Array(binary("logical_and", x1, x2))


def logical_not(x: Array, /) -> Array:
    """Whether each element is false."""
    return Array(apply("logical_not", x))


def logical_or(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """Whether either is true."""
    return Array(binary("logical_or", x1, x2))


def logical_xor(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """Whether exactly one is true."""
    return Array(binary("logical_xor", x1, x2))


def maximum(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """The greater of each pair, or NaN if either is."""
    return Array(binary("maximum", x1, x2))


def minimum(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """The lesser of each pair, or NaN if either is."""
    return Array(binary("minimum", x1, x2))


def multiply(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 * x2"""
    return Array(binary("multiply", x1, x2))


def negative(x: Array, /) -> Array:
    """-x"""
    return Array(apply("negative", x))


def nextafter(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """The next float after `x1` in the direction of `x2`."""
    return Array(binary("nextafter", x1, x2))


def not_equal(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 != x2"""
    return Array(binary("not_equal", x1, x2))


def positive(x: Array, /) -> Array:
    """+x"""
    return Array(apply("positive", x))


def pow(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 ** x2"""
    return Array(power(x1, x2))


def real(x: Array, /) -> Array:
    """A copy of the real part."""
    return Array(elementwise.part("real", view_of("real", x)))


def reciprocal(x: Array, /) -> Array:
    """1 / x"""
    return Array(apply("reciprocal", x))


def remainder(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 % x2, with the sign of `x2`."""
    return Array(binary("remainder", x1, x2))


def round(x: Array, /) -> Array:
    """The nearest whole number; a tie goes to the even one."""
    view = view_of("round", x)
    return Array(apply("round", view) if view.dtype.kind in "fc" else copy(view))


def sign(x: Array, /) -> Array:
    """-1, 0 or 1; for a complex number, x / abs(x)."""
    return Array(apply("sign", x))


def signbit(x: Array, /) -> Array:
    """Whether the sign bit is set."""
    return Array(apply("signbit", x))


def sin(x: Array, /) -> Array:
    """The sine."""
    return Array(apply("sin", x))


def sinh(x: Array, /) -> Array:
    """The hyperbolic sine."""
    return Array(apply("sinh", x))


def sqrt(x: Array, /) -> Array:
    """The principal square root."""
    return Array(apply("sqrt", x))


def square(x: Array, /) -> Array:
    """x * x"""
    return Array(apply("square", x))


def subtract(x1: Array | Scalar, x2: Array | Scalar, /) -> Array:
    """x1 - x2"""
    return Array(binary("subtract", x1, x2))


def tan(x: Array, /) -> Array:
    """The tangent."""
    return Array(apply("tan", x))


def tanh(x: Array, /) -> Array:
    """The hyperbolic tangent."""
    return Array(apply("tanh", x))


def trunc(x: Array, /) -> Array:
    """The nearest whole number towards zero."""
    return Array(apply("trunc", x))
