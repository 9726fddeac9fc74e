"""The short way to a shape's own kernels, since Python takes longer than a GPU's transform."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from ... import _dtypes, _layout
from ..._dtypes import DType
from ..._engine.execute.compute import block_of
from ..._engine.nodes import View, over_block
from ..._kernels.fft_fitted import Kind
from ..._runtime.device import Device
from ..shape import around
from .axis import REASON
from .factors import is_smooth
from .fitted import Fitting, fitting
from .passes import Shape

# An axis, the length of the transform along it, and the factor that the norm asks for.
Step: TypeAlias = tuple[int, int, float]


class _Route(NamedTuple):
    # For each axis: its passes, the pitch of their input, and their scale.
    legs: list[tuple[Fitting, int, float]]
    dtype: DType
    shape: _layout.Shape


def transform_directly(x: View, kind: Kind, steps: Sequence[Step], sign: int) -> View | None:
    """The transform of a whole array on a GPU, or None unless fitted kernels do all of it.

    A real transform is along the last step's axis, as `kind` says.
    """
    device = x.device
    route = _route(device, x.dtype, x.shape, kind, sign, *steps)
    if route is None:
        return None
    for own, _, _ in route.legs:
        if not own.kernels:
            return None
    with device.lock:
        block, spare = block_of(x, REASON), False
        # The host's memory may not be aligned for pairs of reals.
        if block.host is not None:
            return None
        for own, pitch, scale in route.legs:
            block, spare = own.run(block, 0, pitch, spare, sign, scale), True
    return over_block(device, block, route.dtype, route.shape)


@lru_cache(maxsize=1024)
def _route(
    device: Device, dtype: DType, shape: _layout.Shape, kind: Kind, sign: int, *steps: Step
) -> _Route | None:
    """None if the input needs a cast, a cut, padding or conjugates."""
    pair = _dtypes.complex_dtype(dtype) if dtype.kind in "fc" else None
    if pair is None or not steps or 0 in shape:
        return None
    taken = _dtypes.real_part(pair) if kind == "from real" else pair
    if dtype is not taken or (kind, sign) in (("from real", -1), ("to real", 1)):
        return None
    kinds: list[Kind] = ["plain"] * (len(steps) - 1)
    work, legs = [*zip(steps, [*kinds, kind])], []
    for (axis, n, scale), each in work if kind == "to real" else work[::-1]:
        outer, length, inner = around(shape, axis)
        if length != (n // 2 + 1 if each == "to real" else n):
            return None
        if each == "plain":
            each, count = each if is_smooth(n) else "chirp", n
        elif n % 2 or not is_smooth(n) or axis < len(shape) - 1:
            return None
        else:
            length, count = (n // 2, n // 2 + 1) if each == "from real" else (length, n // 2)
        own = fitting(Shape(device, pair, outer, length, inner), each, count)
        legs.append((own, length * inner, scale))
        shape = _layout.with_item(shape, axis, n if each == "to real" else count)
    return _Route(legs, _dtypes.real_part(pair) if kind == "to real" else pair, shape)
