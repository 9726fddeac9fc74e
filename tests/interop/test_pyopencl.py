"""Arrays that share their buffers with pyopencl's."""

import numpy as np
import pyopencl as cl
import pyopencl.array as cl_array
import pytest

import jitarray as xp
from tests.helpers import LAYOUTS, assert_same, sample, twin

pytestmark = pytest.mark.filterwarnings("ignore::pyopencl.CompilerWarning")

# Slow enough that a missing wait would show.
SOURCE = """kernel void count_up(global int *x, int rounds) {
    for (int k = 0; k < rounds; k++) atomic_inc(x + get_global_id(0));
}"""


def count_up(array, rounds):
    kernel = cl.Kernel(cl.Program(array.context, SOURCE).build(), "count_up")
    return kernel(array.queue, array.shape, None, array.data, np.int32(rounds))


def has_run(event):
    return event.command_execution_status == cl.command_execution_status.COMPLETE


def in_buffer(queue, host, flags):
    """A pyopencl array like `host`, in a buffer that is made from it with these flags."""
    buffer = cl.Buffer(queue.context, flags, hostbuf=host)
    return cl_array.Array(queue, host.shape, host.dtype, data=buffer)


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
    with pytest.raises(BufferError, match="copy=False is impossible"):
        xp.from_pyopencl(theirs).__dlpack__(dl_device=(1, 0), copy=False)
    unreadable = cl.mem_flags.WRITE_ONLY | cl.mem_flags.COPY_HOST_PTR
    with pytest.raises(ValueError, match="WRITE_ONLY"):
        xp.from_pyopencl(in_buffer(own_queue, np.zeros(4, "int32"), unreadable))
    odd = np.zeros(17, "uint8")[1:].view("int32")
    with pytest.raises(ValueError, match="must be aligned"):
        xp.from_pyopencl(in_buffer(own_queue, odd, cl.mem_flags.USE_HOST_PTR))


@pytest.mark.parametrize("flag", ["HOST_NO_ACCESS", "HOST_WRITE_ONLY"])
def test_a_buffer_that_the_host_may_not_read(own_queue, flag):
    host, flags = np.arange(6), getattr(cl.mem_flags, flag) | cl.mem_flags.COPY_HOST_PTR
    x = xp.from_pyopencl(in_buffer(own_queue, host, flags))
    assert_same((x[2:], x[::2], x[1:].to_device(twin())), (host[2:], host[::2], host[1:]))


def test_a_buffer_over_host_memory_may_start_anywhere(host_sharing_device, device):
    host = np.arange(8193, dtype="float32")[1:]
    x = xp.from_pyopencl(in_buffer(device.queue, host, cl.mem_flags.USE_HOST_PTR))
    assert_same(x * x, host * host)
    assert np.shares_memory(x, host)


@pytest.mark.parametrize("share", [np.asarray, np.from_dlpack])
def test_sharing_with_the_host_waits_for_a_users_kernel(host_sharing_device, share):
    x = xp.asarray(np.zeros(100, "int32"), copy=False)
    event = count_up(xp.to_pyopencl(x), 100_000)
    share(x, copy=False)
    assert has_run(event)


def test_exporting_a_buffer_waits_for_a_users_queue():
    gpu = twin()
    gpu.type = "gpu"
    theirs = cl_array.to_device(cl.CommandQueue(gpu.context), np.zeros(100, "int32"))
    x = xp.from_pyopencl(theirs)
    event = count_up(theirs, 100_000)
    x.__dlpack__()
    assert has_run(event)


def test_host_memory_outlives_a_users_kernel(host_sharing_device):
    theirs = xp.to_pyopencl(xp.asarray(np.zeros(100, "int32"), copy=False))
    kernel = cl.Kernel(cl.Program(theirs.context, SOURCE).build(), "count_up")
    event = kernel(theirs.queue, theirs.shape, None, theirs.data, np.int32(100_000))
    del theirs
    assert has_run(event)


def test_a_move_leaves_a_shared_buffer_unmapped(own_queue):
    theirs = cl_array.to_device(own_queue, np.arange(6))
    xp.from_pyopencl(theirs).to_device(twin())
    assert theirs.data.map_count == 0


def test_a_with_block_on_the_lent_queue_leaves_ours_open():
    x = xp.ones(3, dtype=xp.int32, device=twin())
    with xp.to_pyopencl(x).queue:
        pass
    event = count_up(xp.to_pyopencl(x), 1_000_000)
    xp.evaluate(x)
    assert has_run(event)
