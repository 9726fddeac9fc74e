"""One chunk: its size, its token, and its ways to and from the host."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_tb
from typing import Any, ClassVar
from weakref import WeakSet

import numpy as np

from ..._api import creation, manipulation, ranges, statistical
from ..._array import Array
from ..._routines.host import HostArray
from ..._runtime import memory

_ADVICE = ". If one chunk is too large for the device, rechunk the Dask array into smaller chunks."
# Up to this size a download costs less than building the kernel that would save it.
_HASHED_ON_HOST = 1 << 20
# SplitMix64's multipliers, and two odd numbers that give a digest its two halves.
_MULTIPLIERS = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB
_SALTS = 0x9E3779B97F4A7C15, 0xD1B54A32D192ED03


def advise(error: MemoryError) -> None:
    """If it was a device's memory that ran out, say what a Dask user can do about it."""
    frames = (frame for frame, _ in walk_tb(error.__traceback__))
    if _ADVICE not in str(error) and any(frame.f_globals is vars(memory) for frame in frames):
        error.args = (f"{error}{_ADVICE}",)


@contextmanager
def advising() -> Iterator[None]:
    """Apply `advise` to an error in a `with` block or a decorated function."""
    try:
        yield
    except MemoryError as error:
        advise(error)
        raise


def storage_bytes(x: Array) -> int:
    """The size of the whole array that `x` is a view of."""
    node = x._view.storage.node
    return math.prod(node.shape) * node.dtype.itemsize


def held_bytes(x: Array) -> int:
    """The bytes of `x`, counting once what it broadcasts."""
    return min(x.nbytes, storage_bytes(x))


def _mixed(words: Array) -> Array:
    words = (words ^ (words >> 30)) * _MULTIPLIERS[0]
    words = (words ^ (words >> 27)) * _MULTIPLIERS[1]
    return words ^ (words >> 31)


def _digest(x: Array) -> list[int]:
    """128 bits that depend on each element's bits and place. It isn't cryptographic."""
    if x.dtype.kind == "c":
        return _digest(x.real) + _digest(x.imag)
    bits = x.view(f"u{x.itemsize}")
    places = ranges.arange(1, x.size + 1, dtype=np.uint64, device=x.device).reshape(x.shape)
    terms = (_mixed(bits ^ _mixed(places * salt)) for salt in _SALTS)
    return [int(statistical.sum(each)) for each in terms]


def token(x: Array) -> tuple[Any, ...]:
    """What Dask hashes to name `x`. It follows the values, whatever the layout or the device."""
    from dask.tokenize import normalize_token

    contents = _digest(x) if x.nbytes > _HASHED_ON_HOST else normalize_token(np.asarray(x))
    return "jitarray", x.dtype.str, x.shape, contents


@advising()
def upload(data: Any, **options: Any) -> Array:
    """A chunk of any type as ours. `options` are `asarray`'s."""
    if type(data) is np.ndarray and data.size and not any(data.strides):
        # Dask fills a chunk by broadcasting one value. As a constant it fuses, and moves nothing.
        value = creation.asarray(data[(0,) * data.ndim + (...,)], **options)
        return manipulation.broadcast_to(value, data.shape).copy()
    return creation.asarray(data, **options)


def download(x: Array, **options: Any) -> HostArray:
    """A chunk as a writable ndarray. `options` are NumPy's `array`'s."""
    return np.array(x, **options)


@advising()
def serialize(x: Array) -> tuple[dict[str, Any], list[memoryview]]:
    """A header and one frame, for a socket or a spill file."""
    return {"dtype": x.dtype.str, "shape": x.shape}, [np.asarray(x).reshape(-1).view(np.uint8).data]


def deserialize(header: dict[str, Any], frames: list[Any]) -> "Array | Stranded":
    """The chunk on the default device of the process that receives it."""
    return received(np.frombuffer(frames[0], header["dtype"]).reshape(header["shape"]))


class Stranded:
    """A chunk that reached a worker whose device couldn't take it.

    Dask waits for ever on a transfer that raises. So the chunk stays on the host, and each task
    that needs it tries again, and is the one to fail.
    """

    living: ClassVar[WeakSet["Stranded"]] = WeakSet()

    def __init__(self, data: HostArray) -> None:
        self.data = data
        self.living.add(self)

    def __sizeof__(self) -> int:
        return self.data.nbytes

    def __reduce__(self) -> tuple[Any, ...]:
        return received, (self.data,)


@advising()
def received(data: HostArray) -> Array | Stranded:
    """A chunk from another process or from a spill file."""
    from .workers import watch_workers

    on_a_worker = watch_workers()
    try:
        return creation.asarray(data)
    except (MemoryError, RuntimeError, TypeError):
        if on_a_worker:
            return Stranded(data)
        raise
