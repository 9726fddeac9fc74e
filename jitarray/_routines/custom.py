"""Records a user's own operation, with our promotion and broadcasting."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from .. import _dtypes
from .._dtypes import DType
from .._engine.nodes import View
from .._kernels import custom
from .._kernels.custom import FIXED_TYPES, GENERIC_TYPES, Function
from .._runtime.builds import BuildError
from .._runtime.device import Device
from .elementwise import Operand, combine, common_dtype, operands_of


def _generic_dtypes(
    function: Function, device: Device, operands: Sequence[Operand]
) -> dict[str, DType]:
    """What T and F stand for. One that no parameter has follows all the arguments."""
    found = {}
    for name in GENERIC_TYPES:
        own = [x for x, type_name in zip(operands, function.types) if type_name == name]
        dtype = common_dtype(device, own or operands)
        if name == "F" and dtype.kind != "f":
            dtype = _dtypes.default_for(0.0, device.has_float64)
        found[name] = dtype
    return found


def _check_fits(function: Function, k: int, x: Operand, dtype: DType) -> None:
    given = x.dtype if isinstance(x, View) else np.dtype(type(x))
    both_integers = given.kind in "iu" and dtype.kind in "iu"
    if not both_integers and not np.can_cast(given, dtype, "same_kind"):
        raise TypeError(
            f"{function.name}: {given} doesn't fit the parameter "
            f"'{function.types[k]} {function.parameters[k]}'"
        )


@lru_cache(maxsize=1024)
def _checked_row(function: Function, device: Device, *generic_dtypes: DType) -> tuple[Any, ...]:
    """The row and its dtypes. It is built alone first, so that a mistake shows at the call."""
    generic = dict(zip(GENERIC_TYPES, generic_dtypes))
    types = FIXED_TYPES | generic
    dtypes = [device.checked_dtype(function.name, types[name]) for name in function.types]
    op = custom.register(function, generic, dtypes)
    probe = custom.probe_source(op)
    try:
        device.kernel(probe)
    except BuildError as error:
        used = [f", with {name} as {generic[name]}" for name in generic if name in function.types]
        raise ValueError(
            f"{function.name}: the source doesn't compile on {device}{''.join(used)}.\n"
            + custom.in_users_terms(str(error), function, probe)
        ) from None
    return op, dtypes


def apply_custom(function: Function, values: Sequence[Any]) -> View:
    """`function` on each element of arrays and scalars."""
    name, count = function.name, len(function.parameters)
    if len(values) != count:
        raise TypeError(f"{name}: takes {count} arguments, got {len(values)}")
    device, operands = operands_of(name, values)
    if common_dtype(device, operands).kind == "c":
        raise TypeError(f"{name}: takes no complex numbers; pass the real and imaginary parts")
    generic = _generic_dtypes(function, device, operands)
    op, dtypes = _checked_row(function, device, *generic.values())
    for k, x in enumerate(operands):
        if function.types[k] in FIXED_TYPES:
            _check_fits(function, k, x, dtypes[k])
    return combine(name, op, device, operands, dtypes)
