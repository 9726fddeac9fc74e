import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from jitarray.scipy.sparse.csgraph import connected_components
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

import jitarray as xp
from jitarray._api.scipy.sparse import products, repeated
from jitarray.scipy import sparse
from tests.helpers import run_python, sample

KINDS = ["csr_array", "csc_array", "coo_array", "csr_matrix"]
pytestmark = pytest.mark.filterwarnings("ignore::scipy.sparse.SparseEfficiencyWarning")


def entries(shape, count, seed=0):
    """Small whole values, with duplicates and zeros, in no order. The last row is empty."""
    generator = np.random.default_rng(seed)
    rows, columns = (generator.integers(0, n, count, "i4") for n in (shape[0] - 1, shape[1]))
    return generator.integers(-3, 4, count).astype("f4"), rows, columns


def pair(kind, shape=(9, 7), count=40, seed=0, device=None):
    """The same array as ours and as SciPy's. A compressed one is unsorted too."""
    data, rows, columns = entries(shape, count, seed)
    if kind.startswith("coo"):
        given = data, (rows, columns)
        own = xp.asarray(data, device=device), (rows, columns)
    else:
        axis = kind.startswith("csc")
        major, minor = (columns, rows) if axis else (rows, columns)
        offsets = np.searchsorted(np.sort(major), np.arange(shape[axis] + 1)).astype("i4")
        given = data, minor, offsets
        own = xp.asarray(data, device=device), minor, offsets
    return getattr(sparse, kind)(own, shape), getattr(scipy.sparse, kind)(given, shape)


def assert_like(result, expected):
    if isinstance(expected, tuple):
        for each in zip(result, expected, strict=True):
            assert_like(*each)
        return
    if scipy.sparse.issparse(expected):
        assert type(result).__module__ == "jitarray.scipy.sparse"
        assert type(result).__name__ == type(expected).__name__
        result, expected = result.to_scipy().toarray(), expected.toarray()
    assert isinstance(result, np.matrix) == isinstance(expected, np.matrix)
    result, expected = np.asarray(result), np.asarray(expected)
    np.testing.assert_allclose(result, expected, rtol=1e-5, atol=1e-5, strict=True)


# In these lines a and b are sparse, d is dense, all of shape (9, 7), and s is the module.
LINES = """
a.toarray(), a.todense(), a.tocsr(), a.tocsc(), a.tocoo(), a.T, a.reshape(21, 3, order="F")
a + b, a - b.tocsc(), a + a, a + d, d - a, -a, 2 * a, a / 4, abs(a), a.power(2), a.sign()
a.multiply(b), a.multiply(d), a.multiply(d[0]), a.multiply(b.tocsr()[[2]]), a.maximum(b)
a > 1, a <= 1, a != b, a == b, a < d, a.minimum(-1), a.astype("i4")
a @ d[0], a @ d.T, d[:, 0] @ a, d.T @ a, a @ b.T, a.T @ b, a.dot(d[1])
a.sum(), a.sum(0), a.sum(1), a.mean(0), a.trace(), a.diagonal(2), a.diagonal(-3)
a.max(), a.min(0), a.max(1, explicit=True), a.argmax(), a.count_nonzero()
a[2, 3], a[2:7], a[::-2, 1:6:2], a[[4, 0, 4]], a[:, [6, 1, 1]], a[3], a[:, -1], a[d[:, 0] > 0]
a[[1, 2, 8], [0, -1, 3]], a[[[1], [5]], [2, 0]], a[3:3]
s.kron(a, b, "csr"), s.kronsum(a.T @ a, b @ b.T), s.tril(a, 1), s.triu(a, -2, "csc"), s.find(a)
s.hstack([a, b]), s.vstack([a, b]), s.bmat([[a, None], [d, b]]), s.block_diag([a, d, b])
s.diags([d[0], 2.0], [0, -2], (9, 7), "csc"), s.spdiags(d[:2], [1, -3], 5, 6, "coo")
s.eye_array(4, 6, k=1, format="coo"), s.random_array((9, 7), density=0.3, rng=1)
""".strip().splitlines()


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize("kind", KINDS)
def test_a_line_matches_scipy(kind, line):
    (a, their_a), (b, their_b), d = pair(kind), pair(kind, seed=1), sample((9, 7), "f4")
    with xp.profile() as p:
        result = eval(line, {"a": a, "b": b, "d": d, "s": sparse})
    assert not p.fallbacks
    assert_like(result, eval(line, {"a": their_a, "b": their_b, "d": d, "s": scipy.sparse}))


@pytest.mark.parametrize("kind", KINDS[:3])
@pytest.mark.parametrize(
    "statement",
    [
        "a[2, 3] = 7; a[8, 0] += 1; a[[8, 8, 0], [4, 4, 1]] = [2, 2, 3]",
        "a[1:4] = 5; a[:, 2] = d[:, 0]; a[6:, :] = a.tocsr()[:3]; a[d > 1] = 0",
        "a.setdiag(d[0, :3], 1); a.setdiag(4, -3); a.resize(12, 5); a *= 2",
        "a.sum_duplicates(); a.eliminate_zeros(); a.data[:] = a.nnz",
    ],
)
def test_writes(kind, statement):
    both = pair(kind)
    for a in both:
        exec(statement, {"a": a, "d": sample((9, 7), "f4")})
    assert_like(*both)


def test_places_of_extremes_and_counts_are_numpys():
    a, theirs = pair("csr_array", count=90)
    d = theirs.toarray()
    assert_like(
        (a.argmin(1), abs(a).argmin(0), a.argmax(1)), (d.argmin(1), abs(d).argmin(0), d.argmax(1))
    )
    assert_like(a.count_nonzero(0), np.count_nonzero(d, 0))


def test_the_last_value_for_a_place_stays():
    a = sparse.csr_array(np.eye(2, dtype="f4"))
    a[[0, 0, 0, 0], [0, 1, 0, 1]] = [2, 3, 4, 5]
    assert a.toarray().tolist() == [[4, 5], [0, 1]]


@pytest.mark.parametrize("kind", ["csr_array", "coo_array"])
def test_skewed_rows(device, kind, monkeypatch):
    monkeypatch.setattr(products, "_BATCH", 5000)
    a, theirs = pair(kind, (3, 1500), 4000, device=device)
    b, their_b = pair(kind, (1500, 900), 5000, 1, device)
    x = sample(1500, "f4").round()
    assert_like(
        (a @ x, x @ b, a @ b, b.T @ b),
        (theirs @ x, x @ their_b, theirs @ their_b, their_b.T @ their_b),
    )
    assert_like((a - a[::-1], b[:, 5::7]), (theirs - theirs[::-1], their_b[:, 5::7]))


@pytest.mark.parametrize("kind", KINDS[:3])
def test_a_product_in_a_loop_is_one_launch(device, kind):
    a, _ = pair(kind, (300, 300), 2000, device=device)
    x = xp.asarray(sample(300, "f4"), device=device)
    xp.evaluate(a @ x, a.T @ x)
    with xp.profile() as p:
        xp.evaluate(a @ x, a.T @ x)
    assert (p.launches, p.downloads, p.uploads) == (2, 0, 0)


@pytest.mark.parametrize("value", [5, 0, 0.1])
def test_packed_values_change_no_bit(device, value, monkeypatch):
    monkeypatch.setattr(repeated, "_WORTH_PACKING", 0)
    monkeypatch.setattr(repeated, "_LATER_WAIT", 3)
    theirs = scipy.sparse.diags_array(
        [1, -2, 3], offsets=[-40, 0, 3], shape=(2100, 2077), dtype="f4"
    ).tocsr()
    theirs.data[1::7] = 0
    theirs.eliminate_zeros()
    a, x = sparse.csr_array(theirs).to_device(device), sample(2077, "f4")
    x[[0, 700, -1]] = np.inf
    for has_zero in (False, not value):
        with xp.profile() as p:
            first, *_, last = (np.asarray(a @ x) for _ in range(4))
        assert ("diagonals" in str(p)) != has_zero
        np.testing.assert_array_equal(first, last)
        assert_like(last, theirs @ x)
        a.data[0] = theirs.data[0] = value


def test_a_huge_shape_needs_no_memory():
    a = sparse.coo_array(([1, 2, -3], ([2**40, 5, 2**40], [7, 2**41, 7])), (2**42, 2**42))
    assert (a.count_nonzero(), a.min(), abs(a.T).sum()) == (2, -2, 4)


@pytest.mark.parametrize("kind", ["csr_array", "csc_array"])
@pytest.mark.parametrize(
    "statement",
    [
        "a.data[17] = 50",
        "a.data *= 3",
        "a.data = a.data[::-1].copy()",
        "a.T.data[[5, 30]] = 9",
        "a.indices[17] = 6 - a.indices[17]",
        "a.indices[:] = a.indices[::-1] // 2",
        "a.indptr[3:5] = a.indptr[2]",
    ],
)
def test_no_cache_goes_stale(kind, statement):
    both, x = pair(kind), sample((9, 7), "f4")
    for _ in range(2):
        assert_like(*((a @ x[0], x[:, 0] @ a, a.toarray(), a.sum(0)) for a in both))
        for a in both:
            exec(statement, {"a": a})


def test_a_write_to_shared_memory_is_seen(host_sharing_device):
    indices = np.array([0, 1], "i4")
    a = sparse.csr_array(
        (np.ones(2, "f4"), xp.asarray(indices, copy=False), np.array([0, 1, 2], "i4"))
    )
    assert (a.T @ [1, 2]).tolist() == [1, 2]
    indices[0] = 1
    assert (a.T @ [1, 2]).tolist() == [0, 3]


@pytest.mark.parametrize(
    ("indices", "indptr"),
    [([0, 3], [0, 1, 2]), ([-1, 0], [0, 1, 2]), ([0, 1], [0, 3, 2]), ([0, 1], [0, 1, 5])],
)
def test_bad_indices_are_refused(indices, indptr):
    with pytest.raises(ValueError, match=r"bounds|indptr"):
        sparse.csr_array(([1, 2], indices, indptr), (2, 3))
    a = sparse.csr_array(([1, 2], [0, 1], [0, 1, 2]), (2, 3))
    assert a.sum(0).tolist() == [1, 2, 0]
    a.indices[:], a.indptr[:] = indices, indptr
    for use in (a.toarray, a.tocsc, lambda: a @ [1, 1, 1], lambda: a.sum(0)):
        with pytest.raises(ValueError, match=r"bounds|indptr"):
            use()


def test_scipys_arrays_as_operands():
    a, theirs = pair("csr_array")
    assert_like(
        (theirs @ a.T, a @ theirs.T.tolil(), theirs - 2 * a, a + theirs.todia()),
        (theirs @ theirs.T, theirs @ theirs.T, -theirs, 2 * theirs),
    )
    assert_like(sparse.csr_array(scipy.sparse.lil_array(a)), theirs)


def test_the_host_formats_lead_back_to_the_device():
    lil = sparse.lil_array((2, 3), dtype="f4")
    lil[0, 1] = xp.float32(2)
    expected = scipy.sparse.csr_array(lil)
    ours = lil.tocsr(), lil.asformat("csr"), lil.tocsc().todia().tocsr()
    assert_like((*ours, pickle.loads(pickle.dumps(lil)).tocsr()), (expected,) * 4)
    assert isinstance(lil + lil, sparse.lil_array | scipy.sparse.csr_array)
    dense = xp.ones((2, 3), dtype="f4")
    assert_like((lil + dense, dense - expected), (expected.toarray() + 1, 1 - expected.toarray()))


def test_either_kind_is_sparse():
    for each in (*pair("csr_matrix"), sparse.lil_matrix((2, 2)).tocsr()):
        assert sparse.issparse(each) and scipy.sparse.issparse(each)
        assert sparse.isspmatrix_csr(each) and scipy.sparse.isspmatrix_csr(each)
        assert isinstance(each, sparse.spmatrix) and not isinstance(each, sparse.sparray)
    assert not sparse.issparse(xp.zeros(3))
    assert isinstance(sparse.diags([1.0, 2.0], format="dia"), scipy.sparse.dia_matrix)
    assert type(sparse.coo_array(np.ones((2, 2, 2)))) is scipy.sparse.coo_array


def test_libraries_get_scipys_form_and_lose_no_write():
    a, theirs = pair("csr_matrix")
    labels = np.arange(9) % 2
    assert_like(*(LogisticRegression().fit(x, labels).predict_proba(x) for x in (a, theirs)))
    values = a.data
    for each in (a, theirs):
        normalize(each, copy=False)
    assert_like(a, theirs)
    assert a.data is values
    for each in (a, theirs):
        normalize(each.T, "max", axis=0, copy=False)
        each.data[0] += 1
    assert_like(a, theirs)
    assert connected_components(a.T @ a)[0] == connected_components(theirs.T @ theirs)[0]


def test_a_missing_method_warns():
    a = sparse.eye_array(100_000, dtype="f4", format="coo")
    with pytest.warns(xp.HostFallbackWarning, match="tensordot"):
        assert a.tensordot(np.ones(100_000), 1).sum() == 100_000


def test_scipy_is_not_imported():
    code = """
    import sys
    from jitarray.scipy import sparse
    assert (sparse.eye_array(3) @ xp.ones(3)).tolist() == [1, 1, 1] and "scipy" not in sys.modules
    """
    result = run_python(code)
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("kind", KINDS)
def test_pickles_and_copies(kind):
    a, theirs = pair(kind)
    copies = pickle.loads(pickle.dumps(a.T)), copy.deepcopy(a), a.copy()
    a.data[:] = 0
    assert_like(copies, (theirs.T, theirs, theirs))


def test_format_1_still_opens():
    path = Path(__file__).parents[1] / "data" / "sparse_format_1.pickle"
    dense = np.array([[1, 0, 2], [0, 3, 0]], "f4")
    expected = tuple(getattr(scipy.sparse, kind)(dense) for kind in KINDS)
    assert_like(pickle.loads(path.read_bytes()), expected)
