"""A stable merge sort along any axis, and searches in sorted arrays."""

from .._dtypes import INT64
from .._kernels.source import fixed
from .._lazy.graph import View, allocate
from .._lazy.record import dense
from .._lazy.tiling import divide_up
from .shape import move_axes

_RUN = 8
# Elements that one work-item merges. Each item starts with a bisection.
_CPU_CHUNK = 2048
_GPU_CHUNK = 8


def sort(x: View, axis: int, descending: bool = False, with_places: bool = False) -> list[View]:
    """The sorted values and, `with_places`, the index along the axis that each came from."""
    device, last = x.device, x.ndim - 1
    rows = move_axes(x, [axis], [last])
    dtypes = [x.dtype, INT64] if with_places else [x.dtype]
    result = [allocate(device, dtype, rows.shape) for dtype in dtypes]
    if x.size:
        with device.lock:
            result = _sort_rows(rows, result, descending)
    return [move_axes(view, [last], [axis]) for view in result]


def _sort_rows(rows: View, result: list[View], descending: bool) -> list[View]:
    device, length = rows.device, rows.shape[-1]
    count, nbytes = rows.size // length, 2 * sum(view.nbytes for view in result)
    options = {"descending": descending, "with_places": len(result) > 1}

    runs, outputs = divide_up(length, _RUN), [view.storage.node.block for view in result]
    kernel = device.kernel(fixed("sort_runs", rows.dtype, run=_RUN, **options))
    kernel.launch_items(
        count * runs, (*dense(rows, "it was sorted"), *outputs, length, runs), nbytes
    )

    spare = [allocate(device, view.dtype, view.shape) for view in result if runs > 1]
    run = _RUN
    while run < length:
        chunk = min(2 * run, _GPU_CHUNK if device.gpu_kernels else _CPU_CHUNK)
        chunks = divide_up(length, chunk)
        blocks = [view.storage.node.block for pair in zip(result, spare) for view in pair]
        kernel = device.kernel(fixed("sort_merge", rows.dtype, **options))
        kernel.launch_items(count * chunks, (*blocks, length, run, chunk, chunks), nbytes)
        result, spare, run = spare, result, 2 * run
    return result


def search(ordered: View, queries: View, right: bool = False) -> View:
    """Where each query would go in a sorted vector of the same dtype."""
    device = ordered.device
    places = allocate(device, INT64, queries.shape)
    with device.lock:
        haystack, needles = dense(ordered, "it was searched"), dense(queries, "it was searched for")
        arguments = (*haystack, ordered.size, *needles, places.storage.node.block, int(right))
        kernel = device.kernel(fixed("searchsorted", ordered.dtype, descending=False))
        kernel.launch_items(queries.size, arguments, queries.nbytes + places.nbytes)
    return places
