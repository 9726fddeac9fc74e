"""The methods that an array shares with NumPy's. Most are the function of the same name."""

from __future__ import annotations

import math
import operator
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _layout
from .._array import Array, adopt, extends
from .._engine.nodes import View
from .._errors import Unsupported
from .._routines import host
from .._routines.host import Handle
from .._routines.reinterpret import reinterpret
from .._runtime.device import Device
from .._runtime.discovery import checked_device
from .._scalar import same_kind
from . import (
    creation,
    elementwise,
    indexing,
    joining,
    linear_algebra,
    logic,
    manipulation,
    mathematical,
    matrices,
    searching,
    sorting,
    statistical,
)
from .arguments import ArrayLike, Order, Out, check_cast, order_letter
from .registry import leave_to_numpy

API_VERSIONS = ("2021.12", "2022.12", "2023.12", "2024.12", "2025.12")


def _packed(values: tuple[Any, ...]) -> Any:
    """Sizes or axes that were given one by one, or as one sequence."""
    return values[0] if len(values) == 1 else values


def _by_name(method: str) -> Callable[..., Any]:
    """A method of whichever it is given, an ndarray or one of NumPy's scalars."""

    def call(x: Any, *args: Any) -> Any:
        return getattr(x, method)(*args)

    call.__name__, call.__module__ = method, "numpy"
    return call


def _viewed(x: View, dtype: Any, kind: Any) -> View:
    if isinstance(dtype, type) and issubclass(dtype, Array | np.ndarray):
        dtype, kind = None, dtype
    if kind is not None and kind is not np.ndarray and not issubclass(kind, Array):
        raise Unsupported(f"view: can't become a {kind.__name__}; view numpy.array(x) instead")
    if dtype is None:
        return x
    if not np.dtype(dtype).isnative:
        raise Unsupported(f"view: dtype {np.dtype(dtype)} is not in native byte order")
    return reinterpret("view", x, x.device.checked_dtype("view", dtype))


def _written(method: str) -> Callable[..., Any]:
    def call(self: Handle, /, *args: Any, **kwargs: Any) -> Any:
        return getattr(host.to_host_in_order(self._view), method)(*args, **kwargs)

    call.__name__, call.__doc__ = method, f"NumPy's `{method}`, of a copy on the host."
    return call


@extends(Array)
class Methods(Handle):
    sum, prod, min, max = statistical.sum, statistical.prod, statistical.min, statistical.max
    mean, var, std = statistical.mean, statistical.var, statistical.std
    cumsum, cumprod = statistical.cumsum, statistical.cumprod
    any, all = logic.any, logic.all
    argmin, argmax = searching.argmin, searching.argmax
    nonzero, searchsorted = searching.nonzero, searching.searchsorted
    argsort, argpartition = sorting.argsort, sorting.argpartition
    ravel, swapaxes, squeeze = manipulation.ravel, manipulation.swapaxes, manipulation.squeeze
    take, put, repeat = indexing.take, indexing.put, joining.repeat
    clip, round = mathematical.clip, mathematical.round
    diagonal, trace, dot = matrices.diagonal, matrices.trace, linear_algebra.dot
    tolist, tobytes, tofile = map(_written, ("tolist", "tobytes", "tofile"))

    def reshape(self, *shape: Any, order: Order = "C", copy: bool | None = None) -> Array:
        """The elements in a new shape. A view, if the strides allow."""
        if not shape:
            raise TypeError("reshape: needs a shape")
        return manipulation.reshape(self, _packed(shape), order, copy=copy)

    def flatten(self, order: Order = "C") -> Array:
        """A copy of the elements along one axis."""
        return creation.copy(manipulation.ravel(self, order))

    def transpose(self, *axes: Any) -> Array:
        """A view with the axes in a new order; by default, reversed."""
        return manipulation.transpose(self, _packed(axes) if axes else None)

    def copy(self, order: Order = "C") -> Array:
        """A copy."""
        return same_kind(self, creation.copied(self._view, order_letter("copy", order, "C")))

    def __copy__(self) -> Array:
        return self.copy("K")

    def __deepcopy__(self, memo: Any) -> Array:
        return self.copy("K")

    def astype(
        self, dtype: DTypeLike, order: Order = "K", casting: Any = "unsafe", subok: bool = True,
        copy: bool = True,
    ) -> Array:  # fmt: skip
        """The elements cast to `dtype`. With `copy` False, this array if nothing changes."""
        view, letter = self._view, order_letter("astype", order, "K")
        try:
            target = view.device.checked_dtype("astype", dtype)
        except Unsupported as error:
            return leave_to_numpy(error, _by_name("astype"), (self, dtype, order, casting), {})
        check_cast("astype", view.dtype, target, casting)
        if not copy and target is view.dtype and creation.satisfies(view, letter):
            return self  # type: ignore[return-value]
        return same_kind(self, creation.copied(view, letter, target, "astype"))

    def view(self, dtype: Any = None, type: Any = None) -> Array:
        """A view of the same bytes as `dtype`. Another item size changes the last axis's length."""
        try:
            return same_kind(self, _viewed(self._view, dtype, type))
        except Unsupported as error:
            given = [each for each in (dtype, type) if each is not None]
            return leave_to_numpy(error, _by_name("view"), (self, *given), {})

    def conj(self) -> Array:
        """The complex conjugate. A real array is its own."""
        return elementwise.conj(self) if self._view.dtype.kind == "c" else self  # type: ignore[return-value]

    conjugate = conj

    def compress(self, condition: ArrayLike, axis: int | None = None, out: Out = None) -> Array:
        """The elements along an axis where a vector holds."""
        return indexing.compress(condition, self, axis, out)

    def choose(self, *choices: Any, out: Out = None, mode: str = "raise") -> Array:
        """At each place, the element of the choice that this array names."""
        return indexing.choose(self, _packed(choices), out, mode)

    def fill(self, value: ArrayLike) -> None:
        """Set every element to one value."""
        if np.ndim(value):
            raise ValueError(f"fill: expected a number, got shape {np.shape(value)}")
        Array(self._view)[...] = value

    def sort(self, axis: int = -1, kind: Any = None, order: None = None, **options: Any) -> None:
        """Sort the array in place along an axis. The sort is stable."""
        indexing.copyto(self, sorting.sort(self, operator.index(axis), kind, order, **options))

    def partition(
        self, kth: ArrayLike, axis: int = -1, kind: str = "introselect", order: None = None,
        descending: bool | None = None,
    ) -> None:  # fmt: skip
        """`partition` in place."""
        axis = operator.index(axis)
        indexing.copyto(self, sorting.partition(self, kth, axis, kind, order, descending))

    def byteswap(self, inplace: bool = False) -> Array:
        """The elements with the bytes of each number in reverse order."""
        result = creation.copied(self._view, "C")
        size = result.dtype.itemsize // (2 if result.dtype.kind == "c" else 1)
        parts = Array(result).reshape(-1).view(np.uint8).reshape(-1, size)
        parts[...] = parts[:, ::-1]
        if inplace:
            indexing.copyto(self, Array(result))
        return self if inplace else same_kind(self, result)  # type: ignore[return-value]

    def resize(self, *shape: Any, refcheck: bool = True) -> None:
        """Change the shape in place, cutting the elements short or adding zeros."""
        x = Array(self._view)
        sizes = _layout.checked_shape("resize", _packed(shape) if shape else x.shape)
        order = "F" if x.flags.fnc else "C"
        if not x.flags.forc or (math.prod(sizes) != x.size and x.base is not self):
            raise ValueError("resize: only a contiguous array that owns its elements can resize")
        flat = x.ravel(order)
        if math.prod(sizes) != x.size:
            kept, flat = flat[: math.prod(sizes)], creation.zeros_like(x, shape=math.prod(sizes))
            flat[: kept.size] = kept
            adopt(self, flat._view)
        self._view = flat.reshape(sizes, order=order)._view

    def setflags(self, write: bool | None = None, align: Any = None, uic: Any = None) -> None:
        """Allow or forbid writes to this array."""
        if write is not None:
            self.flags.writeable = write  # type: ignore[attr-defined]

    def item(self, *index: Any) -> Any:
        """One element as a Python scalar: the only one, or that at a flat or a full index."""
        view = self._view
        if not index:
            if view.size != 1:
                raise ValueError(f"item: shape {view.shape} doesn't have exactly one element")
            return host.item(view)
        places = _layout.integers("item", _packed(index))
        if len(places) == 1 and view.ndim != 1:
            if not -view.size <= places[0] < view.size:
                raise IndexError(f"item: index {places[0]} is out of bounds for size {view.size}")
            places = np.unravel_index(places[0] % view.size, view.shape)  # type: ignore[assignment]
        if len(places) != view.ndim:
            raise ValueError(f"item: index {places} doesn't fit shape {view.shape}")
        return host.item(Array(view)[places]._view)

    def to_numpy(self) -> host.HostArray:
        """A copy on the host. matplotlib and pandas look for this method."""
        return host.to_host_in_order(self._view)

    def dumps(self) -> bytes:
        """The array as a pickle."""
        return pickle.dumps(self)

    def dump(self, file: Any) -> None:
        """Write the array as a pickle, to a path or an open file."""
        (file.write if hasattr(file, "write") else Path(file).write_bytes)(self.dumps())

    def to_device(self, device: Device | str, /, *, stream: Any = None) -> Array:
        """This array on `device`: itself if it is there already, else a copy."""
        if stream is not None:
            raise ValueError(f"to_device: stream must be None, not {stream!r}")
        target = checked_device("to_device", device, self._view.device)
        if target is self._view.device:
            return self  # type: ignore[return-value]
        return same_kind(self, host.move("to_device", self._view, target))

    def __array_namespace__(self, /, *, api_version: str | None = None) -> ModuleType:
        if api_version is not None and api_version not in API_VERSIONS:
            raise ValueError(
                f"__array_namespace__: version {api_version!r} is not in {API_VERSIONS}"
            )
        return sys.modules["jitarray"]
