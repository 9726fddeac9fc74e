"""How the direct solvers divide their work: teams for small matrices, panels for large ones."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from ..._dtypes import DType
from ..._engine.execute.launch import launch
from ..._engine.nodes import View, allocate
from ..._kernels.source import fixed
from ..._layout import divide_up
from ..._runtime.device import Device
from ..._runtime.program import Kernel
from .stacks import padded_length, submatrices

# The rows or columns that one launch factors or solves. A multiple of every pack's width.
PANEL = 32
# The most local memory for a work-group. A CPU's need only stay within its second-level cache.
GPU_LOCAL_BYTES, CPU_LOCAL_BYTES = 31 * 1024, 255 * 1024
# Panels are gathered into blocks, so that the product that updates the rest of the matrix has a
# long inner dimension. On a GPU the extra launches pay only for a very large matrix.
BLOCK = 256
GPU_BLOCKED_FROM = 4096
FULL_GROUP = 256


def pack_width(device: Device, dtype: DType) -> int:
    """How many numbers a work-item handles at once."""
    return 1 if device.gpu_kernels else max(1, min(device.vector_bytes, 64) // dtype.itemsize)


def kernel_for(name: str, x: View, wanted: int = 0, **values: Any) -> Kernel:
    """A kernel that includes solver_packs.cl, for `x`. Launch it with its own `group_size`."""
    device, width = x.device, pack_width(x.device, x.dtype)
    return device.fitted_kernel(
        lambda size: fixed(f"linalg/{name}", x.dtype, width, group=size, **values), wanted
    )


def full_kernel(name: str, x: View, group: int = FULL_GROUP, **values: int) -> Kernel | None:
    """A kernel that is written for `group` items. None if the device can't run so many of it."""
    if x.device.group_size < group:
        return None
    kernel = x.device.kernel(fixed(f"linalg/{name}", x.dtype, 1, group=group, **values))
    kernel.group_size = group
    return kernel if kernel.most_items >= group else None


def block_size(device: Device, n: int) -> int:
    """The number of rows or columns to finish before the rest of a matrix is updated."""
    return PANEL if device.gpu_kernels and n < GPU_BLOCKED_FROM else BLOCK


def workspace(like: View, columns: int) -> View:
    """An undefined stack with padded rows, as many and as high as `like`."""
    count, rows, _ = like.shape
    padded = allocate(like.device, like.dtype, (count, rows, padded_length(columns, like.dtype)))
    return submatrices(padded, 0, rows, 0, columns)


def _capacity(x: View) -> int:
    """How many numbers a work-group may keep in local memory."""
    wanted = GPU_LOCAL_BYTES if x.device.gpu_kernels else CPU_LOCAL_BYTES
    return min(wanted, x.device.local_room) // x.dtype.itemsize


def team_columns(x: View, rows: int) -> int:
    """The most columns, in whole packs, that a team can hold with this many rows."""
    width = pack_width(x.device, x.dtype)
    # One pack of each row may go on padding.
    return (_capacity(x) // (width * rows) - 1) * width


@lru_cache(maxsize=256)
def _team_shape(group: int, capacity: int, rows: int, packs: int) -> tuple[int, int, int]:
    """The pitch of a team's rows, and the two sides of its grid of work-items."""
    # With an odd pitch, a column lies in different banks of local memory.
    pitch = packs | 1
    fast = min(group, 1 << (rows - 1).bit_length())
    size = fast
    while size < group and group // size * rows * pitch > capacity:
        size *= 2
    return pitch, fast, size // fast


def launch_teams(
    name: str, x: View, tasks: int, rows: int, columns: int, arguments: Sequence[Any], nbytes: int
) -> None:
    """Launch a kernel that includes solver_teams.cl. A task holds `rows` by `columns` numbers."""
    capacity, width = _capacity(x), pack_width(x.device, x.dtype)
    kernel = kernel_for(name, x, capacity=capacity)
    group = kernel.group_size
    pitch, fast, slow = _team_shape(group, capacity // width, rows, divide_up(columns, width))
    groups = divide_up(tasks, group // (fast * slow))
    launch(kernel, groups, (*arguments, pitch, fast, slow, tasks), nbytes, group)
