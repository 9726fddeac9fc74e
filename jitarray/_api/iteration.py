"""Python loops over the elements of arrays."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .. import _layout
from .._array import Array
from .arguments import ArrayLike, array_of
from .attributes import flatiter
from .registry import mirrors

__all__ = ["broadcast", "flatiter", "ndenumerate"]


@mirrors(np.ndenumerate)
def ndenumerate(arr: ArrayLike) -> Iterator[tuple[tuple[int, ...], Array]]:
    """Each element's index and its value, in C order."""
    x = array_of("ndenumerate", arr)
    return ((index, x[index]) for index in np.ndindex(x.shape))


class broadcast:
    """The common shape of some arrays, and an iterator over tuples of their elements.

    Most callers want only the shape, so no data moves to the device or from it.
    """

    def __init__(self, /, *arrays: ArrayLike) -> None:
        self._arrays: list[Any] = []
        for x in arrays:
            if isinstance(x, broadcast):
                self._arrays += x._arrays
            else:
                self._arrays.append(x if isinstance(x, Array) else np.asarray(x))
        self.shape = _layout.broadcast_shapes("broadcast", *(x.shape for x in self._arrays))
        self.ndim = self.nd = len(self.shape)
        self.size, self.numiter = math.prod(self.shape), len(self._arrays)
        self.reset()

    def reset(self, /) -> None:
        """Begin again at the first element."""
        stretched = (
            x if x.shape == self.shape else np.broadcast_to(x, self.shape) for x in self._arrays
        )
        self.index, self.iters = 0, tuple(x.flat for x in stretched)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        return self

    def __next__(self) -> tuple[Any, ...]:
        if self.index >= self.size:
            raise StopIteration
        self.index += 1
        return tuple(map(next, self.iters))
