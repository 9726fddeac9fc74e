"""The laws that the kernels have, as arrays for other laws to be made of."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

from ..._array import Array
from ..._dtypes import DType
from ..._layout import Shape
from ..._routines import draws
from ..._routines.draws import Draw
from ..._routines.elementwise import Operand

# A checked parameter: a Python number, or one of our arrays.
Value: TypeAlias = Any


def operand(value: Value) -> Operand:
    """A parameter as the routines take it."""
    return value._view if isinstance(value, Array) else value


class Source(NamedTuple):
    """Pending arrays of one shape for one call. Each is independent of those before it."""

    parts: Iterator[Draw]
    shape: Shape
    dtype: DType

    def _next(self, law: str, *parameters: Value) -> Array:
        operands = map(operand, parameters)
        return Array(draws.standard(next(self.parts), law, self.shape, self.dtype, *operands))

    def random(self) -> Array:
        """Uniform in [0, 1)."""
        return self._next("random")

    def signed(self) -> Array:
        """Uniform in (-1, 1). It is never 0, and fine near 0, which makes far tails."""
        return self._next("signed")

    def normal(self) -> Array:
        """Standard normal."""
        return self._next("normal")

    def exponential(self) -> Array:
        """Exponential with mean 1."""
        return self._next("exponential")

    def raised_gamma(self, shape: Value) -> Array:
        """Standard gamma, where a shape below 1 is raised by 1."""
        return self._next("gamma", shape)

    def vonmises(self, kappa: Value) -> Array:
        """Von Mises angles about 0."""
        return self._next("vonmises", kappa)

    def zipf(self, excess: Value) -> Array:
        """Zipf's law with exponent 1 + `excess`."""
        return self._next("zipf", excess)

    def poisson(self, mean: Value) -> Array:
        """Poisson counts."""
        return self._next("poisson", mean)

    def rare_successes(self, n: Value, p: Value) -> Array:
        """Binomial counts, for `p` up to 1/2."""
        return self._next("binomial", n, p)

    def hypergeometric(self, good: Value, bad: Value, sample: Value) -> Array:
        """Hypergeometric counts."""
        return self._next("hypergeometric", good, bad, sample)
