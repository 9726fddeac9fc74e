"""The random generator.

Stored pickles name `restore_generator` and `default_rng`, so they must keep their names and this
module. Format 1 holds the fields of a SeedSequence, the key, the number of the next draw, and a
device.
"""

# Every method that draws gives our arrays where the base class gives ndarrays.
# mypy: disable-error-code="override, misc"

from __future__ import annotations

import copy
import operator
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from ..._array import Array
from ..._routines import draws
from ..._runtime.device import Device
from ..._runtime.discovery import checked_device
from ..arguments import ArrayLike, Out
from . import laws, samples, vectors
from .call import Size, shaped
from .distributions import Distributions, Parameter
from .source import Source, operand
from .streams import Philox4x32, SeedSource, Stream, seeds_of

__all__ = ["Generator", "SeedSource", "default_rng", "restore_generator"]

FORMAT = 1


class Generator(Distributions, np.random.Generator):
    """A stream of random arrays on one device. `default_rng` makes one from a seed.

    With one of NumPy's bit generators, each call takes its key from that. Libraries accept nothing
    but NumPy's class as an `rng`, hence the base.
    """

    _device: Device

    def __init__(self, bit_generator: Stream, device: Device | str | None = None) -> None:
        if not isinstance(bit_generator, Stream):
            raise TypeError(f"Generator: expected a bit generator, got {bit_generator!r}")
        self._stream, self._device = bit_generator, checked_device("Generator", device)
        # SciPy spawns from the base's bit generator, so that one shares our seeds.
        on_host = bit_generator
        if isinstance(on_host, Philox4x32):
            on_host = np.random.PCG64(on_host.seed_seq)
        super().__init__(on_host)

    @property
    def bit_generator(self) -> Stream:
        """What holds the stream's `state`."""
        return self._stream

    @property
    def device(self) -> Device:
        """The device that the arrays are drawn on."""
        return self._device

    def __repr__(self) -> str:
        return f"Generator({type(self._stream).__name__}) on {self.device}"

    __str__ = __repr__

    def __reduce__(self) -> tuple[Any, ...]:
        stream = self._stream
        if isinstance(stream, Philox4x32):
            seeds = dict(stream.seed_seq.state)
            return restore_generator, (FORMAT, seeds, *stream.state["state"].values(), self.device)
        return default_rng, (copy.deepcopy(stream), self.device)

    def spawn(self, n_children: int) -> list[Generator]:
        """New generators, independent of this one, of each other and of earlier children."""
        count = operator.index(n_children)
        if count < 0:
            raise ValueError(f"spawn: n_children must not be negative, got {count}")
        return [type(self)(stream, self.device) for stream in self._stream.spawn(count)]

    def random(self, size: Size = None, dtype: DTypeLike | None = None, out: Out = None) -> Array:
        """Uniform floats in [0, 1)."""
        return self._call("random").in_dtype(dtype).draw(Source.random, size, out=out)

    def standard_normal(
        self, size: Size = None, dtype: DTypeLike | None = None, out: Out = None
    ) -> Array:
        """Normal floats with mean 0 and standard deviation 1."""
        return self._call("standard_normal").in_dtype(dtype).draw(Source.normal, size, out=out)

    def standard_exponential(
        self,
        size: Size = None,
        dtype: DTypeLike | None = None,
        method: Literal["zig", "inv"] = "zig",
        out: Out = None,
    ) -> Array:
        """Exponential floats with mean 1. Either `method` inverts the distribution function."""
        call = self._call("standard_exponential").in_dtype(dtype)
        return call.draw(Source.exponential, size, out=out)

    def standard_gamma(
        self, shape: Parameter, size: Size = None, dtype: DTypeLike | None = None, out: Out = None
    ) -> Array:
        """Gamma floats with mean `shape` and scale 1."""
        call = self._call("standard_gamma").in_dtype(dtype)
        return call.draw(laws.standard_gamma, size, call.not_negative("shape", shape), out=out)

    def bernoulli(self, p: Parameter = 0.5, size: Size = None) -> Array:
        """Bools that are true with probability `p`."""
        call = self._call("bernoulli")
        chance = call.chance("p", p)
        return shaped(
            call.routine(draws.bernoulli, call.shape(size, chance), operand(chance)), size
        )

    def integers(
        self,
        low: Parameter,
        high: Parameter | None = None,
        size: Size = None,
        dtype: DTypeLike = np.int64,
        endpoint: bool = False,
    ) -> Array:
        """Uniform integers from `low` up to `high`; without `high`, from 0 up to `low`."""
        return self._call("integers").integers(low, high, size, dtype, endpoint)

    def multivariate_normal(
        self,
        mean: Parameter,
        cov: Parameter,
        size: Size = None,
        check_valid: Literal["warn", "raise", "ignore"] = "warn",
        tol: float = 1e-8,
        *,
        method: Literal["svd", "eigh", "cholesky"] = "svd",
    ) -> Array:
        """Normal vectors with this mean and covariance, which `method` factorises."""
        call = self._call("multivariate_normal")
        return vectors.multivariate_normal(call, mean, cov, size, check_valid, tol, method)

    def multivariate_hypergeometric(
        self,
        colors: Parameter,
        nsample: int,
        size: Size = None,
        method: Literal["marginals", "count"] = "marginals",
    ) -> Array:
        """How many items of each colour a sample without replacement has, by either `method`."""
        call = self._call("multivariate_hypergeometric")
        if method not in ("marginals", "count"):
            raise ValueError(f"{call.name}: method must be 'marginals' or 'count', not {method!r}")
        return vectors.multivariate_hypergeometric(call, colors, nsample, size)

    def permutation(self, x: ArrayLike, axis: int = 0) -> Array:
        """A copy of `x` in a random order along an axis. An integer stands for its `arange`."""
        return samples.permutation(self._call("permutation"), x, axis)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        """Put an array or a list in a random order along an axis, in place."""
        samples.shuffle(self._call("shuffle"), x, axis)

    def permuted(self, x: ArrayLike, *, axis: int | None = None, out: Out = None) -> Array:
        """`x` with each line along an axis in an order of its own; without one, all elements."""
        return samples.permuted(self._call("permuted"), x, axis, out)

    def choice(
        self,
        a: ArrayLike,
        size: Size = None,
        replace: bool = True,
        p: Parameter | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Array:
        """A sample of `a` along an axis, with probabilities `p`. An integer means its `arange`.

        The sample is in a random order, whatever `shuffle` is.
        """
        return samples.choice(self._call("choice"), a, size, replace, p, operator.index(axis))


def default_rng(seed: Any = None, device: Device | str | None = None) -> Generator:
    """A generator from anything that a `SeedSequence` takes, or from one. None is a fresh seed.

    A bit generator, or one of NumPy's generators, is shared: drawing from either moves both.
    """
    name = "default_rng"
    if isinstance(seed, Generator):
        if (wanted := checked_device(name, device, seed.device)) is not seed.device:
            raise ValueError(f"{name}: the generator is on {seed.device}, not on {wanted}")
        return seed
    if isinstance(seed, np.random.Generator | np.random.RandomState):
        seed = seed._bit_generator  # type: ignore[union-attr]
    stream = seed if isinstance(seed, Stream) else Philox4x32(seeds_of(name, seed))
    return Generator(stream, checked_device(name, device))


def restore_generator(
    version: int, seeds: dict[str, Any], key: int, number: int, device: Device
) -> Generator:
    if version > FORMAT:
        raise ValueError(
            f"unpickling: a generator of format {version} needs a newer jitarray; "
            f"this reads {FORMAT}"
        )
    stream = Philox4x32(np.random.SeedSequence(**seeds))
    stream.state = stream.state | {"state": {"key": key, "number": number}}
    return Generator(stream, device)
