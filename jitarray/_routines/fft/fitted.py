"""A GPU's kernels for one shape of transform, which take over from the general ones once built.

They give the same bits, in fewer launches and with less traffic.
"""

import math
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from ..._engine.execute.launch import launch
from ..._kernels.fft_fitted import FittedPass, Kind, fitted_source
from ..._layout import divide_up
from ..._runtime.device import Device
from ..._runtime.memory import Block
from ..._runtime.program import Kernel
from . import tables
from .chirp import chirp_tables, convolution_length
from .lines import Lines
from .passes import Role, Shape, gpu_rounds
from .relay import can_relay, new_tally

# Builds start once a shape has had this many numbers transformed, or this many calls.
_WORTH_FITTING, _MOST_CALLS = 1 << 26, 32
# What a work-group holds: as a rule, and at most, for the sake of its runs of memory.
_USUAL_BYTES, _MOST_BYTES = 32 << 10, 64 << 10
# More than this in an item's registers leaves too few work-groups running.
_ITEM_BYTES = 256
# What a work-group takes from each place in memory that it visits: at best, and at least.
_RUN_BYTES, _LEAST_RUN_BYTES = 128, 32
# Work-groups for each compute unit, below which they take fewer lines.
_GROUPS_PER_UNIT = 2
# Items come in whole warps. Too few would each need too many registers.
_WARP, _LEAST_GROUP = 32, 128
# Up to here a pass takes less time than the host needs to launch the next, so they share a launch.
_RELAYED_BYTES = 4 << 20
# The kernels count lines and places in 32 bits.
_MOST_NUMBERS = 1 << 31
_ROLES: dict[Kind, tuple[Role, ...]] = {
    "from real": ("to untangle",),
    "chirp": ("alone", "turning back"),
}


class _Launch(NamedTuple):
    kernel: Kernel
    groups: int
    group: int
    # The last arguments.
    constants: tables.Table
    # The result's pitch and bytes, and whether it may take the input's place.
    written: int
    nbytes: int
    overwrites: bool


class Fitting:
    """The passes that take lines of one shape to lines of `count` numbers."""

    def __init__(self, x: Shape, kind: Kind, count: int) -> None:
        self._x, self._kind, self._count = x, kind, count
        # The length that the passes transform.
        self._size = count if kind == "to real" else x.length
        if kind == "chirp":
            self._size = convolution_length(x.length, count)
        # llvmpipe would take seconds to compile these kernels, and only at their first launch.
        self._until_building = math.inf if x.device.ends_long_loops else _WORTH_FITTING
        # For each launch, its passes and its source.
        self._runs: list[list[FittedPass]] = []
        self._sources: list[str] = []
        # Empty until all are built.
        self.kernels: list[Kernel] = []

    def note_call(self) -> None:
        """Count a transform. Once they are worth it, start the builds, and collect them."""
        x = self._x
        self._until_building -= max(x.outer * x.length * x.inner, _WORTH_FITTING // _MOST_CALLS)
        if self._until_building > 0:
            return
        if not self._sources:
            self._runs = self._planned()
            self._sources = [*map(fitted_source, self._runs)]
        if _are_building(x.device, self._sources):
            return
        kernels = [*map(x.device.kernel, self._sources)]
        if all(kernel.most_items >= run[0].group for kernel, run in zip(kernels, self._runs)):
            self.kernels = kernels
        self._until_building = math.inf

    def _planned(self) -> list[list[FittedPass]]:
        """The passes of each launch. There are none if the general kernels must stay."""
        device, dtype, outer, _, inner = self._x
        passes = [_in_groups(device, each, outer) for each in self._passes()]
        numbers = outer * self._size * inner
        if (
            device.group_size < _LEAST_GROUP
            or numbers >= _MOST_NUMBERS
            or any(each.capacity * dtype.itemsize > device.local_room for each in passes)
            # With a single round, an item would have a whole row to itself.
            or any(len(each.rounds) == each.inner == 1 for each in passes)
        ):
            return []
        if len(passes) > 1 and numbers * dtype.itemsize <= _RELAYED_BYTES and can_relay(device):
            group = max(each.group for each in passes)
            return [[each._replace(group=group) for each in passes]]
        return [[each] for each in passes]

    def _passes(self) -> Iterator[FittedPass]:
        x, chirp = self._x._replace(length=self._size), self._kind == "chirp"
        lengths = (x.inner, self._x.length, self._count) if chirp else ()
        for role in _ROLES.get(self._kind, ("alone",)):
            inverse = role == "turning back"
            rest, inner = x.length, x.inner
            for k, rounds in enumerate(gpu_rounds(x, role)):
                length = math.prod(map(math.prod, rounds))
                rest //= length
                opens = k == 0 and (not inverse or rest == 1)
                each = FittedPass(x.dtype, self._kind, rounds, rest, inner, opens, *lengths)
                # A chirp's forward transform ends in the first pass of its inverse.
                if not chirp or inverse or rest > 1:
                    yield each._replace(inverse=inverse, turns_back=inverse and k == 0)
                inner *= length

    def launches(self) -> Iterator[_Launch]:
        """What `run` needs of each kernel."""
        device, dtype, outer, _, inner = self._x
        size, factors = self._size * inner, self._factors()
        for kernel, run in zip(self.kernels, self._runs):
            constants = outer, *(_table(device, p, name, factors) for p in run for name in p.tables)
            if len(run) > 1:
                scratch = device.pool.allocate((len(run) - 1) * outer * size * dtype.itemsize)
                constants += scratch, new_tally(device)
            groups = sum(divide_up(outer * each.places, each.lines) for each in run)
            last = run[-1]
            written = size if last.rest > 1 else self._count * inner
            # A barrier must part its reads from its writes.
            overwrites = last.rest == 1 and written == size and len(last.rounds) > 1
            nbytes = outer * written * dtype.itemsize
            yield _Launch(kernel, groups, last.group, constants, written, nbytes, overwrites)

    def _factors(self) -> tables.Table:
        """A chirp and its spectrum, or a real transform's turns."""
        device, dtype, _, length, _ = self._x
        if self._kind == "chirp":
            return chirp_tables(device, dtype, length, self._count)
        return () if self._kind == "plain" else tables.turns(device, dtype, 2 * self._size)

    def run(
        self, block: Block, offset: int, pitch: int, spare: bool, sign: int, scale: float
    ) -> Block:
        """The transform of the lines that lie there. Callers hold the device's lock."""
        device = self._x.device
        launches = _launches(device, self)[0]
        for kernel, groups, group, constants, written, nbytes, overwrites in launches:
            in_place = overwrites and spare and pitch == written
            result = block if in_place else device.pool.allocate(nbytes)
            arguments = block, offset, pitch, result, sign, scale
            launch(kernel, groups, arguments + constants, 2 * nbytes, group)
            block, offset, pitch, spare = result, 0, written, True
        return block


@lru_cache(maxsize=1024)
def fitting(x: Shape, kind: Kind, count: int) -> Fitting:
    """The one for each shape."""
    return Fitting(x, kind, count)


def transform_fitted(x: Lines, kind: Kind, count: int, sign: int, scale: float) -> Lines | None:
    """`count` outputs for each line, or None while the general kernels must stand in."""
    if not x.device.gpu_kernels:
        return None
    own = fitting(Shape(*x[:5]), kind, count)
    own.note_call()
    if not own.kernels:
        return None
    block = own.run(*x.place, x.spare, sign, scale)
    return Lines(x.device, x.dtype, x.outer, count, x.inner, block, 0, count * x.inner, True)


def _are_building(device: Device, sources: list[str]) -> bool:
    """Asks about each, so that all start at once."""
    return any([*map(device.is_building, sources)])


@tables.kept
def _launches(device: Device, own: Fitting) -> tables.Table:
    """Kept as a table, since they hold on to tables. Those follow, to be counted."""
    launches = [*own.launches()]
    return launches, *{part for each in launches for part in each.constants}


def _table(device: Device, each: FittedPass, name: str, factors: tables.Table) -> Any:
    if name.endswith("roots"):
        rounds = each.rounds if name == "roots" else each.rounds[::-1]
        return tables.stages(device, each.dtype, sum(rounds, ()))[1]
    if name == "twiddles":
        return tables.twiddles(device, each.dtype, each.length, each.rest)[0]
    return factors[name == "spectrum"]


def _in_groups(device: Device, each: FittedPass, outer: int) -> FittedPass:
    """A pass with its work-groups chosen."""
    itemsize, lines = each.dtype.itemsize, outer * each.rest * each.inner
    line_bytes, across = each.length * itemsize, each.rest * each.inner > 1
    # A line and its mirror image lie apart in memory.
    sides = 2 if each.is_mirrored else 1
    run, least = (sides * n // itemsize if across else 1 for n in (_RUN_BYTES, _LEAST_RUN_BYTES))
    wanted = max(_USUAL_BYTES // line_bytes, run)
    shared_out = max(least, lines // (_GROUPS_PER_UNIT * device.compute_units))
    # Two transforms need more registers, and short runs cost little where they are only read.
    room = _USUAL_BYTES if each.turns_back and each.inner == 1 else _MOST_BYTES
    most = min(wanted, shared_out, room // line_bytes, device.group_size)
    each = _with_lines(device, each, 1 << max(sides, most).bit_length() - 1)
    while each.lines > sides:
        is_crowded = each.lines > least and each.held * itemsize > _ITEM_BYTES
        if not is_crowded and each.capacity * itemsize <= device.local_room:
            break
        each = _with_lines(device, each, each.lines // 2)
    return each


def _with_lines(device: Device, each: FittedPass, lines: int) -> FittedPass:
    sets = lines * each.length // max(map(math.prod, each.rounds))
    group = min(device.group_size, divide_up(sets, _WARP) * _WARP)
    whole = each._replace(lines=lines, group=group, in_parts=False)
    return whole._replace(in_parts=whole.capacity * each.dtype.itemsize > device.local_room)
