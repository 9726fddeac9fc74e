"""Triangular systems, solved in place. The rows of each right-hand side must be contiguous."""

from ..._engine.execute.launch import launch
from ..._engine.nodes import View
from ..._layout import divide_up
from ..._runtime.program import Kernel
from ..matmul import subtract_product
from .blocking import PANEL, kernel_for
from .stacks import read, submatrices

# The columns of the right-hand side that a work-group takes.
_CPU_CHUNK, _GPU_CHUNK = 256, 64
# Up to this many columns, each gets a work-group of its own, which takes many more rows.
_CPU_COLUMNS, _GPU_COLUMNS_PER_UNIT, _CPU_VECTOR_ROWS = 4, 2, 256


def _vector_kernel(b: View) -> Kernel:
    return kernel_for("triangular_vector", b, rows=_CPU_VECTOR_ROWS)


def _most_rows(b: View) -> int:
    """The rows of the largest triangle that one launch solves."""
    (count, n, columns), gpu = b.shape, b.device.gpu_kernels
    few = max(1, _GPU_COLUMNS_PER_UNIT * b.device.compute_units // count) if gpu else _CPU_COLUMNS
    if n <= PANEL or columns > few:
        return PANEL
    return max(PANEL, _vector_kernel(b).group_size) if gpu else _CPU_VECTOR_ROWS


def substitute(lower: View, b: View, unit_diagonal: bool) -> None:
    """b = lower⁻¹ b in one launch, which takes PANEL rows, or `_most_rows`."""
    device, (count, n, columns) = b.device, b.shape
    with device.lock:
        arguments = (*read(lower), b, b.offset, *b.strides[:2], n, columns, int(unit_diagonal))
        nbytes = lower.nbytes + 2 * b.nbytes
        if n > PANEL:
            launch(_vector_kernel(b), count * columns, arguments, nbytes)
            return
        name = "triangular_solve_gpu" if device.gpu_kernels else "triangular_solve"
        kernel = kernel_for(name, b, _GPU_CHUNK, panel=PANEL)
        chunk = kernel.group_size if device.gpu_kernels else _CPU_CHUNK
        chunks = divide_up(columns, chunk)
        launch(kernel, count * chunks, (*arguments, chunk, chunks), nbytes)


def solve(a: View, b: View, lower: bool, unit_diagonal: bool = False) -> None:
    """b = a⁻¹ b for one triangle of `a`, by halves, so that most of the work is in products."""
    _, n, columns = b.shape
    most = _most_rows(b)
    if n <= most:
        if not lower:
            # Read backwards, an upper triangle is a lower one.
            (batch, down, across), (b_batch, b_down, _) = a.strides, b.strides
            a = a.restride(a.shape, (batch, -down, -across), (n - 1) * (down + across))
            b = b.restride(b.shape, (b_batch, -b_down, 1), (n - 1) * b_down)
        substitute(a, b, unit_diagonal)
        return
    half = divide_up(n, 2 * most) * most
    first, second = ((0, half), (half, n)) if lower else ((half, n), (0, half))
    known, rest = submatrices(b, *first, 0, columns), submatrices(b, *second, 0, columns)
    solve(submatrices(a, *first, *first), known, lower, unit_diagonal)
    subtract_product(rest, submatrices(a, *second, *first), known)
    solve(submatrices(a, *second, *second), rest, lower, unit_diagonal)
