"""Reads and writes at computed addresses, and selection by a mask."""

from .. import _layout
from .._dtypes import BOOL, INT32, INT64
from .._kernels.source import fixed
from .._lazy.graph import View, allocate
from .._lazy.record import dense, node_of, record, table_of
from .._lazy.write import scatter
from . import reduce
from .elementwise import apply, cast, where
from .host import constant, item
from .ranges import iota
from .scan import scan
from .shape import flatten, narrow, reshape


def checked_indices(name: str, indices: View, size: int, axis: int) -> View:
    """Indices as int64, counted from the front. Reads back whether any is out of bounds."""
    if indices.dtype.kind not in "iu":
        raise IndexError(f"{name}: indices must be integers, not {indices.dtype}")
    outside = apply(
        "logical_or", apply("less", indices, -size), apply("greater_equal", indices, size)
    )
    if item(reduce.truth("any", outside)):
        raise out_of_bounds(name, item(narrow(compress(indices, outside), 0, 0, 1)), size, axis)
    indices = cast(indices, INT64)
    return where(apply("less", indices, 0), apply("add", indices, size), indices)


def out_of_bounds(name: str, index: int, size: int, axis: int) -> IndexError:
    """The error for an index outside an axis."""
    return IndexError(f"{name}: index {index} is out of bounds for axis {axis} with size {size}")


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
        self.mask = mask
        counts = scan("sum", flatten(mask), INT32 if mask.size < 2**31 else INT64)
        self.count = item(narrow(counts, 0, mask.size - 1, mask.size)) if mask.size else 0
        # At each true place, how many came before it.
        self.ranks = apply("subtract", cast(reshape(counts, mask.shape), INT64), 1)

    def of(self, values: View) -> View:
        """A vector of the selected values, in C order."""
        result = allocate(values.device, values.dtype, (self.count,))
        scatter(result, where(self.mask, self.ranks, -1), values)
        return result

    def places(self) -> View:
        """The flat index of each selected place."""
        return self.of(iota(self.mask.device, self.mask.shape))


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
    winners = allocate(device, INT32, (count,))
    with device.lock:
        arguments = (*dense(slots, "it was used as an index"), winners.storage.node.block)
        # Only the slots in use are cleared, so that a few indices into a large array stay cheap.
        scatter(winners, slots, constant("assignment", device, 0, INT32))
        device.kernel(fixed("last_writer", INT32)).launch_items(uses, arguments, slots.nbytes)
    return apply("equal", gather(winners, slots), iota(device, slots.shape))
