"""Evenly spaced values, and grids of them."""

import operator
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes, _layout
from .._array import Array
from .._engine.nodes import View
from .._errors import Unsupported
from .._routines import host, ranges, shape
from .._routines.elementwise import common_dtype, where
from .._runtime.device import Device
from . import elementwise as e
from .arguments import ArrayLike, device_among, number_of, placement, view_of, views_of
from .creation import asarray
from .manipulation import moveaxis
from .registry import mirrors

__all__ = ["arange", "geomspace", "linspace", "logspace", "meshgrid"]


@mirrors(np.arange)
def arange(
    start: Any = None, stop: Any = None, step: Any = 1, dtype: DTypeLike | None = None, *,
    device: Device | None = None, like: Any = None,
) -> Array:  # fmt: skip
    """Values `step` apart, from `start` up to but not including `stop`."""
    if start is None and stop is None:
        raise TypeError("arange: needs a stop")
    bounds = (0, start) if stop is None else (0 if start is None else start, stop)
    start, stop, step = (number_of("arange", x) for x in (*bounds, 1 if step is None else step))
    if any(type(x) is complex for x in (start, stop, step)):
        raise Unsupported(f"arange: needs real numbers, got {start}, {stop} and {step}")
    dtype, device = placement("arange", dtype, device, like, 0 * (start + stop + step))
    return Array(ranges.arange(device, start, stop, step, dtype))


def _ends(name: str, start: Any, stop: Any, device: Any) -> tuple[Any, Any, Any, Device]:
    """The ends, as Python numbers if they have no axes; their floating dtype; and the device."""
    device = placement(name, None, device_among(name, (start, stop)) if device is None else device)[
        1
    ]
    ends = [
        x if np.isscalar(x) or getattr(x, "ndim", 1) == 0 else view_of(name, x, device)
        for x in (start, stop)
    ]
    kinds = [getattr(x, "dtype", x) for x in ends]
    dtype = _dtypes.nearest(
        _dtypes.canonical(name, np.result_type(*kinds, 0.0)), device.has_float64
    )
    start, stop = (Array(x) if type(x) is View else number_of(name, x) * 1.0 for x in ends)
    return start, stop, dtype, device


@mirrors(np.linspace)
def linspace(
    start: ArrayLike, stop: ArrayLike, num: int = 50, endpoint: bool = True, retstep: bool = False,
    dtype: DTypeLike | None = None, axis: int = 0, *, device: Device | None = None,
) -> Any:  # fmt: skip
    """`num` evenly spaced values from `start` to `stop`; with `retstep`, also their distance.

    If the ends are arrays, the values lie along a new axis.
    """
    name = "linspace"
    start, stop, own, device = _ends(name, start, stop, device)
    dtype = own if dtype is None else device.checked_dtype(name, dtype)
    (count,) = _layout.checked_shape(name, operator.index(num))
    intervals = count - bool(endpoint)
    if isinstance(start, Array) or isinstance(stop, Array):
        first, last = (asarray(x, own, device=device) for x in (start, stop))
        step = (last - first) / max(1, intervals)
        places = Array(ranges.iota(device, (count, *[1] * step.ndim)))
        values = places.astype(own) * step + first
        if endpoint and count > 1:
            values = Array(where(places == count - 1, last, values))
        values = (e.floor(values) if dtype.kind in "iu" else values).astype(dtype, copy=False)
    else:
        # As in NumPy, float32 ends give float32 steps. The edges of a histogram depend on it.
        single = _dtypes.real_part(own).itemsize <= 4
        values = Array(ranges.linspace(device, start, stop, count, bool(endpoint), dtype, single))
        step = own.type((stop - start) / max(1, intervals))
    values = moveaxis(values, 0, axis) if axis else values
    return (values, step if intervals > 0 else np.nan) if retstep else values


@mirrors(np.logspace)
def logspace(
    start: ArrayLike, stop: ArrayLike, num: int = 50, endpoint: bool = True, base: ArrayLike = 10.0,
    dtype: DTypeLike | None = None, axis: int = 0, *, device: Device | None = None,
) -> Array:  # fmt: skip
    """`base` to the power of `num` evenly spaced values from `start` to `stop`."""
    if np.ndim(base):
        start, stop, base = map(Array, views_of("logspace", start, stop, base))
        start = start.reshape((1,) * (base.ndim - start.ndim) + start.shape)
    powers = moveaxis(e.power(base, linspace(start, stop, num, endpoint, device=device)), 0, axis)
    return powers if dtype is None else powers.astype(dtype, copy=False)


@mirrors(np.geomspace)
def geomspace(
    start: ArrayLike, stop: ArrayLike, num: int = 50, endpoint: bool = True,
    dtype: DTypeLike | None = None, axis: int = 0,
) -> Array:  # fmt: skip
    """`num` values from `start` to `stop`, each the same multiple of the one before."""
    ends = views_of("geomspace", start, stop)
    device = ends[0].device
    wanted = placement("geomspace", dtype, device)[0]
    own = common_dtype(device, [*ends, host.constant("geomspace", device, 0, wanted), 0.0])
    first, last = (Array(x).astype(own) for x in ends)
    if ((first == 0) | (last == 0)).any():
        raise ValueError("geomspace: a geometric sequence can't include zero")
    sign = e.sign(first)
    values = sign * logspace(e.log10(first / sign), e.log10(last / sign), num, endpoint)
    # Rounding must not move the ends.
    values[:1] = first
    if endpoint and num > 1:
        values[-1] = last
    return moveaxis(values, 0, axis).astype(own if dtype is None else wanted, copy=False)


@mirrors(np.meshgrid)
def meshgrid(
    *xi: ArrayLike, copy: bool = True, sparse: bool = False, indexing: Literal["xy", "ij"] = "xy"
) -> tuple[Array, ...]:
    """Coordinate arrays from coordinate vectors. With `sparse`, they are left to broadcast."""
    if indexing not in ("xy", "ij"):
        raise ValueError(f"meshgrid: indexing must be 'xy' or 'ij', not {indexing!r}")
    vectors = [shape.flatten(view) for view in views_of("meshgrid", *xi)]
    # Swapping the first two axes is its own inverse, so this maps both ways.
    axes = list(range(len(vectors)))
    if indexing == "xy":
        axes[:2] = axes[1::-1]
    sizes = _layout.checked_shape("meshgrid", [vectors[k].size for k in axes])
    grids = [shape.expand(vector, set(axes) - {axis}) for vector, axis in zip(vectors, axes)]
    if not sparse:
        grids = [x if x.shape == sizes else shape.broadcast("meshgrid", x, sizes) for x in grids]
    return tuple(Array(x).copy() if copy else Array(x) for x in grids)
