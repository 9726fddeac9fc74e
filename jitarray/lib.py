"""The part of numpy.lib that libraries look for in a namespace, as xarray's `rolling` does."""

from ._api import stride_tricks

__all__ = ["stride_tricks"]
