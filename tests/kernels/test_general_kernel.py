"""The general kernel, which runs small and new work without a build of its own."""

import math
import threading

import numpy as np
import pytest

import jitarray as xp
from jitarray._engine.execute.tape import tape_of
from jitarray._kernels import general
from jitarray._runtime import builds
from tests.helpers import COMPLEX, INTEGERS, LAYOUTS, REALS, assert_same, compare, sample, twin

from .test_elementwise import pairs

DTYPES = ["bool", *INTEGERS, *REALS]


@pytest.fixture(scope="module", params=["cpu", "gpu"])
def general_device(request):
    device = twin(request.param)
    device.uses_general_kernel = True
    tape = tape_of(device)
    while not tape.widen(general.SINGLE | general.DOUBLE | general.COMPLEX | general.RARE):
        pass
    return device


def launches(counts):
    return [event.label for event in counts.events if event.kind == "launch"]


def bits(x):
    """NaNs may differ in their payloads."""
    host = np.asarray(x)
    return np.where(host != host, np.ones_like(host), host).tobytes(), (host != host).tobytes()


def every_step(m, a, b):
    """Each cast, and each function that the general kernel has for the dtype of `a`."""
    held = general.held_as(a.dtype)
    names = [name for name, dtype, _ in general.operations() if dtype == held]
    targets = [*COMPLEX, *(["bool"] if a.dtype.kind == "c" else DTYPES)]
    results = [m.astype(a, target) for target in targets] + [m.where(a != b, a, b)]
    results += [a**power for power in (0.5, 3, 4) if a.dtype.kind == "f"]
    for name in sorted({name for name in names if hasattr(xp, name)}):
        second = b & 7 if name == "pow" and a.dtype.kind == "i" else b
        results.append(getattr(m, name)(*(a, second)[: getattr(getattr(xp, name), "nin", 1)]))
    return results


@pytest.mark.parametrize("dtype", REALS + COMPLEX)
def test_float_steps_give_the_bits_of_specialised_kernels(general_device, families, dtype):
    a, b = pairs(np.finfo(dtype).dtype)
    if dtype in COMPLEX:
        a, b = (np.stack(parts, -1).view(dtype)[..., 0] for parts in ((a, b), (b[::-1], a)))

    def run(device):
        results = every_step(xp, *(xp.asarray(x, device=device) for x in (a, b)))
        return [bits(result) for result in results]

    with xp.profile() as counts:
        found = run(general_device)
    assert {label.endswith("general") for label in launches(counts)} == {True}
    assert found == run(families["gpu" if general_device.gpu_kernels else "cpu"])


@pytest.mark.parametrize("dtype", ["bool", *INTEGERS])
def test_integer_steps_match_numpy(general_device, dtype):
    with xp.profile() as counts:
        compare(general_device, every_step, *pairs(dtype))
    assert all(label.endswith("general") for label in launches(counts))


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("shape", [(3, 4, 7), (5, 31, 67)])
def test_layouts_writes_and_indexing(general_device, layout, shape):
    def run(m, x, places):
        view = layout(m, x)
        before = view * 2 - view[..., :1]
        x[::-1, 1:] = x[:, :-1] + 1
        x[0, places] = before[0, 0, :1]
        return before, x, view[..., places] > 0

    compare(general_device, run, sample(shape, "float32"), np.array([2, -1, 0]))


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint32", "uint64", *REALS, "complex64"])
@pytest.mark.parametrize(
    "shape",
    [(2, 3, 5), (2, 31, 33), (32, 2, 32), (1, 2, 2048), (61, 33, 2), (2, 7, 257)],
)
def test_reductions(general_device, dtype, shape):
    def run(m, x):
        names = ["sum", "max", "min", "argmax", "argmin", "any", "all"]
        names += ["mean", "var", "std"] if dtype in REALS else []
        return [getattr(m, name)(x.mT, axis=axis) for name in names for axis in (None, 0, 1, 2)]

    compare(general_device, run, sample(shape, dtype), tolerance=200)


def test_reductions_keep_nan_ties_and_accuracy(general_device):
    x = np.zeros((4, 100))
    x[0, [40, 70]], x[1, [33, 99]], x[2, 50], x[3, [0, 64]] = np.nan, 5, np.inf, -5
    for name in ("max", "min", "argmax", "argmin", "sum"):
        compare(general_device, lambda m, x, name=name: getattr(m, name)(x, axis=1), x)
    for size in (2000, 300_000):
        terms = (sample(size) * 10.0 ** np.linspace(-3, 3, size)).astype("f4")
        assert_same(xp.sum(xp.asarray(terms, device=general_device)), np.float32(math.fsum(terms)))
        terms[7] = np.inf
        assert float(xp.sum(xp.asarray(terms, device=general_device))) == np.inf
    shifted = (1e4 + sample(2000)).astype("f4")
    assert_same(
        xp.var(xp.asarray(shifted, device=general_device)), np.float32(shifted.var(dtype="f8")), 2
    )


@pytest.mark.parametrize("size", [4097, 6145, 16_385, 32_768, 32_801, 50_000])
def test_integer_reductions_in_parts(general_device, size):
    x = -np.abs(sample(size, "int32")) - 1
    compare(general_device, lambda m, x: (m.sum(x), m.max(x), m.all(x < 0)), x)


def test_small_work_needs_no_other_kernel():
    device = twin()
    x = xp.asarray(sample((20, 30)), device=device)
    for _ in range(40):
        z = (x - xp.mean(x, axis=0)) / xp.std(x, axis=0)
        x = xp.where(z > 0, xp.log1p(xp.abs(z)), xp.exp(z.T).T)[xp.argmax(z, axis=0)[:20]]
        x[1:] += xp.astype(xp.any(x[:-1] > 1), x.dtype)
    assert len(device._kernels) == 1


@pytest.mark.parametrize(
    "work", [lambda x: xp.exp(x) / 3 + x**1.5 * (x > 0), lambda x: xp.sum(x * x > 1)]
)
def test_work_that_recurs_gets_its_own_kernel_without_waiting_and_keeps_its_bits(monkeypatch, work):
    x, may_build, build = xp.asarray(sample(50_000), device=twin()), threading.Event(), builds.build
    monkeypatch.setattr(builds, "build", lambda *given: may_build.wait() and build(*given))
    # Small work has the general kernel built.
    xp.evaluate(x[:9] + 1)

    def run(times):
        with xp.profile() as counts:
            results = {bits(work(x)) for _ in range(times)}
        return results, {label.endswith("general") for label in launches(counts)}

    try:
        before, on_general = run(50)
    finally:
        may_build.set()
    (started,) = x.device._builds.values()
    started.result()
    assert on_general == {True} and len(before) == 1
    after, on_general = run(2)
    assert after == before and False in on_general


def test_builds_that_wait_their_turn_need_no_more_asking(monkeypatch):
    device, may_build, build = twin(), threading.Event(), builds.build
    monkeypatch.setattr(builds, "_MOST_THREADS", 1)
    monkeypatch.setattr(builds, "build", lambda *given: may_build.wait() and build(*given))
    sources = [f"// {k}\nkernel void k(global int *x) {{ *x = {k}; }}" for k in range(3)]
    try:
        assert all(map(device.is_building, sources))
        # Whoever needs a kernel at once doesn't queue for it.
        assert device.kernel(sources[1]).label == "1"
    finally:
        may_build.set()
    assert device._builds[sources[2]]._ended.wait(60)
    assert not device.is_building(sources[0])


def test_a_row_gives_the_same_sum_wherever_it_lies(general_device):
    for length in (3, 9, 100, 300):
        row = sample(length, "float32") * 10.0 ** np.linspace(-6, 6, length, dtype="f4")
        rows = xp.asarray(np.tile(row - row.mean(), (13, 1)), device=general_device)
        assert len(set(xp.sum(rows, axis=1).tolist())) == 1


def test_a_tiny_sum_is_the_same_whether_its_input_is_pending_or_not():
    x = xp.asarray(sample((30, 40)) * 1e8, device=twin())
    for function in (xp.sin, xp.square):
        pending, computed = function(x.T), function(x.T)
        xp.evaluate(computed)
        assert_same(xp.sum(pending), np.asarray(xp.sum(computed)))


def test_an_expression_with_too_many_inputs_gets_its_own_kernel():
    terms = [sample(10, seed=k) for k in range(general.BUFFERS + 1)]
    compare(twin(), lambda m, *terms: m.max(sum(terms)), *terms)
