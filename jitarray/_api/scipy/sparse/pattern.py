"""Where the entries of a sparse array lie, and what has been worked out from that."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from ...._array import Array
from ...._dtypes import BOOL, INT64, DType
from ...._routines import sparse
from ...._routines.segments import Segments, longest_segment
from ...joining import concatenate
from ...searching import flatnonzero, where
from .vectors import (
    Watch,
    at,
    filled,
    index_dtype,
    offsets_of,
    rank_in,
    rows_of,
    sorted_with_order,
    spread,
    steps,
    typed,
)

_Method = TypeVar("_Method", bound=Callable[..., Any])

# How the entries follow each other, row by row.
UNSORTED, SORTED, CANONICAL = range(3)


class Regrouped(NamedTuple):
    """A compressed pattern with another's entries, and how to get its values from that one's."""

    # None stands for the other pattern itself, or for its order.
    pattern: Pattern | None
    order: Array | None = None
    # The runs in that order that are to be summed.
    duplicates: Segments | None = None


def _fact(find: _Method) -> _Method:
    """Keep a method's result until the indices change."""

    @wraps(find)
    def known(self: Pattern, *args: Any) -> Any:
        facts, key = self.facts(), (find.__name__, *args)
        if key not in facts:
            facts[key] = find(self, *args)
        return facts[key]

    return known  # type: ignore[return-value]


class Pattern:
    """The columns of some entries, with their rows or, if `compressed`, the offsets of the rows.

    An array shares it with its transpose. The user can write to both vectors, after which they are
    checked again, and all facts are dropped. Whoever gives an `ordering` vouches for them.
    """

    def __init__(
        self, rows: Array, columns: Array, shape: tuple[int, int], compressed: bool,
        ordering: int | None = None,
    ) -> None:  # fmt: skip
        self.rows, self.columns, self.shape, self.compressed = rows, columns, shape, compressed
        self._watch: Watch | None = None
        self._facts: dict[Any, Any] = {("ordering",): ordering} if ordering else {}
        if ordering is not None:
            self._watch = Watch(rows, columns)
        # What the last product prepared, for the pattern as it is and for its transpose.
        self.products: dict[bool, Any] = {}
        # SciPy's form of one of the arrays that share this, while a library has it.
        self.loan: Any = None

    @staticmethod
    def made(
        rows: Array, columns: Array, shape: tuple[int, int], compressed: bool,
        ordering: int = UNSORTED,
    ) -> Pattern:  # fmt: skip
        """A pattern of valid indices, in the narrowest dtype. UNSORTED promises nothing."""
        dtype = index_dtype(*shape, len(columns))
        return Pattern(typed(rows, dtype), typed(columns, dtype), shape, compressed, ordering)

    def copy(self, dtype: DType | None = None) -> Pattern:
        facts, dtype = self.facts(), dtype or self.columns.dtype
        vectors = self.rows.astype(dtype), self.columns.astype(dtype)
        result = Pattern(*vectors, self.shape, self.compressed, UNSORTED)
        result._facts = dict(facts)
        return result

    def is_checked(self) -> bool:
        """Whether the indices are known to be valid as they are now."""
        return self._watch is not None and self._watch.holds()

    def facts(self) -> dict[Any, Any]:
        """What is known of the indices as they are now. Raises if they are bad."""
        if not self.is_checked():
            watch, facts = self._checked()
            self._facts, self.products, self._watch = facts, {}, watch
        return self._facts

    def _checked(self) -> tuple[Watch, dict[Any, Any]]:
        rows, columns, (height, width) = self.rows, self.columns, self.shape
        expected = (height + 1,) if self.compressed else columns.shape
        if columns.ndim != 1 or rows.shape != expected:
            raise ValueError(
                f"sparse: index arrays of shapes {rows.shape} and {columns.shape} don't fit "
                f"together, with {height} lines"
            )
        watch = Watch(rows, columns)
        for indices, size in [(columns, width), (rows, height)][: 2 - self.compressed]:
            if (outside := (indices < 0) | (indices >= size)).any():
                bad = int(indices[outside][0])
                raise ValueError(f"sparse: index {bad} is out of bounds for an axis of size {size}")
        if not self.compressed:
            return watch, {}
        with suppress(ValueError):
            # The pass that checks the offsets finds this too.
            facts = {("longest_row",): longest_segment(rows._view, len(columns))}
            if (rows[0] == 0) & (rows[-1] == len(columns)):
                return watch, facts
        raise ValueError(
            f"sparse: indptr must rise from 0 to the {len(columns)} entries, and is {rows}"
        )

    def coordinates(self) -> tuple[Array, Array]:
        """The row and the column of each entry."""
        self.facts()
        rows = rows_of(self.rows, len(self.columns)) if self.compressed else self.rows
        return rows, self.columns

    def _steps_up(self) -> Array:
        """For each entry but the first, how it follows the one before."""
        rows, columns = self.rows, self.columns
        if self.compressed:
            onward = spread(filled(rows.device, True, BOOL), rows, len(columns) + 1)[1:-1]
            same_row = ~onward
        else:
            same_row, onward = rows[1:] == rows[:-1], rows[1:] > rows[:-1]
        above, level = columns[1:] > columns[:-1], columns[1:] == columns[:-1]
        return where(onward | (same_row & above), CANONICAL, (same_row & level).astype("int8"))

    @_fact
    def ordering(self) -> int:
        return int(self._steps_up().min()) if len(self.columns) > 1 else CANONICAL

    @_fact
    def longest_row(self) -> int:
        return longest_segment(self.rows._view, len(self.columns))

    @_fact
    def segments(self) -> Segments:
        """The plan for reducing compressed rows."""
        return Segments(self.rows._view, len(self.columns), self.longest_row())

    @_fact
    def narrow_columns(self) -> Array | None:
        """The columns as int32, if they are wider and needn't be."""
        dtype = index_dtype(self.shape[1])
        return None if self.columns.dtype is dtype else typed(self.columns, dtype)

    @_fact
    def grouped(self, axis: int) -> Regrouped:
        """The entries by their rows, or by their columns for axis 1, and else in their order."""
        if self.compressed and not axis:
            return Regrouped(None)
        major, minor = self.coordinates()[:: 1 - 2 * axis]
        height, width = self.shape[:: 1 - 2 * axis]
        ordering, order = self.ordering(), None
        if axis or not ordering:
            major, order = sorted_with_order(major, height)
        offsets = rank_in(major, steps(major.device, height + 1))
        minor = minor.copy() if order is None else at(minor, order)
        return Regrouped(Pattern.made(offsets, minor, (height, width), True, ordering), order)

    @_fact
    def canonical(self, axis: int) -> Regrouped:
        """`grouped`, with each row sorted and its duplicates joined."""
        found, order, _ = self.grouped(axis)
        pattern = found or self
        (offsets, columns), shape = (pattern.rows, pattern.columns), pattern.shape
        if pattern.ordering() == UNSORTED:
            within = pattern.order_in_rows()
            order = within if order is None else at(order, within)
            found = pattern = Pattern.made(offsets.copy(), at(columns, within), shape, True)
        if pattern.ordering() == CANONICAL:
            return Regrouped(found, order)
        device, count = columns.device, len(columns)
        is_first = concatenate([filled(device, True, BOOL, 1), pattern._steps_up() == CANONICAL])
        firsts = flatnonzero(is_first)
        bounds = concatenate([firsts, filled(device, count, INT64, 1)])
        kept = at(offsets_of(is_first), offsets), at(pattern.columns, firsts)
        return Regrouped(
            Pattern.made(*kept, shape, True, CANONICAL), order, Segments(bounds._view, count)
        )

    def order_in_rows(self) -> Array:
        """The places that sort each compressed row."""
        sizes = self.longest_row(), self.shape[1]
        return Array(sparse.order_in_rows(self.rows._view, self.columns._view, *sizes))

    def locate(self, rows: Array, columns: Array) -> Array:
        """Each entry's place in sorted, compressed rows; if it is missing, ~p where p would be."""
        self.facts()
        return Array(sparse.locate(*(x._view for x in (self.rows, self.columns, rows, columns))))
