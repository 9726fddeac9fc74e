"""The functions of the fft extension."""

import math
import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes, _layout
from .._array import Array
from .._layout import Shape
from .._lazy.graph import View
from .._lazy.record import copy
from .._routines.elementwise import apply, cast, where, widened
from .._routines.fft.axis import complex_to_complex, complex_to_real, real_to_complex
from .._routines.join import roll
from .._routines.ranges import iota
from .._runtime.device import Device
from .arguments import number_of, placement, view_of
from .registry import mirrors

Norm: TypeAlias = Literal["backward", "ortho", "forward"] | None
Sizes: TypeAlias = Sequence[int] | None
# An axis, the length of the transform along it, and the factor that the norm asks for.
Step: TypeAlias = tuple[int, int, float]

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


def _complex(name: str, x: Array, s: Sizes, axes: Sizes, norm: Norm, sign: int) -> Array:
    view = view_of(name, x)
    steps = _steps(name, view, s, axes, norm, sign)
    return Array(_run(name, widened(view), steps[::-1], sign) if steps else copy(view))


def _from_real(name: str, x: Array, s: Sizes, axes: Sizes, norm: Norm, sign: int) -> Array:
    view = widened(view_of(name, x))
    if view.dtype.kind == "c":
        raise TypeError(f"{name}: needs real numbers, got {view.dtype}")
    steps = _steps(name, view, s, axes, norm, sign)
    view = real_to_complex(name, view, *_last_step(name, view, steps))
    view = _run(name, view, steps[::-1], _FORWARD, spare=True)
    return Array(view if sign == _FORWARD else apply("conj", view))


def _to_real(name: str, x: Array, s: Sizes, axes: Sizes, norm: Norm, sign: int) -> Array:
    view = widened(view_of(name, x))
    steps = _steps(name, view, s, axes, norm, sign, to_real=True)
    last = _last_step(name, view, steps)
    view = _run(name, view if sign == _INVERSE else apply("conj", view), steps, _INVERSE)
    return Array(complex_to_real(name, view, *last))


@mirrors(np.fft.fft)
def fft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The discrete Fourier transform along an axis, which is cut or zero-padded to `n` points.

    `norm` names the direction that divides by n; with "ortho" both divide by its square root.
    """
    return _complex("fft", x, *_one_axis("fft", n, axis), norm, _FORWARD)


@mirrors(np.fft.ifft)
def ifft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of `fft`."""
    return _complex("ifft", x, *_one_axis("ifft", n, axis), norm, _INVERSE)


@mirrors(np.fft.fftn)
def fftn(x: Array, /, *, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward") -> Array:
    """`fft` along several axes, with `s` points each. By default, all axes or the last len(s)."""
    return _complex("fftn", x, s, axes, norm, _FORWARD)


@mirrors(np.fft.ifftn)
def ifftn(x: Array, /, *, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward") -> Array:
    """The inverse of `fftn`."""
    return _complex("ifftn", x, s, axes, norm, _INVERSE)


@mirrors(np.fft.rfft)
def rfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The first n // 2 + 1 terms of a real array's `fft`. The others are their conjugates."""
    return _from_real("rfft", x, *_one_axis("rfft", n, axis), norm, _FORWARD)


@mirrors(np.fft.irfft)
def irfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of `rfft`, with `n` real points: by default, 2 * (m - 1) from m terms."""
    return _to_real("irfft", x, *_one_axis("irfft", n, axis), norm, _INVERSE)


@mirrors(np.fft.rfftn)
def rfftn(x: Array, /, *, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward") -> Array:
    """`rfft` along the last of `axes`, and `fft` along the others."""
    return _from_real("rfftn", x, s, axes, norm, _FORWARD)


@mirrors(np.fft.irfftn)
def irfftn(x: Array, /, *, s: Sizes = None, axes: Sizes = None, norm: Norm = "backward") -> Array:
    """The inverse of `rfftn`. `s` gives the sizes of the result."""
    return _to_real("irfftn", x, s, axes, norm, _INVERSE)


@mirrors(np.fft.hfft)
def hfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The real spectrum, of `n` points, of a Hermitian signal that is given by its first half."""
    return _to_real("hfft", x, *_one_axis("hfft", n, axis), norm, _FORWARD)


@mirrors(np.fft.ihfft)
def ihfft(x: Array, /, *, n: int | None = None, axis: int = -1, norm: Norm = "backward") -> Array:
    """The inverse of `hfft`."""
    return _from_real("ihfft", x, *_one_axis("ihfft", n, axis), norm, _INVERSE)


def _frequencies(name: str, n: Any, d: Any, dtype: Any, device: Any, half: bool) -> Array:
    n, d = _length(name, n, ValueError), number_of(name, d)
    dtype, device = placement(name, dtype, device)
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
    n: int, /, *, d: float = 1.0, dtype: DTypeLike | None = None, device: Device | None = None
) -> Array:
    """The frequency of each term of `fft`, for `n` samples that lie `d` apart."""
    return _frequencies("fftfreq", n, d, dtype, device, half=False)


@mirrors(np.fft.rfftfreq)
def rfftfreq(
    n: int, /, *, d: float = 1.0, dtype: DTypeLike | None = None, device: Device | None = None
) -> Array:
    """The frequency of each term of `rfft`, for `n` samples that lie `d` apart."""
    return _frequencies("rfftfreq", n, d, dtype, device, half=True)


def _shifted(name: str, x: Array, axes: Any, sign: int) -> Array:
    view = view_of(name, x)
    shifts: dict[int, int] = {}
    for given in range(view.ndim) if axes is None else _layout.integers(name, axes):
        axis = _layout.checked_axis(name, given, view.ndim)
        shifts[axis] = shifts.get(axis, 0) + sign * (view.shape[axis] // 2)
    return Array(roll(view, shifts))


@mirrors(np.fft.fftshift)
def fftshift(x: Array, /, *, axes: int | Sequence[int] | None = None) -> Array:
    """A spectrum rolled so that frequency zero lies in the middle of `axes`; by default, of all."""
    return _shifted("fftshift", x, axes, _FORWARD)


@mirrors(np.fft.ifftshift)
def ifftshift(x: Array, /, *, axes: int | Sequence[int] | None = None) -> Array:
    """The inverse of `fftshift`."""
    return _shifted("ifftshift", x, axes, _INVERSE)
