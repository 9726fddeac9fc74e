"""The names of NumPy's that jitarray lacks: why, and what asking for one does."""

import importlib
from collections.abc import Callable
from typing import Any

from . import registry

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
    "NumPy's own tools": "core ctypeslib f2py get_include test",
}
LEFT_OUT = {name: reason for reason, names in _REASONS.items() for name in names.split()}


def missing_names(numpy_module: str) -> Callable[[str], Any]:
    """The `__getattr__` for our form of one of NumPy's modules."""
    ours = numpy_module.replace("numpy", "jitarray", 1)

    def __getattr__(name: str) -> Any:
        message = f"module {ours!r} has no attribute {name!r}"
        if name.startswith("__"):
            raise AttributeError(message)
        theirs = importlib.import_module(numpy_module)
        if registry.stands_in_for_numpy:
            return getattr(theirs, name)
        if numpy_module == "numpy" and name in LEFT_OUT:
            message += f": it leaves out {LEFT_OUT[name]}"
        if name in getattr(theirs, "__all__", ()):
            message += f". Use {numpy_module}.{name}, which works on the host."
        raise AttributeError(message)

    return __getattr__
