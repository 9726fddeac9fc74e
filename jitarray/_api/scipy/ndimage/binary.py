"""Morphology of masks. An element is set if it isn't zero. `brute_force` changes nothing."""

import operator
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from ...._array import Array
from ...._dtypes import BOOL
from ...._engine.nodes import View
from ...._routines import components, indexing, reduce
from ...._routines.elementwise import apply, cast, where
from ...._routines.gather import compress, gather
from ...._routines.host import constant, item
from ...._routines.window.folds import extreme, over_runs
from ...._routines.window.slide import Window
from ...arguments import ArrayLike, Axes, view_of
from .arguments import (
    Function,
    Output,
    chosen_axes,
    delivered,
    is_array,
    named,
    output_dtype,
    per_axis,
    public,
)
from .footprints import Table, host_table, image_of, placed, real_image

# What a pass over a mask costs besides its taps, in taps.
_PASS_COST = 8
# A test for the end makes the host wait, so tests are this many steps apart, or more later on.
_STEPS_PER_TEST = 8


@public
def generate_binary_structure(rank: int, connectivity: int) -> Table:
    """The neighbours that differ along at most `connectivity` axes, as an ndarray of 3 a side."""
    return np.array(_moved_axes(max(operator.index(rank), 0)) <= max(int(connectivity), 1))


@cache
def _moved_axes(rank: int) -> Table:
    return np.sum(np.indices((3,) * rank) != 1, axis=0)


@public
def iterate_structure(structure: ArrayLike, iterations: int, origin: Any = None) -> Any:
    """One structure that does the work of `iterations` of this one; with its origin, if given."""
    x, more = image_of(name := "iterate_structure", structure), operator.index(iterations) - 1
    if more < 1:
        return delivered(name, x, None, x.dtype)
    table = host_table(name, structure) != 0
    margins = [(more * (size // 2), more * ((size - 1) // 2)) for size in x.shape]
    result = binary_dilation(view_of(name, np.pad(table, margins), x.device), table, more)
    if origin is None:
        return result
    return result, [(more + 1) * each for each in per_axis(name, "origin", origin, x.ndim)]


def _offsets(
    name: str, x: View, structure: Any, origin: Any, axes: Axes, mirrored: bool = False
) -> Table:
    """Those of a structure's set elements. A dilation's structure is `mirrored`."""
    chosen = chosen_axes(name, axes, x.ndim)
    table = generate_binary_structure(len(chosen), 1) if structure is None else structure
    table, origins = placed(name, host_table(name, table), origin, chosen, x.ndim, mirrored)
    centre = [size // 2 + each for size, each in zip(table.shape, origins)]
    if not all(-size <= at <= 2 * size for size, at in zip(table.shape, centre)):
        raise IndexError(f"{name}: origin {origin} is far outside a structure of {table.shape}")
    return np.argwhere(table).astype(np.int64) - np.array(centre, np.int64)


def _step(op: str, x: View, offsets: Table, border: int) -> View:
    """One erosion, for "min", or one dilation."""
    if not len(offsets):
        return constant(op, x.device, op == "min", BOOL, x.shape)
    if len(offsets) > 2 * _PASS_COST:
        firsts, lengths = offsets.min(axis=0).tolist(), (np.ptp(offsets, axis=0) + 1).tolist()
        runs = [run for run in zip(range(x.ndim), firsts, lengths) if run[1:] != (0, 1)]
        is_box = len(offsets) == np.prod(lengths) and all(-n < first <= 0 for _, first, n in runs)
        if is_box and len(offsets) >= sum(lengths) + _PASS_COST * (len(runs) - 1) - x.ndim:
            for run in runs:
                x = over_runs(op, *run, "constant", x, border, BOOL, BOOL)
            return x
    return extreme(op, x, Window(offsets, "constant", border))


def _neighbourhood(x: View, offsets: Table) -> Table | None:
    """The neighbours that a structure with a centre reaches in both directions, if any."""
    if not (x.ndim and x.size < 2**31):
        return None
    table = np.zeros((3,) * x.ndim, BOOL)
    table[tuple(offsets[np.abs(offsets).max(axis=1) <= 1].T + 1)] = True
    table = table & np.flip(table)
    return table if table.flat[table.size // 2] and table.sum() > 1 else None


def _flooded(op: str, x: View, offsets: Table, border: int, mask: Any, neighbours: Table) -> View:
    """The end of all steps. Once one changes an element, its connected part is sure to follow."""
    free = x if op == "min" else apply("logical_not", x)
    free = free if mask is None else apply("logical_and", free, mask)
    labels, parts = components.label(free, neighbours)
    while True:
        changed = apply("not_equal", _step(op, x, offsets, border), x)
        seeds = compress(labels, apply("logical_and", changed, free))
        if not seeds.size:
            return x
        reached = constant(op, x.device, False, BOOL, (parts + 1,))
        indexing.assign(reached, seeds, True)
        x = apply("not_equal", x, gather(reached, labels))
        # Only a longer or a one-way offset leads from one part to another.
        if len(offsets) == neighbours.sum():
            return x


def _repeated(
    name: str, op: str, x: View, offsets: Table, iterations: Any, mask: Any, border_value: Any
) -> View:
    """Steps within a mask. With under 1 iteration, they go on until nothing changes."""
    try:
        iterations = operator.index(iterations)
    except TypeError:
        raise TypeError(f"{name}: iterations must be an integer, not {iterations!r}") from None
    x, border = cast(x, BOOL), int(bool(operator.index(border_value)))
    if mask is not None:
        mask = cast(mask, BOOL)
        if mask.shape != x.shape:
            raise RuntimeError(f"{name}: the mask has shape {mask.shape}, and the input {x.shape}")
    if not x.size:
        return x
    if iterations < 1 and (neighbours := _neighbourhood(x, offsets)) is not None:
        return _flooded(op, x, offsets, border, mask, neighbours)
    next_test = _STEPS_PER_TEST
    for done in count(1):
        before, x = x, _step(op, x, offsets, border)
        x = x if mask is None else where(mask, x, before)
        if done == iterations:
            break
        if done == next_test:
            if not item(reduce.truth("any", apply("not_equal", x, before))):
                break
            next_test += max(_STEPS_PER_TEST, done // 8)
    return x


def _finished(name: str, result: View, output: Output) -> Array:
    dtype = output_dtype(name, output, result) if is_array(output) else BOOL
    if dtype.kind == "c":
        raise TypeError(f"{name}: output can't have dtype {dtype}")
    return delivered(name, result, output, dtype)


def _in_turn(
    name: str, ops: list[str], input: Any, structure: Any, origin: Any, axes: Axes, output: Output,
    iterations: Any, mask: Any, border_value: Any,
) -> Array:  # fmt: skip
    x = real_image(name, input, structure, mask, output)
    mask = None if mask is None else image_of(name, mask, x)
    for op in ops:
        offsets = _offsets(name, x, structure, origin, axes, op == "max")
        x = _repeated(name, op, x, offsets, iterations, mask, border_value)
    return _finished(name, x, output)


def _single(name: str, op: str, doc: str) -> Function:
    def function(
        input: ArrayLike, structure: ArrayLike = None, iterations: int = 1, mask: ArrayLike = None,
        output: Output = None, border_value: int = 0, origin: Any = 0, brute_force: bool = False, *,
        axes: Axes = None,
    ) -> Array:  # fmt: skip
        rest = output, iterations, mask, border_value
        return _in_turn(name, [op], input, structure, origin, axes, *rest)

    return named(function, name, doc)


def _double(name: str, ops: list[str], doc: str) -> Function:
    def function(
        input: ArrayLike, structure: ArrayLike = None, iterations: int = 1, output: Output = None,
        origin: Any = 0, mask: ArrayLike = None, border_value: int = 0, brute_force: bool = False,
        *, axes: Axes = None,
    ) -> Array:  # fmt: skip
        rest = output, iterations, mask, border_value
        return _in_turn(name, ops, input, structure, origin, axes, *rest)

    return named(function, name, doc)


binary_erosion = _single(
    "binary_erosion", "min", "The places at which the structure lies wholly on set elements."
)
binary_dilation = _single(
    "binary_dilation", "max", "The places that the structure covers from each set element."
)
binary_opening = _double(
    "binary_opening", ["min", "max"], "The dilation of the erosion, which removes small objects."
)
binary_closing = _double(
    "binary_closing", ["max", "min"], "The erosion of the dilation, which fills small holes."
)


@public
def binary_propagation(
    input: ArrayLike, structure: ArrayLike = None, mask: ArrayLike = None, output: Output = None,
    border_value: int = 0, origin: Any = 0, *, axes: Axes = None,
) -> Array:  # fmt: skip
    """Dilation within a mask, until nothing changes."""
    rest = output, -1, mask, border_value
    return _in_turn("binary_propagation", ["max"], input, structure, origin, axes, *rest)


@public
def binary_fill_holes(
    input: ArrayLike, structure: ArrayLike = None, output: Output = None, origin: Any = 0, *,
    axes: Axes = None,
) -> Array | None:  # fmt: skip
    """All but the background that reaches the border. Like SciPy's, None if it fills `output`."""
    x = cast(image_of(name := "binary_fill_holes", input, structure, output), BOOL)
    nothing = constant(name, x.device, 0, BOOL, x.shape)
    offsets = _offsets(name, x, structure, origin, axes, mirrored=True)
    outside = _repeated(name, "max", nothing, offsets, -1, apply("logical_not", x), 1)
    result = _finished(name, apply("logical_not", outside), output)
    return None if is_array(output) else result


@public
def binary_hit_or_miss(
    input: ArrayLike, structure1: ArrayLike = None, structure2: ArrayLike = None,
    output: Output = None, origin1: Any = 0, origin2: Any = None, *, axes: Axes = None,
) -> Array | None:  # fmt: skip
    """Where one structure lies on set elements and the other on none. None if it fills `output`."""
    x = cast(real_image(name := "binary_hit_or_miss", input, structure1, structure2, output), BOOL)
    if structure1 is None:
        structure1 = generate_binary_structure(len(chosen_axes(name, axes, x.ndim)), 1)
    if structure2 is None:
        structure2 = host_table(name, structure1) == 0
    hit = _step("min", x, _offsets(name, x, structure1, origin1, axes), 0)
    origin2 = origin1 if origin2 is None else origin2
    touched = _step("max", x, _offsets(name, x, structure2, origin2, axes), 0)
    result = _finished(name, apply("greater", hit, touched), output)
    return None if is_array(output) else result
