"""Unique values and membership, both by sorting."""

from typing import Any

from .._dtypes import BOOL, INT64
from .._lazy.graph import View, allocate
from .._lazy.write import scatter
from . import gather, sort
from .elementwise import apply, cast, common_dtype, comparable, neighbours
from .host import constant
from .join import concat
from .shape import flatten, narrow


class Groups:
    """The runs of equal elements in a sorted copy of an array. Each NaN is a run of its own."""

    def __init__(self, x: View, with_places: bool) -> None:
        self._x = x
        self._ordered, *self._places = sort.sort(flatten(x), 0, with_places=with_places)
        first = constant("unique", x.device, True, BOOL, (min(1, x.size),))
        later = narrow(self._ordered, 0, first.size, x.size)
        changes = sort.distinct(later, narrow(self._ordered, 0, 0, later.size))
        self._starts = gather.Selection(concat("unique", [first, changes], 0))

    def values(self) -> View:
        return self._starts.of(self._ordered)

    def counts(self) -> View:
        end = constant("unique", self._x.device, self._x.size, INT64, (1,))
        return neighbours("subtract", concat("unique", [self._starts.places(), end], 0))

    def indices(self) -> View:
        """Where each value first occurs."""
        return self._starts.of(self._places[0])

    def inverse_indices(self) -> View:
        """For each element, the number of its value."""
        result = allocate(self._x.device, INT64, self._x.shape)
        scatter(result, self._places[0], self._starts.ranks)
        return result


def isin(elements: Any, tests: Any) -> View:
    """Whether each of `elements` equals one of `tests`."""
    elements, tests = comparable("isin", elements, tests)
    device, common = elements.device, common_dtype(elements.device, (elements, tests))
    if not tests.size:
        return constant("isin", device, False, BOOL, elements.shape)
    # Integers may have no common dtype. One that wraps in the cast fails the exact test below.
    dtype = tests.dtype if {elements.dtype.kind, tests.dtype.kind} <= {"i", "u"} else common
    (ordered,) = sort.sort(flatten(cast(tests, dtype)), 0)
    places = apply("minimum", sort.search(ordered, cast(elements, dtype)), tests.size - 1)
    if dtype.kind in "fc":
        elements = cast(elements, dtype)
    return apply("logical_not", sort.distinct(elements, gather.gather(ordered, places)))
