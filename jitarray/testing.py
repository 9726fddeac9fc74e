"""NumPy's assertions, for jitarray's arrays too. They compare copies on the host."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy.testing

from ._api.fallback import mapped
from ._array import Array
from ._scalar import ArrayScalar

__all__ = list(numpy.testing.__all__)


def _on_host(value: Any) -> Any:
    if isinstance(value, ArrayScalar):
        return value._value()
    return value.to_numpy() if isinstance(value, Array) else value


def _comparing(check: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(check)
    def call(*args: Any, **kwargs: Any) -> Any:
        __tracebackhide__ = True
        return check(*mapped(_on_host, args), **mapped(_on_host, kwargs))

    return call


def __getattr__(name: str) -> Any:
    found = getattr(numpy.testing, name) if not name.startswith("__") else None
    if found is None:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    compares = name.endswith(("equal", "allclose", "less", "ulp", "compare"))
    return _comparing(found) if compares else found
