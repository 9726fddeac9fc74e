"""A stable radix sort of rows of real numbers, a byte at a time from the lowest."""

from typing import Any

import numpy as np

from .._dtypes import INT64, UINT32, DType
from .._engine.execute.launch import launch
from .._engine.nodes import View, allocate
from .._engine.record import copy, dense
from .._kernels.source import fixed
from .._layout import divide_up
from .._runtime.device import Device
from .._runtime.memory import Block
from .._runtime.program import Kernel
from .host import constant, item
from .scan import scan
from .shape import pick
from .vendor import on_nvidia

_REASON = "it was sorted"
_DIGITS = 256
# A GPU's tile takes 16 KB of local memory.
_GPU_TILE_BYTES = 1 << 14
# A CPU sorts rows up to this length inside its cache, and cuts longer ones into such tiles.
_CPU_TILE = 1 << 16
# Larger tiles write fewer parts of cache lines.
_CPU_TILES_JOINED = 16
_CPU_GROUPS_PER_UNIT = 4
_CPU_LEAST_WORK = 1 << 12
# Keeps the scratch of two cores out of one cache line, and lets a vector run past a row's end.
_CPU_PADDING = 48
# A GPU does better to count ranks in rows as short as this.
_GPU_SHORT_ROW = 8
# Smaller sorts aren't worth the builds that test for NVIDIA's ways.
_VENDOR_SIZE = 1 << 16
# A sweep's notes have 30 bits for a place, which may be a tile past the end.
_SWEPT = 2**30 - 2**14
# Long rows take larger tiles, so that fewer look back: rounds, by the bytes of a key.
_LONG_SWEEP = 1 << 19
_LONG_ROUNDS = {4: 24, 8: 20}
# The work-groups for each compute unit that count the totals.
_SHARES = 8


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


@on_nvidia
def _has_ballots(device: Device) -> bool:
    """Whether votes among the lanes of a warp give the right answer."""
    lanes = allocate(device, UINT32, ())
    launch(device.kernel(fixed("radix/ballot_probe", UINT32)), 1, [lanes], 4, 64)
    return bool(item(lanes) == 0xF0F0F0F0)


@on_nvidia
def _looks_back(device: Device) -> bool:
    """Whether work-groups may wait for earlier ones. NVIDIA never holds back one that has begun."""
    if not _has_ballots(device):
        return False
    tiles = 16 * device.compute_units
    ledger = constant("sort", device, 0, UINT32, (1 + _DIGITS * tiles,))
    launch(device.kernel(fixed("radix/look_back_probe", UINT32)), tiles, [ledger], 0)
    return bool(item(pick(ledger, 0, ledger.size - 1)) % 2**30 == tiles)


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
        # Rows up to `tile` take one launch. Longer ones are cut into `tiles` of `span` elements.
        self.sweeps = False
        if device.gpu_kernels:
            self.tile = self.span = _GPU_TILE_BYTES // max(4, size)
            is_large = rows.size > _VENDOR_SIZE
            ballots = is_large and _has_ballots(device)
            self.family, self.options = "gpu", {"rounds": self.tile // _DIGITS, "ballots": ballots}
            self.sweeps = is_large and self.tile < self.length <= _SWEPT and _looks_back(device)
            if self.sweeps and self.length >= _LONG_SWEEP:
                self.span = _DIGITS * _LONG_ROUNDS[max(4, size)]
        else:
            self.tile, self.family = _CPU_TILE, "cpu"
            self.options = {"prefetch": device.can_prefetch}
            share = rows.size // (_CPU_GROUPS_PER_UNIT * device.compute_units)
            most = min(max(share, self.tile), _CPU_TILES_JOINED * self.tile)
            self.span = divide_up(self.length, divide_up(self.length, most))
        self.tiles = divide_up(self.length, self.span)

    def _outputs(self, places: DType | None) -> list[View]:
        dtypes = [self.rows.dtype] if places is None else [self.rows.dtype, places]
        return [allocate(self.device, dtype, self.rows.shape) for dtype in dtypes]

    def rows_kernel(self) -> Kernel:
        return self.device.kernel(fixed(f"radix/rows_{self.family}", self.dtype, **self.options))

    def tile_kernels(self) -> list[Kernel]:
        """The kernels that count and that move."""
        dtype, with_places, options = self.dtype, self.places is not None, self.options
        if self.sweeps:
            count = fixed("radix/totals", dtype)
            options = options | {"rounds": self.span // _DIGITS}
        else:
            count = fixed("radix/count", dtype, gpu=self.device.gpu_kernels, **options)
        options = options | {"with_places": with_places, "sweeps": self.sweeps}
        move = fixed(f"radix/move_{self.family}", dtype, **options)
        return [self.device.kernel(count), self.device.kernel(move)]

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

    def _ledger(self, count: Kernel, source: tuple[Block, int]) -> tuple[Block, int, int]:
        """What the sweeps share: counts of the tiles dealt, the rows' totals, the tiles' notes."""
        device, notes_at = self.device, _DIGITS * (1 + self.count * self.passes)
        size = notes_at + _DIGITS * self.count * self.tiles
        ledger, _ = dense(constant("sort", device, 0, UINT32, (size,)), _REASON)
        share = self.tile * divide_up(self.rows.size, self.tile * _SHARES * device.compute_units)
        shares = divide_up(self.length, share)
        arguments = (*source, ledger, self.passes, self.length, shares, share, self.flip)
        launch(count, self.count * shares, arguments, self.rows.nbytes)
        return ledger, self.passes, notes_at

    def _ends(self, count: Kernel, source: tuple[Any, int], digit: tuple[int, ...]) -> tuple[Block]:
        """For each digit and tile, where its elements end."""
        counts = allocate(self.device, UINT32, (self.count, _DIGITS * self.tiles))
        launch(count, self.count * self.tiles, (*source, counts, *digit), self.rows.nbytes)
        return dense(scan("sum", counts, UINT32, 1), _REASON)[:1]

    def in_tiles(self, carried: Block | None = None) -> list[View]:
        """For each digit: find where each tile's elements go, and move them.

        The 32-bit elements of `carried` move along instead of the places.
        """
        with_places, (count, move) = self.places is not None, self.tile_kernels()
        source: tuple[Any, int] = dense(self.rows, _REASON)
        source_places = carried or source[0]
        ledger = self._ledger(count, source) if self.sweeps else None
        for number in range(self.passes):
            digit = (self.length, self.tiles, self.span, self.flip, 8 * number)
            guide = ledger or self._ends(count, source, digit)
            between = with_places and number < self.passes - 1
            result = self._outputs(UINT32 if between else self.places)
            arguments = [*source, result[0]]
            if with_places:
                wide = result[1].dtype is INT64
                arguments += [source_places, result[1], int(not number and not carried), int(wide)]
            nbytes = 2 * sum(view.nbytes for view in result)
            launch(move, self.count * self.tiles, (*arguments, *guide, *digit), nbytes)
            source, source_places = (result[0], 0), result[-1]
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
