"""Times jitarray on the default device beside the installed peers, and writes JSON."""

import argparse
import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path

import jitarray

from . import (
    algebra_rows,
    dask_rows,
    elementwise_rows,
    kernels,
    npbench,
    order_rows,
    overhead_rows,
    peers,
    random_rows,
    results,
    routine_rows,
    scipy_rows,
    tables,
    workload_rows,
)
from .peers import OURS
from .processes import Prepared, each_prepared
from .results import GROUPS, Runs
from .row import Row

_SIZES = {"cpu": 1 << 24, "gpu": 1 << 27}
# A group, one of its rows, and each library's run.
Measured = Iterator[tuple[str, str, Runs]]


def _program_runs(names: list[str], prepared: Prepared) -> Runs:
    program, runs = prepared.case, {}
    for name in names:
        if name == "CuPy" and not program.path("_cupy").exists():
            runs[name] = {"failure": "NPBench has no CuPy version"}
        else:
            # A peer keeps its usual cache: it builds in its first call, so that only saves waiting.
            runs[name] = prepared.run(name, caches=name if name == OURS else None)
    runs[OURS]["preset"] = program.preset
    return runs


def _programs(cases: list, gpu: bool, options: argparse.Namespace) -> Measured:
    work = partial(_program_runs, peers.installed("Programs", gpu))
    for program, runs in each_prepared(cases, work, gpu, options.limit, options.jobs):
        yield "Programs", program.name, runs


def _scipy_calls(cases: list, gpu: bool, options: argparse.Namespace) -> Measured:
    def work(prepared: Prepared) -> Runs:
        names = peers.installed("SciPy", gpu)
        return {name: prepared.run(name, caches=name if name == OURS else None) for name in names}

    for call, runs in each_prepared(cases, work, gpu, options.limit, options.jobs):
        yield "SciPy", call.name, runs


def _first_call(run: dict) -> dict:
    if "failure" in run or not run["calls"]:
        return run
    return {"ms": run["calls"][0], "builds": run["builds"][:1]}


def _workloads(cases: list, gpu: bool, options: argparse.Namespace) -> Measured:
    """First run is the first call of Real work's processes."""
    later = peers.installed("Real work", gpu)

    def work(prepared: Prepared) -> Runs:
        names = peers.installed("First run", gpu)
        return {name: prepared.run(name, 4 if name in later else 1, caches=name) for name in names}

    for workload, runs in each_prepared(cases, work, gpu, options.limit, options.jobs):
        yield "Real work", workload.name, {name: runs[name] for name in later}
        yield "First run", workload.name, {name: _first_call(run) for name, run in runs.items()}


def _kernels(group: str, rows: list[Row], gpu: bool, options: argparse.Namespace) -> Measured:
    timer = kernels.timer_for(group, options.seconds, options.brief)
    for row, runs in kernels.measure(rows, peers.installed(group, gpu), gpu, timer, options.jobs):
        yield group, row, runs


def _every_group(gpu: bool, size: int, options: argparse.Namespace) -> dict[str, list]:
    shrink, preset = options.shrink, options.preset or ("L" if gpu else "M")
    groups = dict.fromkeys(("Real work", "First run"), workload_rows.workloads(gpu, shrink))
    groups["Programs"] = npbench.programs(options.npbench, preset) if options.npbench else []
    groups["SciPy"] = scipy_rows.calls(shrink)
    groups |= overhead_rows.groups(shrink) | elementwise_rows.groups(size)
    groups |= order_rows.groups(size, shrink) | routine_rows.groups(shrink)
    groups |= random_rows.groups(size, shrink) | algebra_rows.groups(gpu, shrink)
    return groups | dask_rows.groups(gpu, size)


def _chosen_groups(parser: argparse.ArgumentParser, options: argparse.Namespace) -> list[str]:
    chosen = set() if options.groups else set(GROUPS)
    for start in options.groups:
        if not (names := {name for name in GROUPS if name.lower().startswith(start.lower())}):
            parser.error(f"no group starts with {start!r}; they are {list(GROUPS)}")
        chosen |= names
    if "Programs" in chosen and not options.npbench:
        if options.groups:
            parser.error("Programs needs --npbench, the path of a checkout of NPBench")
        print("Programs is left out: it needs --npbench.")
        chosen.remove("Programs")
    if chosen & (together := {"Real work", "First run"}):
        chosen |= together
    return [name for name in GROUPS if name in chosen]


def _show(group: str, row: str, runs: Runs) -> None:
    times = ", ".join(f"{name} {tables.time_of(run)}" for name, run in runs.items())
    print(f"{group + ': ' + row:44} {times}", flush=True)
    for name, run in runs.items():
        if "failure" in run:
            print(f"    {name}: {run['failure'][:200]}", flush=True)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("groups", nargs="*", help="the starts of groups' names; by default, all")
    add("--rows", nargs="+", default=[], metavar="NAME", help="only these rows or programs")
    add("--skip", nargs="+", default=[], metavar="NAME", help="not these rows or programs")
    add("--npbench", type=Path, metavar="PATH", help="a checkout of NPBench, for Programs")
    add("--preset", choices=npbench.PRESETS, help="by default, M on a CPU and L on a GPU")
    add("--limit", type=float, default=60, help="seconds for a call of a program or workload")
    add("--seconds", type=float, default=0.5, help="for each library's calls of a kernel's row")
    add("--brief", action="store_true", help="no more of those calls than fill the seconds")
    add("--shrink", type=Fraction, default=1, help="divides sizes; 0.1 grows them")
    add("--jobs", type=int, default=1, help="rows to prepare at once, if a GPU leaves cores free")
    add("--output", type=Path, default=Path("benchmark.json"))
    return parser


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if not (options.limit > 0 and options.shrink > 0 and options.jobs > 0):
        parser.error("--limit, --shrink and --jobs must be positive")
    chosen = _chosen_groups(parser, options)
    device = jitarray.__array_namespace_info__().default_device()
    gpu, size = device.type == "gpu", _SIZES[device.type] // options.shrink
    groups = _every_group(gpu, size, options)
    found = results.start(device, options.shrink)
    found["groups"] = {name: dict.fromkeys(row.name for row in groups[name]) for name in chosen}
    known = [row for rows in found["groups"].values() for row in rows]
    if unknown := [name for name in options.rows + options.skip if name not in known]:
        parser.error(f"these groups have no row {unknown[0]!r}; they have {known}")
    wanted = set(options.rows or known) - set(options.skip)

    print(f"{device}. Times are in ms. Every result is checked against NumPy's.", flush=True)
    failures = 0
    for name in chosen:
        rows = [row for row in groups[name] if row.name in wanted]
        if name == "Streaming":
            found["copy_gb_per_s"] = kernels.copy_bandwidth(device, size, options.seconds)
        if name == "First run":
            continue
        measure = {"Programs": _programs, "Real work": _workloads, "SciPy": _scipy_calls}.get(name)
        for group, row, runs in (measure or partial(_kernels, name))(rows, gpu, options):
            ours = runs[OURS]
            failures += "failure" in ours
            if group == "Streaming" and "failure" not in ours:
                ours["copy_share"] = ours["bytes"] / ours["ms"] / 1e6 / found["copy_gb_per_s"]
            found["groups"][group][row] = runs
            results.write(found, options.output)
            _show(group, row, runs)
    for name, group in found["groups"].items():
        print(name, *tables.figures(group), *tables.caveats(group), sep="\n    ")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
