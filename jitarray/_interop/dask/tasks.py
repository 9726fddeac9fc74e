"""Ends each of Dask's tasks by computing the arrays in its result.

Otherwise a stored result would be a pending graph. It would hold inputs that Dask believes it has
freed, and its time and its errors would fall on some later task.
"""

import sys
from collections.abc import Callable
from typing import Any

from ..._api.creation import asarray
from ..._array import Array
from ..._engine.execute.compute import evaluate
from ..._runtime.device import opened_devices
from . import chunks


def _replaced(value: Any, kind: type, change: Callable[[Any], Any], seen: dict[int, Any]) -> Any:
    """`value`, with `change` applied to each `kind` in its tuples, lists and dicts."""
    searched = (kind, tuple, list, dict)
    if not isinstance(value, searched):
        return value
    if id(value) not in seen:
        seen[id(value)] = value
        if isinstance(value, kind):
            seen[id(value)] = change(value)
        else:
            old: Any = list(value.values()) if isinstance(value, dict) else value
            # A partition of a bag may be a list of millions of numbers.
            if any(issubclass(each, searched) for each in set(map(type, old))):
                new = [_replaced(each, kind, change, seen) for each in old]
                if any(a is not b for a, b in zip(old, new)):
                    seen[id(value)] = _rebuilt(value, new)
    return seen[id(value)]


def _rebuilt(container: Any, items: list[Any]) -> Any:
    kind = type(container)
    if kind is dict:
        return dict(zip(container, items))
    if kind in (tuple, list):
        return kind(items)
    # Of the subclasses, only a named tuple is known to take new items.
    return kind._make(items) if hasattr(kind, "_make") else container


@chunks.advising()
def finished(result: Any) -> Any:
    """A task's result, with every array in its tuples, lists and dicts computed."""
    found: list[Array] = []

    def compacted(x: Array) -> Array:
        # A view would keep its whole base alive. Dask copies an ndarray's slice by the same rule.
        found.append(x.copy() if 2 * x.nbytes <= chunks.storage_bytes(x) else x)
        return found[-1]

    result = _replaced(result, Array, compacted, {})
    evaluate([x._view for x in found])
    return result


def _run(call: Callable[[dict[Any, Any]], Any], keys: list[Any], *inputs: Any) -> Any:
    with chunks.advising():
        if chunks.Stranded.living:
            inputs = _replaced(inputs, chunks.Stranded, lambda x: asarray(x.data), {})
        return finished(call(dict(zip(keys, inputs))))


def _finishes(task: Any) -> bool:
    return getattr(task, "func", None) is _run


def finishing(task: Any) -> Any:
    """A task that runs `task` and finishes its result."""
    from dask.task_spec import Task, TaskRef

    if _finishes(task):
        return task
    keys = list(task.dependencies)
    return Task(task.key, _run, task.__call__, keys, *map(TaskRef, keys))


def _before_task(key: Any, graph: dict[Any, Any], state: Any) -> None:
    # A program that has never used jitarray runs its tasks untouched.
    if opened_devices():
        graph[key] = finishing(graph[key])


def _after_task(key: Any, result: Any, graph: dict[Any, Any], state: Any, thread: Any) -> None:
    if not _finishes(graph[key]) and opened_devices():
        state["cache"][key] = finished(result)


def _after_graph(graph: Any, state: Any, failed: bool) -> None:
    # The task that opened the first device may have failed before `finishing` could apply.
    if failed and isinstance(error := sys.exception(), MemoryError):
        chunks.advise(error)


def finish_local_tasks(graph: Any = None) -> None:
    """Have Dask's schedulers within one machine finish every task from now on.

    This also runs at the start of each graph, since Dask then takes the callbacks away from any
    other graph that starts before it ends.
    """
    from dask.callbacks import Callback

    Callback(finish_local_tasks, None, _before_task, _after_task, _after_graph).register()
