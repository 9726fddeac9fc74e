"""Each special function in mpmath."""

from functools import cache

import mpmath as mp
import numpy as np


def _fraction(terms):
    """1 / (1 + t1 / (1 + t2 / ...)), by Lentz's method."""
    value, c, d, calm = mp.mpf(1), mp.mpf(1), mp.mpf(0), 0
    for term in terms:
        c, d = 1 + term / c, 1 / (1 + term * d)
        value *= c * d
        calm = calm + 1 if abs(c * d - 1) < 1e-25 else 0
        if calm == 2:
            return 1 / value
    raise ArithmeticError("the continued fraction did not converge")


def _beta_terms(a, b, x):
    for m in range(10**6):
        yield -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        yield (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))


@cache
def beta_tails(a, b, x, y):
    """Both tails. mpmath's own betainc gives up on large parameters."""
    if x * (b + 1) > y * (a + 1):
        return beta_tails(b, a, y, x)[::-1]
    if max(a, b) < 50:
        lower = mp.betainc(a, b, 0, x, regularized=True)
    else:
        lower = x**a * y**b / (a * mp.beta(a, b)) * _fraction(_beta_terms(a, b, x))
    return lower, 1 - lower


def gamma_tails(a, x):
    if a < 1000 and x < a + 40:
        lower = mp.gammainc(a, 0, x, regularized=True)
        return lower, 1 - lower
    # The beta distribution differs from its limit by about a^2 / b.
    with mp.workdps(130):
        b = mp.mpf(10) ** 60
        return beta_tails(a, b, x / (x + b), b / (x + b))


def f_tails(m, n, f):
    return beta_tails(m / 2, n / 2, m * f / (m * f + n), n / (m * f + n))


def stdtr(df, t):
    tail = f_tails(mp.mpf(1), df, t * t)[1] / 2
    return tail if t < 0 else 1 - tail


def stdtrit(df, p, near):
    """One step of Newton's method, which squares the error of a value nearby."""
    density = (1 + near**2 / df) ** (-(df + 1) / 2) / (mp.sqrt(df) * mp.beta(df / 2, 0.5))
    return near - (stdtr(df, near) - p) / density


def ndtr(x):
    return mp.erfc(-x / mp.sqrt(2)) / 2


def ndtri(p):
    if 1e-10 < p < 1:
        return mp.sqrt(2) * mp.erfinv(2 * p - 1)
    return mp.findroot(lambda x: mp.log(ndtr(x) / p), -mp.sqrt(-2 * mp.log(p)))


def erfcx(x):
    return mp.erfc(x) * mp.exp(x * x) if abs(x) < 1e15 else 1 / (x * mp.sqrt(mp.pi))


FUNCTIONS = {
    "erf": mp.erf,
    "erfc": mp.erfc,
    "erfcx": erfcx,
    "erfinv": mp.erfinv,
    "ndtr": ndtr,
    "ndtri": ndtri,
    "log_ndtr": lambda x: mp.log1p(-ndtr(-x)) if x.real > 0 else mp.log(ndtr(x)),
    "expit": lambda x: 1 / (1 + mp.exp(-x)),
    "logit": lambda p: mp.log(p / (1 - p)),
    "gamma": mp.gamma,
    "gammaln": lambda x: mp.loggamma(x).real,
    "betaln": lambda a, b: mp.log(abs(mp.beta(a, b))),
    "psi": mp.digamma,
    "binom": mp.binomial,
    "gammainc": lambda a, x: gamma_tails(a, x)[0],
    "gammaincc": lambda a, x: gamma_tails(a, x)[1],
    "betainc": lambda a, b, x: beta_tails(a, b, x, 1 - x)[0],
    "betaincc": lambda a, b, x: beta_tails(a, b, x, 1 - x)[1],
    "chdtr": lambda df, x: gamma_tails(df / 2, x / 2)[0],
    "chdtrc": lambda df, x: gamma_tails(df / 2, x / 2)[1],
    "stdtr": stdtr,
    "stdtrit": stdtrit,
    "fdtr": lambda m, n, f: f_tails(m, n, f)[0],
    "fdtrc": lambda m, n, f: f_tails(m, n, f)[1],
    "xlogy": lambda x, y: x * mp.log(y),
    "xlog1py": lambda x, y: x * mp.log1p(y),
    "entr": lambda x: -x * mp.log(x),
    "rel_entr": lambda x, y: x * mp.log(x / y),
    "i0": lambda x: mp.besseli(0, x),
    "i0e": lambda x: mp.besseli(0, x) * mp.exp(-abs(x)),
    "i1": lambda x: mp.besseli(1, x),
    "i1e": lambda x: mp.besseli(1, x) * mp.exp(-abs(x)),
    "j0": mp.j0,
    "j1": mp.j1,
    "y0": lambda x: mp.bessely(0, x),
    "y1": lambda x: mp.bessely(1, x),
    "k0": lambda x: mp.besselk(0, x),
    "k0e": lambda x: mp.besselk(0, x) * mp.exp(x),
    "k1": lambda x: mp.besselk(1, x),
    "k1e": lambda x: mp.besselk(1, x) * mp.exp(x),
}


def exact(name, *arrays):
    """A function of the elements of arrays, rounded to float64 or complex128."""
    kind = complex if any(np.iscomplexobj(x) for x in arrays) else float
    with mp.workdps(70):
        rows = zip(*(x.tolist() for x in arrays))
        return np.array([kind(FUNCTIONS[name](*map(mp.mpmathify, row))) for row in rows])
