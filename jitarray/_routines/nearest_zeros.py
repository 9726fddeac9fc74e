"""The distance from each element of a mask to its nearest zero, an axis at a time."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

from .. import _dtypes, _layout
from .._dtypes import BOOL, INT32, INT64, UINT32, DType
from .._engine.execute.launch import launch_items
from .._engine.nodes import View, allocate
from .._engine.record import dense
from .._kernels.source import fixed, render
from .._layout import divide_up
from .elementwise import apply, cast
from .gather import gather, nonzero
from .ranges import iota
from .scan import scan
from .shape import around

# The points of a work-item, as zeros/next.cl has them.
_POINTS = 8
# The work-items for a line at the coarsest level, each of which may have to try all of it.
_GPU_TOP_ITEMS = 8


@cache
def _source(name: str, dtype: DType, metric: str) -> str:
    return render(f"zeros/{name}.cl", f"zeros/{name} {dtype}", 1, dtype=dtype, metric=metric)


def _cost_dtype(mask: View, metric: str, spacings: Sequence[float] | None) -> tuple[DType, Any]:
    """The dtype of costs, and a cost beyond all true ones, to which one of those can be added."""
    if spacings is not None:
        return _dtypes.default_for(0.0, mask.device.has_float64), math.inf
    most = sum(size ** (2 if metric == "euclidean" else 1) for size in mask.shape)
    return (INT32, 2**30) if most < 2**30 else (INT64, 2**62)


def _first_axis(mask: View, axis: int, metric: str, outputs: list[View], scale: Any) -> bool:
    """Fill the costs, and any places, for one axis. Returns whether there is a zero."""
    device, (outer, length, inner) = mask.device, around(mask.shape, axis)
    sizes = length, inner, divide_up(length, 32)
    words = allocate(device, UINT32, (outer * inner * sizes[2],))
    with device.lock:
        packing = *dense(mask, "its distances were taken"), words, *sizes
        kernel = device.kernel(fixed("zeros/pack", BOOL))
        launch_items(kernel, words.size, packing, mask.nbytes)
    has_zero = apply("not_equal", words, 0)
    ranks, (filled,) = scan("sum", has_zero, INT64), nonzero(has_zero)
    if filled.size:
        kernel = device.kernel(_source("first", outputs[0].dtype, metric))
        targets = outputs[0], outputs[-1], len(outputs) > 1
        arguments = words, ranks, filled, filled.size, *targets, *scale, *sizes
        launch_items(kernel, words.size, arguments, outputs[0].nbytes)
    return bool(filled.size)


def _next_axis(costs: View, axis: int, metric: str, outputs: list[View], scale: Any) -> None:
    """Fill the costs, and any places, that take one more axis into account."""
    device, (outer, length, inner) = costs.device, around(costs.shape, axis)
    kernel = device.kernel(_source("next", costs.dtype, metric))
    step, coarse = 1, None
    while step * _POINTS * (_GPU_TOP_ITEMS if device.gpu_kernels else 1) < length:
        step *= _POINTS
    while step:
        points = divide_up(length, step)
        places = allocate(device, INT32, (outer, points, inner)) if step > 1 else outputs[-1]
        targets = outputs[0], places, places is not outputs[0]
        line_items = divide_up(points, _POINTS)
        inputs = costs, costs if coarse is None else coarse, coarse is not None
        arguments = *inputs, *targets, *scale, length, inner, step, line_items
        launch_items(kernel, outer * line_items * inner, arguments, costs.nbytes)
        step, coarse = step // _POINTS, places


def _settled(stages: list[View], axes: Sequence[int]) -> View:
    """The places of the nearest zeros on a chessboard, from the costs around each axis."""
    distances, device = stages[-1], stages[-1].device
    places = iota(device, distances.shape, dtype=INT32)
    kernel = device.kernel(fixed("zeros/settle", distances.dtype))
    for costs, axis in reversed([*zip(stages, axes)]):
        arguments = distances, costs, places, *around(costs.shape, axis)[1:]
        launch_items(kernel, places.size, arguments, 4 * places.nbytes)
    return places


def nearest_zeros(
    mask: View, metric: str, spacings: Sequence[float] | None, axes: Sequence[int] | None = None
) -> list[View]:
    """The "taxicab" or "chessboard" distances, or the squares of the "euclidean" ones.

    Without `spacings` they are exact integers. Given an order of the `axes`, each nearest zero's
    place in C order follows; of equally near ones, that with the least index along the last of
    those axes, and so on. Without a zero the list is empty. The mask has under 2**31 elements.
    """
    device, shape = mask.device, mask.shape
    if not mask.size:
        return []
    dtype, far = _cost_dtype(mask, metric, spacings)
    settles = axes is not None and metric == "chessboard"
    dtypes = [dtype] if axes is None or settles else [dtype, INT32]
    stages = [apply("multiply", cast(mask, dtype), far)] if settles else []
    # The first axis costs the same however long it is.
    order = sorted(range(mask.ndim), key=lambda axis: -shape[axis]) if axes is None else axes
    result: list[View] = []
    for axis in order:
        outputs = [allocate(device, each, shape) for each in dtypes]
        scale = 1 if spacings is None else spacings[axis], far
        if result:
            _next_axis(result[0], axis, metric, outputs, scale)
        elif not _first_axis(mask, axis, metric, outputs, scale):
            return []
        if settles:
            stages.append(outputs[0])
        elif axes is not None:
            strides = _layout.contiguous_strides(shape)
            line = iota(device, shape, _layout.with_item(strides, axis, 0))
            turn = apply("add", line, apply("multiply", outputs[1], strides[axis]))
            outputs[1] = gather(result[1], turn) if result else cast(turn, INT32)
        result = outputs
    return [*result, _settled(stages, order)] if settles else result
