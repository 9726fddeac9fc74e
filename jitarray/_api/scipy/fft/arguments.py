"""The arguments that SciPy's transforms have in common."""

import operator
import os
from collections.abc import Iterable
from typing import Any

from .... import _layout
from ...._array import Array
from ...._routines.elementwise import widened
from ...._routines.shape import in_order, order_of
from ...arguments import ArrayLike, view_of


def samples(name: str, x: ArrayLike, workers: int | None, plan: Any = None) -> Array:
    """`x` in the dtype that it is transformed in. `workers` is checked, and has no other use."""
    if plan is not None:
        raise NotImplementedError(f"{name}: takes no plan, got {plan!r}")
    if workers is not None and (workers == 0 or workers < -(os.cpu_count() or 1)):
        raise ValueError(f"{name}: {workers=} leaves no worker")
    view = view_of(name, x)
    return Array(in_order(order_of(view), widened, view))


def _integers(name: str, role: str, values: Any) -> list[int]:
    try:
        several = isinstance(values, Iterable) and getattr(values, "shape", None) != ()
        return list(map(operator.index, values if several else [values]))
    except TypeError:
        raise ValueError(f"{name}: {role} must be integers, got {values!r}") from None


def sizes_and_axes(name: str, x: Array, s: Any, axes: Any) -> tuple[list[int], list[int]]:
    """Distinct axes, by default the last len(s), and the number of points along each."""
    sizes = None if s is None else _integers(name, "s", s)
    if axes is None:
        axes = range(-(x.ndim if sizes is None else len(sizes)), 0)
    axes = list(_layout.checked_axes(name, tuple(_integers(name, "axes", axes)), x.ndim))
    if sizes is not None and axes and len(sizes) != len(axes):
        raise ValueError(f"{name}: s {tuple(sizes)} and axes {tuple(axes)} have different lengths")
    sizes = [x.shape[k] if n == -1 else n for k, n in zip(axes, sizes or [-1] * len(axes))]
    return [points(name, n) for n in sizes], axes


def points(name: str, n: int) -> int:
    """The length of a transform."""
    if operator.index(n) < 1:
        raise ValueError(f"{name}: the number of points must be at least 1, got {n}")
    return int(n)
