"""Runs a script as `python script.py` would."""

import atexit
import builtins
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any

import numpy as np

from .._api import registry
from .._runtime import counters
from .._scalar import RealScalar
from . import imports
from .report import Report


def _stand_in_for_numpy() -> None:
    registry.stands_in_for_numpy = True
    # A script's check of the version is about NumPy's.
    sys.modules["jitarray"].__version__ = np.__version__  # type: ignore[attr-defined]
    refuse = json.JSONEncoder.default

    # NumPy's float64 is a Python float, so scripts write it to JSON as it is.
    def default(self: json.JSONEncoder, o: Any) -> Any:
        return o.item() if type(o) is RealScalar and o.dtype == np.float64 else refuse(self, o)

    json.JSONEncoder.default = default  # type: ignore[method-assign]


def _hide_our_frames(error: BaseException) -> None:
    """Have Python report an uncaught error from the script's own first frame on."""
    hook, frames = sys.excepthook, error.__traceback__
    while frames and frames.tb_frame.f_globals.get("__package__") == __package__:
        frames = frames.tb_next

    def report(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        sys.excepthook = hook
        hook(kind, error.with_traceback(frames), frames)

    sys.excepthook = report


def run(script: str, arguments: Sequence[str], report: bool) -> None:
    """Run the script as `__main__`. What it raises, SystemExit too, goes on to the interpreter."""
    path, folder = os.path.abspath(script), Path(script).resolve().parent
    loader, main = imports.Loader("__main__", path), ModuleType("__main__")
    vars(main).update(__file__=path, __cached__=None, __loader__=loader, __builtins__=builtins)
    sys.argv[:] = [script, *arguments]
    if not sys.flags.safe_path:
        sys.path[0] = str(folder)
    imports.redirect_modules_beside(folder)
    _stand_in_for_numpy()
    if report:
        counters.active.append(totals := Report())
        # After the script's threads and its own exit handlers.
        atexit.register(lambda: print(totals, file=sys.stderr))
    try:
        code, sys.modules["__main__"] = loader.get_code("__main__"), main
        exec(code, vars(main))
    except BaseException as error:
        _hide_our_frames(error)
        raise
