"""Builds arrays out of copies of others. Each piece's pending operations fuse into its copy."""

from collections.abc import Sequence

from .. import _layout
from .._dtypes import INT64
from .._engine.nodes import View, allocate
from .._engine.record import copy
from .._engine.write import write
from . import gather, host, reduce, sort
from .elementwise import apply, cast, common_dtype
from .ranges import iota
from .scan import scan
from .shape import broadcast, expand, narrow, order_of, pick, reshape, unpermute


def check_same(name: str, pieces: Sequence[View], but_axis: int | None = None) -> None:
    """Refuse pieces whose shapes differ, but along one axis."""
    first = pieces[0].shape
    for piece in pieces:
        sizes = enumerate(zip(first, piece.shape))
        if piece.ndim != len(first) or any(a != b and k != but_axis for k, (a, b) in sizes):
            raise ValueError(f"{name}: shapes {first} and {piece.shape} don't match")


def concat(name: str, pieces: Sequence[View], axis: int) -> View:
    """The pieces end to end along an axis."""
    check_same(name, pieces, axis)
    device, length = pieces[0].device, sum(piece.shape[axis] for piece in pieces)
    shape = _layout.checked_shape(name, _layout.with_item(pieces[0].shape, axis, length))
    result, start = allocate(device, common_dtype(device, pieces), shape), 0
    for piece in pieces:
        write(narrow(result, axis, start, start + piece.shape[axis]), piece)
        start += piece.shape[axis]
    return result


def concat_in_order(name: str, pieces: Sequence[View], axis: int) -> View:
    """`concat`, with a result that lies in memory as the pieces do."""
    check_same(name, pieces, axis)
    if pieces[0].ndim < 2 or (order := order_of(*pieces)) is None:
        return concat(name, pieces, axis)
    return unpermute(concat(name, [x.permute(order) for x in pieces], order.index(axis)), order)


def stack(name: str, pieces: Sequence[View], axis: int) -> View:
    """The pieces side by side along a new axis."""
    check_same(name, pieces)
    device, each = pieces[0].device, pieces[0].shape
    shape = _layout.checked_shape(name, (*each[:axis], len(pieces), *each[axis:]))
    result = allocate(device, common_dtype(device, pieces), shape)
    for index, piece in enumerate(pieces):
        write(pick(result, axis, index), piece)
    return result


def repeat_evenly(name: str, x: View, counts: Sequence[int], whole: bool) -> View:
    """Repeats along each axis: the `whole` axis over again, or else each element."""
    shape = _layout.checked_shape(name, [size * count for size, count in zip(x.shape, counts)])
    pairs = [(count, size) if whole else (size, count) for size, count in zip(x.shape, counts)]
    spaced = expand(x, range(0 if whole else 1, 2 * x.ndim, 2))
    return reshape(copy(broadcast(name, spaced, sum(pairs, ()))), shape)


def repeat(x: View, counts: View, axis: int) -> View:
    """Each element along an axis, repeated as often as an integer or a vector of them says."""
    size = x.shape[axis]
    if counts.dtype.kind not in "biu" and counts.size:
        raise TypeError(f"repeat: repeats must be integers, not {counts.dtype}")
    if not _layout.can_broadcast(counts.shape, (size,)):
        raise ValueError(f"repeat: {counts.shape} repeats don't match an axis of size {size}")
    least = host.item(reduce.extreme("min", counts)) if counts.size else 0
    if least < 0:
        raise ValueError(f"repeat: can't repeat {least} times")
    ones = (1,) * x.ndim
    if counts.size <= 1:
        return repeat_evenly("repeat", x, _layout.with_item(ones, axis, least), whole=False)
    counts = cast(counts, INT64)
    ends = scan("sum", counts, INT64)
    # A count or a running sum that overflows comes out negative.
    if host.item(reduce.extreme("min", apply("minimum", counts, ends))) < 0:
        raise ValueError(f"repeat: the repeats add up to more than {_layout.MAX_SIZE} elements")
    (total,) = _layout.checked_shape("repeat", host.item(pick(ends, 0, size - 1)))
    sources = sort.search(ends, iota(x.device, (total,)), right=True)
    return gather.take_along(x, reshape(sources, _layout.with_item(ones, axis, total)), axis)
