"""The rows on real work: unmodified calls of scikit-learn and SciPy, in float64."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from scipy import stats
from sklearn import set_config
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from .checks import Leeway
from .peers import Library

_CLASSES = 5
# A workload has many steps, and NumPy's own sums down its long columns lose two digits.
_TOLERANCE = 1e-10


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


class Workload:
    """A case for `calls`. It leaves its arguments alone, and its results are fetched."""

    fetches = True

    def __init__(
        self, name: str, work: Callable, *specs: Blobs | Normal, tolerance: float = _TOLERANCE
    ) -> None:
        self.name, self._work, self._specs, self._tolerance = name, work, specs, tolerance

    def inputs(self) -> dict[str, object]:
        generator = np.random.default_rng(0)
        return {f"input {k}": spec.draw(generator) for k, spec in enumerate(self._specs)}

    def function(self, library: Library) -> Callable:
        # NumPy is fastest without dispatch.
        set_config(array_api_dispatch=library.xp is not np)
        return self._work

    def written(self, before: dict[str, object], after: dict[str, object]) -> list[str]:
        return []

    def comparable(self, outputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return outputs

    def leeway(self, inputs: dict[str, object], peer: bool) -> Leeway:
        return Leeway(self._tolerance)


def workloads(gpu: bool, shrink: Fraction) -> list[Workload]:
    """The workloads on 100,000 rows for a CPU and 500,000 for a GPU, divided by `shrink`."""
    rows = max(1000, (500_000 if gpu else 100_000) // shrink)
    x, noise = Blobs(rows, 64), Normal((rows, 64))
    # The rank test sorts each row of the two together: 2000 x 2000 on a CPU.
    samples = Normal((rows // 50, 1000))
    return [
        Workload("PCA, covariance_eigh", pca_by_covariance, x),
        Workload("PCA, randomized", randomized_pca, x),
        Workload("Ridge, svd", ridge, x, Blobs(rows, 64, "target")),
        Workload("LogisticRegression", logistic_regression, x, Blobs(rows, 64, "labels")),
        Workload("GaussianMixture", gaussian_mixture, Blobs(rows // 2, 16)),
        Workload("scalers", scalers, x),
        # A p-value magnifies the error of its statistic by the root of the number of rows.
        Workload("moment tests", moment_tests, noise, noise, tolerance=1e-8),
        Workload("rank tests", rank_tests, samples, samples),
    ]
