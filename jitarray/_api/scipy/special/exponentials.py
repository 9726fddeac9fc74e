"""Sums of exponentials, taken relative to the largest term so that none overflows."""

import math
from typing import Any

from ...._array import Array
from ...._routines.elementwise import common_dtype, floating
from ...._routines.host import device_of
from ...._scalar import unwrapped
from ... import elementwise as ew
from ...arguments import ArrayLike, Axes, operands_of, view_of
from ...manipulation import atleast_1d, broadcast_arrays, squeeze
from ...searching import where
from ..host import replaces


def _finite_top(x: Array, axis: Axes) -> Array:
    """The largest real part, or 0 where that isn't finite."""
    top = x.real.max(axis=axis, keepdims=True, **{} if x.size else {"initial": 0})
    return where(ew.isfinite(top), top, 0)


@replaces("scipy.special")
def softmax(x: ArrayLike, axis: Axes = None) -> Array:
    """exp(x) / sum(exp(x)) over some axes; by default, over all."""
    values = Array(floating(view_of("softmax", x)))
    terms = ew.exp(values - values.max(axis=axis, keepdims=True))
    return terms / terms.sum(axis=axis, keepdims=True)


@replaces("scipy.special")
def log_softmax(x: ArrayLike, axis: Axes = None) -> Array:
    """The logarithm of `softmax`, which stays accurate where that underflows."""
    values = Array(floating(view_of("log_softmax", x)))
    shifted = values - _finite_top(values, axis)
    return shifted - ew.log(ew.exp(shifted).sum(axis=axis, keepdims=True))


def _promoted(*values: ArrayLike) -> list[Array]:
    """Floating arrays of one dtype and shape, with at least one axis."""
    given = operands_of("logsumexp", *values)
    device = device_of("logsumexp", given)
    dtype = common_dtype(device, [*given, 1.0])
    arrays = (Array(view_of("logsumexp", x, device)).astype(dtype, copy=False) for x in given)
    return list(broadcast_arrays(*map(atleast_1d, arrays)))


@replaces("scipy.special")
def logsumexp(
    a: ArrayLike, axis: Axes = None, b: ArrayLike = None, keepdims: bool = False,
    return_sign: bool = False,
) -> Any:  # fmt: skip
    """log(sum(b * exp(a))). With `return_sign`, the logarithm of its modulus, and its sign."""
    x, *weights = _promoted(a) if b is None else _promoted(a, b)
    if weights:
        x = where(weights[0] == 0, -math.inf, x)
    top, weight = _finite_top(x, axis), weights[0] if weights else 1
    # The terms that are exactly at the top are summed apart, so that small ones still count.
    at_top, terms = x == top, ew.exp(x - top)
    main = where(at_top, weight, x.dtype.type(0)).sum(axis=axis, keepdims=True)
    rest = where(at_top, 0, weight * terms if weights else terms).sum(axis=axis, keepdims=True)
    total = main + rest
    sign = ew.sign(total) if x.size else total - 1
    size = abs(total) if return_sign else total
    if x.dtype.kind == "f":
        split = (abs(rest) < abs(main)) & (size > 0)
        logarithm = where(split, ew.log1p(rest / main) + ew.log(abs(main)), ew.log(size))
    else:
        logarithm = where((main == 1) & (abs(rest) < 0.5), ew.log1p(rest), ew.log(total))
    results = [(logarithm.real + top), sign] if return_sign else [logarithm + top]
    results = [unwrapped(y if keepdims else squeeze(y, axis)) for y in results]
    return tuple(results) if return_sign else results[0]
