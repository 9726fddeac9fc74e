"""Random arrays as pending nodes, and the samples that take a sort or a search.

Every function's result is fixed by a `Draw`. Saved generators rely on those that the manual lists.
"""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from .. import _dtypes
from .._dtypes import INT64, UINT64, DType
from .._engine.nodes import View
from .._engine.record import copy
from .._layout import Shape
from .._runtime.device import Device
from . import reduce
from .elementwise import Operand, apply, cast, combine, neighbours
from .gather import gather
from .host import item
from .ranges import iota
from .scan import scan
from .sets import Groups
from .shape import narrow, pick
from .sort import search, sort

_WRAP = 2**64
# Probabilities become integers on this scale, so that they give the same draws on every device.
_CERTAIN = 2**62
# A sample of at most one part in this many is cheaper to draw than to cut from a permutation.
_SPARSE = 4
# The laws that give integers, and how many of their parameters, from the first on, are integers.
_WHOLE_PARAMETERS = {"zipf": 0, "poisson": 0, "binomial": 1, "hypergeometric": 3}


class Draw(NamedTuple):
    """The endless row of Philox blocks that one call of a generator takes its values from."""

    device: Device
    key: int
    number: int


def parts(draw: Draw) -> Iterator[Draw]:
    """A draw, then others that are independent of it. Rejection uses the keys between theirs."""
    while True:
        yield draw
        draw = draw._replace(key=(draw.key + 2**32) % _WRAP)


def _record(op: str, draw: Draw, shape: Shape, *more: Operand) -> View:
    operands = (iota(draw.device, shape, dtype=UINT64), draw.key, draw.number, *more)
    return combine(op, op, draw.device, operands, [UINT64] * (len(operands) + 1))


def words(draw: Draw, shape: Shape) -> View:
    """64 random bits for each element."""
    return _record("random_word", draw, shape)


def standard(draw: Draw, law: str, shape: Shape, dtype: DType, *parameters: Operand) -> View:
    """A law that the kernels have, worked out in the floating `dtype`."""
    op = f"{law}_float{8 * dtype.itemsize}"
    place = iota(draw.device, shape, dtype=UINT64), draw.key, draw.number
    whole = _WHOLE_PARAMETERS.get(law, 0)
    given = (*[UINT64] * len(place), *[INT64] * whole, *[dtype] * (len(parameters) - whole))
    result = INT64 if law in _WHOLE_PARAMETERS else dtype
    return combine(law, op, draw.device, (*place, *parameters), (*given, result))


def up_to(draw: Draw, shape: Shape, most: Operand) -> View:
    """Uniform uint64 values from 0 to `most`, which is included."""
    return _record("random_up_to", draw, shape, most)


def integers(
    draw: Draw, shape: Shape, low: Operand, high: Operand, dtype: DType, endpoint: bool
) -> View:
    """Uniform integers in a valid range. Arithmetic that wraps at 64 bits suits every dtype."""
    first, last = (
        cast(x, UINT64) if isinstance(x, View) else int(x.real) % _WRAP for x in (low, high)
    )
    most: Operand
    if isinstance(first, View) or isinstance(last, View):
        most = apply("subtract", apply("subtract", last, first), int(not endpoint))
    else:
        most = (last - first - (not endpoint)) % _WRAP
    return cast(apply("add", up_to(draw, shape, most), first), dtype)


def _weights(p: Operand) -> Operand:
    if isinstance(p, View):
        return cast(apply("multiply", p, float(_CERTAIN)), UINT64)
    return int(p.real * _CERTAIN)


def bernoulli(draw: Draw, shape: Shape, p: Operand) -> View:
    """True with probability `p`."""
    return apply("less", apply("bitwise_right_shift", words(draw, shape), 2), _weights(p))


def permutation(draw: Draw, shape: Shape) -> View:
    """Each row's indices in a random order: that which sorts as many random words."""
    last = len(shape) - 1
    for attempt in count():
        keys = words(draw._replace(key=(draw.key + attempt) % _WRAP), shape)
        ordered, places = sort(keys, last, with_places=True)
        # Tied elements would keep their order, which is a bias.
        if not item(reduce.truth("any", neighbours("equal", ordered, last))):
            break
    return places


def distinct(draw: Draw, population: int, size: int) -> View:
    """`size` different integers below `population`, in a random order."""
    if size * _SPARSE > population:
        return copy(narrow(permutation(draw, (population,)), 0, 0, size))
    # The first different values of an endless sequence, so its length here decides nothing.
    length = size + size // _SPARSE
    while True:
        values = cast(up_to(draw, (length,), population - 1), INT64)
        firsts = Groups(values, with_places=True).indices()
        if firsts.size >= size:
            return gather(values, narrow(sort(firsts, 0)[0], 0, 0, size))
        length *= 2


def weighted(draw: Draw, p: View, size: int) -> View:
    """`size` indices into `p`, each drawn with those probabilities."""
    weights = _weights(p)
    assert isinstance(weights, View)
    # Integer sums are exact, so an element of probability 0 has no interval at all.
    ends = scan("sum", weights, UINT64)
    most = apply("subtract", pick(ends, 0, p.size - 1), 1)
    return search(ends, up_to(draw, (size,), most), right=True)


def weighted_distinct(draw: Draw, p: View, size: int) -> View:
    """As `weighted`, but an index that is drawn is taken out of the population."""
    # Each element arrives after an exponential wait at rate p. Logarithms can't overflow.
    dtype = _dtypes.default_for(0.0, draw.device.has_float64)
    waits = apply("log", standard(draw, "exponential", p.shape, dtype))
    arrivals = apply("subtract", waits, apply("log", cast(p, dtype)))
    return copy(narrow(sort(arrivals, 0, with_places=True)[1], 0, 0, size))
