"""Arrays and sparse arrays as operators."""

from __future__ import annotations

from typing import Any

import numpy as np

from ....._array import Array
from ....._runtime.device import Device
from ....arguments import device_among
from ....execution import default_device
from ....manipulation import atleast_2d
from ...host import replaces, theirs
from ..base import Sparse, is_sparse
from ..classes import csr_array
from .operators import LinearOperator, as_array, from_methods, is_scipys


class MatrixOperator(LinearOperator):
    """A dense or a sparse array."""

    _is_plain = True

    def __init__(self, A: Any) -> None:
        super().__init__(A.dtype, A.shape)
        self.A, self.args = A, (A,)
        self._kept: MatrixOperator | None = None

    @property
    def _device(self) -> Device:  # type: ignore[override]
        return self.A.device

    def _matvec(self, x: Array) -> Any:
        return self.A @ x if x.ndim == 1 else super()._matvec(x)

    def _matmat(self, x: Array) -> Any:
        if x.ndim <= 2 or isinstance(self.A, Array):
            return self.A @ x
        columns = x.swapaxes(0, -2)
        product = self.A @ columns.reshape(len(columns), -1)
        return product.reshape(len(product), *columns.shape[1:]).swapaxes(0, -2)

    def _adjoint(self) -> LinearOperator:
        if self._kept is None:
            a = self.A.conj() if self.dtype.kind == "c" else self.A
            self._kept = MatrixOperator(a.mT if isinstance(a, Array) else a.T.tocsr())
        return self._kept

    def _host_bytes(self) -> int:
        return self.A.nbytes if isinstance(self.A, Array) else self.A._host_bytes()

    def _on_host(self) -> Any:
        matrix = self.A.to_numpy() if isinstance(self.A, Array) else self.A._on_host()
        return theirs("scipy.sparse.linalg").aslinearoperator(matrix)


def device_for(name: str, *values: Any) -> Device:
    """The device of the first operator or array that has one."""
    own = (
        x._device if isinstance(x, LinearOperator) else x.device
        for x in values
        if isinstance(x, LinearOperator | Sparse | Array)
    )
    return next(filter(None, own), None) or device_among(name, ())


def operator_of(name: str, A: Any, device: Device) -> LinearOperator:
    """`aslinearoperator`, which copies what is on the host to a device."""
    if is_scipys(A) and type(A).__name__ == "MatrixLinearOperator":
        A = A.A
    if isinstance(A, Sparse) and A.format == "csr" and not A._is_matrix:
        return MatrixOperator(A)
    if is_sparse(A):
        with default_device(device):
            return MatrixOperator(csr_array(A))
    if isinstance(A, Array | np.ndarray):
        return MatrixOperator(atleast_2d(as_array(A, device)))
    if not (hasattr(A, "shape") and hasattr(A, "matvec")):
        raise TypeError(f"{name}: a {type(A).__name__} has no shape and matvec")
    return from_methods(A)


def matrix_of(name: str, A: Any, device: Device, square: bool = True) -> LinearOperator:
    """The same for a solver, which takes no stack."""
    operator = operator_of(name, A, device)
    if operator.ndim != 2 or (square and operator.shape[0] != operator.shape[1]):
        raise ValueError(f"{name}: needs a {'square ' * square}matrix, got shape {operator.shape}")
    return operator


@replaces("scipy.sparse.linalg")
def aslinearoperator(A: Any) -> LinearOperator:
    """An operator for an array, a sparse array, or an object with a `shape` and a `matvec`."""
    return operator_of("aslinearoperator", A, device_for("aslinearoperator", A))
