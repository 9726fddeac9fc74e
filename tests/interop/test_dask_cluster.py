"""Our arrays on a real cluster: two worker processes, on loopback."""

import os
import pickle
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import dask
import dask.array as da
import numpy as np
import psutil
import pytest
import xarray as xr
from distributed import Client, Event, LocalCluster, wait

import jitarray as xp
from jitarray.dask import DevicePlugin
from tests.helpers import assert_same, sample

LIMIT = 16 << 20
# Columns of distinct sizes, so that the singular vectors are well determined.
DATA = sample((400, 8)) * np.arange(1, 9)


@contextmanager
def two_workers(**options):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture(scope="module")
def devices():
    """Two devices, if this machine has them."""
    working = [d for d in xp.__array_namespace_info__().devices() if d.has_float64]
    return (working * 2)[:2]


@pytest.fixture(scope="module")
def cluster(devices):
    with two_workers() as client:
        client.register_plugin(DevicePlugin(devices, LIMIT))
        yield client


@pytest.fixture
def client(cluster):
    with dask.config.set({"array.backend": "jitarray"}):
        yield cluster


def placements(client):
    def own():
        return xp.zeros(1).device.index, xp.memory_stats().limit_bytes

    return sorted(client.run(own).values())


def test_only_loopback_listens(client):
    processes = [psutil.Process(pid) for pid in (os.getpid(), *client.run(os.getpid).values())]
    sockets = [each for process in processes for each in process.net_connections()]
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


def test_each_worker_has_its_own_device_and_limit(client, devices):
    assert placements(client) == sorted((device.index, LIMIT) for device in devices)


def test_results_agree_with_numpy_and_keep_their_type(client):
    def job(x):
        z = (x - x.mean(0)) / x.std(0)
        smooth = x.map_overlap(lambda block: block + np.roll(block, 1, 0), (1, 0), "periodic")
        joined = da.concatenate([x, da.ones_like(x)]).rechunk((300, 8))[::3]
        centred = xr.DataArray(x, dims=("a", "b")).pipe(lambda d: d - d.mean("a")).data
        return z.T @ z, smooth, joined, centred, x.argmax(0), x.cumsum(0), *da.linalg.svd(x)[1:]

    x = da.from_array(DATA, (100, 8))
    with dask.config.set({"array.backend": "numpy"}):
        expected = dask.compute(*job(x), scheduler="sync")
    results = dask.compute(*job(x.to_backend()))
    assert_same(results, expected, tolerance=256)
    assert {result.device for result in results} == {xp.zeros(1).device}


def test_arrays_land_on_the_device_of_whoever_receives_them(client, devices):
    def at_home(*arrays):
        return {x.device for x in arrays} == {xp.zeros(1).device}

    workers = list(client.run(os.getpid))
    for source, target in (workers, workers[::-1]):
        made = client.submit(xp.arange, 5, workers=source, pure=False)
        pickled = client.submit(lambda: pickle.dumps(xp.arange(5)), workers=source, pure=False)
        in_task = [xp.arange(5, device=device) for device in devices]
        loaded = client.submit(pickle.loads, pickled, workers=target)
        assert client.submit(at_home, made, loaded, *in_task, workers=target).result()
        assert at_home(made.result(), pickle.loads(pickled.result()))


def check_that_results_are_finished(client, worker):
    def task():
        x = xp.asarray(np.ones(1 << 17))
        return {"sums": [x[:100] + k for k in range(20)], "view": (x[:100],)}

    def held(result):
        nodes = [x._view.storage.node for x in (*result["sums"], *result["view"])]
        return {None if node.inputs else node.block.nbytes for node in nodes}

    future = client.submit(task, workers=worker, pure=False)
    assert client.submit(held, future, workers=worker).result() == {800}


def test_a_stored_result_holds_only_its_own_bytes(client):
    check_that_results_are_finished(client, next(iter(client.nthreads())))


def test_chunks_spill_when_the_device_fills(client):
    x = (da.arange(LIMIT // 2, chunks=1 << 17) + 1).persist()
    wait(x)
    assert sum(client.run(lambda dask_worker: len(dask_worker.data.slow)).values()) >= 48
    assert int(x.sum().compute()) == LIMIT // 2 * (LIMIT // 2 + 1) // 2


def test_a_chunk_that_is_too_large_fails_its_own_task(client):
    future = client.submit(lambda: [xp.arange(LIMIT) + 1])
    assert re.search(r"limit is 16,777,216.*rechunk", str(future.exception()))
    assert type(future.exception()) is MemoryError


def test_a_chunk_that_is_too_large_to_receive_fails_the_task_that_needs_it(client):
    source, target = client.nthreads()
    chunks = client.submit(lambda: {"x": xp.ones(1 << 19)}, workers=source)
    client.run(xp.set_memory_limit, 1 << 20, workers=[target])
    try:
        with pytest.raises(MemoryError, match="rechunk"):
            client.submit(lambda found: found["x"].max(), chunks, workers=target).result(60)
    finally:
        client.run(xp.set_memory_limit, LIMIT, workers=[target])
    total = client.submit(lambda found: found["x"].sum(), chunks, workers=target)
    assert float(total.result(60)) == 1 << 19


def test_a_job_survives_the_death_of_a_worker(client, devices):
    def held_up(block):
        Event("running").set()
        Event("killed").wait(60)
        return block

    x = (da.from_array(DATA, (50, 8)).to_backend() * 2).persist()
    wait(x)
    total = client.compute(x.map_blocks(held_up, meta=x._meta).sum(0))
    assert Event("running").wait(60)
    victim = max(client.has_what().items(), key=lambda item: len(item[1]))[0]
    psutil.Process(client.run(os.getpid)[victim]).kill()
    Event("killed").set()
    assert_same(total.result(60), 2 * DATA.sum(0), tolerance=64)
    client.wait_for_workers(2, 60)
    assert victim not in client.run(os.getpid)
    assert placements(client) == sorted((device.index, LIMIT) for device in devices)


def test_a_worker_that_its_driver_fills_is_refused(client, devices):
    async def set_up(dask_worker):
        manager = dask_worker.memory_manager
        # Pausing is off, since the point is to say so before Dask does that.
        with patch.multiple(manager, memory_limit=50_000_000, memory_pause_fraction=False):
            await dask_worker.plugin_add(DevicePlugin(), catch_errors=False)

    with pytest.raises(MemoryError, match="at least twice"):
        client.run(set_up)
    client.register_plugin(DevicePlugin(devices[0].name, "1 MiB"))
    assert placements(client) == [(devices[0].index, 1 << 20)] * 2
    client.register_plugin(DevicePlugin(devices, LIMIT))
    assert placements(client) == sorted((device.index, LIMIT) for device in devices)


def test_workers_without_the_plugin_and_one_without_a_device():
    with two_workers() as client:
        broken, good = client.run(os.getpid)
        client.run(lambda: os.environ.update(JITARRAY_DEVICE="missing"), workers=[broken])
        with dask.config.set({"array.backend": "jitarray"}):
            x, doomed = da.ones(1000, chunks=500) * 2, da.zeros(3)
        with pytest.raises(RuntimeError, match="no working OpenCL device"):
            client.compute(doomed, workers=broken).result()
        chunks = client.futures_of(stored := client.persist(x, workers=good))
        wait(chunks)
        assert list(client.nbytes([f.key for f in chunks], summary=False).values()) == [4000] * 2
        assert float(client.compute(stored.sum(), workers=good).result()) == 2000
        check_that_results_are_finished(client, good)
        with pytest.raises(RuntimeError, match="no working OpenCL device"):
            client.submit(xp.sum, chunks[0], workers=broken).result(60)
        with pytest.raises(RuntimeError, match="no working OpenCL device"):
            client.register_plugin(DevicePlugin())


@pytest.mark.parametrize(
    ("error", "options"),
    [
        (ValueError, {"devices": []}),
        (TypeError, {"devices": [1.5]}),
        (ValueError, {"memory_limit": 0}),
        (ValueError, {"memory_limit": "plenty"}),
    ],
)
def test_the_plugin_checks_its_arguments(error, options):
    with pytest.raises(error):
        DevicePlugin(**options)


def test_the_example_on_a_running_cluster(tmp_path):
    script = Path(__file__).parents[2] / "examples/zarr_pca.py"
    with two_workers() as client:
        options = ["--scheduler", client.scheduler.address, "--size", "20MB", "--chunk", "5MB"]
        command = [sys.executable, script, tmp_path / "data.zarr", *options]
        result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    found, model, _ = (
        np.array(x.split(), float) for x in re.findall(r": +\[(.*)\]", result.stdout)
    )
    np.testing.assert_allclose(found, model, rtol=0.03)
