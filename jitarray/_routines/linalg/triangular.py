"""Triangular systems, solved in place. The rows of each right-hand side must be contiguous."""

from ..._engine.execute.launch import launch
from ..._engine.nodes import View
from ..._layout import divide_up
from ..matmul import subtract_product
from .blocking import PANEL, kernel_for
from .stacks import read, submatrices

# The columns of the right-hand side that one work-group takes.
_CHUNK = 256


def substitute(lower: View, b: View, unit_diagonal: bool) -> None:
    """b = lower⁻¹ b, for triangles of at most PANEL rows. One launch."""
    device, (count, n, columns) = b.device, b.shape
    chunks = divide_up(columns, _CHUNK)
    with device.lock:
        arguments = (*read(lower), b, b.offset, *b.strides[:2])
        kernel = kernel_for("triangular_solve", b, panel=PANEL)
        launch(
            kernel,
            count * chunks,
            (*arguments, n, columns, int(unit_diagonal), _CHUNK, chunks),
            lower.nbytes + 2 * b.nbytes,
        )


def solve_upper(upper: View, b: View) -> None:
    """b = upper⁻¹ b, by halves, so that most of the work is in matrix products."""
    _, n, columns = b.shape
    if n <= PANEL:
        # Read backwards, an upper triangle is a lower one.
        (batch, down, across), (b_batch, b_down, _) = upper.strides, b.strides
        lower = upper.restride(upper.shape, (batch, -down, -across), (n - 1) * (down + across))
        substitute(lower, b.restride(b.shape, (b_batch, -b_down, 1), (n - 1) * b_down), False)
        return
    half = divide_up(n, 2 * PANEL) * PANEL
    top, bottom = submatrices(b, 0, half, 0, columns), submatrices(b, half, n, 0, columns)
    solve_upper(submatrices(upper, half, n, half, n), bottom)
    subtract_product(top, submatrices(upper, 0, half, half, n), bottom)
    solve_upper(submatrices(upper, 0, half, 0, half), top)
