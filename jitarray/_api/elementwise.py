"""The ufuncs."""

from collections.abc import Callable
from math import inf, pi
from typing import Any

import numpy as np

from .._array import Array
from .._dtypes import FLOAT16, INT32, working
from .._kernels.ops import OPS
from .._routines import power as powers
from .._routines.elementwise import combine, operands_of, where
from .ufunc import ufunc

__all__ = [
    "abs",
    "absolute",
    "acos",
    "acosh",
    "add",
    "arccos",
    "arccosh",
    "arcsin",
    "arcsinh",
    "arctan",
    "arctan2",
    "arctanh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "bitwise_and",
    "bitwise_count",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "cbrt",
    "ceil",
    "conj",
    "conjugate",
    "copysign",
    "cos",
    "cosh",
    "deg2rad",
    "degrees",
    "divide",
    "divmod",
    "equal",
    "exp",
    "exp2",
    "expm1",
    "fabs",
    "float_power",
    "floor",
    "floor_divide",
    "fmax",
    "fmin",
    "fmod",
    "frexp",
    "gcd",
    "greater",
    "greater_equal",
    "heaviside",
    "hypot",
    "invert",
    "isfinite",
    "isinf",
    "isnan",
    "lcm",
    "ldexp",
    "left_shift",
    "less",
    "less_equal",
    "log",
    "log1p",
    "log2",
    "log10",
    "logaddexp",
    "logaddexp2",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "maximum",
    "minimum",
    "mod",
    "modf",
    "multiply",
    "negative",
    "nextafter",
    "not_equal",
    "positive",
    "pow",
    "power",
    "rad2deg",
    "radians",
    "reciprocal",
    "remainder",
    "right_shift",
    "rint",
    "sign",
    "signbit",
    "sin",
    "sinh",
    "spacing",
    "sqrt",
    "square",
    "subtract",
    "tan",
    "tanh",
    "true_divide",
    "trunc",
]  # fmt: skip


def _row(op: str, doc: str) -> ufunc:
    """The ufunc for a row of the table of operations."""
    original = OPS[op].ufunc or getattr(np, op)
    return ufunc(original, op, doc)


def _made_of(original: np.ufunc) -> Callable[[Callable[..., Any]], ufunc]:
    """The ufunc for a function of arrays, which gets them in the dtypes of NumPy's loop."""

    def make(function: Callable[..., Any]) -> ufunc:
        def compute(*inputs: Any) -> Any:
            operands = operands_of(original.__name__, inputs)[1]
            found = function(*map(Array, made.in_loop(operands, made.loop_for(operands))))
            return tuple(x._view for x in found) if original.nout > 1 else found._view

        made = ufunc(original, compute, function.__doc__ or "")
        return made

    return make


def _where(condition: Any, chosen: Any, other: Any) -> Array:
    return Array(where(condition, chosen, other))


def _same(op: str, x: Array, *others: Array) -> Array:
    """A row that takes and gives the dtype of `x`."""
    views = [each._view for each in (x, *others)]
    return Array(combine(op, op, x.device, views, [x.dtype] * (len(views) + 1)))


abs = absolute = _row("abs", "The absolute value.")
acos = arccos = _row("acos", "The inverse cosine.")
acosh = arccosh = _row("acosh", "The inverse hyperbolic cosine.")
add = _row("add", "x1 + x2")
asin = arcsin = _row("asin", "The inverse sine.")
asinh = arcsinh = _row("asinh", "The inverse hyperbolic sine.")
atan = arctan = _row("atan", "The inverse tangent.")
atan2 = arctan2 = _row("atan2", "The angle of the point (x2, x1).")
atanh = arctanh = _row("atanh", "The inverse hyperbolic tangent.")
bitwise_and = _row("bitwise_and", "x1 & x2")
bitwise_invert = invert = bitwise_not = _row("bitwise_invert", "Every bit flipped.")
bitwise_left_shift = left_shift = _row("bitwise_left_shift", "x1 << x2")
bitwise_or = _row("bitwise_or", "x1 | x2")
bitwise_right_shift = right_shift = _row("bitwise_right_shift", "x1 >> x2")
bitwise_xor = _row("bitwise_xor", "x1 ^ x2")
cbrt = _row("cbrt", "The real cube root.")
ceil = _row("ceil", "The least whole number that is not below `x`.")
conj = conjugate = _row("conj", "The complex conjugate.")
copysign = _row("copysign", "The size of `x1` with the sign of `x2`.")
cos = _row("cos", "The cosine.")
cosh = _row("cosh", "The hyperbolic cosine.")
divide = true_divide = _row("divide", "x1 / x2")
equal = _row("equal", "x1 == x2")
exp = _row("exp", "The exponential.")
exp2 = _row("exp2", "2 ** x")
expm1 = _row("expm1", "exp(x) - 1, accurate near 0.")
floor = _row("floor", "The greatest whole number that is not above `x`.")
floor_divide = _row("floor_divide", "x1 // x2. An integer divided by zero gives 0.")
fmod = _row("fmod", "The remainder of x1 / x2, with the sign of `x1`.")
gcd = _row("gcd", "The greatest common divisor.")
greater = _row("greater", "x1 > x2")
greater_equal = _row("greater_equal", "x1 >= x2")
hypot = _row("hypot", "sqrt(x1**2 + x2**2), without overflow on the way.")
isfinite = _row("isfinite", "Whether each element is neither infinite nor NaN.")
isinf = _row("isinf", "Whether each element is infinite.")
isnan = _row("isnan", "Whether each element is NaN.")
lcm = _row("lcm", "The least common multiple.")
less = _row("less", "x1 < x2")
less_equal = _row("less_equal", "x1 <= x2")
log = _row("log", "The natural logarithm.")
log10 = _row("log10", "The logarithm to base 10.")
log1p = _row("log1p", "log(1 + x), accurate near 0.")
log2 = _row("log2", "The logarithm to base 2.")
logaddexp = _row("logaddexp", "log(exp(x1) + exp(x2)), without overflow on the way.")
logaddexp2 = _row("logaddexp2", "log2(2**x1 + 2**x2), without overflow on the way.")
logical_and = _row("logical_and", "Whether both are true.")
logical_not = _row("logical_not", "Whether each element is false.")
logical_or = _row("logical_or", "Whether either is true.")
logical_xor = _row("logical_xor", "Whether exactly one is true.")
maximum = _row("maximum", "The greater of each pair, or NaN if either is.")
minimum = _row("minimum", "The lesser of each pair, or NaN if either is.")
multiply = _row("multiply", "x1 * x2")
negative = _row("negative", "-x")
nextafter = _row("nextafter", "The next float after `x1` in the direction of `x2`.")
not_equal = _row("not_equal", "x1 != x2")
positive = _row("positive", "+x")
reciprocal = _row("reciprocal", "1 / x")
remainder = mod = _row("remainder", "x1 % x2, with the sign of `x2`.")
sign = _row("sign", "-1, 0 or 1; for a complex number, x / abs(x).")
signbit = _row("signbit", "Whether the sign bit is set.")
sin = _row("sin", "The sine.")
sinh = _row("sinh", "The hyperbolic sine.")
sqrt = _row("sqrt", "The principal square root.")
square = _row("square", "x * x")
subtract = _row("subtract", "x1 - x2")
tan = _row("tan", "The tangent.")
tanh = _row("tanh", "The hyperbolic tangent.")
trunc = _row("trunc", "The nearest whole number towards zero.")
pow = power = ufunc(np.power, powers.power, "x1 ** x2")
rint = _row("round", "The nearest whole number, as a float; a tie goes to the even one.")


@_made_of(np.fabs)
def fabs(x: Array) -> Array:
    """The absolute value, as a float."""
    return abs(x)


@_made_of(np.float_power)
def float_power(x1: Array, x2: Array) -> Array:
    """x1 ** x2, in the widest floating dtype."""
    return x1**x2


@_made_of(np.fmax)
def fmax(x1: Array, x2: Array) -> Array:
    """The greater of each pair; if one is NaN, the other."""
    return _where((x1 >= x2) | isnan(x2), x1, x2)


@_made_of(np.fmin)
def fmin(x1: Array, x2: Array) -> Array:
    """The lesser of each pair; if one is NaN, the other."""
    return _where((x1 <= x2) | isnan(x2), x1, x2)


@_made_of(np.divmod)
def divmod(x1: Array, x2: Array) -> tuple[Array, Array]:
    """x1 // x2 and x1 % x2"""
    return x1 // x2, x1 % x2


@_made_of(np.modf)
def modf(x: Array) -> tuple[Array, Array]:
    """The fraction and the whole part, both with the sign of `x`."""
    whole = trunc(x)
    return copysign(_where(isinf(x), 0, x - whole), x), whole


@_made_of(np.heaviside)
def heaviside(x1: Array, x2: Array) -> Array:
    """0 where `x1` is negative, 1 where it is positive, and `x2` where it is zero."""
    return _where(x1 == 0, x2, maximum(sign(x1), 0))


@_made_of(np.spacing)
def spacing(x: Array) -> Array:
    """The step from `x` to the next float that is further from zero."""
    # NumPy steps upwards from a negative float16.
    away = inf if x.dtype is FLOAT16 else _where(x < 0, -inf, x.dtype.type(inf))
    return nextafter(x, away) - x


@_made_of(np.ldexp)
def ldexp(x1: Array, x2: Array) -> Array:
    """x1 * 2**x2, for integers `x2`."""
    # No float survives a larger shift.
    return _same("ldexp", x1, maximum(minimum(x2, 4096), -4096).astype(x1.dtype))


@_made_of(np.frexp)
def frexp(x: Array) -> tuple[Array, Array]:
    """A fraction from 1/2 up to 1 in size, and the power of two that turns it into `x`."""
    exponent = _where(isfinite(x) & (x != 0), _same("exponent", x) + 1, 0)
    return _same("ldexp", x, -exponent), exponent.astype(INT32)


@_made_of(np.bitwise_count)
def bitwise_count(x: Array) -> Array:
    """The number of ones in the binary digits of abs(x)."""
    return _same("count_bits", x).astype(np.uint8)


def _times(factor: float, doc: str) -> Callable[[Array], Array]:
    def scaled(x: Array) -> Array:
        return (x.astype(working(x.dtype), copy=False) * factor).astype(x.dtype, copy=False)

    scaled.__doc__ = doc
    return scaled


deg2rad, radians = (
    _made_of(f)(_times(pi / 180, "Degrees as radians.")) for f in (np.deg2rad, np.radians)
)
rad2deg, degrees = (
    _made_of(f)(_times(180 / pi, "Radians as degrees.")) for f in (np.rad2deg, np.degrees)
)
