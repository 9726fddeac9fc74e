"""Runs a sample of our tests on the drivers other than the default: PoCL, Rusticl and Oclgrind.

Arguments that aren't listed here go to pytest, such as `-n 2` or `-k sort`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_ROOT = Path(__file__).resolve().parents[1]
_TOUR = [
    "tests/kernels/test_every_kernel.py",
    "--deselect",
    "tests/kernels/test_every_kernel.py::test_the_tour",
]
_SETTINGS = {
    "pocl": {"JITARRAY_DEVICE": "portable computing"},
    "rusticl": {"JITARRAY_DEVICE": "rusticl", "RUSTICL_ENABLE": "llvmpipe"},
    "oclgrind": {"JITARRAY_DEVICE": "oclgrind"},
}
# Optimised, some vector comparisons come out of the simulator as 255 instead of -1.
# It also can't run the intrinsic that inlining leaves of a function that returns a struct.
_OCLGRIND = ["oclgrind", "--data-races", "--build-options", "-cl-opt-disable -Dalways_inline="]
_PLANTED_FAULT = """
import jitarray as xp
device = xp.__array_namespace_info__().default_device()
kernel = device.kernel("kernel void fault(global int *x) { x[1000] = 1; }")
kernel.probe(device.pool.allocate(4))
device.finish()
"""


def _python(driver: str, arguments: list[str]) -> tuple[int, str]:
    """The exit status, and what Oclgrind reported: it prints a fault and carries on."""
    environment, command = os.environ | _SETTINGS[driver], [sys.executable, *arguments]
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "log")
        log.touch()
        if driver == "oclgrind":
            # The cache's keys don't have the simulator's own options.
            environment["JITARRAY_CACHE_DIR"] = folder
            command = [*_OCLGRIND, "--log", str(log), *command]
        status = subprocess.run(command, cwd=_ROOT, env=environment).returncode
        return status, log.read_text(encoding="utf-8")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("driver", choices=_SETTINGS)
    options, others = parser.parse_known_args()
    if options.driver == "oclgrind":
        _, faults = _python(options.driver, ["-c", _PLANTED_FAULT])
        if "Invalid write" not in faults:
            sys.exit("Oclgrind missed a planted write out of bounds, so its silence proves nothing")
    tests = [*_TOUR, *["tests/runtime/test_loop_limit.py"] * (options.driver == "rusticl")]
    status, faults = _python(options.driver, ["-m", "pytest", "--quiet", *tests, *others])
    print(faults, end="")
    return status or int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
