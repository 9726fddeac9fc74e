"""Comparison within a tolerance."""

from typing import Any

from ..._array import Array
from ..._dtypes import Scalar
from ..._layout import broadcast_shapes
from ..._routines.elementwise import floating
from ..._routines.host import PYTHON_SCALARS
from ..elementwise import isfinite, isnan
from ..utility import all as all_true
from .arguments import arrays_of


def _close(name: str, a: Any, b: Any, rtol: Any, atol: Any, equal_nan: bool) -> Array:
    given = a, b, rtol, atol
    arrays = arrays_of(name, *given)
    broadcast_shapes(name, *(array.shape for array in arrays))
    # Python scalars stay as they are, so that they don't widen float32.
    x, y, rtol, atol = (
        value if type(value) in PYTHON_SCALARS else array for value, array in zip(given, arrays)
    )
    if isinstance(y, Array):
        y = Array(floating(y._view))
    else:
        x, y = arrays[0], y * 1.0
    close = (abs(x - y) <= atol + rtol * abs(y)) & isfinite(arrays[1]) | (x == y)
    return close | (isnan(arrays[0]) & isnan(arrays[1])) if equal_nan else close


def isclose(
    a: Array | Scalar, b: Array | Scalar, rtol: Array | float = 1e-5, atol: Array | float = 1e-8,
    equal_nan: bool = False,
) -> Array:  # fmt: skip
    """Whether abs(a - b) <= atol + rtol * abs(b). An infinity is close only to itself."""
    return _close("isclose", a, b, rtol, atol, equal_nan)


def allclose(
    a: Array | Scalar, b: Array | Scalar, rtol: Array | float = 1e-5, atol: Array | float = 1e-8,
    equal_nan: bool = False,
) -> bool:  # fmt: skip
    """Whether `isclose` holds everywhere. Only the answer is read from the device."""
    return bool(all_true(_close("allclose", a, b, rtol, atol, equal_nan)))
