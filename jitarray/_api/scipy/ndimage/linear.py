"""Correlation, convolution and smoothing. Each axis's pass is rounded to the output's dtype."""

import numbers
import operator
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import numpy as np

from .... import _dtypes
from ...._array import Array
from ...._dtypes import BOOL, FLOAT16, FLOAT32, FLOAT64, INT64, DType
from ...._engine.nodes import View
from ...._layout import checked_axis
from ...._routines.elementwise import apply, cast, from_parts, part
from ...._routines.host import constant
from ...._routines.window.folds import over_runs, weighted_sum
from ...._routines.window.slide import Window, along
from ...arguments import ArrayLike, Axes
from .arguments import (
    BYTE,
    Function,
    Output,
    chosen_axes,
    delivered,
    named,
    output_dtype,
    plain,
    public,
)
from .footprints import (
    Table,
    edge_mode,
    first_offset,
    host_table,
    image_of,
    offsets_of,
    placed,
    run_of,
    settings,
)

# SciPy takes weights that differ by no more than this for equal, or for zero.
_NEGLIGIBLE = 2.0**-52
# Makes a real result from real input, weights and fill, in a working dtype and a written one.
_Sum = Callable[[View, Table, Any, DType, DType], View]


def _working(x: View, weights: Table, fill: float, dtype: DType) -> DType:
    """float64, as in SciPy, but where a GPU can't show the difference or has no such thing."""
    if x.device.has_float64:
        is_single = dtype in (FLOAT16, FLOAT32) and np.can_cast(x.dtype, FLOAT32)
        return FLOAT32 if x.device.gpu_kernels and is_single else FLOAT64
    factors = np.append(weights, fill)
    are_whole = bool(np.all((np.abs(factors) < 2**31) & (factors == np.floor(factors))))
    return INT64 if are_whole and x.dtype.kind in "biu" and dtype.kind in "biu" else FLOAT32


def _real_sum(summed: _Sum, x: View, weights: Table, fill: float, dtype: DType) -> View:
    # From one pass to the next, SciPy's bools keep a whole byte.
    x, dtype = cast(x, _dtypes.working(x.dtype)), BYTE if dtype is BOOL else dtype
    working = _working(x, weights, fill, dtype)
    # A rarer cast is left to whatever reads the result, and needs no kernel of its own.
    written = dtype if dtype is x.dtype else working
    fill = _dtypes.convert_scalar("cval", fill, working)
    return cast(summed(x, weights, fill, working, written), dtype)


def _sum(name: str, summed: _Sum, x: View, weights: Table, cval: Any, dtype: DType) -> View:
    """A filter of real or complex input and weights, from those of their parts."""
    fill = complex(cval)
    if x.dtype.kind != "c" and np.iscomplexobj(cval):
        raise TypeError(f"{name}: cval={cval} is complex, and the input is {x.dtype}")
    if x.dtype.kind != "c" and weights.dtype.kind != "c":
        return _real_sum(summed, x, weights, fill.real, dtype)
    half = _dtypes.real_part(dtype)

    def of(which: str, factors: Table) -> View:
        return _real_sum(summed, part(which, x), factors, getattr(fill, which), half)

    if weights.dtype.kind != "c":
        return from_parts(of("real", weights), of("imag", weights), dtype)
    real, imaginary = of("real", weights.real), of("real", weights.imag)
    if x.dtype.kind == "c":
        real = apply("subtract", real, of("imag", weights.imag))
        imaginary = apply("add", imaginary, of("imag", weights.real))
    return from_parts(real, imaginary, dtype)


@lru_cache(maxsize=64)
def _order_of_terms(data: bytes) -> tuple[Table, int]:
    """The order in which SciPy adds up a line of weights, and 1 or -1 if it pairs them."""
    weights = np.frombuffer(data)
    count, half = len(weights), len(weights) // 2
    for sign in (1, -1) if count % 2 else ():
        with np.errstate(invalid="ignore"):
            gaps = np.abs(weights[:half] - sign * weights[:half:-1])
        if not (gaps > _NEGLIGIBLE).any():
            outward = np.arange(half)
            return np.append(half, np.column_stack([outward, count - 1 - outward])), sign
    return np.roll(np.arange(count), 1), 0


def along_axis(
    name: str, x: View, weights: Table, axis: int, dtype: DType, mode: Any, cval: Any, first: int
) -> View:
    """The correlation with a line of weights, of which the first has the offset `first`."""
    mode, axis = edge_mode(name, mode), checked_axis(name, axis, x.ndim)

    def summed(x: View, weights: Table, fill: Any, working: DType, written: DType) -> View:
        order, sign = _order_of_terms(weights.astype(FLOAT64).tobytes())
        window = Window(along(x.ndim, axis, order + first), mode, fill)
        pairs = len(order) // 2 if sign else 0
        return weighted_sum(x, window, weights[order], working, written, pairs=pairs, sign=sign)

    return _sum(name, summed, x, weights, cval, dtype)


def _operands(
    name: str, input: Any, weights: Any, output: Output, cval: Any
) -> tuple[View, Table, DType]:
    x, table = image_of(name, input, weights, output), host_table(name, weights)
    if table.dtype.kind == "c" != x.dtype.kind and np.iscomplexobj(cval):
        raise ValueError(f"{name}: the weights may be complex for {x.dtype}, but not cval={cval}")
    is_complex = "c" in (x.dtype.kind, table.dtype.kind)
    table = table.astype(np.complex128 if table.dtype.kind == "c" else FLOAT64)
    table = table.conj() if name.startswith("correlate") else table
    return x, table, output_dtype(name, output, x, is_complex=is_complex)


def _line_filter(name: str, doc: str) -> Function:
    def function(
        input: ArrayLike, weights: ArrayLike, axis: int = -1, output: Output = None,
        mode: str = "reflect", cval: complex = 0.0, origin: int = 0,
    ) -> Array:  # fmt: skip
        x, table, dtype = _operands(name, input, weights, output, cval)
        if table.ndim != 1 or not table.size:
            raise RuntimeError(f"{name}: weights must be a vector, not of shape {table.shape}")
        first = first_offset(name, table.size, origin)
        if name == "convolve1d":
            table, first = table[::-1], 1 - table.size - first
        result = along_axis(name, x, table, axis, dtype, mode, cval, first)
        return delivered(name, result, output, dtype)

    return named(function, name, doc)


def _full_filter(name: str, doc: str) -> Function:
    def function(
        input: ArrayLike, weights: ArrayLike, output: Output = None, mode: str = "reflect",
        cval: complex = 0.0, origin: Any = 0, *, axes: Axes = None,
    ) -> Array:  # fmt: skip
        x, table, dtype = _operands(name, input, weights, output, cval)
        table, origins = placed(name, table, origin, chosen_axes(name, axes, x.ndim), x.ndim)
        offsets, mode = offsets_of(name, np.ones(table.shape, BOOL), origins), edge_mode(name, mode)
        if name == "convolve":
            table, offsets = np.flip(table), -offsets[::-1]

        def summed(x: View, weights: Table, fill: Any, working: DType, written: DType) -> View:
            kept = np.abs(weights) > _NEGLIGIBLE
            if not kept.any():
                return constant(name, x.device, 0, written, x.shape)
            window = Window(offsets[kept], mode, fill)
            return weighted_sum(x, window, weights[kept], working, written)

        return delivered(name, _sum(name, summed, x, table.ravel(), cval, dtype), output, dtype)

    return named(function, name, doc)


correlate1d = _line_filter("correlate1d", "The correlation with a vector along one axis.")
convolve1d = _line_filter("convolve1d", "The convolution with a vector along one axis.")
correlate = _full_filter("correlate", "The correlation with an array of weights, by direct sums.")
convolve = _full_filter("convolve", "The convolution with an array of weights, by direct sums.")


def begin(name: str, input: ArrayLike, output: Output) -> tuple[View, DType]:
    """The input of a filter with real weights, and its result's dtype."""
    x = image_of(name, input, output)
    return x, output_dtype(name, output, x, is_complex=x.dtype.kind == "c")


@lru_cache(maxsize=64, typed=True)
def _bell(sigma: Any, order: int, radius: int) -> Table:
    """A derivative of a Gaussian that sums to 1, as weights to correlate with."""
    places, variance = np.arange(radius, -radius - 1, -1), sigma * sigma
    heights = np.exp(-0.5 / variance * places**2)
    # A derivative is the Gaussian times a polynomial.
    factor = np.polynomial.Polynomial([1.0])
    for _ in range(order):
        factor = factor.deriv() + factor * np.polynomial.Polynomial([0, -1 / float(variance)])
    return factor(places) * (heights / heights.sum())


def _gaussian_pass(
    name: str, x: View, dtype: DType, cval: Any, truncate: float, axis: int, sigma: Any, order: int,
    mode: Any, radius: Any,
) -> View:  # fmt: skip
    sigma, truncate, radius = map(plain, (sigma, truncate, radius))
    radius = int(truncate * float(sigma) + 0.5) if radius is None else radius
    if not isinstance(radius, numbers.Integral) or radius < 0:
        raise ValueError(f"{name}: the radius must be an integer from 0 up, not {radius}")
    if order < 0:
        raise ValueError(f"{name}: order must be 0 or more, not {order}")
    # As in SciPy, a float32 is squared in float32.
    sigma = sigma if isinstance(sigma, np.floating) else float(sigma)
    weights = _bell(sigma, operator.index(order), int(radius))
    return along_axis(name, x, weights, axis, dtype, mode, cval, -int(radius))


@public
def gaussian_filter1d(
    input: ArrayLike, sigma: float, axis: int = -1, order: int = 0, output: Output = None,
    mode: str = "reflect", cval: complex = 0.0, truncate: float = 4.0, *, radius: int | None = None,
) -> Array:  # fmt: skip
    """The convolution with a Gaussian, or a derivative of one, along one axis."""
    x, dtype = begin(name := "gaussian_filter1d", input, output)
    result = _gaussian_pass(name, x, dtype, cval, truncate, axis, sigma, order, mode, radius)
    return delivered(name, result, output, dtype)


@public
def gaussian_filter(
    input: ArrayLike, sigma: Any, order: Any = 0, output: Output = None, mode: Any = "reflect",
    cval: complex = 0.0, truncate: float = 4.0, *, radius: Any = None, axes: Axes = None,
) -> Array:  # fmt: skip
    """The convolution with a Gaussian, or with its derivatives, along each axis in turn."""
    x, dtype = begin(name := "gaussian_filter", input, output)
    for each in settings(name, x, axes, sigma=sigma, order=order, mode=mode, radius=radius):
        if each[1] > 1e-15:
            x = _gaussian_pass(name, x, dtype, cval, truncate, *each)
    return delivered(name, x, output, dtype)


def _mean_pass(
    name: str, x: View, dtype: DType, cval: Any, axis: int, size: int, origin: int, mode: Any
) -> View:
    mean = partial(over_runs, "mean", *run_of(name, x, axis, size, origin), edge_mode(name, mode))
    return _sum(name, lambda x, _, *rest: mean(x, *rest), x, np.ones(1), cval, dtype)


@public
def uniform_filter1d(
    input: ArrayLike, size: int, axis: int = -1, output: Output = None, mode: str = "reflect",
    cval: complex = 0.0, origin: int = 0,
) -> Array:  # fmt: skip
    """The mean of `size` elements along one axis. A NaN spoils only the windows that hold it."""
    x, dtype = begin(name := "uniform_filter1d", input, output)
    return delivered(
        name, _mean_pass(name, x, dtype, cval, axis, size, origin, mode), output, dtype
    )


@public
def uniform_filter(
    input: ArrayLike, size: Any = 3, output: Output = None, mode: Any = "reflect",
    cval: complex = 0.0, origin: Any = 0, *, axes: Axes = None,
) -> Array:  # fmt: skip
    """The mean of a box, one axis at a time. A NaN spoils only the boxes that hold it."""
    x, dtype = begin(name := "uniform_filter", input, output)
    for axis, length, *rest in settings(name, x, axes, size=size, origin=origin, mode=mode):
        if length > 1:
            x = _mean_pass(name, x, dtype, cval, axis, int(length), *rest)
    return delivered(name, x, output, dtype)
