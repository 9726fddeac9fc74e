"""What NumPy does when it is given one of our arrays."""

from functools import partial
from typing import Any

import numpy as np

from .._array import Array
from .._kernels.ops import OPS
from .._lazy.graph import View
from .._routines import host, sharing
from .._routines.elementwise import apply
from .._routines.matmul import matmul
from .._routines.power import power

# An operator with a NumPy scalar or an ndarray on its left reaches us as one of these.
_ON_DEVICE: dict[Any, Any] = {
    **{op.ufunc: partial(apply, name) for name, op in OPS.items() if op.ufunc},
    np.power: power,
    np.matmul: lambda a, b: matmul(*host.views_of("matmul", a, b)),
}


def to_ndarray(view: View, dtype: Any, copy: bool | None) -> host.HostArray:
    """A host copy; with `copy` False, the same memory."""
    if copy is not False:
        return np.asarray(host.to_host(view), dtype)
    converts = dtype is not None and np.dtype(dtype) != view.dtype
    reason = f"{view.dtype} must be converted" if converts else sharing.obstacle(view.device)
    if reason:
        raise ValueError(f"__array__: copy=False is impossible, since {reason}")
    return sharing.to_shared_host(view)


def run_ufunc(
    ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]
) -> Any:
    """A plain call of a function that we have stays on the device. Others get host copies."""
    if method == "__call__" and not options and ufunc in _ON_DEVICE:
        return Array(_ON_DEVICE[ufunc](*inputs))
    written = inputs[:1] if method == "at" else options.get("out", ())
    if any(isinstance(array, Array) for array in written):
        raise TypeError(
            f"{ufunc.__name__}: NumPy can't write to a jitarray array; use x[...] = ..."
        )

    def on_host(value: Any) -> Any:
        return host.to_host(value._view) if isinstance(value, Array) else value

    return getattr(ufunc, method)(
        *map(on_host, inputs), **{k: on_host(v) for k, v in options.items()}
    )
