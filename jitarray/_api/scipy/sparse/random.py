"""Random sparse arrays. SciPy draws them on the host, so that a seed gives its values."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...arguments import device_among
from ...random import Generator, legacy
from ..host import theirs
from .host_formats import on_device


def _seeded(value: Any) -> Any:
    """One of our generators draws on the device, so it only seeds one of NumPy's."""
    if isinstance(value, Generator | legacy.RandomState):
        return np.random.default_rng(list(value.bytes(16)))
    return value


def _drawn(name: str, sizes: tuple[Any, ...], rng: Any, random_state: Any, **options: Any) -> Any:
    seeds = {"rng": _seeded(rng), "random_state": _seeded(random_state)}
    options |= {key: seed for key, seed in seeds.items() if seed is not None}
    if options["dtype"] is None and not device_among(name, []).has_float64:
        options["dtype"] = np.float32
    return on_device(getattr(theirs("scipy.sparse"), name)(*sizes, **options))


def random_array(
    shape: Any, *, density: float = 0.01, format: str = "coo", dtype: Any = None, rng: Any = None,
    data_sampler: Any = None, random_state: Any = None,
) -> Any:  # fmt: skip
    """An array with uniform values at a share of its places."""
    options = {"density": density, "dtype": dtype, "data_sampler": data_sampler}
    return _drawn("random_array", (shape,), rng, random_state, format=format, **options)


def random(
    m: int, n: int, density: float = 0.01, format: str = "coo", dtype: Any = None, rng: Any = None,
    data_rvs: Any = None, *, random_state: Any = None,
) -> Any:  # fmt: skip
    """`random_array`, as a matrix."""
    options = {"density": density, "dtype": dtype, "data_rvs": data_rvs}
    return _drawn("random", (m, n), rng, random_state, format=format, **options)


def rand(
    m: int, n: int, density: float = 0.01, format: str = "coo", dtype: Any = None, rng: Any = None,
    *, random_state: Any = None,
) -> Any:  # fmt: skip
    """`random`, without a choice of values."""
    return random(m, n, density, format, dtype, rng, random_state=random_state)
