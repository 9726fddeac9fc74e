"""Vector quantisation and k-means."""

from ..._api.scipy.cluster.vq import kmeans, kmeans2, vq, whiten
from ..._api.scipy.host import missing_names as _missing_names

__all__ = ["kmeans", "kmeans2", "vq", "whiten"]
__getattr__ = _missing_names("scipy.cluster.vq")
