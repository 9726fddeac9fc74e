"""Transforms of complex lines, by the method that suits their length and the kernels at hand."""

from .chirp import transform_by_chirp
from .factors import is_smooth
from .fitted import transform_fitted
from .lines import Lines
from .passes import transform_smooth


def transform_lines(x: Lines, sign: int, scale: float) -> Lines:
    """The transform of each line, times `scale`. A `sign` of -1 gives the inverse's sum."""
    if is_smooth(x.length):
        return transform_fitted(x, "plain", x.length, sign, scale) or transform_smooth(
            x, sign, scale
        )
    return first_outputs(x, sign, scale, x.length)


def first_outputs(x: Lines, sign: int, scale: float, count: int) -> Lines:
    """The first `count` outputs, by a chirp. If that isn't all of them, the lines are real."""
    return transform_fitted(x, "chirp", count, sign, scale) or transform_by_chirp(
        x, sign, scale, count
    )
