"""Dense factorisations and solvers against SciPy's."""

import numpy as np
import pytest
import scipy.linalg as theirs

import jitarray as xp
from jitarray._routines.linalg import blocking
from jitarray.scipy import linalg
from jitarray.testing import assert_allclose
from tests.helpers import sample

A, B = sample((2, 7, 7)), sample((7, 3), seed=1)
POSITIVE = A @ A.mT + np.eye(7)


def check(name, *args, **kwargs):
    found, expected = (getattr(module, name)(*args, **kwargs) for module in (linalg, theirs))
    for pair in (
        zip(found, expected, strict=True)
        if isinstance(expected, tuple | list)
        else [(found, expected)]
    ):
        assert isinstance(pair[0], xp.Array)
        assert_allclose(*pair, 1e-10, 1e-11, strict=True)


@pytest.mark.parametrize("shape", [(2, 70, 70), (101, 40), (33, 90)])
def test_lu_by_panels(device, shape, monkeypatch):
    monkeypatch.setattr(blocking, "BLOCK", 64)
    with xp.default_device(device):
        check("lu_factor", sample(shape))


@pytest.mark.parametrize("options", [{}, {"permute_l": True}, {"p_indices": True}])
def test_lu(options):
    check("lu", A[:, :, :5], **options)


@pytest.mark.parametrize("trans", [0, 1])
def test_solutions_from_triangles(trans):
    a, b = sample((70, 70)) / 9, sample(70)
    check("lu_solve", theirs.lu_factor(a), b, trans)
    check("solve_triangular", a, b, trans, lower=True, unit_diagonal=True)
    check("solve_triangular", POSITIVE, B, trans)
    assert_allclose(POSITIVE @ linalg.cho_solve(linalg.cho_factor(POSITIVE, trans), B), [B, B])


@pytest.mark.parametrize("assume_a", [None, "pos", "sym", "tridiagonal", "lower triangular"])
def test_solve(assume_a):
    check("solve", POSITIVE + np.tril(A, -1), B, assume_a=assume_a, transposed=True)


def test_short_forms():
    for name in "inv", "det", "cholesky", "pinv", "pinvh", "svdvals":
        check(name, POSITIVE)
    check("lstsq", A[:, :, :4], B)
    check("qr", A[:, :5], pivoting=True)


@pytest.mark.parametrize("kind", [1, 2, 3])
def test_generalised_eigh(kind):
    options = {"type": kind, "lower": False, "subset_by_index": (1, 3)}
    found, expected = (module.eigh(A[0], POSITIVE[1], **options) for module in (linalg, theirs))
    assert_allclose(found[0], expected[0])
    assert_allclose(abs(found[1]), abs(expected[1]))
    check("eigvalsh", A[0], subset_by_value=(0, 2))


def test_expm():
    # The last two need many squarings by their norms, and would lose digits in them.
    stack = np.stack([A[0] * 0, A[0] * 9, np.triu(A[0]) - np.diag(10.0 ** np.arange(7)), np.eye(7)])
    stack[3, 0, 1:] = 1e12
    assert_allclose(linalg.expm(stack), theirs.expm(stack), 1e-10, 1e-300)
    assert xp.isnan(linalg.expm(A * np.nan)).all()


def test_errors_and_warnings():
    with pytest.raises(ValueError, match=r"solve: .* NaN"):
        linalg.solve(A, B * np.inf)
    with pytest.raises(linalg.LinAlgError, match="place 1"):
        linalg.solve_triangular(np.diag([1.0, 0]), [1, 1])
    with pytest.raises(IndexError):
        linalg.lu_solve((np.eye(2), [0, 99]), [1, 1])
    with pytest.warns(linalg.LinAlgWarning, match="zero pivot"):
        linalg.lu_factor(np.ones((3, 3)))
    with pytest.warns(linalg.LinAlgWarning, match="condition"):
        linalg.solve(theirs.hilbert(14), np.ones(14))
