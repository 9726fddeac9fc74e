"""NVIDIA's assembler has dropped negations within chains of integer minima and maxima."""

import pytest

from tests.helpers import compare, sample


def chains(m, a, b, c):
    return (
        m.maximum(m.maximum(a, -a), b), m.minimum(c, m.maximum(b, abs(a))),
        m.minimum(m.minimum(-a, b), -c), m.maximum(m.maximum(a - (a + b), b), c),
        m.maximum(m.where(a > -a, a, -a), b), m.max(m.maximum(a, -a)[:50]), m.min(-a),
        m.max(a - (m.maximum(b, c) + a)),
    )  # fmt: skip


@pytest.mark.parametrize("dtype", ["int16", "int32"])
def test_they_keep_their_signs(families, dtype):
    compare(families["gpu"], chains, *(sample(5000, dtype, seed) for seed in range(3)))
