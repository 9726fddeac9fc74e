"""Weighted sums, minima and maxima over a window."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._dtypes import BOOL, DType
from ..._engine.nodes import View
from ..._layout import Shape, with_item
from ..elementwise import apply, cast
from .slide import Method, Window, along, slide, table

# A longer run is made of runs of `_PIECE`, so that its cost grows with the logarithm.
_LONGEST_DIRECT, _PIECE = 40, 12


def weighted_sum(
    x: View, window: Window, weights: NDArray[Any], working: DType, dtype: DType, *,
    pairs: int = 0, sign: int = 1, divisor: int = 1, shape: Shape | None = None,
) -> View:  # fmt: skip
    """The taps times their weights, added in order in the `working` dtype, and cast to `dtype`.

    The last taps may be `pairs`. Each is first + sign * second, times the weight of the first.
    """
    method = Method("fold", working, (("op", "sum"), ("weighted", True)))
    arguments = table(x.device, weights, working), len(weights) - 2 * pairs, sign, divisor
    return slide(method, x, window, dtype, arguments, shape)


def extreme(
    op: str, x: View, window: Window, heights: NDArray[Any] | None = None,
    shape: Shape | None = None,
) -> View:  # fmt: skip
    """The "min" or "max" of the taps, each raised by its height in the dtype of `x`."""
    settles = x.dtype is BOOL and len(window.offsets) > _LONGEST_DIRECT
    options = ("op", op), ("weighted", heights is not None), ("settles", settles)
    method = Method("fold", x.dtype, options)
    arguments = () if heights is None else (table(x.device, heights, x.dtype),)
    return slide(method, x, window, x.dtype, arguments, shape)


def over_runs(
    op: str, axis: int, first: int, length: int, mode: str, x: View, fill: Any, working: DType,
    dtype: DType,
) -> View:  # fmt: skip
    """The "mean", "min" or "max" of the `length` elements from `first` after each along an axis.

    A mean has `dtype`. No sum is ever subtracted from, so NaN and rounding stay in their runs.
    """

    def direct(source: View, start: int, count: int, step: int, extent: int, last: bool) -> View:
        window = Window(along(x.ndim, axis, start + step * np.arange(count)), mode, fill)
        shape = with_item(x.shape, axis, extent)
        if op != "mean":
            return extreme(op, source, window, shape=shape)
        wanted, divisor = (dtype, length) if last else (working, 1)
        options: Any = {"pairs": count // 2, "divisor": divisor, "shape": shape}
        return weighted_sum(source, window, np.ones(count), working, wanted, **options)

    size, count, step, rests = x.shape[axis], length, 1, []
    if length <= _LONGEST_DIRECT:
        return direct(x, first, length, 1, size, True)
    source = x
    while count > _LONGEST_DIRECT:
        count, rest = divmod(count, _PIECE)
        if rest:
            rests.append(direct(source, first + count * _PIECE * step, rest, step, size, False))
        source = direct(source, first, _PIECE, step, size + (count - 1) * _PIECE * step, False)
        first, step = 0, step * _PIECE
    result = direct(source, 0, count, step, size, False)
    for each in rests:
        result = apply({"mean": "add", "min": "minimum", "max": "maximum"}[op], result, each)
    if op != "mean":
        return result
    if working.kind == "i":
        # Toward zero, as the kernel divides.
        result = apply("subtract", result, apply("fmod", result, length))
    return cast(apply("divide" if working.kind == "f" else "floor_divide", result, length), dtype)
