"""Runs NPBench's NumPy programs on jitarray, and compares their results with NumPy's.

Each runs two ways: "bound", with its module's `np` set to jitarray, and "unedited", under
`python -m jitarray run`. Both get inputs that were made with NumPy and uploaded.
"""

import argparse
import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks import npbench
from benchmarks.peers import OURS
from benchmarks.processes import Prepared, each_prepared

_WAYS = ("bound", "unedited")
_DRIVER = """\
import sys
from pathlib import Path

import program

import jitarray
from benchmarks import calls

if program.np.asarray is not jitarray.asarray:
    raise SystemExit("the program's `import numpy` didn't give jitarray")
calls.main(Path(sys.argv[1]), getattr(program, {function!r}))
"""


def _run(prepared: Prepared, way: str) -> dict:
    if way == "bound":
        return prepared.run(OURS, 1)
    program, folder = prepared.case, prepared.folder / "script"
    folder.mkdir()
    shutil.copy(program.path("_numpy"), folder / "program.py")
    driver = folder / "driver.py"
    driver.write_text(_DRIVER.format(function=program.info["func_name"]), encoding="utf-8")
    return prepared.run(OURS, 1, command=("-m", "jitarray", "run", driver))


def _runs(ways: list[str], prepared: Prepared) -> dict[str, dict]:
    return {way: _run(prepared, way) for way in ways}


def _verdict(program: npbench.Program, run: dict) -> str:
    if "stopped_ms" in run:
        return "FAILS: not finished within the limit"
    if "failure" in run:
        return f"FAILS: {run['failure']}"
    within = f", within {run['error']:.0e}" if run["error"] else ""
    return f"NumPy's results{within}{program.extent()}"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance.npbench", description=__doc__)
    parser.add_argument("checkout", type=Path, help="of spcl/npbench, at commit f2d7f27d")
    parser.add_argument("names", nargs="*", help="programs; by default, all")
    parser.add_argument("--preset", choices=npbench.PRESETS, default="S")
    parser.add_argument("--way", choices=_WAYS, help="by default, both")
    parser.add_argument("--limit", type=float, default=120, help="seconds for a program")
    parser.add_argument("--jobs", type=int, default=1, help="programs to prepare at once")
    parser.add_argument("--verbose", action="store_true", help="show each failure's traceback")
    options = parser.parse_intermixed_args()
    if not options.limit > 0 or options.jobs < 1:
        parser.error("--limit and --jobs must be positive")
    programs = {p.name: p for p in npbench.programs(options.checkout, options.preset)}
    if unknown := [name for name in options.names if name not in programs]:
        parser.error(f"there is no program {unknown[0]!r}; they are {', '.join(programs)}")
    chosen = [programs[name] for name in options.names or programs]

    failed: dict[str, list[str]] = {way: [] for way in _WAYS if options.way in (way, None)}
    # A first call gets twice the limit.
    work, limit = partial(_runs, list(failed)), options.limit / 2
    print(f"{'program':25} {'way':8} {'seconds':>8} {'fallbacks':>9}")
    for program, runs in each_prepared(chosen, work, False, limit, options.jobs):
        for way, run in runs.items():
            seconds, fallbacks = "", ""
            if run.get("calls"):
                seconds, fallbacks = f"{run['calls'][0] / 1e3:.2f}", len(run["fallbacks"])
            print(f"{program.name:25} {way:8} {seconds:>8} {fallbacks:>9} ", _verdict(program, run))
            if "failure" in run or "stopped_ms" in run:
                failed[way].append(program.name)
            print(run.get("stderr", "") if options.verbose else "", end="", flush=True)
    for way, names in failed.items():
        passed = f"{len(chosen) - len(names)} of {len(chosen)} give NumPy's results on the device"
        print(f"{way}: {passed}" + (f"; not {', '.join(sorted(names))}" if names else ""))
    return int(any(failed.values()))


if __name__ == "__main__":
    sys.exit(main())
