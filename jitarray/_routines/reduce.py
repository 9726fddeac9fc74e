"""Reductions. Each runs at once, with its input's pending operations fused into it."""

import math
from functools import cache, lru_cache
from typing import Any

from .. import _layout
from .._dtypes import BOOL, FLOAT16, INT32, INT64, DType
from .._engine.execute.reduce import reduce
from .._engine.nodes import Node, View, iota_node, over_block
from .._engine.record import copy, node_of
from .._hot import Word
from .._kernels.fused import LOAD
from .._kernels.reducers import Pass
from .._layout import Shape
from .._runtime.memory import Block
from .elementwise import apply, cast, floating, part, widened
from .host import constant
from .shape import reshape

# From this many terms, a place among them needs 64 bits.
_LONG: Word = 0x8000_0000

# A mean is kept for a later `spread` if it saves a pass over this many elements, and is this small.
_WORTH_NOTING, _MOST_NOTED_SHARE = 1 << 15, 1 / 64


class _Axes:
    """The axes that a call reduces, and what follows from them."""

    __slots__ = ("axes", "elements", "shape")

    axes: tuple[int, ...]
    elements: Word
    shape: Shape

    def __init__(self, name: str, x: View, axis: Any, keepdims: bool) -> None:
        if axis is None or type(axis) is int:
            self.axes = _one_or_all(name, axis, x.ndim)
        else:
            self.axes = _sorted_axes(name, _layout.integers(name, axis), x.ndim)
        self.elements, self.shape = x.size, (1,) * x.ndim if keepdims else ()
        if len(self.axes) < x.ndim:
            self.elements, self.shape = 1, ()
            for k in range(x.ndim):
                if k not in self.axes:
                    self.shape += (x.shape[k],)
                else:
                    self.elements *= x.shape[k]
                    self.shape += (1,) if keepdims else ()


@lru_cache(maxsize=4096)
def _sorted_axes(name: str, given: tuple[int, ...], ndim: int) -> tuple[int, ...]:
    return tuple(sorted(_layout.checked_axes(name, given, ndim)))


@cache
def _one_or_all(name: str, axis: int | None, ndim: int) -> tuple[int, ...]:
    return _layout.checked_axes(name, axis, ndim)


def _reduce(reducer: str, x: View, over: _Axes, empty: float, divisor: float = 1) -> View:
    """`x` reduced in its own dtype. With nothing to reduce, each result is `empty`."""
    device, searches = x.device, reducer in ("argmax", "argmin")
    dtype = INT64 if searches else x.dtype
    size = x.size
    if not size or (searches and over.elements == 1):
        return constant(reducer, device, empty, dtype, over.shape)
    if over.elements == 1:
        return copy(reshape(x, over.shape))
    if x.dtype is FLOAT16:
        return cast(_reduce(reducer, widened(x), over, empty, divisor), dtype)
    if searches and device.ends_long_loops and x.dtype.itemsize < 4:
        # Mesa's CPU driver finds the wrong place among narrower elements.
        x = cast(x, INT32)
    elements, axes = over.elements, over.axes
    stage = _first_pass(reducer, x.dtype, elements < _LONG)
    with device.lock:
        roots: tuple[Node, ...] = (node_of(x),)
        if searches:
            roots += (iota_node(stage.place, x.shape, _place_strides(x.shape, axes)),)
        walk = x.like or x.strides
        block = reduce(device, roots, walk, axes, stage, size // elements, (elements, divisor))
    return over_block(device, block, dtype, over.shape)


@cache
def _first_pass(reducer: str, dtype: DType, is_short: bool) -> Pass:
    return Pass(reducer, dtype, INT32 if is_short else INT64, False)


@lru_cache(maxsize=4096)
def _place_strides(shape: Shape, axes: tuple[int, ...]) -> Shape:
    """Strides that number the elements of each reduction in C order."""
    strides = dict(zip(axes, _layout.contiguous_strides(tuple(shape[k] for k in axes))))
    return tuple(strides.get(k, 0) for k in range(len(shape)))


def fold(name: str, x: View, dtype: DType, axis: Any = None, keepdims: bool = False) -> View:
    """The "sum" or the "prod", in `dtype`."""
    return _reduce(name, cast(x, dtype), _Axes(name, x, axis, keepdims), name == "prod")


def extreme(name: str, x: View, axis: Any = None, keepdims: bool = False) -> View:
    """The "max", "min", "argmax" or "argmin"."""
    over = _Axes(name, x, axis, keepdims)
    if not over.elements:
        raise ValueError(f"{name}: shape {x.shape} has no elements along axis={axis}")
    return _reduce(name, x, over, 0)


def truth(name: str, x: View, axis: Any = None, keepdims: bool = False) -> View:
    """Whether "any" or "all" elements are true."""
    over = _Axes(name, x, axis, keepdims)
    return _reduce("max" if name == "any" else "min", cast(x, BOOL), over, name == "all")


def mean(x: View, axis: Any, keepdims: bool) -> View:
    """The arithmetic mean."""
    over = _Axes("mean", x, axis, keepdims)
    nan: Any = complex(math.nan, math.nan) if x.dtype.kind == "c" else math.nan
    return _reduce("mean", floating(x), over, nan, over.elements)


def noted_mean(x: View, axis: Any, keepdims: bool) -> View:
    """`mean`, which the next `spread` of the same elements takes instead of a pass of its own."""
    with x.device.lock:
        result = mean(x, axis, keepdims)
        block = _block_to_note(x)
        if block is not None and result.nbytes <= _MOST_NOTED_SHARE * x.nbytes:
            # As a pending copy, it keeps its value whatever is written to the result.
            block.mean = _elements(x, _Axes("mean", x, axis, keepdims)), copy(result)
    return result


def _block_to_note(x: View) -> Block | None:
    node = x.storage.node
    is_stored = node.op is LOAD and not node.block.shared
    return node.block if is_stored and x.size >= _WORTH_NOTING else None


def _elements(x: View, over: _Axes) -> tuple[Any, ...]:
    """All that decides the bits of a reduction of a block."""
    return x.dtype, x.shape, x.strides, x.offset, x.like, over.axes


def _centre(x: View, over: _Axes) -> View:
    """The mean, with its axes kept."""
    with x.device.lock:
        block = _block_to_note(x)
        if block is None or block.mean is None or block.mean[0] != _elements(x, over):
            return mean(x, over.axes, True)
        noted, block.mean = block.mean[1], None
    return reshape(noted, _Axes("mean", x, over.axes, True).shape)


def spread(name: str, x: View, axis: Any, correction: float, keepdims: bool) -> View:
    """The "var" or the "std". Two passes keep it accurate for data with a large mean."""
    if x.dtype.kind == "c":
        real, imag = (
            spread("var", part(p, x), axis, correction, keepdims) for p in ("real", "imag")
        )
        total = apply("add", real, imag)
        return apply("sqrt", total) if name == "std" else total
    if x.dtype is FLOAT16:
        return cast(spread(name, widened(x), axis, correction, keepdims), FLOAT16)
    over, x = _Axes(name, x, axis, keepdims), floating(x)
    divisor = over.elements - correction
    if divisor <= 0 or not over.elements:
        return constant(name, x.device, math.nan, x.dtype, over.shape)
    return _reduce(name, apply("subtract", x, _centre(x, over)), over, 0, divisor)
