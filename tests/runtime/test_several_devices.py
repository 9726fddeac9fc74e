"""Moves between devices, and work on two at once."""

import pickle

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


@pytest.mark.parametrize(
    ("listing", "expected"),
    [
        ("same other", 0),
        ("other other same", 2),
        ("same", 0),
        ("same same same", 1),
        ("other broken same", 2),
        ("other broken", None),
    ],
)
def test_a_pickle_finds_its_device_at_another_index(listing, expected, monkeypatch):
    handle, default = twin().handle, twin()
    device = xp.Device(handle, 1)
    rng = xp.random.default_rng(0, device)
    stored = pickle.dumps((device, xp.asarray([1, 2], device=device), rng))
    listed = [discovery.Candidate(handle, index) for index, _ in enumerate(listing.split())]
    for candidate, kind in zip(listed, listing.split()):
        if kind == "other":
            candidate.description += " 2"
        elif kind == "broken":
            candidate.problem = "it builds nothing"
    monkeypatch.setattr(discovery, "candidates", lambda: listed)
    with xp.default_device(default):
        found, x, rng = pickle.loads(stored)
    assert found is x.device is rng.device
    assert found is (default if expected is None else listed[expected].open())
    assert_same(x, [1, 2])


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
