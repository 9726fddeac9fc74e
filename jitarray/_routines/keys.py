"""Reads an index key as NumPy does: applies its basic parts, and checks its arrays."""

import operator
from typing import Any, NamedTuple

import numpy as np

from .. import _layout
from .._dtypes import BOOL, INT64
from .._engine.nodes import View
from .._hot import Word
from .._layout import Shape, Strides
from .._plumbing import is_word
from . import gather, host
from .bounds import checked_indices, out_of_bounds
from .host import Handle
from .ranges import iota, known_range

_NAME = "index"
_MOST_AXES: Word = _layout.MAX_DIMENSIONS
# Up to this many indices from the host are looked at one by one.
_SHORT = 32


class Key(NamedTuple):
    # The array after slices, integers and None. Axes that arrays index are still whole.
    base: View
    # For each of those axes, its valid, non-negative indices.
    indices: dict[int, View]
    # How many of the other axes come before the indexed ones in the result.
    position: int
    may_repeat: bool


def plain_view(x: View, parts: tuple[Any, ...]) -> View | None:
    """The view for a key of slices, integers in range, None and `...`. None for any other key."""
    # Most results have one axis or none, and for those tuples cost less than lists.
    shape: Shape = ()
    strides: Strides = ()
    shift: Word = 0
    axis: Word = 0
    size: Word
    stride: Word
    start: Word
    for part in parts:
        if part is None:
            shape, strides = (*shape, 1), (*strides, 0)
            check_rank(len(shape))
            continue
        if part is Ellipsis:
            end = axis + _spanned(x, parts)
            if end < axis:
                return None
            shape, strides, axis = shape + x.shape[axis:end], strides + x.strides[axis:end], end
            continue
        if axis == x.ndim:
            return None
        size, stride = x.shape[axis], x.strides[axis]
        if type(part) is slice:
            cut: slice = part
            step = x.strides[axis]
            if cut.step is None:
                start = _bound(cut.start, size, 0)
                size = max(0, _bound(cut.stop, size, size) - start)
                shift += start * stride if size else 0
            else:
                size, step, start = _sliced(cut, size, stride)
                shift += start
            shape += (size,)
            strides += (step,)
        else:
            index = part if type(part) is int else _as_integer(x, part)
            if not is_word(index):
                return None
            start = index
            if not -size <= start < size:
                return None
            shift += (start + size if start < 0 else start) * stride
        axis += 1
    if axis < x.ndim:
        shape, strides = shape + x.shape[axis:], strides + x.strides[axis:]
    check_rank(len(shape))
    return x.restride(shape, strides, shift, True)


def _spanned(x: View, parts: tuple[Any, ...]) -> Word:
    """The axes that a key's ellipsis stands for, if its other parts are plain. Else negative."""
    spare: Word = x.ndim
    ellipses: Word = 0
    for part in parts:
        ellipses += part is Ellipsis
        spare -= part is not None and part is not Ellipsis
    return spare if ellipses == 1 else -1


def _bound(given: Any, size: Word, default: Word) -> Word:
    """Where the start or the stop of a slice without a step lies."""
    if given is None:
        return default
    if not is_word(given):
        return slice(given).indices(size)[1]
    place: Word = given
    return min(place, size) if place >= 0 else max(place + size, 0)


def _as_integer(x: View, part: Any) -> Any:
    """An integer scalar as an int; else None."""
    view = host.view_in(part)
    if view is not None and view is not part:
        is_integer = view.storage.is_scalar and not view.ndim and view.dtype.kind in "iu"
        return host.item(view) if is_integer and view.device is x.device else None
    return int(part) if isinstance(part, np.integer) else None


def _sliced(part: slice, size: int, stride: int) -> tuple[int, int, int]:
    """The size and the stride of a slice of an axis, and the distance to its start."""
    start, stop, step = part.indices(size)
    count = max(0, stop - start) if step == 1 else len(range(start, stop, step))
    return count, stride * step if count > 1 else stride, start * stride if count else 0


def entries_of(x: View, parts: tuple[Any, ...]) -> list[Any]:
    """Each part of a key as None, Ellipsis, a slice, an int, a view or an ndarray of integers."""
    return [_entry(x, part) for part in parts]


def _entry(x: View, part: Any) -> Any:
    if type(part) is int or type(part) is slice or part is None or part is Ellipsis:
        return part
    if isinstance(part, (Handle, View)):
        host.device_of(_NAME, (x, part))
        array: Any = host.view_of(_NAME, part)
    else:
        host.first_element(_NAME, part)
        array = np.asarray(part)
        if array.dtype.kind not in "biu" and hasattr(part, "__index__") and not array.ndim:
            return operator.index(part)
        if not array.size and isinstance(part, list | tuple | range):
            array = array.astype(INT64)
    if array.dtype.kind == "b":
        return host.view_of(_NAME, array, x.device)
    if array.dtype.kind not in "iu":
        raise IndexError(
            f"{_NAME}: only integers, slices, ..., None and integer or boolean arrays are valid, "
            f"not {type(part).__name__} of dtype {array.dtype}"
        )
    if array.ndim:
        return array
    return host.item(array) if type(array) is View else array.item()


def is_mask(entry: Any) -> bool:
    """Whether an entry of a key is a boolean array."""
    return type(entry) is View and entry.dtype is BOOL


def _axes_taken(entry: Any) -> int:
    return entry.ndim if is_mask(entry) else int(entry is not None and entry is not Ellipsis)


def _from_front(x: View, index: Any, axis: int) -> Any:
    """An integer or an array of them, checked against an axis."""
    size = x.shape[axis]
    if type(index) is View:
        return checked_indices(_NAME, index, size, axis)
    is_short = type(index) is int or (index.ndim == 1 and index.size <= _SHORT)
    if is_short:
        values = [index] if type(index) is int else index.tolist()
    else:
        values = [int(index.min()), int(index.max())] if index.size else []
    for value in values:
        if not -size <= value < size:
            raise out_of_bounds(_NAME, value, size, axis)
    if type(index) is int:
        return index % size
    if is_short and values:
        # Evenly spaced indices, such as any two, are a range, which needs no upload.
        places = [value % size for value in values]
        step = places[1] - places[0] if len(places) > 1 else 1
        if places == [places[0] + k * step for k in range(len(places))]:
            return iota(x.device, (size,)).restride((len(places),), (step,), places[0], True)
    return host.from_host(_NAME, index.astype(INT64) % (size or 1), INT64, x.device)


def _mask_indices(x: View, mask: View, axis: int) -> list[View]:
    covered = x.shape[axis : axis + mask.ndim]
    # NumPy lets an empty axis of a mask stand for an axis of any size.
    if any(own not in (size, 0) for own, size in zip(mask.shape, covered)):
        raise IndexError(f"{_NAME}: a mask of shape {mask.shape} doesn't match axes of {covered}")
    if not mask.ndim:
        return [host.constant(_NAME, x.device, 0, INT64, (int(host.item(mask)),))]
    return gather.nonzero(mask)


def check_rank(ndim: Word) -> None:
    """Refuse a key whose result would have too many axes."""
    if ndim > _MOST_AXES:
        raise IndexError(f"{_NAME}: {ndim} dimensions exceed the limit of {_MOST_AXES}")


def resolve(x: View, entries: list[Any]) -> Key:
    """Apply the entries of a key to an array."""
    spare, ellipses = x.ndim, 0
    for entry in entries:
        spare -= _axes_taken(entry)
        ellipses += entry is Ellipsis
    if spare < 0:
        raise IndexError(f"{_NAME}: {x.ndim - spare} indices are too many for shape {x.shape}")
    if ellipses > 1:
        raise IndexError(f"{_NAME}: a key can have only one ellipsis")

    axes: list[tuple[int, int]] = []
    indices: dict[int, View] = {}
    # Each array and integer: its number in the key, and the result's axes that precede it.
    advanced: list[tuple[int, int]] = []
    axis = shift = 0
    may_repeat, are_vectors = False, True
    for number, entry in enumerate(entries if ellipses else [*entries, Ellipsis]):
        taken = spare if entry is Ellipsis else _axes_taken(entry)
        own = list(zip(x.shape[axis : axis + taken], x.strides[axis : axis + taken]))
        if entry is None or entry is Ellipsis:
            axes += [(1, 0)] if entry is None else own
        elif type(entry) is slice:
            size, stride, start = _sliced(entry, *own[0])
            axes.append((size, stride))
            shift += start
        else:
            advanced.append((number, len(axes) - len(indices)))
            if type(entry) is int:
                shift += _from_front(x, entry, axis) * x.strides[axis]
            else:
                mask = is_mask(entry)
                arrays = _mask_indices(x, entry, axis) if mask else [_from_front(x, entry, axis)]
                indices.update(enumerate(arrays, len(axes)))
                axes += own or [(1, 0)]
                # A mask names each place once, but one of one element can be broadcast.
                may_repeat = may_repeat or not mask
                are_vectors = are_vectors and (mask or entry.ndim == 1)
        axis += taken

    check_rank(len(axes))
    base = x.restride(tuple([n for n, _ in axes]), tuple([s for _, s in axes]), shift)
    if not indices:
        return Key(base, indices, 0, False)
    adjacent = advanced[-1][0] - advanced[0][0] == len(advanced) - 1
    key = Key(base, indices, advanced[0][1] if adjacent else 0, may_repeat)
    return _using_ranges(key) if are_vectors else key


def _using_ranges(key: Key) -> Key:
    """A range never repeats, unless it is broadcast. Ranges alone, as in `x[i, i]`, give a view."""
    base, longest = key.base, max([index.size for index in key.indices.values()])
    count = step = shift = 0
    for axis, index in key.indices.items():
        if index.size == longest and index.strides[0] and (known := known_range(index)):
            count += 1
            step += base.strides[axis] * index.strides[0]
            shift += base.strides[axis] * (known[0] if index.strides[0] > 0 else known[1] - 1)
    if count < len(key.indices):
        return key._replace(may_repeat=False) if count else key
    axes = [pair for k, pair in enumerate(zip(base.shape, base.strides)) if k not in key.indices]
    axes.insert(key.position, (longest, step))
    shape, strides = zip(*axes)
    return Key(base.restride(shape, strides, shift), {}, 0, False)
