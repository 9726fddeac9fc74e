"""Operators and iterative methods against SciPy's."""

import numpy as np
import pytest
import scipy.sparse
import scipy.sparse.linalg as theirs

import jitarray as xp
from jitarray._routines.linalg import krylov
from jitarray.scipy import sparse
from jitarray.scipy.sparse import linalg as ours
from jitarray.testing import assert_allclose
from tests.helpers import sample


def poisson(n):
    line = scipy.sparse.diags_array([-1.0, 2.0, -1.0], offsets=[-1, 0, 1], shape=(n, n))
    return scipy.sparse.kronsum(line, line, format="csr")


A = poisson(9) + scipy.sparse.diags_array(np.linspace(0, 3, 81))
B = sample(81)
JACOBI = scipy.sparse.diags_array(1 / A.diagonal())
SOLVERS = ["cg", "bicgstab", "gmres", "minres"]


@pytest.mark.parametrize("options", [{}, {"M": JACOBI, "x0": B}, {"maxiter": 3, "rtol": 1e-14}])
@pytest.mark.parametrize("name", SOLVERS)
def test_solvers_take_scipys_steps(name, options):
    options = options | ({"callback_type": "pr_norm", "restart": 5} if name == "gmres" else {})
    seen, expected_steps = [], []
    expected, info = getattr(theirs, name)(
        A, B, callback=lambda x: expected_steps.append(np.copy(x)), **options
    )
    for callback in (None, lambda x: seen.append(x.copy())):
        x, found = getattr(ours, name)(sparse.csr_array(A), B, callback=callback, **options)
        assert found == info
        assert_allclose(x, expected, atol=1e-11, strict=True)
    assert_allclose(seen, expected_steps, atol=1e-11)


@pytest.mark.parametrize("name", SOLVERS)
def test_complex_systems(name):
    a = sample((12, 12), "complex128")
    a, b = a @ a.conj().T + np.eye(12), sample(12, "complex128", 1)
    x, info = getattr(ours, name)(a, b, rtol=1e-12)
    assert info == 0
    assert_allclose(x, np.linalg.solve(a, b), atol=1e-9)


@pytest.mark.parametrize("name", SOLVERS)
def test_steps_after_an_exact_solution_do_no_harm(name):
    a = np.diag([1.0, 2, 2, 1])
    assert_allclose(getattr(ours, name)(a, np.ones(4))[0], [1, 0.5, 0.5, 1])
    assert_allclose(getattr(ours, name)(a, np.zeros(4), np.ones(4))[0], 0)


@pytest.mark.parametrize("name", ["cg", "gmres"])
def test_vectors_of_several_chunks(device, name, monkeypatch):
    monkeypatch.setattr(krylov, "_CHUNKS", {False: (256, 2), True: (256, 2)})
    a, b = poisson(27).toarray(), sample(27**2)
    with xp.default_device(device):
        x, info = getattr(ours, name)(a, b, rtol=1e-3)
    assert info == 0
    assert_allclose(x, getattr(theirs, name)(a, b, rtol=1e-3)[0], atol=1e-9)


def test_the_host_reads_once_for_several_steps():
    a, b = sparse.csr_array(poisson(30)), xp.ones(900)
    xp.evaluate(a @ b)
    with xp.profile() as profile:
        assert ours.cg(a, b, rtol=1e-30, maxiter=99)[1] == 99
    assert profile.downloads < 25


def test_a_users_product_is_called_only_as_needed():
    calls = {ours: [], theirs: []}
    for module, seen in calls.items():
        product = lambda x, seen=seen: seen.append(x) or A @ np.asarray(x)  # noqa: E731
        module.cg(module.LinearOperator(A.shape, product, dtype=float), B)
    assert len(calls[ours]) == len(calls[theirs])
    assert isinstance(calls[ours][0], xp.Array)


@pytest.mark.parametrize("options", [{}, {"damp": 0.5, "calc_var": True, "x0": np.ones(9)}])
def test_lsqr(options):
    a, b = sample((40, 9)), sample(40, seed=1)
    options |= {"atol": 1e-3}
    for found, expected in zip(ours.lsqr(a, b, **options), theirs.lsqr(a, b, **options)):
        assert_allclose(found, expected, rtol=1e-8)


@pytest.mark.parametrize(
    "options",
    [
        *({"which": which} for which in ("LM", "SA", "BE")),
        {"sigma": 4.0, "M": JACOBI.tocsc()},
        {"M": JACOBI.tocsc()},
    ],
)
def test_eigsh(options):
    values, vectors = map(np.asarray, ours.eigsh(A, 3, rng=0, **options))
    assert_allclose(values, theirs.eigsh(A, 3, rng=0, **options)[0], rtol=1e-12)
    assert_allclose(A @ vectors, options.get("M", np.eye(81)) @ vectors * values, atol=1e-12)


def test_eigsh_of_repeated_values_and_in_too_few_steps():
    assert_allclose(ours.eigsh(np.diag([1.0] * 30 + [2] * 3), 4, rng=0)[0], [1, 2, 2, 2])
    with pytest.raises(theirs.ArpackNoConvergence):
        ours.eigsh(A, 3, ncv=5, maxiter=2)


@pytest.mark.parametrize("shape", [(50, 30), (30, 50)])
def test_svds(shape):
    u, values, vh = map(np.asarray, ours.svds(a := sample(shape), 3, rng=0))
    assert_allclose(values, np.linalg.svdvals(a)[2::-1])
    assert_allclose(u.T @ a @ vh.T, np.diag(values), atol=1e-12)


def test_the_algebra_of_operators():
    a, x = sample((4, 4), "complex128"), sample((4, 3), "complex128", 1)

    class Matrix(ours.LinearOperator):
        def _matvec(self, v):
            return a @ v

        def _rmatvec(self, v):
            return a.conj().T @ v

    p, q = Matrix(complex, (4, 4)), theirs.aslinearoperator(a)
    operator, dense = (
        (2j * p.T - p.H @ q) ** 2,
        np.linalg.matrix_power(2j * a.T - a.conj().T @ a, 2),
    )
    assert_allclose(operator @ x, dense @ x)
    assert_allclose(operator.H @ x[:, 0], dense.conj().T @ x[:, 0])
    assert_allclose(xp.asarray(x.T) @ operator, x.T @ dense)
    with pytest.raises(ValueError, match=r"\(3,\)"):
        p @ np.ones(3)


def test_a_fallback_takes_our_operator():
    x, info = ours.lgmres(ours.aslinearoperator(A) * 2, B)
    assert info == 0
    assert_allclose(2 * (A @ x), B, atol=1e-4)


@pytest.mark.parametrize(
    ("ord", "axis"), [(None, None), (2, None), (-1, None), (3, 0), (np.inf, 1)]
)
def test_norm(ord, axis):
    assert_allclose(ours.norm(sparse.csr_array(A), ord, axis), theirs.norm(A, ord, axis))
