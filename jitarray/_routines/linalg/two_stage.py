"""A CPU's reductions to tridiagonal and bidiagonal form where only the values are wanted.

Products of small blocks take the matrix to a band, with one pass over memory for each panel
instead of each column. Then bulges are chased down the band. The reflectors aren't kept.
"""

from ... import _dtypes
from ..._engine.execute.launch import launch
from ..._engine.nodes import View, allocate
from ..._layout import divide_up
from ..host import constant
from ..shape import narrow
from .householder import block_side, source
from .stacks import padded_length, read
from .streamed import run_steps

# The least order for which two stages beat one.
_SMALLEST = 500
# The bytes that a work-group must pass over to repay a launch.
_SHARE = 1 << 15
# The panels that a work-group keeps.
_HERMITIAN_PANELS, _GENERAL_PANELS = 6, 8


def pays(a: View) -> bool:
    return not a.device.gpu_kernels and a.shape[2] >= _SMALLEST


def tridiagonal(a: View) -> View:
    """The bands of a Hermitian matrix, as `bands.tridiagonalise` gives them."""
    side, n = block_side(a), a.shape[1]
    sizes = [(n - k) ** 2 // 2 for k in range(0, n, side)]
    return _reduced(a, "band_hermitian", _HERMITIAN_PANELS, sizes, singular=0)


def bidiagonal(a: View) -> View:
    """The bands of a matrix that isn't wide, as `bands.bidiagonalise` gives them."""
    side, (_, m, n) = block_side(a), a.shape
    sizes = [(m - k) * (n - k) for k in range(0, n, side) for _ in ("left", "right")]
    return _reduced(a, "band_general", _GENERAL_PANELS, sizes[:-1], singular=1)


def _reduced(a: View, name: str, kept: int, sizes: list[int], singular: int) -> View:
    device, dtype, (stack, m, n), side = a.device, a.dtype, a.shape, block_side(a)
    down, across = divide_up(m, side), divide_up(n, side)
    # Scratch takes one block more than a panel has, and at least four.
    pitch = padded_length(max(4, down + 1) * side**2, dtype)
    panels = narrow(allocate(device, dtype, (stack, across, pitch)), 2, 0, down * side**2)
    band = constant("eigh", device, 0, dtype, (stack, (across + 1) * 3 * side**2))
    bands = allocate(device, _dtypes.real_part(dtype), (stack, 2, n))
    with device.lock:
        pack = device.kernel(source("band_pack", a, 1, side=side, singular=singular))
        launch(pack, stack * down, [*read(a), panels, m, n, pitch], 2 * a.nbytes)
        run_steps(name, kept, panels, [band, band.shape[1]], sizes, _SHARE)
        chase = device.kernel(source("band_chase", a, 1, singular=singular))
        launch(chase, stack, [band, band.shape[1], bands, n], n * band.nbytes)
    return bands
