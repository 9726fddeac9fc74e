import numpy as np
import pytest

import jitarray as xp
from jitarray._routines.linalg import bands, blocking, divide
from tests.helpers import LAYOUTS, assert_same, compare, sample

from .matrices import KINDS, exact, matrix, norm, orthogonality, residual, unitary

# LAPACK's own tests allow 50.
BOUND = 5
# Around a leaf, the largest unblocked reduction, the end of a panel, and the switch to QR first.
SIZES = [1, 2, divide.LEAF, divide.LEAF + 1, bands.UNBLOCKED, bands.UNBLOCKED + 1]
SHAPES = [(n, n) for n in (*SIZES, 3 * blocking.PANEL + 1)]
SHAPES += [(5, 1), (1, 5), (64, 3), (65, 3), (96, 64), (97, 64)]


def check(a, device=None, full=False):
    x, (*stack, m, n), count = xp.asarray(a, device=device), a.shape, min(a.shape[-2:])
    u, s, vh = map(np.asarray, xp.linalg.svd(x, full_matrices=full))
    assert (u.shape, u.dtype) == ((*stack, m, m if full else count), a.dtype)
    assert (vh.shape, vh.dtype) == ((*stack, n if full else count, n), a.dtype)
    assert (s.shape, s.dtype) == ((*stack, count), a.real.dtype)
    assert np.all(s[..., 1:] <= s[..., :-1])
    assert not np.any(np.signbit(s))
    product = (exact(u[..., :count]) * s[..., None, :]) @ exact(vh[..., :count, :])
    assert residual(product - a, norm(a), a.dtype) < BOUND
    assert orthogonality(u) < BOUND
    assert orthogonality(vh.mT) < BOUND
    difference = exact(xp.linalg.svdvals(x)) - s
    assert residual(difference[..., None, :], norm(a), a.dtype) < BOUND
    assert_same(x, a)


def hard(m, n, dtype):
    return np.stack([*(matrix(kind, m, n, dtype) for kind in KINDS), np.ones((m, n), dtype)])


@pytest.mark.parametrize("shape", SHAPES, ids=str)
def test_hard_matrices(device, shape):
    check(hard(*shape, "float64"), device)


@pytest.mark.parametrize("dtype", ["float32", "complex128"])
def test_other_dtypes(dtype):
    for m, n in [(21, 21), (70, 67)]:
        check(hard(m, n, dtype))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_every_small_matrix_of_signs(dtype):
    # Many have double singular values, between which the iteration can stall.
    check((np.indices([3] * 9).reshape(9, -1).T.reshape(-1, 3, 3) - 1).astype(dtype))


def test_full_matrices(device):
    for m, n in [(3, 7), (70, 5), (66, 70)]:
        check(hard(m, n, "complex64"), device, full=True)


def test_tall_and_wide():
    for m, n in [(1500, 6), (6, 1500)]:
        check(hard(m, n, "float64"))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("n", [21, 131])
def test_hard_bidiagonal_matrices(dtype, n):
    eps, steps, ones = float(np.finfo(dtype).eps), np.arange(n), np.ones(n)
    graded = np.geomspace(1, eps**4, n)
    scattered = eps ** np.random.default_rng(0).uniform(0, 2, (2, n))
    cases = [
        (ones, ones),
        (0 * ones, ones),
        (steps % 3, ones),
        (ones / 4, ones),
        (ones, 10 * eps * ones),
        (np.abs(steps % 21 - 10) + 1, np.where(steps % 21, 1, eps**0.5)),
        (graded, graded),
        (graded[::-1], -graded[::-1]),
        scattered,
    ]
    check(np.stack([np.diag(d) + np.diag(e[1:], 1) for d, e in cases]).astype(dtype))


def test_small_values_survive():
    # Forming A^H A would lose every value below 1e-8.
    values = np.geomspace(1, 1e-12, 40)
    a = (unitary(200, 40, "float64") * values) @ unitary(40, 40, "float64", 1)
    np.testing.assert_allclose(np.asarray(xp.linalg.svdvals(xp.asarray(a))), values, rtol=1e-3)


@pytest.mark.parametrize("layout", ["inner offset", "reversed", "permuted", "broadcast"])
def test_layouts(layout):
    compare(
        None, lambda m, x: m.linalg.svdvals(LAYOUTS[layout](m, x)), sample((3, 5, 7)), tolerance=20
    )


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (0, 2, 3), (2, 3, 0), (2, 1, 3, 2)])
def test_empty_and_nested_stacks(shape):
    a = sample(shape)
    check(a)
    check(a, full=True)
    compare(None, lambda m, x: m.linalg.pinv(x), a, tolerance=50)
    assert_same(xp.linalg.matrix_rank(xp.asarray(a)), np.full(shape[:-2], min(shape[-2:])))


@pytest.mark.parametrize("dtype", ["float64", "complex64"])
def test_pinv_and_rank(dtype):
    kinds = ["random", "rank-deficient", "repeated", "near underflow", "zero"]
    for m, n in [(12, 7), (7, 12)]:
        for kind in kinds:
            a = matrix(kind, m, n, dtype)
            compare(None, lambda m, x: m.linalg.pinv(x, rtol=None), a, tolerance=50)
            compare(None, lambda m, x: m.linalg.matrix_rank(x), a)


def test_rank_where_the_largest_value_overflows():
    assert int(xp.linalg.matrix_rank(xp.full((4, 4), 1e308))) == 1


def test_tolerances_broadcast():
    a = np.stack([np.diag([1, 1e-2, 1e-4])] * 2)
    for rtol in (np.array([1e-1, 1e-3]), np.array([[1e-1], [1e-5], [0]]), np.array(1e-3)):
        compare(None, lambda m, x, t: m.linalg.matrix_rank(x, rtol=t), a, rtol)
    compare(None, lambda m, x, t: m.linalg.pinv(x, rtol=t), a, np.array([0.1, 1e-3]), tolerance=2)
    compare(None, lambda m, x: m.linalg.pinv(x, rtol=1e-3), a, tolerance=2)
    assert xp.linalg.pinv(xp.eye(2, dtype=xp.float32), rtol=xp.asarray(0.1)).dtype == xp.float32
    with pytest.raises(ValueError, match=r"pinv: .*\(3,\)"):
        xp.linalg.pinv(xp.asarray(a), rtol=xp.ones(3))


@pytest.mark.parametrize("ord", ["fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf])
def test_matrix_norm(ord):
    for a, keepdims in [
        (sample((2, 5, 3), "complex64"), True),
        (np.arange(6).reshape(2, 3), False),
    ]:
        result = xp.linalg.matrix_norm(xp.asarray(a), ord=ord, keepdims=keepdims)
        assert_same(result, np.linalg.matrix_norm(a, ord=ord, keepdims=keepdims), 20)
    if ord in ("fro", "nuc") or ord > 0:
        assert_same(xp.linalg.matrix_norm(xp.ones((2, 0, 3)), ord=ord), np.zeros(2))


def test_bad_input():
    for function in (xp.linalg.svd, xp.linalg.svdvals, xp.linalg.pinv):
        with pytest.raises(np.linalg.LinAlgError, match=rf"{function.__name__}: .*\(3,\)"):
            function(xp.ones(3))
        for value in (np.nan, np.inf):
            with pytest.raises(np.linalg.LinAlgError, match="NaN or infinity"):
                function(xp.asarray([np.eye(2), [[1, value], [0, 1]]]))
    with pytest.raises(ValueError, match=r"matrix_norm: .* not 3"):
        xp.linalg.matrix_norm(xp.eye(2), ord=3)
    with pytest.raises(ValueError, match=r"matrix_norm: .*\(0, 3\)"):
        xp.linalg.matrix_norm(xp.ones((0, 3)), ord=-2)


def test_launches_and_reads():
    for shape, most in [((300, 16, 16), 25), ((1500, 6), 60), ((100, 100), 5 * 100)]:
        x = xp.asarray(sample(shape))
        with xp.profile() as profile:
            xp.evaluate(*xp.linalg.svd(x, full_matrices=False))
        assert profile.launches < most
        assert profile.downloads == 1
