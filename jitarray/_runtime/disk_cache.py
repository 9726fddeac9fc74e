"""Built kernels on disk. Any fault here costs a rebuild and at most one warning."""

import hashlib
import os
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

from .. import _config

_DIGEST_BYTES = hashlib.sha256().digest_size
_warned = False


def _path(key: str) -> Path:
    return _config.cache_dir() / f"{hashlib.sha256(key.encode()).hexdigest()}.bin"


def load(key: str) -> bytes | None:
    """The binary stored under `key`, if it is there and whole."""
    try:
        data = _path(key).read_bytes()
    except OSError:
        return None
    digest, binary = data[:_DIGEST_BYTES], data[_DIGEST_BYTES:]
    return binary if hashlib.sha256(binary).digest() == digest else None


def store(key: str, binary: bytes) -> None:
    """Store a binary. The rename means that racing processes never see half a file."""
    global _warned
    path, temporary = _path(key), ""
    try:
        # The files hold code that will run, so the folder is private.
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        handle, temporary = tempfile.mkstemp(dir=path.parent, suffix=".tmp")
        with os.fdopen(handle, "wb") as file:
            file.write(hashlib.sha256(binary).digest() + binary)
        os.replace(temporary, path)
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
