"""Turns a filter's weights, footprint, size and origin into the offsets of a window."""

import operator
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...._array import Array
from ...._engine.nodes import View
from ...._errors import warn
from ...._layout import Shape, checked_axis
from ...._routines.host import host_array, to_host
from ...arguments import ArrayLike, Axes, device_among, view_of
from .arguments import checked_mode, chosen_axes, per_axis

Table = NDArray[Any]


def image_of(name: str, input: ArrayLike, *others: Any) -> View:
    """A filter's input, on the device of any array among its arguments."""
    return view_of(name, input, device_among(name, (input, *others)))


def real_image(name: str, input: ArrayLike, *others: Any) -> View:
    """`image_of`, for a filter that compares."""
    x = image_of(name, input, *others)
    if x.dtype.kind == "c":
        raise TypeError(f"{name}: not defined for {x.dtype}")
    return x


def host_table(name: str, value: ArrayLike) -> Table:
    """Weights or a footprint, as an ndarray."""
    return to_host(value._view) if isinstance(value, Array) else host_array(name, value)


def edge_mode(name: str, mode: Any) -> str:
    """A mode as a window knows it. A filter stays on the grid, so the grid modes are no others."""
    return checked_mode(name, mode).removeprefix("grid-")


def prefer_footprint(name: str, size: Any, footprint: Any) -> None:
    """Warn if both are given."""
    if size is not None and footprint is not None:
        warn(f"{name}: a footprint is given, so size={size} is ignored", UserWarning)


def first_offset(name: str, length: int, origin: Any) -> int:
    """The offset of the first of `length` taps. The window must cover its own result's place."""
    first = -(length // 2) - operator.index(origin)
    if not -length < first <= 0:
        limits = f"from {-(length // 2)} to {(length - 1) // 2}"
        raise ValueError(f"{name}: origin must be {limits} for a length of {length}, not {origin}")
    return first


def on_all_axes(values: Sequence[Any], axes: Shape, ndim: int, other: Any) -> list[Any]:
    """A value for each axis, from those of `axes`. Given all axes, SciPy ignores their order."""
    found = dict(zip(axes if len(axes) < ndim else range(ndim), values))
    return [found.get(axis, other) for axis in range(ndim)]


def placed(
    name: str, table: Table, origin: Any, axes: Shape, ndim: int, mirrored: bool = False
) -> tuple[Table, list[int]]:
    """A footprint or weights over `axes`, and their origin, as they are over all axes.

    As in SciPy, the table's axes go to the sorted `axes`, the origins to them as they are given.
    """
    if table.ndim != len(axes) or not table.size:
        raise RuntimeError(f"{name}: a window of shape {table.shape} doesn't suit {len(axes)} axes")
    origins = [*map(operator.index, per_axis(name, "origin", origin, len(axes)))]
    if mirrored:
        table, origins = np.flip(table), [n % 2 - 1 - at for n, at in zip(table.shape, origins)]
    shape = on_all_axes(table.shape, tuple(sorted(axes)), ndim, 1)
    return table.reshape(shape), on_all_axes(origins, axes, ndim, 0)


def offsets_of(name: str, footprint: Table, origins: Sequence[int]) -> NDArray[np.int64]:
    """The offsets of a footprint's set elements, in C order."""
    firsts = [first_offset(name, *each) for each in zip(footprint.shape, origins)]
    return np.argwhere(footprint).astype(np.int64) + np.array(firsts, np.int64)


def settings(name: str, x: View, axes: Axes, **given: Any) -> list[tuple[Any, ...]]:
    """Each of the axes, with its own value of each argument."""
    axes = chosen_axes(name, axes, x.ndim)
    return [*zip(axes, *(per_axis(name, *each, len(axes)) for each in given.items()))]


def run_of(name: str, x: View, axis: int, size: int, origin: int) -> tuple[int, int, int]:
    """The axis, first offset and length of a window of `size` on one axis."""
    axis, size = checked_axis(name, axis, x.ndim), operator.index(size)
    if size < 1:
        raise RuntimeError(f"{name}: size must be 1 or more, not {size}")
    return axis, first_offset(name, size, origin), size
