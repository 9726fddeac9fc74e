"""The one table of elementwise operations.

An operation's code is keyed by the dtype kinds that it serves: b, i, u, f and c. In it, {0}, {1}
and {2} are the operands, {T} is their type, {U} is its unsigned twin, {W} is the vector width,
and `name{_}` calls a helper from cl/helpers. Comparisons give a vector mask, which becomes a bool.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .._dtypes import FLOAT16, FLOAT32, DType
from . import random_ops, special_ops, syntax

# Rough costs, in additions. They decide what is worth storing and what is computed again.
CHEAP, MODERATE, COSTLY = 1, 4, 12


class Op(NamedTuple):
    # The NumPy function whose promotion rules the operation follows.
    ufunc: np.ufunc | None
    code: dict[str, str]
    cost: int = CHEAP
    gives_mask: bool = False
    # For a user's operation: the source of the function that its code calls, at a vector width.
    definition: Callable[[int], str] | None = None


def _op(ufunc: np.ufunc | None, cost: int = CHEAP, **code: str) -> Op:
    return Op(ufunc, {kind: text for kinds, text in code.items() for kind in kinds}, cost)


def _test(ufunc: np.ufunc, **code: str) -> Op:
    return _op(ufunc, CHEAP, **code)._replace(gives_mask=True)


def _function(ufunc: np.ufunc, name: str, real: str = "") -> Op:
    return _op(ufunc, COSTLY, f=f"{real or name}({{0}})", c=f"c_{name}{{_}}({{0}})")


def _wrapping(sign: str) -> str:
    # Signed overflow is undefined in C.
    return f"as_{{T}}(as_{{U}}({{0}}) {sign} as_{{U}}({{1}}))"


# NVIDIA's assembler can drop a plain negation that feeds a chain of minima or maxima. With a zero
# that it can't see through, there is none, nor can one come of `a - (a + b)`.
_ZERO = "({U})(get_work_dim() - 1)"
_NEGATED = "as_{T}(" + _ZERO + " - as_{U}({0}))"
_DIFFERENCE = "as_{T}((as_{U}({0}) ^ " + _ZERO + ") - as_{U}({1}))"

# fmt: off
OPS: dict[str, Op] = {
    "add": _op(np.add, b="{0} | {1}", iu=_wrapping("+"), f="{0} + {1}", c="c_add{_}({0}, {1})"),
    "subtract": _op(np.subtract, iu=_DIFFERENCE, f="{0} - {1}", c="c_subtract{_}({0}, {1})"),
    "multiply": _op(np.multiply, b="{0} & {1}", iu=_wrapping("*"), f="{0} * {1}",
                    c="c_multiply{_}({0}, {1})"),
    "divide": _op(np.divide, MODERATE, f="{0} / {1}", c="c_divide{_}({0}, {1})"),
    "floor_divide": _op(np.floor_divide, COSTLY, i="signed_quotient{_}({0}, {1})",
                        u="unsigned_quotient{_}({0}, {1})", f="floor_divide{_}({0}, {1})"),
    "remainder": _op(np.remainder, COSTLY, i="signed_remainder{_}({0}, {1})",
                     u="unsigned_remainder{_}({0}, {1})", f="floor_remainder{_}({0}, {1})"),
    "pow": _op(np.power, 2 * COSTLY, iu="integer_power{_}({0}, {1})", f="real_power{_}({0}, {1})",
               c="c_pow{_}({0}, {1})"),
    "square": _op(np.square, iu="as_{T}(as_{U}({0}) * as_{U}({0}))", f="{0} * {0}",
                  c="c_multiply{_}({0}, {0})"),
    "reciprocal": _op(np.reciprocal, MODERATE, f="({T})1 / {0}", c="c_reciprocal{_}({0})",
                      i="({0} == ({T})1) | ({0} == ({T})-1) ? {0} : ({T})0",
                      u="{0} == ({T})1 ? {0} : ({T})0"),
    "sqrt": _op(np.sqrt, MODERATE, f="sqrt({0})", c="c_sqrt{_}({0})"),
    "positive": _op(np.positive, 0, biufc="{0}"),
    "negative": _op(np.negative, iu=_NEGATED, f="-{0}",
                    c="c_make{_}(-{0}.re, -{0}.im)"),
    "abs": _op(np.absolute, bu="{0}", i="{0} < ({T})0 ? " + _NEGATED + " : {0}", f="fabs({0})",
               c="hypot({0}.re, {0}.im)"),
    "sign": _op(np.sign, i="clamp({0}, ({T})-1, ({T})1)", u="min({0}, ({T})1)",
                f="real_sign{_}({0})", c="c_sign{_}({0})"),
    "conj": _op(np.conjugate, iuf="{0}", c="c_make{_}({0}.re, -{0}.im)"),
    "maximum": _op(np.maximum, biu="max({0}, {1})", f="({0} > {1}) | isnan({0}) ? {0} : {1}",
                   c="c_choose{_}(c_less{_}({1}, {0}) | c_isnan{_}({0}), {0}, {1})"),
    "minimum": _op(np.minimum, biu="min({0}, {1})", f="({0} < {1}) | isnan({0}) ? {0} : {1}",
                   c="c_choose{_}(c_less{_}({0}, {1}) | c_isnan{_}({0}), {0}, {1})"),
    "ceil": _op(np.ceil, biu="{0}", f="ceil({0})"),
    "floor": _op(np.floor, biu="{0}", f="floor({0})"),
    "trunc": _op(np.trunc, biu="{0}", f="trunc({0})"),
    "round": _op(np.rint, f="rint({0})", c="c_make{_}(rint({0}.re), rint({0}.im))"),
    "copysign": _op(np.copysign, f="copysign({0}, {1})"),
    "nextafter": _op(np.nextafter, MODERATE, f="next_toward{_}({0}, {1})"),
    "hypot": _op(np.hypot, COSTLY, f="hypot({0}, {1})"),
    "atan2": _op(np.arctan2, COSTLY, f="atan2({0}, {1})"),
    "logaddexp": _op(np.logaddexp, 2 * COSTLY, f="logaddexp{_}({0}, {1})"),
    "logaddexp2": _op(np.logaddexp2, 2 * COSTLY, f="logaddexp2{_}({0}, {1})"),
    "cbrt": _op(np.cbrt, COSTLY, f="cbrt({0})"),
    "exp2": _op(np.exp2, COSTLY, f="exp2({0})", c="c_exp2{_}({0})"),
    "fmod": _op(np.fmod, COSTLY, i="{0} % safe_divisor{_}({1})",
                u="unsigned_remainder{_}({0}, {1})", f="fmod({0}, {1})"),
    "gcd": _op(np.gcd, 8 * COSTLY, iu="common_divisor{_}({0}, {1})"),
    "lcm": _op(np.lcm, 8 * COSTLY, iu="common_multiple{_}({0}, {1})"),

    "exp": _function(np.exp, "exp"),
    "expm1": _function(np.expm1, "expm1"),
    "log": _function(np.log, "log"),
    "log1p": _function(np.log1p, "log1p"),
    "log2": _function(np.log2, "log2"),
    "log10": _function(np.log10, "log10"),
    "sin": _function(np.sin, "sin", "sine{_}"),
    "cos": _function(np.cos, "cos", "cosine{_}"),
    "tan": _function(np.tan, "tan", "tangent{_}"),
    "asin": _function(np.arcsin, "asin"),
    "acos": _function(np.arccos, "acos"),
    "atan": _function(np.arctan, "atan"),
    "sinh": _function(np.sinh, "sinh"),
    "cosh": _function(np.cosh, "cosh"),
    "tanh": _function(np.tanh, "tanh"),
    "asinh": _function(np.arcsinh, "asinh"),
    "acosh": _function(np.arccosh, "acosh"),
    "atanh": _function(np.arctanh, "atanh"),

    "bitwise_and": _op(np.bitwise_and, biu="{0} & {1}"),
    "bitwise_or": _op(np.bitwise_or, biu="{0} | {1}"),
    "bitwise_xor": _op(np.bitwise_xor, biu="{0} ^ {1}"),
    "bitwise_invert": _op(np.invert, b="{0} ^ ({T})1", iu="~{0}"),
    "bitwise_left_shift": _op(np.left_shift, iu="shift_left{_}({0}, {1})"),
    "bitwise_right_shift": _op(np.right_shift, i="signed_shift_right{_}({0}, {1})",
                               u="unsigned_shift_right{_}({0}, {1})"),

    "equal": _test(np.equal, biuf="{0} == {1}", c="c_equal{_}({0}, {1})"),
    "not_equal": _test(np.not_equal, biuf="{0} != {1}", c="~c_equal{_}({0}, {1})"),
    "less": _test(np.less, biuf="{0} < {1}", c="c_less{_}({0}, {1})"),
    "less_equal": _test(np.less_equal, biuf="{0} <= {1}",
                        c="c_less{_}({0}, {1}) | c_equal{_}({0}, {1})"),
    "greater": _test(np.greater, biuf="{0} > {1}", c="c_less{_}({1}, {0})"),
    "greater_equal": _test(np.greater_equal, biuf="{0} >= {1}",
                           c="c_less{_}({1}, {0}) | c_equal{_}({0}, {1})"),
    "isnan": _test(np.isnan, biu="({T})0 != ({T})0", f="isnan({0})", c="c_isnan{_}({0})"),
    "isinf": _test(np.isinf, biu="({T})0 != ({T})0", f="isinf({0})",
                   c="isinf({0}.re) | isinf({0}.im)"),
    "isfinite": _test(np.isfinite, biu="({T})0 == ({T})0", f="isfinite({0})",
                      c="isfinite({0}.re) & isfinite({0}.im)"),
    "signbit": _test(np.signbit, f="signbit({0})"),

    # Operations that routines record with dtypes of their own choosing.
    "logical_and": _op(None, b="{0} & {1}"),
    "logical_or": _op(None, b="{0} | {1}"),
    "logical_xor": _op(None, b="{0} ^ {1}"),
    "logical_not": _op(None, b="{0} ^ ({T})1"),
    "copy": _op(None, 0, biufc="{0}"),
    "real": _op(None, 0, c="{0}.re"),
    "imag": _op(None, 0, c="{0}.im"),
    "complex": _op(None, 0, f="c_make{_}({0}, {1})"),
    "scale": _op(None, 2, c="c_scale{_}({0}, {1})"),
    "unit_scale": _op(None, MODERATE, f="unit_scale{_}({0})"),
    "count_bits": _op(None, iu="as_{T}(popcount(abs({0})))"),
    "exponent": _op(None, MODERATE, f="convert_{T}(binary_exponent{_}({0}))"),
    "ldexp": _op(None, MODERATE, f="ldexp({0}, convert_int{W}({1}))"),
    "cube": _op(None, 2, f="cube{_}({0})"),
    "fourth_power": _op(None, 2, f="fourth_power{_}({0})"),
    "half_power": _op(None, MODERATE, f="half_power{_}({0})"),
    # These three mix types, so `expression` writes their code.
    "cast": _op(None),
    "where": _op(None),
    "gather": _op(None, MODERATE),

    **{name: _op(None, cost, f=code) for name, (code, cost) in special_ops.ROWS.items()},
    **{name: _op(None, cost, **code) for name, (code, cost) in random_ops.ROWS.items()},
}
# fmt: on
# A conversion to float may lose the sign of a NaN, so these work on a float16's bits.
_ON_HALF_BITS = {
    "copy": "{0}",
    "negative": "{0} ^ (ushort)0x8000",
    "abs": "{0} & (ushort)0x7fff",
    "copysign": "({0} & (ushort)0x7fff) | ({1} & (ushort)0x8000)",
    "signbit": "convert_uchar{W}({0} >> 15)",
    "nextafter": "next_half({0}, {1})",
}


def row_code(name: str, dtype: DType, width: int, *operands: str) -> str:
    """The code of a table row as it stands: for a comparison, a vector mask."""
    return (
        OPS[name]
        .code[dtype.kind]
        .format(
            *operands,
            T=syntax.value_type(dtype, width),
            U=f"u{syntax.mask_type(dtype, width)}",
            W=width,
            _=f"_{syntax.scalar_type(dtype)}",
        )
    )


def expression(name: str, source: DType, result: DType, width: int, operands: Sequence[str]) -> str:
    """The code of one operation. `source` is the dtype of its first operand."""
    if name == "cast":
        return syntax.cast(source, result, width, operands[0])
    if name == "where":
        condition, chosen, other = operands
        return syntax.select(result, width, condition, chosen, other)
    if name == "gather":
        return syntax.gather(result, width, *operands)
    if source is FLOAT16 and not OPS[name].definition:
        if name in _ON_HALF_BITS:
            return _ON_HALF_BITS[name].format(*operands, W=width)
        code = expression(name, FLOAT32, result, width, [f"from_half({x})" for x in operands])
        return f"to_half({code})" if result is FLOAT16 else code
    code = row_code(name, source, width, *operands)
    return syntax.truth(code, width) if OPS[name].gives_mask else code
