"""Cumulative sums and products: fold each chunk, scan the chunks' totals, then write prefixes."""

from typing import NamedTuple

from .. import _dtypes
from .._dtypes import INT64, DType
from .._engine.execute.launch import launch
from .._engine.nodes import View, over_block
from .._engine.record import dense
from .._kernels.reducers import scan_source
from .._layout import divide_up
from .._runtime.device import Device
from .._runtime.memory import Block
from .elementwise import cast
from .host import constant
from .shape import around

# The bytes of a row that one work-item folds on a GPU, and the rows of a column.
_GPU_RUN_BYTES = 64
_GPU_CHUNK = 32
# With this many columns a GPU is busy without cutting them.
_GPU_COLUMNS = 1 << 16
# The least work of an item on a CPU, the most chunks of a row, and the vectors of a strip.
_CPU_WORK = 1 << 14
_CPU_CHUNKS = 256
_CPU_STRIP = 64


class _Scan(NamedTuple):
    """A scan of elements or, `of_states`, of the totals of their chunks."""

    device: Device
    name: str
    dtype: DType
    width: int = 1
    of_states: bool = False

    @property
    def state_bytes(self) -> int:
        """At most: a float comes with its error or its exponent."""
        return self.dtype.itemsize * self.width * (2 if self.dtype.kind in "fc" else 1)

    @property
    def item_bytes(self) -> int:
        return self.state_bytes if self.of_states else self.dtype.itemsize

    def source(self, template: str, **values: int) -> str:
        return scan_source(template, self.name, self.dtype, self.width, self.of_states, **values)

    def columns(self, source: tuple[Block, int], outer: int, length: int, inner: int) -> Block:
        """Along the middle axis of three, with lanes or work-items across the last."""
        device, strip = self.device, 1 if self.device.gpu_kernels else _CPU_STRIP
        columns = inner if self.of_states else divide_up(inner, self.width)
        strips = outer * divide_up(columns, strip)
        if device.gpu_kernels:
            chunk = length if strips >= _GPU_COLUMNS and length <= 1024 else _GPU_CHUNK
        else:
            chunk = length if strips >= 4 * device.compute_units else max(256, _CPU_WORK // inner)
        chunks = divide_up(length, chunk)
        kernel = device.kernel(self.source("columns", vectors=strip))
        states = output = device.pool.allocate(outer * length * inner * self.item_bytes)

        def run(writes_all: int) -> None:
            arguments = (*source, states, output, writes_all, length, inner, chunk, chunks)
            nbytes = (1 + writes_all) * output.nbytes
            items, size = strips * chunks, kernel.group_size
            launch(kernel, divide_up(items, size), (*arguments, items), nbytes, size)

        if chunks > 1:
            states = device.pool.allocate(outer * chunks * columns * self.state_bytes)
            run(0)
            states = self._replace(of_states=True).columns((states, 0), outer, chunks, columns)
        run(1)
        return output

    def rows_on_gpu(self, source: tuple[Block, int], rows: int, length: int) -> Block:
        device, run = self.device, _GPU_RUN_BYTES // self.item_bytes
        kernel = device.fitted_kernel(lambda size: self.source("rows_gpu", group=size, run=run))
        size = kernel.group_size
        lanes = min(size, 1 << (divide_up(length, run) - 1).bit_length())
        chunks = divide_up(length, size * run)
        groups, geometry = divide_up(rows, size // lanes) * chunks, (rows, length, chunks, lanes)
        states = output = device.pool.allocate(rows * length * self.item_bytes)
        if chunks > 1:
            states = device.pool.allocate(groups * self.state_bytes)
            launch(kernel, groups, (*source, states, output, 0, *geometry), output.nbytes, size)
            # A plain state is an element, and needs no kernel of its own.
            totals = self._replace(of_states=self.dtype.kind in "fc")
            states = totals.rows_on_gpu((states, 0), rows, chunks)
        launch(kernel, groups, (*source, states, output, 1, *geometry), 2 * output.nbytes, size)
        return output

    def rows_on_cpu(self, source: tuple[Block, int], rows: int, length: int) -> Block:
        device = self.device
        chunk = _CPU_WORK * divide_up(length, _CPU_WORK * _CPU_CHUNKS)
        chunk = length if rows >= 4 * device.compute_units else chunk
        chunks, together = divide_up(length, chunk), max(1, _CPU_WORK // length)
        items, geometry = (
            divide_up(rows, together) * chunks,
            (rows, length, chunk, chunks, together),
        )
        kernel = device.kernel(self.source("rows_cpu", prefetch=device.can_prefetch))
        states = output = device.pool.allocate(rows * length * self.item_bytes)
        if chunks > 1:
            states = device.pool.allocate(items * self.state_bytes)
            launch(kernel, items, (*source, states, output, 0, *geometry), output.nbytes, 1)
        launch(kernel, items, (*source, states, output, 1, *geometry), 2 * output.nbytes, 1)
        return output


def scan(name: str, x: View, dtype: DType, axis: int = 0) -> View:
    """The running "sum" or "prod" along an axis, in `dtype`."""
    device = x.device
    if not x.size:
        return constant(name, device, 0, dtype, x.shape)
    working = _dtypes.working(dtype)
    # C widens narrow scalars, which the code for vectors doesn't expect.
    working = working if working.itemsize >= 4 else INT64
    outer, length, inner = around(x.shape, axis)
    width = min(16, device.vector_bytes // _dtypes.real_part(working).itemsize)
    width = max(2, min(8, width) if working.kind == "c" else width)
    plan = _Scan(device, name, working)
    with device.lock:
        source = dense(cast(cast(x, dtype), working), "it was scanned")
        if inner > 1:
            width = 1 if device.gpu_kernels else min(width, 1 << (inner.bit_length() - 1))
            block = plan._replace(width=width).columns(source, outer, length, inner)
        elif device.gpu_kernels:
            block = plan.rows_on_gpu(source, outer, length)
        else:
            block = plan._replace(width=width).rows_on_cpu(source, outer, length)
    return cast(over_block(device, block, working, x.shape), dtype)
