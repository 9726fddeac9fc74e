"""What NumPy does when it is given one of our arrays.

A call goes to our function of the same name. If we have none, or it raises `Unsupported`, NumPy
itself gets the call, on host copies.
"""

import inspect
import sys
from collections.abc import Callable, Collection
from contextvars import copy_context
from functools import cache, partial
from typing import Any

import numpy as np

from .._api import special
from .._api.fallback import on_host
from .._api.registry import FUNCTIONS, has_its_own, name_of, needs_host_copies
from .._api.ufunc import ufunc as Ufunc
from .._array import Array
from .._engine.nodes import View
from .._errors import Unsupported
from .._routines import host, sharing
from .._routines.elementwise import apply_to_pair, in_c_order
from .._routines.host import Handle
from .._routines.special import special as compute_special
from .._runtime.discovery import chosen_device
from .._scalar import wrap
from .callers import may_have_writable_copy

_NO_VALUE = np._NoValue
_NO_FUNCTION = "jitarray has no such function"


def to_ndarray(view: View, dtype: Any, copy: bool | None) -> host.HostArray:
    """A host copy; with `copy` False, the same memory."""
    converts = dtype is not None and np.dtype(dtype) != view.dtype
    if copy is False:
        reason = f"{view.dtype} must be converted" if converts else sharing.obstacle(view.device)
        if reason:
            raise ValueError(f"__array__: copy=False is impossible, since {reason}")
        return sharing.to_shared_host(view)
    data = host.to_host_in_order(view)
    if copy or converts or view.storage.is_scalar or may_have_writable_copy():
        return np.asarray(data, dtype)
    # NumPy would give the same memory, so a write to this copy would be lost. A view of a
    # read-only array can't be made writable again.
    for each in (data, data.base):
        if each is not None:
            each.flags.writeable = False
    return data.view()


@cache
def _special(ufunc: np.ufunc) -> Ufunc | None:
    """Our form of one of SciPy's ufuncs. Anyone can make another with the same name."""
    name = ufunc.__name__
    if getattr(sys.modules.get("scipy.special._ufuncs"), name, None) is not ufunc:
        return None
    ours = getattr(special, name, None)
    return ours and Ufunc(ufunc, partial(compute_special, name), ours.__doc__)


def _refuse_unfinished_mean(method: str, out: tuple[Any, ...]) -> None:
    """An ndarray's `mean`, `var` and `std` divide their sums in `out` only if it is an ndarray."""
    if method == "reduce" and out and isinstance(out[0], Array):
        frame = sys._getframe(3)
        in_numpy = frame.f_globals.get("__name__", "").startswith("numpy.")
        if in_numpy and frame.f_code.co_name in ("_mean", "_var"):
            raise TypeError(
                "out: an ndarray's mean, var and std can't write to a jitarray array; "
                "call the function instead, as in numpy.mean(a, out=x)"
            )


def run_ufunc(
    array: Handle, ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]
) -> Any:
    """The answer of `array.__array_ufunc__`."""
    # A NumPy scalar's operators come this way, in the innermost loops of many programs.
    is_plain = method == "__call__" and not options and len(inputs) == 2
    row = getattr(FUNCTIONS.get(ufunc), "row", "") if is_plain else ""
    if row and all(map(in_c_order, inputs)):
        return wrap(apply_to_pair(row, *inputs))
    out = options.get("out", ())
    kinds = map(type, (*inputs, *out, options.get("where")))
    foreign = [kind for kind in kinds if has_its_own("__array_ufunc__", kind)]
    # pandas refuses every array type that it doesn't know, so it gets host copies.
    if not all(map(needs_host_copies, foreign)):
        return NotImplemented
    _refuse_unfinished_mean(method, out)
    reason: object = _NO_FUNCTION
    if ours := FUNCTIONS.get(ufunc) or _special(ufunc):
        given = {name: value for name, value in options.items() if value is not _NO_VALUE}
        try:
            return _beside(array, ours.call, method, inputs, given)
        except Unsupported as error:
            reason = error
    original = getattr(ufunc, method)
    return on_host(name_of(original), reason, original, *inputs, **options)


def _beside(array: Handle, function: Callable[..., Any], *args: Any) -> Any:
    """Make new arrays on the device of the one that NumPy asked, as `like=` wants."""
    context = copy_context()
    context.run(chosen_device.set, array._view.device)
    return context.run(function, *args)


@cache
def _parameters(function: Callable[..., Any]) -> tuple[list[Any], Collection[str] | None]:
    """The defaults by position, and the names that it takes; None if it takes any."""
    found = inspect.signature(function).parameters
    takes_any = any(p.kind is p.VAR_KEYWORD for p in found.values())
    return [p.default for p in found.values()], None if takes_any else found.keys()


def _call(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Call ours as NumPy's was called. NumPy marks what was left out with a value of its own."""
    defaults, names = _parameters(function)
    given = {name: value for name, value in kwargs.items() if value is not _NO_VALUE}
    if names is not None and (unknown := [name for name in given if name not in names]):
        raise Unsupported(f"jitarray's has no option {unknown[0]}")
    return function(*[defaults[k] if x is _NO_VALUE else x for k, x in enumerate(args)], **given)


def run_function(
    array: Handle,
    function: Callable[..., Any],
    kinds: Collection[type],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> Any:
    """The answer of `array.__array_function__`."""
    foreign = [kind for kind in kinds if has_its_own("__array_function__", kind)]
    if not all(map(needs_host_copies, foreign)):
        return NotImplemented
    reason: object = _NO_FUNCTION
    if ours := FUNCTIONS.get(function):
        try:
            return _beside(array, _call, ours, args, kwargs)
        except Unsupported as error:
            reason = error
    # Without its dispatcher, since that might find our arrays in a container that we don't open.
    plain = function if foreign else getattr(function, "__wrapped__", function)
    return on_host(name_of(function), reason, plain, *args, **kwargs)
