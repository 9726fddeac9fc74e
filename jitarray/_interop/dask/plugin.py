"""Gives each worker of a cluster a device and a memory limit."""

import copyreg
import socket
import tempfile
import uuid
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import locket  # type: ignore[import-untyped]
from dask.utils import parse_bytes
from distributed import Worker, WorkerPlugin
from tornado.ioloop import PeriodicCallback

from ... import _config
from ..._api.memory import memory_stats, set_memory_limit
from ..._runtime import discovery
from ..._runtime.device import Device
from .. import pickling
from .workers import FinishTasks

# Stored chunks may fill this share of the limit before they spill. The rest is for running tasks.
_STORED_SHARE = 0.5
_TRIM_MILLISECONDS = 100


def _query(device: Device | int | str) -> str:
    if isinstance(device, Device):
        return str(device.index)
    if isinstance(device, bool) or not isinstance(device, int | str):
        raise TypeError(f"DevicePlugin: {device!r} is not a device, or the index or name of one")
    return str(device).strip().lower()


def _named_device(query: str) -> Device:
    # No other device is opened, since even an idle context takes memory from a GPU.
    opened = (each.open() for each in discovery.candidates() if each.matches(query))
    return next(filter(None, opened), None) or discovery.checked_device("DevicePlugin", query)


def _best_device(turn: int) -> Device:
    """The device for a turn, among those of the best one's type and driver."""
    listed = [c for c in discovery.candidates() if c.matches(_config.device_query().lower())]
    kinds = [(each.type, each.handle.platform) for each in listed]
    peers = [each for each, kind in zip(listed, kinds) if kind == kinds[0]]
    return (peers and peers[turn % len(peers)].open()) or discovery.default_device()


def _as_any_device(device: Device) -> tuple[Any, ...]:
    # No device has this name, so the process that loads it takes its own default.
    return pickling.restore_device, (pickling.FORMAT, device.index, "", "")


class DevicePlugin(WorkerPlugin):
    """Gives each worker one device, and limits the memory that it uses there.

    Pass it to `Client.register_plugin` before computing anything. The workers of each machine take
    `devices` in turn: indices, or names as in JITARRAY_DEVICE. By default they take those of the
    best driver, GPUs first. A worker that replaces a dead one takes over its device.

    `memory_limit` is for each worker, in bytes or as in "8 GB". Chunks spill to disk once they
    fill half of it. The default is all of a GPU's memory, or on a CPU the worker's own limit.
    """

    name = "jitarray"
    _in_use = False

    def __init__(
        self,
        devices: Sequence[Device | int | str] | Device | int | str | None = None,
        memory_limit: int | float | str | None = None,
    ) -> None:
        if isinstance(devices, Device | int | str):
            devices = [devices]
        self.devices = None if devices is None else [_query(each) for each in devices]
        if self.devices == []:
            raise ValueError("DevicePlugin: devices is empty")
        self.memory_limit = None if memory_limit is None else parse_bytes(memory_limit)
        if self.memory_limit is not None and self.memory_limit <= 0:
            raise ValueError(f"DevicePlugin: memory_limit must be positive, not {memory_limit!r}")
        self._token = uuid.uuid4().hex
        self._undo = ExitStack()

    async def setup(self, worker: Worker) -> None:
        if DevicePlugin._in_use:
            raise RuntimeError("DevicePlugin: each worker needs a process of its own")
        with ExitStack() as undo:
            DevicePlugin._in_use = True
            undo.callback(setattr, DevicePlugin, "_in_use", False)
            turn = self._take_turn(undo)
            if self.devices is None:
                device = _best_device(turn)
            else:
                device = _named_device(self.devices[turn % len(self.devices)])
            _check_room(worker, device)
            _keep_to(device, undo)
            self._limit(worker, device, undo)
            self._undo = undo.pop_all()
        await worker.plugin_add(FinishTasks())

    def teardown(self, worker: Worker) -> None:
        self._undo.close()

    def _take_turn(self, undo: ExitStack) -> int:
        """The lowest number that no living worker on this machine holds."""
        stem = Path(tempfile.gettempdir(), f"jitarray-{self._token}-{socket.gethostname()}")
        for turn in count():
            # The system frees a file's lock when its process dies, however that happens.
            with suppress(locket.LockError):
                path = Path(f"{stem}-{turn}.lock")
                undo.enter_context(locket.lock_file(path, timeout=0))
                undo.callback(_remove, path)
                break
        return turn

    def _limit(self, worker: Worker, device: Device, undo: ExitStack) -> None:
        manager = worker.memory_manager
        host_limit = manager.memory_limit if device.type == "cpu" else None
        undo.callback(set_memory_limit, memory_stats(device).limit_bytes, device)
        set_memory_limit(self.memory_limit or host_limit or None, device)
        store: Any = worker.data
        # A worker that was told not to spill has a plain dict.
        if hasattr(store, "evict"):
            undo.callback(setattr, store, "n", store.n)
            store.n = min(store.n, _STORED_SHARE * memory_stats(device).limit_bytes)
        if host_limit:
            timer = PeriodicCallback(partial(_trim, worker, device), _TRIM_MILLISECONDS)
            timer.start()
            undo.callback(timer.stop)


def _check_room(worker: Worker, device: Device) -> None:
    """A driver's compiler is large, and Dask would pause a worker that it fills, with no error."""
    manager, size = worker.memory_manager, worker.monitor.get_process_memory()
    limit, share = manager.memory_limit, manager.memory_spill_fraction
    if limit and share and size > share * limit:
        raise MemoryError(
            f"DevicePlugin: with {device} open, this worker takes {size:,} bytes. "
            f"Start it with a memory limit of at least twice that, not {limit:,}."
        )


def _trim(worker: Worker, device: Device) -> None:
    """Empty a CPU's pool if the process is large. Dask would pause until it shrank, so for ever."""
    crowded = _STORED_SHARE * (worker.memory_manager.memory_limit or 0)
    # This is the worker's event loop, which must wait for no task and no garbage collection.
    if worker.monitor.get_process_memory() > crowded and device.lock.acquire(blocking=False):
        try:
            device.pool.free_held()
        finally:
            device.lock.release()


def _remove(path: Path) -> None:
    # Windows refuses while the file is open.
    with suppress(OSError):
        path.unlink()


def _keep_to(device: Device, undo: ExitStack) -> None:
    """Make `device` the only one here, so that pickles from any process load on it."""
    discovery.set_process_default(device)
    undo.callback(discovery.set_process_default, None)
    for other in discovery.candidates():
        if other.index != device.index:
            undo.callback(vars(other).update, dict(vars(other)))
            other._device, other.problem = None, f"this Dask worker keeps to device {device.index}"
    copyreg.pickle(Device, _as_any_device)
    undo.callback(copyreg.pickle, Device, pickling.reduce_device)
