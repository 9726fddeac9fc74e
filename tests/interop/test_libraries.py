"""Other libraries' arrays, and scikit-learn across processes."""

import pickle

import numpy as np
import pytest
from sklearn import config_context
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import jitarray as xp
from tests.helpers import assert_same, run_python, sample

EXCHANGED = ["bool", "int8", "uint8", "int32", "float16", "float32", "complex64"]


@pytest.fixture
def dispatch():
    with config_context(array_api_dispatch=True):
        yield


@pytest.mark.parametrize("dtype", EXCHANGED)
@pytest.mark.parametrize("name", ["numpy", "torch", "jax.numpy"])
def test_dlpack_both_ways(host_sharing_device, name, dtype):
    library, host = pytest.importorskip(name), sample((4, 6), dtype)
    # Pending, reversed and strided: PyTorch aborts on negative strides, and JAX refuses gaps.
    theirs = library.from_dlpack(xp.asarray(xp.asarray(host), copy=True)[::-1, ::2])
    assert type(theirs).__module__.startswith(name.partition(".")[0])
    np.testing.assert_array_equal(np.asarray(theirs), host[::-1, ::2], strict=True)
    assert_same(xp.from_dlpack(theirs.T), host[::-1, ::2].T)
    assert_same(xp.asarray(theirs), host[::-1, ::2])


def test_memory_shared_with_a_tensor(host_sharing_device):
    torch = pytest.importorskip("torch")
    tensor = torch.arange(6.0)
    x = xp.from_dlpack(tensor[::2], copy=False)
    before = x + 0
    tensor += 1
    x *= 10
    assert tensor.tolist() == [10, 2, 30, 4, 50, 6]
    assert_same(before, np.array([0, 2, 4], "float32"))
    ours = xp.zeros(3)
    torch.from_dlpack(ours.__dlpack__(copy=False))[1] = 5
    assert_same(ours, np.array([0.0, 5, 0]))


def test_a_fitted_estimator_loads_in_another_process(dispatch, tmp_path):
    x = xp.asarray(sample((200, 4)))
    model = make_pipeline(StandardScaler(), LogisticRegression())
    model.fit(x, xp.astype(x[:, 0] > x[:, 1], xp.int64))
    (tmp_path / "model").write_bytes(pickle.dumps((model, x)))
    result = run_python(f"""
        import pathlib, pickle, sklearn
        sklearn.set_config(array_api_dispatch=True)
        path = pathlib.Path({str(tmp_path / "model")!r})
        model, x = pickle.loads(path.read_bytes())
        assert isinstance(model[-1].coef_, xp.Array)
        path.write_bytes(pickle.dumps(model.predict_proba(x)))
    """)
    assert result.returncode == 0, result.stderr
    assert_same(pickle.loads((tmp_path / "model").read_bytes()), np.asarray(model.predict_proba(x)))


def test_a_grid_search_on_two_workers(dispatch):
    # Past 1 MB, joblib hands the workers a read-only memory map.
    x = sample((20_000, 8))
    y = x @ sample(8, seed=1) + 30 * sample(20_000, seed=2)

    def search(x, y, jobs):
        grid = {"alpha": [1, 5e3, 1e6]}
        return GridSearchCV(Ridge(solver="svd"), grid, cv=2, n_jobs=jobs).fit(x, y)

    found, expected = search(xp.asarray(x), xp.asarray(y), 2), search(x, y, 1)
    scores = [each.cv_results_["mean_test_score"] for each in (found, expected)]
    np.testing.assert_allclose(*scores, rtol=1e-9)
    assert_same(found.best_estimator_.coef_, expected.best_estimator_.coef_, 1000)
