"""Each law of one number, as a formula over a few standard draws. So all of them fuse."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..._array import Array
from ..._dtypes import INT64
from ..elementwise import copysign, exp, expm1, log, log1p, maximum, minimum, rint, sqrt, tan
from ..searching import where
from .source import Source, Value

# Below this many items in all, the hypergeometric kernel finds its mean exactly.
MOST_ITEMS = 2**42


def _of_parameters(function: Any, *values: Value) -> Value:
    """A ufunc of parameters alone. Python numbers stay so: they keep their bits, with no launch."""
    if any(isinstance(value, Array) for value in values):
        return function(*values)
    with np.errstate(all="ignore"):
        return float(function.original(*values))


class Gamma(NamedTuple):
    """Standard gamma variates, as body * exp(-wait / shape). A small shape makes that underflow."""

    shape: Value
    body: Array
    # The number 0 if no shape is below 1.
    wait: Value

    @classmethod
    def drawn(cls, source: Source, shape: Value) -> "Gamma":
        body, wait = source.raised_gamma(shape), source.exponential()
        if isinstance(shape, Array):
            return cls(shape, body, where(shape < 1, wait, 0))
        return cls(shape, body, wait if shape < 1 else 0.0)

    def value(self) -> Array:
        return _faded(self.body, self.wait, abs(self.shape))

    def over(self, other: "Gamma") -> Array:
        """The quotient, also where both variates underflow."""
        least = _of_parameters(minimum, self.shape, other.shape)
        waits = self.wait * (least / self.shape) - other.wait * (least / other.shape)
        return _faded(self.body / other.body, waits, least)


def _faded(x: Array, wait: Value, shape: Value) -> Array:
    return x * exp(-wait / shape) if isinstance(wait, Array) else x


def _trials(source: Source, rate: Value) -> Array:
    """The number of trials up to a success, where each fails with chance exp(-rate)."""
    failures = source.exponential() / abs(rate)
    return where(failures < 2.0**63, failures.astype(INT64) + 1, 2**63 - 1)


def uniform(source: Source, low: Value, width: Value) -> Array:
    return source.random() * width + low


def normal(source: Source, loc: Value, scale: Value) -> Array:
    return source.normal() * scale + loc


def exponential(source: Source, scale: Value) -> Array:
    return source.exponential() * scale


def lognormal(source: Source, mean: Value, sigma: Value) -> Array:
    return exp(normal(source, mean, sigma))


def gumbel(source: Source, loc: Value, scale: Value) -> Array:
    return loc - scale * log(source.exponential())


def laplace(source: Source, loc: Value, scale: Value) -> Array:
    u = source.signed()
    return loc + scale * copysign(log(abs(u)), u)


def logistic(source: Source, loc: Value, scale: Value) -> Array:
    u = source.signed()
    return loc + scale * copysign(log(2 / abs(u) - 1), u)


def standard_cauchy(source: Source) -> Array:
    return 1 / tan(source.signed() * (math.pi / 2))


def pareto(source: Source, a: Value) -> Array:
    return expm1(source.exponential() / a)


def power(source: Source, a: Value) -> Array:
    return exp(-source.exponential() / a)


def rayleigh(source: Source, scale: Value) -> Array:
    return sqrt(2 * source.exponential()) * scale


def weibull(source: Source, a: Value) -> Array:
    return where(a == 0, 0, exp(log(source.exponential()) / a))


def triangular(source: Source, left: Value, mode: Value, right: Value) -> Array:
    u, width = source.random(), right - left
    before, after = (mode - left) / width, (right - mode) / width
    rising = u < before
    distance = width * sqrt(where(rising, u * before, (1 - u) * after))
    return where(rising, left + distance, right - distance)


def wald(source: Source, mean: Value, scale: Value) -> Array:
    # Michael, Schucany and Haas's method. Its two roots are the mean times and over this factor.
    z = source.normal()
    y = z * z * (mean / scale / 2)
    factor = 1 + y + sqrt(y) * sqrt(y + 2)
    return where(abs(source.signed()) * (1 + factor) < 1, mean * factor, mean / factor)


def vonmises(source: Source, mu: Value, kappa: Value) -> Array:
    angle = source.vonmises(kappa) + mu
    wrapped = angle - 2 * math.pi * rint(angle / (2 * math.pi))
    return minimum(maximum(wrapped, -math.pi), math.pi)


def standard_gamma(source: Source, shape: Value) -> Array:
    return Gamma.drawn(source, shape).value()


def gamma(source: Source, shape: Value, scale: Value) -> Array:
    return standard_gamma(source, shape) * scale


def chisquare(source: Source, df: Value) -> Array:
    return gamma(source, df / 2, 2.0)


def beta(source: Source, a: Value, b: Value) -> Array:
    # The cap keeps infinity out, and changes no rounded result.
    odds = minimum(Gamma.drawn(source, a).over(Gamma.drawn(source, b)), 2.0**64)
    return odds / (1 + odds)


def f(source: Source, dfnum: Value, dfden: Value) -> Array:
    return Gamma.drawn(source, dfnum / 2).over(Gamma.drawn(source, dfden / 2)) * (dfden / dfnum)


def standard_t(source: Source, df: Value) -> Array:
    half = Gamma.drawn(source, df / 2)
    return _faded(source.normal() * sqrt(df / 2 / half.body), -half.wait, df)


def _noncentral(source: Source, df: Value, nonc: Value) -> tuple[Gamma, Array]:
    """Two terms that add up to half a noncentral chi-square variate.

    Each event of a Poisson process in the time nonc / 2 adds two degrees of freedom. After the
    first event there are more than one, so a shifted normal variate can stand for the others.
    """
    rest = nonc - 2 * source.exponential()
    central, shifted = rest < 0, source.normal() + sqrt(rest)
    shape = df / 2 + (~central).astype(source.dtype) / 2
    return Gamma.drawn(source, shape), where(central, 0, shifted * shifted / 2)


def noncentral_chisquare(source: Source, df: Value, nonc: Value) -> Array:
    first, second = _noncentral(source, df, nonc)
    return 2 * (first.value() + second)


def noncentral_f(source: Source, dfnum: Value, dfden: Value, nonc: Value) -> Array:
    first, second = _noncentral(source, dfnum, nonc)
    below = Gamma.drawn(source, dfden / 2)
    return (first.over(below) + where(second == 0, 0, second / below.value())) * (dfden / dfnum)


def binomial(source: Source, n: Value, p: Value, q: Value) -> Array:
    # The caller knows q = 1 - p, perhaps better than a subtraction would.
    rare = source.rare_successes(n, _of_parameters(minimum, p, q))
    return where(p > q, n - rare, rare)


def negative_binomial(source: Source, n: Value, odds: Value) -> Array:
    return source.poisson(gamma(source, n, odds))


def geometric(source: Source, p: Value) -> Array:
    return _trials(source, _of_parameters(log1p, -p))


def logseries(source: Source, p: Value) -> Array:
    # Kemp's mixture: a geometric variate whose chance of success is (1 - p) to a uniform power.
    return _trials(source, log1p(-exp(source.random() * _of_parameters(log1p, -p))))
