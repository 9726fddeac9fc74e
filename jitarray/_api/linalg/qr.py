"""The QR decomposition."""

from typing import Any, Literal, NamedTuple

import numpy as np

from ..._array import Array
from ..._engine.nodes import View, allocate
from ..._engine.record import copy
from ..._routines.elementwise import apply, where
from ..._routines.linalg import qr as routine
from ..._routines.linalg.scaling import safe_scale, scaled
from ..._routines.linalg.stacks import upper
from ..._routines.ranges import diagonal_numbers
from ..._routines.shape import laid_out, narrow, order_of, reshape, transpose_matrices
from ..arguments import ArrayLike, view_of
from ..registry import mirrors
from .arguments import stack_of, unstacked


class QRResult(NamedTuple):
    Q: Array
    R: Array


_MODES = ("reduced", "complete", "r", "raw")


@mirrors(np.linalg.qr)
def qr(a: ArrayLike, mode: Literal["reduced", "complete", "r", "raw"] = "reduced") -> Any:
    """Q with orthonormal columns and an upper triangular R with a real diagonal, so that a = Q @ R.

    For M x N matrices, Q has min(M, N) columns if `mode` is "reduced", and M if it is "complete".
    "r" gives the reduced R alone. "raw" gives the transpose of LAPACK's form, in which Householder
    reflectors lie below R, and the reflectors' factors.
    """
    if mode not in _MODES:
        raise ValueError(f"qr: mode must be one of {_MODES}, got {mode!r}")
    view = view_of("qr", a)
    stack, leading = stack_of("qr", view)
    if mode == "reduced" or mode == "complete":
        return QRResult(*(unstacked(factor, leading) for factor in routine.qr(stack, mode)))
    if mode == "r" and routine.is_tall(stack):
        # There the signs of R follow from Q, which is sooner made than the reflectors.
        return unstacked(routine.qr(stack, "reduced")[1], leading)
    packed, taus = _packed(stack)
    if mode == "r":
        return unstacked(upper(narrow(packed, 1, 0, taus.shape[1])), leading)
    packed = laid_out(reshape(packed, view.shape), order_of(view))
    return Array(transpose_matrices("qr", packed)), unstacked(taus, leading)


def _packed(a: View) -> tuple[View, View]:
    """R with the reflectors below it, and their factors."""
    if not a.size:
        return copy(a), allocate(a.device, a.dtype, (a.shape[0], min(a.shape[1:])))
    scale = safe_scale(a)
    work, taus = routine.factored(a, scale)
    # Scaling a matrix doesn't change its reflectors.
    below = apply("less", diagonal_numbers(a.device, *a.shape[1:]), 0)
    return where(below, work, scaled(work, scale, undo=True)), taus
