"""NumPy's and SciPy's ufuncs, and their methods."""

import math
import sys
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ... import _layout
from ..._api.creation import arange, asarray
from ..._api.data_types import astype
from ..._api.elementwise import isnan, pow
from ..._api.extras import reductions
from ..._api.extras.arguments import arrays_of
from ..._api.extras.nan_reductions import nanmax, nanmin
from ..._api.extras.scatter import index_add
from ..._api.linear_algebra import matmul, vecdot
from ..._api.manipulation import broadcast_to, reshape
from ..._api.searching import where
from ..._array import Array
from ..._kernels.ops import OPS
from ..._routines.elementwise import apply
from ..._routines.host import PYTHON_SCALARS


def _row(op: str, *inputs: Any) -> Array:
    return Array(apply(op, *inputs))


def _ignoring_nan(op: str, a: Any, b: Any) -> Array:
    first, second = arrays_of(op, a, b)
    return where(isnan(first), b, where(isnan(second), a, _row(op, a, b)))


def _on_reals(ufunc: np.ufunc, function: Callable[[Array], Array], x: Array) -> Array:
    """`function` of `x`, in the floating dtype that `ufunc` would use."""
    return function(astype(x, ufunc.resolve_dtypes((x.dtype, None))[0]))


_CALLS: dict[np.ufunc, Callable[..., Any]] = {
    **{op.ufunc: partial(_row, name) for name, op in OPS.items() if op.ufunc},
    **{getattr(np, name): partial(_row, name) for name in OPS if name.startswith("logical_")},
    **{f: partial(_on_reals, f, lambda x: x * (math.pi / 180)) for f in (np.deg2rad, np.radians)},
    **{f: partial(_on_reals, f, lambda x: x * (180 / math.pi)) for f in (np.rad2deg, np.degrees)},
    np.fabs: partial(_on_reals, np.fabs, abs),
    np.exp2: partial(_on_reals, np.exp2, lambda x: 2.0**x),
    np.fmax: partial(_ignoring_nan, "maximum"),
    np.fmin: partial(_ignoring_nan, "minimum"),
    np.divmod: lambda a, b: (_row("floor_divide", a, b), _row("remainder", a, b)),
    np.power: pow,
    np.matmul: matmul,
    np.vecdot: vecdot,
}
_REDUCTIONS: dict[np.ufunc, Callable[..., Array]] = {
    np.add: partial(reductions.fold, "sum"),
    np.multiply: partial(reductions.fold, "prod"),
    np.maximum: partial(reductions.extreme, "max"),
    np.minimum: partial(reductions.extreme, "min"),
    np.logical_and: partial(reductions.truth, "all"),
    np.logical_or: partial(reductions.truth, "any"),
    np.fmax: nanmax,
    np.fmin: nanmin,
}
_SCANS = {np.add: reductions.cumsum, np.multiply: reductions.cumprod}


def _function_for(array: Array, ufunc: np.ufunc) -> Callable[..., Any] | None:
    if ufunc in _CALLS:
        return _CALLS[ufunc]
    # Anyone can make a ufunc with the name of one of SciPy's, so the name alone won't do.
    name = ufunc.__name__
    if getattr(sys.modules.get("scipy.special._ufuncs"), name, None) is ufunc:
        return getattr(array.__array_namespace__().special, name, None)
    return None


def _cast_for(ufunc: np.ufunc, inputs: tuple[Any, ...], dtype: Any, casting: Any) -> list[Array]:
    """The inputs in the dtypes of the loop that NumPy would choose."""
    arrays = arrays_of(ufunc.__name__, *inputs)
    given = [
        type(x) if type(x) in (int, float, complex) else a.dtype for x, a in zip(inputs, arrays)
    ]
    wanted: Any = (None,) * ufunc.nin + (None if dtype is None else np.dtype(dtype),) * ufunc.nout
    loop = ufunc.resolve_dtypes((*given, *[None] * ufunc.nout), signature=wanted, casting=casting)
    sources = [x if type(x) in PYTHON_SCALARS else array for x, array in zip(inputs, arrays)]
    return [asarray(x, dtype=each, device=arrays[0].device) for x, each in zip(sources, loop)]


def _call(
    ufunc: np.ufunc, function: Callable[..., Any], inputs: Any, out: Any, options: dict[str, Any]
) -> Any:
    dtype, casting = options.pop("dtype", None), options.pop("casting", "same_kind")
    mask = options.pop("where", True)
    for layout_only in ("order", "subok"):
        options.pop(layout_only, None)
    if dtype is not None or casting != "same_kind":
        inputs = _cast_for(ufunc, inputs, dtype, casting)
    if out is not None and not any(isinstance(x, Array) for x in inputs):
        return NotImplemented
    if ufunc is np.power and mask is not True and type(inputs[1]) not in PYTHON_SCALARS:
        # A negative integer exponent is an error only where it is used.
        used, _, exponent = arrays_of("power", mask, *inputs)
        inputs = inputs[0], where(used, exponent, True)
    result = function(*inputs, **options)
    if out is None:
        # Where the mask is false NumPy leaves the result undefined.
        return result if mask is True else NotImplemented
    if not np.can_cast(result.dtype, out.dtype, casting):
        return NotImplemented
    fits = result.shape == out.shape or not ufunc.signature
    if not fits or not _layout.can_broadcast(result.shape, out.shape):
        raise ValueError(f"{ufunc.__name__}: shape {result.shape} doesn't fit out {out.shape}")
    kept = reductions.mask_of(ufunc.__name__, out, mask)
    out[...] = result if kept is None else where(kept, astype(result, out.dtype), out)
    return out


def _add_at(x: Any, key: Any, values: Any) -> Any:
    if not isinstance(x, Array):
        return NotImplemented
    addends = values if type(values) in PYTHON_SCALARS else arrays_of("add.at", x, values)[1]
    if isinstance(key, Array | np.ndarray) and key.dtype.kind in "iu" and x.ndim:
        x[...] = index_add(x, key, addends)  # type: ignore[arg-type]
        return None
    places = reshape(arange(x.size, device=x.device), x.shape)[key]
    if isinstance(addends, Array):
        addends = reshape(broadcast_to(addends, places.shape), -1)
    x[...] = reshape(index_add(reshape(x, -1), reshape(places, -1), addends), x.shape)
    return None


def run(
    array: Array, ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]
) -> Any:
    """A method of a ufunc on the device, or NotImplemented."""
    out, *more = options.pop("out", (None,))
    if more or not isinstance(out, Array | None):
        return NotImplemented
    if method == "at":
        return _add_at(*inputs) if ufunc is np.add else NotImplemented
    if method in ("__call__", "outer") and (function := _function_for(array, ufunc)):
        if method == "outer":
            a, b = arrays_of(ufunc.__name__, *inputs)
            inputs = reshape(a, a.shape + (1,) * b.ndim), b
        return _call(ufunc, function, inputs, out, options)
    if method == "reduce" and ufunc in _REDUCTIONS:
        if options.get("dtype") is None:
            options.pop("dtype", None)
        function = _REDUCTIONS[ufunc]
    elif method == "accumulate" and ufunc in _SCANS and np.ndim(inputs[0]):
        function = _SCANS[ufunc]
    else:
        return NotImplemented
    result = function(arrays_of(ufunc.__name__, inputs[0], array)[0], **{"axis": 0, **options})
    if out is None:
        return result
    if (out.shape, out.dtype) != (result.shape, result.dtype):
        return NotImplemented
    out[...] = result
    return out
