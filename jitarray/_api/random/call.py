"""One call of a generator's method: its checked parameters, and then its draw."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from ... import _dtypes
from ..._array import Array
from ..._dtypes import FLOAT32, FLOAT64, INT64, DType
from ..._engine.nodes import View
from ..._engine.write import write
from ..._layout import Shape
from ..._routines import draw_parameters as parameters
from ..._routines import draws
from ..._routines.elementwise import Operand, cast
from ..._runtime.device import Device
from ..._scalar import wrap
from ..arguments import Out, check_target, stored
from .source import Source, Value, operand
from .streams import Stream, with_next_draw

Size: TypeAlias = int | Sequence[int] | None


def _value(x: Operand) -> Value:
    return Array(x) if isinstance(x, View) else x


def shaped(result: View, size: Size) -> Array:
    """A result that is a scalar only if no size was given, as in NumPy."""
    return wrap(result) if size is None else Array(result)


class Call(NamedTuple):
    """Where a method takes a `label`, that is the parameter's name in an error."""

    name: str
    stream: Stream
    device: Device
    # The precision of the work.
    dtype: DType

    def in_dtype(self, dtype: Any) -> "Call":
        """The same call, in the precision that a `dtype` argument asks for."""
        if dtype is None:
            return self
        dtype = self.device.checked_dtype(self.name, dtype)
        if dtype not in (FLOAT32, FLOAT64):
            raise TypeError(f"{self.name}: dtype must be float32 or float64, not {dtype}")
        return self._replace(dtype=dtype)

    def require(
        self, op: str, a: Value, b: Value, message: str, error: type[Exception] = ValueError
    ) -> None:
        """Raise unless a comparison holds everywhere. `message` takes the two values."""
        parameters.require(self.name, op, operand(a), operand(b), message, error)

    def refuse(self, op: str, a: Value, b: Value, message: str) -> None:
        """Raise ValueError if a comparison holds anywhere, which it never does for NaN."""
        parameters.refuse(self.name, op, operand(a), operand(b), message)

    def real(self, given: Any) -> Value:
        """Any real number."""
        return _value(parameters.real(self.name, given, self.device, self.dtype))

    def positive(self, label: str, given: Any) -> Value:
        """A number above 0. As in NumPy, NaN passes, and gives NaN."""
        x = self.real(given)
        self.refuse("less_equal", x, 0.0, f"{label} must be positive, got {{0}}")
        return x

    def not_negative(self, label: str, given: Any) -> Value:
        """`positive`, or 0."""
        x = self.real(given)
        self.refuse("less", x, 0.0, f"{label} must not be negative, got {{0}}")
        return x

    def chance(self, label: str, given: Any, ends: str = "[]") -> Value:
        """A probability. A round bracket in `ends` rules out 0 or 1."""
        p, message = self.real(given), f"{label} must lie in {ends[0]}0, 1{ends[1]}, got "
        self.require("less_equal" if ends[0] == "[" else "less", 0.0, p, message + "{1}")
        self.require("less_equal" if ends[1] == "]" else "less", p, 1.0, message + "{0}")
        return p

    def natural(self, label: str, given: Any) -> Value:
        """An int64 that isn't negative."""
        n = parameters.whole(self.name, given, self.device)
        self.require("less_equal", 0, n, f"{label} must not be negative, got {{1}}")
        if not isinstance(n, View) or n.dtype.kind == "u":
            self.require("less", n, 2**63, f"{label}={{0}} doesn't fit int64", OverflowError)
        return Array(cast(n, INT64)) if isinstance(n, View) else n

    def shape(self, size: Size, *values: Value) -> Shape:
        """`size`, which the parameters must broadcast to; without one, their own shape."""
        return parameters.shape_for(self.name, size, *map(operand, values))

    def routine(self, make: Callable[..., View], *arguments: Any) -> View:
        """What one of the routines in `draws` makes of the next draw."""
        return with_next_draw(self.stream, self.device, lambda draw: make(draw, *arguments))

    def sample(self, law: Callable[..., Array], shape: Shape, *values: Any) -> Array:
        """What a law makes of the next draw."""
        return with_next_draw(
            self.stream,
            self.device,
            lambda draw: law(Source(draws.parts(draw), shape, self.dtype), *values),
        )

    def draw(self, law: Callable[..., Array], size: Size, *values: Value, out: Out = None) -> Array:
        """A method's result, for a law of one number."""
        if out is None:
            result = self.sample(law, self.shape(size, *values), *values)
            return result if result.ndim else shaped(result._view, size)
        self.check_out(out)
        if out.dtype != self.dtype:
            raise TypeError(f"{self.name}: out has dtype {out.dtype}, but the draw {self.dtype}")
        if size is not None and (shape := self.shape(size)) != out.shape:
            raise ValueError(f"{self.name}: size {shape} differs from out's shape {out.shape}")
        result = self.sample(law, self.shape(out.shape, *values), *values)
        if isinstance(out, Array):
            write(out._view, result._view, temporary=True)
            return out
        return stored(self.name, result, out)

    def check_out(self, out: Out) -> None:
        """Refuse an array that the call can't write to."""
        check_target(self.name, out)
        if isinstance(out, Array):
            parameters.on_device(self.name, out, self.device)

    def integers(self, low: Any, high: Any, size: Size, dtype: Any, endpoint: bool) -> Array:
        """Uniform integers in a range. Without `high`, it goes from 0 to `low`."""
        wanted = _dtypes.canonical(self.name, dtype)
        if wanted.kind not in "biu":
            raise TypeError(f"{self.name}: dtype must be an integer dtype or bool, not {wanted}")
        bounds = (0, low) if high is None else (low, high)
        start, stop = (parameters.whole(self.name, x, self.device) for x in bounds)
        shape = self.shape(size, start, stop)
        if 0 not in shape:
            parameters.check_integer_range(self.name, start, stop, wanted, endpoint)
        return shaped(self.routine(draws.integers, shape, start, stop, wanted, endpoint), size)
