"""Sparse factorisations. They are host fallbacks, and so is each solve with their factors."""

from collections.abc import Callable
from typing import Any

from ....fallback import on_host
from ...host import theirs

_MODULE = "scipy.sparse.linalg"
_REASON = "jitarray has no sparse factorisation"


class Factors:
    """SciPy's `SuperLU`, whose own `solve` takes only ndarrays."""

    def __init__(self, factors: Any) -> None:
        self._factors = factors

    def __getattr__(self, name: str) -> Any:
        return getattr(vars(self).get("_factors"), name)

    def solve(self, rhs: Any, trans: str = "N") -> Any:
        """The solution for one or more right-hand sides, as an ndarray."""
        return on_host(f"{_MODULE}.SuperLU.solve", _REASON, self._factors.solve, rhs, trans)


def _factorising(name: str, wrap: Callable[[Any], Any]) -> Callable[..., Any]:
    def call(*args: Any, **kwargs: Any) -> Any:
        original = getattr(theirs(_MODULE), name)
        return wrap(on_host(f"{_MODULE}.{name}", _REASON, original, *args, **kwargs))

    call.__name__ = call.__qualname__ = name
    call.__doc__ = f"SciPy's `{name}`, on the host. What it gives takes our arrays too."
    return call


def _solving(solve: Callable[..., Any]) -> Callable[..., Any]:
    return lambda rhs: on_host(f"{_MODULE}.factorized", _REASON, solve, rhs)


splu, spilu = _factorising("splu", Factors), _factorising("spilu", Factors)
factorized = _factorising("factorized", _solving)
