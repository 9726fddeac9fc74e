"""The kernels that can run a matrix product, and their tile sizes.

All of one template add up the inner axis in the same order, so they give the same bits.
"""

from functools import cache
from typing import NamedTuple

from .. import _dtypes
from .._dtypes import DType
from .source import fixed

# The steps of a CPU's packed panel. It is part of the order of summation, so it isn't tuned.
CPU_DEPTH = 256
# The sums that a CPU's kernel for few rows keeps on its stack.
_FLAT_BYTES = 64 << 10
# Threads down and across, sums down and across for each, and the steps in local memory.
_GPU_TILES = {
    "large": [(16, 16, 8, 8, 8), (16, 16, 8, 4, 16), (16, 8, 8, 8, 8), (16, 16, 4, 4, 16)],
    "medium": [(16, 16, 4, 4, 16), (16, 16, 8, 4, 16), (8, 8, 8, 8, 8)],
    "small": [(8, 8, 4, 4, 16)],
    "narrow": [(32, 4, 4, 2, 16)],
    "flat": [(4, 32, 4, 4, 8)],
    "few items": [(2, 2, 4, 4, 4)],
    "one item": [(1, 1, 4, 4, 4)],
}
# Warps down and across, sums down and across for each, the steps in local memory (8 or 16), and
# the items that read neighbours in a row of B or a column of A (at least all items / the steps).
TENSOR_TILES = {
    "large": (2, 4, 64, 32, 8, 32),
    "medium": (2, 2, 32, 32, 16, 16),
    "small": (2, 1, 16, 32, 8, 16),
    "flat": (1, 4, 16, 32, 16, 32),
}
# The kinds whose float64 operands are queued for local memory, instead of passing registers.
# For each, the rows of tiles in a band, or 0 for none.
_QUEUED = {"large": 12, "medium": 0}


class Variant(NamedTuple):
    """A kernel. Its tiles are multiples of `unit` (rows, columns), and no larger than `most`."""

    template: str
    dtype: DType
    width: int
    options: tuple[tuple[str, int], ...]
    group_size: int
    unit: tuple[int, int]
    most: tuple[int, int]

    def source(self) -> str:
        return fixed(self.template, self.dtype, self.width, **dict(self.options))


def tiny(dtype: DType, group_size: int) -> str:
    """The source for stacks of very small matrices."""
    return fixed("matmul/tiny", dtype, group=group_size)


@cache
def for_cpu(
    dtype: DType, vector_bytes: int, slot_bytes: int, packs_a: bool, prefetch: bool, depth: int
) -> list[Variant]:
    """The shipped choice, then the other candidates. With no slot, one panel lies on the stack.

    The fewer steps a panel has, which is `depth` at most, the more panels a tile gets.
    """
    itemsize = _dtypes.real_part(dtype).itemsize
    width = max(2, min(16, vector_bytes // itemsize))
    # Rows and vectors of sums that fill the registers (32 with AVX-512), and KB of packed panels.
    # Half of the second-level cache is best, unless each tile must pack A again.
    if vector_bytes >= 64:
        blocks = [(6, 4, 516), (6, 4, 258), (12, 2, 516), (8, 3, 774)]
    else:
        blocks = [(6, 2, 1028 if packs_a else 257), (6, 2, 514), (4, 3, 1028)]
    variants = []
    for block, vectors, kilobytes in blocks:
        panel = vectors * width
        panels = min(kilobytes * 1024, slot_bytes) // (panel * (depth + 1) * itemsize)
        sizes = {"block": block, "vectors": vectors, "depth": CPU_DEPTH, "slot_bytes": slot_bytes}
        options = (*sizes.items(), ("group", 1), ("packs_a", packs_a), ("prefetch", prefetch))
        most = 1 << 30, max(1, panels) * panel
        variants.append(Variant("matmul/cpu", dtype, width, options, 1, (block, panel), most))
    return list(dict.fromkeys(variants))


@cache
def flattened(variant: Variant, rows: int) -> Variant:
    """A CPU's kernel that reads B where it lies, for a result with few rows."""
    block, vectors, room = 4, 3, _FLAT_BYTES // variant.dtype.itemsize
    panel, rows = vectors * variant.width, -(-rows // block) * block
    options = dict(variant.options, block=block, vectors=vectors, room=room, slot_bytes=0)
    del options["packs_a"]
    return variant._replace(
        template="matmul/cpu_flat",
        options=tuple(options.items()),
        unit=(block, panel),
        most=(rows, room // rows // panel * panel),
    )


@cache
def narrowed(variant: Variant, vectors: int, vector_bytes: int) -> Variant:
    """A CPU's kernel with one panel of fewer vectors, for a result with few columns."""
    block, panel = 8 if vector_bytes >= 64 or vectors == 1 else 6, vectors * variant.width
    options = dict(variant.options, block=block, vectors=vectors, packs_a=False)
    return variant._replace(
        options=tuple(options.items()), unit=(block, panel), most=(variant.most[0], panel)
    )


@cache
def for_gpu(dtype: DType, kind: str, a_along: bool, b_along: bool) -> list[Variant]:
    """The shipped choice for a kind of result in `_GPU_TILES`, then the other candidates."""
    variants = []
    for tile in _GPU_TILES[kind]:
        down, across, high, wide, _ = tile
        sizes = zip(("threads_down", "threads_across", "high", "wide", "depth"), tile)
        options = (*sizes, ("a_along", a_along), ("b_along", b_along))
        shape = down * high, across * wide
        variants.append(Variant("matmul/gpu", dtype, 1, options, down * across, shape, shape))
    return variants


def kind_within(most_items: int) -> str:
    """The kind of tile for work-groups that are limited to fewer than 256 items."""
    return "small" if most_items >= 64 else "few items" if most_items >= 4 else "one item"


def within(variant: Variant, most_items: int) -> Variant:
    """A GPU's kernel for the same operands, in place of one with too many items."""
    options = dict(variant.options)
    along = bool(options["a_along"]), bool(options["b_along"])
    return for_gpu(variant.dtype, kind_within(most_items), *along)[0]


@cache
def for_tensor_cores(dtype: DType, kind: str, a_along: bool, b_along: bool) -> list[Variant]:
    """NVIDIA's own kernels for a floating dtype and a kind in `TENSOR_TILES`, the best first."""
    down, across, high, wide, *_ = tile = TENSOR_TILES[kind]
    sizes = zip(("warps_down", "warps_across", "high", "wide", "depth", "run"), tile)
    options = (*sizes, ("a_along", a_along), ("b_along", b_along), ("centres", False))
    shape = down * high, across * wide
    plain = Variant("matmul/tensor", dtype, 1, options, 32 * down * across, shape, shape)
    if dtype is not _dtypes.FLOAT64 or kind not in _QUEUED:
        return [plain]
    options = (*options, ("band", _QUEUED[kind]))
    return [plain._replace(template="matmul/tensor_queued", options=options), plain]


@cache
def centring(variant: Variant) -> Variant:
    """The tensor cores' kernel for the same tile, which subtracts from its operands first."""
    options = dict(variant.options, centres=True)
    return variant._replace(template="matmul/tensor", options=tuple(options.items()))
