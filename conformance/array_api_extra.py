"""Runs array-api-extra's own tests on the default device.

Arguments that aren't listed here go to pytest, such as `-n 8` or `-k pad`.
"""

import argparse
import sys
from pathlib import Path

from .runner import judge, known_failures, print_table, run_pytest


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("source", type=Path, help="the unpacked sdist of the installed version")
    options, others = parser.parse_known_args()
    if not (options.source / "tests" / "main").is_dir():
        parser.error(f"{options.source} has no tests/main; docs/conformance.md says how to get it")
    arguments = ["tests/main", "--no-showlocals", "--tb=short", "-rf", *others]
    status, tests = run_pytest("array_api_extra", options.source, arguments)
    print_table(tests, lambda path: path.stem.removeprefix("test_"))
    return judge(known_failures("array_api_extra"), status, tests)


if __name__ == "__main__":
    sys.exit(main())
