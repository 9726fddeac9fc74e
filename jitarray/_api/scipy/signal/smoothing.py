"""Medians and local polynomials."""

import math
from typing import Any

import numpy as np
from numpy.polynomial import legendre

from ...._array import Array
from ...._errors import warn
from ...._routines.host import HostArray, host_array
from ...arguments import ArrayLike, array_of
from ...manipulation import atleast_1d
from ..host import replaces
from ..ndimage.linear import convolve1d
from ..ndimage.ranks import rank_filter
from .arguments import as_type, beside, check_choice, designed, promoted, signal_of, to_last


def _median(name: str, x: Array, kernel_size: Any, warns: bool) -> Array:
    if x.dtype.kind not in "iu" and x.dtype.char not in "fd":
        raise ValueError(f"{name}: needs integers, float32 or float64, not {x.dtype}")
    given = host_array(name, 3 if kernel_size is None else kernel_size)
    if given.shape not in ((), (x.ndim,)) or (given % 2 != 1).any() or (given < 1).any():
        raise ValueError(f"{name}: kernel_size must be odd for each of {x.ndim} axes, got {given}")
    sizes = np.broadcast_to(given, x.ndim).astype(int).tolist()
    if warns and any(size > length for size, length in zip(sizes, x.shape)):
        warn(f"{name}: kernel_size {sizes} is larger than {x.shape}, so zeros fill it", UserWarning)
    return rank_filter(x, math.prod(sizes) // 2, sizes, mode="constant")


@replaces("scipy.signal")
def medfilt(volume: ArrayLike, kernel_size: Any = None) -> Array:
    """The median of a box round each element, with zeros beyond the edges."""
    return _median("medfilt", atleast_1d(array_of("medfilt", volume)), kernel_size, True)


@replaces("scipy.signal")
def medfilt2d(input: ArrayLike, kernel_size: Any = 3) -> Array:
    """`medfilt` for a matrix. As in SciPy, only bytes and floats must have two axes."""
    x = array_of("medfilt2d", input)
    if x.ndim != 2 and x.dtype.char in "Bfd":
        raise ValueError(f"medfilt2d: needs two axes, got shape {x.shape}")
    return _median("medfilt2d", x, kernel_size, False)


def _fit(length: int, degree: int, deriv: int, delta: float) -> tuple[HostArray, HostArray]:
    """From a window's samples to a polynomial's terms, and from those to a derivative at each."""
    places = np.linspace(-1, 1, length)
    basis = legendre.legder(np.eye(degree + 1), deriv, 2 / (max(1, length - 1) * delta))
    return np.linalg.pinv(legendre.legvander(places, degree)).T, legendre.legval(places, basis)


@replaces("scipy.signal")
def savgol_filter(
    x: ArrayLike, window_length: int, polyorder: int, deriv: int = 0, delta: float = 1.0,
    axis: int = -1, mode: str = "interp", cval: float = 0.0,
) -> Array:  # fmt: skip
    """At each sample, the value or a derivative of the polynomial that best fits its window."""
    name = "savgol_filter"
    check_choice(name, "mode", mode, ("mirror", "constant", "nearest", "wrap", "interp"))
    x, axis = signal_of(name, x, axis)
    x = x if x.dtype.char in "fd" else as_type(x, promoted(name, x.real, np.float64))
    taps = designed(window_length, "savgol_coeffs", window_length, polyorder, deriv, delta)
    if mode != "interp":
        return convolve1d(x, taps, axis, mode=mode, cval=cval)
    if window_length > x.shape[axis]:
        raise ValueError(f"{name}: 'interp' can't fit {window_length} of {x.shape[axis]} samples")
    y = convolve1d(x, taps, axis, mode="constant")
    if half := window_length // 2:
        rows, ends = to_last(x, axis), to_last(y, axis)
        terms, values = (
            beside(x, each, x.dtype) for each in _fit(window_length, polyorder, deriv, delta)
        )
        ends[..., :half] = rows[..., :window_length] @ terms @ values[:, :half]
        ends[..., -half:] = rows[..., -window_length:] @ terms @ values[:, -half:]
    return y
