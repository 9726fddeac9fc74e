"""What scripts and libraries expect of `numpy.random`: signatures, errors, seeds and states."""

import collections
import copy
import inspect
import json
import math
import pickle

import numpy as np
import pytest
from scipy import stats
from sklearn.model_selection import train_test_split

import jitarray as xp
from jitarray.random import PCG64, Generator, RandomState, default_rng
from tests.helpers import assert_same, run_python, twin

from . import philox_model as model
from .test_random import fits

# A valid call of each law of one number.
USUAL = {
    **dict.fromkeys(
        "chisquare exponential pareto poisson power rayleigh standard_gamma standard_t".split(),
        (2,),
    ),
    **dict.fromkeys("beta f gamma gumbel laplace logistic lognormal normal wald".split(), (2, 3)),
    **dict.fromkeys(("noncentral_chisquare", "uniform", "vonmises"), (2, 3)),
    **dict.fromkeys(("binomial", "negative_binomial"), (4, 0.5)),
    **dict.fromkeys(("geometric", "logseries"), (0.5,)),
    **dict.fromkeys(("hypergeometric", "noncentral_f", "triangular"), (1, 2, 3)),
    **dict.fromkeys(("weibull", "zipf"), (2,)),
}
PAIRS = [(default_rng, np.random.default_rng), (RandomState, np.random.RandomState)]


def outcome(call, rng):
    """What can be seen of a call without computing its values."""
    try:
        result = call(rng)
    except (TypeError, ValueError, OverflowError, NotImplementedError) as error:
        return type(error)
    dtype = result.dtype if hasattr(result, "dtype") else np.asarray(result).dtype
    return np.shape(result), dtype, hasattr(result, "__len__")


def assert_like_numpy(call, pairs=PAIRS):
    for ours, theirs in pairs:
        assert outcome(call, ours(0)) == outcome(call, theirs(0))


@pytest.fixture(autouse=True)
def own_global_state():
    state = np.random.get_state()
    yield
    np.random.set_state(state)


def test_every_name_is_there_and_every_draw_is_ours():
    assert set(np.random.__all__) <= set(xp.random.__all__)
    for ours, theirs in ((Generator, np.random.Generator), (RandomState, np.random.RandomState)):
        names = {name for name in dir(theirs) if not name.startswith("_")}
        inherited = {name for name in names if getattr(ours, name) is getattr(theirs, name)}
        assert inherited <= {"seed", "get_state", "set_state"}


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="it has no signatures")
def test_signatures_are_numpys():
    def parameters(function):
        found = inspect.signature(function).parameters.values()
        return [(p.name, p.kind, p.name == "dtype" or p.default) for p in found]

    for ours, theirs in [*((a(0), b(0)) for a, b in PAIRS), (xp.random, np.random)]:
        for name in getattr(theirs, "__all__", dir(theirs)):
            if inspect.ismethod(getattr(ours, name, None)) and not name.startswith("_"):
                twin_name = "random_sample" if name in ("ranf", "sample") else name
                assert parameters(getattr(ours, name)) == parameters(getattr(theirs, twin_name))


@pytest.mark.parametrize("name", USUAL)
def test_shapes_and_errors_are_numpys(name):
    usual = USUAL[name]
    trials = [(usual, size) for size in (None, (), 0, (2, 3), -1, 1.5)]
    for k, value in enumerate(usual):
        others = [-1, 0, 1, 2.5, math.nan, 1j, [value] * 3, np.full((2, 1), value), [value, -1]]
        # NumPy's older class gives nonsense for these, and ours refuses them.
        others = others[4:] if name == "negative_binomial" and k else others
        others = others[:4] if name == "negative_binomial" and not k else others
        for other in others:
            given = (*usual[:k], other, *usual[k + 1 :])
            trials += [(given, None), (given, (2, 3))] if np.ndim(other) else [(given, None)]
    trials.append((([usual[0]] * 3, *usual[1:]), 2))
    for given, size in trials:
        try:
            assert_like_numpy(lambda rng: getattr(rng, name)(*given, size=size))  # noqa: B023
        except AssertionError as error:
            error.add_note(f"{given} with {size=}")
            raise


@pytest.mark.parametrize(
    "code",
    [
        "r.poisson(1e19)",
        "r.binomial(2**63, 0.5)",
        "r.hypergeometric(10**9, 5, 3)",
        "r.triangular(1, 1, 1)",
        "r.standard_cauchy((2, 1))",
        "r.multinomial(3, [1.0], 2)",
        "r.multinomial(3, [0.7, 0.4, 0])",
        "r.multinomial(-1, [0.5, 0.5])",
        "r.multinomial(3, [0.5, np.nan])",
        "r.dirichlet([1, 0], (0, 2))",
        "r.dirichlet([1, -1])",
        "r.dirichlet([[1, 2]])",
        "r.dirichlet([], 2)",
        "r.multivariate_normal([0, 1], np.eye(3))",
        "r.multivariate_normal([[0]], [[1]])",
        "r.multivariate_normal([0], [[1]], check_valid='no')",
        "r.choice(['a', 'bc'], (2, 3))",
        "r.choice(['a', 'bc'], ())",
        "r.choice([[1, 2]])",
        "r.choice('ab')",
        "r.permutation([None, {}, 'a'])",
    ],
)
def test_a_call_of_either_class_is_like_numpys(code):
    assert_like_numpy(lambda r: eval(code, {"r": r, "np": np}))


@pytest.mark.parametrize(
    ("pair", "code"),
    [
        (0, "r.negative_binomial(1e18, 0.01)"),
        (0, "r.negative_binomial(3, 0)"),
        (0, "r.standard_gamma([1, 2], (3, 2), 'f4')"),
        (0, "r.standard_gamma([1, 2], out=np.empty(3))"),
        (0, "r.multinomial([1, 2, 3], [[0.5, 0.5]] * 2)"),
        (0, "r.multinomial(1, [])"),
        (0, "r.multivariate_hypergeometric([], 0, 2)"),
        (0, "r.multivariate_hypergeometric([1.5, 2], 1)"),
        (0, "r.multivariate_hypergeometric([1, 2], 4)"),
        (0, "r.multivariate_hypergeometric([1, 2], 1, method='no')"),
        (0, "r.permutation(2.5)"),
        (0, "r.permuted([[]], axis=1)"),
        (0, "r.permuted([1, 2], axis=1)"),
        (0, "r.permuted([1.5, 2], out=np.empty(2, int))"),
        (0, "r.permuted([1, 2], out=np.empty(3))"),
        (0, "r.shuffle([[1, 2]], axis=1)"),
        (0, "r.shuffle(np.array(3))"),
        (1, "r.rand()"),
        (1, "r.randn(2, 0)"),
        (1, "r.rand((2, 3))"),
        (1, "r.randint(5, size=3, dtype='u1')"),
        (1, "r.randint(0)"),
        (1, "r.tomaxint(2)"),
        (1, "r.seed(-1)"),
    ],
)
def test_a_call_of_one_class_is_like_numpys(pair, code):
    assert_like_numpy(lambda r: eval(code, {"r": r, "np": np}), [PAIRS[pair]])


def test_parameters_in_fortran_order_give_c_order():
    given = np.ones((2, 3)).T / 2
    rng = default_rng(0)
    for x in (rng.gamma(given), rng.binomial(3, given), rng.weibull(given), rng.normal(given)):
        assert x.strides == (16, 8)


def test_the_older_names_draw_what_the_generator_does():
    old, new = RandomState(xp.random.MT19937(3)), Generator(xp.random.MT19937(3))
    assert_same(old.rand(2, 3), new.random((2, 3)))
    assert_same(old.randn(6), new.standard_normal(6))
    assert_same(old.randint(3, 9, 50), new.integers(3, 9, 50))
    assert_same(old.uniform(1, -1, 6), 1 - 2 * new.random(6))
    with pytest.deprecated_call():
        assert_same(old.random_integers(4, size=50), new.integers(1, 5, 50))


def test_host_arrays_and_sequences_take_the_devices_order():
    order = model.Draw(3).permutation(6)
    for x in (list("abcdef"), np.array(list("abcdef")), collections.deque("abcdef")):
        default_rng(3).shuffle(x)
        assert list(x) == ["abcdef"[k] for k in order]
    data = np.ma.masked_equal(np.arange(12).reshape(2, 6), 4)
    x = data.copy()
    default_rng(3).shuffle(x, axis=1)
    assert x.tolist() == data[:, order].tolist()
    members = [{"n": k} for k in range(6)]
    assert default_rng(3).permutation(members).tolist() == [members[k] for k in order]
    assert default_rng(3).choice(members) is members[model.Draw(3).below(0, 6)]
    assert default_rng(3).choice(["a", "b", "c"], 4, p=[0, 1, 0]).tolist() == ["b"] * 4


def test_a_shuffle_loses_no_row_of_another_librarys_array():
    class Rows:
        def __init__(self, data):
            self.data = data

        def __len__(self):
            return len(self.data)

        def __getitem__(self, k):
            return self.data[k]

        def __setitem__(self, k, row):
            self.data[k] = row

    data = np.arange(12).reshape(6, 2)
    rows = Rows(data.copy())
    default_rng(3).shuffle(rows)
    np.testing.assert_array_equal(rows.data, data[model.Draw(3).permutation(6)])


def test_permuted_gives_each_line_its_own_order():
    data = np.arange(3)[:, None] + np.zeros(3000, int)
    x = xp.asarray(data)
    assert default_rng(1).permuted(x, axis=0, out=x) is x
    orders, counts = np.unique(np.asarray(x), axis=1, return_counts=True)
    np.testing.assert_array_equal(np.sort(orders, axis=0), data[:, :6])
    assert fits(counts)
    letters = np.array(list("abc"))
    np.testing.assert_array_equal(default_rng(1).permuted(letters[data], axis=0), letters[x])
    flat = np.reshape(model.Draw(2).permutation(6), (2, 3))
    assert_same(default_rng(2).permuted(np.arange(6).reshape(2, 3)), flat)


def test_an_ndarray_is_filled_and_bytes_are_the_words():
    out = np.zeros((4, 6))
    part = out[:, ::2]
    assert default_rng(1).random(out=part) is part
    assert_same(default_rng(1).random((4, 3)), out[:, ::2])
    assert not out[:, 1::2].any()
    words = b"".join(model.Draw(1).word(k).to_bytes(8, "little") for k in range(2))
    assert default_rng(1).bytes(11) == words[:11]
    assert default_rng(1).bytes(0) == b""


@pytest.mark.parametrize("make", [default_rng, lambda seed: Generator(PCG64(seed))])
def test_a_state_leads_back_to_its_place(make):
    rng, other = make(1), make(2)
    rng.random()
    state = json.dumps(rng.bit_generator.state)
    first = rng.random(6)
    for each in (rng, other):
        each.bit_generator.state = json.loads(state)
        assert_same(each.random(6), first)
    with pytest.raises(ValueError, match="state"):
        rng.bit_generator.state = np.random.SFC64().state


def test_numpys_generators_are_shared_and_move_on():
    def values(*rngs):
        return {float(rng.random()) for rng in rngs}

    assert len(values(Generator(PCG64(0)), default_rng(PCG64(0)))) == 1
    assert len(values(*(default_rng(PCG64(0).jumped(k)) for k in range(3)))) == 3
    assert len(values(*Generator(PCG64(0)).spawn(3), Generator(PCG64(0)))) == 4
    for make in (np.random.default_rng, np.random.RandomState, RandomState):
        theirs = make(0)
        assert len(values(default_rng(theirs), default_rng(theirs), default_rng(make(0)))) == 2
    with pytest.raises(TypeError, match="Generator: expected a bit generator, got 0"):
        Generator(0)


@pytest.mark.parametrize("make", [RandomState, lambda seed: Generator(PCG64(seed))])
@pytest.mark.parametrize("clone", [copy.copy, lambda rng: pickle.loads(pickle.dumps(rng))])
def test_a_clone_over_numpys_state_carries_on(make, clone):
    rng = make(0)
    rng.random()
    assert_same(clone(rng).random(6), rng.random(6))


def test_the_modules_functions_follow_the_global_seed():
    xp.random.seed(5)
    state, first, second = xp.random.get_state(), xp.random.rand(6), xp.random.rand(6)
    assert_same(first, RandomState(5).rand(6))
    assert not xp.any(first == second)
    xp.random.set_state(state)
    assert_same([xp.random.ranf(6), pickle.loads(pickle.dumps(xp.random.rand))(6)], [first, second])
    # A library that is given no `random_state` must repeat too.
    xp.random.seed(5)
    assert train_test_split(range(20)) == train_test_split(range(20), random_state=5)


def test_the_modules_functions_follow_the_device():
    device = twin()
    x = xp.arange(6, device=device)
    assert xp.random.normal(x).device is xp.random.permutation(x).device is device
    with xp.default_device(device):
        assert xp.random.rand(2).device is device
    assert xp.random.rand(2).device is not device


def test_seeding_starts_no_driver():
    code = """
        xp.random.seed(0), xp.random.RandomState(0), xp.random.get_state()
        print(xp._runtime.discovery._listed.cache_info().misses)
    """
    assert run_python(code).stdout == "0\n"


def test_libraries_take_our_generators():
    order = np.asarray(RandomState(1).permutation(20)).tolist()
    assert train_test_split(range(20), random_state=RandomState(1)) == [order[5:], order[:5]]
    values = stats.norm.rvs(size=6, random_state=default_rng(1))
    np.testing.assert_array_equal(values, default_rng(1).standard_normal(6))
    points = [stats.qmc.Sobol(2, seed=default_rng(seed)).random(2).tolist() for seed in (1, 1, 2)]
    assert points[0] == points[1] != points[2]
