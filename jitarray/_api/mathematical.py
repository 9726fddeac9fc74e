"""Elementwise functions that aren't ufuncs, and differences."""

import math
import operator
from typing import Any

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._engine.nodes import View
from .._routines import indexing
from .._routines.elementwise import apply, cast, common_dtype, floating, from_parts
from .._routines.elementwise import where as choose
from .._routines.host import PYTHON_SCALARS
from .._routines.shape import in_order, order_of
from .._routines.special import special
from .._scalar import unwrapped
from . import elementwise as e
from .arguments import (
    ArrayLike,
    Out,
    array_of,
    arrays_of,
    check_cast,
    operands_of,
    stored,
    values_for,
    view_of,
    writing,
)
from .creation import asarray
from .joining import concatenate
from .manipulation import broadcast_to, ravel
from .registry import mirrors
from .searching import where

__all__ = [
    "angle", "around", "clip", "diff", "ediff1d", "fix", "i0", "imag", "nan_to_num", "real",
    "real_if_close", "round", "sinc",
]  # fmt: skip


@mirrors(np.clip)
def clip(
    a: ArrayLike, min: ArrayLike = None, max: ArrayLike = None, out: Out = None, *,
    a_min: ArrayLike = None, a_max: ArrayLike = None, **kwargs: Any,
) -> Array:  # fmt: skip
    """`a` kept between two bounds, either of which may be None. NaN in any of them gives NaN."""
    if (min is not None or max is not None) and (a_min is not None or a_max is not None):
        raise ValueError("clip: give a_min and a_max, or min and max, not both")
    low, high = min if a_min is None else a_min, max if a_max is None else a_max
    given = [bound for bound in (low, high) if bound is not None]
    first, *bounds = operands_of("clip", a, *given)
    x = Array(first) if isinstance(first, View) else arrays_of("clip", first, *bounds)[0]
    x = a if isinstance(a, Array) else x
    dtype = common_dtype(x.device, [x._view, *bounds])
    steps = [f for f, bound in ((e.maximum, low), (e.minimum, high)) if bound is not None]
    # NumPy goes by the input's own range, even where the other bound lies beyond that.
    held = x.dtype if x.dtype.kind in "iu" else dtype
    pairs = [(f, bound) for f, bound in zip(steps, bounds) if not _never_binds(f, bound, held)]
    x = x.astype(dtype, copy=False)
    # The last step takes the keywords, and something must make a new array.
    *earlier, (last, bound) = pairs or [(e.maximum, x._view)]
    for f, each in earlier:
        x = f(x, each)
    return last(x, bound, **kwargs, **({} if out is None else {"out": out}))


def _never_binds(f: Any, bound: Any, dtype: _dtypes.DType) -> bool:
    """An integer past the dtype's range holds no element back, and doesn't fit the dtype."""
    if type(bound) is not int or dtype.kind not in "iu":
        return False
    least, most = _dtypes.integer_range(dtype)
    return bound <= least if f is e.maximum else bound >= most


def _rounded(x: Array, decimals: int) -> Array:
    kind = x.dtype.kind
    if kind in "biu" and decimals >= 0:
        return x.copy("K")
    if not decimals:
        return e.rint(x)
    if kind == "c":
        parts = [_rounded(part, decimals)._view for part in (x.real, x.imag)]
        return Array(in_order(order_of(*parts), from_parts, *parts, x.dtype))
    scale = 10.0 ** abs(decimals) if abs(decimals) <= 308 else math.inf
    if decimals > 0:
        return e.rint(x * scale) / scale
    return (e.rint(x / scale) * scale).astype(x.dtype, copy=False)


@mirrors(np.round, np.around)
def round(a: ArrayLike, decimals: int = 0, out: Out = None) -> Array:
    """The nearest number with that many decimals; a tie goes to the even digit."""
    return stored(
        "round", _rounded(array_of("round", a), operator.index(decimals)), out, "same_kind"
    )


around = round


@mirrors(np.fix)
def fix(x: ArrayLike, out: Out = None) -> Array:
    """The nearest whole number towards zero."""
    return e.trunc(x, out)


@mirrors(np.real)
def real(val: ArrayLike) -> Array:
    """A view of the real part."""
    return val.real if type(val) in PYTHON_SCALARS else array_of("real", val).real


@mirrors(np.imag)
def imag(val: ArrayLike) -> Array:
    """A view of the imaginary part; read-only zeros for a real array."""
    return val.imag if type(val) in PYTHON_SCALARS else array_of("imag", val).imag


@mirrors(np.angle)
def angle(z: ArrayLike, deg: bool = False) -> Array:
    """The angle of a complex number, in radians or in degrees."""
    x = array_of("angle", z)
    radians = e.atan2(x.imag if x.dtype.kind == "c" else 0, x.real)
    return radians * (180 / math.pi) if deg else radians


@mirrors(np.real_if_close)
def real_if_close(a: ArrayLike, tol: float = 100) -> Array:
    """The real part if every imaginary one is under `tol`, in epsilons if over 1; else `a`."""
    x = asarray(array_of("real_if_close", a))
    if x.dtype.kind != "c":
        return x
    bound = tol * float(np.finfo(x.dtype).eps) if tol > 1 else tol
    return x.real if (abs(x.imag) < bound).all() else x


@mirrors(np.nan_to_num)
def nan_to_num(
    x: ArrayLike, copy: bool = True, nan: ArrayLike = 0.0, posinf: ArrayLike = None,
    neginf: ArrayLike = None,
) -> Array:  # fmt: skip
    """NaN and the infinities replaced; by default, by 0 and the extremes of the dtype."""
    name = "nan_to_num"

    def finite(part: Array) -> Array:
        most = float(np.finfo(part.dtype).max)
        values = nan, most if posinf is None else posinf, -most if neginf is None else neginf
        result = part
        for mask, value in zip((e.isnan(part), part == np.inf, part == -np.inf), values):
            result = where(mask, values_for(name, part._view, value), result)
        return result

    def cleaned(array: Array) -> Array:
        if array.dtype.kind != "c":
            return finite(array) if array.dtype.kind == "f" else array.copy("K")
        parts = [finite(part)._view for part in (array.real, array.imag)]
        return Array(in_order(order_of(*parts), from_parts, *parts, array.dtype))

    if copy or not isinstance(x, Array | np.ndarray):
        return unwrapped(cleaned(array_of(name, x)))
    with writing(name, x) as target:
        indexing.write_where(target._view, (~e.isfinite(target))._view, cleaned(target)._view)
    return x if x.ndim else x[()]  # type: ignore[return-value]


@mirrors(np.sinc)
def sinc(x: ArrayLike) -> Array:
    """sin(pi x) / (pi x), which is 1 at 0."""
    angles = math.pi * array_of("sinc", x)
    return unwrapped(where(angles == 0, 1, e.sin(angles) / angles))


@mirrors(np.i0)
def i0(x: ArrayLike) -> Array:
    """The modified Bessel function of the first kind and order 0."""

    def bessel(values: View) -> View:
        values = floating(values)
        # SciPy's is NaN at the infinities.
        finite = cast(special("i0", values), values.dtype)
        return choose(apply("isinf", values), math.inf, finite)

    view = view_of("i0", x)
    return Array(in_order(order_of(view), bessel, view))


@mirrors(np.diff)
def diff(
    a: ArrayLike, n: int = 1, axis: int = -1, prepend: ArrayLike = None, append: ArrayLike = None
) -> Array:
    """The `n`-th differences along an axis, after adding `prepend` and `append` at its ends."""
    if n < 0:
        raise ValueError(f"diff: n must not be negative, got {n}")
    if not n:
        return a
    x = array_of("diff", a)
    axis = _layout.checked_axis("diff", axis, x.ndim)
    pieces = arrays_of("diff", *(piece for piece in (prepend, x, append) if piece is not None))
    if len(pieces) > 1:
        edge = _layout.with_item(x.shape, axis, 1)
        x = concatenate(
            [piece if piece.ndim else broadcast_to(piece, edge) for piece in pieces], axis
        )
    step, before = e.not_equal if x.dtype.kind == "b" else e.subtract, (slice(None),) * axis
    for _ in range(min(n, x.shape[axis] + 1)):
        x = step(x[(*before, slice(1, None))], x[(*before, slice(-1))])
    return x


@mirrors(np.ediff1d)
def ediff1d(ary: ArrayLike, to_end: ArrayLike = None, to_begin: ArrayLike = None) -> Array:
    """The differences of the flattened array, with some values before and after them."""
    x = ravel(ary)
    pieces = [piece for piece in (to_begin, x[1:] - x[:-1], to_end) if piece is not None]
    for piece in (pieces := arrays_of("ediff1d", *pieces)):
        check_cast("ediff1d", piece.dtype, x.dtype, "same_kind")
    return concatenate(pieces, None, dtype=x.dtype) if len(pieces) > 1 else pieces[0]
