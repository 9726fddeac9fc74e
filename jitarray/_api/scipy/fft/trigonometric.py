"""Cosine and sine transforms.

A sine transform of type 2, 3 or 4 is a cosine transform with every second sample negated, and the
terms in reverse. Odd lengths are part of a transform of twice the length.
"""

import math
from collections.abc import Callable

from .... import _dtypes, _layout
from ...._array import Array
from ...._routines.elementwise import from_parts
from ...._routines.fft.cosine import cosine, cosine_in_tiles, fits_a_tile
from ...arguments import ArrayLike, Axes
from ...creation import zeros_like
from ...elementwise import exp
from ...fft import Norm, fft, rfft
from ...joining import concat, stack
from ...manipulation import flip, moveaxis
from ...padding import pad
from ...ranges import arange
from ..host import replaces
from .arguments import points, samples, sizes_and_axes

_ROOT_2 = math.sqrt(2)


def _first_type(x: Array, sine: bool, orthogonal: bool) -> Array:
    """The spectrum of the rows' odd or even extension."""
    if sine:
        edge = zeros_like(x[..., :1])
        return rfft(concat([edge, -x, edge, x[..., ::-1]], axis=-1)).imag[..., 1:-1]
    ends, inner = (x[..., :1], x[..., -1:]), x[..., 1:-1]
    first, last = (end * _ROOT_2 for end in ends) if orthogonal else ends
    terms = rfft(concat([first, inner, last, inner[..., ::-1]], axis=-1)).real
    if orthogonal:
        terms[..., :: x.shape[-1] - 1] /= _ROOT_2
    return terms


def _fourth_type(x: Array, sine: bool, scale: float) -> Array:
    """For rows of even length: an FFT of half the size, between two sets of rotations."""
    n, dtype = x.shape[-1], _dtypes.complex_dtype(x.dtype)
    angles = arange(n // 2, device=x.device) * (-1j * math.pi / n)
    before, after = exp(angles - 0.25j * math.pi / n), exp(angles) * (2 * scale)
    rising, falling = x[..., ::2], x[..., ::-2]
    pairs = Array(from_parts(rising._view, (-falling if sine else falling)._view, dtype))
    terms, after = fft(pairs * before.astype(dtype)), after.astype(dtype)
    mirrored = terms[..., ::-1] * after[::-1]
    terms = terms * after
    even, odd = (-terms.imag, mirrored.real) if sine else (terms.real, -mirrored.imag)
    return Array(from_parts(even._view, odd._view, dtype)).view(x.dtype)


def _first_factor(kind: int, orthogonal: bool) -> float:
    return {2: 1 / _ROOT_2, 3: _ROOT_2}.get(kind, 1.0) if orthogonal else 1.0


def _even(x: Array, ndim: int, back: bool, sine: bool, scale: float, first: float) -> Array:
    """Type 2 or 3 along the last axis, which is even, and perhaps along the one before."""
    if ndim == 1 and fits_a_tile(x._view, x.ndim - 1):
        return Array(cosine_in_tiles(x._view, x.ndim - 1, back, sine, scale, first, False))
    axes = tuple(range(-ndim, 0))
    y = Array(cosine((flip(x, axes) if sine and back else x)._view, ndim, back, sine, scale, first))
    return flip(y, axes) if sine and not back else y


def _last_axes(x: Array, ndim: int, kind: int, sine: bool, scale: float, orthogonal: bool) -> Array:
    """Transform the last axis, or the last two if the type and their lengths allow."""
    if kind == 1:
        return _first_type(x, sine, orthogonal) * scale
    n, back = x.shape[-1], kind == 3
    if kind == 4 and n % 2 == 0:
        return _fourth_type(x, sine, scale)
    options = ndim, back, sine, scale, _first_factor(kind, orthogonal)
    if n % 2 == 0:
        y = _even(x, *options)
    elif back:
        spaced = stack([zeros_like(x), x][:: 1 if sine else -1], axis=-1)
        y = _even(spaced.reshape(*x.shape[:-1], 2 * n), *options)[..., :n]
    else:
        y = _even(concat([x, zeros_like(x)], axis=-1), *options)[..., int(sine != (kind == 4)) :: 2]
    return y if y._view.whole else y.copy()


def _real(x: Array, scales: dict[int, float], kind: int, sine: bool, orthogonal: bool) -> Array:
    # The axes that are nearest in memory go first, and are most likely to need no copy.
    left, first = sorted(scales, key=lambda k: -abs(x.strides[k])), _first_factor(kind, orthogonal)
    while left:
        axis, spare = left[-1], len(left) < len(scales)
        together = kind in (2, 3) and x.shape[axis] % 2 == 0
        if together and fits_a_tile(x._view, axis):
            y = cosine_in_tiles(x._view, axis, kind == 3, sine, scales[axis], first, spare)
            x, left = Array(y), left[:-1]
            continue
        axes = left[-2:] if together else [axis]
        ends, scale = range(-len(axes), 0), math.prod(scales[k] for k in axes)
        x = _last_axes(moveaxis(x, axes, ends), len(axes), kind, sine, scale, orthogonal)
        x, left = moveaxis(x, ends, axes), left[: -len(axes)]
    return x


def _transform(
    name: str, x: Array, kind: int, sizes: list[int], axes: list[int], norm: Norm,
    orthogonalize: bool | None,
) -> Array:  # fmt: skip
    inverse, sine = name.startswith("i"), "dst" in name
    if kind not in (1, 2, 3, 4):
        raise ValueError(f"{name}: type must be 1, 2, 3 or 4, got {kind!r}")
    if norm not in (None, "backward", "ortho", "forward"):
        raise ValueError(f"{name}: norm must be 'backward', 'ortho' or 'forward', got {norm!r}")
    if kind == 1 and not sine and 1 in sizes:
        raise RuntimeError(f"{name}: type 1 needs at least 2 points, got {tuple(sizes)}")
    kind = 5 - kind if inverse and kind in (2, 3) else kind
    power = 0.5 if norm == "ortho" else float((norm == "forward") != inverse)
    scales = {}
    for axis, n in zip(axes, sizes):
        x = x[(slice(None),) * axis + (slice(n),)] if x.shape[axis] > n else x
        if x.shape[axis] < n:
            x = pad(x, [(0, n - size if k == axis else 0) for k, size in enumerate(x.shape)])
        period = 2 * (n if kind > 1 else n + 1 if sine else n - 1)
        scales[axis] = period**-power
    if not x.size or not axes:
        return x.copy()
    options = scales, kind, sine, norm == "ortho" if orthogonalize is None else bool(orthogonalize)
    if x.dtype.kind == "f":
        return _real(x, *options)
    real, imaginary = (_real(part, *options)._view for part in (x.real, x.imag))
    return Array(from_parts(real, imaginary, x.dtype))


def _pair(name: str, summary: str) -> tuple[Callable[..., Array], ...]:
    """The functions for one axis and for several."""

    def one(
        x: ArrayLike, type: int = 2, n: int | None = None, axis: int = -1, norm: Norm = None,
        overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None,
    ) -> Array:  # fmt: skip
        values = samples(name, x, workers)
        axis = _layout.checked_axis(name, axis, values.ndim)
        size = points(name, values.shape[axis] if n is None else n)
        return _transform(name, values, type, [size], [axis], norm, orthogonalize)

    def several(
        x: ArrayLike, type: int = 2, s: Axes = None, axes: Axes = None, norm: Norm = None,
        overwrite_x: bool = False, workers: int | None = None, orthogonalize: bool | None = None,
    ) -> Array:  # fmt: skip
        values = samples(f"{name}n", x, workers)
        sizes, axes = sizes_and_axes(f"{name}n", values, s, axes)
        return _transform(f"{name}n", values, type, sizes, axes, norm, orthogonalize)

    one.__name__ = one.__qualname__ = name
    several.__name__ = several.__qualname__ = f"{name}n"
    one.__doc__ = f"{summary} Unlike SciPy's, it heeds `orthogonalize` for complex input too."
    several.__doc__ = f"`{name}` along several axes; by default, along all."
    return replaces("scipy.fft")(one), replaces("scipy.fft")(several)


dct, dctn = _pair("dct", "The discrete cosine transform of type 1, 2, 3 or 4.")
idct, idctn = _pair("idct", "The inverse of `dct`.")
dst, dstn = _pair("dst", "The discrete sine transform of type 1, 2, 3 or 4.")
idst, idstn = _pair("idst", "The inverse of `dst`.")
