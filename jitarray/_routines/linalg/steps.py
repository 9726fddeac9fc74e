"""A GPU's reduction to tridiagonal form by single steps, for the last columns of a matrix."""

from ..._engine.execute.launch import launch
from ..._engine.nodes import View
from ..._layout import divide_up
from ..._runtime.program import Kernel
from ..host import constant
from .blocking import FULL_GROUP, full_kernel

# The entries of a column that an item holds, and their bytes; the columns for one group.
_MOST_HELD, _HELD_BYTES, _FEWEST_LINES, _MOST_LINES = 8, 64, 4, 256


def _depth(columns: View) -> int:
    return min(_MOST_HELD, _HELD_BYTES // columns.dtype.itemsize)


def _kernel(columns: View) -> Kernel | None:
    return full_kernel("tridiagonal_step", columns, depth=_depth(columns))


def reach(columns: View) -> int:
    """How many of the last columns `finish` can take. None on a CPU."""
    return _depth(columns) * FULL_GROUP if _kernel(columns) else 0


def finish(columns: View, bands: View, taus: View, first: int) -> None:
    """Reduce the columns from `first` on, which are up to date, with a launch for each."""
    device, (stack, n, _), kernel = columns.device, columns.shape, _kernel(columns)
    assert kernel is not None
    vectors = constant("eigh", device, 0, columns.dtype, (stack, 4, n))
    for index in range(first, n):
        lines = n - index
        groups = max(device.compute_units // stack, divide_up(lines, _MOST_LINES))
        groups = min(groups, divide_up(lines, _FEWEST_LINES))
        arguments = columns, vectors, taus, bands, n, index, int(index == first), groups
        launch(kernel, stack * groups, arguments, 2 * stack * lines**2 * taus.dtype.itemsize)
