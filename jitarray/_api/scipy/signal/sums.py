"""The ways to compute a box of a full convolution, and what each costs."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .... import _dtypes
from ...._array import Array
from ...._layout import Shape, divide_up
from ...._routines import convolve, host
from ...._routines.fft.factors import smooth_length
from ...._routines.host import HostArray
from ...._routines.window.folds import weighted_sum
from ...._routines.window.slide import Window
from ... import fft
from ...manipulation import expand_dims
from ...padding import pad
from .arguments import along, as_type, by_parts, frames

# A block is this many times as long as the taps, and at least as long as one pass transforms.
_BLOCK_RATIO, _LEAST_BLOCK = 8, 1024


class Box(NamedTuple):
    """The first index and the shape of a part of a full convolution."""

    starts: Shape
    shape: Shape


class _Prices(NamedTuple):
    """In multiplications by the direct method for vectors."""

    window_term: float
    butterfly: float
    launches: float


_PRICES = {"cpu": _Prices(1.25, 24, 1e7), "gpu": _Prices(2, 8, 5e8)}


def over_windows(x: Array, taps: Array, box: Box, mode: str = "constant", fill: Any = 0) -> Array:
    """Direct sums, for operands of one dtype. `mode` and `fill` extend `x`."""
    dtype, table = x.dtype, host.to_host(taps._view).ravel()
    offsets = np.array(box.starts) - np.indices(taps.shape).reshape(x.ndim, -1).T
    working = _dtypes.real_part(_dtypes.working(dtype)) if dtype.kind in "fc" else _dtypes.INT64

    def real(part: Array, weights: HostArray, outside: Any) -> Array:
        window = Window(offsets, mode, np.asarray(outside).astype(working).item())
        view = as_type(part, working)._view
        return Array(weighted_sum(view, window, weights, working, working, shape=box.shape))

    return as_type(by_parts(real, x, table, fill), dtype)


def directly(a: Array, b: Array, box: Box) -> Array:
    """Direct sums, for operands of one dtype."""
    if a.ndim == 1:
        return Array(convolve.convolve(a._view, b._view, box.starts[0], box.shape[0]))
    return over_windows(a, b, box) if a.size >= b.size else over_windows(b, a, box)


def _block(long: int, short: int) -> int:
    """The length of the blocks along an axis; 0 if one transform is as good."""
    block = max(_LEAST_BLOCK, 1 << (_BLOCK_RATIO * short - 1).bit_length())
    return block if 4 * block <= long else 0


def _whole(full: int, start: int, count: int) -> int:
    """A length at which the terms that wrap round miss those that are wanted."""
    return 2 * smooth_length(divide_up(max(start + count, full - start), 2))


def by_transforms(a: Array, b: Array, box: Box, axes: Sequence[int], in_blocks: bool) -> Array:
    """For floating operands. Other axes than `axes` are broadcast, and kept whole.

    `in_blocks` cuts long axes into overlapping blocks, and drops what wraps round in each.
    """
    a, b = (a, b) if a.size >= b.size else (b, a)
    sizes, places, cuts = [], [], []
    for axis in sorted(axes):
        # Each axis that was cut has become two.
        place, start, count = axis + a.ndim - len(box.shape), box.starts[axis], box.shape[axis]
        length, overlap = a.shape[place], b.shape[place] - 1
        block = _block(min(length, count), overlap + 1) if in_blocks else 0
        if block:
            step = block - overlap
            stop = start + divide_up(count, step) * step
            a = pad(a, {place: (overlap, max(0, stop - length))})
            a, b = (
                frames(along(a, place, start, stop + overlap), place, block, step),
                expand_dims(b, place),
            )
        sizes.append(block or _whole(length + overlap, start, count))
        places.append(place + bool(block))
        cuts.append((overlap, block, count) if block else (start, 0, count))
    is_real = a.dtype.kind != "c" and b.dtype.kind != "c"
    forward, back = (fft.rfftn, fft.irfftn) if is_real else (fft.fftn, fft.ifftn)
    y = back(forward(a, sizes, places) * forward(b, sizes, places), sizes, places)
    for place, (start, block, count) in zip(places[::-1], cuts[::-1]):
        y = along(y, place, start, None)
        if block:
            place -= 1
            y = y.reshape(*y.shape[:place], -1, *y.shape[place + 2 :])
        y = along(y, place, count)
    return y.copy()


def gain_of_transforms(a: Array, b: Array, box: Box) -> float:
    """About how many times as fast as `directly` the transforms are."""
    prices, (short, long) = _PRICES[a.device.type], sorted((a, b), key=lambda x: x.size)
    is_complex = "c" in (a.dtype.kind, b.dtype.kind)
    terms = math.prod(box.shape) * short.size
    if a.ndim == 1:
        terms = min(terms, a.size * b.size)
    price = (1 if a.ndim == 1 else prices.window_term) * (4 if is_complex else 1)
    # Integers have no fused multiplication, and the widest have none in a CPU's vectors.
    price *= 4 if {a.dtype.kind, b.dtype.kind} <= set("biu") else 1
    points = math.prod(n + m - 1 for n, m in zip(a.shape, b.shape))
    depth = sum(math.log2(_block(n, m) or n + m - 1) for n, m in zip(long.shape, short.shape))
    return terms * price / (prices.launches + prices.butterfly * points * depth * (1 + is_complex))
