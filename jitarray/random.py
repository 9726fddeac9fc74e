"""Random numbers with NumPy's interface, drawn on the device."""

from ._api.random import Generator, default_rng

__all__ = ["Generator", "default_rng"]
