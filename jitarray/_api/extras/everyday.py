"""NumPy's everyday names."""

from types import SimpleNamespace

from . import stride_tricks
from .axes import swapaxes, unravel_index
from .closeness import allclose, isclose
from .einsum import einsum
from .nan_reductions import (
    nanargmax,
    nanargmin,
    nancumprod,
    nancumsum,
    nanmax,
    nanmean,
    nanmin,
    nanprod,
    nanstd,
    nansum,
    nanvar,
)
from .padding import pad
from .quantiles import median, nanmedian, nanpercentile, nanquantile, percentile, quantile
from .reductions import cumprod, cumsum

lib = SimpleNamespace(stride_tricks=stride_tricks)

__all__ = [
    "allclose",
    "cumprod",
    "cumsum",
    "einsum",
    "isclose",
    "lib",
    "median",
    "nanargmax",
    "nanargmin",
    "nancumprod",
    "nancumsum",
    "nanmax",
    "nanmean",
    "nanmedian",
    "nanmin",
    "nanpercentile",
    "nanprod",
    "nanquantile",
    "nanstd",
    "nansum",
    "nanvar",
    "pad",
    "percentile",
    "quantile",
    "swapaxes",
    "unravel_index",
]
