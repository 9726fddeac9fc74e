"""The public classes: each format as an array, and as a matrix whose `*` is the matrix product."""

from __future__ import annotations

import operator
import sys
from types import GenericAlias
from typing import Any

from ...._array import Array
from ...._dtypes import FLOAT32
from ...._errors import Unsupported
from ...._layout import Shape
from ...fallback import on_host
from ...manipulation import broadcast_to
from ...registry import is_scipys_sparse
from ..host import theirs
from .arguments import indices_of, is_integer, is_scalar
from .arithmetic import Arithmetic
from .base import CLASSES, is_sparse
from .conversions import Conversions
from .indexing import Indexing
from .matrix import Matrix, common_dtype, listed
from .pattern import UNSORTED, Pattern
from .products import Products
from .reductions import Reductions
from .vectors import at, filled, index_dtype, steps, typed


class _Public(type):
    """SciPy's arrays are instances of our class of the same name, which leaves to them what the
    device can't hold.
    """

    def __instancecheck__(cls, x: Any) -> bool:
        if issubclass(type(x), cls):
            return True
        return cls.__module__ == "jitarray.scipy.sparse" and is_scipys_sparse(x, cls.__name__)

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        try:
            return super().__call__(*args, **kwargs)
        except Unsupported as error:
            if sys._getframe(1).f_globals.get("__name__", "").startswith("jitarray._api"):
                raise
            name = cls._kind()  # type: ignore[attr-defined]
            original = getattr(theirs("scipy.sparse"), name)
            # Or it would share the fallback's copies, which are read-only.
            return on_host(
                f"scipy.sparse.{name}",
                error,
                lambda *a, **k: original(*a, **k).copy(),
                *args,
                **kwargs,
            )


class _Methods(Conversions, Arithmetic, Products, Reductions, Indexing):
    def _index_with(self, rows: Any, columns: Any) -> None:
        """Take other indices, which are checked when they are next used."""
        old, data, flipped = self._held
        rows, columns = indices_of(rows, data.device), indices_of(columns, data.device)
        dtype = common_dtype(data.device, rows.dtype, columns.dtype, index_dtype(*old.shape))
        pattern = Pattern(typed(rows, dtype), typed(columns, dtype), old.shape, old.compressed)
        self._held = Matrix(pattern, data, flipped)


class _Compressed(_Methods):
    @property
    def indices(self) -> Array:
        """Each entry's column in CSR, or its row in CSC."""
        return self._held.pattern.columns

    @indices.setter
    def indices(self, values: Any) -> None:
        self._index_with(self.indptr, values)

    @property
    def indptr(self) -> Array:
        """Where each row's entries begin in CSR, or each column's in CSC."""
        return self._held.pattern.rows

    @indptr.setter
    def indptr(self, values: Any) -> None:
        self._index_with(values, self.indices)

    @property
    def has_sorted_indices(self) -> bool:
        """The indices decide, so setting it does nothing."""
        return self._matrix.pattern.ordering() != UNSORTED

    @has_sorted_indices.setter
    def has_sorted_indices(self, value: bool) -> None:
        pass

    def sort_indices(self) -> None:
        """Sort the entries within each row of CSR, or each column of CSC, in place."""
        if not self.has_sorted_indices:
            old, data, flipped = self._matrix
            order = old.order_in_rows()
            pattern = Pattern.made(old.rows, at(old.columns, order), old.shape, True)
            self._held = self._own(Matrix(pattern, at(data, order), flipped))

    def sorted_indices(self) -> Any:
        result = self.copy()
        result.sort_indices()
        return result

    def prune(self) -> None:
        """Drop what lies beyond the end of the last row or column, and check the rest."""
        self._held = self._matrix

    def check_format(self, full_check: bool = True) -> None:
        """Raise ValueError if an index is bad. The check is always the full one."""
        self.prune()


class _Coordinates(_Methods):
    format = "coo"

    @property
    def coords(self) -> tuple[Array, ...]:
        """For each axis, the index of each entry."""
        pattern, _, flipped = self._held
        return (pattern.rows, pattern.columns)[:: -1 if flipped else 1][-self.ndim :]

    @coords.setter
    def coords(self, values: Any) -> None:
        if len(values) != self.ndim:
            raise ValueError(f"coords: {len(values)} arrays of indices for shape {self._shape}")
        if self.ndim == 1:
            values = filled(self.device, 0, self.col.dtype, len(values[0])), values[0]
        self._index_with(*values[:: -1 if self._held.flipped else 1])

    @property
    def row(self) -> Array:
        if self.ndim == 1:
            return broadcast_to(filled(self.device, 0, self.col.dtype), self.col.shape)
        return self.coords[0]

    @row.setter
    def row(self, values: Any) -> None:
        self.coords = values, self.col

    @property
    def col(self) -> Array:
        return self.coords[-1]

    @col.setter
    def col(self, values: Any) -> None:
        self.coords = *self.coords[:-1], values


class sparray(metaclass=_Public):
    """The base of the sparse arrays, ours and SciPy's."""

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]


class spmatrix(_Methods, metaclass=_Public):
    """The base of the sparse matrices, ours and SciPy's."""

    _is_matrix = True

    def __mul__(self, other: Any) -> Any:
        return self.multiply(other) if is_scalar(other) else self.__matmul__(other)

    def __rmul__(self, other: Any) -> Any:
        return self.multiply(other) if is_scalar(other) else self.__rmatmul__(other)

    def __pow__(self, n: Any) -> Any:  # type: ignore[override]
        size = self._shape[0]
        if size != self._shape[1]:
            raise TypeError(f"power: needs a square matrix, got shape {self._shape}")
        if not is_integer(n) or n < 0:
            raise ValueError(f"power: a matrix's exponent must be an integer from 0 up, not {n}")
        if n > 1:
            root = self ** (n // 2)
            return self @ root @ root if n % 2 else root @ root
        places, ones = steps(self.device, size), filled(self.device, 1, self.dtype, size)
        return self._result(self._matrix if n else listed(places, places, ones, (size, size)))

    def get_shape(self) -> Shape:
        return self._shape

    def set_shape(self, shape: Any) -> None:
        other = self.reshape(shape).asformat(self.format)
        self._held, self._shape = other._held, other._shape

    shape = property(get_shape, set_shape)

    def asfptype(self) -> Any:
        """In the narrowest floating dtype that holds its own."""
        return self.astype(common_dtype(self.device, self.dtype, FLOAT32), copy=False)

    def getformat(self) -> str:
        return self.format

    def getmaxprint(self) -> int:
        return self.maxprint

    def getnnz(self, axis: int | None = None) -> Any:
        return self._counts("getnnz", self._matrix, axis)

    def getH(self) -> Any:
        return self.conjugate().transpose()

    def getrow(self, i: int) -> Any:
        return self[operator.index(i), :].tocsr()

    def getcol(self, j: int) -> Any:
        return self[:, operator.index(j)].asformat("csc" if self.format == "csc" else "csr")


class csr_array(_Compressed, sparray):
    """A sparse array of one or two axes on a device, in compressed rows."""

    format = "csr"


class csc_array(_Compressed, sparray):
    """A sparse array on a device, in compressed columns."""

    format = "csc"


class coo_array(_Coordinates, sparray):
    """A sparse array on a device, as a list of entries. With over two axes, it is SciPy's."""


class csr_matrix(spmatrix, _Compressed):
    """`csr_array`, with the operators of a matrix."""

    format = "csr"


class csc_matrix(spmatrix, _Compressed):
    """`csc_array`, with the operators of a matrix."""

    format = "csc"


class coo_matrix(spmatrix, _Coordinates):
    """`coo_array`, with the operators of a matrix."""


for _each in (csr_array, csc_array, coo_array, csr_matrix, csc_matrix, coo_matrix):
    CLASSES[_each.__name__] = _each
# Pickles name the classes by their public module.
for _class in (sparray, spmatrix, *CLASSES.values()):
    _class.__module__ = "jitarray.scipy.sparse"


def issparse(x: Any) -> bool:
    """Whether `x` is a sparse array or matrix, ours or SciPy's."""
    return is_sparse(x)


def isspmatrix(x: Any) -> bool:
    return isinstance(x, spmatrix)


def isspmatrix_csr(x: Any) -> bool:
    return isinstance(x, csr_matrix)


def isspmatrix_csc(x: Any) -> bool:
    return isinstance(x, csc_matrix)


def isspmatrix_coo(x: Any) -> bool:
    return isinstance(x, coo_matrix)
