"""Bluestein's method: a transform of any length as a convolution of a smooth length.

With c[k] = exp(-i pi k^2 / n), output k is c[k] times the sum of x[j] c[j] conj(c[k - j]).
"""

import numpy as np

from ..._dtypes import DType
from ..._runtime.device import Device
from ..._runtime.memory import Block
from ..._runtime.transfer import upload
from . import tables
from .factors import smooth_length
from .lines import Lines, launch_rows, new_lines
from .passes import transform_smooth


def transform_by_chirp(x: Lines, sign: int, scale: float, count: int) -> Lines:
    """The first `count` outputs for any length. If that isn't all of them, the lines are real."""
    size = convolution_length(x.length, count)
    chirp, spectrum = chirp_tables(x.device, x.dtype, x.length, count)
    padded = new_lines(x.device, x.dtype, x.outer, size, x.inner)
    _modulate(x, chirp, padded, input_sign=sign)
    padded = transform_smooth(padded, 1, 1.0)
    _modulate(padded, spectrum, padded)
    padded = transform_smooth(padded, -1, 1.0, "turning back")
    result = new_lines(x.device, x.dtype, x.outer, count, x.inner)
    _modulate(padded, chirp, result, output_sign=sign, scale=scale, real_start=count < x.length)
    return result


def convolution_length(n: int, count: int) -> int:
    """Fewer outputs take a shorter convolution."""
    return smooth_length(n + count - 1)


@tables.kept
def chirp_tables(device: Device, dtype: DType, n: int, count: int) -> tables.Table:
    """The chirp, and the spectrum of what it is convolved with, divided by its length."""
    size = convolution_length(n, count)
    places = np.arange(n // 2 + 1, dtype=np.uint64)
    # The angles grow as k^2, so whole turns must come off before any rounding.
    powers = (places * places % np.uint64(2 * n)).astype(np.int64)
    front = tables.roots(powers, 2 * n, dtype).astype(dtype)
    # c[n - k] is c[k], with the other sign if n is odd.
    chirp = np.concatenate([front, front[(n - 1) // 2 : 0 : -1] * (-1 if n % 2 else 1)])
    response = np.zeros(size, dtype)
    response[:count] = chirp[:count].conj()
    response[size - n + 1 :] = chirp[:0:-1].conj()
    line = Lines(device, dtype, 1, size, 1, upload(device, response), 0, size, True)
    return upload(device, chirp), transform_smooth(line, 1, 1 / size).block


def _modulate(
    x: Lines,
    factors: Block,
    result: Lines,
    input_sign: int = 1,
    output_sign: int = 1,
    scale: float = 1.0,
    real_start: bool = False,
) -> None:
    """Multiply each line by `factors`, and cut it or pad it with zeros to fit `result`."""
    filled = min(x.length, result.length) * x.inner
    options = (input_sign, output_sign, scale, int(real_start))
    arguments = (*x.place, result.block, factors, filled, x.inner, *options)
    launch_rows("modulate", result, arguments, x.outer, result.length * x.inner)
