"""The one door by which the routines' hand-written kernels reach a device.

A kernel's parameters declare what it does: it reads a block that a `const` pointer names, and may
write any other.
"""

from collections.abc import Sequence
from typing import Any

from ..._layout import divide_up
from ..._runtime.device import Device
from ..._runtime.memory import Block
from ..._runtime.program import Kernel
from ..nodes import View
from .compute import block_of, release_readers


def launch(
    kernel: Kernel, groups: int, arguments: Sequence[Any], nbytes: int, group_size: int = 0
) -> None:
    """Queue a routine's kernel, by default with its own `group_size`.

    A view among the arguments stands for its block, which is computed first. So is all that still
    needs the contents of one that the kernel writes. `nbytes` is the traffic, for `profile`.
    """
    device: Device = kernel.device
    values, writes, reason = [*arguments], kernel.writes, "a routine's kernel read it"
    block: Block
    with device.lock:
        for k in range(len(values)):
            if type(values[k]) is View:
                view: View = values[k]
                values[k] = release_readers(view) if writes[k] else block_of(view, reason)
        # Only now, since computing one argument may read another.
        for k in range(len(values)):
            if writes[k] and type(values[k]) is Block:
                block = values[k]
                block.forget(None, None)
        device.flush()
        kernel.enqueue(groups, group_size or kernel.group_size, values, nbytes, "", None)


def launch_items(kernel: Kernel, count: int, arguments: Sequence[Any], nbytes: int) -> None:
    """Queue at least `count` independent work-items. `count` is the kernel's last argument."""
    size = kernel.items_per_group
    if count:
        launch(kernel, divide_up(count, size), [*arguments, count], nbytes, size)
