"""The rows of the table of operations for random draws: code by dtype kinds, and a cost.

A row's first three operands are uint64: the element's index, the key and the draw's number.
A law's parameters follow them.
"""

_PLACE = "{0}, {1}, {2}"
_WORD = f"random_word64_ulong({_PLACE})"

# The laws that are drawn by rejection: how many parameters each has, and its cost.
_REJECTED = {
    "gamma": (1, 192),
    "vonmises": (1, 384),
    "zipf": (1, 384),
    "poisson": (1, 384),
    "binomial": (2, 512),
    "hypergeometric": (3, 768),
}


def _rows(dtype: str, scalar: str) -> dict[str, tuple[dict[str, str], int]]:
    rows = {f"signed_{dtype}": ({"u": f"random_signed_{scalar}({_WORD})"}, 32)}
    for law, (count, cost) in _REJECTED.items():
        operands = ", ".join(f"{{{k}}}" for k in range(3 + count))
        rows[f"{law}_{dtype}"] = {"u": f"random_{law}_{scalar}({operands})"}, cost
    return rows


ROWS: dict[str, tuple[dict[str, str], int]] = {
    "random_word": ({"u": _WORD}, 24),
    "random_up_to": ({"u": f"random_up_to_ulong({_PLACE}, {{3}})"}, 44),
    "random_float32": ({"u": f"random_unit32_float(random_word32_uint({_PLACE}))"}, 24),
    "random_float64": ({"u": f"random_unit64_double({_WORD})"}, 26),
    "exponential_float32": ({"u": f"random_exponential_float({_WORD})"}, 64),
    "exponential_float64": ({"u": f"random_exponential_double({_WORD})"}, 44),
    "normal_float32": ({"u": f"random_normal_float({_PLACE})"}, 84),
    "normal_float64": ({"u": f"random_normal_double({_PLACE})"}, 64),
    **_rows("float32", "float"),
    **_rows("float64", "double"),
}
