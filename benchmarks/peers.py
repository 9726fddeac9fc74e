"""The libraries that run a row, each in its best form."""

import importlib.util
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from types import ModuleType

import numpy as np

import jitarray

from .row import Row

OURS = "jitarray"
# The peers on a CPU and on a GPU. A group's headline figure is against the first.
_USUAL = ("NumPy",), ("CuPy",)
_PEERS = {
    "First run": (("NumPy", "eager JAX"), ("CuPy",)),
    "SciPy": (("SciPy",), ("cupyx.scipy",)),
    "Round trip": (("NumPy", "eager JAX"), ("CuPy", "eager JAX")),
    "Streaming": (("NumPy", "numexpr", "jax.jit"), ("CuPy", "jax.jit")),
    "Fused": (("NumPy", "numexpr", "jax.jit"), ("CuPy", "jax.jit")),
    "Reductions": (("NumPy", "jax.jit"), ("CuPy", "jax.jit")),
    "FFT": (("NumPy", "scipy.fft"), ("CuPy",)),
}


@dataclass(frozen=True)
class Library:
    xp: ModuleType
    # Copies an array from the host.
    upload: Callable = np.array
    # Takes any values, and returns when the arrays among them are computed.
    wait: Callable = lambda *values: None
    # Gives a value on the host.
    fetch: Callable = np.asarray
    # Gives a row as a function of its inputs, or None if the library can't express it.
    rewrite: Callable[[Row], Callable | None] | None = None
    # The package that has its form of SciPy's modules.
    scipy: str = "scipy"

    def function(self, row: Row) -> Callable | None:
        return self.rewrite(row) if self.rewrite else partial(row.function, self.xp)


def _jitarray(gpu: bool) -> Library:
    def wait(*values: object) -> None:
        if arrays := [value for value in values if isinstance(value, jitarray.Array)]:
            jitarray.evaluate(*arrays)

    return Library(jitarray, jitarray.asarray, wait, scipy="jitarray.scipy")


def _numexpr(gpu: bool) -> Library:
    import numexpr

    return Library(np, rewrite=lambda row: row.numexpr and partial(row.numexpr, numexpr.evaluate))


def _cupy(gpu: bool) -> Library:
    import cupy

    def wait(*values: object) -> None:
        for value in values:
            if isinstance(value, cupy.ndarray):
                return cupy.cuda.Stream.null.synchronize()

    def fetch(value: object) -> np.ndarray:
        return value.get(order="A") if isinstance(value, cupy.ndarray) else np.asarray(value)

    return Library(cupy, cupy.asarray, wait, fetch, scipy="cupyx.scipy")


def _jax(gpu: bool, jit: bool) -> Library:
    import jax

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_platforms", "cuda" if gpu else "cpu")
    jax.config.update("jax_default_matmul_precision", "highest")

    def wait(*values: object) -> None:
        for value in values:
            if hasattr(value, "block_until_ready"):
                value.block_until_ready()

    rewrite = (lambda row: jax.jit(partial(row.function, jax.numpy))) if jit else None
    return Library(jax.numpy, jax.numpy.array, wait, rewrite=rewrite)


def _scipy_fft(gpu: bool) -> Library:
    import scipy.fft

    def on_every_core(row: Row, *inputs: np.ndarray) -> np.ndarray:
        with scipy.fft.set_workers(-1):
            return row.function(scipy, *inputs)

    return Library(scipy, rewrite=lambda row: partial(on_every_core, row))


_LIBRARIES = {
    OURS: ("jitarray", _jitarray),
    "NumPy": ("numpy", lambda gpu: Library(np)),
    "numexpr": ("numexpr", _numexpr),
    "SciPy": ("scipy", lambda gpu: Library(np)),
    "CuPy": ("cupy", _cupy),
    "cupyx.scipy": ("cupy", _cupy),
    "jax.jit": ("jax", partial(_jax, jit=True)),
    "eager JAX": ("jax", partial(_jax, jit=False)),
    "scipy.fft": ("scipy", _scipy_fft),
}


@cache
def load(name: str, gpu: bool) -> Library:
    """Import a library. Its driver starts with the first upload."""
    return _LIBRARIES[name][1](gpu)


def installed(group: str, gpu: bool) -> list[str]:
    """Our name, then those of the group's peers that are installed."""
    names = _PEERS.get(group, _USUAL)[gpu]
    return [OURS, *(name for name in names if importlib.util.find_spec(_LIBRARIES[name][0]))]
