"""Jobs on Dask's threaded scheduler. Each library supplies the chunks, and is timed with Dask."""

import uuid
from functools import partial

import numpy as np

from .elementwise_rows import gelu, haversine
from .row import Random, Row

_CHUNKS = 8


def _chunked(x):
    """A Dask array over parts of `x`, as if persisted. `from_array` would copy and hash it."""
    # Here, so that the other groups run without Dask.
    import dask.array as da

    name, length = uuid.uuid4().hex, len(x) // _CHUNKS
    graph = {(name, k): x[k * length : (k + 1) * length] for k in range(_CHUNKS)}
    return da.Array(graph, name, ((length,) * _CHUNKS,), meta=x[:0])


def _mean_of(formula, xp, *inputs):
    # NumPy's functions hand a Dask array to Dask, whatever its chunks are.
    return formula(np, *map(_chunked, inputs)).mean().compute(scheduler="threads")


def groups(gpu: bool, size: int) -> dict[str, list[Row]]:
    """The group. On a CPU the inputs are four times `size`, so that a chunk has 32 MiB."""
    shape = (size if gpu else 4 * size,)
    rows = [
        Row("mean of GELU", partial(_mean_of, gelu), (Random(shape),)),
        Row(
            "mean of haversine",
            partial(_mean_of, haversine),
            (Random(shape, low=-0.7, high=0.7),) * 4,
        ),
    ]
    return {"Dask": rows}
