"""Distances between the rows of matrices."""

from ..._api.scipy.host import missing_names as _missing_names

__getattr__ = _missing_names("scipy.spatial.distance")
