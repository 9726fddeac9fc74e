"""Set functions. Unique values come out sorted, and every NaN counts as a value of its own."""

from typing import NamedTuple

from .._array import Array
from .._routines import sets
from .._routines.elementwise import apply
from .._routines.host import view_of


class UniqueAllResult(NamedTuple):
    values: Array
    indices: Array
    inverse_indices: Array
    counts: Array


class UniqueCountsResult(NamedTuple):
    values: Array
    counts: Array


class UniqueInverseResult(NamedTuple):
    values: Array
    inverse_indices: Array


def isin(x1: Array | int, x2: Array | int, /, *, invert: bool = False) -> Array:
    """Whether each element of `x1` is among those of `x2`; with `invert`, whether it isn't."""
    found = sets.isin(x1, x2)
    return Array(apply("logical_not", found) if invert else found)


def unique_all(x: Array, /) -> UniqueAllResult:
    """The unique values, where each first occurs, which one each element is, and their counts."""
    groups = sets.Groups(view_of("unique_all", x), with_places=True)
    views = groups.values(), groups.indices(), groups.inverse_indices(), groups.counts()
    return UniqueAllResult(*map(Array, views))


def unique_counts(x: Array, /) -> UniqueCountsResult:
    """The unique values, and how often each occurs."""
    groups = sets.Groups(view_of("unique_counts", x), with_places=False)
    return UniqueCountsResult(Array(groups.values()), Array(groups.counts()))


def unique_inverse(x: Array, /) -> UniqueInverseResult:
    """The unique values, and which one each element is."""
    groups = sets.Groups(view_of("unique_inverse", x), with_places=True)
    return UniqueInverseResult(Array(groups.values()), Array(groups.inverse_indices()))


def unique_values(x: Array, /) -> Array:
    """The unique values."""
    return Array(sets.Groups(view_of("unique_values", x), with_places=False).values())
