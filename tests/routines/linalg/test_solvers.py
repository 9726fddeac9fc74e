import numpy as np
import pytest
from numpy.linalg import LinAlgError

import jitarray as xp
from jitarray._routines.linalg import blocking, cholesky, lu
from tests.helpers import LAYOUTS, assert_same, compare, sample

from .matrices import FLOATING, KINDS, exact, matrix, norm, residual

# One that a team holds whole in every dtype, and one that takes panels.
SMALL, LARGE = 16, 98
REGULAR = [kind for kind in KINDS if kind not in ("rank-deficient", "zero")]
DEFINITE = ["ill-conditioned", "repeated", "clustered"]
# Panels take many kernels, so the dtypes are shared out between the families. The tests that
# name no dtype run float64 on both.
PAIRS = [("cpu", "float64"), ("cpu", "complex64"), ("gpu", "float32"), ("gpu", "complex128")]
each_dtype = pytest.mark.parametrize(("device", "dtype"), PAIRS, indirect=["device"])
each_path = pytest.mark.parametrize(
    ("device", "dtype", "n"),
    [(family, dtype, SMALL) for family in ("cpu", "gpu") for dtype in FLOATING]
    + [(*pair, LARGE) for pair in PAIRS],
    indirect=["device"],
)


@pytest.fixture(autouse=True)
def small_teams(request, monkeypatch):
    """A CPU's teams hold as little as a GPU's, so that modest matrices take panels."""
    if request.function is not test_orders_around_the_room_of_a_team:
        monkeypatch.setattr(blocking, "CPU_LOCAL_BYTES", blocking.GPU_LOCAL_BYTES)


@pytest.fixture
def small_blocks(monkeypatch):
    """Several blocks and strips in a modest matrix, in both families."""
    monkeypatch.setattr(blocking, "BLOCK", 64)
    monkeypatch.setattr(blocking, "GPU_BLOCKED_FROM", 0)
    monkeypatch.setattr(cholesky, "CPU_STRIP", 40)
    monkeypatch.setattr(cholesky, "GPU_STRIP", 40)


def definite(shape, dtype="float64"):
    x = sample(shape, dtype)
    return x @ x.conj().mT / shape[-1] + np.eye(shape[-1], dtype=dtype)


def check_solution(a, x, b):
    assert x.dtype == a.dtype and x.shape == b.shape
    assert residual(exact(a) @ exact(x) - exact(b), norm(a) * norm(x), a.dtype) < 2


def check_solve(device, a, b):
    check_solution(a, xp.linalg.solve(*(xp.asarray(x, device=device) for x in (a, b))), b)


def check_inverse(device, a):
    identity = np.broadcast_to(np.eye(a.shape[-1]), a.shape)
    inverse = np.asarray(xp.linalg.inv(xp.asarray(a, device=device)))
    # Long doubles are slow. These columns still fall in every panel.
    some = slice(None, None, -1 if a.shape[-1] <= 33 else -7)
    check_solution(a, inverse[..., some], identity[..., some])


def check_cholesky(device, a, upper=False):
    result = np.asarray(xp.linalg.cholesky(xp.asarray(a, device=device), upper=upper))
    lower = result.conj().mT if upper else result
    diagonal = np.linalg.diagonal(lower)
    assert result.dtype == a.dtype and not np.triu(lower, 1).any()
    assert np.all(diagonal.real > 0) and not diagonal.imag.any()
    assert residual(exact(lower) @ exact(lower).conj().mT - exact(a), norm(a), a.dtype) < 2


@each_path
def test_hard_systems(device, dtype, n):
    a = np.stack([matrix(kind, n, n, dtype) for kind in REGULAR])
    check_solve(device, a, (exact(a) @ sample((n, 3), dtype) / n).astype(dtype))
    check_inverse(device, a)


@each_path
def test_hard_definite_matrices(device, dtype, n):
    info, plain = np.finfo(dtype), definite((n, n), dtype)
    grades = np.geomspace(1, float(info.eps), n)
    stack = [matrix(kind, n, n, dtype, hermitian=True) for kind in DEFINITE]
    stack += [grades[:, None] * plain * grades, plain * (info.max / 16)]
    stack += [plain * (info.smallest_normal / info.eps)]
    for upper in (False, True):
        check_cholesky(device, np.stack(stack).astype(dtype), upper)


def order_limits(device, dtype):
    """The orders on both sides of each point where a team runs out of room."""
    x = xp.zeros(1, dtype=dtype, device=device)._view
    width = blocking.pack_width(device, x.dtype)
    for columns in (lambda n: 0, lambda n: 1, lambda n: n):
        held = ((n, -(-n // width) * width + columns(n)) for n in range(1, 300))
        limit = next(n for n, needed in held if needed > blocking.team_columns(x, n))
        yield from (limit - 1, limit)


def check_order(device, dtype, n):
    count = 2 if n < 90 else 1
    a = sample((count, n, n), dtype, n)
    check_solve(device, a, sample((count, n, 1), dtype))
    check_inverse(device, a)
    check_cholesky(device, definite((count, n, n), dtype))
    sign, logarithm = xp.linalg.slogdet(xp.asarray(a, device=device))
    assert_same((sign, logarithm), np.linalg.slogdet(a), tolerance=n * np.linalg.cond(a).max())


@each_dtype
def test_orders_around_packs_and_panels(device, dtype):
    for n in (1, 2, 3, 7, 8, 9, 17, 31, 32, 33, 95, 96, 97):
        check_order(device, dtype, n)


@each_dtype
def test_orders_around_the_room_of_a_team(device, dtype):
    for n in set(order_limits(device, dtype)):
        check_order(device, dtype, n)


@each_dtype
@pytest.mark.parametrize("n", [127, 128, 129, 170])
def test_several_blocks(device, small_blocks, dtype, n):
    a = sample((2, n, n), dtype)
    check_solve(device, a, sample((2, n, 5), dtype))
    check_cholesky(device, definite((2, n, n), dtype), upper=n % 2)
    compare(device, lambda m, a: m.linalg.slogdet(a).logabsdet, a, tolerance=n)


@pytest.mark.parametrize("n", [257, 600])
def test_large_matrices(device, n):
    a, b, spd = sample((n, n)), sample((n, 2)), definite((n, n))
    check_solve(device, a, b)
    compare(device, lambda m, x: m.linalg.cholesky(x), spd, tolerance=32)


@pytest.mark.parametrize(("n", "columns"), [(1, 5000), (5, 1025), (33, 255), (70, 257)])
def test_many_right_hand_sides(device, n, columns):
    a, b = sample((2, n, n)), sample((2, n, columns))
    compare(device, lambda m, a, b: m.linalg.solve(a, b), a, b, tolerance=np.linalg.cond(a).max())


@pytest.mark.parametrize(("count", "n"), [(1, 16), (1001, 16), (515, 3), (300, 1)])
def test_a_stack_of_small_matrices_takes_one_launch(device, count, n):
    a, b = definite((count, n, n)), sample((count, n, n))
    for name, inputs in [("solve", (a, b)), ("inv", (a,)), ("cholesky", (a,))]:
        arrays = [xp.asarray(x, device=device) for x in inputs]
        with xp.profile() as profile:
            result = getattr(xp.linalg, name)(*arrays)
            xp.evaluate(result)
        assert (profile.launches, profile.uploads, profile.downloads) == (1, 0, 1)
        assert_same(result, getattr(np.linalg, name)(*inputs), tolerance=32)


def test_a_large_matrix_takes_one_read(device):
    a = xp.asarray(definite((200, 200)), device=device)
    for name, reads in [("inv", 1), ("cholesky", 1), ("det", 0)]:
        with xp.profile() as profile:
            xp.evaluate(getattr(xp.linalg, name)(a))
        assert profile.downloads == reads and profile.launches < 100


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ((4, 4), (4,)),
        ((4, 4, 4), (4,)),
        ((4, 4, 4), (4, 4)),
        ((4, 4), (2, 3, 4, 5)),
        ((3, 1, 4, 4), (2, 1, 5, 4, 2)),
        ((1, 1, 4, 4), (4, 1)),
        ((0, 4, 4), (4,)),
        ((4, 4), (0, 4, 2)),
        ((4, 4), (4, 0)),
        ((2, 0, 0), (0, 3)),
    ],
)
def test_solve_broadcasts(device, first, second):
    a, b = sample(first) + 4 * np.eye(first[-1]), sample(second)
    compare(device, lambda m, a, b: m.linalg.solve(a, b), a, b, tolerance=32)


@pytest.mark.parametrize("layout", ["offset", "reversed", "transposed", "permuted", "strided"])
@pytest.mark.parametrize("n", [9, 70])
def test_layouts_and_inputs_stay_unchanged(device, layout, n):
    shape = {"permuted": (n, n, 2), "strided": (2, n, 2 * n)}.get(layout, (2, n, n))
    host = np.zeros(shape)
    LAYOUTS[layout](np, host)[...] = definite((n, n))

    def everything(m, x):
        a, f = LAYOUTS[layout](m, x), m.linalg
        return f.solve(a, a[..., ::-2]), f.inv(a), f.cholesky(a), f.det(a), x

    compare(device, everything, host, tolerance=4 * n)


@each_path
@pytest.mark.parametrize("upper", [False, True])
def test_cholesky_reads_one_triangle(device, dtype, n, upper):
    a = definite((n, n), dtype)
    unread = np.tri(n, k=-1, dtype=bool)
    spoiled = np.where(unread if upper else unread.T, np.nan, a)
    if a.dtype.kind == "c":
        spoiled += 1j * np.eye(n)
    result = xp.linalg.cholesky(xp.asarray(spoiled, device=device), upper=upper)
    assert_same(result, np.linalg.cholesky(a, upper=upper), tolerance=16)


@each_path
def test_one_bad_matrix_in_a_stack(device, dtype, n):
    for column in (0, n // 2, n - 1):
        a = definite((2, 3, n, n), dtype)
        a[1, 1, :, column] = 0
        x = xp.asarray(a, device=device)
        for name, arguments in [("solve", [x]), ("inv", []), ("matrix_power", [-2])]:
            with pytest.raises(LinAlgError, match=rf"^{name}: Singular matrix at index \(1, 1\)"):
                getattr(xp.linalg, name)(x, *arguments)
        a[1, 1, column, column] = -1
        with pytest.raises(LinAlgError, match=r"^cholesky: .* definite at index \(1, 1\)"):
            xp.linalg.cholesky(xp.asarray(a, device=device))
        sign, logarithm = map(np.asarray, xp.linalg.slogdet(x))
        assert (sign[1, 1], logarithm[1, 1], np.asarray(xp.linalg.det(x))[1, 1]) == (0, -np.inf, 0)
        assert np.count_nonzero(sign) == 5


@pytest.mark.parametrize("dtype", FLOATING)
def test_equal_rows_are_singular(device, dtype):
    a = sample((20, 5, 5), dtype)
    a[:, 3] = a[:, 1]
    assert not np.asarray(xp.linalg.det(xp.asarray(a, device=device))).any()


def short_numbers(shape, dtype, places, seed=0):
    """Numbers with few binary places, so that their sums and products are exact."""
    return (np.round(sample(shape, dtype, seed) * 2**places) / 2**places).astype(dtype)


def singular_matrices(n, dtype):
    """Stacks in which one row or one column depends exactly on others."""
    full, first, second = sample((2, n, n), dtype), n // 3, n - 1
    full[:, first] = full[:, second]
    stacks = [full]
    for places in (2, 12):
        a = short_numbers((3, n, n), dtype, places, places)
        a[0, first] = 3 * a[0, second]
        a[1, second] = (1j - 2 if a.dtype.kind == "c" else -5) * a[1, first]
        a[2, 0] = a[2, 1:3].sum(axis=0)
        stacks.append(a)
    stack = np.concatenate(stacks)
    return np.concatenate([stack, stack.mT])


def check_singular(device, a):
    x = xp.asarray(a, device=device)
    sign, logarithm = map(np.asarray, xp.linalg.slogdet(x))
    assert not sign.any() and np.all(logarithm == -np.inf)
    assert not np.asarray(xp.linalg.det(x)).any()
    for one in x[::3]:
        with pytest.raises(LinAlgError, match=r"^inv: Singular"):
            xp.linalg.inv(one)
        with pytest.raises(LinAlgError, match=r"^solve: Singular"):
            xp.linalg.solve(one, one[0])


@each_path
def test_singular_matrices_are_found_despite_rounding(device, dtype, n):
    for order in (2, 3, 5, 9, n) if n == SMALL else (n,):
        check_singular(device, singular_matrices(order, dtype))
    info, a = np.finfo(dtype), singular_matrices(n, dtype)
    check_singular(device, a * 2.0 ** (info.maxexp - 8))
    # Columns of very different sizes, with every kind of exponent.
    exponents = np.linspace(info.minexp + 48, info.maxexp - 48, n).astype(int)
    check_singular(device, a * np.ldexp(info.dtype.type(1), exponents))


def test_proportional_integers_are_singular():
    with pytest.raises(LinAlgError, match="Singular"):
        xp.linalg.inv([[1, 2], [3, 6]])


def test_the_largest_order_that_is_checked_exactly(device):
    n = lu.SHORT_LOOPS_EXACT_UP_TO if device.ends_long_loops else lu.EXACT_UP_TO
    a = short_numbers((2, n, n), "float32", 2)
    a[:, 7] = 3 * a[:, 200]
    a[1, 7, 0] += 2**-14
    sign = xp.linalg.slogdet(xp.asarray(a, device=device)).sign
    assert_same(sign != 0, np.array([False, True]))


@each_path
def test_semidefinite_matrices_are_found_despite_rounding(device, dtype, n):
    for order in (2, 3, n) if n == SMALL else (n,):
        roots = short_numbers((8, order, 2 * order), dtype, 3)
        roots[:4, -1], roots[4:, 0] = roots[:4, 0], 3 * roots[4:, order // 2]
        for k, a in enumerate(roots @ roots.conj().mT):
            # Only one triangle counts, and only the real part of its diagonal.
            a = np.triu(a) if k % 2 else np.tril(a)
            if a.dtype.kind == "c":
                a += 1j * np.eye(order)
            with pytest.raises(LinAlgError, match="not positive definite"):
                xp.linalg.cholesky(xp.asarray(a, device=device), upper=k % 2)


@each_path
def test_a_tiny_pivot_alone_is_not_singular(device, dtype, n):
    eps, steps = np.finfo(dtype).eps, np.arange(n)
    nearly = np.eye(n)
    nearly[-2:, -2:] = [[1, 1], [1, 1 + eps]]
    repeated = sample((n, n), dtype)
    repeated[:, -1] = repeated[:, 0] * (1 + 4 * eps * np.cos(steps))
    grades = np.geomspace(1, eps**2, n)[:, None]
    hilbert, plain = 1 / (1 + steps + steps[:, None]), sample((n, n), dtype)
    regular = np.stack([nearly, repeated, hilbert, grades * plain, grades.T * plain]).astype(dtype)
    check_inverse(device, regular)
    check_cholesky(device, regular[0])
    # Teams that share a work-group keep their verdicts apart.
    mixed = np.concatenate([regular, singular_matrices(n, dtype)[:2], regular])
    sign = xp.linalg.slogdet(xp.asarray(mixed, device=device)).sign
    assert_same(sign == 0, np.repeat([False, True, False], [5, 2, 5]))


@each_path
def test_entries_near_the_maximum_have_room_to_grow(device, dtype, n):
    info = np.finfo(dtype)
    plain = np.clip(sample((2, n, n + 1), dtype).view(info.dtype), -1.5, 1.5).view(dtype)
    scales = np.array([2.0 ** (info.maxexp - 1), 1], info.dtype)[:, None, None]
    x, scaled = (xp.asarray(each, device=device) for each in (plain, plain * scales))
    expected = xp.linalg.solve(x[..., :n], x[..., n:])
    assert_same(xp.linalg.solve(scaled[..., :n], scaled[..., n:]), np.asarray(expected))
    sign, logarithm = map(np.asarray, xp.linalg.slogdet(x[..., :n]))
    logarithm = logarithm + n * np.log(scales.ravel())
    assert_same(xp.linalg.slogdet(scaled[..., :n]), (sign, logarithm), tolerance=4)


@pytest.mark.parametrize("n", [SMALL, LARGE])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_values_that_are_not_finite_stay_in_their_matrix(device, n, value):
    a = definite((3, n, n))
    a[1, 2:] = value
    x = xp.asarray(a, device=device)
    inverse = xp.linalg.inv(x)
    assert np.isnan(np.asarray(inverse[1])).any() and np.isnan(float(xp.linalg.det(x)[1]))
    assert_same(inverse[::2], np.linalg.inv(a[::2]), tolerance=32)
    with pytest.raises(LinAlgError, match=r"index \(1,\)"):
        xp.linalg.cholesky(x)


@each_path
def test_determinants_leave_the_range_only_at_the_end(device, dtype, n):
    info = np.finfo(dtype)
    huge = 2.0 ** (info.maxexp - 2)
    balanced = np.repeat([huge, 1 / huge], n // 2)
    diagonals = [balanced, np.full(n, huge), np.full(n, 1 / huge / 64), [*[huge] * (n - 1), 0]]
    a = np.stack([np.diag(d) for d in diagonals]).astype(dtype)
    a[:, [0, 1]] = a[:, [1, 0]]
    x = xp.asarray(a, device=device)
    assert_same(xp.linalg.det(x), np.array([-1, -np.inf, 0, 0], dtype))
    sign, logarithm = xp.linalg.slogdet(x)
    assert_same(sign, np.array([-1, -1, -1, 0], dtype))
    expected = [0, n * np.log(huge), -n * (np.log(huge) + np.log(64)), -np.inf]
    np.testing.assert_allclose(np.asarray(logarithm), expected, rtol=4 * info.eps)


@pytest.mark.parametrize("dtype", FLOATING)
def test_det(device, dtype):
    compare(device, lambda m, a: m.linalg.det(a), sample((4, 5, 6, 6), dtype), tolerance=16)


@pytest.mark.parametrize("shape", [(0, 0), (2, 0, 0), (0, 3, 3)])
def test_empty_matrices(shape):
    def everything(m, x):
        f = m.linalg
        return f.inv(x), f.cholesky(x), f.det(x), *f.slogdet(x), f.matrix_power(x, -2)

    compare(None, everything, np.zeros(shape, "complex64"))


@pytest.mark.parametrize("dtype", ["bool", "int8", "float32"])
def test_promotion(dtype):
    def everything(m, a, b):
        return m.linalg.solve(a, b), m.linalg.inv(a), m.linalg.cholesky(a), m.linalg.det(a)

    a = np.array([[4, 0], [1, 2]]).astype(dtype) if dtype != "bool" else np.eye(2, dtype=bool)
    compare(None, everything, a, sample(2, "complex64"), tolerance=4)


@pytest.mark.parametrize("n", [-5, -1, 0, 1, 2, 3, 6, 13])
def test_matrix_power(device, n):
    compare(device, lambda m, a: m.linalg.matrix_power(a, n), definite((2, 5, 5)), tolerance=64)
    if n >= 0:
        compare(device, lambda m, a: m.linalg.matrix_power(a, n), sample((2, 3, 3), "int64"))


@pytest.mark.parametrize("n", [0, 1])
def test_matrix_power_gives_a_new_array(n):
    x = xp.ones((2, 1, 1))
    result = xp.linalg.matrix_power(x, n)
    result[0] = 7
    assert_same((x, result), (np.ones((2, 1, 1)), [[[7.0]], [[1.0]]]))


@pytest.mark.parametrize("name", ["cholesky", "det", "inv", "matrix_power", "slogdet", "solve"])
@pytest.mark.parametrize("shape", [(3,), (2, 3)])
def test_matrices_must_be_square(name, shape):
    others = {"solve": [xp.ones(3)], "matrix_power": [2]}.get(name, [])
    with pytest.raises(LinAlgError, match=rf"^{name}: .*shape \({shape[0]},"):
        getattr(xp.linalg, name)(xp.ones(shape), *others)


def test_other_errors():
    for shape in [(), (2,), (2, 3), (5, 3, 1)]:
        with pytest.raises(ValueError, match=r"^solve: shapes \(2, 3, 3\) and"):
            xp.linalg.solve(xp.ones((2, 3, 3)), xp.ones(shape))
    with pytest.raises(TypeError, match=r"^matrix_power: .*0\.5"):
        xp.linalg.matrix_power(xp.eye(2), 0.5)


def test_gaussian_mixture_agrees_with_numpy():
    sklearn = pytest.importorskip("sklearn")
    from sklearn.mixture import GaussianMixture

    data = sample((300, 6)) + 4 * np.repeat(sample((3, 6), seed=1), 100, axis=0)
    options = {"init_params": "random", "random_state": 0, "reg_covar": 0.01}
    expected = GaussianMixture(3, **options).fit(data)
    with sklearn.config_context(array_api_dispatch=True):
        model = GaussianMixture(3, **options).fit(xp.asarray(data))
        labels = model.predict(xp.asarray(data))
    assert model.n_iter_ == expected.n_iter_
    assert_same(labels, expected.predict(data))
    for name in ("weights_", "means_", "covariances_", "precisions_cholesky_"):
        assert_same(getattr(model, name), getattr(expected, name), tolerance=1e5)
