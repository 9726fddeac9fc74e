"""Work on compressed rows. The caller vouches for the offsets and the rows.

Indices are int32 or int64, as the offsets are.
"""

from collections.abc import Sequence
from functools import cache
from typing import Any

from .._dtypes import INT32, INT64, DType
from .._engine.execute.launch import launch, launch_items
from .._engine.nodes import View, allocate
from .._engine.record import copy, dense
from .._kernels.source import fixed, render
from .._kernels.syntax import scalar_type
from .._layout import divide_up
from .._runtime.program import Kernel
from . import sort
from .elementwise import cast
from .gather import gather
from .segments import wrapping

_REASON = "it held the indices of a sparse array"
_CPU_CHUNK = 8192
# Up to this length, counting ranks within a row is quicker than sorting all the entries twice.
_MOST_RANKED = 128


def _launch_chunks(kernel: Kernel, count: int, arguments: Sequence[Any], nbytes: int) -> None:
    """Queue a work-item for each of `count` results, or on a CPU for each chunk of them."""
    items = count if kernel.device.gpu_kernels else divide_up(count, _CPU_CHUNK)
    launch(kernel, divide_up(items, kernel.group_size), arguments, nbytes)


def rows_of(offsets: View, count: int) -> View:
    """The row of each of `count` entries."""
    device, found = offsets.device, allocate(offsets.device, offsets.dtype, (count,))
    if count:
        chunk = 1 if device.gpu_kernels else _CPU_CHUNK
        kernel = device.kernel(fixed("segments/owners", offsets.dtype, chunk=chunk))
        with device.lock:
            arguments = *dense(offsets, _REASON), offsets.size - 1, found, count
            _launch_chunks(kernel, count, arguments, found.nbytes)
    return found


def _for_each(template: str, offsets: View, *vectors: View) -> View:
    """An index for each element of the last vector."""
    device, dtype = offsets.device, offsets.dtype
    result = allocate(device, dtype, vectors[-1].shape)
    if result.size:
        with device.lock:
            inputs = [each for x in (offsets, *vectors) for each in dense(cast(x, dtype), _REASON)]
            kernel = device.kernel(fixed(template, dtype))
            launch_items(kernel, result.size, (*inputs, result), 4 * result.nbytes)
    return result


def locate(offsets: View, columns: View, rows: View, wanted: View) -> View:
    """The place of each entry in sorted rows; if it is missing, ~p where p would be."""
    return _for_each("segments/locate", offsets, columns, rows, wanted)


def stable_order(keys: View, bound: int, dtype: DType) -> list[View]:
    """Sorted keys from 0 to below `bound`, and the places that they came from, in `dtype`."""
    return sort.sort_rows(keys, False, dtype, max(1, (bound - 1).bit_length()))


def order_in_rows(offsets: View, columns: View, longest: int, width: int) -> View:
    """The places that sort the columns within each row, stably."""
    rows, dtype = rows_of(offsets, columns.size), offsets.dtype
    if longest <= _MOST_RANKED:
        return _for_each("segments/rank", offsets, columns, rows)
    by_column = stable_order(columns, width, dtype)[1]
    return gather(by_column, stable_order(gather(rows, by_column), offsets.size - 1, dtype)[1])


class RowProduct:
    """The product of two CSR matrices on a CPU, each given as offsets and columns.

    A work-item takes the rows between two `cuts`, and needs a mark for each of `width` columns.
    """

    def __init__(self, indices: Sequence[View], cuts: View, width: int) -> None:
        is_narrow = all(each.dtype is INT32 for each in indices)
        self._index = INT32 if is_narrow else INT64
        self._indices, self._cuts = [cast(each, self._index) for each in indices], copy(cuts, INT64)
        self._marks = allocate(cuts.device, INT64, (cuts.size - 1, width))

    def _launch(self, dtype: DType, values: Sequence[View], others: Sequence[View]) -> None:
        device, (items, width) = self._marks.device, self._marks.shape
        options = {"fills": bool(values), "long_indices": self._index is INT64}
        kernel = device.kernel(fixed("segments/multiply_rows", wrapping(dtype), **options))
        with device.lock:
            indices, factors = (
                [each for x in views for each in dense(x, _REASON)]
                for views in (self._indices, values)
            )
            arguments = *indices, self._cuts, self._marks, width, *factors, *others
            launch(kernel, items, arguments, sum(x.nbytes for x in (*self._indices, *others)), 1)

    def counts(self) -> View:
        """The entries in each row."""
        counts = allocate(self._marks.device, INT64, (self._indices[0].size - 1,))
        self._launch(INT64, [], [counts])
        return counts

    def entries(self, a: View, b: View, offsets: View, count: int) -> list[View]:
        """The columns, unsorted, and the values, from the two matrices' values of one dtype."""
        results = [allocate(a.device, dtype, (count,)) for dtype in (self._index, a.dtype)]
        self._launch(a.dtype, [a, b], [copy(offsets, INT64), *results])
        return results


@cache
def _diagonals_source(dtype: DType, weight: DType, count: int, width: int) -> str:
    options = {
        "weight": scalar_type(weight),
        "count": count,
        "chunk": _CPU_CHUNK if width > 1 else 1,
    }
    return render("segments/diagonals.cl", f"diagonals {dtype}", width, dtype=dtype, **options)


def times_diagonals(table: View, shifts: View, x: View) -> View:
    """A matrix times a real vector. Element (i, i + shifts[d]) is in row d of a flat table, at i.

    The shifts are int64, and rise. They and the table are whole arrays.
    """
    device, height = x.device, table.size // shifts.size
    width = 1 if device.gpu_kernels else max(2, min(16, device.vector_bytes // x.dtype.itemsize))
    kernel = device.kernel(_diagonals_source(x.dtype, table.dtype, shifts.size, width))
    result = allocate(device, x.dtype, (height,))
    with device.lock:
        arguments = result, table, shifts, *dense(x, "a sparse array multiplied it"), x.size, height
        _launch_chunks(kernel, height, arguments, table.nbytes + x.nbytes + result.nbytes)
    return result
