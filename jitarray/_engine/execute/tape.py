"""Gathers small commands, in order, so that one launch of the general kernel runs them all.

Anything else that is queued on the device flushes the tape first. So to the rest of the engine, a
command on the tape is as good as launched. Callers hold the device's lock.
"""

from __future__ import annotations

from functools import partial
from itertools import starmap
from typing import Any

from ... import _dtypes
from ..._hot import Word
from ..._kernels import fused, general
from ..._runtime import transfer
from ..._runtime.counters import active
from ..._runtime.device import Device
from ..._runtime.memory import Block
from ..._runtime.program import Change
from ..nodes import Node
from ..schedule.listing import Listing
from ..schedule.trace import Work
from .encoding import Encoder, TooManyBuffers, Unfit

# A tape runs once it has this many words, or steps times elements, so that the device works while
# Python records.
_MOST_WORDS: Word = 1 << 13
_MOST_WORK: Word = 1 << 21
# A kernel with these parts takes as long to build as about this many specialised ones.
_COSTLY_PARTS, _REFUSALS = general.COMPLEX | general.RARE, 12
# On a GPU, each item of a team folds at least this many terms.
_TERMS_FOR_AN_ITEM: Word = 4
_ARGUMENT_BYTES = 8 * general.ARGUMENT_WORDS
_NO_NODE: Node = Node("copy", _dtypes.BOOL, ())


class Tape:
    """A device's commands that have yet to be launched."""

    __slots__ = (
        "buffers", "commands", "device", "encoder", "groups", "kept", "kernel", "labels", "parts",
        "passed_on", "refused", "slots", "stream", "under_way", "words", "work",
    )  # fmt: skip

    device: Device
    slots: dict[int, int]
    buffers: list[Any]
    words: Word
    work: Word
    groups: Word
    parts: Word

    def __init__(self, device: Device) -> None:
        self.device = device
        # The last command and all those before it, as nested pairs: one assignment adds a command.
        self.commands: Any = None
        self.buffers = []
        self.slots = {}
        self.kept: list[Block] = []
        self.words = self.work = 0
        # More than 1 only for a single large command.
        self.groups = 1
        # What each command computes and the bytes that it moves, while a profile is open.
        self.labels: list[tuple[str, int]] = []
        self.kernel: Any = None
        self.parts = 0
        # The commands that went elsewhere for lack of a costly part.
        self.refused = 0
        # The large expressions that have got kernels of their own since this one was built.
        self.passed_on = 0
        self.encoder: Encoder | None = Encoder(device.pool)
        self.stream: transfer.Stream | None = None
        # The changes of a launch that is being prepared. A signal handler that uses the tape
        # meanwhile empties the list, which calls that launch off.
        self.under_way: list[Change] = []

    def add(self, work: Work, share: Word, half: Word, builds: bool = True) -> bool:
        """Queue work, `share` elements to a work-group. False if the kernel can't do it.

        Unless it `builds`, that is the kernel as it stands.
        """
        groups: Word = (work.size + share - 1) // share
        team = self.team_for(work, share)
        # A signal handler may come in here too, and must not write in the same memory.
        encoder: Encoder
        encoder, self.encoder = self.encoder or Encoder(self.device.pool), None
        try:
            while True:
                if groups > 1 or self.groups > 1 or self.words > _MOST_WORDS:
                    self.flush()
                slots, earlier, was_empty = self.slots, self.commands, not self.buffers
                try:
                    command = encoder.encode(work, share, team, half, slots, self.buffers)
                except TooManyBuffers:
                    self.flush()
                    if was_empty:
                        return False
                    continue
                except Unfit:
                    return False
                if self.lacks(encoder.parts) and not (builds and self.widen(encoder.parts)):
                    return False
                self.words += encoder.length
                self.work += encoder.steps * work.size
                # Work on memory that others can see runs at once.
                if self.commit(work, (command, earlier), slots, groups, encoder.shared):
                    return True
        finally:
            self.encoder = encoder
            if self.commands is None:
                self.drop_unused_buffers()

    def drop_unused_buffers(self) -> None:
        """Forget the buffers of commands that were never added."""
        self.slots, self.buffers = (self.slots, self.buffers) if self.commands else ({}, [])

    def keeps(self, block: Block) -> bool:
        """Whether a command still uses a new block's buffer. If so, no one gets it till a flush."""
        if block.buffer.int_ptr not in self.slots:
            return False
        self.kept.append(block)
        return True

    def lacks(self, parts: Word) -> bool:
        """Whether a command with these parts needs a build."""
        return self.kernel is None or parts & ~self.parts != 0

    def would_take(self, work: Work, builds: bool) -> bool:
        """Whether `add` would take elementwise work, which has no blocks yet."""
        encoder = Encoder(self.device.pool)
        try:
            encoder.encode(work, work.size, 1, 0, {}, [])
        except Unfit:
            return False
        if not builds:
            return not self.lacks(encoder.parts)
        return not encoder.parts & ~self.parts & _COSTLY_PARTS or self.refused >= _REFUSALS

    def team_for(self, work: Work, share: Word) -> Word:
        """The items that walk a span together. The kernel takes no more than it has."""
        items: Word = self.device.group_size
        team: Word = items
        if work.count:
            count: Word = min(work.count, share)
            while team > 1 and (
                team * _TERMS_FOR_AN_ITEM >= 2 * count or team * share > items * count
            ):
                team //= 2
        return team

    def commit(self, work: Work, new: Any, slots: dict[int, int], groups: Word, now: bool) -> bool:
        """Take the `new` commands, unless a signal handler has used the tape in the meantime."""
        old = new[1]
        if self.under_way:
            self.under_way.clear()
        if active:
            self.labels.append(_described(self.device, work))
        try:
            # A handler runs only between lines or calls, so each test is in line with its changes.
            if work.changes or groups > 1:
                own = (self, "commands", new), (self, "groups", groups)
                making = starmap(setattr, (*own, *(work.all_changes() or ())))
                return self.slots is slots and self.commands is old and not any(making)
            node: Node = _NO_NODE if work.copied is None else work.copied
            inputs, ok = work.copy_of, False
            if self.slots is slots and self.commands is old: self.commands, node.op, node.inputs, ok = new, "copy", inputs, True  # noqa: E501, E701  # fmt: skip
            return ok
        finally:
            if now or groups > 1 or self.work > _MOST_WORK:
                self.flush()

    def widen(self, parts: Word) -> bool:
        """Build a kernel that has these parts too, if enough commands have asked for them."""
        device = self.device
        if parts & ~self.parts & _COSTLY_PARTS:
            self.refused += 1
            if self.refused <= _REFUSALS:
                return False
            self.refused = 0
        parts |= self.parts
        parts = parts or general.parts_for(_dtypes.default_for(0.0, device.has_float64))
        kernel = device.fitted_kernel(partial(general.general_source, parts, device.gpu_kernels))
        self.kernel, self.parts, self.passed_on = kernel, parts, 0
        return True

    def flush(self) -> None:
        """Launch the commands. If that fails, they stay on the tape."""
        while self.commands is not None:
            self.under_way.clear()
            changes: list[Change] = [
                (self, "commands", None), (self, "slots", {}), (self, "buffers", []),
                (self, "words", 0), (self, "work", 0), (self, "groups", 1), (self, "labels", []),
            ]  # fmt: skip
            self.under_way = changes
            pieces, link = [], self.commands
            while link is not None:
                pieces.append(link[0])
                link = link[1]
            pieces.reverse()
            self.launch(b"".join(pieces), changes)
            changes.clear()
        if self.kept:
            self.kept = []
        if self.buffers:
            self.drop_unused_buffers()

    def launch(self, data: bytes, changes: list[Change]) -> None:
        if len(data) <= _ARGUMENT_BYTES:
            arguments = [data.ljust(_ARGUMENT_BYTES, b"\0"), None, len(data) // 8]
        else:
            if self.stream is None:
                self.stream = transfer.Stream(self.device, 8 * (_MOST_WORDS + general.LONGEST))
            arguments = [bytes(_ARGUMENT_BYTES), self.stream.send(data), len(data) // 8]
        # Any beyond these belong to a command that didn't fit.
        arguments += (self.buffers + [None] * general.BUFFERS)[: general.BUFFERS]
        labels, label, nbytes = self.labels, "", self.work
        if labels:
            more = f" and {len(labels) - 1} more" if len(labels) > 1 else ""
            label, nbytes = f"{labels[0][0]}{more}, general", sum([each[1] for each in labels])
        self.kernel.enqueue(self.groups, self.kernel.group_size, arguments, nbytes, label, changes)


def _described(device: Device, work: Work) -> tuple[str, int]:
    """What a command computes, and the bytes that it moves."""
    kind = "scatter" if work.scatters else "map"
    if work.stage:
        kind = work.stage.name + (" of parts" if work.stage.reads_states else "")
    written = sum([root.dtype.itemsize for root in work.roots[: len(work.blocks)]])
    nbytes = work.trace.bytes_read() + written * work.size // (work.count or 1)
    return fused.label(tuple(Listing(device, work.roots).instructions), kind), nbytes


def tape_of(device: Device) -> Tape:
    """A device's tape, made on first use."""
    if device.tape is None:
        device.tape = Tape(device)
    return device.tape
