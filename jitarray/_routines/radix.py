"""A stable radix sort of rows of real numbers, a byte at a time from the lowest."""

from functools import cache

import numpy as np

from .._dtypes import INT64, UINT32, DType
from .._engine.execute.launch import launch
from .._engine.nodes import View, allocate, over_block
from .._engine.record import copy, dense
from .._kernels.source import fixed
from .._layout import divide_up
from .._runtime import counters
from .._runtime.builds import BuildError
from .._runtime.device import Device
from .._runtime.memory import Block
from .._runtime.program import Kernel
from .host import item
from .scan import scan

_REASON = "it was sorted"
_DIGITS = 256
# A GPU's tile takes 16 KB of local memory.
_GPU_TILE_BYTES = 1 << 14
# A CPU sorts rows up to this length inside its cache, and cuts longer ones into such tiles.
_CPU_TILE = 1 << 16
_CPU_GROUPS_PER_UNIT = 4
_CPU_LEAST_WORK = 1 << 12
# Keeps the scratch of two cores out of one cache line, and lets a vector run past a row's end.
_CPU_PADDING = 48
# A GPU does better to count ranks in rows as short as this.
_GPU_SHORT_ROW = 8
# Smaller sorts aren't worth the build that tests for ballots.
_BALLOT_SIZE = 1 << 16


def can_sort(rows: View, places: DType | None) -> bool:
    """Whether a radix sort suits these rows. A GPU's needs a work-item for each digit."""
    device, length = rows.device, rows.shape[-1]
    if rows.dtype.kind == "c" or length >= 2**31:
        return False
    if not device.gpu_kernels:
        return True
    if device.group_size != _DIGITS or length <= _GPU_SHORT_ROW:
        return False
    sort = _Sort(rows, False, places, 0)
    kernels = [sort.rows_kernel()] if length <= sort.tile else sort.tile_kernels()
    return all(kernel.group_size == _DIGITS for kernel in kernels)


@cache
def _has_ballots(device: Device) -> bool:
    """Whether NVIDIA's votes among the lanes of a warp build here, and give the right answer."""
    if "NVIDIA" not in device.platform:
        return False
    lanes = allocate(device, UINT32, ())
    with counters.paused():
        try:
            kernel = device.kernel(fixed("radix/ballot_probe", UINT32))
        except BuildError:
            return False
        launch(kernel, 1, [lanes], 4, 64)
        return bool(item(lanes) == 0xF0F0F0F0)


class _Sort:
    """What the launches of one sort share."""

    def __init__(self, rows: View, descending: bool, places: DType | None, bits: int) -> None:
        self.rows, self.places = rows, places
        self.device = device = rows.device
        self.length, size = rows.shape[-1], rows.dtype.itemsize
        self.count, self.passes = rows.size // self.length, max(1, divide_up(bits, 8))
        # The kernels know integers only by their size.
        self.dtype = rows.dtype if rows.dtype.kind == "f" else np.dtype(f"u{size}")
        sign = 1 << (8 * size - 1) if rows.dtype.kind == "i" else 0
        self.flip = sign ^ (256**size - 1 if descending else 0)
        if device.gpu_kernels:
            self.tile = _GPU_TILE_BYTES // max(4, size)
            ballots = rows.size > _BALLOT_SIZE and _has_ballots(device)
            self.family, self.options = "gpu", {"rounds": self.tile // _DIGITS, "ballots": ballots}
        else:
            self.tile = _CPU_TILE
            self.family, self.options = "cpu", {"prefetch": device.can_prefetch}

    def _outputs(self, places: DType | None) -> list[View]:
        dtypes = [self.rows.dtype] if places is None else [self.rows.dtype, places]
        return [allocate(self.device, dtype, self.rows.shape) for dtype in dtypes]

    def rows_kernel(self) -> Kernel:
        return self.device.kernel(fixed(f"radix/rows_{self.family}", self.dtype, **self.options))

    def tile_kernels(self) -> list[Kernel]:
        """The kernels that count and that move."""
        device, with_places = self.device, self.places is not None
        options = {"gpu": device.gpu_kernels, **self.options}
        move = fixed(
            f"radix/move_{self.family}", self.dtype, with_places=with_places, **self.options
        )
        return [device.kernel(fixed("radix/count", self.dtype, **options)), device.kernel(move)]

    def whole_rows(self) -> list[View]:
        """One launch, for rows that fit in a tile."""
        device, length, result = self.device, self.length, self._outputs(self.places)
        if device.gpu_kernels:
            per_group = min(_DIGITS, self.tile // length)
        else:
            share = divide_up(self.count, _CPU_GROUPS_PER_UNIT * device.compute_units)
            per_group = max(share, _CPU_LEAST_WORK // length)
        groups = divide_up(self.count, per_group)
        arguments = [
            *dense(self.rows, _REASON),
            *(result[0], result[-1]),
            *(int(self.places is not None), int(self.places is INT64)),
            *(self.count, length, per_group, self.flip, self.passes),
        ]
        if not device.gpu_kernels:
            room = length + _CPU_PADDING
            arguments += [*(device.pool.allocate(8 * room * groups) for _ in range(2)), room]
        nbytes = self.rows.nbytes + sum(view.nbytes for view in result)
        launch(self.rows_kernel(), groups, arguments, nbytes, device.group_size)
        return result

    def in_tiles(self, carried: Block | None = None) -> list[View]:
        """For each digit: count it in each tile, add up the counts, and move the elements.

        The 32-bit elements of `carried` move along instead of the places.
        """
        device, size, with_places = self.device, self.device.group_size, self.places is not None
        span = self.tile
        if not device.gpu_kernels:
            share = self.rows.size // (_CPU_GROUPS_PER_UNIT * device.compute_units)
            span = divide_up(self.length, divide_up(self.length, max(span, min(share, 16 * span))))
        tiles = divide_up(self.length, span)
        groups = self.count * tiles
        count, move = self.tile_kernels()
        source: Block | View
        source_places: Block | View
        source, offset = dense(self.rows, _REASON)
        source_places, counts = carried or source, device.pool.allocate(4 * _DIGITS * groups)
        table = over_block(device, counts, UINT32, (self.count, _DIGITS * tiles))
        for number in range(self.passes):
            digit = (self.length, tiles, span, self.flip, 8 * number)
            launch(count, groups, (source, offset, counts, *digit), self.rows.nbytes, size)
            ends, _ = dense(scan("sum", table, UINT32, 1), _REASON)
            between = with_places and number < self.passes - 1
            result = self._outputs(UINT32 if between else self.places)
            arguments = [source, offset, result[0]]
            if with_places:
                wide = result[1].dtype is INT64
                arguments += [source_places, result[1], int(not number and not carried), int(wide)]
            nbytes = 2 * sum(view.nbytes for view in result)
            launch(move, groups, (*arguments, ends, *digit), nbytes, size)
            source, offset, source_places = result[0], 0, result[-1]
            # Lets the next pass write to this one's input.
            del arguments
        return result


def sort_rows(rows: View, descending: bool, places: DType | None, bits: int) -> list[View]:
    """The rows sorted by their lowest `bits`, and their places if a dtype is given for those."""
    sort = _Sort(rows, descending, places, bits)
    return sort.whole_rows() if sort.length <= sort.tile else sort.in_tiles()


def sort_pairs(rows: View, values: View, bits: int) -> list[View]:
    """The rows sorted by their lowest `bits`, and 32-bit values of their shape in that order."""
    carried, _ = dense(copy(values) if values.offset else values, _REASON)
    return _Sort(rows, False, values.dtype, bits).in_tiles(carried)
