"""The vector work of two Krylov methods, in few launches and with no scalar read by the host.

Vectors are real and not empty.
"""

from typing import Any

from ..._dtypes import BOOL
from ..._engine.execute.launch import launch
from ..._engine.nodes import View, allocate
from ..._engine.record import dense
from ..._layout import divide_up
from ..host import item
from .blocking import kernel_for

_REASON = "an iteration read it"
# The rows that `extend_basis` takes at most.
MOST_ROWS = 256
# For each family: the chunk that is worth a group, and the most groups, as each reads all parts.
_CHUNKS = {False: (1 << 13, 64), True: (1 << 10, 512)}


def _chunks(x: View) -> tuple[int, int]:
    """The number of work-groups, and the length of their chunks."""
    least, most = _CHUNKS[x.device.gpu_kernels]
    chunk = divide_up(x.size, 256 * min(most, divide_up(x.size, least))) * 256
    return divide_up(x.size, chunk), chunk


class Gradients:
    """Conjugate gradients, but for the products. It changes `x` and `r`, which must be whole."""

    # Rows of partial sums. Those of r·r and r·z alternate between two.
    _SQUARES, _RHO, _CURVATURE = 0, 2, 4

    def __init__(self, x: View, r: View, tolerance: float) -> None:
        self.x, self.r, self.p = x, r, allocate(x.device, x.dtype, x.shape)
        self._groups, chunk = _chunks(x)
        self._sums = allocate(x.device, x.dtype, (5, self._groups))
        self._constants, self._step, self._rho = (tolerance, x.size, chunk), 0, self._SQUARES
        stages = "dot", "turn", "advance", "judge"
        self._kernels = {k: kernel_for("krylov_gradients", x, stage=k) for k in stages}
        self._launch("dot", 1, r, 0, r, 0, self._SQUARES)

    def _launch(self, stage: str, passes: int, *arguments: Any) -> None:
        common = self._sums, self._groups, self._SQUARES + self._step % 2, *self._constants
        groups = self._groups if passes else 1
        launch(self._kernels[stage], groups, arguments + common, passes * self.x.nbytes)

    def is_done(self) -> bool:
        """Whether the residual is under the tolerance. It waits for the device."""
        verdict = allocate(self.x.device, BOOL, ())
        self._launch("judge", 0, verdict)
        return bool(item(verdict))

    def turn(self, z: View | None) -> None:
        """Make the next direction `p` from the preconditioned residual, or from `r` itself."""
        before, side = self._rho, self._step % 2
        self._rho = side + (self._SQUARES if z is None else self._RHO)
        with self.x.device.lock:
            source = (self.r, 0) if z is None else dense(z, _REASON)
            if z is not None:
                self._launch("dot", 2, self.r, 0, *source, self._rho)
            self._launch("turn", 3, self.p, *source, self._rho, before, int(not self._step))

    def advance(self, q: View) -> None:
        """Go along `p`, whose product with the matrix is `q`."""
        rows = self._rho, self._CURVATURE, self._SQUARES + 1 - self._step % 2
        with self.x.device.lock:
            product = dense(q, _REASON)
            self._launch("dot", 2, self.p, 0, *product, self._CURVATURE)
            self._launch("advance", 6, self.x, self.r, self.p, *product, *rows)
        self._step += 1


def extend_basis(basis: View, k: int, w: View) -> View:
    """Make row k of a whole matrix from `w`. Returns its parts along the rows, then the rest."""
    device, (groups, chunk) = w.device, _chunks(w)
    kernel = kernel_for("krylov_project", w, most_rows=MOST_ROWS)
    column = allocate(device, w.dtype, (k + 1,))
    sums = [allocate(device, w.dtype, (groups, k + 1)) for _ in range(2)]
    with device.lock:
        source = dense(w, _REASON)
        for stage in range(4):
            arguments = basis, k, *source, *sums, column, stage, w.size, chunk
            launch(kernel, groups, arguments, (2 + k * (stage < 3)) * w.nbytes)
            sums.reverse()
    return column
