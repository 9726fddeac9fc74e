"""A sparse array in another format, dtype or shape."""

from __future__ import annotations

import math
from operator import methodcaller
from typing import Any

import numpy as np

from ...._array import Array
from ...._errors import Unsupported
from ...._runtime.device import Device
from ...arguments import order_letter, stored
from ...creation import asarray
from ...fallback import on_host
from ..host import theirs
from . import arguments
from .arguments import as_2d, checked_dtype, checked_shape
from .base import PICKLE_FORMAT, TITLES, Sparse, restore, wrapped
from .host_formats import FORMATS, host_class
from .lending import vectors_of
from .matrix import Matrix, listed
from .pattern import CANONICAL
from .vectors import typed


class Conversions(Sparse):
    """The methods that give an array in another format, dtype or shape."""

    def to_scipy(self) -> Any:
        """A copy on the host, as SciPy's class of the same name."""
        matrix = self._matrix
        data, *indices = (each.to_numpy() for each in vectors_of(self))
        given = (data, *indices) if matrix.pattern.compressed else (data, tuple(indices))
        result = getattr(theirs("scipy.sparse"), self._kind())(given, self._shape)
        result.maxprint = self.maxprint
        return result

    def to_device(self, device: Device) -> Any:
        """A copy on another device."""
        vectors = tuple(asarray(each, device=device, copy=True) for each in vectors_of(self))
        return restore(PICKLE_FORMAT, type(self), self._shape, vectors)

    def copy(self) -> Any:
        return self._result(self._matrix)

    def asformat(self, format: str | None, copy: bool = False) -> Any:
        """In a format such as "csr". DIA, LIL, DOK and BSR arrays are SciPy's, on the host."""
        if format is None or format == self.format:
            return self.copy() if copy else self
        if format == "coo" and not copy:
            return wrapped(self._matrix.as_format(format), self._shape, self._is_matrix)
        if format in TITLES:
            checked_shape(format + self._kind()[3:], self._shape)
            return self._result(self._matrix, format)
        if format in ("array", "dense"):
            return self.toarray() if format == "array" else self.todense()
        return self._in_host_format(format)

    def _in_host_format(self, format: str, **options: Any) -> Any:
        if format not in FORMATS:
            raise ValueError(f"asformat: there is no format {format!r}")
        convert = methodcaller(f"to{format}", copy=True, **options)
        name = f"scipy.sparse.{self._kind()}.to{format}"
        result = on_host(name, "the format is SciPy's own", convert, self)
        result.__class__ = host_class(type(result).__name__)
        return result

    def tocsr(self, copy: bool = False) -> Any:
        return self.asformat("csr", copy)

    def tocsc(self, copy: bool = False) -> Any:
        return self.asformat("csc", copy)

    def tocoo(self, copy: bool = False) -> Any:
        return self.asformat("coo", copy)

    def todia(self, copy: bool = False) -> Any:
        return self._in_host_format("dia")

    def todok(self, copy: bool = False) -> Any:
        return self._in_host_format("dok")

    def tolil(self, copy: bool = False) -> Any:
        return self._in_host_format("lil")

    def tobsr(self, blocksize: Any = None, copy: bool = True) -> Any:
        return self._in_host_format("bsr", blocksize=blocksize)

    def toarray(self, order: str | None = None, out: Any = None) -> Any:
        """A dense array, on the device."""
        letter = order_letter("toarray", order, "F" if self.format == "csc" else "C", "CF")
        dense = self._matrix.T.dense().T if letter == "F" else self._matrix.dense()
        if out is None:
            return dense if self.ndim == 2 else dense[0]
        if order is not None or out.dtype != self.dtype or not out.flags.forc:
            raise ValueError(f"toarray: out must be contiguous {self.dtype}, and order left out")
        stored(
            "toarray",
            dense.reshape(self._shape),
            np.asarray(out) if isinstance(out, np.matrix) else out,
        )
        return out

    def todense(self, order: str | None = None, out: Any = None) -> Any:
        """`toarray`, except that a sparse matrix gives a `numpy.matrix`, on the host."""
        dense = self.toarray(order, out)
        if isinstance(dense, np.ndarray):
            return np.asmatrix(dense) if self._is_matrix else np.asarray(dense)
        return self._dense_result(dense)

    def astype(self, dtype: Any, casting: Any = "unsafe", copy: bool = True) -> Any:
        dtype = checked_dtype("astype", dtype, self.device)
        if dtype is self.dtype:
            return self.copy() if copy else self
        matrix = self._matrix
        return self._result(matrix.with_data(matrix.data.astype(dtype, casting=casting)).summed())

    def transpose(self, axes: Any = None, copy: bool = False) -> Any:
        """The transpose, which shares this array's vectors, and all that products have prepared."""
        if axes is not None and tuple(np.atleast_1d(axes)) != tuple(range(self.ndim))[::-1]:
            if self._kind() != "coo_array" or tuple(np.atleast_1d(axes)) != (0, 1)[: self.ndim]:
                raise ValueError(f"transpose: can't take axes {axes} of shape {self._shape}")
            return self.copy() if copy else self
        matrix = self._matrix.T if self.ndim == 2 else self._matrix
        result = wrapped(matrix, self._shape[::-1], self._is_matrix)
        return result.copy() if copy else result

    @property
    def T(self) -> Any:
        return self.transpose()

    @property
    def mT(self) -> Any:
        if self.ndim < 2:
            raise ValueError(f"mT: needs two axes, got shape {self._shape}")
        return self.transpose()

    def reshape(self, *shape: Any, order: str = "C", copy: bool = False) -> Any:
        """The same elements in another shape, as COO."""
        size = math.prod(self._shape)
        new = checked_shape(
            "coo" + self._kind()[3:], arguments.resolved_shape("reshape", shape, size)
        )
        if new == self._shape:
            return self.copy() if copy else self
        if order not in ("C", "F"):
            raise ValueError(f"reshape: order must be C or F, not {order!r}")
        if size >= 2**63:
            raise Unsupported(f"reshape: shape {self._shape} has too many elements to number")
        matrix = self._matrix.reshaped(as_2d(new), order)
        matrix = self._own(matrix) if copy else self._own(matrix).with_data(matrix.data)
        return wrapped(matrix, new, self._is_matrix)

    def resize(self, *shape: Any) -> None:
        """Take another shape in place, and drop the entries outside it."""
        new = checked_shape(self._kind(), shape[0] if len(shape) == 1 else shape)
        matrix, (height, width) = self._matrix, as_2d(new)
        if len(new) != self.ndim and self.format == "coo":
            # The elements keep their order, as in NumPy's `resize`.
            rows, columns, data = matrix.reshaped((1, math.prod(self._shape))).entries()
            rows, columns = divmod(columns, max(1, width))
        else:
            rows, columns, data = matrix.entries()
        inside = (rows < height) & (columns < width)
        matrix = listed(rows[inside], columns[inside], data[inside], (height, width))
        self._held, self._shape = self._own(matrix.as_format(self.format)), new

    def nonzero(self) -> tuple[Array, ...]:
        """The indices of the stored values that aren't zero."""
        matrix = self._matrix.grouped() if self.format == "csc" else self._matrix
        *coords, data = matrix.entries()[2 - self.ndim :]
        mask, dtype = data != 0, self._held.pattern.columns.dtype
        return tuple(typed(each[mask], dtype) for each in coords)

    def _as_listed(self) -> Matrix:
        """The matrix whose pattern's order is that of this format. COO goes by rows."""
        matrix = self._matrix
        is_turned = self.format == "coo" and matrix.flipped
        return listed(*matrix.entries(), matrix.shape) if is_turned else matrix

    @property
    def has_canonical_format(self) -> bool:
        """Whether it is sorted and has no duplicates. Setting it does nothing."""
        return self._as_listed().pattern.ordering() == CANONICAL

    @has_canonical_format.setter
    def has_canonical_format(self, value: bool) -> None:
        pass

    def sum_duplicates(self) -> None:
        """Sort the entries and add up those at one place, in place."""
        if not self.has_canonical_format:
            self._held = self._own(self._as_listed().summed().as_format(self.format))

    def eliminate_zeros(self) -> None:
        """Drop the stored zeros, in place."""
        if (matrix := self._matrix.without_zeros()) is not self._held:
            self._held = self._own(matrix)
