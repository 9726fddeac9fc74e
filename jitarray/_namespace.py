"""Everything that the namespace exports: each chapter's `__all__`, and a few names more."""

# ruff: noqa: F401, F403

from math import e, inf, nan, pi

from numpy import (
    bool,
    complex64,
    complex128,
    float16,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
    newaxis,
    uint8,
    uint16,
    uint32,
    uint64,
)  # fmt: skip

from . import fft, lib, linalg, random, special

# These give `Array` its methods.
from ._api import attributes as _attributes
from ._api import methods as _methods
from ._api import operators as _operators
from ._api.creation import *
from ._api.custom import *
from ._api.data_types import *
from ._api.einsum import *
from ._api.elementwise import *
from ._api.execution import *
from ._api.index_arrays import *
from ._api.indexing import *
from ._api.inspection import *
from ._api.joining import *
from ._api.linear_algebra import *
from ._api.logic import *
from ._api.manipulation import *
from ._api.mathematical import *
from ._api.matrices import *
from ._api.memory import *
from ._api.nan_functions import *
from ._api.opencl import *
from ._api.padding import *
from ._api.properties import *
from ._api.quantiles import *
from ._api.ranges import *
from ._api.scatter import *
from ._api.searching import *
from ._api.sets import *
from ._api.sorting import *
from ._api.statistical import *
from ._api.ufunc import ufunc
from ._array import Array
from ._errors import HostFallbackWarning
from ._interop import protocols as _protocols
from ._interop.dlpack import from_dlpack
from ._runtime.counters import profile
from ._runtime.device import Device
