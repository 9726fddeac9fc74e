"""The arguments that ndimage's functions have in common: `output`, `mode` and `axes`."""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from .... import _dtypes
from ...._array import Array
from ...._dtypes import BOOL, DType
from ...._engine.nodes import View
from ...._engine.record import copy
from ...._errors import warn
from ...._layout import Shape
from ...._routines.elementwise import cast
from ...arguments import check_target, stored, view_of
from ..host import replaces

# None, a dtype, or an array to fill: one of ours or an ndarray.
Output: TypeAlias = Any

MODES = (
    *("reflect", "constant", "nearest", "mirror", "wrap"),
    *("grid-mirror", "grid-constant", "grid-wrap"),
)
BYTE = np.dtype("uint8")

public = replaces("scipy.ndimage")
Function: TypeAlias = Callable[..., Any]


def named(function: Function, name: str, doc: str | None) -> Function:
    """One of several public functions that have the same parameters."""
    function.__name__, function.__qualname__, function.__doc__ = name, name, doc
    return public(function)


def plain(value: Any) -> Any:
    """A setting on the host. A float keeps its dtype, and an integer can no longer overflow."""
    value = np.asarray(value)[()] if isinstance(value, Array | np.ndarray) else value
    return int(value) if isinstance(value, np.integer) else value


def checked_mode(name: str, mode: Any) -> str:
    """One of `MODES`, with "grid-mirror" as "reflect", which it always equals."""
    if not isinstance(mode, str) or mode not in MODES:
        raise RuntimeError(f"{name}: mode {mode!r} is not supported; use one of {MODES}")
    return "reflect" if mode == "grid-mirror" else mode


def per_axis(name: str, role: str, value: Any, count: int) -> list[Any]:
    """An argument that is one value for all of `count` axes, or a sequence with one for each."""
    value = plain(value)
    if isinstance(value, str) or not np.iterable(value):
        return [value] * count
    if len(values := [*map(plain, value)]) != count:
        raise RuntimeError(f"{name}: {role} needs a value for each of {count} axes, got {value}")
    return values


def chosen_axes(name: str, axes: Any, ndim: int) -> tuple[int, ...]:
    """An `axes` argument as distinct axes from 0 up, in the order given. None is all."""
    if axes is None:
        return tuple(range(ndim))
    listed: Any = [axes] if np.isscalar(axes) else axes
    if not np.iterable(listed):
        raise ValueError(f"{name}: axes must be None, an integer or several, not {axes!r}")
    given = [*map(operator.index, listed)]
    if not all(-ndim <= axis < ndim for axis in given):
        raise ValueError(f"{name}: axes {given} are out of range for {ndim} dimensions")
    found = tuple(axis % ndim for axis in given)
    if len(set(found)) < len(found):
        raise ValueError(f"{name}: axes must be unique, got {given}")
    return found


def is_array(output: Output) -> bool:
    """Whether `output` is an array to fill."""
    return isinstance(output, Array | np.ndarray)


def output_dtype(
    name: str, output: Output, x: View, shape: Shape | None = None, is_complex: bool = False
) -> DType:
    """The result's dtype, by default that of `x`. Refuses an `output` that can't take the result.

    `shape` is the result's, if it isn't that of `x`.
    """
    if output is None:
        dtype = np.promote_types(x.dtype, np.complex64) if is_complex else x.dtype
        return _dtypes.nearest(dtype, x.device.has_float64)
    if isinstance(output, type | np.dtype | str):
        dtype = np.dtype(output)
        if isinstance(output, str) and dtype.kind not in "iufc":
            raise RuntimeError(f"{name}: output must have a numeric dtype, not {output!r}")
        if is_complex and dtype.kind != "c" and not isinstance(output, str):
            warn(f"{name}: the result is complex, so output={dtype} is promoted", UserWarning)
            dtype = np.promote_types(dtype, np.complex64)
    else:
        shape = x.shape if shape is None else shape
        if np.shape(output) != shape:
            raise RuntimeError(f"{name}: output has shape {np.shape(output)}, and needs {shape}")
        check_target(name, output, "output")
        dtype = output.dtype
    if is_complex and dtype.kind != "c":
        raise RuntimeError(f"{name}: the result is complex, and output has dtype {dtype}")
    return x.device.checked_dtype(name, dtype)


def truncated(x: View, dtype: DType) -> View:
    """`x` in an output's dtype, as C casts it: toward zero and wrapping, to a byte for a bool."""
    return cast(cast(x, BYTE) if dtype is BOOL and x.dtype is not BOOL else x, dtype)


def delivered(name: str, result: Array | View, output: Output, dtype: DType) -> Array:
    """What a function returns: `output` filled with `result`, or else a new array of `dtype`."""
    view = truncated(view_of(name, result), dtype)
    if is_array(output):
        return stored(name, view, output)
    # A storage that has no array yet can't be an input's.
    return Array(view if view.whole and view.storage.array is None else copy(view))
