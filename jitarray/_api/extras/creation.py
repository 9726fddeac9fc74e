"""NumPy's creation functions that SciPy calls on any namespace."""

from numpy.typing import DTypeLike

from ..._array import Array
from ..._routines.host import view_of
from ..._runtime.device import Device
from ..creation import linspace, zeros
from ..data_types import astype
from ..linalg.basic import diagonal_view


def diag(v: Array, k: int = 0) -> Array:
    """A matrix with a vector on diagonal `k`, or a read-only view of that diagonal of a matrix."""
    view = view_of("diag", v)
    if view.ndim == 2:
        line = diagonal_view("diag", Array(view), k)
        return Array(line.restride(line.shape, line.strides, writable=False))
    if view.ndim != 1:
        raise ValueError(f"diag: needs a vector or a matrix, got shape {view.shape}")
    result = zeros((view.size + abs(k),) * 2, dtype=view.dtype, device=view.device)
    Array(diagonal_view("diag", result, k))[...] = Array(view)
    return result


def logspace(
    start: complex,
    stop: complex,
    num: int = 50,
    endpoint: bool = True,
    base: float = 10.0,
    dtype: DTypeLike | None = None,
    *,
    device: Device | None = None,
) -> Array:
    """`base` to the power of `num` evenly spaced values from `start` to `stop`."""
    powers = base ** linspace(start, stop, num, endpoint=endpoint, device=device)
    return powers if dtype is None else astype(powers, dtype)
