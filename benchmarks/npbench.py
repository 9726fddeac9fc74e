"""The programs of a checkout of NPBench: their inputs, their code, and what to compare."""

import importlib.util
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

import numpy as np

from .checks import Leeway, named, usual_leeway
from .peers import Library

PRESETS = ("S", "M", "L", "paper")
# A larger argument is fetched and compared only if NumPy's run changes it.
_ALWAYS_COMPARED_BYTES = 1 << 26
# The programs that magnify rounding errors. docs/speed.md says how.
_LEEWAY = {
    "contour_integral": Leeway(1e-9),
    "durbin": Leeway(1e-4),
    "lu": Leeway(1e-10),
    "ludcmp": Leeway(1e-10),
    "mandelbrot1": Leeway(1e-9, strays=0.005),
    "mandelbrot2": Leeway(1e-9, strays=0.005),
    "nbody": Leeway(1e-7),
    "trisolv": Leeway(1e-9),
}
# A chaotic simulation, which returns its energies at each step. Only the first steps can agree.
_FIRST_STEPS = {"nbody": 41}


def _module(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@dataclass(frozen=True)
class Program:
    """A case for `calls`. It may write to its arguments, and its results stay on the device."""

    name: str
    preset: str
    folder: Path
    info: dict
    fetches = False

    def path(self, suffix: str) -> Path:
        return self.folder / f"{self.info['module_name']}{suffix}.py"

    def inputs(self) -> dict[str, object]:
        values = dict(self.info["parameters"][self.preset])
        if init := self.info.get("init"):
            # An initialiser may draw from NumPy's global generator.
            np.random.seed(0)
            function = getattr(_module(self.path("")), init["func_name"])
            made = function(*(values[name] for name in init["input_args"]))
            values |= zip(init["output_args"], named(made).values(), strict=True)
        return {name: values[name] for name in self.info["input_args"]}

    def function(self, library: Library) -> Callable:
        if library.xp.__name__ == "cupy":
            module = _module(self.path("_cupy"))
        else:
            module = _module(self.path("_numpy"))
            module.np = library.xp
        return getattr(module, self.info["func_name"])

    def written(self, before: dict[str, object], after: dict[str, object]) -> list[str]:
        """The arguments to compare, given those before and after NumPy's run."""
        return [
            name
            for name in self.info["array_args"]
            if before[name].nbytes <= _ALWAYS_COMPARED_BYTES
            or not np.array_equal(before[name], after[name])
        ]

    def comparable(self, outputs: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        if steps := _FIRST_STEPS.get(self.name):
            return {k: a[:steps] for k, a in outputs.items() if k not in self.info["array_args"]}
        return outputs

    def extent(self) -> str:
        """Words for how much of the results is compared, if not all."""
        if steps := _FIRST_STEPS.get(self.name):
            return f" over the first {steps - 1} steps"
        strays = self.leeway({}, False).strays
        return f" in at least {1 - strays:.1%} of the elements" if strays else ""

    def leeway(self, inputs: dict[str, object], peer: bool) -> Leeway:
        return _LEEWAY.get(self.name) or usual_leeway(inputs.values(), peer)


def programs(checkout: Path, preset: str) -> list[Program]:
    """Every program of a checkout, by name."""
    checkout, found = checkout.resolve(), []
    for path in sorted(checkout.glob("bench_info/*.json")):
        info = json.loads(path.read_bytes())["benchmark"]
        folder = checkout / "npbench" / "benchmarks" / info["relative_path"]
        found.append(Program(path.stem, preset, folder, info))
    if not found:
        raise SystemExit(f"{checkout} is no checkout of NPBench: it has no bench_info/*.json")
    return found
