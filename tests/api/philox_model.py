"""The random stream as the manual describes it, in Python integers."""

import math
from itertools import count

import numpy as np

WORD, WRAP = 2**32, 2**64


def philox(counter, key):
    """Philox4x32-10, from four words and two words to four words."""
    (a, b, c, d), (k0, k1) = counter, key
    for _ in range(10):
        (high0, low0), (high1, low1) = divmod(a * 0xD2511F53, WORD), divmod(c * 0xCD9E8D57, WORD)
        a, b, c, d = high1 ^ b ^ k0, low1, high0 ^ d ^ k1, low0
        k0, k1 = (k0 + 0x9E3779B9) % WORD, (k1 + 0xBB67AE85) % WORD
    return a, b, c, d


class Draw:
    """What call number `calls` of a generator gives at each index."""

    def __init__(self, seed, calls=0):
        seeds = seed if isinstance(seed, np.random.SeedSequence) else np.random.SeedSequence(seed)
        self.key, first = seeds.generate_state(2, np.uint64).tolist()
        self.number = (first + calls) % WRAP

    def block(self, n, attempt=0):
        counter = (*divmod(n, WORD)[::-1], *divmod(self.number, WORD)[::-1])
        return philox(counter, divmod((self.key + attempt) % WRAP, WORD)[::-1])

    def word(self, i, attempt=0):
        low, high = self.block(i // 2, attempt)[2 * (i % 2) :][:2]
        return low + high * WORD

    def float32(self, i):
        return (self.block(i // 4)[i % 4] >> 8) / 2**24

    def float64(self, i):
        return (self.word(i) >> 11) / 2**53

    def below(self, i, span):
        for attempt in count():
            value, rest = divmod(self.word(i, attempt) * span, WRAP)
            if rest >= WRAP % span:
                return value

    def exponential(self, i):
        return -math.log(((self.word(i) >> 2) + 0.5) / 2**62)

    def normal(self, i):
        angle = 2 * math.pi * self.word(i | 1) / WRAP
        return math.sqrt(2 * self.exponential(i & ~1)) * (math.sin if i % 2 else math.cos)(angle)

    def permutation(self, n, attempt=0):
        return sorted(range(n), key=lambda i: self.word(i, attempt))
