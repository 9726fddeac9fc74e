"""Imports pyopencl so that it finds Intel's pip-installed runtime. No driver starts here."""

import os
from importlib import metadata


def _register_intel_runtime() -> None:
    # The wheel's own .icd file holds a placeholder path, so the loader can't find it unaided.
    if os.environ.get("OCL_ICD_FILENAMES") or os.environ.get("OCL_ICD_VENDORS"):
        return
    for package in metadata.distributions(name="intel-opencl-rt"):
        for file in package.files or ():
            if file.name in ("libintelocl.so", "intelocl64.dll"):
                os.environ["OCL_ICD_FILENAMES"] = os.path.abspath(file.locate())
                return


_register_intel_runtime()

# pyopencl's own caches raise when their folder is unusable, and we have ours. It reads this
# variable once, on import.
_unset = "PYOPENCL_NO_CACHE" not in os.environ
os.environ.setdefault("PYOPENCL_NO_CACHE", "1")
try:
    import pyopencl as cl
    import pyopencl.tools as cl_tools
finally:
    if _unset:
        del os.environ["PYOPENCL_NO_CACHE"]

POCL = "Portable Computing Language"

__all__ = ["POCL", "cl", "cl_tools"]
