"""Einstein summation: reads the subscripts, and leaves the work to the contraction routine."""

import operator
from collections import Counter
from string import ascii_letters, ascii_lowercase, ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .. import _dtypes
from .._array import Array
from .._dtypes import DType
from .._engine.nodes import View
from .._errors import Unsupported
from .._layout import can_broadcast
from .._routines.contraction import Labels, contract, layout_like
from .._routines.elementwise import cast_in_order
from .._routines.shape import laid_out, stretched
from .arguments import (
    Order,
    Out,
    check_cast,
    check_target,
    is_fortran,
    order_letter,
    stored,
    views_of,
)
from .fallback import mapped
from .registry import mirrors

__all__ = ["einsum", "einsum_path"]

_LETTERS = ascii_uppercase + ascii_lowercase


def _spelled(sublist: Any) -> str:
    """A list of integers and ellipses, as subscripts."""
    numbers = [label if label is ... else operator.index(label) for label in sublist]
    if any(n is not ... and not 0 <= n < len(_LETTERS) for n in numbers):
        raise ValueError(f"einsum: subscripts must be from 0 to {len(_LETTERS) - 1}: {sublist}")
    return "".join("..." if n is ... else _LETTERS[n] for n in numbers)


def _split(arguments: tuple[Any, ...]) -> tuple[str, tuple[Any, ...]]:
    """The subscripts and the operands of either form of call."""
    if len(arguments) < 2:
        raise ValueError("einsum: needs subscripts and at least one operand")
    if isinstance(first := arguments[0], str | bytes):
        text = first if isinstance(first, str) else first.decode("latin-1")
        return text.replace(" ", ""), arguments[1:]
    output = "->" + _spelled(arguments[-1]) if len(arguments) % 2 else ""
    return ",".join(map(_spelled, arguments[1::2])) + output, arguments[:-1:2]


def _labels(term: str, ndim: int) -> Labels:
    """A label for each of `ndim` axes. Those under an ellipsis are numbered from the right."""
    before, ellipsis, after = term.partition("...")
    if not set(before + after) <= set(ascii_letters):
        raise ValueError(f"einsum: subscripts {term!r} may hold only letters and one '...'")
    spare = ndim - len(before + after)
    if spare < 0 or (spare and not ellipsis):
        raise ValueError(f"einsum: subscripts {term!r} don't fit {ndim} dimensions")
    return (*before, *map(str, range(spare, 0, -1)), *after)


def _output(term: str | None, inputs: list[Labels]) -> Labels:
    uses = Counter(label for labels in inputs for label in labels)
    if term is None:
        term = "..." + "".join(sorted(k for k, count in uses.items() if count == 1 and k.isalpha()))
    labels = _labels(term, len(term.replace("...", "")) + sum(map(str.isdigit, uses)))
    if len(set(labels)) < len(labels) or not set(labels) <= set(uses):
        raise ValueError(f"einsum: output subscripts {term!r} must be distinct and in the input")
    return labels


def _shape_only(x: Any) -> Any:
    """A stand-in with the shape of one of our arrays, and no data."""
    return np.broadcast_to(0, x.shape) if isinstance(x, Array | View) else x


@mirrors(np.einsum_path)
def einsum_path(
    *operands: Any, optimize: Any = "greedy", einsum_call: bool = False
) -> tuple[list[Any], str]:
    """An order of contractions for `einsum`'s `optimize`, and a report on it.

    It follows from the shapes alone, so it is NumPy's planner that finds it.
    """
    if einsum_call:
        raise Unsupported("einsum_path: einsum_call is for NumPy's own use")
    subscripts, values = _split(operands)
    return np.einsum_path(subscripts, *mapped(_shape_only, values), optimize=optimize)


def _dtype(views: list[View], dtype: Any, out: Out, casting: Any) -> DType:
    """The dtype to compute in. As in NumPy, that of `out` takes part."""
    device, given = views[0].device, [x.dtype for x in views]
    if out is not None:
        check_target("einsum", out)
        given.append(_dtypes.canonical("einsum", out.dtype))
    promoted = np.result_type(*given)
    if dtype is None:
        common = _dtypes.nearest(promoted, device.has_float64)
    else:
        common = device.checked_dtype("einsum", dtype)
    for view in views:
        # Without float64, promotion itself may be a cast that NumPy calls unsafe.
        check_cast("einsum", view.dtype, promoted if dtype is None else common, casting)
    return common


@mirrors(np.einsum)
def einsum(
    *operands: Any, out: Out = None, dtype: DTypeLike | None = None, order: Order = "K",
    casting: Any = "safe", optimize: Any = False,
) -> Array:  # fmt: skip
    """Sums of products, as in `einsum("ij,jk->ik", a, b)` or `einsum(a, [0, 1], b, [1, 2])`.

    Operands are always contracted in pairs: in a greedy order, unless `optimize` is a path or
    another of `einsum_path`'s options. One operand with nothing to sum gives a view.
    """
    subscripts, values = _split(operands)
    left, arrow, right = subscripts.partition("->")
    terms, views = left.split(","), views_of("einsum", *values)
    if len(terms) != len(views):
        raise ValueError(f"einsum: {subscripts!r} names {len(terms)} operands, got {len(views)}")
    inputs = [_labels(term, view.ndim) for term, view in zip(terms, views)]
    output, common = _output(right if arrow else None, inputs), _dtype(views, dtype, out, casting)
    letter = order_letter("einsum", order, "K")
    if len(views) == 1 and common is views[0].dtype and set(inputs[0]) <= set(output):
        return _stored(contract(views, inputs, output, output), out, casting)
    if letter == "K" and len(output) > 1:
        layout = layout_like(views, inputs, output)
    else:
        fortran = letter == "F" or (letter == "A" and all(map(is_fortran, views)))
        layout = output[::-1] if fortran else output
    greedy = optimize in (False, True, None, "greedy")
    path = () if greedy else einsum_path(subscripts, *views, optimize=optimize)[0][1:]
    working = [cast_in_order(cast_in_order(x, common), _dtypes.working(common)) for x in views]
    result = cast_in_order(contract(working, inputs, output, layout, path), common)
    # No program can count on another layout, nor on any that `optimize` chose.
    if out is None and layout in (output, output[::-1]) and not (optimize and letter == "K"):
        result = laid_out(result, [output.index(label) for label in layout])
    # With `optimize`, NumPy assigns the last product to `out`.
    return _stored(result, out, "unsafe" if optimize else casting)


def _stored(result: View, out: Out, casting: Any) -> Array:
    if out is not None and out.ndim == result.ndim and can_broadcast(result.shape, out.shape):
        result = result if result.shape == out.shape else stretched(result, out.shape)
    return stored("einsum", result, out, casting)
