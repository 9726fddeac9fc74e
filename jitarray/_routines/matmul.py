"""Matrix products."""

import math

from .. import _layout
from .._dtypes import FLOAT16, FLOAT32, UINT32, UINT64
from .._engine.nodes import View, allocate
from .._engine.write import write
from .._layout import Shape
from . import gemm, reduce
from .elementwise import apply, apply_to_pair, cast, common_dtype, where
from .host import constant, device_of
from .ranges import diagonal_numbers
from .shape import broadcast, expand, reshape, transpose_matrices

# Up to this many results in a matrix, a long product is better run as a reduction.
_FEW_RESULTS = 16
# So, on a GPU, is a small matrix by a few long rows, as in a rotation of coordinates.
_FEW_ROWS, _LONG_ROWS = 4, 1 << 10
# Up to this many multiplications in all, a product goes on the tape, as a reduction.
_SMALL = 1 << 12
# Multiplications from which skipping half of a symmetric result pays for mirroring it.
_WORTH_MIRRORING = 1 << 24


def matmul(a: View, b: View) -> View:
    """The matrix product, with NumPy's rules for vectors and stacks."""
    if not a.ndim or not b.ndim or a.shape[a.ndim - 1] != b.shape[max(0, b.ndim - 2)]:
        raise ValueError(f"matmul: shapes {a.shape} and {b.shape} don't match")
    device = a.device if a.device is b.device else device_of("matmul", (a, b))
    dtype = a.dtype if a.dtype is b.dtype else common_dtype(device, (a, b))
    if b.ndim == 1 and dtype is not FLOAT16:
        return reduce.fold("sum", apply_to_pair("multiply", a, b), dtype, -1)
    stack: Shape = ()
    if a.ndim > 2 or b.ndim > 2:
        stack = _layout.broadcast_shapes("matmul", a.shape[:-2], b.shape[:-2])
    shape = stack + a.shape[-2:-1] + (b.shape[-1:] if b.ndim > 1 else ())
    if not a.size or not b.size:
        return constant("matmul", a.device, 0, dtype, shape)
    if dtype is FLOAT16:
        return cast(matmul(cast(a, FLOAT32), cast(b, FLOAT32)), dtype)
    inner = a.shape[-1]
    is_small = device.uses_general_kernel and math.prod(shape) * inner <= _SMALL
    if not is_small and math.prod(stack) > 1 and math.prod(b.shape[:-2]) == 1:
        # Matrices that share a right operand are the rows of one large product.
        rows = reshape(a, (a.size // inner, inner))
        return reshape(matmul(rows, reshape(b, b.shape[-2:])), shape)
    height = a.shape[-2] if a.ndim > 1 else 1
    mixes_rows = (
        device.gpu_kernels and max(height, inner) <= _FEW_ROWS and b.shape[-1] >= _LONG_ROWS
    )
    if is_small or mixes_rows or _is_reduction(height, b.shape[-1], inner):
        right = expand(b, [b.ndim - 2]) if a.ndim > 1 else b
        return reduce.fold("sum", apply_to_pair("multiply", expand(a, [a.ndim]), right), dtype, -2)
    # Unsigned products wrap to the right bits of every integer dtype.
    wide = dtype.itemsize == 8 or a.shape[-1] >= 2**32
    working = dtype if dtype.kind in "fc" else UINT64 if wide else UINT32
    result = _product(_stacked(cast(a, working), stack), _stacked(cast(b, working), stack))
    return cast(reshape(result, shape), dtype)


def _is_reduction(rows: int, columns: int, inner: int) -> bool:
    """Whether a product only streams through its inputs, as a matrix by a vector does."""
    return min(rows, columns) == 1 or rows * columns <= _FEW_RESULTS < inner


def _stacked(x: View, stack: Shape) -> View:
    if x.shape[:-2] != stack:
        x = broadcast("matmul", x, stack + x.shape[-2:])
    elif not stack:
        return x.restride((1, *x.shape), (0, *x.strides))
    return reshape(x, (math.prod(stack), *x.shape[-2:]))


def _product(a: View, b: View) -> View:
    device, product = a.device, gemm.plan(a, b)
    (count, rows, inner), columns, slices = a.shape, b.shape[2], product.slices
    symmetric = (
        a.storage is b.storage
        and (rows, a.offset) == (columns, b.offset)
        and _layout.same_steps(b.shape, transpose_matrices("matmul", a).strides, b.strides)
        and a.dtype.kind == "f"
        and rows * columns * inner >= _WORTH_MIRRORING
    )
    c = allocate(device, a.dtype, (count * slices, rows, columns))
    with device.lock:
        gemm.multiply(product, a, b, c, subtract=False, upper=symmetric)
    if slices > 1:
        c = reduce.fold("sum", reshape(c, (count, slices, rows, columns)), c.dtype, 1)
    if symmetric:
        upper = apply("greater_equal", diagonal_numbers(device, rows, columns), 0)
        c = where(upper, c, transpose_matrices("matmul", c))
    return c


def subtract_product(c: View, a: View, b: View) -> None:
    """c -= a @ b, for stacks of one floating dtype. `c` may share a storage, but no element."""
    if not c.size or not a.size:
        return
    if c.strides[-1] != 1 and c.strides[-2] == 1:
        c, a, b = (transpose_matrices("matmul", x) for x in (c, b, a))
    if c.ndim == 3 and c.strides[2] == 1 and a.dtype is b.dtype is c.dtype:
        a, b = _stacked(a, c.shape[:1]), _stacked(b, c.shape[:1])
        product = gemm.plan(a, b)
        if product.slices == 1 and not _is_reduction(c.shape[1], c.shape[2], a.shape[2]):
            with c.device.lock:
                gemm.multiply(product, a, b, c, subtract=True, upper=False)
            return
    write(c, apply("subtract", c, matmul(a, b)), temporary=True)


def adjoint(x: View) -> View:
    """Each matrix transposed and conjugated. A view for a real dtype, else a pending copy."""
    transposed = transpose_matrices("adjoint", x)
    return apply("conj", transposed) if x.dtype.kind == "c" else transposed
