"""Where each method of estimating a quantile looks among the sorted values."""

from types import ModuleType
from typing import Any

# Hyndman and Fan's alpha and beta, for the methods that interpolate between plotting positions.
_POSITIONS = {
    "interpolated_inverted_cdf": (0, 1),
    "hazen": (0.5, 0.5),
    "weibull": (0, 0),
    "median_unbiased": (1 / 3, 1 / 3),
    "normal_unbiased": (3 / 8, 3 / 8),
}
# These pick an element, and so keep its dtype.
DISCRETE = ("inverted_cdf", "closest_observation", "lower", "higher", "nearest")
METHODS = ("linear", "midpoint", "averaged_inverted_cdf", *_POSITIONS, *DISCRETE)


def rank_of(m: ModuleType, method: str, n: Any, q: Any) -> Any:
    """The rank of quantile `q` among `n` values, from 0. It may lie between or beyond them.

    `m` has `floor`, `ceil` and `rint` for the arrays in use: NumPy's make a small table when
    `n` and `q` are known on the host.
    """
    if method in _POSITIONS:
        alpha, beta = _POSITIONS[method]
        return n * q + (alpha + q * (1 - alpha - beta)) - 1
    if method == "inverted_cdf":
        return m.ceil(n * q) - 1
    if method == "averaged_inverted_cdf":
        return (m.ceil(n * q) - 1 + m.floor(n * q)) / 2
    if method == "closest_observation":
        return m.rint(n * q) - 1
    rank = (n - 1) * q
    if method == "midpoint":
        return (m.floor(rank) + m.ceil(rank)) / 2
    rounding = {"lower": m.floor, "higher": m.ceil, "nearest": m.rint}.get(method)
    return rounding(rank) if rounding else rank
