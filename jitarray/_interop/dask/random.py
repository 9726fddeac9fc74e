"""What dask.array.random needs in order to draw each chunk with one of our generators."""

from typing import Any

import numpy as np

from ..._api.random import SeedSource, default_rng
from ..._array import Array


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
        return getattr(self._generator, "random" if name == "random_sample" else name)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = "l") -> Array:
        return self._generator.integers(low, high, size, dtype)

    def random_integers(self, low: Any, high: Any = None, size: Any = None) -> Array:
        low, high = (1, low) if high is None else (low, high)
        return self._generator.integers(low, high, size, endpoint=True)
