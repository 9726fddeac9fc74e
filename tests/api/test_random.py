import copy
import itertools
import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import jitarray as xp
from jitarray._dtypes import FLOAT32, FLOAT64, UINT64
from jitarray._engine.schedule import tiling
from jitarray._kernels import ops
from jitarray._routines import draws
from jitarray._routines.elementwise import apply, combine
from jitarray.random import default_rng
from tests.helpers import INTEGERS, REALS, assert_same, twin

from . import philox_model as model

# The seeds are fixed, so a test that passes at this level always does.
LEVEL = 1e-3
# Counter, key and result, from kat_vectors in D. E. Shaw Research's Random123.
KNOWN_ANSWERS = [
    "00000000 00000000 00000000 00000000 00000000 00000000 6627e8d5 e169c58d bc57ac4c 9b00dbd8",
    "ffffffff ffffffff ffffffff ffffffff ffffffff ffffffff 408f276d 41c83b0e a20bc7c6 6d5451fd",
    "243f6a88 85a308d3 13198a2e 03707344 a4093822 299f31d0 d16cfe09 94fdcceb 5001e420 24126ea1",
]


def modelled(function, count, dtype):
    return np.array([function(i) for i in range(count)], dtype)


def run_row(monkeypatch, code, dtype, *operands):
    """Apply a helper of the kernels to chosen uint64 values, which no seed is known to give."""
    monkeypatch.setitem(ops.OPS, code, ops.Op(None, {"u": code}))
    views = [xp.asarray(x, dtype=xp.uint64)._view for x in operands]
    dtypes = (*[UINT64] * len(views), dtype)
    return np.asarray(xp.Array(combine("test", code, views[0].device, views, dtypes)))


def fits(counts, chances=None):
    expected = None if chances is None else np.asarray(chances) * np.sum(counts)
    return stats.chisquare(counts, expected).pvalue > LEVEL


def independent(x, y):
    table = np.histogram2d(np.asarray(x), np.asarray(y), 16, [[0, 1], [0, 1]])[0]
    return fits(table.ravel())


@pytest.mark.parametrize("line", KNOWN_ANSWERS)
def test_philox_gives_the_published_answers(line, monkeypatch):
    words = [int(word, 16) for word in line.split()]
    assert list(model.philox(words[:4], words[4:6])) == words[6:]
    block, number, key, low, high = np.array(words, "<u4").view("<u8").tolist()
    code = "random_run_ulong({0}.s0, {1}.s0, {2}.s0)"
    result = run_row(monkeypatch, code, UINT64, [block] * 2, [key] * 2, [number] * 2)
    assert result.tolist() == [low, high]


def test_successive_draws_follow_the_model(device):
    rng, n = default_rng(7, device), 1100
    assert_same(rng.random(n), modelled(model.Draw(7, 0).float64, n, "f8"))
    assert_same(rng.random(n, "float32"), modelled(model.Draw(7, 1).float32, n, "f4"))
    assert_same(rng.uniform(2, 5, n), modelled(model.Draw(7, 2).float64, n, "f8") * 3 + 2)
    words = modelled(model.Draw(7, 3).word, n, "u8")
    assert_same(rng.bernoulli(0.3, n), words >> 2 < int(0.3 * 2**62))
    assert_same(rng.permutation(n), model.Draw(7, 4).permutation(n))
    for calls, dtype in ((5, "f8"), (7, "f4")):
        normal = modelled(model.Draw(7, calls).normal, n, dtype)
        # Near 0 the radius is the root of a rounded logarithm.
        assert_same(rng.standard_normal(n, dtype), normal, 16)
        waits = modelled(model.Draw(7, calls + 1).exponential, n, dtype)
        assert_same(rng.standard_exponential(n, dtype), waits, 4)


@pytest.mark.parametrize("width", [2, 4, 8, 16])
def test_any_indices_give_the_same_bits_at_any_width(width, monkeypatch):
    monkeypatch.setattr(tiling, "vector_width", lambda *arguments: width)
    device, draw = twin("cpu"), model.Draw(3)
    runs = [range(start, start + 32) for start in (0, 1, 2, 3, 2**33 - 8, 2**34 - 4, 2**62)]
    # The last run starts and ends like a consecutive one.
    indices = [*itertools.chain(*runs), *range(31, -1, -1), *[4] * 16, 0, 2, 1, *range(3, 16)]
    operands = xp.asarray(indices, dtype=xp.uint64, device=device)._view, draw.key, draw.number
    for row, dtype, function, tolerance in [
        ("random_float32", FLOAT32, draw.float32, 0),
        ("random_float64", FLOAT64, draw.float64, 0),
        ("normal_float64", FLOAT64, draw.normal, 16),
    ]:
        result = xp.Array(combine(row, row, device, operands, (UINT64, UINT64, UINT64, dtype)))
        assert_same(result, np.array([function(i) for i in indices], dtype), tolerance)


@pytest.mark.parametrize(
    "use",
    [
        lambda m, x: x[1:, 3::2] + 1,
        lambda m, x: x.T[::-1] + 1,
        lambda m, x: m.reshape(x, (-1,))[5:] + 1,
        lambda m, x: m.broadcast_to(x[:, :1], x.shape) + 1,
        lambda m, x: m.max(x, axis=0),
        lambda m, x: m.argmax(x, axis=1),
    ],
)
def test_values_do_not_depend_on_how_a_draw_is_used(device, use):
    expected = modelled(model.Draw(1).float32, 37 * 71, "f4").reshape(37, 71)
    assert_same(use(xp, default_rng(1, device).random((37, 71), "f4")), use(np, expected))


@pytest.mark.parametrize("span", [1, 6, 2**32 + 1, 2**63, 2**63 + 1, 3 * 2**62, 2**64 - 1, 2**64])
def test_integers_follow_the_model(device, span):
    expected = modelled(lambda i: model.Draw(2).below(i, span) - 2**63, 301, "i8")
    assert_same(default_rng(2, device).integers(-(2**63), span - 2**63, 301), expected)


@pytest.mark.parametrize("dtype", ["bool", *INTEGERS])
def test_integers_cover_each_dtype(dtype):
    low, high = (0, 1) if dtype == "bool" else (np.iinfo(dtype).min, np.iinfo(dtype).max)
    expected = modelled(lambda i: model.Draw(4).below(i, high - low + 1) + low, 99, dtype)
    assert_same(default_rng(4).integers(low, high, 99, dtype, endpoint=True), expected)
    assert_same(default_rng(4).integers(low, high + 1, 99, dtype), expected)


def test_integers_with_array_bounds(device):
    low, high = np.array([[-(2**63)], [-3], [0]]), np.array([1, 7, 2**62, 2**63], "u8")
    bounds = list(itertools.product(low.ravel().tolist(), high.tolist())) * 5
    expected = [model.Draw(5).below(i, b - a) + a for i, (a, b) in enumerate(bounds)]
    result = default_rng(5, device).integers(low, xp.asarray(high, device=device), (5, 3, 4))
    assert_same(result, np.reshape(expected, (5, 3, 4)))
    assert_same(default_rng(5, device).integers([2.5, 9], [2, 9], endpoint=True), [2, 9])


def test_integers_are_unbiased_where_scaling_alone_is_not():
    # Without rejection, a half of these would be multiples of 3.
    values = np.asarray(default_rng(0).integers(3 * 2**62, size=30000, dtype="u8"))
    assert fits(np.bincount((values % 3).astype(int)))
    assert fits(np.bincount((values >> 58).astype(int)))
    assert fits(np.bincount(np.asarray(default_rng(1).integers(-5, 96, 10**5)) + 5))


@pytest.mark.parametrize(
    ("draw", "law"),
    [
        *((lambda r, n, d=d: r.random(n, d), stats.uniform()) for d in REALS),
        *((lambda r, n, d=d: r.standard_normal(n, d), stats.norm()) for d in REALS),
        *((lambda r, n, d=d: r.standard_exponential(n, d), stats.expon()) for d in REALS),
        (lambda r, n: r.uniform(-2, 5, n), stats.uniform(-2, 7)),
        (lambda r, n: r.normal(3, 0.5, n), stats.norm(3, 0.5)),
        (lambda r, n: r.exponential(4, n), stats.expon(0, 4)),
    ],
)
def test_continuous_laws_fit(draw, law):
    shares = law.cdf(np.asarray(draw(default_rng(11), 2**19), "f8"))
    assert stats.kstest(shares, "uniform").pvalue > LEVEL
    edges = [0, 1e-4, 1e-3, 1e-2, 0.5, 1 - 1e-2, 1 - 1e-3, 1 - 1e-4, 1]
    assert fits(np.histogram(shares, edges)[0], np.diff(edges))
    # These pairs share a block.
    assert independent(shares[::2], shares[1::2])


@pytest.mark.parametrize(("dtype", "scalar"), [(FLOAT32, "float"), (FLOAT64, "double")])
def test_extreme_words_give_far_tails_and_stay_finite(dtype, scalar, monkeypatch):
    words = [0, 2**8, 2**30, 2**40, 2**63, 2**64 - 1]
    waits = run_row(monkeypatch, f"random_exponential_{scalar}({{0}})", dtype, words)
    expected = [-math.log((word // 4 + 0.5) / 2**62) for word in words[:-1]]
    np.testing.assert_allclose(waits[:-1], expected, rtol=4 * np.finfo(dtype).eps)
    assert math.sqrt(2 * waits[0]) > 9.3
    assert 0 < waits[-1] < np.finfo(dtype).eps


def test_array_parameters_broadcast(device):
    loc, scale = np.arange(3)[:, None], np.array([0, 0.5, 2, np.nan], "f4")
    rng, plain = default_rng(6, device), default_rng(6, device)
    result = rng.normal(loc, xp.asarray(scale, device=device))
    assert_same(result, np.asarray(plain.standard_normal((3, 4))) * scale + loc)
    result = rng.uniform(loc, [3, 4], (5, 3, 2))
    assert_same(result, np.asarray(plain.random((5, 3, 2))) * ([3, 4] - loc) + loc)
    assert_same(rng.exponential([1, 8]), np.asarray(plain.standard_exponential(2)) * [1, 8])


def test_bernoulli_fits():
    chances, n = [0, 1e-3, 0.3, 1], 10**5
    columns = np.asarray(default_rng(8).bernoulli(chances, (n, 4))).T
    for p, column in zip(chances, columns):
        for values in (column, np.asarray(default_rng(9).bernoulli(p, n))):
            assert values.dtype == bool
            assert stats.binomtest(int(values.sum()), n, p).pvalue > LEVEL


@pytest.mark.parametrize(
    "call",
    [
        lambda r: r.random(),
        lambda r: r.random((2, 0)),
        lambda r: r.standard_normal([2, 3], np.float32),
        lambda r: r.normal(np.float32(1), np.array(2)),
        lambda r: r.uniform(1, 1, np.int8(2)),
        lambda r: r.exponential([], (3, 0)),
        lambda r: r.integers(5),
        lambda r: r.integers(0, 0, 0),
        lambda r: r.permutation(0),
        lambda r: r.permutation(np.uint8(1)),
        lambda r: r.permutation(np.ones((0, 3), "f4"), axis=1),
        lambda r: r.choice(5),
        lambda r: r.choice(5, replace=False),
        lambda r: r.choice(0, 0),
        lambda r: r.choice([], (0, 2), replace=False),
        lambda r: r.choice([1.5, 2.5], p=[1, 0]),
        lambda r: r.choice(np.ones((2, 3, 4), "f4"), axis=1),
        lambda r: r.choice(np.ones((2, 9, 4), "f4"), (2, 3), False, axis=-2, shuffle=False),
    ],
)
def test_shapes_and_dtypes_are_numpys(call):
    result, expected = np.asarray(call(default_rng(0))), np.asarray(call(np.random.default_rng(0)))
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)


def test_out_is_filled():
    x, expected = xp.zeros((4, 6)), np.zeros((4, 6))
    part = x[:, ::2]
    assert default_rng(1).random(out=part) is part
    expected[:, ::2] = np.asarray(default_rng(1).random((4, 3)))
    assert_same(x, expected)


def test_permutation_and_shuffle_move_whole_slices(device):
    data, order = np.arange(24.0).reshape(2, 4, 3), model.Draw(3).permutation(4)
    x = xp.asarray(data, device=device)
    assert_same(default_rng(3, device).permutation(x, axis=-2), data[:, order])
    assert_same(x, data)
    default_rng(3, device).shuffle(x[1])
    assert_same(x, np.stack([data[0], data[1, order]]))


def test_a_long_permutation_is_uniform():
    n = 2**18
    order = np.asarray(default_rng(1).permutation(n))
    np.testing.assert_array_equal(np.sort(order), np.arange(n))
    assert independent(order / n, np.arange(n) / n)
    assert independent(order[::2] / n, order[1::2] / n)


def test_a_permutation_with_tied_keys_is_drawn_again(monkeypatch):
    words, first_key = draws.words, model.Draw(1).key

    def tied_at_first(draw, shape):
        return apply("bitwise_right_shift", words(draw, shape), 62 * (draw.key == first_key))

    monkeypatch.setattr(draws, "words", tied_at_first)
    assert_same(default_rng(1).permutation(20), model.Draw(1).permutation(20, attempt=1))


@pytest.mark.parametrize("p", [[1 / 3] * 3, [1 / 8] * 8, [0.6, 0.3, 0.1]])
def test_ordered_pairs_without_replacement_fit(p):
    rng, n = default_rng(2), len(p)
    given = xp.asarray(p) if len(set(p)) > 1 else None
    pairs = [tuple(np.asarray(rng.choice(n, 2, False, given))) for _ in range(600)]
    every = list(itertools.permutations(range(n), 2))
    counts = [pairs.count(pair) for pair in every]
    assert sum(counts) == len(pairs)
    assert fits(counts, [p[i] * p[j] / (1 - p[i]) for i, j in every])


@pytest.mark.parametrize(("population", "size"), [(10**15, 5), (400, 100), (399, 100), (12, 3)])
def test_choice_without_replacement_follows_the_model(device, population, size):
    for seed in range(8):
        draw = model.Draw(seed)
        if 4 * size > population:
            expected = draw.permutation(population)
        else:
            expected = list(dict.fromkeys(draw.below(i, population) for i in range(9 * size)))
        result = default_rng(seed, device).choice(population, size, replace=False)
        assert_same(result, expected[:size])


def test_choice_with_replacement(device):
    p, n = np.array([0, 0.5, 0, 0.001, 0.2, 0.299, 0]), 50000
    places = np.asarray(default_rng(3, device).choice(7, n, p=p))
    counts = np.bincount(places, minlength=7)
    assert fits(counts[p > 0], p[p > 0])
    assert not counts[p == 0].any()
    ends = np.cumsum((p * 2**62).astype("i8"))
    points = modelled(lambda i: model.Draw(3).below(i, int(ends[-1])), 200, "i8")
    np.testing.assert_array_equal(places[:200], np.searchsorted(ends, points, "right"))
    values = default_rng(4, device).choice([10, 11, 12], n)
    assert fits(np.bincount(np.asarray(values) - 10))


def test_a_large_weighted_sample_takes_every_possible_member_once():
    p = np.arange(10**5) % 3 / 99999
    p[0] = 1e-300
    sample = default_rng(0).choice(p.size, np.count_nonzero(p), replace=False, p=p)
    np.testing.assert_array_equal(np.sort(np.asarray(sample)), np.flatnonzero(p))
    assert int(sample[-1]) == 0


@pytest.mark.parametrize(
    ("error", "message", "call"),
    [
        (ValueError, "normal: .*-1", lambda r: r.normal(0, -1)),
        (ValueError, "exponential: .*-2", lambda r: r.exponential(xp.asarray([1, -2]))),
        (ValueError, "normal: .*size", lambda r: r.normal([1, 2], size=(2, 1))),
        (TypeError, "normal: .*complex", lambda r: r.normal(1j)),
        (ValueError, "normal: .*to_device", lambda r: r.normal(xp.ones(2, device=twin()))),
        (ValueError, "uniform: .*2.*1", lambda r: r.uniform(2, 1)),
        (ValueError, "uniform: .*2.*1", lambda r: r.uniform([0, 2], 1)),
        (OverflowError, "uniform: .*inf", lambda r: r.uniform(-1e308, 1e308)),
        (ValueError, "bernoulli: .*1.5", lambda r: r.bernoulli(1.5)),
        (ValueError, "bernoulli: .*-0.1", lambda r: r.bernoulli([0.5, -0.1])),
        (ValueError, "bernoulli: .*nan", lambda r: r.bernoulli(math.nan)),
        (ValueError, "bernoulli: .*nan", lambda r: r.bernoulli([0.5, math.nan])),
        (ValueError, "integers: .*empty", lambda r: r.integers(0)),
        (ValueError, "integers: .*empty", lambda r: r.integers(3, 2, endpoint=True)),
        (ValueError, "integers: .*5.*5", lambda r: r.integers([1, 5], 5)),
        (ValueError, "integers: high=257", lambda r: r.integers(257, dtype="u1")),
        (ValueError, "integers: high=2", lambda r: r.integers(2, dtype=bool, endpoint=True)),
        (ValueError, "integers: low=-1", lambda r: r.integers([-1], 5, dtype="u8")),
        (ValueError, "integers: .*nan", lambda r: r.integers([math.nan], 5)),
        (TypeError, "integers: .*float64", lambda r: r.integers(5, dtype=float)),
        (TypeError, "random: .*int64", lambda r: r.random(3, int)),
        (ValueError, "random: .*negative", lambda r: r.random(-1)),
        (ValueError, "random: size", lambda r: r.random(3, out=xp.ones(4))),
        (TypeError, "random: out", lambda r: r.random(dtype="f4", out=xp.ones(4))),
        (ValueError, "choice: .*4.*3", lambda r: r.choice(3, 4, replace=False)),
        (ValueError, "choice: .*population of 0", lambda r: r.choice([])),
        (ValueError, "choice: .*2.5", lambda r: r.choice(2.5)),
        (ValueError, "choice: .*shape", lambda r: r.choice(3, p=[0.5, 0.5])),
        (ValueError, "choice: .*sum", lambda r: r.choice(2, p=[0.5, 0.6])),
        (ValueError, "choice: .*-0.5", lambda r: r.choice(2, p=[1.5, -0.5])),
        (ValueError, "choice: .*nan", lambda r: r.choice(2, p=[1, math.nan])),
        (ValueError, "choice: .*1 entries", lambda r: r.choice(2, 2, False, [1, 0])),
        (np.exceptions.AxisError, "permutation", lambda r: r.permutation([1, 2], axis=1)),
        (MemoryError, "", lambda r: r.permutation(2**45)),
        (TypeError, "shuffle: .*tuple", lambda r: r.shuffle((1, 2))),
        (ValueError, "shuffle: .*read-only", lambda r: r.shuffle(xp.broadcast_to(1, (2,)))),
        (ValueError, "spawn: .*-1", lambda r: r.spawn(-1)),
        (ValueError, "default_rng: .*-1", lambda r: default_rng(-1)),
        (TypeError, "default_rng: .*0.5", lambda r: default_rng(0.5)),
        (ValueError, "default_rng: .*is on", lambda r: default_rng(r, twin())),
    ],
)
def test_bad_input_leaves_the_stream_where_it_was(error, message, call):
    rng = default_rng(1)
    with pytest.raises(error, match=f"^{message}"):
        call(rng)
    assert float(rng.random()) == model.Draw(1).float64(0)


def test_seeds():
    for seed in (0, 2**100, [1, 2], np.arange(3), np.uint8(4), np.random.SeedSequence(5)):
        assert float(default_rng(seed).random()) == model.Draw(seed).float64(0)
    rng = default_rng()
    assert default_rng(rng) is rng
    assert float(rng.random()) != float(default_rng().random())


def test_draws_children_and_nearby_seeds_are_independent():
    rng = default_rng(0)
    children = [*rng.spawn(2), *rng.spawn(1)]
    streams = [rng, rng, default_rng(1), *children, *children[0].spawn(1)]
    values = [np.asarray(each.random(20000)) for each in streams]
    assert values[5][0] == model.Draw(np.random.SeedSequence(0).spawn(3)[2]).float64(0)
    assert all(independent(x, y) for x, y in itertools.combinations(values, 2))


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda rng: pickle.loads(pickle.dumps(rng))]
)
def test_a_clone_carries_on_the_stream(clone):
    rng = default_rng().spawn(1)[0]
    rng.random(5), rng.spawn(2)
    other = clone(rng)
    assert other.device is rng.device
    assert_same(other.random(9), rng.random(9))
    assert_same(other.spawn(1)[0].random(9), rng.spawn(1)[0].random(9))


def test_a_generator_of_format_1_from_another_machine_opens():
    rng = pickle.loads(
        (Path(__file__).parents[1] / "data" / "generator_format_1.pickle").read_bytes()
    )
    assert_same(rng.random(5), modelled(model.Draw(2025, calls=3).float64, 5, "f8"))
    third_child = model.Draw(np.random.SeedSequence(2025).spawn(3)[2])
    assert float(rng.spawn(1)[0].random()) == third_child.float64(0)
    restore, (version, *state) = rng.__reduce__()
    with pytest.raises(ValueError, match="newer jitarray"):
        restore(version + 1, *state)


def test_threads_never_share_a_draw():
    rng = default_rng(1)
    with ThreadPoolExecutor(8) as pool:
        values = list(pool.map(lambda _: float(rng.random()), range(400)))
    assert sorted(values) == sorted(model.Draw(1, calls).float64(0) for calls in range(400))


@pytest.mark.parametrize("dtype", REALS)
def test_pi_takes_no_memory_and_a_new_seed_no_build(device, dtype):
    n = 2**23
    for seed in (0, 1):
        with xp.profile() as counts:
            rng = default_rng(seed, device)
            x, y = rng.random(n, dtype), rng.random(n, dtype)
            estimate = float(4 * xp.mean(x * x + y * y < 1))
        assert abs(estimate - math.pi) < 4 * math.sqrt(math.pi * (4 - math.pi) / n)
        # The bools alone would take 8 MB.
        assert counts.peak_bytes < 2**20
    assert (counts.compiles, counts.uploads, counts.downloads) == (0, 0, 1)
    assert counts.launches <= 3


def test_without_float64_the_default_is_float32():
    device = twin()
    device.has_float64 = False
    rng = default_rng(1, device)
    assert_same(rng.random(9), modelled(model.Draw(1).float32, 9, "f4"))
    assert np.asarray(rng.normal(np.zeros(9))).dtype == np.float32
    assert_same(rng.choice(3, 1, False, np.array([0, 1.0, 0])), [1])
    with pytest.raises(TypeError, match="no double precision"):
        rng.random(3, xp.float64)
    assert not any("double" in source for source in device._kernels)
