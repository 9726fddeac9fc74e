"""Reads and writes at computed addresses, and selection by a mask."""

import numpy as np

from .. import _layout
from .._dtypes import BOOL, INT32, INT64, DType
from .._engine.execute.compute import block_of
from .._engine.execute.launch import launch, launch_items
from .._engine.nodes import View, allocate
from .._engine.record import copy, dense, node_of, record, table_of
from .._engine.write import scatter
from .._kernels.source import fixed
from .._layout import divide_up
from . import reduce, sort
from .elementwise import apply, cast
from .host import constant, item
from .ranges import iota
from .scan import scan
from .shape import broadcast, flatten, narrow, reshape

_SELECTED = "it took part in a selection by a mask"
_CPU_TILE = 1 << 16
# A mask of up to this size is counted on the tape, which saves a launch.
_TAPED = 1 << 12
_IN_TURN = 1 << 16
# A table that is mostly unused may take the largest buffer's size divided by this.
_TABLE_SHARE = 8


def gather(x: View, addresses: View) -> View:
    """The elements at valid addresses, which count from the first element of `x`. It fuses."""
    device = x.device
    with device.lock:
        inputs = table_of(x, addresses.shape), node_of(addresses)
        return View(device, record(device, "gather", x.dtype, addresses.shape, inputs))


def addresses_along(x: View, indices: View, axis: int) -> View:
    """The addresses that `take_along` reads."""
    others = _layout.with_item(x.shape, axis, 1)
    _layout.broadcast_shapes("take_along_axis", others, indices.shape)
    along = apply("multiply", indices, x.strides[axis])
    return apply("add", along, iota(x.device, others, x.strides))


def take_along(x: View, indices: View, axis: int) -> View:
    """The elements at valid, non-negative indices along an axis. The other axes broadcast."""
    return gather(x, addresses_along(x, indices, axis))


class Selection:
    """The places where a mask holds. Making one reads back their count."""

    def __init__(self, mask: View) -> None:
        self.mask, self.count = mask, 0
        if not mask.size:
            return
        device = mask.device
        tile = 16 * device.group_size if device.gpu_kernels else _CPU_TILE
        self._options = {"tile": tile, "prefetch": device.can_prefetch}
        self._tiles = divide_up(mask.size, tile)
        with device.lock:
            # The kernels' wide loads need the alignment of a block of our own.
            own = not mask.offset and not block_of(mask, _SELECTED).shared
            self.mask = mask if own else copy(mask)
            self._bytes, _ = dense(self.mask, _SELECTED)
            self._ends, self.count = self._remembered() or self._counted()
            self._remember()

    def _counted(self) -> tuple[View, int]:
        """How many places hold up to the end of each tile, and in all."""
        device, size, tiles = self.mask.device, self.mask.size, self._tiles
        if tiles == 1 and size <= _TAPED and device.uses_general_kernel:
            ends = reduce.fold("sum", self.mask, INT64)
            return ends, item(ends)
        ends = allocate(device, INT64, (tiles,))
        # One group takes a few tiles in turn, which saves the launch of a scan.
        groups = 1 if size <= _IN_TURN else tiles
        kernel = device.fitted_kernel(lambda n: fixed("mask_count", BOOL, group=n, **self._options))
        launch(kernel, groups, (self._bytes, size, tiles // groups, ends), size)
        ends = scan("sum", ends, INT64) if groups > 1 else ends
        return ends, item(narrow(ends, 0, tiles - 1, tiles))

    def _remembered(self) -> tuple[View, int] | None:
        block = self._bytes
        return block.seen.get(self.mask.size) if block.seen and block.seen_as is Selection else None

    def _remember(self) -> None:
        """One mask often selects from several arrays. Any write to it makes its block forget."""
        self._bytes.seen = None
        self._bytes.seen_as = Selection
        self._bytes.seen = {self.mask.size: (self._ends, self.count)}

    @property
    def ranks(self) -> View:
        """At each true place, how many came before it."""
        counts = scan("sum", flatten(self.mask), INT32 if self.mask.size < 2**31 else INT64)
        return apply("subtract", cast(reshape(counts, self.mask.shape), INT64), 1)

    def of(self, values: View) -> View:
        """A vector of the selected values, in C order."""
        return self._select(values.dtype, broadcast("mask", values, self.mask.shape))

    def places(self) -> View:
        """The flat index of each selected place."""
        places = self._select(INT64, None)
        block_of(places, "").reach = self.mask.size - 1
        return places

    def _select(self, dtype: DType, values: View | None) -> View:
        device = self.mask.device
        result = allocate(device, dtype, (self.count,))
        if self.count:
            # The kernel knows an element only by its size.
            moved = dtype if dtype.itemsize > 8 else np.dtype(f"u{dtype.itemsize}")
            options = self._options | {"places": values is None}
            kernel = device.fitted_kernel(lambda n: fixed("compress", moved, group=n, **options))
            with device.lock:
                source = (self._ends, 0) if values is None else dense(values, _SELECTED)
                arguments = (self._bytes, self.mask.size, self._ends, *source, result)
                nbytes = self.mask.size + result.nbytes + (0 if values is None else values.nbytes)
                launch(kernel, self._tiles, arguments, nbytes)
        return result


def compress(values: View, mask: View) -> View:
    """A vector of the values where a mask of the same shape holds."""
    return Selection(mask).of(values)


def nonzero(x: View) -> list[View]:
    """For each axis, the indices of the elements that aren't zero."""
    places = Selection(cast(x, BOOL)).places()
    if x.ndim == 1:
        return [places]
    pairs = zip(x.shape, _layout.contiguous_strides(x.shape))
    return [apply("remainder", apply("floor_divide", places, step), size) for size, step in pairs]


def is_last_use(slots: View, count: int) -> View:
    """Whether no later element of `slots` names the same slot. There are `count` slots."""
    device, uses = slots.device, slots.size
    if uses >= 2**31:
        raise ValueError(f"assignment: {uses:,} indices exceed the limit of {2**31 - 1:,}")
    if count > max(uses, device.pool.largest // _TABLE_SHARE // INT32.itemsize):
        # Numbering the slots by their rank shrinks the table to one place for each use.
        (ordered,) = sort.sort(flatten(slots), 0)
        slots, count = sort.search(ordered, slots), uses
    winners = allocate(device, INT32, (count,))
    with device.lock:
        arguments = (*dense(slots, "it was used as an index"), winners)
        # Only the slots in use are cleared, so that a few indices into a large array stay cheap.
        scatter(winners, slots, constant("assignment", device, 0, INT32))
        launch_items(device.kernel(fixed("last_writer", INT32)), uses, arguments, slots.nbytes)
    return apply("equal", gather(winners, slots), iota(device, slots.shape))
