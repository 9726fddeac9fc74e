"""The rows on sorts, scans, selection and scatter-add."""

import math
from fractions import Fraction

from .row import Random, Row

# A GPU's inputs are larger than this, but sorts and random accesses are compared at this size.
_LARGEST_SORT = 1 << 24


def argsort(xp, x):
    # Stable, so that ties have one answer. CuPy has only NumPy's older keyword.
    return xp.argsort(x, **({"kind": "stable"} if xp.__name__ == "cupy" else {"stable": True}))


def cumulative_sum(xp, x):
    return xp.cumsum(x) if xp.__name__ == "cupy" else xp.cumulative_sum(x)


def unique_counts(xp, x):
    return xp.unique(x, return_counts=True) if xp.__name__ == "cupy" else xp.unique_counts(x)


def index_add(xp, x, indices, values):
    if hasattr(xp, "index_add"):
        return xp.index_add(x, indices, values)
    result = x.copy()
    xp.add.at(result, indices, values)
    return result


def groups(size: int, shrink: Fraction = Fraction(1)) -> dict[str, list[Row]]:
    """The rows of each group, for inputs of about `size` elements."""
    count = min(size, _LARGEST_SORT // shrink)
    long, x = Random((size,)), Random((count,))
    side = 2000 * math.isqrt(count) // math.isqrt(_LARGEST_SORT)

    def indices(length: int, slots: int) -> Random:
        return Random((length,), "int64", 0, slots)

    def add(name: str, length: int, slots: int, *row: int) -> Row:
        inputs = Random((slots, *row)), indices(length, slots), Random((length, *row))
        return Row(f"index_add, {name}", index_add, inputs)

    order = [
        Row("cumulative_sum", cumulative_sum, (long,)),
        Row("sort", lambda xp, x: xp.sort(x), (x,)),
        Row("sort, float64", lambda xp, x: xp.sort(x), (Random((count,), "float64"),)),
        Row("argsort", argsort, (x,)),
        Row("argsort by row", argsort, (Random((side, side)),)),
        Row("x[mask]", lambda xp, x, mask: x[mask], (long, Random((size,), "bool"))),
        Row("take", lambda xp, x, places: xp.take(x, places), (x, indices(count, count))),
        Row("unique_counts", unique_counts, (x,)),
        Row(
            "searchsorted",
            lambda xp, x, queries: xp.searchsorted(x, queries),
            (Random((count // 16,), ascending=True), x),
        ),
    ]
    scatter = [
        add("few repeats", count, count),
        add("many repeats", count, 1000),
        add("rows of 16", count // 16, count // 16, 16),
        add("rows of 64", count // 64, 1000, 64),
    ]
    return {"Order": order, "Scatter": scatter}
