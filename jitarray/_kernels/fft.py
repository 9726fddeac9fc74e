"""The sources of the FFT's kernels, and the straight-line butterflies inside them."""

import math
from functools import cache
from typing import TypeAlias

from .._dtypes import COMPLEX64, DType
from .source import render

# The C expressions for a real and an imaginary part.
Value: TypeAlias = tuple[str, str]

ODD_RADICES = (3, 5, 7)
# The bits for each of up to 8 radices in a list of stages. Oclgrind misreads narrower fields.
RADIX_BITS = 8


def twiddle_bits(rest: int) -> int:
    """The bits of p < rest that pick a fine row of the table that cl/fft/twiddle.cl describes."""
    return (rest.bit_length() - 1) // 2


class Butterfly:
    """Statements that transform x0, x1, ..., and the `outputs` that they leave."""

    def __init__(self, radix: int, dtype: DType) -> None:
        self.radix = radix
        self.statements: list[str] = []
        self._suffix = "f" if dtype is COMPLEX64 else ""
        inputs = [(f"x{j}.re", f"x{j}.im") for j in range(radix)]
        self.outputs = self._odd(inputs) if radix % 2 else self._power_of_two(inputs)

    def _named(self, real: str, imaginary: str) -> Value:
        name = f"t{len(self.statements)}"
        self.statements.append(f"const Lanes {name}r = {real}, {name}i = {imaginary};")
        return f"{name}r", f"{name}i"

    def _root(self, k: int, n: int) -> Value:
        """The cosine and the sine of k / n of a turn."""
        # Small angles carry less rounding error.
        quarters = round(4 * k / n)
        angle = math.pi * (4 * k - quarters * n) / (2 * n)
        root = complex(math.cos(angle), math.sin(angle)) * 1j**quarters
        return f"(Lanes)({root.real!r}{self._suffix})", f"(Lanes)({root.imag!r}{self._suffix})"

    def _sum_and_difference(self, a: Value, b: Value) -> tuple[Value, Value]:
        plus, minus = (self._named(f"{a[0]} {op} {b[0]}", f"{a[1]} {op} {b[1]}") for op in "+-")
        return plus, minus

    def _turned(self, value: Value, k: int, n: int) -> Value:
        """`value` turned clockwise by k / n of a turn."""
        re, im = value
        if k == 0:
            return value
        if 4 * k == n:
            return im, f"-{re}"
        cos, sin = self._root(k, n)
        return self._named(f"fma({re}, {cos}, {im} * {sin})", f"fma({im}, {cos}, -{re} * {sin})")

    def _power_of_two(self, values: list[Value]) -> list[Value]:
        n = len(values)
        if n == 1:
            return values
        halves = zip(self._power_of_two(values[::2]), self._power_of_two(values[1::2]))
        pairs = [
            self._sum_and_difference(a, self._turned(b, k, n)) for k, (a, b) in enumerate(halves)
        ]
        return [pair[side] for side in (0, 1) for pair in pairs]

    def _weighted(self, terms: list[Value], weights: list[str], start: Value | None) -> Value:
        parts = []
        for part in (0, 1):
            total = start[part] if start else ""
            for term, weight in zip(terms, weights):
                total = (
                    f"fma({term[part]}, {weight}, {total})" if total else f"{term[part]} * {weight}"
                )
            parts.append(total)
        return self._named(*parts)

    def _odd(self, values: list[Value]) -> list[Value]:
        """Outputs k and n - k share their products, as do inputs j and n - j."""
        n = len(values)
        half = range(1, n // 2 + 1)
        pairs = [self._sum_and_difference(values[j], values[n - j]) for j in half]
        sums, differences = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        outputs = [self._named(*(" + ".join(part) for part in zip(values[0], *sums)))] * n
        for k in half:
            roots = [self._root(j * k % n, n) for j in half]
            even = self._weighted(sums, [cos for cos, _ in roots], values[0])
            odd = self._weighted(differences, [sin for _, sin in roots], None)
            outputs[k], outputs[n - k] = self._sum_and_difference(even, self._turned(odd, 1, 4))
        return outputs


@cache
def pass_source(
    dtype: DType,
    width: int,
    group: int,
    capacity: int,
    largest_radix: int,
    prefetch: bool,
    slot_bytes: int,
    name: str = "pass",
) -> str:
    """The kernel for one pass over memory, with a tile of `capacity` values. Width 1 is a GPU's."""
    radices = [*(2 << k for k in range(largest_radix.bit_length() - 1)), *ODD_RADICES]
    return render(
        f"fft/{name}_{'gpu' if width == 1 else 'cpu'}.cl",
        f"fft/{name} {dtype}",
        width,
        dtype=dtype,
        group=group,
        capacity=capacity,
        prefetch=prefetch,
        slot_bytes=slot_bytes,
        radix_bits=RADIX_BITS,
        butterflies=[Butterfly(radix, dtype) for radix in radices],
    )
