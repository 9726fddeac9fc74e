"""Runs programs and workloads, in a new process for each of them and each library."""

import json
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from . import calls

_ROOT = Path(__file__).resolve().parents[1]
_CACHES = "JITARRAY_CACHE_DIR CUPY_CACHE_DIR CUDA_CACHE_PATH POCL_CACHE_DIR MESA_SHADER_CACHE_DIR"
_CHILD = "-m", "benchmarks.calls"


@dataclass(frozen=True)
class Prepared:
    """A case whose inputs, and NumPy's results, lie in a folder."""

    case: Any
    folder: Path
    gpu: bool
    limit: float

    def _start(
        self, library: str, count: int, command: Sequence[object], variables: dict[str, str]
    ) -> subprocess.CompletedProcess:
        turn = self.folder.parent / "turn"
        job = calls.Job(self.case, library, self.gpu, count, self.limit, turn)
        calls.save(self.folder / "job", job)
        paths = os.pathsep.join(filter(None, (str(_ROOT), os.environ.get("PYTHONPATH"))))
        environment = os.environ | variables | {"PYTHONPATH": paths}
        arguments = [sys.executable, *command, self.folder]
        return subprocess.run(arguments, env=environment, capture_output=True, text=True)

    def run(
        self,
        library: str,
        count: int = 4,
        caches: str | None = None,
        command: Sequence[object] = _CHILD,
    ) -> dict:
        """A library's run of up to `count` calls.

        With `caches`, every kernel cache lies in the folder of that name, which is empty at first.
        Python's `command` must end in `calls.main`.
        """
        variables = {k: str(self.folder / caches / k) for k in _CACHES.split() if caches}
        record = self.folder / "run.json"
        record.write_text("{}", encoding="utf-8")
        ended = self._start(library, count, command, variables)
        run = json.loads(record.read_bytes())
        stopped = ended.returncode == -signal.SIGALRM and "stopped_ms" in run
        if not stopped and (ended.returncode or "error" not in run):
            run.pop("stopped_ms", None)
            run |= _failure(ended)
        return run


def _failure(ended: subprocess.CompletedProcess) -> dict[str, str]:
    if ended.returncode < 0 or not ended.stderr.strip():
        reason = f"the process ended early, with status {ended.returncode}"
    else:
        reason = ended.stderr.strip().splitlines()[-1].removeprefix("benchmarks.checks.")
    return {"failure": reason, "stderr": ended.stderr[-4000:]}


def each_prepared(
    cases: Sequence[Any], work: Callable[[Prepared], Any], gpu: bool, limit: float, jobs: int
) -> Iterator[tuple[Any, Any]]:
    """Each case and what `work` returns for it, as they end.

    `jobs` cases are under way at once, and their processes take turns with the device.
    """
    # The references of several cases must leave cores free for the process that is being timed.
    variables = {"OPENBLAS_NUM_THREADS": "2"} if jobs > 1 else {}

    def one(case: Any) -> tuple[Any, Any]:
        with tempfile.TemporaryDirectory(dir=root) as folder:
            prepared = Prepared(case, Path(folder), gpu, limit)
            ended = prepared._start("NumPy", 0, _CHILD, variables)
            if ended.returncode:
                raise RuntimeError(f"NumPy fails on {case.name}:\n{ended.stderr}")
            return case, work(prepared)

    with tempfile.TemporaryDirectory() as root, ThreadPool(jobs) as pool:
        yield from pool.imap_unordered(one, cases)
