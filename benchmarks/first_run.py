"""Times a workload's first call in a new process, with every kernel cache empty and then filled."""

import json
import os
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path
from unittest import mock

import numpy as np

from jitarray._runtime import counters

from . import peers, workload_rows

GROUP = "First run"
_CACHES = ("JITARRAY_CACHE_DIR", "CUPY_CACHE_DIR", "CUDA_CACHE_PATH", "POCL_CACHE_DIR")


def _in_new_process(caches: str, *arguments: object) -> dict | None:
    """None if a peer can't run the workload."""
    command = [sys.executable, "-m", "benchmarks.first_run", *map(str, arguments)]
    environment = os.environ | {name: str(Path(caches, name)) for name in _CACHES}
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    if result.returncode and arguments[0] == peers.OURS.name:
        raise RuntimeError(result.stderr)
    return None if result.returncode else json.loads(result.stdout)


def measure(row_name: str, others: list[peers.Library], device_type: str, shrink: Fraction) -> dict:
    """A row's record, with our builds for each state of the cache."""
    record: dict = {"row": row_name, "ms": {}}
    for library in (peers.OURS, *others):
        with tempfile.TemporaryDirectory() as caches:
            arguments = caches, library.name, row_name, device_type, shrink
            if cold := _in_new_process(*arguments):
                record["ms"][library.name] = cold["ms"]
            if library is peers.OURS:
                warm = _in_new_process(*arguments)
                record |= {"builds": cold["builds"], "filled_cache": warm}
    return record


def _first_call(name: str, row_name: str, device_type: str, shrink: str) -> dict:
    others = [] if name == peers.OURS.name else peers.installed(device_type, GROUP)
    (library,) = (each for each in (peers.OURS, *others) if each.name == name)
    (rows,) = workload_rows.groups(device_type == "gpu", Fraction(shrink)).values()
    (row,) = (each for each in rows if each.name == row_name)
    generator = np.random.default_rng(0)
    # Starting the driver is part of the upload, for every library.
    inputs = [library.upload(spec.draw(generator)) for spec in row.inputs]
    run = library.prepare(row)
    # `profile` counts builds too, but it waits for each launch, and a user's run does not.
    with mock.patch.object(counters, "note") as note:
        start = time.perf_counter()
        run(*inputs)
        ms = (time.perf_counter() - start) * 1e3
    return {"ms": ms, "builds": sum(call.args[0] == "compile" for call in note.call_args_list)}


if __name__ == "__main__":
    print(json.dumps(_first_call(*sys.argv[1:])))
