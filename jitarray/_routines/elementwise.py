"""Records elementwise operations, with NumPy's promotion."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np

from .. import _dtypes, _layout
from .._dtypes import BOOL, INT64, DType, Scalar, convert_scalar
from .._engine.known import COMPARISONS
from .._engine.nodes import Node, View, number_node
from .._engine.record import cast_node, copy, node_of, record
from .._errors import warn
from .._kernels.ops import OPS
from .._layout import Shape
from .._runtime.device import Device
from .host import NUMPY_SCALARS, PYTHON_SCALARS, constant, device_of, view_in, view_of
from .shape import in_order, narrow, order_of

Operand: TypeAlias = View | Scalar

_NUMBERS: set[type] = {*PYTHON_SCALARS, *NUMPY_SCALARS[True]}


def _operand(name: str, value: Any, device: Device) -> Operand:
    if type(value) is View or type(value) in PYTHON_SCALARS:
        return value
    return view_of(name, value, device)


def operands_of(name: str, values: Sequence[Any]) -> tuple[Device, list[Operand]]:
    """The device of `values`, and each as a view or as a Python scalar, whose dtype is weak."""
    device = device_of(name, values)
    return device, [_operand(name, value, device) for value in values]


def _kind(x: Operand) -> Any:
    """What promotion knows of an operand: its dtype, or its Python type."""
    if type(x) is not View:
        return type(x)
    view: View = x
    return view.dtype


# A dtype equals a Python type, so these caches tell types apart.
@lru_cache(maxsize=None, typed=True)
def _common(has_float64: bool, *kinds: Any) -> DType:
    given = [kind() if type(kind) is type else kind for kind in kinds]
    return _dtypes.nearest(np.result_type(*given), has_float64)


def common_dtype(device: Device, operands: Sequence[Operand]) -> DType:
    """The dtype that `operands` promote to."""
    return _common(device.has_float64, *dict.fromkeys([_kind(x) for x in operands]))


@lru_cache(maxsize=None, typed=True)
def _signature(op: str, has_float64: bool, *kinds: Any) -> tuple[DType, ...]:
    """The dtypes that an operation computes in: one for each operand, then the result's."""
    ufunc = OPS[op].ufunc
    if ufunc is None:
        return (BOOL,) * (len(kinds) + 1)
    given = [_common(has_float64, *kinds) if type(kind) is type else kind for kind in kinds]
    try:
        found = ufunc.resolve_dtypes((*given, None))
    except TypeError:
        raise TypeError(f"{op}: not defined for {' and '.join(map(str, given))}") from None
    dtypes = tuple(_dtypes.nearest(dtype, has_float64) for dtype in found)
    # NumPy would take the exp of a uint8 in float16, where it overflows at 12.
    return dtypes if _dtypes.FLOAT16 in given else tuple(map(_dtypes.working, dtypes))


def _broadcast(name: str, shape: Shape, x: Operand) -> Shape:
    if type(x) is not View:
        return shape
    view: View = x
    if not shape or view.shape == shape:
        return view.shape
    return _layout.broadcast_shapes(name, shape, view.shape) if view.ndim else shape


def _shape(name: str, operands: Sequence[Operand]) -> Shape:
    shape: Shape = ()
    for x in operands:
        shape = _broadcast(name, shape, x)
    return shape


def _input(name: str, x: Operand, dtype: DType) -> Node:
    if type(x) is not View:
        return number_node(convert_scalar(name, x, dtype), dtype)
    view: View = x
    return node_of(view) if view.dtype is dtype else cast_node(view.device, node_of(view), dtype)


def _largest(operands: Sequence[Operand]) -> View:
    largest: View | None = None
    for x in operands:
        view = view_in(x)
        if view is not None and (largest is None or view.size > largest.size):
            largest = view
    return largest  # type: ignore[return-value]


def combine(
    name: str, op: str, device: Device, operands: Sequence[Operand], dtypes: Sequence[DType]
) -> View:
    """Record `op` on operands cast to `dtypes`. The last dtype is the result's."""
    shape = _shape(name, operands)
    with device.lock:
        inputs = tuple([_input(name, operands[k], dtypes[k]) for k in range(len(operands))])
        result = View(device, record(device, op, dtypes[-1], shape, inputs))
    return result if result.ndim < 2 else result.made_from(_largest(operands))


def signature(op: str, device: Device, operands: Sequence[Operand]) -> tuple[DType, ...]:
    """The dtypes that `op` takes and gives for these operands."""
    return _signature(op, device.has_float64, *[_kind(x) for x in operands])


def apply(op: str, *values: Any) -> View:
    """A row of the table of operations, on arrays and scalars."""
    if len(values) == 2:
        return apply_to_pair(op, values[0], values[1])
    if len(values) == 1 and (view := view_in(values[0])) is not None:
        return apply_to_one(op, view)
    device, operands = operands_of(op, values)
    return combine(op, op, device, operands, signature(op, device, operands))


def apply_to_one(op: str, x: View) -> View:
    """`apply` for one array."""
    device = x.device
    dtypes: tuple[DType, ...] = _signature(op, device.has_float64, x.dtype)
    with device.lock:
        node = record(device, op, dtypes[1], x.shape, (_input(op, x, dtypes[0]),))
        return View(device, node).made_from(x)


def apply_to_pair(op: str, a: Any, b: Any) -> View:
    """`apply` for two operands. It is what loops call most, so it makes no lists."""
    first, second = view_in(a), view_in(b)
    some = second if first is None else first
    is_plain = some is not None and (second is None or second.device is some.device)
    device: Device = some.device if some is not None and is_plain else device_of(op, (a, b))
    a = _operand(op, a, device) if first is None else first
    b = _operand(op, b, device) if second is None else second
    dtypes: tuple[DType, ...] = _signature(op, device.has_float64, _kind(a), _kind(b))
    if dtypes[2] is BOOL and _compares_integers(op, dtypes[0]) and not _fit(a, b, dtypes):
        return _compare_integers(op, device, [a, b], dtypes)
    shape = _broadcast(op, _broadcast(op, (), a), b)
    with device.lock:
        inputs = _input(op, a, dtypes[0]), _input(op, b, dtypes[1])
        result = View(device, record(device, op, dtypes[2], shape, inputs))
    return result if result.ndim < 2 else result.made_from(_largest((a, b)))


def in_c_order(value: Any) -> bool:
    """Whether an operand is a number or our array, and gives a result in C order."""
    view: View | None = view_in(value)
    return type(value) in _NUMBERS if view is None else view.is_in_c_order()


@cache
def _compares_integers(op: str, dtype: DType) -> bool:
    return op in COMPARISONS and dtype.kind in "iu"


def _fit(a: Operand, b: Operand, dtypes: tuple[DType, ...]) -> bool:
    """Whether one integer dtype holds both operands."""
    if dtypes[0] is not dtypes[1]:
        return False
    number: Any = a if type(a) is int else b if type(b) is int else None
    if number is None:
        return True
    low, high = _dtypes.integer_range(dtypes[0])
    return low <= number <= high and (number is b or type(b) is not int or low <= b <= high)


def _compare_integers(
    op: str, device: Device, operands: list[Operand], dtypes: tuple[DType, ...]
) -> View:
    """Compares exactly, though no dtype holds both operands."""
    holds = COMPARISONS[op]
    if dtypes[0] is not dtypes[1]:
        signed = dtypes.index(INT64)
        unsigned = combine(op, op, device, operands, (_dtypes.UINT64, _dtypes.UINT64, BOOL))
        return where(apply("less", operands[signed], 0), holds(signed, 1 - signed), unsigned)
    answer = holds(*[0 if type(x) is View else x for x in operands])
    return constant(op, device, answer, BOOL, _shape(op, operands))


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
