"""The Cholesky factorisation of non-empty, square, floating stacks."""

from ..._dtypes import BOOL
from ..._engine.execute.launch import launch
from ..._engine.execute.replay import replayed
from ..._engine.nodes import View, allocate
from ..._engine.write import write
from ..._layout import divide_up
from ..matmul import adjoint, subtract_product
from ..shape import transpose_matrices
from . import blocking
from .blocking import FULL_GROUP, PANEL
from .lu import find_singular
from .stacks import read, submatrices

# Only a triangle needs updating, which is done in strips this high. A GPU would rather do some
# needless arithmetic than wait for more launches.
CPU_STRIP, GPU_STRIP = 256, 2048
# The most columns that a team takes beside the diagonal: about a first-level cache's worth.
_CHUNK = 128


def cholesky(a: View, upper: bool) -> tuple[View, View]:
    """The factors, from the same triangle of `a`, and whether each matrix has none."""
    device, (count, n, _) = a.device, a.shape
    factor, failed = allocate(device, a.dtype, a.shape), allocate(device, BOOL, (count,))
    # The upper factor of a matrix's transpose is the transpose of its lower factor.
    a, u = (x if upper else transpose_matrices("cholesky", x) for x in (a, factor))
    with device.lock:
        if n <= blocking.team_columns(a, n):
            _factor_rows(a, u, failed, 0, n)
        else:
            _factor_large(a, u, failed)
    return factor, failed


def _factor_large(a: View, u: View, failed: View) -> None:
    work = blocking.workspace(a, a.shape[1])
    write(work, a)
    _factor_by_panels(work, u, failed)
    find_singular(a, u, work, failed)


@replayed
def _factor_by_panels(work: View, u: View, failed: View) -> None:
    device, n = work.device, work.shape[1]
    size, strip = blocking.block_size(device, n), GPU_STRIP if device.gpu_kernels else CPU_STRIP
    for start in range(0, n, size):
        stop = min(start + size, n)
        for first in range(start, stop, PANEL):
            last = min(first + PANEL, n)
            if first > start:
                _update(work, u, first, last, (start, first))
            _factor_rows(work, u, failed, first, last)
        for top in range(stop, n, strip):
            _update(work, u, top, min(top + strip, n), (start, stop))


def _update(work: View, u: View, top: int, bottom: int, steps: tuple[int, int]) -> None:
    """Apply a range of finished rows of `u` to a strip of `work`, from the diagonal on."""
    n = work.shape[1]
    left, right = adjoint(submatrices(u, *steps, top, bottom)), submatrices(u, *steps, top, n)
    subtract_product(submatrices(work, top, bottom, top, n), left, right)


def _factor_rows(a: View, u: View, failed: View, first: int, last: int) -> None:
    """Make the rows of `u` from `first` to `last`, and the zeros in those columns."""
    (count, n, _), rows = a.shape, last - first
    source, target = (submatrices(x, first, last, first, n) for x in (a, u))
    arguments = (
        *read(source),
        *(target, target.offset, *target.strides),
        *(failed, int(first == 0), n - first, rows),
    )
    nbytes = 2 * source.nbytes
    if rows < n and (kernel := blocking.full_kernel("cholesky_panel", a, panel=PANEL)):
        chunks = max(1, divide_up(n - last, FULL_GROUP - PANEL))
        launch(kernel, count * chunks, (*arguments, chunks), nbytes)
        return
    chunk = min(n - last, _CHUNK, blocking.team_columns(a, rows) - rows)
    chunks = divide_up(n - last, chunk) if chunk else 1
    arguments += chunk, chunks
    blocking.launch_teams("cholesky_rows", a, count * chunks, rows, rows + chunk, arguments, nbytes)
