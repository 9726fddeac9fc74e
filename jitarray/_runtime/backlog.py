"""Keeps Python from running far ahead of a device.

Queued launches take the driver's memory, and Ctrl-C can't end a wait for them. So launches are
counted in batches, and a batch begins only once the last but one has run. The device still has
a whole batch to work on meanwhile.
"""

from typing import Any

from .opencl import cl

_BATCH_LAUNCHES = 1024
# Memory traffic that takes some tens of milliseconds.
_BATCH_BYTES = {"cpu": 1 << 30, "gpu": 1 << 35}


class Backlog:
    """What is left of the present batch. A launch takes `launch_bytes` and its own traffic."""

    __slots__ = ("_batch_bytes", "_marker", "_queue", "launch_bytes", "room")

    def __init__(self, queue: Any, device_type: str) -> None:
        self._queue = queue
        self._marker: Any = None
        self.room = self._batch_bytes = _BATCH_BYTES[device_type]
        self.launch_bytes = self.room // _BATCH_LAUNCHES

    def catch_up(self, nbytes: int) -> None:
        """Begin a batch with a launch that moves `nbytes`."""
        earlier, self._marker = self._marker, cl.enqueue_marker(self._queue)
        self._queue.flush()
        if earlier is not None:
            earlier.wait()
        self.room = self._batch_bytes - nbytes

    def join(self) -> None:
        """Before a read on a CPU, wait in a way that puts this thread to work.

        Intel's runtime counts on it as one of its workers, but lets it idle in a read of a queue
        that has been flushed.
        """
        if self._marker is not None:
            self._queue.finish()
            self._marker = None
