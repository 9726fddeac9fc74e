"""Interpolation between the points of a table."""

from typing import Any

import numpy as np

from .. import _dtypes
from .._array import Array
from .._engine.nodes import View
from .._routines import gather, join
from .._routines.elementwise import apply, cast
from .._routines.interpolate import interpolate
from .._routines.shape import narrow
from .._routines.sort import sort
from .._scalar import wrap
from .arguments import ArrayLike, number_of, views_of
from .registry import mirrors

__all__ = ["interp"]


def _one_period(points: View, values: View, period: float) -> tuple[View, View]:
    """The table within one period, and a point from each neighbouring period at its ends."""
    points, places = sort(apply("remainder", points, period), 0, with_places=True)
    values, n = gather.take_along(values, places, 0), points.size
    before = apply("subtract", narrow(points, 0, n - 1, n), period)
    after = apply("add", narrow(points, 0, 0, 1), period)
    return (
        join.concat("interp", [before, points, after], 0),
        join.concat("interp", [narrow(values, 0, n - 1, n), values, narrow(values, 0, 0, 1)], 0),
    )


@mirrors(np.interp)
def interp(
    x: ArrayLike, xp: ArrayLike, fp: ArrayLike, left: Any = None, right: Any = None,
    period: float | None = None,
) -> Array:  # fmt: skip
    """The value at `x` of the straight lines that join the values `fp` at the rising points `xp`.

    Beyond the points it is `left` or `right`; by default, the nearest value. With a `period` the
    table repeats, and `xp` may be in any order.
    """
    queries, points, values = views_of("interp", x, xp, fp)
    if points.ndim != 1 or points.shape != values.shape:
        shapes = f"{points.shape} and {values.shape}"
        raise ValueError(f"interp: xp and fp must be vectors of one length, got shapes {shapes}")
    if "c" in (queries.dtype.kind, points.dtype.kind):
        raise TypeError(f"interp: x and xp must be real, got {queries.dtype} and {points.dtype}")
    if not points.size and queries.size:
        raise ValueError("interp: xp and fp are empty")
    real = _dtypes.default_for(0.0, values.device.has_float64)
    queries, points = cast(queries, real), cast(points, real)
    values = cast(values, _dtypes.complex_dtype(real) if values.dtype.kind == "c" else real)
    if period is not None:
        if not (period := abs(number_of("interp", period))):
            raise ValueError("interp: period must not be 0")
        if points.size:
            points, values = _one_period(points, values, period)
        queries, left, right = apply("remainder", queries, period), None, None
    left, right = (None if end is None else number_of("interp", end) for end in (left, right))
    return wrap(interpolate(queries, points, values, left, right))
