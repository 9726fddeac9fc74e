"""Runs NumPy's own tests of the functions that jitarray has, with their `np` bound to jitarray.

Arguments that aren't listed here go to pytest, such as `-n 8` or `-k median`. Our error
messages are our own, and a test stops at the first that differs; `--any-wording` lets it go on.
"""

import importlib.util
import json
import re
import sys
from pathlib import Path

from .library import parser_for
from .runner import judge, known_failures, print_table, run_pytest

FILES = {
    "_core": "einsum indexing numeric shape_base",
    "fft": "helper pocketfft",
    "lib": """arraypad arraysetops function_base histograms index_tricks io loadtxt nanfunctions
        packbits polynomial regression shape_base stride_tricks twodim_base type_check ufunclike""",
    "linalg": "linalg regression",
}


def main() -> int:
    options, others = parser_for(__doc__).parse_known_args()
    folder = Path(importlib.util.find_spec("numpy").origin).parent
    files = [f"{part}/tests/test_{k}.py" for part, names in FILES.items() for k in names.split()]
    files = [str(folder / name) for name in files if re.search(options.only, name)]
    if not files:
        raise SystemExit(f"no test file matches {options.only!r}")
    settings = ["-c", str(Path(__file__).with_name("pytest.ini")), f"--rootdir={folder}"]
    settings += [f"--confcutdir={folder}", f"--sample={options.sample}", "-m", "not slow"]
    status, tests = run_pytest("numpy", folder.parent, [*settings, *others, *files])
    print_table(tests, lambda path: f"{path.parts[0]}/{path.stem}")
    passed = [test for test in tests if test["outcome"] == "passed"]
    on_host = sum(bool(test.get("metadata", {}).get("fallbacks")) for test in passed)
    print(f"{on_host} of the {len(passed)} that passed left some call to NumPy")
    if options.report:
        options.report.write_text(json.dumps({"tests": tests}), encoding="utf-8")
    return judge(known_failures("numpy"), status, tests)


if __name__ == "__main__":
    sys.exit(main())
