"""A GPU changes kernels once what is left of a matrix fits its registers."""

import numpy as np
from scipy import linalg

import jitarray as xp
from jitarray._routines.linalg import bands, elimination
from tests.helpers import assert_same, sample, twin


def test_elimination(monkeypatch):
    monkeypatch.setattr(elimination, "_MOST_HELD_ROWS", 1)
    a = sample((2, 301, 301))
    lu, swaps = xp.scipy.linalg.lu_factor(xp.asarray(a, device=twin("gpu")))
    assert_same((lu, swaps), linalg.lu_factor(a), tolerance=10_000)


def test_tridiagonal_form(monkeypatch):
    monkeypatch.setattr(bands, "_MOST_HELD", 1)
    a = sample((290, 290))
    values, vectors = xp.linalg.eigh(xp.asarray(a + a.T, device=twin("gpu")))
    assert_same(values, np.linalg.eigvalsh(a + a.T), tolerance=100)
    assert_same(vectors * values @ vectors.T, a + a.T, tolerance=100)
