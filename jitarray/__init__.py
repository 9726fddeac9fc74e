"""The Array API standard on fused, vectorized OpenCL kernels."""

from ._namespace import *  # noqa: F403
from ._namespace import __all__ as __all__

__version__ = "0.1.0"
