"""Moves between devices, and work on two at once."""

import numpy as np
import pytest

import jitarray as xp
from jitarray._runtime import discovery, transfer
from jitarray._runtime.opencl import cl
from tests.helpers import LAYOUTS, assert_same, run_python, sample, twin


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_a_move_makes_no_host_array(families, layout, monkeypatch):
    monkeypatch.setattr(transfer, "_MOVED_BYTES", 1000)
    host = sample((4, 9, 35), "int32")
    x = layout(xp, xp.asarray(host, device=families["cpu"]) + 1)
    with xp.profile() as p:
        moved = x.to_device(families["gpu"])
    assert (p.moves, p.downloads, p.uploads) == (1, 0, 0)
    assert moved.device is families["gpu"]
    assert_same(moved, layout(np, host + 1))


@pytest.mark.parametrize("shape", [(), (0, 3), (5,)])
def test_a_move_is_a_copy_and_can_cast(families, shape):
    x = xp.ones(shape, dtype=xp.int16, device=families["cpu"])
    same, cast = x.to_device(families["gpu"]), xp.astype(x, xp.float32, device=families["gpu"])
    x[...] = 7
    assert_same((same, cast), (np.ones(shape, "int16"), np.ones(shape, "float32")))


def test_a_device_works_while_another_is_held_up():
    held, free = twin(), twin()
    x, y = (xp.asarray([1, 2], device=device) for device in (held, free))
    # Leaves a buffer in the pool. NVIDIA's driver crashes if one is made behind a user event.
    int(xp.sum(x))
    gate = cl.UserEvent(held.context)
    cl.enqueue_barrier(held.queue, [gate])
    try:
        waiting = xp.sum(x)
        assert int(xp.sum(y)) == 3
    finally:
        gate.set_status(cl.command_execution_status.COMPLETE)
    assert int(waiting) == 3


def test_each_device_has_its_own_limit():
    small, large = twin(), twin()
    xp.set_memory_limit(1000, small)
    x = xp.ones(2000, dtype=xp.int8, device=large)
    with pytest.raises(MemoryError):
        x.to_device(small)
    assert int(xp.sum(x)) == 2000


def test_two_devices_of_one_driver_beside_another_driver():
    if not any(candidate.matches("pthread") for candidate in discovery.candidates()):
        pytest.skip("needs PoCL")
    code = """
        devices = xp.__array_namespace_info__().devices()
        x = xp.asarray([0, 10], dtype=xp.int32)
        with xp.profile() as p:
            for device in (*devices, *devices[::-1]):
                x = x.to_device(device) + 1
        print(sum("Portable" in d.platform for d in devices), p.downloads, x - 2 * len(devices))
    """
    result = run_python(code, POCL_DEVICES="pthread pthread", JITARRAY_KERNELS="cpu")
    assert result.stdout == "2 0 [ 0 10]\n", result.stderr
