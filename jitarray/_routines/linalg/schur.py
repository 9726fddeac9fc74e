"""The QR algorithm, which brings Hessenberg matrices to Schur form.

A real matrix stays real, and keeps a 2 x 2 diagonal block for each pair of conjugate eigenvalues.
"""

from typing import Any

from ..._dtypes import BOOL, INT32
from ..._engine.nodes import View, allocate
from ..._engine.write import write
from ..host import constant, to_host
from ..matmul import adjoint, matmul
from ..shape import narrow
from .hessenberg import frame_arguments, new_frame
from .householder import group_size, launch_groups
from .stacks import corner, transposed

# Up to this order, one work-group solves a matrix. A GPU's many groups also suit a larger order,
# given enough matrices.
_SMALL = 160
_GPU_STACKED, _GPU_STACK = 512, 4
# Bulges in a sweep, of two shifts each, and the rows in the deflation window for each bulge.
_MIN_BULGES, _MAX_BULGES, _ROWS_PER_BULGE = 8, 32, 24
_WINDOW_PER_BULGE = 3
# Deflating this share of a window makes another try more promising than a sweep.
_GOOD_SHARE = 0.15
# Sweeps without a solved eigenvalue after which to give up.
MAX_STALL = 300


def schur(frame: View) -> View:
    """Bring each matrix of a frame to Schur form in place, and tell which did not converge.

    If the frame has no rows above its matrices, only their diagonal blocks are computed.
    """
    device, (stack, rows, n) = frame.device, frame.shape
    stacked = device.gpu_kernels and stack >= _GPU_STACK and n <= _GPU_STACKED
    with device.lock:
        if n > _SMALL and not stacked:
            solved = all(_LargeMatrix(narrow(frame, 0, k, k + 1)).solve() for k in range(stack))
            return constant("eig", device, not solved, BOOL, (stack,))
        unconverged = allocate(device, BOOL, (stack,))
        arguments = [unconverged, *frame_arguments(frame)]
        size = group_size(device, rows * n)
        launch_groups("schur_small", frame, stack, size, arguments, bulges=1, max_stall=MAX_STALL)
    return unconverged


class _LargeMatrix:
    """Sweeps with many shifts, and early deflation.

    Kernels work on a window of the diagonal, and products take each window's transformation to the
    rest of the frame. The host reads four integers for each try at deflation.
    """

    def __init__(self, frame: View) -> None:
        device, (_, rows, n) = frame.device, frame.shape
        self.frame, self.above, self.n = frame, rows - n, n
        self.bulges = min(max(n // _ROWS_PER_BULGE, _MIN_BULGES), _MAX_BULGES)
        # A chain of bulges fills half of a window. Two more columns serve the kernels.
        largest = 6 * self.bulges + 2
        self.window = new_frame(frame, 2 * largest, largest + 2)
        self.shifts = allocate(device, frame.dtype, (self.bulges, 4))
        self.state = allocate(device, INT32, (4,))

    def solve(self) -> bool:
        """Whether the iteration converged."""
        high, stalled, size = self.n, 0, _WINDOW_PER_BULGE * self.bulges
        while high and stalled < MAX_STALL:
            top = max(0, high - size)
            arguments = [self.bulges, stalled, self.state]
            self._run("schur_deflate", top, high, high, arguments, bulges=1, max_stall=MAX_STALL)
            low, remaining, bulges, converged = to_host(self.state).tolist()
            if not converged:
                return False
            if high - remaining < _GOOD_SHARE * size and remaining - low > size:
                self._sweep(low, remaining, bulges)
            high, stalled = remaining, stalled + 1 if remaining == high else 0
        return not high

    def _sweep(self, low: int, high: int, bulges: int) -> None:
        """Chase bulges through a block. `start` and `stop` are rows of the leading one."""
        chain = 3 * (bulges - 1)
        start, end = low, high - 1 + chain
        while start < end:
            top = max(low, start - chain)
            bottom = min(top + 6 * self.bulges + 2, high)
            stop = end if bottom == high else bottom - 3
            arguments = [bulges, low, high, start, stop]
            self._run("schur_sweep", top, bottom, high, arguments, bulges=_MAX_BULGES)
            start = stop

    def _run(
        self, name: str, top: int, bottom: int, high: int, arguments: list[Any], **options: int
    ) -> None:
        """Launch a kernel on a window, then transform the rows beside it and the columns above."""
        frame, above, size = self.frame, self.above, bottom - top
        matrix = [frame, frame.offset + above, frame.strides[2]]
        window = [self.window, self.window.strides[2], top, size]
        arguments = [*matrix, *window, self.shifts, *arguments]
        launch_groups(name, self.window, 1, frame.device.group_size, arguments, **options)

        u = narrow(narrow(self.window, 1, 0, size), 2, 1, size + 1)
        beside = corner(narrow(frame, 1, 0, above + bottom), above + top, bottom)
        beside = narrow(beside, 2, 0, (self.n if above else high) - bottom)
        _write_product(beside, adjoint(u), beside)
        over = narrow(narrow(frame, 1, 0, above + top), 2, top, bottom)
        _write_product(over, over, u)


def _write_product(target: View, a: View, b: View) -> None:
    """target = a @ b, computed by columns as the target is stored."""
    if target.size:
        write(transposed(target), matmul(transposed(b), transposed(a)))
