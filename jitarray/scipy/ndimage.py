"""Filters, morphology, interpolation and measurements of images with any number of axes."""

# ruff: noqa: F403

from .._api.scipy.host import missing_names as _missing_names
from .._api.scipy.ndimage.binary import *
from .._api.scipy.ndimage.derivatives import *
from .._api.scipy.ndimage.distances import *
from .._api.scipy.ndimage.fourier import *
from .._api.scipy.ndimage.grey import *
from .._api.scipy.ndimage.interpolation import *
from .._api.scipy.ndimage.linear import *
from .._api.scipy.ndimage.measurements import *
from .._api.scipy.ndimage.objects import *
from .._api.scipy.ndimage.ranks import *
from .._api.scipy.ndimage.vectorized import *

__getattr__ = _missing_names("scipy.ndimage")
