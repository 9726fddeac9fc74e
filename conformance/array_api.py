"""Runs the official array-api-tests on the default device, and prints results by chapter.

Arguments that aren't listed here go to pytest, such as `-n 8` or `-k sort`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import jitarray

# The checkout and its submodule, which holds the standard's signatures and special cases.
PINNED = {
    ".": "55fcc60179efa2680ddd6cd926ddf17b83530e2b",
    "array-api": "5f847a3858875c682ae901aa22b0413bf24be9da",
}
OUTCOMES = ("passed", "failed", "skipped")


def check_commits(checkout: Path) -> None:
    for folder, pinned in PINNED.items():
        command = ["git", "-C", checkout / folder, "rev-parse", "HEAD"]
        found = subprocess.run(command, capture_output=True, text=True).stdout.strip()
        if found != pinned:
            sys.exit(
                f"{checkout / folder} is at {found or 'no git commit'}, not at {pinned}. "
                "docs/conformance.md says how to get the checkout."
            )


def run_pytest(checkout: Path, arguments: list[str]) -> tuple[int, list[dict]]:
    """pytest's exit status, and its record of each test."""
    paths = [str(Path(__file__).resolve().parents[1]), os.environ.get("PYTHONPATH")]
    environment = os.environ | {
        "ARRAY_API_TESTS_MODULE": "jitarray",
        "ARRAY_API_TESTS_VERSION": jitarray.__array_api_version__,
        "PYTHONPATH": os.pathsep.join(filter(None, paths)),
    }
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder) / "report.json"
        command = [sys.executable, "-m", "pytest", "array_api_tests", "-p", "conformance.plugin"]
        command += ["--disable-deadline", "--json-report", f"--json-report-file={report}"]
        command += ["-q", "--disable-warnings", *arguments]
        status = subprocess.run(command, cwd=checkout, env=environment).returncode
        return status, json.loads(report.read_bytes())["tests"] if report.exists() else []


def print_table(tests: list[dict]) -> None:
    chapters: dict[str, Counter[str]] = defaultdict(Counter)
    for test in tests:
        chapter = Path(test["nodeid"].partition("::")[0]).stem.removeprefix("test_")
        chapters[chapter][test["outcome"] if test["outcome"] in OUTCOMES else "failed"] += 1
    rows = [*sorted(chapters.items()), ("total", sum(chapters.values(), Counter()))]
    print(f"{'chapter':40}", *(f"{outcome:>8}" for outcome in OUTCOMES))
    for chapter, counts in rows:
        print(f"{chapter:40}", *(f"{counts[outcome]:8}" for outcome in OUTCOMES))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("checkout", type=Path, help="a clone of data-apis/array-api-tests")
    parser.add_argument("--max-examples", type=int, default=100)
    options, others = parser.parse_known_args()
    check_commits(options.checkout)
    device = jitarray.__array_namespace_info__().default_device()
    status, tests = run_pytest(
        options.checkout, [f"--max-examples={options.max_examples}", *others]
    )
    print(f"\n{device}, {options.max_examples} examples a test")
    print_table(tests)
    return status


if __name__ == "__main__":
    sys.exit(main())
