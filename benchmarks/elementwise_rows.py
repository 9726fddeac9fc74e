"""The rows on elementwise work and reductions."""

import math
from collections.abc import Callable

from .row import Random, Row


def _formula(text: str, names: str = "x y z") -> Callable:
    return lambda run, *inputs: run(text, dict(zip(names.split(), inputs)))


def gelu(xp, x):
    return 0.5 * x * (1 + xp.tanh(0.7978845608 * (x + 0.044715 * x * x * x)))


def haversine(xp, lat1, lon1, lat2, lon2):
    across = xp.cos(lat1) * xp.cos(lat2) * xp.sin((lon2 - lon1) / 2) ** 2
    return 2 * 6371 * xp.asin(xp.sqrt(xp.sin((lat2 - lat1) / 2) ** 2 + across))


def _normal_cdf(xp, d):
    """Abramowitz and Stegun's formula 26.2.17, since the standard has no erf."""
    k = 1 / (1 + 0.2316419 * xp.abs(d))
    series = 0.31938153 + k * (
        -0.356563782 + k * (1.781477937 + k * (-1.821255978 + k * 1.330274429))
    )
    tail = 0.3989422804 * xp.exp(-0.5 * d * d) * k * series
    return xp.where(d > 0, 1 - tail, tail)


def black_scholes(xp, spot, strike, years, rate=0.02, volatility=0.3):
    spread = volatility * xp.sqrt(years)
    d1 = (xp.log(spot / strike) + (rate + volatility**2 / 2) * years) / spread
    return spot * _normal_cdf(xp, d1) - strike * xp.exp(-rate * years) * _normal_cdf(
        xp, d1 - spread
    )


def stencil(xp, u):
    return 0.2 * (u[1:-1, 1:-1] + u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:])


def standardise(xp, a):
    return (a - xp.mean(a, axis=0)) / xp.std(a, axis=0)


def softmax(xp, a):
    weights = xp.exp(a - xp.max(a, axis=1, keepdims=True))
    return weights / xp.sum(weights, axis=1, keepdims=True)


def _black_scholes_numexpr(run, spot, strike, years):
    def cdf(d):
        k = f"(1 / (1 + 0.2316419 * abs({d})))"
        inner = f"(1.781477937 + {k} * (-1.821255978 + {k} * 1.330274429))"
        series = f"(0.31938153 + {k} * (-0.356563782 + {k} * {inner}))"
        tail = f"(0.3989422804 * exp(-0.5 * {d} * {d}) * {k} * {series})"
        return f"where({d} > 0, 1 - {tail}, {tail})"

    names = {"s": spot, "k": strike, "t": years}
    names["d"] = run("(log(s / k) + 0.065 * t) / (0.3 * sqrt(t))", names)
    return run(f"s * {cdf('d')} - k * exp(-0.02 * t) * {cdf('(d - 0.3 * sqrt(t))')}", names)


def _stencil_numexpr(run, u):
    slices = u[1:-1, 1:-1], u[:-2, 1:-1], u[2:, 1:-1], u[1:-1, :-2], u[1:-1, 2:]
    return run("0.2 * (a + b + c + d + e)", dict(zip("abcde", slices)))


def groups(size: int) -> dict[str, list[Row]]:
    """The rows of each group, for inputs of about `size` elements."""
    x, side = Random((size,)), math.isqrt(size)
    square, tall = Random((side, side)), Random((size // 128, 128))
    angle, price = Random((size,), low=-0.7, high=0.7), Random((size,), low=50, high=150)

    def add(name: str, *inputs: Random) -> Row:
        return Row(name, lambda xp, x, y: x + y, inputs, _formula("x + y"))

    def total(name: str, a: Random, axis: int | None) -> Row:
        return Row(name, lambda xp, a: xp.sum(a, axis=axis), (a,))

    streaming = [
        Row("full", lambda xp: xp.full(size, 1.5, dtype=xp.float32), ()),
        Row("x * 2", lambda xp, x: x * 2, (x,), _formula("x * 2")),
        add("x + y", x, x),
        # numexpr widens int8, so its sums don't wrap.
        Row("x + y, int8", lambda xp, x, y: x + y, (Random((size,), "int8"),) * 2),
        *(add(f"x + y, {d}", *[Random((size,), d)] * 2) for d in ("float64", "complex64")),
        Row("clip", lambda xp, x: xp.clip(x, -0.5, 0.5), (x,)),
        Row("x > s", lambda xp, x: x > 0.25, (x,), _formula("x > 0.25")),
        Row(
            "where",
            lambda xp, x, y, z: xp.where(x, y, z),
            (Random((size,), "bool"), x, x),
            _formula("where(x, y, z)"),
        ),
        Row("astype", lambda xp, x: xp.astype(x, xp.float64), (x,)),
        Row("a + a.T", lambda xp, a: a + a.T, (square,)),
        add("matrix + row", square, Random((side,))),
    ]
    fused = [
        Row(
            "GELU",
            gelu,
            (Random((size,), low=-4, high=4),),
            _formula("0.5 * x * (1 + tanh(0.7978845608 * (x + 0.044715 * x * x * x)))"),
        ),
        Row(
            "haversine",
            haversine,
            (angle,) * 4,
            _formula(
                "12742 * arcsin(sqrt(sin((c - a) / 2)**2 + cos(a) * cos(c) * sin((d - b) / 2)**2))",
                "a b c d",
            ),
        ),
        Row(
            "Black-Scholes",
            black_scholes,
            (price, price, Random((size,), low=0.25, high=5)),
            _black_scholes_numexpr,
        ),
        Row("stencil", stencil, (square,), _stencil_numexpr),
    ]
    reductions = [
        total("sum", Random((size,), low=0), None),
        Row("argmax", lambda xp, x: xp.argmax(x), (x,)),
        Row("std", lambda xp, x: xp.std(x), (x,)),
        Row("mean, then std", lambda xp, x: (xp.mean(x), xp.std(x)), (Random((size,), low=0),)),
        Row("min and max", lambda xp, x: (xp.min(x), xp.max(x)), (x,)),
        Row("mean((x - y)**2)", lambda xp, x, y: xp.mean((x - y) ** 2), (x, x)),
        total("sum, axis 0 of n x 128", tall, 0),
        total("sum, axis 1 of n x 128", tall, 1),
        total("sum, rows of 5", Random((size // 5, 5)), 1),
        Row("standardise n x 128", standardise, (tall,)),
        Row("softmax, rows of 1024", softmax, (Random((size // 1024, 1024)),)),
    ]
    return {"Streaming": streaming, "Fused": fused, "Reductions": reductions}
