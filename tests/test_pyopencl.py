"""Arrays that share their buffers with pyopencl's."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pytest

import jitarray as xp

from .helpers import LAYOUTS, assert_same, sample

pytestmark = pytest.mark.filterwarnings("ignore::pyopencl.CompilerWarning")

# Slow enough that a missing wait would show.
SOURCE = """kernel void count_up(global int *x, int rounds) {
    for (int k = 0; k < rounds; k++) atomic_inc(x + get_global_id(0));
}"""


def count_up(array, rounds):
    kernel = cl.Kernel(cl.Program(array.context, SOURCE).build(), "count_up")
    kernel(array.queue, array.shape, None, array.data, np.int32(rounds))


@pytest.fixture(scope="module")
def own_queue():
    handle = xp.__array_namespace_info__().default_device().handle
    context = cl.Context([handle])
    yield cl.CommandQueue(context)


def test_a_users_kernel_works_on_our_buffer_in_program_order(device):
    x = xp.arange(100, dtype=xp.int32, device=device) * 2
    before = x + 1
    with xp.profile() as counts:
        theirs = xp.to_pyopencl(x)
        between = x + 1
        count_up(theirs, 5000)
        x *= 3
        count_up(theirs, 1)
    assert counts.uploads == counts.downloads == 0
    start = 2 * np.arange(100, dtype="int32")
    assert_same((before, between, x), (start + 1, start + 1, 3 * (start + 5000) + 1))
    np.testing.assert_array_equal(theirs.get(), np.asarray(x))


@pytest.mark.parametrize("name", [name for name in LAYOUTS if name != "broadcast"])
def test_views_come_back_as_the_same_memory(device, name):
    host = sample((3, 4, 5), "complex64")
    x = xp.asarray(host, device=device)
    back = xp.from_pyopencl(xp.to_pyopencl(LAYOUTS[name](xp, x)))
    assert back.device is device
    assert np.shares_memory(x, back) and not np.shares_memory(x, back + 0)
    back += 1
    LAYOUTS[name](np, host)[...] += 1
    assert_same(x, host)


def test_an_array_in_a_users_context(own_queue):
    theirs = cl_array.to_device(own_queue, np.zeros(100, "int32"))
    x = xp.asarray(theirs)
    count_up(theirs, 20_000)
    assert int(xp.sum(x)) == 2_000_000
    count_up(theirs, 20_000)
    assert int(x[99]) == 40_000
    x[::2] = xp.arange(50, device=x.device)
    assert theirs.get()[:4].tolist() == [0, 40_000, 1, 40_000]
    assert xp.from_pyopencl(theirs[1:]).device is x.device
    assert xp.to_pyopencl(x).queue == own_queue
    with pytest.raises(ValueError, match=r"two devices.*in the context at"):
        x + xp.ones(100)


def test_overlapping_imports_read_old_values(own_queue):
    theirs = cl_array.to_device(own_queue, np.arange(100_000))
    xp.from_pyopencl(theirs[1:])[...] = xp.from_pyopencl(theirs[:-1])
    np.testing.assert_array_equal(theirs.get()[1:], np.arange(99_999))


def test_each_side_keeps_the_buffer_alive(device):
    theirs = xp.to_pyopencl(xp.arange(1000, device=device) + 1)
    xp.evaluate(xp.arange(1000, device=device) + 7)
    np.testing.assert_array_equal(theirs.get(), np.arange(1000) + 1)


def test_empty_and_0d_arrays():
    for host in (np.zeros((0, 3)), np.array(2.5)):
        assert_same(xp.from_pyopencl(xp.to_pyopencl(xp.asarray(host))), host)


def test_what_cannot_be_shared_is_refused(own_queue):
    theirs = cl_array.to_device(own_queue, np.zeros(4, "int32"))

    def over(shape, **layout):
        return cl_array.Array(own_queue, shape, "int32", data=theirs.data, **layout)

    with pytest.raises(ValueError, match="must be aligned"):
        xp.from_pyopencl(over(2, offset=1))
    with pytest.raises(ValueError, match="outside a buffer of 16 bytes"):
        xp.from_pyopencl(over(5))
    with pytest.raises(TypeError, match="expected a pyopencl array, got a ndarray"):
        xp.from_pyopencl(np.zeros(3))
    with pytest.raises(TypeError, match="sum: convert a pyopencl array"):
        xp.sum(theirs)
    with pytest.raises(ValueError, match="no read-only arrays"):
        xp.to_pyopencl(xp.broadcast_to(xp.ones(1), (3,)))
    with pytest.raises(ValueError, match="copy=False is impossible"):
        np.asarray(xp.from_pyopencl(theirs), copy=False)
