"""Small tools for the vectors of a sparse array. None checks its indices."""

from typing import Any

from ...._array import Array
from ...._dtypes import INT32, INT64, DType
from ...._engine.execute.compute import block_of
from ...._engine.record import copy
from ...._engine.write import scatter
from ...._routines import gather, host, ranges, sort, sparse
from ...._routines.elementwise import apply, cast
from ...._routines.scan import scan
from ...._routines.shape import narrow
from ...._runtime.device import Device
from ...joining import concatenate


class Watch:
    """Tells whether some vectors are as they were when it was made.

    It holds a pending copy of an element of each, which the engine computes before any write.
    """

    def __init__(self, *vectors: Array) -> None:
        self._marks = []
        for vector in filter(len, vectors):
            view = vector._view
            block_of(view, "it belongs to a sparse array")
            witness = copy(narrow(view, 0, 0, 1)).storage
            self._marks.append((vector, view, view.storage.node, witness))

    def holds(self) -> bool:
        for vector, view, node, witness in self._marks:
            if vector._view is not view or view.storage.node is not node or not witness.node.inputs:
                return False
        return True


def index_dtype(*sizes: int) -> DType:
    """The narrowest dtype for indices that may reach these sizes."""
    return INT32 if max(sizes) < 2**31 else INT64


def typed(x: Array, dtype: DType) -> Array:
    """`x` itself if it has `dtype`, else a copy in it."""
    return x if x.dtype is dtype else Array(cast(x._view, dtype))


def filled(device: Device, value: Any, dtype: DType, *shape: int) -> Array:
    return Array(host.constant("sparse", device, value, dtype, shape))


def steps(device: Device, count: int) -> Array:
    """0, 1, 2 and so on, as int64."""
    return Array(ranges.iota(device, (count,)))


def at(x: Array, places: Array | None) -> Array:
    """The elements of a vector at some places, or with None, the vector itself."""
    if places is None:
        return x
    addresses, (stride,) = cast(places._view, INT64), x._view.strides
    return Array(
        gather.gather(x._view, addresses if stride == 1 else apply("multiply", addresses, stride))
    )


def spread(values: Array, places: Array, size: int) -> Array:
    """Zeros, but for `values` at some places. Equal places need equal values."""
    result = filled(values.device, 0, values.dtype, size)
    put(result, places, values)
    return result


def put(target: Array, places: Array, values: Array) -> None:
    """Write to distinct places of a new vector."""
    scatter(target._view, cast(places._view, INT64), values._view)


def offsets_of(lengths: Array) -> Array:
    """The sum of the lengths before each, and then of all."""
    ends = Array(scan("sum", lengths._view, INT64))
    return concatenate([filled(lengths.device, 0, INT64, 1), ends])


def rank_in(ordered: Array, keys: Array, right: bool = False) -> Array:
    """How many of a sorted vector's elements lie below each key; with `right`, not above it."""
    return Array(sort.search(ordered._view, cast(keys._view, ordered.dtype), right))


def rows_of(offsets: Array, count: int) -> Array:
    return Array(sparse.rows_of(offsets._view, count))


def sorted_with_order(keys: Array, bound: int) -> tuple[Array, Array]:
    ordered, order = sparse.stable_order(keys._view, bound, index_dtype(len(keys)))
    return Array(ordered), Array(order)


def runs(starts: Array, stops: Array) -> tuple[Array, Array, Array]:
    """Ranges laid end to end: their offsets, and for each element its range and its value."""
    offsets = offsets_of(stops - starts)
    total = int(offsets[-1])
    offsets = typed(offsets, index_dtype(total, len(offsets)))
    owners = rows_of(offsets, total)
    return offsets, owners, at(starts - offsets[:-1], owners) + steps(starts.device, total)
