"""Set functions. Unique values come out sorted."""

import math
from typing import Any, NamedTuple

import numpy as np

from .. import _layout
from .._array import Array
from .._dtypes import INT64, UINT64
from .._engine.nodes import View
from .._routines import gather, join, sets, sort
from .._routines.elementwise import apply, cast, common_dtype
from .._routines.shape import expand, flatten, laid_out, move_axes, reshape, transpose_matrices
from .arguments import ArrayLike, operands_of, view_of, views_of
from .registry import mirrors

__all__ = [
    "intersect1d", "isin", "setdiff1d", "setxor1d", "union1d", "unique", "unique_all",
    "unique_counts", "unique_inverse", "unique_values",
]  # fmt: skip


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
    """Whether each element is among `test_elements`; with `invert`, whether it isn't.

    Integers of a small range are looked up in a table, unless `kind` is "sort".
    """
    operands = operands_of("isin", element, test_elements)
    if kind not in (None, "sort", "table"):
        raise ValueError(f"isin: kind must be None, 'sort' or 'table', not {kind!r}")
    dtypes = [x.dtype if type(x) is View else np.dtype(type(x)) for x in operands]
    if kind == "table" and any(dtype.kind in "fc" for dtype in dtypes):
        raise ValueError(f"isin: kind 'table' needs integers, not {dtypes[0]} and {dtypes[1]}")
    found = sets.isin(operands[0], operands[1], kind != "sort")
    return Array(apply("logical_not", found) if invert else found)


@mirrors(np.unique_all)
def unique_all(x: ArrayLike) -> UniqueAllResult:
    """The unique values, where each first occurs, which one each element is, and their counts.

    Each NaN is a value of its own, as in the other three functions of the standard.
    """
    views = sets.unique(view_of("unique_all", x), index=True, inverse=True, counts=True)
    return UniqueAllResult(*map(Array, views))


@mirrors(np.unique_counts)
def unique_counts(x: ArrayLike) -> UniqueCountsResult:
    """The unique values, and how often each occurs."""
    return UniqueCountsResult(*map(Array, sets.unique(view_of("unique_counts", x), counts=True)))


@mirrors(np.unique_inverse)
def unique_inverse(x: ArrayLike) -> UniqueInverseResult:
    """The unique values, and which one each element is."""
    return UniqueInverseResult(*map(Array, sets.unique(view_of("unique_inverse", x), inverse=True)))


@mirrors(np.unique_values)
def unique_values(x: ArrayLike) -> Array:
    """The unique values."""
    return Array(sets.unique(view_of("unique_values", x))[0])


def _unique_slices(x: View, axis: int, index: bool, inverse: bool, counts: bool) -> list[View]:
    moved = move_axes(x, [axis], [0])
    rows = reshape(moved, (x.shape[axis], math.prod(moved.shape[1:])))
    keys = sets.column_keys(transpose_matrices("unique", rows))
    _, firsts, *others = sets.unique(keys, True, inverse, counts)
    values = gather.take_along(moved, expand(firsts, range(1, x.ndim)), 0)
    return [move_axes(laid_out(values, None), [0], [axis]), *[firsts] * bool(index), *others]


@mirrors(np.unique)
def unique(
    ar: ArrayLike, return_index: bool = False, return_inverse: bool = False,
    return_counts: bool = False, axis: int | None = None, *, equal_nan: bool = True,
    sorted: bool = True,
) -> Any:  # fmt: skip
    """The unique values, and those of the other results of `unique_all` that are asked for.

    With an axis, whole slices are compared, and one with NaN equals no other.
    """
    x, wanted = view_of("unique", ar), (return_index, return_inverse, return_counts)
    axis = None if axis is None else _layout.checked_axis("unique", axis, x.ndim)
    if axis is None or x.ndim == 1:
        views = sets.unique(x, *wanted, equal_nan)
    else:
        views = _unique_slices(x, axis, *wanted)
    return tuple(map(Array, views)) if any(wanted) else Array(views[0])


def _distinct(x: View, assume_unique: bool) -> View:
    return flatten(x) if assume_unique else sets.unique(x, equal_nan=True)[0]


def _in_one_dtype(name: str, *values: ArrayLike) -> list[View]:
    views = views_of(name, *values)
    return [cast(x, common_dtype(x.device, views)) for x in views]


def _held_by(name: str, first: View, second: View, both: bool) -> View:
    """The values that are in both of two vectors without repeats, or else in just one."""
    values, counts = sets.unique(join.concat(name, [first, second], 0), counts=True)
    return gather.compress(values, apply("greater" if both else "equal", counts, 1))


@mirrors(np.intersect1d)
def intersect1d(
    ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False, return_indices: bool = False
) -> Any:
    """The values that are in both arrays; with `return_indices`, also where each first occurs."""
    name = "intersect1d"
    views = views_of(name, ar1, ar2)
    # Their common dtype would be a float. As uint64, a negative number lies beyond all shared ones.
    is_mixed = {x.dtype.kind for x in views} == {"i", "u"} and UINT64 in (x.dtype for x in views)
    views = _in_one_dtype(name, *(cast(x, UINT64) if is_mixed else x for x in views))
    found = [
        sets.unique(x, index=True) if return_indices else [_distinct(x, assume_unique)]
        for x in views
    ]
    values = shared = _held_by(name, found[0][0], found[1][0], both=True)
    if is_mixed:
        shared = gather.compress(shared, apply("less", shared, 2**63))
        values = cast(shared, INT64)
    if not return_indices:
        return Array(values)
    places = (gather.gather(firsts, sort.search(own, shared)) for own, firsts in found)
    return tuple(map(Array, (values, *places)))


@mirrors(np.union1d)
def union1d(ar1: ArrayLike, ar2: ArrayLike) -> Array:
    """The values that are in either array."""
    pieces = [flatten(x) for x in views_of("union1d", ar1, ar2)]
    return Array(_distinct(join.concat("union1d", pieces, 0), False))


@mirrors(np.setxor1d)
def setxor1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The values that are in one array and not in the other."""
    first, second = (_distinct(x, assume_unique) for x in _in_one_dtype("setxor1d", ar1, ar2))
    return Array(_held_by("setxor1d", first, second, both=False))


@mirrors(np.setdiff1d)
def setdiff1d(ar1: ArrayLike, ar2: ArrayLike, assume_unique: bool = False) -> Array:
    """The values of `ar1` that aren't in `ar2`. With `assume_unique`, they keep their order."""
    first, second = views_of("setdiff1d", ar1, ar2)
    values = _distinct(first, assume_unique)
    return Array(gather.compress(values, apply("logical_not", sets.isin(values, second))))
