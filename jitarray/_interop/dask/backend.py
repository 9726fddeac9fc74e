"""The array backend "jitarray": creation, and conversion from other chunk types."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

import dask.array as da
from dask.array.backends import ArrayBackendEntrypoint, array_creation_dispatch
from dask.task_spec import Task
from dask.tokenize import tokenize

from ..._api import creation, ranges
from ..._api.arguments import number_of
from ..._array import Array
from . import chunks
from .random import BitGenerator, RandomState, name_draws_apart

# No task made here holds one of our arrays, so the scheduler needs no device to read the graph.
_ON_HOST = array_creation_dispatch.dispatch("numpy")
name_draws_apart()


def _meta(x: da.Array, dtype: Any = None) -> Array:
    return creation.zeros((0,) * x.ndim, dtype=x.dtype if dtype is None else dtype)


def _filled(kind: str) -> Callable[..., da.Array]:
    def make(*args: Any, name: str | None = None, **options: Any) -> da.Array:
        on_host = getattr(_ON_HOST, kind)
        # `ones_like` and its kin pass the chunk type to keep.
        meta = options.pop("meta", None)
        if meta is not None and not isinstance(meta, Array):
            return on_host(*args, name=name, meta=meta, **options)
        x = on_host(*args, **options)
        name = name or f"{kind}-{tokenize('jitarray', x)}"
        return da.blockwise(
            chunks.upload, range(x.ndim), x, range(x.ndim), name=name, meta=_meta(x)
        )

    make.__name__ = kind
    return make


@chunks.advising()
def _range(start: Any, step: Any, length: int, dtype: Any) -> Array:
    # Half a step short, so that rounding can't change the length.
    stop = start + step * (length if isinstance(start + step, int) else length - 0.5)
    return ranges.arange(start, stop, step, dtype=dtype)


class Backend(ArrayBackendEntrypoint):
    """The entry point `dask.array.backends`."""

    RandomState = RandomState
    default_bit_generator = BitGenerator
    empty, zeros, ones, full = (staticmethod(_filled(k)) for k in "empty zeros ones full".split())

    @classmethod
    def to_backend_dispatch(cls) -> Callable[..., Array]:
        return chunks.upload

    @staticmethod
    def to_backend(data: da.Array, **options: Any) -> da.Array:
        if isinstance(data._meta, Array) and not options:
            return data
        meta = _meta(data, options.get("dtype"))
        return data.map_blocks(to_jitarray, options, meta=meta)

    @staticmethod
    def arange(start: Any = None, /, stop: Any = None, step: Any = 1, **options: Any) -> da.Array:
        # Dask's name for a range leaves out the chunk type, so this one has a graph of its own.
        x = _ON_HOST.arange(start, stop, step, **options)
        if options.get("like") is not None or isinstance(x._meta, Array):
            return x
        start = 0 if start is None or stop is None else start
        start, step = (number_of("arange", value) for value in (start, step))
        name, (lengths,) = f"arange-{tokenize('jitarray', x)}", x.chunks
        graph = {
            (name, k): Task((name, k), _range, start + done * step, step, length, x.dtype)
            for k, (length, done) in enumerate(zip(lengths, accumulate(lengths, initial=0)))
        }
        return da.Array(graph, name, x.chunks, meta=_meta(x))


def to_jitarray(data: Any, options: dict[str, Any]) -> Array:
    """The task of `to_backend`, whose keys take its name."""
    return chunks.upload(data, **options)
