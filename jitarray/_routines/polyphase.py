"""FIR filters between upsampling and downsampling, with no work spent on what either discards."""

import numpy as np

from .._engine.execute.launch import launch, launch_items
from .._engine.nodes import View, allocate
from .._engine.record import dense
from .._kernels.source import fixed
from .._layout import checked_shape, divide_up
from . import host
from .host import HostArray
from .window.slide import table

# A CPU's lanes, the least multiplications that are worth its work-item, and a GPU's results.
_CPU_WIDTH, _CPU_WORK, _GPU_RESULTS = 8, 1 << 18, 4


def filter_rows(x: View, taps: HostArray, up: int, down: int, shift: int, count: int) -> View:
    """Terms shift, shift + down, ... of the convolution of `taps` with each upsampled row.

    `x` and `taps` are real, `shift` isn't negative, and the signal is zero beyond its ends.
    """
    device, dtype, length = x.device, x.dtype, x.shape[-1]
    shape = checked_shape("upfirdn", (*x.shape[:-1], count))
    checked_shape("upfirdn", (count + _GPU_RESULTS * up) * down + shift)
    if 0 in shape or not length:
        return host.constant("upfirdn", device, 0, dtype, shape)
    rows, tap_count = x.size // length, divide_up(taps.size, up)
    phases = np.pad(taps.astype(dtype), (0, -taps.size % up)).reshape(tap_count, up)[::-1]
    if device.gpu_kernels:
        phases = phases[:, (np.arange(up) * down + shift) % up]
    weights = table(device, phases if device.gpu_kernels else phases.T, dtype)
    sums = allocate(device, dtype, shape)
    with device.lock:
        inputs = *dense(x, "it was filtered"), length, weights, tap_count
        arguments, nbytes = (*inputs, sums, count, up, down, shift), x.nbytes + sums.nbytes
        if device.gpu_kernels:
            kernel = device.kernel(fixed("polyphase/gpu", dtype, results=_GPU_RESULTS))
            span = up * divide_up(count, up * _GPU_RESULTS)
            parts = min(span, count)
            launch_items(kernel, rows * parts, (*arguments, span, parts), nbytes)
        else:
            kernel = device.kernel(fixed("polyphase/cpu", dtype, _CPU_WIDTH))
            span = 64 * divide_up(_CPU_WORK, 64 * tap_count)
            items = rows * (parts := divide_up(count, span))
            size = kernel.items_per_group if count * tap_count < _CPU_WORK // 16 else 1
            launch(kernel, divide_up(items, size), (*arguments, span, parts, items), nbytes, size)
    return sums
