"""The modules that run for every operation, and their compiled form if the install made one.

They are ordinary Python. `scripts/compile_core.py` compiles the same files with Cython, and takes
the types from their annotations. The aliases here mark what may become a C number or a C array.
"""

import hashlib
import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path
from typing import Any, TypeAlias

# An integer that fits 64 signed bits, and a float.
Word: TypeAlias = int
Real: TypeAlias = float
# Memory that holds such integers, such floats, or floats of 32 bits.
Words: TypeAlias = Any
Doubles: TypeAlias = Any
Singles: TypeAlias = Any

MODULES = tuple(
    f"jitarray.{name}"
    for name in """
    _plumbing _dtypes _layout _runtime.memory _runtime.essentials _runtime.program _engine.nodes
    _engine.known _engine.record _engine.write _engine.schedule.trace _engine.schedule.listing
    _engine.schedule.tiling _engine.schedule.map_plan _engine.schedule.reduce_plan
    _engine.schedule.boxes _engine.execute.encoding _engine.execute.tape _engine.execute.choice
    _engine.execute.compute _engine.execute.reduce _engine.execute.launch _routines.host
    _routines.shape _routines.elementwise _routines.keys _routines.indexing _routines.reduce
    _routines.matmul _array _scalar _api.dispatch
    """.split()
)
PACKAGE = Path(__file__).parent
# The first module's compiled form has a source of its own.
PLUMBING = (PACKAGE / "_plumbing.pyx", PACKAGE / "_plumbing.pxd")


def source_of(module: str) -> Path:
    return PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")


def compiled_files() -> dict[str, Path]:
    """Where each compiled module is. The folder is named by the sources, so none is ever stale."""
    sources = (*map(source_of, MODULES), *PLUMBING)
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources))
    folder = PACKAGE / "_compiled" / digest.hexdigest()[:16]
    return {module: folder / f"{module}{EXTENSION_SUFFIXES[0]}" for module in MODULES}


class _Finder:
    def __init__(self, files: dict[str, Path]) -> None:
        self._files = files

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        return spec_from_file_location(name, self._files[name]) if name in self._files else None


def _choose() -> str:
    """Have `import` find the compiled modules, if it should. Returns which core runs, and why."""
    if os.environ.get("JITARRAY_CORE", "").lower() == "python":
        return "Python, as JITARRAY_CORE asks"
    files = compiled_files() if (PACKAGE / "_compiled").is_dir() else {}
    if not files or not all(path.exists() for path in files.values()):
        return (
            "Python, which is several times slower on small arrays. Install jitarray again, with a "
            "C compiler and Python's headers at hand, to compile it"
        )
    sys.meta_path.insert(0, _Finder(files))
    return "compiled"


IN_USE = _choose() if __name__ == "jitarray._hot" else ""
