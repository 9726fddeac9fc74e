"""Runs SciPy's own tests of the functions that `jitarray.scipy` has, with its modules for SciPy's.

The lists in scipy_tests/ name the test files, and the causes of the failures that are known.
Arguments that aren't listed here go to pytest, such as `-n 8` or `-k median`.
"""

import importlib.util
import json
import re
import sys
import tomllib
from collections import Counter
from pathlib import Path

from .library import parser_for
from .runner import HERE, cause_of, judge, print_table, run_pytest

_LISTS = [tomllib.loads(path.read_text("utf-8")) for path in sorted(HERE.glob("scipy_tests/*"))]
# Each file, and a pattern for those of its tests that are about our functions.
FILES = [(name, pattern) for each in _LISTS for name, pattern in each["files"].items()]
_KNOWN = [entry for each in _LISTS for entry in each.get("failure", [])]


def _kind(test: dict) -> str:
    if test["outcome"] == "passed":
        fallbacks = test["metadata"]["fallbacks"]
        return "outside" if "a dtype" in fallbacks else "on host" if fallbacks else "passed"
    # Such a test uses a private name, or a dtype that we lack.
    return "outside" if (cause_of(test, _KNOWN) or {}).get("outside") else "failed"


def main() -> int:
    options, others = parser_for(__doc__).parse_known_args()
    folder = Path(importlib.util.find_spec("scipy").origin).parent
    files = sorted({str(folder / name) for name, _ in FILES if re.search(options.only, name)})
    # The lists are for SciPy 1.18, and an older one lacks a few of the files.
    files = [name for name in files if Path(name).exists()]
    if not files:
        raise SystemExit(f"no test file matches {options.only!r}")
    settings = ["-c", str(HERE / "pytest.ini"), f"--rootdir={folder}", f"--confcutdir={folder}"]
    settings += [f"--sample={options.sample}", "-m", "not slow and not xslow"]
    status, tests = run_pytest("scipy_modules", folder.parent, [*settings, *others, *files])
    # One that passes without reaching a function of ours says nothing about them.
    tests = [k for k in tests if k["outcome"] != "passed" or k["metadata"]["reached"]]
    print_table(tests, lambda path: "/".join(path.parts[: 1 + ("linalg" in path.parts[1:2])]))
    kinds = Counter(_kind(test) for test in tests if test["outcome"] != "skipped")
    counted = kinds.total() - kinds["outside"]
    print(f"{kinds['on host']} passed with some call left to the host")
    print(f"{kinds['outside']} tests use a private name, or a dtype that jitarray lacks")
    print(f"{kinds['passed']} of the other {counted} tests passed on the device")
    if options.report:
        options.report.write_text(json.dumps({"tests": tests}), encoding="utf-8")
    return judge(_KNOWN, status, tests)


if __name__ == "__main__":
    sys.exit(main())
