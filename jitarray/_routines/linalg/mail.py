"""Kernels whose work-groups wait for each other's numbers: see mail.cl.

OpenCL doesn't promise that groups run side by side. NVIDIA's do, if each has a unit of its own.
"""

import numpy as np

from ..._dtypes import FLOAT32, UINT32
from ..._engine.execute.launch import launch
from ..._engine.nodes import View
from ..._kernels.source import fixed
from ..._runtime.device import Device
from ..._runtime.program import Kernel
from ..host import constant, to_host
from ..vendor import on_nvidia
from .blocking import full_kernel

_WARP = 32


@on_nvidia
def _works(device: Device) -> bool:
    groups = device.compute_units
    got = constant("mail", device, 0, FLOAT32, (groups,))
    kernel = device.kernel(fixed("linalg/mail_probe", FLOAT32, group=_WARP))
    launch(kernel, groups, [boxes(got, groups), got], got.nbytes, _WARP)
    sent = sum(range(_WARP)) + _WARP - 1 + np.arange(groups)
    return np.array_equal(to_host(got), np.roll(sent, 1))


def most_parts(stack: View) -> int:
    """How many work-groups may share each matrix. Zero if they can't wait for each other."""
    device = stack.device
    return max(1, device.compute_units // stack.shape[0]) if _works(device) else 0


def kernel_for(name: str, stack: View, parts: int, **values: int) -> Kernel | None:
    """A kernel that includes mail.cl, if it can run with this many groups for each matrix."""
    return full_kernel(name, stack, **values) if parts <= most_parts(stack) else None


def boxes(stack: View, count: int) -> View:
    """This many empty boxes for each matrix."""
    words = max(8, stack.dtype.itemsize) // 2
    return constant("mail", stack.device, 0, UINT32, (stack.shape[0] * count * words,))
