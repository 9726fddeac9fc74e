"""Measures each function's largest error in ulp against mpmath, on every working device.

Tiny, huge and special values are shuffled together, so that they share vectors. It prints a
Markdown table, and fails if an error passes the bound that the manual states.
"""

import argparse
import math
import operator
import sys
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

import mpmath
import numpy as np

import jitarray as xp
from jitarray._runtime.opencl import cl


class Function(NamedTuple):
    exact: Callable
    operands: int = 1
    bound: float = 4


def _remainder(a: mpmath.mpf, b: mpmath.mpf) -> mpmath.mpf:
    exact = Fraction(float(a)) % Fraction(float(b))
    return mpmath.mpf(exact.numerator) / exact.denominator


_SAME_NAME = "acos acosh asin asinh atan atanh cos cosh exp expm1 log log1p log10 sin sinh tan tanh"
_SUBNORMALS = cl.device_fp_config.DENORM
FUNCTIONS = {
    **{name: Function(getattr(operator, name[:3]), 2, 0.5) for name in ("add", "multiply")},
    "divide": Function(operator.truediv, 2, 0.5),
    "sqrt": Function(mpmath.sqrt, 1, 0.5),
    **{name: Function(getattr(mpmath, name)) for name in _SAME_NAME.split()},
    "log2": Function(lambda x: mpmath.log(x, 2)),
    "atan2": Function(mpmath.atan2, 2),
    "remainder": Function(_remainder, 2, 0.5),
    "hypot": Function(mpmath.hypot, 2),
    "pow": Function(mpmath.power, 2, 16),
    "logaddexp": Function(lambda a, b: max(a, b) + mpmath.log1p(mpmath.exp(-abs(a - b))), 2),
}


def arguments(dtype: str, count: int, seed: int) -> np.ndarray:
    """Every binade, the ranges that programs use, and the places where functions are touchy."""
    generator, info, n = np.random.default_rng(seed), np.finfo(dtype), count // 8
    ends = [0, 0.5, 1, 2, info.smallest_subnormal, info.smallest_normal, info.max, np.inf, np.nan]
    sizes = [
        generator.choice(np.array(ends, dtype), n),
        np.exp2(generator.uniform(info.minexp - info.nmant, info.maxexp - 0.01, n)),
        np.exp2(generator.uniform(-40, 40, n)),
        1 + generator.choice([-1, 1], n) * np.exp2(generator.uniform(-info.nmant, 0, n)),
        generator.integers(1, 10_000, n) * (np.pi / 2),
        *(generator.uniform(0, top, n) for top in (1, 8, 1.05 * np.log(info.max))),
    ]
    signed = np.concatenate(sizes) * generator.choice([-1, 1], 8 * n)
    return generator.permutation(signed).astype(dtype)


class Reference:
    """A function's inputs, and its true values as the nearest float and a remainder in ulp."""

    def __init__(self, name: str, dtype: str, count: int) -> None:
        function, info = FUNCTIONS[name], np.finfo(dtype)
        self.name = name
        self.inputs = [arguments(dtype, count, seed) for seed in range(function.operands)]
        # NumPy knows the special cases, and where a result overflows or vanishes.
        self.nearest = getattr(np, name)(*self.inputs)
        ordinary = np.all([np.isfinite(x) & (x != 0) for x in (*self.inputs, self.nearest)], axis=0)
        scales = [self.nearest, *(self.inputs if name == "logaddexp" else ())]
        largest = np.max(np.nan_to_num(np.abs(scales), posinf=0), axis=0)
        self.ulp = np.spacing(np.minimum(largest, np.nextafter(info.max, 0))).astype("float64")
        self.remainder = np.zeros(len(ordinary))
        for k in np.flatnonzero(ordinary):
            exact = function.exact(*(mpmath.mpf(float(x[k])) for x in self.inputs))
            self.remainder[k] = (exact - float(self.nearest[k])) / self.ulp[k]

    def error(self, device: xp.Device) -> tuple[float, tuple[float, ...]]:
        """The largest error on a device, and where it is. A wrong special value counts as inf."""
        operands = (xp.asarray(x, device=device) for x in self.inputs)
        result, nearest = np.asarray(getattr(xp, self.name)(*operands)), self.nearest
        errors = np.abs((result.astype("float64") - nearest) / self.ulp - self.remainder)
        special = (result == nearest) | (np.isnan(result) & np.isnan(nearest))
        errors = np.where(np.isfinite(errors), errors, np.where(special, 0, np.inf))
        errors[(result == 0) & (nearest == 0) & (np.signbit(result) != np.signbit(nearest))] = (
            np.inf
        )
        if result.dtype == "float32" and not device.handle.single_fp_config & _SUBNORMALS:
            for x in (*self.inputs, nearest):
                errors[(x != 0) & (np.abs(x) < np.finfo(x.dtype).smallest_normal)] = 0
        worst = errors.argmax()
        return errors[worst], tuple(float(x[worst]) for x in self.inputs)


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance.accuracy", description=__doc__)
    parser.add_argument("--count", type=int, default=20_000, help="arguments for each function")
    count = parser.parse_args().count
    # Naming a device's own family makes it run specialised kernels, with the widest vectors.
    devices = [
        xp.Device(device.handle, device.index, "gpu" if device.gpu_kernels else "cpu")
        for device in xp.__array_namespace_info__().devices()
    ]
    columns = {"float32": devices, "float64": [device for device in devices if device.has_float64]}
    header = [f"{device.platform}, {dtype}" for dtype in columns for device in columns[dtype]]
    print("| Function |", " | ".join(header), "|\n" + "|---" * (len(header) + 1) + "|")
    failures = []
    for name, function in sorted(FUNCTIONS.items()):
        cells = []
        for dtype in filter(columns.get, columns):
            with np.errstate(all="ignore"), mpmath.workprec(160):
                reference = Reference(name, dtype, count)
                results = [reference.error(device) for device in columns[dtype]]
            for device, (error, where) in zip(columns[dtype], results):
                cells.append(f"{math.ceil(error * 10) / 10}" if error < 1e6 else f"{error:.1g}")
                if error > function.bound:
                    failures.append(f"{name}{where} in {dtype} on {device}: {error:.3g} ulp")
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)
    print(*failures, sep="\n", end="\n" * bool(failures))
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
