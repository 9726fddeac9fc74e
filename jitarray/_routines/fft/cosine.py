"""Cosine transforms of types 2 and 3, by Makhoul's method: one pass before an FFT, and one after.

Two axes share those passes. The FFT is complex, of half the size. A CPU does all three steps to a
line while it is in the cache.
"""

import numpy as np

from ... import _dtypes
from ..._dtypes import DType
from ..._engine.execute.launch import launch
from ..._engine.nodes import View, over_block
from ..._kernels.fft import pass_source
from ..._layout import divide_up
from ..._runtime.device import Device
from ..._runtime.transfer import upload
from ..shape import around
from . import tables
from .axis import lines_of
from .complex import transform_lines
from .factors import is_smooth, radices
from .lines import Lines, lanes, launch_rows, new_lines
from .passes import cpu_vectors

_MOST_PARTS = 32


def cosine(x: View, ndim: int, back: bool, alternate: bool, scale: float, first: float) -> View:
    """Type 2, or with `back` type 3, over the last `ndim` axes: one or two, and the last is even.

    `x` is real and not empty. Along each axis, term 0 is multiplied by `first`, and `alternate`
    negates every second sample.
    """
    device, n, height = x.device, x.shape[-1], x.shape[-2] if ndim == 2 else 1
    dtype, count = _dtypes.complex_dtype(x.dtype), x.size // n
    # A type 2 transform of one row would double it.
    factors = scale / 2 if ndim == 1 and not back else scale, first if ndim == 2 else 1.0, first
    with device.lock:
        rows = lines_of("dct", x, x.ndim - 1, n, x.dtype, False)
        pairs = new_lines(device, dtype, count, n // 2)
        if back:
            _terms(rows, pairs, height, True, factors)
        else:
            _order(rows, pairs, height, False, alternate)
        del rows
        sign = -1 if back else 1
        pairs = transform_lines(pairs, sign, 1.0)
        if height > 1:
            pairs = transform_lines(pairs.reshaped(count // height, height, n // 2), sign, 1.0)
        result = new_lines(device, dtype, count, n // 2)
        if back:
            _order(_as_reals(pairs, n), result, height, True, alternate)
        else:
            _terms(_as_reals(result, n), pairs, height, False, factors)
    return over_block(device, result.block, x.dtype, x.shape)


def fits_a_tile(x: View, axis: int) -> bool:
    """Whether `cosine_in_tiles` takes this axis: on a CPU, with lines enough for its lanes."""
    dtype = _dtypes.complex_dtype(x.dtype)
    (outer, n, inner), width = around(x.shape, axis), lanes(x.device, dtype)
    fills_lanes = 2 * inner >= width if inner > 1 else min(outer, 2 * n) >= width
    is_short = n % 2 == 0 and n // 2 <= cpu_vectors(x.device, dtype)
    return width > 1 and fills_lanes and is_short and is_smooth(n)


def cosine_in_tiles(
    x: View, axis: int, back: bool, sine: bool, scale: float, first: float, spare: bool
) -> View:
    """The same along any axis, in a single pass. `spare` gives `x` up."""
    device, dtype = x.device, _dtypes.complex_dtype(x.dtype)
    (outer, n, inner), width = around(x.shape, axis), lanes(device, dtype)
    vectors, radix = cpu_vectors(device, dtype), 8
    options = vectors + _MOST_PARTS, radix, device.can_prefetch, device.slot_bytes
    kernel = device.kernel(pass_source(dtype, width, 1, *options, "cosine"))
    # Parts lie side by side in a row of the array, or else follow each other.
    across = divide_up(inner, width)
    count = outer * across if inner > 1 else divide_up(outer, width)
    # Longer runs from each row are worth a tile that outgrows the cache.
    room = max(vectors + _MOST_PARTS, device.slot_bytes // (width * dtype.itemsize))
    parts = max(1, min(_MOST_PARTS, room // (n // 2 + 1), count // (4 * device.compute_units)))
    with device.lock:
        lines = lines_of("dct", x, axis, n, x.dtype, spare)
        result = lines.block if lines.spare else device.pool.allocate(x.nbytes)
        roots = *_roots(device, dtype, n), *tables.turns(device, dtype, max(n, 4))
        sizes = outer, n, inner, count, parts, int(back), int(sine), scale, first
        stages = tables.stages(device, dtype, radices(n // 2, radix))
        arguments = *lines.place, result, *sizes, *stages, *roots, *device.workspace
        launch(kernel, divide_up(count, parts), arguments, 2 * x.nbytes, 1)
    return over_block(device, result, x.dtype, x.shape)


def _as_reals(pairs: Lines, n: int) -> Lines:
    count = pairs.outer * pairs.length * pairs.inner * 2 // n
    return pairs._replace(dtype=_dtypes.real_part(pairs.dtype)).reshaped(count, n, 1)


def _order(rows: Lines, result: Lines, height: int, back: bool, alternate: bool) -> None:
    sign = -1.0 if alternate else 1.0
    arguments = *rows.place, result.block, height, int(back), sign, sign
    launch_rows("cosine_order", result, arguments, result.outer, result.length)


def _terms(terms: Lines, pairs: Lines, height: int, back: bool, factors: tuple[float, ...]) -> None:
    device, dtype, n = pairs.device, pairs.dtype, terms.length
    roots = *_roots(device, dtype, n), *_roots(device, dtype, height)
    turns = tables.turns(device, dtype, max(n, 4))
    arguments = *terms.place, pairs.block, *roots, *turns, height, n // 2, *factors
    rows = terms.outer // height * (height // 2 + 1)
    launch_rows("cosine_terms", pairs, arguments, rows, max(1, n // 4), back=int(back))


@tables.kept
def _roots(device: Device, dtype: DType, n: int) -> tables.Table:
    return (upload(device, tables.roots(np.arange(n // 2 + 1), 4 * n, dtype).astype(dtype)),)
