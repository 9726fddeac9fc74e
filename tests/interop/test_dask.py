"""Our arrays as Dask's chunks, on the schedulers within one process."""

import collections
import pickle
import threading
import weakref

import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
from dask.sizeof import sizeof
from dask.tokenize import tokenize
from distributed.protocol import deserialize_bytes, serialize, serialize_bytes

import jitarray as xp
from benchmarks import dask_rows, kernels
from jitarray._kernels.fused import LOAD
from tests.expressions import lines
from tests.helpers import assert_same, run_python, sample, twin

GAPS = np.where(sample((60, 8), seed=1) > 1.5, np.nan, sample((60, 8)))
INPUTS = {
    "x": (sample((60, 8)), (20, 4)),
    "tall": (sample((60, 8)), (20, 8)),
    "gaps": (GAPS, (20, 4)),
    "k": (sample((60, 8), "int64") % 9, (20, 4)),
}


@pytest.fixture
def backend():
    with dask.config.set({"array.backend": "jitarray"}):
        yield


def is_stored(x):
    return x._view.storage.node.op is LOAD


def evaluated(code, convert):
    names = {name: da.from_array(convert(a), chunks) for name, (a, chunks) in INPUTS.items()}
    names |= {name.upper(): xr.DataArray(x, dims=("a", "b")) for name, x in names.items()}
    names |= {"np": np, "da": da, "xr": xr, "nd": INPUTS["x"][0], "own": convert(INPUTS["x"][0])}
    names["smooth"] = lambda block: block + np.roll(block, 1, 0)
    names["labels"] = xr.DataArray(np.arange(60) % 3, dims="a", name="label")
    return [x.data if isinstance(x, xr.DataArray) else x for x in eval(f"[{code}]", names)]


KEPT = """
    da.exp(x) * 2 + x, x + nd, nd + x, x + own, own + x, da.where(x > 0, x, 0), x.astype("f4")
    x.sum(), x.mean(1), x.std(split_every=2), x.var(0, ddof=1), x.max(0), (x > 0).any(), k.mean()
    da.nansum(gaps), da.nanmean(gaps, 0), da.nanstd(gaps), da.nanmin(gaps), da.nancumsum(gaps, 0)
    x.argmax(), x.argmin(0), x.argmax(1), da.nanargmax(gaps, 0), x.cumsum(0)
    da.unique(k), da.topk(x, 3, 0), da.topk(x, -3, 0), da.argtopk(x, 3, 0)
    x[3:50:2, 1], x[::-1], x[5, 3], x[[1, 40, 3]], x[x[:, 0] > 0], x[5:5], x.T, x.ravel()
    x.rechunk((7, 3)), x.rechunk(-1), da.concatenate([x, nd], 1), da.stack([x, x]), da.ones_like(x)
    *(x.map_overlap(smooth, 1, edge) for edge in ("reflect", "periodic", "nearest", "none", 0.5))
    x.T @ x, x @ nd.T, da.tensordot(x, x, (0, 0)), da.einsum("ij,ik->jk", x, x)
    *map(abs, da.linalg.qr(tall)), *da.linalg.svd(tall), *da.linalg.svd(tall.rechunk((10, 8)))
    (X - X.mean("a")) / X.std("a"), GAPS.max("b"), GAPS.fillna(0), X.dot(X), X.isel(a=[1, 5])
    X.groupby(labels).mean(), X.rolling(a=3).mean(), X.coarsen(a=2).mean(), xr.concat([X, X], "a")
"""


@pytest.mark.parametrize("code", lines(KEPT))
def test_operations_keep_their_chunks_on_the_device(code):
    expected = dask.compute(*evaluated(code, np.asarray))
    # Naming an array reads a small one, so only what follows is watched.
    arrays = evaluated(code, xp.asarray)
    with xp.profile() as counts:
        results = dask.compute(*arrays)
    assert all(isinstance(x._meta, xp.Array) for x in arrays)
    assert [e for e in counts.events if e.kind == "download" and e.nbytes > 8] == []
    assert_same(results, expected, tolerance=256)


@pytest.mark.parametrize(
    "code",
    lines("""
        da.ones((5, 4), chunks=3), da.zeros(5, dtype="i2", chunks=2), da.ones(()), da.zeros((0, 2))
        da.full((5, 4), -0.5, chunks=3), da.full(3, True), da.full(3, np.float32(2))
        da.arange(10, chunks=3), da.arange(9, -4, -3, chunks=2), da.arange(stop=4, dtype="f4")
        da.arange(0, 1, 0.1, chunks=3), da.arange(256, dtype="u1", chunks=99), da.arange(0)
    """),
)
def test_creation(code):
    on_host = eval(code)
    with dask.config.set({"array.backend": "jitarray"}):
        arrays = eval(code)
    assert all(isinstance(x._meta, xp.Array) for x in arrays)
    assert not {x.name for x in arrays} & {x.name for x in on_host}
    with xp.profile() as counts:
        results = dask.compute(*arrays)
    assert counts.uploaded_bytes == 0
    assert_same(results, dask.compute(*on_host), tolerance=2)


def test_creation_keeps_a_name_and_the_chunk_type_of_a_model(backend):
    assert da.empty((5, 4), chunks=3, name="mine").name == "mine"
    assert type(da.empty(3).compute()) is xp.Array
    assert type(da.ones_like(da.from_array(np.zeros(3))).compute()) is np.ndarray


def test_to_backend_both_ways():
    data = sample((9, 4))
    there = da.from_array(data, 3).to_backend("jitarray")
    assert there.to_backend("jitarray") is there
    assert_same(there.compute(), data)
    back = there.to_backend("numpy")
    assert type(back._meta) is type(back.compute()) is np.ndarray
    np.testing.assert_array_equal(back.compute(), data)
    assert all(back.map_blocks(lambda x: np.full(x.shape, x.flags.writeable)).compute().flat)
    narrow = back.to_backend("jitarray", dtype="float32")
    assert narrow.dtype == "float32"
    assert_same(narrow.compute(), data.astype("float32"))
    with pytest.raises(TypeError, match="dtype"):
        da.from_array(np.array(["a"])).to_backend("jitarray")


@pytest.mark.parametrize(
    ("draw", "mean", "deviation"),
    [
        (lambda **k: da.random.default_rng(1).normal(3, 2, **k), 3, 2),
        (lambda **k: da.random.default_rng(1).random(dtype="f4", **k), 0.5, 12**-0.5),
        (lambda **k: da.random.default_rng(1).choice(2, p=[0.2, 0.8], **k), 0.8, 0.4),
        (lambda **k: da.random.RandomState(1).randint(0, 2, **k), 0.5, 0.5),
        (lambda **k: da.random.RandomState(1).random_sample(**k), 0.5, 12**-0.5),
    ],
)
def test_random_chunks_repeat_and_differ_from_each_other(backend, draw, mean, deviation):
    x = draw(size=4000, chunks=1000)
    assert type(x._meta) is xp.Array
    first = x.compute()
    assert first.dtype == x.dtype
    assert_same([x.compute(), draw(size=4000, chunks=1000).compute()], [first, first])
    blocks = np.asarray(first).reshape(4, -1)
    assert len(np.unique(blocks, axis=0)) == 4
    assert abs(blocks.mean() - mean) < 5 * deviation / 4000**0.5
    assert blocks.std() == pytest.approx(deviation, rel=0.1)


def test_each_draw_and_permutation_is_a_new_one(backend):
    rng = da.random.default_rng(0)
    draws = [rng.random(50), rng.random(50), da.random.random(50), da.random.random(50)]
    orders = [rng.permutation(da.arange(50, chunks=20)) for _ in range(2)]
    assert len({tuple(x.compute().tolist()) for x in draws + orders}) == 6
    assert_same(xp.sort(orders[0].compute()), np.arange(50))


@pytest.mark.parametrize(
    "draw",
    [
        lambda state: state.normal(np.arange(40.0), size=40, chunks=20),
        lambda state: state.randint(1000, size=40, chunks=20),
        lambda state: state.choice(np.arange(999), 40, p=np.full(999, 1 / 999), chunks=20),
    ],
)
def test_one_seed_gives_each_backend_its_own_values(draw):
    theirs = draw(da.random.RandomState(0))
    with dask.config.set({"array.backend": "jitarray"}):
        ours = draw(da.random.RandomState(0))
        alone = ours.compute()
    together = dask.compute(ours, theirs)
    assert type(ours._meta) is xp.Array and type(together[1]) is np.ndarray
    assert_same(together[0], np.asarray(alone))
    np.testing.assert_array_equal(together[1], theirs.compute())
    assert np.mean(np.asarray(alone) == together[1]) < 0.2


def test_query_planning_follows_the_backend():
    code = """
        import dask, numpy as np
        import dask.array as da
        from dask.array import ones
        assert da.array_expr_enabled()

        def made():
            host = da.from_array(np.arange(6.0), chunks=4)
            return [
                ones((5, 4), chunks=3), da.zeros(5, dtype="i2", chunks=2), da.ones(()),
                da.full((5, 4), -0.5, chunks=3), da.full(3, True), da.empty(4, dtype="i4") * 0,
                da.arange(9, -4, -3, chunks=2), da.arange(0, 1, 0.125, chunks=3), da.arange(0),
                da.full_like(ones(4), 3), da.zeros_like(ones(4)), host.to_backend(),
                (ones(6, chunks=4).persist() + host).sum(keepdims=True),
                da.random.RandomState(0).normal(size=6, chunks=4),
                da.random.default_rng(0).random(6, chunks=4),
            ]

        theirs = made()
        with dask.config.set({"array.backend": "jitarray"}):
            ours = made()
            assert type(da.ones_like(theirs[0]).compute()) is np.ndarray
        for k, (x, y) in enumerate(zip(ours, theirs)):
            a, b = dask.compute(x, y)
            assert isinstance(x._meta, xp.Array) and isinstance(a, xp.Array), k
            assert type(b) is np.ndarray, k
            assert (a.dtype, a.shape) == (b.dtype, b.shape), k
            assert np.array_equal(np.asarray(a), b) == (k < len(ours) - 2), k
        assert type(ours[0].to_backend("numpy").compute()) is np.ndarray
        assert theirs[0].to_backend("jitarray", dtype="f4").compute().dtype == "f4"
    """
    result = run_python(code, DASK_ARRAY__QUERY_PLANNING="True")
    assert (result.returncode, result.stderr) == (0, "")


def test_sizeof():
    x = xp.asarray(sample((100, 50)))
    sizes = [sizeof(a) for a in (x, x * 2, x[:10], xp.broadcast_to(x, (3, 100, 50)))]
    assert sizes == [40_000, 40_000, 4000, 40_000]


@pytest.mark.parametrize(("rows", "dtype"), [(4, "int8"), (600, "float32"), (300, "complex64")])
def test_a_token_follows_the_values(rows, dtype):
    data = sample((rows, 512), dtype)
    x = xp.asarray(data)
    with xp.profile() as counts:
        token = tokenize(x)
    assert counts.downloaded_bytes <= 2048
    assert token == tokenize(xp.asarray(data.T).T)
    others = [data, x[::-1], x.reshape(512, -1), x.view("uint8")]
    assert len({token, *map(tokenize, others)}) == 5
    x[-1, -1] += 1j if x.dtype.kind == "c" else 1
    assert tokenize(x) != token


@pytest.mark.parametrize("shape", [(), (0, 3), (5, 3)])
@pytest.mark.parametrize("dtype", ["bool", "float16", "complex128"])
def test_a_serialized_chunk_lands_on_the_default_device(shape, dtype):
    data, device = sample(shape, dtype), twin()
    x = xp.asarray(data).T
    assert serialize(x)[0]["serializer"] == "dask"
    with xp.default_device(device):
        result = deserialize_bytes(serialize_bytes(x))
    assert result.device is device
    assert_same(result, data.T)


def test_a_chain_and_its_reduction_are_one_pass_over_each_chunk():
    x = da.from_array(sample(4 << 16), 1 << 16).to_backend("jitarray").persist()
    with xp.profile() as counts:
        (da.exp(-x * x) * da.sin(x) + 1).sum().compute()
    assert sum(event.nbytes >= 8 << 16 for event in counts.events) == 4
    assert counts.peak_bytes < 8 << 16


def test_the_benchmark_agrees_with_numpy_in_a_few_launches_a_chunk():
    rows = dask_rows.groups(False, 1 << 16)["Dask"]
    for _, runs in kernels.measure(rows, ["jitarray"], False, timer=lambda run: None):
        assert "failure" not in runs["jitarray"]
        assert runs["jitarray"]["launches"] <= 4 * 8
        assert runs["jitarray"]["largest_download"] == 0


Pair = collections.namedtuple("Pair", "first second")


@pytest.mark.parametrize("scheduler", ["sync", "threads"])
def test_a_finished_task_lets_go_of_its_inputs(scheduler):
    blocks = []

    def task():
        x = xp.asarray(sample(1000))
        blocks.append(weakref.ref(x._view.storage.node.block))
        return {"a": (x + 1, [x[:10]] * 20), "b": Pair("text", x[5:7]), "c": [[x > 0]]}

    def following(result):
        arrays = [result["a"][0], *result["a"][1], result["b"].second, result["c"][0][0]]
        return all(map(is_stored, arrays)), [x._view.storage.node.block for x in arrays], result

    stored, held, result = dask.delayed(following)(dask.delayed(task)()).compute(
        scheduler=scheduler
    )
    assert stored
    assert sorted({block.nbytes for block in held}) == [16, 80, 1000, 8000]
    # The sum may have been written over its input.
    assert blocks[0]() in (None, held[0])
    assert_same([result["a"][0], result["b"].second], [sample(1000) + 1, sample(1000)[5:7]])


def test_finishing_changes_nothing_that_the_user_holds():
    x = xp.zeros(100)
    view, loop = x[:2], []
    loop += [loop, x]
    results = dask.compute(dask.delayed(lambda: view)(), dask.delayed(lambda: loop)())
    assert results[1] is loop
    view[...] = 1
    assert int(x.sum()) == 2


def test_graphs_that_overlap_in_time_are_all_finished():
    started, release = threading.Event(), threading.Event()
    slow = dask.delayed(lambda: started.set() or release.wait(60))()
    thread = threading.Thread(target=slow.compute)
    thread.start()
    started.wait(60)

    def task():
        release.set()
        thread.join()
        return xp.arange(9) + 1

    assert is_stored(dask.delayed(task)().compute())
    assert is_stored(dask.delayed(lambda: xp.arange(9) + 1)().compute())


@pytest.mark.parametrize("source", ["pending", "uploaded"])
def test_a_chunk_that_is_too_large_says_to_rechunk(backend, source):
    def job(chunks):
        if source == "uploaded":
            return da.from_array(np.ones(1 << 18), chunks).to_backend()
        return da.ones(1 << 18, chunks=chunks) * 1

    with xp.default_device(twin()):
        xp.set_memory_limit(1 << 20)
        with pytest.raises(MemoryError, match=r"2,097,152 bytes.*rechunk"):
            job(-1).persist(scheduler="sync")
        assert float(job(1 << 14).sum().compute(scheduler="sync")) == 1 << 18


def test_other_memory_errors_get_no_advice():
    xp.zeros(1)
    with pytest.raises(MemoryError) as caught:
        dask.delayed(bytearray)(1 << 62).compute()
    assert "rechunk" not in str(caught.value)


def test_a_graph_of_creation_and_arithmetic_holds_no_array(backend):
    x = da.ones(6, chunks=3) + da.arange(6, chunks=3) * da.random.default_rng(0).random(6, chunks=3)
    assert b"restore_array" not in pickle.dumps(dict(x.std().dask))


def test_imports_start_nothing_and_the_first_task_is_finished():
    result = run_python("""
        import sys
        assert "dask" not in sys.modules
        import dask.array as da, distributed, jitarray.dask, dask
        from jitarray._runtime import discovery
        assert da.ones(3).sum().compute() == 3
        assert discovery._listed.cache_info().currsize == 0
        x = dask.delayed(lambda: xp.arange(3) + 1)().compute()
        assert not x._view.storage.node.inputs
        assert type((da.ones(3) + x).compute()) is xp.Array
    """)
    assert result.returncode == 0, result.stderr
    assert not result.stderr
