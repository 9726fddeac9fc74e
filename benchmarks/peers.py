"""The libraries that run a row, each in its best form."""

import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import ModuleType

import numpy as np

import jitarray

from .row import Row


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
            if isinstance(result, tuple):
                wait(*result)
            elif type(result) is not float:
                wait(result)
            return result

        return run

    return prepare


OURS = Library("jitarray", jitarray, jitarray.asarray, _waiting(jitarray, jitarray.evaluate))


def _numpy() -> Library:
    return Library("NumPy", np, np.asarray, lambda row: partial(row.function, np))


def _numexpr() -> Library:
    import numexpr

    def prepare(row: Row) -> Callable | None:
        return row.numexpr and partial(row.numexpr, numexpr.evaluate)

    return Library("numexpr", numexpr, np.asarray, prepare)


def _cupy() -> Library:
    import cupy

    stream = cupy.cuda.get_current_stream()
    prepare = _waiting(cupy, lambda *results: stream.synchronize())
    return Library("CuPy", cupy, cupy.asarray, prepare)


def _jax(platform: str, eager: bool) -> Library:
    import jax

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_platforms", platform)
    jax.config.update("jax_default_matmul_precision", "highest")
    upload = jax.numpy.array
    if eager:
        return Library(
            "eager JAX",
            jax,
            upload,
            _waiting(jax.numpy, lambda *results: jax.block_until_ready(results)),
        )

    def prepare(row: Row) -> Callable:
        compiled = jax.jit(partial(row.function, jax.numpy))
        return lambda *inputs: jax.block_until_ready(compiled(*inputs))

    return Library("jax.jit", jax, upload, prepare)


def _scipy_fft() -> Library:
    import scipy.fft

    def prepare(row: Row) -> Callable:
        def run(*inputs):
            with scipy.fft.set_workers(-1):
                return row.function(scipy, *inputs)

        return run

    return Library("scipy.fft", scipy, np.asarray, prepare)


def installed(device_type: str, group: str) -> list[Library]:
    """The peers of a group on a kind of device, of those that are installed."""
    gpu = device_type == "gpu"
    peers = {"cupy": _cupy} if gpu else {"numpy": _numpy}
    if not gpu and group in ("Streaming", "Fused"):
        peers["numexpr"] = _numexpr
    if not gpu and group == "FFT":
        peers["scipy"] = _scipy_fft
    if not gpu and group == "First run":
        peers = {"jax": partial(_jax, "cpu", eager=True)}
    if group in ("Streaming", "Fused", "Reductions", "Small arrays"):
        peers["jax"] = partial(_jax, "cuda" if gpu else "cpu", eager=group == "Small arrays")
    return [load() for package, load in peers.items() if importlib.util.find_spec(package)]
