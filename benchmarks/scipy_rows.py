"""The rows on SciPy's modules: one call of each library's own form of a function."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from importlib import import_module

import numpy as np
import scipy

from .checks import Leeway, usual_leeway
from .peers import Library
from .row import Random


@dataclass(frozen=True)
class Blobs:
    """An input: a square mask of smooth shapes, which cover about a third of it."""

    side: int

    def draw(self, generator: np.random.Generator) -> np.ndarray:
        field = scipy.ndimage.gaussian_filter(generator.standard_normal((self.side,) * 2, "f4"), 4)
        return field > 0.4 * field.std()


@dataclass(frozen=True)
class Poisson:
    """An input: the five-point Laplacian of a square grid."""

    side: int

    def draw(self, _: np.random.Generator) -> scipy.sparse.csr_matrix:
        line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], (self.side,) * 2)
        return scipy.sparse.kronsum(line, line, "csr")


class BandPass:
    """An input: the four sections of a Butterworth filter."""

    def draw(self, _: np.random.Generator) -> np.ndarray:
        return scipy.signal.butter(4, (0.05, 0.2), "bandpass", output="sos")


def _called(function: Callable, more: tuple = (), **options: object) -> Callable:
    return lambda *inputs: function(*inputs, *more, **options)


def _with(*more: object, **options: object) -> Callable:
    return partial(_called, more=more, **options)


def _on_every_core(function: Callable) -> Callable:
    is_scipy = function.__module__.startswith("scipy.")
    return partial(function, workers=-1) if is_scipy else function


def _product(_: object) -> Callable:
    return lambda matrix, vector: matrix @ vector


def _first(function: Callable, **options: object) -> Callable:
    return lambda *inputs: function(*inputs, **options)[0]


class Call:
    """A case for `calls`. `form` takes a library's function, and gives one of the inputs alone."""

    fetches = False

    def __init__(
        self, name: str, path: str, *specs: object, form: Callable = _called, tolerance: float = 0
    ) -> None:
        self.name, self._path, self._specs = name, path, specs
        self._form, self._tolerance = form, tolerance

    def inputs(self) -> dict[str, object]:
        generator = np.random.default_rng(0)
        return {f"input {k}": spec.draw(generator) for k, spec in enumerate(self._specs)}

    def function(self, library: Library) -> Callable:
        module, _, name = self._path.rpartition(".")
        return self._form(getattr(import_module(f"{library.scipy}.{module}"), name))

    def written(self, before: dict[str, object], after: dict[str, object]) -> list[str]:
        return []

    def comparable(self, outputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return outputs

    def leeway(self, inputs: dict[str, object], peer: bool) -> Leeway:
        usual = usual_leeway(inputs.values(), peer)
        return Leeway(max(usual.tolerance, self._tolerance))


def calls(shrink: Fraction) -> list[Call]:
    """The rows, on 2^24 pixels or samples divided by `shrink`."""
    size = (1 << 24) // shrink
    side = math.isqrt(size)
    image, mask, signal = Random((side, side)), Blobs(side), Random((size,), "float64")
    channels, points = Random((64, size // 64), "float64"), Random((side, 64), "float64")
    grid = 1000 * side // 4096
    system = Poisson(grid), Random((grid**2,), "float64")
    steps = partial(_first, rtol=0, atol=0, maxiter=min(200, grid))
    return [
        Call("gaussian_filter", "ndimage.gaussian_filter", image, form=_with(3)),
        Call("median_filter, 5 x 5", "ndimage.median_filter", image, form=_with(5)),
        Call("binary_opening", "ndimage.binary_opening", mask),
        Call("label", "ndimage.label", mask),
        Call("distance_transform_edt", "ndimage.distance_transform_edt", mask),
        Call("rotate, cubic", "ndimage.rotate", image, form=_with(30, reshape=False)),
        Call("sosfiltfilt, 64 channels", "signal.sosfiltfilt", BandPass(), channels),
        Call("sosfiltfilt, 1 channel", "signal.sosfiltfilt", BandPass(), signal),
        Call("welch", "signal.welch", signal, form=_with(nperseg=1024)),
        Call("resample_poly", "signal.resample_poly", signal, form=_with(160, 147)),
        Call("dctn", "fft.dctn", image, form=_on_every_core),
        Call("cdist", "spatial.distance.cdist", points, points),
        Call("CSR by vector", "sparse.csr_matrix", *system, form=_product),
        # Each step magnifies the rounding of the last.
        Call("cg, 200 steps", "sparse.linalg.cg", *system, form=steps, tolerance=1e-9),
    ]
