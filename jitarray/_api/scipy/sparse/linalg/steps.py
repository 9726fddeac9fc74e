"""What the iterative methods share: running ahead of the host, and Arnoldi's process.

A method is a generator that queues one step at a time, and yields its result with a few figures.
The host judges those figures several steps later, and drops the steps that came after the last.
"""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeAlias

import numpy as np

from ....._array import Array
from ....._engine.execute.compute import block_of
from ....._routines.linalg.krylov import MOST_ROWS, extend_basis
from .... import elementwise as ew
from ....joining import concat
from .operators import LinearOperator

Product: TypeAlias = Callable[[Array], Array]
Steps: TypeAlias = Iterator[tuple[Any, list[Array]]]

_MOST_AHEAD = 8
# The results of the steps in waiting. A CPU loses more by leaving its cache than by a wait.
_WAITING_BYTES = {"cpu": 2 << 20, "gpu": 512 << 20}


def steps_ahead(x: Array, *operators: LinearOperator | None) -> int:
    """How many steps may be queued at once. The user's code must see none that is dropped."""
    if not all(each._is_plain for each in operators if each is not None):
        return 1
    return max(1, min(_MOST_AHEAD, _WAITING_BYTES[x.device.type] // max(1, x.nbytes)))


def read(steps: Steps, ahead: int) -> Iterator[tuple[Any, list[Any]]]:
    """Each step's result, with its figures as Python's numbers."""
    count = 1
    while batch := list(islice(steps, count)):
        figures = [x.reshape(-1) for _, each in batch for x in each]
        numbers = iter((concat(figures) if len(figures) > 1 else figures[0]).tolist())
        del figures
        while batch:
            result, each = batch.pop(0)
            yield result, list(islice(numbers, sum(x.size for x in each)))
        count = min(ahead, 2 * count)


def kept(x: Array) -> Array:
    """`x`, computed now, since several later steps read it."""
    block_of(x._view, "an iteration keeps it")
    return x


def inner(a: Array, b: Array) -> Array:
    """The inner product of two vectors."""
    return (a.conj() if a.dtype.kind == "c" else a) @ b


def real_inner(a: Array, b: Array) -> Array:
    """Its real part."""
    return (
        a.real @ b.real + a.imag @ b.imag
        if a.dtype.kind == b.dtype.kind == "c"
        else a.real @ b.real
    )


def length(x: Array) -> Array:
    """The Euclidean norm."""
    return ew.sqrt(real_inner(x, x))


def orthogonalised(w: Array, rows: Array, metric: Product | None) -> tuple[Array, Array, Array]:
    """The direction of `w` beside orthonormal rows, its parts along them, and the size of the rest.

    Gram and Schmidt's classical method, twice, is as accurate as the modified one in few launches.
    """
    parts: Any = 0
    for _ in range(2 if len(rows) else 0):
        along = (rows.conj() if rows.dtype.kind == "c" else rows) @ (metric(w) if metric else w)
        w, parts = kept(w - along @ rows), parts + along
    size = ew.sqrt(abs(real_inner(w, metric(w) if metric else w)))
    return w / size, parts, size


def arnoldi(product: Product, basis: Array, first: int, metric: Product | None = None) -> Steps:
    """Fill the rows of `basis` after `first`. The figures are the Hessenberg matrix's columns."""
    for j in range(first, len(basis) - 1):
        w = product(basis[j]).astype(basis.dtype, casting="same_kind", copy=False)
        if metric is None and basis.dtype.kind == "f" and j < MOST_ROWS:
            yield j, [Array(extend_basis(basis._view, j + 1, w._view))]
        else:
            basis[j + 1], parts, size = orthogonalised(w, basis[: j + 1], metric)
            yield j, [parts, size]


def epsilon(x: Array) -> float:
    """That of the dtype."""
    return float(np.finfo(x.dtype).eps)
