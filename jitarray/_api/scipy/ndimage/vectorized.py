"""A filter whose function reduces a view of all the windows at once."""

import math
import numbers
from collections.abc import Callable
from typing import Any

import numpy as np

from ...._array import Array
from ...._dtypes import BOOL
from ...._layout import checked_axes
from ...._routines.join import concat
from ...._routines.shape import move_axes
from ...arguments import ArrayLike, Axes, Out, stored, view_of
from ...padding import pad
from ...stride_tricks import sliding_window_view
from .arguments import MODES, plain, public
from .footprints import edge_mode, host_table, image_of

_NAME = "vectorized_filter"
_PADDING = {"nearest": "edge", "reflect": "symmetric", "mirror": "reflect"}


def _require(holds: Any, problem: str) -> None:
    if not holds:
        raise ValueError(f"{_NAME}: {problem}")


def _integers(role: str, value: Any, count: int) -> list[int]:
    value = plain(value)
    values: list[Any] = [value] * count if np.isscalar(value) else list(value)
    fits = len(values) == count and all(isinstance(each, numbers.Integral) for each in values)
    _require(fits, f"{role} needs an integer for each of {count} axes, got {value!r}")
    return [int(each) for each in values]


@public
def vectorized_filter(
    input: ArrayLike, function: Callable[..., Any], *, size: Any = None,
    footprint: ArrayLike = None, output: Out = None, mode: str = "reflect", cval: Any = None,
    origin: Any = None, axes: Axes = None, batch_memory: float = 2**30,
) -> Array:  # fmt: skip
    """`function(windows, axis=...)` for one of our arrays, whose last axes hold each window."""
    x = image_of(_NAME, input, footprint, output)
    _require(callable(function), f"function must be callable, not {function!r}")
    _require((size is None) != (footprint is None), "needs either a size or a footprint")
    _require(mode in (*MODES, "valid"), f"mode {mode!r} is not 'valid' or one of {MODES}")
    is_memory = isinstance(batch_memory, numbers.Real) and batch_memory > 0
    _require(is_memory, f"batch_memory must be a positive number, not {batch_memory!r}")
    axes = tuple(range(x.ndim)) if axes is None else checked_axes(_NAME, axes, x.ndim)
    table = None if footprint is None else host_table(_NAME, footprint).astype(BOOL)
    sizes = _integers("the window", size if table is None else table.shape, len(axes))
    origins = _integers("origin", 0 if origin is None else origin, len(axes))
    _require(min(sizes, default=1) > 0, f"the window's sizes must be positive, not {sizes}")
    _require(mode != "valid" or not any(origins), f"mode 'valid' can't have origin={origin}")
    _require(cval is None or mode.endswith("constant"), f"mode {mode!r} can't have cval={cval}")
    _require(cval is None or not isinstance(cval, str), f"cval must be a number, not {cval!r}")
    if not x.size:
        return Array(x)

    last = tuple(range(-len(axes), 0))
    places = [x.ndim + axis for axis in last]
    image = Array(move_axes(x, axes, places))
    if mode != "valid" and axes:
        margins = [(n // 2 + shift, (n - 1) // 2 - shift) for n, shift in zip(sizes, origins)]
        mode, margins = edge_mode(_NAME, mode), [(0, 0)] * (x.ndim - len(axes)) + margins
        fill = {} if cval is None else {"constant_values": cval}
        image = pad(image, margins, _PADDING.get(mode, mode), **fill)
    windows = sliding_window_view(image, sizes, last) if axes else image
    if not x.ndim and table is not None:
        # SciPy gives a number the axis that its footprint selects along.
        windows = image[table]

    def reduced(part: Array) -> Any:
        found = function(part, axis=last) if table is None else function(part[..., table], axis=-1)
        return view_of(_NAME, found, x.device)

    row = math.prod(windows.shape[1:]) * x.dtype.itemsize
    _require(row <= batch_memory, f"batch_memory={batch_memory} is under one row's {row} bytes")
    if not axes or windows.nbytes <= batch_memory:
        result = reduced(windows)
    else:
        rows = int(batch_memory // row)
        starts = range(0, len(windows), rows)
        result = concat(_NAME, [reduced(windows[at : at + rows]) for at in starts], 0)
    result = move_axes(result, places, axes)
    return Array(result) if output is None else stored(_NAME, result, output)
