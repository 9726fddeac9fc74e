"""The child process that calls one program or workload with one library, as a user's script does.

It works in the folder that `processes` gives it. A case has `inputs`, `function`, `written`,
`comparable`, `leeway`, and `fetches`: whether its time includes bringing the results to the host.
"""

import fcntl
import json
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from jitarray._runtime import counters

from . import peers
from .checks import Wrong, check, named
from .kernels import counted

# Seconds for what isn't timed: starting the driver, an upload, a check.
_PATIENCE = 300


@dataclass(frozen=True)
class Job:
    case: Any
    library: str
    gpu: bool
    calls: int
    # Seconds for a call. A third or fourth is made only if it and those after the first fit too.
    limit: float
    # The file whose lock is the right to use the device.
    turn: Path


def save(path: Path, value: object) -> None:
    with path.open("wb") as file:
        pickle.dump(value, file, protocol=5)


def _load(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)


def uploaded(inputs: dict[str, object], library: peers.Library) -> dict[str, object]:
    """The inputs as a library's own arrays, dense or sparse."""

    def upload(a: object) -> object:
        if type(a).__name__ == "csr_matrix":
            return import_module(f"{library.scipy}.sparse").csr_matrix(a)
        return library.upload(a) if isinstance(a, np.ndarray) else a

    arguments = {k: upload(a) for k, a in inputs.items()}
    library.wait(*arguments.values())
    return arguments


def _prepare(case: Any, folder: Path) -> None:
    """Store the inputs and NumPy's results."""
    inputs, numpy = case.inputs(), peers.load("NumPy", False)
    save(folder / "inputs", inputs)
    arguments = uploaded(inputs, numpy)
    outputs = named(case.function(numpy)(*arguments.values()))
    outputs |= {name: arguments[name] for name in case.written(inputs, arguments)}
    save(folder / "expected", {name: np.asarray(value) for name, value in outputs.items()})


def _listen() -> dict[str, list[str]]:
    """Gathers our builds and fallbacks. `profile` would too, but it waits for each launch."""
    heard: dict[str, list[str]] = {"compile": [], "fallback": []}
    original = counters.note

    def note(kind: str, *details: object, **named: object) -> None:
        if kind in heard:
            heard[kind].append(named.get("label") or details[-1])
        original(kind, *details, **named)

    counters.note = note
    return heard


def _error(job: Job, outputs: dict[str, np.ndarray], expected: dict, inputs: dict) -> float:
    case, ours = job.case, job.library == peers.OURS
    if job.library == "CuPy" and outputs and "result 0" not in outputs:
        # A program's CuPy version may return nothing, and leave its result in an argument.
        expected = {name: expected[name] for name in outputs}
    for name, value in expected.items():
        if ours and name in outputs and outputs[name].dtype != value.dtype:
            raise Wrong(f"{name} is {outputs[name].dtype}, and NumPy's is {value.dtype}")
    return check(case.comparable(outputs), case.comparable(expected), case.leeway(inputs, not ours))


def _call(job: Job, function: Callable, inputs: dict, expected: dict, record: Path) -> None:
    case, library, heard = job.case, peers.load(job.library, job.gpu), _listen()
    run: dict = {"calls": [], "builds": [], "fallbacks": heard["fallback"]}

    def publish(**more: object) -> None:
        record.write_text(json.dumps(run | more), encoding="utf-8")

    turn = os.open(job.turn, os.O_WRONLY | os.O_CREAT)
    fcntl.flock(turn, fcntl.LOCK_EX)
    signal.setitimer(signal.ITIMER_REAL, _PATIENCE)
    # Starting the driver is no part of a call, for any library.
    library.wait(library.upload(np.zeros(1)))
    arguments, times = uploaded(inputs, library), run["calls"]
    while True:
        publish(stopped_ms=job.limit * 1e3)
        # The signal ends the process, also inside a driver. The first call has kernels to build.
        signal.setitimer(signal.ITIMER_REAL, job.limit if times else 2 * job.limit)
        start = time.perf_counter()
        outputs = named(function(*arguments.values()))
        if case.fetches:
            outputs = {name: library.fetch(value) for name, value in outputs.items()}
        else:
            library.wait(*outputs.values(), *arguments.values())
        times.append((time.perf_counter() - start) * 1e3)
        signal.setitimer(signal.ITIMER_REAL, _PATIENCE)
        run["builds"].append(len(heard["compile"]) - sum(run["builds"]))
        publish()
        if len(times) == 1:
            first = outputs if case.fetches else None
        late = len(times) > 1 and sum(times[1:]) + times[-1] > job.limit * 1e3
        if late or len(times) == job.calls:
            break
        if not case.fetches:
            del outputs, arguments
            arguments = uploaded(inputs, library)

    # Only now, since a pause between calls would give a build in the background time to end.
    if job.library == peers.OURS and not case.fetches:
        run["fallbacks"] += [f"{k} is NumPy's" for k, a in outputs.items() if type(a) is np.ndarray]
    outputs |= {name: value for name, value in arguments.items() if name in expected}
    outputs = {name: library.fetch(value) for name, value in outputs.items()}
    if not case.fetches:
        # Checking a program's large results needs no device.
        os.close(turn)
    run["error"] = max(_error(job, each, expected, inputs) for each in (outputs, first) if each)
    publish()
    if run["fallbacks"]:
        raise Wrong(f"it ran on the host: {', '.join(sorted(set(run['fallbacks'])))}")
    if job.library == peers.OURS and case.fetches:
        _, counts = counted(lambda: library.wait(*named(function(*arguments.values())).values()))
        publish(**counts)


def main(folder: Path, function: Callable | None = None) -> None:
    """Do the folder's job, with the case's own function unless one is given."""
    job = _load(folder / "job")
    if not job.calls:
        return _prepare(job.case, folder)
    function = function or job.case.function(peers.load(job.library, job.gpu))
    inputs, expected = _load(folder / "inputs"), _load(folder / "expected")
    _call(job, function, inputs, expected, folder / "run.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
