"""The methods by which Python and other libraries ask an array for something."""

from __future__ import annotations

import operator
from collections.abc import Collection
from typing import Any

import numpy as np

from .._array import Array, extends
from .._routines import host
from .._routines.host import Handle
from . import dlpack, numpy_protocols, pickling
from .dask.chunks import token
from .printing import text_of


@extends(Array)
class Protocols(Handle):
    # Dask picks among chunk types by this: above ndarray, below masked and sparse arrays.
    __array_priority__ = 1.0

    @property
    def _typ(self) -> str | None:
        """pandas takes a mask only from a type that it knows. This one has `to_numpy`."""
        return "npy_extension" if self._view.ndim else None

    def __repr__(self) -> str:
        return text_of(self._view, as_code=True)

    def __str__(self) -> str:
        return text_of(self._view, as_code=False)

    def __format__(self, spec: str) -> str:
        if spec and self._view.shape:
            raise TypeError(f"format: only a 0-d array takes a spec, not shape {self._view.shape}")
        return format(host.item(self._view), spec) if spec else str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._view.storage.is_scalar and not self._view.shape:
            return operator.getitem, (Array(self._view).copy(), ())
        return pickling.reduce_array(self._view)

    def __dask_tokenize__(self) -> tuple[Any, ...]:
        return token(Array(self._view))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> host.HostArray:
        return numpy_protocols.to_ndarray(self._view, dtype, copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        return numpy_protocols.run_ufunc(self, ufunc, method, inputs, options)

    def __array_function__(
        self, function: Any, types: Collection[type], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        return numpy_protocols.run_function(self, function, types, args, kwargs)

    def __dlpack__(
        self,
        /,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[Any, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        return dlpack.export(self._view, stream, max_version, dl_device, copy)

    def __dlpack_device__(self, /) -> tuple[int, int]:
        return dlpack.dlpack_device(self._view.device)
