"""Piecewise linear interpolation."""

from .. import _dtypes
from .._engine.execute.launch import launch
from .._engine.nodes import View, allocate
from .._engine.record import dense
from .._kernels.source import fixed
from .._layout import divide_up

_REASON = "it took part in an interpolation"
# Queries that a CPU takes in step.
_CPU_BATCH = 64


def interpolate(
    queries: View, points: View, values: View, left: complex | None, right: complex | None
) -> View:
    """The line through `values` at rising `points`; beyond them `left`, `right` or the end values.

    `values` is floating, and the other views have the dtype of its real part.
    """
    device, dtype = values.device, values.dtype
    results = allocate(device, dtype, queries.shape)
    if not results.size:
        return results
    batch, ends = 1 if device.gpu_kernels else _CPU_BATCH, []
    for end in (left, right):
        number = _dtypes.convert_scalar("interp", 0 if end is None else end, dtype)
        ends += [end is not None, number.real, number.imag]
    long = points.size >= 2**31
    kernel = device.kernel(fixed("interpolate", dtype, batch=batch, long_places=long))
    with device.lock:
        table = *dense(points, _REASON), *dense(values, _REASON), points.size
        data = *dense(queries, _REASON), results, results.size
        groups = divide_up(results.size, batch * kernel.group_size)
        launch(kernel, groups, (*table, *ends, *data), queries.nbytes + results.nbytes)
    return results
