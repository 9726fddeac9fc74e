"""Finding the objects in an array, and where they are."""

import operator
from typing import Any

import numpy as np

from ...._array import Array
from ...._dtypes import BOOL, INT32, INT64
from ...._engine.nodes import View
from ...._errors import Unsupported
from ...._routines import components
from ...._routines.elementwise import apply, cast, where
from ...._routines.host import item, to_host
from ...._routines.reduce import extreme
from ...._routines.shape import flatten, reshape
from ...._routines.sort import sort
from ...arguments import ArrayLike, view_of
from ...index_arrays import unravel_index
from ...sets import unique_counts
from .arguments import Output, delivered, is_array, public


def countable(name: str, x: View) -> View:
    """`x`, if int32 can number its elements with room to spare."""
    if x.size >= 2**31 - 64:
        raise Unsupported(f"{name}: places are counted in 32 bits, too few for shape {x.shape}")
    return x


def _real(name: str, input: ArrayLike) -> View:
    x = countable(name, view_of(name, input))
    if x.dtype.kind == "c":
        raise TypeError(f"{name}: the input must be real, not {x.dtype}")
    return x


@public
def label(input: ArrayLike, structure: ArrayLike = None, output: Output = None) -> Any:
    """Number the connected parts that aren't 0, in the order of their first elements.

    Returns the labels and their count, or only the count if `output` is an array.
    """
    x = _real("label", input)
    if structure is None:
        structure = abs(np.indices((3,) * x.ndim) - 1).sum(0) <= 1
    links = np.asarray(structure, bool)
    if links.shape != (3,) * x.ndim:
        error = ValueError if links.ndim == x.ndim else RuntimeError
        raise error(f"label: structure must have shape {(3,) * x.ndim}, not {links.shape}")
    if is_array(output) and output.shape != x.shape:
        raise ValueError(f"label: output has shape {output.shape}, and needs {x.shape}")
    wanted = output.dtype if is_array(output) else INT32 if output is None else output
    dtype, mask = x.device.checked_dtype("label", wanted), cast(x, BOOL)
    if x.size and not np.array_equal(links, np.flip(links)):
        raise AssertionError(
            f"label: structure must be symmetric, not {links.astype(int).tolist()}"
        )
    if x.size > 1:
        # An axis of size 1 links nothing, and at the end it would leave a word for each element.
        links = links[tuple(slice(None) if size > 1 else 1 for size in x.shape)]
        labels, count = components.label(reshape(mask, tuple(n for n in x.shape if n > 1)), links)
    else:
        labels, count = cast(mask, INT32), x.size and int(item(reshape(mask, ())))
    exact = 2 ** (np.finfo(dtype).nmant + 1) if dtype.kind in "fc" else 1
    if count > (np.iinfo(dtype).max if dtype.kind in "iu" else exact):
        raise RuntimeError(f"label: an output of {dtype} can't hold {count} labels")
    result = delivered("label", reshape(labels, x.shape), output, dtype)
    return count if is_array(output) else (result, count)


@public
def find_objects(input: ArrayLike, max_label: int = 0) -> list[tuple[slice, ...] | None]:
    """For each label from 1 on, the slices of the box around it, or None if it is missing."""
    x = _real("find_objects", input)
    most = operator.index(item(extreme("max", x)) if max_label < 1 else max_label)
    if most >= 2**31:
        raise Unsupported(f"find_objects: labels have 32 bits, too few for {most}")
    if most < 1 or not x.size:
        return [None] * most
    if x.dtype is not INT32:
        wide = cast(x, INT64)
        is_wanted = apply("logical_and", apply("greater", wide, 0), apply("less_equal", wide, most))
        x = cast(where(is_wanted, wide, 0), INT32)
    boxes = to_host(components.boxes(reshape(x, x.shape or (1,)), most))
    starts, stops = boxes[:, ::-1, 0].T, 1 - boxes[:, ::-1, 1].T
    sides = [map(slice, *pair) for pair in zip(starts.tolist(), stops.tolist())]
    found: list[tuple[slice, ...] | None] = list(zip(*sides)) if x.ndim else [()] * most
    for missing in np.flatnonzero(stops[0] < 1).tolist():
        found[missing] = None
    return found


@public
def value_indices(arr: ArrayLike, *, ignore_value: Any = None) -> dict[Any, tuple[Array, ...]]:
    """For each distinct integer, its indices as `nonzero` gives them."""
    x = view_of("value_indices", arr)
    if x.dtype.kind not in "iu":
        raise ValueError(f"value_indices: arr must hold integers, not {x.dtype}")
    ignored = None if ignore_value is None else x.dtype.type(ignore_value)
    if not x.size:
        return {}
    values, counts = map(np.asarray, unique_counts(Array(x)))
    places = Array(sort(flatten(x), 0, with_places=True)[1])
    indices = unravel_index(places, x.shape) if x.ndim else ()
    return {
        value: tuple(each[stop - count : stop] for each in indices)
        for value, count, stop in zip(values, counts.tolist(), counts.cumsum().tolist())
        if value != ignored
    }
