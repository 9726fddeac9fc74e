"""Householder reduction to real tridiagonal and bidiagonal form.

Both give `bands` of shape (stack, 2, n): the diagonal, and the n - 1 entries beside it.
"""

from functools import partial
from typing import NamedTuple

from ... import _dtypes
from ..._engine.execute.launch import launch
from ..._engine.execute.replay import replayed
from ..._engine.nodes import View, allocate
from ..._engine.record import copy
from ..._engine.write import write
from ..._kernels.source import fixed
from ..._layout import divide_up
from ..elementwise import apply
from ..matmul import adjoint, subtract_product
from ..shape import narrow, pick
from . import householder, steps
from .stacks import corner, transposed

# Up to this many rows, one work-group reduces a whole matrix in one launch.
UNBLOCKED = 64
_UNBLOCKED_GROUP = 32
# Columns in a panel. Each adds two terms to the update that follows the panel.
PANEL = 32
# Columns that one work-group multiplies by a reflector.
_CPU_LINES, _GPU_LINES = 32, 4


class Reflectors(NamedTuple):
    """A unitary factor, as `householder.apply_reflectors` takes it."""

    vectors: View
    taus: View


def tridiagonalise(a: View) -> tuple[View, Reflectors]:
    """The bands of T = Q^H A Q for Hermitian A, and Q without its first row and column."""
    stack, n, _ = a.shape
    columns, (bands, taus) = copy(transposed(a)), _results(a)
    with a.device.lock:
        if n <= UNBLOCKED:
            size = min(a.device.group_size, _UNBLOCKED_GROUP)
            arguments = [columns, taus, bands, n]
            householder.launch_groups(
                "tridiagonal_reduce", a, stack, size, arguments, longest=UNBLOCKED
            )
        else:
            _tridiagonalise_large(columns, bands, taus)
    return bands, _beside_diagonal(transposed(columns), taus)


@replayed
def _tridiagonalise_large(columns: View, bands: View, taus: View) -> None:
    """By panels. A GPU, which waits for launches more than for its cache, ends step by step."""
    n, reach = columns.shape[1], steps.reach(columns)
    first = divide_up(max(0, n - reach), PANEL) * PANEL if reach else n
    if first:
        _Blocked([columns], bands, taus).run(first)
    if reach:
        steps.finish(columns, bands, taus, first)


def bidiagonalise(a: View) -> tuple[View, Reflectors, Reflectors]:
    """The bands of the upper B = Q^H A P, then Q, and P without its first row and column.

    A has at least as many rows as columns.
    """
    stack, m, n = a.shape
    columns, (bands, taus) = copy(transposed(a)), _results(a)
    with a.device.lock:
        if m <= UNBLOCKED:
            size, right = min(a.device.group_size, _UNBLOCKED_GROUP), columns
            arguments = [columns, taus, bands, m, n]
            householder.launch_groups("bidiagonal_reduce", a, stack, size, arguments)
        else:
            rows = apply("conj", a)
            _bidiagonalise_large(columns, rows, bands, taus)
            right = transposed(rows)
    return bands, Reflectors(transposed(columns), pick(taus, 1, 0)), _beside_diagonal(right, taus)


@replayed
def _bidiagonalise_large(columns: View, rows: View, bands: View, taus: View) -> None:
    _Blocked([columns, rows], bands, taus).run(columns.shape[1])


def _results(a: View) -> tuple[View, View]:
    """Room for the bands, and for the tau of the reflector that makes each of their entries."""
    shape = (a.shape[0], 2, a.shape[2])
    return allocate(a.device, _dtypes.real_part(a.dtype), shape), allocate(a.device, a.dtype, shape)


def _beside_diagonal(vectors: View, taus: View) -> Reflectors:
    count = taus.shape[2] - 1
    below = corner(narrow(vectors, 2, 0, count), 1, 0)
    return Reflectors(below, narrow(pick(taus, 1, 1), 1, 0, count))


def _lines(group_size: int) -> int:
    return _CPU_LINES if group_size == 1 else min(_GPU_LINES, group_size)


class _Blocked:
    """A reduction by panels, with two launches for each reflector and one product for each panel.

    Within a panel the matrix stands as A - L R^H. `sides` holds the columns of A and, unless it is
    Hermitian, those of A^H: a reflector from the right is then one from the left of the other
    side, with L and R exchanged, and every product reads memory in order.
    """

    def __init__(self, sides: list[View], bands: View, taus: View) -> None:
        device, dtype, (stack, self.n, longest) = taus.device, taus.dtype, sides[0].shape
        self.sides, self.bands, self.taus, self.hermitian = sides, bands, taus, len(sides) == 1
        # An odd multiple of 16, so that the terms don't compete for the same sets of a cache.
        self.pitch = 16 * (divide_up(longest, 16) | 1)
        self.panels = [allocate(device, dtype, (stack, 2 * PANEL, self.pitch)) for _ in range(2)]
        self.products = allocate(device, dtype, (stack, 2 * PANEL + self.pitch))
        width = max(4, min(16, device.vector_bytes // bands.dtype.itemsize))
        column = partial(fixed, "linalg/bands_column", dtype, 1, terms=2 * PANEL)
        products = partial(fixed, "linalg/bands_products", dtype, width, terms=2 * PANEL)
        self.column_kernel = device.fitted_kernel(
            lambda size: column(group=size, hermitian=int(self.hermitian))
        )
        self.products_kernel = device.fitted_kernel(
            lambda size: products(group=size, lines=_lines(size))
        )

    def run(self, count: int) -> None:
        """Reduce all the columns, or whole panels of them. The reflectors stay in their place."""
        shared = [self.products, self.taus, self.bands]
        pairs = zip(self.sides, (self.panels, self.panels[::-1]))
        blocks = [[side, *panels, *shared] for side, panels in pairs]
        for first in range(0, count, PANEL):
            stop = min(first + PANEL, self.n)
            for index in range(first, stop):
                term = 2 * (index - first)
                self._reflect(blocks[0], 0, index, term)
                if not self.hermitian and index + 1 < self.n:
                    self._reflect(blocks[1], 1, index, term + 1)
            if stop < self.n:
                self._reflect(blocks[0], 0, stop, 2 * PANEL)
                self._update(stop)

    def _reflect(self, blocks: list[View], side: int, index: int, term: int) -> None:
        """One step. With the panel full, it only completes the last term."""
        (stack, columns, length), n, hermitian = self.sides[side].shape, self.n, self.hermitian
        sizes, start, closing = (columns, length, self.pitch), index + side, term == 2 * PANEL
        line_bytes = stack * (length - start) * self.taus.dtype.itemsize
        # Where in the bands this reflector belongs, and the one before it.
        slots = index + n * (side or hermitian), index if side else n + index - 1
        arguments = [*blocks, *sizes, n, index, start, term, *slots, int(closing)]
        kernel = self.column_kernel
        launch(kernel, stack, arguments, (term + 2) * line_bytes)
        if closing or index + 1 == n:
            return
        source, own, other, products = blocks[:4]
        count = term + columns - index - 1
        kernel = self.products_kernel
        groups = divide_up(count, _lines(kernel.group_size))
        arguments = [source, own, other if hermitian else own, products, *sizes]
        arguments += [index, start + hermitian, term, groups]
        launch(kernel, stack * groups, arguments, count * line_bytes)

    def _update(self, start: int) -> None:
        _, n, m = self.sides[0].shape
        rest = corner(self.sides[0], start, start)
        left, right = narrow(self.panels[0], 2, start, m), narrow(self.panels[1], 2, start, n)
        subtract_product(rest, adjoint(right), left)
        if not self.hermitian:
            write(corner(self.sides[1], start, start), adjoint(rest))
