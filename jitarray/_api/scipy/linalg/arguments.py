"""Between the arguments of scipy.linalg and stacks of matrices in LAPACK's dtypes."""

import math
from collections.abc import Callable

import numpy as np

from .... import _dtypes, _layout
from ...._array import Array
from ...._errors import warn
from ...._layout import Shape
from ...arguments import ArrayLike, arrays_of
from ...manipulation import broadcast_to
from ..checks import check_values
from ..host import theirs


def operands(name: str, check_finite: bool, *values: ArrayLike) -> list[Array]:
    """Arrays of one floating dtype. Integers of up to 16 bits count as float32."""
    arrays = arrays_of(name, *values)
    check_values(name, check_finite, *arrays)
    common = np.result_type(*(np.promote_types(x.dtype, np.float32) for x in arrays))
    dtype = _dtypes.nearest(common, arrays[0].device.has_float64)
    return [x.astype(dtype, copy=False) for x in arrays]


def check_matrices(name: str, a: Array, square: bool = True) -> None:
    """Refuse what isn't a matrix or a stack of them."""
    if a.ndim < 2 or (square and a.shape[-1] != a.shape[-2]):
        raise ValueError(f"{name}: needs {'square ' * square}matrices, got shape {a.shape}")


def matrices(name: str, a: ArrayLike, check_finite: bool, square: bool = True) -> Array:
    """The one operand of a function."""
    (x,) = operands(name, check_finite, a)
    check_matrices(name, x, square)
    return x


def stacked(x: Array, leading: Shape, ndim: int = 2) -> Array:
    """`x` with one axis before its last `ndim`, in place of those that broadcast to `leading`."""
    core = x.shape[x.ndim - ndim :]
    return broadcast_to(x, leading + core).reshape(math.prod(leading), *core)


def system(
    name: str, a: Array, b: Array, *others: Shape
) -> tuple[Array, Array, Shape, Callable[[Array], Array]]:
    """Both as stacks of one length; their leading axes; and what gives a solution its shape."""
    columns = b[:, None] if b.ndim == 1 else b
    if columns.ndim < 2 or columns.shape[-2] != a.shape[-2]:
        raise ValueError(f"{name}: shapes {a.shape} and {b.shape} don't match")
    leading = a.shape[:-2]
    for shape in (columns.shape[:-2], *others):
        leading = _layout.broadcast_shapes(name, leading, shape)

    def shaped(x: Array) -> Array:
        return x.reshape(leading + x.shape[1 : 2 if b.ndim == 1 else 3])

    return stacked(a, leading), stacked(columns, leading), leading, shaped


def warn_of_accuracy(message: str) -> None:
    """Give SciPy's LinAlgWarning."""
    warn(message, theirs("scipy.linalg").LinAlgWarning)
