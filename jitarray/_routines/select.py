"""The elements of given ranks in each row, and partitions around them, with no full sort.

Each round counts the keys of a range in buckets, and keeps the bucket with the rank. The rounds
that a dtype can need are all queued at once, so nothing is read back; a finished search skips them.
"""

import numpy as np

from .._dtypes import INT64, UINT32
from .._engine.execute.launch import launch
from .._engine.nodes import View, allocate
from .._engine.record import dense
from .._kernels.source import fixed
from .._layout import divide_up
from .._runtime.program import Kernel
from . import gather, sort
from .elementwise import apply, cast, where
from .host import constant
from .scan import scan
from .shape import laid_out, narrow

_REASON = "a rank was looked for in it"
# A round takes this many bits of the keys: fewer in short rows, whose tables must stay small.
_MOST_BITS, _LEAST_BITS = 11, 8
_SEARCH_BYTES, _ENDS_BYTES = 24, 16
# Shorter rows are sorted, in one launch.
_CPU_SHORTEST, _GPU_SHORTEST = 64, 4097
# Each distinct rank reads the row again, and each byte of the dtype costs a sort one pass.
_CPU_RANKS_PER_BYTE, _GPU_RANKS_PER_BYTE = 8, 4
_MOST_RANKS = 8 * _CPU_RANKS_PER_BYTE
_CPU_TILE = 1 << 16
_CPU_GROUPS_PER_UNIT = 4
# Elements for each item of a GPU's work-group.
_GPU_SHARE = 32


def is_quicker(x: View, length: int, count: int) -> bool:
    """Whether to find `count` ranks in each lane of this length by selection, and not by a sort."""
    gpu = x.device.gpu_kernels
    if x.dtype.kind == "c" or not x.size or length >= 2**31:
        return False
    most = x.dtype.itemsize * (_GPU_RANKS_PER_BYTE if gpu else _CPU_RANKS_PER_BYTE)
    return 0 < count <= most and length >= (_GPU_SHORTEST if gpu else _CPU_SHORTEST * count // 2)


def _tile(rows: View) -> int:
    return _GPU_SHARE * rows.device.group_size if rows.device.gpu_kernels else _CPU_TILE


def _fitted(name: str, rows: View, **options: int) -> Kernel:
    return rows.device.fitted_kernel(
        lambda group: fixed(f"select/{name}", rows.dtype, group=group, **options)
    )


def _select(rows: View, ranks: View, spoils: bool) -> View:
    device, (lanes, length), count = rows.device, rows.shape, ranks.shape[1]
    result = allocate(device, rows.dtype, (lanes, count))
    bits = min(_MOST_BITS, max(_LEAST_BITS, length.bit_length() - 5))
    options = {"buckets": 1 << _MOST_BITS, "prefetch": device.can_prefetch}
    source = dense(rows, _REASON)
    wanted = (*dense(ranks, _REASON), count * (ranks.shape[0] > 1))
    if not device.gpu_kernels and length <= _CPU_TILE:
        per_item = divide_up(lanes, _CPU_GROUPS_PER_UNIT * device.compute_units)
        whole = fixed("select/rows_cpu", rows.dtype, most_ranks=_MOST_RANKS, group=1, **options)
        arguments = (*source, *wanted, result, count, length, bits, int(spoils), lanes, per_item)
        launch(device.kernel(whole), divide_up(lanes, per_item), arguments, rows.nbytes, 1)
        return result

    tile, searches = _tile(rows), lanes * count
    tiles = divide_up(length, tile)
    tables = constant("select", device, 0, UINT32, (searches << bits,))
    ends = device.pool.allocate(searches * tiles * _ENDS_BYTES)
    old, new = (device.pool.allocate(searches * _SEARCH_BYTES) for _ in range(2))
    tally = _fitted("count", rows, **options)
    choose = _fitted("choose", rows, **options)
    for number in range(divide_up(8 * rows.dtype.itemsize, bits)):
        common = (tiles, count, bits, number)
        counted = (*source, old, tables, ends, length, tile, *common)
        launch(tally, searches * tiles, counted, rows.nbytes)
        chosen = (*wanted, old, new, tables, ends, result, *common, int(spoils))
        launch(choose, searches, chosen, tables.nbytes)
        old, new = new, old
    return result


def at_ranks(rows: View, ranks: View, nan_spoils: bool = False) -> View:
    """What a sort would put at valid int64 `ranks`, a matrix with one row or a row for each row.

    NaN ranks last. With `nan_spoils`, it is the answer for every rank of a row that has one.
    """
    spoils = nan_spoils and rows.dtype.kind in "fc"
    if is_quicker(rows, rows.shape[1], ranks.shape[1]):
        with rows.device.lock:
            return _select(rows, ranks, spoils)
    (ordered,) = sort.sort(rows, 1)
    found = gather.take_along(ordered, ranks, 1)
    last = narrow(ordered, 1, rows.shape[1] - 1, rows.shape[1])
    return where(apply("isnan", last), last, found) if spoils else found


def _split_on_cpu(rows: View, pivots: View, with_places: bool) -> View:
    device, (lanes, length), count = rows.device, rows.shape, pivots.shape[1]
    tiles = divide_up(length, _CPU_TILE)
    result = allocate(device, INT64 if with_places else rows.dtype, rows.shape)
    counts = allocate(device, UINT32, (lanes, (2 * count + 1) * tiles))
    options = {"most_ranks": _MOST_RANKS, "prefetch": device.can_prefetch}
    kernel = device.kernel(
        fixed("select/split_cpu", rows.dtype, with_places=with_places, **options)
    )
    inputs = (*dense(rows, _REASON), pivots)
    rest = (result, length, _CPU_TILE, tiles, count)
    launch(kernel, lanes * tiles, (*inputs, counts, *rest, 0), rows.nbytes, 1)
    ends, _ = dense(scan("sum", counts, UINT32, 1), _REASON)
    launch(kernel, lanes * tiles, (*inputs, ends, *rest, 1), rows.nbytes + result.nbytes, 1)
    return result


def _split_on_gpu(rows: View, pivots: View, with_places: bool) -> View:
    """Sorting by the side of the pivots takes one pass of a radix sort."""
    device, (lanes, length), tile = rows.device, rows.shape, _tile(rows)
    sides, tiles = allocate(device, np.dtype("uint8"), rows.shape), divide_up(length, tile)
    kernel = _fitted("sides_gpu", rows)
    blocks = (*dense(rows, _REASON), pivots, sides)
    arguments = (*blocks, length, tile, tiles, pivots.shape[1])
    launch(kernel, lanes * tiles, arguments, rows.nbytes + sides.nbytes)
    _, places = sort.sort_rows(sides, False, INT64 if with_places else UINT32)
    return places if with_places else gather.take_along(rows, cast(places, INT64), 1)


def partition(rows: View, ranks: View, with_places: bool) -> View:
    """The rows partitioned at a row of ascending ranks that `is_quicker` takes, or their places."""
    split = _split_on_gpu if rows.device.gpu_kernels else _split_on_cpu
    rows = laid_out(rows, None)
    with rows.device.lock:
        return split(rows, _select(rows, ranks, False), with_places)
