"""A large roll stays pending, and fuses with the elementwise work on it."""

import numpy as np
import pytest

import jitarray as xp
from jitarray._engine import policy
from tests.helpers import assert_same, compare, sample, with_tape

SIDES = 130, 131


@pytest.fixture(scope="module", params=["cpu", "gpu"])
def device(request):
    return with_tape(request.param)


def laplacian(m, u):
    return sum(m.roll(u, shift, axis) for axis in range(u.ndim) for shift in (1, -1)) - 4 * u


def test_a_periodic_stencil_allocates_only_its_result(device):
    host = sample((600, 700), "float32")
    u = xp.asarray(host, device=device)
    with xp.profile() as p:
        result = laplacian(xp, u)
        assert p.launches == 0
        assert "9 boxes" in xp.explain(result)
        xp.evaluate(result)
    assert p.peak_bytes == u.nbytes
    assert p.launches <= 3 or not device.uses_general_kernel
    assert_same(result, laplacian(np, host))


def life(m, g):
    for _ in range(3):
        n = sum(m.roll(m.roll(g, i, 0), j, 1) for i in (-1, 0, 1) for j in (-1, 0, 1)) - g
        g = ((n == 3) | ((g == 1) & (n == 2))).astype("uint8")
    return g


def test_rolls_of_rolls_are_one_roll(device):
    cells = (sample((200, 210)) > 0).astype("uint8")
    compare(device, life, cells)
    g = xp.asarray(cells, device=device)
    with xp.profile() as p:
        xp.evaluate(xp.roll(xp.roll(xp.roll(g, 0, 0), 1, 0), -140, 1))
    assert p.peak_bytes < 2 * g.nbytes


def write_to_the_source(m, u):
    rolled = m.roll(u, 1, 0) * 2
    u[0] = 7
    return rolled + u


def write_to_the_roll(m, u):
    rolled = m.roll(u, 1, 1)
    again = m.roll(rolled, 2, 0)
    rolled[:, 0] = 7
    return rolled + again + u


def write_it_back(m, u):
    u[1:] = m.roll(u[1:], 1, 1)
    u[:, 1:] += m.roll(u[:, 1:], -1, 0).astype("float32")
    u += m.roll(u, 5)
    return u


CASES = [
    write_to_the_source,
    write_to_the_roll,
    write_it_back,
    lambda m, u: m.roll(u[::-1].T, (3, -4), (0, 1)) + u.T,
    lambda m, u: m.roll(u, 1, 1) * u[0] + u[:, :1] * m.arange(u.shape[1], like=u),
    lambda m, u: m.roll(u, 1, 0) - u[m.argsort(u[:, 0])] * u.max(),
    lambda m, u: m.roll(u, 1, 0)[None] + m.stack([u, -u]),
    lambda m, u: (m.roll(u, 1, 0) + u)[2:, ::2].T + 1,
    lambda m, u: (m.roll(u, 1, 0) - u).max(1),
    lambda m, u: u[m.roll(u, 1, 1) > 0],
    lambda m, u: m.roll(u * 1j, 1, 1).imag + m.roll(m.broadcast_to(u[0], u.shape), 2, 1),
    lambda m, u: m.roll(u[:128, :128].reshape((2,) * 14), 1, tuple(range(14))),
    lambda m, u: sum(m.roll(u, k, k % 2) for k in range(1, 40)),
]


@pytest.mark.parametrize("case", CASES)
def test_a_pending_roll_has_numpys_values(device, case):
    assert np.prod(SIDES) - max(SIDES) >= policy.WORTH_A_PASS
    compare(device, case, sample(SIDES))


def test_storing_a_roll_changes_no_bit_of_a_sum(device):
    u = xp.asarray(sample(SIDES, "float32"), device=device)
    pending, rolled = xp.sum(xp.roll(u, 1, 1) * u, axis=0), xp.roll(u, 1, 1)
    xp.evaluate(rolled)
    assert_same(pending, np.asarray(xp.sum(rolled * u, axis=0)))
