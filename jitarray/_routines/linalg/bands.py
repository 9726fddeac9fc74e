"""Householder reduction to real tridiagonal and bidiagonal form.

Both give `bands` of shape (stack, 2, n): the diagonal, and the n - 1 entries beside it.
"""

from typing import NamedTuple

from ... import _dtypes
from ..._engine.nodes import View, allocate
from ..._engine.record import copy
from ..elementwise import apply
from ..shape import narrow, pick
from . import householder, steps, streamed
from .stacks import corner, transposed

# Up to this many rows, one work-group reduces a whole matrix in one launch.
UNBLOCKED = 64
_UNBLOCKED_GROUP = 32


class Reflectors(NamedTuple):
    """A unitary factor, as `householder.apply_reflectors` takes it."""

    vectors: View
    taus: View


def tridiagonalise(a: View) -> tuple[View, Reflectors]:
    """The bands of T = Q^H A Q for Hermitian A, and Q without its first row and column."""
    stack, n, _ = a.shape
    bands, taus = _results(a)
    with a.device.lock:
        if n > UNBLOCKED and not a.device.gpu_kernels:
            return bands, _beside_diagonal(streamed.tridiagonalise(a, bands, taus), taus)
        columns = copy(transposed(a))
        if n <= UNBLOCKED:
            size = min(a.device.group_size, _UNBLOCKED_GROUP)
            arguments = [columns, taus, bands, n]
            householder.launch_groups(
                "tridiagonal_reduce", a, stack, size, arguments, longest=UNBLOCKED
            )
        else:
            steps.tridiagonalise(columns, bands, taus)
    return bands, _beside_diagonal(transposed(columns), taus)


def bidiagonalise(a: View) -> tuple[View, Reflectors, Reflectors]:
    """The bands of the upper B = Q^H A P, then Q, and P without its first row and column.

    A has at least as many rows as columns.
    """
    stack, m, n = a.shape
    bands, taus = _results(a)
    with a.device.lock:
        if m <= UNBLOCKED:
            size, right = min(a.device.group_size, _UNBLOCKED_GROUP), copy(transposed(a))
            arguments = [right, taus, bands, m, n]
            householder.launch_groups("bidiagonal_reduce", a, stack, size, arguments)
            left = transposed(right)
        elif a.device.gpu_kernels:
            columns, rows = copy(transposed(a)), apply("conj", a)
            steps.bidiagonalise(columns, rows, bands, taus)
            left, right = transposed(columns), transposed(rows)
        else:
            left, right = streamed.bidiagonalise(a, bands, taus)
    return bands, Reflectors(left, pick(taus, 1, 0)), _beside_diagonal(right, taus)


def _results(a: View) -> tuple[View, View]:
    """Room for the bands, and for the tau of the reflector that makes each of their entries."""
    shape = (a.shape[0], 2, a.shape[2])
    return allocate(a.device, _dtypes.real_part(a.dtype), shape), allocate(a.device, a.dtype, shape)


def _beside_diagonal(vectors: View, taus: View) -> Reflectors:
    count = taus.shape[2] - 1
    below = corner(narrow(vectors, 2, 0, count), 1, 0)
    return Reflectors(below, narrow(pick(taus, 1, 1), 1, 0, count))
