"""Eigenvalues and eigenvectors of general matrices."""

from typing import NamedTuple

import numpy as np

from ..._array import Array
from ..._routines.linalg import eig as routine
from ..arguments import ArrayLike
from ..registry import mirrors
from .arguments import stack_of, unstacked


class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


@mirrors(np.linalg.eig)
def eig(a: ArrayLike) -> EigResult:
    """The eigenvalues of square matrices, in no set order, and their eigenvectors as columns.

    Both are complex. Each eigenvector has length 1, and its largest element is real and positive.
    A real matrix gives exactly real results and exact pairs of conjugates. Infinity or NaN raises
    `LinAlgError`.
    """
    stack, leading = stack_of("eig", a, square=True)
    return EigResult(*(unstacked(result, leading) for result in routine.eig(stack)))


@mirrors(np.linalg.eigvals)
def eigvals(a: ArrayLike) -> Array:
    """The eigenvalues of square matrices, as `eig` describes them."""
    stack, leading = stack_of("eigvals", a, square=True)
    return unstacked(routine.eigvals(stack), leading)
