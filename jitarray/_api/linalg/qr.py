"""The QR decomposition."""

from typing import Literal, NamedTuple

import numpy as np

from ..._array import Array
from ..._routines.linalg import qr as routine
from ..registry import mirrors
from .arguments import stack_of, unstacked


class QRResult(NamedTuple):
    Q: Array
    R: Array


@mirrors(np.linalg.qr)
def qr(x: Array, /, *, mode: Literal["reduced", "complete"] = "reduced") -> QRResult:
    """Q with orthonormal columns and an upper triangular R with a real diagonal, so that x = Q @ R.

    For M x N matrices, Q has min(M, N) columns if `mode` is "reduced", and M if it is "complete".
    """
    if mode not in ("reduced", "complete"):
        raise ValueError(f"qr: mode must be 'reduced' or 'complete', got {mode!r}")
    stack, leading = stack_of("qr", x)
    return QRResult(*(unstacked(factor, leading) for factor in routine.qr(stack, mode)))
