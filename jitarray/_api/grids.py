"""Grids of indices and of coordinates, and arrays that are written in slice notation."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import DType
from .._engine.nodes import View
from .._errors import Unsupported
from .._routines import host
from .._routines.elementwise import apply, cast, common_dtype, where
from .._routines.ranges import iota
from .._routines.shape import expand, stretched
from .._runtime.device import Device
from .arguments import device_among, placement, view_of
from .joining import concatenate
from .ranges import arange, linspace
from .registry import leave_to_numpy, mirrors

__all__ = ["c_", "fromfunction", "indices", "mgrid", "ogrid", "r_"]


def _lines(device: Device, sizes: Sequence[int], dtype: DType) -> list[View]:
    """The indices along each axis, left to broadcast along the others."""
    ones = (1,) * len(sizes)
    return [cast(iota(device, _layout.with_item(ones, k, n)), dtype) for k, n in enumerate(sizes)]


def _dense(name: str, device: Device, lines: list[View], dtype: DType) -> Array:
    """The lines stretched and stacked, as one expression that takes no memory while it fuses."""
    shape = _layout.checked_shape(name, (len(lines), *(line.size for line in lines)))
    device.pool.check_fits(math.prod(shape) * dtype.itemsize)
    plane = iota(device, (len(lines), *[1] * len(lines)))
    result = lines[0] if lines else plane
    for k, line in enumerate(lines[1:], 1):
        result = where(apply("equal", plane, k), line, result)
    return Array(stretched(result, shape, dtype))


@mirrors(np.indices)
def indices(dimensions: Sequence[int], dtype: DTypeLike | None = None, sparse: bool = False) -> Any:
    """For each axis of a shape, every element's index. With `sparse`, a tuple that broadcasts."""
    dtype, device = placement("indices", dtype, None, default=0)
    lines = _lines(device, _layout.checked_shape("indices", tuple(dimensions)), dtype)
    return tuple(map(Array, lines)) if sparse else _dense("indices", device, lines, dtype)


@mirrors(np.fromfunction)
def fromfunction(
    function: Callable[..., Any], shape: Sequence[int], *, dtype: DTypeLike | None = None,
    like: Any = None, **kwargs: Any,
) -> Any:  # fmt: skip
    """What `function` gives for whole arrays of indices, one for each axis. They fuse into it."""
    name = "fromfunction"
    sizes = _layout.checked_shape(name, tuple(shape))
    dtype, device = placement(name, dtype, None, like)
    return function(*(Array(stretched(x, sizes)) for x in _lines(device, sizes, dtype)), **kwargs)


def _bounds(name: str, span: Any) -> tuple[Any, Any, Any, int | None]:
    """A slice's start, stop and real step, on the host; and the count, if the step is imaginary."""
    if not isinstance(span, slice) or span.stop is None:
        raise TypeError(f"{name}: expected a slice with a stop, got {span!r}")
    given = (
        0 if span.start is None else span.start,
        span.stop,
        1 if span.step is None else span.step,
    )
    start, stop, step = (
        x if type(x) in host.PYTHON_SCALARS else host.host_array(name, x)[()] for x in given
    )
    if np.iscomplexobj(step):
        return start, stop, abs(step), int(abs(step))
    return start, stop, step, None


def _device_of(name: str, key: tuple[Any, ...]) -> Device:
    parts = ((x.start, x.stop, x.step) if isinstance(x, slice) else (x,) for x in key)
    return device_among(name, [each for part in parts for each in part])


class _Notation:
    """An object that builds an array from what stands between its brackets."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _build(self, key: Any) -> Any:
        raise NotImplementedError

    def __getitem__(self, key: Any) -> Any:
        try:
            return self._build(key)
        except Unsupported as error:
            return leave_to_numpy(error, getattr(np, self._name).__getitem__, (key,), {})

    # Or Python would iterate by indexing, without end.
    __iter__ = None


class Grid(_Notation):
    """Coordinates from a slice for each axis. A step such as `5j` is a count, with the stop.

    `mgrid` stacks them in one array, and `ogrid` gives a tuple that broadcasts.
    """

    def __init__(self, name: str, sparse: bool) -> None:
        super().__init__(name)
        self.sparse = sparse

    def _build(self, key: Any) -> Any:
        name, alone = self._name, isinstance(key, slice)
        spans = (key,) if alone else tuple(key)
        device, bounds = _device_of(name, spans), [_bounds(name, span) for span in spans]
        own = _dtypes.canonical(name, np.result_type(0, *(x for each in bounds for x in each[:3])))
        if alone and bounds[0][3] is None:
            return arange(*bounds[0][:3], device=device)
        dtype = _dtypes.nearest(own, device.has_float64)
        sizes = [math.ceil((b - a) / step) if n is None else n for a, b, step, n in bounds]
        sizes = [max(0, size) for size in sizes] if self.sparse else sizes
        lines = _lines(device, _layout.checked_shape(name, sizes), dtype)
        for k, (start, stop, step, count) in enumerate(bounds):
            step = step if count is None or count == 1 else (stop - start) / (count - 1)
            lines[k] = cast(apply("add", apply("multiply", lines[k], step), start), dtype)
        if alone:
            return Array(lines[0])
        return tuple(map(Array, lines)) if self.sparse else _dense(name, device, lines, dtype)


class Joiner(_Notation):
    """Arrays, numbers and slices, joined: by `r_` along the first axis, and by `c_` as columns.

    A first entry such as "0,2,0" gives the axis, the least number of axes of each piece, and the
    place of its own axes among those.
    """

    def __init__(self, name: str, *settings: int) -> None:
        super().__init__(name)
        self._settings = settings

    def _directed(self, text: str) -> tuple[int, ...]:
        if text in ("r", "c"):
            raise Unsupported(f"{self._name}: {text!r} asks for a numpy.matrix")
        try:
            given = tuple(map(int, text.split(",")))[:3]
        except ValueError:
            raise ValueError(f"{self._name}: expected integers and commas, got {text!r}") from None
        return given + self._settings[len(given) :]

    def _operand(self, entry: Any, device: Device) -> Any:
        if isinstance(entry, str):
            raise ValueError(f"{self._name}: only the first entry may be text, not {entry!r}")
        if isinstance(entry, slice):
            start, stop, step, count = _bounds(self._name, entry)
            if count is None:
                return arange(start, stop, step, device=device)._view
            return linspace(start, stop, count, device=device)._view
        return entry if type(entry) in host.PYTHON_SCALARS else view_of(self._name, entry, device)

    def _build(self, key: Any) -> Array:
        name, (axis, ndim, place) = self._name, self._settings
        if isinstance(key, str):
            raise Unsupported(f"{name}: {key!r} alone asks for a numpy.matrix")
        entries = key if isinstance(key, tuple) else (key,)
        if entries and isinstance(entries[0], str):
            (axis, ndim, place), entries = self._directed(entries[0]), entries[1:]
        if not entries:
            raise ValueError(f"{name}: needs at least one array")
        device = _device_of(name, entries)
        operands = [self._operand(entry, device) for entry in entries]
        dtype, pieces = common_dtype(device, operands), []
        for operand in operands:
            x = (
                operand
                if isinstance(operand, View)
                else host.constant(name, device, operand, dtype)
            )
            if (added := max(ndim, 1) - x.ndim) > 0:
                first = _layout.checked_axis(name, place, added + 1)
                x = expand(x, [*range(first), *range(first + x.ndim, added + x.ndim)])
            pieces.append(x)
        return concatenate(pieces, axis, dtype=dtype)


mgrid, ogrid = Grid("mgrid", sparse=False), Grid("ogrid", sparse=True)
r_, c_ = Joiner("r_", 0, 1, -1), Joiner("c_", -1, 2, 0)
