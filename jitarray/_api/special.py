"""Special functions, with SciPy's names. Each records its work, which fuses like any other."""

from typing import Any, TypeAlias

import numpy as np

from .._array import Array
from .._dtypes import Scalar
from .._layout import broadcast_shapes
from .._routines.host import device_of, from_host
from .._routines.special import special

Values: TypeAlias = Array | Scalar
Out: TypeAlias = Array | np.ndarray[Any, Any] | None


def _call(name: str, out: Out, *values: Values) -> Array:
    """SciPy hands its callers' arguments on as they are, so `out` may be an ndarray too."""
    result = special(name, *values)
    if out is None:
        return Array(result)
    if not isinstance(out, Array | np.ndarray):
        raise TypeError(f"{name}: out must be an array, not {type(out).__name__}")
    if not np.can_cast(result.dtype, out.dtype, "same_kind"):
        raise TypeError(f"{name}: can't store {result.dtype} in an out of dtype {out.dtype}")
    if broadcast_shapes(name, result.shape, out.shape) != out.shape:
        raise ValueError(f"{name}: can't store shape {result.shape} in an out of shape {out.shape}")
    if isinstance(out, Array):
        device_of(name, (result, out))
        out[...] = Array(result)
        return out
    out[...] = np.asarray(Array(result))
    return Array(from_host(name, out, None, result.device))


def erf(x: Values, /, out: Out = None) -> Array:
    """The error function."""
    return _call("erf", out, x)


def erfc(x: Values, /, out: Out = None) -> Array:
    """1 - erf(x), accurate where it is small."""
    return _call("erfc", out, x)


def erfcx(x: Values, /, out: Out = None) -> Array:
    """exp(x**2) * erfc(x)"""
    return _call("erfcx", out, x)


def erfinv(y: Values, /, out: Out = None) -> Array:
    """The inverse of erf."""
    return _call("erfinv", out, y)


def ndtr(x: Values, /, out: Out = None) -> Array:
    """The standard normal distribution function."""
    return _call("ndtr", out, x)


def ndtri(p: Values, /, out: Out = None) -> Array:
    """The inverse of ndtr."""
    return _call("ndtri", out, p)


def log_ndtr(x: Values, /, out: Out = None) -> Array:
    """log(ndtr(x)), accurate in both tails."""
    return _call("log_ndtr", out, x)


def expit(x: Values, /, out: Out = None) -> Array:
    """The logistic function, 1 / (1 + exp(-x))."""
    return _call("expit", out, x)


def logit(p: Values, /, out: Out = None) -> Array:
    """log(p / (1 - p)), the inverse of expit."""
    return _call("logit", out, p)


def gamma(x: Values, /, out: Out = None) -> Array:
    """The gamma function."""
    return _call("gamma", out, x)


def gammaln(x: Values, /, out: Out = None) -> Array:
    """log(abs(gamma(x)))"""
    return _call("gammaln", out, x)


def betaln(a: Values, b: Values, /, out: Out = None) -> Array:
    """The logarithm of the beta function's absolute value."""
    return _call("betaln", out, a, b)


def psi(x: Values, /, out: Out = None) -> Array:
    """The digamma function, the derivative of gammaln."""
    return _call("psi", out, x)


def binom(n: Values, k: Values, /, out: Out = None) -> Array:
    """The binomial coefficient, for real n and k."""
    return _call("binom", out, n, k)


def gammainc(a: Values, x: Values, /, out: Out = None) -> Array:
    """The regularized lower incomplete gamma function."""
    return _call("gammainc", out, a, x)


def gammaincc(a: Values, x: Values, /, out: Out = None) -> Array:
    """1 - gammainc(a, x), accurate where it is small."""
    return _call("gammaincc", out, a, x)


def betainc(a: Values, b: Values, x: Values, /, out: Out = None) -> Array:
    """The regularized incomplete beta function."""
    return _call("betainc", out, a, b, x)


def betaincc(a: Values, b: Values, x: Values, /, out: Out = None) -> Array:
    """1 - betainc(a, b, x), accurate where it is small."""
    return _call("betaincc", out, a, b, x)


def chdtr(df: Values, x: Values, /, out: Out = None) -> Array:
    """The chi-square distribution function."""
    return _call("chdtr", out, df, x)


def chdtrc(df: Values, x: Values, /, out: Out = None) -> Array:
    """1 - chdtr(df, x), accurate where it is small."""
    return _call("chdtrc", out, df, x)


def stdtr(df: Values, t: Values, /, out: Out = None) -> Array:
    """Student's t distribution function."""
    return _call("stdtr", out, df, t)


def stdtrit(df: Values, p: Values, /, out: Out = None) -> Array:
    """The t at which stdtr(df, t) is p."""
    return _call("stdtrit", out, df, p)


def fdtr(dfn: Values, dfd: Values, x: Values, /, out: Out = None) -> Array:
    """The F distribution function."""
    return _call("fdtr", out, dfn, dfd, x)


def fdtrc(dfn: Values, dfd: Values, x: Values, /, out: Out = None) -> Array:
    """1 - fdtr(dfn, dfd, x), accurate where it is small."""
    return _call("fdtrc", out, dfn, dfd, x)


def xlogy(x: Values, y: Values, /, out: Out = None) -> Array:
    """x * log(y), and 0 where x is 0."""
    return _call("xlogy", out, x, y)


def xlog1py(x: Values, y: Values, /, out: Out = None) -> Array:
    """x * log1p(y), and 0 where x is 0."""
    return _call("xlog1py", out, x, y)


def entr(x: Values, /, out: Out = None) -> Array:
    """-x * log(x); 0 at 0, and -inf below it."""
    return _call("entr", out, x)


def rel_entr(x: Values, y: Values, /, out: Out = None) -> Array:
    """x * log(x / y); 0 where x is 0 and y >= 0, and inf elsewhere outside x, y > 0."""
    return _call("rel_entr", out, x, y)


def i0(x: Values, /, out: Out = None) -> Array:
    """The modified Bessel function of order 0."""
    return _call("i0", out, x)


def i0e(x: Values, /, out: Out = None) -> Array:
    """exp(-abs(x)) * i0(x)"""
    return _call("i0e", out, x)


def i1(x: Values, /, out: Out = None) -> Array:
    """The modified Bessel function of order 1."""
    return _call("i1", out, x)


def i1e(x: Values, /, out: Out = None) -> Array:
    """exp(-abs(x)) * i1(x)"""
    return _call("i1e", out, x)
