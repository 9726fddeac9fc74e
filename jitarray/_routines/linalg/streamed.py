"""A CPU's reductions to tridiagonal and bidiagonal form, with one pass over memory for each step.

A step waits for memory, so the pass that multiplies by its reflector also applies the last one.
Every work-group first finds the reflector for itself, which saves a launch. It keeps that in lines
of its own, and what others read in pairs of lines, of which a step reads one and writes the other.
"""

import math
from typing import Any

from ..._engine.execute.launch import launch
from ..._engine.nodes import View, allocate
from ..._engine.write import write
from ..._layout import divide_up
from ..elementwise import apply
from ..host import constant
from ..shape import narrow
from .householder import lanes, source
from .stacks import padded_length, transposed

# The bytes that a work-group must pass over to repay a launch. One group needs no more launches.
_SHARE = 1 << 18
# A triangle of more bytes outgrows the cache. Then writes slow a pass down, so only one in
# this many writes.
_CACHED, _DEPTH = 1 << 25, 4
# The lines that a work-group keeps, as the kernel lays them out.
_BIDIAGONAL_LINES = 11


def tridiagonalise(a: View, bands: View, taus: View) -> View:
    """Fill in the bands and the taus. Gives the reflectors, as columns."""
    n, columns = a.shape[1], _padded(apply("conj", a))
    sizes = [(n - k) ** 2 // 2 for k in range(n)]
    eager = sum(size * a.dtype.itemsize > _CACHED for size in sizes) // _DEPTH * _DEPTH
    run_steps("tridiagonal_streamed", 4 + 2 * _DEPTH, columns, [taus, bands, eager], sizes, _SHARE)
    return transposed(narrow(columns, 2, 0, n))


def bidiagonalise(a: View, bands: View, taus: View) -> tuple[View, View]:
    """Fill in the bands and the taus. Gives the left and the right reflectors, as columns."""
    stack, m, n = a.shape
    columns, rights = _padded(transposed(a)), allocate(a.device, a.dtype, (stack, n, n))
    sizes = [(m - k) * (n - k - 1) for k in range(n)]
    others = [rights, taus, bands, m]
    run_steps("bidiagonal_streamed", _BIDIAGONAL_LINES, columns, others, sizes, _SHARE)
    return transposed(narrow(columns, 2, 0, m)), transposed(rights)


def _padded(lines: View) -> View:
    """A copy whose lines don't evict each other, and end in zeros at a multiple of BLOCK."""
    device, dtype, (stack, count, length) = lines.device, lines.dtype, lines.shape
    end = length + -length % max(4, lanes(lines))
    result = narrow(allocate(device, dtype, (stack, count, padded_length(end, dtype))), 2, 0, end)
    write(narrow(result, 2, 0, length), lines)
    write(narrow(result, 2, length, end), constant("eigh", device, 0, dtype))
    return result


def run_steps(
    name: str, lines: int, a: View, others: list[Any], sizes: list[int], share: int
) -> None:
    """Launch a kernel's steps, which pass over `sizes` elements of the padded lines of `a`.

    A work-group keeps `lines` more of them, which start as zeros, and takes at least `share` bytes.
    """
    device, dtype, (stack, count, end) = a.device, a.dtype, a.shape
    kernel, pitch = device.kernel(source(name, a, 1, lines=lines)), a.strides[1]
    # Each group adds up a line of every other, which must stay less than its own work.
    groups = min(divide_up(device.compute_units, stack), math.isqrt(count))
    state = constant("eigh", device, 0, dtype, (stack, groups * lines * pitch))
    arguments = [a, state, *others, count, end, pitch, state.shape[1]]
    for step, size in enumerate(sizes):
        shares, groups = groups, max(1, min(groups, size * dtype.itemsize // share))
        stop = step + 1 if groups > 1 else len(sizes)
        nbytes = 2 * stack * dtype.itemsize * sum(sizes[step:stop])
        launch(kernel, stack * groups, [*arguments, step, stop, shares, groups], nbytes)
        if groups == 1:
            return
