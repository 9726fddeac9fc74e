"""Polyphase FIR filters."""

import math
from typing import Any

import numpy as np

from ...._array import Array
from ...._layout import divide_up
from ...._routines import polyphase
from ...._routines.host import HostArray, host_array
from ...arguments import ArrayLike
from ...quantiles import median
from ...statistical import max as greatest
from ...statistical import mean
from ...statistical import min as least
from ..host import replaces
from .arguments import (
    EXTENSIONS,
    as_type,
    by_parts,
    check_choice,
    designed,
    extended,
    from_last,
    promoted,
    signal_of,
    to_last,
)

_BACKGROUNDS = {"mean": mean, "median": median, "minimum": least, "maximum": greatest}


def filtered(
    x: Array, taps: HostArray, count: int, up: int = 1, down: int = 1, shift: int = 0
) -> Array:
    """`polyphase.filter_rows`, for complex numbers too."""

    def real(rows: Array, weights: HostArray) -> Array:
        return Array(polyphase.filter_rows(rows._view, weights, up, down, shift, count))

    return by_parts(real, x, taps)


def _resampled(
    name: str, x: Array, taps: HostArray, up: int, down: int, start: int, count: int, mode: str,
    cval: Any,
) -> Array:  # fmt: skip
    """`count` of the results of `upfirdn` along the last axis, from `start` on."""
    x, shift = as_type(x, promoted(name, x, taps, np.float32)), start * down
    if x.size and (mode != "constant" or cval != 0):
        before = divide_up(taps.size, up) - 1
        after = max(0, (shift + (count - 1) * down) // up + 1 - x.shape[-1])
        x, shift = extended(x, before, after, mode, cval), shift + before * up
    return filtered(x, taps, count, up, down, shift)


def _taps_of(name: str, label: str, values: ArrayLike) -> HostArray:
    taps = host_array(name, values)
    if taps.ndim != 1 or not taps.size:
        raise ValueError(f"{name}: {label} must be a non-empty vector, got shape {taps.shape}")
    return taps


def _check_rates(name: str, up: int, down: int) -> None:
    if up < 1 or down < 1:
        raise ValueError(f"{name}: up and down must be at least 1, got {up} and {down}")


@replaces("scipy.signal")
def upfirdn(
    h: ArrayLike, x: ArrayLike, up: int = 1, down: int = 1, axis: int = -1, mode: str = "constant",
    cval: float = 0,
) -> Array:  # fmt: skip
    """Put `up - 1` zeros after each sample, filter by the taps `h`, and keep every `down`th."""
    name, up, down = "upfirdn", int(up), int(down)
    (x, axis), taps = signal_of(name, x, axis, h), _taps_of(name, "h", h)
    _check_rates(name, up, down)
    check_choice(name, "mode", mode.lower(), EXTENSIONS)
    count = divide_up((x.shape[axis] - 1) * up + taps.size, down)
    rows = _resampled(name, to_last(x, axis), taps, up, down, 0, count, mode.lower(), cval)
    return from_last(rows, axis)


@replaces("scipy.signal")
def resample_poly(
    x: ArrayLike, up: int, down: int, axis: int = 0, window: Any = ("kaiser", 5.0),
    padtype: str = "constant", cval: float | None = None,
) -> Array:  # fmt: skip
    """`x` at `up / down` times its rate, by a low-pass filter from `window`, or with those taps."""
    name = "resample_poly"
    if up != int(up) or down != int(down):
        raise ValueError(f"{name}: up and down must be whole numbers, got {up} and {down}")
    _check_rates(name, up, down)
    check_choice(name, "padtype", padtype, (*EXTENSIONS, *_BACKGROUNDS))
    if cval is not None and padtype != "constant":
        raise ValueError(f"{name}: cval={cval} goes only with 'constant', not with {padtype!r}")
    (x, axis), common = signal_of(name, x, axis, window), math.gcd(int(up), int(down))
    up, down = int(up) // common, int(down) // common
    if up == down:
        return x.copy()
    if isinstance(window, list | np.ndarray | Array):
        taps = _taps_of(name, "window", window)
    else:
        rate = max(up, down)
        taps = designed(20 * rate, "firwin", 20 * rate + 1, 1 / rate, window=window)
        taps = taps.astype(x.dtype) if x.dtype.kind in "fc" else taps
    # Zeros in front make the filter's delay a whole number of results.
    delay, lag = divmod((taps.size - 1) // 2, down)
    taps = np.pad(taps * up, (down - lag, 0))
    rows, count = to_last(x, axis), divide_up(x.shape[axis] * up, down)
    plan = taps, up, down, delay + 1, count
    if padtype not in _BACKGROUNDS:
        return from_last(_resampled(name, rows, *plan, padtype, cval or 0), axis)
    level = _BACKGROUNDS[padtype](rows, axis=-1, keepdims=True)  # type: ignore[operator]
    return from_last(_resampled(name, rows - level, *plan, "constant", 0) + level, axis)
