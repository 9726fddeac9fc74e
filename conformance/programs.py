"""Runs random programs on jitarray and on NumPy, and shows the first one that they disagree on."""

import argparse
import logging
import sys

import jitarray as xp
from tests.programs.machine import KINDS, ProgramFailed, Tally, run_programs
from tests.programs.runner import log

# The kinds take turns, so that a run that is cut short has some of each.
_ROUND = 1000


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m conformance.programs", description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="programs to run")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--specialised",
        type=float,
        default=0.03,
        help="the share of programs that build their own kernels, which is far slower",
    )
    parser.add_argument("--no-float64", action="store_true", help="as on a device that lacks it")
    parser.add_argument("--verbose", action="store_true", help="show each line, to trace a crash")
    options = parser.parse_args()
    if options.count < 1 or not 0 <= options.specialised <= 1:
        parser.error("--count must be positive, and --specialised from 0 to 1")

    if options.verbose:
        log.addHandler(logging.StreamHandler())
        log.setLevel(logging.DEBUG)
    print(xp.__array_namespace_info__().default_device())
    tallies = {kind: Tally() for kind in KINDS}
    for total in (*range(_ROUND, options.count, _ROUND), options.count):
        each = int(total * options.specialised / (len(KINDS) - 1))
        try:
            for kind, tally in tallies.items():
                count = total - each * (len(KINDS) - 1) if kind == "general" else each
                run_programs(kind, count, options.seed, tally, not options.no_float64)
        except ProgramFailed as failure:
            print(f"A program failed. {failure}\n")
            return 1
        finally:
            counts = {kind: len(tally.programs) for kind, tally in tallies.items()}
            listed = ", ".join(f"{count:,} {kind}" for kind, count in counts.items())
            lines = sum(tally.lines for tally in tallies.values())
            print(
                f"{sum(counts.values()):,} programs passed: {listed}; {lines:,} lines", flush=True
            )
    return 0


if __name__ == "__main__":
    sys.exit(main())
