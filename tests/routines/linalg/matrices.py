"""Hard matrices, and the scaled errors by which LAPACK's own tests judge a factorisation."""

import numpy as np

from tests.helpers import COMPLEX, REALS, sample

FLOATING = [*REALS, *COMPLEX]


def _wide(dtype):
    return "complex128" if np.dtype(dtype).kind == "c" else "float64"


def unitary(rows, columns, dtype, seed=0):
    """Random orthonormal columns, in double precision."""
    return np.linalg.qr(sample((rows, columns), _wide(dtype), seed)).Q


def spectrum(kind, count, dtype):
    """Singular values or eigenvalues of one kind, the largest being 1."""
    eps, steps = float(np.finfo(dtype).eps), np.arange(count)
    return {
        "ill-conditioned": np.geomspace(1, 10 * eps, count),
        "rank-deficient": np.where(steps < (count + 1) // 2, np.linspace(1, 0.5, count), 0),
        "repeated": np.where(steps < count // 2 + 1, 1, 0.25),
        "clustered": 1 - 4 * eps * steps,
    }[kind]


SPECTRA = ["ill-conditioned", "rank-deficient", "repeated", "clustered"]
KINDS = ["random", *SPECTRA, "graded", "near overflow", "near underflow", "zero"]


def matrix(kind, rows, columns, dtype, seed=0, hermitian=False):
    """A matrix of one of the KINDS. A Hermitian one with one of the SPECTRA is semidefinite."""
    info, count = np.finfo(dtype), min(rows, columns)
    if kind in SPECTRA:
        left = unitary(rows, count, dtype, seed)
        right = left if hermitian else unitary(columns, count, dtype, seed + 1)
        a = (left * spectrum(kind, count, dtype)) @ right.conj().T
    else:
        a = sample((rows, columns), _wide(dtype), seed)
    if kind == "graded":
        a = (
            np.geomspace(1, float(info.eps), rows)[:, None]
            * a
            * np.geomspace(1, float(info.eps), columns)
        )
    if hermitian:
        a = (a + a.conj().T) / 2
    scales = {
        "near overflow": float(info.max) / (16 * max(rows, columns)),
        "near underflow": float(info.smallest_normal / info.eps),
        "zero": 0,
    }
    return (a * scales.get(kind, 1)).astype(dtype)


def exact(x):
    """An array on the host, in a dtype whose range and precision exceed every one of ours."""
    x = np.asarray(x)
    return x.astype(np.clongdouble if x.dtype.kind == "c" else np.longdouble)


def norm(a):
    """The largest column sum of each matrix."""
    return np.max(np.sum(np.abs(exact(a)), axis=-2), axis=-1, initial=0)


def residual(difference, size, dtype):
    """The worst norm(difference) / (size * n * eps) in a stack. NaN stays NaN."""
    info, error = np.finfo(dtype), norm(difference)
    unit = np.maximum(size * np.longdouble(info.eps), info.smallest_subnormal)
    return float(np.max(error / (unit * max(1, *difference.shape[-2:])), initial=0))


def orthogonality(q):
    """How far the columns are from orthonormal, in units of rows * eps."""
    gram = exact(q).conj().mT @ exact(q)
    return float(
        np.max(norm(gram - np.eye(q.shape[-1])), initial=0)
        / (max(1, q.shape[-2]) * np.finfo(q.dtype).eps)
    )
