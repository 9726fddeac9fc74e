"""Roots of unity, made on the host in higher precision and kept on the device."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ..._dtypes import COMPLEX64, DType
from ..._kernels.fft import RADIX_BITS, twiddle_bits
from ..._runtime.device import Device
from ..._runtime.memory import Block
from ..._runtime.transfer import upload
from ..host import HostArray

# The tables of one device take at most this many bytes, and this share of its memory.
_MAX_BYTES = 256 << 20
_MAX_SHARE = 1 / 16
# Counted for each entry, so that tiny ones can't pile up without bound.
_ENTRY_BYTES = 64 << 10

# Blocks, and numbers that go with them, in the order that a kernel takes them.
Table: TypeAlias = tuple[Any, ...]
_Maker = TypeVar("_Maker", bound=Callable[..., Table])


def _cost(table: Table) -> int:
    return _ENTRY_BYTES + sum(part.nbytes for part in table if type(part) is Block)


def kept(make: _Maker) -> _Maker:
    """Keep the latest used results of `make(device, ...)`. Callers hold the device's lock."""

    @wraps(make)
    def find(device: Device, *arguments: Any) -> Table:
        cache = device.pool.tables
        key = (make, *arguments)
        if table := cache.get(key):
            cache.move_to_end(key)
            return table
        table = make(device, *arguments)
        room = min(_MAX_BYTES, device.pool.capacity * _MAX_SHARE) - _cost(table)
        if room >= 0:
            held = sum(map(_cost, cache.values()))
            while held > room:
                held -= _cost(cache.popitem(last=False)[1])
            cache[key] = table
        return table

    return find  # type: ignore[return-value]


def roots(powers: HostArray, n: int, dtype: DType) -> HostArray:
    """exp(-2 pi i powers / n), in a higher precision than `dtype` where the host has one."""
    real: Any = np.float64 if dtype is COMPLEX64 else np.longdouble
    # Whole quarter turns come off in integers, which leaves an angle of at most an eighth.
    quarters = (8 * powers + n) // (2 * n)
    angles = (4 * powers - quarters * n).astype(real) * (2 * np.arctan(real(1)) / n)
    return (np.cos(angles) - 1j * np.sin(angles)) * np.array([1, -1j, -1, 1j])[quarters % 4]


@kept
def stages(device: Device, dtype: DType, radices: tuple[int, ...]) -> Table:
    """A pass's packed radices, each stage's roots, and where each output ends up in the tile."""
    length = math.prod(radices)
    packed, span = 0, length
    powers, places = [], np.zeros(1, np.int32)
    for stage, radix in enumerate(radices):
        packed |= radix << stage * RADIX_BITS
        blocks, span = length // span, span // radix
        powers.append(np.outer(np.arange(1, radix), np.arange(span) * blocks).ravel())
        places = np.add.outer(np.arange(radix, dtype=np.int32) * span, places).ravel()
    values = roots(np.concatenate([*powers, [0]]), length, dtype)
    return packed, upload(device, values.astype(dtype)), upload(device, places)


@kept
def twiddles(device: Device, dtype: DType, length: int, rest: int) -> Table:
    """The table that cl/fft/twiddle.cl describes, for p < rest, and its number of bits."""
    bits = twiddle_bits(rest)
    rows = np.concatenate([np.arange(1 << bits), np.arange(0, rest, 1 << bits)])
    values = roots(np.outer(rows, np.arange(length)), length * rest, dtype)
    values[: 1 << bits] -= 1
    return upload(device, values.astype(dtype)), bits


@kept
def turns(device: Device, dtype: DType, n: int) -> Table:
    """The factors that cl/fft/untangle.cl takes for n real numbers."""
    return (upload(device, (-1j * roots(np.arange(1, n // 4 + 1), n, dtype)).astype(dtype)),)
