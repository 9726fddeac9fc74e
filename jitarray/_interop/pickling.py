"""Pickles of arrays and devices.

Stored pickles name `restore_array` and `restore_device`, so both must keep their names and this
module. Format 1 holds an ndarray, and a device's index, name and platform.
"""

import copyreg
from typing import Any

from .._array import Array
from .._engine.nodes import View
from .._routines import host
from .._runtime import discovery
from .._runtime.device import Device

FORMAT = 1


def _check(version: int) -> None:
    if version > FORMAT:
        raise ValueError(
            f"unpickling: format {version} needs a newer jitarray; this reads {FORMAT}"
        )


def reduce_array(view: View) -> tuple[Any, ...]:
    return restore_array, (FORMAT, host.to_host(view), view.device)


def restore_array(version: int, data: host.HostArray, device: Device) -> Array:
    _check(version)
    return Array(host.from_host("unpickling", data, None, device))


def reduce_device(device: Device) -> tuple[Any, ...]:
    return restore_device, (FORMAT, device.index, device.name, device.platform)


def restore_device(version: int, index: int, name: str, platform: str) -> Device:
    """The device of this name and platform if this process has one, else the default."""
    _check(version)
    named = [each for each in discovery.candidates() if each.description == f"{name}, {platform}"]
    # Indices shift when drivers come and go, so they only choose among identical devices.
    named.sort(key=lambda each: each.index != index)
    return next(filter(None, (each.open() for each in named)), None) or discovery.default_device()


copyreg.pickle(Device, reduce_device)
