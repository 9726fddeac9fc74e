"""What runs, and what it allocates."""

import gc

import numpy as np
import pytest

import jitarray as xp
from jitarray._engine import policy
from tests.helpers import assert_same, compare, sample, twin

N = 100_000


def gelu(m, x):
    return 0.5 * x * (1 + m.tanh(0.7978845608 * (x + 0.044715 * x**3)))


@pytest.fixture
def x(device):
    return xp.asarray(sample(N, "float32"), device=device)


def test_gelu_is_one_launch_and_allocates_only_its_result(x):
    with xp.profile() as p:
        result = gelu(xp, x)
        assert p.launches == 0
        xp.evaluate(result)
    assert (p.launches, p.peak_bytes) == (1, 4 * N)
    assert_same(result, gelu(np, np.asarray(x)), tolerance=4)


def test_a_chain_fuses_into_a_reduction(x):
    y = xp.asarray(sample(N, "float32", 1), device=x.device)
    with xp.profile() as p:
        result = float(xp.mean((x - y) ** 2))
    assert p.launches <= 2
    assert p.peak_bytes < N // 10
    assert result == pytest.approx(np.mean((np.asarray(x) - np.asarray(y)) ** 2), rel=1e-6)


@pytest.mark.parametrize("family", ["cpu", "gpu"])
def test_new_lengths_offsets_and_scalars_share_kernels(family, tmp_path, monkeypatch):
    monkeypatch.setenv("JITARRAY_CACHE_DIR", str(tmp_path))
    host, generator = sample(2 * N, "float32"), np.random.default_rng(0)
    data = xp.asarray(host, device=twin(family))
    with xp.profile() as p:
        for k in range(200):
            start, scale = int(generator.integers(100)), float(generator.random())
            part = slice(start, start + int(N ** generator.random()))
            assert_same(data[part] * scale + k, host[part] * scale + k)
    assert 1 <= p.compiles <= 3


def test_creation_casts_and_where_fuse(device):
    with xp.profile() as p:
        steps = xp.arange(N, device=device)
        result = xp.where(
            steps % 2 == 0, xp.astype(steps, xp.float32), xp.ones(N, dtype="f4", device=device)
        )
        xp.evaluate(xp.clip(result, 5, 50))
    assert (p.launches, p.uploads, p.peak_bytes) == (1, 0, 4 * N)


def test_a_dead_inputs_buffer_is_reused(device):
    host = sample(N, "float32")
    x = xp.asarray(host, device=device)
    with xp.profile() as p:
        x = x * 2 + 1
        xp.evaluate(x)
        x -= 3
        xp.evaluate(x)
    assert (p.launches, p.peak_bytes) == (2, 0)
    assert_same(x, host * 2 + 1 - 3)


def test_a_buffer_that_is_still_read_is_not_reused(device):
    host = sample(N, "float32")
    x = xp.asarray(host, device=device)
    first, second, shifted = x * 2, x + 1, x[::-1] + x
    del x
    for result, expected in [(first, host * 2), (second, host + 1), (shifted, host[::-1] + host)]:
        assert_same(result, expected)


def test_a_long_loop_is_cut_into_kernels_that_repeat(device):
    def loop(m, x):
        for _ in range(2000):
            x = x * 0.999 + 0.001
        return x

    with xp.profile() as p:
        compare(device, loop, sample(100, "float32"))
    assert 4000 / 100 < p.launches < 4000 / 20
    assert p.compiles <= 4


def test_a_loop_that_is_read_does_not_recompute_its_history(x):
    with xp.profile() as p:
        for _ in range(200):
            x = xp.sin(x) + 0.5
            float(xp.max(x))
    assert p.launches < 4 * 200
    assert xp.explain(x).count("sin,") <= 4


def test_hundreds_of_operands(device):
    compare(device, lambda m, *xs: sum(xs), *(sample(50, seed=k) for k in range(200)))


def test_a_costly_value_is_stored_before_it_is_broadcast(x):
    text = xp.explain(xp.exp(x[:100]) + xp.reshape(x, (-1, 100)))
    assert "broadcast" in text
    assert "exp(" not in text


def test_evaluate_shares_one_pass(x):
    inner = x + 1
    outer = inner * 2
    with xp.profile() as p:
        xp.evaluate(inner, outer)
    assert p.launches == 1
    assert_same(inner, np.asarray(x) + 1)


def test_one_element_reads_run_no_kernel(x):
    strided = xp.reshape(x, (100, -1))[:, ::3]
    with xp.profile() as p:
        assert bool(xp.any(xp.reshape(strided, (-1,))[0]))
        assert float(strided[3, 4]) == np.asarray(x)[3012]
    assert (p.launches, p.peak_bytes) == (0, 0)


def test_explain_runs_nothing_and_shows_the_kernel(x):
    result = xp.cosh(x) * 2
    with xp.profile() as p:
        text = xp.explain(result)
    assert p.launches == 0
    for expected in ("vector width", "cosh, multiply", "kernel void"):
        assert expected in text
    xp.evaluate(result)
    assert "already computed" in xp.explain(result)


def test_scalars_are_arguments_not_source(x):
    assert "12345" not in xp.explain(x * 12345.0)


def test_profile_counts_transfers_and_prints_kernels(device):
    with xp.profile() as p:
        np.asarray(xp.asarray(sample(N), device=device) + 1)
    assert (p.uploads, p.downloads) == (1, 1)
    assert "GB/s" in str(p)
    assert "map(add) float64" in str(p)


def test_views_of_a_large_array_made_from_indices_take_no_memory(device):
    def run(m, **where):
        points = m.reshape(m.arange(2**20, **where) % 1000 / 8, (-1, 2))
        x, y = points[:, 0], points[::-1, 1]
        return m.sum(x * x + y * 3), points, x

    with xp.profile() as counts:
        total, points, x = run(xp, device=device)
    assert counts.peak_bytes < 1 << 16
    expected = run(np)
    # The view stays tied to its storage, and the sum keeps the old values.
    before = x + 0
    points[...] = points * 2
    points[5] = -1
    changed = expected[2] * 2
    changed[5] = -1
    assert_same((total, before, x + 0), (expected[0], expected[2], changed))


VIEWS = {
    "slice": lambda t: t[1:, 2:-1],
    "steps": lambda t: t[::-2, 1::3],
    "row": lambda t: t[5],
    "column": lambda t: t[:, 7, None],
    "split": lambda t: t.reshape(20, 30, 100, 5),
}


@pytest.mark.parametrize("view", VIEWS.values(), ids=VIEWS)
def test_a_view_of_a_temporary_is_no_cut(device, view):
    inputs = sample((600, 500)), sample(500), sample((600, 1))

    def run(m, a, b, c):
        return view(a * b + c * m.arange(500, device=a.device)) - 1

    with xp.profile() as counts:
        compare(device, run, *inputs)
    assert counts.launches == 1


def test_a_stencil_stores_the_array_that_it_slices(device):
    x = xp.asarray(sample(2**18), device=device)
    t = x * 2
    xp.evaluate(t[1:] + t[:-1])
    assert "already computed" in xp.explain(t)


def test_a_costly_value_is_not_computed_for_each_view_of_its_multiples(device):
    t = xp.exp(xp.asarray(sample(2**18), device=device))
    for k in range(9):
        xp.evaluate((t * k)[1:] + 1)
    assert "already computed" in xp.explain(t)


@pytest.mark.parametrize("seed", range(4))
def test_any_view_of_a_pending_array_has_its_elements(seed, monkeypatch):
    monkeypatch.setattr(policy, "LARGE_GRAPH", 2)
    generator = np.random.default_rng(seed)
    changes = [
        lambda t, k: t.reshape(-1, 2 - t.size % 2),
        lambda t, k: t.T,
        lambda t, k: t[k % len(t) :],
        lambda t, k: t[..., :: (-2, -1, 2, 3)[k % 4]],
        lambda t, k: t.ravel()[k % t.size :],
        lambda t, k: t[None, ..., k % t.shape[-1]],
        lambda t, k: t.diagonal() if t.ndim > 1 else t,
    ]
    for _ in range(100):
        steps = generator.integers(0, (len(changes), 99), (3, 2))
        a = sample((4, 6, 10)[:: generator.choice([1, -1])]).transpose(generator.permutation(3))
        b = sample(np.where(generator.random(3) < 0.5, 1, a.shape))

        def run(m, a, b, steps=steps):
            t = a[::-1] + b if steps[0, 1] % 2 else a[::-1] * 3
            for change, k in steps.tolist():
                t = changes[change](t, k)
            return t + 1

        compare(None, run, a, b)


def test_such_views_are_not_computed_again_without_bound(device):
    x = xp.sin(xp.arange(2**18, device=device) / 7)
    for start in range(1, 10):
        xp.sum(x[start:])
    assert "already computed" in xp.explain(x)


def test_slicing_a_pending_array_leaves_nothing_to_the_garbage_collector():
    gc.disable()
    try:
        with xp.profile() as counts:
            for _ in range(4):
                for x in (xp.ones(2**18) * 2, xp.arange(2**18) * 2.0):
                    xp.evaluate(xp.sum(x[1:]), x)
    finally:
        gc.enable()
    assert counts.peak_bytes < 3.5 * 8 * 2**18


def test_an_element_of_a_pending_copy_outlasts_the_other_operands_kernel():
    def run(m):
        x = m.asarray(m.asarray(np.arange(1.0, 5001)), copy=True)
        # In one of these rounds `x` is stored, and the original's buffer is free for the product.
        return [float(m.max(x[:1] + (x * 2)[::-1])) for _ in range(40)]

    assert run(xp) == run(np)


def test_a_restrided_view_outlasts_the_other_operands_kernels():
    def run(m):
        x = (m.arange(2**18) // 3 % 5 // 2 > 0)[::-1]
        data = m.asarray(sample(2**18, "bool"))
        first, second = x ^ data, x & data
        # Computing `first` stores `x`, whose buffer then looks free for `second`.
        return m.where(x, first[::-1], second[::-1])

    assert_same(run(xp), run(np))
