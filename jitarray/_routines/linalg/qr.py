"""Householder QR: in one launch for small matrices, as a tree for tall ones, else in blocks."""

from collections.abc import Callable
from functools import partial
from typing import Literal, NamedTuple

from ... import _dtypes
from ..._engine.execute.launch import launch
from ..._engine.execute.replay import replayed
from ..._engine.nodes import View, allocate
from ..._engine.record import copy
from ..._engine.write import write
from ..._layout import divide_up
from ..._runtime.program import Kernel
from ..elementwise import apply, where
from ..host import constant
from ..matmul import matmul
from ..ranges import diagonal_numbers
from ..shape import expand, narrow, reshape
from . import householder, mail
from .blocking import FULL_GROUP
from .scaling import safe_scale, scaled
from .stacks import (
    by_columns,
    column_distance,
    corner,
    identities,
    overwritten,
    transposed,
    upper,
)

# Matrices with up to this many columns are factorised without products, and as a tree if tall.
_THIN = 128
# Columns in a panel. Panels form blocks of householder.BLOCK columns.
_PANEL = 32
# The most rows in a leaf of the tree, unless it needs more to have _FAN_IN for each column.
_CPU_LEAF, _GPU_LEAF = 512, 1024
_FAN_IN = 4
# The lowest leaves start at multiples of this, which keeps vectors aligned.
_LEAF_STEP = 16
# Up to this many rows, one work-group factorises a panel sooner than a tree does.
_CPU_PANEL_ROWS, _GPU_PANEL_ROWS = 8192, householder.GPU_ROWS


class _Level(NamedTuple):
    """One level of a tree: the matrices that were cut into leaves, and the leaves' reflectors."""

    whole: View
    step: int
    vectors: View
    taus: View


def qr(a: View, mode: Literal["reduced", "complete"]) -> tuple[View, View]:
    """Q and R, whose diagonal is real and has the signs that LAPACK gives it."""
    stack, rows, columns = a.shape
    kept = rows if mode == "complete" else min(rows, columns)
    if not a.size:
        r = constant("qr", a.device, 0, a.dtype, (stack, kept, columns))
        return copy(identities(a, rows, kept)), r
    scale = safe_scale(a)
    if mode == "reduced" and is_tall(a):
        levels, r = _tree(a, scale)
        q = _tree_q(levels)
        signs = _eliminate(q)[1]
        q, r = scaled(q, expand(signs, [1])), upper(scaled(r, expand(signs, [2])))
    else:
        work, taus = factored(a, scale)
        q, r = by_columns(identities(a, rows, kept)), upper(narrow(work, 1, 0, kept))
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
    r = _tree(a, scale)[1] if is_tall(a) else upper(narrow(factored(a, scale)[0], 1, 0, kept))
    return scaled(r, scale, undo=True)


def _leaf_rows(a: View) -> int:
    return max(_GPU_LEAF if a.device.gpu_kernels else _CPU_LEAF, _FAN_IN * a.shape[2])


def is_tall(a: View) -> bool:
    return a.shape[2] <= _THIN and a.shape[1] > _leaf_rows(a)


def factored(a: View, scale: View) -> tuple[View, View]:
    """A scaled copy with R in its upper triangle and the reflectors below, and their taus."""
    stack, rows, columns = a.shape
    work = transposed(scaled(transposed(a), scale))
    taus = allocate(a.device, a.dtype, (stack, min(rows, columns)))
    if columns <= _THIN and rows <= _leaf_rows(a):
        _factor_unblocked(work, taus)
    else:
        replayed(_factor_blocked)(work, taus)
    return work, taus


def _factor_unblocked(a: View, taus: View) -> None:
    device, (_, rows, columns) = a.device, a.shape
    with device.lock:
        arguments = [*overwritten(a), *overwritten(taus), rows, columns]
        householder.launch_tiles("qr_factor", a, arguments, side_by_side=False)


def _factor_blocked(a: View, taus: View) -> None:
    parts = divide_up(a.shape[1], FULL_GROUP)
    if kernel := mail.kernel_for("qr_panel_shared", a, parts):
        boxes = mail.boxes(a, 4 * (parts + 1) * _PANEL)
        _by_panels(partial(_share_panel, kernel, boxes), a, taus)
    else:
        _by_panels(_factor_panel, a, taus)


def _by_panels(panel: Callable[[View, View], None], a: View, taus: View) -> None:
    count, columns = taus.shape[1], a.shape[2]
    step = householder.BLOCK if count > householder.BLOCK else _PANEL
    factor = partial(_by_panels, panel) if step > _PANEL else panel
    for start in range(0, count, step):
        stop = min(start + step, count)
        vectors, some = corner(narrow(a, 2, 0, stop), start, start), narrow(taus, 1, start, stop)
        factor(vectors, some)
        if stop < columns:
            householder.apply_reflectors(vectors, some, corner(a, start, stop), adjoint=True)


def _share_panel(kernel: Kernel, boxes: View, a: View, taus: View) -> None:
    (stack, rows, columns), parts = a.shape, divide_up(a.shape[1], FULL_GROUP)
    arguments = [*overwritten(a), *overwritten(taus), rows, columns, boxes, parts]
    launch(kernel, stack * parts, arguments, 2 * a.nbytes)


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


def _tree(a: View, scale: View | None = None, step: int = 0) -> tuple[list[_Level], View]:
    """Factorise leaves of rows side by side, then their stacked Rs, until one R is left."""
    (stack, _, columns), step = a.shape, step or _LEAF_STEP
    whole, vectors, padding = _leaves(a, step)
    write(transposed(whole), transposed(a) if scale is None else scaled(transposed(a), scale))
    write(padding, constant("qr", a.device, 0, a.dtype))
    taus = allocate(a.device, a.dtype, (vectors.shape[0], columns))
    _factor_unblocked(vectors, taus)
    level = _Level(whole, step, vectors, taus)
    r = reshape(upper(narrow(vectors, 1, 0, columns)), (stack, taus.size // stack, columns))
    if vectors.shape[0] == stack:
        return [level], r
    # Leaves that hold whole triangles give a Q that is made of exact triangles too.
    levels, r = _tree(r, step=columns)
    return [level, *levels], r


def _tree_q(levels: list[_Level]) -> View:
    """The Q of a tree, from its root down. Each leaf starts from a triangle of its parent's Q."""
    columns = levels[0].whole.shape[2]
    q = identities(levels[0].whole, columns, columns)
    for whole, step, vectors, taus in reversed(levels):
        parent = reshape(q, (vectors.shape[0], columns, columns))
        q, target, _ = _leaves(whole, step, zeros=True)
        write(transposed(narrow(target, 1, 0, columns)), transposed(parent))
        householder.apply_one_by_one(vectors, taus, target, triangular=True)
    return q


def _leaves(like: View, step: int, zeros: bool = False) -> tuple[View, View, View]:
    """New memory, seen as matrices, as a stack of their leaves, and as the rows that fill those up.

    A leaf has a multiple of `step` rows. Rows of zeros at the end leave Q as it is.
    """
    device, dtype, (stack, rows, columns) = like.device, like.dtype, like.shape
    count = divide_up(rows, _leaf_rows(like) // step * step)
    height = divide_up(rows, count * step) * step
    across = column_distance(stack * count * height, dtype)
    shape = (columns * across,)
    memory = constant("qr", device, 0, dtype, shape) if zeros else allocate(device, dtype, shape)
    filled = memory.restride((stack, count * height, columns), (count * height, 1, across))
    leaves = memory.restride((stack * count, height, columns), (height, 1, across))
    return narrow(filled, 1, 0, rows), leaves, corner(filled, rows, 0)


def _eliminate(q: View) -> tuple[View, View, View, View]:
    """For the top square of Q - S = L U: L below the diagonal, S, the taus and U's inverse."""
    device, (stack, _, n) = q.device, q.shape
    top, inverse = copy(narrow(q, 1, 0, n)), allocate(device, q.dtype, (stack, n, n))
    signs = allocate(device, _dtypes.real_part(q.dtype), (stack, n))
    taus = allocate(device, q.dtype, (stack, n))
    arguments = [top, signs, taus, inverse, n]
    householder.launch_groups("qr_signs", top, stack, device.group_size, arguments)
    return top, signs, taus, inverse
