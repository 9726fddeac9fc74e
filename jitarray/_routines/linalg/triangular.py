"""Triangular systems, solved in place. The rows of each right-hand side must be contiguous."""

from ..._engine.execute.launch import launch
from ..._engine.nodes import View
from ..._layout import divide_up
from ..matmul import subtract_product
from .blocking import PANEL, kernel_for
from .stacks import read, submatrices

# The columns of the right-hand side that a CPU's work-item takes.
_CHUNK = 256


def substitute(lower: View, b: View, unit_diagonal: bool) -> None:
    """b = lower⁻¹ b, for triangles of at most PANEL rows. One launch."""
    device, (count, n, columns) = b.device, b.shape
    with device.lock:
        gpu = device.gpu_kernels
        kernel = kernel_for("triangular_solve_gpu" if gpu else "triangular_solve", b, panel=PANEL)
        chunk = min(PANEL, kernel.group_size) if gpu else _CHUNK
        chunks = divide_up(columns, chunk)
        arguments = (*read(lower), b, b.offset, *b.strides[:2], n, columns, int(unit_diagonal))
        launch(kernel, count * chunks, (*arguments, chunk, chunks), lower.nbytes + 2 * b.nbytes)


def solve(a: View, b: View, lower: bool, unit_diagonal: bool = False) -> None:
    """b = a⁻¹ b for one triangle of `a`, by halves, so that most of the work is in products."""
    _, n, columns = b.shape
    if n <= PANEL:
        if not lower:
            # Read backwards, an upper triangle is a lower one.
            (batch, down, across), (b_batch, b_down, _) = a.strides, b.strides
            a = a.restride(a.shape, (batch, -down, -across), (n - 1) * (down + across))
            b = b.restride(b.shape, (b_batch, -b_down, 1), (n - 1) * b_down)
        substitute(a, b, unit_diagonal)
        return
    half = divide_up(n, 2 * PANEL) * PANEL
    first, second = ((0, half), (half, n)) if lower else ((half, n), (0, half))
    known, rest = submatrices(b, *first, 0, columns), submatrices(b, *second, 0, columns)
    solve(submatrices(a, *first, *first), known, lower, unit_diagonal)
    subtract_product(rest, submatrices(a, *second, *first), known)
    solve(submatrices(a, *second, *second), rest, lower, unit_diagonal)
