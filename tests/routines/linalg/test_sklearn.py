import numpy as np
import pytest
from sklearn import config_context
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge

import jitarray as xp
from tests.helpers import sample

DATA = sample((300, 12)) * np.geomspace(10, 0.1, 12) @ np.linalg.qr(sample((12, 12), seed=1)).Q + 3


def assert_close(result, expected):
    assert isinstance(result, xp.Array)
    np.testing.assert_allclose(np.asarray(result), expected, rtol=1e-9, atol=1e-10)


@pytest.mark.parametrize("solver", ["full", "randomized", "covariance_eigh"])
def test_pca(solver):
    def fitted(x):
        return PCA(4, svd_solver=solver, power_iteration_normalizer="QR", random_state=0).fit(x)

    expected, x = fitted(DATA), xp.asarray(DATA)
    with config_context(array_api_dispatch=True):
        model = fitted(x)
        scores = model.transform(x)
    assert_close(model.components_, expected.components_)
    assert_close(model.explained_variance_, expected.explained_variance_)
    assert_close(scores, expected.transform(DATA))


def test_ridge():
    targets = DATA @ sample(12, seed=2) + sample(300, seed=3)
    expected, x = Ridge(solver="svd").fit(DATA, targets), xp.asarray(DATA)
    with config_context(array_api_dispatch=True):
        model = Ridge(solver="svd").fit(x, xp.asarray(targets))
        predictions = model.predict(x)
    assert_close(model.coef_, expected.coef_)
    assert_close(predictions, expected.predict(DATA))
