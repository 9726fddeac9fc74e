"""Keeps Ctrl-C from landing between a launch that overwrites an input and the record of it.

The graph would still hold the work as pending, and would run it again on its own result.
"""

# The public module turns handlers into enums and back, which takes as long as a launch.
import _signal as signal  # type: ignore[import-not-found]
import threading
from typing import Any


class Uninterrupted:
    """Holds Ctrl-C back until the end of a `with` block."""

    __slots__ = ("_caught", "_handler")

    def __enter__(self) -> None:
        self._caught: Any = None
        self._handler: Any = None
        # Only Python's handlers raise, and only in the main thread.
        is_main = threading.current_thread() is threading.main_thread()
        if is_main and callable(signal.getsignal(signal.SIGINT)):
            self._handler = signal.signal(signal.SIGINT, self._catch)

    def _catch(self, *details: Any) -> None:
        self._caught = details

    def __exit__(self, *details: object) -> None:
        if self._handler:
            signal.signal(signal.SIGINT, self._handler)
            if self._caught:
                self._handler(*self._caught)
