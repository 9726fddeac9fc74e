"""Views that read and write a storage's bytes as another dtype."""

from .. import _dtypes
from .._dtypes import DType
from .._engine.nodes import View
from .._layout import Shape, Strides
from .host import constant
from .shape import laid_out, order_of


def _retyped(x: View, dtype: DType, shape: Shape, strides: Strides, offset: int) -> View:
    view = x.restride(shape, strides)
    view.dtype, view.offset = dtype, offset
    # Measures `whole` again, now in the new dtype.
    return view.restride(shape, strides)


def reinterpret(name: str, x: View, dtype: DType) -> View:
    """The same bytes as `dtype`. With another item size, the last axis changes its length."""
    old, new = x.dtype.itemsize, dtype.itemsize
    if old == new:
        return _retyped(x, dtype, x.shape, x.strides, x.offset)
    problem = f"{name}: can't view {x.dtype} of shape {x.shape} as {dtype}"
    if not x.ndim or (x.size and x.shape[-1] > 1 and x.strides[-1] != 1):
        raise ValueError(f"{problem} without a contiguous last axis")
    if x.shape[-1] * old % new:
        raise ValueError(f"{problem}, since {new} bytes don't divide the last axis")
    steps = [stride * old if size > 1 else 0 for size, stride in zip(x.shape, x.strides[:-1])]
    if x.size and any(distance % new for distance in (x.offset * old, *steps)):
        raise ValueError(f"{problem}, since the elements wouldn't be aligned; view a copy")
    shape = (*x.shape[:-1], x.shape[-1] * old // new)
    strides = (*(step // new for step in steps), 1)
    return _retyped(x, dtype, shape, strides, x.offset * old // new)


def part_view(which: str, x: View) -> View:
    """A view of the "real" or the "imag" part. That of a real array's "imag" is read-only."""
    if x.dtype.kind == "c":
        strides = tuple(2 * stride for stride in x.strides)
        offset = 2 * x.offset + (which == "imag")
        return _retyped(x, _dtypes.real_part(x.dtype), x.shape, strides, offset)
    if which == "real":
        return x
    zeros = laid_out(constant(which, x.device, 0, x.dtype, x.shape), order_of(x))
    return zeros.restride(zeros.shape, zeros.strides, writable=False)
