"""Filters, morphology, interpolation and measurements of images with any number of axes."""

from .._api.scipy.host import missing_names as _missing_names

__getattr__ = _missing_names("scipy.ndimage")
