"""Covariances and correlation coefficients."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes
from .._array import Array
from .._errors import warn
from .._routines.elementwise import from_parts
from .._routines.moments import scatter_matrix
from . import elementwise as e
from .arguments import ArrayLike, arrays_of
from .joining import concatenate
from .registry import mirrors

__all__ = ["corrcoef", "cov"]


def _variables(name: str, label: str, x: Array, by_rows: bool) -> Array:
    """A matrix with a row for each variable."""
    if x.ndim > 2:
        raise ValueError(f"{name}: {label} has more than 2 dimensions: {x.shape}")
    if x.ndim < 2:
        return x.reshape(1, x.size)
    return x if by_rows else x.T


def _weights(label: str, weights: ArrayLike, data: Array) -> Array:
    given = arrays_of("cov", data, weights)[1]
    w = given.astype(_dtypes.default_for(0.0, data.device.has_float64), copy=False)
    if label == "fweights" and given.dtype.kind == "f" and (w != e.rint(w)).any():
        raise TypeError("cov: fweights must be whole numbers")
    if w.shape != data.shape[1:]:
        raise RuntimeError(f"cov: {label} of shape {w.shape} don't fit {data.shape[1]} samples")
    if (w < 0).any():
        raise ValueError(f"cov: {label} must not be negative")
    return w


def _data(name: str, m: ArrayLike, y: ArrayLike, rowvar: bool, dtype: Any) -> Array:
    first, *rest = arrays_of(name, m, *([] if y is None else [y]))
    device, rows = first.device, [_variables(name, "m", first, rowvar)]
    # In NumPy, a `y` of one row is one variable either way.
    rows += [_variables(name, "y", x, rowvar or x.shape[:1] == (1,)) for x in rest]
    if dtype is None:
        is_complex = any(x.dtype.kind == "c" for x in rows)
        dtype = _dtypes.default_for(0j if is_complex else 0.0, device.has_float64)
    elif (dtype := device.checked_dtype(name, dtype)).kind not in "fc":
        raise TypeError(f"{name}: dtype must be floating, got {dtype}")
    rows = [x.astype(dtype, copy=False) for x in rows]
    return concatenate(rows) if rest and len(rows[0]) else rows[0]


def _inner_products(left: Array, right: Array) -> Array:
    # A real matrix times its own transpose takes half the work.
    return left @ (e.conj(right) if right.dtype.kind == "c" else right).T


def _of_deviations(data: Array) -> Array:
    means = data.mean(1, keepdims=True)
    if (products := scatter_matrix(data._view, means._view)) is not None:
        return Array(products)
    deviations = data - means
    return _inner_products(deviations, deviations)


def _covariance(name: str, data: Array, ddof: int, fweights: Any, aweights: Any) -> Array:
    dtype = data.dtype
    data = data.astype(_dtypes.working(dtype), copy=False)
    freedom: Any
    if fweights is None and aweights is None:
        products = _of_deviations(data)
        freedom = data.shape[1] - ddof
    else:
        counts = 1 if fweights is None else _weights("fweights", fweights, data)
        trust = 1 if aweights is None else _weights("aweights", aweights, data)
        w = e.multiply(counts, trust)
        if not (total := float(w.sum())):
            raise ZeroDivisionError("cov: the weights sum to zero")
        left = data - ((data * w).sum(1, keepdims=True) / total).astype(data.dtype)
        products, dtype = _inner_products(left, left * w), np.promote_types(dtype, w.dtype)
        freedom = total - ddof * (1 if aweights is None else float((w * trust).sum()) / total)
    if freedom <= 0:
        warn(f"{name}: Degrees of freedom <= 0, with {data.shape[1]} samples", RuntimeWarning)
    return (products * (np.inf if freedom <= 0 else 1 / freedom)).astype(dtype, copy=False)


@mirrors(np.cov)
def cov(
    m: ArrayLike, y: ArrayLike = None, rowvar: bool = True, bias: bool = False,
    ddof: int | None = None, fweights: ArrayLike = None, aweights: ArrayLike = None, *,
    dtype: DTypeLike | None = None,
) -> Array:  # fmt: skip
    """The covariance of each pair of variables: the rows of `m` and `y`, or else their columns.

    For N samples the divisor is N - `ddof`; by default N - 1, or N with `bias`. `fweights` counts
    how often each sample occurs, and `aweights` says how much it matters.
    """
    if ddof is not None and ddof != int(ddof):
        raise ValueError(f"cov: ddof must be a whole number, got {ddof}")
    data, ddof = _data("cov", m, y, rowvar, dtype), int(not bias if ddof is None else ddof)
    return _covariance("cov", data, ddof, fweights, aweights).squeeze()


@mirrors(np.corrcoef)
def corrcoef(
    x: ArrayLike, y: ArrayLike = None, rowvar: bool = True, *, dtype: DTypeLike | None = None
) -> Array:
    """Pearson's coefficient for each pair of the variables that `cov` would take."""
    c = _covariance("corrcoef", _data("corrcoef", x, y, rowvar, dtype), 1, None, None)
    if len(c) == 1:
        return c[0, 0] / c[0, 0]
    spreads = e.sqrt(c.diagonal().real)
    ratios = c / spreads[:, None] / spreads
    if c.dtype.kind != "c":
        return ratios.clip(-1, 1)
    real, imaginary = (part.clip(-1, 1)._view for part in (ratios.real, ratios.imag))
    return Array(from_parts(real, imaginary, c.dtype))
