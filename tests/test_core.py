"""The compiled core is the one that runs, unless it is turned off or its sources have changed."""

import os
import shutil
import subprocess
import sys
from importlib import import_module

import pytest

from jitarray import _hot

REPORT = "import jitarray as xp; print(xp._hot.IN_USE, xp._engine.nodes.__file__[-3:])"
pytestmark = pytest.mark.skipif(_hot.IN_USE != "compiled", reason="needs the compiled core")


def reported(folder, **environment):
    command = [sys.executable, "-c", REPORT]
    return subprocess.check_output(command, cwd=folder, env=os.environ | environment, text=True)


def test_every_module_of_the_core_is_the_compiled_one():
    files = _hot.compiled_files()
    assert {name: import_module(name).__file__ for name in files} == {
        name: str(path) for name, path in files.items()
    }


def test_it_can_be_turned_off(tmp_path):
    assert reported(tmp_path, JITARRAY_CORE="Python") == "Python, as JITARRAY_CORE asks .py\n"


def test_an_edited_source_runs_instead_of_its_old_build(tmp_path):
    copy = shutil.copytree(_hot.PACKAGE, tmp_path / "jitarray")
    assert reported(tmp_path).startswith("compiled")
    with (copy / "_layout.py").open("a") as file:
        file.write("# An edit\n")
    assert reported(tmp_path).startswith("Python, which is several times slower")
