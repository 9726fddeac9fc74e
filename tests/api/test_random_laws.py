"""Each law against SciPy's, at usual and extreme parameters."""

import math

import numpy as np
import pytest
from scipy import special, stats

import jitarray as xp
from jitarray.random import default_rng
from tests.helpers import assert_same, twin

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
