"""The Hermitian eigenproblem and the singular value decomposition.

Both reduce a matrix to real bands, solve those, and apply the reflectors to the bands' vectors.
They expect matrices that `normalised` has checked and scaled.
"""

from numpy.linalg import LinAlgError

from ... import _dtypes
from ..._engine.execute.compute import block_of
from ..._engine.nodes import View
from ..._engine.write import write
from .. import reduce
from ..elementwise import apply, cast, part, where
from ..host import constant, item
from ..matmul import adjoint, matmul
from ..ranges import diagonal_numbers
from ..shape import narrow
from . import bands, divide, two_stage
from .householder import apply_reflectors
from .qr import qr, r_factor
from .scaling import safe_scale, scaled
from .stacks import REASON, by_columns, corner, identities

# From this many rows for each column, a QR factorisation first saves work.
_TALL = 1.5


def normalised(name: str, a: View) -> tuple[View, View]:
    """Finite matrices scaled to a size near 1, and their scales, with shape (stack, 1, 1)."""
    if not a.size:
        return a, constant(name, a.device, 1, _dtypes.real_part(a.dtype), (a.shape[0], 1, 1))
    if not item(reduce.truth("all", apply("isfinite", a))):
        raise LinAlgError(f"{name}: a matrix of shape {a.shape[1:]} contains NaN or infinity")
    scale = safe_scale(a)
    return scaled(a, scale), scale


def from_lower(a: View) -> View:
    """The Hermitian matrices that have these lower triangles."""
    numbers = diagonal_numbers(a.device, *a.shape[1:])
    lower = where(apply("equal", numbers, 0), part("real", a), a) if a.dtype.kind == "c" else a
    whole = where(apply("greater", numbers, 0), adjoint(a), lower)
    if a.size and not a.device.gpu_kernels:
        # It is read three times, and a CPU is slow to read across rows.
        block_of(whole, REASON)
    return whole


def eigenvalues(a: View) -> View:
    """The eigenvalues of Hermitian matrices, in rising order."""
    if not a.size:
        return _no_values(a)
    tridiagonal = two_stage.tridiagonal(a) if two_stage.pays(a) else bands.tridiagonalise(a)[0]
    return divide.solve(tridiagonal, singular=False, with_vectors=False)[0]


def eigh(a: View) -> tuple[View, View]:
    """The eigenvalues of Hermitian matrices, in rising order, and the eigenvectors as columns."""
    if not a.size:
        return _no_values(a), by_columns(identities(a, *a.shape[1:]))
    tridiagonal, q = bands.tridiagonalise(a)
    values, (vectors,) = divide.solve(tridiagonal, singular=False, with_vectors=True)
    return values, _reflected(q, vectors)


def singular_values(a: View) -> View:
    """The singular values, in falling order."""
    if not a.size:
        return _no_values(a)
    a = adjoint(a) if a.shape[1] < a.shape[2] else a
    a = r_factor(a) if _is_tall(a) else a
    bidiagonal = two_stage.bidiagonal(a) if two_stage.pays(a) else bands.bidiagonalise(a)[0]
    return divide.solve(bidiagonal, singular=True, with_vectors=False)[0]


def svd(a: View, full: bool) -> tuple[View, View, View]:
    """U, the singular values in falling order, and V, which is not adjoined."""
    _, m, n = a.shape
    if m < n:
        v, values, u = svd(adjoint(a), full)
        return u, values, v
    kept = m if full else n
    if not a.size:
        return by_columns(identities(a, m, kept)), _no_values(a), by_columns(identities(a, n, n))
    if _is_tall(a) and not full:
        q, r = qr(a, "reduced")
        u, values, v = svd(r, full)
        return matmul(q, u), values, v
    bidiagonal, left, right = bands.bidiagonalise(a)
    values, (v, u) = divide.solve(bidiagonal, singular=True, with_vectors=True)
    if m > n:
        top, u = u, by_columns(identities(a, m, kept))
        write(narrow(narrow(u, 1, 0, n), 2, 0, n), top)
    return _reflected(left, u), values, _reflected(right, v)


def _is_tall(a: View) -> bool:
    return a.shape[1] > max(bands.UNBLOCKED, _TALL * a.shape[2])


def _no_values(a: View) -> View:
    shape = (a.shape[0], min(a.shape[1:]))
    return constant("svd", a.device, 0, _dtypes.real_part(a.dtype), shape)


def _reflected(q: bands.Reflectors, vectors: View) -> View:
    """`vectors` with Q applied to as many of their last rows as Q has."""
    result = by_columns(cast(vectors, q.vectors.dtype))
    apply_reflectors(*q, corner(result, result.shape[1] - q.vectors.shape[1], 0))
    return result
