"""Keeps the chunk type of a Dask array that has no axes.

Dask finds a result's chunk type by running the operation on empty samples. Where that gives what
`np.isscalar` accepts, as our scalars are, it assumes NumPy. So the modules that do this get a
NumPy to which our scalars are arrays.
"""

import sys
from types import ModuleType
from typing import Any

import numpy as np

from ..._array import Array

_MODULES = "core utils _reductions_generic _array_expr._utils _array_expr._slicing".split()


def _isscalar(value: Any) -> bool:
    return not isinstance(value, Array) and np.isscalar(value)


def keep_our_scalars() -> None:
    """Call once dask.array has loaded."""
    stand_in = ModuleType("numpy")
    vars(stand_in).update(vars(np), isscalar=_isscalar)
    for name in _MODULES:
        if module := sys.modules.get(f"dask.array.{name}"):
            vars(module)["np"] = stand_in
