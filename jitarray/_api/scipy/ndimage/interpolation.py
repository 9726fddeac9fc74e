"""Resampling by splines. A complex array is interpolated a part at a time."""

import cmath
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .... import _dtypes, _layout
from ...._array import Array
from ...._dtypes import BOOL, FLOAT32, DType
from ...._engine.nodes import View
from ...._errors import warn
from ...._routines import splines
from ...._routines.elementwise import apply, cast, from_parts, part, where
from ...._routines.host import HostArray, constant
from ...._routines.reduce import fold
from ...._routines.shape import laid_out, move_axes
from ...._routines.splines import Affine, Spline
from ...arguments import ArrayLike, number_of, view_of, views_of
from ...padding import pad
from .arguments import (
    Output,
    checked_mode,
    delivered,
    is_array,
    output_dtype,
    per_axis,
    public,
    truncated,
)

# How the prefilter continues an axis, where that isn't by "mirror".
_CONTINUED = {"reflect": "reflect", "nearest": "reflect", "grid-wrap": "wrap"}
# For two modes, SciPy approximates the coefficients beyond the edges by padding with this much.
_MARGIN = 12


def _checked_order(name: str, order: int, least: int = 0) -> int:
    if not least <= order <= 5:
        raise RuntimeError(f"{name}: the spline's order must be from {least} to 5, not {order}")
    return operator.index(order)


def _by_parts(x: View, dtype: DType, compute: Callable[[View, DType, str], View]) -> View:
    """`compute` of `x`, or of each of its parts, with the dtype and the name of the part."""
    real = _dtypes.real_part(dtype)
    if x.dtype.kind != "c":
        return compute(x, real, "real")
    first, second = (compute(part(which, x), real, which) for which in ("real", "imag"))
    return from_parts(first, second, dtype)


def _coefficients(
    x: View, order: int, axes: Sequence[int], mode: str, dtype: DType, needed: DType
) -> View:
    """The spline through a real array, stored in `dtype` after each axis, for `needed` results."""
    if x.dtype.kind == "f" and axes:
        # Each coefficient depends on every sample, so a NaN reaches beyond the prefilter's window.
        x = cast(x, _dtypes.working(x.dtype))
        x = apply("add", x, fold("sum", apply("subtract", x, x), x.dtype, tuple(axes), True))
    for axis in axes:
        if x.shape[axis] > 1:
            x = splines.prefilter(x, order, axis, _CONTINUED.get(mode, "mirror"), needed)
            x = truncated(x, dtype)
    return truncated(x, dtype)


def _filtered(
    name: str, x: View, order: int, axes: Sequence[int], output: Output, mode: str
) -> Array:
    is_complex = x.dtype.kind == "c"
    if output is np.float64:
        output = splines.precision(x.device)
    dtype = output_dtype(name, output, x, is_complex=is_complex)
    mode = checked_mode(name, mode) if order > 1 else mode
    result = _by_parts(x, dtype, lambda x, real, _: _coefficients(x, order, axes, mode, real, real))
    return delivered(name, result, output, dtype)


@public
def spline_filter1d(
    input: ArrayLike, order: int = 3, axis: int = -1, output: Output = np.float64,
    mode: str = "mirror",
) -> Array:  # fmt: skip
    """The coefficients of the splines along an axis."""
    name = "spline_filter1d"
    order, x = _checked_order(name, order), view_of(name, input)
    axes = _layout.checked_axes(name, operator.index(axis), x.ndim) if order > 1 else ()
    return _filtered(name, x, order, axes, output, mode)


@public
def spline_filter(
    input: ArrayLike, order: int = 3, output: Output = np.float64, mode: str = "mirror"
) -> Array:
    """`spline_filter1d` along every axis."""
    name = "spline_filter"
    order, x = _checked_order(name, order, 2), view_of(name, input)
    return _filtered(name, x, order, range(x.ndim), output, mode)


def _rounded(x: View, dtype: DType) -> View:
    """Interpolated values in a dtype. Integers are the nearest, with halves away from zero."""
    if dtype.kind not in "iu":
        return truncated(x, dtype) if dtype is BOOL else cast(x, dtype)
    low, high = _dtypes.integer_range(dtype)
    x = apply("maximum", apply("add", x, apply("copysign", 0.5, x)), float(low))
    top = constant("interpolation", x.device, high, dtype)
    return where(apply("greater_equal", x, float(high)), top, cast(x, dtype))


def _padded(x: View, axes: Sequence[int], mode: str, fill: float) -> View:
    widths = [(_MARGIN * (axis in axes),) * 2 for axis in range(x.ndim)]
    if mode == "nearest":
        return pad(Array(x), widths, "edge")._view
    # As in SciPy, the margin has the input's dtype, in which an integer wraps.
    value = np.array(int(fill) if x.dtype.kind in "iu" else fill).astype(x.dtype)
    return pad(Array(x), widths, constant_values=value.item())._view


def _resampled(
    name: str, x: View, points: View | Affine, output: Output, order: int, mode: str, cval: Any,
    prefilter: bool, axes: Sequence[int] | None = None,
) -> Array:  # fmt: skip
    """`x` at the points, which have a coordinate for each of `axes`; by default for all."""
    order, mode, fill = _checked_order(name, order), checked_mode(name, mode), number_of(name, cval)
    shape = points.shape if isinstance(points, Affine) else points.shape[1:]
    if not x.ndim or not shape:
        raise RuntimeError(f"{name}: input and output need an axis, got {x.shape} and {shape}")
    if isinstance(fill, complex) and x.dtype.kind != "c":
        raise TypeError(f"{name}: cval must be real for an input of {x.dtype}, not {fill}")
    rank = x.ndim if axes is None else len(axes)
    last = range(x.ndim - rank, x.ndim)
    if axes is not None:
        shape = tuple(dict(zip(axes, shape)).get(axis, size) for axis, size in enumerate(x.shape))
        x = move_axes(x, axes, last)
    dtype = output_dtype(name, output, x, shape, x.dtype.kind == "c")
    working = splines.precision(x.device)

    def compute(x: View, real: DType, which: str) -> View:
        value, margin = float(getattr(fill, which)), 0
        if prefilter and order > 1 and x.size:
            if mode in ("nearest", "grid-constant"):
                margin = _MARGIN
                x = _padded(x, last, mode, value)
            x = _coefficients(x, order, last, mode, working, real)
        spline = Spline(x, rank, order, mode, value, margin)
        values = splines.evaluate(spline, points, real if real is FLOAT32 else working)
        return _rounded(values, real)

    result = _by_parts(x, dtype, compute)
    if axes is not None:
        result = laid_out(move_axes(result, last, axes), None)
    return delivered(name, result, output, dtype)


def _numbers(name: str, role: str, value: Any, count: int) -> HostArray:
    numbers = np.array(per_axis(name, role, value, count), float)
    if numbers.ndim != 1:
        raise RuntimeError(f"{name}: {role} must be a number for each axis, not {value}")
    return numbers


@public
def map_coordinates(
    input: ArrayLike, coordinates: ArrayLike, output: Output = None, order: int = 3,
    mode: str = "constant", cval: Any = 0.0, prefilter: bool = True,
) -> Array:  # fmt: skip
    """The input at points, whose coordinates lie along the first axis of `coordinates`."""
    name = "map_coordinates"
    x, points = views_of(name, input, coordinates)
    if points.dtype.kind == "c":
        raise TypeError(f"{name}: coordinates must be real, not {points.dtype}")
    if points.shape[:1] != (x.ndim,):
        raise RuntimeError(f"{name}: coordinates of shape {points.shape} don't fit {x.ndim} axes")
    return _resampled(name, x, points, output, order, mode, cval, prefilter)


@public
def affine_transform(
    input: ArrayLike, matrix: ArrayLike, offset: Any = 0.0, output_shape: Any = None,
    output: Output = None, order: int = 3, mode: str = "constant", cval: Any = 0.0,
    prefilter: bool = True,
) -> Array:  # fmt: skip
    """The input at `matrix @ index + offset`. The matrix may be a diagonal, or homogeneous."""
    name = "affine_transform"
    x, given = view_of(name, input), np.asarray(matrix, float)
    if output_shape is None:
        output_shape = output.shape if is_array(output) else x.shape
    shape, rank, linear = tuple(map(operator.index, output_shape)), x.ndim, given
    if min(shape, default=0) < 0:
        raise ValueError(f"{name}: output_shape {shape} has a negative size")
    if given.shape in ((rank, rank + 1), (rank + 1, rank + 1)):
        if not (given[rank:] == np.eye(rank + 1)[rank]).all():
            raise ValueError(f"{name}: a homogeneous matrix ends in 0, ..., 1, not {given[rank]}")
        linear, offset = given[:rank, :rank], given[:rank, rank]
    elif given.ndim == 1:
        linear = np.diag(given)
    if linear.shape != (rank, len(shape)):
        raise RuntimeError(
            f"{name}: a matrix of shape {given.shape} can't map {shape} to {x.shape}"
        )
    points = Affine(shape, linear, _numbers(name, "offset", offset, rank))
    if given.ndim == 1 and given.all():
        # Rounded as in SciPy, for the points that lie on an edge.
        points = Affine(shape, linear, shift=points.offset / given)
    return _resampled(name, x, points, output, order, mode, cval, prefilter)


@public
def shift(
    input: ArrayLike, shift: Any, output: Output = None, order: int = 3, mode: str = "constant",
    cval: Any = 0.0, prefilter: bool = True,
) -> Array:  # fmt: skip
    """The input moved along each axis, by any fraction of an element."""
    x = view_of("shift", input)
    points = Affine(x.shape, np.eye(x.ndim), -_numbers("shift", "shift", shift, x.ndim))
    return _resampled("shift", x, points, output, order, mode, cval, prefilter)


@public
def zoom(
    input: ArrayLike, zoom: Any, output: Output = None, order: int = 3, mode: str = "constant",
    cval: Any = 0.0, prefilter: bool = True, *, grid_mode: bool = False,
) -> Array:  # fmt: skip
    """The input stretched so that the end elements' centres stay, or in `grid_mode` their edges."""
    x = view_of("zoom", input)
    factors = per_axis("zoom", "zoom", zoom, x.ndim)
    # A float32 factor is multiplied in float32, as in SciPy.
    shape = tuple(round(size * factor) for size, factor in zip(x.shape, factors))
    if min(shape, default=0) < 0:
        raise ValueError(f"zoom: the factors must not be negative, got {zoom}")
    if x.ndim and prefilter and all(factor == 1 for factor in factors):
        _checked_order("zoom", order)
        dtype = output_dtype("zoom", output, x, is_complex=x.dtype.kind == "c")
        return delivered("zoom", cast(x, dtype), output, dtype)
    if grid_mode and mode in ("constant", "wrap"):
        warn(f"zoom: with grid_mode, 'grid-{mode}' is likely meant, not {mode!r}", UserWarning)
    ends, half = (0, 0.5) if grid_mode else (1, 0.0)
    steps = [(old - ends) / (new - ends) if new != ends else 1 for old, new in zip(x.shape, shape)]
    points = Affine(shape, np.diag(steps), -half, half)
    return _resampled("zoom", x, points, output, order, mode, cval, prefilter)


def _cosine_and_sine(degrees: float) -> tuple[float, float]:
    """Exact for right angles."""
    # Odd multiples of 45 round as in SciPy, which decides whether a corner's point is inside.
    quarters = int(degrees / 90 + math.copysign(0.5, degrees))
    point = cmath.rect(1, math.radians(degrees - 90 * quarters)) * 1j ** (quarters % 4)
    return point.real, point.imag


@public
def rotate(
    input: ArrayLike, angle: float, axes: Any = (1, 0), reshape: bool = True, output: Output = None,
    order: int = 3, mode: str = "constant", cval: Any = 0.0, prefilter: bool = True,
) -> Array:  # fmt: skip
    """The input turned by degrees in the plane of two axes; with `reshape`, all of it fits."""
    x, given = view_of("rotate", input), list(axes)
    is_plane = all(float(axis).is_integer() and -x.ndim <= axis < x.ndim for axis in given)
    if not is_plane or len(given) != 2 or (given[0] - given[1]) % x.ndim == 0:
        raise ValueError(f"rotate: axes must be two of those of shape {x.shape}, not {axes}")
    plane = sorted(int(axis) % x.ndim for axis in given)
    cosine, sine = _cosine_and_sine(number_of("rotate", angle))
    matrix, old = np.array([[cosine, sine], [-sine, cosine]]), np.take(x.shape, plane)
    new = (abs(matrix) @ old + 0.5).astype(int) if reshape else old
    points = Affine(tuple(new.tolist()), matrix, (old - 1) / 2 - matrix @ ((new - 1) / 2))
    return _resampled("rotate", x, points, output, order, mode, cval, prefilter, plane)
