"""A row of the benchmark: a function, written once as a user would write it, and its inputs."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Random:
    """An input: uniform random values."""

    shape: tuple[int, ...]
    dtype: str = "float32"
    low: float = -1
    high: float = 1
    # Makes each matrix symmetric and positive definite.
    definite: bool = False
    ascending: bool = False

    def draw(self, generator: np.random.Generator) -> np.ndarray:
        if self.dtype == "bool":
            return generator.integers(0, 2, self.shape, dtype=bool)
        if self.dtype == "int8":
            return generator.integers(-128, 128, self.shape, dtype=np.int8)
        if self.dtype == "int64":
            return generator.integers(int(self.low), int(self.high), self.shape)
        parts = 2 if self.dtype == "complex64" else 1
        values = generator.random(parts * math.prod(self.shape), np.finfo(self.dtype).dtype)
        values *= self.high - self.low
        values += self.low
        values = values.view(self.dtype).reshape(self.shape)
        if self.definite:
            values = (
                values + values.mT + 2 * self.shape[-1] * np.eye(self.shape[-1], dtype=self.dtype)
            )
        return np.sort(values) if self.ascending else values


@dataclass(frozen=True)
class Row:
    name: str
    function: Callable
    inputs: tuple[Random, ...]
    # The same row for numexpr, which takes the inputs and calls its `evaluate`.
    numexpr: Callable | None = None
    # What to compare of a result, on the host, where signs are arbitrary.
    invariant: Callable = lambda *results: results
    # For work that magnifies rounding errors: a tolerance above the usual one.
    tolerance: float = 0
    # Whether the function gets its inputs on the host.
    from_host: bool = False
