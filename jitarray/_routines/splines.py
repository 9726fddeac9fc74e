"""B-splines of order 0 to 5 with a knot at each element: their coefficients and values."""

import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .. import _dtypes
from .._dtypes import FLOAT32, DType
from .._engine.execute.launch import launch
from .._engine.nodes import View, allocate
from .._engine.record import dense
from .._kernels.source import render
from .._layout import Shape, divide_up
from .._runtime.device import Device
from .elementwise import cast
from .host import HostArray, constant, from_host
from .window.folds import weighted_sum
from .window.slide import Window, along

_REASON = "it was interpolated"
# In the order of spline/edges.cl.
_MODES = ("constant", "mirror", "reflect", "wrap", "grid-wrap", "nearest", "grid-constant")
# A tile's results on a CPU, and in either family the most columns that it has unless rows are few.
_CPU_TILE, _CPU_COLUMNS, _GPU_COLUMNS = 4096, 64, 8


class Affine(NamedTuple):
    """The points `offset + matrix @ (index + shift)`, for each index into `shape`."""

    shape: Shape
    matrix: HostArray
    offset: Any = 0.0
    shift: Any = 0.0


class Spline(NamedTuple):
    """Real `coefficients` of which each of the last `rank` axes has a `margin` before element 0."""

    coefficients: View
    rank: int
    order: int
    mode: str
    fill: float
    margin: int = 0


def precision(device: Device) -> DType:
    """The dtype of coordinates, weights and sums."""
    return _dtypes.default_for(0.0, device.has_float64)


@cache
def _pieces(order: int) -> list[list[float]]:
    """Each knot's weight as a polynomial in the distance from the middle knot, constant first."""

    def term(knot: int, power: int) -> float:
        # The spline is a sum of truncated powers, of which these have begun. The sum is exact.
        ends = [order - knot - k + (0 if order % 2 else 0.5) for k in range(order - knot + 1)]
        signs = [(-1) ** k * math.comb(order + 1, k) for k in range(len(ends))]
        total = sum(sign * end ** (order - power) for sign, end in zip(signs, ends))
        return float(math.comb(order, power) * total / math.factorial(order))

    return [[term(knot, power) for power in range(order + 1)] for knot in range(order + 1)]


@cache
def _inverse_taps(order: int, least: float) -> HostArray:
    """The filter that turns samples into coefficients, without its taps below `least`."""
    sampled = np.trim_zeros(np.array([piece[0] for piece in _pieces(order)]))
    poles = np.roots(sampled).real
    poles = poles[abs(poles) < 1]
    reach = math.ceil(math.log(least) / math.log(abs(poles).max()))
    gaps = abs(np.arange(-reach, reach + 1))
    # The inverse transform of 1 / sampled, by its residues.
    residues = poles ** (len(poles) - 1) / np.polyval(np.polyder(sampled), poles)
    taps: HostArray = residues @ poles[:, None] ** gaps
    return taps / math.fsum(taps)


@cache
def _source(dtype: DType, order: int, **values: Any) -> str:
    values |= {"dtype": dtype, "order": order, "pieces": _pieces(order)}
    return render("spline/evaluate.cl", f"spline of order {order} {dtype}", 1, **values)


def _compact(x: View) -> View:
    """`x` in float32 if that holds its values, else in the full precision."""
    return cast(x, FLOAT32 if np.can_cast(x.dtype, FLOAT32) else precision(x.device))


def prefilter(x: View, order: int, axis: int, mode: str, needed: DType) -> View:
    """The coefficients of the splines through a real array along an axis, in a window's mode.

    The recursive filter's response falls so fast that a window holds all that `needed` can show.
    """
    dtype = precision(x.device)
    taps = _inverse_taps(order, 2.0**-30 if FLOAT32 in (dtype, needed) else 2.0**-54)
    window = Window(along(x.ndim, axis, np.arange(len(taps)) - len(taps) // 2), mode)
    return weighted_sum(_compact(x), window, taps, dtype, dtype)


def _table(points: Affine, device: Device) -> tuple[View, float]:
    """An affine map as the kernel takes it, and how far rounding may move a point off an edge."""
    matrix, dtype = points.matrix, precision(device)
    rows = np.column_stack([np.broadcast_to(points.offset, len(matrix)), matrix])
    entries = np.append(np.broadcast_to(points.shift, len(points.shape)), rows)
    table = from_host("interpolation", entries.astype(dtype), None, device)
    if dtype is not FLOAT32:
        return table, 0.0
    largest = abs(rows) @ np.append(1, np.add(points.shape, np.abs(points.shift)))
    return table, min(0.01, 2 * float(np.finfo(dtype).eps * largest.max()))


def evaluate(spline: Spline, points: View | Affine, dtype: DType) -> View:
    """The values in float32 or in the full precision. A view has a row of points for each axis.

    The coefficients' leading axes are kept. NaN or infinity as a coordinate gives NaN, or the fill
    value in the "constant" mode.
    """
    source, device = _compact(spline.coefficients), spline.coefficients.device
    batch, lengths = source.shape[: -spline.rank], source.shape[-spline.rank :]
    shape = points.shape if isinstance(points, Affine) else points.shape[1:]
    if not source.size or 0 in shape:
        return constant("interpolation", device, spline.fill, dtype, batch + shape)
    results = allocate(device, dtype, batch + shape)
    if isinstance(points, Affine):
        (table, slack), point_axes, sizes = _table(points, device), len(shape), shape[1:-1]
    else:
        table, slack, point_axes, sizes = _compact(points), 0.0, 0, ()
    kernel = device.kernel(
        _source(
            dtype, spline.order, source=source.dtype, real=precision(device), rank=spline.rank,
            point_dtype=table.dtype, point_axes=point_axes, fills=spline.mode == "grid-constant",
            is_long=max(source.size, results.size) >= 2**29, gpu=device.gpu_kernels,
        )
    )  # fmt: skip
    rows, columns = math.prod(shape[:-1]), shape[-1]
    tile, wide = (
        (kernel.group_size, _GPU_COLUMNS) if device.gpu_kernels else (_CPU_TILE, _CPU_COLUMNS)
    )
    column_bits = (min(columns, tile, max(wide, tile // rows)) - 1).bit_length()
    tile_rows = tile >> column_bits
    tiles = divide_up(rows, tile_rows), divide_up(columns, 1 << column_bits)
    edges = _MODES.index(spline.mode), spline.fill, spline.margin, slack
    with device.lock:
        arrays = *dense(source, _REASON), *dense(table, _REASON), results
        arguments = *arrays, *lengths, *sizes, rows, columns, *edges, tile_rows, column_bits, *tiles
        launch(kernel, math.prod(batch + tiles), arguments, source.nbytes + results.nbytes)
    return results
