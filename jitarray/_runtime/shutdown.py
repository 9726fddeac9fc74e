"""Keeps daemon threads out of the drivers once Python has begun to exit.

Python ends such a thread as it comes back from a call, by unwinding its stack. Through the C++ of
pyopencl, that aborts the process. So the exiting thread takes our locks and never gives them back.
"""

import atexit
import os
from contextlib import suppress
from typing import Any

from . import pocl_folder
from .device import opened_devices
from .opencl import cl

# Longer than a build or a wait takes. Past it, exit goes ahead.
_PATIENCE_SECONDS = 120


class _LastHandler:
    """Acts when `atexit` lets go of it, which is after every handler has run.

    A handler of our own would come before some of the user's, which may join a working thread.
    """

    def __init__(self, discovery_lock: Any) -> None:
        self._discovery_lock, self._process = discovery_lock, os.getpid()

    def __call__(self) -> None:
        pass

    def __del__(self) -> None:
        if os.getpid() != self._process:
            return
        self._discovery_lock.acquire(timeout=_PATIENCE_SECONDS)
        # In the order that a move between devices takes them.
        for device in sorted(opened_devices(), key=id):
            if device.lock.acquire(timeout=_PATIENCE_SECONDS):
                # A driver's own threads must not be running kernels when its library is unloaded.
                with suppress(cl.Error):
                    device.queue.finish()
        pocl_folder.remove()


def stop_threads_at_exit(discovery_lock: Any) -> None:
    """Call this once, as the drivers start."""
    atexit.register(_LastHandler(discovery_lock))
