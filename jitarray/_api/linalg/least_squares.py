"""Linear least squares."""

import math

import numpy as np
from numpy.linalg import LinAlgError

from ... import _dtypes
from ..._array import Array
from ..._dtypes import INT32
from ..._engine.nodes import View
from ..._routines import join, reduce
from ..._routines.elementwise import apply, cast, common_dtype, part, where, widened
from ..._routines.host import constant, item
from ..._routines.linalg import spectral
from ..._routines.linalg.qr import r_factor
from ..._routines.linalg.scaling import safe_scale, scaled
from ..._routines.linalg.stacks import transposed
from ..._routines.matmul import adjoint, matmul
from ..._routines.shape import expand, narrow, pick, reshape
from ..._scalar import wrap
from ..arguments import ArrayLike, number_of, views_of
from ..registry import mirrors
from .spectral import significant


@mirrors(np.linalg.lstsq)
def lstsq(
    a: ArrayLike, b: ArrayLike, rcond: float | None = None
) -> tuple[Array, Array, Array, Array]:
    """The shortest x that brings a @ x nearest to `b`; and the residuals, rank and singular values.

    Singular values up to `rcond` times the largest count as zero. The residuals are sums of
    squares, and are empty unless `a` has full rank and more rows than columns. As in NumPy, the
    work is done in double precision, if the device has it.
    """
    left, right = map(widened, views_of("lstsq", a, b))
    if left.ndim != 2 or right.ndim not in (1, 2) or left.shape[0] != right.shape[0]:
        shapes = f"{left.shape} and {right.shape}"
        raise LinAlgError(f"lstsq: needs a matrix and as many rows in b, got shapes {shapes}")
    device, (rows, columns) = left.device, left.shape
    dtype = common_dtype(device, (left, right))
    real, widest = _dtypes.real_part(dtype), _dtypes.default_for(0.0, device.has_float64)
    working = _dtypes.complex_dtype(widest) if dtype.kind == "c" else widest
    sides = expand(right, [0] if right.ndim == 2 else [0, 2])
    x, misses, kept, values = fit(
        cast(expand(left, [0]), working), cast(sides, working), _cutoff(rcond, left)
    )
    rank = reduce.fold("sum", kept, INT32)
    if rows > columns and item(rank) == columns:
        squares = part("real", apply("multiply", misses, apply("conj", misses)))
        residuals = cast(reduce.fold("sum", squares, widest, (0, 1)), real)
    else:
        residuals = constant("lstsq", device, 0, real, (0,))
    x = reshape(cast(x, dtype), (columns, *right.shape[1:]))
    return Array(x), Array(residuals), wrap(rank), Array(pick(cast(values, real), 0, 0))


def _cutoff(rcond: float | None, a: View) -> float:
    eps = float(np.finfo(np.float64 if a.device.has_float64 else np.float32).eps)
    if rcond is not None:
        rcond = number_of("lstsq", rcond)
        # LAPACK's rule, on which `rcond=-1` relies.
        return float(rcond) if 0 < rcond < 1 else eps / 2
    if a.device.has_float64:
        return eps * max(a.shape)
    # In single precision, that bound would discard a tenth of the range at a million rows.
    return eps * (min(a.shape) + math.sqrt(max(a.shape)))


def fit(a: View, b: View, cutoff: float) -> tuple[View, View, View, View]:
    """For stacks of one length: x, columns as long as b - a @ x, the values that count, and all."""
    (_, rows, columns), sides = a.shape, b.shape[2]
    a, scale = spectral.normalised("lstsq", a)
    unit = safe_scale(b, (1,)) if b.size else constant("lstsq", b.device, 1, scale.dtype)
    b = scaled(b, unit)
    # The R of both side by side poses the same problem in a few rows, and needs no Q. With more
    # sides, NaN in one would reach the others.
    if sides == 1 and rows > 2 * columns > 0:
        r = r_factor(transposed(join.concat("lstsq", [transposed(a), transposed(b)], 1)))
        a, b = narrow(r, 2, 0, columns), narrow(r, 2, columns, columns + 1)
    u, values, v = spectral.svd(a, full=False)
    kept, along = significant(values, cutoff), matmul(adjoint(u), b)
    x = matmul(v, scaled(along, expand(where(kept, apply("reciprocal", values), 0), [2])))
    misses = scaled(apply("subtract", b, matmul(u, along)), unit, undo=True)
    x = scaled(scaled(x, scale), unit, undo=True)
    return x, misses, kept, scaled(values, pick(scale, 2, 0), undo=True)
