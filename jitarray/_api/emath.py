"""Functions whose result is complex if some real input lies outside their real domain.

The dtype depends on the values, so each call reads a flag from the device.
"""

import numpy as np

from .. import _dtypes
from .._array import Array
from .._dtypes import COMPLEX64, FLOAT16
from . import elementwise as e
from .arguments import ArrayLike, array_of, arrays_of
from .registry import mirrors


def _fit(name: str, value: ArrayLike, least: int, most: int | None = None) -> Array:
    """An array, made complex if it has an element outside these bounds."""
    x = array_of(name, value)
    if x.dtype.kind in "bc" or not (x < least if most is None else (x < least) | (x > most)).any():
        return x
    single = x.dtype is not FLOAT16 and np.can_cast(x.dtype, COMPLEX64)
    return x.astype(COMPLEX64 if single else _dtypes.default_for(0j, x.device.has_float64))


@mirrors(np.emath.sqrt)
def sqrt(x: ArrayLike) -> Array:
    """The square root; complex if an element is negative."""
    return e.sqrt(_fit("sqrt", x, 0))


@mirrors(np.emath.log)
def log(x: ArrayLike) -> Array:
    """The natural logarithm; complex if an element is negative."""
    return e.log(_fit("log", x, 0))


@mirrors(np.emath.log2)
def log2(x: ArrayLike) -> Array:
    """The logarithm to base 2; complex if an element is negative."""
    return e.log2(_fit("log2", x, 0))


@mirrors(np.emath.log10)
def log10(x: ArrayLike) -> Array:
    """The logarithm to base 10; complex if an element is negative."""
    return e.log10(_fit("log10", x, 0))


@mirrors(np.emath.logn)
def logn(n: ArrayLike, x: ArrayLike) -> Array:
    """The logarithm to base `n`; complex if an element of either is negative."""
    base, value = arrays_of("logn", n, x)
    return log(value) / log(base)


@mirrors(np.emath.power)
def power(x: ArrayLike, p: ArrayLike) -> Array:
    """`x` to the power `p`: complex if some base is negative, and floating if some exponent is."""
    base, exponent = arrays_of("power", x, p)
    if exponent.dtype.kind == "i" and (exponent < 0).any():
        exponent = exponent * 1.0
    return e.power(_fit("power", base, 0), exponent)


@mirrors(np.emath.arccos)
def arccos(x: ArrayLike) -> Array:
    """The inverse cosine; complex if an element lies outside [-1, 1]."""
    return e.acos(_fit("arccos", x, -1, 1))


@mirrors(np.emath.arcsin)
def arcsin(x: ArrayLike) -> Array:
    """The inverse sine; complex if an element lies outside [-1, 1]."""
    return e.asin(_fit("arcsin", x, -1, 1))


@mirrors(np.emath.arctanh)
def arctanh(x: ArrayLike) -> Array:
    """The inverse hyperbolic tangent; complex if an element lies outside [-1, 1]."""
    return e.atanh(_fit("arctanh", x, -1, 1))
