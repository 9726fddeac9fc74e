"""Minimum, maximum and rank filters. The first two keep NaN, and a rank takes it for largest."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from .... import _dtypes
from ...._array import Array
from ...._dtypes import BOOL, FLOAT64, INT64, DType
from ...._engine.nodes import View
from ...._routines.elementwise import apply, cast
from ...._routines.window.folds import extreme, over_runs
from ...._routines.window.ranks import ranked
from ...._routines.window.slide import Window
from ...arguments import ArrayLike, Axes
from .arguments import (
    BYTE,
    Function,
    Output,
    chosen_axes,
    delivered,
    named,
    output_dtype,
    per_axis,
    public,
    truncated,
)
from .footprints import (
    Table,
    edge_mode,
    host_table,
    offsets_of,
    placed,
    prefer_footprint,
    real_image,
    run_of,
    settings,
)


def _like(values: Any, dtype: DType) -> Table:
    """Numbers in an image's dtype, as C casts them."""
    with np.errstate(all="ignore"):
        values = np.asarray(values, FLOAT64)
        if dtype.kind == "f":
            return values.astype(dtype)
        values = np.where(values >= 2.0**63, values - 2.0**64, values).astype(INT64)
        return values.astype(BYTE if dtype is BOOL else dtype)


def _prepared(name: str, x: View, mode: Any, cval: Any) -> tuple[View, str, Any]:
    """The input in a dtype that kernels compare, the mode, and `cval` in that dtype."""
    x, mode = cast(x, _dtypes.working(x.dtype)), edge_mode(name, mode)
    fill = _like(float(cval), x.dtype).item() if mode == "constant" else 0
    return cast(x, BYTE) if x.dtype is BOOL and fill > 1 else x, mode, fill


def _extreme_pass(
    name: str, op: str, x: View, dtype: DType, cval: Any, run: tuple[int, int, int], mode: Any
) -> View:
    source, mode, fill = _prepared(name, x, mode, cval)
    if mode == "constant" and fill != float(cval) and (x.dtype.kind != "f" or dtype is FLOAT64):
        # Along a line, SciPy compares with `cval` itself, which may be beyond the dtype.
        wide = _dtypes.nearest(FLOAT64, x.device.has_float64)
        source, mode, fill = _prepared(name, cast(x, wide), mode, cval)
    return truncated(over_runs(op, *run, mode, source, fill, source.dtype, source.dtype), dtype)


def _raised_extreme(op: str, x: View, window: Window, heights: Table) -> View:
    """SciPy adds the first height in float64, and the others in the dtype, where they may wrap."""
    if x.dtype.kind == "f":
        return extreme(op, x, window, _like(heights, x.dtype))
    x, wide = cast(x, BYTE) if x.dtype is BOOL else x, heights[0]
    exact = INT64 if wide % 1 == 0 and abs(wide) < 2**31 and x.dtype.itemsize < 8 else FLOAT64
    first = extreme(op, x, window._replace(offsets=window.offsets[:1]))
    result = cast(first, _dtypes.nearest(exact, x.device.has_float64))
    result = apply("add", result, int(wide) if exact is INT64 else float(wide))
    if len(heights) == 1:
        return result
    rest = extreme(op, x, window._replace(offsets=window.offsets[1:]), _like(heights[1:], x.dtype))
    return apply(f"{op}imum", result, cast(rest, result.dtype))


def extreme_over(
    name: str, op: str, x: View, dtype: DType, size: Any, footprint: Any, structure: Any, mode: Any,
    cval: Any, origin: Any, axes: Axes, mirrored: bool = False,
) -> View:  # fmt: skip
    """The "min" of a window less a structure, or the "max" plus it. A dilation's is `mirrored`."""
    if footprint is not None:
        footprint = host_table(name, footprint).astype(BOOL)
        if not footprint.any():
            raise ValueError(f"{name}: the footprint of shape {footprint.shape} has no set element")
        if structure is None and footprint.all():
            size, footprint = footprint.shape, None
    if footprint is None and structure is None:
        if size is None:
            raise RuntimeError(f"{name}: needs a size or a footprint")
        for axis, length, centre, each in settings(
            name, x, axes, size=size, origin=origin, mode=mode
        ):
            if length > 1:
                axis, first, length = run_of(name, x, axis, int(length), centre)
                run = axis, 1 - length - first if mirrored else first, length
                x = _extreme_pass(name, op, x, dtype, cval, run, each)
        return truncated(x, dtype)
    heights = None if structure is None else host_table(name, structure).astype(FLOAT64)
    if heights is not None:
        footprint = np.ones(heights.shape, BOOL) if footprint is None else footprint
        if heights.shape != footprint.shape:
            raise RuntimeError(f"{name}: structure {heights.shape} must be as {footprint.shape}")
        heights = heights[footprint][:: -1 if mirrored else 1] * (1 if op == "max" else -1)
    axes = chosen_axes(name, axes, x.ndim)
    offsets = offsets_of(name, *placed(name, footprint, origin, axes, x.ndim, mirrored))
    x, mode, fill = _prepared(name, x, mode, cval)
    window = Window(offsets, mode, fill)
    if heights is None or not heights.any():
        return truncated(extreme(op, x, window), dtype)
    # From one step to the next, SciPy's bools keep a whole byte.
    return cast(_raised_extreme(op, x, window, heights), BYTE if dtype is BOOL else dtype)


def _line_filter(op: str, doc: str) -> Function:
    name = f"{op}imum_filter1d"

    def function(
        input: ArrayLike, size: int, axis: int = -1, output: Output = None, mode: str = "reflect",
        cval: float = 0.0, origin: int = 0,
    ) -> Array:  # fmt: skip
        x = real_image(name, input, output)
        dtype, run = output_dtype(name, output, x), run_of(name, x, axis, size, origin)
        return delivered(name, _extreme_pass(name, op, x, dtype, cval, run, mode), output, dtype)

    return named(function, name, doc)


def _full_filter(op: str, doc: str) -> Function:
    name = f"{op}imum_filter"

    def function(
        input: ArrayLike, size: Any = None, footprint: ArrayLike = None, output: Output = None,
        mode: Any = "reflect", cval: float = 0.0, origin: Any = 0, *, axes: Axes = None,
    ) -> Array:  # fmt: skip
        prefer_footprint(name, size, footprint)
        x = real_image(name, input, footprint, output)
        dtype = output_dtype(name, output, x)
        result = extreme_over(name, op, x, dtype, size, footprint, None, mode, cval, origin, axes)
        return delivered(name, result, output, dtype)

    return named(function, name, doc)


minimum_filter1d = _line_filter("min", "The least of a run along an axis, or NaN if one is.")
maximum_filter1d = _line_filter("max", "The greatest of a run along an axis, or NaN if one is.")
minimum_filter = _full_filter("min", "The least element in each window, or NaN if one is.")
maximum_filter = _full_filter("max", "The greatest element in each window, or NaN if one is.")


def _rank_filter(
    name: str, rank_among: Callable[[int], int], input: Any, size: Any, footprint: Any,
    output: Output, mode: Any, cval: Any, origin: Any, axes: Axes,
) -> Array:  # fmt: skip
    prefer_footprint(name, size, footprint)
    x = real_image(name, input, footprint, output)
    axes, dtype = chosen_axes(name, axes, x.ndim), output_dtype(name, output, x)
    if footprint is None:
        if size is None:
            raise RuntimeError(f"{name}: needs a size or a footprint")
        footprint = np.ones(per_axis(name, "size", size, len(axes)), BOOL)
    footprint, origins = placed(
        name, host_table(name, footprint).astype(BOOL), origin, axes, x.ndim
    )
    offsets = offsets_of(name, footprint, origins)
    count, rank = len(offsets), rank_among(len(offsets))
    if not -count <= rank < count:
        raise RuntimeError(f"{name}: a window of {count} elements has no rank {rank}")
    if (rank := rank % count) in (0, count - 1):
        if not isinstance(mode, str):
            modes = dict(zip(axes, per_axis(name, "mode", mode, len(axes))))
            mode = [modes.get(axis, "constant") for axis in range(x.ndim)]
        op = "max" if rank else "min"
        result = extreme_over(name, op, x, dtype, None, footprint, None, mode, cval, origins, None)
    else:
        x, mode, fill = _prepared(name, x, mode, cval)
        result = ranked(x, Window(offsets, mode, fill), rank)
    return delivered(name, result, output, dtype)


@public
def rank_filter(
    input: ArrayLike, rank: int, size: Any = None, footprint: ArrayLike = None,
    output: Output = None, mode: Any = "reflect", cval: float = 0.0, origin: Any = 0, *,
    axes: Axes = None,
) -> Array:  # fmt: skip
    """The element at `rank` in each sorted window. A negative rank counts from the top."""
    rank, window = operator.index(rank), (size, footprint, output, mode, cval, origin, axes)
    return _rank_filter("rank_filter", lambda count: rank, input, *window)


@public
def median_filter(
    input: ArrayLike, size: Any = None, footprint: ArrayLike = None, output: Output = None,
    mode: Any = "reflect", cval: float = 0.0, origin: Any = 0, *, axes: Axes = None,
) -> Array:  # fmt: skip
    """The middle element of each sorted window, or the upper of two. NaN sorts last."""
    window = size, footprint, output, mode, cval, origin, axes
    return _rank_filter("median_filter", lambda count: count // 2, input, *window)


@public
def percentile_filter(
    input: ArrayLike, percentile: float, size: Any = None, footprint: ArrayLike = None,
    output: Output = None, mode: Any = "reflect", cval: float = 0.0, origin: Any = 0, *,
    axes: Axes = None,
) -> Array:  # fmt: skip
    """The element at a percentile of each sorted window. A negative one counts from the top."""
    share = float(percentile) + (100 if percentile < 0 else 0)
    if not 0 <= share <= 100:
        raise RuntimeError(f"percentile_filter: {percentile} is not from -100 to 100")
    window = size, footprint, output, mode, cval, origin, axes
    return _rank_filter(
        "percentile_filter", lambda count: min(int(count * share / 100), count - 1), input, *window
    )
