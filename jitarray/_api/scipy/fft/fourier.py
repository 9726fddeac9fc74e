"""Fourier transforms: those of `jitarray.fft`, with SciPy's arguments and dtypes."""

from collections.abc import Callable
from typing import Any

from ...._array import Array
from ...._errors import Unsupported
from ... import fft as ours
from ...arguments import ArrayLike, Axes
from ...fft import Norm
from ..host import replaces
from .arguments import samples, sizes_and_axes

_Transform = Callable[..., Array]
_OPPOSITE: dict[Any, Norm] = {None: "forward", "backward": "forward", "forward": "backward"}


def _public(name: str, summary: str, function: _Transform) -> _Transform:
    function.__name__ = function.__qualname__ = name
    function.__doc__ = f"{summary} The input is never overwritten, and `workers` has no effect."
    return replaces("scipy.fft")(function)


def _along_one(name: str, summary: str) -> _Transform:
    transform = getattr(ours, name)

    def function(
        x: ArrayLike, n: int | None = None, axis: int = -1, norm: Norm = None,
        overwrite_x: bool = False, workers: int | None = None, *, plan: Any = None,
    ) -> Array:  # fmt: skip
        return transform(samples(name, x, workers, plan), n, axis, norm)

    return _public(name, summary, function)


def _along_several(name: str, transform: _Transform, default: Axes = None) -> _Transform:
    single = name[:-1]

    def function(
        x: ArrayLike, s: Axes = None, axes: Axes = default, norm: Norm = None,
        overwrite_x: bool = False, workers: int | None = None, *, plan: Any = None,
    ) -> Array:  # fmt: skip
        values = samples(name, x, workers, plan)
        sizes, axes = sizes_and_axes(name, values, s, axes)
        if not axes and single not in ("fft", "ifft"):
            raise ValueError(f"{name}: needs an axis to transform, of shape {values.shape}")
        return transform(values, None if s is None else sizes, axes, norm)

    return _public(
        name, f"`{single}` along the last of `axes`, and complex along the rest.", function
    )


def _hermitian_to_real(x: Array, s: Any, axes: Any, norm: Norm) -> Array:
    return ours.irfftn(x.conj(), s, axes, _OPPOSITE.get(norm, norm))


def _real_to_hermitian(x: Array, s: Any, axes: Any, norm: Norm) -> Array:
    return ours.rfftn(x, s, axes, _OPPOSITE.get(norm, norm)).conj()


def _both(name: str, transform: _Transform) -> tuple[_Transform, _Transform]:
    return _along_several(f"{name}2", transform, (-2, -1)), _along_several(f"{name}n", transform)


fft = _along_one("fft", "The discrete Fourier transform along an axis.")
ifft = _along_one("ifft", "The inverse of `fft`.")
rfft = _along_one("rfft", "The first n // 2 + 1 terms of a real array's `fft`.")
irfft = _along_one("irfft", "The inverse of `rfft`.")
hfft = _along_one("hfft", "The real spectrum of a Hermitian signal, from its first half.")
ihfft = _along_one("ihfft", "The inverse of `hfft`.")
fft2, fftn = _both("fft", ours.fftn)
ifft2, ifftn = _both("ifft", ours.ifftn)
rfft2, rfftn = _both("rfft", ours.rfftn)
irfft2, irfftn = _both("irfft", ours.irfftn)
hfft2, hfftn = _both("hfft", _hermitian_to_real)
ihfft2, ihfftn = _both("ihfft", _real_to_hermitian)


def _frequencies(make: _Transform, n: int, d: float, xp: Any, device: Any) -> Array:
    if xp is not None and not xp.__name__.startswith("jitarray"):
        raise Unsupported(f"{make.__name__}: the result was asked for in {xp.__name__}")
    return make(n, d, device)


@replaces("scipy.fft")
def fftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Array:
    """The frequency of each term of `fft`, for `n` samples that lie `d` apart."""
    return _frequencies(ours.fftfreq, n, d, xp, device)


@replaces("scipy.fft")
def rfftfreq(n: int, d: float = 1.0, *, xp: Any = None, device: Any = None) -> Array:
    """The frequency of each term of `rfft`, for `n` samples that lie `d` apart."""
    return _frequencies(ours.rfftfreq, n, d, xp, device)


@replaces("scipy.fft")
def fftshift(x: ArrayLike, axes: Axes = None) -> Array:
    """A spectrum rolled so that frequency zero lies in the middle of `axes`."""
    return ours.fftshift(x, axes)


@replaces("scipy.fft")
def ifftshift(x: ArrayLike, axes: Axes = None) -> Array:
    """The inverse of `fftshift`."""
    return ours.ifftshift(x, axes)
