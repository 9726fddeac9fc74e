"""Products of Householder reflectors, which are stored as LAPACK stores them."""

from functools import partial
from typing import Any

from ... import _dtypes
from ..._engine.execute.launch import launch
from ..._engine.nodes import View, allocate
from ..._engine.record import dense
from ..._kernels.source import fixed
from ..._layout import divide_up
from ..._runtime.device import Device
from .. import matmul as products
from ..elementwise import apply, where
from ..ranges import diagonal_numbers
from ..shape import narrow
from .stacks import REASON, corner, overwritten, read, transposed

# Reflectors in one block of the compact WY form.
BLOCK = 128
# Up to this many elements in the reflectors or in the target, products don't repay their launches.
_UNBLOCKED, _CPU_UNBLOCKED = 128 * 128, 200 * 200
# Up to this many rows, a CPU's cache holds a panel of the target, and general products are slower.
_PANEL_ROWS = 3500
_GROUPS_PER_UNIT = 8
# Columns that a CPU's work-item takes, and the bytes of a row that a GPU's keeps in registers.
_CPU_TILE, _GPU_TILE_BYTES, _MAX_GPU_TILE = 4, 64, 8
# The most rows whose tile fits a GPU's registers.
GPU_ROWS = 2048
# A group so small that each item would hold more rows than this leaves the work to a single item.
_MAX_DEPTH = 32
# A GPU's matrices of up to this many elements get a small work-group.
_SMALL, _SMALL_GROUP = 32 * 32, 32


def group_size(device: Device, elements: int) -> int:
    """The size of a work-group that shares this many elements."""
    return min(device.group_size, _SMALL_GROUP) if elements <= _SMALL else device.group_size


def _width(like: View) -> int:
    """The real numbers in one vector of a CPU's inner loops."""
    return max(4, min(16, like.device.vector_bytes // _dtypes.real_part(like.dtype).itemsize))


def lanes(like: View) -> int:
    """The numbers in one such vector."""
    return _width(like) // (2 if like.dtype.kind == "c" else 1)


def block_side(like: View) -> int:
    """The SIDE of blocks.cl."""
    return 3 * lanes(like)


def source(name: str, like: View, size: int, **options: int) -> str:
    """A kernel that is written for any work-group size, with a CPU's vector width."""
    return fixed(f"linalg/{name}", like.dtype, _width(like), group=size, **options)


def launch_groups(
    name: str, like: View, groups: int, size: int, arguments: list[Any], **options: int
) -> None:
    """Launch such a kernel with `size` items in a group, or as many as it can have."""
    kernel = like.device.fitted_kernel(partial(source, name, like, **options), size)
    launch(kernel, groups, arguments, 2 * like.nbytes)


def launch_tiles(name: str, a: View, arguments: list[Any], side_by_side: bool) -> None:
    """Launch a kernel that reflects tiles of columns, with a group for each tile or each matrix."""
    device, (stack, rows, columns) = a.device, a.shape
    size = min(device.group_size, _SMALL_GROUP) if rows <= 2 * _SMALL_GROUP else device.group_size
    while True:
        # Each depth is a kernel to build, so it is a power of two, and at least 2.
        depth = max(2, 1 << (divide_up(rows, size) - 1).bit_length())
        options = {"tile": min(_MAX_GPU_TILE, _GPU_TILE_BYTES // a.dtype.itemsize), "depth": depth}
        if size == 1 or depth > _MAX_DEPTH:
            size, options = 1, {"tile": _CPU_TILE}
        kernel = device.kernel(source(name, a, size, **options))
        if kernel.most_items >= size:
            break
        size = kernel.most_items
    groups = stack * divide_up(columns, options["tile"]) if side_by_side else stack
    launch(kernel, groups, arguments, 2 * a.nbytes, size)


def apply_reflectors(
    vectors: View, taus: View, target: View, adjoint: bool = False, triangular: bool = False
) -> None:
    """Overwrite `target` with Q @ target, or with `adjoint` Q^H @ target, for Q = H_0 H_1 ...

    H_j = I - taus[j] v v^H, where v is 1 in row j and continues below the diagonal in column j of
    `vectors`. Forming Q @ target takes less work if the target is known to be upper `triangular`.
    """
    (_, rows, count), columns = vectors.shape, target.shape[2]
    if not count or not target.size:
        return
    elements = rows * max(count, columns)
    unblocked = elements <= _CPU_UNBLOCKED
    if target.device.gpu_kernels:
        unblocked = rows <= GPU_ROWS and (elements <= _UNBLOCKED or min(count, columns) < BLOCK)
    if unblocked:
        apply_one_by_one(vectors, taus, target, adjoint, triangular)
        return
    if not target.device.gpu_kernels and rows <= _PANEL_ROWS:
        _apply_by_panels(vectors, taus, target, adjoint, triangular)
        return
    starts = range(0, min(count, columns) if triangular else count, BLOCK)
    for start in starts if adjoint else reversed(starts):
        stop = min(start + BLOCK, count)
        v = _unit_lower(corner(narrow(vectors, 2, 0, stop), start, start))
        t = triangle_of(v, narrow(taus, 1, start, stop))
        rest = corner(target, start, start if triangular else 0)
        apply_block(v, products.adjoint(t) if adjoint else t, rest)


def apply_one_by_one(
    vectors: View, taus: View, target: View, adjoint: bool = False, triangular: bool = False
) -> None:
    """`apply_reflectors` in one launch."""
    device, (_, rows, columns) = target.device, target.shape
    with device.lock:
        written = overwritten(target)
        arguments = [*read(vectors), *read(taus), *written, rows, columns, vectors.shape[2]]
        arguments += [int(adjoint), int(triangular)]
        launch_tiles("householder_apply", target, arguments, side_by_side=True)


def _apply_by_panels(
    vectors: View, taus: View, target: View, adjoint: bool, triangular: bool
) -> None:
    device, dtype, (stack, rows, columns) = target.device, target.dtype, target.shape
    count, side = vectors.shape[2], block_side(target)
    panels, tasks = stack * divide_up(count, side), stack * divide_up(columns, side)
    groups = min(tasks, _GROUPS_PER_UNIT * device.compute_units)
    end = divide_up(rows, side) * side**2
    packed = allocate(device, dtype, (panels, end + 2 * side**2))
    own = allocate(device, dtype, (groups, end + 3 * side**2))
    with device.lock:
        arguments = [*read(vectors), *read(taus), packed, rows, count, end]
        launch_groups("householder_pack", vectors, panels, 1, arguments)
        arguments = [packed, own, *overwritten(target), rows, columns, count, end]
        arguments += [int(adjoint), int(triangular), tasks]
        launch_groups("householder_panels", target, groups, 1, arguments)


def apply_block(v: View, t: View, target: View) -> None:
    """Overwrite `target` with (I - V T V^H) @ target."""
    weights = products.matmul(t, products.matmul(products.adjoint(v), target))
    if abs(target.strides[1]) < abs(target.strides[2]):
        subtract_by_columns(target, v, weights)
    else:
        products.subtract_product(target, v, weights)


def subtract_by_columns(c: View, a: View, b: View) -> None:
    """c -= a @ b, for a `c` whose columns are contiguous."""
    products.subtract_product(transposed(c), transposed(b), transposed(a))


def triangle_of(v: View, taus: View) -> View:
    """The T of the compact WY form, for reflectors whose ones and zeros are written out."""
    device, (stack, count) = v.device, taus.shape
    gram = products.matmul(products.adjoint(v), v)
    t = allocate(device, v.dtype, gram.shape)
    with device.lock:
        arguments = [*dense(gram, REASON), *read(taus), t, count]
        launch_groups(
            "householder_triangle", t, stack * count, min(device.group_size, 128), arguments
        )
    return t


def _unit_lower(vectors: View) -> View:
    """Reflectors with their ones and zeros written out."""
    numbers = diagonal_numbers(vectors.device, *vectors.shape[1:])
    return where(apply("less", numbers, 0), vectors, apply("equal", numbers, 0))
