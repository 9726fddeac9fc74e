"""Parts and layouts of stacks of matrices, which every factorisation uses."""

from typing import Any

from ..._dtypes import DType
from ..._engine.execute.compute import block_of
from ..._engine.nodes import View
from ..._engine.record import copy
from ..._layout import divide_up
from ..._runtime.device import Device
from ..elementwise import apply, where
from ..ranges import diagonal_numbers
from ..shape import broadcast, permute

REASON = "it was factorised"
_LINE_BYTES = 64


def read(view: View) -> list[Any]:
    """The block, offset and strides by which a kernel reads a view."""
    block = block_of(view, REASON)
    # Kernels load a complex number as one aligned vector, but NumPy aligns only its parts.
    if block.host is not None and block.host.ctypes.data % view.dtype.itemsize:
        return read(copy(view))
    return [block, view.offset, *view.strides]


def overwritten(view: View) -> list[Any]:
    """The arguments by which a kernel writes a view."""
    return [view, view.offset, *view.strides]


def transposed(a: View) -> View:
    """A view of each matrix's transpose."""
    return permute(a, (0, 2, 1))


def submatrices(a: View, top: int, bottom: int, left: int, right: int) -> View:
    """A view of the same rectangle of each matrix."""
    shift = top * a.strides[1] + left * a.strides[2]
    return a.restride((a.shape[0], bottom - top, right - left), a.strides, shift)


def corner(a: View, row: int, column: int) -> View:
    """A view of each matrix from this row and this column on."""
    return submatrices(a, row, a.shape[1], column, a.shape[2])


def padded_length(length: int, dtype: DType) -> int:
    """An odd number of cache lines, so that neighbouring rows or columns don't evict each other."""
    line = _LINE_BYTES // dtype.itemsize
    return (divide_up(length, line) | 1) * line


def column_distance(rows: int, dtype: DType) -> int:
    """How far apart to store columns. Short ones stay cached without padding."""
    return padded_length(rows, dtype) if rows * dtype.itemsize > 4 * _LINE_BYTES else rows


def by_columns(a: View) -> View:
    """A private copy with contiguous columns, on which reflectors work fastest."""
    return transposed(copy(transposed(a)))


def identity(device: Device, dtype: DType, rows: int, columns: int) -> View:
    """One matrix with ones on its diagonal."""
    return copy(apply("equal", diagonal_numbers(device, rows, columns), 0), dtype)


def identities(like: View, rows: int, columns: int) -> View:
    """A read-only stack of them, with the dtype and the count of `like`."""
    one = identity(like.device, like.dtype, rows, columns)
    return broadcast("identity", one, (like.shape[0], rows, columns))


def upper(a: View, diagonal: int = 0) -> View:
    """Each matrix with zeros below a diagonal."""
    return where(apply("less", diagonal_numbers(a.device, *a.shape[1:]), diagonal), 0, a)
