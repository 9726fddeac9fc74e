"""What dask.array.random needs in order to draw each chunk with one of our generators."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import dask.array as da
import numpy as np
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import Task

from ..._api import creation
from ..._api.random import SeedSource, default_rng
from ..._array import Array

_PREFIX = "jitarray_"


class _ChunkSeeds(np.random.SeedSequence):
    """Marks the seeds that Dask spawns, one for each chunk."""


class BitGenerator(SeedSource):
    """Stands where Dask expects one of NumPy's bit generators."""

    def __init__(self, seed: Any = None) -> None:
        self._of_a_chunk = isinstance(seed, _ChunkSeeds)
        if not isinstance(seed, np.random.SeedSequence):
            seed = np.random.SeedSequence(seed)
        self._seed_seq = _ChunkSeeds(**seed.state)

    def next_seeds(self) -> np.random.SeedSequence:
        # A chunk is the same however often its task runs, but each permutation is a new one.
        return self._seed_seq if self._of_a_chunk else self._seed_seq.spawn(1)[0]


class RandomState:
    """Our generator under the names of NumPy's older interface."""

    def __init__(self, seed: Any = None) -> None:
        self._generator = default_rng(seed)

    def __getattr__(self, name: str) -> Any:
        if name.startswith(_PREFIX):
            return getattr(self, name.removeprefix(_PREFIX))
        return getattr(self._generator, "random" if name == "random_sample" else name)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = "l") -> Array:
        return self._generator.integers(low, high, size, dtype)

    def random_integers(self, low: Any, high: Any = None, size: Any = None) -> Array:
        low, high = (1, low) if high is None else (low, high)
        return self._generator.integers(low, high, size, endpoint=True)


def _is_ours(state: Any) -> bool:
    return getattr(state, "_RandomState", None) is RandomState


def _named_apart(draw: Callable[..., da.Array]) -> Callable[..., da.Array]:
    @wraps(draw)
    def named(state: Any, law: str, *args: Any, **options: Any) -> da.Array:
        # This is both the start of each key and the method that each task calls.
        return draw(state, _PREFIX + law if _is_ours(state) else law, *args, **options)

    return named


def _choose(seed: Any, a: Any, size: Any, replace: bool, p: Any) -> Array:
    return default_rng(seed).choice(a, size, replace, p)


def _chosen_apart(choice: Callable[..., da.Array]) -> Callable[..., da.Array]:
    @wraps(choice)
    def chosen(state: Any, *args: Any, **options: Any) -> da.Array:
        x = choice(state, *args, **options)
        if not _is_ours(state):
            return x
        # Dask's own tasks would draw with whichever backend is set when they run.
        name, layers, needs = _PREFIX + x.name, dict(x.dask.layers), dict(x.dask.dependencies)
        old = layers.pop(x.name)
        tasks = [Task((name, *key[1:]), _choose, *task.args) for key, task in old.items()]
        layers[name], needs[name] = {task.key: task for task in tasks}, needs.pop(x.name)
        meta = creation.zeros((0,) * x.ndim, dtype=x.dtype)
        return da.Array(HighLevelGraph(layers, needs), name, x.chunks, meta=meta)

    return chosen


def name_draws_apart() -> None:
    """Dask makes a RandomState's keys from its seed alone, and has no hook to add the backend."""
    module: Any = da.random
    module._wrap_func = _named_apart(module._wrap_func)
    module.RandomState.choice = _chosen_apart(module.RandomState.choice)
