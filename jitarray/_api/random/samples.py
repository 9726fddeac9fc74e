"""Samples and orders of a population. The indices always come from the device."""

import copy
import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.exceptions import AxisError

from ... import _layout
from ..._array import Array
from ..._dtypes import INT64
from ..._engine.nodes import View
from ..._engine.write import write
from ..._errors import Unsupported
from ..._routines import draw_parameters as parameters
from ..._routines import draws, host, indexing, reduce
from ..._routines.elementwise import apply
from ..._routines.gather import take_along
from ..._routines.shape import flatten, laid_out, move_axes, order_of, reshape
from ..arguments import Out, converted, stored
from .call import Call, Size, shaped

# An ndarray only if the device can't hold its elements, such as strings.
Members: TypeAlias = View | host.HostArray


def _members(call: Call, x: Any) -> Members:
    if isinstance(x, Array):
        return parameters.on_device(call.name, x, call.device)
    try:
        return converted(call.name, x, None, call.device)
    except Unsupported:
        return np.asarray(x)


def _population(
    call: Call, x: Any, axis: int, error: type[Exception]
) -> tuple[Members | None, int, int]:
    """An array, its length along an axis, and that axis. An integer is a length alone."""
    if type(x) is not int:
        members = _members(call, x)
        if members.ndim:
            axis = _layout.checked_axis(call.name, axis, members.ndim)
            return members, members.shape[axis], axis
        if not isinstance(members, View) or members.dtype.kind not in "iu":
            raise error(f"{call.name}: expected an integer or an array with axes, got {x!r}")
        x = host.item(members)
    if x > 2**63:
        raise ValueError(f"{call.name}: a population of {x} exceeds the limit of {2**63}")
    return None, x, 0


def _taken(members: Members | None, places: View, axis: int, size: Size = None) -> Any:
    if isinstance(members, np.ndarray):
        indices = host.to_host(places)
        if size is not None and not places.ndim:
            return members.take(indices[None], axis).squeeze(axis)
        return members.take(indices, axis)
    return shaped(places if members is None else indexing.take(members, places, axis), size)


def _order(call: Call, *shape: int) -> View:
    return call.routine(draws.permutation, _layout.checked_shape(call.name, shape))


def permutation(call: Call, x: Any, axis: int) -> Any:
    members, length, axis = _population(call, x, axis, AxisError)
    return _taken(members, _order(call, max(0, length)), axis)


def _shuffle_items(call: Call, x: Any) -> None:
    if not hasattr(x, "__setitem__") or not hasattr(x, "__len__"):
        raise TypeError(f"{call.name}: a {type(x).__name__} can't be changed in place")
    # The items of another library's array may be views, which the writes would change.
    before = list(x) if isinstance(x, Sequence) else copy.deepcopy(x)
    items = [before[k] for k in host.to_host(_order(call, len(x))).tolist()]
    for place, item in enumerate(items):
        x[place] = item


def shuffle(call: Call, x: Any, axis: int) -> None:
    if not isinstance(x, Array | np.ndarray):
        if axis != 0:
            raise NotImplementedError(f"{call.name}: a {type(x).__name__} has no axis {axis}")
        return _shuffle_items(call, x)
    if not x.ndim:
        raise TypeError(f"{call.name}: expected an array with axes, got {x!r}")
    axis = _layout.checked_axis(call.name, axis, x.ndim)
    if isinstance(x, Array):
        call.check_out(x)
        write(x._view, permutation(call, x, axis)._view, temporary=True)
    elif x.flags.writeable:
        x[...] = x.take(host.to_host(_order(call, x.shape[axis])), axis)
    else:
        raise ValueError(f"{call.name}: the array of shape {x.shape} is read-only")


def permuted(call: Call, x: Any, axis: int | None, out: Out) -> Any:
    members = _members(call, x)
    if out is not None:
        call.check_out(out)
        if out.shape != members.shape:
            raise ValueError(f"{call.name}: out has shape {out.shape}, and x {members.shape}")
        if not np.can_cast(members.dtype, out.dtype):
            raise TypeError(f"{call.name}: can't cast {members.dtype} to out's {out.dtype} safely")
    shape = (members.size,) if axis is None else members.shape
    along = 0 if axis is None else _layout.checked_axis(call.name, axis, members.ndim)
    rows = _order(call, *shape[:along], *shape[along + 1 :], shape[along])
    places = move_axes(rows, [rows.ndim - 1], [along])
    if isinstance(members, np.ndarray):
        out = np.empty_like(members) if out is None else out
        out[...] = np.take_along_axis(members, host.to_host(places), axis).reshape(members.shape)
        return out
    result = take_along(flatten(members) if axis is None else members, places, along)
    result = reshape(result, members.shape)
    if out is None:
        return Array(laid_out(result, order_of(members)))
    return stored(call.name, result, out)


def choice(call: Call, a: Any, size: Size, replace: bool, p: Any, axis: int | None) -> Any:
    """Without an axis, the population must be a vector."""
    name = call.name
    members, length, along = _population(call, a, axis or 0, ValueError)
    if axis is None and members is not None and members.ndim != 1:
        raise ValueError(f"{name}: a must be 1-dimensional, not {members.shape}")
    shape = call.shape(size)
    count = math.prod(shape)
    if count and length < (1 if replace else count):
        how = "" if replace else " without replacement"
        raise ValueError(f"{name}: can't take {count} from a population of {length}{how}")
    chances = None if p is None else parameters.distribution(name, p, length, call.device)
    if not count or (replace and chances is None):
        places = call.routine(draws.integers, shape, 0, length, INT64, False)
    elif chances is None:
        places = call.routine(draws.distinct, length, count)
    elif replace:
        places = call.routine(draws.weighted, chances, count)
    else:
        possible = host.item(reduce.fold("sum", apply("greater", chances, 0), INT64))
        if possible < count:
            raise ValueError(f"{name}: can't take {count} when p has {possible} entries over 0")
        places = call.routine(draws.weighted_distinct, chances, count)
    return _taken(members, reshape(places, shape), along, size)
