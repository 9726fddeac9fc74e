"""Powers, which have cheap special cases and one forbidden one."""

from typing import Any

from .._engine.nodes import View
from .._kernels.fused import SCALAR
from . import elementwise, reduce
from .host import item

# The general kernel gives the same bits for these exponents, so the choice can't be observed.
_SPECIAL: dict[Any, str] = {
    2: "square",
    3: "cube",
    4: "fourth_power",
    0.5: "half_power",
    -1: "reciprocal",
}


def _known_value(operand: elementwise.Operand) -> Any:
    """The value of a scalar, or of a 0-d array that was made from one; else None."""
    if not isinstance(operand, View):
        return operand
    node = operand.storage.node
    known = node.op is SCALAR and node.dtype is operand.dtype and not operand.shape
    return node.value if known else None


def power(base: Any, exponent: Any) -> View:
    """`base` to the power `exponent`."""
    device, operands = elementwise.operands_of("pow", (base, exponent))
    dtypes = elementwise.signature("pow", device, operands)
    kind, exponent, known = dtypes[-1].kind, operands[1], _known_value(operands[1])
    if (kind == "f" and known in _SPECIAL) or (kind == "c" and known == 2):
        return elementwise.combine("pow", _SPECIAL[known], device, operands[:1], dtypes[1:])
    if kind == "i" and all(x.size for x in operands if isinstance(x, View)):
        if known is None and exponent.dtype.kind == "i":
            known = item(reduce.extreme("min", exponent))
        if known is not None and known < 0:
            raise ValueError(f"pow: integers can't be raised to the negative power {known}")
    return elementwise.combine("pow", "pow", device, operands, dtypes)
