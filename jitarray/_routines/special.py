"""Records special functions, with the promotion of SciPy's ufuncs."""

from typing import Any

import numpy as np

from .. import _dtypes
from .._dtypes import FLOAT32, FLOAT64, DType
from .._engine.nodes import View
from .._kernels.special_ops import ROWS, WIDENED
from .elementwise import Operand, cast, combine, common_dtype, operands_of, part


def _rounded(name: str, x: Operand, dtype: DType) -> Operand:
    """A Python scalar is weak, so it has the result's precision even if the work has more."""
    if isinstance(x, View):
        return x
    value: Operand = dtype.type(_dtypes.convert_scalar(name, x, dtype)).item()
    return value


def _parts(x: Operand) -> tuple[Operand, Operand]:
    return (part("real", x), part("imag", x)) if isinstance(x, View) else (x.real, x.imag)


def special(name: str, *values: Any) -> View:
    """A special function of arrays and scalars."""
    device, operands = operands_of(name, values)
    common = common_dtype(device, operands)
    dtype = _dtypes.nearest(np.promote_types(common, FLOAT32), device.has_float64)
    op = f"complex_{name}" if dtype.kind == "c" else name
    if op not in ROWS:
        raise TypeError(f"{name}: not defined for {common}")
    operands = [_rounded(name, x, dtype) for x in operands]
    working = result = FLOAT64 if op in WIDENED and device.has_float64 else _dtypes.real_part(dtype)
    if dtype.kind == "c":
        operands = [each for x in operands for each in _parts(x)]
        result = _dtypes.complex_dtype(working)
    return cast(combine(name, op, device, operands, (*[working] * len(operands), result)), dtype)
