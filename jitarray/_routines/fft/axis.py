"""Transforms along one axis of an array: its dtype, length and layout made fit for the kernels."""

from ... import _dtypes, _layout
from ..._dtypes import DType
from ..._engine.execute.compute import block_of
from ..._engine.nodes import View, allocate, over_block
from ..._engine.record import copy
from ..._layout import Shape
from ..elementwise import cast
from ..host import constant
from ..join import concat
from ..shape import around, move_axes, narrow, permute, try_reshape
from . import real
from .complex import transform_lines
from .lines import Lines

REASON = "it was Fourier transformed"


def complex_to_complex(
    name: str, x: View, axis: int, n: int, sign: int, scale: float, spare: bool = False
) -> View:
    """The transform of n floating values; `sign` is -1 for the inverse. `spare` gives `x` up."""
    dtype = _dtypes.complex_dtype(x.dtype)
    if not x.size:
        return _zeros(name, x, axis, n, dtype)
    if not x.whole:
        # A transposed array is transformed where it lies.
        order = sorted(range(x.ndim), key=lambda k: -x.strides[k])
        if (turned := permute(x, order)).whole:
            view = complex_to_complex(name, turned, order.index(axis), n, sign, scale, spare)
            return move_axes(view, range(x.ndim), order)
    with x.device.lock:
        result = transform_lines(lines_of(name, x, axis, n, dtype, spare), sign, scale)
    return _view(result, _layout.with_item(x.shape, axis, n))


def _moved(x: View, source: int, destination: int) -> View:
    return x if source == destination else move_axes(x, [source], [destination])


def real_to_complex(name: str, x: View, axis: int, n: int, scale: float) -> View:
    """The first n // 2 + 1 frequencies of n real values."""
    if not x.size:
        return _zeros(name, x, axis, n // 2 + 1, _dtypes.complex_dtype(x.dtype))
    last = x.ndim - 1
    rows = _moved(x, axis, last)
    with x.device.lock:
        result = real.forward(lines_of(name, rows, last, n, x.dtype, False), scale)
    return _moved(_view(result, (*rows.shape[:-1], result.length)), last, axis)


def complex_to_real(name: str, x: View, axis: int, n: int, scale: float) -> View:
    """The n real values with these first frequencies, times n * `scale`."""
    if not x.size:
        return _zeros(name, x, axis, n, _dtypes.real_part(x.dtype))
    last, dtype = x.ndim - 1, _dtypes.complex_dtype(x.dtype)
    rows = _moved(x, axis, last)
    with x.device.lock:
        result = real.backward(lines_of(name, rows, last, n // 2 + 1, dtype, False), n, scale)
    return _moved(_view(result, (*rows.shape[:-1], n)), last, axis)


def _zeros(name: str, x: View, axis: int, length: int, dtype: DType) -> View:
    shape = _layout.checked_shape(name, _layout.with_item(x.shape, axis, length))
    if 0 in shape:
        return allocate(x.device, dtype, shape)
    return constant(name, x.device, 0, dtype, shape)


def lines_of(name: str, x: View, axis: int, length: int, dtype: DType, spare: bool) -> Lines:
    """`x` in a dtype, and cut or padded along an axis. It is copied only if it must be."""
    if x.shape[axis] > length:
        x = narrow(x, axis, 0, length)
    if x.shape[axis] < length:
        padding = _zeros(name, x, axis, length - x.shape[axis], dtype)
        x, spare = concat(name, [x, padding], axis), True
    elif x.dtype is not dtype:
        x, spare = cast(x, dtype), True
    outer, _, inner = around(x.shape, axis)
    # Real rows of even length are read as complex numbers.
    unit = 2 if dtype.kind == "f" and length % 2 == 0 else 1
    rows = x if x.whole else try_reshape(x, (outer, length * inner))
    if rows is not None and (x.whole or rows.strides[1] == 1 or length * inner == 1):
        pitch = rows.strides[0] if outer > 1 and not x.whole else length * inner
        block = block_of(x, REASON)
        address = 0 if block.host is None else block.host.ctypes.data
        if not (x.offset % unit or pitch % unit or address % (unit * dtype.itemsize)):
            shape = outer, length, inner
            return Lines(x.device, dtype, *shape, block, x.offset, pitch, spare and x.whole)
    block = block_of(copy(x), REASON)
    return Lines(x.device, dtype, outer, length, inner, block, 0, length * inner, True)


def _view(result: Lines, shape: Shape) -> View:
    """The array that a kernel left. Only rows can have gaps between them."""
    device, block, dtype = result.device, result.block, result.dtype
    if result.pitch == result.length * result.inner:
        return over_block(device, block, dtype, shape)
    rows = over_block(device, block, dtype, (*shape[:-1], result.pitch))
    return copy(narrow(rows, len(shape) - 1, 0, result.length))
