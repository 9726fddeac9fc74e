"""Filters that multiply a Fourier transform. The product stays pending, and fuses."""

import math
from collections.abc import Callable
from functools import reduce
from operator import add, mul
from typing import Any

from .... import _dtypes
from ...._array import Array
from ...._dtypes import COMPLEX128, FLOAT32, FLOAT64
from ...._layout import checked_axis, with_item
from ...._routines.elementwise import apply, cast, where
from ...._routines.ranges import iota
from ...._routines.special import special
from ...arguments import ArrayLike
from .arguments import Output, delivered, output_dtype, per_axis, public
from .footprints import image_of


def _filtered(
    name: str, factor: Callable[[list[Array]], Array], input: Any, scale: Any, n: int, axis: int,
    output: Output,
) -> Array:  # fmt: skip
    """The input times a factor, which is made from each axis's frequencies times pi and a scale."""
    x = image_of(name, input, output)
    is_complex, has_float64 = x.dtype.kind == "c" or name == "fourier_shift", x.device.has_float64
    if output is None:
        keeps = x.dtype.kind == "c" or (x.dtype is FLOAT32 and not is_complex)
        dtype = _dtypes.nearest(
            x.dtype if keeps else COMPLEX128 if is_complex else FLOAT64, has_float64
        )
    else:
        dtype = output_dtype(name, output, x)
    if dtype.kind not in ("c" if is_complex else "fc"):
        raise RuntimeError(f"{name}: output can't have dtype {dtype} for an input of {x.dtype}")
    axis, real, angles = checked_axis(name, axis, x.ndim), _dtypes.nearest(FLOAT64, has_float64), []
    if not x.size:
        return delivered(name, x, output, dtype)
    for k, (size, each) in enumerate(zip(x.shape, per_axis(name, "the filter", scale, x.ndim))):
        waves, period = iota(x.device, with_item((1,) * x.ndim, k, size)), size
        if k == axis and n >= 0:
            # A real transform has no negative frequencies.
            period = n
        else:
            waves = where(
                apply("less", waves, (size + 1) // 2), waves, apply("subtract", waves, size)
            )
        step = math.pi * float(each) / period if size > 1 else 0.0
        angles.append(Array(cast(waves, real)) * step)
    gain = factor(angles)._view
    if x.device.gpu_kernels and _dtypes.real_part(dtype) is FLOAT32:
        gain = cast(gain, _dtypes.nearest(gain.dtype, False))
    return delivered(name, apply("multiply", x, gain), output, dtype)


def _of(op: str, x: Array) -> Array:
    return Array(apply(op, x))


def _over(top: Array, angle: Array) -> Array:
    """A quotient whose limit at 0 is 1."""
    return Array(where(angle == 0, 1.0, top / angle))


def _ball(angles: list[Array]) -> Array:
    squared = reduce(add, (angle * angle for angle in angles))
    r = _of("sqrt", squared)
    if len(angles) < 3:
        return _over(_of("sin", r) if len(angles) == 1 else 2 * Array(special("j1", r)), r)
    # Near 0 the closed form cancels, so a series takes over.
    series = 1 - squared / 10 * (1 - squared / 28 * (1 - squared / 54 * (1 - squared / 88)))
    closed = 3 * (_of("sin", r) - r * _of("cos", r)) / (r * squared)
    return Array(where(r < (0.1 if r.dtype is FLOAT64 else 0.7), series, closed))


@public
def fourier_gaussian(
    input: ArrayLike, sigma: Any, n: int = -1, axis: int = -1, output: Output = None
) -> Array:
    """A transform times that of a Gaussian. `n` is a real transform's length along `axis`."""

    def bell(angles: list[Array]) -> Array:
        return reduce(mul, (_of("exp", -2 * angle * angle) for angle in angles))

    return _filtered("fourier_gaussian", bell, input, sigma, n, axis, output)


@public
def fourier_uniform(
    input: ArrayLike, size: Any, n: int = -1, axis: int = -1, output: Output = None
) -> Array:
    """A transform times that of a box. `n` is a real transform's length along `axis`."""

    def box(angles: list[Array]) -> Array:
        return reduce(mul, (_over(_of("sin", angle), angle) for angle in angles))

    return _filtered("fourier_uniform", box, input, size, n, axis, output)


@public
def fourier_ellipsoid(
    input: ArrayLike, size: Any, n: int = -1, axis: int = -1, output: Output = None
) -> Array:
    """A transform of up to 3 axes, times that of an ellipsoid with these diameters."""
    x = image_of(name := "fourier_ellipsoid", input, output)
    if x.ndim > 3:
        raise NotImplementedError(f"{name}: takes up to 3 axes, not the shape {x.shape}")
    return _filtered(name, _ball, x, size, n, axis, output)


@public
def fourier_shift(
    input: ArrayLike, shift: Any, n: int = -1, axis: int = -1, output: Output = None
) -> Array:
    """The transform of an array that is shifted, wrapping round, from that of the array."""

    def turn(angles: list[Array]) -> Array:
        return reduce(mul, (_of("exp", angle * -2j) for angle in angles))

    return _filtered("fourier_shift", turn, input, shift, n, axis, output)
