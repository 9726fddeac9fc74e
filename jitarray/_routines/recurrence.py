"""Linear recurrences along an axis: IIR filters, and cascades of them.

Channels run side by side. Where they are too few, time is cut into chunks: each runs from a zero
state, powers of the transition matrix carry those ends to the true starts, and each runs again.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from .._engine.execute.launch import launch, launch_items
from .._engine.nodes import View, allocate
from .._engine.record import copy, dense
from .._kernels.source import fixed
from .._layout import divide_up
from .._runtime.memory import Block
from . import host, join, reduce, transition
from .elementwise import apply, cast
from .host import HostArray
from .shape import around, narrow, reshape
from .window.slide import table

_REASON = "it was filtered"
# What one kernel holds in registers.
_MOST_SECTIONS, MOST_STATES = 8, 32
# The chunks that a work-item carries a state across, and the vectors of a CPU's strip.
_RUN, _STRIP = 16, 32
# The lines that keep a GPU's compute unit busy, and the shortest chunk there.
_GPU_LINES, _GPU_CHUNK = 512, 64
# Shorter channels don't repay the powers.
_GPU_LENGTH, _CPU_LENGTH = 1 << 10, 1 << 16
_GPU_GROUP, _GPU_TILE_BYTES = 128, 128
# For a device that ends long loops: a step takes a few of its 65,535 rounds.
_MOST_STEPS = 1 << 13


def recur(
    x: View,
    b: HostArray,
    a: HostArray,
    axis: int,
    initial: View | None = None,
    reverse: bool = False,
) -> tuple[View, View]:
    """`x` through a cascade of filters in transposed direct form II, and the final states.

    `x` is float32, float64 or complex. `b` and `a` have a row of order + 1 >= 2 coefficients for
    each section, and `a[:, 0]` is taken as 1. States have the shape of `x` without `axis`, and then
    an axis of sections * order; by default they start at zero. With `reverse`, time runs from the
    axis's end. So y[n] = g x[n] + p y[n-1] has b = [[g, 0]], a = [[1, -p]] and the state p y[-1].
    """
    taps = np.stack((b, a), 1).astype(x.dtype)
    order = taps.shape[2] - 1
    shape = (*x.shape[:axis], *x.shape[axis + 1 :], len(taps) * order)
    if initial is None:
        initial = host.constant("recur", x.device, 0, x.dtype, shape)
    initial = cast(initial, x.dtype)
    if not x.size:
        return copy(x), copy(initial)
    states = reshape(initial, (1, math.prod(shape[:-1]), shape[-1]))
    passes = divide_up(len(taps), max(1, min(_MOST_SECTIONS, MOST_STATES // order)))
    finals, start = [], 0
    with x.device.lock:
        for some in np.array_split(taps, passes):
            stop = start + len(some) * order
            y = allocate(x.device, x.dtype, x.shape)
            work = _Pass(dense(x, _REASON), y, some, *around(x.shape, axis)[1:], reverse)
            finals.append(work.whole(narrow(states, 2, start, stop)))
            x, start = y, stop
    return x, reshape(finals[0] if passes == 1 else join.concat("recur", finals, 2), shape)


class _Pass(NamedTuple):
    """The sections that one kernel runs. States are chunks x channels x (sections * order)."""

    source: tuple[Block, int]
    y: View
    taps: HostArray
    length: int
    inner: int
    reverse: bool

    @property
    def channels(self) -> int:
        return self.y.size // self.length

    @property
    def width(self) -> int:
        """A CPU's lanes. With two vectors for each value, the states would leave the registers."""
        lanes = self.y.device.vector_bytes // self.y.dtype.itemsize
        return 1 if self.y.dtype.kind == "c" else max(4, min(16, lanes))

    def whole(self, initial: View) -> View:
        """Fill `y`, and return the final states."""
        done, chunk = 0, self.chunk_length(initial.shape[2])
        if chunk and (ends := self.in_chunks(initial, chunk)) is not None:
            done, initial = self.length // chunk * chunk, ends
        most = self.length
        if self.y.device.ends_long_loops:
            most = max(1, _MOST_STEPS // divide_up(self.taps.shape[2], MOST_STATES))
        for start in range(done, self.length, most):
            initial = self.run(initial, start, min(most, self.length - start))
        return initial

    def chunk_length(self, states: int) -> int:
        """0 if whole channels are the better way."""
        device = self.y.device
        if states * (2 if self.y.dtype.kind == "c" else 1) > MOST_STATES:
            return 0
        if device.gpu_kernels:
            chunks = _GPU_LINES * device.compute_units // self.channels
            if chunks < 8 or self.length < _GPU_LENGTH:
                return 0
            chunk = 1 << (self.length // chunks).bit_length()
            return max(_GPU_CHUNK, min(chunk, _MOST_STEPS))
        lines = self.width * device.compute_units
        if 2 * self.channels > lines or self.length < _CPU_LENGTH:
            return 0
        # Odd, so that the lanes don't meet in one set of the cache.
        return (self.length // (lines // self.channels) - 1) | 1

    def in_chunks(self, initial: View, chunk: int) -> View | None:
        """Fill the whole chunks and return the states after them, unless that can't be right."""
        device, dtype, chunks = self.y.device, self.y.dtype, self.length // chunk
        levels = divide_up((chunks - 1).bit_length(), _RUN.bit_length() - 1)
        powers = transition.powers(self.taps.tobytes(), dtype, len(self.taps), chunk, _RUN, levels)
        if powers is None:
            return None
        zeros = host.constant("recur", device, 0, dtype, (chunks, *initial.shape[1:]))
        steps = min(chunk, powers.memory)
        own_ends = self.run(zeros, chunk - steps, steps, chunk, writes=False)
        matrices = reshape(table(device, powers.table, powers.table.dtype), powers.table.shape)
        starts = _carried(own_ends, initial, matrices)
        ends = self.run(starts, 0, chunk, chunk)
        if _lost_track(narrow(ends, 0, 0, chunks - 1), narrow(starts, 0, 1, chunks)):
            return None
        return narrow(ends, 0, chunks - 1, chunks)

    def run(
        self, starts: View, start: int, steps: int, chunk: int = 0, writes: bool = True
    ) -> View:
        """Take some steps in each chunk, and return the states after them."""
        device, dtype, inner = self.y.device, self.y.dtype, self.inner
        sections, order = len(self.taps), self.taps.shape[2] - 1
        lines, step = starts.shape[0] * self.channels, -inner if self.reverse else inner
        first = (self.length - 1 - start if self.reverse else start) * inner
        ends, taps = allocate(device, dtype, starts.shape), table(device, self.taps, dtype)
        arguments = (
            *self.source, self.y, writes, taps, *dense(starts, _REASON), ends,
            first, step, steps, chunk * step, self.length, inner, self.channels, lines,
        )  # fmt: skip
        nbytes = (1 + writes) * lines * steps * dtype.itemsize
        source = partial(fixed, dtype=dtype, sections=sections, order=order)
        if order > MOST_STATES:
            kernel = device.kernel(fixed("recurrence/long", dtype, shares=device.gpu_kernels))
            ring = allocate(device, dtype, (lines, order + 1))
            launch(kernel, lines, (*arguments, ring, order), nbytes)
        elif device.gpu_kernels or dtype.kind == "c" or lines < 3:
            tile = _GPU_TILE_BYTES // max(8, dtype.itemsize) * (device.gpu_kernels and inner < 8)
            kernel = device.fitted_kernel(
                lambda size: source("recurrence/items", group=size, tile=tile), _GPU_GROUP
            )
            launch(kernel, divide_up(lines, kernel.group_size), arguments, nbytes)
        else:
            kernel = device.kernel(source("recurrence/lanes", width=self.width, most=_STRIP))
            vectors = divide_up(lines, self.width)
            strip = min(_STRIP, inner // self.width, vectors // device.compute_units) or 1
            launch(kernel, divide_up(vectors, strip), (*arguments, strip), nbytes, 1)
        return ends


def _carried(ends: View, initial: View, powers: View, level: int = 0) -> View:
    """The state at each chunk's start, from the ends that the chunks reach from zero."""
    device, (chunks, channels, states) = ends.device, ends.shape
    kernel = device.kernel(fixed("recurrence/carry", powers.dtype, states=powers.shape[2]))
    runs = divide_up(chunks, _RUN)

    def carry(starts: View, count: int) -> View:
        output = allocate(device, ends.dtype, (count, channels, states))
        block, offset = dense(starts, _REASON)
        offset *= powers.shape[2] // states
        tables = powers, level * powers.strides[0], block, offset
        arguments = ends, *tables, output, count == chunks, _RUN, chunks, channels
        launch_items(kernel, runs * channels, arguments, ends.nbytes + output.nbytes)
        return output

    if runs > 1:
        initial = _carried(carry(ends, runs), initial, powers, level + 1)
    return carry(initial, chunks)


def _lost_track(ends: View, starts: View) -> bool:
    """Whether NaN or infinity has spread otherwise than it does step by step."""
    differ = apply("not_equal", apply("isnan", ends), apply("isnan", starts))
    infinite = apply("logical_or", apply("isinf", ends), apply("isinf", starts))
    return bool(host.item(reduce.truth("any", apply("logical_or", differ, infinite))))
