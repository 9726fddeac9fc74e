"""Special functions, with SciPy's names. Each records its work, which fuses like any other."""

from functools import partial
from typing import TypeAlias

import numpy as np

from .._array import Array
from .._engine.nodes import View
from .._layout import can_broadcast
from .._routines.shape import in_order, order_of, stretched
from .._routines.special import special
from .arguments import ArrayLike, Out, operands_of, stored, view_of

Values: TypeAlias = ArrayLike


def _call(name: str, out: Out, *values: Values) -> Array:
    """SciPy hands its callers' arguments on as they are, so `out` may be an ndarray too."""
    operands = operands_of(name, *values)
    views = [x for x in operands if isinstance(x, View) and not x.whole]
    order = order_of(*(x for x in operands if isinstance(x, View))) if views else None
    result = in_order(order, partial(special, name), *operands)
    if isinstance(out, Array | np.ndarray) and can_broadcast(result.shape, out.shape):
        result = stretched(result, out.shape)
    found = stored(name, result, out, "same_kind")
    return found if isinstance(found, Array) else Array(view_of(name, found, result.device))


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


digamma = psi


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


def j0(x: Values, /, out: Out = None) -> Array:
    """The Bessel function of the first kind, of order 0."""
    return _call("j0", out, x)


def j1(x: Values, /, out: Out = None) -> Array:
    """The Bessel function of the first kind, of order 1."""
    return _call("j1", out, x)


def y0(x: Values, /, out: Out = None) -> Array:
    """The Bessel function of the second kind, of order 0."""
    return _call("y0", out, x)


def y1(x: Values, /, out: Out = None) -> Array:
    """The Bessel function of the second kind, of order 1."""
    return _call("y1", out, x)


def k0(x: Values, /, out: Out = None) -> Array:
    """The modified Bessel function of the second kind, of order 0."""
    return _call("k0", out, x)


def k0e(x: Values, /, out: Out = None) -> Array:
    """exp(x) * k0(x)"""
    return _call("k0e", out, x)


def k1(x: Values, /, out: Out = None) -> Array:
    """The modified Bessel function of the second kind, of order 1."""
    return _call("k1", out, x)


def k1e(x: Values, /, out: Out = None) -> Array:
    """exp(x) * k1(x)"""
    return _call("k1e", out, x)
