"""The names of NumPy's that jitarray lacks: why, and what asking for one does."""

import importlib
import inspect
import sys
from collections.abc import Callable
from functools import cache, wraps
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from . import registry
from .fallback import on_host

_REASONS = {
    "strings and bytes": "bytes_ char character flexible str_ strings",
    "dates and times": """busday_count busday_offset busdaycalendar datetime64 datetime_as_string
        datetime_data is_busday isnat timedelta64""",
    "records and objects": "fromregex object_ rec recarray record void",
    "long double": "clongdouble complex256 float128 longdouble",
    "subclasses of ndarray": "asmatrix bmat ma matrix memmap",
    "iterators over host memory": "nditer nested_iters",
    "classes for series, such as Chebyshev's": "polynomial",
    "annotations for ndarray": "typing",
    "names that NumPy has dropped": "in1d row_stack trapz",
    "NumPy's own tools": "core ctypeslib f2py get_include test",
}
LEFT_OUT = {name: reason for reason, names in _REASONS.items() for name in names.split()}


@cache
def _stand_in(numpy_module: str) -> ModuleType:
    """A module of ours with no names of its own, so that it borrows them all."""
    module = ModuleType(numpy_module.replace("numpy", "jitarray", 1))
    vars(module).update(__getattr__=missing_names(numpy_module), __path__=[])
    return sys.modules.setdefault(module.__name__, module)


def _borrowed(module: ModuleType, name: str) -> Any:
    """One of NumPy's own. A function among them is a host fallback like any other."""
    path = f"{module.__name__}.{name}"
    if not hasattr(module, name) and hasattr(module, "__path__") and find_spec(path):
        importlib.import_module(path)
    found = getattr(module, name)
    if isinstance(found, ModuleType) and found.__name__ == path and not name.startswith("_"):
        return _stand_in(path)
    if not inspect.isroutine(found):
        return found

    @wraps(found)
    def call(*args: Any, **kwargs: Any) -> Any:
        return on_host(name, "jitarray has no such function", found, *args, **kwargs)

    return call


def missing_names(numpy_module: str) -> Callable[[str], Any]:
    """The `__getattr__` for our form of one of NumPy's modules."""
    ours = numpy_module.replace("numpy", "jitarray", 1)

    def __getattr__(name: str) -> Any:
        message = f"module {ours!r} has no attribute {name!r}"
        if name.startswith("__"):
            raise AttributeError(message)
        theirs = importlib.import_module(numpy_module)
        if registry.stands_in_for_numpy:
            return _borrowed(theirs, name)
        if numpy_module == "numpy" and name in LEFT_OUT:
            message += f": it leaves out {LEFT_OUT[name]}"
        if name in getattr(theirs, "__all__", ()):
            message += f". Use {numpy_module}.{name}, which works on the host."
        raise AttributeError(message)

    return __getattr__
