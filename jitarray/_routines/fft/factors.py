"""Splits lengths into passes over memory, and passes into butterflies."""

import math
from functools import lru_cache

from ..._kernels.fft import ODD_RADICES
from ..._kernels.fft_fitted import Rounds

# Few odd factors keep most stages on the large radices. These leave gaps of at most an eighth.
_ODD_PARTS = (1, 3, 5, 7, 9, 15, 21, 25, 27, 45)


@lru_cache(maxsize=1024)
def is_smooth(n: int) -> bool:
    """Whether butterflies alone can transform this length."""
    for radix in (2, *ODD_RADICES):
        while n % radix == 0:
            n //= radix
    return n == 1


@lru_cache(maxsize=1024)
def smooth_length(least: int) -> int:
    """A length of at least `least` that is quick to transform."""
    return min(odd << ((least - 1) // odd).bit_length() for odd in _ODD_PARTS)


@lru_cache(maxsize=1024)
def middle_divisor(n: int) -> int:
    """The largest divisor of n up to its square root."""
    return next(d for d in range(math.isqrt(n), 0, -1) if n % d == 0)


@lru_cache(maxsize=1024)
def pass_lengths(n: int, limit: int) -> tuple[int, ...]:
    """Few factors of a smooth length, all of about one size and at most `limit`."""
    if n <= limit:
        return (n,)
    count = 2
    while limit**count < n:
        count += 1
    divisors = (d for d in range(2, limit + 1) if n % d == 0)
    # A factor that is too small would leave an extra pass.
    first = min(
        divisors,
        key=lambda d: (n // d > limit ** (count - 1), abs(count * math.log(d) - math.log(n))),
    )
    return (first, *pass_lengths(n // first, limit))


@lru_cache(maxsize=1024)
def radices(length: int, largest: int) -> tuple[int, ...]:
    """The stages for a smooth length, with powers of two up to `largest`."""
    twos = (length & -length).bit_length() - 1
    stages = -(-twos // (largest.bit_length() - 1))
    result = [1 << (twos + stage) // stages for stage in range(stages)]
    for radix in ODD_RADICES:
        while length % radix == 0:
            result.append(radix)
            length //= radix
    return tuple(result)


@lru_cache(maxsize=1024)
def rounds(length: int, largest: int) -> Rounds:
    """The stages for a smooth length, in few runs whose products are even and up to `largest`."""
    return tuple(radices(product, largest) for product in _even_factors(length, largest))


@lru_cache(maxsize=1024)
def _even_factors(n: int, largest: int) -> tuple[int, ...]:
    if n <= largest:
        return (n,)
    divisors = (d for d in range(2, largest + 1) if n % d == 0)
    choices = (sorted((d, *_even_factors(n // d, largest)), reverse=True) for d in divisors)
    return tuple(min(choices, key=lambda factors: (len(factors), sum(factors))))
