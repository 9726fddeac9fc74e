"""Of SciPy's spatial algorithms, `distance` is on the device."""

from ..._api.scipy.host import missing_names as _missing_names

__getattr__ = _missing_names("scipy.spatial")
