"""Cosine and sine transforms.

A sine transform of type 2, 3 or 4 is a cosine transform with every second sample negated, and the
terms in reverse. Type 4 and odd lengths are part of a transform of twice the length.
"""

import math
from collections.abc import Callable

from .... import _layout
from ...._array import Array
from ...._routines.elementwise import from_parts
from ...._routines.fft.cosine import cosine
from ...arguments import ArrayLike, Axes
from ...creation import zeros_like
from ...fft import Norm, rfft
from ...joining import concat, stack
from ...manipulation import flip, moveaxis
from ...padding import pad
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


def _last_axes(x: Array, ndim: int, kind: int, sine: bool, scale: float, orthogonal: bool) -> Array:
    """Transform the last axis, or the last two if the type and their lengths allow."""
    if kind == 1:
        return _first_type(x, sine, orthogonal) * scale
    n, back, axes = x.shape[-1], kind == 3, tuple(range(-ndim, 0))
    doubled = kind == 4 or n % 2
    if sine and back:
        x = flip(x, axes)
    if doubled and back:
        x = stack([x, zeros_like(x)], axis=-1).reshape(*x.shape[:-1], 2 * n)
    elif doubled:
        x = concat([x, zeros_like(x)], axis=-1)
    first = (_ROOT_2 if back else 1 / _ROOT_2) if orthogonal else 1.0
    y = Array(cosine(x._view, ndim, back, sine, scale, first))
    if doubled:
        y = y[..., :n] if back else y[..., int(kind == 4) :: 2]
    if sine and not back:
        y = flip(y, axes)
    return y if y._view.whole else y.copy()


def _real(x: Array, scales: dict[int, float], kind: int, sine: bool, orthogonal: bool) -> Array:
    # The axes that are nearest in memory go first, and are most likely to need no copy.
    left = sorted(scales, key=lambda k: -abs(x.strides[k]))
    while left:
        together = kind in (2, 3) and x.shape[left[-1]] % 2 == 0
        axes = left[-2:] if together else left[-1:]
        ends, scale = range(-len(axes), 0), math.prod(scales[k] for k in axes)
        y = _last_axes(moveaxis(x, axes, ends), len(axes), kind, sine, scale, orthogonal)
        x, left = moveaxis(y, ends, axes), left[: -len(axes)]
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
