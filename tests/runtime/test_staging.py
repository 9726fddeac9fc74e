"""The copies of a GPU with memory of its own, here on any device and in small pieces."""

import numpy as np
import pytest

import jitarray as xp
from jitarray._runtime import staging
from jitarray._runtime.opencl import cl
from tests.helpers import assert_same, run_python, sample, twin


@pytest.fixture
def staged(monkeypatch):
    monkeypatch.setattr(staging, "LEAST_BYTES", 1000)
    monkeypatch.setattr(staging, "_PIECE_BYTES", 1000)
    monkeypatch.setattr(staging, "_THREADS", 4)
    device = twin()
    device.staging = staging.Staging(device.queue)
    return device


@pytest.mark.parametrize("dtype", ["bool", "float16", "complex64"])
@pytest.mark.parametrize("shape", [(1000,), (1001,), (4000,), (37, 501)])
def test_a_round_trip(staged, shape, dtype):
    host = sample(shape, dtype)
    x = xp.asarray(host, device=staged)
    assert_same((x, x[3:]), (host, host[3:]))
    assert 1 <= len(staged.staging._spare) <= 4


def test_a_failed_piece_raises_and_loses_nothing(staged, monkeypatch):
    host, copy = sample(9000), cl.enqueue_copy
    x = xp.asarray(host, device=staged)

    def failing(*args, **kwargs):
        if kwargs.get("src_offset") == 30_000:
            raise KeyboardInterrupt
        return copy(*args, **kwargs)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(cl, "enqueue_copy", failing)
        np.asarray(x)
    assert_same(x, host)


def test_a_copy_while_python_exits():
    code = """
        import atexit, numpy as np
        from jitarray._runtime.staging import Staging
        device = xp.__array_namespace_info__().default_device()
        device.staging = Staging(device.queue)
        x = xp.asarray(np.ones(1_500_000, "float32"))
        atexit.register(lambda: print(float(np.asarray(x).sum())))
    """
    result = run_python(code)
    assert (result.returncode, result.stdout, result.stderr) == (0, "1500000.0\n", "")
