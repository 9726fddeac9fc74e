"""Launches a window over an array with any number of axes, whose edges a mode extends."""

import math
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._dtypes import BOOL, INT32, INT64, DType
from ..._engine.execute.launch import launch
from ..._engine.nodes import View, allocate
from ..._engine.record import dense
from ..._errors import Unsupported
from ..._kernels.source import render
from ..._layout import Shape, contiguous_strides, divide_up
from ..._runtime.device import Device
from ..._runtime.program import Kernel
from ..host import from_host
from ..shape import unpermute

MODES = ("constant", "nearest", "wrap", "mirror", "reflect")

# Fewer axes are filled up to this many, so that one kernel serves them all.
_LEAST_AXES = 3
# The vectors of results in a step.
RESULTS = 4
# On a CPU, rows under this length are mostly edge, so a longer axis takes their place.
_SHORT_ROW = 24
# A long row has this many steps.
_LONG_ROW = 8
# A CPU extends the array first if the taps that edges would slow come to this many for each result.
_WORTH_EXTENDING, _MOST_GROWTH = 2.5, 4
# The taps that are worth a CPU's work-item, and its most columns, which stay in the cache.
_CPU_WORK, _CPU_SPAN = 1 << 18, 4096
# A GPU's work-group is at most this wide, so that its rows share what they read.
_GPU_COLUMNS = 64
_MOST_ROUNDS = 60_000
_CACHED_BYTES = 1 << 16
_BYTE = np.dtype("uint8")


class Window(NamedTuple):
    """The places that a result reads, and what lies beyond the array."""

    # A row for each tap, with its distance from the result's index along each axis.
    offsets: NDArray[np.int64]
    mode: str
    fill: Any = 0


class Method(NamedTuple):
    """A template of cl/window, with the dtype that it works in and its own options."""

    template: str
    working: DType
    options: tuple[tuple[str, Any], ...]
    results: int = RESULTS
    # How often it loops over the taps.
    passes: int = 1


class _Plan(NamedTuple):
    kernel: Kernel
    groups: int
    taps: View
    geometry: tuple[int, ...]
    # The share of the results that have a tap beyond the array.
    edge: float


def along(ndim: int, axis: int, distances: Any) -> NDArray[np.int64]:
    """The offsets of taps that lie along one axis."""
    offsets = np.zeros((len(distances), ndim), INT64)
    offsets[:, axis] = distances
    return offsets


@lru_cache(maxsize=128)
def _small_table(device: Device, dtype: DType, data: bytes) -> View:
    return from_host("window", np.frombuffer(data, dtype), dtype, device)


def table(device: Device, values: NDArray[Any], dtype: DType) -> View:
    """A vector on the device. A loop uploads a small one once."""
    upload = _small_table if values.nbytes <= _CACHED_BYTES else _small_table.__wrapped__
    return upload(device, dtype, values.astype(dtype).tobytes())


def _width(device: Device, method: Method) -> int:
    """Two registers, so that a step reads whole cache lines. A network has none to spare."""
    lanes = device.vector_bytes // method.working.itemsize * (1 if method.results == 1 else 2)
    return 1 if device.gpu_kernels else max(2, min(16, lanes))


@cache
def _source(
    method: Method, dtype: DType, output: DType, width: int, axes: int, index: DType, group: int
) -> str:
    dtype, working, output = (_BYTE if d is BOOL else d for d in (dtype, method.working, output))
    options = dict(method.options)
    return render(
        f"window/{method.template}.cl", f"window {options.get('op', method.template)} {dtype}",
        width, dtype=dtype, working=working, output=output, axes=axes, group=group,
        index="int" if index is INT32 else "long", results=method.results, **options,
    )  # fmt: skip


def _merged(sizes: Shape, extents: Shape, offsets: NDArray[np.int64]) -> list[list[Any]]:
    """Each axis's size, number of results and offsets. Neighbours that no tap leaves are one."""
    still = np.zeros(len(offsets), INT64)
    axes: list[list[Any]] = []
    for size, extent, distances in zip(sizes, extents, offsets.T):
        if size != extent or distances.any():
            axes.append([size, extent, distances])
        elif axes and axes[-1][2] is still:
            axes[-1][:2] = 2 * [axes[-1][0] * size]
        elif size > 1:
            axes.append([size, size, still])
    return [[1, 1, still]] * (_LEAST_AXES - len(axes)) + axes


def _tiling(
    device: Device, extents: Shape, results: int, width: int, group: int, work: int
) -> tuple[int, tuple[int, ...]]:
    """The number of work-groups, and the kernel's last arguments."""
    *outer, rows, columns = extents
    # On a GPU a step goes down the rows, which share their taps. A CPU follows any long row.
    goes_down = rows >= RESULTS and (device.gpu_kernels or columns < _LONG_ROW * results * width)
    plane_lines = divide_up(rows, results) if goes_down else rows
    lines = math.prod(outer) * plane_lines
    if device.gpu_kernels:
        needed = columns if goes_down else divide_up(columns, results)
        widest = min(group, _GPU_COLUMNS) if goes_down else group
        bits = (min(widest, needed) - 1).bit_length()
        gap, band = 0 if goes_down else 1 << bits, group >> bits
        span = gap * results or 1 << bits
    else:
        bits, gap = 0, 0 if goes_down else width
        step = width * results
        span = step * divide_up(min(columns, _CPU_SPAN, 16 * divide_up(_CPU_WORK, work)), step)
        band = divide_up(_CPU_WORK, span * work * (results if goes_down else 1))
    spans = divide_up(columns, span)
    return spans * divide_up(lines, band), (gap, bits, span, spans, band, lines, plane_lines)


@lru_cache(maxsize=128)
def _plan(
    device: Device, method: Method, dtype: DType, output: DType, shape: Shape, result: Shape,
    count: int, offsets: bytes,
) -> _Plan:  # fmt: skip
    taps = np.frombuffer(offsets, INT64).reshape(count, len(shape))
    sizes, extents, distances = zip(*_merged(shape, result, taps))
    geometry: list[int] = []
    reach, inner = 1, 1.0
    for size, extent, each in zip(sizes, extents, distances):
        low, high = int(each.min()), int(each.max())
        geometry += size, extent, max(0, -low), min(extent, size - high)
        inner *= max(0, geometry[-1] - geometry[-2]) / extent
        reach *= max(size, extent) + max(high, -low)
    index = INT32 if reach < 1 << 29 else INT64
    rows = np.array(distances)
    taps_table = table(device, np.vstack([contiguous_strides(sizes) @ rows, rows]), index)
    width = _width(device, method)
    kernel = device.fitted_kernel(partial(_source, method, dtype, output, width, len(sizes), index))
    work = count * method.passes
    groups, tiling = _tiling(device, extents, method.results, width, kernel.group_size, work)
    return _Plan(kernel, groups, taps_table, (*geometry, *tiling), 1 - inner)


def _longer_axis(x: View, offsets: NDArray[np.int64]) -> int | None:
    """The axis that had better come last, if it doesn't."""
    if x.device.gpu_kernels or x.ndim < 2 or x.shape[-1] >= _SHORT_ROW:
        return None
    row = _merged(x.shape, x.shape, offsets)[-1][0]
    return x.shape.index(max(x.shape)) if row < _SHORT_ROW <= max(x.shape) // 4 else None


def slide(
    method: Method, x: View, window: Window, dtype: DType, arguments: Sequence[Any] = (),
    shape: Shape | None = None,
) -> View:  # fmt: skip
    """The result of a method at each place of `x`, or at each index within another shape.

    The window has a tap or more. `arguments` are those of the method's template.
    """
    device, offsets, count = x.device, window.offsets, len(window.offsets)
    shape = x.shape if shape is None else shape
    if not x.size:
        return allocate(device, dtype, shape)
    if (axis := _longer_axis(x, offsets)) is not None:
        order = [*range(axis), *range(axis + 1, x.ndim), axis]
        window, shape = window._replace(offsets=offsets[:, order]), tuple(shape[k] for k in order)
        return unpermute(slide(method, x.permute(order), window, dtype, arguments, shape), order)
    if device.ends_long_loops and (count + 2) * method.passes > _MOST_ROUNDS // method.results:
        if method.results == 1:
            raise Unsupported(f"{device} can't loop over a window of {count:,} elements")
        return slide(method._replace(results=1), x, window, dtype, arguments, shape)
    planner = _plan if offsets.nbytes <= _CACHED_BYTES else _plan.__wrapped__
    plan = planner(device, method, x.dtype, dtype, x.shape, shape, count, offsets.tobytes())
    is_slow = not device.gpu_kernels and plan.edge * count > _WORTH_EXTENDING
    if is_slow and math.prod(np.ptp(offsets, axis=0) + shape) <= _MOST_GROWTH * math.prod(shape):
        # A sum's fill may be beyond the dtype of `x`.
        is_sum = window.mode == "constant" and ("op", "sum") in method.options
        wider = extended(x, window, method.working if is_sum else x.dtype, shape)
        return slide(method, *wider, dtype, arguments, shape)
    result = allocate(device, dtype, shape)
    edge = MODES.index(window.mode), window.fill if window.mode == "constant" else 0
    with device.lock:
        given = *dense(x, "a window read it"), result, plan.taps, count, *edge, *arguments
        launch(plan.kernel, plan.groups, (*given, *plan.geometry), x.nbytes + result.nbytes)
    return result


def extended(x: View, window: Window, dtype: DType, shape: Shape) -> tuple[View, Window]:
    """All that the results within a shape read, in a dtype, and the window that reads it there."""
    first, spread = window.offsets.min(axis=0), np.ptp(window.offsets, axis=0)
    copying = Method("fold", dtype, (("op", "min"), ("weighted", False), ("settles", False)))
    corner, shape = window._replace(offsets=first[None]), tuple((spread + shape).tolist())
    return slide(copying, x, corner, dtype, shape=shape), Window(window.offsets - first, "nearest")
