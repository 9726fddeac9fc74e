"""A CPU's reductions to bands, in one stage and in two, as several work-groups share them."""

import numpy as np
import pytest

import jitarray as xp
from jitarray._routines.linalg import householder, streamed, two_stage
from tests.helpers import assert_same, sample

from . import test_eigh, test_svd

DTYPES = ["float64", "complex64"]


@pytest.fixture
def cpu(families, monkeypatch):
    """A device that shares small matrices among up to five groups, and fewer as they shrink."""
    monkeypatch.setattr(two_stage, "_SMALLEST", 2)
    monkeypatch.setattr(two_stage, "_SHARE", 2048)
    monkeypatch.setattr(streamed, "_SHARE", 2048)
    monkeypatch.setattr(streamed, "_CACHED", 3000)
    monkeypatch.setattr(householder, "_CPU_UNBLOCKED", 2048)
    monkeypatch.setattr(families["cpu"], "compute_units", 5)
    return families["cpu"]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("n", [2, 13, 72, 73])
def test_hard_hermitian_matrices(cpu, n, dtype):
    stack = test_eigh.hard(n, dtype)
    for some in (stack[2:], stack[:2], stack[0]):
        test_eigh.check(some, cpu)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("shape", [(2, 2), (14, 13), (72, 72), (49, 67)], ids=str)
def test_hard_matrices(cpu, shape, dtype):
    stack = test_svd.hard(*shape, dtype)
    for some in (stack[2:], stack[:2], stack[0]):
        test_svd.check(some, cpu)


@pytest.mark.parametrize("small", [1e-200, 1e-318])
def test_a_tiny_block_beside_a_large_one(cpu, small):
    a, block = np.eye(80), sample((40, 40))
    a[40:, 40:] = small * (block + block.T)
    test_eigh.check(a, cpu)
    test_svd.check(a, cpu)
    if small > 1e-300:
        x, expected = xp.asarray(a, device=cpu), small * np.linalg.svdvals(block + block.T)
        assert_same(xp.linalg.svd(x).S[40:], expected, tolerance=100)
        assert_same(xp.linalg.svdvals(x)[40:], expected, tolerance=100)


def test_a_subnormal_row_of_a_large_matrix(cpu):
    a = sample((70, 70))
    a[0], a[:, 0] = 1e-320 * a[0], np.eye(70)[0]
    test_svd.check(a, cpu)


def test_reflectors_by_general_products(cpu, monkeypatch):
    monkeypatch.setattr(householder, "_PANEL_ROWS", 0)
    test_svd.check(sample((140, 131)), cpu)


def test_launches(cpu):
    x = xp.asarray(sample((120, 120)), device=cpu)
    for function, most in [(xp.linalg.eigvalsh, 45), (xp.linalg.svdvals, 65)]:
        with xp.profile() as profile:
            xp.evaluate(function(x))
        assert profile.launches < most


def test_at_the_shipped_sizes(families):
    a = sample((two_stage._SMALLEST + 3,) * 2)
    a += a.T
    x, expected = xp.asarray(a, device=families["cpu"]), np.linalg.eigvalsh(a)
    values, vectors = xp.linalg.eigh(x)
    assert_same((values, vectors * values @ vectors.T), (expected, a), tolerance=200)
    assert_same(xp.linalg.eigvalsh(x), expected, tolerance=200)
    assert_same(xp.linalg.svdvals(x), np.sort(np.abs(expected))[::-1], tolerance=200)
