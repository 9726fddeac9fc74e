"""Padding. The result is allocated once, and its borders are filled one axis at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .. import _layout
from .._array import Array
from .._routines import host, indexing
from .._routines.elementwise import floating
from .arguments import ArrayLike, array_of
from .creation import asarray, empty
from .data_types import astype
from .elementwise import floor
from .functional import through_python
from .manipulation import moveaxis
from .mathematical import round
from .quantiles import median
from .ranges import arange
from .registry import mirrors
from .searching import where
from .statistical import max as greatest
from .statistical import mean
from .statistical import min as least

__all__ = ["pad"]

# Each mode gives the `width` values that follow `x` along its last axis. The values that come
# before `x` are those that follow its mirror image.


def _constant(x: Array, width: int, value: Any) -> Any:
    # As in NumPy, -1 pads an unsigned array with its greatest value.
    return value % 256**x.itemsize if type(value) is int and x.dtype.kind == "u" else value


def _edge(x: Array, width: int, _: Any) -> Array:
    return x[..., -1:]


def _taken(x: Array, places: host.HostArray) -> Array:
    return Array(indexing.take(x._view, host.view_of("pad", places, x.device), x.ndim - 1))


def _wrap(x: Array, width: int, _: Any) -> Array:
    size = x.shape[-1]
    return x[..., :width] if width <= size else _taken(x, np.arange(width) % size)


def _mirror(skipped: int, x: Array, width: int, kind: str) -> Array:
    """Reflections that leave out `skipped` elements, 0 or 1, at each turn."""
    if x.shape[-1] == 1:
        return x
    first, last, run = x[..., :1], x[..., -1:], x.shape[-1] - skipped
    if width <= run:
        values = x[..., ::-1][..., skipped : skipped + width]
        return values if kind == "even" else 2 * last - values
    turns, steps = np.divmod(np.arange(width), run)
    values = _taken(x, np.where(turns % 2 == 0, run - 1 - steps, skipped + steps))
    if kind == "even":
        return values
    # Two odd reflections make a shift. The first reflection alone doesn't depend on `first`.
    done = asarray(turns, device=x.device)
    shifts = astype((done + 1) // 2, x.dtype) * 2 * (last - first)
    return where(done % 2 == 0, 2 * last - values, values) + where(done > 0, shifts, False)


def _ramp(x: Array, width: int, end: Any) -> Array:
    edge = Array(floating(x[..., -1:]._view))
    steps = astype(arange(width - 1, -1, -1, device=x.device), edge.dtype)
    values = steps * ((edge - end) / width) + end
    return floor(values) if x.dtype.kind in "iu" else values


def _statistic(function: Callable[..., Array], x: Array, width: int, length: int | None) -> Array:
    start = 0 if length is None else max(0, x.shape[-1] - length)
    value = function(x[..., start:], axis=-1, keepdims=True)
    return round(value) if x.dtype.kind in "iu" else value


# For each mode: its function, and the name and the default of its option.
_MODES: dict[str, tuple[Any, str | None, Any]] = {
    "constant": (_constant, "constant_values", 0),
    "edge": (_edge, None, None),
    "wrap": (_wrap, None, None),
    "reflect": (partial(_mirror, 1), "reflect_type", "even"),
    "symmetric": (partial(_mirror, 0), "reflect_type", "even"),
    "linear_ramp": (_ramp, "end_values", 0),
    "maximum": (partial(_statistic, greatest), "stat_length", None),
    "minimum": (partial(_statistic, least), "stat_length", None),
    "mean": (partial(_statistic, mean), "stat_length", None),
    "median": (partial(_statistic, median), "stat_length", None),
    "empty": (_constant, None, 0),
}


def _pairs(option: str | None, value: Any, ndim: int) -> list[Any]:
    """An option's value before and after each axis."""
    if value is None or option == "reflect_type" or (isinstance(value, Array) and not value.ndim):
        return [(value, value)] * ndim
    table = host.host_array("pad", value)
    if option in ("pad_width", "stat_length"):
        if option == "stat_length" and table.dtype.kind == "f":
            table = table.round().astype(int)
        if table.dtype.kind not in "iu" and table.size:
            raise TypeError(f"pad: {option} must be integers, got {value!r}")
        if (table < 0).any():
            raise ValueError(f"pad: {option} must not be negative, got {value!r}")
    if not _layout.can_broadcast(table.shape, (ndim, 2)):
        raise ValueError(f"pad: {option} of shape {table.shape} doesn't fit {ndim} axes")
    return list(np.broadcast_to(table, (ndim, 2)).tolist())


@mirrors(np.pad)
def pad(array: ArrayLike, pad_width: Any, mode: Any = "constant", **kwargs: Any) -> Array:
    """`array` with `pad_width` more elements before and after each axis.

    `mode` is "constant" (with `constant_values`), "edge", "wrap", "reflect" or "symmetric" (with
    `reflect_type`), "linear_ramp" (with `end_values`), "maximum", "minimum", "mean" or "median"
    (with `stat_length`), or "empty". Widths and numeric options are one value, a pair, or a pair
    for each axis. `pad_width` may also be a dict by axis.
    """
    x = array_of("pad", array)
    if callable(mode):
        return through_python("pad", np.pad, (x, pad_width, mode), kwargs)
    if mode not in _MODES:
        raise ValueError(f"pad: mode {mode!r} is not one of {', '.join(_MODES)}")
    beyond, option, default = _MODES[mode]
    if unknown := set(kwargs) - {option}:
        raise ValueError(f"pad: mode {mode!r} doesn't take {', '.join(sorted(unknown))}")
    setting = kwargs.get(option or "", default)
    if option == "reflect_type" and setting not in ("even", "odd"):
        raise ValueError(f"pad: reflect_type must be 'even' or 'odd', not {setting!r}")
    if isinstance(pad_width, dict):
        given = {_layout.checked_axis("pad", k, x.ndim): pair for k, pair in pad_width.items()}
        pad_width = [np.broadcast_to(given.get(k, 0), 2) for k in range(x.ndim)]
    widths, settings = _pairs("pad_width", pad_width, x.ndim), _pairs(option, setting, x.ndim)
    if beyond is not _constant and any(not n and any(w) for n, w in zip(x.shape, widths)):
        raise ValueError(f"pad: mode {mode!r} can't extend an empty axis of shape {x.shape}")
    if mode in ("maximum", "minimum") and x.size and any(0 in pair for pair in settings):
        raise ValueError("pad: a stat_length of 0 gives no value to pad with")

    sizes = [size + sum(pair) for size, pair in zip(x.shape, widths)]
    order = "F" if x.flags.fnc else "C"
    result = empty(_layout.checked_shape("pad", sizes), x.dtype, order, device=x.device)
    centre = [slice(before, before + size) for size, (before, _) in zip(x.shape, widths)]
    result[(*centre, ...)] = x
    for axis, size in enumerate(x.shape):
        # Earlier axes are padded already, and their borders take part.
        lines = moveaxis(result[(..., *centre[axis + 1 :])], axis, -1)
        for side, width, value in zip((lines[..., ::-1], lines), widths[axis], settings[axis]):
            if width and side.size:
                side[..., -width:] = beyond(side[..., -width - size : -width], width, value)
    return result
