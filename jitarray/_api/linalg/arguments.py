"""Between users' arrays and the three-axis stacks that the factorisations take."""

import math

from numpy.linalg import LinAlgError

from ..._array import Array
from ..._engine.nodes import View
from ..._layout import Shape
from ..._routines.elementwise import widened
from ..._routines.shape import laid_out, reshape
from ..._scalar import wrap
from ..arguments import ArrayLike, view_of


def check_square(name: str, x: View) -> None:
    """Refuse an array that isn't a square matrix or a stack of them."""
    if x.ndim < 2 or x.shape[-1] != x.shape[-2]:
        raise LinAlgError(f"{name}: needs square matrices, got shape {x.shape}")


def stack_of(name: str, x: ArrayLike, square: bool = False) -> tuple[View, Shape]:
    """The matrices of `x` as one floating stack, and the leading axes that they came from."""
    view = view_of(name, x)
    if view.ndim < 2:
        raise LinAlgError(f"{name}: needs at least 2 dimensions, got shape {view.shape}")
    if square:
        check_square(name, view)
    leading = view.shape[:-2]
    return reshape(widened(view), (math.prod(leading), *view.shape[-2:])), leading


def unstacked(result: View, leading: Shape) -> Array:
    """A result with its first axis spread over the leading axes again."""
    return wrap(reshape(laid_out(result, None), leading + result.shape[1:]))
