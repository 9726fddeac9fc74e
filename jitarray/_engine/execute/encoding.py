"""Writes a kernel's work as a command for the general kernel, in the words that it describes."""

from __future__ import annotations

from array import array
from functools import cache
from typing import Any

from ... import _dtypes
from ..._dtypes import BOOL, FLOAT16, INT64, DType
from ..._hot import Doubles, Real, Singles, Word, Words
from ..._kernels import general
from ..._kernels.fused import IOTA, LOAD, SCALAR
from ..._kernels.reducers import Pass
from ..._layout import Shape, Strides
from ..._runtime.memory import Block, Pool
from ..nodes import Node
from ..schedule.trace import Work

_VALUE: Word = general.BASIC.index("value")
_FETCH: Word = general.BASIC.index("fetch")
_STORE: Word = general.BASIC.index("store")
_ADDRESS: Word = general.BASIC.index("address")
_GATHER: Word = general.BASIC.index("gather")
_SCATTER: Word = general.BASIC.index("scatter")
_FOLD: Word = general.BASIC.index("fold")
_SELECT: Word = general.BASIC.index("select")
_WRAP_SIGNED: Word = general.BASIC.index("wrap_signed")
_WRAP_UNSIGNED: Word = general.BASIC.index("wrap_unsigned")
_HEADER: Word = len(general.HEADER)
_REGISTERS: Word = general.REGISTERS
_BUFFERS: Word = general.BUFFERS
_FLAT: Word = general.FLAT
_MAX_RANK: Word = general.MAX_RANK
# The most that a step, or an ending, adds.
_ROOM: Word = general.LONGEST - general.MAX_RANK - 2 * len(general.ENDING)
_LARGEST = 0x7FFF_FFFF_FFFF_FFFF
# Stands for the code of an operation whose result is its operand's bits.
_SAME: Word = -1


class Unfit(Exception):
    """The general kernel lacks an operation, or room for the expression."""


class TooManyBuffers(Unfit):
    """The work may still fit on an empty tape."""


class Kind:
    """What the words need to know of a dtype."""

    __slots__ = ("halves", "is_bool", "narrow_by", "parts", "real_bytes", "stored", "wrap")

    halves: Word
    is_bool: bool
    narrow_by: Word
    parts: Word
    real_bytes: Word
    stored: Word
    wrap: Word

    def __init__(self, dtype: DType) -> None:
        self.stored, self.parts = general.stored_as(dtype), general.parts_for(dtype)
        self.halves = 2 if dtype.kind == "c" else 1
        self.is_bool = dtype is BOOL
        # The bytes of a float, or of each part of a complex number; else 0.
        self.real_bytes = _dtypes.real_part(dtype).itemsize if dtype.kind in "fc" else 0
        self.narrow_by = 64 - 8 * dtype.itemsize if dtype.kind in "iu" else 0
        self.wrap = _WRAP_SIGNED if dtype.kind == "i" else _WRAP_UNSIGNED


@cache
def _kind_of(dtype: DType) -> Kind | None:
    return None if dtype is FLOAT16 else Kind(dtype)


@cache
def _code_of(op: str, source: DType, result: DType) -> tuple[int, int] | None:
    """An operation's code and the parts that it needs; None if the kernel lacks it."""
    key = op, general.held_as(source), general.held_as(result)
    if key == ("cast", INT64, INT64) or op in ("copy", "positive"):
        return _SAME, 0
    return (_SAME, 0) if op == "conj" and source.kind != "c" else general.operations().get(key)


@cache
def _ending_of(stage: Pass) -> tuple[int, Kind | None, int, bool]:
    """A reduction's reducer, the kind of its terms, how it stores, and whether it reads states."""
    name, dtype, _, reads_states = stage
    # The sum of bools is their "or".
    reducer = general.REDUCERS.index("max" if dtype is BOOL and name == "sum" else name)
    stored = general.stored_as(INT64 if name.startswith("arg") else dtype)
    return reducer, _kind_of(dtype), stored, reads_states


_TO_BOOL: Word = general.operations()["cast", INT64, BOOL][0]
_COMPLEX: Word = general.COMPLEX


class Encoder:
    """Writes one command at a time. Nothing reaches a tape until the whole of it is written."""

    __slots__ = (
        "axes", "buffers", "doubles", "held", "length", "memory", "ndim", "parts", "pool", "rank",
        "shared", "singles", "slots", "steps", "uses", "waiting", "words",
    )  # fmt: skip

    words: Words
    doubles: Doubles
    singles: Singles
    axes: Words
    waiting: Words
    length: Word
    ndim: Word
    rank: Word
    parts: Word
    steps: Word
    shared: bool
    pool: Pool
    slots: dict[int, int]
    buffers: list[Any]
    uses: dict[Node, int] | None
    # The register of each operation that is used more than once.
    held: dict[Node, int]

    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.memory = bytearray(8 * general.LONGEST)
        whole = memoryview(self.memory)
        self.words, self.doubles, self.singles = whole.cast("q"), whole.cast("d"), whole.cast("f")
        # The axes of the work's shape that are walked, in order.
        self.axes = array("q", [0] * general.MAX_RANK)
        # For each register, how many steps have yet to read it.
        self.waiting = array("q", [0] * general.REGISTERS)

    def encode(
        self,
        work: Work,
        share: Word,
        team: Word,
        half: Word,
        slots: dict[int, int],
        buffers: list[Any],
    ) -> bytearray:
        """The command. It adds the blocks that it uses to `buffers`, and their places to `slots`.

        A complex reduction takes a command for each `half`.
        """
        self.slots, self.buffers, self.uses = slots, buffers, work.trace.uses
        if self.uses:
            self.held = {}
        self.parts = self.steps = self.rank = 0
        self.shared = False
        k: Word
        for k in range(_REGISTERS):
            self.waiting[k] = 0
        self.take_axes(work.shape, work.axes)
        try:
            if work.count:
                self.reduction(work, half)
            elif work.scatters:
                self.scatter(work)
            else:
                self.stores(work)
        finally:
            # These would keep the graph and its blocks alive.
            self.uses = self.held = self.buffers = None  # type: ignore[assignment]
        self.words[0], self.words[1], self.words[2] = self.length, work.size, share
        self.words[3], self.words[4], self.words[5] = self.rank, min(work.count, share), team
        return self.memory[: 8 * self.length]

    def take_axes(self, shape: Shape, reduced: tuple[int, ...]) -> None:
        """Walk the axes that are longer than 1, with the reduced ones last."""
        self.ndim = len(shape)
        axis: Word
        for axis in range(self.ndim):
            if not reduced or axis not in reduced:
                self.take_axis(axis, shape[axis])
        for axis in reduced:
            self.take_axis(axis, shape[axis])
        if not self.rank:
            self.rank, self.axes[0], self.words[_HEADER] = 1, -1, 1
        self.length = _HEADER + self.rank

    def take_axis(self, axis: Word, size: Word) -> None:
        if size > 1:
            if self.rank == _MAX_RANK:
                raise Unfit
            self.axes[self.rank], self.words[_HEADER + self.rank] = axis, size
            self.rank += 1

    def stores(self, work: Work) -> None:
        # An output may take an input's block, so every value is read before any is written.
        registers = [self.value_of(root) for root in work.roots]
        half: Word
        k: Word
        for k in range(len(work.blocks)):
            root: Node = work.roots[k]
            kind, buffer = self.kind_of(root.dtype), self.slot_of(work.blocks[k])
            for half in range(kind.halves):
                register: Word = registers[k]
                register += half * _REGISTERS
                self.step(_STORE, 0, register, 0, 0, buffer, kind.stored)
                self.place(work.shape, work.strides, work.offset, kind.halves, half)

    def scatter(self, work: Work) -> None:
        root: Node = work.roots[0]
        values, addresses = self.value_of(root), self.value_of(work.roots[1])
        kind, buffer = self.kind_of(root.dtype), self.slot_of(work.blocks[0])
        for half in range(kind.halves):
            self.step(_SCATTER, 0, values + half * _REGISTERS, addresses, 0, buffer, kind.stored)
            self.word(half)
            self.word(kind.halves)

    def reduction(self, work: Work, half: Word) -> None:
        kind: Kind | None
        reducer, kind, stored, reads_states = _ending_of(work.stage)
        if kind is None:
            raise Unfit
        beyond = half * _REGISTERS
        terms = errors = self.value_of(work.roots[0]) + beyond
        has_errors = reads_states and len(work.roots) > 1
        if has_errors:
            errors = self.value_of(work.roots[1]) + beyond
        self.step(_FOLD, 0, terms, errors, has_errors, 0, 0)
        self.parts |= kind.parts & ~_COMPLEX
        self.word(reducer)
        self.word(kind.real_bytes)
        self.real(work.divisor, kind.real_bytes)
        self.word(self.slot_of(work.blocks[0]))
        self.word(stored)
        self.word(half)
        self.word(kind.halves)

    def value_of(self, node: Node) -> Word:
        """Add the steps for a node, and return the register that the caller may then read once."""
        if not node.inputs:
            return self.leaf(node)
        uses: Word = self.uses.get(node, 1) if self.uses else 1
        if uses > 1 and node in self.held:
            return self.held[node]
        register = self.gather(node) if node.op == "gather" else self.operation(node)
        self.waiting[register] += uses
        if uses > 1:
            self.held[node] = register
        return register

    def operation(self, node: Node) -> Word:
        count: Word = len(node.inputs)
        first: Node = node.inputs[0]
        second: Node = node.inputs[min(1, count - 1)]
        third: Node = node.inputs[count - 1]
        code: Word
        parts: Word
        beyond: Word
        a: Word
        b: Word
        c: Word
        source: Word
        target: Word
        half: Word
        if count > 3:
            raise Unfit
        # Leaves come last, so that they hold no register while the other inputs are computed.
        a = self.value_of(first) if first.inputs else -1
        b = self.value_of(second) if count > 1 and second.inputs else -1
        c = self.value_of(third) if count > 2 else -1
        if a < 0:
            a = self.leaf(first)
        if b < 0 and count > 1:
            b = self.leaf(second)
        kind = self.kind_of(node.dtype)
        if node.op == "where":
            target = self.register()
            for half in range(kind.halves):
                beyond = half * _REGISTERS
                self.step(_SELECT, target + beyond, b + beyond, c + beyond, a, 0, 0)
        else:
            found: tuple[int, int] | None = _code_of(node.op, first.dtype, node.dtype)
            if found is None:
                raise Unfit
            code, parts = found
            self.parts |= parts
            target = a
            if code != _SAME:
                target = self.register()
                self.step(code, target, a, a if b < 0 else b, 0, 0, 0)
            if kind.narrow_by and (code != _SAME or first.dtype is not node.dtype):
                source, target = target, self.register() if code == _SAME else target
                self.step(kind.wrap, target, source, source, 0, kind.narrow_by, 0)
        self.release(a)
        self.release(b)
        self.release(c)
        return target

    def gather(self, node: Node) -> Word:
        table: Node = node.inputs[0]
        kind = self.kind_of(node.dtype)
        addresses = self.value_of(node.inputs[1])
        target, buffer = self.register(), self.slot_of(table.block)
        for half in range(kind.halves):
            self.step(_GATHER, target + half * _REGISTERS, 0, addresses, 0, buffer, kind.stored)
            self.word(table.offset * kind.halves + half)
            self.word(kind.halves)
        if kind.is_bool:
            self.step(_TO_BOOL, target, target, target, 0, 0, 0)
        self.release(addresses)
        return target

    def leaf(self, node: Node) -> Word:
        kind = self.kind_of(node.dtype)
        target: Word = self.register()
        half: Word
        self.waiting[target] = 1
        if node.op is LOAD:
            buffer = self.slot_of(node.block)
            for half in range(kind.halves):
                self.step(_FETCH, target + half * _REGISTERS, 0, 0, 0, buffer, kind.stored)
                self.place(node.shape, node.strides, node.offset, kind.halves, half)
            if kind.is_bool:
                self.step(_TO_BOOL, target, target, target, 0, 0, 0)
        elif node.op is SCALAR:
            value = node.value
            self.step(_VALUE, target, 0, 0, 0, 0, 0)
            if kind.halves > 1:
                self.real(value.real, kind.real_bytes)
                self.step(_VALUE, target + _REGISTERS, 0, 0, 0, 0, 0)
                self.real(value.imag, kind.real_bytes)
            elif kind.real_bytes:
                self.real(value, kind.real_bytes)
            else:
                self.word(value if value <= _LARGEST else value - 2 * (_LARGEST + 1))
        elif node.op is IOTA and not kind.real_bytes:
            self.step(_ADDRESS, target, 0, 0, 0, 0, 0)
            self.place(node.shape, node.strides, node.offset, 1, 0)
            if kind.narrow_by:
                self.step(kind.wrap, target, target, target, 0, kind.narrow_by, 0)
        else:
            raise Unfit
        return target

    def place(
        self, shape: Shape, strides: Strides | None, offset: Word, scale: Word, half: Word
    ) -> None:
        """Where the last step's operand lies. Without strides, it lies in the order of the walk."""
        rank: Word = self.rank
        first: Word = self.length + 1
        missing: Word = self.ndim - len(shape)
        stride: Word
        k: Word
        # The stride that would keep the operand flat.
        dense: Word = 0
        flat: bool = True
        self.words[first - 1] = offset * scale + half
        for k in range(rank - 1, -1, -1):
            axis: Word = self.axes[k] - missing
            if strides is None:
                stride = dense if k < rank - 1 else scale
            elif axis < 0 or shape[axis] == 1:
                stride = 0
            else:
                stride = strides[axis]
                stride *= scale
            flat = flat and (k == rank - 1 or stride == dense)
            self.words[first + k], dense = stride, stride * self.words[_HEADER + k]
        if flat:
            self.words[first - 2] |= _FLAT
        self.length = first + rank

    def step(
        self, code: Word, target: Word, a: Word, b: Word, c: Word, buffer: Word, stored: Word
    ) -> None:
        if self.length > _ROOM:
            raise Unfit
        self.steps += 1
        self.word(code | target << 16 | a << 24 | b << 32 | c << 40 | buffer << 48 | stored << 56)

    def word(self, value: Word) -> None:
        self.words[self.length] = value
        self.length += 1

    def real(self, value: Real, nbytes: Word) -> None:
        self.word(0)
        if nbytes == 8:
            self.doubles[self.length - 1] = value
        else:
            self.singles[2 * self.length - 2] = value

    def kind_of(self, dtype: DType) -> Kind:
        kind: Kind | None = _kind_of(dtype)
        if kind is None:
            raise Unfit
        return kind

    def register(self) -> Word:
        """The lowest register that no step waits for."""
        k: Word
        for k in range(_REGISTERS):
            if not self.waiting[k]:
                return k
        raise Unfit

    def release(self, register: Word) -> None:
        if register >= 0:
            self.waiting[register] -= 1

    def slot_of(self, block: Block) -> Word:
        """A block's place among the tape's buffers."""
        if block.slots is self.slots and not block.shared:
            return block.slot
        if block.shared:
            self.shared = True
            is_known = block in self.buffers[:_BUFFERS]
            return self.buffers.index(block) if is_known else self.new_slot(block)
        if block.address is None:
            block.address = block.buffer.int_ptr
        slot = self.slots.get(block.address)
        if slot is None:
            # The pool may hand a dead block's buffer out again, since all work keeps its order.
            slot = self.slots[block.address] = self.new_slot(self.pool.retained(block))
        block.slot, block.slots = slot, self.slots
        return slot

    def new_slot(self, buffer: Any) -> Word:
        self.buffers.append(buffer)
        slot: Word = len(self.buffers) - 1
        # A signal handler may have added others since.
        while self.buffers[slot] is not buffer:
            slot -= 1
        if slot >= _BUFFERS:
            raise TooManyBuffers
        return slot
