"""Runs a routine's launches again without its Python, which may take longer than they do."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any

from ..._kernels.fused import LOAD
from ..._runtime.device import Device
from ..._runtime.memory import Block
from ..._runtime.program import Kernel
from ..._runtime.transfer import Stream
from ..nodes import View
from .compute import release_readers

_KEPT = 64
_MOST_LAUNCHES = 1 << 14


class Recording:
    """Launches whose buffers are numbered: the routine's arguments, and then its temporaries."""

    def __init__(self, given: Sequence[Block]) -> None:
        self._numbers = {block.buffer.int_ptr: k for k, block in enumerate(given)}
        self._given = len(given)
        self._sizes: list[int] = []
        self._launches: list[tuple[Any, ...]] = []
        self._sent: tuple[Stream, bytes, Any] | None = None
        self.is_whole = True

    def allocated(self, block: Block) -> None:
        """Note a temporary. Those that shared a buffer share one again."""
        number = self._numbers.setdefault(block.buffer.int_ptr, self._given + len(self._sizes))
        if (k := number - self._given) == len(self._sizes):
            self._sizes.append(block.nbytes)
        self._sizes[k] = max(self._sizes[k], block.nbytes)

    def sent(self, stream: Stream, data: bytes, buffer: Any) -> None:
        """Note the words of a long tape, which the next launch finds in `buffer`."""
        self._sent = stream, data, buffer

    def launched(self, kernel: Kernel, groups: int, size: int, values: Any, *more: Any) -> None:
        """Note a launch. One on other buffers is someone else's, such as a signal handler's."""
        sent, self._sent = self._sent, None
        lasting = [*(sent[2:] if sent else ()), *kernel.device.workspace]
        is_own = [hasattr(v, "int_ptr") and all(v is not each for each in lasting) for v in values]
        places = [k for k in range(len(values)) if is_own[k]]
        bindings = [(k, self._numbers.get(values[k].int_ptr)) for k in places]
        if len(self._launches) == _MOST_LAUNCHES or any(number is None for _, number in bindings):
            self.is_whole = False
            return
        unbound = [None if own else value for own, value in zip(is_own, values)]
        self._launches.append((kernel, groups, size, unbound, bindings, sent, *more))

    def play(self, device: Device, given: Sequence[Block]) -> None:
        blocks = [*given, *map(device.pool.allocate, self._sizes)]
        buffers = [block.buffer for block in blocks]
        device.flush()
        for kernel, groups, size, unbound, bindings, sent, nbytes, label in self._launches:
            if sent:
                sent[0].send(sent[1])
            values = unbound.copy()
            for place, number in bindings:
                values[place] = buffers[number]
            kernel.enqueue(groups, size, values, nbytes, label, None)


def _layout_of(view: View, blocks: list[Block], block: Block) -> tuple[Any, ...]:
    return view.dtype, view.shape, view.strides, view.offset, blocks.index(block)


def replayed(routine: Callable[..., None]) -> Callable[..., None]:
    """For a routine that works in place on views that no user can see, and returns nothing.

    Its launches must follow from their layouts and its other arguments alone. Its second call for
    these is recorded, and later ones are played. It may transfer nothing.
    """

    @wraps(routine)
    def call(*arguments: Any) -> None:
        views = [each for each in arguments if type(each) is View]
        device: Device = views[0].device
        if device.pool.recording is not None:
            return routine(*arguments)
        with device.lock:
            blocks = [release_readers(view) for view in views]
            layouts = [_layout_of(view, blocks, block) for view, block in zip(views, blocks)]
            key = routine, *layouts, *(each for each in arguments if type(each) is not View)
            kept, given = device.recordings, [*dict.fromkeys(blocks)]
            if kept.get(key):
                for block in given:
                    block.forget(None, None)
                kept[key].play(device, given)
            elif key in kept:
                recording = _recorded(device, given, lambda: routine(*arguments))
                # A write to a whole array would only have given it another node.
                nodes = zip((view.storage.node for view in views), blocks)
                if recording.is_whole and all(k.op is LOAD and k.block is b for k, b in nodes):
                    kept[key] = recording
            else:
                routine(*arguments)
                kept[key] = None
            kept[key] = kept.pop(key)
            if len(kept) > _KEPT:
                del kept[next(iter(kept))]

    return call


def _recorded(device: Device, given: list[Block], run: Callable[[], None]) -> Recording:
    device.flush()
    recording = Recording(given)
    try:
        device.pool.recording = recording
        run()
        device.flush()
    finally:
        device.pool.recording = None
    return recording
