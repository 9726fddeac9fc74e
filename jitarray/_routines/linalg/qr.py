"""Householder QR: in one launch for small matrices, as a tree for tall ones, else in blocks."""

from typing import Literal, NamedTuple

from ... import _dtypes
from ..._lazy.evaluate import block_of
from ..._lazy.graph import View, allocate
from ..._lazy.record import copy
from ..._lazy.tiling import divide_up
from ..._lazy.write import write
from ..elementwise import apply, where
from ..host import constant
from ..matmul import matmul
from ..ranges import diagonal_numbers
from ..shape import broadcast, expand, narrow, reshape
from . import householder
from .householder import corner, overwritten, upper, workspace
from .scaling import safe_scale, scaled

# Matrices with up to this many columns are factorised without products, and as a tree if tall.
_THIN = 128
# Columns in a panel. Panels form blocks of householder.BLOCK columns.
_PANEL = 32
# Rows in a leaf of the tree, which also has at least _FAN_IN times as many rows as columns.
_CPU_LEAF, _GPU_LEAF = 512, 256
_FAN_IN = 4
# Up to this many rows, one work-group factorises a panel sooner than a tree does.
_CPU_PANEL_ROWS, _GPU_PANEL_ROWS = 8192, 512


class _Level(NamedTuple):
    """One level of a tree: the reflectors of its leaves, and the shape that was cut into them."""

    vectors: View
    taus: View
    stack: int
    rows: int


def qr(a: View, mode: Literal["reduced", "complete"]) -> tuple[View, View]:
    """Q and R, whose diagonal is real and has the signs that LAPACK gives it."""
    stack, rows, columns = a.shape
    kept = rows if mode == "complete" else min(rows, columns)
    if not a.size:
        r = constant("qr", a.device, 0, a.dtype, (stack, kept, columns))
        return copy(_identities(a, rows, kept)), r
    scale = safe_scale(a)
    a = scaled(a, scale)
    if mode == "reduced" and _is_tall(a):
        levels, r = _tree(a)
        q = _tree_q(levels)
        signs = _eliminate(q)[1]
        q, r = scaled(q, expand(signs, [1])), upper(scaled(r, expand(signs, [2])))
    else:
        work, taus = _factored(a)
        q, r = workspace(_identities(a, rows, kept)), upper(narrow(work, 1, 0, kept))
        vectors = narrow(work, 2, 0, taus.shape[1])
        householder.apply_reflectors(vectors, taus, q, triangular=True)
    return q, scaled(r, scale, undo=True)


def r_factor(a: View) -> View:
    """The R of the reduced factorisation, up to the signs of its rows."""
    stack, rows, columns = a.shape
    kept = min(rows, columns)
    if not a.size:
        return constant("qr", a.device, 0, a.dtype, (stack, kept, columns))
    scale = safe_scale(a)
    a = scaled(a, scale)
    r = _tree(a)[1] if _is_tall(a) else upper(narrow(_factored(a)[0], 1, 0, kept))
    return scaled(r, scale, undo=True)


def _identities(like: View, rows: int, columns: int) -> View:
    one = householder.identity(like.device, like.dtype, rows, columns)
    return broadcast("qr", one, (like.shape[0], rows, columns))


def _leaf_rows(a: View) -> int:
    return max(_GPU_LEAF if a.device.gpu_kernels else _CPU_LEAF, _FAN_IN * a.shape[2])


def _is_tall(a: View) -> bool:
    return a.shape[2] <= _THIN and a.shape[1] > _leaf_rows(a)


def _factored(a: View) -> tuple[View, View]:
    """A copy with R on and above the diagonal and the reflectors below it, and their taus."""
    stack, rows, columns = a.shape
    work, taus = workspace(a), allocate(a.device, a.dtype, (stack, min(rows, columns)))
    if columns <= _THIN and rows <= _leaf_rows(a):
        _factor_unblocked(work, taus)
    else:
        _factor_blocked(work, taus)
    return work, taus


def _factor_unblocked(a: View, taus: View) -> None:
    device, (stack, rows, columns) = a.device, a.shape
    size = householder.group_size(device, rows * columns)
    tile = columns if size > 1 else householder.CPU_TILE
    with device.lock:
        arguments = [*overwritten(a), *overwritten(taus), rows, columns, tile]
        householder.launch("qr_factor", a, stack, size, arguments)


def _factor_blocked(a: View, taus: View) -> None:
    count, columns = taus.shape[1], a.shape[2]
    step = householder.BLOCK if count > householder.BLOCK else _PANEL
    factor = _factor_blocked if step > _PANEL else _factor_panel
    for start in range(0, count, step):
        stop = min(start + step, count)
        vectors, some = corner(narrow(a, 2, 0, stop), start, start), narrow(taus, 1, start, stop)
        factor(vectors, some)
        if stop < columns:
            householder.apply_reflectors(vectors, some, corner(a, start, stop), adjoint=True)


def _factor_panel(a: View, taus: View) -> None:
    device, (_, rows, columns) = a.device, a.shape
    if rows <= (_GPU_PANEL_ROWS if device.gpu_kernels else _CPU_PANEL_ROWS):
        _factor_unblocked(a, taus)
        return
    levels, r = _tree(a)
    q = _tree_q(levels)
    top, signs, found, inverse = _eliminate(q)
    below = apply("less", diagonal_numbers(device, columns, columns), 0)
    write(narrow(a, 1, 0, columns), where(below, top, scaled(r, expand(signs, [2]))))
    write(corner(a, columns, 0), matmul(corner(q, columns, 0), inverse))
    write(taus, found)


def _tree(a: View) -> tuple[list[_Level], View]:
    """Factorise leaves of rows side by side, then their stacked Rs, until one R is left."""
    stack, _, columns = a.shape
    levels = []
    while True:
        rows = a.shape[1]
        leaves = divide_up(rows, _leaf_rows(a))
        height = divide_up(rows, leaves)
        if leaves * height > rows:
            a = _padded(a, leaves * height)
        work, taus = _factored(reshape(a, (stack * leaves, height, columns)))
        levels.append(_Level(work, taus, stack, rows))
        a = reshape(upper(narrow(work, 1, 0, columns)), (stack, leaves * columns, columns))
        if leaves == 1:
            return levels, a


def _tree_q(levels: list[_Level]) -> View:
    """The Q of a tree, from its root down. Each leaf starts from a triangle of its parent's Q."""
    root = levels[-1].vectors
    columns = root.shape[2]
    q = _identities(root, columns, columns)
    for vectors, taus, stack, rows in reversed(levels):
        leaves, height, _ = vectors.shape
        target = workspace(constant("qr", root.device, 0, root.dtype, vectors.shape))
        write(narrow(target, 1, 0, columns), reshape(q, (leaves, columns, columns)))
        householder.apply_one_by_one(vectors, taus, target, triangular=True)
        q = narrow(reshape(target, (stack, leaves // stack * height, columns)), 1, 0, rows)
    return q


def _padded(a: View, rows: int) -> View:
    """A copy with rows of zeros added."""
    result = allocate(a.device, a.dtype, (a.shape[0], rows, a.shape[2]))
    write(narrow(result, 1, 0, a.shape[1]), a)
    write(corner(result, a.shape[1], 0), constant("qr", a.device, 0, a.dtype))
    return result


def _eliminate(q: View) -> tuple[View, View, View, View]:
    """For the top square of Q - S = L U: L below the diagonal, S, the taus and U's inverse."""
    device, (stack, _, n) = q.device, q.shape
    top, inverse = copy(narrow(q, 1, 0, n)), allocate(device, q.dtype, (stack, n, n))
    signs = allocate(device, _dtypes.real_part(q.dtype), (stack, n))
    taus = allocate(device, q.dtype, (stack, n))
    with device.lock:
        blocks = [block_of(x, householder.REASON) for x in (top, signs, taus, inverse)]
        householder.launch("qr_signs", top, stack, device.group_size, [*blocks, n])
    return top, signs, taus, inverse
