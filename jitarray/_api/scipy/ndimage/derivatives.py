"""Edge detectors, Laplacians and gradients."""

from collections.abc import Callable, Iterator
from functools import partial, reduce
from typing import Any

import numpy as np

from ...._array import Array
from ...._dtypes import DType
from ...._engine.nodes import View
from ...._layout import checked_axis
from ...._routines.elementwise import apply, cast
from ...._routines.host import constant
from ...arguments import ArrayLike, Axes, view_of
from .arguments import Output, chosen_axes, delivered, per_axis, public
from .footprints import image_of, on_all_axes, settings
from .linear import along_axis, begin, gaussian_filter

_SLOPE, _CURVATURE = np.array([-1.0, 0, 1]), np.array([1.0, -2, 1])
# Takes the input, an axis, the result's dtype and that axis's mode.
_Derivative = Callable[[View, int, DType, Any], View]


def _edges(
    name: str, across: list[float], input: Any, axis: int, output: Output, mode: Any, cval: Any
) -> Array:
    x, dtype = begin(name, input, output)
    axis, modes = checked_axis(name, axis, x.ndim), per_axis(name, "mode", mode, x.ndim)
    x = along_axis(name, x, _SLOPE, axis, dtype, modes[axis], cval, -1)
    for other in range(x.ndim):
        if other != axis:
            x = along_axis(name, x, np.array(across), other, dtype, modes[other], cval, -1)
    return delivered(name, x, output, dtype)


@public
def prewitt(
    input: ArrayLike, axis: int = -1, output: Output = None, mode: Any = "reflect",
    cval: complex = 0.0,
) -> Array:  # fmt: skip
    """The central difference along an axis, summed over three places along each other one."""
    return _edges("prewitt", [1.0, 1.0, 1.0], input, axis, output, mode, cval)


@public
def sobel(
    input: ArrayLike, axis: int = -1, output: Output = None, mode: Any = "reflect",
    cval: complex = 0.0,
) -> Array:  # fmt: skip
    """The central difference along an axis, smoothed by 1, 2, 1 along each other one."""
    return _edges("sobel", [1.0, 2.0, 1.0], input, axis, output, mode, cval)


def _combined(
    name: str, derivative: _Derivative, input: Any, output: Output, mode: Any, axes: Axes
) -> Array:
    """The sum of a derivative along each axis, or for a magnitude their norm."""
    x, dtype = begin(name, input, output)
    chosen, is_norm = settings(name, x, axes, mode=mode), name.endswith("magnitude")
    if not chosen:
        return delivered(name, x, output, dtype)
    terms: Iterator[View] = (cast(derivative(x, axis, dtype, each), dtype) for axis, each in chosen)
    if is_norm:
        terms = (apply("multiply", term, term) for term in terms)
    total = reduce(partial(apply, "add"), terms)
    return delivered(name, apply("sqrt", total) if is_norm else total, output, dtype)


def _calling(function: Callable[..., Any], cval: Any, more: Any, keywords: Any) -> _Derivative:
    """A user's function, which fills the array that it gets first, and returns later results."""
    is_first = True

    def derivative(x: View, axis: int, dtype: DType, mode: Any) -> View:
        nonlocal is_first
        output = Array(constant("output", x.device, 0, dtype, x.shape)) if is_first else dtype
        result = function(Array(x), axis, output, mode, cval, *more, **keywords or {})
        result, is_first = output if is_first else result, False
        return view_of("derivative", result, x.device)

    return derivative


@public
def generic_laplace(
    input: ArrayLike, derivative2: Callable[..., Any], output: Output = None, mode: Any = "reflect",
    cval: complex = 0.0, extra_arguments: Any = (), extra_keywords: Any = None, *,
    axes: Axes = None,
) -> Array:  # fmt: skip
    """The sum over the axes of a second derivative, which is called with our arrays."""
    derivative = _calling(derivative2, cval, extra_arguments, extra_keywords)
    return _combined("generic_laplace", derivative, input, output, mode, axes)


@public
def generic_gradient_magnitude(
    input: ArrayLike, derivative: Callable[..., Any], output: Output = None, mode: Any = "reflect",
    cval: complex = 0.0, extra_arguments: Any = (), extra_keywords: Any = None, *,
    axes: Axes = None,
) -> Array:  # fmt: skip
    """The norm over the axes of a derivative, which is called with our arrays."""
    calling = _calling(derivative, cval, extra_arguments, extra_keywords)
    return _combined("generic_gradient_magnitude", calling, input, output, mode, axes)


@public
def laplace(
    input: ArrayLike, output: Output = None, mode: Any = "reflect", cval: complex = 0.0, *,
    axes: Axes = None,
) -> Array:  # fmt: skip
    """The sum of the second differences along the axes."""

    def difference(x: View, axis: int, dtype: DType, mode: Any) -> View:
        return along_axis("laplace", x, _CURVATURE, axis, dtype, mode, cval, -1)

    return _combined("laplace", difference, input, output, mode, axes)


def _smoothed(order: int, sigma: Any, cval: Any, keywords: dict[str, Any]) -> _Derivative:
    def derivative(x: View, axis: int, dtype: DType, mode: Any) -> View:
        orders = [order * (each == axis) for each in range(x.ndim)]
        return gaussian_filter(x, sigma, orders, dtype, mode, cval, **keywords)._view

    return derivative


@public
def gaussian_laplace(
    input: ArrayLike, sigma: Any, output: Output = None, mode: Any = "reflect", cval: complex = 0.0,
    *, axes: Axes = None, **kwargs: Any,
) -> Array:  # fmt: skip
    """The Laplacian of the input after smoothing. Other keywords go to `gaussian_filter`."""
    x = image_of(name := "gaussian_laplace", input, output)
    axes = chosen_axes(name, axes, x.ndim)
    sigmas = on_all_axes(per_axis(name, "sigma", sigma, len(axes)), axes, x.ndim, 0)
    return _combined(name, _smoothed(2, sigmas, cval, kwargs), x, output, mode, axes)


@public
def gaussian_gradient_magnitude(
    input: ArrayLike, sigma: Any, output: Output = None, mode: Any = "reflect", cval: complex = 0.0,
    *, axes: Axes = None, **kwargs: Any,
) -> Array:  # fmt: skip
    """The gradient's length after smoothing. Other keywords go to `gaussian_filter`."""
    derivative = _smoothed(1, sigma, cval, kwargs)
    return _combined("gaussian_gradient_magnitude", derivative, input, output, mode, axes)
