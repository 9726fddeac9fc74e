"""Set functions. Unique values come out sorted, and every NaN counts as a value of its own."""

from typing import Any, NamedTuple

import numpy as np

from .._array import Array
from .._routines import sets
from .._routines.elementwise import apply
from .arguments import ArrayLike, array_of, operands_of, view_of
from .elementwise import isnan, minimum
from .registry import mirrors

__all__ = ["isin", "unique", "unique_all", "unique_counts", "unique_inverse", "unique_values"]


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


@mirrors(np.isin)
def isin(
    element: ArrayLike, test_elements: ArrayLike, assume_unique: bool = False, invert: bool = False,
    *, kind: str | None = None,
) -> Array:  # fmt: skip
    """Whether each element is among `test_elements`; with `invert`, whether it isn't."""
    found = sets.isin(*operands_of("isin", element, test_elements))
    return Array(apply("logical_not", found) if invert else found)


@mirrors(np.unique_all)
def unique_all(x: ArrayLike) -> UniqueAllResult:
    """The unique values, where each first occurs, which one each element is, and their counts."""
    groups = sets.Groups(view_of("unique_all", x), with_places=True)
    views = groups.values(), groups.indices(), groups.inverse_indices(), groups.counts()
    return UniqueAllResult(*map(Array, views))


@mirrors(np.unique_counts)
def unique_counts(x: ArrayLike) -> UniqueCountsResult:
    """The unique values, and how often each occurs."""
    groups = sets.Groups(view_of("unique_counts", x), with_places=False)
    return UniqueCountsResult(Array(groups.values()), Array(groups.counts()))


@mirrors(np.unique_inverse)
def unique_inverse(x: ArrayLike) -> UniqueInverseResult:
    """The unique values, and which one each element is."""
    groups = sets.Groups(view_of("unique_inverse", x), with_places=True)
    return UniqueInverseResult(Array(groups.values()), Array(groups.inverse_indices()))


@mirrors(np.unique_values)
def unique_values(x: ArrayLike) -> Array:
    """The unique values."""
    return Array(sets.Groups(view_of("unique_values", x), with_places=False).values())


@mirrors(np.unique)
def unique(
    ar: ArrayLike, return_index: bool = False, return_inverse: bool = False,
    return_counts: bool = False, *, equal_nan: bool = True, sorted: bool = True,
) -> Any:  # fmt: skip
    """The unique values, and those of the other results of `unique_all` that are asked for."""
    x, wanted = array_of("unique", ar), (return_index, return_inverse, return_counts)
    values, *others = unique_all(x) if any(wanted) else (unique_values(x),)
    # The standard's functions count each NaN as a value of its own, and put them last.
    nans = int(isnan(values).sum()) if equal_nan and x.dtype.kind in "fc" else 0
    if nans > 1:
        size = values.size - nans + 1
        values = values[:size]
        if others:
            others = [others[0][:size], minimum(others[1], size - 1), others[2][:size]]
            others[2][-1] = nans
    return (values, *(x for x, keep in zip(others, wanted) if keep)) if others else values
