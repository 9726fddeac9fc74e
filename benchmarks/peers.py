"""The libraries that run a row, each in its best form."""

import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import ModuleType

import numpy as np

import jitarray

from .rows import Row


@dataclass(frozen=True)
class Library:
    name: str
    module: ModuleType
    upload: Callable
    # Gives a function that runs a row to completion, or None if the library can't express it.
    prepare: Callable[[Row], Callable | None]


def _waiting(xp: ModuleType, wait: Callable) -> Callable[[Row], Callable]:
    def prepare(row: Row) -> Callable:
        def run(*inputs):
            result = row.function(xp, *inputs)
            if type(result) is not float:
                wait(result)
            return result

        return run

    return prepare


OURS = Library("jitarray", jitarray, jitarray.asarray, _waiting(jitarray, jitarray.evaluate))


def _numpy(eager: bool) -> Library:
    return Library("NumPy", np, np.asarray, lambda row: partial(row.function, np))


def _numexpr(eager: bool) -> Library:
    import numexpr

    def prepare(row: Row) -> Callable | None:
        return row.numexpr and partial(row.numexpr, numexpr.evaluate)

    return Library("numexpr", numexpr, np.asarray, prepare)


def _cupy(eager: bool) -> Library:
    import cupy

    stream = cupy.cuda.get_current_stream()
    prepare = _waiting(cupy, lambda result: stream.synchronize())
    return Library("CuPy", cupy, cupy.asarray, prepare)


def _jax(eager: bool, platform: str) -> Library:
    import jax

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_platforms", platform)
    upload = jax.numpy.array
    if eager:
        return Library("eager JAX", jax, upload, _waiting(jax.numpy, jax.block_until_ready))

    def prepare(row: Row) -> Callable:
        compiled = jax.jit(partial(row.function, jax.numpy))
        return lambda *inputs: compiled(*inputs).block_until_ready()

    return Library("jax.jit", jax, upload, prepare)


_PEERS = {
    "cpu": {"numpy": _numpy, "numexpr": _numexpr, "jax": partial(_jax, platform="cpu")},
    "gpu": {"cupy": _cupy, "jax": partial(_jax, platform="cuda")},
}


def installed(device_type: str, eager: bool) -> list[Library]:
    """The peers for a kind of device. With `eager`, none of them compiles a whole row."""
    peers = _PEERS[device_type].items()
    return [load(eager) for package, load in peers if importlib.util.find_spec(package)]
