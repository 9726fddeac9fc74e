"""Random numbers with NumPy's interface, drawn on the device."""

from ._api.left_out import missing_names
from ._api.random import Generator, default_rng

__all__ = ["Generator", "default_rng"]
__getattr__ = missing_names("numpy.random")
