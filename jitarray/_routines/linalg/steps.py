"""A GPU's reduction of large matrices to tridiagonal or bidiagonal form."""

from functools import partial

from ..._engine.execute.launch import launch
from ..._engine.execute.replay import replayed
from ..._engine.nodes import View, allocate
from ..._engine.write import write
from ..._kernels.source import fixed
from ..._layout import divide_up
from ..matmul import adjoint, subtract_product
from ..shape import narrow
from . import mail
from .blocking import FULL_GROUP, PANEL
from .stacks import corner

# Each column of a panel adds two terms to the update that follows the panel.
_TERMS = 2 * PANEL
# The rows that a work-group brings up to date, and the bytes of a row that it multiplies.
_ROWS, _LINE_BYTES, _MOST_LINES = 32, 64, 8
# For each size of number, the rows that an item's registers hold, of twice as many columns.
_HELD_DEPTH = {4: 8, 8: 6, 16: 4}
# Fewer columns for each group would only make more mail.
_FEWEST_HELD_LINES = 4
# Fewer groups for each matrix would hold less than a panel.
_FEWEST_PARTS = 4


@replayed
def tridiagonalise(columns: View, bands: View, taus: View) -> None:
    """By panels, until the rest fits the registers of work-groups that can wait for each other."""
    (stack, n, _), depth = columns.shape, _HELD_DEPTH[columns.dtype.itemsize]
    kernel = mail.kernel_for(
        "tridiagonal_held", columns, _FEWEST_PARTS, depth=depth, lines=2 * depth
    )
    parts = mail.most_parts(columns) if kernel else 0
    first = min(n, divide_up(max(0, n - depth * min(FULL_GROUP, 2 * parts)), PANEL) * PANEL)
    if first:
        _Panels([columns], bands, taus).run(first)
    if kernel and first < n:
        parts = min(parts, divide_up(n - first, _FEWEST_HELD_LINES))
        arguments = columns, taus, bands, mail.boxes(columns, 4 * (n - first)), n, first, parts
        launch(kernel, stack * parts, arguments, 2 * corner(columns, first, first).nbytes)


@replayed
def bidiagonalise(columns: View, rows: View, bands: View, taus: View) -> None:
    _Panels([columns, rows], bands, taus).run(columns.shape[1])


class _Panels:
    """A reduction with two launches for each reflector, and one product for each panel.

    Within a panel the matrix stands as A - L R^H. `sides` holds the columns of A and, unless it is
    Hermitian, those of A^H: a reflector from the right is then one from the left of the other
    side, with L and R exchanged, and every product reads memory in order.
    """

    def __init__(self, sides: list[View], bands: View, taus: View) -> None:
        device, dtype, (stack, self.n, longest) = taus.device, taus.dtype, sides[0].shape
        self.sides, self.bands, self.taus, self.hermitian = sides, bands, taus, len(sides) == 1
        self.pitch = _ROWS * divide_up(longest, _ROWS)
        self.panels = [allocate(device, dtype, (stack, _TERMS, self.pitch)) for _ in range(2)]
        # The products, the fresh column, and each group's part of v^H A v.
        self.scratch = allocate(device, dtype, (stack, 3, _TERMS + self.pitch))
        self.lines = min(_MOST_LINES, _LINE_BYTES // dtype.itemsize, device.group_size)
        self.groups = 0
        source = partial(fixed, dtype=dtype, terms=_TERMS, hermitian=int(self.hermitian))
        self.column_kernel = device.fitted_kernel(
            lambda size: source("linalg/steps_column", group=size, rows=_ROWS)
        )
        self.products_kernel = device.fitted_kernel(
            lambda size: source("linalg/steps_products", group=size, lines=min(size, self.lines))
        )
        self.lines = min(self.lines, self.products_kernel.group_size)

    def run(self, count: int) -> None:
        """Reduce all the columns, or whole panels of them. The reflectors stay in their place."""
        for first in range(0, count, PANEL):
            stop = min(first + PANEL, self.n)
            for index in range(first, stop):
                for side in range(len(self.sides) if index + 1 < self.n else 1):
                    self._refresh(side, index, 2 * (index - first) + side)
                    self._reflect(side, index, 2 * (index - first) + side)
            if stop < self.n:
                self._refresh(0, stop, _TERMS)
                self._update(stop)

    def _blocks(self, side: int) -> list[View]:
        return [self.sides[side], self.panels[side], self.panels[1 - side], self.scratch, self.taus]

    def _refresh(self, side: int, index: int, term: int) -> None:
        (stack, columns, length), n, kernel = self.sides[side].shape, self.n, self.column_kernel
        start, last_slot = index + side, index if side else n + index - 1
        groups = divide_up(length - start, min(_ROWS, kernel.group_size))
        arguments = [*self._blocks(side), columns, length, self.pitch, n, index, start, term]
        nbytes = stack * (term + 2) * (length - start) * self.taus.dtype.itemsize
        launch(kernel, stack * groups, [*arguments, last_slot, self.groups, groups], nbytes)

    def _reflect(self, side: int, index: int, term: int) -> None:
        (stack, columns, length), n = self.sides[side].shape, self.n
        start, slot = index + side, index + n * (side or self.hermitian)
        count = term + columns - index - 1 if index + 1 < n else 0
        self.groups = max(1, divide_up(count, self.lines))
        arguments = [*self._blocks(side), self.bands, columns, length, self.pitch, n, index, start]
        arguments += [term, slot, count, self.groups]
        nbytes = stack * count * (length - start) * self.taus.dtype.itemsize
        launch(self.products_kernel, stack * self.groups, arguments, nbytes)

    def _update(self, start: int) -> None:
        _, n, m = self.sides[0].shape
        rest = corner(self.sides[0], start, start)
        left, right = narrow(self.panels[0], 2, start, m), narrow(self.panels[1], 2, start, n)
        subtract_product(rest, adjoint(right), left)
        if not self.hermitian:
            write(corner(self.sides[1], start, start), adjoint(rest))
