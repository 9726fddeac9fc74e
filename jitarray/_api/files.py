"""Files, buffers and text. NumPy reads and writes them, and the elements take one transfer."""

import inspect
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes
from .._array import Array
from .._errors import Unsupported
from .._routines import sharing
from .._runtime.device import Device
from .._runtime.discovery import default_device
from .._scalar import ArrayScalar
from . import registry
from .arguments import placement, view_of
from .fallback import mapped
from .registry import mirrors

__all__ = [
    "array2string", "array_repr", "array_str", "frombuffer", "fromfile", "fromiter", "fromstring",
    "genfromtxt", "load", "loadtxt", "save", "savetxt", "savez", "savez_compressed",
]  # fmt: skip

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _downloaded(value: Any) -> Any:
    if isinstance(value, ArrayScalar):
        return value._value()
    return value.to_numpy() if isinstance(value, Array) else value


def _call(original: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    return original(*mapped(_downloaded, args), **mapped(_downloaded, kwargs))


def _passing_on(original: Any) -> Callable[[_Function], _Function]:
    """`mirrors`, for a function that passes its options on. They change with NumPy's version."""

    def register(function: Any) -> Any:
        function.__signature__ = inspect.signature(original)
        return mirrors(original)(function)

    return register


def _writer(original: Any, doc: str) -> Callable[..., Any]:
    def write(*args: Any, **kwargs: Any) -> Any:
        return _call(original, *args, **kwargs)

    write.__name__ = write.__qualname__ = original.__name__
    write.__doc__ = doc
    return _passing_on(original)(write)


save = _writer(np.save, "Write an array to a .npy file.")
savez = _writer(np.savez, "Write arrays to a .npz file, under their keywords or as arr_0 and on.")
savez_compressed = _writer(np.savez_compressed, "`savez`, with compression.")
savetxt = _writer(np.savetxt, "Write a vector or a matrix as text, a line for each row.")
array2string = _writer(np.array2string, "An array's elements as text, in a format of choice.")
array_repr = _writer(np.array_repr, "The text that `repr` gives for an ndarray like this array.")
array_str = _writer(np.array_str, "The text that `str` gives, with a width and a precision.")


def _uploaded(name: str, device: Device, data: Any) -> Any:
    """What NumPy has read, on a device."""
    try:
        return Array(view_of(name, data, device)) if isinstance(data, np.ndarray) else data
    except Unsupported as error:
        if registry.stands_in_for_numpy:
            return data
        # Unsupported would have NumPy read again, from a stream that is now used up.
        raise TypeError(f"{error} (numpy.{name} reads this data)") from None


def _wanted(name: str, dtype: Any, like: Any, binary: bool = False) -> tuple[Any, Device]:
    """The dtype to read, and the device. One that it lacks is refused before anything is read."""
    default, device = placement(name, None, None, like)
    # Bytes must be read as what they are, also where the device's default is float32.
    if not binary and (dtype is None or dtype is float):
        return default, device
    device.checked_dtype(name, np.dtype(dtype).base)
    return dtype, device


def _read(original: Any, source: Any, dtype: Any, like: Any, *args: Any, **kwargs: Any) -> Array:
    dtype, device = _wanted(original.__name__, dtype, like)
    return _uploaded(original.__name__, device, _call(original, source, dtype, *args, **kwargs))


class NpzFile(np.lib.npyio.NpzFile):
    """The arrays of a .npz file by name. Each goes to the device when it is asked for."""

    device: Device

    def __getitem__(self, key: str) -> Any:
        return _uploaded("load", self.device, super().__getitem__(key))


@_passing_on(np.load)
def load(file: Any, mmap_mode: None = None, *args: Any, **kwargs: Any) -> Any:
    """The array in a .npy file, or a mapping of those in a .npz file."""
    if mmap_mode is not None:
        raise Unsupported(f"load: a device can't map a file; use numpy.load for {mmap_mode=}")
    device, found = default_device(), np.load(file, None, *args, **kwargs)
    if isinstance(found, np.lib.npyio.NpzFile):
        # It owns the open file, so it can't be copied.
        found.__class__, found.device = NpzFile, device  # type: ignore[attr-defined]
    return _uploaded("load", device, found)


@_passing_on(np.loadtxt)
def loadtxt(
    fname: Any, dtype: DTypeLike = float, *args: Any, like: Any = None, **kwargs: Any
) -> Array:
    """An array from text with the same number of values in each line."""
    return _read(np.loadtxt, fname, dtype, like, *args, **kwargs)


@_passing_on(np.genfromtxt)
def genfromtxt(
    fname: Any, dtype: DTypeLike | None = float, *args: Any, like: Any = None, **kwargs: Any
) -> Any:
    """An array from text in which values may be missing. With `dtype` None, the text decides."""
    name = "genfromtxt"
    default, device = placement(name, None, None, like)
    found = _call(np.genfromtxt, fname, default if dtype is float else dtype, *args, **kwargs)

    def narrowed(x: Any) -> Any:
        numeric = _dtypes.is_available(x.dtype, has_float64=True)
        return x.astype(_dtypes.nearest(x.dtype, device.has_float64), copy=False) if numeric else x

    found = mapped(narrowed, found) if dtype is None else found
    return mapped(partial(_uploaded, name, device), found)


@mirrors(np.fromfile)
def fromfile(
    file: Any, dtype: DTypeLike | None = None, count: int = -1, sep: str = "", offset: int = 0, *,
    like: Any = None,
) -> Array:  # fmt: skip
    """A vector from a file's bytes; with a separator, from its text."""
    dtype, device = _wanted("fromfile", dtype, like, binary=not sep)
    return _uploaded("fromfile", device, _call(np.fromfile, file, dtype, count, sep, offset))


@mirrors(np.fromstring)
def fromstring(
    string: str | bytes, dtype: DTypeLike | None = None, count: int = -1, sep: str = "", *,
    like: Any = None,
) -> Array:  # fmt: skip
    """A vector from numbers in a text, with `sep` between them."""
    return _read(np.fromstring, string, dtype, like, count, sep=sep)


@mirrors(np.fromiter)
def fromiter(iter: Iterable[Any], dtype: DTypeLike, count: int = -1, *, like: Any = None) -> Array:
    """An array of the values that an iterable gives; of all, or of the first `count`."""
    return _read(np.fromiter, iter, dtype, like, count)


@mirrors(np.frombuffer)
def frombuffer(
    buffer: Any, dtype: DTypeLike | None = None, count: int = -1, offset: int = 0, *,
    like: Any = None,
) -> Array:  # fmt: skip
    """A vector over a buffer's memory. Where the device can't share that, a read-only copy."""
    dtype, device = _wanted("frombuffer", dtype, like, binary=True)
    data = np.frombuffer(buffer, dtype, count, offset)
    # Bytes never change, and work on a copy can fuse.
    if not isinstance(buffer, bytes) and not sharing.obstacle(device, data):
        return Array(sharing.from_shared_host(device, data))
    view = view_of("frombuffer", data, device)
    return Array(view.restride(view.shape, view.strides, writable=False))
