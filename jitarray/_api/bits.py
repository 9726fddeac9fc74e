"""Bits packed into bytes. Eight flags of a byte each make one uint64, so that work is a product."""

import operator
from typing import Literal

import numpy as np

from .. import _layout
from .._array import Array
from .._dtypes import UINT64
from .arguments import ArrayLike, array_of
from .creation import ascontiguousarray, empty
from .manipulation import moveaxis, ravel
from .registry import mirrors

__all__ = ["packbits", "unpackbits"]

BitOrder = Literal["big", "little"]

_ONES = 0x0101010101010101
# In each byte of a word, the bit that its flag stands for. A word's first byte is its lowest.
_BITS = {"big": 0x0102040810204080, "little": 0x8040201008040201}


def _rows(name: str, x: Array, axis: int | None, bitorder: str) -> tuple[Array, int]:
    """`x` with the axis of the work last, and the place that this axis has in the result."""
    if bitorder not in _BITS:
        error = ValueError if isinstance(bitorder, str) else TypeError
        raise error(f"{name}: bitorder must be 'big' or 'little', not {bitorder!r}")
    x = ravel(x) if axis is None or not x.ndim else x
    axis = _layout.checked_axis(name, axis or 0, x.ndim)
    return x if axis == x.ndim - 1 else moveaxis(x, axis, -1), axis


def _resized(rows: Array, length: int) -> Array:
    """The rows cut short, or with zeros at their ends."""
    size = rows.shape[-1]
    if length <= size:
        return rows[..., :length]
    result = empty((*rows.shape[:-1], length), rows.dtype, device=rows.device)
    result[..., :size], result[..., size:] = rows, 0
    return result


def _restored(rows: Array, axis: int, like: Array) -> Array:
    return moveaxis(rows, -1, axis).copy("F" if like.flags.fnc else "C")


@mirrors(np.packbits)
def packbits(a: ArrayLike, /, axis: int | None = None, bitorder: BitOrder = "big") -> Array:
    """A bit for each element along an axis, set unless that is zero, in an array of uint8."""
    x = array_of("packbits", a)
    if x.dtype.kind not in "biu":
        raise TypeError(f"packbits: needs integers or bools, not {x.dtype}")
    rows, axis = _rows("packbits", x, axis, bitorder)
    flags = ascontiguousarray(_resized(rows != 0, -(-rows.shape[-1] // 8) * 8))
    # The factor's bytes in reverse order move each flag to its bit of the highest byte.
    factor = _BITS["little" if bitorder == "big" else "big"]
    return _restored((flags.view(UINT64) * factor >> 56).astype(np.uint8), axis, x)


@mirrors(np.unpackbits)
def unpackbits(
    a: ArrayLike, /, axis: int | None = None, count: int | None = None, bitorder: BitOrder = "big"
) -> Array:
    """A 0 or a 1 for each bit of a uint8 array along an axis.

    `count` is the length of that axis in the result; if negative, how many bits to leave off.
    """
    x = array_of("unpackbits", a)
    if x.dtype != np.uint8:
        raise TypeError(f"unpackbits: needs uint8, not {x.dtype}")
    rows, axis = _rows("unpackbits", x, axis, bitorder)
    total = 8 * rows.shape[-1]
    length = total if count is None else operator.index(count)
    if length < -total:
        raise ValueError(f"unpackbits: can't leave off {-length} of {total} bits")
    kept = rows.astype(UINT64, "C") * _ONES & _BITS[bitorder]
    # Adding 127 carries any set bit of a byte to its top.
    flags = ((kept + 127 * _ONES) >> 7 & _ONES).view(np.uint8)
    return _restored(_resized(flags, length + total * (length < 0)), axis, x)
