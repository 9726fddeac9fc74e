"""The exception that leads to the host, and warnings."""

import sys
import warnings


class Unsupported(TypeError):
    """NumPy can do this, and the device can't. Nothing else sends a call to the host."""


class HostFallbackWarning(UserWarning):
    """A function ran in NumPy, on host copies of more than 1 MB of jitarray's arrays."""


def warn(message: str, category: type[Warning]) -> None:
    """Warn at the innermost line outside jitarray."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").partition(".")[0] == "jitarray":
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
