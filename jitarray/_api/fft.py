"""Discrete Fourier transforms, and the frequencies of their terms."""

import math
import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes, _layout
from .._array import Array
from .._engine.nodes import View
from .._engine.record import copy
from .._kernels.fft_fitted import Kind
from .._layout import Shape
from .._routines.elementwise import apply, cast, where, widened
from .._routines.fft.axis import complex_to_complex, complex_to_real, real_to_complex
from .._routines.fft.direct import Step, transform_directly
from .._routines.ranges import iota
from .._routines.shape import laid_out, order_of, unpermute
from .._runtime.device import Device
from .arguments import ArrayLike, Axes, Out, number_of, placement, stored, view_of
from .manipulation import roll
from .registry import mirrors

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Sizes: TypeAlias = Sequence[int] | None

_FORWARD, _INVERSE = 1, -1


def _length(name: str, n: Any, if_not_integer: type[Exception] = TypeError) -> int:
    try:
        n = operator.index(n)
    except TypeError:
        message = f"{name}: the number of points must be an integer, got {n!r}"
        raise if_not_integer(message) from None
    if n < 1:
        raise ValueError(f"{name}: the number of points must be at least 1, got {n}")
    return _layout.checked_shape(name, n)[0]


def _steps(
    name: str, x: View, s: Any, axes: Any, norm: Norm, sign: int, to_real: bool = False
) -> list[Step]:
    """What to do along each axis. A size of None is the default, and -1 is the axis's own."""
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f"{name}: norm must be 'backward', 'ortho' or 'forward', got {norm!r}")
    if s is not None and not (isinstance(s, list | tuple) and any(n is None for n in s)):
        s = _layout.integers(name, s)
    if axes is None:
        axes = range(-(x.ndim if s is None else len(s)), 0)
    axes = _layout.integers(name, axes)
    if s is None:
        return list(_default_steps(name, x.shape, None, axes, norm, sign, to_real))
    return _steps_of(name, x.shape, s, axes, norm, sign, to_real)


def _steps_of(
    name: str, shape: Shape, s: Any, axes: Sequence[int], norm: Norm, sign: int, to_real: bool
) -> list[Step]:
    axes = [_layout.checked_axis(name, axis, len(shape)) for axis in axes]
    if s is not None and len(s) != len(axes):
        raise ValueError(f"{name}: s {tuple(s)} and axes {tuple(axes)} have different lengths")
    divides = (norm == "forward") == (sign == _FORWARD)
    steps = []
    for k, axis in enumerate(axes):
        n, size = None if s is None else s[k], shape[axis]
        if n is None:
            n = 2 * (size - 1) if to_real and k == len(axes) - 1 else size
        n = _length(name, size if n == -1 else n)
        steps.append((axis, n, 1 / math.sqrt(n) if norm == "ortho" else 1 / n if divides else 1.0))
    return steps


_default_steps = lru_cache(maxsize=1024)(_steps_of)


def _one_axis(name: str, n: Any, axis: int) -> tuple[Sizes, Sizes]:
    return None if n is None else (_length(name, n),), (axis,)


def _last_step(name: str, x: View, steps: list[Step]) -> Step:
    if not steps:
        raise IndexError(f"{name}: needs at least one axis to transform, of shape {x.shape}")
    return steps.pop()


def _run(name: str, view: View, steps: Sequence[Step], sign: int, spare: bool = False) -> View:
    for axis, n, scale in steps:
        view, spare = complex_to_complex(name, view, axis, n, sign, scale, spare), True
    return view


def _complex(name: str, x: View, steps: list[Step], sign: int) -> View:
    return _run(name, widened(x), steps[::-1], sign) if steps else copy(x)


def _from_real(name: str, x: View, steps: list[Step], sign: int) -> View:
    if x.dtype.kind == "c":
        raise TypeError(f"{name}: needs real numbers, got {x.dtype}")
    view = real_to_complex(name, widened(x), *_last_step(name, x, steps))
    view = _run(name, view, steps[::-1], _FORWARD, spare=True)
    return view if sign == _FORWARD else apply("conj", view)


def _to_real(name: str, x: View, steps: list[Step], sign: int) -> View:
    view, last = widened(x), _last_step(name, x, steps)
    view = _run(name, view if sign == _INVERSE else apply("conj", view), steps, _INVERSE)
    view = complex_to_real(name, view, *last)
    return cast(view, x.dtype) if x.dtype is _dtypes.FLOAT16 and not steps else view


_WAYS = {"plain": _complex, "from real": _from_real, "to real": _to_real}


def _transform(
    name: str, kind: Kind, sign: int, a: ArrayLike,
    s: Sizes, axes: Sizes, norm: Norm, out: Out,
) -> Array:  # fmt: skip
    """A transform whose result lies in memory as `a` does."""
    x = view_of(name, a)
    steps = _steps(name, x, s, axes, norm, sign, kind == "to real")
    if x.whole and x.device.gpu_kernels and (direct := transform_directly(x, kind, steps, sign)):
        return stored(name, direct, out, "same_kind")
    order = None if x.whole else order_of(x)
    if order:
        steps = [(order.index(axis), n, scale) for axis, n, scale in steps]
    result = _WAYS[kind](name, x.permute(order) if order else x, steps, sign)
    if out is None:
        result = laid_out(result, None)
    return stored(name, unpermute(result, order) if order else result, out, "same_kind")


@mirrors(np.fft.fft)
def fft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The discrete Fourier transform along an axis, which is cut or zero-padded to `n` points.

    `norm` names the direction that divides by n, by default "backward". With "ortho", both divide
    by its square root.
    """
    return _transform("fft", "plain", _FORWARD, a, *_one_axis("fft", n, axis), norm, out)


@mirrors(np.fft.ifft)
def ifft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of `fft`."""
    return _transform("ifft", "plain", _INVERSE, a, *_one_axis("ifft", n, axis), norm, out)


@mirrors(np.fft.fft2)
def fft2(
    a: ArrayLike, s: Sizes = None, axes: Sizes = (-2, -1), norm: Norm = None, out: Out = None
) -> Array:
    """`fftn`, by default along the last two axes."""
    return _transform("fft2", "plain", _FORWARD, a, s, axes, norm, out)


@mirrors(np.fft.ifft2)
def ifft2(
    a: ArrayLike, s: Sizes = None, axes: Sizes = (-2, -1), norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of `fft2`."""
    return _transform("ifft2", "plain", _INVERSE, a, s, axes, norm, out)


@mirrors(np.fft.fftn)
def fftn(
    a: ArrayLike, s: Sizes = None, axes: Sizes = None, norm: Norm = None, out: Out = None
) -> Array:
    """`fft` along several axes, with `s` points each. By default, all axes or the last len(s)."""
    return _transform("fftn", "plain", _FORWARD, a, s, axes, norm, out)


@mirrors(np.fft.ifftn)
def ifftn(
    a: ArrayLike, s: Sizes = None, axes: Sizes = None, norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of `fftn`."""
    return _transform("ifftn", "plain", _INVERSE, a, s, axes, norm, out)


@mirrors(np.fft.rfft)
def rfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The first n // 2 + 1 terms of a real array's `fft`. The others are their conjugates."""
    return _transform("rfft", "from real", _FORWARD, a, *_one_axis("rfft", n, axis), norm, out)


@mirrors(np.fft.irfft)
def irfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of `rfft`, with `n` real points: by default, 2 * (m - 1) from m terms."""
    return _transform("irfft", "to real", _INVERSE, a, *_one_axis("irfft", n, axis), norm, out)


@mirrors(np.fft.rfft2)
def rfft2(
    a: ArrayLike, s: Sizes = None, axes: Sizes = (-2, -1), norm: Norm = None, out: Out = None
) -> Array:
    """`rfftn`, by default along the last two axes."""
    return _transform("rfft2", "from real", _FORWARD, a, s, axes, norm, out)


@mirrors(np.fft.irfft2)
def irfft2(
    a: ArrayLike, s: Sizes = None, axes: Sizes = (-2, -1), norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of `rfft2`."""
    return _transform("irfft2", "to real", _INVERSE, a, s, axes, norm, out)


@mirrors(np.fft.rfftn)
def rfftn(
    a: ArrayLike, s: Sizes = None, axes: Sizes = None, norm: Norm = None, out: Out = None
) -> Array:
    """`rfft` along the last of `axes`, and `fft` along the others."""
    return _transform("rfftn", "from real", _FORWARD, a, s, axes, norm, out)


@mirrors(np.fft.irfftn)
def irfftn(
    a: ArrayLike, s: Sizes = None, axes: Sizes = None, norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of `rfftn`. `s` gives the sizes of the result."""
    return _transform("irfftn", "to real", _INVERSE, a, s, axes, norm, out)


@mirrors(np.fft.hfft)
def hfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The real spectrum, of `n` points, of a Hermitian signal that is given by its first half."""
    return _transform("hfft", "to real", _FORWARD, a, *_one_axis("hfft", n, axis), norm, out)


@mirrors(np.fft.ihfft)
def ihfft(
    a: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None, out: Out = None
) -> Array:
    """The inverse of `hfft`."""
    return _transform("ihfft", "from real", _INVERSE, a, *_one_axis("ihfft", n, axis), norm, out)


def _frequencies(name: str, n: Any, d: Any, dtype: Any, device: Any, half: bool) -> Array:
    dtype, device = placement(name, dtype, device, d)
    n, d = _length(name, n, ValueError), number_of(name, d)
    if dtype.kind != "f":
        raise ValueError(f"{name}: dtype must be a real floating dtype, got {dtype}")
    if d == 0:
        raise ZeroDivisionError(f"{name}: the spacing d is 0")
    count = n // 2 + 1 if half else n
    device.pool.check_fits(count * dtype.itemsize)
    cycles = iota(device, (count,))
    if not half:
        cycles = where(apply("less", cycles, (n + 1) // 2), cycles, apply("subtract", cycles, n))
    widest = _dtypes.default_for(0.0, device.has_float64)
    return Array(cast(apply("multiply", cast(cycles, widest), 1.0 / (n * d)), dtype))


@mirrors(np.fft.fftfreq)
def fftfreq(
    n: int, d: float = 1.0, device: Device | None = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The frequency of each term of `fft`, for `n` samples that lie `d` apart."""
    return _frequencies("fftfreq", n, d, dtype, device, half=False)


@mirrors(np.fft.rfftfreq)
def rfftfreq(
    n: int, d: float = 1.0, device: Device | None = None, *, dtype: DTypeLike | None = None
) -> Array:
    """The frequency of each term of `rfft`, for `n` samples that lie `d` apart."""
    return _frequencies("rfftfreq", n, d, dtype, device, half=True)


def _shifted(name: str, x: ArrayLike, axes: Axes, sign: int) -> Array:
    view = view_of(name, x)
    given = range(view.ndim) if axes is None else _layout.integers(name, axes)
    checked = [_layout.checked_axis(name, axis, view.ndim) for axis in given]
    return roll(view, [sign * (view.shape[axis] // 2) for axis in checked], checked)


@mirrors(np.fft.fftshift)
def fftshift(x: ArrayLike, axes: Axes = None) -> Array:
    """A spectrum rolled so that frequency zero lies in the middle of `axes`; by default, of all."""
    return _shifted("fftshift", x, axes, _FORWARD)


@mirrors(np.fft.ifftshift)
def ifftshift(x: ArrayLike, axes: Axes = None) -> Array:
    """The inverse of `fftshift`."""
    return _shifted("ifftshift", x, axes, _INVERSE)
