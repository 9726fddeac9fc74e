"""k-means, and the nearest centre of each point."""

from ..._api.scipy.host import missing_names as _missing_names

__getattr__ = _missing_names("scipy.cluster.vq")
