"""Compiles the modules that jitarray/_hot.py lists. An install runs this as a hook of Hatch.

After editing one of them, run `python scripts/compile_core.py`; until then they all run as Python.
"""

import os
import runpy
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_ROOT = Path(__file__).resolve().parents[1]
# Hatch loads this file by its path, and the package's own needs aren't installed yet.
_CORE = runpy.run_path(str(_ROOT / "jitarray" / "_hot.py"))
_for_cython = runpy.run_path(str(_ROOT / "scripts" / "cython_source.py"))["for_cython"]
# With these checks a mistake raises, as it does in Python.
_SETUP = """
from Cython.Build import cythonize
from setuptools import setup

checks = dict(nonecheck=True, overflowcheck=True, auto_pickle=False, language_level=3)
checks["initializedcheck"] = False
setup(ext_modules=cythonize({files}, compiler_directives=checks, quiet=True), packages=[])
"""


def _update(path: Path, contents: bytes) -> None:
    """Leave a file alone if it is as it should be, so that it isn't compiled again."""
    path.parent.mkdir(parents=True, exist_ok=True)
    (path.parent / "__init__.py").touch()
    if not path.exists() or path.read_bytes() != contents:
        path.write_bytes(contents)


def compile_core() -> None:
    """Compile the core as it stands. It raises if it can't."""
    targets = _CORE["compiled_files"]()
    folder = _ROOT / "build" / f"core-{sysconfig.get_python_version()}"
    stems = {name: name.replace(".", "/") for name in targets}
    sources = {name: _CORE["source_of"](name).read_bytes() for name in _CORE["MODULES"][1:]}
    for path in _CORE["PLUMBING"]:
        _update(folder / "jitarray" / path.name, path.read_bytes())
    for name, (source, declarations) in _for_cython(sources).items():
        _update(folder / f"{stems[name]}.py", source)
        _update(folder / f"{stems[name]}.pxd", declarations)
    files = ["jitarray/_plumbing.pyx", *(f"{stems[name]}.py" for name in sources)]
    setup = _SETUP.format(files=files)
    # Without debugging information it takes half the time.
    flags = {"CFLAGS": f"-O2 -g0 -DNDEBUG {os.environ.get('CFLAGS', '')}"}
    options = ["-q", "build_ext", "--build-lib=built", f"--parallel={os.cpu_count() or 1}"]
    command = [sys.executable, "-c", setup, *options]
    subprocess.run(command, cwd=folder, env=os.environ | flags, check=True)

    home = next(iter(targets.values())).parent
    for other in home.parent.glob("*"):
        if other != home:
            shutil.rmtree(other)
    home.mkdir(parents=True, exist_ok=True)
    for name, target in targets.items():
        # A running process may have the old file mapped.
        target.unlink(missing_ok=True)
        shutil.copy(folder / "built" / (stems[name] + target.name.removeprefix(name)), target)


class Hook(BuildHookInterface):
    """Puts the compiled core into a wheel, if this machine can compile it."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        files = _CORE["compiled_files"]().values()
        try:
            if not all(path.exists() for path in files):
                compile_core()
        except subprocess.CalledProcessError:
            self.app.display_warning("jitarray's core can't be compiled here, so it runs as Python")
            return
        if version != "editable":
            build_data["artifacts"] += [path.relative_to(_ROOT).as_posix() for path in files]
            build_data.update(pure_python=False, infer_tag=True)


if __name__ == "__main__":
    compile_core()
