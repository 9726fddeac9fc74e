"""The data that the FFT's kernels pass on to each other, and the launch that most of them share."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from ..._dtypes import DType
from ..._engine.execute.launch import launch
from ..._kernels.source import fixed
from ..._layout import divide_up
from ..._runtime.device import Device
from ..._runtime.memory import Block

# The vectors that a CPU's work-item takes in one go.
_CPU_BATCH = 256


class Lines(NamedTuple):
    """Numbers in the shape (outer, length, inner), in C order but for the first axis."""

    device: Device
    dtype: DType
    outer: int
    length: int
    inner: int
    block: Block
    offset: int
    # The stride of the first axis.
    pitch: int
    # Whether they fill the block, and nothing else will read it.
    spare: bool

    @property
    def place(self) -> tuple[Block, int, int]:
        """The arguments by which a kernel finds them."""
        return self.block, self.offset, self.pitch

    @property
    def nbytes(self) -> int:
        return self.outer * self.length * self.inner * self.dtype.itemsize

    def reshaped(self, outer: int, length: int, inner: int) -> Lines:
        """The same numbers, which must have no gaps, in another shape."""
        return self._replace(outer=outer, length=length, inner=inner, pitch=length * inner)


def new_lines(device: Device, dtype: DType, outer: int, length: int, inner: int = 1) -> Lines:
    """Lines with undefined contents."""
    block = device.pool.allocate(math.prod((outer, length, inner, dtype.itemsize)))
    return Lines(device, dtype, outer, length, inner, block, 0, length * inner, True)


def lanes(device: Device, dtype: DType) -> int:
    """How many complex numbers a work-item handles at once. A GPU's kernels take 1."""
    # A GPU has no room for a CPU's private tile, even when it is told to use the CPU family.
    if device.gpu_kernels or device.type != "cpu":
        return 1
    return min(16, max(4, 2 * device.vector_bytes // dtype.itemsize))


def launch_rows(
    name: str, like: Lines, arguments: Sequence[Any], rows: int, length: int, **values: int
) -> None:
    """Launch a kernel made with cl/fft/rows.cl, which reads and writes about as much as `like`."""
    device = like.device
    width, batch = lanes(device, like.dtype), 1 if device.gpu_kernels else _CPU_BATCH
    kernel = device.kernel(fixed(f"fft/{name}", like.dtype, width, batch=batch, **values))
    groups = divide_up(rows * divide_up(length, width), batch * kernel.group_size)
    launch(kernel, groups, (*arguments, rows, length), 2 * like.nbytes)
