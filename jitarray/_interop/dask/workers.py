"""Has a worker of a cluster finish its tasks."""

from typing import Any

from distributed import Worker, WorkerPlugin, get_worker

from ..._array import Array
from ..._kernels.fused import LOAD
from ..._lazy.evaluate import evaluate
from . import tasks


class FinishTasks(WorkerPlugin):
    """Changes each task as it starts, so that the work and its errors are the task's own."""

    name = "jitarray-tasks"

    def setup(self, worker: Worker) -> None:
        self._tasks = worker.state.tasks

    def transition(self, key: Any, start: str, finish: str, **details: Any) -> None:
        if finish == "executing":
            state: Any = self._tasks[key]
            if not state.run_spec.is_coro:
                state.run_spec = tasks.finishing(state.run_spec)


def finish_tasks_here(x: Array) -> None:
    """If `x` is part of a task's result on a worker without `FinishTasks`, make up for that."""
    try:
        worker = get_worker()
    except ValueError:
        return
    if FinishTasks.name not in worker.plugins:
        worker.loop.add_callback(worker.plugin_add, FinishTasks())
    if x._view.storage.node.op is not LOAD:
        evaluate([x._view])
