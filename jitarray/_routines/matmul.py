"""Matrix products."""

import math

from .. import _layout
from .._dtypes import INT64, UINT32, UINT64, DType
from .._kernels.source import fixed
from .._lazy.evaluate import block_of
from .._lazy.graph import View, allocate
from .._lazy.tiling import divide_up
from .._lazy.write import write
from .._runtime.device import Device
from . import reduce
from .elementwise import apply, cast, common_dtype, from_parts, part
from .host import constant
from .shape import broadcast, expand, reshape, transpose_matrices

# Up to this many results in a matrix, a tile would be mostly empty.
_TINY = 16
# Rows whose sums a CPU keeps in registers, rows in a tile, and the steps in a packed panel.
_CPU_BLOCK, _CPU_TILE, _CPU_DEPTH = 6, 192, 256
# A long inner dimension is split, to fill the device and to keep each running sum short.
_MIN_SLICE, _MAX_SLICE = 1024, 32768
_TILES_PER_UNIT = 8


def matmul(a: View, b: View) -> View:
    """The matrix product, with NumPy's rules for vectors and stacks."""
    if not a.ndim or not b.ndim or a.shape[-1] != b.shape[-min(2, b.ndim)]:
        raise ValueError(f"matmul: shapes {a.shape} and {b.shape} don't match")
    dtype = common_dtype(a.device, (a, b))
    stack = _layout.broadcast_shapes("matmul", a.shape[:-2], b.shape[:-2])
    shape = (*stack, *a.shape[-2:-1], *(b.shape[-1:] if b.ndim > 1 else ()))
    if not a.size or not b.size:
        return constant("matmul", a.device, 0, dtype, shape)
    if b.ndim == 1:
        return reduce.fold("sum", apply("multiply", a, b), dtype, -1)
    rows, columns = a.shape[-2] if a.ndim > 1 else 1, b.shape[-1]
    if min(rows, columns) == 1 or rows * columns <= _TINY:
        right = expand(b, [b.ndim - 2]) if a.ndim > 1 else b
        return reduce.fold("sum", apply("multiply", expand(a, [a.ndim]), right), dtype, -2)
    return _product(cast(a, dtype), cast(b, dtype), stack)


def subtract_product(c: View, a: View, b: View) -> None:
    """c -= a @ b, for stacks of one floating dtype. `c` may share a storage, but no element."""
    write(c, apply("subtract", c, matmul(a, b)), temporary=True)


def adjoint(x: View) -> View:
    """Each matrix transposed and conjugated. A view for a real dtype, else a pending copy."""
    transposed = transpose_matrices("adjoint", x)
    return apply("conj", transposed) if x.dtype.kind == "c" else transposed


def _product(a: View, b: View, stack: _layout.Shape) -> View:
    dtype = a.dtype
    if dtype.kind == "c":
        (ar, ai), (br, bi) = ((part("real", x), part("imag", x)) for x in (a, b))
        real = apply("subtract", _product(ar, br, stack), _product(ai, bi, stack))
        imaginary = apply("add", _product(ar, bi, stack), _product(ai, br, stack))
        return from_parts(real, imaginary, dtype)
    # Unsigned products wrap to the right bits of every integer dtype.
    wide = dtype.itemsize == INT64.itemsize or (dtype.kind == "b" and a.shape[-1] >= 2**32)
    working = dtype if dtype.kind == "f" else UINT64 if wide else UINT32
    return cast(_tiled(cast(a, working), cast(b, working), stack), dtype)


def _kernel(device: Device, dtype: DType) -> tuple[str, int, int, int]:
    """The source, its work-group size, and the rows and columns of a tile."""
    if device.gpu_kernels:
        side = math.isqrt(device.group_size)
        return fixed("matmul_gpu", dtype, side=side), side * side, 4 * side, 4 * side
    width = max(4, min(16, 2 * device.vector_bytes // dtype.itemsize))
    source = fixed("matmul_cpu", dtype, width, block=_CPU_BLOCK, tile=_CPU_TILE, depth=_CPU_DEPTH)
    return source, 1, _CPU_TILE, width


def _tiled(a: View, b: View, stack: _layout.Shape) -> View:
    device, count = a.device, math.prod(stack)
    (rows, inner), columns = a.shape[-2:], b.shape[-1]
    source, group_size, height, width = _kernel(device, a.dtype)
    tiles = count * divide_up(rows, height) * divide_up(columns, width)
    share = inner // divide_up(_TILES_PER_UNIT * device.compute_units, tiles)
    length = min(max(share, _MIN_SLICE), _MAX_SLICE)
    slices = divide_up(inner, length)
    c = allocate(device, a.dtype, (*stack, *[slices][: slices > 1], rows, columns))
    with device.lock:
        arguments = []
        for x in (a, b):
            matrices = reshape(broadcast("matmul", x, stack + x.shape[-2:]), (count, *x.shape[-2:]))
            arguments += [
                block_of(matrices, "it was multiplied"),
                matrices.offset,
                *matrices.strides,
            ]
        arguments += [c.storage.node.block, rows, columns, inner, length, slices]
        nbytes = a.nbytes + b.nbytes + c.nbytes
        device.kernel(source).launch(tiles * slices, group_size, arguments, nbytes)
    return c if slices == 1 else reduce.fold("sum", c, c.dtype, -3)
