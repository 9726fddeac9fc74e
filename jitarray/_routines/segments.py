"""Sums, minima and maxima of consecutive runs of terms, in an order that is the same in every run.

With a gather and weights, the sums are the product of a CSR matrix with a vector or a matrix.
"""

from functools import cache, partial

import numpy as np

from .. import _dtypes
from .._dtypes import FLOAT16, INT32, INT64, DType
from .._engine.execute.launch import launch, launch_items
from .._engine.nodes import View, allocate
from .._engine.record import copy, dense
from .._kernels.source import fixed, render
from .._layout import divide_up
from .._runtime.program import Kernel
from . import reduce, sort
from .elementwise import apply, cast, where
from .gather import gather
from .host import item
from .ranges import iota
from .shape import narrow

_REASON = "its segments were reduced"
# The most terms that are joined in one go, and the terms and segments of a tile. On a GPU the two
# together must fit in local memory.
_CPU_PIECE, _CPU_TILE = 1024, 16384
_GPU_PIECE, _GPU_TILE = 256, 1280
# The most work-items that share a segment.
_GPU_LANES = 16
# The columns that a CPU's work-item takes.
_CPU_BLOCK = 256
# If no segment is longer, each one's terms are joined one by one, in both families.
JOINED_IN_ORDER = 32


def wrapping(dtype: DType) -> DType:
    """The dtype in which a kernel adds and multiplies: a signed overflow would be undefined."""
    return np.dtype(f"u{dtype.itemsize}") if dtype.kind == "i" else dtype


def _neutral(op: str, dtype: DType) -> str:
    if op == "sum":
        return "0"
    if dtype.kind in "fc":
        return "INFINITY" if op == "min" else "-INFINITY"
    low, high = (0, 1) if dtype.kind == "b" else _dtypes.integer_range(dtype)
    return f"{(high if op == 'min' else low) % 2**64}UL"


@cache
def _source(
    family: str, op: str, dtype: DType, index: DType | None, weight: DType | None, wide: bool,
    long_offsets: bool, prefetch: bool, group: int,
) -> str:  # fmt: skip
    held = wrapping(dtype) if op == "sum" else dtype
    return render(
        f"segments/{family}.cl", f"segments {op} {held}", 1, dtype=held, op=op, wide=wide,
        neutral=_neutral(op, held), index={INT32: "int", INT64: "long"}.get(index),
        weight=weight, long_offsets=long_offsets, prefetch=prefetch, group=group,
        room=_GPU_TILE + _GPU_PIECE, block=_CPU_BLOCK,
    )  # fmt: skip


@cache
def _is_read_as(weight: DType, dtype: DType) -> bool:
    """Whether a kernel can convert weights as it reads them."""
    if weight.kind == "c" or weight is FLOAT16:
        return weight is dtype
    return bool(np.can_cast(weight, dtype))


def longest_segment(offsets: View, terms: int) -> int:
    """The most terms in one segment. The offsets must not fall, and lie from 0 to `terms`."""
    if offsets.size < 2:
        return 0
    wide = cast(offsets, INT64)
    starts, stops = narrow(wide, 0, 0, wide.size - 1), narrow(wide, 0, 1, wide.size)
    outside = apply("logical_or", apply("less", starts, 0), apply("greater", stops, terms))
    is_bad = apply("logical_or", outside, apply("less", stops, starts))
    longest = item(
        reduce.extreme("max", where(is_bad, terms + 1, apply("subtract", stops, starts)))
    )
    if longest > terms:
        raise ValueError(f"the offsets of segments must not fall, and must lie from 0 to {terms}")
    return longest


class Segments:
    """A plan for reducing terms `offsets[i]` up to `offsets[i + 1]` of `terms`, for each i.

    Making one checks the offsets, with one read from the device, unless the caller vouches for them
    by giving a bound on the `longest` segment. Later writes to the offsets don't reach it. Each
    work-group gets a tile of about as many terms and segments as any other. Long segments are cut
    into pieces, whose results another plan joins.
    """

    def __init__(self, offsets: View, terms: int, longest: int | None = None) -> None:
        device = self.device = offsets.device
        self.count, self.terms = offsets.size - 1, terms
        piece, tile = (_GPU_PIECE, _GPU_TILE) if device.gpu_kernels else (_CPU_PIECE, _CPU_TILE)
        longest = longest_segment(offsets, terms) if longest is None else longest
        self._rest = None
        if longest > piece:
            firsts, offsets = _cut(cast(offsets, INT64), terms, piece)
            self._rest = Segments(firsts, offsets.size - 1, longest // piece + 2)
        self._pieces = offsets.size - 1
        self._kernels: dict[object, Kernel] = {}
        self._lanes = 1 if longest <= JOINED_IN_ORDER else _GPU_LANES
        self._tile_count = divide_up(terms + offsets.size, tile)
        self._is_long = terms + offsets.size + 2 * tile >= 2**31
        dtype = INT64 if self._is_long else INT32
        self._offsets = copy(offsets, dtype)
        self._tiles = allocate(device, dtype, (self._tile_count + 1, 2))
        arguments = self._offsets, self._pieces, tile, self._tiles
        kernel = device.kernel(fixed("segments/tiles", dtype))
        launch_items(kernel, self._tile_count + 1, arguments, self._tiles.nbytes)

    def reduce(
        self, op: str, values: View, indices: View | None = None, weights: View | None = None
    ) -> View:
        """The "sum", "min" or "max" of each segment, in the dtype of `values`.

        Term k is `values[k]`, or `values[indices[k]]`, times `weights[k]`. An index out of range
        names the last row. Further axes of `values` are kept. Minima and maxima keep NaN. An empty
        segment gives 0 for a sum, and otherwise the dtype's farthest value.
        """
        dtype, working = values.dtype, _dtypes.working(values.dtype)
        for each in (values if indices is None else indices, weights):
            if each is not None and each.shape[0] < self.terms:
                raise ValueError(f"segments of {self.terms} terms can't take shape {each.shape}")
        if indices is not None:
            if self.terms and not values.shape[0]:
                raise IndexError(f"segments can't take terms from shape {values.shape}")
            indices = indices if indices.dtype is INT32 else cast(indices, INT64)
        if weights is not None and not _is_read_as(weights.dtype, working):
            weights = cast(weights, working)
        result = self._of_pieces(op, cast(values, working), indices, weights)
        return cast(self._rest.reduce(op, result) if self._rest else result, dtype)

    def _kernel(self, *form: object) -> Kernel:
        if form not in self._kernels:
            device = self.device
            family = "gpu" if device.gpu_kernels else "cpu"
            source = partial(_source, family, *form, self._is_long, device.can_prefetch)
            self._kernels[form] = device.fitted_kernel(source)
        return self._kernels[form]

    def _of_pieces(self, op: str, values: View, indices: View | None, weights: View | None) -> View:
        device = self.device
        result = allocate(device, values.dtype, (self._pieces, *values.shape[1:]))
        if not result.size:
            return result
        columns = result.size // self._pieces
        index, weight = (None if each is None else each.dtype for each in (indices, weights))
        kernel = self._kernel(op, values.dtype, index, weight, columns > 1)
        if device.gpu_kernels and columns > 1:
            groups = divide_up(result.size, kernel.group_size)
        else:
            groups = self._tile_count * divide_up(columns, _CPU_BLOCK)
        with device.lock:
            arguments = [result, self._offsets, self._tiles, *dense(values, _REASON)]
            nbytes = result.nbytes + self._offsets.nbytes + values.nbytes
            if indices is not None:
                arguments += *dense(indices, _REASON), values.shape[0] - 1
                nbytes += indices.nbytes
            if weights is not None:
                arguments += dense(weights, _REASON)
                nbytes += weights.nbytes
            launch(kernel, groups, (*arguments, self._pieces, columns, self._lanes), nbytes)
        return result


def _cut(offsets: View, terms: int, piece: int) -> tuple[View, View]:
    """Cut segments at each multiple of `piece`. Gives each one's first piece, and their offsets."""
    device = offsets.device
    firsts = apply("add", apply("floor_divide", offsets, piece), iota(device, offsets.shape))
    pieces = iota(device, (offsets.size + terms // piece,))
    owners = apply("maximum", apply("subtract", sort.search(firsts, pieces, right=True), 1), 0)
    cuts = apply("multiply", apply("subtract", pieces, owners), piece)
    end = narrow(offsets, 0, offsets.size - 1, offsets.size)
    return firsts, apply("minimum", apply("maximum", cuts, gather(offsets, owners)), end)
