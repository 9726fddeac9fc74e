"""Views of overlapping windows. xarray's `rolling` looks for them in `lib.stride_tricks`."""

from collections.abc import Sequence

import numpy as np

from .. import _layout
from .._array import Array
from .._errors import Unsupported
from .arguments import ArrayLike, array_of
from .registry import mirrors


@mirrors(np.lib.stride_tricks.sliding_window_view)
def sliding_window_view(
    x: ArrayLike,
    window_shape: int | Sequence[int],
    axis: int | Sequence[int] | None = None,
    *,
    subok: bool = False,
    writeable: bool = False,
) -> Array:
    """A read-only view of every window along some axes. The window's own axes come last."""
    name = "sliding_window_view"
    if writeable:
        raise Unsupported(f"{name}: overlapping windows can't be writeable")
    view, window = array_of(name, x)._view, _layout.checked_shape(name, window_shape)
    given = range(view.ndim) if axis is None else _layout.integers(name, axis)
    axes, shape = [_layout.checked_axis(name, k, view.ndim) for k in given], list(view.shape)
    if len(axes) != len(window):
        raise ValueError(f"{name}: a window of shape {window} doesn't match axes {axes}")
    for k, size in zip(axes, window):
        if size > shape[k]:
            raise ValueError(f"{name}: a window of shape {window} doesn't fit {view.shape}")
        shape[k] -= size - 1
    strides = (*view.strides, *(view.strides[k] for k in axes))
    return Array(view.restride((*shape, *window), strides, writable=False))
