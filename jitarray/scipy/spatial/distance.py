"""Distances between sets of points."""

from ..._api.scipy.host import missing_names as _missing_names
from ..._api.scipy.spatial.distance import cdist, pdist, squareform

__all__ = ["cdist", "pdist", "squareform"]
__getattr__ = _missing_names("scipy.spatial.distance")
