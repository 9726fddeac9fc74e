"""Records elementwise operations, with NumPy's promotion."""

import operator
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from .. import _dtypes, _layout
from .._dtypes import BOOL, FLOAT16, INT64, DType, Scalar
from .._engine.nodes import View, number_node
from .._engine.record import cast_node, copy, node_of, record
from .._errors import warn
from .._kernels.ops import OPS
from .._layout import Shape
from .._runtime.device import Device
from .host import PYTHON_SCALARS, Handle, constant, device_of, view_of
from .shape import in_order, narrow, order_of

Operand: TypeAlias = View | Scalar

_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "less": operator.lt,
    "less_equal": operator.le,
    "greater": operator.gt,
    "greater_equal": operator.ge,
}


def operands_of(name: str, values: Sequence[Any]) -> tuple[Device, list[Operand]]:
    """The device of `values`, and each as a view or as a Python scalar, whose dtype is weak."""
    device = device_of(name, values)
    operands: list[Operand] = []
    for value in values:
        if isinstance(value, Handle):
            operands.append(value._view)
        elif type(value) in PYTHON_SCALARS:
            operands.append(value)
        else:
            operands.append(view_of(name, value, device))
    return device, operands


def _kinds(operands: Sequence[Operand]) -> list[str]:
    """What promotion knows of each operand. Strings, since a dtype equals the Python type."""
    return [x.dtype.char if type(x) is View else type(x).__name__ for x in operands]


@cache
def _common(has_float64: bool, *kinds: str) -> DType:
    weak = {"bool": False, "int": 0, "float": 0.0, "complex": 0j}
    return _dtypes.nearest(np.result_type(*(weak.get(kind, kind) for kind in kinds)), has_float64)


def common_dtype(device: Device, operands: Sequence[Operand]) -> DType:
    """The dtype that `operands` promote to."""
    return _common(device.has_float64, *dict.fromkeys(_kinds(operands)))


@cache
def _signature(op: str, has_float64: bool, *kinds: str) -> tuple[DType, ...]:
    """The dtypes that an operation computes in: one for each operand, then the result's."""
    ufunc = OPS[op].ufunc
    if ufunc is None:
        return (BOOL,) * (len(kinds) + 1)
    given = [np.dtype(kind) if len(kind) == 1 else _common(has_float64, *kinds) for kind in kinds]
    try:
        found = ufunc.resolve_dtypes((*given, None))
    except TypeError:
        raise TypeError(f"{op}: not defined for {' and '.join(map(str, given))}") from None
    dtypes = tuple(_dtypes.nearest(dtype, has_float64) for dtype in found)
    # NumPy would take the exp of a uint8 in float16, where it overflows at 12.
    return dtypes if _dtypes.FLOAT16 in given else tuple(map(_dtypes.working, dtypes))


def _shape(name: str, operands: Sequence[Operand]) -> Shape:
    shape: Shape = ()
    for x in operands:
        if type(x) is View and x.shape != shape:
            shape = _layout.broadcast_shapes(name, shape, x.shape) if shape else x.shape
    return shape


def combine(
    name: str, op: str, device: Device, operands: Sequence[Operand], dtypes: Sequence[DType]
) -> View:
    """Record `op` on operands cast to `dtypes`. The last dtype is the result's."""
    shape, inputs = _shape(name, operands), []
    with device.lock:
        for x, dtype in zip(operands, dtypes):
            if type(x) is not View:
                inputs.append(number_node(_dtypes.convert_scalar(name, x, dtype), dtype))
            elif x.dtype is dtype:
                inputs.append(node_of(x))
            else:
                inputs.append(cast_node(device, node_of(x), dtype))
        return View(device, record(device, op, dtypes[-1], shape, tuple(inputs)))


def signature(op: str, device: Device, operands: Sequence[Operand]) -> tuple[DType, ...]:
    """The dtypes that `op` takes and gives for these operands."""
    return _signature(op, device.has_float64, *_kinds(operands))


def apply(op: str, *values: Any) -> View:
    """A row of the table of operations, on arrays and scalars."""
    if len(values) == 2:
        return binary(op, *values)
    if len(values) == 1:
        # One array that needs no cast takes a short way.
        x = values[0]._view if isinstance(values[0], Handle) else values[0]
        if type(x) is View and (result := _result_without_casts(op, x.dtype, 1)) is not None:
            with x.device.lock:
                return View(x.device, record(x.device, op, result, x.shape, (node_of(x),)))
    return _promoted(op, *values)


def _promoted(op: str, *values: Any) -> View:
    device, operands = operands_of(op, values)
    dtypes = signature(op, device, operands)
    if op in _COMPARISONS and dtypes[0].kind in "iu":
        return _compare_integers(op, device, operands, dtypes)
    return combine(op, op, device, operands, dtypes)


def binary(op: str, first: Any, second: Any) -> View:
    """`apply` for two operands. Most calls need no cast, and take a short way."""
    a = first._view if isinstance(first, Handle) else first
    b = second._view if isinstance(second, Handle) else second
    view, other = (a, b) if type(a) is View else (b, a)
    if type(view) is not View:
        return _promoted(op, a, b)
    device, dtype, shape = view.device, view.dtype, view.shape
    if type(other) is View:
        usual = other.dtype is dtype and other.device is device
    elif dtype.kind == "f":
        usual = type(other) in (float, int)
    else:
        usual = type(other) is int and dtype is INT64 and -(2**63) <= other < 2**63
    if not usual or (result := _result_without_casts(op, dtype, 2)) is None:
        return _promoted(op, a, b)
    with device.lock:
        if type(other) is View:
            if other.shape != shape:
                shape = _layout.broadcast_shapes(op, shape, other.shape)
            inputs = node_of(a), node_of(b)
        else:
            plain = type(other) is float and dtype is not FLOAT16 and -3e38 < other < 3e38
            number = number_node(
                other if plain else _dtypes.convert_scalar(op, other, dtype), dtype
            )
            inputs = (node_of(a), number) if a is view else (number, node_of(b))
        return View(device, record(device, op, result, shape, inputs))


@cache
def _result_without_casts(op: str, dtype: DType, operands: int) -> DType | None:
    *inputs, result = _signature(op, True, *[dtype.char] * operands)
    return result if inputs == [dtype] * operands else None


def _compare_integers(
    op: str, device: Device, operands: list[Operand], dtypes: tuple[DType, ...]
) -> View:
    """Compares exactly, also where no dtype holds both operands."""
    holds = _COMPARISONS[op]
    if dtypes[0] is not dtypes[1]:
        signed = dtypes.index(INT64)
        unsigned = combine(op, op, device, operands, (_dtypes.UINT64, _dtypes.UINT64, BOOL))
        return where(apply("less", operands[signed], 0), holds(signed, 1 - signed), unsigned)
    low, high = _dtypes.integer_range(dtypes[0])
    if any(type(x) is int and not low <= x <= high for x in operands):
        answer = holds(*(0 if type(x) is View else x for x in operands))
        return constant(op, device, answer, BOOL, _shape(op, operands))
    return combine(op, op, device, operands, dtypes)


def comparable(name: str, *values: Any) -> list[View]:
    """Operands as views, to be compared. A Python integer need not fit the others' dtype."""
    device, operands = operands_of(name, values)
    common = common_dtype(device, operands)

    def as_view(x: Any) -> View:
        if type(x) is View:
            return x
        if common.kind not in "iu" or np.iinfo(common).min <= x <= np.iinfo(common).max:
            return constant(name, device, x, common)
        return constant(name, device, x, _dtypes.default_for(x, device.has_float64))

    return [as_view(x) for x in operands]


def neighbours(op: str, x: View, axis: int = 0) -> View:
    """`op` on each element and the one before it along an axis."""
    size = x.shape[axis]
    pairs = max(0, size - 1)
    return apply(op, narrow(x, axis, size - pairs, size), narrow(x, axis, 0, pairs))


def where(condition: Any, chosen: Any, other: Any) -> View:
    """`chosen` where `condition` holds, else `other`."""
    device, operands = operands_of("where", (condition, chosen, other))
    dtype = common_dtype(device, operands[1:])
    return combine("where", "where", device, operands, (BOOL, dtype, dtype, dtype))


def cast(view: View, dtype: DType) -> View:
    """`view` itself if it has `dtype`, else a copy in that dtype."""
    return view if view.dtype is dtype else copy(view, dtype)


def cast_in_order(view: View, dtype: DType) -> View:
    """`cast`, with a copy that lies in memory as `view` does."""
    return view if view.dtype is dtype else in_order(order_of(view), copy, view, dtype)


def floating(x: View) -> View:
    """`x` itself if it is floating, else a copy in the default floating dtype."""
    return x if x.dtype.kind in "fc" else copy(x, _dtypes.default_for(0.0, x.device.has_float64))


def widened(x: View) -> View:
    """`floating`, with float16 as float32: for work of many steps."""
    x = floating(x)
    return cast(x, _dtypes.working(x.dtype))


def warn_if_imaginary_lost(name: str, source: DType, target: DType) -> None:
    """Warn as NumPy does when a cast drops imaginary parts."""
    if source.kind == "c" and target.kind not in "bc":
        message = f"{name}: casting {source} to {target} discards the imaginary part"
        warn(message, np.exceptions.ComplexWarning)


def part(which: str, x: View) -> View:
    """The "real" or the "imag" part."""
    if x.dtype.kind == "c":
        return combine(which, which, x.device, (x,), (x.dtype, _dtypes.real_part(x.dtype)))
    return copy(x) if which == "real" else constant(which, x.device, 0, x.dtype, x.shape)


def from_parts(real: View, imaginary: View, dtype: DType) -> View:
    """A complex array from its two parts."""
    half = _dtypes.real_part(dtype)
    return combine("complex", "complex", real.device, (real, imaginary), (half, half, dtype))
