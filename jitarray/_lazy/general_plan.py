"""Launches of the general kernel, for work that is too small or too rare to pay for a build."""

import math
import struct
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache, partial
from itertools import compress
from typing import Any

import numpy as np

from .. import _layout
from .._dtypes import BOOL, INT64, UINT64, DType
from .._kernels import fused, general
from .._kernels.fused import Program
from .._kernels.reducers import Pass
from .._kernels.steps import Steps, Unsupported, value_format
from .._layout import Axis, Shape
from .._runtime import counters, transfer
from .._runtime.device import Device
from .._runtime.memory import Block
from .._runtime.program import Change, Kernel
from . import tiling
from .trace import Layout, Trace

_CPU_SHARE = 4096


class GeneralPlan:
    """A launch with all but its buffers, offsets and scalars settled."""

    def __init__(
        self,
        device: Device,
        program: Program,
        axes: list[Axis],
        operands: int,
        outputs: Sequence[DType],
        own_value: DType,
    ) -> None:
        """Translate `program`. `finish` follows, once `steps` has those for the outputs."""
        floats = general.floats_for({dtype for _, dtype, *_ in program}, device.has_float64)
        if floats is None or len(axes) > general.MAX_RANK:
            raise Unsupported
        self.device, self._floats = device, floats
        self._sizes = [size for size, _ in axes] or [1]
        self.size = math.prod(self._sizes)
        self.strides = [tuple(steps[k] for _, steps in axes) or (0,) for k in range(operands)]
        first_stride = len(general.HEADER) + len(self._sizes)
        self.steps = Steps(floats, first_stride, len(outputs), value_format(own_value))
        self.results = self.steps.translate(program, self.strides)

    def finish(self, label: str, bytes_written: int, share: int, **header: int) -> "GeneralPlan":
        steps, words = self.steps, self.steps.words()
        tables = [*self._sizes, *steps.strides]
        count = len(words) // len(general.STEP)
        header |= {"size": self.size, "share": share, "rank": len(self._sizes), "last": count}
        header["steps"] = len(general.HEADER) + len(tables)
        self._words = [*(header.get(name, 0) for name in general.HEADER), *tables, *words]
        self.work = self.size * count
        self.label, self._bytes_written = f"{label}, general", bytes_written
        self._groups = tiling.divide_up(self.size, share)
        padding = 8 * general.VALUES - struct.calcsize(f"<{steps.formats}")
        self._pack = struct.Struct(f"<{steps.formats}{padding}x").pack
        self._is_buffer, self._is_value = steps.is_buffer, [not flag for flag in steps.is_buffer]
        self._unused = [None] * (general.BUFFERS - steps.buffers)
        del self.steps
        return self

    @cached_property
    def _resources(self) -> tuple[Kernel, Any]:
        device = self.device
        kernel = device.fitted_kernel(
            partial(general.general_source, self._floats, device.gpu_kernels)
        )
        return kernel, transfer.table(device, np.array(self._words, np.int64))

    def launch(
        self,
        trace: Trace,
        outputs: Sequence[Block],
        *scalars: float,
        changes: Sequence[Change] = (),
    ) -> None:
        """Run on the leaves of `trace`. The last scalar is the output's offset, or the divisor."""
        kernel, words = self._resources
        given = trace.arguments
        values = self._pack(scalars[-1], *compress(given, self._is_value))
        arguments = [words, values, *outputs, *compress(given, self._is_buffer), *self._unused]
        nbytes = trace.bytes_read() + self._bytes_written if counters.active else 0
        kernel.launch(self._groups, kernel.group_size, arguments, nbytes, self.label, changes)


def _or_none(make: Callable[..., GeneralPlan]) -> Callable[..., GeneralPlan | None]:
    @lru_cache(maxsize=4096)
    def cached(*arguments: Any) -> GeneralPlan | None:
        try:
            return make(*arguments)
        except Unsupported:
            return None

    return cached


@_or_none
def for_map(
    device: Device,
    program: Program,
    results: tuple[int, ...],
    shape: Shape,
    layouts: tuple[Layout, ...],
    target: Layout | None,
    scatter: bool,
) -> GeneralPlan:
    """The launch that `map_plan.plan` describes."""
    layouts = (*layouts, target or (shape, _layout.contiguous_strides(shape), 0))
    axes = _layout.collapse(tiling.axes_of(shape, layouts))
    outputs = [program[k][1] for k in results[: 1 if scatter else None]]
    plan = GeneralPlan(device, program, axes, len(layouts), outputs, INT64)
    steps = plan.steps
    address = plan.results[results[1]] if scatter else steps.address(plan.strides[-1])
    for buffer, (k, dtype) in enumerate(zip(results, outputs)):
        inputs = address, steps.add("value", m=0), plan.results[k]
        steps.add("store", *inputs, m=buffer, n=general.stored_as(dtype))
    share = device.group_size * general.width_for(True) if device.gpu_kernels else _CPU_SHARE
    label = fused.label(program, "scatter" if scatter else "map")
    return plan.finish(label, plan.size * sum(dtype.itemsize for dtype in outputs), share)


def can_reduce(stage: Pass) -> bool:
    """Whether the general kernel has a reducer for this pass."""
    if stage.dtype.kind == "c" or stage.name not in general.REDUCERS:
        return False
    if stage.reads_states and stage.name not in ("sum", "mean", "max", "min"):
        return False
    # Its integers are signed.
    return stage.dtype is not UINT64 or stage.name == "sum"


@_or_none
def for_reduction(
    device: Device,
    program: Program,
    results: tuple[int, ...],
    shape: Shape,
    layouts: tuple[Layout, ...],
    reduced_axes: tuple[int, ...],
    stage: Pass,
) -> GeneralPlan:
    """The launch that reduces some axes. Past KEPT elements, it gives a part for each KEPT."""
    every, dtype = tiling.axes_of(shape, layouts), stage.dtype
    reduced = [every[k] for k in reduced_axes]
    axes = _layout.collapse(
        [axis for k, axis in enumerate(every) if k not in reduced_axes] + reduced
    )
    output = INT64 if stage.name.startswith("arg") else dtype
    own_value = dtype if dtype.kind == "f" else INT64
    plan = GeneralPlan(device, program, axes, len(layouts), [output], own_value)
    steps, kept = plan.steps, [plan.results[results[0]]]
    if stage.reads_states and len(results) > 1:
        # A partial sum's error is one more term, unless an overflow has made it NaN.
        error = plan.results[results[1]]
        finite = steps.operation("isfinite", dtype, BOOL, error)
        kept.append(steps.add("select", finite, error, finite))
    for k, position in enumerate(kept):
        steps.add("keep", position, m=k)
    room = general.KEPT // len(kept)
    count = min(room, tiling.size_of(reduced))
    # The sum of bools is their "or".
    name = "max" if dtype is BOOL and stage.name == "sum" else stage.name
    return plan.finish(
        fused.label(program, stage.name + (" of parts" if stage.reads_states else "")),
        tiling.divide_up(plan.size, count) * output.itemsize,
        room // count * count,
        count=count,
        repeats=len(kept),
        reducer=general.REDUCERS.index(name),
        real=dtype.itemsize if dtype.kind == "f" else 0,
        stored=general.stored_as(output),
    )
