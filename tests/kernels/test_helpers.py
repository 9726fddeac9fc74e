"""The functions of cl/helpers, as a kernel gets them."""

import re

import pytest

from jitarray._kernels import helpers

NAMES = sorted(helpers._definitions())
# What a float's copy leaves out, and the literals that take its precision.
NOT_FOR_FLOATS = re.compile(r"#if BITS == 32(.*?)#else.*?#endif|REAL\(.*?\)", re.DOTALL)
DOUBLE = re.compile(r"(?<![\w.])(?:\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+)(?![\w.])")


def test_no_helper_has_a_literal_that_needs_doubles():
    assert DOUBLE.findall("x * 0.5 + 1e-3 - 0.5f + 0x1p3f") == ["0.5", "1e-3"]
    code = NOT_FOR_FLOATS.sub(r"\1", "\n".join(helpers._definitions().values()))
    assert not DOUBLE.findall(code)


@pytest.mark.parametrize("scalar", ["float", "double"])
def test_each_helper_comes_after_all_that_it_calls(scalar):
    for name in NAMES:
        defined = []
        for text in helpers.called_by(f"y = {name}_{scalar}(x);", 4).split("static ")[1:]:
            own, *calls = re.findall(r"(\w+)\(", text)
            assert set(calls) & set(NAMES) <= set(defined), own
            defined.append(own)
        assert defined[-1] == name


def test_a_kernel_gets_no_macro_and_no_helper_that_it_does_not_call():
    assert helpers.called_by("float cube_float = cube(x);", 4) == ""
    text = helpers.called_by("cube_float(x) + cube_double(y) + cube_float(z)", 4)
    assert text.count("static ") == 2
    assert re.findall(r"#define (\w+)", text) == re.findall(r"#undef (\w+)", text)
