"""NumPy's products, numpy.linalg and numpy.fft."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from ..._api import fft, linear_algebra
from ..._api.elementwise import imag, real
from ..._api.extras.arguments import arrays_of
from ..._api.extras.einsum import einsum
from ..._api.extras.reductions import fold
from ..._api.linalg import basic, eig, qr, solvers, spectral
from ..._api.linear_algebra import tensordot
from ..._api.manipulation import expand_dims, moveaxis, reshape
from ..._api.searching import count_nonzero
from ..._array import Array
from ..._routines.matmul import adjoint
from .shapes import diagonal


def _over_one_axis(name: str, axis: int, a: Any, b: Any) -> Array:
    """Sums over the last axis of `a` and over `axis` of `b`, or the only one that it has."""
    a, b = arrays_of(name, a, b)
    if not a.ndim or not b.ndim:
        return a * b
    axis = max(axis, -b.ndim)
    if a.shape[-1] != b.shape[axis]:
        raise ValueError(f"{name}: shapes {a.shape} and {b.shape} don't match")
    return tensordot(a, b, axes=([-1], [axis]))


def _flat(name: str, *values: Any) -> list[Array]:
    return [reshape(x, x.size) for x in arrays_of(name, *values)]


def _cross(a: Any, b: Any, axis: int = -1) -> Array:
    a, b = (moveaxis(x, axis, -1) for x in arrays_of("cross", a, b))
    if a.shape[-1] != 3 or b.shape[-1] != 3:
        return NotImplemented
    product = basic.cross(a, b)
    return moveaxis(product, -1, axis) if product.ndim > 1 else product


def _trace(a: Array, dtype: Any = None, **options: Any) -> Array:
    return fold("sum", diagonal(a, **options), -1, dtype)


def _norm(x: Array, ord: Any = None, axis: Any = None, keepdims: bool = False) -> Array:
    axes = range(x.ndim) if axis is None else axis if isinstance(axis, tuple) else (axis,)
    if (ord is None and axis is None) or len(axes) == 1:
        return basic.vector_norm(x, axis=axis, keepdims=keepdims, ord=ord)
    if len(axes) != 2:
        raise ValueError(f"norm: needs one or two axes, got shape {x.shape} and {axis=}")
    norms = spectral.matrix_norm(moveaxis(x, axes, (-2, -1)), ord=ord)
    return expand_dims(norms, axes) if keepdims else norms


def _hermitian(function: Callable[[Array], Any], a: Array, UPLO: str = "L") -> Any:
    if UPLO not in ("L", "U"):
        return NotImplemented
    return function(Array(adjoint(a._view)) if UPLO == "U" and a.ndim > 1 else a)


@cache
def _numpy_gives_real_eigenvalues() -> bool:
    """Whether this release of NumPy drops imaginary parts that are all zero."""
    return np.linalg.eigvals(np.eye(1)).dtype.kind == "f"


def _is_real(a: Array, values: Array) -> bool:
    return (
        a.dtype.kind != "c" and _numpy_gives_real_eigenvalues() and not count_nonzero(imag(values))
    )


def _eig(a: Array) -> eig.EigResult:
    found = eig.eig(a)
    return eig.EigResult(*map(real, found)) if _is_real(a, found.eigenvalues) else found


def _eigvals(a: Array) -> Array:
    values = eig.eigvals(a)
    return real(values) if _is_real(a, values) else values


def _qr(a: Array, mode: Any = "reduced") -> Any:
    if mode == "r":
        return qr.qr(a).R
    return qr.qr(a, mode=mode) if mode in ("reduced", "complete") else NotImplemented


def _svd(a: Array, full_matrices: bool = True, compute_uv: bool = True) -> Any:
    return spectral.svd(a, full_matrices=full_matrices) if compute_uv else spectral.svdvals(a)


def _pinv(a: Array, rcond: Any = None, **options: Any) -> Array:
    if rcond is not None or not options:
        return spectral.pinv(a, rtol=1e-15 if rcond is None else rcond, **options)
    return spectral.pinv(a, **options)


def _matrix_rank(a: Array, tol: Any = None, rtol: Any = None) -> Array:
    if tol is None:
        return spectral.matrix_rank(a, rtol=rtol)
    if rtol is not None or a.ndim < 2:
        return NotImplemented
    return count_nonzero(
        spectral.svdvals(a) > arrays_of("matrix_rank", a, tol)[1][..., None], axis=-1
    )


_SAME = {
    basic: "cross outer trace vector_norm",
    linear_algebra: "matmul matrix_transpose tensordot vecdot",
    solvers: "cholesky det inv matrix_power slogdet solve",
    spectral: "matrix_norm svdvals",
}
_TRANSFORMS = "fft ifft rfft irfft hfft ihfft fftn ifftn rfftn irfftn fftshift ifftshift".split()

TABLE: dict[Any, Callable[..., Any]] = {
    np.dot: partial(_over_one_axis, "dot", -2),
    np.inner: partial(_over_one_axis, "inner", -1),
    np.vdot: lambda a, b: linear_algebra.vecdot(*_flat("vdot", a, b)),
    np.outer: lambda a, b: basic.outer(*_flat("outer", a, b)),
    np.tensordot: lambda a, b, axes=2: tensordot(
        a, b, axes=axes.tolist() if isinstance(axes, np.ndarray) else axes
    ),
    np.einsum: einsum,
    np.cross: _cross,
    np.trace: _trace,
    **{getattr(np.linalg, k): getattr(m, k) for m, names in _SAME.items() for k in names.split()},
    np.linalg.diagonal: partial(diagonal, axis1=-2, axis2=-1),
    np.linalg.norm: _norm,
    np.linalg.eigh: partial(_hermitian, spectral.eigh),
    np.linalg.eigvalsh: partial(_hermitian, spectral.eigvalsh),
    np.linalg.eig: _eig,
    np.linalg.eigvals: _eigvals,
    np.linalg.qr: _qr,
    np.linalg.svd: _svd,
    np.linalg.pinv: _pinv,
    np.linalg.matrix_rank: _matrix_rank,
    **{getattr(np.fft, name): getattr(fft, name) for name in _TRANSFORMS},
    **{
        getattr(np.fft, f"{name}2"): partial(getattr(fft, f"{name}n"), axes=(-2, -1))
        for name in ("fft", "ifft", "rfft", "irfft")
    },
}
