"""How a sparse array meets SciPy's own, and libraries that know no other.

Such a library gets SciPy's form of the array, as a host fallback. That stays on loan until the
array or its transpose is next used here, when what was written to it comes back.
"""

from __future__ import annotations

import sys
import weakref
from collections.abc import Callable
from functools import cache, wraps
from importlib.util import find_spec
from types import FrameType
from typing import TYPE_CHECKING, Any

import numpy as np

from ...._errors import Unsupported, warn
from ...._routines import host, indexing
from ...fallback import changes, on_host
from ..host import theirs
from .vectors import Watch

if TYPE_CHECKING:
    from .base import Sparse

# These pass `data` and `indices` to compiled code, or to a library that does.
_LIBRARIES = frozenset("scipy sklearn skimage statsmodels pandas networkx xgboost lightgbm".split())
_OPERATORS = ("__add__", "__sub__", "_matmul_dispatch", "_comparison")


@cache
def _is_library(module: str) -> bool:
    # Their tests use arrays as any program does.
    return module.partition(".")[0] in _LIBRARIES and ".tests." not in module


def in_library(frame: FrameType) -> bool:
    return _is_library(frame.f_globals.get("__name__", ""))


def passes_for_scipys(frame: Any) -> bool:
    """Whether the code that asks for an array's class should be told of SciPy's."""
    while frame.f_back and frame.f_globals.get("__name__") == "abc":
        frame = frame.f_back
    if frame.f_code.co_name == "issparse" and in_library(frame):
        # An operator of SciPy's arrays leaves a stranger to the reflected one, which is ours.
        return not (frame.f_back.f_code.co_name in _OPERATORS and in_library(frame.f_back))
    return in_library(frame)


def vectors_of(x: Any) -> tuple[Any, ...]:
    """The values and the indices of a CSR, CSC or COO array, ours or SciPy's."""
    return (x.data, *x.coords) if x.format == "coo" else (x.data, x.indices, x.indptr)


def warn_of_cost(message: str) -> None:
    if find_spec("scipy"):
        warn(message, theirs("scipy.sparse").SparseEfficiencyWarning)


class Loan:
    """SciPy's form of an array, and what it held at first."""

    def __init__(self, array: Sparse) -> None:
        self.copy, self._ours = array.to_scipy(), vectors_of(array)
        self._shape, self.watch = self.copy.shape, Watch(*self._ours)
        self.array, self._lent = weakref.ref(array), vectors_of(self.copy)
        self._before = [each.copy() for each in self._lent]

    def end(self) -> bool:
        """Bring back what was written. False if that can't be done in place."""
        now = vectors_of(self.copy)
        for each in (*now, *self._lent):
            # Or a write by whoever kept it would be lost.
            each.flags.writeable = False
        pairs = zip(now, self._before)
        if self.copy.shape != self._shape or any(
            (new.shape, new.dtype) != (old.shape, old.dtype) for new, old in pairs
        ):
            return False
        for ours, new, old in zip(self._ours, now, self._before):
            if (changed := changes(np.ascontiguousarray(new), old)).any():
                indexing.write_where(*host.views_of("sparse", ours, changed, new))
        return True


def is_lent(array: Sparse) -> bool:
    """Whether SciPy's form of this array is on loan, and hasn't fallen behind it."""
    loan = array._held.pattern.loan
    return bool(loan) and loan.array() is array and loan.watch.holds()


def lent(
    array: Sparse, reason: object = "a library that needs SciPy's arrays was given one"
) -> Any:
    """SciPy's form of an array, with a fallback's warning unless it is on loan already."""
    if is_lent(array):
        return array._held.pattern.loan.copy
    return on_host(f"scipy.sparse.{array._kind()}", reason, lambda copy: copy, array)


def left_to_scipy(array: Sparse, name: str, reason: object, *args: Any, **kwargs: Any) -> Any:
    """The result of SciPy's method of this name."""

    def call(copy: Any, *args: Any, **kwargs: Any) -> Any:
        result = getattr(copy, name)(*args, **kwargs)
        return array if result is copy else result

    return on_host(f"scipy.sparse.{array._kind()}.{name}", reason, call, array, *args, **kwargs)


def guarded(name: str, method: Callable[..., Any], accessor: Any = None) -> Callable[..., Any]:
    """A public method, or with `getattr` or `setattr` an accessor, that minds loans and callers."""

    @wraps(method)
    def call(self: Sparse, /, *args: Any, **kwargs: Any) -> Any:
        caller = sys._getframe(1).f_globals.get("__name__", "")
        if _is_library(caller):
            if accessor:
                return accessor(lent(self), name, *args)
            return getattr(lent(self), name)(*args, **kwargs)
        if self._held.pattern.loan:
            self._end_loan()
        try:
            return method(self, *args, **kwargs)
        except Unsupported as error:
            # A function that is made of others is given to SciPy as a whole.
            if accessor or caller.startswith("jitarray._api"):
                raise
            return left_to_scipy(self, name, error, *args, **kwargs)

    return call
