"""Gaussian elimination of large matrices: a launch for each panel, and products for the rest."""

from ..._engine.execute.launch import launch, launch_items
from ..._engine.execute.replay import replayed
from ..._engine.nodes import View, allocate
from ..._engine.schedule.tiling import power_of_two
from ..._layout import divide_up
from ..._runtime.program import Kernel
from ..matmul import subtract_product
from ..shape import narrow
from . import blocking, mail, triangular
from .blocking import FULL_GROUP, PANEL, kernel_for
from .stacks import padded_length, submatrices

# The bytes of a panel that a GPU's item holds in its registers, and the most rows among them.
_HELD_BYTES, _MOST_HELD_ROWS = 512, 16
# The most rows whose places fit the keys of lu_panel_shared.cl.
_PLACES = 32768
# Many groups of this size fit a unit at once, which a stack of small matrices needs.
_SMALL_GROUP = 128


@replayed
def eliminate(
    work: View, swaps: View, pivots: View, singular: View, keeps_lower: bool, inverts: bool
) -> None:
    """Make each matrix upper triangular, with L or junk below. `swaps` has a place for each row.

    If it `inverts`, an identity stands beside each square and becomes the inverse of L. That is
    triangular, so the columns that no step has reached are left alone, even by the swaps.
    """
    device, (count, n, width) = work.device, work.shape
    parts = divide_up(n, FULL_GROUP)
    options = {"panel": PANEL, "group": _SMALL_GROUP if n <= _SMALL_GROUP else FULL_GROUP}
    shared = mail.kernel_for("lu_panel_shared", work, parts, **options) if n <= _PLACES else None
    if shared:
        scratch = mail.boxes(work, 2 * parts * (PANEL + 1))
    else:
        scratch = allocate(device, work.dtype, (count, PANEL, padded_length(n, work.dtype)))
    size, steps = blocking.block_size(device, n), min(n, width)
    for start in range(0, steps, size):
        stop = min(start + size, steps)
        # Within a block, a panel's columns and rows are brought up to date when their turn comes.
        for first in range(start, stop, PANEL):
            last = min(first + PANEL, steps)
            _update(work, (first, n), (first, last), (start, first))
            done = _factor_panel(work, first, last, shared, scratch, swaps, pivots, singular)
            swapped = narrow(work, 2, 0, n + first) if inverts else work
            _swap_rows(swapped, first, last, done, 0 if keeps_lower else start, swaps)
            end = n + last if inverts else width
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


def _holding_kernel(work: View, rows: int) -> Kernel | None:
    """The kernel that keeps a panel in a GPU's registers, if it fits. One serves a whole matrix."""
    if rows > _MOST_HELD_ROWS * FULL_GROUP:
        return None
    depth = min(_MOST_HELD_ROWS, max(2, power_of_two(divide_up(work.shape[1], FULL_GROUP))))
    span = min(PANEL // 2, _HELD_BYTES // (depth * work.dtype.itemsize))
    return blocking.full_kernel("lu_panel_held", work, panel=PANEL, depth=depth, span=span)


def _factor_panel(
    work: View, first: int, last: int, shared: Kernel | None, scratch: View, *outputs: View
) -> int:
    """Returns the number of columns in which it has swapped the rows: all of its own, or none."""
    device, (count, n, _) = work.device, work.shape
    head, tail = (work, *work.strides[:2], scratch), (*outputs, n, first, last - first)
    nbytes = 2 * count * (n - first) * (last - first) * work.dtype.itemsize
    if shared:
        parts = divide_up(n - first, FULL_GROUP)
        launch(shared, count * parts, (*head, parts, *tail), nbytes)
        return last - first
    pitch = scratch.shape[2] // blocking.pack_width(device, work.dtype)
    held = _holding_kernel(work, n - first)
    launch(held or kernel_for("lu_panel", work, panel=PANEL), count, (*head, pitch, *tail), nbytes)
    return 0 if held else last - first


def _swap_rows(work: View, first: int, last: int, done: int, left: int, swaps: View) -> None:
    count, n, end = work.shape
    arguments = (work, *work.strides[:2], swaps, n, first, last - first)
    nbytes = 4 * count * (last - first) * (end - left) * work.dtype.itemsize
    if work.device.gpu_kernels:
        kernel = kernel_for("lu_swap_gpu", work, panel=PANEL)
        runs = divide_up(end - left, min(PANEL, kernel.group_size))
        launch(kernel, count * runs, (*arguments, done, left, end, runs), nbytes)
    elif end - left > done:
        kernel, runs = kernel_for("lu_swap", work, panel=PANEL), divide_up(end - left, PANEL)
        launch_items(kernel, count * runs, (*arguments, left, end, runs), nbytes)
