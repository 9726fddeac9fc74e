"""Which bin each element falls in, and the totals of bins. The edges are a table on the host."""

import math
from typing import Any

import numpy as np

from .. import _dtypes
from .._dtypes import BOOL, FLOAT32, INT32, INT64, UINT64, DType
from .._engine.nodes import View
from . import gather, sort
from .elementwise import apply, cast, where
from .host import HostArray, constant, from_host
from .scatter_add import add_along, count_uses
from .shape import narrow

# Beyond this, float32 has gaps between the integers.
_MOST_GUESSED = 1 << 24


def comparable(x: View, edges: HostArray) -> tuple[View, HostArray, Any]:
    """`x` and the edges in one dtype, and the greatest value that doesn't pass the last edge.

    Where NumPy compares in float64 and the device has none, each edge is rounded up to a value
    that `x` can hold, which every element compares with as it would with the edge itself.
    """
    common = np.result_type(x.dtype, edges.dtype)
    if _dtypes.is_available(common, x.device.has_float64):
        dtype = _dtypes.working(_dtypes.canonical("histogram", common))
        table = edges.astype(dtype)
        return cast(x, dtype), table, table[-1].item()
    with np.errstate(over="ignore", invalid="ignore"):
        if x.dtype.kind == "f":
            near = edges.astype(FLOAT32)
            top = np.nextafter(near[-1], -np.inf) if near[-1] > edges[-1] else near[-1]
            table = np.where(near < edges, np.nextafter(near, np.inf), near)
            return cast(x, FLOAT32), table, top.item()
        dtype = UINT64 if x.dtype is UINT64 else INT64
        low, high = _dtypes.integer_range(dtype)
        # fmin takes a NaN for the largest, as a sort does.
        within = np.fmin(edges, np.nextafter(float(high), 0)).clip(float(low))
        top = math.floor(np.fmin(edges[-1], 2.0**64).clip(-(2.0**64)))
        return cast(x, dtype), np.ceil(within).astype(dtype), top


def _nearest_edge(x: View, edges: HostArray) -> View | None:
    """For each element, one of the two edges around it, if they are evenly spaced.

    The formula never falls as its argument grows. So if it gives each edge its own number, it
    gives whatever lies between two edges the number of one of them.
    """
    last = len(edges) - 1
    dtype = x.dtype if x.dtype.kind == "f" else _dtypes.default_for(0.0, x.device.has_float64)
    with np.errstate(all="ignore"):
        own = edges.astype(dtype)
        scale = last / (own[-1] - own[0])
        numbers = np.floor((own - own[0]) * scale + 0.5)
    if last > _MOST_GUESSED or not np.array_equal(numbers, np.arange(last + 1)):
        return None
    distance = apply("subtract", cast(x, dtype), own[0].item())
    guess = apply("add", apply("multiply", distance, scale.item()), 0.5)
    return cast(where(apply("greater", guess, 0), apply("minimum", guess, last), 0), INT32)


def bins_of(name: str, x: View, edges: HostArray) -> tuple[View, View]:
    """Each element's bin, and whether it has one. Only the last bin includes its upper edge."""
    x, edges, top = comparable(x, edges)
    table, nearest = from_host(name, edges, None, x.device), _nearest_edge(x, edges)
    if nearest is None:
        reached = sort.search(table, x, right=True)
    else:
        edge = gather.gather(table, cast(nearest, INT64))
        reached = apply("add", nearest, apply("greater_equal", x, edge))
    inside = apply("greater", reached, 0)
    if top == top:
        inside = apply("logical_and", inside, apply("less_equal", x, top))
    return apply("subtract", apply("minimum", reached, len(edges) - 1), 1), inside


def _summed_as(weights: View) -> DType:
    kind = weights.dtype.kind
    if kind in "fc":
        return _dtypes.default_for(0j if kind == "c" else 0.0, weights.device.has_float64)
    return BOOL if kind == "b" else INT64


def totals(name: str, bins: View, inside: View, count: int, weights: View | None) -> View:
    """For each of `count` bins, how many elements of a vector it has, or their total weight."""
    # All that is outside goes to one more bin.
    slots = where(inside, cast(bins, INT32 if count < 2**31 else INT64), count)
    if weights is not None:
        dtype = _summed_as(weights)
        zeros = constant(name, bins.device, 0, dtype, (count + 1,))
        sums = add_along(name, zeros, slots, cast(weights, dtype), 0)
        return cast(narrow(sums, 0, 0, count), weights.dtype)
    if not slots.size:
        return constant(name, bins.device, 0, INT64, (count,))
    return narrow(count_uses(name, slots, count + 1), 0, 0, count)
