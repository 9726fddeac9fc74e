"""Where each method of estimating a quantile looks among the sorted values.

These are small tables, made on the host from `q` and the number of values. They are computed in the
dtype of `q`, as in NumPy, since a rank that is whole in one precision may not be so in another.
float16 can't hold a rank, so it is widened.
"""

from typing import Any

import numpy as np

from .._dtypes import FLOAT16, FLOAT64, INT64
from .._routines.host import HostArray

# Hyndman and Fan's alpha and beta, for the methods that interpolate between plotting positions.
_POSITIONS = {
    "interpolated_inverted_cdf": (0, 1),
    "hazen": (0.5, 0.5),
    "weibull": (0, 0),
    "median_unbiased": (1 / 3, 1 / 3),
    "normal_unbiased": (3 / 8, 3 / 8),
}
_ROUNDINGS: dict[str, Any] = {"lower": np.floor, "higher": np.ceil, "nearest": np.rint}
# These pick an element, and so keep its dtype.
DISCRETE = ("inverted_cdf", "closest_observation", *_ROUNDINGS)
METHODS = ("linear", "midpoint", "averaged_inverted_cdf", *_POSITIONS, *DISCRETE)


def _rank(method: str, counts: HostArray, q: HostArray) -> HostArray:
    """The rank from 0, which may lie between the values or beyond them."""
    if method in ("linear", "midpoint", *_ROUNDINGS):
        rank = (counts - 1).astype(q.dtype) * q
        if method == "midpoint":
            return np.floor(rank) / 2 + np.ceil(rank) / 2
        return _ROUNDINGS[method](rank) if method in _ROUNDINGS else rank
    mass = counts.astype(q.dtype) * q
    if method in _POSITIONS:
        alpha, beta = _POSITIONS[method]
        return mass + (alpha + q * (1 - alpha - beta)) - 1
    if method == "closest_observation":
        # A tie goes to the even one of the observations, which count from 1.
        halfway = mass - 1 - 0.5
        return np.where(halfway % 2 == 0, halfway + 1, np.ceil(halfway))
    return np.ceil(mass - 1) if method == "inverted_cdf" else mass - 1


def ranks_of(method: str, counts: HostArray, q: HostArray) -> tuple[HostArray, HostArray]:
    """For a column of counts and a row of `q`: valid ranks, and the shares of the way onwards.

    Unless the method is discrete, the ranks to go to follow in as many columns again.
    """
    is_half = q.dtype == FLOAT16
    rank = _rank(method, counts, q.astype(FLOAT64) if is_half or q.dtype.kind != "f" else q)
    below = np.floor(rank)
    shares = (rank - below).astype(FLOAT16 if is_half else rank.dtype)
    if method == "averaged_inverted_cdf":
        shares = np.where(shares == 0, 0.5, 1)
    ranks = below if method in DISCRETE else np.hstack((below, below + 1))
    return np.maximum(np.minimum(ranks.astype(INT64), counts - 1), 0), shares


def least_sums(totals: HostArray, q: HostArray) -> HostArray:
    """For a column of whole `totals` and a row of `q`: the least sum whose share reaches `q`."""
    short = np.zeros((totals.size, q.size), INT64)
    for power in reversed(range(int(totals.max(initial=0)).bit_length())):
        tried = short + (1 << power)
        shares = (tried / np.maximum(totals, 1)).astype(q.dtype if q.dtype.kind == "f" else FLOAT64)
        short = np.where(shares < q, tried, short)
    return short + 1
