"""The connected parts of a mask, and the boxes of labelled parts.

Rows are packed into bits, and union-find works on their runs of set elements.
"""

import math
from typing import Any

import numpy as np

from .. import _layout
from .._dtypes import INT32, UINT64
from .._engine.execute.launch import launch, launch_items
from .._engine.nodes import View, allocate
from .._engine.record import dense
from .._kernels.source import fixed
from .._layout import Shape, divide_up
from .._runtime.device import Device
from .._runtime.program import Kernel
from .elementwise import apply
from .gather import gather
from .host import HostArray, constant, from_host, item
from .ranges import iota
from .scan import scan
from .shape import pick

_REASON = "it was labelled"
# A CPU's slab has at least this many words, and this many times the rows of its seam.
_SLAB_WORDS, _SEAMS_PER_SLAB = 1024, 8
# The parents that a GPU's work-item follows in one launch; and on Rusticl, as it unites.
_CLIMB, _BUDGET, _ENDLESS = 64, 16384, 2**31 - 1
_CPU_STRETCH, _GPU_STRETCH = 1024, 8


def _kernel(device: Device, name: str, **values: int) -> Kernel:
    return device.kernel(fixed(f"label/{name}", INT32, **values))


def _moves(structure: HostArray, leading: Shape) -> list[tuple[int, int, int]]:
    """The earlier rows that a structure reaches, as label/contacts.cl takes them."""
    rows, strides, moves = structure.reshape(-1, 3), _layout.contiguous_strides(leading), []
    for k in np.flatnonzero(rows[: len(rows) // 2].any(1)):
        steps = np.array(np.unravel_index(k, structure.shape[:-1])) - 1
        edges = sum((0, 2, 1)[step] << 2 * axis for axis, step in enumerate(steps[::-1]))
        if all(size > 1 for size, step in zip(leading, steps) if step):
            moves.append((-int(steps @ strides), edges, int(rows[k] @ (1, 2, 4))))
    return moves


def _number_on_cpu(
    words: View, runs: int, seam: int, contacts: tuple[Any, ...]
) -> tuple[View, View]:
    device, (rows, row_words) = words.device, words.shape
    numbers, total = allocate(device, INT32, (runs,)), allocate(device, INT32, ())
    least = max(divide_up(_SLAB_WORDS, row_words), _SEAMS_PER_SLAB * seam)
    slab = min(rows, max(least, divide_up(rows, 4 * device.compute_units)))
    kernel, arguments = _kernel(device, "unite_cpu"), (numbers, *contacts, rows, slab)
    launch(kernel, divide_up(rows, slab), (*arguments, 0), numbers.nbytes + words.nbytes)
    if seam and slab < rows:
        launch(kernel, 1, (*arguments, seam), 0)
    launch(_kernel(device, "number"), 1, (numbers, total, runs), 2 * numbers.nbytes)
    return numbers, total


def _roots(parents: View, depth: int) -> View:
    """Each run's root, in trees of at most this depth."""
    device = parents.device
    while depth > 1:
        ancestors, depth = allocate(device, INT32, parents.shape), divide_up(depth, _CLIMB)
        arguments = parents, ancestors, _CLIMB
        launch_items(_kernel(device, "climb"), parents.size, arguments, 2 * parents.nbytes)
        parents = ancestors
    return parents


def _budget(device: Device) -> int:
    return _BUDGET if device.ends_long_loops else _ENDLESS


def _number_on_gpu(words: View, runs: int, contacts: tuple[Any, ...]) -> tuple[View, View]:
    device, budget = words.device, _budget(words.device)

    def unite(parents: View, steps: int) -> bool:
        unfinished = constant("label", device, 0, INT32)
        arguments = parents, *contacts, steps, budget, unfinished
        launch_items(_kernel(device, "unite_gpu"), words.size, arguments, parents.nbytes)
        return budget == _ENDLESS or not item(unfinished)

    # Most runs only hang from one above. Those chains are flattened before any item has to climb.
    parents, finished = iota(device, (runs,), dtype=INT32), False
    unite(parents, 1)
    parents = _roots(parents, words.shape[0])
    while not finished:
        finished = unite(parents, _ENDLESS)
        parents = _roots(parents, runs)
    trees = scan("sum", apply("equal", parents, iota(device, (runs,), dtype=INT32)), INT32)
    return gather(trees, parents), pick(trees, 0, runs - 1)


def label(mask: View, structure: HostArray) -> tuple[View, int]:
    """int32 labels for a mask's parts, from 1 in the order of their first elements; and how many.

    The mask has an axis or more, and from 1 to 2**31 - 1 elements. `structure` is symmetric.
    """
    device, leading, length = mask.device, mask.shape[:-1], mask.shape[-1]
    shape = math.prod(leading), divide_up(length, 32)
    joined, moves = int(structure.reshape(-1)[structure.size // 2 - 1]), _moves(structure, leading)
    words, counts = allocate(device, UINT64, shape), allocate(device, INT32, (math.prod(shape),))
    with device.lock:
        packing = *dense(mask, _REASON), words, counts, length, shape[1], joined
        launch_items(_kernel(device, "pack"), words.size, packing, mask.nbytes)
    ends = scan("sum", counts, INT32)
    if not (runs := item(pick(ends, 0, ends.size - 1))):
        return constant("label", device, 0, INT32, mask.shape), 0

    # With a spare entry, since a buffer can't be empty.
    entries = np.array([*leading[::-1], *(entry for move in moves for entry in move), 0], np.int64)
    table = from_host("label", entries, None, device)
    contacts = words, ends, table, len(leading), len(moves), joined, shape[1]
    if device.gpu_kernels:
        numbers, total = _number_on_gpu(words, runs, contacts)
    else:
        seam = max((move[0] for move in moves), default=0)
        numbers, total = _number_on_cpu(words, runs, seam, contacts)
    labels, items = allocate(device, INT32, mask.shape), 32 if device.gpu_kernels else 1
    kernel = _kernel(device, "paint", items=items)
    arguments = words, ends, numbers, labels, length, shape[1]
    launch_items(kernel, items * words.size, arguments, labels.nbytes)
    return labels, item(total)


def boxes(labels: View, most: int) -> View:
    """For the int32 labels from 1 to `most`, each axis's least index and least negated one.

    The shape is (most, axes, 2), with the last axis first. A missing label has only 2**31 - 1.
    """
    device, length = labels.device, labels.shape[-1]
    result = constant("find_objects", device, 2**31 - 1, INT32, (most, labels.ndim, 2))
    sizes = from_host("find_objects", np.array(labels.shape[::-1], np.int64), None, device)
    stretch = _GPU_STRETCH if device.gpu_kernels else _CPU_STRETCH
    row_items = divide_up(length, stretch)
    with device.lock:
        arguments = *dense(labels, _REASON), result, most, sizes, labels.ndim, stretch, row_items
        items = labels.size // length * row_items
        launch_items(_kernel(device, "boxes"), items, arguments, labels.nbytes)
    return result
