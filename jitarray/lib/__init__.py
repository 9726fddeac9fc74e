"""The part of numpy.lib that programs and libraries look for, as xarray's `rolling` does."""

# What computes nothing from an array's data is NumPy's own.
from numpy.lib import NumpyVersion, array_utils, format, mixins, npyio

from .._api.left_out import missing_names
from . import scimath, stride_tricks

__all__ = ["NumpyVersion", "array_utils", "format", "mixins", "npyio", "scimath", "stride_tricks"]
__getattr__ = missing_names("numpy.lib")
