"""What the functions on signals share: dtypes, options, and ways to cut and extend a signal."""

from collections.abc import Callable, Collection
from functools import lru_cache
from typing import Any

import numpy as np

from .... import _dtypes, _layout
from ...._array import Array
from ...._dtypes import DType
from ...._routines.elementwise import from_parts
from ...._routines.host import HostArray, host_array
from ...arguments import ArrayLike, arrays_of, device_among, view_of
from ...creation import asarray
from ...fallback import mapped
from ...joining import concatenate
from ...manipulation import moveaxis
from ...padding import pad
from ...ranges import arange
from ...searching import where
from ..host import theirs

_KEPT_SIZE = 1 << 16
_PAD_OPTIONS: dict[str, dict[str, Any]] = {
    "wrap": {"mode": "wrap"},
    "edge": {"mode": "edge"},
    "symmetric": {"mode": "symmetric"},
    "reflect": {"mode": "reflect"},
    "antireflect": {"mode": "reflect", "reflect_type": "odd"},
}
EXTENSIONS = ("constant", *_PAD_OPTIONS, "antisymmetric", "smooth", "line")
# The names that `filtfilt` and `stft` have for some of them.
ENDS = {"even": "reflect", "odd": "antireflect", "constant": "edge"}


def check_choice(name: str, label: str, value: Any, choices: Collection[Any]) -> None:
    """Refuse an option that isn't among `choices`."""
    if not isinstance(value, str | None) or value not in choices:
        raise ValueError(f"{name}: {label} must be one of {tuple(choices)}, not {value!r}")


def signal_of(name: str, x: ArrayLike, axis: Any, *others: Any) -> tuple[Array, int]:
    """An array, on the device of any of ours among `others`, and its checked axis."""
    array = Array(view_of(name, x, device_among(name, (x, *others))))
    if not array.ndim:
        raise ValueError(f"{name}: the signal must have an axis, got the scalar {x!r}")
    return array, _layout.checked_axis(name, axis, array.ndim)


@lru_cache(maxsize=32, typed=True)
def _design(function: str, *args: Any, **options: Any) -> HostArray:
    values: HostArray = getattr(theirs("scipy.signal"), function)(*args, **options)
    return values


def _is_plain(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_plain, value))
    return isinstance(value, str | int | float)


def designed(size: int, function: str, *args: Any, **options: Any) -> HostArray:
    """One of SciPy's tables, of about `size` numbers. A small one is kept, so don't write to it."""
    args, options = mapped(lambda k: k.tolist() if isinstance(k, Array) else k, (args, options))
    is_kept = size <= _KEPT_SIZE and _is_plain((*args, *options.values()))
    return (_design if is_kept else _design.__wrapped__)(function, *args, **options)


def promoted(name: str, x: Array, *others: Any) -> DType:
    """The common dtype of arrays and dtypes, in the precision that the device of `x` has."""
    dtypes = [each.dtype if isinstance(each, Array | np.ndarray) else each for each in others]
    common = _dtypes.canonical(name, np.result_type(x.dtype, *dtypes))
    return _dtypes.nearest(common, x.device.has_float64)


def as_type(x: Array, dtype: DType) -> Array:
    """`x` itself if it has this dtype."""
    return x.astype(dtype, copy=False)


def inexact(name: str, x: Array) -> Array:
    """`x` as SciPy's transforms take it: integers as float64, and float16 as float32."""
    return as_type(x, promoted(name, x, np.float32 if x.dtype.kind in "fc" else np.float64))


def beside(x: Array, values: ArrayLike, dtype: DType) -> Array:
    """Values in a dtype, on the device of `x`."""
    return asarray(values, dtype, device=x.device)


def companion(name: str, x: Array, values: ArrayLike) -> Array:
    """Taps, states or bounds for `x`. From the host, they take a precision that its device has."""
    if isinstance(values, np.ndarray):
        dtype = _dtypes.canonical(name, host_array(name, values).dtype.newbyteorder("="))
        return beside(x, values, _dtypes.nearest(dtype, x.device.has_float64))
    return arrays_of(name, x, values)[1]


def by_parts(real: Callable[..., Array], x: Array, taps: HostArray, *numbers: Any) -> Array:
    """A linear filter `real(x, taps, *numbers)`, for complex values too. `numbers` go with `x`."""
    if x.dtype.kind != "c":
        return real(x, taps, *numbers)
    parts = [(x.real.copy(), np.real(numbers)), (x.imag.copy(), np.imag(numbers))]
    re, im = (real(part, taps.real, *own) for part, own in parts)
    if taps.imag.any():
        cross = [real(part, taps.imag, *own) for part, own in parts]
        re, im = re - cross[1], im + cross[0]
    return Array(from_parts(re._view, im._view, x.dtype))


def along(x: Array, axis: int, *bounds: int | None) -> Array:
    """A slice of one axis."""
    return x[(slice(None),) * axis + (slice(*bounds),)]


def frames(x: Array, axis: int, size: int, step: int) -> Array:
    """A read-only view with `axis` parted into two: the whole windows, and their samples."""
    view, stride = x._view, x._view.strides[axis]
    shape = (*x.shape[:axis], (x.shape[axis] - size) // step + 1, size, *x.shape[axis + 1 :])
    strides = (*view.strides[:axis], stride * step, stride, *view.strides[axis + 1 :])
    return Array(view.restride(shape, strides, writable=False))


def extended(x: Array, before: int, after: int, mode: str = "constant", value: Any = 0) -> Array:
    """`x` continued beyond the ends of its last axis, in one of `EXTENSIONS`."""
    widths, size = {-1: (before, after)}, x.shape[-1]
    if not before and not after:
        return x
    if mode == "constant":
        return pad(x, widths, constant_values=value)
    if mode in _PAD_OPTIONS or (size < 2 and mode != "antisymmetric"):
        return pad(x, widths, **_PAD_OPTIONS.get(mode, {"mode": "edge"}))
    if mode == "antisymmetric":
        mirrored = pad(x, widths, "symmetric")
        turns = arange(-before, size + after, device=x.device) // size
        return where(turns % 2 == 0, mirrored, -mirrored)
    first, last = x[..., :1], x[..., -1:]
    slopes = [x[..., 1:2] - first, last - x[..., -2:-1]]
    if mode == "line":
        slopes = [(last - first) / (size - 1)] * 2
    steps = as_type(arange(-before, after + 1, device=x.device), x.dtype)
    ends = first + slopes[0] * steps[:before], last + slopes[1] * steps[before + 1 :]
    return concatenate((ends[0], x, ends[1]), axis=-1)


def to_last(x: Array, axis: int) -> Array:
    """A view with `axis` at the end."""
    return x if axis == x.ndim - 1 else moveaxis(x, axis, -1)


def from_last(x: Array, axis: int) -> Array:
    """A view with the last axis at `axis`."""
    return x if axis in (-1, x.ndim - 1) else moveaxis(x, -1, axis)
