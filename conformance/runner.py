"""What the suites' commands share: running pytest, and judging its results."""

import json
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path

import jitarray

HERE = Path(__file__).resolve().parent
OUTCOMES = ("passed", "failed", "skipped")
_AS_OUTCOME = {"xfailed": "skipped", "xpassed": "passed", "error": "failed"}


def run_pytest(
    plugin: str, folder: Path, arguments: list[str], **variables: str
) -> tuple[int, list[dict]]:
    """pytest's exit status, and its record of each test. Each outcome is one of OUTCOMES."""
    paths = os.pathsep.join(filter(None, (str(HERE.parent), os.environ.get("PYTHONPATH"))))
    environment = os.environ | variables | {"PYTHONPATH": paths}
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "report.json"
        command = [sys.executable, "-m", "pytest", "-p", f"conformance.plugins.{plugin}"]
        command += ["--json-report", f"--json-report-file={report}"]
        command += ["--json-report-omit", "collectors", "keywords", "warnings"]
        command += ["-q", "--disable-warnings", *arguments]
        status = subprocess.run(command, cwd=folder, env=environment).returncode
        tests = json.loads(report.read_bytes())["tests"] if report.exists() else []
    for test in tests:
        test["outcome"] = _AS_OUTCOME.get(test["outcome"], test["outcome"])
    return status, tests


def print_table(tests: list[dict], chapter_of: Callable[[Path], str]) -> None:
    """The outcomes for each chapter, which follows from a test's file."""
    chapters: dict[str, Counter[str]] = defaultdict(Counter)
    for test in tests:
        chapters[chapter_of(Path(test["nodeid"].partition("::")[0]))][test["outcome"]] += 1
    rows = [*sorted(chapters.items()), ("total", sum(chapters.values(), Counter()))]
    print(f"\n{jitarray.__array_namespace_info__().default_device()}")
    print(f"{'chapter':40}", *(f"{outcome:>8}" for outcome in OUTCOMES))
    for chapter, counts in rows:
        print(f"{chapter:40}", *(f"{counts[outcome]:8}" for outcome in OUTCOMES))


def _error_of(test: dict) -> str:
    return "\n".join(str(test.get(stage, {}).get("longrepr", "")) for stage in ("setup", "call"))


def known_failures(suite: str) -> list[dict]:
    lists = (
        path.read_text(encoding="utf-8") for path in sorted(HERE.glob("known_failures/*.toml"))
    )
    return [entry for text in lists for entry in tomllib.loads(text).get(suite, [])]


def cause_of(test: dict, known: list[dict]) -> dict | None:
    """The first of the known failures that fits a test's name and its error."""
    name, error = test["nodeid"], _error_of(test)
    fitting = (k for k in known if re.search(k["test"], name) and re.search(k["error"], error))
    return next(fitting, None)


def judge(known: list[dict], status: int, tests: list[dict]) -> int:
    """Print each failure's known cause. The exit status is 0 only if every failure has one."""
    causes, unknown = Counter(), []
    for test in tests:
        if test["outcome"] == "failed":
            if entry := cause_of(test, known):
                causes[entry["cause"]] += 1
            else:
                unknown.append(test["nodeid"])
    for cause, count in causes.most_common():
        print(f"{count:5} known: {cause}")
    for name in unknown:
        print(f"NEW FAILURE {name}")
    # pytest gives 1 for failed tests, and more for a run that went wrong.
    return 1 if unknown else 0 if status == 1 and causes else status
