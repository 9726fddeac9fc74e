"""Compares a library's results with NumPy's."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

_SINGLE, _DOUBLE = 2e-5, 1e-12
# The peers' sums down a long column lose two more digits.
_PEERS = 100


class Wrong(Exception):
    """A result is not NumPy's, or was computed on the host."""


@dataclass(frozen=True)
class Leeway:
    """How far a result may lie from NumPy's."""

    # Against the largest element of NumPy's result. Integers must be equal.
    tolerance: float
    # The share of elements that may differ by more.
    strays: float = 0


def usual_leeway(inputs: Iterable[object], peer: bool = False) -> Leeway:
    """For well-conditioned work, in the lowest precision among its inputs."""
    single = any(getattr(a, "dtype", "") in ("float32", "complex64") for a in inputs)
    return Leeway((_SINGLE if single else _DOUBLE) * (_PEERS if peer else 1))


def _pieces(*arrays: np.ndarray) -> Iterator:
    """Pieces that fit the cache, since a result can have gigabytes."""
    return np.nditer(arrays, ["external_loop", "buffered", "zerosize_ok"], buffersize=1 << 16)


def _gaps(result: np.ndarray, expected: np.ndarray) -> np.ndarray:
    if expected.dtype.kind not in "fc":
        return np.where(result == expected, 0, np.inf)
    with np.errstate(invalid="ignore"):
        gaps = np.abs(result - expected)
    if np.isnan(gaps.max()):
        same = (result == expected) | (np.isnan(result) & np.isnan(expected))
        gaps = np.where(same, 0, np.where(np.isnan(gaps), np.inf, gaps))
    return gaps


def _error(name: str, result: np.ndarray, expected: np.ndarray, leeway: Leeway) -> float:
    if result.shape != expected.shape:
        raise Wrong(f"{name} has shape {result.shape}, and NumPy's has {expected.shape}")
    sizes = (np.max(np.abs(a), where=np.isfinite(a), initial=0) for a in _pieces(expected))
    scale = float(max(sizes, default=0)) or 1.0
    worst, strays = 0.0, 0
    for pair in _pieces(result, expected):
        gaps = _gaps(*pair)
        worst = max(worst, float(gaps.max()) / scale)
        strays += np.count_nonzero(gaps > leeway.tolerance * scale)
    if strays > leeway.strays * expected.size:
        extent = f", by up to {worst:.1e} of its largest" if math.isfinite(worst) else ""
        raise Wrong(f"{name} differs from NumPy's in {strays} of {expected.size} elements{extent}")
    return min(worst, leeway.tolerance)


def check(results: dict[str, object], expected: dict[str, object], leeway: Leeway) -> float:
    """A bound on the errors of all but the strays, against the largest element. May raise Wrong."""
    if results.keys() != expected.keys():
        raise Wrong(f"it gives {list(results)}, and NumPy gives {list(expected)}")
    return max(
        _error(name, np.asarray(results[name]), np.asarray(value), leeway)
        for name, value in expected.items()
    )


def named(returned: object) -> dict[str, object]:
    """What a function returned, by the names that messages use."""
    values = returned if isinstance(returned, tuple) else () if returned is None else (returned,)
    return {f"result {k}": value for k, value in enumerate(values)}
