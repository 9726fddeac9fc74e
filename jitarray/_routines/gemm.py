"""Launches the product kernels on stacks of matrices: views with three axes and one dtype."""

import math
from collections import Counter
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from .._dtypes import FLOAT64, DType, real_part
from .._engine.execute.compute import block_of
from .._engine.execute.launch import launch
from .._engine.nodes import View, allocate
from .._kernels import products
from .._kernels.products import Variant
from .._layout import Shape, divide_up
from .._runtime import counters
from .._runtime.builds import BuildError
from .._runtime.device import Device
from .._runtime.memory import Block
from .._runtime.tuning import Tuner
from .host import from_host, to_host

_REASON = "it was multiplied"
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
# For more columns than this, a CPU copies the rows of A together if their steps lie apart.
_WORTH_PACKING = 128
# Multiplications that a CPU wastes on empty columns before it builds a narrow kernel: about 1 ms.
_WORTH_NARROWING = 1 << 25
# A CPU doesn't pack B for so few rows, if B is wide and has enough elements to pay for a build.
_FLAT_ROWS, _FLAT_COLUMNS, _WORTH_FLATTENING = 32, 128, 1 << 19
# The elements of a matrix from which a GPU's tiles are chosen to keep its memory busy.
_WORTH_STREAMING = 1 << 23
# Up to this many rows, x @ x.T takes about as long as a pass over x.
_FEW_VARIABLES = 96
_wasted: Counter[tuple[Device, Variant]] = Counter()
# Their tensor cores do float64 as fast as their other cores do float32. No query tells this.
_FAST_FLOAT64 = ("H100", "H200")
# With a smaller share of the units busy, medium tiles beat large ones on tensor cores.
_LEAST_BUSY = 0.85


class Product(NamedTuple):
    """How a product runs. Its sizes count real numbers, as the kernels do."""

    device: Device
    matrices: int
    rows: int
    columns: int
    inner: int
    # None of them for tiny matrices.
    variants: tuple[Variant, ...]
    # The length and the number of the inner axis's parts.
    slice: int
    slices: int = 1
    # What each row of A and each column of B loses first. See `centred`.
    centre: View | None = None

    def tile(self, variant: Variant) -> tuple[int, int]:
        """The rows and columns of a tile."""
        if self.device.gpu_kernels:
            return variant.most
        (unit_rows, unit_columns), across = variant.unit, divide_up(self.columns, variant.most[1])
        wanted = _TILES_PER_UNIT[False] * self.device.compute_units
        down = divide_up(wanted, across * self.matrices * self.slices)
        # Tall tiles can afford to be more, which lets the cores finish together.
        down = max(1, *(min(n * down, self.rows // (n * _MIN_CPU_ROWS)) for n in (1, 4)))
        rows = divide_up(self.rows, down * unit_rows) * unit_rows
        return min(rows, variant.most[0]), divide_up(
            self.columns, across * unit_columns
        ) * unit_columns

    def groups(self, rows: int, columns: int) -> int:
        """How many tiles of this size cover the result."""
        tiles = divide_up(self.rows, rows) * divide_up(self.columns, columns)
        return self.matrices * self.slices * tiles


def _gpu_kind(device: Device, tensor: bool, count: int, rows: int, columns: int, inner: int) -> str:
    if device.group_size < 256:
        return products.kind_within(device.group_size)
    if columns <= 16 and rows > 32:
        return "narrow"
    if rows <= 16 and columns >= _FLAT_COLUMNS and count * inner * columns >= _WORTH_STREAMING:
        return "flat"
    if min(rows, columns) <= 32:
        return "small"
    tiles, units = count * divide_up(rows, 128) * divide_up(columns, 128), device.compute_units
    if min(rows, columns) <= 96 or tiles * divide_up(inner, 4 * _MIN_SLICE) < units:
        return "medium"
    # On tensor cores a large tile has a unit to itself, so the last round may leave many idle.
    idles = tensor and units < tiles < _LEAST_BUSY * divide_up(tiles, units) * units
    return "medium" if idles else "large"


def _has_tensor_cores(device: Device, dtype: DType) -> bool:
    """Whether NVIDIA's float64 tensor cores are likely to be there, and to pay for this dtype."""
    if dtype.kind not in "fc" or "NVIDIA" not in device.platform:
        return False
    pays = real_part(dtype) is FLOAT64 or any(name in device.name for name in _FAST_FLOAT64)
    return pays and device.handle.compute_capability_major_nv >= 9


@cache
def _works(device: Device, variant: Variant) -> bool:
    """Whether a kernel builds here, and its product with a flipped identity flips a table."""
    try:
        device.kernel(variant.source())
    except BuildError:
        return False
    dtype, size = variant.dtype, max(variant.most) + 1
    table, flip = np.arange(size * size).reshape(1, size, size), np.eye(size)[None, ::-1]
    reals = size * (2 if dtype.kind == "c" else 1)
    with device.lock, counters.paused():
        a, b = (from_host("matmul", x.astype(dtype), dtype, device) for x in (table, flip))
        c = allocate(device, dtype, table.shape)
        product = Product(device, 1, size, reals, reals, (variant,), reals)
        if ("centres", True) in variant.options:
            zeros = from_host("matmul", np.zeros(size, dtype), dtype, device)
            product = product._replace(centre=zeros)
        multiply(product, a, b, c, subtract=False, upper=False)
        return np.array_equal(to_host(c), table[..., ::-1])


def _gpu_variants(
    device: Device, dtype: DType, along: tuple[bool, bool], kind: str, tensor: bool
) -> list[Variant]:
    # A tuner never chooses between the two templates, since they may round differently.
    if tensor and kind in products.TENSOR_TILES:
        for variant in products.for_tensor_cores(dtype, kind, *along):
            if _works(device, variant):
                return [variant]
    return products.for_gpu(dtype, kind, *along)


def plan(a: View, b: View) -> Product:
    """The way to multiply two non-empty stacks of a floating dtype, uint32 or uint64."""
    along = a.strides[2] == 1, b.strides[1] == 1
    return _plan(a.device, a.dtype, a.shape, b.shape[2], along, b.strides[2] == 1)


@lru_cache(maxsize=4096)
def _plan(
    device: Device, dtype: DType, shape: Shape, columns: int, along: tuple[bool, bool], dense: bool
) -> Product:
    """`shape` is the first stack's. `along` says of each whether its inner axis is contiguous.

    `dense` says that of the second one's rows.
    """
    gpu, parts = device.gpu_kernels, 2 if dtype.kind == "c" else 1
    count, rows, inner, columns = shape[0], shape[1], parts * shape[2], parts * columns
    if rows * columns * inner <= _TINY[gpu] * parts and inner <= _MIN_SLICE:
        return Product(device, count, rows, columns, inner, (), inner)
    wanted = _TILES_PER_UNIT[gpu] * device.compute_units
    if gpu:
        tensor = _has_tensor_cores(device, dtype)
        kind = _gpu_kind(device, tensor, count, rows, columns, inner)
        # A large matrix by a thin one only waits for memory.
        short, long = sorted((rows, columns))
        streams = short <= 64 and long >= 1024 and count * long * inner >= _WORTH_STREAMING
        if streams and tensor and dtype is FLOAT64 and kind == "small":
            kind = "medium"
        variants = _gpu_variants(device, dtype, along, kind, tensor)
        # Each unit then needs more tiles at once, as it does of small ones.
        wanted *= {"small": 4, "flat": 8, "medium": 3 if streams else 1}.get(kind, 1)
    else:
        packs_a = not along[0] and columns > _WORTH_PACKING
        depth = min(inner, products.CPU_DEPTH)
        variants = products.for_cpu(
            dtype, device.vector_bytes, device.slot_bytes, packs_a, device.can_prefetch, depth
        )
        is_flat = rows <= _FLAT_ROWS and columns >= _FLAT_COLUMNS and dense and parts == 1
        if is_flat and count * inner * columns >= _WORTH_FLATTENING:
            variants = [products.flattened(variants[0], rows)]
    whole = Product(device, count, rows, columns, inner, tuple(variants), inner)
    pieces = wanted // whole.groups(*whole.tile(variants[0]))
    pieces = max(1, min(pieces, inner // _MIN_SLICE), divide_up(inner, _MAX_SLICE))
    # An even length keeps the parts of a complex number together.
    length = divide_up(inner, 2 * pieces) * 2
    return whole._replace(slice=length, slices=divide_up(inner, length))


def centred(product: Product, centre: View) -> Product | None:
    """For x @ x.T, the product that first takes a contiguous vector from each column of real x.

    None where no kernel can, or where the result is so large that another pass costs little.
    """
    on_tensor_cores = any("tensor" in variant.template for variant in product.variants)
    if product.rows > _FEW_VARIABLES or not on_tensor_cores:
        return None
    variant = products.centring(product.variants[0])
    works = _works(product.device, variant)
    return product._replace(variants=(variant,), centre=centre) if works else None


@lru_cache(maxsize=1024)
def _tuner(device: Device, variants: tuple[Variant, ...], magnitudes: tuple[int, ...]) -> Tuner:
    return Tuner(device, f"matmul {magnitudes}", [variant.source() for variant in variants])


def _operands(a: View, b: View, c: View) -> list[Any]:
    """The blocks, offsets and strides that every product kernel's arguments begin with."""
    arguments: list[Any] = [block_of(a, _REASON), a.offset, *a.strides]
    arguments += [block_of(b, _REASON), b.offset, *b.strides, c, c.offset, *c.strides[:2]]
    if a.dtype.kind == "c":
        return [n if type(n) in (Block, View) else 2 * n for n in arguments]
    return arguments


def _run(product: Product, first: list[Any], last: list[bool], nbytes: int, number: int) -> None:
    """Launch one of the variants. Its tile goes between the `first` and `last` arguments."""
    device, variant = product.device, product.variants[number]
    while (kernel := device.kernel(variant.source())).most_items < variant.group_size:
        variant = products.within(variant, kernel.most_items)
    tile = product.tile(variant)
    scratch = device.workspace if variant.template == "matmul/cpu" else ()
    centre = () if product.centre is None else (product.centre, product.centre.offset)
    arguments = [*first, *tile, *last, *scratch, *centre]
    launch(kernel, product.groups(*tile), arguments, nbytes, variant.group_size)


def _run_tiny(
    product: Product, dtype: DType, first: list[Any], last: list[bool], nbytes: int
) -> None:
    kernel = product.device.fitted_kernel(partial(products.tiny, dtype))
    size = kernel.group_size
    if size > 1:
        groups = divide_up(product.matrices * product.rows * product.columns, size)
    else:
        groups = divide_up(product.matrices, _TINY_PER_CPU_ITEM)
    launch(kernel, groups, [*first, _TINY_PER_CPU_ITEM, 0, *last], nbytes, size)


def _fitted_to_columns(product: Product) -> Product:
    """A CPU's product on a narrower kernel, once that is worth a build. No bit changes."""
    device, wide = product.device, product.variants[0]
    vectors = divide_up(product.columns, wide.width)
    empty = wide.unit[1] - vectors * wide.width
    if empty <= 0:
        return product
    narrow = products.narrowed(wide, vectors, device.vector_bytes)
    _wasted[device, narrow] += product.matrices * product.rows * product.inner * empty
    pays = _wasted[device, narrow] >= _WORTH_NARROWING
    if pays and device.has_kernel(wide.source()):
        pays = not device.is_building(narrow.source())
    return product._replace(variants=(narrow,)) if pays else product


def multiply(product: Product, a: View, b: View, c: View, subtract: bool, upper: bool) -> None:
    """Write a @ b to `c`, or subtract it. Callers hold the device's lock.

    `c` has contiguous rows, and one matrix for each slice of each product. With `upper`, what lies
    below the diagonal is left undefined.
    """
    if product.variants and not product.device.gpu_kernels:
        product = _fitted_to_columns(product)
    device, variants = product.device, product.variants
    sizes = product.matrices, product.rows, product.columns, product.inner
    first = [*_operands(a, b, c), *sizes, product.slice, product.slices]
    last, nbytes = [subtract, upper], a.nbytes + b.nbytes + c.nbytes * (1 + subtract)
    if not variants:
        _run_tiny(product, a.dtype, first, last, nbytes)
    elif len(variants) > 1 and (work := math.prod(sizes)) >= _WORTH_TUNING[device.gpu_kernels]:
        tuner = _tuner(device, variants, (*(n.bit_length() for n in sizes), upper))
        tuner.run(partial(_run, product, first, last, nbytes), work)
    else:
        _run(product, first, last, nbytes, 0)
