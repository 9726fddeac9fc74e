"""Gaussian elimination with row pivoting: solutions, inverses and determinants.

Right-hand sides are eliminated along with the matrix, so only `factor` keeps L and the swaps.
Every stack here is non-empty and floating, and but for that function square.

A matrix is singular if a pivot is zero. Rounding seldom leaves it so, and nor can a pivot's size
tell singular from ill-conditioned. So a matrix with a tiny pivot is eliminated again, exactly.
"""

from typing import NamedTuple

from ..._dtypes import BOOL, INT32, real_part
from ..._engine.execute.launch import launch, launch_items
from ..._engine.execute.replay import replayed
from ..._engine.nodes import View, allocate
from ..._engine.record import copy, dense
from ..._engine.write import write
from ..._kernels.source import fixed
from ..._layout import divide_up
from ..elementwise import apply
from ..gather import take_along
from ..ranges import diagonal_numbers
from ..shape import expand, narrow
from . import blocking, triangular
from .blocking import PANEL, kernel_for
from .elimination import eliminate
from .stacks import REASON, read, submatrices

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
    swaps = allocate(a.device, INT32, a.shape[:2])
    eliminate(work, swaps, pivots, singular, False, b is None)
    if columns:
        replayed(triangular.solve)(square, x, False)
    # The swaps that the identity was spared come back as swaps of the inverse's columns.
    solution = copy(x) if b else take_along(x, expand(row_order(swaps, n, True), [1]), 2)
    find_singular(a, square, work, singular, pivots)
    return solution


def factor(a: View) -> tuple[View, View, View]:
    """LAPACK's form: L below U; the row that each step swapped in; whether a pivot is zero."""
    device, (count, n, columns) = a.device, a.shape
    pivots, singular = allocate(device, a.dtype, (count, n + 1)), allocate(device, BOOL, (count,))
    work, swaps = blocking.workspace(a, columns), allocate(device, INT32, (count, n))
    with device.lock:
        write(work, a)
        eliminate(work, swaps, pivots, singular, True, False)
    return copy(work), copy(narrow(swaps, 1, 0, min(n, columns))), singular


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


def determinants(a: View) -> Determinants:
    """Each determinant, its sign, and the logarithm of its modulus. Reads nothing back."""
    device, (count, n, _) = a.device, a.shape
    pivots = solve(a, submatrices(a, 0, n, 0, 0)).pivots
    results = [allocate(device, d, (count,)) for d in (a.dtype, a.dtype, real_part(a.dtype))]
    kernel = device.kernel(fixed("linalg/lu_determinant", a.dtype))
    launch_items(kernel, count, (pivots, *results, n), pivots.nbytes)
    return Determinants(*results)
