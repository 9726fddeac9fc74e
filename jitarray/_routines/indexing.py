"""Reading and writing through an index key."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import _layout
from .._engine.nodes import View
from .._engine.record import copy
from .._engine.write import is_shared, scatter, write
from .._layout import Shape
from . import gather, host, keys
from .elementwise import apply, apply_to_pair, cast, warn_if_imaginary_lost, where
from .host import Handle
from .keys import Key
from .ranges import iota
from .shape import in_order, order_of, reshape


def _weighted_sum(key: Key, weights: Sequence[int]) -> View:
    """The key's index arrays, each times its weight, added up."""
    shapes = [indices.shape for indices in key.indices.values()]
    try:
        if len(shapes) > 1:
            _layout.broadcast_shapes("index", *shapes)
    except ValueError as error:
        raise (IndexError(error) if "broadcast" in str(error) else error) from None
    total: Any = None
    for indices, weight in zip(key.indices.values(), weights):
        term = apply_to_pair("multiply", indices, weight)
        total = term if total is None else apply_to_pair("add", total, term)
    return total


def _in_result(key: Key, per_index: View) -> View:
    """An array with one element for each index, lined up with the axes of the result."""
    trailing = key.base.ndim - len(key.indices) - key.position
    return reshape(per_index, per_index.shape + (1,) * trailing)


def _addresses(key: Key, start: int | None = None) -> View:
    """The address of each element that a key with arrays names, plus `start`."""
    base, at = key.base, key.position
    indexed = _weighted_sum(key, [base.strides[axis] for axis in key.indices])
    if len(key.indices) == base.ndim:
        return indexed if start is None else apply("add", indexed, start)
    others = [
        (n, s) for k, (n, s) in enumerate(zip(base.shape, base.strides)) if k not in key.indices
    ]
    shape, strides = zip(*others[:at], *[(1, 0)] * indexed.ndim, *others[at:])
    keys.check_rank(len(shape))
    return apply("add", _in_result(key, indexed), iota(base.device, shape, strides, start or 0))


def _is_lone_mask(entries: list[Any], shape: Shape) -> bool:
    return len(entries) == 1 and keys.is_mask(entries[0]) and entries[0].shape == shape


def _parts(key: Any) -> tuple[Any, ...]:
    return tuple(key) if isinstance(key, tuple) else (key,)


def get(x: View, key: Any) -> View:
    """x[key]"""
    parts = _parts(key)
    view: View | None = keys.plain_view(x, parts)
    if view is not None:
        # NumPy gives a scalar for one element, so `a[0], a[1] = a[1], a[0]` must swap.
        return view if view.ndim or has_ellipsis(key) else copy(view)
    return _get_at(x, key, parts)


def _get_at(x: View, key: Any, parts: tuple[Any, ...]) -> View:
    entries = keys.entries_of(x, parts)
    if _is_lone_mask(entries, x.shape):
        return gather.compress(x, entries[0])
    resolved = keys.resolve(x, entries)
    if resolved.indices:
        return gather.gather(resolved.base, _addresses(resolved))
    is_element = not resolved.base.ndim and not has_ellipsis(key)
    is_copy = is_element or _has_array(entries) or any(map(_is_array, parts))
    return copy(resolved.base) if is_copy else resolved.base


def _has_array(entries: list[Any]) -> bool:
    return not {View, np.ndarray}.isdisjoint(map(type, entries))


def has_ellipsis(key: Any) -> bool:
    """Whether a key that names one element gives a 0-d view of it, and not a scalar."""
    if not isinstance(key, tuple):
        return key is Ellipsis
    for part in key:
        if part is Ellipsis:
            return True
    return False


def _is_array(part: Any) -> bool:
    if isinstance(part, Handle):
        return not part._view.storage.is_scalar
    return isinstance(part, (View, np.ndarray))


def take(x: View, indices: View, axis: int) -> View:
    """The elements at valid, non-negative indices along one axis."""
    _layout.checked_shape("take", (*x.shape[:axis], *indices.shape, *x.shape[axis + 1 :]))
    return gather.gather(x, _addresses(Key(x, {axis: indices}, axis, True)))


def check_writable(name: str, x: View) -> None:
    """Refuse a write to a broadcast view, or to memory that was shared for reading."""
    if not x.writable:
        raise ValueError(f"{name}: the array of shape {x.shape} is read-only")


def fitted(value: View, shape: Shape) -> View:
    """`value`, checked to broadcast to `shape`. NumPy lets it have extra leading axes of size 1."""
    if value.shape == shape or not value.ndim:
        return value
    extra = max(0, value.ndim - len(shape))
    if math.prod(value.shape[:extra]) != 1 or not _layout.can_broadcast(value.shape[extra:], shape):
        raise ValueError(f"assignment: shape {value.shape} could not be broadcast to {shape}")
    return reshape(value, value.shape[extra:])


def write_where(x: View, mask: View, value: View) -> None:
    """Write `value` where a mask holds; both broadcast. No other thread's write is undone."""
    with x.device.lock:
        value = cast(value, x.dtype)
        if is_shared(x):
            # The lock doesn't stop the host, so the other elements must not be written at all.
            scatter(x, where(mask, iota(x.device, x.shape, x.strides, x.offset), -1), value)
        else:
            write(x, in_order(order_of(x), where, mask, value, x), temporary=True)


def flat_addresses(x: View, places: View) -> View:
    """The addresses for places in the C order of `x`. They count from its first element."""
    (_, (first,)), *later = _layout.collapse(zip(x.shape, zip(x.strides))) or [(1, (0,))]
    addresses: Any = 0
    for size, (stride,) in reversed(later):
        along = apply("multiply", apply("remainder", places, size), stride)
        addresses, places = apply("add", along, addresses), apply("floor_divide", places, size)
    return apply("add", apply("multiply", places, first), addresses)


def take_flat(x: View, places: View) -> View:
    """The elements at valid, non-negative places in the C order of `x`."""
    return gather.gather(x, flat_addresses(x, places))


def put_flat(x: View, places: View, values: View, may_repeat: bool = True) -> None:
    """Write at valid, non-negative places in the C order of `x`. Of repeats, the last stays."""
    if places.size:
        addresses = apply("add", flat_addresses(x, places), x.offset)
        if may_repeat and any(values.strides) and places.size > 1:
            addresses = where(gather.is_last_use(places, x.size), addresses, -1)
        scatter(x, addresses, values)


def put_cyclically(x: View, places: View, values: View, may_repeat: bool = True) -> None:
    """`put_flat` at a vector of places. The values begin again as often as is needed."""
    if values.size == 1:
        put_flat(x, places, reshape(values, ()))
    elif values.size:
        turns = apply("remainder", iota(x.device, places.shape), values.size)
        put_flat(x, places, take_flat(values, turns), may_repeat)


def addresses_of(x: View, key: Any) -> View:
    """For each element of `x[key]`, its address. They count from the first element of `x`."""
    resolved = keys.resolve(x, keys.entries_of(x, _parts(key)))
    base, start = resolved.base, resolved.base.offset - x.offset
    if resolved.indices:
        return _addresses(resolved, start)
    return iota(x.device, base.shape, base.strides, start)


def _write_checked(target: View, value: View) -> None:
    """As in NumPy, a scalar that a signed integer can't hold is an error, as a Python number is."""
    source, dtype = value.dtype, target.dtype
    is_scalar = source is not dtype and value.storage.is_scalar and not value.shape
    if is_scalar and dtype.kind == "i" and source.kind != "c" and not np.can_cast(source, dtype):
        value = host.constant("assignment", target.device, host.item(value), dtype)
    write(target, fitted(value, target.shape))


def assign(x: View, key: Any, given: Any) -> None:
    """x[key] = given"""
    name = "assignment"
    check_writable(name, x)
    value: View | None = host.view_in(given)
    if value is None:
        value = host.from_host(name, given, x.dtype, x.device)
    elif value.device is not x.device or value.dtype is not x.dtype:
        host.device_of(name, (x, value))
        warn_if_imaginary_lost(name, value.dtype, x.dtype)
    parts = _parts(key)
    target = keys.plain_view(x, parts)
    if target is not None:
        _write_checked(target, value)
    else:
        _assign_at(x, keys.entries_of(x, parts), value)


def _assign_at(x: View, entries: list[Any], value: View) -> None:
    if _is_lone_mask(entries, x.shape) and not value.shape:
        write_where(x, entries[0], value)
        return
    if _is_lone_mask(entries, x.shape) and x.ndim:
        places = gather.Selection(entries[0]).places()
        put_flat(x, places, fitted(value, places.shape), may_repeat=False)
        return
    resolved = keys.resolve(x, entries)
    base = resolved.base
    if not resolved.indices:
        # Ranges give a view, but NumPy casts for them as for any array of indices.
        if _has_array(entries):
            write(base, fitted(value, base.shape))
        else:
            _write_checked(base, value)
        return
    addresses = _addresses(resolved, base.offset)
    value = fitted(value, addresses.shape)
    if resolved.may_repeat and value.size > 1 and addresses.size:
        sizes = tuple(base.shape[axis] for axis in resolved.indices)
        slots = _weighted_sum(resolved, _layout.contiguous_strides(sizes))
        stays = gather.is_last_use(slots, math.prod(sizes))
        addresses = where(_in_result(resolved, stays), addresses, -1)
    scatter(base, addresses, value)
