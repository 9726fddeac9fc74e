"""The random generator.

Stored pickles name `restore_generator`, so it must keep its name and this module. Format 1 holds
the fields of a SeedSequence, the key, the number of the next draw, and a device.
"""

from __future__ import annotations

import math
import operator
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from .. import _dtypes, _layout
from .._array import Array
from .._dtypes import FLOAT32, FLOAT64, INT64
from .._lazy.graph import View
from .._lazy.write import write
from .._routines import draw_parameters as parameters
from .._routines import draws, host, indexing, reduce
from .._routines.draws import Draw
from .._routines.elementwise import Operand, apply
from .._routines.shape import reshape
from .._runtime.device import Device
from .._runtime.discovery import checked_device
from .._scalar import wrap

FORMAT = 1

Size: TypeAlias = int | Sequence[int] | None
Parameter: TypeAlias = Array | ArrayLike


class SeedSource(ABC):
    """What Dask hands to `default_rng` in place of a bit generator."""

    @abstractmethod
    def next_seeds(self) -> np.random.SeedSequence:
        """The seeds of one generator."""


class Generator:
    """A stream of random arrays on one device. Make one with `default_rng`."""

    def __init__(self, seeds: np.random.SeedSequence, device: Device) -> None:
        self._seeds = seeds
        # A key has only 64 bits, so the seed also decides where the draws' numbers start.
        self._next = Draw(device, *map(int, seeds.generate_state(2, np.uint64)))

    @property
    def device(self) -> Device:
        """The device that the arrays are drawn on."""
        return self._next.device

    def __repr__(self) -> str:
        return f"Generator(Philox4x32-10) on {self.device}"

    def __reduce__(self) -> tuple[Any, ...]:
        with self.device.lock:
            seeds, (device, key, number) = dict(self._seeds.state), self._next
        return restore_generator, (FORMAT, seeds, key, number, device)

    def _draw(self, make: Callable[..., View], *arguments: Any) -> View:
        """The result of `make` for the next draw. The stream moves only if it succeeds."""
        with self.device.lock:
            draw = self._next
            result = make(draw, *arguments)
            self._next = draw._replace(number=(draw.number + 1) % 2**64)
        return result

    def _standard(self, name: str, law: str, size: Size, dtype: Any, out: Array | None) -> Array:
        dtype = self._real if dtype is None else self.device.checked_dtype(name, dtype)
        if dtype not in (FLOAT32, FLOAT64):
            raise TypeError(f"{name}: dtype must be float32 or float64, not {dtype}")
        shape = parameters.shape_for(name, size)
        if out is None:
            return wrap(self._draw(draws.standard, law, shape, dtype))
        target = self._target(name, out)
        if target.dtype is not dtype:
            raise TypeError(f"{name}: out has dtype {target.dtype}, but the draw has {dtype}")
        if size is not None and shape != target.shape:
            raise ValueError(f"{name}: size {shape} differs from out's shape {target.shape}")
        write(target, self._draw(draws.standard, law, target.shape, dtype), temporary=True)
        return out

    def _target(self, name: str, x: Any) -> View:
        if not isinstance(x, Array):
            raise TypeError(f"{name}: can write only to a jitarray array, not a {type(x).__name__}")
        indexing.check_writable(name, x._view)
        return parameters.on_device(name, x, self.device)

    @property
    def _real(self) -> _dtypes.DType:
        return _dtypes.default_for(0.0, self.device.has_float64)

    def _scaled(self, name: str, law: str, size: Size, scale: Operand, *shift: Operand) -> Array:
        shape = parameters.shape_for(name, size, scale, *shift)
        result = apply("multiply", self._draw(draws.standard, law, shape, self._real), scale)
        return wrap(apply("add", result, *shift) if shift else result)

    def random(
        self, size: Size = None, dtype: DTypeLike | None = None, out: Array | None = None
    ) -> Array:
        """Uniform floats in [0, 1)."""
        return self._standard("random", "random", size, dtype, out)

    def standard_normal(
        self, size: Size = None, dtype: DTypeLike | None = None, out: Array | None = None
    ) -> Array:
        """Normal floats with mean 0 and standard deviation 1."""
        return self._standard("standard_normal", "normal", size, dtype, out)

    def standard_exponential(
        self,
        size: Size = None,
        dtype: DTypeLike | None = None,
        method: Literal["zig", "inv"] = "zig",
        out: Array | None = None,
    ) -> Array:
        """Exponential floats with mean 1. Either `method` inverts the distribution function."""
        return self._standard("standard_exponential", "exponential", size, dtype, out)

    def uniform(self, low: Parameter = 0.0, high: Parameter = 1.0, size: Size = None) -> Array:
        """Uniform floats from `low` up to `high`."""
        name = "uniform"
        start, stop = (parameters.real(name, x, self.device) for x in (low, high))
        parameters.shape_for(name, size, start, stop)
        width = parameters.width(name, start, stop, self._real)
        return self._scaled(name, "random", size, width, start)

    def normal(self, loc: Parameter = 0.0, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Normal floats with mean `loc` and standard deviation `scale`."""
        name = "normal"
        mean = parameters.real(name, loc, self.device)
        return self._scaled(name, name, size, parameters.scale(name, scale, self.device), mean)

    def exponential(self, scale: Parameter = 1.0, size: Size = None) -> Array:
        """Exponential floats with mean `scale`."""
        name = "exponential"
        return self._scaled(name, name, size, parameters.scale(name, scale, self.device))

    def bernoulli(self, p: Parameter = 0.5, size: Size = None) -> Array:
        """Bools that are true with probability `p`."""
        name = "bernoulli"
        chance = parameters.real(name, p, self.device)
        shape = parameters.shape_for(name, size, chance)
        parameters.require(name, "less_equal", 0.0, chance, "p must lie in [0, 1], got {1}")
        parameters.require(name, "less_equal", chance, 1.0, "p must lie in [0, 1], got {0}")
        return wrap(self._draw(draws.bernoulli, shape, chance))

    def integers(
        self,
        low: Parameter,
        high: Parameter | None = None,
        size: Size = None,
        dtype: DTypeLike = np.int64,
        endpoint: bool = False,
    ) -> Array:
        """Uniform integers from `low` up to `high`; without `high`, from 0 up to `low`."""
        name = "integers"
        wanted = _dtypes.canonical(name, dtype)
        if wanted.kind not in "biu":
            raise TypeError(f"{name}: dtype must be an integer dtype or bool, not {wanted}")
        bounds = (0, low) if high is None else (low, high)
        start, stop = (parameters.whole(name, x, self.device) for x in bounds)
        shape = parameters.shape_for(name, size, start, stop)
        if 0 not in shape:
            parameters.check_integer_range(name, start, stop, wanted, endpoint)
        return wrap(self._draw(draws.integers, shape, start, stop, wanted, endpoint))

    def _population(self, name: str, x: Any, axis: int) -> tuple[View | None, int, int]:
        """An array, its length along an axis, and that axis. An integer is a length alone."""
        if type(x) is not int:
            view = parameters.on_device(name, x, self.device)
            if view.ndim:
                axis = _layout.checked_axis(name, axis, view.ndim)
                return view, view.shape[axis], axis
            if view.dtype.kind not in "iu":
                raise ValueError(f"{name}: expected an integer or an array with axes, got {x!r}")
            x = host.item(view)
        if x > 2**63:
            raise ValueError(f"{name}: a population of {x} exceeds the limit of {2**63}")
        return None, x, 0

    def permutation(self, x: Parameter, axis: int = 0) -> Array:
        """A copy of `x` in a random order along an axis. An integer stands for its `arange`."""
        name = "permutation"
        view, length, axis = self._population(name, x, axis)
        order = self._draw(draws.permutation, *_layout.checked_shape(name, max(0, length)))
        return Array(order if view is None else indexing.take(view, order, axis))

    def shuffle(self, x: Array, axis: int = 0) -> None:
        """Put `x` in a random order along an axis, in place."""
        target = self._target("shuffle", x)
        axis = _layout.checked_axis("shuffle", axis, target.ndim)
        write(target, self.permutation(x, axis)._view, temporary=True)

    def choice(
        self,
        a: Parameter,
        size: Size = None,
        replace: bool = True,
        p: Parameter | None = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Array:
        """A sample of `a` along an axis, with probabilities `p`. An integer means its `arange`.

        The sample is in a random order, whatever `shuffle` is.
        """
        name = "choice"
        view, length, axis = self._population(name, a, axis)
        shape = parameters.shape_for(name, size)
        count = math.prod(shape)
        if count and length < (1 if replace else count):
            how = "" if replace else " without replacement"
            raise ValueError(f"{name}: can't take {count} from a population of {length}{how}")
        chances = None if p is None else parameters.distribution(name, p, length, self.device)
        if not count or (replace and chances is None):
            places = self._draw(draws.integers, shape, 0, length, INT64, False)
        elif chances is None:
            places = self._draw(draws.distinct, length, count)
        elif replace:
            places = self._draw(draws.weighted, chances, count)
        else:
            possible = host.item(reduce.fold("sum", apply("greater", chances, 0), INT64))
            if possible < count:
                raise ValueError(f"{name}: can't take {count} when p has {possible} entries over 0")
            places = self._draw(draws.weighted_distinct, chances, count)
        places = reshape(places, shape)
        return wrap(places if view is None else indexing.take(view, places, axis))

    def spawn(self, n_children: int) -> list[Generator]:
        """New generators, independent of this one, of each other and of earlier children."""
        count = operator.index(n_children)
        if count < 0:
            raise ValueError(f"spawn: n_children must not be negative, got {count}")
        with self.device.lock:
            return [Generator(seeds, self.device) for seeds in self._seeds.spawn(count)]


def default_rng(
    seed: int | Sequence[int] | ArrayLike | np.random.SeedSequence | Generator | None = None,
    device: Device | str | None = None,
) -> Generator:
    """A generator from anything that a `SeedSequence` takes, or from one. None is a fresh seed."""
    name = "default_rng"
    if isinstance(seed, Generator):
        if (wanted := checked_device(name, device, seed.device)) is not seed.device:
            raise ValueError(f"{name}: the generator is on {seed.device}, not on {wanted}")
        return seed
    if isinstance(seed, SeedSource):
        seed = seed.next_seeds()
    if not isinstance(seed, np.random.SeedSequence):
        entropy: Any = seed
        if isinstance(seed, Array | np.ndarray):
            entropy = np.asarray(seed).tolist()
        try:
            seed = np.random.SeedSequence(entropy)
        except (TypeError, ValueError) as error:
            raise type(error)(f"{name}: {error}; got the seed {seed!r}") from None
    return Generator(seed, checked_device(name, device))


def restore_generator(
    version: int, seeds: dict[str, Any], key: int, number: int, device: Device
) -> Generator:
    if version > FORMAT:
        raise ValueError(
            f"unpickling: a generator of format {version} needs a newer jitarray; "
            f"this reads {FORMAT}"
        )
    generator = Generator(np.random.SeedSequence(**seeds), device)
    generator._next = Draw(device, key, number)
    return generator
