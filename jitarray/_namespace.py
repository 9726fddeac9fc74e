"""Everything that the namespace exports: each chapter's `__all__`, and a few names more."""

# ruff: noqa: F401, F403, I001

# What touches no array's data is NumPy's own object.
from numpy import (
    False_, ScalarType, True_, base_repr, binary_repr, bool, bool_, byte, cdouble, complex64,
    complex128, complexfloating, csingle, double, dtype, dtypes, e, errstate, euler_gamma,
    exceptions, float16, float32, float64, floating, format_float_positional,
    format_float_scientific, generic, get_printoptions, getbufsize, geterr, geterrcall, half,
    index_exp, inexact, inf, info, int8, int16, int32, int64, int_, intc, integer, intp,
    isfortran, issubdtype, iterable, little_endian, long, longlong, mintypecode, nan, ndindex,
    newaxis, number, pi, printoptions, promote_types, s_, sctypeDict, set_printoptions, setbufsize,
    seterr, seterrcall, short, show_config, show_runtime, signedinteger, single, typecodes,
    typename, ubyte, uint, uint8, uint16, uint32, uint64, uintc, uintp, ulong, ulonglong,
    unsignedinteger, ushort,
)  # fmt: skip

from . import fft, lib, linalg, random, special

# These give `Array` its methods.
from ._api import attributes as _attributes
from ._api import methods as _methods
from ._api import operators as _operators
from ._api.bits import *
from ._api.calculus import *
from ._api.convolution import *
from ._api.covariance import *
from ._api.creation import *
from ._api.custom import *
from ._api.data_types import *
from ._api.einsum import *
from ._api.elementwise import *
from ._api.execution import *
from ._api.files import *
from ._api.functional import *
from ._api.grids import *
from ._api.histograms import *
from ._api.index_arrays import *
from ._api.indexing import *
from ._api.inspection import *
from ._api.interpolation import *
from ._api.iteration import *
from ._api.joining import *
from ._api.linear_algebra import *
from ._api.logic import *
from ._api.manipulation import *
from ._api.mathematical import *
from ._api.matrices import *
from ._api.memory import *
from ._api.nan_functions import *
from ._api.ndarray import *
from ._api.opencl import *
from ._api.padding import *
from ._api.polynomials import *
from ._api.properties import *
from ._api.quantiles import *
from ._api.ranges import *
from ._api.scatter import *
from ._api.searching import *
from ._api.sets import *
from ._api.sorting import *
from ._api.statistical import *
from ._api.ufunc import ufunc
from ._api.windows import *
from ._array import Array
from ._errors import HostFallbackWarning
from ._interop import protocols as _protocols
from ._interop.dlpack import from_dlpack
from ._runtime.device import Device
from .lib import scimath as emath
