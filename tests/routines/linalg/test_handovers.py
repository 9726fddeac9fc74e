"""A GPU changes kernels once what is left of a matrix fits its registers."""

import numpy as np
import pytest
from scipy import linalg

import jitarray as xp
from jitarray._routines.linalg import elimination, mail
from tests.helpers import assert_same, sample, twin

from .matrices import FLOATING, exact, matrix, norm, residual


def test_elimination(monkeypatch):
    monkeypatch.setattr(elimination, "_MOST_HELD_ROWS", 1)
    a = sample((2, 301, 301))
    lu, swaps = xp.scipy.linalg.lu_factor(xp.asarray(a, device=twin("gpu")))
    assert_same((lu, swaps), linalg.lu_factor(a), tolerance=10_000)


@pytest.mark.parametrize("kind", ["random", "graded", "rank-deficient"])
@pytest.mark.parametrize("dtype", FLOATING)
def test_groups_that_share_a_matrix(dtype, kind):
    device = xp.asarray(0).device
    if not mail.most_parts(xp.ones((1, 1, 1))._view):
        pytest.skip("only NVIDIA's work-groups wait for each other")
    # With so many matrices, the tridiagonal form starts by panels.
    a = np.stack([matrix(kind, 530, 530, dtype, hermitian=True)] * 5)
    x, size = xp.asarray(a, device=device), norm(a[0])
    values, vectors = (exact(np.asarray(each)) for each in xp.linalg.eigh(x))
    q, r = (exact(np.asarray(each)) for each in xp.linalg.qr(x))
    lower, upper = (exact(np.asarray(each)) for each in xp.scipy.linalg.lu(x, permute_l=True))
    for rebuilt in (vectors * values[:, None] @ vectors.conj().mT, q @ r, lower @ upper):
        assert residual(rebuilt[4] - a[4], size, dtype) < 2
        assert np.array_equal(rebuilt[0], rebuilt[4])
