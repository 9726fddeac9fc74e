"""Removing trends."""

from itertools import pairwise

import numpy as np

from ...._array import Array
from ...._dtypes import real_part
from ...._routines.host import host_array
from ...arguments import ArrayLike, array_of, stored
from ...elementwise import isfinite
from ...joining import concatenate
from ...ranges import arange
from ..host import replaces
from .arguments import as_type, check_choice, from_last, promoted, signal_of, to_last


def _less_line(x: Array) -> Array:
    """What the least-squares line along the last axis leaves."""
    count = x.shape[-1]
    centred = x - x.mean(-1, keepdims=True)
    times = as_type(arange(1 - count, count, 2, device=x.device), real_part(x.dtype)) / count
    slopes = (centred * times).sum(-1, keepdims=True) / ((count - 1 / count) / 3 or 1)
    if not isfinite(slopes).all():
        raise ValueError("detrend: can't fit a line to data with NaN or infinity")
    return centred - slopes * times


@replaces("scipy.signal")
def detrend(
    data: ArrayLike, axis: int = -1, type: str = "linear", bp: ArrayLike = 0,
    overwrite_data: bool = False,
) -> Array:  # fmt: skip
    """`data` less its mean, or less a line between each two breakpoints."""
    name = "detrend"
    check_choice(name, "type", type, ("linear", "l", "constant", "c"))
    if type.startswith("c"):
        x = array_of(name, data)
        return x - x.mean(axis, keepdims=True)
    x, axis = signal_of(name, data, axis)
    x = to_last(x if x.dtype.char in "fdFD" else as_type(x, promoted(name, x, np.float64)), axis)
    breaks = sorted({0, x.shape[-1], *host_array(name, bp).ravel().tolist()})
    if breaks[0] < 0 or breaks[-1] > x.shape[-1] or not x.shape[-1]:
        raise ValueError(f"{name}: breakpoints {bp} don't lie within {x.shape[-1]} samples")
    pieces = [_less_line(x[..., start:stop]) for start, stop in pairwise(breaks)]
    y = from_last(pieces[0] if len(pieces) == 1 else concatenate(pieces, axis=-1), axis)
    if overwrite_data and isinstance(data, Array | np.ndarray) and data.dtype == y.dtype:
        stored(name, y, data)
    return y
