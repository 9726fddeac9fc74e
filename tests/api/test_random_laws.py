"""Each law against SciPy's, at usual and extreme parameters."""

import math

import numpy as np
import pytest
from scipy import special, stats

import jitarray as xp
from jitarray._dtypes import INT64
from jitarray.random import default_rng
from tests.helpers import assert_same, twin

from . import philox_model as model
from .test_random import run_row

# The seeds are fixed, so a test that passes at this level always does.
LEVEL, COUNT = 1e-4, 2**16
SHARES = np.array([1e-3, 1e-2, *np.linspace(0.04, 0.96, 24), 1 - 1e-2, 1 - 1e-3])


def normal_counts(mean, variance):
    """A law of counts so wide that SciPy's own fails, and the normal one is as good."""
    return lambda k: special.ndtr([(x - mean + 0.5) / math.sqrt(variance) for x in k.tolist()])


def from_logarithms(first, last, weight):
    """A law of counts from the logarithms of its weights."""
    logs = weight(np.arange(first, last + 1))
    totals = np.cumsum(np.exp(logs - logs.max()))
    return lambda k: totals[k - first] / totals[-1]


def urn(good, bad, sample):
    mean = good * sample // (good + bad)
    return from_logarithms(
        max(0, sample - bad, mean - 10**5),
        min(good, sample, mean + 10**5),
        lambda k: -sum(special.gammaln(x + 1) for x in (k, good - k, sample - k, bad - sample + k)),
    )


def zipf(a):
    return lambda k: (
        (special.zeta(a) - special.zeta(a, k + 1.0)) / (special.zeta(a) - special.zeta(a, 2.0**63))
    )


def wrapped(mu, kappa):
    law = stats.vonmises(kappa, mu)
    return lambda x: law.cdf(x) - law.cdf(-math.pi)


def logseries(p):
    return lambda k: np.cumsum(stats.logser.pmf(np.arange(1, k.max() + 1), p))[k - 1]


# A method, its distribution function from its parameters, and the parameters to try.
LAWS = {
    "beta": (stats.beta, [(2, 5), (0.5, 0.5), (0.3, 40), (1e-3, 2e-3), (1e6, 3e6), (1, 1e15)]),
    "chisquare": (stats.chi2, [0.1, 1, 7.5]),
    "f": (stats.f, [(3, 9), (0.5, 1), (2e-3, 4e-3), (1e6, 1e6)]),
    "gamma": (lambda a, s: stats.gamma(a, 0, s), [(0.4, 3), (6, 1e-3)]),
    "standard_gamma": (stats.gamma, [1e-3, 0.05, 0.999, 1, 1.5, 30, 1e6]),
    "standard_t": (stats.t, [0.05, 1, 4.5, 1e12]),
    "noncentral_chisquare": (stats.ncx2, [(0.1, 0.5), (1, 3), (6, 0), (0.5, 1e6), (300, 40)]),
    "noncentral_f": (stats.ncf, [(3, 8, 2), (0.4, 1, 9)]),
    "gumbel": (stats.gumbel_r, [(1, 2)]),
    "laplace": (stats.laplace, [(1, 2)]),
    "logistic": (stats.logistic, [(1, 2)]),
    "lognormal": (lambda m, s: stats.lognorm(s, 0, math.exp(m)), [(1, 2)]),
    "standard_cauchy": (stats.cauchy, [()]),
    "pareto": (stats.lomax, [0.02, 3, 1e15]),
    "power": (stats.powerlaw, [0.01, 4]),
    "rayleigh": (lambda s: stats.rayleigh(0, s), [3]),
    "weibull": (stats.weibull_min, [0.05, 2, 300]),
    "triangular": (
        lambda a, m, b: stats.triang((m - a) / (b - a), a, b - a),
        [(-1, 0, 4), (0, 0, 1), (0, 1e30, 1e30)],
    ),
    "wald": (lambda m, s: stats.invgauss(m / s, 0, s), [(2, 3), (1e9, 2.25), (1, 1e5)]),
    "vonmises": (wrapped, [(0, 1e-12), (0, 0.3), (3, 2), (-8, 40), (0, 1e4), (0, 1e30)]),
    "poisson": (stats.poisson, [1e-3, 0.7, 15.99, 16, 23.4, 1000.5, 1e5]),
    "binomial": (
        stats.binom,
        [(1, 0.5), (9, 0.8), (31, 0.5), (32, 0.5), (70, 0.3), (5000, 0.99), (2**24, 0.125)],
    ),
    "negative_binomial": (stats.nbinom, [(0.3, 0.1), (5, 0.5), (1e4, 0.25), (2, 2**-40)]),
    "geometric": (stats.geom, [0.999, 0.3, 1e-4, 1e-17]),
    "logseries": (logseries, [1e-3, 0.6, 0.9999]),
    "zipf": (zipf, [1 + 2**-20, 1.01, 1.3, 2, 9]),
    "hypergeometric": (
        urn,
        [
            (1, 1, 1),
            (5, 9, 4),
            (9, 5, 11),
            (3, 900, 40),
            (700, 200, 500),
            (9 * 10**8, 10**8, 10**8),
        ],
    ),
}
CASES = [
    (name, given, law(*given))
    for name, (law, tried) in LAWS.items()
    for given in (each if isinstance(each, tuple) else (each,) for each in tried)
]
CASES += [
    ("poisson", (2**50,), normal_counts(2**50, 2**50)),
    ("poisson", (2**62,), normal_counts(2**62, 2**62)),
    ("binomial", (2**62, 0.5), normal_counts(2**61, 2**60)),
    ("binomial", (2**63 - 1, 0.625), normal_counts(5 * 2**60, 15 * 2**57)),
    ("binomial", (10**15 + 1, 3 / 2**20), normal_counts(3e15 / 2**20, 3e15 / 2**20)),
    ("binomial", (2**62, 3e-18), stats.poisson(2**62 * 3e-18)),
    ("binomial", (2**62 + 1, 9e-18), stats.poisson(2**62 * 9e-18)),
]
# These are narrower than float32 can resolve.
NEED_FLOAT64 = [
    ("poisson", (1e15 + 0.5,), normal_counts(1e15 + 0.5, 1e15)),
    ("standard_gamma", (1e20,), stats.norm(1e20, 1e10)),
    ("beta", (1e20, 1e20), stats.norm(0.5, 8e20**-0.5)),
    ("noncentral_chisquare", (0.5, 1e22), stats.norm(1e22, 2e11)),
    ("vonmises", (0, 1e300), stats.norm(0, 1e-150)),
]
# Parameters that take every path of a kernel in neighbouring lanes.
MIXED = {
    "standard_gamma": [[0.3, 1, 2.5, 1e4, 7]],
    "vonmises": [[0, 1, 0, -2, 3], [0.01, 1, 1e4, 5, 30]],
    "zipf": [[1.001, 2, 1.2, 6, 1.5]],
    "poisson": [[0.5, 40, 15, 1e5, 17]],
    "binomial": [[5, 1000, 10**6, 40, 300], [0.5, 0.2, 1e-5, 0.9, 0.7]],
    "hypergeometric": [[4, 300, 50, 10**6, 2], [7, 100, 5, 10**7, 90], [5, 350, 20, 999, 50]],
}


def assert_fits(values, law):
    """A chi-square test over cells between the quantiles of other values than it counts."""
    edges = np.unique(np.quantile(values[::8], SHARES, method="lower"))
    values = np.delete(values, np.s_[::8])
    assert not np.isnan(values).any()
    if values.dtype.kind == "f":
        # Whatever underflows, overflows or rounds to 1 stays in one cell with its neighbours.
        info = np.finfo(values.dtype)
        edges = edges[(abs(edges) > info.tiny * 1e4) & (abs(edges) < info.max / 1e4)]
        edges = edges[abs(1 - edges) > 100 * info.eps].astype("f8")
    shares = np.diff([0, *getattr(law, "cdf", law)(edges), 1])
    counts = np.bincount(np.searchsorted(edges, values), minlength=shares.size)
    possible = shares > 1e-12
    assert not counts[~possible].any()
    assert possible.sum() > 1
    assert stats.chisquare(counts[possible], shares[possible] * values.size).pvalue > LEVEL


def label(case):
    return f"{case[0]}{case[1]}"


@pytest.fixture(scope="module")
def single():
    """The default device, as if it had no float64."""
    device = twin()
    device.has_float64 = False
    return device


@pytest.mark.parametrize("case", CASES + NEED_FLOAT64, ids=label)
def test_a_law_fits(case):
    name, given, law = case
    rng = default_rng(list(label(case).encode()))
    if not rng.device.has_float64 and case in NEED_FLOAT64:
        pytest.skip("needs float64")
    values = np.asarray(getattr(rng, name)(*given, size=COUNT))
    assert values.dtype.kind == getattr(np.random.default_rng(0), name)(*given, size=1).dtype.kind
    assert_fits(values, law)


@pytest.mark.parametrize("case", [case for case in CASES if case[0] in MIXED], ids=label)
def test_a_kernels_law_fits_in_float32(case, single):
    name, given, law = case
    rng = default_rng(list(label(case).encode()), single)
    assert_fits(np.asarray(getattr(rng, name)(*given, size=COUNT)), law)
    assert not any("double" in source for source in single._kernels)


def mixed(name, device, seed=1):
    columns = [np.tile(column, COUNT // 4) for column in MIXED[name]]
    return np.asarray(getattr(default_rng(seed, device), name)(*columns)).reshape(-1, 5).T


@pytest.mark.parametrize("name", MIXED)
def test_each_lane_follows_its_own_parameters(name, families):
    values = mixed(name, families["gpu"])
    for row, given in zip(values, zip(*MIXED[name])):
        assert_fits(row, LAWS[name][0](*given))
    ranks = stats.spearmanr(np.vstack([values[:, 1:], values[:, :-1]]), axis=1)
    assert ranks.pvalue[np.triu_indices(10, 1)].min() > LEVEL / 10
    # Scalars make all lanes alike, and the other family has another width.
    given = [column[1] for column in MIXED[name]]
    alike = getattr(default_rng(1), name)(*given, size=values.size)
    np.testing.assert_array_equal(np.asarray(alike)[1::5], values[1])


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        ("standard_gamma", (0,), 0),
        ("standard_gamma", (-0.0,), 0),
        ("standard_gamma", (math.inf,), math.inf),
        ("standard_gamma", (math.nan,), math.nan),
        ("beta", (1, math.inf), 0),
        ("beta", (math.nan, 2), math.nan),
        ("noncentral_chisquare", (1, math.inf), math.inf),
        ("noncentral_chisquare", (0.5, math.nan), math.nan),
        ("noncentral_f", (3, 8, math.nan), math.nan),
        ("weibull", (0,), 0),
        ("wald", (3, math.inf), 3),
        ("vonmises", (1, math.inf), 1),
        ("vonmises", (1, math.nan), math.nan),
        ("poisson", (0,), 0),
        ("binomial", (0, 0.5), 0),
        ("binomial", (2**62 + 1, 0), 0),
        ("binomial", (2**62 + 1, 1), 2**62 + 1),
        ("negative_binomial", (3, 1), 0),
        ("geometric", (1,), 1),
        ("geometric", (1e-35,), 2**63 - 1),
        ("logseries", (0,), 1),
        ("zipf", (math.inf,), 1),
        ("hypergeometric", (0, 0, 0), 0),
        ("hypergeometric", (0, 9, 4), 0),
        ("hypergeometric", (9, 0, 4), 4),
        ("hypergeometric", (30, 20, 50), 30),
    ],
)
def test_a_law_at_the_end_of_its_range_has_one_value(name, given, expected):
    np.testing.assert_array_equal(getattr(default_rng(0), name)(*given, size=COUNT), expected)


def test_shapes_too_small_for_a_logarithm_keep_their_odds():
    rng = default_rng(0)
    tiny = float(np.finfo(rng.random().dtype).tiny)
    ones = np.asarray(rng.beta(tiny, 3 * tiny, COUNT))
    rows = np.asarray(rng.dirichlet([tiny, 0, 3 * tiny], COUNT))
    np.testing.assert_array_equal(rows.sum(1), 1)
    for values in (ones, rows[:, 0], 1 - rows[:, 2]):
        assert set(values) == {0, 1}
        assert stats.binomtest(int(values.sum()), COUNT, 0.25).pvalue > LEVEL


@pytest.mark.parametrize("scalar", ["float", "double"])
def test_a_tiny_mean_keeps_its_chance_of_one_event(scalar, monkeypatch):
    if scalar == "double" and not default_rng().device.has_float64:
        pytest.skip("needs float64")
    # Of this seed's first 2^34 words, the least. It is far below what a float32 can take from 1.
    draw, place = model.Draw(0), 7223187841
    means = [int(draw.word(place) * factor) for factor in (0.999, 1.001)]
    mean = f"convert_{scalar}{{W}}({{3}}) * 0x1p-64f"
    code = f"random_poisson_{scalar}({{0}}, {{1}}, {{2}}, {mean})"
    operands = [place] * 2, [draw.key] * 2, [draw.number] * 2, means
    assert run_row(monkeypatch, code, INT64, *operands).tolist() == [0, 1]


def test_a_huge_urn():
    n = 2**40
    values = np.asarray(xp.random.RandomState(0).hypergeometric(n + 1, n, n, COUNT))
    assert_fits(values, normal_counts(n / 2, n / 8))


def test_a_draw_by_rejection_fuses_and_is_the_same_in_any_view():
    n = 2**20
    values = np.asarray(default_rng(2).poisson(30, n))
    with xp.profile() as counts:
        total = int(xp.sum(default_rng(2).poisson(30, n)))
    assert total == values.sum()
    assert counts.peak_bytes < n
    assert_same(default_rng(2).poisson(30, n)[::-7] + 0, values[::-7])


def test_multinomial():
    rng, p = default_rng(3), np.array([0.1, 0, 0.3, 0.05, 0.25, 0.3, 0])
    rows = np.asarray(rng.multinomial(60, p, COUNT // 4))
    np.testing.assert_array_equal(rows.sum(1), 60)
    assert not rows[:, p == 0].any()
    for members in ([0], [3], [5], [0, 4], [2, 3], [2, 4, 5]):
        assert_fits(rows[:, members].sum(1), stats.binom(60, p[members].sum()))
    # The last entry is ignored, and n broadcasts against the other axes of pvals.
    rows = rng.multinomial([[2**62], [5]], [[1, 0, 0], [0, 0, 0.5], [0, 1, 0]])
    assert_same(rows, np.array([2**62, 5])[:, None, None] * np.eye(3, dtype=int)[[0, 2, 1]])


def test_multivariate_hypergeometric():
    colors = np.array([5, 0, 40, 12, 3])
    rows = np.asarray(default_rng(4).multivariate_hypergeometric(colors, 35, COUNT // 4))
    np.testing.assert_array_equal(rows.sum(1), 35)
    assert not rows[:, 1].any()
    for members in ([0], [2], [4], [0, 3], [2, 4]):
        assert_fits(rows[:, members].sum(1), stats.hypergeom(60, colors[members].sum(), 35))


def test_dirichlet():
    for alpha in np.array([[0.4, 2, 30], [2e-3, 1e-3, 4e-3]]):
        rows = np.asarray(default_rng(5).dirichlet(alpha, COUNT))
        np.testing.assert_allclose(rows.sum(1), 1, rtol=4 * np.finfo(rows.dtype).eps)
        for column, a in zip(rows.T, alpha):
            assert_fits(column, stats.beta(a, alpha.sum() - a))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["svd", "eigh", "cholesky"])
def test_multivariate_normal(method):
    rng, mean = default_rng(6), np.array([1, -2, 3e5])
    root = np.array([[2, 0, 0], [1, 1, 0], [-1, 3, 0.5 * (method == "cholesky")]]) * 1e5
    rows = np.asarray(rng.multivariate_normal(mean, root @ root.T, COUNT, method=method))
    for way in ([1, 0, 0], [0, 1, 0], [0, 0, 1], [1, -2, 0], [1, 1, 1], [0, 3, -1]):
        assert_fits(rows @ way, stats.norm(mean @ way, np.linalg.norm(way @ root)))
    wrong = np.array([[1, 2, 0], [2, 1, 0], [0, 0, 1]])
    with pytest.raises(np.linalg.LinAlgError if method == "cholesky" else RuntimeWarning):
        rng.multivariate_normal(mean, wrong, method=method)
    with pytest.raises(ValueError, match="positive"):
        rng.multivariate_normal(mean, wrong, check_valid="raise", method=method)
