"""Conversions to and from pyopencl's arrays, for users' own kernels."""

from typing import Any

from .._array import Array
from .._routines import sharing
from .._routines.host import view_of
from .._runtime.foreign import is_pyopencl_array

__all__ = ["from_pyopencl", "to_pyopencl"]


def to_pyopencl(x: Array, /) -> Any:
    """A `pyopencl.array.Array` over the memory of `x`. Launch kernels on its `queue`.

    Each side sees the other's writes in program order, so from now on work on `x` runs at once
    instead of staying pending.
    """
    return sharing.to_pyopencl("to_pyopencl", view_of("to_pyopencl", x))


def from_pyopencl(array: Any, /) -> Array:
    """An array over the memory of a `pyopencl.array.Array`, ordered with the work on its queue.

    An array in a context of your own arrives on a Device that stands for that context.
    """
    if not is_pyopencl_array(array):
        raise TypeError(f"from_pyopencl: expected a pyopencl array, got a {type(array).__name__}")
    return Array(sharing.from_pyopencl("from_pyopencl", array))
