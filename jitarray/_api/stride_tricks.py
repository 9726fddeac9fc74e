"""Views with strides of their own. xarray's `rolling` looks for them in `lib.stride_tricks`."""

import math
from collections.abc import Sequence

import numpy as np

from .. import _layout
from .._array import Array
from .._errors import Unsupported
from .arguments import ArrayLike, array_of, is_c
from .registry import mirrors


@mirrors(np.lib.stride_tricks.as_strided)
def as_strided(
    x: ArrayLike, shape: Sequence[int] | None = None, strides: Sequence[int] | None = None,
    subok: bool = False, writeable: bool = True, *, check_bounds: bool | None = None,
) -> Array:  # fmt: skip
    """A view with any shape, and strides in bytes, that stays within the memory behind `x`.

    The bounds are always checked. It is read-only if its elements may overlap, since writes to
    them would race.
    """
    name = "as_strided"
    if isinstance(x, np.ndarray) and not x.flags.forc:
        raise Unsupported(f"{name}: a copy of an ndarray with strides {x.strides} lacks its gaps")
    view = array_of(name, x)._view
    sizes = view.shape if shape is None else _layout.checked_shape(name, shape)
    itemsize = view.dtype.itemsize
    if strides is None:
        steps = _layout.contiguous_strides(sizes) if is_c(view) else view.strides
        strides = [step * itemsize for step in steps]
    given = _layout.integers(name, strides)
    if len(given) != len(sizes):
        raise ValueError(f"{name}: strides {given} don't match shape {sizes}")
    steps = tuple(stride // itemsize for stride in given)
    if 0 not in sizes:
        node = view.storage.node
        total = math.prod(node.shape) * node.dtype.itemsize
        first, last = _layout.extent(sizes, given, view.offset * itemsize)
        if first < 0 or last - 1 + itemsize > total:
            raise ValueError(
                f"{name}: shape {sizes} with strides {given} is out of bounds for {total} bytes"
            )
        if any(size > 1 and stride % itemsize for size, stride in zip(sizes, given)):
            raise ValueError(f"{name}: strides {given} aren't multiples of {itemsize} bytes")
    # A write to a copy wouldn't reach an ndarray.
    writeable = writeable and not isinstance(x, np.ndarray)
    safe = not _layout.may_overlap_itself(sizes, steps)
    return Array(view.restride(sizes, steps, writable=bool(writeable and safe)))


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
