"""Runs one of NumPy's functions on host copies, without losing anything that it writes."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..._array import Array
from ..._routines import host


class _Copy(NamedTuple):
    array: Array
    data: host.HostArray
    original: bytes


def _mapped(function: Callable[[Any], Any], value: Any) -> Any:
    """`value` with `function` applied to everything within its lists, tuples and dicts."""
    if type(value) is dict:
        return {key: _mapped(function, each) for key, each in value.items()}
    if not isinstance(value, list | tuple):
        return function(value)
    items = [_mapped(function, each) for each in value]
    if all(new is old for new, old in zip(items, value)):
        return value
    return getattr(value, "_make", list if isinstance(value, list) else tuple)(items)


def on_host(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """function(*args, **kwargs), with an ndarray in place of each of our arrays.

    Whichever copies the call changes are written back, so no list of the functions that write is
    needed. A result that is a view of a copy is made read-only, since a later write to it could
    not reach the device.
    """
    copies: dict[int, _Copy] = {}

    def download(value: Any) -> Any:
        if not isinstance(value, Array):
            return value
        if id(value) not in copies:
            data = host.to_host(value._view)
            data.flags.writeable = value._view.writable
            copies[id(value)] = _Copy(value, data, data.tobytes())
        return copies[id(value)].data

    def returned(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            for array, data, _ in copies.values():
                if value is data:
                    return array
                if np.may_share_memory(value, data):
                    value.flags.writeable = False
        return value

    result = function(*_mapped(download, args), **_mapped(download, kwargs))
    for array, data, original in copies.values():
        if data.tobytes() != original:
            array[...] = data
    return _mapped(returned, result)
