"""Convolution and correlation of arrays with any number of axes."""

import math
import time
from typing import Any

import numpy as np

from .... import _layout
from ...._array import Array
from ...._dtypes import INT64
from ...._errors import warn
from ...._routines.host import host_array
from ...arguments import ArrayLike, Axes, arrays_of
from ...creation import full, zeros
from ...elementwise import isfinite, rint
from ...execution import evaluate
from ...manipulation import flip
from ..host import replaces
from . import sums
from .arguments import as_type, check_choice, companion, inexact, promoted
from .sums import Box

_MODES = ("full", "same", "valid")
_BOUNDARIES = {
    "fill": "constant", "pad": "constant", "wrap": "wrap", "circular": "wrap", "symm": "reflect",
    "symmetric": "reflect", "reflect": "mirror",
}  # fmt: skip
# A transform's error is under this many units of roundoff, times the product of the norms.
_ERROR_BOUND = 64
# "auto" takes direct sums that are this many times slower, to keep a NaN in its place.
_PATIENCE = 100


def _operands(name: str, in1: ArrayLike, in2: ArrayLike) -> tuple[Array, Array]:
    a, b = arrays_of(name, in1, companion(name, in1, in2) if isinstance(in1, Array) else in2)
    if a.ndim != b.ndim:
        raise ValueError(f"{name}: shapes {a.shape} and {b.shape} differ in their number of axes")
    return a, b


def _in_common(name: str, a: Array, b: Array) -> tuple[Array, Array]:
    dtype = promoted(name, a, b)
    return as_type(a, dtype), as_type(b, dtype)


def _box(name: str, a: Array, b: Array, mode: str, axes: Any = None) -> Box:
    """The part that `mode` names. Along other axes than `axes`, the operands are broadcast."""
    check_choice(name, "mode", mode, _MODES)
    axes = range(a.ndim) if axes is None else axes
    margins = [a.shape[k] - b.shape[k] for k in axes]
    if mode == "valid" and min(margins, default=0) < 0 < max(margins):
        raise ValueError(f"{name}: for 'valid', one of {a.shape} and {b.shape} must hold the other")
    starts, shape = [], []
    for axis, (n, m) in enumerate(zip(a.shape, b.shape)):
        whole = n + m - 1 if axis in axes else max(n, m)
        count = (
            n if mode == "same" else abs(n - m) + 1 if mode == "valid" and axis in axes else whole
        )
        starts.append((whole - count) // 2)
        shape.append(max(0, count))
    return Box(tuple(starts), tuple(shape))


def _transformed(name: str, a: Array, b: Array, mode: str, axes: Axes, in_blocks: bool) -> Array:
    if not a.ndim:
        return a * b
    if not a.size or not b.size:
        return zeros(0, device=a.device)
    chosen = range(a.ndim) if axes is None else _axes(name, axes, a.ndim)
    axes = [k for k in chosen if 1 not in (a.shape[k], b.shape[k])]
    others = [k for k in range(a.ndim) if k not in axes]
    if any(a.shape[k] != b.shape[k] and 1 not in (a.shape[k], b.shape[k]) for k in others):
        raise ValueError(f"{name}: {a.shape} and {b.shape} don't match along the axes {others}")
    box = _box(name, a, b, mode, axes)
    y = (
        sums.by_transforms(inexact(name, a), inexact(name, b), box, axes, in_blocks)
        if axes
        else a * b
    )
    kept = [slice(start, start + count) for start, count in zip(*box)]
    return y[tuple(slice(None) if k in axes else kept[k] for k in range(a.ndim))]


def _axes(name: str, axes: Axes, ndim: int) -> tuple[int, ...]:
    try:
        checked = _layout.checked_axes(name, axes, ndim)
    except TypeError as error:
        raise ValueError(str(error)) from None
    if not checked:
        raise ValueError(f"{name}: axes={axes} names no axis")
    return checked


@replaces("scipy.signal")
def fftconvolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", axes: Axes = None) -> Array:
    """The convolution along `axes`, as a product of spectra."""
    return _transformed("fftconvolve", *_operands("fftconvolve", in1, in2), mode, axes, False)


@replaces("scipy.signal")
def oaconvolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", axes: Axes = None) -> Array:
    """`fftconvolve` in overlapping blocks, along each axis where one operand is far the longer."""
    return _transformed("oaconvolve", *_operands("oaconvolve", in1, in2), mode, axes, True)


def _faster(name: str, a: Array, b: Array, box: Box) -> str:
    dtype = promoted(name, a, b)
    if dtype.kind == "b" or not a.size or not b.size or sums.gain_of_transforms(a, b, box) <= 1:
        return "direct"
    if dtype.kind in "fc":
        return "fft"
    a, b = inexact(name, a), inexact(name, b)
    norms = math.sqrt(float((a * a).sum()) * float((b * b).sum()))
    return "fft" if _ERROR_BOUND * float(np.finfo(a.dtype).eps) * norms < 0.5 else "direct"


def _convolved(name: str, a: Array, b: Array, mode: str, method: str) -> Array:
    check_choice(name, "method", method, ("auto", "direct", "fft"))
    if not a.ndim:
        return a * b
    box, dtype = _box(name, a, b, mode), promoted(name, a, b)
    if not a.size or not b.size:
        if a.ndim == 1:
            raise ValueError(f"{name}: needs elements, got shapes {a.shape} and {b.shape}")
        return zeros(box.shape, dtype, device=a.device)
    if (_faster(name, a, b, box) if method == "auto" else method) == "direct":
        return sums.directly(*_in_common(name, a, b), box)
    # Floats are transformed in the precision of the result, and integers in double.
    first, second = (as_type(x, dtype) if x.dtype.kind in "fc" else x for x in (a, b))
    y = _transformed(name, first, second, mode, None, True)
    if dtype.kind not in "fc":
        # By way of wide integers, narrow ones wrap as they do in direct sums.
        return as_type(as_type(rint(y), dtype if dtype.itemsize == 8 else INT64), dtype)
    if not isfinite(y).all():
        if method == "auto" and sums.gain_of_transforms(a, b, box) < _PATIENCE:
            return sums.directly(*_in_common(name, a, b), box)
        message = f"{name}: transforms spread NaN and infinity, which method='direct' doesn't"
        warn(message, RuntimeWarning)
    return as_type(y, dtype)


def _mirrored(x: Array) -> Array:
    return flip(x.conj() if x.dtype.kind == "c" else x) if x.ndim else x.conj()


@replaces("scipy.signal")
def convolve(in1: ArrayLike, in2: ArrayLike, mode: str = "full", method: str = "auto") -> Array:
    """The convolution, by "direct" sums or by "fft". "auto" asks `choose_conv_method`."""
    return _convolved("convolve", *_operands("convolve", in1, in2), mode, method)


@replaces("scipy.signal")
def correlate(in1: ArrayLike, in2: ArrayLike, mode: str = "full", method: str = "auto") -> Array:
    """The convolution with the reversed conjugate of `in2`."""
    a, b = _operands("correlate", in1, in2)
    return _convolved("correlate", a, _mirrored(b), mode, method)


@replaces("scipy.signal")
def choose_conv_method(
    in1: ArrayLike, in2: ArrayLike, mode: str = "full", measure: bool = False
) -> str | tuple[str, dict[str, float]]:
    """The faster method on this device that keeps integers exact. `measure` times both instead."""
    name = "choose_conv_method"
    a, b = _operands(name, in1, in2)
    if not measure:
        return _faster(name, a, b, _box(name, a, b, mode))

    def seconds(method: str) -> float:
        start = time.perf_counter()
        evaluate(_convolved(name, a, b, mode, method))
        return time.perf_counter() - start

    # The first run includes builds.
    times = {method: min(seconds(method) for _ in range(3)) for method in ("fft", "direct")}
    return min(times, key=times.__getitem__), times


def _planar(name: str, in1: Any, in2: Any, mode: str, boundary: str, fillvalue: Any) -> Array:
    a, b = _in_common(name, *_operands(name, in1, in2))
    if a.ndim != 2:
        raise ValueError(f"{name}: needs two axes, got shapes {a.shape} and {b.shape}")
    check_choice(name, "boundary", boundary, _BOUNDARIES)
    box, edges = _box(name, a, b, mode), _BOUNDARIES[boundary]
    given = host_array(name, fillvalue if edges == "constant" else 0)
    if given.size != 1 or (given.dtype.kind == "c" and a.dtype.kind != "c"):
        raise ValueError(f"{name}: fillvalue must be one number like {a.dtype}, not {fillvalue}")
    fill = given.astype(a.dtype).item()
    if mode == "valid" and a.size < b.size:
        a, b = b, a
    if name == "correlate2d":
        b = _mirrored(b)
        # Where the middle lies between two terms, this takes the second.
        box = box._replace(starts=tuple(n // 2 for n in b.shape)) if mode == "same" else box
    if not a.size or not b.size:
        return full(box.shape, fill * b.sum(dtype=a.dtype), a.dtype, device=a.device)
    return sums.over_windows(a, b, box, edges, fill)


@replaces("scipy.signal")
def convolve2d(
    in1: ArrayLike, in2: ArrayLike, mode: str = "full", boundary: str = "fill", fillvalue: Any = 0
) -> Array:
    """The convolution of two matrices by direct sums, with `in1` extended by `boundary`."""
    return _planar("convolve2d", in1, in2, mode, boundary, fillvalue)


@replaces("scipy.signal")
def correlate2d(
    in1: ArrayLike, in2: ArrayLike, mode: str = "full", boundary: str = "fill", fillvalue: Any = 0
) -> Array:
    """The correlation of two matrices by direct sums, with `in1` extended by `boundary`."""
    a, b = _operands("correlate2d", in1, in2)
    y = _planar("correlate2d", a, b, mode, boundary, fillvalue)
    return flip(y).copy() if mode == "valid" and a.size < b.size else y
