"""Large copies between the host and a GPU with memory of its own.

Only pinned memory moves at the speed of the bus, and one core can't fill or empty it that fast,
least of all when it is the first to touch a new array's pages. So several threads each take a piece
through pinned memory of their own, and one's piece travels while the others copy theirs.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from .memory import Block
from .opencl import cl

Bytes: TypeAlias = np.ndarray[Any, np.dtype[np.uint8]]

# Under this size the driver's own copy is as quick.
LEAST_BYTES = 4 << 20
_PIECE_BYTES = 8 << 20
_THREADS = min(8, os.cpu_count() or 1)


class Staging:
    """A device's pinned memory, and the threads that use it."""

    def __init__(self, queue: Any) -> None:
        self._queue = queue
        self._threads = ThreadPoolExecutor(_THREADS, "jitarray-copy")
        self._spare: list[Bytes] = []

    def write(self, block: Block, host: Bytes) -> None:
        """Fill a block."""

        def piece(pinned: Bytes, start: int) -> None:
            pinned[:] = host[start : start + len(pinned)]
            cl.enqueue_copy(self._queue, block.buffer, pinned, dst_offset=start)

        self._in_pieces(piece, len(host))

    def read(self, buffer: Any, first: int, host: Bytes) -> None:
        """Fill an array from a buffer, beginning at byte `first`."""

        def piece(pinned: Bytes, start: int) -> None:
            cl.enqueue_copy(self._queue, pinned, buffer, src_offset=first + start)
            host[start : start + len(pinned)] = pinned

        self._in_pieces(piece, len(host))

    def _pinned(self) -> Bytes:
        try:
            return self._spare.pop()
        except IndexError:
            buffer = cl.Buffer(self._queue.context, cl.mem_flags.ALLOC_HOST_PTR, _PIECE_BYTES)
            access: Any = cl.map_flags.READ | cl.map_flags.WRITE
            whole = 0, (_PIECE_BYTES,), np.dtype("u1")
            mapped: Any = cl.enqueue_map_buffer(self._queue, buffer, access, *whole)
            return mapped[0]

    def _in_pieces(self, piece: Callable[[Bytes, int], None], nbytes: int) -> None:
        size = min(_PIECE_BYTES, max(_PIECE_BYTES // 4, nbytes // _THREADS))

        def work(starts: Iterator[int]) -> None:
            pinned = self._pinned()
            for start in starts:
                piece(pinned[: min(size, nbytes - start)], start)
            self._spare.append(pinned)

        starts, helpers = iter(range(0, nbytes, size)), []
        # Once Python has begun to exit there are no more threads, and this one does it all.
        with suppress(RuntimeError):
            for _ in range(min(_THREADS, nbytes // size) - 1):
                helpers.append(self._threads.submit(work, starts))
        try:
            work(starts)
        finally:
            # After an exception this leaves the others nothing more to begin.
            deque(starts, 0)
            wait(helpers)
        for helper in helpers:
            helper.result()
