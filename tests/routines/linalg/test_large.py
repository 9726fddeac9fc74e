"""Every blocked path at its shipped block sizes, in every dtype and both families."""

import numpy as np
import pytest

import jitarray as xp

from .matrices import FLOATING, exact, matrix, norm, orthogonality, residual

# Past the largest order that any one-launch path takes on a CPU.
N = 190
BOUND = 2

pytestmark = pytest.mark.parametrize("dtype", FLOATING)


def run(function, device, *matrices, **options):
    result = function(*(xp.asarray(a, device=device) for a in matrices), **options)
    return [np.asarray(x) for x in (result if isinstance(result, tuple) else (result,))]


def test_solve_and_cholesky(device, dtype):
    a, b = matrix("ill-conditioned", N, N, dtype), matrix("random", N, 3, dtype)
    (x,) = run(xp.linalg.solve, device, a, b)
    assert residual(exact(a) @ exact(x) - b, norm(a) * norm(x), dtype) < BOUND
    a = matrix("repeated", N, N, dtype, hermitian=True)
    (lower,) = run(xp.linalg.cholesky, device, a)
    assert residual(exact(lower) @ exact(lower).conj().T - a, norm(a), dtype) < BOUND


@pytest.mark.parametrize("shape", [(N, N), (2500, 20)])
def test_qr_and_svd(device, dtype, shape):
    a = matrix("rank-deficient", *shape, dtype)
    q, r = run(xp.linalg.qr, device, a)
    assert residual(exact(q) @ exact(r) - a, norm(a), dtype) < BOUND
    u, values, vh = run(xp.linalg.svd, device, a, full_matrices=False)
    assert residual((exact(u) * values) @ exact(vh) - a, norm(a), dtype) < BOUND
    assert all(orthogonality(vectors) < BOUND for vectors in (q, u, vh.T))


def test_eigenvalues(device, dtype):
    a = matrix("clustered", N, N, dtype, hermitian=True)
    values, vectors = run(xp.linalg.eigh, device, a)
    assert residual(exact(a) @ exact(vectors) - exact(vectors) * values, norm(a), dtype) < BOUND
    assert orthogonality(vectors) < BOUND
    a = matrix("near overflow", N, N, dtype)
    values, vectors = run(xp.linalg.eig, device, a)
    difference = exact(a) @ exact(vectors) - exact(vectors) * values
    assert residual(difference, norm(a) * norm(vectors), dtype) < BOUND
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=0), 1, rtol=N * np.finfo(dtype).eps)
