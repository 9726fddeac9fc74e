"""Lists the devices, tests each, and says how to mend what is broken; or runs a script."""

import argparse
import os
import sys

import jitarray as xp

from . import _config, _hot
from ._run import script
from ._runtime import arithmetic, discovery
from ._runtime.device import Device

_COUNT = 100_000


def _fault(device: Device) -> str | None:
    """What goes wrong with a fused reduction on a device, if anything does."""
    try:
        # Odd numbers add up to a square.
        total = int(xp.sum(2 * xp.arange(_COUNT, device=device) + 1))
    except Exception as error:  # Whatever a driver raises belongs in the report.
        return f"a fused sum raised {type(error).__name__}: {error}"
    return None if total == _COUNT**2 else f"a fused sum gave {total} instead of {_COUNT**2}"


def _details(device: Device) -> str:
    precision = "float64" if device.has_float64 else "no float64"
    family = "GPU" if device.gpu_kernels else "CPU"
    memory = f"{device.pool.capacity / 2**30:.1f} GiB"
    return f"{device.compute_units} compute units, {memory}, {precision}, {family} kernels"


def list_devices() -> int:
    """Print the report. The exit status is 0 if the default device works."""
    print(f"jitarray {xp.__version__}, kernel cache in {_config.cache_dir()}")
    print(f"Core: {_hot.IN_USE}.")
    faulty = []
    for candidate in discovery.candidates():
        device = candidate.open()
        print(candidate)
        if device:
            fault = _fault(device)
            print(f"   {fault or 'works'}: {_details(device)}")
            faulty += [device] if fault else []
            for shortfall in [] if fault else arithmetic.shortfalls(device):
                print(f"   note: {shortfall}")
    try:
        default = discovery.default_device()
    except RuntimeError as error:
        print(error)
        return 1
    print(f"Default: {default}. Set JITARRAY_DEVICE to choose another.")
    if faulty or any(candidate.problem for candidate in discovery.candidates()):
        print(f"To mend a broken device, update or replace its driver. {discovery.ADVICE}")
    return int(default in faulty)


def main() -> int:
    parser = argparse.ArgumentParser("python -m jitarray", description=__doc__)
    run = parser.add_subparsers(dest="command").add_parser(
        "run",
        usage="python -m jitarray run [--report] script.py [args]",
        help="run a script, and the modules beside it, with jitarray for NumPy",
    )
    run.add_argument("--report", action="store_true", help="print where the time went, at the end")
    run.add_argument("line", nargs=argparse.REMAINDER, metavar="script.py [args]")
    options = parser.parse_args()
    if options.command is None:
        return list_devices()
    if not options.line or not os.path.exists(options.line[0]) or os.path.isdir(options.line[0]):
        run.error(f"can't open file {options.line[0]!r}" if options.line else "needs a script")
    script.run(options.line[0], options.line[1:], options.report)
    return 0


if __name__ == "__main__":
    sys.exit(main())
