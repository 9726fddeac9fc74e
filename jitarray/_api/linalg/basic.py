"""The functions of linalg that are products or parts of their input."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import cast

import numpy as np
from numpy.typing import DTypeLike

from ..._array import Array
from ..._engine.nodes import View
from .. import linear_algebra, matrices
from ..arguments import ArrayLike, Out, views_of
from ..registry import mirrors


@mirrors(np.linalg.cross)
def cross(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The cross product of the vectors along an axis of size 3. The other axes broadcast."""
    return linear_algebra.cross(x1, x2, axis=axis)


@mirrors(np.linalg.diagonal)
def diagonal(x: ArrayLike, /, *, offset: int = 0) -> Array:
    """A read-only view of a diagonal of each matrix. A positive `offset` lies above."""
    return matrices.diagonal(x, offset, -2, -1)


@mirrors(np.linalg.outer)
def outer(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The matrix of products of each element of one vector with each of another."""
    a, b = views_of("outer", x1, x2)
    if a.ndim != 1 or b.ndim != 1:
        raise ValueError(f"outer: needs two vectors, got shapes {a.shape} and {b.shape}")
    return linear_algebra.outer(a, b)


@mirrors(np.linalg.trace)
def trace(x: ArrayLike, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Array:
    """The sum of one diagonal of each matrix, in the dtype that `sum` would give."""
    return matrices.trace(x, offset, -2, -1, dtype)


@mirrors(np.linalg.matmul)
def matmul(x1: ArrayLike, x2: ArrayLike, /) -> Array:
    """The matrix product. Leading axes broadcast."""
    return linear_algebra.matmul(x1, x2)


@mirrors(np.linalg.vecdot)
def vecdot(x1: ArrayLike, x2: ArrayLike, /, *, axis: int = -1) -> Array:
    """The dot product along an axis, with `x1` conjugated."""
    return linear_algebra.vecdot(x1, x2, axis=axis)


@mirrors(np.linalg.multi_dot)
def multi_dot(arrays: Sequence[ArrayLike], *, out: Out = None) -> Array:
    """The product of a chain of matrices, in the order with the fewest multiplications.

    The first and the last may be vectors.
    """
    chain = views_of("multi_dot", *arrays)
    if len(chain) < 2:
        raise ValueError(f"multi_dot: needs at least two arrays, got {len(chain)}")
    if len(chain) == 2:
        return linear_algebra.dot(chain[0], chain[1], out)
    shapes = [x.shape for x in chain]
    if {len(shapes[0]), len(shapes[-1])} - {1, 2} or any(len(s) != 2 for s in shapes[1:-1]):
        raise np.linalg.LinAlgError(f"multi_dot: needs matrices, got shapes {shapes}")
    if any(left[-1] != right[0] for left, right in pairwise(shapes)):
        raise ValueError(f"multi_dot: shapes {shapes} don't match")
    sizes = [math.prod(shapes[0][:-1]), *(s[0] for s in shapes[1:]), math.prod(shapes[-1][1:])]
    splits = _cheapest_splits(sizes)

    def product(start: int, stop: int, out: Out = None) -> Array | View:
        if stop - start == 1:
            return chain[start]
        middle = splits[start, stop]
        return linear_algebra.dot(product(start, middle), product(middle, stop), out)

    return cast(Array, product(0, len(chain), out))


def _cheapest_splits(sizes: Sequence[int]) -> dict[tuple[int, int], int]:
    """For each run of a chain, where its last product divides it. Matrix k has sizes[k] rows."""
    costs, splits = {(k, k + 1): 0 for k in range(len(sizes) - 1)}, {}
    for length in range(2, len(sizes)):
        for i, j in zip(range(len(sizes)), range(length, len(sizes))):
            costs[i, j], splits[i, j] = min(
                (costs[i, k] + costs[k, j] + sizes[i] * sizes[k] * sizes[j], k)
                for k in range(i + 1, j)
            )
    return splits
