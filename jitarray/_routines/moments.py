"""Sums of products of deviations, without storing the deviations."""

from .._engine.nodes import View, allocate
from . import gemm, reduce
from .matmul import adjoint
from .shape import expand, reshape

# Elements from which saving a pass over them is worth a kernel of its own.
_WORTH_CENTRING = 1 << 20


def scatter_matrix(x: View, means: View) -> View | None:
    """d @ d.T, where d is a matrix less a fresh column of means, if one kernel can do that."""
    if not x.device.gpu_kernels or x.dtype.kind != "f" or x.size < _WORTH_CENTRING:
        return None
    a, rows = expand(x, [0]), x.shape[0]
    product = gemm.centred(gemm.plan(a, adjoint(a)), reshape(means, (rows,)))
    if product is None:
        return None
    parts = allocate(x.device, x.dtype, (product.slices, rows, rows))
    with x.device.lock:
        gemm.multiply(product, a, adjoint(a), parts, subtract=False, upper=False)
    return reduce.fold("sum", parts, x.dtype, 0)
