"""Runs the Array API tests that come inside an installed library."""

import argparse
import importlib.metadata
import importlib.util
import json
import re
from pathlib import Path

from .runner import judge, known_failures, print_table, run_pytest


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, allow_abbrev=False)
    parser.add_argument("--only", default="", help="a pattern that test files' paths must contain")
    parser.add_argument("--sample", type=int, default=1, help="run a fixed one in this many tests")
    parser.add_argument("--report", type=Path, help="write each test's record here, as JSON")
    return parser


def run_suite(package: str, marker: str, options: argparse.Namespace, others: list[str]) -> int:
    """Run the test files that contain the pattern `marker`. Collecting the rest takes minutes."""
    folder = Path(importlib.util.find_spec(package).origin).parent
    files = [
        str(path)
        for path in sorted(folder.rglob("test_*.py"))
        if re.search(options.only, path.relative_to(folder).as_posix())
        and re.search(marker, path.read_text(encoding="utf-8"))
    ]
    if not files:
        raise SystemExit(f"no Array API test file of {package} matches {options.only!r}")
    # Without -c, pytest would take the settings of a project around the environment.
    settings = ["-c", str(Path(__file__).with_name("pytest.ini")), f"--rootdir={folder}"]
    settings += [f"--confcutdir={folder}", "-p", "conformance.plugins.usage"]
    status, tests = run_pytest(
        package,
        folder.parent,
        [*settings, f"--sample={options.sample}", *others, *files],
        SCIPY_ARRAY_API="1",
    )
    print_table(tests, lambda path: path.parts[0])
    if options.report:
        (distribution,) = importlib.metadata.packages_distributions()[package]
        report = {"library": f"{distribution} {importlib.metadata.version(distribution)}"}
        options.report.write_text(
            json.dumps(report | {"package": package, "tests": tests}), encoding="utf-8"
        )
    return judge(known_failures(package), status, tests)
