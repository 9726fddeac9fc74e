"""Distances and k-means against SciPy's."""

import numpy as np
import pytest
from scipy.cluster import vq as their_vq
from scipy.spatial import distance as theirs

import jitarray as xp
from jitarray._api.scipy.spatial.metrics import METRICS
from jitarray._routines import distance as routine
from jitarray.scipy.cluster import vq
from jitarray.scipy.spatial import distance
from jitarray.testing import assert_allclose, assert_array_equal
from tests.helpers import sample, twin


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("metric", METRICS)
def test_metrics(metric):
    a, b = (np.maximum(sample((n, 6), seed=n), 0) for n in (9, 13))
    a[0], b[1, 2] = 0, -1
    takes_weights = metric not in ("jensenshannon", "mahalanobis", "seuclidean")
    options = {"p": 2.5} if metric == "minkowski" else {}
    for extra in [options, options | {"w": np.arange(6.0)}][: 1 + takes_weights]:
        expected = theirs.cdist(a, b, metric, **extra), theirs.pdist(b, metric, **extra)
        assert_allclose(
            distance.cdist(a, b, metric, **extra), expected[0], 1e-12, 1e-15, strict=True
        )
        assert_allclose(distance.pdist(b, metric, **extra), expected[1], 1e-12, 1e-15, strict=True)


@pytest.mark.parametrize(
    ("m", "n", "d"), [(37, 301, 3), (2, 150, 5), (140, 700, 200), (3, 0, 2), (3, 2, 0)]
)
def test_tiles_and_their_edges(device, m, n, d):
    a, b = sample((d, m)).T, sample((n, 2 * d), seed=1)
    x, y = xp.asarray(a, device=device), xp.asarray(b, device=device)[::-1, ::2]
    assert_allclose(distance.cdist(x, y), theirs.cdist(a, b[::-1, ::2]), 1e-14, strict=True)
    assert_allclose(distance.pdist(y), theirs.pdist(b[::-1, ::2]), 1e-14, strict=True)


def test_close_points_far_from_the_origin():
    a = 1e9 + sample((5, 3)) * 1e-3
    a[4, 0] = np.nan
    assert_allclose(distance.pdist(a), theirs.pdist(a), 1e-15)
    options = {"metric": "mahalanobis", "VI": np.eye(3) + 0.5}
    assert_allclose(distance.pdist(a, **options), theirs.pdist(a, **options), 1e-12)


def test_work_is_parted_for_short_loops(monkeypatch):
    monkeypatch.setattr(routine, "_ROUNDS", 4)
    device = twin("gpu")
    device.has_float64, device.ends_long_loops = False, True
    a, b = sample((30, 11), "float32"), sample((20, 11), "float32", 1)
    x = xp.asarray(a, device=device)
    assert_allclose(distance.cdist(x, b), theirs.cdist(a, b).astype("f4"), 1e-6, strict=True)
    assert_array_equal(vq.vq(x, b)[0], their_vq.vq(a, b)[0])


def test_out_callables_and_errors():
    a, out = sample((4, 2)), np.empty(6)
    assert distance.pdist(a, out=out) is out
    assert_allclose(out, distance.pdist(xp.asarray(a), lambda u, v: np.linalg.norm(u - v)))
    with pytest.raises(TypeError, match="takes no p"):
        distance.pdist(a, p=3)
    with pytest.raises(ValueError, match=r"\(4, 2\) and \(2, 4\)"):
        distance.cdist(a, a.T)


def test_squareform():
    vector = sample(20)
    matrix = distance.squareform(xp.asarray(vector)[::-2])
    assert_array_equal(matrix, theirs.squareform(vector[::-2]))
    assert_array_equal(distance.squareform(matrix), vector[::-2])
    with pytest.raises(ValueError, match="symmetric"):
        distance.squareform(matrix + 1)


def test_the_nearest_code_needs_no_matrix(device):
    points, codes = sample((3001, 3)), np.tile(sample((101, 3), seed=1), (2, 1))
    x = xp.asarray(points, device=device)
    with xp.profile() as profile:
        labels, sizes = vq.vq(x, codes)
        xp.evaluate(labels, sizes)
    assert profile.peak_bytes < 3001 * 202
    expected = their_vq.vq(points, codes)
    assert_array_equal(labels, expected[0], strict=True)
    assert_allclose(sizes, expected[1])


@pytest.mark.parametrize(
    "options", [{"rng": 1}, {"minit": "++", "seed": 2}, {"minit": "points", "rng": 3}]
)
def test_kmeans2_starts_as_scipys_does(options):
    points = sample((200, 3))
    for found, expected in zip(
        vq.kmeans2(points, 4, **options), their_vq.kmeans2(points, 4, **options)
    ):
        assert_allclose(found, expected, strict=True)


def test_kmeans_and_whiten():
    points = sample((200, 3))
    assert_allclose(vq.whiten(points), their_vq.whiten(points))
    for found, expected in zip(
        vq.kmeans(points, 3, 2, rng=0), their_vq.kmeans(points, 3, 2, rng=0)
    ):
        assert_allclose(found, expected)
    with pytest.raises(their_vq.ClusterError, match="cluster 1"):
        vq.kmeans2(points, [[0, 0, 0], [99, 0, 0]], missing="raise")
