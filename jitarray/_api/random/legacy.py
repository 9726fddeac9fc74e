"""NumPy's older interface. Stored pickles name `RandomState` and `GLOBAL` in this module."""

# Every method that draws gives our arrays where the base class gives ndarrays.
# mypy: disable-error-code="override, misc"

import copy
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from ..._array import Array
from ..._errors import warn
from ..arguments import ArrayLike
from . import laws, samples, vectors
from .call import Size
from .distributions import Distributions, Parameter
from .source import Source
from .streams import Stream


class RandomState(Distributions, np.random.RandomState):
    """Draws on the default device, or on that of their parameters.

    The seed and the state are NumPy's own, and each call takes its key from them. Libraries accept
    nothing but NumPy's class as a `random_state`, hence the base.
    """

    _legacy = True

    @property
    def _stream(self) -> Stream:
        return self._bit_generator

    def __reduce__(self) -> tuple[Any, ...]:
        return RandomState, (copy.deepcopy(self._stream),), self.get_state(legacy=False)

    def random_sample(self, size: Size = None) -> Array:
        """Uniform floats in [0, 1)."""
        return self._call("random_sample").draw(Source.random, size)

    def random(self, size: Size = None) -> Array:
        """Uniform floats in [0, 1)."""
        return self._call("random").draw(Source.random, size)

    def rand(self, *args: int) -> Array:
        """Uniform floats in [0, 1), with one argument for each axis."""
        return self._call("rand").draw(Source.random, args or None)

    def randn(self, *args: int) -> Array:
        """Standard normal floats, with one argument for each axis."""
        return self._call("randn").draw(Source.normal, args or None)

    def standard_normal(self, size: Size = None) -> Array:
        """Normal floats with mean 0 and standard deviation 1."""
        return self._call("standard_normal").draw(Source.normal, size)

    def standard_exponential(self, size: Size = None) -> Array:
        """Exponential floats with mean 1."""
        return self._call("standard_exponential").draw(Source.exponential, size)

    def standard_gamma(self, shape: Parameter, size: Size = None) -> Array:
        """Gamma floats with mean `shape` and scale 1."""
        return self._of_not_negatives(laws.standard_gamma, size, shape=shape)

    def randint(
        self,
        low: Parameter,
        high: Parameter | None = None,
        size: Size = None,
        dtype: DTypeLike = int,
    ) -> Array:
        """Uniform integers from `low` up to `high`; without `high`, from 0 up to `low`."""
        return self._call("randint", low, high).integers(low, high, size, dtype, False)

    def random_integers(
        self, low: Parameter, high: Parameter | None = None, size: Size = None
    ) -> Array:
        """Uniform integers from `low` to `high`, with both; without `high`, from 1 to `low`."""
        warn("random_integers is deprecated in NumPy: use randint", DeprecationWarning)
        low, high = (1, low) if high is None else (low, high)
        return self._call("random_integers", low, high).integers(low, high, size, int, True)

    def tomaxint(self, size: Size = None) -> Array:
        """Uniform integers from 0 to the largest int64."""
        return self._call("tomaxint").integers(0, 2**63, size, int, False)

    def multivariate_normal(
        self,
        mean: Parameter,
        cov: Parameter,
        size: Size = None,
        check_valid: Literal["warn", "raise", "ignore"] = "warn",
        tol: float = 1e-8,
    ) -> Array:
        """Normal vectors with this mean and covariance."""
        call = self._call("multivariate_normal", mean, cov)
        return vectors.multivariate_normal(call, mean, cov, size, check_valid, tol, "svd")

    def permutation(self, x: ArrayLike) -> Array:
        """A copy of `x` with its first axis in a random order. An integer means its `arange`."""
        return samples.permutation(self._call("permutation", x), x, 0)

    def shuffle(self, x: Any) -> None:
        """Put a list, or an array's first axis, in a random order, in place."""
        samples.shuffle(self._call("shuffle", x), x, 0)

    def choice(
        self, a: ArrayLike, size: Size = None, replace: bool = True, p: Parameter | None = None
    ) -> Array:
        """A sample of a vector, with probabilities `p`. An integer means its `arange`."""
        return samples.choice(self._call("choice", a, p), a, size, replace, p, None)


class _Global(RandomState):
    """Draws from NumPy's global state, so that one seed also fixes what libraries draw."""

    @property
    def _stream(self) -> Stream:
        return np.random.get_bit_generator()  # type: ignore[attr-defined, unused-ignore]

    def __reduce__(self) -> Any:
        # By name, so that a function that is sent to a worker draws from the worker's state.
        return "GLOBAL"


GLOBAL = _Global(0)
