import numpy as np
import pytest

import jitarray as xp
from jitarray._routines.linalg import bands, blocking, divide
from tests.helpers import LAYOUTS, assert_same, sample

from .matrices import KINDS, exact, matrix, norm, orthogonality, residual, unitary

# LAPACK's own tests allow 50.
BOUND = 5
# Around a leaf, the largest unblocked reduction, and the end of a panel.
SIZES = [1, 2, 3, divide.LEAF, divide.LEAF + 1, bands.UNBLOCKED, bands.UNBLOCKED + 1]
SIZES += [3 * blocking.PANEL, 3 * blocking.PANEL + 1]


def check(a, device=None):
    x = xp.asarray(a, device=device)
    values, vectors = map(np.asarray, xp.linalg.eigh(x))
    assert (values.shape, values.dtype) == (a.shape[:-1], a.real.dtype)
    assert (vectors.shape, vectors.dtype) == (a.shape, a.dtype)
    assert np.all(values[..., 1:] >= values[..., :-1])
    difference = exact(a) @ exact(vectors) - exact(vectors) * values[..., None, :]
    assert residual(difference, norm(a), a.dtype) < BOUND
    assert orthogonality(vectors) < BOUND
    difference = exact(xp.linalg.eigvalsh(x)) - values
    assert residual(difference[..., None, :], norm(a), a.dtype) < 1
    assert_same(x, a)


def tridiagonal(diagonal, beside):
    return np.diag(diagonal) + np.diag(beside, 1) + np.diag(beside, -1)


def hard(n, dtype):
    q = unitary(n, n, dtype)
    indefinite = (q * (-1) ** np.arange(n)) @ q.conj().T
    kinds = [matrix(kind, n, n, dtype, hermitian=True) for kind in KINDS]
    return np.stack([*kinds, (indefinite + indefinite.conj().T) / 2, np.ones((n, n))]).astype(dtype)


@pytest.mark.parametrize("n", SIZES)
def test_hard_matrices(device, n):
    check(hard(n, "float64"), device)


@pytest.mark.parametrize("n", [2, 17, bands.UNBLOCKED + 3])
def test_complex_matrices(device, n):
    check(hard(n, "complex64"), device)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_other_dtypes(dtype):
    for n in (17, bands.UNBLOCKED + 3):
        check(hard(n, dtype))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("n", [21, 147])
def test_hard_tridiagonal_matrices(dtype, n):
    eps, steps, ones = float(np.finfo(dtype).eps), np.arange(n), np.ones(n - 1)
    graded = np.geomspace(1, eps**4, n)
    cases = [
        tridiagonal(np.abs(steps - n // 2), ones),
        # Wilkinson's matrices, glued together.
        *(
            tridiagonal(np.abs(steps % 21 - 10), np.where(steps[1:] % 21, 1, glue))
            for glue in (eps**0.5, 100 * eps, 0)
        ),
        tridiagonal(np.full(n, 2), -ones),
        tridiagonal(np.zeros(n), np.sqrt(steps[1:] * (n - steps[1:]))),
        tridiagonal(np.ones(n), 10 * eps * ones),
        tridiagonal(np.zeros(n), graded[1:]),
        tridiagonal(graded, graded[1:]),
        tridiagonal(graded[::-1], graded[:0:-1]),
    ]
    check(np.stack(cases).astype(dtype))


def test_a_diagonal_matrix_is_exact(device):
    for n in (5, 70):
        diagonal = sample(n) * np.geomspace(1, 1e-30, n)
        values, vectors = xp.linalg.eigh(xp.asarray(np.diag(diagonal), device=device))
        assert_same(values, np.sort(diagonal))
        assert_same(xp.abs(vectors), np.eye(n)[:, np.argsort(diagonal)])


@pytest.mark.parametrize("dtype", ["float64", "complex128"])
def test_only_the_lower_triangle_is_read(dtype):
    a = sample((5, 5), dtype)
    x = xp.asarray(np.where(np.tri(5, dtype=bool), a, np.nan))
    assert_same(xp.linalg.eigvalsh(x), np.linalg.eigvalsh(a), 20)
    assert_same(xp.abs(xp.linalg.eigh(x).eigenvectors), np.abs(np.linalg.eigh(a)[1]), 100)


@pytest.mark.parametrize("layout", ["offset", "reversed", "transposed", "permuted", "broadcast"])
def test_layouts(layout):
    a, view = sample((4, 4, 4)), LAYOUTS[layout]
    assert_same(xp.linalg.eigvalsh(view(xp, xp.asarray(a))), np.linalg.eigvalsh(view(np, a)), 20)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3, 3), (2, 0, 0), (2, 3, 1, 1)])
def test_empty_and_nested_stacks(shape):
    check(sample(shape))


def test_integers_are_promoted():
    assert_same(xp.linalg.eigvalsh(xp.asarray([[2, 1], [1, 2]])), np.array([1.0, 3.0]), 2)


def test_bad_input():
    for function in (xp.linalg.eigh, xp.linalg.eigvalsh):
        with pytest.raises(np.linalg.LinAlgError, match=rf"{function.__name__}: .*\(2, 3\)"):
            function(xp.ones((2, 3)))
        for value in (np.nan, np.inf):
            with pytest.raises(np.linalg.LinAlgError, match="NaN or infinity"):
                function(xp.asarray([np.eye(2), [[1, 0], [value, 1]]]))


def test_launches_and_reads(device):
    def counts(shape):
        x = xp.asarray(sample(shape), device=device)
        with xp.profile() as profile:
            xp.evaluate(*xp.linalg.eigh(x))
        return profile.launches, profile.downloads

    launches, downloads = counts((300, 16, 16))
    assert launches < 20
    assert downloads == 1
    launches, downloads = counts((100, 100))
    assert launches < 3 * 100
    assert downloads == 1
