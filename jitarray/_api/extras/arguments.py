"""Arguments that NumPy's functions have in common."""

from typing import Any

import numpy as np

from ... import _layout
from ..._array import Array
from ..._routines.host import device_of, view_of
from ..._routines.indexing import check_writable
from ..creation import asarray


def arrays_of(name: str, *values: Any) -> list[Array]:
    """The values as arrays on one device. Ours are returned as they are."""
    device = device_of(name, values)

    def converted(value: Any) -> Array:
        if isinstance(value, list | tuple) and value and isinstance(value[0], Array):
            return asarray(value, device=device)
        return Array(view_of(name, value, device))

    return [value if isinstance(value, Array) else converted(value) for value in values]


def array_of(name: str, value: Any) -> Array:
    """`value` itself if it is one of our arrays, else a copy on the default device."""
    if isinstance(value, list | tuple) and value and isinstance(value[0], Array):
        return asarray(value)
    return value if isinstance(value, Array) else Array(view_of(name, value))


def reduced_axes(name: str, x: Array, axis: Any) -> tuple[int, ...]:
    """The axes that a reduction covers. NumPy lets a 0-d array have axis 0."""
    if not x.ndim and isinstance(axis, int) and axis in (0, -1):
        return ()
    return _layout.checked_axes(name, axis, x.ndim)


def stored(name: str, result: Array, out: Any) -> Array:
    """`result`; or `out`, if there is one, after writing `result` to it."""
    if out is None:
        return result
    if not isinstance(out, Array | np.ndarray):
        raise TypeError(f"{name}: out must be an array, not a {type(out).__name__}")
    if out.shape != result.shape:
        raise ValueError(f"{name}: a result of shape {result.shape} doesn't fit out {out.shape}")
    if isinstance(out, Array):
        check_writable(name, out._view)
    out[...] = result
    return out  # type: ignore[return-value]
