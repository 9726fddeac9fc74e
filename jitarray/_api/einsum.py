"""Einstein summation: reads the subscripts, and leaves the work to the contraction routine."""

import operator
from collections import Counter
from string import ascii_letters, ascii_lowercase, ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .._array import Array
from .._routines.contraction import Labels, contract
from .._routines.elementwise import cast, common_dtype
from .arguments import arrays_of, stored
from .registry import mirrors

__all__ = ["einsum"]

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
    if isinstance(arguments[0], str):
        return arguments[0].replace(" ", ""), arguments[1:]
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


@mirrors(np.einsum)
def einsum(
    *operands: Any,
    out: Array | None = None,
    dtype: DTypeLike | None = None,
    order: str = "K",
    casting: Any = "safe",
    optimize: Any = False,
) -> Array:
    """Sums of products, as in `einsum("ij,jk->ik", a, b)` or `einsum(a, [0, 1], b, [1, 2])`.

    Operands are always contracted in pairs, in a greedy order, so `optimize` changes nothing;
    nor does `order`. One operand with nothing to sum gives a view, as in NumPy.
    """
    subscripts, values = _split(operands)
    left, arrow, right = subscripts.partition("->")
    terms, views = left.split(","), [x._view for x in arrays_of("einsum", *values)]
    if len(terms) != len(views):
        raise ValueError(f"einsum: {subscripts!r} names {len(terms)} operands, got {len(views)}")
    inputs = [_labels(term, view.ndim) for term, view in zip(terms, views)]
    output, device = _output(right if arrow else None, inputs), views[0].device
    common = common_dtype(device, views) if dtype is None else device.checked_dtype("einsum", dtype)
    casts = [(view.dtype, common) for view in views if dtype is not None]
    for source, target in casts + ([(common, out.dtype)] if out is not None else []):
        if not np.can_cast(source, target, casting):
            raise TypeError(f"einsum: can't cast {source} to {target} with {casting=}")
    result = contract([cast(view, common) for view in views], inputs, output)
    return stored("einsum", Array(result), out)
