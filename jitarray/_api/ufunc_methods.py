"""`reduce`, `accumulate`, `reduceat` and `at`, for any ufunc of two inputs.

The commonest have kernels of their own. Any other whose order doesn't matter takes a number of
steps that grows with the logarithm of the length, and the rest take a step for each element.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import BOOL, INT64, DType
from .._engine.nodes import View
from .._engine.record import copy
from .._engine.write import is_shared, scatter
from .._routines import gather, indexing, join, sort
from .._routines.bounds import out_of_bounds
from .._routines.elementwise import cast, cast_in_order, where
from .._routines.host import PYTHON_SCALARS, constant
from .._routines.ranges import iota
from .._routines.scan import scan
from .._routines.scatter_add import add_along
from .._routines.segments import Segments
from .._routines.shape import broadcast, flatten, move_axes, reshape, stretched
from . import reductions
from .arguments import (
    Out,
    arrays_of,
    mask_of,
    operands_of,
    reduced_axes,
    stored,
    view_of,
    writing,
)

if TYPE_CHECKING:
    from .ufunc import ufunc

Pair = Callable[[Array, Array], Array]

_IN_ANY_ORDER = frozenset(
    getattr(np, name)
    for name in """add multiply maximum minimum fmax fmin logical_and logical_or logical_xor
    bitwise_and bitwise_or bitwise_xor gcd lcm hypot logaddexp logaddexp2""".split()
)
_KERNELS = {"add": "sum", "multiply": "prod", "maximum": "max", "minimum": "min"}
_KERNELS |= {"logical_and": "min", "logical_or": "max"}
# `add.at` goes over the whole array once its indices name this share of it.
_DENSE = 1 / 16


def _choose(condition: Any, chosen: Any, other: Any) -> Array:
    return Array(where(condition, chosen, other))


def _joined(*pieces: Array) -> Array:
    return Array(join.concat("ufunc", [piece._view for piece in pieces], 0))


def _prepared(f: ufunc, method: str, array: Any, dtype: Any, out: Out) -> tuple[str, View, Pair]:
    """The method's name, its input in the dtype to work in, and `f` within that dtype."""
    name = f"{f.__name__}.{method}"
    if f.nin != 2 or f.nout != 1 or f.signature:
        error = RuntimeError if f.signature else ValueError
        raise error(f"{name}: needs an elementwise function with two inputs and one output")
    x = view_of(name, array)
    default = _dtypes.accumulator(x.dtype) if f.original in (np.add, np.multiply) else x.dtype
    x = cast_in_order(x, reductions.working_dtype(name, x, dtype, out, default))
    first, _, result = f.loop_for([x, x])
    if first is not result and not f.__name__.startswith("logical"):
        raise TypeError(f"{name}: it gives {result} for {first}, so it can't be applied again")
    return name, cast_in_order(x, result), lambda a, b: Array(cast(f.apply(a, b), result))


def _tree(pair: Pair, x: Array) -> Array:
    while (half := len(x) // 2) > 0:
        joined = pair(x[:half], x[half : 2 * half])
        x = _joined(joined, x[-1:]) if len(x) % 2 else joined
    return x[0, ...]


def reduce(
    f: ufunc, array: Any, axis: Any, dtype: Any, out: Out, keepdims: bool, initial: Any, mask: Any
) -> Array:
    (out,) = out if isinstance(out, tuple) else (out,)
    name, view, pair = _prepared(f, "reduce", array, dtype, out)
    axes, kernel = reduced_axes(name, view, axis), _KERNELS.get(f.__name__)
    if kernel in ("sum", "prod"):
        return reductions.fold(kernel, view, axes, view.dtype, out, keepdims, initial, mask)
    if initial is None and f.identity is not None:
        initial = np.asarray(f.identity).astype(view.dtype)
    if kernel:
        return reductions.extreme(kernel, view, axes, out, keepdims, initial, mask)
    if len(axes) > 1 and f.original not in _IN_ANY_ORDER:
        raise ValueError(f"{name}: the order matters, so it takes one axis, not {axes}")
    length = math.prod(view.shape[k] for k in axes)
    if initial is None and (not length or mask is not True):
        raise ValueError(f"{name}: it has no identity, so where and empty axes need initial")
    kept = tuple(size for k, size in enumerate(view.shape) if k not in axes)

    def rows(x: View) -> Array:
        return Array(reshape(move_axes(x, axes, range(len(axes))), (length, *kept)))

    x, used = rows(view), mask_of(name, view, mask)
    if initial is not None:
        x = _joined(Array(stretched(reductions.start_of(name, view, initial), (1, *kept))), x)
    result = _folded(f, pair, x, None if used is None else rows(used))._view
    shape = tuple(1 if k in axes else size for k, size in enumerate(view.shape))
    return reductions.finished(name, reshape(result, shape if keepdims else kept), view, axes, out)


def _folded(f: ufunc, pair: Pair, x: Array, used: Array | None) -> Array:
    """`x` reduced along its first axis. `used` is a mask for all its rows but the first."""
    first, rest = x[0, ...].copy(), x[1:]
    if f.original is np.subtract:
        return pair(first, rest.sum(0, x.dtype, where=True if used is None else used))
    if f.original in _IN_ANY_ORDER and len(rest) and (used is None or f.identity is not None):
        identity = None if used is None else np.asarray(f.identity).astype(x.dtype)
        return pair(first, _tree(pair, rest if used is None else _choose(used, rest, identity)))
    for k, row in enumerate(rest):
        first = pair(first, row) if used is None else _choose(used[k], pair(first, row), first)
    return first


def _running(pair: Pair, x: Array, starts: Array | None = None) -> Array:
    """The result up to each row, for a function in any order. It begins anew where `starts` holds.

    Neighbours are joined, the half as many results are scanned, and the gaps are filled in.
    """
    result, count = x.copy(), len(x)
    if count < 2:
        return result

    def after(before: Array, rows: slice) -> Array:
        joined = pair(before, x[rows])
        return joined if starts is None else _choose(starts[rows], x[rows], joined)

    left, right = slice(0, count - 1, 2), slice(1, None, 2)
    either = None if starts is None else starts[left] | starts[right]
    result[right] = halves = _running(pair, after(x[left], right), either)
    result[2::2] = after(halves[: (count - 1) // 2], slice(2, None, 2))
    return result


def _along(name: str, view: View, axis: Any) -> int:
    if not view.ndim:
        raise TypeError(f"{name}: needs an array with an axis")
    axes = _layout.checked_axes(name, axis, view.ndim)
    if len(axes) != 1:
        raise ValueError(f"{name}: takes one axis, not {axes}")
    return axes[0]


def accumulate(f: ufunc, array: Any, axis: Any, dtype: Any, out: Out) -> Array:
    (out,) = out if isinstance(out, tuple) else (out,)
    name, view, pair = _prepared(f, "accumulate", array, dtype, out)
    axis = _along(name, view, axis)
    if kernel := _KERNELS.get(f.__name__):
        return stored(name, reductions.scanned(kernel, view, view.dtype, axis), out)
    x = Array(move_axes(view, [axis], [0]))
    if f.original is np.subtract:
        result = _joined(x[:1], -x[1:]).cumsum(0, x.dtype)
    elif f.original in _IN_ANY_ORDER:
        result = _running(pair, x)
    else:
        result = x.copy()
        for k in range(1, len(x)):
            result[k] = pair(result[k - 1], x[k])
    return reductions.finished(name, copy(move_axes(result._view, [0], [axis])), view, (), out)


def reduceat(f: ufunc, array: Any, indices: Any, axis: Any, dtype: Any, out: Out) -> Array:
    (out,) = out if isinstance(out, tuple) else (out,)
    name, view, pair = _prepared(f, "reduceat", array, dtype, out)
    axis = _along(name, view, axis)
    x, starts = arrays_of(name, move_axes(view, [axis], [0]), indices)
    if starts.dtype.kind not in "biu" and starts.size:
        raise TypeError(f"{name}: indices must be integers, not {starts.dtype}")
    if starts.ndim != 1:
        raise ValueError(f"{name}: indices must be a vector, not of shape {starts.shape}")
    starts = starts.astype(INT64)
    if (outside := (starts < 0) | (starts >= len(x))).any():
        raise out_of_bounds(name, int(starts[outside][0]), len(x), axis)
    result = _segments(f, pair, x, starts) if starts.size else x[:0]
    return stored(name, copy(move_axes(result._view, [0], [axis])), out)


def _segments(f: ufunc, pair: Pair, x: Array, starts: Array) -> Array:
    device, across = x.device, (slice(None), *[None] * (x.ndim - 1))
    stops = _joined(starts[1:], Array(constant("reduceat", device, len(x), INT64, (1,))))
    lengths = _choose(stops > starts, stops - starts, 1)

    def rows(places: Array) -> Array:
        return Array(indexing.take(x._view, places._view, 0))

    if f.original not in _IN_ANY_ORDER:
        result = rows(starts)
        for k in range(1, int(lengths.max())):
            inside = k < lengths
            result = _choose(inside[across], pair(result, rows(starts + k * inside)), result)
        return result
    kernel = _KERNELS.get(f.__name__, "prod")
    if kernel != "prod" and (stops > starts).all():
        offsets = _joined(starts, stops[-1:])
        return Array(Segments(offsets._view, len(x)).reduce(kernel, x._view))
    # The segments may overlap, so they are laid end to end first.
    ends = lengths.cumsum()
    steps = Array(iota(device, (int(ends[-1]),)))
    owners = sort.search(ends._view, steps._view, right=True)
    within = steps - Array(indexing.take((ends - lengths)._view, owners, 0))
    places = Array(indexing.take(starts._view, owners, 0)) + within
    if kernel != "prod":
        plan = Segments(_joined(ends - lengths, ends[-1:])._view, len(steps), len(x))
        return Array(plan.reduce(kernel, x._view, places._view))
    running = _running(pair, rows(places), (within == 0)[across])
    return Array(indexing.take(running._view, (ends - 1)._view, 0))


def _same_family(a: DType, b: DType) -> bool:
    return a.kind.replace("u", "i") == b.kind.replace("u", "i")


def at(f: ufunc, a: Any, key: Any, b: Any) -> None:
    name = f"{f.__name__}.at"
    if f.nout != 1 or f.signature:
        error = TypeError if f.signature else ValueError
        raise error(f"{name}: needs an elementwise function with one output")
    if (b is None) != (f.nin == 1):
        raise ValueError(f"{name}: {f.__name__} takes {f.nin} inputs")
    with writing(name, a, key, b) as array:
        x = array._view
        others: list[Any] = [] if b is None else operands_of(name, x, b)[1:]
        if others and type(b) in PYTHON_SCALARS:
            dtype = f.loop_for([x, b])[1]
            fits = dtype.kind not in "iu" or np.iinfo(dtype).min <= b <= np.iinfo(dtype).max
            others = [constant(name, x.device, b, dtype if fits else INT64)]
        loop = f.loop_for([x, *others])
        if f.original in (np.add, np.subtract) and _same_family(loop[-1], x.dtype):
            terms = cast(others[0], x.dtype)
            _add_at(name, array, key, terms if f.original is np.add else (-Array(terms))._view)
            return
        addresses = indexing.addresses_of(x, key)
        others = [flatten(broadcast(name, each, addresses.shape)) for each in others]
        if addresses.size:
            _apply_at(f, x, _Uses(flatten(addresses)), others, loop[-1])


class _Uses:
    """Addresses in order, with the uses of each in the order in which they were given."""

    def __init__(self, addresses: View) -> None:
        self.addresses, self._places = map(Array, sort.sort(addresses, 0, with_places=True))
        edge = Array(constant("at", addresses.device, True, BOOL, (1,)))
        changes = self.addresses[1:] != self.addresses[:-1]
        self.is_first, self.is_last = _joined(edge, changes), _joined(changes, edge)
        self.numbers = Array(iota(addresses.device, addresses.shape))

    def firsts(self) -> Array:
        """For each use, the number of the first use of its address."""
        return Array(scan("max", (self.numbers * self.is_first)._view, INT64))

    def ordered(self, values: View) -> Array:
        return Array(indexing.take(values, self._places._view, 0))

    def read(self, x: View) -> Array:
        return Array(gather.gather(x, self.addresses._view))

    def write(self, x: View, chosen: Array, values: Array) -> None:
        scatter(x, where(chosen, self.addresses + x.offset, -1), values._view)


def _add_at(name: str, array: Array, key: Any, terms: View) -> None:
    x, is_array = array._view, isinstance(key, Array | np.ndarray) and key.dtype.kind in "iu"
    if is_array and x.ndim and key.size >= _DENSE * len(array) and not is_shared(x):
        places = flatten(arrays_of(name, array, key)[1]._view)
        terms = reshape(broadcast(name, terms, key.shape + x.shape[1:]), (key.size, *x.shape[1:]))
        places = reshape(places, (key.size, *[1] * (x.ndim - 1)))
        array[...] = Array(add_along(name, x, places, terms, 0))
        return
    addresses = indexing.addresses_of(x, key)
    terms = flatten(broadcast(name, terms, addresses.shape))
    if addresses.size:
        uses = _Uses(flatten(addresses))
        sums = add_along(
            name, uses.read(x)._view, uses.firsts()._view, uses.ordered(terms)._view, 0
        )
        uses.write(x, uses.is_first, Array(sums))


def _apply_at(f: ufunc, x: View, uses: _Uses, others: list[View], dtype: DType) -> None:
    values = [uses.ordered(each) for each in others]
    # Rounding keeps the order of floats, so a wider one may be rounded first.
    if f.original in _IN_ANY_ORDER and (dtype is x.dtype or dtype.kind == x.dtype.kind == "f"):
        terms = values[0].astype(x.dtype)
        seeded = _choose(uses.is_first, Array(f.apply(uses.read(x), terms)), terms)
        totals = _running(lambda a, b: Array(f.apply(a, b)), seeded, uses.is_first)
        uses.write(x, uses.is_last, totals)
        return
    # The turns work on a table, so that the array is written once or not at all.
    table, firsts = uses.read(x), uses.firsts()
    turns = uses.numbers - firsts
    for turn in range(operator.index(turns.max()) + 1):
        found = f.apply(indexing.take(table._view, firsts._view, 0), *values)
        scatter(table._view, where(turns == turn, firsts, -1), found)
    uses.write(x, uses.is_first, table)
