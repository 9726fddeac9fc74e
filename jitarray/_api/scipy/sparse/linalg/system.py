"""The arguments of the solvers of square systems."""

from collections.abc import Callable, Iterator
from itertools import islice
from types import SimpleNamespace
from typing import Any, TypeAlias

import numpy as np

from ..... import _dtypes
from ....._array import Array
from ....arguments import ArrayLike
from ....creation import zeros_like
from .matrices import MatrixOperator, device_for, matrix_of
from .operators import LinearOperator, as_array
from .steps import Steps, length, read, steps_ahead

Callback: TypeAlias = Callable[[Any], Any] | None


class System:
    """A x = b, with a first guess and a preconditioner, in one floating dtype."""

    def __init__(self, name: str, A: Any, b: ArrayLike, x0: ArrayLike, M: Any) -> None:
        device = device_for(name, A, b, x0, M)
        self.name, self.a = name, matrix_of(name, A, device)
        if M is None and hasattr(A, "psolve"):
            M = SimpleNamespace(shape=self.a.shape, matvec=A.psolve, dtype=self.a.dtype)
        self.m = None if M is None else matrix_of(name, M, device)
        if self.m is not None and self.m.shape != self.a.shape:
            raise ValueError(f"{name}: A has shape {self.a.shape}, and M {self.m.shape}")
        b = self._vector("b", as_array(b, device))
        given = map(np.dtype, (self.a.dtype, b.dtype))
        dtype = np.result_type(*(each if each.char in "fdFD" else float for each in given))
        self.b = b.astype(_dtypes.nearest(dtype, device.has_float64))
        self.x, self.r = zeros_like(self.b), self.b
        if isinstance(x0, str) and x0 != "Mb":
            raise ValueError(f"{name}: x0 must be a vector or 'Mb', got {x0!r}")
        if x0 is not None:
            guess = self.precondition(self.b) if isinstance(x0, str) else as_array(x0, device)
            self.x = self._vector("x0", guess).astype(self.b.dtype)
            self.r = self.b - self.times(self.x) if self.x.any() else self.b
        self.size = float(length(self.b))

    def _vector(self, role: str, x: Array) -> Array:
        n = self.a.shape[0]
        if x.shape not in ((n,), (n, 1)):
            raise ValueError(f"{self.name}: A has shape {self.a.shape}, and {role} {x.shape}")
        return x.reshape(n)

    def times(self, x: Array) -> Array:
        return self._product(self.a, x)

    def precondition(self, x: Array) -> Array:
        return x if self.m is None else self._product(self.m, x)

    def _product(self, operator: LinearOperator, x: Array) -> Array:
        if type(operator) is MatrixOperator and operator.dtype == x.dtype:
            return operator.A @ x
        if operator._is_plain:
            return operator.matvec(x).astype(x.dtype, casting="same_kind", copy=False)
        # The user's function may write to its argument, or return a buffer that it uses again.
        return operator.matvec(x.copy()).astype(x.dtype, casting="same_kind")

    def tolerance(self, rtol: float, atol: Any) -> float:
        """The residual's length that ends an iteration."""
        if atol is None or isinstance(atol, str) or atol < 0:
            raise ValueError(f"{self.name}: atol must be a number, and not negative, got {atol!r}")
        return max(float(atol), float(rtol) * self.size)

    def ahead(self, callback: Callback) -> int:
        """How many steps may be queued at once."""
        return 1 if callback else steps_ahead(self.b, self.a, self.m)

    def read(self, steps: Steps, count: int, callback: Callback) -> Iterator[Any]:
        """The first `count` steps, with their figures on the host."""
        return read(islice(steps, max(0, count)), self.ahead(callback))
