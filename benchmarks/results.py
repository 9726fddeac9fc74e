"""The benchmark's JSON files, and the ratios and figures that follow from them.

A file has a `device`, a `shrink` and `groups`. A group maps each of its rows to None, until it is
measured, and then to each library's run. A run has `ms` (a median), or `calls` (each call's time),
or `stopped_ms` (the limit that a call passed), or a `failure`.
"""

import json
import os
import re
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from importlib.metadata import distributions
from pathlib import Path

from threadpoolctl import threadpool_info

import jitarray

from .peers import OURS

GROUPS = (
    "Programs", "Real work", "First run", "SciPy", "Small arrays", "Round trip", "Transfers",
    "Streaming", "Fused", "Reductions", "Order", "Routines", "Scatter", "Random",
    "matmul, square", "matmul, other", "linalg, square", "linalg, other", "FFT", "Dask",
)  # fmt: skip
Runs = dict[str, dict]


def start(device: jitarray.Device, shrink: Fraction) -> dict:
    """Results with no rows yet: what they are measured on."""
    versions = {"jitarray": jitarray.__version__}
    for each in distributions():
        if re.fullmatch("numpy|scipy|scikit-learn|numexpr|jax|dask|cupy.*", each.name or ""):
            versions.setdefault(each.name, each.version)
    pools = (pool for pool in threadpool_info() if pool["user_api"] == "blas")
    blas = {f"{pool['internal_api']} {pool.get('architecture', '')}".strip() for pool in pools}
    return {
        "device": device.identity,
        "shrink": str(shrink),
        "cores": os.cpu_count(),
        "blas": ", ".join(sorted(blas)),
        "versions": dict(sorted(versions.items())),
        "groups": {},
    }


def write(results: dict, path: Path) -> None:
    """By a rename, so that a run that is cut short leaves a whole file."""
    temporary = path.with_name(path.name + ".part")
    temporary.write_text(json.dumps(results, indent=1), encoding="utf-8")
    temporary.replace(path)


def merged(paths: Iterable[Path]) -> list[dict]:
    """One set of results for each device and size. A later file's row replaces an earlier one's."""
    wholes: dict[tuple, dict] = {}
    for path in paths:
        part = json.loads(path.read_bytes())
        whole = wholes.setdefault((part["device"], part["shrink"]), {"groups": {}})
        for name, rows in part.pop("groups").items():
            group = whole["groups"].setdefault(name, {})
            group |= {row: runs or group.get(row) for row, runs in rows.items()}
        whole |= part | {"versions": whole.get("versions", {}) | part["versions"]}
    return list(wholes.values())


def ms(run: dict) -> float | None:
    """A run's time: for one that was stopped, the limit that it passed. None if it failed."""
    if "failure" in run:
        return None
    if "stopped_ms" in run:
        return run["stopped_ms"]
    return run["ms"] if "ms" in run else min(run["calls"][1:])


@dataclass(frozen=True)
class Ratio:
    """How many times as fast as a peer we are."""

    value: float
    # "<" if our call was stopped, and ">" if the peer's was.
    bound: str = ""

    def __str__(self) -> str:
        digits = f"{self.value:,.0f}" if self.value >= 100 else f"{self.value:#.3g}"
        return f"{self.bound} {digits}×".strip()  # noqa: RUF001


def ratio(runs: Runs | None, peer: str) -> Ratio | str:
    """A row's ratio to a peer, or why it has none."""
    if not runs:
        return "not measured"
    if "failure" in runs[OURS]:
        return f"{OURS} fails"
    if peer not in runs or "failure" in runs[peer]:
        return f"{peer} doesn't run it"
    ours_stopped, peer_stopped = ("stopped_ms" in runs[name] for name in (OURS, peer))
    if ours_stopped and peer_stopped:
        return "neither finishes"
    bound = "<" if ours_stopped else ">" if peer_stopped else ""
    return Ratio(ms(runs[peer]) / ms(runs[OURS]), bound)


def peers_of(group: dict[str, Runs | None]) -> list[str]:
    names = (name for runs in group.values() for name in runs or ())
    return [name for name in dict.fromkeys(names) if name != OURS]


def best_peer(runs: Runs | None, among: Iterable[str]) -> str | None:
    times = {name: ms(runs[name]) for name in among if runs and name in runs and ms(runs[name])}
    return min(times, key=times.__getitem__, default=None)


@dataclass(frozen=True)
class Figure:
    """A group against a peer."""

    ratios: dict[str, Ratio]
    # For each reason, the rows that have no ratio.
    left_out: dict[str, list[str]]

    def mean(self, bounds: bool = True) -> Ratio:
        """The geometric mean. It is a bound if its rows' bounds all point the same way."""
        ratios = [each for each in self.ratios.values() if bounds or not each.bound]
        signs = {each.bound for each in ratios} - {""}
        value = statistics.geometric_mean(each.value for each in ratios)
        return Ratio(value, "about" if len(signs) > 1 else "".join(signs))

    def worst(self) -> str:
        return min(self.ratios, key=lambda row: self.ratios[row].value)


def figure(group: dict[str, Runs | None], *peers: str) -> Figure:
    """Each row counts against the fastest of `peers`."""
    ratios, left_out = {}, {}
    for row, runs in group.items():
        found = ratio(runs, best_peer(runs, peers) or peers[0])
        if isinstance(found, Ratio):
            ratios[row] = found
        else:
            left_out.setdefault(found, []).append(row)
    return Figure(ratios, left_out)
