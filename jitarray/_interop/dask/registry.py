"""Tells Dask about our arrays, in every process that imports it.

`register` runs in the middle of `import dask`, when neither dask.array nor distributed can be
imported. They have no entry points for their own tables, so those are filled as each one loads.
"""

import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any

from ..._array import Array
from ..._engine.execute.compute import evaluate
from ..._kernels.fused import LOAD
from . import chunks, metas, tasks


def _register_chunk_type(backends: ModuleType) -> None:
    from dask.array.chunk_types import register_chunk_type

    register_chunk_type(Array)
    backends.to_numpy_dispatch.register(Array, chunks.download)
    backends.percentile_lookup.register(Array, backends.percentile)


def _register_with_arrays(array: ModuleType) -> None:
    metas.keep_our_scalars()
    if array.array_expr_enabled():
        from .planning import follow_the_backend

        follow_the_backend()


def _register_serializer(serialize: ModuleType) -> None:
    serialize.dask_serialize.register(Array, chunks.serialize)
    serialize.dask_deserialize.register(Array, chunks.deserialize)


class _AfterImport:
    """A finder that calls a function with a module once it has loaded."""

    def __init__(self, name: str, then: Callable[[ModuleType], None]) -> None:
        self.name, self.then = name, then

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name != self.name:
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec is not None:
            self.loader: Any = spec.loader
            spec.loader = self  # type: ignore[assignment]
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType | None:
        return self.loader.create_module(spec)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        self.then(module)


def _sizeof(x: Array) -> int:
    # A worker measures each result. If it has no plugin of ours, this is the first that we hear.
    if "distributed" in sys.modules:
        from .workers import watch_workers

        if watch_workers() and x._view.storage.node.op is not LOAD:
            evaluate([x._view])
    return chunks.held_bytes(x)


def register(sizeof: Any) -> None:
    """The entry point `dask.sizeof`."""
    sizeof.register(Array, _sizeof)
    tasks.finish_local_tasks()
    sys.meta_path[:0] = [
        _AfterImport("dask.array.backends", _register_chunk_type),
        _AfterImport("dask.array", _register_with_arrays),
        _AfterImport("distributed.protocol.serialize", _register_serializer),
    ]
