"""Work on the indices of compressed rows. The caller vouches for the offsets and the rows.

Indices are int32 or int64, as the offsets are.
"""

from .._dtypes import DType
from .._engine.execute.launch import launch_items
from .._engine.nodes import View, allocate
from .._engine.record import dense
from .._kernels.source import fixed
from .._layout import divide_up
from . import sort
from .elementwise import cast
from .gather import gather

_REASON = "it held the indices of a sparse array"
_CPU_CHUNK = 1024
# Up to this length, counting ranks within a row is quicker than sorting all the entries twice.
_MOST_RANKED = 128


def rows_of(offsets: View, count: int) -> View:
    """The row of each of `count` entries."""
    device, found = offsets.device, allocate(offsets.device, offsets.dtype, (count,))
    if count:
        chunk = 1 if device.gpu_kernels else _CPU_CHUNK
        kernel = device.kernel(fixed("segments/owners", offsets.dtype, chunk=chunk))
        with device.lock:
            arguments = *dense(offsets, _REASON), offsets.size - 1, found, count
            launch_items(kernel, divide_up(count, chunk), arguments, found.nbytes)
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
