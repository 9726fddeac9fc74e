"""Stable sorts along any axis, and searches in sorted arrays."""

import numpy as np

from .. import _dtypes
from .._dtypes import INT64, DType
from .._engine.execute.compute import block_of
from .._engine.execute.launch import launch, launch_items
from .._engine.nodes import View, allocate
from .._engine.record import dense
from .._kernels.source import fixed
from .._layout import divide_up
from .._runtime.arithmetic import flushes_subnormals
from . import radix
from .elementwise import apply, cast
from .reinterpret import part_view, reinterpret
from .shape import move_axes

_RUN = 8
# Elements that one work-item merges. Each item starts with a bisection.
_CPU_CHUNK = 2048
_GPU_CHUNK = 8
# Searches that a CPU takes in step, so that they wait for memory together.
_CPU_SEARCHES = 64


def _by_bits(x: View) -> bool:
    """Whether comparing values would lose the order of subnormals, which a radix sort keeps."""
    return x.dtype.kind in "fc" and flushes_subnormals(x.device)


def distinct(a: View, b: View) -> View:
    """`a != b`, except that it tells subnormals apart on every device, as the sorts do."""
    result = apply("not_equal", a, b)
    if not (_by_bits(a) and a.dtype is b.dtype):
        return result
    for which in ("real", "imag") if a.dtype.kind == "c" else ("real",):
        unsigned = np.dtype(f"u{_dtypes.real_part(a.dtype).itemsize}")
        x, y = (reinterpret("sort", part_view(which, view), unsigned) for view in (a, b))
        # Only the two zeros are equal with different bits, and the shift drops their signs.
        nonzero = apply("bitwise_left_shift", apply("bitwise_or", x, y), 1)
        differ = apply("logical_and", apply("not_equal", x, y), apply("not_equal", nonzero, 0))
        result = apply("logical_or", result, differ)
    return result


def sort(x: View, axis: int, descending: bool = False, with_places: bool = False) -> list[View]:
    """The sorted values and, `with_places`, the index along the axis that each came from."""
    last = x.ndim - 1
    result = sort_rows(move_axes(x, [axis], [last]), descending, INT64 if with_places else None)
    if with_places:
        block_of(result[1], "").reach = x.shape[axis] - 1
    return [move_axes(view, [last], [axis]) for view in result]


def sort_rows(
    rows: View, descending: bool, places: DType | None, bits: int | None = None
) -> list[View]:
    """The sorted rows and, given a dtype of 32 or 64 bits for them, their places.

    `bits` promises that the elements are integers from 0 to below 2**bits.
    """
    dtypes = [rows.dtype] if places is None else [rows.dtype, places]
    if not rows.size:
        return [allocate(rows.device, dtype, rows.shape) for dtype in dtypes]
    with rows.device.lock:
        if radix.can_sort(rows, places):
            bits = 8 * rows.dtype.itemsize if bits is None else bits
            return radix.sort_rows(rows, descending, places, bits)
        result = _merge_sort(cast(rows, _dtypes.working(rows.dtype)), descending, len(dtypes) > 1)
    return [cast(view, dtype) for view, dtype in zip(result, dtypes)]


def _merge_sort(rows: View, descending: bool, with_places: bool) -> list[View]:
    device, length = rows.device, rows.shape[-1]
    dtypes = [rows.dtype, INT64] if with_places else [rows.dtype]
    result = [allocate(device, dtype, rows.shape) for dtype in dtypes]
    count, nbytes = rows.size // length, 2 * sum(view.nbytes for view in result)
    options = {"descending": descending, "with_places": with_places, "by_bits": _by_bits(rows)}

    runs = divide_up(length, _RUN)
    kernel = device.kernel(fixed("sort_runs", rows.dtype, run=_RUN, **options))
    launch_items(
        kernel, count * runs, (*dense(rows, "it was sorted"), *result, length, runs), nbytes
    )

    spare = [allocate(device, view.dtype, view.shape) for view in result if runs > 1]
    run = _RUN
    while run < length:
        chunk = min(2 * run, _GPU_CHUNK if device.gpu_kernels else _CPU_CHUNK)
        chunks = divide_up(length, chunk)
        blocks = [view for pair in zip(result, spare) for view in pair]
        kernel = device.kernel(fixed("sort_merge", rows.dtype, **options))
        launch_items(kernel, count * chunks, (*blocks, length, run, chunk, chunks), nbytes)
        result, spare, run = spare, result, 2 * run
    return result


def search(ordered: View, queries: View, right: bool = False) -> View:
    """Where each query would go in a sorted vector of the same dtype."""
    device, dtype = ordered.device, _dtypes.working(ordered.dtype)
    ordered, queries = cast(ordered, dtype), cast(queries, dtype)
    places = allocate(device, INT64, queries.shape)
    batch = 1 if device.gpu_kernels else _CPU_SEARCHES
    options = {"batch": batch, "right": right, "long_places": ordered.size >= 2**31}
    options["by_bits"] = _by_bits(ordered)
    with device.lock:
        haystack, needles = dense(ordered, "it was searched"), dense(queries, "it was searched for")
        arguments = (*haystack, ordered.size, *needles, places, queries.size)
        kernel = device.kernel(fixed("searchsorted", dtype, descending=False, **options))
        if queries.size:
            groups = divide_up(queries.size, batch * kernel.group_size)
            launch(kernel, groups, arguments, queries.nbytes + places.nbytes)
    return places
