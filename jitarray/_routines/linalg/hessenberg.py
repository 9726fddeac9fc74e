"""Reduces square matrices to Hessenberg form by unitary similarities.

Here and in the QR algorithm, a *frame* is a stack with contiguous columns that holds each n x n
matrix in its last n rows. Any rows above are multiplied by the transformations from the right, so
they gather the change of basis.
"""

from typing import Any

from ..._engine.nodes import View, allocate
from ..._layout import divide_up
from ..matmul import adjoint, matmul
from ..shape import narrow, pick
from .householder import group_size, launch_groups, subtract_by_columns
from .stacks import column_distance, corner, transposed

# Up to this order, one work-group reduces a matrix.
_UNBLOCKED = 160
_PANEL = 32
# Rows of a product with a vector that one work-group takes.
_CPU_TILE, _GPU_TILE = 256, 16


def new_frame(like: View, rows: int, columns: int) -> View:
    """An undefined frame for each matrix of `like`."""
    padded = column_distance(rows, like.dtype)
    memory = allocate(like.device, like.dtype, (like.shape[0], columns, padded))
    return narrow(transposed(memory), 1, 0, rows)


def frame_arguments(frame: View) -> list[Any]:
    """A whole frame as kernels take it: its block, column stride, rows above, and order."""
    _, rows, n = frame.shape
    return [frame, frame.strides[2], rows - n, n]


def hessenberg(frame: View) -> None:
    """Reduce each matrix of a frame in place."""
    device, (stack, rows, n) = frame.device, frame.shape
    with device.lock:
        if n > _UNBLOCKED:
            for first in range(0, n - 2, _PANEL):
                _reduce_panel(frame, first, min(_PANEL, n - 2 - first))
        elif n > 2:
            spare = allocate(device, frame.dtype, (stack, frame.strides[2]))
            arguments = [spare, *frame_arguments(frame)]
            launch_groups("hessenberg_small", frame, stack, group_size(device, rows * n), arguments)


def _reduce_panel(frame: View, first: int, size: int) -> None:
    """Reduce `size` columns, then update the rest with their reflectors, I - W V^H."""
    device, (stack, rows, n) = frame.device, frame.shape
    height, tile = n - first - 1, _GPU_TILE if device.gpu_kernels else _CPU_TILE
    panel = allocate(device, frame.dtype, (stack, 3, size, height))
    weights = allocate(device, frame.dtype, (stack, size))
    shared = [panel, weights, size, first]
    matrix, tiles = frame_arguments(frame), stack * divide_up(height, tile)
    for j in range(size):
        launch_groups("hessenberg_column", panel, stack, device.group_size, [*shared, j, *matrix])
        launch_groups(
            "hessenberg_extend", frame, tiles, device.group_size, [*shared, j, tile, *matrix]
        )

    v, w, y = (transposed(pick(panel, 1, k)) for k in range(3))
    top = corner(narrow(frame, 1, 0, rows - height), 0, first + 1)
    subtract_by_columns(top, matmul(top, w), adjoint(v))
    rest = corner(frame, rows - height, first + size)
    subtract_by_columns(rest, y, adjoint(corner(v, size - 1, 0)))
    subtract_by_columns(rest, v, matmul(adjoint(w), rest))
