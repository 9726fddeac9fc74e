"""Where a generator gets the key and the number of each draw. A stream belongs to no device."""

from __future__ import annotations

import operator
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np

from ..._array import Array
from ..._routines.draws import Draw
from ..._runtime.device import Device

_Result = TypeVar("_Result")

_WRAP = 2**64
# Held for a few statements, and never around other work, so one serves every stream.
_lock = threading.RLock()


class SeedSource(ABC):
    """What Dask hands to `default_rng` in place of a bit generator."""

    @abstractmethod
    def next_seeds(self) -> np.random.SeedSequence:
        """The seeds of one generator."""


def seeds_of(name: str, seed: Any) -> np.random.SeedSequence:
    """A `SeedSequence` from one, or from anything that it takes."""
    if isinstance(seed, SeedSource):
        return seed.next_seeds()
    if isinstance(seed, np.random.SeedSequence):
        return seed
    entropy = np.asarray(seed).tolist() if isinstance(seed, Array | np.ndarray) else seed
    try:
        return np.random.SeedSequence(entropy)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}; got the seed {seed!r}") from None


class Philox4x32:
    """The bit generator of `default_rng`: a key, and the number of the next draw."""

    def __init__(self, seed: Any = None) -> None:
        # Dask looks for the private name.
        self.seed_seq = self._seed_seq = seeds_of("Philox4x32", seed)
        # A key has only 64 bits, so the seed also decides where the draws' numbers start.
        key, number = self.seed_seq.generate_state(2, np.uint64).tolist()
        self._next: tuple[int, int] = key, number

    @property
    def state(self) -> dict[str, Any]:
        """The place in the stream, as plain data. Assign it to go back there."""
        return {"bit_generator": "Philox4x32", "state": dict(zip(("key", "number"), self._next))}

    @state.setter
    def state(self, value: dict[str, Any]) -> None:
        if not isinstance(value, dict):
            raise TypeError(f"state: expected a dict, got a {type(value).__name__}")
        if (kind := value.get("bit_generator")) != "Philox4x32":
            raise ValueError(f"state: expected the state of a Philox4x32, got that of {kind!r}")
        key, number = (operator.index(value["state"][part]) for part in ("key", "number"))
        if not (0 <= key < _WRAP and 0 <= number < _WRAP):
            raise ValueError(f"state: key {key} and number {number} must fit uint64")
        with _lock:
            self._next = key, number

    def spawn(self, n_children: int) -> list[Philox4x32]:
        """New bit generators, independent of this one, of each other and of earlier children."""
        with _lock:
            return [Philox4x32(seeds) for seeds in self.seed_seq.spawn(n_children)]


Stream: TypeAlias = Philox4x32 | np.random.BitGenerator


def with_next_draw(stream: Stream, device: Device, make: Callable[[Draw], _Result]) -> _Result:
    """What `make` gives for a stream's next draw. Our own stream takes it back if that fails."""
    if not isinstance(stream, Philox4x32):
        # MT19937 gives only 32 bits at a time.
        halves = stream.random_raw(4).astype("<u4")
        return make(Draw(device, *halves.view("<u8").tolist()))
    with _lock:
        before = key, number = stream._next
        after = stream._next = key, (number + 1) % _WRAP
    try:
        return make(Draw(device, key, number))
    except BaseException:
        with _lock:
            if stream._next is after:
                stream._next = before
        raise
