"""The rows on real work: unmodified calls of scikit-learn and SciPy, in float64."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy import stats
from sklearn import config_context
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from .row import Row

_CLASSES = 5


@dataclass(frozen=True)
class Blobs:
    """An input: one part of a data set of overlapping clusters. Each part draws the same set."""

    rows: int
    columns: int
    part: str = "features"

    def draw(self, _: np.random.Generator) -> np.ndarray:
        generator = np.random.default_rng(self.rows)
        labels = generator.integers(_CLASSES, size=self.rows)
        centres = generator.normal(0, 2 / math.sqrt(self.columns), (_CLASSES, self.columns))
        features = centres[labels] + generator.standard_normal((self.rows, self.columns))
        features *= np.geomspace(4, 0.5, self.columns)
        target = features @ generator.standard_normal(self.columns) + labels
        return {"features": features, "labels": labels, "target": target}[self.part]


@dataclass(frozen=True)
class Normal:
    """An input: standard normal values."""

    shape: tuple[int, ...]

    def draw(self, generator: np.random.Generator) -> np.ndarray:
        return generator.standard_normal(self.shape)


def pca_by_covariance(x):
    return PCA(8, svd_solver="covariance_eigh").fit_transform(x)


def randomized_pca(x):
    model = PCA(8, svd_solver="randomized", power_iteration_normalizer="QR", random_state=0)
    return model.fit_transform(x)


def ridge(x, y):
    return Ridge(solver="svd").fit(x, y).coef_


def logistic_regression(x, y):
    return LogisticRegression().fit(x, y).predict_proba(x)


def gaussian_mixture(x):
    model = GaussianMixture(_CLASSES, init_params="random", tol=0, max_iter=25, random_state=0)
    # A fixed number of iterations gives every library the same work.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(x).covariances_


def scalers(x):
    return StandardScaler().fit_transform(x), MinMaxScaler().fit_transform(x)


def moment_tests(x, y):
    tests = stats.ttest_ind(x, y), stats.pearsonr(x, y, axis=0), stats.normaltest(x)
    return *(test.pvalue for test in tests), stats.zscore(x)


def rank_tests(x, y):
    return stats.mannwhitneyu(x, y, axis=1).pvalue, stats.quantile(x, 0.9, axis=1)


def _each_scaled(*results: np.ndarray) -> np.ndarray:
    """One vector in which each result counts alike, with its scale at the end."""
    scales = [np.max(np.abs(result)) for result in results]
    return np.concatenate([*(r.ravel() / s for r, s in zip(results, scales)), np.log(scales)])


def _row(name: str, work: Callable, *inputs: Blobs | Normal) -> Row:
    def function(xp, *arrays):
        # NumPy is fastest without dispatch.
        with config_context(array_api_dispatch=xp is not np):
            return work(*arrays)

    return Row(name, function, inputs, invariant=_each_scaled)


def groups(gpu: bool, shrink: Fraction) -> dict[str, list[Row]]:
    """The workloads on 100,000 rows for a CPU and 500,000 for a GPU, divided by `shrink`."""
    rows = max(1000, (500_000 if gpu else 100_000) // shrink)
    x, noise = Blobs(rows, 64), Normal((rows, 64))
    # The rank test sorts each row of the two together: 2000 x 2000 on a CPU.
    samples = Normal((rows // 50, 1000))
    return {
        "Real work": [
            _row("PCA, covariance_eigh", pca_by_covariance, x),
            _row("PCA, randomized", randomized_pca, x),
            _row("Ridge, svd", ridge, x, Blobs(rows, 64, "target")),
            _row("LogisticRegression", logistic_regression, x, Blobs(rows, 64, "labels")),
            _row("GaussianMixture", gaussian_mixture, Blobs(rows // 2, 16)),
            _row("scalers", scalers, x),
            _row("moment tests", moment_tests, noise, noise),
            _row("rank tests", rank_tests, samples, samples),
        ]
    }
