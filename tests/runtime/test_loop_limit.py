"""Where a driver cuts long loops short, work gives the right result or an error."""

import math

import numpy as np
import pytest
from scipy import special

import jitarray as xp
from jitarray._engine.execute.launch import launch
from jitarray._engine.schedule import reduce_plan
from jitarray._kernels.fused import LOAD
from jitarray._kernels.reducers import Pass
from jitarray._layout import contiguous_strides
from jitarray._runtime import transfer
from tests.helpers import assert_same, sample, twin

COUNT = "int count(int n) { int x = 1; for (int k = 0; k < n; k++) x = x * 3 % 1009; return x; }"


@pytest.fixture
def limited():
    device = xp.__array_namespace_info__().default_device()
    if not device.ends_long_loops:
        pytest.skip("needs Rusticl on llvmpipe")
    return device


def test_an_operation_that_loops_too_long_raises_each_time_it_is_read(limited):
    count = xp.custom_op(COUNT)
    assert_same(count(xp.asarray([5, 9000], dtype=xp.int32)), np.int32([243, pow(3, 9000, 1009)]))
    rounds = np.zeros(5000, "int32")
    rounds[4321] = 70_000
    result = count(xp.asarray(rounds))
    for _ in range(2):
        with pytest.raises(RuntimeError, match="65,535 rounds"):
            xp.evaluate(result)


def test_asking_for_the_cpu_family_gives_no_wrong_scan(limited):
    x = np.arange(1024, dtype="float32")
    assert_same(xp.cumulative_sum(xp.asarray(x, device=twin("cpu"))), np.cumsum(x))


@pytest.mark.parametrize("dtype", ["bool", "int8", "uint16"])
def test_the_place_of_an_extreme_among_narrow_elements(limited, dtype):
    host = sample(100_000, dtype)
    x = xp.asarray(host)
    assert (int(xp.argmax(x)), int(xp.argmin(x))) == (host.argmax(), host.argmin())


def test_a_looping_operation_in_a_reduction_stays_under_the_limit(limited):
    device = twin()
    device.compute_units = 1
    rounds = xp.asarray(np.full((8192, 32), 100, "int32"), device=device)
    result = xp.sum(xp.custom_op(COUNT)(rounds), axis=0)
    assert_same(result, np.full(32, 8192 * pow(3, 100, 1009)))


def test_a_kernel_that_returns_early_is_checked_too(limited):
    kernel = limited.kernel("""// early
        kernel void early(global float *x, int n)
        { for (int k = 0; k < n; k++) x[0] = x[0] * 0.5f + 1; if (n) return; x[0] = 0; }""")
    block = transfer.upload(limited, np.zeros(1, "float32"))
    launch(kernel, 1, [block, 60_000], 4, 1)
    with pytest.raises(RuntimeError, match=r"early: .* 65,535 rounds"):
        launch(kernel, 1, [block, 70_000], 4, 1)


@pytest.mark.parametrize(
    ("shape", "axis"), [((1 << 17,), 0), ((4096, 32), 0), ((9, 700, 21), (0, 2))]
)
def test_a_looping_function_in_a_reduction_with_few_parts(monkeypatch, shape, axis):
    # One part is to these arrays what 4,096 are to huge ones.
    monkeypatch.setattr(reduce_plan, "_MAX_PARTS", 1)
    device = twin("gpu")
    device.ends_long_loops = True
    x = 10 + np.abs(sample(shape, "float32"))
    result = xp.sum(xp.special.gammainc(10, xp.asarray(x, device=device)), axis=axis)
    expected = special.gammainc(10, x).sum(axis=axis, dtype="float64").astype("float32")
    assert_same(result, expected, tolerance=64)


@pytest.mark.parametrize(
    ("shape", "axes"), [((2**33,), (0,)), ((2**26, 128), (0,)), ((8192, 32), (0,))]
)
def test_an_item_gets_few_calls_of_a_looping_function_at_any_size(shape, axes):
    device, dtype = twin("gpu"), np.dtype("float32")
    device.compute_units, device.ends_long_loops = 1, True
    program = ((LOAD, dtype), ("betainc", dtype, 0, 0, 0))
    layouts, stage = ((shape, contiguous_strides(shape), 0),), Pass("sum", dtype, dtype, False)
    plan = reduce_plan.plan(device, program, (1,), shape, layouts, layouts[0][1], axes, stage).plan
    calls = math.prod(shape) / (plan.groups * device.group_size * plan.loop.width)
    # Its continued fraction has up to 400 terms.
    assert calls * 400 < 65535 / 4
