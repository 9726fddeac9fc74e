"""The one way to the host: NumPy runs a call on copies, and nothing that it writes is lost."""

import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from .._array import Array
from .._errors import HostFallbackWarning, warn
from .._routines import host, indexing
from .._runtime import counters
from .._scalar import ArrayScalar

QUIET_BYTES = 10**6
_warned: set[str] = set()


class _Copy(NamedTuple):
    array: Array
    data: host.HostArray
    original: host.HostArray


class Composite:
    """An object of `jitarray.scipy` that holds arrays, such as a sparse matrix."""

    def _host_bytes(self) -> int:
        """How much `_on_host` copies."""
        raise NotImplementedError

    def _on_host(self) -> Any:
        """SciPy's own form of it, which a fallback may read."""
        raise NotImplementedError


def leaves(value: Any) -> Iterator[Any]:
    """Everything within the lists, tuples and dicts of `value`."""
    if type(value) is dict or isinstance(value, list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from leaves(each)
    else:
        yield value


def mapped(function: Callable[[Any], Any], value: Any) -> Any:
    """`value` with `function` applied to everything within its lists, tuples and dicts."""
    if type(value) is dict:
        return {key: mapped(function, each) for key, each in value.items()}
    if not isinstance(value, list | tuple):
        return function(value)
    items = [mapped(function, each) for each in value]
    if all(new is old for new, old in zip(items, value)):
        return value
    return getattr(value, "_make", list if isinstance(value, list) else tuple)(items)


def changes(new: host.HostArray, old: host.HostArray) -> host.HostArray:
    """Where the bits of two arrays differ."""
    return np.asarray(new.view(f"V{new.itemsize}") != old.view(f"V{old.itemsize}"))


def _announce(name: str, reason: object, nbytes: int) -> None:
    if nbytes > QUIET_BYTES and name not in _warned:
        library = "SciPy" if name.startswith("scipy.") else "NumPy"
        message = (
            f"{name} runs in {library}, on {nbytes / 1e6:,.1f} MB copied to the host: {reason}"
        )
        warn(message, HostFallbackWarning)
        # Only now, so that a warning that is an error is one every time.
        _warned.add(name)


def on_host(
    name: str, reason: object, function: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> Any:
    """function(*args, **kwargs), with an ndarray in place of each of our arrays.

    The elements that the call changes are written back, so no list of the functions that write is
    needed. A result that is a view of a copy is made read-only, since a later write to it could
    not reach the device.
    """
    start = time.perf_counter()
    ours = {id(x): x for x in leaves((args, kwargs)) if isinstance(x, Array | Composite)}
    nbytes = sum(x.nbytes if isinstance(x, Array) else x._host_bytes() for x in ours.values())
    _announce(name, reason, nbytes)
    copies: dict[int, _Copy] = {}

    def download(value: Any) -> Any:
        if isinstance(value, ArrayScalar):
            return value._value()
        if not isinstance(value, Array):
            return value._on_host() if isinstance(value, Composite) else value
        if id(value) not in copies:
            data = host.to_host_in_order(value._view)
            data.flags.writeable = value._view.writable
            copies[id(value)] = _Copy(value, data, data.copy("K"))
        return copies[id(value)].data

    def returned(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            for array, data, _ in copies.values():
                if value is data:
                    return array
                if np.may_share_memory(value, data):
                    value.flags.writeable = False
        return value

    result = function(*mapped(download, args), **mapped(download, kwargs))
    for array, data, original in copies.values():
        if (changed := changes(data, original)).any():
            indexing.write_where(*host.views_of(name, array, changed, data))
    counters.note("fallback", "host", time.perf_counter() - start, nbytes, name)
    result = mapped(returned, result)
    # Or a view that the call returned inside some object could be written to in vain.
    for copy in copies.values():
        copy.data.flags.writeable = False
    return result
