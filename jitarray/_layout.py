"""Shapes, strides and axes. Strides and offsets count elements, not bytes."""

import math
import operator
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from numpy.exceptions import AxisError

from ._hot import Word

Shape: TypeAlias = tuple[int, ...]
Strides: TypeAlias = tuple[int, ...]
# One axis of a loop: its size, and each operand's stride along it.
Axis: TypeAlias = tuple[int, tuple[int, ...]]

MAX_DIMENSIONS = 64
# Leaves room for the bytes of the widest dtype in a signed 64-bit integer.
MAX_SIZE = 2**59


def _are_ints(values: tuple[Any, ...]) -> bool:
    for value in values:
        if type(value) is not int:
            return False
    return True


def integers(name: str, values: Any) -> tuple[int, ...]:
    """One integer or a sequence of them, as a tuple."""
    if type(values) is int:
        return (values,)
    if type(values) is tuple and _are_ints(values):
        return values
    try:
        if isinstance(values, Iterable) and getattr(values, "ndim", True):
            return tuple(map(operator.index, values))
        return (operator.index(values),)
    except TypeError:
        raise TypeError(f"{name}: expected an integer or integers, got {values!r}") from None


def checked_shape(name: str, shape: Any) -> Shape:
    """A user's shape as a tuple, refused if no array can have it."""
    shape = integers(name, shape)
    if len(shape) > MAX_DIMENSIONS:
        raise ValueError(f"{name}: {len(shape)} dimensions exceed the limit of {MAX_DIMENSIONS}")
    if shape and min(shape) < 0:
        raise ValueError(f"{name}: shape {shape} has a negative dimension")
    if math.prod(filter(None, shape)) >= MAX_SIZE:
        raise ValueError(f"{name}: shape {shape} exceeds the limit of {MAX_SIZE} elements")
    return shape


def checked_axis(name: str, axis: Any, ndim: int) -> int:
    """An axis counted from the front."""
    axis = axis if type(axis) is int else operator.index(axis)
    if not -ndim <= axis < ndim:
        raise AxisError(axis, ndim, name)
    return axis % ndim


def checked_axes(name: str, axes: Any, ndim: int) -> tuple[int, ...]:
    """Distinct axes counted from the front; None means all."""
    if axes is None:
        return tuple(range(ndim))
    result = tuple([checked_axis(name, axis, ndim) for axis in integers(name, axes)])
    if len(result) > 1 and len(set(result)) != len(result):
        raise ValueError(f"{name}: repeated axis in {axes}")
    return result


def divide_up(a: int, b: int) -> int:
    return -(-a // b)


def size_of(shape: Shape) -> Word:
    """The number of elements."""
    size: Word = 1
    length: Word
    for length in shape:
        size *= length
    return size


def with_item(values: Shape, axis: int, value: int) -> Shape:
    """`values` with one entry replaced."""
    return (*values[:axis], value, *values[axis + 1 :])


def contiguous_strides(shape: Shape) -> Strides:
    """The strides of a C-ordered array."""
    if len(shape) < 3:
        return (shape[1] or 1, 1) if len(shape) == 2 else (1,) if shape else ()
    return _strides_of_many(shape)


@lru_cache(maxsize=4096)
def _strides_of_many(shape: Shape) -> Strides:
    strides, step = [], 1
    for size in reversed(shape):
        strides.append(step)
        step *= size or 1
    return tuple(reversed(strides))


def same_steps(shape: Shape, first: Strides, second: Strides) -> bool:
    """Whether two sets of strides visit the same addresses in the same order."""
    for axis in range(len(shape)):
        if shape[axis] > 1 and first[axis] != second[axis]:
            return False
    return True


def is_contiguous(shape: Shape, strides: Strides) -> bool:
    """Whether the elements lie in C order with no gaps."""
    step: Word = 1
    for axis in range(len(shape) - 1, -1, -1):
        size: Word = shape[axis]
        if size > 1:
            if strides[axis] != step:
                return False
            step *= size
    return True


@lru_cache(maxsize=4096)
def memory_order(*layouts: tuple[Shape, Strides]) -> tuple[int, ...] | None:
    """The axes of arrays that broadcast together, from slowest to fastest. None for C order.

    As in NumPy's order "K", C order wins wherever the arrays disagree or don't say.
    """
    ndim = max(len(shape) for shape, _ in layouts)
    steps = [tuple(map(abs, broadcast_strides(*layout, (1,) * ndim))) for layout in layouts]
    order: list[int] = []
    for axis in reversed(range(ndim)):
        place = 0
        for k, other in enumerate(order):
            faster = [each[axis] < each[other] for each in steps if each[axis] and each[other]]
            if not all(faster):
                break
            place = k + 1 if faster else place
        order.insert(place, axis)
    return None if order == sorted(order) else tuple(order)


def inverse(order: Sequence[int]) -> list[int]:
    """The permutation that undoes this one."""
    return sorted(range(len(order)), key=order.__getitem__)


@lru_cache(maxsize=4096)
def broadcast_shapes(name: str, *shapes: Shape) -> Shape:
    """The shape that `shapes` broadcast to."""
    result = [1] * max(map(len, shapes), default=0)
    for shape in shapes:
        for axis, size in enumerate(shape, len(result) - len(shape)):
            if result[axis] == 1:
                result[axis] = size
            elif size not in (1, result[axis]):
                listed = ", ".join(map(str, shapes))
                raise ValueError(f"{name}: shapes {listed} could not be broadcast together")
    return checked_shape(name, result)


@lru_cache(maxsize=4096)
def can_broadcast(shape: Shape, target: Shape) -> bool:
    """Whether `shape` stretches to exactly `target`."""
    pairs = zip(reversed(shape), reversed(target))
    return len(shape) <= len(target) and all(size in (1, wanted) for size, wanted in pairs)


def broadcast_strides(shape: Shape, strides: Strides, target: Shape) -> Strides:
    """The strides that stretch an array to `target`."""
    kept = [0 if shape[axis] == 1 else strides[axis] for axis in range(len(shape))]
    return (0,) * (len(target) - len(shape)) + tuple(kept)


def extent(shape: Shape, strides: Strides, offset: int = 0) -> tuple[int, int]:
    """The first address that a non-empty array touches, and the one after its last."""
    first = last = offset
    for axis in range(len(shape)):
        reach = (shape[axis] - 1) * strides[axis]
        first, last = (first + reach, last) if reach < 0 else (first, last + reach)
    return first, last + 1


def period(shape: Shape, strides: Strides, step: Word) -> Word:
    """The greatest divisor of `step` and of every distance between two elements."""
    for axis in range(len(shape)):
        if shape[axis] > 1:
            other: Word = abs(strides[axis])
            while other:
                step, other = other, step % other
    return step


def may_overlap_itself(shape: Shape, strides: Strides) -> bool:
    """False only if each element has an address of its own."""
    reach = 0
    for stride, size in sorted((abs(s), n) for s, n in zip(strides, shape) if n > 1):
        if stride <= reach:
            return True
        reach += stride * (size - 1)
    return False


def address(position: int, shape: Shape, strides: Strides) -> int:
    """The distance from an array's first element to the one at a flat position."""
    total = 0
    for size, stride in zip(reversed(shape), reversed(strides)):
        position, index = divmod(position, size)
        total += index * stride
    return total


def collapse(axes: Iterable[Axis]) -> list[Axis]:
    """Drop axes of size 1, and merge neighbours that every operand crosses in even steps."""
    result: list[Axis] = []
    for size, strides in axes:
        if size == 1:
            continue
        if result and result[-1][1] == tuple([size * stride for stride in strides]):
            size *= result.pop()[0]
        result.append((size, strides))
    return result


@lru_cache(maxsize=4096)
def reshaped_strides(shape: Shape, strides: Strides, target: Shape) -> Strides | None:
    """Strides that show a non-empty array in the shape `target`, or None if that takes a copy."""
    runs = collapse((size, (stride,)) for size, stride in zip(shape, strides))
    result, left, step = [], 1, 1
    for size in reversed(target):
        if left == 1 and size > 1:
            left, (step,) = runs.pop()
        if left % size:
            return None
        result.append(step)
        left //= size
        step *= size
    return tuple(reversed(result))
