"""Runs the official array-api-tests on the default device, and prints results by chapter.

Arguments that aren't listed here go to pytest, such as `-n 8` or `-k sort`.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import jitarray

from .runner import print_table, run_pytest

# The checkout and its submodule, which holds the standard's signatures and special cases.
PINNED = {
    ".": "55fcc60179efa2680ddd6cd926ddf17b83530e2b",
    "array-api": "5f847a3858875c682ae901aa22b0413bf24be9da",
}


def check_commits(checkout: Path) -> None:
    for folder, pinned in PINNED.items():
        command = ["git", "-C", checkout / folder, "rev-parse", "HEAD"]
        found = subprocess.run(command, capture_output=True, text=True).stdout.strip()
        if found != pinned:
            sys.exit(
                f"{checkout / folder} is at {found or 'no git commit'}, not at {pinned}. "
                "docs/conformance.md says how to get the checkout."
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("checkout", type=Path, help="a clone of data-apis/array-api-tests")
    parser.add_argument("--max-examples", type=int, default=100)
    options, others = parser.parse_known_args()
    check_commits(options.checkout)
    device = jitarray.__array_namespace_info__().default_device()
    status, tests = run_pytest(
        "array_api",
        options.checkout,
        [
            "array_api_tests",
            "--disable-deadline",
            f"--max-examples={options.max_examples}",
            *others,
        ],
        ARRAY_API_TESTS_MODULE="jitarray",
        ARRAY_API_TESTS_VERSION=jitarray.__array_api_version__,
        ARRAY_API_TESTS_SKIP_DTYPES="" if device.has_float64 else "float64,complex128",
    )
    print_table(tests, lambda path: path.stem.removeprefix("test_"))
    return status


if __name__ == "__main__":
    sys.exit(main())
