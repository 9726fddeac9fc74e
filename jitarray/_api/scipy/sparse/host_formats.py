"""The formats that stay on the host: SciPy's classes, whose CSR, CSC and COO forms are ours."""

import sys
from abc import ABCMeta
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from ...._errors import Unsupported
from ..host import theirs
from .base import CLASSES
from .lending import in_library

FORMATS = ("bsr", "dia", "dok", "lil")
NAMES = frozenset(f"{format}_{kind}" for format in FORMATS for kind in ("array", "matrix"))


class _AsItsBase(ABCMeta):
    def __instancecheck__(cls, x: Any) -> bool:
        is_ours = cls.__module__ == "jitarray.scipy.sparse"
        return issubclass(type(x), cls.__bases__[0] if is_ours else cls)


def on_device(x: Any) -> Any:
    """One of SciPy's arrays as ours, if we have its format, its rank and its dtype."""
    with suppress(Unsupported):
        return CLASSES[type(x).__name__](x) if type(x).__name__ in CLASSES else x
    return x


def _uploading(original: Callable[..., Any]) -> Callable[..., Any]:
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        result, caller = original(self, *args, **kwargs), sys._getframe(1)
        while caller.f_code.co_name == "asformat" and in_library(caller) and caller.f_back:
            caller = caller.f_back
        is_inside = in_library(caller) or caller.f_globals.get("__package__") == __package__
        return result if is_inside else on_device(result)

    return method


@cache
def host_class(name: str) -> type:
    """The subclass of one of SciPy's classes, such as "lil_array"."""
    base = getattr(theirs("scipy.sparse"), name)
    members: dict[str, Any] = {"__module__": "jitarray.scipy.sparse", "__doc__": base.__doc__}
    members |= {each: _uploading(getattr(base, each)) for each in ("tocsr", "tocsc", "tocoo")}
    return _AsItsBase(name, (base,), members)
