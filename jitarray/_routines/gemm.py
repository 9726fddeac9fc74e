"""Launches the product kernels on stacks of matrices: views with three axes and one dtype."""

from functools import lru_cache
from typing import Any, NamedTuple

from .._kernels import products
from .._kernels.products import Variant
from .._lazy.evaluate import block_of
from .._lazy.graph import View
from .._lazy.tiling import divide_up
from .._runtime.device import Device
from .._runtime.memory import Block
from .._runtime.tuning import Tuner

# Up to this many multiplications in a matrix, a tile would be mostly empty.
_TINY = {False: 6**3, True: 16**3}
_TINY_PER_CPU_ITEM = 256
# A long inner axis is split, to fill the device and to keep each running sum short.
_MIN_SLICE, _MAX_SLICE = 512, 16384
_TILES_PER_UNIT = {False: 8, True: 2}
# A CPU's tile has at least this many rows to pay for packing its columns.
_MIN_CPU_ROWS = 192
# Multiplications from which a product is worth the builds that tuning takes.
_WORTH_TUNING = {False: 1 << 31, True: 1 << 34}


class Product(NamedTuple):
    """How a product runs. Its sizes count real numbers, as the kernels do."""

    device: Device
    matrices: int
    rows: int
    columns: int
    inner: int
    # None of them for tiny matrices.
    variants: tuple[Variant, ...]
    slice: int

    @property
    def slices(self) -> int:
        return divide_up(self.inner, self.slice)

    def tile(self, variant: Variant) -> tuple[int, int]:
        """The rows and columns of a tile."""
        if self.device.gpu_kernels:
            return variant.most
        (unit_rows, unit_columns), across = variant.unit, divide_up(self.columns, variant.most[1])
        wanted = _TILES_PER_UNIT[False] * self.device.compute_units
        down = divide_up(wanted, across * self.matrices * self.slices)
        down = max(1, min(down, self.rows // _MIN_CPU_ROWS))
        rows = divide_up(self.rows, down * unit_rows) * unit_rows
        return min(rows, variant.most[0]), divide_up(
            self.columns, across * unit_columns
        ) * unit_columns

    def groups(self, variant: Variant) -> int:
        rows, columns = self.tile(variant)
        return (
            self.matrices
            * self.slices
            * divide_up(self.rows, rows)
            * divide_up(self.columns, columns)
        )


def _gpu_kind(device: Device, count: int, rows: int, columns: int, inner: int) -> str:
    if device.group_size < 256:
        return "few items"
    if columns <= 16 and rows > 32:
        return "narrow"
    if min(rows, columns) <= 32:
        return "small"
    tiles = (
        count * divide_up(rows, 128) * divide_up(columns, 128) * divide_up(inner, 4 * _MIN_SLICE)
    )
    return "large" if min(rows, columns) > 96 and tiles >= device.compute_units else "medium"


def plan(a: View, b: View) -> Product:
    """The way to multiply two non-empty stacks of a floating dtype, uint32 or uint64."""
    device, dtype, gpu = a.device, a.dtype, a.device.gpu_kernels
    parts = 2 if dtype.kind == "c" else 1
    count, rows, inner, columns = a.shape[0], a.shape[1], parts * a.shape[2], parts * b.shape[2]
    if rows * columns * inner <= _TINY[gpu] * parts and inner <= _MIN_SLICE:
        return Product(device, count, rows, columns, inner, (), inner)
    a_along = a.strides[2] == 1
    if gpu:
        kind = _gpu_kind(device, count, rows, columns, inner)
        variants = products.for_gpu(dtype, kind, a_along, b.strides[1] == 1)
    else:
        variants = products.for_cpu(
            dtype, device.vector_bytes, device.private_bytes, a_along, device.can_prefetch
        )
    whole = Product(device, count, rows, columns, inner, tuple(variants), inner)
    pieces = _TILES_PER_UNIT[gpu] * device.compute_units // whole.groups(variants[0])
    pieces = max(1, min(pieces, inner // _MIN_SLICE), divide_up(inner, _MAX_SLICE))
    # An even length keeps the parts of a complex number together.
    return whole._replace(slice=divide_up(inner, 2 * pieces) * 2)


@lru_cache(maxsize=1024)
def _tuner(device: Device, variants: tuple[Variant, ...], magnitudes: tuple[int, ...]) -> Tuner:
    return Tuner(device, f"matmul {magnitudes}", [variant.source() for variant in variants])


def launch(
    product: Product, a: View, b: View, c: View, block: Block, subtract: bool, upper: bool
) -> None:
    """Write a @ b to `c`, which lies in `block`, or subtract it. Callers hold the device's lock.

    `c` has contiguous rows, and one matrix for each slice of each product. With `upper`, what lies
    below the diagonal is left undefined.
    """
    device, parts = a.device, 2 if a.dtype.kind == "c" else 1
    arguments: list[Any] = []
    for x in (a, b):
        arguments += [
            block_of(x, "it was multiplied"),
            *(parts * n for n in (x.offset, *x.strides)),
        ]
    arguments += [block, *(parts * n for n in (c.offset, *c.strides[:2]))]
    sizes = product.matrices, product.rows, product.columns, product.inner
    arguments += [*sizes, product.slice, product.slices]
    nbytes = a.nbytes + b.nbytes + c.nbytes * (1 + subtract)

    def run(source: str, groups: int, group_size: int, tile: tuple[int, int]) -> None:
        device.kernel(source).launch(
            groups, group_size, [*arguments, *tile, subtract, upper], nbytes
        )

    def run_variant(number: int) -> None:
        variant = product.variants[number]
        run(variant.source(), product.groups(variant), variant.group_size, product.tile(variant))

    work = product.matrices * product.rows * product.columns * product.inner
    if not product.variants:
        size = device.group_size
        groups = (
            divide_up(work // product.inner, size)
            if size > 1
            else divide_up(product.matrices, _TINY_PER_CPU_ITEM)
        )
        run(products.tiny(a.dtype, size), groups, size, (_TINY_PER_CPU_ITEM, 0))
    elif work >= _WORTH_TUNING[device.gpu_kernels] and len(product.variants) > 1:
        magnitudes = (*(n.bit_length() for n in sizes), upper)
        _tuner(device, product.variants, magnitudes).run(run_variant, work)
    else:
        run_variant(0)
