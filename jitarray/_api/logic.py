"""Truth tests, and comparisons of whole arrays."""

import math
from typing import Any

import numpy as np

from .._array import Array
from .._layout import broadcast_shapes
from .._routines.elementwise import floating
from .._routines.host import PYTHON_SCALARS
from . import reductions
from .arguments import ArrayLike, Axes, Out, array_of, arrays_of
from .elementwise import equal, isfinite, isnan
from .registry import mirrors

__all__ = [
    "all", "allclose", "any", "array_equal", "array_equiv", "isclose", "iscomplex", "isneginf",
    "isposinf", "isreal",
]  # fmt: skip


@mirrors(np.all)
def all(
    a: ArrayLike, axis: Axes = None, out: Out = None, keepdims: bool = False, *,
    where: ArrayLike = True,
) -> Array:  # fmt: skip
    """Whether every element is true."""
    return reductions.truth("all", a, axis, out, keepdims, where)


@mirrors(np.any)
def any(
    a: ArrayLike, axis: Axes = None, out: Out = None, keepdims: bool = False, *,
    where: ArrayLike = True,
) -> Array:  # fmt: skip
    """Whether some element is true."""
    return reductions.truth("any", a, axis, out, keepdims, where)


def _close(name: str, a: Any, b: Any, rtol: Any, atol: Any, equal_nan: bool) -> Array:
    given = a, b, rtol, atol
    arrays = arrays_of(name, *given)
    broadcast_shapes(name, *(array.shape for array in arrays))
    # Python scalars stay as they are, so that they don't widen float32.
    x, y, rtol, atol = (
        value if type(value) in PYTHON_SCALARS else array for value, array in zip(given, arrays)
    )
    if isinstance(y, Array):
        y = y.astype(floating(y._view).dtype, copy=False)
    else:
        x, y = arrays[0], y * 1.0
    close = (abs(x - y) <= atol + rtol * abs(y)) & isfinite(arrays[1]) | (x == y)
    return close | (isnan(arrays[0]) & isnan(arrays[1])) if equal_nan else close


@mirrors(np.isclose)
def isclose(
    a: ArrayLike, b: ArrayLike, rtol: ArrayLike = 1e-5, atol: ArrayLike = 1e-8,
    equal_nan: bool = False,
) -> Array:  # fmt: skip
    """Whether abs(a - b) <= atol + rtol * abs(b). An infinity is close only to itself."""
    return _close("isclose", a, b, rtol, atol, equal_nan)


@mirrors(np.allclose)
def allclose(
    a: ArrayLike, b: ArrayLike, rtol: ArrayLike = 1e-5, atol: ArrayLike = 1e-8,
    equal_nan: bool = False,
) -> bool:  # fmt: skip
    """Whether `isclose` holds everywhere. Only the answer is read from the device."""
    return bool(all(_close("allclose", a, b, rtol, atol, equal_nan)))


@mirrors(np.array_equal)
def array_equal(a1: ArrayLike, a2: ArrayLike, equal_nan: bool = False) -> bool:
    """Whether two arrays have the same shape and equal elements."""
    a, b = arrays_of("array_equal", a1, a2)
    return a.shape == b.shape and bool(
        all((a == b) | (isnan(a) & isnan(b)) if equal_nan else a == b)
    )


@mirrors(np.array_equiv)
def array_equiv(a1: ArrayLike, a2: ArrayLike) -> bool:
    """Whether two arrays broadcast together, and then have equal elements."""
    a, b = arrays_of("array_equiv", a1, a2)
    clashes = [m != n and 1 not in (m, n) for m, n in zip(a.shape[::-1], b.shape[::-1])]
    return True not in clashes and bool(all(a == b))


def _is_infinity(name: str, value: float, x: ArrayLike, out: Out) -> Array:
    array = array_of(name, x)
    if array.dtype.kind == "c":
        raise TypeError(f"{name}: a {array.dtype} infinity has no sign")
    return equal(array, value, out)


@mirrors(np.isposinf)
def isposinf(x: ArrayLike, out: Out = None) -> Array:
    """Whether each element is +inf."""
    return _is_infinity("isposinf", math.inf, x, out)


@mirrors(np.isneginf)
def isneginf(x: ArrayLike, out: Out = None) -> Array:
    """Whether each element is -inf."""
    return _is_infinity("isneginf", -math.inf, x, out)


@mirrors(np.iscomplex)
def iscomplex(x: ArrayLike) -> Array:
    """Whether each element has an imaginary part that isn't zero."""
    return array_of("iscomplex", x).imag != 0


@mirrors(np.isreal)
def isreal(x: ArrayLike) -> Array:
    """Whether each element's imaginary part is zero."""
    return array_of("isreal", x).imag == 0
