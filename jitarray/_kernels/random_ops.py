"""The rows of the table of operations for random draws: code by dtype kinds, and a cost.

A row's first three operands are uint64: the element's index, the key and the draw's number.
"""

_PLACE = "{0}, {1}, {2}"
_WORD = f"random_word64_ulong({_PLACE})"

ROWS: dict[str, tuple[dict[str, str], int]] = {
    "random_word": ({"u": _WORD}, 24),
    "random_up_to": ({"u": f"random_up_to_ulong({_PLACE}, {{3}})"}, 44),
    "random_float32": ({"u": f"random_unit32_float(random_word32_uint({_PLACE}))"}, 24),
    "random_float64": ({"u": f"random_unit64_double({_WORD})"}, 26),
    "exponential_float32": ({"u": f"random_exponential_float({_WORD})"}, 64),
    "exponential_float64": ({"u": f"random_exponential_double({_WORD})"}, 44),
    "normal_float32": ({"u": f"random_normal_float({_PLACE})"}, 84),
    "normal_float64": ({"u": f"random_normal_double({_PLACE})"}, 64),
}
