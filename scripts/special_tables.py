"""Derives the coefficients of the special functions with mpmath, and writes their OpenCL file.

Run it from anywhere: python scripts/special_tables.py

Each fit interpolates at Chebyshev points, and keeps as many terms as a precision can use.
"""

from functools import cache
from pathlib import Path

import mpmath as mp
import numpy as np

TARGET = Path(__file__).parents[1] / "jitarray/_kernels/cl/helpers/special_tables.cl"
HEADER = "// Written by scripts/special_tables.py. Change that script, not this file.\n"
# The relative error that a fit may have, for each number of bits.
TOLERANCES = {32: 2.0**-26, 64: 2.0**-55}
POINTS = 64
GAUSS_POINTS = {32: 14, 64: 24}


def chebyshev(function, low, high):
    """The Chebyshev coefficients of a function on an interval, and its least size there."""
    angles = [mp.pi * (k + 0.5) / POINTS for k in range(POINTS)]
    values = [function(low + (high - low) * (1 + mp.cos(angle)) / 2) for angle in angles]
    sums = [mp.fdot(values, [mp.cos(n * angle) for angle in angles]) for n in range(POINTS)]
    return [total * (2 if n else 1) / POINTS for n, total in enumerate(sums)], min(map(abs, values))


def shortened(series, tolerance):
    """A series without the terms that together stay under a tolerance."""
    count = next(n for n in range(POINTS - 4) if mp.fsum(series[n:], absolute=True) < tolerance)
    return series[:count]


def powers(series, slope, intercept):
    """A Chebyshev series in slope * t + intercept, as coefficients of the powers of t."""
    before, current = np.zeros(len(series), object), np.zeros(len(series), object)
    current[0] = 1
    total = 0
    for n, coefficient in enumerate(series):
        total = total + current * coefficient
        product = np.roll(current, 1) * slope + current * intercept
        before, current = current, (2 * product - before if n else product)
    return list(total)


def literal(value, bits):
    """The shortest text for a value rounded to a precision."""
    return f"{np.float32(float(value))!s}f" if bits == 32 else repr(float(value))


def helper(comment, signature, first, body, last):
    """An OpenCL function. `body` gives the statements for a number of bits."""
    lines = [*first, "#if BITS == 32", *body(32), "#else", *body(64), "#endif", *last]
    text = "\n".join(line if line[0] == "#" else f"    {line}" for line in lines)
    return f"// {comment}\nstatic {signature}\n{{\n{text}\n}}\n"


def horner(coefficients, bits):
    """Statements for the even and odd halves of a polynomial, two chains that can overlap."""
    terms = [f"(T){literal(c, bits)}" for c in coefficients]
    lines = []
    for name, chain in (("even", terms[::2]), ("odd", terms[1::2])):
        lines.append(f"T {name} = {chain[-1]};")
        lines += [f"{name} = mul_add({name}, square, {term});" for term in chain[-2::-1]]
    return lines


def fitted(function, low, high, centre=None, size=None):
    """The code for t, and each precision's coefficients. `size` makes the error absolute."""
    centre = (low + high) / 2 if centre is None else centre
    scale = 2.0 ** -int(mp.nint(mp.log(high - centre, 2)))
    series, least = chebyshev(function, low, high)
    span = mp.mpf(high) - low
    line = 2 / span / scale, (2 * centre - low - high) / span
    return f"(x - (T)REAL({float(centre)})) * (T)REAL({scale})", {
        bits: powers(shortened(series, tolerance * (size or least)), *line)
        for bits, tolerance in TOLERANCES.items()
    }


def fit(name, comment, function, low, high, **options):
    """A helper that approximates a function on an interval."""
    variable, coefficients = fitted(function, low, high, **options)
    return helper(
        f"{comment}, for x from {low} to {high}.",
        f"T fit_{name}(T x)",
        [f"T t = {variable}, square = t * t;"],
        lambda bits: horner(coefficients[bits], bits),
        ["return mul_add(odd, t, even);"],
    )


def complex_polynomial(name, comment, coefficients):
    """A helper for a polynomial. `coefficients` gives them for a number of bits."""

    def body(bits):
        *rest, top = (f"(T){literal(c, bits)}" for c in coefficients(bits))
        steps = [f"p = c_multiply(p, u), p.re += {term};" for term in rest[::-1]]
        return [f"COMPLEX p = c_make({top}, (T)0);", *steps]

    return helper(comment, f"COMPLEX {name}(COMPLEX u)", [], body, ["return p;"])


def erfcx(x):
    return mp.erfc(x) * mp.exp(x * x)


def erfinv_of_log(w):
    """The y > 0 with -log(1 - erf(y)^2) = w."""
    tail = mp.exp(-w) / (1 + mp.sqrt(-mp.expm1(-w)))
    return mp.findroot(lambda y: mp.log(mp.erfc(y) / tail), mp.sqrt(w))


def stirling(x):
    a = 1 / x - 3
    return mp.loggamma(a) - (a - 0.5) * mp.log(a) + a - mp.log(2 * mp.pi) / 2


def stirling_slope():
    """A helper for (f(x) - f(y)) / (x - y), which Horner's rule gives without cancellation."""
    variable, coefficients = fitted(stirling, 0, 0.25, size=0.01)

    def body(bits):
        *rest, top = (f"(T){literal(c, bits)}" for c in coefficients[bits][1:])
        steps = [f"p = mul_add(p, t, {term}), q = mul_add(q, u, p);" for term in rest[::-1]]
        return [f"T p = {top}, q = p;", *steps]

    first = [f"T t = {variable}, u = {variable.replace('x', 'y')};"]
    comment = "The slope of fit_stirling between x and y."
    return helper(comment, "T fit_stirling_slope(T x, T y)", first, body, ["return q * (T)8;"])


def complex_erfcx():
    """A helper for the power series that erfcx becomes when a half plane is mapped to a disc."""

    def on_circle(cosine):
        # Here z = iy, where the real part of erfcx is exp(-y^2).
        square = 25 * (1 - cosine) / (1 + cosine)
        return (25 + square) * mp.exp(-square)

    series, _ = chebyshev(on_circle, -1, 1)
    return complex_polynomial(
        "fit_complex_erfcx",
        "(5 + z)^2 erfcx(z) - (5 + z) / sqrt(pi) for Re z >= 0, where u = (5 - z) / (5 + z).",
        lambda bits: shortened(series, TOLERANCES[bits] * 8)[1:],
    )


def asymptotic(name, function, divisor):
    """A helper for the sum of Bernoulli numbers B(n) u^(n/2 - 1) / divisor(n), over even n."""
    return complex_polynomial(
        name,
        f"The asymptotic series in {function}(z), where u = 1 / z^2.",
        lambda bits: [mp.bernoulli(n) / divisor(n) for n in range(2, bits // 4 + 3, 2)],
    )


def gauss_rule():
    """A helper that gives the nodes and weights of the Gauss-Legendre rule on [0, 1]."""

    def body(bits):
        count = GAUSS_POINTS[bits]
        for k in range(count):
            guess = mp.cos(mp.pi * (k + 0.75) / (count + 0.5))
            x = mp.findroot(lambda x: mp.legendre(count, x), (guess, guess + 1e-6))
            weight = (1 - x * x) / (count * mp.legendre(count - 1, x)) ** 2
            node, weight = literal((1 + x) / 2, bits), literal(weight, bits)
            yield f"case {k}: *node = (T){node}, *weight = (T){weight}; return true;"

    comment = "Point k of the Gauss-Legendre rule on [0, 1]; false past the last."
    signature = "bool gauss_point(int k, T *node, T *weight)"
    return helper(comment, signature, ["switch (k) {"], body, ["}", "return false;"])


def psi_root():
    """A helper that subtracts the positive zero of psi, held in two parts."""
    root = mp.findroot(mp.digamma, 1.5)

    def body(bits):
        high = float(np.float32(float(root))) if bits == 32 else float(root)
        return [f"return (x - (T){literal(high, bits)}) - (T){literal(root - high, bits)};"]

    return root, helper("x less the positive zero of psi.", "T past_psi_root(T x)", [], body, [])


@cache
def bessel_wave(n, x):
    """What multiplies exp(i (y - (2 n + 1) pi / 4)) sqrt(2 / (pi y)) in Hankel's function."""
    turn = mp.expj((2 * n + 1) * mp.pi / 4 - 1 / x)
    return (mp.besselj(n, 1 / x) + 1j * mp.bessely(n, 1 / x)) * turn * mp.sqrt(mp.pi / (2 * x))


def regular_y(n, x):
    """Y without its logarithm and its pole, over y^n, with x = y^2."""
    y = mp.sqrt(x)
    return (mp.bessely(n, y) - 2 / mp.pi * (mp.log(y) * mp.besselj(n, y) - n / y)) / y**n


def regular_k(n, x):
    """The same for K."""
    y = mp.sqrt(x)
    return (mp.besselk(n, y) + (-1) ** n * mp.log(y) * mp.besseli(n, y) - n / y) / y**n


def scaled_k(n, y):
    """sqrt(y) exp(y) K(y), by the trapezoid rule, which is far quicker than mpmath's besselk."""
    step = mp.mpf(1) / 16
    nodes = (k * step for k in range(1, 150))
    terms = (mp.exp(-t * t) * (1 + t * t / y) ** n / mp.sqrt(2 + t * t / y) for t in nodes)
    return step * (1 / mp.sqrt(2) + 2 * mp.fsum(terms))


# fmt: off
def helpers():
    """Every helper in the file."""
    yield fit("atanh", "(atanh(v) - v) / v^3 with x = v^2",
              lambda x: (mp.atanh(mp.sqrt(x)) / mp.sqrt(x) - 1) / x, 0, 0.25, centre=0)
    yield fit("sine", "sin(pi y) / y with x = y^2",
              lambda x: mp.sinpi(mp.sqrt(x)) / mp.sqrt(x), 0, 0.25, centre=0)
    yield fit("erf", "erf(y) / y with x = y^2",
              lambda x: mp.erf(mp.sqrt(x)) / mp.sqrt(x), 0, 1, centre=0)
    yield fit("erfcx", "(y + 1/2) erfcx(y) with x = y / (y + 4)",
              lambda x: (4 * x / (1 - x) + 0.5) * erfcx(4 * x / (1 - x)), 0, 1)
    yield fit("erfinv", "erfinv(y) / y with x = -log(1 - y^2)",
              lambda x: erfinv_of_log(x) / mp.sqrt(-mp.expm1(-x)), 0, 6)
    yield fit("erfinv_tail", "erfinv(y) / sqrt(w) with w = -log(1 - y^2) and x = log(w)",
              lambda x: erfinv_of_log(mp.exp(x)) / mp.exp(x / 2), 1.75, 6.75)
    yield fit("gamma", "(gamma(x) - 1) / ((x - 1) (x - 2))",
              lambda x: (mp.gamma(x) - 1) / ((x - 1) * (x - 2)), 1, 2)
    yield fit("gammaln", "gammaln(x) / ((x - 1) (x - 2))",
              lambda x: mp.loggamma(x) / ((x - 1) * (x - 2)), 1, 3)
    yield fit("stirling", "gammaln(a) less Stirling's formula, with x = 1 / (a + 3)",
              stirling, 0, 0.25, size=0.25)
    yield stirling_slope()
    root, subtraction = psi_root()
    yield subtraction
    yield fit("psi", "psi(x) / past_psi_root(x)", lambda x: mp.digamma(x) / (x - root), 1, 2)
    yield fit("psi_tail", "y (log(y) - psi(y)) with x = 1 / y",
              lambda x: (-mp.log(x) - mp.digamma(1 / x)) / x, 0, 0.5)
    for n in (0, 1):
        yield fit(f"i{n}", f"i{n}(y){' / y' * n} with x = y^2",
                  lambda x, n=n: mp.besseli(n, mp.sqrt(x)) / mp.sqrt(x) ** n, 0, 64, centre=0)
        yield fit(f"i{n}_tail", f"sqrt(y) i{n}e(y) with x = 1 / y",
                  lambda x, n=n: mp.besseli(n, 1 / x) * mp.exp(-1 / x) / mp.sqrt(x), 0, 0.125)
    yield fit("j0", "(j0(y) - 1) / x with x = y^2",
              lambda x: (mp.besselj(0, mp.sqrt(x)) - 1) / x, 0, 16)
    yield fit("j1", "j1(y) / y with x = y^2",
              lambda x: mp.besselj(1, mp.sqrt(x)) / mp.sqrt(x), 0, 16, size=0.1)
    for n in (0, 1):
        yield fit(f"y{n}", f"y{n}(y) less its singular terms{', over y' * n}, with x = y^2",
                  lambda x, n=n: regular_y(n, x), 0, 16, size=0.1)
        for part in ("real", "imag"):
            yield fit(f"wave{n}_{part}", f"The {part} part of order {n}'s envelope with x = 1 / y",
                      lambda x, n=n, part=part: getattr(bessel_wave(n, x), part), 0, 0.25, size=1)
        yield fit(f"k{n}", f"k{n}(y) less its singular terms{', over y' * n}, with x = y^2",
                  lambda x, n=n: regular_k(n, x), 0, 1, centre=0)
        yield fit(f"k{n}_tail", f"sqrt(y) k{n}e(y) with x = 1 / sqrt(y)",
                  lambda x, n=n: scaled_k(n, x**-2), 0, 1)
    yield complex_erfcx()
    yield asymptotic("stirling_series", "gammaln", lambda n: n * (n - 1))
    yield asymptotic("psi_series", "psi", lambda n: n)
    yield gauss_rule()
# fmt: on


def text():
    """The contents of the file."""
    with mp.workdps(50):
        return "\n".join((HEADER, *helpers()))


if __name__ == "__main__":
    TARGET.write_text(text(), encoding="utf-8")
