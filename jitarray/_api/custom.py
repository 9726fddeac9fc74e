"""A user's own elementwise operations."""

import inspect
import sys
import textwrap
from typing import Any

from .._array import Array
from .._dtypes import Scalar
from .._kernels.custom import parse
from .._routines.custom import apply_custom
from .._scalar import wrap
from .arguments import operands_of

__all__ = ["custom_op"]

# Stored pickles name the class and this module.
_PICKLED_AS = "jitarray._api.extras.custom"
sys.modules[_PICKLED_AS] = sys.modules[__name__]


class CustomOp:
    """An elementwise function from `custom_op`."""

    __module__ = _PICKLED_AS

    def __init__(self, source: str, vectorized: bool) -> None:
        self._source = source
        self._function = parse(textwrap.dedent(source), vectorized)
        self.__name__ = self._function.name
        kind = inspect.Parameter.POSITIONAL_ONLY
        self.__signature__ = inspect.Signature(
            [inspect.Parameter(name, kind) for name in self._function.parameters]
        )

    def __call__(self, *arguments: Array | Scalar) -> Array:
        return wrap(apply_custom(self._function, operands_of(self.__name__, *arguments)))

    def __repr__(self) -> str:
        return f"<custom_op {self.__name__}{self.__signature__}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return CustomOp, (self._source, self._function.vectorized)


def custom_op(source: str, /, *, vectorized: bool = False) -> CustomOp:
    """An elementwise function from OpenCL C. It broadcasts, promotes and fuses like the others.

    The last function in `source` computes one element. Its parameters and result have a scalar
    type, or T for the dtype that the T arguments promote to, or F for the same with integers
    taken as floats. With `vectorized`, T and F are vector types, which is faster on a CPU.

    The first call for each dtype compiles the source, and raises ValueError with the compiler's
    message if that fails. The source runs unchecked: never build it from untrusted text.
    """
    if not isinstance(source, str):
        raise TypeError(f"custom_op: expected the source as a str, got a {type(source).__name__}")
    return CustomOp(source, bool(vectorized))
