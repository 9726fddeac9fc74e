"""The part of numpy.lib that programs and libraries look for, as xarray's `rolling` does."""

from .._api.left_out import missing_names
from . import stride_tricks

__all__ = ["stride_tricks"]
__getattr__ = missing_names("numpy.lib")
