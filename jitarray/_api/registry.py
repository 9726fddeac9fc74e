"""Which of our functions stands for each of NumPy's, and what happens where the device can't.

`xp.f(x)`, `np.f(x)` and `x.f()` all reach the one function that `mirrors` registers.
"""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np

from .._array import Array
from .._errors import Unsupported
from .fallback import leaves, on_host

_Function = TypeVar("_Function", bound=Callable[..., Any])

# By NumPy's function or ufunc. These raise Unsupported where the public ones might not.
FUNCTIONS: dict[Any, Any] = {}
# `python -m jitarray run` sets this: its script asked for NumPy, so all of NumPy must work.
stands_in_for_numpy = False
# NumPy passes these on to an object's own method. A pandas mean skips NaN, and keeps its labels.
_METHOD_FIRST = frozenset(
    """all any argmax argmin argsort clip cumprod cumsum max mean min nonzero prod repeat reshape
    round searchsorted squeeze std sum swapaxes take transpose var""".split()
)


def has_its_own(protocol: str, kind: type) -> bool:
    """Whether a type from another library answers to one of NumPy's protocols."""
    method = getattr(kind, protocol, None)
    return method not in (None, getattr(np.ndarray, protocol)) and not issubclass(kind, Array)


def is_subclass(kind: type) -> bool:
    """Whether a type is an ndarray with more meaning than its numbers: a mask, say, or units."""
    return issubclass(kind, np.ndarray) and kind not in (np.ndarray, np.memmap)


def is_scipys_sparse(x: Any, kind: str = "") -> bool:
    """Whether `x` is one of SciPy's own sparse arrays, or of its class of that name."""
    module = sys.modules.get("scipy.sparse")
    kinds = [getattr(module, name, ()) for name in ([kind] if kind else ["sparray", "spmatrix"])]
    return issubclass(type(x), tuple(kinds))


def refuse_foreign(name: str, value: Any, protocol: str) -> None:
    """Raise Unsupported for an object that must be given the call, and not be read as numbers."""
    if is_subclass(type(value)) or has_its_own(protocol, type(value)):
        raise Unsupported(f"{name}: a {type(value).__name__} has rules of its own")


def name_of(function: Any) -> str:
    """How a user would write one of NumPy's functions, or a method of a ufunc."""
    if isinstance(ufunc := getattr(function, "__self__", None), np.ufunc):
        return f"{ufunc.__name__}.{function.__name__}".removesuffix(".__call__")
    module = getattr(function, "__module__", None) or ""
    return f"{module}.{function.__name__}".removeprefix("numpy").lstrip(".")


def leave_to_numpy(
    error: Unsupported, original: Any, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    """What a public function gives when ours raised `error`. Call it from that function itself."""
    # A function that is made of others is given to NumPy as a whole.
    caller = sys._getframe(2).f_globals.get("__name__", "")
    if caller.startswith("jitarray._api"):
        raise error
    kinds = set(map(type, leaves((args, kwargs))))

    protocols = "__array_ufunc__", "__array_function__"
    foreign = [k for k in kinds if is_subclass(k) or any(has_its_own(p, k) for p in protocols)]
    # xarray puts its labels, which are often dates or strings, through its data's namespace.
    if not (foreign or stands_in_for_numpy or caller.startswith("xarray.")):
        raise error
    if foreign and not any(map(needs_host_copies, foreign)):
        return original(*args, **kwargs)
    return on_host(name_of(original), error, original, *args, **kwargs)


def needs_host_copies(kind: type) -> bool:
    """Whether another library's type works only beside ndarrays, as pandas's do."""
    return is_subclass(kind) or hasattr(kind, "__pandas_priority__")


def recent(name: str) -> Any:
    """One of NumPy's functions that the installed release may not have yet."""

    def missing(*args: Any, **kwargs: Any) -> Any:
        raise Unsupported(f"{name}: these arguments need NumPy's own, which {np.__version__} lacks")

    missing.__name__, missing.__module__ = name, "numpy"
    return getattr(np, name, missing)


def mirrors(original: Any, *aliases: Any) -> Callable[[_Function], _Function]:
    """Make a function public, as our form of one of NumPy's and of its other names."""

    def register(function: _Function) -> _Function:
        name = function.__name__
        asks_first = name in _METHOD_FIRST

        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                if asks_first and args and type(args[0]) is not Array and hasattr(args[0], name):
                    refuse_foreign(name, args[0], "__array_ufunc__")
                return function(*args, **kwargs)
            except Unsupported as error:
                return leave_to_numpy(error, original, args, kwargs)

        FUNCTIONS.update(dict.fromkeys((original, *aliases), function))
        return call  # type: ignore[return-value]

    return register
