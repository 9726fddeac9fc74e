"""Standardises a Zarr array that is larger than the workers' memory, and finds its components.

Without --scheduler it starts a cluster on this machine. If nothing is at the path, it first writes
simulated data there. On a real cluster, every worker must be able to reach the path.
"""

import argparse
import tempfile
from contextlib import ExitStack
from pathlib import Path

import dask
import dask.array as da
import numpy as np
import zarr
from dask.utils import format_bytes, parse_bytes
from distributed import Client, LocalCluster, progress

import jitarray as xp
from jitarray.dask import DevicePlugin

COLUMNS, FACTORS = 64, 4


def computed(title, *arrays):
    """The arrays' values, with a progress bar while the cluster works."""
    print(title)
    running = dask.persist(*arrays)
    progress(running)
    print()
    return dask.compute(*running)


def simulate(path, nbytes, chunk_bytes):
    """Write noisy measurements of a few hidden factors. Returns their true correlations."""
    model = np.random.default_rng(0)
    loadings = model.standard_normal((FACTORS, COLUMNS), "float32")
    loadings *= np.linspace(2, 0.5, FACTORS, dtype="float32")[:, None]
    units, origins = model.uniform(1, 100, (2, COLUMNS)).astype("float32")
    rows, chunk_rows = (max(1, size // (4 * COLUMNS)) for size in (nbytes, chunk_bytes))

    with dask.config.set({"array.backend": "jitarray"}):
        rng = da.random.default_rng(1)
    factors, noise = (
        rng.standard_normal((rows, width), dtype="float32", chunks=(chunk_rows, -1))
        for width in (FACTORS, COLUMNS)
    )
    data = (factors.map_blocks(np.matmul, loadings, chunks=noise.chunks) + noise) * units + origins
    store = zarr.create_array(
        path, shape=data.shape, chunks=data.chunksize, dtype=data.dtype, compressors=None
    )
    written = da.store(data.to_backend("numpy"), store, lock=False, compute=False)
    computed(f"Writing {format_bytes(data.nbytes)} to {path}", written)

    covariance = loadings.T @ loadings + np.eye(COLUMNS)
    spread = np.sqrt(np.diag(covariance))
    return covariance / np.outer(spread, spread)


def principal_components(x):
    """The variance along each component of the standardised columns, and the components."""
    # Two passes. In one graph, Dask would have to keep every chunk until it had the means.
    mean, spread = computed("Means and spreads", x.mean(axis=0), x.std(axis=0))
    z = (x - np.asarray(mean)) / np.asarray(xp.where(spread > 0, spread, 1))
    (correlations,) = computed("Correlations", z.T @ z / len(z))
    variances, components = xp.linalg.eigh(correlations)
    return xp.flip(variances), xp.flip(components, axis=1).T


def connect(options, stack):
    cluster = options.scheduler or stack.enter_context(
        LocalCluster(
            n_workers=options.workers,
            threads_per_worker=1,
            memory_limit=options.memory,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        )
    )
    client = stack.enter_context(Client(cluster))
    client.wait_for_workers(1)
    client.register_plugin(DevicePlugin())
    return client


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", nargs="?", type=Path, help="a matrix; default: a temporary folder")
    parser.add_argument("--scheduler", help="the address of a running cluster")
    parser.add_argument("--workers", type=int, default=2, help="of the local cluster")
    parser.add_argument("--memory", default="700MB", help="for each worker of the local cluster")
    parser.add_argument("--size", type=parse_bytes, help="to simulate; default: 4 times the memory")
    parser.add_argument("--chunk", type=parse_bytes, default="16MB", help="of simulated data")
    options = parser.parse_args()
    if options.scheduler and not options.path:
        parser.error("--scheduler needs a path that the workers share")

    with ExitStack() as stack:
        path = options.path or Path(stack.enter_context(tempfile.TemporaryDirectory()), "data.zarr")
        workers = connect(options, stack).scheduler_info(n_workers=-1)["workers"].values()
        memory = sum(worker["memory_limit"] or 0 for worker in workers)
        print(f"{len(workers)} workers, limited to {format_bytes(memory)} in all")
        truth = None
        if not path.exists():
            if not (options.size or memory):
                parser.error("the workers have no memory limit, so give a --size")
            truth = simulate(path.resolve(), options.size or 4 * memory, options.chunk)
        x = da.from_zarr(path.resolve())
        if x.ndim != 2:
            parser.error(f"{path} must hold a matrix, not shape {x.shape}")
        variances, components = principal_components(x.to_backend("jitarray"))

    with np.printoptions(precision=3, suppress=True):
        print("Variance along the first components:", np.asarray(variances[: FACTORS + 1]))
        if truth is not None:
            print(
                "In the model behind the data:       ",
                np.linalg.eigvalsh(truth)[::-1][: FACTORS + 1],
            )
        print("The first component begins:", np.asarray(components[0, :6]))


if __name__ == "__main__":
    main()
