import numpy as np
import pytest

import jitarray as xp
from jitarray._routines.linalg import householder
from jitarray._routines.linalg import qr as routine
from tests.helpers import LAYOUTS, assert_same, sample

from .matrices import FLOATING, KINDS, exact, matrix, norm, orthogonality, residual

BOUND = 4


@pytest.fixture
def small_blocks(monkeypatch):
    """Every path at sizes that are quick to check."""
    sizes = {"THIN": 10, "PANEL": 4, "CPU_LEAF": 24, "GPU_LEAF": 24, "LEAF_STEP": 4}
    for name, size in (sizes | {"CPU_PANEL_ROWS": 30, "GPU_PANEL_ROWS": 30}).items():
        monkeypatch.setattr(routine, f"_{name}", size)
    monkeypatch.setattr(householder, "BLOCK", 12)
    monkeypatch.setattr(householder, "_UNBLOCKED", 100)
    monkeypatch.setattr(householder, "_CPU_UNBLOCKED", 100)


def check(device, a, mode="reduced"):
    q, r = map(np.asarray, xp.linalg.qr(xp.asarray(a, device=device), mode=mode))
    *stack, rows, columns = a.shape
    kept = rows if mode == "complete" else min(rows, columns)
    assert (q.shape, r.shape) == ((*stack, rows, kept), (*stack, kept, columns))
    assert q.dtype == r.dtype == a.dtype
    assert not np.tril(r, -1).any()
    assert not np.linalg.diagonal(r).imag.any()
    assert residual(exact(q) @ exact(r) - a, norm(a), a.dtype) < BOUND
    assert orthogonality(q) < BOUND
    return q, r


def hard_stack(rows, columns, dtype):
    return np.stack([matrix(kind, rows, columns, dtype) for kind in KINDS])


def check_against_numpy(device, a, mode="reduced"):
    """The factors of a random matrix are well conditioned, so this compares their signs too."""
    for found, expected in zip(check(device, a, mode), np.linalg.qr(a, mode)):
        tolerance = np.finfo(a.dtype).eps ** 0.75 * np.abs(expected).max()
        np.testing.assert_allclose(found, expected, rtol=0, atol=tolerance)


@pytest.mark.parametrize("dtype", FLOATING)
def test_hard_matrices_in_one_launch(device, dtype):
    for shape in [(2, 2), (17, 17), (21, 6), (6, 21)]:
        check(device, hard_stack(*shape, dtype))
        check(device, hard_stack(*shape, dtype), "complete")


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("dtype", ["float64", "complex64"])
def test_hard_matrices_in_trees_and_blocks(device, dtype):
    for shape in [(203, 5), (25, 6), (171, 7)]:
        check(device, hard_stack(*shape, dtype))
    check(device, hard_stack(38, 27, dtype), "complete")


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("dtype", ["float64", "complex64"])
def test_every_path_agrees_with_numpy(device, dtype):
    tall = [(24, 3), (25, 3), (48, 3), (200, 1), (41, 10), (41, 11)]
    square = [(n, n) for n in (1, 10, 11, 12, 13, 24, 25, 30, 31)]
    for shape in [*tall, *square, (3, 50), (14, 50)]:
        check_against_numpy(device, sample((2, *shape), dtype))
    check_against_numpy(device, sample((2, 50, 3), dtype), "complete")


@pytest.mark.parametrize("shape", [(4099, 18), (128, 128), (129, 129), (520, 161), (2049, 129)])
def test_real_block_sizes(device, shape):
    check_against_numpy(device, sample(shape))


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_columns_keep_their_own_accuracy(device, dtype):
    sizes = np.geomspace(1, float(np.finfo(dtype).smallest_normal) ** 0.8, 6)
    for rows in (9, 600):
        a = (sample((rows, 6), dtype) * sizes).astype(dtype)
        q, r = check(device, a)
        assert residual((exact(q) @ exact(r) - a) / sizes, norm(a), dtype) < BOUND


def test_triangular_matrices_are_left_alone(device):
    a = np.triu(sample((7, 7)))
    assert_same(xp.linalg.qr(xp.asarray(a, device=device)), (np.eye(7), a))


@pytest.mark.usefixtures("small_blocks")
def test_r_factor(device):
    for shape in [(2, 100, 4), (2, 13, 20), (2, 5, 5)]:
        a = sample(shape)
        r = xp.Array(routine.r_factor(xp.asarray(a, device=device)._view))
        assert_same(xp.abs(r), np.abs(np.linalg.qr(a, "r")), tolerance=100)


@pytest.mark.usefixtures("small_blocks")
@pytest.mark.parametrize("adjoint", [False, True])
@pytest.mark.parametrize("shape", [(7, 4), (29, 26)])
def test_apply_reflectors(device, shape, adjoint):
    a, b = sample((2, *shape), "complex64"), sample((2, shape[0], 10), "complex64", seed=1)
    stored, taus = (xp.asarray(x, device=device) for x in np.linalg.qr(a, "raw"))
    q = np.linalg.qr(a, "complete").Q
    target = xp.asarray(b, device=device)
    householder.apply_reflectors(stored.mT._view, taus._view, target[..., ::-2]._view, adjoint)
    b[..., ::-2] = (q.conj().mT if adjoint else q) @ b[..., ::-2]
    assert_same(target, b, tolerance=30)


@pytest.mark.parametrize("layout", ["inner offset", "reversed", "transposed"])
def test_strided_input_is_unchanged(device, layout):
    a = sample((3, 6, 8))
    x = xp.asarray(a, device=device)
    assert_same(xp.linalg.qr(LAYOUTS[layout](xp, x)), np.linalg.qr(LAYOUTS[layout](np, a)), 100)
    assert_same(x, a)


def test_integers_become_floats(device):
    a = np.array([[3, 1], [4, 2], [0, 5]])
    assert_same(xp.linalg.qr(xp.asarray(a, device=device)), np.linalg.qr(a), tolerance=4)


@pytest.mark.parametrize("mode", ["reduced", "complete"])
@pytest.mark.parametrize("shape", [(0, 3), (3, 0), (0, 0), (0, 3, 2), (2, 3, 0)])
def test_empty(shape, mode):
    assert_same(xp.linalg.qr(xp.ones(shape), mode=mode), np.linalg.qr(np.ones(shape), mode))


@pytest.mark.parametrize("rows", [5, 600])
@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_bad_value_spoils_only_its_own_matrix(device, bad, rows):
    a = sample((2, rows, 4))
    a[0, 3, 0] = bad
    r = xp.linalg.qr(xp.asarray(a, device=device)).R
    assert not np.isfinite(np.asarray(r[0])).all()
    assert_same(r[1], np.linalg.qr(a[1]).R, tolerance=100)


def test_launches_do_not_grow_with_the_stack_and_nothing_is_read(device):
    counts = []
    for shape in [(2, 16, 16), (500, 16, 16), (3000, 18), (140, 140)]:
        x = xp.asarray(sample(shape), device=device)
        with xp.profile() as profile:
            xp.evaluate(*xp.linalg.qr(x))
        assert profile.downloads == 0
        counts.append(profile.launches)
    assert counts[0] == counts[1] <= 12
    assert max(counts) < 140


def test_errors():
    with pytest.raises(ValueError, match=r"qr: mode .* got 'thin'"):
        xp.linalg.qr(xp.eye(2), mode="thin")
    with pytest.raises(np.linalg.LinAlgError, match=r"qr: .*\(3,\)"):
        xp.linalg.qr(xp.ones(3))
