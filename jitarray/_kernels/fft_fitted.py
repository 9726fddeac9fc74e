"""The source of a GPU's kernel for the passes of one shape of transform."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple, TypeAlias

from .._dtypes import DType
from .._layout import divide_up
from .fft import Butterfly, twiddle_bits
from .source import render

# The radices of a pass's stages, in the runs that an item does without leaving its registers.
Rounds: TypeAlias = tuple[tuple[int, ...], ...]
# What else the passes do: Bluestein's method, or the step after or before a real transform.
Kind: TypeAlias = Literal["plain", "chirp", "from real", "to real"]

# The bytes in one row of local memory's banks.
_BANK_ROW = 128
# A relay's two counts are the first and the last of these, in separate lines of the cache.
TALLY_WORDS = 64


class Round(NamedTuple):
    """Set m = p * done + q takes places m + j * sets, and gives (p * radix + k) * done + q."""

    radices: tuple[int, ...]
    radix: int
    done: int
    sets: int
    # Where its stages' roots start in their table.
    roots: int
    # Whether neighbouring items go along a line, or else across the lines.
    along: bool

    @property
    def span(self) -> int:
        return self.sets // self.done

    def butterflies(self) -> Iterator[tuple[int, int, int, int]]:
        """For each: its radix, its first value, the step to the next, and its roots for p = 0."""
        step, roots = self.radix, self.roots
        for radix in self.radices:
            step //= radix
            for block in range(0, self.radix, radix * step):
                for k in range(step):
                    yield radix, block + k, step, roots + k * self.span
            roots += (radix - 1) * step * self.span

    def order(self) -> list[int]:
        """Where the butterflies leave each output."""
        places, step = [0], self.radix
        for radix in self.radices:
            step //= radix
            places = [k * step + place for k in range(radix) for place in places]
        return places


class FittedPass(NamedTuple):
    """A pass as cl/fft/pass.cl describes it, and the steps that are fused into it."""

    dtype: DType
    kind: Kind
    rounds: Rounds
    rest: int
    inner: int
    # Whether it reads the transform's input.
    opens: bool
    # For a chirp: the inner axis of the whole transform, and the lengths that it takes and gives.
    breadth: int = 1
    taken: int = 0
    given: int = 0
    # For a chirp: whether this pass is of the inverse, and whether it first ends the forward one.
    inverse: bool = False
    turns_back: bool = False
    # A work-group's lines and items, and whether real and imaginary parts take turns in its tile.
    lines: int = 1
    group: int = 1
    in_parts: bool = False

    @property
    def length(self) -> int:
        return math.prod(map(math.prod, self.rounds))

    @property
    def untangles(self) -> bool:
        return self.kind == "from real" and self.rest == 1

    @property
    def tables(self) -> list[str]:
        """The names of those that it reads. Factors are a chirp, or a real transform's turns."""
        starts = self.opens and self.kind in ("chirp", "to real")
        ends = self.rest == 1 and self.kind in ("chirp", "from real")
        names = ["roots"] + ["twiddles"] * (self.rest > 1) + ["factors"] * (starts or ends)
        return names + ["forward_roots", "spectrum"] * self.turns_back

    @property
    def is_mirrored(self) -> bool:
        """Whether half of a work-group's lines are the mirror images of the others."""
        return self.untangles and self.inner > 1

    @property
    def places(self) -> int:
        """How many of the work-groups' lines each index of the outer axis takes."""
        return 2 * (self.inner // 2 + 1) if self.is_mirrored else self.rest * self.inner

    def transforms(self) -> list[list[Round]]:
        """The rounds of each transform that it does."""
        reads_along = self.rest * self.inner == 1
        orders = [self.rounds[::-1]] * self.turns_back + [self.rounds]
        result = []
        for order in orders:
            done, rounds = 1, []
            for radices in order:
                radix = math.prod(radices)
                roots = self.length - self.length // done
                rounds.append(Round(radices, radix, done, self.length // radix, roots, reads_along))
                done *= radix
            result.append(rounds)
        if len(self.rounds) > 1:
            result[-1][-1] = result[-1][-1]._replace(along=self.inner == 1)
        return result

    def pitches(self, writer: Round, reader: Round) -> tuple[int, int]:
        """The tile's steps from p to p + 1 and from line to line, padded against bank conflicts."""
        banks = _BANK_ROW * (1 + self.in_parts) // self.dtype.itemsize
        step = writer.done * (writer.radix | (writer.done < banks))
        if writer.along and reader.along:
            return step, step * writer.span
        return step, self._line_pitch(step * writer.span, banks)

    def _line_pitch(self, size: int, banks: int) -> int:
        unit = max(1, banks // self.lines)
        return (divide_up(size, unit) | 1) * unit

    @property
    def mirror_pitch(self) -> int:
        """The step from line to line when the tile holds the upper half of each."""
        return self._line_pitch(self.length // 2 + 1, _BANK_ROW // self.dtype.itemsize)

    @property
    def held(self) -> int:
        """The most complex numbers that an item has in its registers."""
        rounds = self.transforms()[-1]
        return max(divide_up(each.sets * self.lines, self.group) * each.radix for each in rounds)

    @property
    def capacity(self) -> int:
        """The complex numbers that its tile must have room for."""
        pairs = (pair for rounds in self.transforms() for pair in pairwise(rounds))
        pitch = max((self.pitches(*pair)[1] for pair in pairs), default=1)
        size = divide_up(pitch * self.lines, 1 + self.in_parts)
        return max(size, self.mirror_pitch * self.lines * self.untangles)


def fitted_source(passes: Sequence[FittedPass]) -> str:
    """The kernel for a pass, or for a relay of passes that have the same `group`."""
    dtype = passes[0].dtype
    radices = sorted({radix for each in passes for radices in each.rounds for radix in radices})
    return render(
        "fft/pass_fitted.cl",
        f"fft/pass_fitted {dtype}",
        1,
        dtype=dtype,
        passes=passes,
        butterflies=[Butterfly(radix, dtype) for radix in radices],
        tally_words=TALLY_WORDS,
        divide_up=divide_up,
        twiddle_bits=twiddle_bits,
    )
