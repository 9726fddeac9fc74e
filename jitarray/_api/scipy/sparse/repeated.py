"""A sparse matrix's product with dense arrays, which gets quicker when it recurs."""

import weakref

import numpy as np

from ...._array import Array
from ...._dtypes import INT64
from ...._engine.nodes import View
from ...._routines.segments import JOINED_IN_ORDER
from ...._routines.sparse import times_diagonals
from ...sets import unique
from .pattern import CANONICAL, Pattern
from .vectors import Watch, rank_in, spread

# The product at which the values are packed. If they have changed before, they may well again.
_FIRST_WAIT, _LATER_WAIT = 3, 32
_WORTH_PACKING = 1 << 16
_NARROWER = {"f": ["int8", "float32"], "i": ["int8"]}


def _narrowed(values: Array) -> Array:
    """The values in the narrowest dtype that holds them exactly."""
    for dtype in map(np.dtype, _NARROWER.get(values.dtype.kind, [])):
        if dtype.itemsize < values.itemsize and (values.astype(dtype) == values).all():
            return values.astype(dtype)
    return values


def _by_diagonals(pattern: Pattern, values: Array) -> tuple[View, View] | None:
    """A table of the diagonals and their numbers, if they are few, and at least half full."""
    height = pattern.shape[0]
    most = min(JOINED_IN_ORDER, 2 * len(values) // height)
    if pattern.longest_row() > most or pattern.ordering() != CANONICAL or not values.all():
        return None
    rows, columns = pattern.coordinates()
    numbers = columns - rows
    if len(shifts := unique(numbers)) > most:
        return None
    table = spread(values, rank_in(shifts, numbers) * height + rows, len(shifts) * height)
    return table._view, shifts.astype(INT64)._view


class Product:
    """The product of CSR rows, for as long as `source`, which gave their values, stays as it is.

    Memory bounds its speed. So once it recurs, it packs the values: in a narrower dtype, as suits
    most graphs and counts, and without indices, as suits a grid. No bit of a result changes.
    """

    def __init__(self, pattern: Pattern, values: Array, source: Array, is_first: bool) -> None:
        self._source, self._watch, self._values = source, Watch(source), values
        narrow, self._segments = pattern.narrow_columns(), pattern.segments()
        self._columns = pattern.columns if narrow is None else narrow
        # Weakly, since the pattern may hold this.
        self._pattern, self._wait = weakref.ref(pattern), _FIRST_WAIT if is_first else _LATER_WAIT
        self._diagonals: tuple[View, View] | None = None

    def is_for(self, source: Array) -> bool:
        return source is self._source and self._watch.holds()

    def __call__(self, x: View) -> View:
        """`x` has the dtype of the result."""
        self._wait -= 1
        takes_diagonals = x.ndim == 1 and x.dtype.kind == "f"
        if not self._wait and len(self._values) >= _WORTH_PACKING:
            self._values = _narrowed(self._values)
            if takes_diagonals and (pattern := self._pattern()):
                self._diagonals = _by_diagonals(pattern, self._values)
        if takes_diagonals and self._diagonals:
            return times_diagonals(*self._diagonals, x)
        return self._segments.reduce("sum", x, self._columns._view, self._values._view)
