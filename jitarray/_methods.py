"""The methods that an array shares with NumPy's.

Each is NumPy's function of the same name, which comes back to us through `__array_function__`.
So a method and its function can't disagree, about `out` or anything else.
"""

from __future__ import annotations

import operator
from typing import TYPE_CHECKING, Any

import numpy as np

from ._routines.host import Handle

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from ._array import Array

# NumPy's annotations say that its functions give ndarrays.
_numpy: Any = np


def _packed(values: tuple[Any, ...]) -> Any:
    """Sizes or axes that were given one by one, or as one sequence."""
    return values[0] if len(values) == 1 else values


class NumPyMethods(Handle):
    """A base of `Array`. `options` are NumPy's rarer ones, such as `initial` and `where`."""

    __slots__ = ()

    def sum(
        self,
        axis: Any = None,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
        keepdims: bool = False,
        **options: Any,
    ) -> Array:
        """The sum of the elements."""
        return _numpy.sum(self, axis, dtype, out, keepdims, **options)

    def prod(
        self,
        axis: Any = None,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
        keepdims: bool = False,
        **options: Any,
    ) -> Array:
        """The product of the elements."""
        return _numpy.prod(self, axis, dtype, out, keepdims, **options)

    def mean(
        self,
        axis: Any = None,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
        keepdims: bool = False,
        **options: Any,
    ) -> Array:
        """The arithmetic mean."""
        return _numpy.mean(self, axis, dtype, out, keepdims, **options)

    def var(
        self,
        axis: Any = None,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
        ddof: float = 0,
        keepdims: bool = False,
        **options: Any,
    ) -> Array:
        """The variance, with N - `ddof` as the divisor."""
        return _numpy.var(self, axis, dtype, out, ddof, keepdims, **options)

    def std(
        self,
        axis: Any = None,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
        ddof: float = 0,
        keepdims: bool = False,
        **options: Any,
    ) -> Array:
        """The standard deviation, with N - `ddof` as the divisor."""
        return _numpy.std(self, axis, dtype, out, ddof, keepdims, **options)

    def min(
        self, axis: Any = None, out: Array | None = None, keepdims: bool = False, **options: Any
    ) -> Array:
        """The least element, or NaN if there is one."""
        return _numpy.min(self, axis, out, keepdims, **options)

    def max(
        self, axis: Any = None, out: Array | None = None, keepdims: bool = False, **options: Any
    ) -> Array:
        """The greatest element, or NaN if there is one."""
        return _numpy.max(self, axis, out, keepdims, **options)

    def any(
        self, axis: Any = None, out: Array | None = None, keepdims: bool = False, **options: Any
    ) -> Array:
        """Whether some element is true."""
        return _numpy.any(self, axis, out, keepdims, **options)

    def all(
        self, axis: Any = None, out: Array | None = None, keepdims: bool = False, **options: Any
    ) -> Array:
        """Whether every element is true."""
        return _numpy.all(self, axis, out, keepdims, **options)

    def argmin(
        self, axis: Any = None, out: Array | None = None, *, keepdims: bool = False
    ) -> Array:
        """The index of the first NaN, else of the first least element."""
        return _numpy.argmin(self, axis, out, keepdims=keepdims)

    def argmax(
        self, axis: Any = None, out: Array | None = None, *, keepdims: bool = False
    ) -> Array:
        """The index of the first NaN, else of the first greatest element."""
        return _numpy.argmax(self, axis, out, keepdims=keepdims)

    def cumsum(
        self, axis: Any = None, dtype: DTypeLike | None = None, out: Array | None = None
    ) -> Array:
        """The running sum along an axis; without an axis, of the flattened array."""
        return _numpy.cumsum(self, axis, dtype, out)

    def cumprod(
        self, axis: Any = None, dtype: DTypeLike | None = None, out: Array | None = None
    ) -> Array:
        """The running product along an axis; without an axis, of the flattened array."""
        return _numpy.cumprod(self, axis, dtype, out)

    def reshape(self, *shape: Any, order: str = "C", copy: bool | None = None) -> Array:
        """The elements in a new shape. A view, if the strides allow."""
        if not shape:
            raise TypeError("reshape: needs a shape")
        return _numpy.reshape(self, _packed(shape), order=order, copy=copy)

    def ravel(self, order: str = "C") -> Array:
        """The elements along one axis. A view, if they lie in that order with no gaps."""
        return _numpy.ravel(self, order)

    def flatten(self, order: str = "C") -> Array:
        """A copy of the elements along one axis."""
        return self.ravel(order).copy()

    def transpose(self, *axes: Any) -> Array:
        """A view with the axes in a new order; by default, reversed."""
        return _numpy.transpose(self, _packed(axes) if axes else None)

    def swapaxes(self, axis1: int, axis2: int) -> Array:
        """A view with two axes swapped."""
        return _numpy.swapaxes(self, axis1, axis2)

    def squeeze(self, axis: Any = None) -> Array:
        """A view without some axes of size 1; by default, all of them."""
        return _numpy.squeeze(self, axis)

    def copy(self, order: str = "C") -> Array:
        """A copy, which is in C order whatever `order` says."""
        return _numpy.copy(self, order)

    def clip(
        self, min: Any = None, max: Any = None, out: Array | None = None, **options: Any
    ) -> Array:
        """The elements kept between two bounds."""
        return _numpy.clip(self, min, max, out, **options)

    def round(self, decimals: int = 0, out: Array | None = None) -> Array:
        """The elements rounded to a number of decimals; a tie goes to the even digit."""
        return _numpy.round(self, decimals, out)

    def dot(self, other: Any, out: Array | None = None) -> Array:
        """The sums of products over the last axis and the second to last of `other`."""
        return _numpy.dot(self, other, out=out)

    def take(
        self, indices: Any, axis: Any = None, out: Array | None = None, mode: str = "raise"
    ) -> Array:
        """The elements at `indices` along an axis; without an axis, of the flattened array."""
        return _numpy.take(self, indices, axis, out, mode)

    def repeat(self, repeats: Any, axis: Any = None) -> Array:
        """Each element repeated along an axis; without an axis, in the flattened array."""
        return _numpy.repeat(self, repeats, axis)

    def nonzero(self) -> tuple[Array, ...]:
        """For each axis, the indices of the elements that aren't zero."""
        return _numpy.nonzero(self)

    def argsort(
        self, axis: int | None = -1, kind: str | None = None, order: None = None, **options: Any
    ) -> Array:
        """The indices that sort the array along an axis. The sort is stable."""
        return _numpy.argsort(self, axis, kind, order, **options)

    def searchsorted(self, v: Any, side: str = "left", sorter: Array | None = None) -> Array:
        """Where each element of `v` would go in this sorted vector."""
        return _numpy.searchsorted(self, v, side, sorter)

    def diagonal(self, offset: int = 0, axis1: int = 0, axis2: int = 1) -> Array:
        """A read-only view of a diagonal, along the last axis."""
        return _numpy.diagonal(self, offset, axis1, axis2)

    def trace(
        self,
        offset: int = 0,
        axis1: int = 0,
        axis2: int = 1,
        dtype: DTypeLike | None = None,
        out: Array | None = None,
    ) -> Array:
        """The sum of a diagonal."""
        return _numpy.trace(self, offset, axis1, axis2, dtype, out)

    def sort(
        self, axis: int = -1, kind: str | None = None, order: None = None, **options: Any
    ) -> None:
        """Sort the array in place along an axis. The sort is stable."""
        result = _numpy.sort(self, operator.index(axis), kind, order, **options)
        _numpy.copyto(self, result)
