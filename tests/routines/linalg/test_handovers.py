"""A GPU changes kernels once what is left of a matrix fits its registers."""

import numpy as np
import pytest
from scipy import linalg

import jitarray as xp
from jitarray._routines.linalg import elimination, mail
from tests.helpers import assert_same, sample, twin

from .matrices import FLOATING, matrix, norm, residual


def test_elimination(monkeypatch):
    monkeypatch.setattr(elimination, "_MOST_HELD_ROWS", 1)
    a = sample((2, 301, 301))
    lu, swaps = xp.scipy.linalg.lu_factor(xp.asarray(a, device=twin("gpu")))
    assert_same((lu, swaps), linalg.lu_factor(a), tolerance=10_000)


def test_tridiagonal_form():
    a = sample((290, 290))
    values, vectors = xp.linalg.eigh(xp.asarray(a + a.T, device=twin("gpu")))
    assert_same(values, np.linalg.eigvalsh(a + a.T), tolerance=100)
    assert_same(vectors * values @ vectors.T, a + a.T, tolerance=100)


@pytest.mark.parametrize("kind", ["random", "graded", "rank-deficient"])
@pytest.mark.parametrize("dtype", FLOATING)
def test_groups_that_share_a_matrix(dtype, kind):
    if not mail.most_parts(xp.ones((1, 1, 1))._view):
        pytest.skip("only NVIDIA's work-groups wait for each other")
    # With so many matrices, the tridiagonal form starts by panels.
    a = np.stack([matrix(kind, 530, 530, dtype, hermitian=True)] * 5)
    x, size = xp.asarray(a), norm(a[0])
    results = (*xp.linalg.eigh(x), *xp.linalg.qr(x), *xp.scipy.linalg.lu(x, permute_l=True))
    assert all(xp.array_equal(each[0], each[4]) for each in results)
    values, vectors, q, r, lower, upper = (np.asarray(each[4], complex) for each in results)
    for rebuilt in (vectors * values @ vectors.conj().T, q @ r, lower @ upper):
        assert residual(rebuilt - a[4], size, dtype) < 2
