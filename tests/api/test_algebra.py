"""What the tables can't show of the products and polynomials: launches, memory and devices."""

import itertools

import numpy as np
import pytest

import jitarray as xp
from tests.helpers import assert_same, compare, sample, twin


@pytest.mark.parametrize("order", "CFK")
@pytest.mark.parametrize("code", ["ij,jk->ik", "ij,jk->ki", "ij,ij->ji", "ij,kj->ik"])
def test_einsum_makes_its_layout_without_a_copy(code, order):
    a, b = sample((40, 40)), sample((40, 40), seed=1).T
    x, y = xp.asarray(a), xp.asarray(b)
    with xp.profile() as profile:
        result = xp.einsum(code, x, y, order=order)
        xp.evaluate(result)
    expected = np.einsum(code, a, b, order=order)
    assert_same(result, expected, tolerance=16)
    assert (profile.launches, result.strides) == (1, expected.strides)


def test_einsum_is_contiguous_where_numpys_is():
    a, b = sample((2, 3, 4), "int64") % 9, sample((4, 3, 5), "int64") % 9
    for output, *orders in itertools.product(itertools.permutations("ijl"), "CF", "CF"):
        code, pair = f"ijk,kjl->{''.join(output)}", [*map(np.asarray, (a, b), (None, None), orders)]
        result, expected = xp.einsum(code, *pair), np.einsum(code, *pair)
        assert_same(result, expected)
        assert all(result.flags[flag] for flag in "CF" if expected.flags[flag])


def test_einsum_follows_a_path():
    tall = xp.asarray(sample((500, 2)))
    peaks = []
    for first in ((0, 1), (1, 2)):
        with xp.profile() as profile:
            path = ["einsum_path", first, (0, 1)]
            xp.evaluate(xp.einsum("ij,kj,kl", tall, tall, tall, optimize=path))
        peaks.append(profile.peak_bytes)
    assert peaks[0] >= 8 * 500 * 500 > 10 * peaks[1]


def test_einsum_path_reads_no_data():
    x = xp.asarray(sample((30, 30))) * 2
    with xp.profile() as profile:
        path = np.einsum_path("ij,jk,k", x, x, x[0])[0]
    assert path == ["einsum_path", (1, 2), (0, 1)]
    assert (profile.downloads, profile.launches) == (0, 0)


def test_a_poly1d_is_one_kernel_on_our_arrays():
    p, a = np.poly1d([1.5, -2, 0, 3]), sample(1000)
    x = xp.asarray(a)
    with xp.profile() as profile:
        result = p(x)
        xp.evaluate(result)
    assert (profile.launches, profile.uploads, profile.downloads) == (1, 0, 0)
    assert_same(result, p(a))


def test_polyfit_warns_of_a_deficient_rank():
    with pytest.warns(np.exceptions.RankWarning, match="rank 2 of 4"):
        xp.polyfit([0, 1, 0, 1], [1, 2, 3, 4], 3)


def test_cov_warns_of_too_few_samples():
    with pytest.warns(RuntimeWarning, match="cov: .* 1 samples"):
        assert xp.isnan(xp.cov([1.0]))


def test_cov_is_accurate_with_a_large_mean():
    compare(None, lambda m, x: (m.cov(x), m.corrcoef(x)), sample((5, 20_000)) + 1e6, tolerance=64)


def test_temporaries_are_made_on_the_inputs_device():
    def use(m, u, s):
        return (
            m.poly(s), m.roots(m.polyder(m.poly(u))).sum(), m.polyint(u, 2), m.polyadd(u, [1]),
            m.polymul(u, [0, 2]), m.polydiv(u, [1, 2]), m.polyval(u, 2), m.convolve([1, 2], u),
            m.polyfit(u, s, 1, w=[1, 2, 1, 2], cov=True), m.cov(s, fweights=[1, 2, 1, 2]),
            m.interp(u, [0, 1], [2, 3], period=3), m.kron(u, [1, 2]), m.linalg.cond(s, 1),
            m.linalg.matrix_rank(s, [0.1]), m.linalg.lstsq(s, [1, 2, 3, 4]),
        )  # fmt: skip

    def leaves(value):
        return [x for each in value for x in leaves(each)] if isinstance(value, tuple) else [value]

    device, inputs = twin(), (sample(4), sample((4, 4)))
    result = use(xp, *(xp.asarray(x, device=device) for x in inputs))
    assert_same(result, use(np, *inputs), tolerance=4096)
    assert {x.device for x in leaves(result)} == {device}
