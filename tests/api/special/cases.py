"""Seeded arguments over each function's usual range and tails, and the error measured on them."""

import numpy as np
from scipy import special as scipy_special

import jitarray as xp

from .exact import exact

COMPLEX_NAMES = ["erf", "erfc", "erfcx", "ndtr", "log_ndtr", "gamma", "psi", "xlogy", "xlog1py"]


class Draws:
    """Each method gives `count` values for one region; `join` puts regions end to end."""

    def __init__(self, dtype, count):
        self.random, self.count = np.random.default_rng(7), count
        self.tiny = 1e-300 if np.finfo(dtype).bits == 64 else 1e-36
        self.eps, self.reach = float(np.finfo(dtype).eps), -np.log(self.tiny)

    def even(self, low, high):
        return self.random.uniform(low, high, self.count)

    def wide(self, low, high):
        return np.exp(self.even(np.log(low), np.log(high)))

    def signed(self, low, high):
        return self.wide(low, high) * np.sign(self.even(-1, 1))

    def beside(self, point):
        return point + self.signed(4 * self.eps, 0.3)

    def chances(self):
        return [self.even(0, 1), self.wide(1e-8, 0.5), np.exp(-self.even(0, self.reach))]

    def shapes(self):
        return [self.wide(1e-3, 3), self.wide(0.5, 500), self.wide(100, 1e8)]


def join(regions):
    return [np.concatenate(column) for column in zip(*regions)]


def _gamma_arguments(d):
    inverses = scipy_special.gammaincinv, scipy_special.gammainccinv
    return join((a, inverse(a, p)) for a in d.shapes() for inverse in inverses for p in d.chances())


def _beta_arguments(d):
    inverses = scipy_special.betaincinv, scipy_special.betainccinv
    pairs = [(a, b) for a in d.shapes() for b in d.shapes()]
    return join((a, b, f(a, b, p)) for a, b in pairs for f in inverses for p in d.chances())


def _line(d, low, high, *more):
    return [np.concatenate([d.even(-3, 3), d.even(low, high), d.signed(d.tiny, 1), *more])]


def real_arguments(name, d):
    root, huge = np.sqrt(d.reach), 1 / d.tiny
    match name:
        case "erf" | "erfc":
            return _line(d, -6, root)
        case "erfcx":
            return _line(d, -root, 30, d.wide(1, huge))
        case "ndtr":
            return _line(d, -1.41 * root, 9)
        case "log_ndtr":
            return _line(d, -40, 1.41 * root, -d.wide(1, huge**0.5))
        case "expit":
            return _line(d, -d.reach, 40)
        case "erfinv":
            return [np.concatenate([d.even(-1, 1), d.signed(d.tiny, 1), 1 - d.wide(d.eps, 1)])]
        case "ndtri" | "logit" | "entr":
            return [np.concatenate([*d.chances(), d.beside(0.5), 1 - d.wide(d.eps, 1)])]
        case "gamma":
            top = 171 if d.reach > 100 else 35
            return _line(d, -top, top, d.even(-30, 30), d.beside(-3))
        case "gammaln" | "psi":
            zeros = d.beside(1), d.beside(2), d.beside(1.4616321449683623)
            return _line(d, -50, 50, d.wide(1, huge), *zeros, d.beside(-3))
        case "i0" | "i1":
            return _line(d, -d.reach, d.reach, d.even(0, 16))
        case "i0e" | "i1e":
            return _line(d, -16, 16, d.signed(1, huge))
        case "j0" | "j1":
            return _line(d, -30, 30, d.signed(1, 1e30))
        case "y0" | "y1" | "k0" | "k1" | "k0e" | "k1e":
            # mpmath is slow at these.
            far = d.even(20, d.reach) if name in ("k0", "k1") else d.wide(20, 1e30)
            return [np.concatenate([d.even(0, 9), d.wide(1, 20), d.wide(d.tiny, 1), far])[::3]]
        case "xlogy" | "rel_entr":
            x = d.wide(1e-3, 1e3)
            apart = d.wide(d.tiny, huge / 1e3), d.wide(d.tiny, huge)
            return join([(x, d.beside(1)), (x, x * d.beside(1)), (x, d.even(0, 9)), apart])
        case "xlog1py":
            return join((d.even(-9, 9), y) for y in (d.signed(d.tiny, 1), d.wide(1, huge)))
        case "betaln":
            signs = [(d.signed(0.1, 300), d.signed(0.1, 300)) for _ in range(2)]
            return join([*((a, b) for a in d.shapes() for b in d.shapes()), *signs])
        case "binom":
            n = d.wide(1, 1000)
            k = n * d.even(0, 1)
            signs = d.signed(0.1, 300), d.signed(0.1, 300)
            lopsided = (d.wide(1, 1e12), d.even(0, 40)), (d.even(-5, 5), d.signed(1, 1e5))
            return join([(n, k), (n.round(), k.round()), (signs[0], k.round()), signs, *lopsided])
        case "gammainc" | "gammaincc":
            return _gamma_arguments(d)
        case "chdtr" | "chdtrc":
            return [2 * x for x in _gamma_arguments(d)]
        case "betainc" | "betaincc":
            a, b, x = _beta_arguments(d)
            return [v[x < 1 - d.eps] for v in (a, b, x)]
        case "fdtr" | "fdtrc":
            a, b, x = _beta_arguments(d)
            return [2 * a, 2 * b, b * x / (a * (1 - x))]
        case "stdtr":
            tails = [(df, scipy_special.stdtrit(df, p)) for df in d.shapes() for p in d.chances()]
            return join([*tails, (d.wide(1e-3, 3), d.signed(1e-9, huge))])
        case "stdtrit":
            return join((df, p) for df in d.shapes() for p in (*d.chances(), d.beside(0.5)))


def complex_arguments(name, d):
    def plane(size):
        return size * np.exp(1j * d.even(-np.pi, np.pi))

    far = 100 if name in ("gamma", "psi") else 25
    z = [plane(d.wide(1e-9, 1)), plane(d.even(0, 6)), plane(d.even(0, far))]
    z = np.concatenate([*z, d.even(-9, 9) + 1j * d.signed(1e-9, 1)])
    return [z[::-1], z] if name.startswith("x") else [z]


def _scale(name, arguments, expected):
    """What an error is relative to: the value, or near its zeros its usual size."""
    x, size = arguments[0], np.abs(expected)
    if x.dtype.kind == "c":
        floor = name == "psi"
    elif name in ("j0", "j1", "y0", "y1"):
        floor = (abs(x) > 0.5) / np.sqrt(1 + abs(x))
    else:
        floor = (name == "betaln") | ((name in ("gammaln", "psi")) & (x < 0))
    return np.maximum(size, floor)


def errors(name, dtype, count, device=None):
    """Arguments whose results are normal numbers, and the relative error at each."""
    info, draws = np.finfo(dtype), Draws(dtype, count)
    with np.errstate(all="ignore"):
        choose = complex_arguments if np.dtype(dtype).kind == "c" else real_arguments
        arguments = np.array(choose(name, draws)).astype(dtype)
    arguments = arguments[:, (np.isfinite(arguments) & (abs(arguments) >= draws.tiny)).all(axis=0)]
    if name in ("gamma", "gammaln", "psi", "betaln", "binom"):
        poles = (arguments.real < 0) & (arguments == np.round(arguments.real))
        arguments = arguments[:, ~poles.any(axis=0)]
    result = getattr(xp.special, name)(*(xp.asarray(x, device=device) for x in arguments))
    assert result.dtype == dtype
    result = np.asarray(result)
    if name == "stdtrit":
        # An infinite result passes only if the largest number is still short of the quantile.
        near = np.clip(result, -info.max, info.max)
        expected = exact(name, *arguments, near)
    else:
        expected = exact(name, *arguments)
    normal = (abs(expected) > draws.tiny) & (abs(expected) < float(info.max))
    arguments, result, expected = arguments[:, normal], result[normal], expected[normal]
    return arguments, abs(result - expected) / _scale(name, arguments, expected)
