"""NumPy's functions that write to an argument. Those that aren't here write through a host copy."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..._api.data_types import astype, result_type
from ..._api.elementwise import isnan
from ..._api.extras.arguments import arrays_of
from ..._api.extras.reductions import mask_of
from ..._api.extras.scatter import put_along_axis
from ..._api.linalg.basic import diagonal_view
from ..._api.searching import where as choose
from ..._array import Array
from ..._routines.host import PYTHON_SCALARS


def _copyto(dst: Any, src: Any, casting: Any = "same_kind", where: Any = True) -> Any:
    if not isinstance(dst, Array):
        return NotImplemented
    if type(src) in PYTHON_SCALARS:
        dtype = result_type(dst, src)
    else:
        src = arrays_of("copyto", dst, src)[1]
        dtype = src.dtype
    if not np.can_cast(dtype, dst.dtype, casting):
        return NotImplemented
    mask = mask_of("copyto", dst, where)
    if mask is not None:
        src = choose(mask, src if dtype == dst.dtype else astype(src, dst.dtype), dst)
    dst[...] = src
    return None


def _fill_diagonal(a: Array, val: Any) -> Any:
    if a.ndim != 2 or np.shape(val) not in ((), (min(a.shape),)):
        return NotImplemented
    Array(diagonal_view("fill_diagonal", a, 0))[...] = val
    return None


def _nan_to_num(
    x: Array, copy: bool = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Array:
    result = x.copy() if copy else x
    if x.dtype.kind in "fc":
        most = float(np.finfo(x.dtype).max)
        values = nan, most if posinf is None else posinf, -most if neginf is None else neginf
        for part in (result.real, result.imag) if x.dtype.kind == "c" else (result,):
            for mask, value in zip((isnan(part), part == np.inf, part == -np.inf), values):
                _copyto(part, value, "unsafe", mask)
    return result


TABLE: dict[Any, Callable[..., Any]] = {
    np.copyto: _copyto,
    np.fill_diagonal: _fill_diagonal,
    np.put_along_axis: put_along_axis,
    np.nan_to_num: _nan_to_num,
}
