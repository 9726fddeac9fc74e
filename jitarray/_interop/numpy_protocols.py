"""What NumPy does when it is given one of our arrays.

A call runs on the device if we have its function, its options and its dtypes. An implementation
that lacks one returns NotImplemented, or raises TypeError or OverflowError. Then NumPy itself gets
the call, on host copies: it gives either the right answer or its own error.
"""

import inspect
from collections.abc import Callable, Collection
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .._api.creation import asarray
from .._array import Array
from .._lazy.graph import View
from .._routines import host, sharing
from .numpy_calls import algebra, creation, shapes, ufuncs, values, writes
from .numpy_calls.fallback import on_host

FUNCTIONS: dict[Any, Callable[..., Any]] = {
    **algebra.TABLE, **creation.TABLE, **shapes.TABLE, **values.TABLE, **writes.TABLE
}  # fmt: skip
# Options that permit a shortcut or choose an algorithm, and never change a value.
_HINTS = frozenset(("subok", "overwrite_input", "assume_unique", "sorted"))


def to_ndarray(view: View, dtype: Any, copy: bool | None) -> host.HostArray:
    """A host copy; with `copy` False, the same memory."""
    if copy is not False:
        return np.asarray(host.to_host(view), dtype)
    converts = dtype is not None and np.dtype(dtype) != view.dtype
    reason = f"{view.dtype} must be converted" if converts else sharing.obstacle(view.device)
    if reason:
        raise ValueError(f"__array__: copy=False is impossible, since {reason}")
    return sharing.to_shared_host(view)


def _has_its_own(protocol: str, kind: type) -> bool:
    """Whether a type from another library answers to a protocol."""
    method = getattr(kind, protocol, None)
    return method not in (None, getattr(np.ndarray, protocol)) and not issubclass(kind, Array)


def _attempt(function: Callable[..., Any], *args: Any, **options: Any) -> Any:
    try:
        return function(*args, **options)
    except (TypeError, OverflowError):
        return NotImplemented


def run_ufunc(
    array: Array, ufunc: np.ufunc, method: str, inputs: tuple[Any, ...], options: dict[str, Any]
) -> Any:
    """The answer of `array.__array_ufunc__`."""
    kinds = map(type, (*inputs, *options.get("out", ()), options.get("where")))
    foreign = [kind for kind in kinds if _has_its_own("__array_ufunc__", kind)]
    # pandas refuses every array type that it doesn't know, so it gets host copies.
    if not all(hasattr(kind, "__pandas_priority__") for kind in foreign):
        return NotImplemented
    result = NotImplemented
    if not foreign:
        result = _attempt(ufuncs.run, array, ufunc, method, inputs, dict(options))
    return on_host(getattr(ufunc, method), inputs, options) if result is NotImplemented else result


class _Signature(NamedTuple):
    # The parameters that may be given by position, of which the first few are the operands.
    names: tuple[str, ...]
    operands: int
    defaults: dict[str, Any]


@cache
def _signature(function: Callable[..., Any]) -> _Signature:
    try:
        found = list(inspect.signature(function).parameters.values())
    except ValueError:
        # Before NumPy 2.4 a function in C has none, so ours for those take NumPy's positions.
        found = []
    positional = [p for p in found if p.kind <= p.POSITIONAL_OR_KEYWORD]
    operands = sum(p.default is p.empty or p.kind is p.POSITIONAL_ONLY for p in positional)
    return _Signature(
        tuple(p.name for p in positional), operands, {p.name: p.default for p in found}
    )


def _is_default(value: Any, default: Any) -> bool:
    return value is default or (type(value) in (str, int, float) and value == default)


def _arguments(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """The operands by position, and by name the options that differ from NumPy's defaults."""
    names, count, defaults = _signature(function)
    named = dict(zip(names[count:], args[count:]), **kwargs)
    if names:
        args = (*args[:count], *(named.pop(k) for k in names[len(args) : count] if k in named))
    return args, {
        name: value
        for name, value in named.items()
        if name not in _HINTS and not (name in defaults and _is_default(value, defaults[name]))
    }


def _on_device(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    operands, options = _arguments(function, args, kwargs)
    out = options.pop("out", None)
    result = _attempt(FUNCTIONS[function], *operands, **options)
    if out is None or result is NotImplemented:
        return result
    # Each of NumPy's functions has its own rules for an `out` of another dtype or shape.
    if not isinstance(out, Array | np.ndarray) or out.dtype != result.dtype:
        return NotImplemented
    if out.shape != result.shape or (isinstance(out, Array) and out.device is not result.device):
        return NotImplemented
    out[...] = result
    return out


def run_function(
    array: Array,
    function: Callable[..., Any],
    kinds: Collection[type],
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
) -> Any:
    """The answer of `array.__array_function__`."""
    if any(_has_its_own("__array_function__", kind) for kind in kinds):
        return NotImplemented
    if function is np.empty_like:
        creation.refuse_fields(kwargs.get("dtype"))
    result: Any = NotImplemented
    if function in creation.WITH_LIKE:
        if maker := creation.WITH_LIKE[function]:
            options = {name: value for name, value in kwargs.items() if name != "device"}
            result = _attempt(maker, array.device, *args, **options)
        if result is NotImplemented:
            result = asarray(on_host(function, args, kwargs), device=array.device)
    elif function in FUNCTIONS:
        result = _on_device(function, args, kwargs)
    if result is not NotImplemented:
        return result
    # Without its dispatcher, since that might find our arrays in a container that we don't open.
    return on_host(getattr(function, "__wrapped__", function), args, kwargs)
