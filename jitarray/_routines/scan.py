"""Cumulative sums and products: fold each chunk, scan the chunks' totals, then write prefixes."""

from .._dtypes import INT64, DType
from .._kernels.reducers import scan_source
from .._lazy.graph import View, over_block
from .._lazy.record import dense
from .._lazy.tiling import divide_up
from .._runtime.device import Device
from .._runtime.memory import Block
from .elementwise import cast
from .host import constant
from .shape import around

# The largest state, a complex128 with its error.
_STATE_BYTES = 32
# A CPU runs fastest along a long stretch of memory. Elsewhere chunks are short, to be many.
_LONG_CHUNK = 4096
_SHORT_CHUNK = 32


def _scan(
    device: Device,
    name: str,
    dtype: DType,
    source: tuple[Block, int],
    sizes: tuple[int, int, int],
    of_states: bool,
) -> Block:
    outer, length, inner = sizes
    chunk = _SHORT_CHUNK if device.gpu_kernels or inner > 1 else _LONG_CHUNK
    chunks = divide_up(length, chunk)
    items, geometry = outer * chunks * inner, (length, inner, chunk, chunks)
    nbytes = outer * length * inner * (_STATE_BYTES if of_states else dtype.itemsize)
    states = device.pool.allocate(items * _STATE_BYTES if chunks > 1 else 0)
    if chunks > 1:
        totals = device.kernel(scan_source(name, dtype, of_states, False))
        totals.launch_items(items, (*source, states, *geometry), nbytes)
        states = _scan(device, name, dtype, (states, 0), (outer, chunks, inner), True)
    output = device.pool.allocate(nbytes)
    prefixes = device.kernel(scan_source(name, dtype, of_states, True))
    prefixes.launch_items(items, (*source, states, output, *geometry), 2 * nbytes)
    return output


def scan(name: str, x: View, dtype: DType, axis: int = 0) -> View:
    """The running "sum" or "prod" along an axis, in `dtype`."""
    device = x.device
    if not x.size:
        return constant(name, device, 0, dtype, x.shape)
    # C widens narrow scalars, which the code for vectors doesn't expect.
    working = dtype if dtype.itemsize >= 4 else INT64
    with device.lock:
        source = dense(cast(cast(x, dtype), working), "it was scanned")
        block = _scan(device, name, working, source, around(x.shape, axis), False)
    return cast(over_block(device, block, working, x.shape), dtype)
