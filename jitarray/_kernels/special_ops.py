"""The rows of the table of operations for special functions: their code for floats, and a cost."""

# Costs, in additions: a logarithm or two, a fitted polynomial as well, and an iteration.
_SHORT, _FITTED, _ITERATED = 16, 32, 256


def _row(name: str, operands: int, cost: int) -> tuple[str, int]:
    return f"special_{name}{{_}}({', '.join(f'{{{k}}}' for k in range(operands))})", cost


def _complex_row(name: str, operands: int) -> tuple[str, int]:
    values = (f"c_make{{_}}({{{2 * k}}}, {{{2 * k + 1}}})" for k in range(operands))
    return f"c_{name}{{_}}({', '.join(values)})", _ITERATED if operands == 1 else _FITTED


def _tails(lower: str, upper: str, call: str) -> dict[str, tuple[str, int]]:
    return {lower: (f"{call}, 0)", _ITERATED), upper: (f"{call}, 1)", _ITERATED)}


# fmt: off
ROWS: dict[str, tuple[str, int]] = {
    **{name: _row(name, 1, _SHORT) for name in ("expit", "logit", "entr")},
    **{name: _row(name, 2, _SHORT) for name in ("xlogy", "xlog1py", "rel_entr")},
    **{name: _row(name, 1, _FITTED) for name in (
        "erf", "erfc", "erfcx", "erfinv", "ndtr", "ndtri", "log_ndtr",
        "gamma", "gammaln", "psi", "i0", "i0e", "i1", "i1e",
        "j0", "j1", "y0", "y1", "k0", "k0e", "k1", "k1e")},
    **{name: _row(name, 2, _ITERATED) for name in ("betaln", "binom", "stdtr", "stdtrit")},
    **_tails("gammainc", "gammaincc", "incomplete_gamma{_}({0}, {1}"),
    **_tails("chdtr", "chdtrc", "incomplete_gamma{_}({0} / ({T})2, {1} / ({T})2"),
    **_tails("betainc", "betaincc", "incomplete_beta{_}({0}, {1}, {2}"),
    **_tails("fdtr", "fdtrc", "f_distribution{_}({0}, {1}, {2}"),
    # These take each operand as its real and imaginary parts.
    **{f"complex_{name}": _complex_row(name, 1) for name in (
        "erf", "erfc", "erfcx", "ndtr", "log_ndtr", "gamma", "psi")},
    **{f"complex_{name}": _complex_row(name, 2) for name in ("xlogy", "xlog1py")},
}
# fmt: on

# Rows that magnify rounding errors, and so run in float64 where the device has it.
WIDENED = frozenset(name for name, (_, cost) in ROWS.items() if cost == _ITERATED)
