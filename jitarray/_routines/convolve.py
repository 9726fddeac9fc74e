"""Convolution of two vectors by direct sums, so integers are exact and NaN stays where it is."""

from functools import partial

from .. import _dtypes
from .._dtypes import DType
from .._engine.execute.launch import launch
from .._engine.nodes import View, allocate
from .._engine.record import dense
from .._kernels.source import fixed
from .._layout import divide_up
from .._runtime.device import Device
from . import reduce
from .elementwise import apply, cast
from .shape import reshape

_REASON = "it was convolved"
# The taps that a work-item takes. Rusticl allows it 65,535 rounds.
_MIN_SLICE, _MAX_SLICE = 1024, 16384
# Vectors of sums in a CPU's registers, and the results of a GPU's work-item.
_CPU_VECTORS, _GPU_RESULTS = 8, 4
# The least multiplications that are worth a CPU's work-item.
_CPU_WORK = 1 << 16
_GROUPS_PER_UNIT = 8


def convolve(a: View, b: View, start: int, count: int) -> View:
    """`count` terms of the full convolution from `start` on, for non-empty vectors of one dtype."""
    dtype = _dtypes.working(a.dtype)
    signal, short = (a, b) if a.size >= b.size else (b, a)
    signal, taps = cast(signal, dtype), cast(flipped(short), dtype)
    shift = start - (taps.size - 1)
    tile = _tile(a.device, dtype, a.device.group_size)[0]
    whole_windows = shift >= 0 and start + count <= signal.size
    if whole_windows and 4 * count <= min(tile, taps.size):
        # Most of a tile would be idle, so these are a few dot products.
        windows = signal.restride((count, taps.size), signal.strides * 2, shift * signal.strides[0])
        return cast(reduce.fold("sum", apply("multiply", windows, taps), dtype, 1), a.dtype)
    return cast(_sliding_sums(signal, taps, shift, count), a.dtype)


def flipped(x: View) -> View:
    """A view of a non-empty vector, from its end."""
    return x.restride(x.shape, (-x.strides[0],), (x.size - 1) * x.strides[0])


def _tile(device: Device, dtype: DType, group_size: int) -> tuple[int, int]:
    """The results that a work-group makes at a time, and its vector width."""
    if device.gpu_kernels:
        return _GPU_RESULTS * group_size, 1
    width = max(2, min(16, device.vector_bytes // max(4, _dtypes.real_part(dtype).itemsize)))
    # A complex result takes four sums.
    return _CPU_VECTORS * width // (4 if dtype.kind == "c" else 1), width


def _source(device: Device, dtype: DType, group_size: int) -> str:
    tile, width = _tile(device, dtype, group_size)
    template = "convolve/gpu" if device.gpu_kernels else "convolve/cpu"
    return fixed(template, dtype, width, tile=tile, group=group_size)


def _sliding_sums(signal: View, taps: View, shift: int, count: int) -> View:
    device, dtype = signal.device, signal.dtype
    kernel = device.fitted_kernel(partial(_source, device, dtype))
    tile = _tile(device, dtype, kernel.group_size)[0]
    tiles_per_group = 1 if device.gpu_kernels else divide_up(_CPU_WORK, tile * taps.size)
    groups = divide_up(count, tile * tiles_per_group)
    # Few results with many taps fill the device by taking slices of the taps side by side.
    slices = max(1, min(_GROUPS_PER_UNIT * device.compute_units // groups, taps.size // _MIN_SLICE))
    length = min(_MAX_SLICE, divide_up(taps.size, slices))
    sums = allocate(device, dtype, (slices, count))
    with device.lock:
        inputs = *dense(signal, _REASON), signal.size, *dense(taps, _REASON), taps.size
        for first_tap in range(0, taps.size, slices * length):
            sizes = count, shift, first_tap, length, tiles_per_group, groups
            arguments = *inputs, sums, *sizes
            launch(kernel, groups * slices, arguments, signal.nbytes + sums.nbytes)
    return reduce.fold("sum", sums, dtype, 0) if slices > 1 else reshape(sums, (count,))
