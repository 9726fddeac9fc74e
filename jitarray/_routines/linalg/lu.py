"""Gaussian elimination with row pivoting: solutions, inverses and determinants.

Right-hand sides are eliminated along with the matrix, so only `factor` keeps L and the swaps.
Every stack here is non-empty and floating, and but for that function square.

A matrix is singular if a pivot is zero. Rounding seldom leaves it so, and nor can a pivot's size
tell singular from ill-conditioned. So a matrix with a tiny pivot is eliminated again, exactly.
"""

from typing import NamedTuple

from ..._dtypes import BOOL, INT32, real_part
from ..._engine.execute.launch import launch, launch_items
from ..._engine.nodes import View, allocate
from ..._engine.record import copy, dense
from ..._engine.write import write
from ..._kernels.source import fixed
from ..._layout import divide_up
from ..elementwise import apply
from ..matmul import subtract_product
from ..ranges import diagonal_numbers
from ..shape import narrow
from . import blocking, triangular
from .blocking import PANEL, kernel_for
from .stacks import REASON, padded_length, read, submatrices

# The exact elimination has one work-group and no products, so a large matrix would take too long.
# Rusticl would cut its loops short sooner than that.
EXACT_UP_TO, SHORT_LOOPS_EXACT_UP_TO = 512, 256


class Elimination(NamedTuple):
    solution: View
    # U's diagonal, negated wherever rows were swapped, then the power of two that scaled the
    # matrix. A singular matrix has a zero among them.
    pivots: View
    # For each matrix, whether it is singular.
    singular: View


class Determinants(NamedTuple):
    values: View
    signs: View
    logarithms: View


def solve(a: View, b: View | None) -> Elimination:
    """Solve a @ x = b, for stacks of one length and dtype. None stands for the identity."""
    device, (count, n, _) = a.device, a.shape
    columns, width = n if b is None else b.shape[2], blocking.pack_width(device, a.dtype)
    pivots, singular = allocate(device, a.dtype, (count, n + 1)), allocate(device, BOOL, (count,))
    # In local memory, the right-hand sides start at a whole pack.
    held = divide_up(n, width) * width + columns
    with device.lock:
        if held > blocking.team_columns(a, n):
            return Elimination(_solve_large(a, b, columns, pivots, singular), pivots, singular)
        x = allocate(device, a.dtype, (count, n, columns))
        arguments = (*read(a), *read(b or a), x, pivots, singular, n, columns, int(b is None))
        blocking.launch_teams("lu_small", a, count, n, held, arguments, a.nbytes + 2 * x.nbytes)
    return Elimination(x, pivots, singular)


def _solve_large(a: View, b: View | None, columns: int, pivots: View, singular: View) -> View:
    n = a.shape[1]
    work = blocking.workspace(a, n + columns)
    square, x = submatrices(work, 0, n, 0, n), submatrices(work, 0, n, n, n + columns)
    write(square, a)
    write(x, b or apply("equal", diagonal_numbers(a.device, n, n), 0))
    _scale(work, pivots)
    _eliminate(work, pivots, singular)
    if columns:
        triangular.solve(square, x, lower=False)
    solution = copy(x)
    find_singular(a, square, work, singular, pivots)
    return solution


def factor(a: View) -> tuple[View, View, View]:
    """LAPACK's form: L below U; the row that each step swapped in; whether a pivot is zero."""
    device, (count, n, columns) = a.device, a.shape
    pivots, singular = allocate(device, a.dtype, (count, n + 1)), allocate(device, BOOL, (count,))
    work, swaps = blocking.workspace(a, columns), allocate(device, INT32, (count, min(n, columns)))
    with device.lock:
        write(work, a)
        _eliminate(work, pivots, singular, swaps)
    return copy(work), swaps, singular


def row_order(swaps: View, n: int, inverse: bool) -> View:
    """For each of n rows after a stack of swaps, the row that it was. `inverse` undoes them."""
    device, (count, steps) = swaps.device, swaps.shape
    order = allocate(device, INT32, (count, n))
    with device.lock:
        arguments = *dense(swaps, REASON), steps, order, n, int(inverse)
        kernel = device.kernel(fixed("linalg/lu_order", INT32))
        launch_items(kernel, count * n, arguments, order.nbytes)
    return order


def _scale(work: View, pivots: View) -> None:
    """Make room for entries near the dtype's maximum to grow."""
    device, (count, n, end) = work.device, work.shape
    strips = divide_up(n, PANEL)
    ranges = allocate(device, INT32, (count, strips, 2))
    arguments = (work, *work.strides[:2], ranges, pivots, n, end, strips)
    kernel = kernel_for("lu_scale", work, panel=PANEL)
    launch(kernel, count * strips, (*arguments, 1), work.nbytes)
    launch(kernel, count * strips, (*arguments, 0), ranges.nbytes)


def find_singular(a: View, u: View, work: View, failed: View, pivots: View | None = None) -> None:
    """Fail the singular matrices that a factorisation by panels let through. Spoils `work`.

    `u` is the triangular factor: LU's if there are `pivots`, else Cholesky's.
    """
    device, (count, n, _) = a.device, a.shape
    if n > (SHORT_LOOPS_EXACT_UP_TO if device.ends_long_loops else EXACT_UP_TO):
        return
    outputs = [view for view in (failed, pivots) if view is not None]
    arguments = (*read(a), *read(u), work, work.strides[0], *outputs, n)
    kernel = kernel_for("lu_exact", a, capacity=0, hermitian=int(pivots is None))
    launch(kernel, count, arguments, a.nbytes // 2)


def _eliminate(work: View, pivots: View, singular: View, record: View | None = None) -> None:
    """Make each matrix upper triangular. Below the diagonal is junk, or L if swaps are recorded."""
    device, (count, n, end) = work.device, work.shape
    scratch = allocate(device, work.dtype, (count, PANEL, padded_length(n, work.dtype)))
    swaps = allocate(device, INT32, (count, PANEL))
    size, steps = blocking.block_size(device, n), min(n, end)
    for start in range(0, steps, size):
        stop = min(start + size, steps)
        # Within a block, a panel's columns and rows are brought up to date when their turn comes.
        for first in range(start, stop, PANEL):
            last = min(first + PANEL, steps)
            _update(work, (first, n), (first, last), (start, first))
            _factor_panel(work, first, last, scratch, swaps, pivots, singular)
            if record is not None:
                write(narrow(record, 1, first, last), narrow(swaps, 1, 0, last - first))
                _swap_rows(work, first, last, 0, swaps)
            elif last < end:
                _swap_rows(work, first, last, start, swaps)
            if last < end:
                _update(work, (first, last), (last, end), (start, first))
                lower = submatrices(work, first, last, first, last)
                triangular.substitute(lower, submatrices(work, first, last, last, end), True)
        _update(work, (stop, n), (stop, end), (start, stop))


def _update(
    work: View, rows: tuple[int, int], columns: tuple[int, int], steps: tuple[int, int]
) -> None:
    """Apply a range of elimination steps to a rectangle."""
    if steps[0] < steps[1] and rows[0] < rows[1]:
        factors = submatrices(work, *rows, *steps), submatrices(work, *steps, *columns)
        subtract_product(submatrices(work, *rows, *columns), *factors)


def _factor_panel(work: View, first: int, last: int, scratch: View, *outputs: View) -> None:
    device, (count, n, _) = work.device, work.shape
    pitch = scratch.shape[2] // blocking.pack_width(device, work.dtype)
    arguments = (
        *(work, *work.strides[:2], scratch, pitch),
        *outputs,
        *(n, first, last - first),
    )
    nbytes = 2 * count * (n - first) * (last - first) * work.dtype.itemsize
    kernel = kernel_for("lu_panel", work, panel=PANEL)
    launch(kernel, count, arguments, nbytes)


def _swap_rows(work: View, first: int, last: int, left: int, swaps: View) -> None:
    count, _, end = work.shape
    run = 1 if work.device.gpu_kernels else PANEL
    runs = divide_up(end - left, run)
    arguments = (work, *work.strides[:2], swaps)
    nbytes = 4 * count * (last - first) * (end - left) * work.dtype.itemsize
    kernel = kernel_for("lu_swap", work, panel=PANEL, run=run)
    launch_items(kernel, count * runs, (*arguments, first, last - first, left, end, runs), nbytes)


def determinants(a: View) -> Determinants:
    """Each determinant, its sign, and the logarithm of its modulus. Reads nothing back."""
    device, (count, n, _) = a.device, a.shape
    pivots = solve(a, submatrices(a, 0, n, 0, 0)).pivots
    results = [allocate(device, d, (count,)) for d in (a.dtype, a.dtype, real_part(a.dtype))]
    kernel = device.kernel(fixed("linalg/lu_determinant", a.dtype))
    launch_items(kernel, count, (pivots, *results, n), pivots.nbytes)
    return Determinants(*results)
