"""Morphology of grey images: minima and maxima over a footprint, with a structure's heights."""

from collections.abc import Callable
from typing import Any

from ...._array import Array
from ...._dtypes import BOOL, DType
from ...._engine.nodes import View
from ...._routines.elementwise import apply, cast
from ...arguments import ArrayLike, Axes, check_cast
from .arguments import Function, Output, delivered, is_array, named, output_dtype
from .footprints import prefer_footprint, real_image
from .ranks import extreme_over

# Erodes or dilates an image, with a result in a dtype.
_Step = Callable[[View, DType], View]
_Recipe = Callable[[View, DType, _Step, _Step], View]


def _operation(recipe: _Recipe, takes_dtype: bool = True) -> Function:
    """The public function for a recipe, which has its name and docstring."""
    name = recipe.__name__

    def function(
        input: ArrayLike, size: Any = None, footprint: ArrayLike = None,
        structure: ArrayLike = None, output: Output = None, mode: Any = "reflect",
        cval: float = 0.0, origin: Any = 0, *, axes: Axes = None,
    ) -> Array:  # fmt: skip
        if size is None and footprint is None and structure is None:
            raise ValueError(f"{name}: needs a size, a footprint or a structure")
        prefer_footprint(name, size, footprint)
        x = real_image(name, input, footprint, structure, output)
        dtype = output_dtype(name, output if takes_dtype or is_array(output) else None, x)
        window = size, footprint, structure, mode, cval, origin, axes

        def erode(image: View, dtype: DType) -> View:
            return extreme_over(name, "min", image, dtype, *window)

        def dilate(image: View, dtype: DType) -> View:
            return extreme_over(name, "max", image, dtype, *window, mirrored=True)

        return delivered(name, recipe(x, dtype, erode, dilate), output, dtype)

    return named(function, name, recipe.__doc__)


def _keeping_dtype(recipe: _Recipe) -> Function:
    """`_operation` for those in which SciPy ignores an `output` that is a dtype."""
    return _operation(recipe, takes_dtype=False)


def _into(dtype: DType, op: str, a: View, b: View) -> View:
    """An operation as NumPy does it with an `out` of this dtype."""
    result = apply(op, a, b)
    check_cast(op, result.dtype, dtype, "same_kind")
    return cast(result, dtype)


def _excess(a: View, b: View, x: View, dtype: DType) -> View:
    if x.dtype is dtype is BOOL:
        return apply("logical_xor", a, b)
    return _into(dtype, "subtract", a, b)


@_operation
def grey_erosion(x: View, dtype: DType, erode: _Step, dilate: _Step) -> View:
    """The least in each window, after subtracting the structure."""
    return erode(x, dtype)


@_operation
def grey_dilation(x: View, dtype: DType, erode: _Step, dilate: _Step) -> View:
    """The greatest in each mirrored window, after adding the structure."""
    return dilate(x, dtype)


@_operation
def grey_opening(x: View, dtype: DType, erode: _Step, dilate: _Step) -> View:
    """The dilation of the erosion, which removes bright details."""
    return dilate(erode(x, x.dtype), dtype)


@_operation
def grey_closing(x: View, dtype: DType, erode: _Step, dilate: _Step) -> View:
    """The erosion of the dilation, which removes dark details."""
    return erode(dilate(x, x.dtype), dtype)


@_keeping_dtype
def morphological_gradient(x: View, dtype: DType, erode: _Step, dilate: _Step) -> View:
    """The dilation less the erosion."""
    return _into(dtype, "subtract", dilate(x, x.dtype), erode(x, dtype))


@_keeping_dtype
def morphological_laplace(x: View, dtype: DType, erode: _Step, dilate: _Step) -> View:
    """The dilation plus the erosion, less twice the input."""
    both = _into(dtype, "add", dilate(x, x.dtype), erode(x, dtype))
    return _into(dtype, "subtract", _into(dtype, "subtract", both, x), x)


@_operation
def white_tophat(x: View, dtype: DType, erode: _Step, dilate: _Step) -> View:
    """The input less its opening: the bright details."""
    return _excess(x, dilate(erode(x, x.dtype), dtype), x, dtype)


@_operation
def black_tophat(x: View, dtype: DType, erode: _Step, dilate: _Step) -> View:
    """The closing less the input: the dark details."""
    return _excess(erode(dilate(x, x.dtype), dtype), x, x, dtype)
