"""Unique values and membership: by a table for integers of a small range, and else by sorting."""

from functools import cached_property, reduce
from typing import Any

from .._dtypes import BOOL, INT32, INT64, UINT64, integer_range
from .._engine.nodes import View, allocate
from .._engine.write import scatter
from . import gather, sort
from .elementwise import apply, cast, common_dtype, comparable, neighbours, part, where
from .host import constant, to_host
from .join import concat, stack
from .ranges import iota
from .reduce import extreme, truth
from .scan import scan
from .scatter_add import count_uses
from .shape import flatten, narrow, pick, reshape

# Up to this size a sort is one launch, which costs less than reading the range.
_SORTED_SIZE = 4096
# This many values are compared one by one, in a fused kernel.
_FEW_TESTS = 8
# A table of flags may have this many for each element of the inputs.
_FLAGS_PER_ELEMENT = 8


def _pairs(x: View, axis: int = 0) -> tuple[View, View]:
    """Each element but the last along an axis, and the one after it."""
    size = x.shape[axis]
    return narrow(x, axis, 0, max(0, size - 1)), narrow(x, axis, min(1, size), size)


def bounds(x: View) -> tuple[Any, Any]:
    """The least and the greatest element as NumPy's scalars, in one read."""
    low, high = to_host(stack("min", [extreme("min", x), extreme("max", x)], 0))
    return low, high


def _small_range(x: View, most: int) -> range | None:
    """A range of at most `most` integers that holds all of `x`, if there is one."""
    if x.dtype.kind not in "biu" or most <= _SORTED_SIZE:
        return None
    low, high = (0, 1) if x.dtype is BOOL else integer_range(x.dtype)
    if x.dtype.itemsize > 1:
        low, high = map(int, bounds(x))
    return range(low, high + 1) if high - low < min(most, 2**31 - 1) else None


def _slots(x: View, span: range) -> View:
    """The distance from the start of `span`. It wraps, so it is exact for any dtype."""
    return cast(apply("subtract", cast(x, UINT64), span.start % 2**64), INT32)


def _flags(x: View, span: range) -> View:
    """For each integer of `span`, and one more, whether it is in `x`."""
    flags = constant("unique", x.device, False, BOOL, (len(span) + 1,))
    scatter(flags, cast(_slots(x, span), INT64), constant("unique", x.device, True, BOOL))
    return flags


class Groups:
    """The runs of equal elements in a sorted copy of an array."""

    def __init__(self, x: View, with_places: bool, equal_nan: bool = False) -> None:
        self._x = x
        self._ordered, *self._places = sort.sort(flatten(x), 0, with_places=with_places)
        first = constant("unique", x.device, True, BOOL, (min(1, x.size),))
        earlier, later = _pairs(self._ordered)
        changes = sort.distinct(earlier, later)
        if equal_nan and x.dtype.kind in "fc":
            changes = where(apply("isnan", earlier), False, changes)
        self._starts = gather.Selection(concat("unique", [first, changes], 0))

    def values(self) -> View:
        return self._starts.of(self._ordered)

    def counts(self) -> View:
        places = self._starts.places()
        last = narrow(places, 0, max(0, places.size - 1), places.size)
        counts = [neighbours("subtract", places), apply("subtract", self._x.size, last)]
        return concat("unique", counts, 0)

    def indices(self) -> View:
        return self._starts.of(self._places[0])

    def inverse(self) -> View:
        result = allocate(self._x.device, INT64, self._x.shape)
        scatter(result, self._places[0], self._starts.ranks)
        return result


class _Tally:
    """What `Groups` gives, from a table with a slot for each integer of a range."""

    def __init__(self, x: View, span: range, with_counts: bool) -> None:
        self._x, self._span = x, span
        self._used = gather.Selection(cast(self._uses, BOOL) if with_counts else _flags(x, span))

    @cached_property
    def _vector(self) -> View:
        return flatten(_slots(self._x, self._span))

    @cached_property
    def _uses(self) -> View:
        return count_uses("unique", self._vector, len(self._span))

    def values(self) -> View:
        slots = cast(self._used.places(), UINT64)
        return cast(apply("add", slots, self._span.start % 2**64), self._x.dtype)

    def counts(self) -> View:
        return self._used.of(self._uses)

    def indices(self) -> View:
        """The slots have few bits, so their sort takes few passes."""
        _, places = sort.sort_rows(self._vector, False, INT64, (len(self._span) - 1).bit_length())
        counts = self.counts()
        return gather.gather(places, apply("subtract", scan("sum", counts, INT64), counts))

    def inverse(self) -> View:
        return gather.gather(self._used.ranks, cast(_slots(self._x, self._span), INT64))


def unique(
    x: View, index: bool = False, inverse: bool = False, counts: bool = False,
    equal_nan: bool = False,
) -> list[View]:  # fmt: skip
    """The sorted values; then, if asked for: their first places, the inverse, and their counts."""
    span = _small_range(x, x.size)
    found = _Tally(x, span, index or counts) if span else Groups(x, index or inverse, equal_nan)
    makers = (found.values, found.indices, found.inverse, found.counts)
    return [make() for make, wanted in zip(makers, (True, index, inverse, counts)) if wanted]


def _ranks(rows: View, bits: int | None) -> View:
    """For each element, how many different values of its row sort before it."""
    device, count = rows.device, rows.shape[0]
    ordered, places = sort.sort_rows(rows, False, INT64, bits)
    changes = []
    for which in ("real", "imag") if rows.dtype.kind == "c" else ("real",):
        earlier, later = (part(which, each) for each in _pairs(ordered, 1))
        ties = apply("logical_and", apply("isnan", earlier), apply("isnan", later))
        changes.append(where(ties, False, sort.distinct(earlier, later)))
    first = constant("unique", device, False, BOOL, (count, 1))
    steps = concat("unique", [first, apply("logical_or", changes[0], changes[-1])], 1)
    result = allocate(device, INT64, rows.shape)
    scatter(result, gather.addresses_along(result, places, 1), scan("sum", steps, INT64, 1))
    return result


def column_keys(table: View) -> View:
    """An integer for each column, in their dictionary order. A column with NaN equals no other.

    Each round ranks all the rows at once, and joins the ranks of each two into one key.
    """
    device, length = table.device, table.shape[1]
    if not table.size:
        return constant("unique", device, 0, INT64, (length,))
    if length >= 2**31:
        raise ValueError(f"unique: {length:,} slices exceed the limit of {2**31 - 1:,}")
    ranks = _ranks(table, None)
    while (count := ranks.shape[0]) > 1:
        if count % 2:
            ranks = concat("unique", [ranks, narrow(ranks, 0, count - 1, count)], 0)
        twos = reshape(ranks, (ranks.shape[0] // 2, 2, length))
        keys = apply("add", apply("multiply", pick(twos, 1, 0), length), pick(twos, 1, 1))
        ranks = _ranks(keys, (length * length).bit_length())
    keys = flatten(ranks)
    if table.dtype.kind in "fc":
        own = where(truth("any", apply("isnan", table), 0), iota(device, (length,)), 0)
        keys = apply("add", apply("multiply", keys, length), own)
    return keys


def _look_up(elements: View, tests: View, span: range) -> View:
    inside = apply(
        "logical_and",
        apply("greater_equal", elements, span.start),
        apply("less", elements, span.stop),
    )
    slots = where(inside, cast(_slots(elements, span), INT64), len(span))
    return gather.gather(_flags(tests, span), slots)


def isin(elements: Any, tests: Any, may_use_table: bool = True) -> View:
    """Whether each of `elements` equals one of `tests`."""
    elements, tests = comparable("isin", elements, tests)
    device, common = elements.device, common_dtype(elements.device, (elements, tests))
    if not tests.size:
        return constant("isin", device, False, BOOL, elements.shape)
    whole = {elements.dtype.kind, tests.dtype.kind} <= set("iu")
    if not whole:
        elements, tests = cast(elements, common), cast(tests, common)
    tests = flatten(tests)
    if elements.size > _SORTED_SIZE:
        if tests.size <= _FEW_TESTS:
            misses = (sort.distinct(elements, pick(tests, 0, k)) for k in range(tests.size))
            return apply("logical_not", reduce(lambda a, b: apply("logical_and", a, b), misses))
        most = _FLAGS_PER_ELEMENT * (elements.size + tests.size)
        if may_use_table and (span := _small_range(tests, most)):
            return _look_up(elements, tests, span)
    # Integers may have no common dtype. One that wraps in the cast fails the exact test below.
    (ordered,) = sort.sort(tests, 0)
    places = apply("minimum", sort.search(ordered, cast(elements, tests.dtype)), tests.size - 1)
    return apply("logical_not", sort.distinct(elements, gather.gather(ordered, places)))
