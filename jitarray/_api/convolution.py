"""Convolution and correlation of vectors."""

import operator
from typing import Any, Literal, TypeAlias

import numpy as np

from .._array import Array
from .._engine.nodes import View
from .._routines import convolve as routine
from .._routines.elementwise import apply, cast, common_dtype
from .._routines.shape import flatten
from .arguments import ArrayLike, views_of
from .registry import mirrors

__all__ = ["convolve", "correlate"]

Mode: TypeAlias = Literal["valid", "same", "full"]

_MODES = ("valid", "same", "full")


def _vectors(name: str, a: ArrayLike, v: ArrayLike, ranks: tuple[int, ...]) -> list[View]:
    views = views_of(name, a, v)
    for label, x in zip("av", views):
        if x.ndim not in ranks:
            raise ValueError(f"{name}: {label} must be a vector, got shape {x.shape}")
        if not x.size:
            raise ValueError(f"{name}: {label} cannot be empty")
    dtype = common_dtype(views[0].device, views)
    return [cast(flatten(x), dtype) for x in views]


def _part(name: str, a: View, b: View, mode: Any, late: bool = False) -> Array:
    """The part that `mode` names. If the middle lies between two terms, `late` takes the second."""
    if not isinstance(mode, str):
        if not hasattr(mode, "__index__"):
            raise TypeError(f"{name}: mode must be one of {_MODES}, got {mode!r}")
        mode = dict(enumerate(_MODES)).get(operator.index(mode), mode)
    if mode not in _MODES:
        raise ValueError(f"{name}: mode must be one of {_MODES}, got {mode!r}")
    short, long = sorted((a.size, b.size))
    start, count = {
        "valid": (short - 1, long - short + 1),
        "same": ((short - 1 + late) // 2, long),
        "full": (0, long + short - 1),
    }[mode]
    return Array(routine.convolve(a, b, start, count))


@mirrors(np.convolve)
def convolve(a: ArrayLike, v: ArrayLike, mode: Mode = "full") -> Array:
    """The sums of a[k] * v[n - k]: for every n at which the vectors overlap, if `mode` is "full".

    "valid" keeps those where the shorter lies within the longer, and "same" the middle ones, as
    many as the longer has elements.
    """
    first, second = _vectors("convolve", a, v, (0, 1))
    return _part("convolve", first, second, mode)


@mirrors(np.correlate)
def correlate(a: ArrayLike, v: ArrayLike, mode: Mode = "valid") -> Array:
    """The sums of a[k + n] * conj(v[k]), with the modes of `convolve`."""
    first, second = _vectors("correlate", a, v, (1,))
    second = routine.flipped(apply("conj", second) if second.dtype.kind == "c" else second)
    return _part("correlate", first, second, mode, late=second.size > first.size)
