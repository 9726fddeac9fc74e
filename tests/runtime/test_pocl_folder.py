"""PoCL works whatever the state of its own cache, and leaves nothing behind."""

import os

import pytest

from jitarray._runtime import discovery
from jitarray._runtime.opencl import POCL
from tests.helpers import run_python

# Opening a device builds and runs a kernel.
OPEN = "device = xp.__array_namespace_info__().default_device(); print(device.platform)\n"


@pytest.fixture
def run(tmp_path, monkeypatch):
    if os.name != "posix" or not any(POCL in c.description for c in discovery.candidates()):
        pytest.skip("needs PoCL")
    monkeypatch.delenv("POCL_CACHE_DIR", raising=False)
    (tmp_path / "tmp").mkdir()
    folders = {"TMPDIR": "tmp", "XDG_CACHE_HOME": "home", "JITARRAY_CACHE_DIR": "ours"}
    settings = {name: str(tmp_path / folder) for name, folder in folders.items()}
    return lambda code, **more: run_python(code, JITARRAY_DEVICE=POCL, **settings, **more)


def test_an_unusable_cache_folder(run, tmp_path):
    (tmp_path / "home").touch()
    assert run(OPEN).stdout == f"{POCL}\n"
    assert not any((tmp_path / "tmp").iterdir())


def test_a_users_folder_is_used_and_a_damaged_default_one_is_not(run, tmp_path):
    default = tmp_path / "home/pocl/kcache"
    assert run(OPEN, POCL_CACHE_DIR=str(default)).stdout == f"{POCL}\n"
    assert any(default.rglob("*.so"))
    for path in filter(os.path.isfile, default.rglob("*")):
        os.truncate(path, path.stat().st_size // 8)
    assert run(OPEN).stdout == f"{POCL}\n"


def test_our_cache_spares_pocl_all_compiling(run):
    compiled = ["Built a" in run(OPEN, POCL_DEBUG="general").stderr for _ in range(2)]
    assert compiled == [True, False]


def test_children_neither_share_nor_delete_nor_leave_a_folder(run, tmp_path):
    killed = f"import jitarray as xp, os; {OPEN}os._exit(0)"
    code = f"""
        import atexit, os, subprocess, sys, tempfile
        def count():
            print(len(os.listdir(tempfile.gettempdir())), flush=True)
        atexit.register(count)
        xp.__array_namespace_info__().default_device()
        assert "POCL_CACHE_DIR" not in os.environ
        if os.fork() == 0:
            atexit.unregister(count)
            sys.exit()
        os.wait()
        count()
        for _ in range(2):
            subprocess.run([sys.executable, "-c", {killed!r}], capture_output=True, check=True)
    """
    # The second child has swept the first one's folder, and the parent sweeps the second's.
    assert run(code).stdout.split() == ["1", "2"]
    assert not any((tmp_path / "tmp").iterdir())
