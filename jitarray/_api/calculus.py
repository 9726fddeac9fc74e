"""Derivatives and integrals of sampled values, and phases without their jumps."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .. import _layout
from .._array import Array
from .._engine.nodes import View
from .._routines.elementwise import common_dtype, floating
from .._routines.shape import expand, in_order, order_of
from .arguments import ArrayLike, Axes, operands_of
from .creation import empty_like
from .mathematical import diff
from .registry import mirrors
from .searching import where

__all__ = ["gradient", "trapezoid", "unwrap"]


def _operands(name: str, first: ArrayLike, *others: ArrayLike) -> list[Any]:
    """Arrays on one device. Python scalars after the first stay weak, and None stays None."""
    given = [np.asarray(first)[()] if np.isscalar(first) else first]
    found = iter(operands_of(name, *given, *(x for x in others if x is not None)))
    operands = [next(found), *(None if x is None else next(found) for x in others)]
    return [Array(x) if isinstance(x, View) else x for x in operands]


def _cutter(axis: int) -> Callable[..., Array]:
    """A function that slices an array along one axis."""
    return lambda x, start, stop=None: x[(slice(None),) * axis + (slice(start, stop),)]


def _along(vector: Array, axis: int, ndim: int) -> Array:
    return Array(expand(vector._view, set(range(ndim)) - {axis}))


def _floating(x: Array) -> Array:
    """Integers as floats, whose differences neither wrap nor overflow."""
    return Array(in_order(order_of(x._view), floating, x._view)) if x.dtype.kind in "iu" else x


def _steps(spacing: Any, f: Array, axis: int) -> Any:
    """The one distance between the samples along an axis; if they are uneven, each distance."""
    if not np.ndim(spacing):
        return spacing
    if spacing.shape != (f.shape[axis],):
        raise ValueError(
            f"gradient: coordinates of shape {spacing.shape} don't fit axis {axis} of {f.shape}"
        )
    if spacing.dtype.kind in "iu":
        # Subtracted first, since a float can't hold a time in nanoseconds.
        gaps, rises = diff(spacing.astype(np.uint64)), spacing[1:] >= spacing[:-1]
        steps = where(rises, _floating(gaps), -_floating(-gaps))
    else:
        steps = diff(_floating(spacing))
    # The even formula leaves out the middle sample, so a NaN there doesn't spread.
    return steps[0] if (steps == steps[0]).all() else _along(steps, axis, f.ndim)


def _end_weights(near: Any, far: Any) -> tuple[Any, Any, Any]:
    """For the slope of a parabola at the first of three samples that lie this far apart."""
    both = near + far
    return -(2.0 * near + far) / (near * both), both / (near * far), -near / (far * both)


def _weighted(weights: Sequence[Any], samples: Sequence[Array]) -> Array:
    return weights[0] * samples[0] + weights[1] * samples[1] + weights[2] * samples[2]


def _derivative(f: Array, spacing: Any, axis: int, edge_order: int) -> Array:
    size, cut = f.shape[axis], _cutter(axis)
    if size <= edge_order:
        raise ValueError(f"gradient: axis {axis} of shape {f.shape} is too short for {edge_order=}")
    h, result = _steps(spacing, f, axis), empty_like(f)
    even, triples = not np.ndim(h), (cut(f, 0, -2), cut(f, 1, -1), cut(f, 2))
    if even:
        cut(result, 1, -1)[...] = (triples[2] - triples[0]) / (2.0 * h)
    else:
        a, b = cut(h, 0, -1), cut(h, 1)
        weights = -b / (a * (a + b)), (b - a) / (a * b), a / (b * (a + b))
        cut(result, 1, -1)[...] = _weighted(weights, triples)

    def at(x: Any, k: int) -> Any:
        return cut(x, k, k + 1 or None) if np.ndim(x) else x

    if edge_order == 1:
        first, last = (at(f, 1) - at(f, 0)) / at(h, 0), (at(f, -1) - at(f, -2)) / at(h, -1)
    else:
        ahead = (-1.5 / h, 2.0 / h, -0.5 / h) if even else _end_weights(at(h, 0), at(h, 1))
        back = ahead if even else _end_weights(at(h, -1), at(h, -2))
        first = _weighted(ahead, [at(f, k) for k in (0, 1, 2)])
        last = _weighted([-weight for weight in back[::-1]], [at(f, k) for k in (-3, -2, -1)])
    at(result, 0)[...], at(result, -1)[...] = first, last
    return result


@mirrors(np.gradient)
def gradient(f: ArrayLike, *varargs: ArrayLike, axis: Axes = None, edge_order: int = 1) -> Any:
    """The derivative along each of some axes, by central differences. Several give a tuple.

    After `f` comes one distance between samples, or for each axis a distance or the coordinates.
    The differences at the ends are one-sided, and of order `edge_order`: 1 or 2.
    """
    x, *spacings = _operands("gradient", f, *varargs)
    axes = _layout.checked_axes("gradient", axis, x.ndim)
    if not spacings or (len(spacings) == 1 and not np.ndim(spacings[0])):
        spacings = (spacings or [1.0]) * len(axes)
    if len(spacings) != len(axes):
        raise TypeError(f"gradient: got {len(spacings)} spacings for axes {axes}")
    if edge_order not in (1, 2):
        raise ValueError(f"gradient: edge_order must be 1 or 2, not {edge_order}")
    if x.dtype.kind == "b" and axes:
        raise TypeError("gradient: not defined for bool")
    x = _floating(x)
    results = tuple(_derivative(x, each, k, edge_order) for each, k in zip(spacings, axes))
    return results[0] if len(results) == 1 else results


@mirrors(np.trapezoid)
def trapezoid(y: ArrayLike, x: ArrayLike = None, dx: ArrayLike = 1.0, axis: int = -1) -> Array:
    """The integral along an axis by the trapezoidal rule, over coordinates `x` or steps `dx`."""
    values, places, widths = _operands("trapezoid", y, x, dx)
    along = _layout.checked_axis("trapezoid", axis, values.ndim)
    if np.ndim(places) == 1:
        widths = _along(diff(places), along, values.ndim)
    elif places is not None:
        widths = diff(places, axis=axis)
    cut = _cutter(along)
    return (widths * (cut(values, 1) + cut(values, 0, -1)) / 2.0).sum(axis)


@mirrors(np.unwrap)
def unwrap(
    p: ArrayLike, discont: float | None = None, axis: int = -1, *, period: float = 2 * math.pi
) -> Array:
    """Phases moved by whole periods, so that no step is over `discont` and half a period."""
    x, limit, whole = _operands("unwrap", p, discont, period)
    steps = diff(x, axis=axis)
    dtype = common_dtype(x.device, operands_of("unwrap", steps, whole))
    integral = dtype.kind in "iu"
    half = whole // 2 if integral else whole / 2
    least = (steps - -half) % whole - half
    # A step of exactly half a period keeps its sign.
    tie = (least == -half) & (steps > 0)
    least = where(tie & (whole % 2 == 0) if integral else tie, half, least)
    limit = limit.astype(dtype) if isinstance(limit, Array) and not integral else limit
    jumps = where(abs(steps) < (whole / 2 if limit is None else limit), False, least - steps)
    result, cut = x.astype(dtype), _cutter(axis % x.ndim)
    cut(result, 1)[...] = cut(x, 1) + jumps.cumsum(axis)
    return result
