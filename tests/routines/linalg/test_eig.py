import numpy as np
import pytest

import jitarray as xp
from jitarray._routines.linalg import hessenberg, schur
from tests.helpers import LAYOUTS, assert_same, sample

from .matrices import FLOATING, KINDS, exact, matrix, norm, residual, unitary

BOUND = 8


@pytest.fixture
def small_blocks(monkeypatch):
    """The paths for large matrices, from order 13 on."""
    monkeypatch.setattr(hessenberg, "_UNBLOCKED", 12)
    monkeypatch.setattr(hessenberg, "_PANEL", 5)
    for name, size in {"SMALL": 12, "GPU_STACKED": 12, "MIN_BULGES": 2}.items():
        monkeypatch.setattr(schur, f"_{name}", size)


def check(device, a):
    values, vectors = map(np.asarray, xp.linalg.eig(xp.asarray(a, device=device)))
    assert (values.shape, vectors.shape) == (a.shape[:-1], a.shape)
    assert values.dtype == vectors.dtype == np.result_type(a.dtype, "complex64")
    v, eps, n = exact(vectors), np.finfo(a.dtype).eps, a.shape[-1]
    assert residual(exact(a) @ v - v * values[..., None, :], norm(a) * norm(v), a.dtype) < BOUND
    assert np.abs(np.linalg.norm(v, axis=-2) - 1).max() < (2 + n**0.5) * eps
    # One good pair, repeated, would pass the tests above.
    assert np.all(
        np.abs(exact(values).sum(-1) - np.linalg.trace(exact(a))) <= 8 * n * eps * norm(a)
    )
    if a.dtype.kind == "f":
        assert not vectors.mT[values.imag == 0].imag.any()
        for x in (values, vectors.mT):
            np.testing.assert_array_equal(x[values.imag > 0], x[values.imag < 0].conj())
    return values, vectors


def assert_same_values(found, expected, tolerance):
    """Each value is near one of the others, in both directions."""
    gaps = np.abs(np.asarray(found)[..., None] - expected[..., None, :])
    assert max(gaps.min(-1).max(), gaps.min(-2).max()) <= tolerance


def hard_stack(n, dtype):
    """The usual hard matrices, then defective ones and those on which plain shifts stall."""
    shift, basis, eye = np.eye(n, k=1), unitary(n, n, dtype), np.eye(n)
    cycle, random = np.roll(eye, 1, axis=0), sample((n, n), dtype)
    swaps = np.kron(np.eye(n), [[0, 1], [1, 0]])[:n, :n]
    special = [
        *(shift, shift.T + 2 * eye, basis @ shift @ basis.conj().T, np.triu(random)),
        *(cycle, eye[np.random.default_rng(0).permutation(n)], swaps + 1e-4 * cycle, basis),
        *(shift - shift.T, random - random.T, np.ones((n, n)), np.triu(np.ones((n, n)), -1)),
        np.kron(np.eye(n), [[0, 1], [-1, 0]])[:n, :n] + np.eye(n, k=2),
    ]
    usual = [matrix(kind, n, n, dtype, hermitian=h) for kind in KINDS for h in (False, True)]
    return np.stack([*usual, *special]).astype(dtype)


@pytest.mark.parametrize("dtype", FLOATING)
def test_hard_small_matrices(device, dtype):
    for n in (1, 2, 3, 4, 9, 16):
        check(device, hard_stack(n, dtype))


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("dtype", ["float32", "complex64"])
def test_hard_large_matrices(device, dtype):
    # Work-groups are slow on a CPU, and the iteration is the same in both families.
    check(device, hard_stack(19, dtype)[:: 5 if device.gpu_kernels else 1])


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("n", [12, 13, 17, 18, 50])
def test_values_agree_with_numpy(device, n):
    a = sample((2, n, n), "float32")
    expected = np.linalg.eigvals(a)
    assert_same_values(check(device, a)[0], expected, 1e-3)
    assert_same_values(xp.linalg.eigvals(xp.asarray(a, device=device)), expected, 1e-3)


@pytest.mark.parametrize("n", [160, 161, 290])
def test_real_block_sizes(families, n):
    a = sample((n, n), "float32")
    assert_same_values(check(families["cpu"], a)[0], np.linalg.eigvals(a), 2e-3)


def test_small_integer_matrices(device):
    check(device, np.random.default_rng(0).integers(-1, 2, (400, 4, 4)).astype("float64"))


def test_repeated_eigenvalues_keep_independent_vectors(device):
    vectors = check(device, matrix("repeated", 12, 12, "float64", hermitian=True))[1]
    assert np.linalg.cond(vectors) < 1e3


def test_balancing_recovers_a_badly_scaled_matrix(device):
    a, sizes = sample((8, 8)), 2.0 ** np.linspace(-420, 420, 8)
    values, _ = check(device, a * sizes[:, None] / sizes)
    assert_same_values(values, np.linalg.eigvals(a), 1e-13)


def test_balancing_spares_the_vectors_of_a_hessenberg_matrix():
    check(None, np.triu(np.ones((200, 200), "float32"), -1))


def test_a_permuted_triangle_has_exact_eigenvalues(device):
    order = np.random.default_rng(0).permutation(15)
    a = np.triu(sample((15, 15)))[order][:, order]
    assert_same_values(check(device, a)[0], np.diag(a), 0)


@pytest.mark.parametrize("layout", ["inner offset", "reversed", "transposed"])
def test_strided_input_is_unchanged(device, layout):
    a = sample((3, 6, 8))
    x = xp.asarray(a, device=device)
    found = xp.linalg.eigvals(LAYOUTS[layout](xp, x)[:, :5, :5])
    assert_same_values(found, np.linalg.eigvals(LAYOUTS[layout](np, a)[:, :5, :5]), 1e-13)
    assert_same(x, a)


def test_integers_become_complex(device):
    result = xp.linalg.eig(xp.asarray([[0, -2], [2, 0]], device=device))
    assert_same(result.eigenvalues, np.array([2j, -2j]))
    assert_same(result.eigenvectors, np.array([[1, 1], [-1j, 1j]]) / 2**0.5, tolerance=2)


@pytest.mark.parametrize("shape", [(0, 0), (2, 0, 0), (0, 3, 3)])
def test_empty(shape):
    x = xp.ones(shape, dtype=xp.float32)
    expected = np.empty(shape[:-1], "complex64"), np.empty(shape, "complex64")
    assert_same((*xp.linalg.eig(x), xp.linalg.eigvals(x)), (*expected, expected[0]))


def test_a_stack_takes_as_many_launches_as_one_matrix(device):
    counts = []
    for stack in (2, 200):
        x = xp.asarray(sample((stack, 8, 8)), device=device)
        with xp.profile() as profile:
            xp.evaluate(xp.linalg.eigvals(x))
        assert profile.downloads == 1
        counts.append(profile.launches)
    assert counts[0] == counts[1] <= 10


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("n", [4, 14])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_bad_values_raise(device, bad, n):
    a = sample((3, n, n), "float32")
    a[1, 0, 2] = bad
    for name in ("eig", "eigvals"):
        with pytest.raises(np.linalg.LinAlgError, match=f"{name}: .* infinity or NaN"):
            getattr(xp.linalg, name)(xp.asarray(a, device=device))


def test_running_out_of_sweeps_raises(monkeypatch):
    monkeypatch.setattr(schur, "MAX_STALL", 2)
    with pytest.raises(np.linalg.LinAlgError, match="did not converge"):
        xp.linalg.eigvals(xp.roll(xp.eye(5), 1, axis=0))


@pytest.mark.parametrize("shape", [(3,), (2, 3)])
def test_wrong_shapes_are_named(shape):
    with pytest.raises(np.linalg.LinAlgError) as error:
        xp.linalg.eig(xp.ones(shape))
    assert str(error.value).startswith("eig: ")
    assert str(shape) in str(error.value)
