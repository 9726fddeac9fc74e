"""NumPy's numeric API and the Array API standard, on fused, vectorized OpenCL kernels."""

import importlib as _importlib
from typing import Any as _Any

# `_hot` comes first, since it decides how the rest are imported.
from . import _hot, _namespace  # noqa: F401
from ._api.left_out import missing_names as _missing_names
from ._namespace import *  # noqa: F403
from ._namespace import __array_namespace_info__ as __array_namespace_info__

__version__ = "0.1.0"
__array_api_version__ = _namespace._methods.API_VERSIONS[-1]
__all__ = [name for name in vars(_namespace) if not name.startswith("_")]
__all__ += ["__array_api_version__", "__array_namespace_info__"]


def __getattr__(name: str) -> _Any:
    # `testing` imports unittest, which takes longer than all the rest.
    if name in ("scipy", "testing"):
        return _importlib.import_module(f"{__name__}.{name}")
    return _missing_names("numpy")(name)
