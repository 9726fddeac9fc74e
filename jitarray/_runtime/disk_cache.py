"""Built kernels on disk. Any fault here costs a rebuild and at most one warning."""

import hashlib
import os
import stat
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

from .. import _config

_DIGEST_BYTES = hashlib.sha256().digest_size
# The folder may be one that the user keeps other things in, so only these are ever deleted.
_OUR_FILES = "[0-9a-f]" * 64 + ".bin*"
MAX_BYTES = 1 << 29
_warned = False
# The bytes that this process may write before it next measures the folder.
_unmeasured = 0


def _path(key: str) -> Path:
    return _config.cache_dir() / f"{hashlib.sha256(key.encode()).hexdigest()}.bin"


def _digest(key: str, binary: bytes) -> bytes:
    # With the key in it, a file is no good under another's name.
    return hashlib.sha256(key.encode() + binary).digest()


def _is_private(status: os.stat_result) -> bool:
    """The files hold code that will run, so nobody else may have written one."""
    if os.name != "posix":
        return True
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def load(key: str) -> bytes | None:
    """The binary stored under `key`, if it is there, whole and the user's own."""
    path = _path(key)
    try:
        with path.open("rb") as file:
            data = file.read() if _is_private(os.fstat(file.fileno())) else b""
    except OSError:
        return None
    digest, binary = data[:_DIGEST_BYTES], data[_DIGEST_BYTES:]
    if _digest(key, binary) != digest:
        return None
    with suppress(OSError):
        os.utime(path)
    return binary


def _trim(folder: Path) -> None:
    """Delete the files that were used longest ago, leaving an eighth of the cap free."""
    files = []
    for path in folder.glob(_OUR_FILES):
        # Another process may be trimming too.
        with suppress(OSError):
            status = path.stat()
            files.append((status.st_mtime_ns, status.st_size, path))
    room = MAX_BYTES - MAX_BYTES // 8
    for _, size, path in sorted(files, reverse=True):
        room -= size
        if room < 0:
            with suppress(OSError):
                path.unlink()


def store(key: str, binary: bytes) -> None:
    """Store a binary. The rename means that racing processes never see half a file."""
    global _unmeasured, _warned
    path, temporary = _path(key), ""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        _unmeasured -= len(binary)
        handle, temporary = tempfile.mkstemp(prefix=path.name, dir=path.parent)
        with os.fdopen(handle, "wb") as file:
            file.write(_digest(key, binary) + binary)
        os.replace(temporary, path)
        if _unmeasured < 0:
            _unmeasured = MAX_BYTES // 8
            _trim(path.parent)
    except OSError as error:
        with suppress(OSError):
            os.unlink(temporary)
        if not _warned:
            _warned = True
            warnings.warn(
                f"jitarray can't write its kernel cache ({error}), so each process builds its "
                "kernels again. Set JITARRAY_CACHE_DIR to a writable folder.",
                stacklevel=1,
            )
