"""Translates a program into steps for the general kernel."""

from collections.abc import Sequence
from typing import NamedTuple

from .._dtypes import BOOL, INT64, DType
from .._layout import Strides
from . import general
from .fused import IOTA, LOAD, SCALAR, TABLE, Program


class Unsupported(Exception):
    """The general kernel lacks an operation, or room for the expression."""


class _Step(NamedTuple):
    code: int
    # The positions of the earlier steps whose results it takes.
    inputs: tuple[int, ...]
    m: int
    n: int


class Steps:
    """A program's steps. Each method adds some, and returns the position of their result."""

    def __init__(self, floats: tuple[DType, ...], first_stride: int, buffers: int, value: str):
        """The first `buffers` are the outputs. Value 0, of struct format `value`, is theirs too."""
        self._operations = general.operations(floats)
        self._steps: dict[_Step, int] = {}
        self._first_stride = first_stride
        self.strides: list[int] = []
        self.buffers = buffers
        self.formats = value
        self._values = 1
        # For each of a trace's arguments, whether it is a buffer. The others are values.
        self.is_buffer: list[bool] = []
        self._addresses: dict[Strides, int] = {}

    def add(self, name: str, *inputs: int, m: int = 0, n: int = 0) -> int:
        return self._add(_Step(general.BASIC.index(name), inputs, m, n))

    def _add(self, step: _Step) -> int:
        return self._steps.setdefault(step, len(self._steps))

    def address(self, strides: Strides) -> int:
        if strides not in self._addresses:
            self._addresses[strides] = self.add("address", m=self._first_stride + len(self.strides))
            self.strides += strides
        return self._addresses[strides]

    def _value(self, dtype: DType) -> int:
        self.formats += value_format(dtype)
        self.is_buffer.append(False)
        self._values += 1
        return self.add("value", m=self._values - 1)

    def operation(self, name: str, source: DType, result: DType, *inputs: int) -> int:
        key = name, general.held_as(source), general.held_as(result)
        if name in ("copy", "positive", "conj") or (name == "cast" and key[1] is key[2]):
            position = inputs[0]
        elif key in self._operations:
            position = self._add(_Step(self._operations[key], inputs, 0, 0))
        else:
            raise Unsupported
        if result.kind in "iu" and result.itemsize < 8:
            how = "wrap_signed" if result.kind == "i" else "wrap_unsigned"
            return self.add(how, position, m=64 - 8 * result.itemsize)
        return position

    def _fetch(self, dtype: DType, address: int, offset: int, buffer: int) -> int:
        bits = self.add("fetch", address, offset, m=buffer, n=general.stored_as(dtype))
        return self.operation("cast", INT64, BOOL, bits) if dtype is BOOL else bits

    def translate(self, program: Program, strides: Sequence[Strides]) -> list[int]:
        """The position of each instruction's result. `strides` are those of its operands."""
        results: list[int] = []
        buffers, operands = {}, iter(strides)
        for k, (op, dtype, *sources) in enumerate(program):
            inputs = [results[j] for j in sources]
            if op in (LOAD, TABLE):
                buffers[k], self.buffers = self.buffers, self.buffers + 1
                self.is_buffer.append(True)
                result = self._value(INT64)
                if op == LOAD:
                    result = self._fetch(dtype, self.address(next(operands)), result, buffers[k])
            elif op == SCALAR:
                result = self._value(dtype)
            elif op == IOTA:
                address = self.address(next(operands))
                result = self.operation("add", dtype, dtype, address, self._value(INT64))
            elif op == "gather":
                result = self._fetch(dtype, inputs[1], inputs[0], buffers[sources[0]])
            elif op == "where":
                result = self.add("select", *inputs)
            else:
                result = self.operation(op, program[sources[0]][1], dtype, *inputs)
            results.append(result)
        if self.buffers > general.BUFFERS or self._values > general.VALUES:
            raise Unsupported
        return results

    def _in_order(self) -> list[int]:
        """Values come just before their first use, so that they hold no register until then."""
        steps, value = list(self._steps), general.BASIC.index("value")
        order: dict[int, None] = {}
        for position, step in enumerate(steps):
            if step.code != value:
                order.update(dict.fromkeys((*step.inputs, position)))
        return list(order)

    def words(self) -> list[int]:
        """The steps as the kernel reads them, with a register for each result."""
        steps, order = list(self._steps), self._in_order()
        last_use = {source: position for position in order for source in steps[position].inputs}
        free, registers, words = list(range(general.REGISTERS)), {}, []
        for position in order:
            code, inputs, m, n = steps[position]
            if not free:
                raise Unsupported
            registers[position] = free.pop()
            # An unused input repeats the last one.
            read = [registers[source] for source in inputs or (position,)]
            words += [code, registers[position], *(read + read[-1:] * 2)[:3], m, n]
            done = (k for k in {*inputs, position} if last_use.get(k, position) == position)
            free += [registers[k] for k in done]
        return words


def value_format(dtype: DType) -> str:
    """How `struct` packs a scalar into a register's 64 bits."""
    if dtype.kind == "f":
        return "d" if dtype.itemsize == 8 else "f4x"
    return "Q" if dtype.kind == "u" else "q"
