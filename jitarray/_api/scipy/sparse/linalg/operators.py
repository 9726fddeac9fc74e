"""Linear operators: whatever can be multiplied by a vector."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import partial, reduce
from numbers import Integral, Number
from types import GenericAlias
from typing import Any

import numpy as np

from ..... import _layout
from ....._array import Array
from ....._errors import warn
from ....._layout import Shape
from ....._runtime.device import Device
from ....arguments import ArrayLike, view_of
from ....creation import zeros
from ....fallback import Composite, on_host
from ....joining import stack
from ...host import theirs
from ..base import is_sparse

_Product = Callable[[Any], Any]


def as_array(x: ArrayLike, device: Device | None) -> Array:
    """`x` as it is if it is ours. A `numpy.matrix` counts as its numbers."""
    if isinstance(x, Array):
        return x
    return Array(
        view_of("LinearOperator", np.asarray(x) if isinstance(x, np.matrix) else x, device)
    )


def _is_scalar(x: Any) -> bool:
    return isinstance(x, Number | np.bool_) or (isinstance(x, Array | np.ndarray) and not x.ndim)


def _turned(shape: Shape) -> Shape:
    return (*shape[:-2], shape[-1], shape[-2])


class LinearOperator(Composite):
    """A matrix, or a stack of them, that is known by its products.

    `LinearOperator(shape, matvec, rmatvec, matmat, dtype, rmatmat)` makes one from functions. A
    subclass defines `_matvec` or `_matmat`, and may define `_rmatvec`, `_rmatmat` or `_adjoint`.
    All of those get jitarray's arrays.
    """

    __array_ufunc__ = None
    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]
    # Where its own arrays are, if that is known.
    _device: Device | None = None
    # Whether no code of the user's runs in a product, so that a solver may take some in vain.
    _is_plain = False
    shape: Shape
    dtype: Any

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        if cls is LinearOperator:
            return super().__new__(_Functions)
        if not cls._defines("_matvec") and not cls._defines("_matmat"):
            warn(f"{cls.__name__} defines neither _matvec nor _matmat", RuntimeWarning)
        return super().__new__(cls)

    def __init__(self, dtype: Any, shape: Any, xp: Any = None) -> None:
        shape = tuple(shape)
        if len(shape) < 2 or not all(isinstance(n, Integral) and int(n) >= 0 for n in shape):
            raise ValueError(f"LinearOperator: needs a shape of at least two sizes, got {shape}")
        self.dtype, self.shape = None if dtype is None else np.dtype(dtype), tuple(map(int, shape))

    @classmethod
    def _defines(cls, method: str) -> bool:
        return getattr(cls, method) is not getattr(LinearOperator, method)

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def _init_dtype(self) -> None:
        """Find a missing dtype from a product with the narrowest integers."""
        if self.dtype is None:
            try:
                self.dtype = self.matvec(zeros(self.shape[-1], "int8", device=self._device)).dtype
            except OverflowError:
                self.dtype = np.dtype(int)

    def _by_columns(self, product: _Product, x: Array, length: int) -> Array:
        if is_sparse(x):
            raise TypeError(f"matmat: {self} takes no sparse array; see aslinearoperator")
        found = [as_array(product(x[..., k]), x.device) for k in range(x.shape[-1])]
        return stack([y.reshape(*self._leading(x.shape[:-2]), length) for y in found], axis=-1)

    def _leading(self, shape: Shape) -> Shape:
        return _layout.broadcast_shapes("LinearOperator", self.shape[:-2], shape)

    def _matvec(self, x: Array) -> Any:
        return self._matmat(x[..., None])[..., 0]

    def _matmat(self, x: Array) -> Any:
        return self._by_columns(self._matvec, x, self.shape[-2])

    def _rmatvec(self, x: Array) -> Any:
        if self._defines("_adjoint"):
            return self.H.matvec(x)
        if not self._defines("_rmatmat"):
            raise NotImplementedError(f"rmatvec: {self} has no adjoint")
        return self._rmatmat(x[..., None])[..., 0]

    def _rmatmat(self, x: Array) -> Any:
        if self._defines("_adjoint"):
            return self.H.matmat(x)
        return self._by_columns(self._rmatvec, x, self.shape[-1])

    def _adjoint(self) -> LinearOperator:
        return _Formula(_turned(self.shape), self.dtype, _ADJOINT, self)

    def _transpose(self) -> LinearOperator:
        return _Formula(_turned(self.shape), self.dtype, _TRANSPOSE, self)

    def _with_vectors(self, name: str, product: _Product, x: ArrayLike, shape: Shape) -> Array:
        x, (rows, columns) = as_array(x, self._device), shape[-2:]
        if x.shape == (columns, 1):
            warn(f"{name}: SciPy is dropping columns of shape {x.shape}; use @", FutureWarning)
            return self._with_vectors(name, product, x[:, 0], shape)[..., None]
        if x.shape[-1:] != (columns,):
            raise ValueError(f"{name}: shape {x.shape} doesn't fit {self}")
        y, wanted = as_array(product(x), x.device), (*self._leading(x.shape[:-1]), rows)
        return y if y.shape == wanted else y.reshape(wanted)

    def _with_matrices(self, name: str, product: _Product, x: Any, length: int) -> Any:
        sparse = is_sparse(x)
        x = x if sparse else as_array(x, self._device)
        if x.shape[-2:-1] != (length,):
            raise ValueError(f"{name}: shape {x.shape} doesn't fit {self}")
        y = product(x)
        return y if sparse else as_array(y, x.device)

    def matvec(self, x: ArrayLike) -> Array:
        """The product with a vector, or with each along the last axis."""
        return self._with_vectors("matvec", self._matvec, x, self.shape)

    def rmatvec(self, x: ArrayLike) -> Array:
        """The adjoint's `matvec`."""
        return self._with_vectors("rmatvec", self._rmatvec, x, _turned(self.shape))

    def matmat(self, X: ArrayLike) -> Array:
        """The product with a matrix."""
        return self._with_matrices("matmat", self._matmat, X, self.shape[-1])

    def rmatmat(self, X: ArrayLike) -> Array:
        """The adjoint's `matmat`."""
        return self._with_matrices("rmatmat", self._rmatmat, X, self.shape[-2])

    def adjoint(self) -> LinearOperator:
        """The conjugate transpose."""
        return self._adjoint()

    def transpose(self) -> LinearOperator:
        """The transpose."""
        return self._transpose()

    H = property(lambda self: self.adjoint())
    T = property(lambda self: self.transpose())

    def dot(self, x: Any) -> Any:
        """The product with an operator, a scalar, a vector or a matrix."""
        if _is_operator(x):
            if self.shape[-1] != x.shape[-2]:
                raise ValueError(f"dot: {self} and {x} don't fit")
            shape = (*self._leading(x.shape[:-2]), self.shape[-2], x.shape[-1])
            return _Formula(shape, _common(self, x), _PRODUCT, self, from_methods(x))
        if _is_scalar(x):
            return _Formula(self.shape, _common(self, x), _MULTIPLE, self, x)
        x = x if is_sparse(x) else as_array(x, self._device)
        return self.matvec(x) if x.ndim == 1 else self.matmat(x)

    def rdot(self, x: Any) -> Any:
        """`dot`, with `x` on the left."""
        if _is_operator(x) or _is_scalar(x):
            return from_methods(x).dot(self) if _is_operator(x) else self.dot(x)
        if is_sparse(x):
            return self.T.dot(x.T).T
        x = as_array(x, self._device)
        return self.T.matvec(x) if x.ndim == 1 else self.T.matmat(x.mT).mT

    def __mul__(self, x: Any) -> Any:
        return self.dot(x)

    def __rmul__(self, x: Any) -> Any:
        return self.rdot(x)

    def __matmul__(self, x: Any) -> Any:
        return self.dot(_no_scalar(x))

    def __rmatmul__(self, x: Any) -> Any:
        return self.rdot(_no_scalar(x))

    __call__ = __matmul__

    def __truediv__(self, x: Any) -> Any:
        if not _is_scalar(x):
            raise ValueError(f"divide: an operator takes only a scalar, not a {type(x).__name__}")
        return self.dot(1 / x)

    def __neg__(self) -> Any:
        return self.dot(-1)

    def __add__(self, x: Any) -> Any:
        if not _is_operator(x):
            return NotImplemented
        if self.shape[-2:] != x.shape[-2:]:
            raise ValueError(f"add: {self} and {x} differ in shape")
        shape = self._leading(x.shape[:-2]) + self.shape[-2:]
        return _Formula(shape, _common(self, x), _SUM, self, from_methods(x))

    def __sub__(self, x: Any) -> Any:
        return self.__add__(-x)

    def __pow__(self, p: Any) -> Any:
        if not _is_scalar(p):
            return NotImplemented
        if self.shape[-2] != self.shape[-1] or not isinstance(p, Integral) or int(p) < 0:
            raise ValueError(f"power: needs a square and a whole number, got {self} and {p!r}")
        return _Formula(self.shape, self.dtype, _POWER, self, p)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of shape {self.shape} and dtype {self.dtype}>"

    def _host_bytes(self) -> int:
        # Those of one product.
        return sum(self.shape[-2:]) * np.dtype(self.dtype).itemsize

    def _on_host(self) -> Any:
        def through(name: str) -> _Product:
            return lambda x: getattr(self, name)(x).to_numpy()

        products = {name: through(name) for name in ("matvec", "rmatvec", "matmat", "rmatmat")}
        return theirs("scipy.sparse.linalg").LinearOperator(
            self.shape, dtype=self.dtype, **products
        )


def _no_scalar(x: Any) -> Any:
    if _is_scalar(x):
        raise ValueError(f"matmul: can't take the scalar {x}; use *")
    return x


def _common(*operands: Any) -> Any:
    return np.result_type(*(np.dtype(x.dtype) if hasattr(x, "dtype") else x for x in operands))


def is_scipys(x: Any) -> bool:
    module = sys.modules.get("scipy.sparse.linalg")
    return module is not None and isinstance(x, module.LinearOperator)


def _is_operator(x: Any) -> bool:
    return isinstance(x, LinearOperator) or is_scipys(x)


class _Functions(LinearOperator):
    """An operator that is given by functions."""

    def __init__(
        self, shape: Any, matvec: _Product | None, rmatvec: _Product | None = None,
        matmat: _Product | None = None, dtype: Any = None, rmatmat: _Product | None = None,
        xp: Any = None,
    ) -> None:  # fmt: skip
        super().__init__(dtype, shape)
        self.args, self._vectors, self._matrices = (), (matvec, rmatvec), (matmat, rmatmat)
        self._init_dtype()

    def _with_vector(self, side: int, x: Array) -> Any:
        if (function := self._vectors[side]) is None:
            raise NotImplementedError(f"{'r' * side}matvec: {self} was given no function for it")
        return function(x)

    def _matvec(self, x: Array) -> Any:
        return self._with_vector(0, x)

    def _rmatvec(self, x: Array) -> Any:
        return self._with_vector(1, x)

    def _matmat(self, x: Array) -> Any:
        return (self._matrices[0] or super()._matmat)(x)

    def _rmatmat(self, x: Array) -> Any:
        return (self._matrices[1] or super()._rmatmat)(x)


_ADJOINT, _TRANSPOSE, _SUM, _PRODUCT, _MULTIPLE, _POWER = range(6)


class _Formula(LinearOperator):
    """An operator that is made of others, its `args`."""

    def __init__(self, shape: Shape, dtype: Any, kind: int, *args: Any) -> None:
        super().__init__(dtype, shape)
        self.args, self._kind = args, kind
        self._parts = [x for x in args if isinstance(x, LinearOperator)]
        self._is_plain = all(x._is_plain for x in self._parts)

    @property
    def _device(self) -> Device | None:  # type: ignore[override]
        return next(filter(None, (x._device for x in self._parts)), None)

    def _product(self, x: Any, method: str, back: bool) -> Any:
        def times(a: LinearOperator, y: Any, adjoint: bool = back) -> Any:
            return getattr(a, "r" * adjoint + method)(y)

        first, last = self.args[0], self.args[-1]
        if self._kind == _ADJOINT:
            return times(first, x, not back)
        if self._kind == _TRANSPOSE:
            return times(first, x.conj(), not back).conj()
        if self._kind == _SUM:
            return times(first, x) + times(last, x)
        if self._kind == _MULTIPLE:
            return (last.conjugate() if back else last) * times(first, x)
        factors = [first] * last if self._kind == _POWER else self.args[:: 1 if back else -1]
        return reduce(lambda y, a: times(a, y), factors, x) if factors else x.copy()

    def _matvec(self, x: Array) -> Any:
        return self._product(x, "matvec", back=False)

    def _rmatvec(self, x: Array) -> Any:
        return self._product(x, "matvec", back=True)

    def _matmat(self, x: Array) -> Any:
        return self._product(x, "matmat", back=False)

    def _rmatmat(self, x: Array) -> Any:
        return self._product(x, "matmat", back=True)


def from_methods(A: Any) -> LinearOperator:
    """An operator for an object with a `shape` and a `matvec`. SciPy's own multiply on the host."""
    if isinstance(A, LinearOperator):
        return A
    methods = [name for name in ("matvec", "rmatvec", "matmat", "rmatmat") if hasattr(A, name)]
    products = {name: getattr(A, name) for name in methods}
    if is_scipys(A):
        call = partial(on_host, "scipy.sparse.linalg.LinearOperator", "its products are SciPy's")
        products = {name: partial(call, product) for name, product in products.items()}
    return _Functions(A.shape, dtype=getattr(A, "dtype", None), **products)
