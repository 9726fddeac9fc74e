"""What a sparse array holds, and how it is made and shown."""

from __future__ import annotations

import sys
from functools import partial
from importlib.util import find_spec
from types import FunctionType, GenericAlias
from typing import Any

import numpy as np

from ...._array import Array
from ...._dtypes import INT64, DType
from ...._layout import Shape
from ...._routines.host import device_of
from ...._runtime.device import Device
from ...arguments import device_among
from ...fallback import Composite
from ...registry import is_scipys_sparse
from ..host import theirs
from . import arguments, lending
from .arguments import checked_shape, values_of
from .lending import Loan, guarded, left_to_scipy, vectors_of
from .matrix import Matrix

# By their names.
CLASSES: dict[str, type[Sparse]] = {}
PICKLE_FORMAT = 1
TITLES = {"csr": "Compressed Sparse Row", "csc": "Compressed Sparse Column", "coo": "COOrdinate"}
_UNGUARDED = frozenset(
    "__init__ __getattr__ __class__ __repr__ __reduce__ __len__ format to_scipy".split()
)


def _guard_members(cls: type) -> None:
    for name, member in list(vars(cls).items()):
        if name in _UNGUARDED or (name.startswith("_") and not name.endswith("__")):
            continue
        if isinstance(member, FunctionType):
            setattr(cls, name, guarded(name, member))
        elif isinstance(member, property) and member.fget:
            setter = member.fset and guarded(name, member.fset, setattr)
            setattr(cls, name, property(guarded(name, member.fget, getattr), setter))


def wrapped(matrix: Matrix, shape: Shape, is_matrix: bool) -> Any:
    """The public object for a matrix, whose vectors it takes."""
    result = object.__new__(CLASSES[f"{matrix.format}_{'matrix' if is_matrix else 'array'}"])
    result._held, result._shape = matrix, shape
    return result


def is_sparse(x: Any) -> bool:
    return isinstance(x, Sparse) or is_scipys_sparse(x)


def matrix_of(name: str, x: Any, device: Device) -> tuple[Matrix, Shape]:
    """Any sparse or dense array, with its shape. One of ours stays on its own device."""
    if isinstance(x, Sparse):
        return x._matrix, x._shape
    return (arguments.from_scipy if is_scipys_sparse(x) else arguments.from_array)(
        name, x, None, device
    )


def restore(version: int, cls: type[Sparse], shape: Shape, vectors: tuple[Array, ...]) -> Sparse:
    """Stored pickles name this function. Format 1 has the values, then indices as SciPy's."""
    if version > PICKLE_FORMAT:
        raise ValueError(
            f"unpickling: format {version} needs a newer jitarray; this reads {PICKLE_FORMAT}"
        )
    return cls((vectors[0], vectors[1:]) if cls.format == "coo" else vectors, shape)


class Sparse(Composite):
    """The base of our sparse arrays and matrices."""

    __array_priority__ = 10.1
    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]
    format: str
    maxprint = 50
    _is_matrix = False
    _held: Matrix
    _shape: Shape

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("jitarray."):
            _guard_members(cls)

    def __init__(
        self, arg1: Any, shape: Any = None, dtype: Any = None, copy: bool = False, *,
        maxprint: int | None = None,
    ) -> None:  # fmt: skip
        name = self._kind()
        if isinstance(arg1, Sparse):
            matrix, found = arg1._matrix, checked_shape(name, arg1._shape)
            matrix = matrix.with_data(values_of(name, matrix.data, dtype, matrix.data.device))
        elif isinstance(arg1, tuple):
            matrix, found = arguments.from_tuple(name, arg1, shape, dtype)
        else:
            make = arguments.from_scipy if is_scipys_sparse(arg1) else arguments.from_array
            matrix, found = make(name, arg1, dtype, device_among(name, [arg1]))
        if shape is not None and checked_shape(name, shape) != found:
            raise ValueError(f"{name}: shape {shape} was asked for, and the input has {found}")
        self._held, self._shape = matrix, found
        if copy or matrix.format != self.format:
            self._held = self._own(matrix.as_format(self.format))
        if maxprint is not None:
            self.maxprint = maxprint

    @classmethod
    def _kind(cls) -> str:
        return f"{cls.format}_{'matrix' if cls._is_matrix else 'array'}"

    @property
    def _matrix(self) -> Matrix:
        """The contents, checked if the user has changed them."""
        if self._held.pattern.loan:
            self._end_loan()
        pattern, data, _ = self._held
        if not (pattern.is_checked() and data.shape == pattern.columns.shape):
            self._held = arguments.checked(self._kind(), self._held)
        return self._held

    def _own(self, matrix: Matrix) -> Matrix:
        """A copy that shares nothing. As in SciPy, an array's wide indices stay wide."""
        is_wide = self._held.pattern.columns.dtype is INT64 and not self._is_matrix
        pattern = matrix.pattern.copy(INT64 if is_wide else None)
        return Matrix(pattern, matrix.data.copy(), matrix.flipped)

    def _result(self, matrix: Matrix, format: str = "", shape: Shape | None = None) -> Any:
        """A new array of this one's kind; by default also of its format and its rank."""
        shape = matrix.shape[-len(self._shape) :] if shape is None else shape
        return wrapped(self._own(matrix.as_format(format or self.format)), shape, self._is_matrix)

    def _dense_result(self, x: Array) -> Any:
        """SciPy's matrices give `numpy.matrix`, whose `*` only the host's class has."""
        return np.atleast_2d(x.to_numpy()).view(np.matrix) if self._is_matrix else x

    def _operand(self, other: Any) -> tuple[Matrix, Shape]:
        """Another sparse array, on this one's device."""
        matrix, shape = matrix_of("coo_array", other, self.device)
        device_of(self._kind(), [self._held.data, matrix.data])
        return matrix, shape

    def _host_bytes(self) -> int:
        pattern, data, _ = self._held
        return data.nbytes + pattern.rows.nbytes + pattern.columns.nbytes

    def _on_host(self) -> Any:
        if not lending.is_lent(self):
            loan = Loan(self)
            self._held.pattern.loan = loan
        return self._held.pattern.loan.copy

    def _end_loan(self) -> None:
        pattern, data, _ = self._held
        loan, pattern.loan = pattern.loan, None
        if loan and not loan.end() and (array := loan.array()) is not None:
            array._held, array._shape = arguments.from_scipy(
                array._kind(), loan.copy, None, data.device
            )

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """To the libraries that get SciPy's form of it, `isinstance` says that it is SciPy's."""
        if "scipy.sparse" in sys.modules and lending.passes_for_scipys(sys._getframe(1)):
            return getattr(sys.modules["scipy.sparse"], self._kind())
        return type(self)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("__") and lending.in_library(sys._getframe(1)):
            return getattr(lending.lent(self), name)
        if not name.startswith("_") and find_spec("scipy"):
            method = getattr(getattr(theirs("scipy.sparse"), self._kind()), name, None)
            if callable(method):
                return partial(left_to_scipy, self, name, "jitarray has no such method")
        raise AttributeError(f"{self._kind()} has no attribute {name!r}")

    def __reduce__(self) -> tuple[Any, ...]:
        return restore, (PICKLE_FORMAT, type(self), self.shape, vectors_of(self))

    def __repr__(self) -> str:
        kind = "matrix" if self._is_matrix else "array"
        return (
            f"<{TITLES[self.format]} sparse {kind} of dtype '{self.dtype}'\n"
            f"\twith {self.data.size} stored elements and shape {self.shape}>"
        )

    def __str__(self) -> str:
        *coords, data = self._matrix.entries()[2 - self.ndim :]
        count, half = len(data), self.maxprint // 2

        def lines(part: slice) -> str:
            places = zip(*(each[part].tolist() for each in coords))
            return "".join(f"\n  {at}\t{x}" for at, x in zip(places, data[part].to_numpy()))

        if count <= self.maxprint:
            return repr(self) + "\n  Coords\tValues" * bool(count) + lines(slice(None))
        head, tail = lines(slice(half)), lines(slice(count - self.maxprint + half, None))
        return f"{self!r}\n  Coords\tValues{head}\n  :\t:{tail}"

    def __bool__(self) -> bool:
        if self._shape != (1, 1):
            raise ValueError(f"bool: a sparse array of shape {self._shape} has no truth value")
        return self.nnz != 0

    def __len__(self) -> int:
        raise TypeError("len: ambiguous for a sparse array; use nnz or shape[0]")

    @property
    def shape(self) -> Shape:
        return self._shape

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def device(self) -> Device:
        return self._held.data.device

    @property
    def dtype(self) -> DType:
        return self._held.data.dtype

    @property
    def data(self) -> Array:
        """The stored values."""
        return self._held.data

    @data.setter
    def data(self, values: Any) -> None:
        self._held = self._held.with_data(values_of(self._kind(), values, None, self.device))

    @property
    def nnz(self) -> int:
        """The number of stored values, with any zeros and duplicates."""
        return self._matrix.data.size

    size = nnz


_guard_members(Sparse)
