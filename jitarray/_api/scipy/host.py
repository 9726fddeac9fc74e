"""Where `jitarray.scipy` leaves a call to SciPy itself, which is imported only then."""

import importlib
import inspect
import os
import sys
from collections.abc import Callable
from functools import cache, wraps
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from types import ModuleType
from typing import Any, TypeVar

from ..._array import Array
from ..._errors import Unsupported
from ..fallback import leaves, on_host

_Function = TypeVar("_Function", bound=Callable[..., Any])

# With SCIPY_ARRAY_API set, these compute on the device by themselves.
_ARRAY_API = ("scipy.stats", "scipy.integrate", "scipy.differentiate")


def theirs(module: str) -> ModuleType:
    """One of SciPy's own modules, such as "scipy.signal"."""
    if not find_spec("scipy"):
        raise ModuleNotFoundError(f"this needs {module}: install jitarray[scipy]", name="scipy")
    return importlib.import_module(module)


def replaces(module: str) -> Callable[[_Function], _Function]:
    """Make a function public, as our form of the one of its name in one of SciPy's modules.

    If it raises Unsupported, SciPy's runs on the host instead.
    """

    def register(function: _Function) -> _Function:
        name = function.__name__

        @wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            try:
                return function(*args, **kwargs)
            except Unsupported as error:
                # A function that is made of others is given to SciPy as a whole.
                if sys._getframe(1).f_globals.get("__name__", "").startswith("jitarray._api"):
                    raise
                original = getattr(theirs(module), name)
                return on_host(f"{module}.{name}", error, original, *args, **kwargs)

        return call  # type: ignore[return-value]

    return register


@cache
def _fallback(name: str, original: Callable[..., Any], is_design: bool) -> Callable[..., Any]:
    @wraps(original)
    def call(*args: Any, **kwargs: Any) -> Any:
        if is_design and not any(isinstance(x, Array) for x in leaves((args, kwargs))):
            return original(*args, **kwargs)
        return on_host(name, "jitarray has no such function", original, *args, **kwargs)

    # So that it pickles by the name at which it is found.
    call.__module__, _, call.__qualname__ = f"jitarray.{name}".rpartition(".")
    return call


def missing_names(module: str, passed_through: str = "", designs: str = "") -> Callable[[str], Any]:
    """The `__getattr__` for our form of one of SciPy's modules.

    A function is a host fallback, unless it is among the names in `passed_through`, or that is
    "*". Classes, ufuncs and constants are SciPy's own. So are `designs`, unless SCIPY_ARRAY_API is
    set: then they would refuse a mix of our arrays and ndarrays, so ours are copied for them.
    """
    as_they_are = passed_through.split()

    def __getattr__(name: str) -> Any:
        path = f"{module}.{name}"
        if name.startswith("__") and name != "__version__":
            raise AttributeError(f"module 'jitarray.{module}' has no attribute {name!r}")
        if hasattr(sys.modules[f"jitarray.{module}"], "__path__") and find_spec(f"jitarray.{path}"):
            return importlib.import_module(f"jitarray.{path}")
        found = getattr(theirs(module), name)
        is_left = name in as_they_are or as_they_are == ["*"] or not inspect.isroutine(found)
        if (is_design := name in designs.split()) and not os.environ.get("SCIPY_ARRAY_API"):
            return found
        return found if is_left else _fallback(path, found, is_design)

    return __getattr__


class StandIns:
    """Lets `import` find a form of each public module of SciPy's of which we have none."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        module = name.removeprefix("jitarray.")
        if not name.startswith("jitarray.scipy.") or "._" in name or not find_spec("scipy"):
            return None
        parent = theirs(module.rpartition(".")[0])
        if not (hasattr(parent, "__path__") and find_spec(module)):
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__.removeprefix("jitarray.")
        on_device = os.environ.get("SCIPY_ARRAY_API") and name.startswith(_ARRAY_API)
        as_it_is = on_device or name == "scipy.signal.windows"
        vars(module)["__getattr__"] = missing_names(name, "*" if as_it_is else "")
