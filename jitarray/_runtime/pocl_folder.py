"""A folder of this process's own for the files that PoCL compiles through.

In its usual one, PoCL lists no device if it can't write, and aborts on a damaged file. Our own
cache keeps the binaries, and checks them.
"""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from .. import _config

if sys.platform != "win32":
    import fcntl

_PREFIX = "jitarray-pocl-"
_folder: Path | None = None


def _user_wants_pocls_cache() -> bool:
    named = Path(os.environ.get("POCL_CACHE_DIR", ""))
    # A child that started just as its parent's drivers did has inherited the parent's folder.
    if named.parts and not named.name.startswith(_PREFIX):
        return True
    switches = ("POCL_KERNEL_CACHE", "POCL_LEAVE_KERNEL_COMPILER_TEMP_FILES")
    return any(os.environ.get(name) == "1" for name in switches)


def _parent() -> Path:
    with suppress(OSError):
        # PoCL loads libraries from the folder.
        if not os.statvfs(tempfile.gettempdir()).f_flag & getattr(os, "ST_NOEXEC", 0):
            return Path(tempfile.gettempdir())
    _config.cache_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
    return _config.cache_dir().absolute()


def _sweep(parent: Path) -> None:
    """Delete the folders of processes that were killed. A living one holds a lock on its own."""
    for path in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            handle = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
                if os.fstat(handle).st_uid == os.geteuid():
                    shutil.rmtree(path)
            finally:
                os.close(handle)


def _make() -> Path:
    parent = _parent()
    _sweep(parent)
    # It gets the name that others sweep only once it is locked.
    hidden = Path(tempfile.mkdtemp(prefix=f".{_PREFIX}", dir=parent))
    try:
        fcntl.flock(os.open(hidden, os.O_RDONLY), fcntl.LOCK_SH)
    except OSError:
        hidden.rmdir()
        raise
    return hidden.rename(parent / hidden.name[1:])


@contextmanager
def offered() -> Iterator[None]:
    """Start the drivers in this block. PoCL reads the name once, so no child need inherit it."""
    global _folder
    if sys.platform != "win32" and not _user_wants_pocls_cache():
        with suppress(OSError):
            _folder = _make()
    if _folder is None:
        yield
        return
    os.environ["POCL_CACHE_DIR"] = str(_folder)
    try:
        yield
    finally:
        del os.environ["POCL_CACHE_DIR"]


def remove() -> None:
    """Delete the folder, and those that workers have left. PoCL must have no more work."""
    global _folder
    if _folder is not None:
        shutil.rmtree(_folder, ignore_errors=True)
        _sweep(_folder.parent)
        _folder = None
