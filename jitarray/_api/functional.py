"""Applying a user's function to the elements, the rows or the parts of an array."""

import operator
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np

# Its ufuncs give arrays of objects, and reach the host as any ufunc that we lack does.
from numpy import frompyfunc

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import BOOL
from .._routines import host
from .arguments import ArrayLike, array_of, arrays_of
from .creation import asarray, zeros_like
from .fallback import leaves, mapped, on_host
from .manipulation import expand_dims
from .ndarray import ndarray
from .registry import mirrors

__all__ = ["apply_along_axis", "apply_over_axes", "frompyfunc", "piecewise", "vectorize"]


def through_python(
    name: str, call: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any],
    exact: bool = False,
) -> Any:  # fmt: skip
    """A call of NumPy's that loops in Python. Results that the device can hold go back to it.

    Python's floats take the device's default dtype, unless the caller wants the `exact` one.
    """
    given = list(leaves((args, kwargs)))
    device = host.device_of(name, given)
    # Double precision that came in must not be narrowed on the way out.
    dtypes = {x.dtype for x in given if isinstance(x, np.ndarray)}
    exact = exact or not all(_dtypes.is_available(d, device.has_float64) for d in dtypes)

    def uploaded(x: Any) -> Any:
        if type(x) is not np.ndarray or not _dtypes.is_available(x.dtype, has_float64=True):
            return x
        dtype = _dtypes.nearest(x.dtype, device.has_float64)
        return x if exact and dtype != x.dtype else asarray(x, dtype, device=device)

    return mapped(uploaded, on_host(name, "it calls Python in a loop", call, *args, **kwargs))


class vectorize(np.vectorize):
    """A function of arrays from a Python function of numbers, which runs on the host.

    It takes the arguments of `numpy.vectorize`. Numeric results go back to the device.
    """

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if not callable(self.pyfunc):
            # As a decorator with options, it only gets its function now.
            return super().__call__(*args, **kwargs)
        return through_python("vectorize", super().__call__, args, kwargs, self.otypes is not None)


@mirrors(np.apply_along_axis)
def apply_along_axis(
    func1d: Callable[..., Any], axis: int, arr: ArrayLike, *args: Any, **kwargs: Any
) -> Array:
    """What `func1d` gives for each line along an axis. It runs on the host, and gets ndarrays."""
    given = func1d, axis, arr, *args
    return through_python("apply_along_axis", np.apply_along_axis, given, kwargs)


@mirrors(np.apply_over_axes)
def apply_over_axes(
    func: Callable[[Array, int], ArrayLike], a: ArrayLike, axes: int | Sequence[int]
) -> Array:
    """`func(array, axis)` for one axis after another. An axis that it removes is put back."""
    name = "apply_over_axes"
    x = array_of(name, a)
    for axis in [_layout.checked_axis(name, k, x.ndim) for k in _layout.integers(name, axes)]:
        result = arrays_of(name, x, func(x, axis))[1]
        if x.ndim - result.ndim not in (0, 1):
            raise ValueError(f"{name}: the function turned shape {x.shape} into {result.shape}")
        x = result if result.ndim == x.ndim else expand_dims(result, axis)
    return x


def _is_one(conditions: Any, x: ArrayLike) -> bool:
    """Whether this is one condition for the elements of `x`, and not a list of them."""
    if np.isscalar(conditions) or getattr(conditions, "ndim", None) == 0:
        return True
    first = conditions[0]
    return bool(np.ndim(x)) and not (isinstance(first, ndarray) or np.ndim(first))


@mirrors(np.piecewise)
def piecewise(x: ArrayLike, condlist: Any, funclist: Sequence[Any], *args: Any, **kw: Any) -> Array:
    """Where each condition holds, its constant, or its function of a vector of those elements.

    Later conditions win. Elements under none get 0, or an extra last entry of `funclist`.
    """
    name = "piecewise"
    values, *masks = arrays_of(name, x, *([condlist] if _is_one(condlist, x) else condlist))
    masks = [mask.astype(BOOL) for mask in masks]
    if len(funclist) == len(masks) + 1:
        masks.append(~reduce(operator.or_, masks))
    if len(funclist) != len(masks):
        raise ValueError(f"{name}: got {len(funclist)} functions for {len(masks)} conditions")
    result = zeros_like(values)
    for mask, piece in zip(masks, funclist):
        if not callable(piece):
            result[mask] = piece
        elif (chosen := values[mask]).size:
            result[mask] = piece(chosen, *args, **kw)
    return result
