"""Transforms of real rows, by way of complex ones of half the size.

Numbers are paired within a row, never across rows, where a huge value or a NaN would spoil its
neighbour.
"""

from ... import _dtypes
from . import tables
from .complex import first_outputs, transform_lines
from .factors import is_smooth, middle_divisor
from .fitted import transform_fitted
from .lines import Lines, launch_rows, new_lines
from .passes import transform_smooth

# Shorter odd rows take a single pass, which costs less than the passes that would halve the work.
_SHORTEST_SPLIT = 2048


def forward(x: Lines, scale: float) -> Lines:
    """The first n // 2 + 1 frequencies of real rows. Rows of even length start at even places."""
    n = x.length
    if n % 2 == 0:
        dtype = _dtypes.complex_dtype(x.dtype)
        place = x.block, x.offset // 2, x.pitch // 2
        pairs = Lines(x.device, dtype, x.outer, n // 2, x.inner, *place, x.spare)
        if not is_smooth(n):
            return _untangle(transform_lines(pairs, 1, 1.0), n, 1, scale)
        fused = transform_fitted(pairs, "from real", n // 2 + 1, 1, scale)
        return fused or _untangle(transform_smooth(pairs, 1, 1.0, "to untangle"), n, 1, scale)
    if n >= _SHORTEST_SPLIT and (breadth := middle_divisor(n)) > 1:
        return _forward_as_matrix(x, n // breadth, breadth, scale)
    return _forward_as_complex(x, scale)


def backward(x: Lines, n: int, scale: float) -> Lines:
    """The real rows of length n whose first frequencies are `x`, times n * `scale`."""
    if n % 2:
        # The Hartley transform is its own inverse, but for the factor n.
        return _hartley(forward(_hartley(x), scale))
    if is_smooth(n):
        fused = transform_fitted(x, "to real", n // 2, -1, scale)
        pairs = fused or transform_smooth(_untangle(x, n, -1, scale), -1, 1.0)
    else:
        pairs = transform_lines(_untangle(x, n, -1, scale), -1, 1.0)
    return pairs._replace(dtype=_dtypes.real_part(x.dtype), length=n, pitch=n)


def _untangle(x: Lines, n: int, sign: int, scale: float) -> Lines:
    result = new_lines(x.device, x.dtype, x.outer, n // 2 + (sign > 0))
    arguments = (*x.place, result.block, *tables.turns(x.device, x.dtype, n), n // 2, sign, scale)
    launch_rows("untangle", result, arguments, x.outer, max(1, n // 4))
    return result


def _hartley(x: Lines) -> Lines:
    n = 2 * x.length - 1
    result = new_lines(x.device, _dtypes.real_part(x.dtype), x.outer, n)
    launch_rows("hartley", x, (*x.place, result.block, n), x.outer, max(1, n // 2))
    return result


def _pair_columns(x: Lines, height: int, breadth: int, kept: int) -> Lines:
    result = new_lines(x.device, _dtypes.complex_dtype(x.dtype), x.outer, height, kept)
    arguments = (*x.place, result.block, height, breadth)
    launch_rows("pair_columns", result, arguments, x.outer * height, kept)
    return result


def _forward_as_complex(x: Lines, scale: float) -> Lines:
    n = x.length
    rows = _pair_columns(x, 1, n, n).reshaped(x.outer, n, 1)
    if is_smooth(n):
        return transform_lines(rows, 1, scale)._replace(length=n // 2 + 1, spare=False)
    return first_outputs(rows, 1, scale, n // 2 + 1)


def _forward_as_matrix(x: Lines, height: int, breadth: int, scale: float) -> Lines:
    """Transform the columns two at a time, and then half of the rows."""
    device, outer, kept = x.device, x.outer, height // 2 + 1
    columns = transform_lines(_pair_columns(x, height, breadth, breadth // 2 + 1), 1, 1.0)
    dtype = columns.dtype
    rows = new_lines(device, dtype, outer * kept, breadth)
    twiddles = tables.twiddles(device, dtype, breadth, height)
    arguments = (columns.block, rows.block, *twiddles, height, breadth)
    launch_rows("part_columns", rows, arguments, rows.outer, columns.inner)
    del columns, arguments
    rows = transform_lines(rows, 1, scale)
    result = new_lines(device, dtype, outer, x.length // 2 + 1)
    arguments = (rows.block, result.block, height, breadth)
    launch_rows("unfold", result, arguments, outer * (breadth // 2 + 1), kept)
    return result
