"""Ufuncs that work on whole vectors and matrices, as `matmul` does."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.exceptions import AxisError
from numpy.typing import DTypeLike

from .. import _layout
from .._array import Array
from .._engine.nodes import View
from .._routines.host import Handle
from .._routines.shape import expand, laid_out, move_axes, stretched
from .arguments import ArrayLike, Out, axis_order, order_letter, stored, view_of, views_of
from .ufunc import ufunc


class _Missing:
    """Describes a product that NumPy 2.1 lacks. Its dtypes are those of `vecdot`."""

    def __init__(self, name: str, signature: str) -> None:
        self.__name__, self.signature = name, signature

    def __getattr__(self, name: str) -> Any:
        return getattr(np.vecdot, name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError(f"{self.__name__}: these operands need NumPy's own, which is new in 2.2")


def numpys(name: str, signature: str) -> Any:
    """NumPy's ufunc for a product."""
    return getattr(np, name, None) or _Missing(name, signature)


class gufunc(ufunc):
    """A function of the last axes of its inputs, or of those that `axes` or `axis` names."""

    def apply(self, *inputs: ArrayLike) -> View:
        if not all(isinstance(x, Handle) for x in inputs):
            inputs = tuple(self._operands(inputs))
        return self.compute(*views_of(self.__name__, *inputs))

    def _core_ranks(self, views: Sequence[View]) -> list[int]:
        """How many axes of each input, and of the output, the function works on."""
        cores = [
            re.findall(r"\w\??", core) for core in re.findall(r"\((.*?)\)", self.signature or "")
        ]
        missing = {
            k for core, x in zip(cores, views) if x.ndim < len(core) for k in core if "?" in k
        }
        return [len([k for k in core if k not in missing]) for core in cores]

    def run(  # type: ignore[override]
        self, inputs: Sequence[ArrayLike], out: Out = None, *, axes: Any = None,
        axis: int | None = None, keepdims: bool = False, casting: Any = "same_kind",
        order: str = "K", dtype: DTypeLike | None = None, subok: bool = True, signature: Any = None,
    ) -> Any:  # fmt: skip
        name, (target,) = self.__name__, self._outputs(out)
        views = views_of(name, *self._operands(inputs, target))
        views = [view_of(name, x) for x in self._as_asked(views, dtype, signature, casting)]
        *ranks, rank = self._core_ranks(views)
        if (axis is not None or keepdims) and (
            self.signature != "(n),(n)->()" or None not in (axis, axes)
        ):
            raise TypeError(f"{name}: axis and keepdims need one shared axis, and exclude axes")
        axes = [axis, axis, axis if keepdims else ()] if axis is not None else axes
        if axes is not None:
            if not isinstance(axes, list) or len(axes) not in (2 + bool(rank), 3):
                error = ValueError if isinstance(axes, list) else TypeError
                raise error(f"{name}: axes must be a list with an entry for each array, got {axes}")
            for k, (x, count) in enumerate(zip(views, ranks)):
                views[k] = move_axes(
                    x, self._checked(axes[k], x, count), range(x.ndim - count, x.ndim)
                )
        result = self.compute(*views)
        if keepdims:
            result, rank = expand(result, [result.ndim]), 1
        if axes is not None and len(axes) == 3:
            last = range(result.ndim - rank, result.ndim)
            result = move_axes(result, last, self._checked(axes[2], result, rank))
        elif (letter := order_letter(name, order, "K")) != "K":
            result = laid_out(result, axis_order(letter, result.ndim, *views))
        if target is not None and target.shape[target.ndim - result.ndim :] == result.shape:
            result = stretched(result, target.shape)
        return Array(result) if out is Ellipsis else stored(name, result, target, casting)

    def _checked(self, given: Any, x: View, count: int) -> tuple[int, ...]:
        axes = _layout.checked_axes(self.__name__, given, x.ndim)
        if len(axes) != count:
            raise AxisError(f"{self.__name__}: shape {x.shape} needs {count} axes, not {given}")
        return axes
