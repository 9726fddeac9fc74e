"""Has a worker of a cluster finish its tasks."""

from typing import Any

from distributed import Worker, WorkerPlugin
from distributed.worker import WORKER_ANY_RUNNING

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


def watch_workers() -> bool:
    """Give `FinishTasks` to each worker in this process that lacks it. True if there is one."""
    workers = [each for each in list(Worker._instances) if each.status in WORKER_ANY_RUNNING]
    for worker in workers:
        if FinishTasks.name not in worker.plugins:
            worker.loop.add_callback(worker.plugin_add, FinishTasks())
    return bool(workers)
