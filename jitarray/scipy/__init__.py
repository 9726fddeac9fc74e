"""SciPy's modules, on the device. A function that they lack is SciPy's, as a host fallback."""

import sys as _sys

from .._api.scipy import host as _host

__all__ = ["cluster", "fft", "linalg", "ndimage", "signal", "sparse", "spatial", "special"]
__getattr__ = _host.missing_names("scipy")
# Last, so that our own modules are found first.
_sys.meta_path.append(_host.StandIns())
