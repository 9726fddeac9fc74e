"""Checks arrays of indices against an axis, with as few waits for the device as it can."""

from .._dtypes import INT64
from .._engine.nodes import View
from .._kernels.fused import LOAD
from . import ranges, reduce
from .elementwise import apply, cast, where
from .gather import compress
from .host import item
from .shape import narrow

# Waiting for a check takes about as long as checking this many more indices.
_WAIT = 1 << 16
_BEYOND = 2**63 - 1


def _reach(indices: View) -> int:
    """The greatest index. A negative one counts as beyond every axis."""
    wide = cast(indices, INT64)
    return item(reduce.extreme("max", where(apply("less", wide, 0), _BEYOND, wide)))


def _remembered_reach(indices: View) -> int | None:
    """The reach of all that the indices are a part of, once their checks have cost as much.

    Its block keeps that until a write, so a loop that uses the same indices never waits again. A
    sort or a selection notes a bound on the places that it gives.
    """
    with indices.device.lock:
        node = indices.storage.node
        if node.op is not LOAD or node.dtype is not indices.dtype or node.block.shared:
            return None
        block = node.block
        if block.reach is None:
            block.checked += indices.size + _WAIT
            if block.checked * node.dtype.itemsize >= block.nbytes:
                block.reach = _reach(indices.of_storage())
        return block.reach


def checked_indices(name: str, indices: View, size: int, axis: int) -> View:
    """Indices as int64, counted from the front."""
    if indices.dtype.kind not in "iu":
        raise IndexError(f"{name}: indices must be integers, not {indices.dtype}")
    reach = _remembered_reach(indices) if indices.size else -1
    if reach is not None and reach < size:
        return cast(indices, INT64)
    known = ranges.known_range(indices)
    if known and known[0] >= 0 and known[1] <= size:
        return cast(indices, INT64)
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
